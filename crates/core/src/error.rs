use crate::json::Node;
use alloc::{boxed::Box, format, string::String, sync::Arc, vec::Vec};
use core::{fmt, panic::RefUnwindSafe};
use once_cell::race::OnceBox;
use serde_json::Value;

/// An A2A error, the same on every binding.
#[derive(Clone)]
// Behind one pointer, since every fallible call moves it.
pub struct Error(Arc<Facts>);

struct Facts {
    kind: ErrorKind,
    message: String,
    field: Option<String>,
    details: Node<'static>,
    /// Made on first use. A browser never asks, and so has no code to make or drop a [`Value`].
    detail_values: OnceBox<Box<dyn AsRef<[Value]> + Send + Sync + RefUnwindSafe>>,
}

impl Error {
    /// An error of this kind. The message goes to the peer, so it names the cause and no secret.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::received(kind, message.into(), None, Vec::new())
    }

    /// Invalid params, with the field's path and a `problem` that reads on from it.
    pub fn invalid_params(field: impl Into<String>, problem: &str) -> Self {
        let field = field.into();
        let message = format!("{field} {problem}");
        Self::received(ErrorKind::InvalidParams, message, Some(field), Vec::new())
    }

    pub(crate) fn received(
        kind: ErrorKind,
        message: String,
        field: Option<String>,
        details: Vec<Node<'static>>,
    ) -> Self {
        let (details, detail_values) = (Node::List(details), OnceBox::new());
        Self(Arc::new(Facts { kind, message, field, details, detail_values }))
    }

    /// What went wrong, for programs.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, for people.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The path of the field at fault, such as `message.parts[0].raw`.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// The detail objects that a peer sent with the error, as they came.
    pub fn details(&self) -> &[Value] {
        let values = self.0.detail_values.get_or_init(|| {
            let details = self.0.details.items().iter().cloned();
            Box::new(Box::new(details.map(Node::into_value).collect::<Vec<_>>()))
        });
        (**values).as_ref()
    }

    /// The array of those details, as a tree.
    #[doc(hidden)]
    pub fn details_tree(&self) -> &Node<'static> {
        &self.0.details
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| (it.kind(), it.message(), it.field(), it.details_tree()));
        ours == theirs
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (formatter.debug_struct("Error"))
            .field("kind", &self.kind())
            .field("message", &self.message())
            .field("field", &self.field())
            .field("details", &self.details())
            .finish()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl core::error::Error for Error {}

macro_rules! error_kinds {
    ($($(#[$doc:meta])* $kind:ident => $reason:literal $code:literal $http:literal $rpc:literal,)*) => {
        /// The nine A2A errors, those of JSON-RPC, and the refusals that any HTTP service makes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $($(#[$doc])* $kind,)*
        }

        impl ErrorKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The `reason` of its `google.rpc.ErrorInfo`.
            pub fn reason(self) -> &'static str {
                match self { $(Self::$kind => $reason,)* }
            }

            /// Its JSON-RPC code. Kinds that the specification gives no code share -32000.
            pub fn json_rpc_code(self) -> i32 {
                match self { $(Self::$kind => $code,)* }
            }

            /// Its status on the HTTP+JSON binding.
            pub fn http_status(self) -> u16 {
                match self { $(Self::$kind => $http,)* }
            }

            /// The name of its gRPC status.
            pub fn rpc_status(self) -> &'static str {
                match self { $(Self::$kind => $rpc,)* }
            }
        }
    };
}

error_kinds! {
    /// No such task, or none that this caller may see.
    TaskNotFound => "TASK_NOT_FOUND" -32001 404 "NOT_FOUND",
    /// The task has already ended.
    TaskNotCancelable => "TASK_NOT_CANCELABLE" -32002 400 "FAILED_PRECONDITION",
    /// The agent posts to no webhooks.
    PushNotificationNotSupported => "PUSH_NOTIFICATION_NOT_SUPPORTED" -32003 400 "FAILED_PRECONDITION",
    /// The agent does not do this, or not to a task in this state.
    UnsupportedOperation => "UNSUPPORTED_OPERATION" -32004 400 "FAILED_PRECONDITION",
    /// The agent does not take this media type.
    ContentTypeNotSupported => "CONTENT_TYPE_NOT_SUPPORTED" -32005 400 "INVALID_ARGUMENT",
    /// The agent's reply breaks the specification.
    InvalidAgentResponse => "INVALID_AGENT_RESPONSE" -32006 500 "INTERNAL",
    /// The agent declares an extended card and has none.
    ExtendedAgentCardNotConfigured => "EXTENDED_AGENT_CARD_NOT_CONFIGURED" -32007 400 "FAILED_PRECONDITION",
    /// The client did not activate an extension that the agent requires.
    ExtensionSupportRequired => "EXTENSION_SUPPORT_REQUIRED" -32008 400 "FAILED_PRECONDITION",
    /// The agent does not speak this version of A2A.
    VersionNotSupported => "VERSION_NOT_SUPPORTED" -32009 400 "FAILED_PRECONDITION",
    /// A parameter is missing or wrong.
    InvalidParams => "INVALID_PARAMS" -32602 400 "INVALID_ARGUMENT",
    /// The body is not JSON.
    Parse => "PARSE_ERROR" -32700 400 "INVALID_ARGUMENT",
    /// The body is JSON, and not a request.
    InvalidRequest => "INVALID_REQUEST" -32600 400 "INVALID_ARGUMENT",
    /// No such method or route.
    MethodNotFound => "METHOD_NOT_FOUND" -32601 404 "NOT_FOUND",
    /// The agent's own fault.
    Internal => "INTERNAL_ERROR" -32603 500 "INTERNAL",
    /// Credentials are missing or wrong.
    Unauthenticated => "UNAUTHENTICATED" -32000 401 "UNAUTHENTICATED",
    /// The caller is known, and not allowed.
    PermissionDenied => "PERMISSION_DENIED" -32000 403 "PERMISSION_DENIED",
    /// The request, or the task that it would grow, is past a size limit.
    TooLarge => "TOO_LARGE" -32000 413 "RESOURCE_EXHAUSTED",
    /// The caller is at a limit; later, the same request may succeed.
    ResourceExhausted => "RESOURCE_EXHAUSTED" -32000 429 "RESOURCE_EXHAUSTED",
    /// The agent cannot answer now; later, it may.
    Unavailable => "UNAVAILABLE" -32000 503 "UNAVAILABLE",
    /// A peer's error that fits no other kind.
    Unknown => "UNKNOWN" -32000 500 "UNKNOWN",
}

impl ErrorKind {
    /// The most that an HTTP status alone says.
    pub fn from_http_status(status: u16) -> Self {
        match status {
            400 | 422 => Self::InvalidParams,
            401 => Self::Unauthenticated,
            403 => Self::PermissionDenied,
            404 | 405 => Self::MethodNotFound,
            413 => Self::TooLarge,
            415 => Self::ContentTypeNotSupported,
            429 => Self::ResourceExhausted,
            500 => Self::Internal,
            502..=504 => Self::Unavailable,
            _ => Self::Unknown,
        }
    }

    /// Whether JSON-RPC has a code of its own for this kind.
    pub(crate) fn has_json_rpc_code(self) -> bool {
        self.json_rpc_code() != Self::Unknown.json_rpc_code()
    }
}
