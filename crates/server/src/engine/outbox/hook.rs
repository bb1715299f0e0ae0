//! The application's hook for changes of state.

use super::Receiver;
use crate::base::platform::RunScope;
use crate::base::{Caller, Result};
use crate::engine::Engine;
use crate::store::Change;
use a2a_edge_core::{Id, TaskState, Timestamp, http};
use futures::future::LocalBoxFuture;
use std::{any::Any, rc::Rc, time::Duration};

/// What [`Hosted::on_state_change`](crate::Hosted::on_state_change) is told.
#[derive(Clone)]
#[non_exhaustive]
pub struct StateChange {
    /// The same when this change is told again, and on no other.
    pub id: String,
    /// The task that changed.
    pub task_id: Id,
    /// Its conversation.
    pub context_id: Id,
    /// Whose it is.
    pub caller: Caller,
    /// The tenant that it is under.
    pub tenant: Option<String>,
    /// The state that it entered.
    pub state: TaskState,
    /// When it did.
    pub at: Timestamp,
    scope: Rc<dyn RunScope>,
}

impl StateChange {
    /// The platform's side of this call, for an adapter's extension traits.
    #[doc(hidden)]
    pub fn platform_scope<T: Any>(&self) -> Option<&T> {
        (&*self.scope as &dyn Any).downcast_ref()
    }
}

pub(crate) struct Hook<F>(pub(crate) F);

impl<F: AsyncFn(StateChange) -> Result<()>> Receiver for Hook<F> {
    fn pace(&self) -> (usize, Duration) {
        (1, Duration::ZERO)
    }

    fn take<'a>(
        &'a self,
        engine: &'a Engine,
        changes: &'a [(i64, Change)],
    ) -> LocalBoxFuture<'a, Result<(), String>> {
        Box::pin(async move {
            let [(number, Change::Task(head))] = changes else { return Ok(()) };
            let scope = engine.platform.run_scope();
            let hearing = self.0(StateChange {
                id: format!("{}.{number}", head.id),
                task_id: head.id.clone(),
                context_id: head.context.clone(),
                caller: engine.key.caller.clone(),
                tenant: engine.key.tenant().map(Into::into),
                state: head.state,
                at: Timestamp::from_unix_millis(head.changed / 1000),
                scope: scope.clone(),
            });
            let timeout = engine.settings.limits.webhook_timeout;
            let heard = http::within(&*engine.platform, timeout, hearing).await;
            scope.abort();
            heard.ok_or("no answer in time")?.map_err(|failure| failure.to_string())
        })
    }
}
