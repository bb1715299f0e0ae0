use super::{list, route::Router};
use crate::base::Caller;
use crate::base::platform::Platform;
use crate::command::{Action, Command, Internals, Responder, read_answer, unreachable_object};
use crate::host::{Host, Hosted};
use a2a_edge_core::http::{Chunks, Response, TransportError};
use a2a_edge_core::wire::{self, Call};
use a2a_edge_core::{
    CancelTaskRequest, Error, ErrorKind, GetTaskRequest, Id, ListTasksRequest, ListTasksResponse,
    Task,
};
use futures::{Stream, TryStreamExt, stream};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::task::{Context, Poll};
use std::{pin::Pin, rc::Rc};

/// One caller's tasks at one agent, for the application's own code. It checks no credentials.
#[derive(Clone)]
pub struct Tasks {
    platform: Rc<dyn Platform>,
    hosted: Rc<Hosted>,
    caller: Caller,
    /// Unset while `caller` is as the application named them, perhaps without their issuer.
    pub(super) is_exact: bool,
    tenant: String,
}

/// JSON Lines, in pieces that need not end where a line does. See [`Tasks::export`].
pub struct Export(Chunks);

impl Stream for Export {
    type Item = Result<Vec<u8>, TransportError>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Self::Item>> {
        self.0.as_mut().poll_next(context)
    }
}

impl Tasks {
    #[doc(hidden)]
    pub fn new(
        host: &Host,
        platform: Rc<dyn Platform>,
        agent_id: &str,
        caller: Caller,
    ) -> Result<Self, Error> {
        Ok(Self::of(platform, mounted(host, agent_id)?.clone(), caller))
    }

    pub(super) fn of(platform: Rc<dyn Platform>, hosted: Rc<Hosted>, caller: Caller) -> Self {
        Self { platform, hosted, caller, is_exact: false, tenant: String::new() }
    }

    /// The caller's tasks under this tenant, which are stored apart from their others.
    #[must_use]
    pub fn tenant(mut self, tenant: impl Into<String>) -> Self {
        self.tenant = tenant.into();
        self
    }

    fn router(&self) -> Router {
        self.router_of(self.meant())
    }

    fn meant(&self) -> Caller {
        if self.is_exact {
            self.caller.clone()
        } else {
            self.hosted.access.meant_by(&self.caller, &self.tenant)
        }
    }

    fn router_of(&self, caller: Caller) -> Router {
        Router::new(self.platform.clone(), self.hosted.clone(), caller, self.tenant.clone())
    }

    /// The task, as its caller sees it.
    pub async fn get(&self, task_id: &str) -> Result<Task, Error> {
        parse(self.call(&Call::GetTask(GetTaskRequest::new(task_id.parse::<Id>()?))).await?).await
    }

    /// What the caller never sees: the task's steps and events, and why it failed.
    pub async fn internals(&self, task_id: &str) -> Result<Internals, Error> {
        parse(self.internals_json(task_id).await?).await
    }

    /// The same, as JSON.
    #[doc(hidden)]
    pub async fn internals_json(&self, task_id: &str) -> Result<Response, Error> {
        self.send_about(task_id, Action::Internals, b"").await
    }

    /// A page of tasks, as ListTasks gives it.
    pub async fn list(&self, query: ListTasksRequest) -> Result<ListTasksResponse, Error> {
        parse(self.call(&Call::ListTasks(query)).await?).await
    }

    /// Cancels the task, and gives it.
    pub async fn cancel(&self, task_id: &str) -> Result<Task, Error> {
        parse(self.call(&Call::CancelTask(CancelTaskRequest::new(task_id.parse::<Id>()?))).await?)
            .await
    }

    /// The JSON of the result of a call that reads or cancels.
    #[doc(hidden)]
    pub async fn call(&self, call: &Call) -> Result<Response, Error> {
        let router = self.router();
        if let Call::ListTasks(query) = call {
            return list::merge(&router, query, (&Responder::internal(), false)).await;
        }
        router.send(router.object_for(call).await?.shard, Action::of(call), call).await
    }

    /// Starts a paused task's next turn with no new message. The agent finds `data` in
    /// [`Turn::resumed_with`](crate::Turn::resumed_with); it is stored with the task, and never
    /// shown to the caller.
    pub async fn resume(&self, task_id: &str, data: Value) -> Result<(), Error> {
        self.send_about(task_id, Action::Resume, &wire::to_json(&data)).await.map(drop)
    }

    /// Stores an event with the task, for [`Turn::wait_for_event`](crate::Turn::wait_for_event) to
    /// take now or later. It fails if the task has ended.
    pub async fn send_event(&self, task_id: &str, name: &str, data: Value) -> Result<(), Error> {
        self.deliver_event(task_id, (name, None), &data).await
    }

    /// The same for a sender that may repeat itself: another event with this name and id does nothing.
    pub async fn send_event_once(
        &self,
        task_id: &str,
        name: &str,
        data: Value,
        id: &str,
    ) -> Result<(), Error> {
        self.deliver_event(task_id, (name, Some(id)), &data).await
    }

    pub(super) async fn deliver_event(
        &self,
        task_id: &str,
        (name, id): (&str, Option<&str>),
        data: &Value,
    ) -> Result<(), Error> {
        let (data, limit) = (wire::to_json(data), self.hosted.settings.limits.request_bytes);
        if data.len() > limit {
            let message = format!("The event's data is larger than the limit of {limit} bytes");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let action = |task| Action::Event { task, name: name.into(), id: id.map(Into::into) };
        self.send_about(task_id, action, &data).await.map(drop)
    }

    /// All that is stored for the caller under one [tenant](Self::tenant), or none. It is read as
    /// it is asked for, and breaks off with an error if storage fails.
    pub fn export(&self) -> Export {
        let shards = stream::try_unfold((self.router(), 0), async |(router, shard)| {
            if shard == router.shards {
                return Ok(None);
            }
            let answer =
                router.send(shard, Action::Export, &()).await.map_err(TransportError::new)?;
            Ok(Some((answer.body.into_chunks(), (router, shard + 1))))
        });
        Export(Box::pin(shards.try_flatten()))
    }

    /// Deletes a task with its output and webhooks. If it is running, it is stopped.
    pub async fn delete(&self, task_id: &str) -> Result<(), Error> {
        self.send_about(task_id, Action::DeleteTask, b"null").await.map(drop)
    }

    /// Deletes all that is stored for the caller under one [tenant](Self::tenant), or none, in
    /// every shard and in the view. If storage fails, call it again.
    ///
    /// If nothing was stored, and the agent's schemes suggest that an issuer or a tenant was left
    /// out, it fails with `InvalidParams` and says so.
    pub async fn delete_all(&self) -> Result<(), Error> {
        let meant = self.meant();
        // The name may be left from keys that the agent no longer takes.
        let held_by_name = meant != self.caller && self.erase(self.caller.clone()).await?;
        let held_anything = self.erase(meant.clone()).await? || held_by_name;
        let doubt = self
            .hosted
            .access
            .doubt_about(&meant, &self.tenant)
            .filter(|_| !held_anything && !self.is_exact);
        doubt.map_or(Ok(()), |doubt| Err(Error::new(ErrorKind::InvalidParams, doubt)))
    }

    /// Says whether anything was stored.
    async fn erase(&self, caller: Caller) -> Result<bool, Error> {
        let router = &self.router_of(caller);
        let erase = async |shard| {
            Ok(read_answer(router.send(shard, Action::DeleteAll, &()).await?).await? != b"false")
        };
        let held: Result<Vec<_>, Error> =
            futures::future::try_join_all((0..router.shards).map(erase)).await;
        Ok(held?.contains(&true))
    }

    async fn send_about(
        &self,
        task_id: &str,
        action: impl FnOnce(Id) -> Action,
        json: &[u8],
    ) -> Result<Response, Error> {
        let router = self.router();
        let object = router.owner.sibling(router.shard_of_task(task_id)?);
        Command::new(&*self.platform, object, action(task_id.parse()?))
            .send_json(&*self.platform, json)
            .await
    }
}

async fn parse<T: DeserializeOwned>(answer: Response) -> Result<T, Error> {
    serde_json::from_slice(&read_answer(answer).await?).map_err(|_| unreachable_object())
}

pub(super) fn mounted<'a>(host: &'a Host, agent_id: &str) -> Result<&'a Rc<Hosted>, Error> {
    let problem = || format!("\"{agent_id}\" is the id of no mounted agent");
    host.agent(agent_id).ok_or_else(|| Error::invalid_params("agent", &problem()))
}
