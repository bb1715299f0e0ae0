//! A2A 0.3, as a rewriting of JSON on its way in and out. Nothing else knows that version.
//!
//! Its two HTTP bindings differ in form. JSON-RPC and push notifications follow its JSON Schema,
//! which tags values with `kind`. HTTP+JSON follows its protobuf file.

mod calling;
mod card;
mod downgrade;
mod serving;
mod shape;
mod upgrade;

pub use calling::{encode, read_event, read_reply};
pub(super) use calling::{result, unreadable, write};
pub use card::extend_card;
pub use serving::{Translator, Written, write_notification};

use super::Operation;

/// What stands before each HTTP+JSON route.
pub const ROUTE_PREFIX: &str = "/v1";
/// The header that 1.0 calls `A2A-Extensions`.
pub const EXTENSIONS_HEADER: &str = "X-A2A-Extensions";

/// A data part held only objects. The official SDKs wrap any other value, and set this in `metadata`.
const WRAPPED_DATA: &str = "data_part_compat";

const METHODS: &[(Operation, &str)] = &[
    (Operation::SendMessage, "message/send"),
    (Operation::SendStreamingMessage, "message/stream"),
    (Operation::GetTask, "tasks/get"),
    (Operation::CancelTask, "tasks/cancel"),
    (Operation::SubscribeToTask, "tasks/resubscribe"),
    (Operation::CreateTaskPushNotificationConfig, "tasks/pushNotificationConfig/set"),
    (Operation::GetTaskPushNotificationConfig, "tasks/pushNotificationConfig/get"),
    (Operation::ListTaskPushNotificationConfigs, "tasks/pushNotificationConfig/list"),
    (Operation::DeleteTaskPushNotificationConfig, "tasks/pushNotificationConfig/delete"),
    (Operation::GetExtendedAgentCard, "agent/getAuthenticatedExtendedCard"),
];

pub(super) fn operation_of(method: &str) -> Option<Operation> {
    METHODS.iter().find(|(_, name)| *name == method).map(|(operation, _)| *operation)
}

fn method_of(operation: Operation) -> Option<&'static str> {
    METHODS.iter().find(|(known, _)| *known == operation).map(|(_, name)| *name)
}

fn lacks(what: &str) -> crate::Error {
    crate::Error::new(
        crate::ErrorKind::UnsupportedOperation,
        alloc::format!("A2A 0.3 has no {what}; that needs 1.0"),
    )
}
