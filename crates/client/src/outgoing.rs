use crate::Transport;
use a2a_edge_core::*;

/// A message to send, with how to send it. Text, parts, a [`Message`] or a whole
/// [`SendMessageRequest`] each convert into one.
#[derive(Clone, Debug)]
pub struct Outgoing {
    request: SendMessageRequest,
    needs_id: bool,
}

impl Outgoing {
    /// A user's message. The client gives it a UUID.
    pub fn new(parts: impl Into<Parts>) -> Self {
        let message = Message::new(Id::uuid(0), Role::User, parts);
        Self { request: SendMessageRequest::new(message), needs_id: true }
    }

    /// Continues a task, such as one that asked a question.
    #[must_use]
    pub fn task(mut self, id: impl Into<Id>) -> Self {
        self.request.message.task_id = Some(id.into());
        self
    }

    /// Names the question that this answers, by the id of the paused status's message. An agent
    /// that declares [`NAMED_QUESTIONS`] refuses the answer if that question is no longer open.
    /// Other agents are not told.
    #[must_use]
    pub fn question(mut self, message_id: impl Into<Id>) -> Self {
        let id = message_id.into().as_str().into();
        self.request.message.metadata.insert(NAMED_QUESTIONS.into(), id);
        self
    }

    /// Continues a conversation.
    #[must_use]
    pub fn context(mut self, id: impl Into<Id>) -> Self {
        self.request.message.context_id = Some(id.into());
        self
    }

    /// Points the agent to another task.
    #[must_use]
    pub fn reference(mut self, task_id: impl Into<Id>) -> Self {
        self.request.message.reference_task_ids.push(task_id.into());
        self
    }

    /// Returns once the task exists, without waiting for it to finish or pause.
    #[must_use]
    pub fn return_immediately(mut self) -> Self {
        self.configuration().return_immediately = true;
        self
    }

    /// Limits the history in the returned task.
    #[must_use]
    pub fn history_length(mut self, messages: u32) -> Self {
        self.configuration().history_length = Some(messages);
        self
    }

    /// Has the task's events posted to a webhook.
    #[must_use]
    pub fn push(mut self, config: TaskPushNotificationConfig) -> Self {
        self.configuration().task_push_notification_config = Some(config);
        self
    }

    fn configuration(&mut self) -> &mut SendMessageConfiguration {
        self.request.configuration.get_or_insert_default()
    }

    /// The request, with a new id if its message has none.
    #[doc(hidden)]
    pub fn into_request(mut self, transport: &dyn Transport) -> SendMessageRequest {
        if self.needs_id {
            self.request.message.message_id = Id::uuid(transport.random());
        }
        self.request
    }
}

impl From<SendMessageRequest> for Outgoing {
    fn from(request: SendMessageRequest) -> Self {
        Self { request, needs_id: false }
    }
}

impl From<Message> for Outgoing {
    fn from(message: Message) -> Self {
        SendMessageRequest::new(message).into()
    }
}

macro_rules! from_content {
    ($($content:ty),*) => {$(
        impl From<$content> for Outgoing {
            fn from(content: $content) -> Self {
                Self::new(content)
            }
        }
    )*};
}

from_content!(&str, String, Part, Parts);
