//! One run's part in a delegation: open it or attach to it, and relay what happens.

use super::handover::{Handover, Stage, mark, persist, runs_once};
use super::{Delegated, Ending};
use crate::agent::Turn;
use crate::base::{Failure, Result};
use crate::engine::{FORMS, Outcome};
use a2a_edge_client::{Answer, Client, Error, Outgoing, Updates};
use a2a_edge_core::{Id, Message, Parts, Role, StreamResponse, Task, TaskState, wire};

struct Follower<'a> {
    turn: &'a Turn,
    id: &'a Id,
    handover: Handover,
    client: Client,
}

/// `fresh` is used unless an earlier run has opened the delegation.
pub(super) async fn follow(turn: &Turn, id: &Id, fresh: Handover) -> Result<Ending> {
    let Some(stored) = turn.run.open_delegation(id)? else {
        let client = turn.connect(&fresh.remote).await?;
        return Follower { turn, id, handover: fresh, client }.begin().await;
    };
    let mut handover: Handover = serde_json::from_slice(&stored.state)?;
    let answer = stored.answer.map(|json| serde_json::from_slice(&json)).transpose()?;
    // The same place, with whatever credentials this run has for it.
    if handover.remote.url() == fresh.remote.url() {
        handover.remote = fresh.remote;
    }
    let client = persist(&turn.engine, async || turn.connect(&handover.remote).await).await?;
    Follower { turn, id, handover, client }.attach(answer).await
}

impl Follower<'_> {
    async fn begin(self) -> Result<Ending> {
        self.store()?;
        self.go_on(None).await
    }

    async fn attach(self, answer: Option<Message>) -> Result<Ending> {
        if matches!(&self.handover.stage, Stage::Sending(request) if !runs_once(&self.client, request))
        {
            return Err(Failure::public(format!(
                "The message to {} may or may not have arrived, and sending it again could run it twice.",
                self.client.name()
            )));
        }
        self.go_on(answer).await
    }

    async fn go_on(self, answer: Option<Message>) -> Result<Ending> {
        let client = &self.client;
        let (updates, answered) = match (&self.handover.stage, answer) {
            (Stage::Sending(request), _) => (client.stream((**request).clone()), None),
            // A task that has moved on has had its answer, or no longer needs it.
            (Stage::Asking { task, mark: asked, answer_id }, Some(answer)) => {
                let remote = persist(&self.turn.engine, async || Ok(client.get_task(task).await?));
                let remote = remote.await?;
                if mark(&remote.status) == *asked {
                    let mut message = Message::new(answer_id, Role::User, answer.parts);
                    (message.task_id, message.context_id) = (Some(remote.id), remote.context_id);
                    let question = remote.status.message.map(|asked| asked.message_id);
                    let answer =
                        question.into_iter().fold(Outgoing::from(message), Outgoing::question);
                    (client.stream(answer), Some(asked.clone()))
                } else {
                    (client.subscribe(task), None)
                }
            }
            (Stage::Following(task) | Stage::Asking { task, .. }, _) => {
                (client.subscribe(task), None)
            }
        };
        self.relay(updates, answered).await
    }

    /// `answered` marks the pause that these updates end, which they may open by repeating.
    async fn relay(mut self, mut updates: Updates, answered: Option<String>) -> Result<Ending> {
        // An earlier run has relayed the status that a subscription opens with.
        let mut is_news = answered.is_some() || matches!(self.handover.stage, Stage::Sending(_));
        let mut last_mark = answered;
        let mut received = (0, 0);
        while let Some(update) = updates.next().await {
            let event = update.or_else(|error| self.give_up(error))?.event;
            self.count(&mut received, &event).await?;
            let task = match (updates.task(), event) {
                (None, StreamResponse::Message(reply)) => return Ok(direct(reply)),
                (Some(task), StreamResponse::ArtifactUpdate(_)) => {
                    self.learn(task)?;
                    continue;
                }
                (Some(task), _) => task,
                (None, _) => continue,
            };
            self.learn(task)?;
            let current = Some(mark(&task.status));
            if std::mem::replace(&mut last_mark, current.clone()) == current {
                continue;
            } else if task.status.state.is_paused() {
                break;
            } else if std::mem::replace(&mut is_news, true)
                && task.status.state.is_active()
                && let Some(message) = &task.status.message
            {
                self.turn
                    .run
                    .report(Some(message.parts.clone().into()), Default::default())
                    .await?;
            }
        }
        let task = updates.task().cloned().ok_or_else(|| Failure::new("the agent sent nothing"))?;
        drop(updates);
        self.conclude(task).await
    }

    async fn conclude(mut self, task: Task) -> Result<Ending> {
        let (name, state) = (self.client.name().to_owned(), task.status.state);
        let message = Answer::of(&task).message().or(task.status.message.as_ref()).cloned();
        // Updates end on an active task only when its agent has closed them with a message.
        if state == TaskState::Completed || state.is_active() {
            let Task { id, context_id, artifacts, .. } = task;
            let task_id = Some(id);
            return Ok(Ending::Completed(
                Delegated { artifacts, message, task_id, context_id }.into(),
            ));
        }
        if state.is_paused() {
            let answer_id = Id::uuid(self.turn.engine.platform.random());
            self.handover.stage =
                Stage::Asking { task: task.id, mark: mark(&task.status), answer_id };
            let silent =
                || Parts::from(format!("{name} needs something from you, and did not say what."));
            let schema =
                message.as_ref().and_then(|it| it.metadata.get(FORMS)?.get("schema").cloned());
            let question = Outcome::new(state)
                .with_message(message.map_or_else(silent, |message| message.parts));
            self.turn.run.note_delegation(self.id, &wire::to_json(&self.handover))?;
            self.turn
                .run
                .pass_question(self.id, schema.into_iter().fold(question, Outcome::with_schema));
            return std::future::pending().await;
        }
        let ending = match state {
            TaskState::Rejected => "declined",
            TaskState::Canceled => "was canceled",
            _ => "failed",
        };
        let reason =
            message.map(|message| Answer::of(&message).text()).filter(|text| !text.is_empty());
        Ok(Ending::Unfinished(match reason {
            Some(reason) => format!("{name} {ending}: {reason}"),
            None => format!("{name} {ending}."),
        }))
    }

    /// The remote task is held in memory, and its result has to fit in this one.
    async fn count(
        &self,
        (bytes, weight): &mut (usize, usize),
        event: &StreamResponse,
    ) -> Result<()> {
        let json = match event {
            StreamResponse::ArtifactUpdate(update) => wire::to_json(&update.artifact),
            other => wire::to_json(other),
        };
        if matches!(event, StreamResponse::Task(_)) {
            (*bytes, *weight) = (0, 0);
        }
        *bytes += json.len();
        *weight += 2 * json.len() + 64;
        drop(json);
        let (name, limit) = (self.client.name(), self.turn.engine.settings.limits.task_bytes);
        if *bytes > limit {
            return Err(Failure::public(format!(
                "{name} sent more than the limit of {limit} bytes."
            )));
        }
        self.turn.make_room(*weight).await
    }

    fn learn(&mut self, task: &Task) -> Result<()> {
        if matches!(self.handover.stage, Stage::Sending(_)) {
            self.handover.stage = Stage::Following(task.id.clone());
            self.store()?;
        }
        Ok(())
    }

    /// A refused message left nothing behind. After any other error the delegation stays open, for
    /// another try under its name or for the task's end to cancel.
    fn give_up<T>(&self, error: Error) -> Result<T> {
        let is_refusal =
            error.protocol().is_some() && error.status().is_none_or(|status| status < 500);
        if is_refusal && matches!(self.handover.stage, Stage::Sending(_)) {
            self.turn.run.note_delegation(self.id, &[])?;
            self.turn.run.flush()?;
        }
        Err(error.into())
    }

    fn store(&self) -> Result<()> {
        self.turn.run.note_delegation(self.id, &wire::to_json(&self.handover))?;
        self.turn.run.flush()
    }
}

fn direct(reply: Message) -> Ending {
    let (context_id, message) = (reply.context_id.clone(), Some(reply));
    Ending::Completed(
        Delegated { artifacts: Vec::new(), message, task_id: None, context_id }.into(),
    )
}
