//! Which of a caller's objects a call belongs to.

use crate::base::Caller;
use crate::base::platform::Platform;
use crate::base::shard::{self, ObjectKey};
use crate::command::{Action, Command, task_not_found};
use crate::host::Hosted;
use a2a_edge_core::http::Response;
use a2a_edge_core::wire::Call;
use a2a_edge_core::{Error, ErrorKind, Id};
use futures::future::join_all;
use std::rc::Rc;

pub(super) struct Router {
    pub(super) platform: Rc<dyn Platform>,
    pub(super) hosted: Rc<Hosted>,
    /// The caller's first object.
    pub(super) owner: ObjectKey,
    pub(super) shards: u32,
}

impl Router {
    pub(super) fn new(
        platform: Rc<dyn Platform>,
        hosted: Rc<Hosted>,
        caller: Caller,
        tenant: String,
    ) -> Self {
        let shards = hosted.settings.shard_count(&caller);
        let owner = ObjectKey { agent: hosted.settings.id.clone(), tenant, caller, shard: 0 };
        Self { platform, hosted, owner, shards }
    }

    pub(super) fn caller(&self) -> &Caller {
        &self.owner.caller
    }

    pub(super) async fn object_for(&self, call: &Call) -> Result<ObjectKey, Error> {
        let (task, message) = (call.task_id(), call.as_send().map(|send| &send.message));
        if task.is_none() && message.is_none() {
            return Err(Error::invalid_params("taskId", "is required"));
        }
        let (context, id) =
            message.map_or((None, ""), |it| (it.context_id.as_ref(), &it.message_id));
        Ok(self.owner.sibling(self.shard_for(task, context, id).await?))
    }

    /// By task id, else context id, else message id, so that a repeat meets its receipt.
    pub(super) async fn shard_for(
        &self,
        task: Option<&Id>,
        context: Option<&Id>,
        message: &str,
    ) -> Result<u32, Error> {
        let forged = || {
            Error::invalid_params(
                "message.contextId",
                "has the form of this agent's own ids, and is not one",
            )
        };
        match (task, context) {
            (Some(task), _) => self.shard_of_task(task),
            (None, Some(context)) => self.shard_of_context(context).await?.ok_or_else(forged),
            (None, None) => Ok(shard::homes(message, self.shards).0),
        }
    }

    pub(super) fn shard_of_task(&self, id: &str) -> Result<u32, Error> {
        shard::of_task(id).filter(|shard| *shard < self.shards).ok_or_else(|| task_not_found(id))
    }

    /// `None` for an id that names a shard out of range.
    pub(super) async fn shard_of_context(&self, context: &Id) -> Result<Option<u32>, Error> {
        if let Some(named) = shard::of_context(context) {
            return Ok((named < self.shards).then_some(named));
        }
        let (home, earlier) = shard::homes(context, self.shards);
        if !self.hosted.settings.is_key(self.caller(), context) {
            return Ok(Some(home));
        }
        // A context stays where it began, which may have been under a lower shard count.
        let probes = earlier
            .iter()
            .map(|shard| self.send(*shard, Action::FindContext(context.clone()), &()));
        for (shard, found) in earlier.iter().zip(join_all(probes).await) {
            match found {
                Ok(_) => return Ok(Some(*shard)),
                Err(absent) if absent.kind() == ErrorKind::TaskNotFound => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Some(home))
    }

    pub(super) async fn send(
        &self,
        shard: u32,
        action: Action,
        params: &impl serde::Serialize,
    ) -> Result<Response, Error> {
        Command::new(&*self.platform, self.owner.sibling(shard), action)
            .send(&*self.platform, params)
            .await
    }
}
