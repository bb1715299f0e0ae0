use super::route::Router;
use crate::base::Caller;
use crate::base::platform::Platform;
use crate::command::Action;
use crate::host::{Host, Hosted};
use a2a_edge_core::{Error, Id};
use serde_json::Value;
use std::rc::Rc;

/// One caller's tasks at one agent, for the application's own code. It checks no credentials.
pub struct Tasks(Router);

impl Tasks {
    #[doc(hidden)]
    pub fn new(
        host: &Host,
        platform: Rc<dyn Platform>,
        agent_id: &str,
        caller: Caller,
    ) -> Result<Self, Error> {
        Ok(Self(Router::new(platform, mounted(host, agent_id)?.clone(), caller, String::new())))
    }

    /// The caller's tasks under this tenant, which are stored apart from their others.
    #[must_use]
    pub fn tenant(mut self, tenant: impl Into<String>) -> Self {
        self.0.owner.tenant = tenant.into();
        self
    }

    /// Starts a paused task's next turn with no new message. The agent finds `data` in
    /// [`Turn::resumed_with`](crate::Turn::resumed_with); it is stored with the task, and never
    /// shown to the caller.
    pub async fn resume(&self, task_id: &str, data: Value) -> Result<(), Error> {
        self.send_about(task_id, Action::Resume, &data).await
    }

    /// Deletes a task with its output and webhooks. If it is running, it is stopped.
    pub async fn delete(&self, task_id: &str) -> Result<(), Error> {
        self.send_about(task_id, Action::DeleteTask, &Value::Null).await
    }

    /// Deletes all that is stored for the caller under one [tenant](Self::tenant), or none, in
    /// every shard. After an error, call it again.
    pub async fn delete_all(&self) -> Result<(), Error> {
        let deletions = (0..self.0.shards).map(|shard| self.0.send(shard, Action::DeleteAll, &()));
        futures::future::try_join_all(deletions).await.map(drop)
    }

    async fn send_about(
        &self,
        task_id: &str,
        action: fn(Id) -> Action,
        data: &Value,
    ) -> Result<(), Error> {
        self.0.send(self.0.shard_of_task(task_id)?, action(task_id.parse()?), data).await.map(drop)
    }
}

pub(super) fn mounted<'a>(host: &'a Host, agent_id: &str) -> Result<&'a Rc<Hosted>, Error> {
    let problem = || format!("\"{agent_id}\" is the id of no mounted agent");
    host.agent(agent_id).ok_or_else(|| Error::invalid_params("agent", &problem()))
}
