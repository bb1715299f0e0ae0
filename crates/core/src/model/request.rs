use crate::json::{Fields, Host, Invalid, Kind, Model, Node, Normaliser};
use crate::{Id, Message, Metadata, Task, TaskPushNotificationConfig, TaskState, Timestamp};
use alloc::{format, string::String, vec::Vec};

model! {
    /// Sends a message, with or without streaming.
    pub struct SendMessageRequest {
        always {
            /// The message.
            message: Message,
        }
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
            /// How the agent should answer.
            configuration: Option<SendMessageConfiguration>,
            /// Application data.
            metadata: Metadata,
        }
        prepare explain_missing_message
    }
}

fn explain_missing_message(request: &mut Fields, _: &dyn Host) -> Result<(), Invalid> {
    if matches!(request.peek("message"), Some(Node::Object(_))) {
        return Ok(());
    }
    let fault = if request.has("message") {
        "must be an object"
    } else if request.has("request") {
        "is required at the top, not inside `request`"
    } else if request.has("parts") || request.has("messageId") {
        "is required, with the message's own fields inside it"
    } else {
        "is required"
    };
    let shape = r#"{"message":{"messageId":"…","role":"ROLE_USER","parts":[{"text":"Hello"}]}}"#;
    Err(Invalid::new(format!("{fault}: send {shape}")).at("message"))
}

model! {
    /// How an agent should answer a message.
    #[derive(Default)]
    pub struct SendMessageConfiguration {
        always {}
        if_set {
            /// The media types that the client can use.
            accepted_output_modes: Vec<String>,
            /// A webhook for the task's events.
            task_push_notification_config: Option<TaskPushNotificationConfig>,
            /// The most messages of history to return. Unset means all.
            history_length: Option<u32>,
            /// Answer once the task exists, without waiting for it to finish or pause.
            return_immediately: bool,
        }
        prepare read_older_configuration
    }
}

fn read_older_configuration<'a>(
    configuration: &mut Fields<'a>,
    host: &'a dyn Host,
) -> Result<(), Invalid> {
    configuration.alias("pushNotificationConfig", "taskPushNotificationConfig");
    let blocking =
        Normaliser::owning(host).member(configuration, "blocking", &<Option<bool>>::KIND);
    if let Node::Bool(blocking) = blocking?
        && !configuration.has("returnImmediately")
    {
        configuration.add("returnImmediately", Node::Bool(!blocking));
    }
    Ok(())
}

fn task_id_is_id(request: &mut Fields, _: &dyn Host) -> Result<(), Invalid> {
    request.alias("taskId", "id");
    Ok(())
}

model! {
    /// Asks for one task.
    pub struct GetTaskRequest {
        always {
            /// The task.
            id: Id,
        }
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
            /// The most messages of history to return. Unset means all.
            history_length: Option<u32>,
        }
        prepare task_id_is_id
    }
}

model! {
    /// Asks an agent to stop a task.
    pub struct CancelTaskRequest {
        always {
            /// The task.
            id: Id,
        }
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
            /// Application data.
            metadata: Metadata,
        }
        prepare task_id_is_id
    }
}

model! {
    /// Asks for a task's events from now on.
    pub struct SubscribeToTaskRequest {
        always {
            /// The task.
            id: Id,
        }
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
        }
        prepare task_id_is_id
    }
}

model! {
    /// Asks for the caller's tasks, most recently changed first.
    #[derive(Default)]
    pub struct ListTasksRequest {
        always {}
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
            /// Only tasks of this conversation.
            context_id: Option<Id>,
            /// Only tasks in this state.
            status: Option<TaskState>,
            /// The most tasks to return.
            page_size: Option<PageSize>,
            /// The last page's `next_page_token`.
            page_token: Option<String>,
            /// The most messages of history in each task. Unset means all.
            history_length: Option<u32>,
            /// Only tasks whose status is at least this recent.
            status_timestamp_after: Option<Timestamp>,
            /// Whether the tasks carry their artifacts.
            include_artifacts: bool,
        }
    }
}

model! {
    /// A page of tasks.
    pub struct ListTasksResponse {
        always {
            /// The tasks.
            tasks: Vec<Task>,
            /// Empty on the last page.
            next_page_token: String,
            /// The page size that was applied.
            page_size: u32,
            /// How many tasks match, on all pages.
            total_size: u32,
        }
        if_set {}
    }
}

model! {
    /// Asks for the card that an agent shows to authenticated callers.
    #[derive(Default)]
    pub struct GetExtendedAgentCardRequest {
        always {}
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
        }
    }
}

/// How many tasks a page holds: 1 to 100, and 50 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct PageSize(u32);

impl PageSize {
    /// `None` outside 1 to 100.
    pub fn new(size: u32) -> Option<Self> {
        (1..=100).contains(&size).then_some(Self(size))
    }

    /// The size as a number.
    pub fn get(self) -> u32 {
        self.0
    }
}

impl Default for PageSize {
    fn default() -> Self {
        Self(50)
    }
}

impl Model for PageSize {
    const KIND: Kind = Kind::Custom(|normaliser, given| {
        let size = normaliser.value(&Kind::Count, given).ok();
        size.filter(|size| Self::from_normal(size.clone()).is_some())
            .ok_or_else(|| Invalid::new("must be a whole number from 1 to 100"))
    });

    fn from_normal(node: Node) -> Option<Self> {
        Self::new(u32::from_normal(node)?)
    }
}
