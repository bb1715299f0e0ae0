use crate::json::form::{Edit, Tree, View};
use crate::json::{Decode, Host, Model, Node, to_json};
use crate::*;
use alloc::string::String;

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($params:ty),)*) => {
        /// The eleven operations of A2A.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Operation {
            $($(#[$doc])* $name,)*
        }

        /// An operation with its parameters. It serialises as the parameters alone.
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Call {
            $($(#[$doc])* $name($params),)*
        }

        impl Operation {
            /// Every operation.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its JSON-RPC and gRPC method name.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name),)* }
            }

            pub(crate) fn params_kind(self) -> &'static json::Kind {
                match self { $(Self::$name => &<$params>::KIND,)* }
            }
        }

        impl TreeCall {
            /// Normalises an operation's parameters.
            pub fn read(host: &dyn Host, operation: Operation, params: Node) -> Result<Self, Error> {
                let params = json::Normaliser::owning(host).value(operation.params_kind(), Some(params));
                Ok(Self { operation, params: params.map_err(json::Invalid::into_request_error)? })
            }

            /// Sets the tenant.
            pub fn set_tenant(&mut self, tenant: &str) {
                let place = match self.operation {
                    $(Operation::$name => {
                        let params = Edit::<Tree, $params>(&mut self.params);
                        params.field(json_name!(tenant), |params| &mut params.tenant).0
                    })*
                };
                *place = Node::text(String::from(tenant));
            }
        }

        impl Call {
            /// Which operation this is.
            pub fn operation(&self) -> Operation {
                match self { $(Self::$name(_) => Operation::$name,)* }
            }

            /// The tenant that the call names.
            pub fn tenant(&self) -> Option<&str> {
                match self { $(Self::$name(params) => params.tenant.as_deref(),)* }
            }

            /// Sets or clears the tenant.
            pub fn set_tenant(&mut self, tenant: Option<String>) {
                match self { $(Self::$name(params) => params.tenant = tenant,)* }
            }

            pub(crate) fn decode(operation: Operation, params: Node) -> Result<Self, Error> {
                match operation { $(Operation::$name => <$params>::decode(params).map(Self::$name),)* }
                    .map_err(|invalid| invalid.into_request_error())
            }
        }
    };
}

operations! {
    /// Sends a message.
    SendMessage(SendMessageRequest),
    /// Sends a message and streams what follows.
    SendStreamingMessage(SendMessageRequest),
    /// Gets a task.
    GetTask(GetTaskRequest),
    /// Lists tasks.
    ListTasks(ListTasksRequest),
    /// Cancels a task.
    CancelTask(CancelTaskRequest),
    /// Streams a task that has not ended.
    SubscribeToTask(SubscribeToTaskRequest),
    /// Adds a webhook to a task.
    CreateTaskPushNotificationConfig(TaskPushNotificationConfig),
    /// Gets one of a task's webhooks.
    GetTaskPushNotificationConfig(PushConfigRequest),
    /// Lists a task's webhooks.
    ListTaskPushNotificationConfigs(ListTaskPushNotificationConfigsRequest),
    /// Removes one of a task's webhooks.
    DeleteTaskPushNotificationConfig(PushConfigRequest),
    /// Gets the card for authenticated callers.
    GetExtendedAgentCard(GetExtendedAgentCardRequest),
}

/// A [`Call`] as a normalised tree, which is what the codecs write requests from.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeCall {
    pub(super) operation: Operation,
    pub(super) params: Node<'static>,
}

impl TreeCall {
    /// A typed call, as it is. It fails only for data that is nested too deeply to be read.
    pub fn from_typed(call: &Call) -> Result<Self, Error> {
        let params = Node::parse(&to_json(call))?.into_owned(|_| {});
        Ok(Self { operation: call.operation(), params })
    }

    /// A call whose one parameter is a task's id.
    pub fn about_task(operation: Operation, id: &str) -> Self {
        Self { operation, params: Node::wrap(json_name!(id), Node::text(String::from(id))) }
    }

    /// Makes a call that sends a message one that does not stream.
    pub fn stop_streaming(&mut self) {
        self.operation = Operation::SendMessage;
    }

    /// Which operation this is.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The parameters.
    pub fn params(&self) -> &Node<'static> {
        &self.params
    }

    /// The request of a call that sends a message.
    pub fn as_send(&self) -> Option<View<'_, Tree, SendMessageRequest>> {
        self.sends().then_some(View(&self.params))
    }

    /// [`as_send`](Self::as_send), for changing it.
    pub fn as_send_mut(&mut self) -> Option<Edit<'_, Tree, SendMessageRequest>> {
        self.sends().then_some(Edit(&mut self.params))
    }

    fn sends(&self) -> bool {
        matches!(self.operation, Operation::SendMessage | Operation::SendStreamingMessage)
    }

    /// The request of a call that lists tasks.
    pub fn as_list_tasks(&self) -> Option<View<'_, Tree, ListTasksRequest>> {
        (self.operation == Operation::ListTasks).then_some(View(&self.params))
    }

    /// The request of a call that gets a task.
    pub fn as_get_task(&self) -> Option<View<'_, Tree, GetTaskRequest>> {
        (self.operation == Operation::GetTask).then_some(View(&self.params))
    }
}

impl Operation {
    /// The operation with this method name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|operation| operation.name() == name)
    }

    /// Whether it answers with an event stream.
    pub fn streams(self) -> bool {
        matches!(self, Self::SendStreamingMessage | Self::SubscribeToTask)
    }
}

impl Call {
    /// Reads an operation's parameters from JSON.
    pub fn from_json(operation: Operation, params: &[u8]) -> Result<Self, Error> {
        Self::decode(operation, Node::parse(params)?)
    }

    /// The existing task that the call is about.
    pub fn task_id(&self) -> Option<&Id> {
        match self {
            Self::SendMessage(send) | Self::SendStreamingMessage(send) => {
                send.message.task_id.as_ref()
            }
            Self::GetTask(GetTaskRequest { id, .. })
            | Self::CancelTask(CancelTaskRequest { id, .. })
            | Self::SubscribeToTask(SubscribeToTaskRequest { id, .. }) => Some(id),
            Self::CreateTaskPushNotificationConfig(config) => config.task_id.as_ref(),
            Self::GetTaskPushNotificationConfig(config)
            | Self::DeleteTaskPushNotificationConfig(config) => Some(&config.task_id),
            Self::ListTaskPushNotificationConfigs(list) => Some(&list.task_id),
            Self::ListTasks(_) | Self::GetExtendedAgentCard(_) => None,
        }
    }

    /// The request of a call that sends a message.
    pub fn as_send(&self) -> Option<&SendMessageRequest> {
        match self {
            Self::SendMessage(send) | Self::SendStreamingMessage(send) => Some(send),
            _ => None,
        }
    }
}
