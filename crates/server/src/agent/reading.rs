//! Stored tasks, as an agent reads them: first as JSON, and for a Rust agent then as values.

use super::{Incoming, Turn};
use crate::base::{Failure, Result, shard};
use crate::command::{Action, Command};
use crate::engine::Runner;
use crate::engine::read::{self, TaskJson};
use crate::log::Detail;
use a2a_edge_core::wire::Call;
use a2a_edge_core::{ErrorKind, GetTaskRequest, Id, Message, Task};

impl Incoming {
    /// The conversation's other tasks, in the order that they began: the last `limit`, or as many as
    /// fit together in [`task_bytes`](crate::Limits::task_bytes).
    pub async fn context_tasks(&self, limit: usize) -> Result<Vec<Task>> {
        Ok(serde_json::from_slice(&self.context_tasks_json(limit).await?)?)
    }

    /// The same, as JSON.
    #[doc(hidden)]
    pub async fn context_tasks_json(&self, limit: usize) -> Result<Vec<u8>> {
        let except = self.received.task_id.as_ref();
        let mut list = b"[".to_vec();
        for task in read::context_tasks(&self.engine, self.context_id(), except, limit)? {
            self.write(task, &mut list).await?;
            list.push(b',');
        }
        self.hand_over_list(list).await
    }

    /// The tasks that the message references. Ids that the caller has no task for are left out.
    pub async fn referenced_tasks(&self) -> Result<Vec<Task>> {
        Ok(serde_json::from_slice(&self.referenced_tasks_json().await?)?)
    }

    /// The same, as JSON.
    #[doc(hidden)]
    pub async fn referenced_tasks_json(&self) -> Result<Vec<u8>> {
        let (engine, mut list) = (&self.engine, b"[".to_vec());
        let shards = engine.settings.shard_count(&engine.key.caller);
        for id in &self.received.reference_task_ids {
            let Some(shard) = shard::of_task(id).filter(|shard| *shard < shards) else { continue };
            if self.write_referenced(shard, id, &mut list).await? {
                list.push(b',');
            }
            if list.len() > engine.settings.limits.task_bytes {
                return Err(too_large());
            }
        }
        self.hand_over_list(list).await
    }

    /// Says whether there is such a task.
    async fn write_referenced(&self, shard: u32, id: &Id, list: &mut Vec<u8>) -> Result<bool> {
        let (engine, platform) = (&self.engine, &*self.engine.platform);
        let absent = |error: a2a_edge_core::Error| match error.kind() {
            ErrorKind::TaskNotFound => Ok(false),
            _ => Err(error.into()),
        };
        if shard == engine.key.shard {
            return match TaskJson::open(engine, id, Detail::ALL) {
                Ok(task) => self.write(task, list).await.map(|()| true),
                Err(error) => absent(error),
            };
        }
        let call = Call::GetTask(GetTaskRequest::new(id));
        let command = Command::new(platform, engine.key.sibling(shard), Action::of(&call));
        let mut pieces = match command.send(platform, &call).await {
            Ok(response) => response.body.into_chunks(),
            Err(error) => return absent(error),
        };
        while let Some(piece) = futures::StreamExt::next(&mut pieces).await.transpose()? {
            if list.len() + piece.len() > engine.settings.limits.task_bytes {
                return Err(too_large());
            }
            self.make_room(2 * (list.len() + piece.len())).await?;
            list.extend(piece);
        }
        Ok(true)
    }

    async fn write(&self, task: TaskJson, json: &mut Vec<u8>) -> Result<()> {
        self.make_room(2 * (json.len() + task.bytes)).await?;
        json.reserve(task.bytes);
        Ok(task.writer.write_to(json)?)
    }

    async fn hand_over_list(&self, mut list: Vec<u8>) -> Result<Vec<u8>> {
        list.pop_if(|last| *last == b',');
        list.push(b']');
        self.hand_over(list).await
    }

    pub(super) async fn hand_over(&self, json: Vec<u8>) -> Result<Vec<u8>> {
        self.make_room(self.received.driver.weigh(&json)).await.map(|()| json)
    }
}

fn too_large() -> Failure {
    Failure::public("The referenced tasks are too large to load together.")
}

impl Turn {
    /// The task as it stands, with its history and its output so far.
    pub async fn task(&self) -> Result<Task> {
        Ok(serde_json::from_slice(&self.task_json(true).await?)?)
    }

    /// The task's messages, from both sides, oldest first. Its artifacts are not loaded.
    pub async fn history(&self) -> Result<Vec<Message>> {
        Ok(serde_json::from_slice::<Task>(&self.task_json(false).await?)?.history)
    }

    /// The task as JSON, with or without its artifacts.
    #[doc(hidden)]
    pub async fn task_json(&self, artifacts: bool) -> Result<Vec<u8>> {
        self.run.flush()?;
        let (detail, mut json) = (Detail { history_length: None, artifacts }, Vec::new());
        self.write(TaskJson::open(&self.engine, self.task_id(), detail)?, &mut json).await?;
        self.hand_over(json).await
    }
}
