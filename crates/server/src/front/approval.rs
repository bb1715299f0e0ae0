use crate::base::Caller;
use crate::base::platform::Platform;
use crate::command::ApprovalToken;
use crate::command::{Action, Command};
use crate::host::Host;
use a2a_edge_core::{Error, Id};
use serde_json::Value;
use std::rc::Rc;

/// A genuine, unexpired [approval handle](crate::Turn::approval_handle), as the application's
/// callback route reads it.
///
/// Links get forwarded. Before attaching a person's credentials to the task, check that the person
/// is its [`caller`](Self::caller).
pub struct Approval {
    platform: Rc<dyn Platform>,
    handle: ApprovalToken,
}

impl Approval {
    #[doc(hidden)]
    pub fn open(
        host: &Host,
        platform: Rc<dyn Platform>,
        agent_id: &str,
        handle: &str,
    ) -> Result<Self, Error> {
        let handle = ApprovalToken::open(
            &super::tasks::mounted(host, agent_id)?.settings,
            &*platform,
            handle,
        )?;
        Ok(Self { platform, handle })
    }

    /// Whose task it is.
    pub fn caller(&self) -> &Caller {
        &self.handle.object.caller
    }

    /// The tenant that the task is under.
    pub fn tenant(&self) -> Option<&str> {
        self.handle.object.tenant()
    }

    /// The task's id.
    pub fn task_id(&self) -> &Id {
        &self.handle.task
    }

    /// Starts the task's next turn, as [`Tasks::resume`](crate::Tasks::resume) does. It fails if
    /// the handle has been used, or the task has left that pause in any other way.
    pub async fn resume(self, data: Value) -> Result<(), Error> {
        let platform = &*self.platform;
        self.handle.check_time(platform)?;
        let ApprovalToken { object, task, turn, .. } = self.handle;
        let command = Command::new(platform, object, Action::Approve { task, turn });
        command.send(platform, &data).await.map(drop)
    }
}
