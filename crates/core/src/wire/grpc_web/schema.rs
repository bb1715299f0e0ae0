//! The messages of `a2a.proto` and `google.rpc`: each field's number, JSON name and type.

use crate::wire::Operation;
use Kind::*;

pub(super) type Schema = &'static [(u32, &'static str, Kind)];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Text,
    Bytes,
    Bool,
    Int32,
    Int64,
    Role,
    State,
    Time,
    /// `google.protobuf.Struct`
    Struct,
    /// `google.protobuf.Value`
    Json,
    /// `google.protobuf.Any`
    Any,
    Message(Schema),
    List(&'static Kind),
    /// With strings for keys.
    Map(&'static Kind),
}

pub(super) fn request(operation: Operation) -> Schema {
    match operation {
        Operation::SendMessage | Operation::SendStreamingMessage => SEND,
        Operation::GetTask => &[TENANT, (2, "id", Text), (3, "historyLength", Int32)],
        Operation::ListTasks => LIST_TASKS,
        Operation::CancelTask => &[TENANT, (2, "id", Text), (3, "metadata", Struct)],
        Operation::SubscribeToTask => &[TENANT, (2, "id", Text)],
        Operation::CreateTaskPushNotificationConfig => PUSH_CONFIG,
        Operation::GetTaskPushNotificationConfig | Operation::DeleteTaskPushNotificationConfig => {
            &[TENANT, (2, "taskId", Text), (3, "id", Text)]
        }
        Operation::ListTaskPushNotificationConfigs => &[
            (1, "taskId", Text),
            (2, "pageSize", Int32),
            (3, "pageToken", Text),
            (4, "tenant", Text),
        ],
        Operation::GetExtendedAgentCard => &[TENANT],
    }
}

pub(super) fn response(operation: Operation) -> Schema {
    match operation {
        Operation::SendMessage => &[(1, "task", Message(TASK)), (2, "message", Message(MESSAGE))],
        Operation::SendStreamingMessage | Operation::SubscribeToTask => EVENT,
        Operation::GetTask | Operation::CancelTask => TASK,
        Operation::ListTasks => TASK_PAGE,
        Operation::CreateTaskPushNotificationConfig | Operation::GetTaskPushNotificationConfig => {
            PUSH_CONFIG
        }
        Operation::ListTaskPushNotificationConfigs => {
            &[(1, "configs", List(&Message(PUSH_CONFIG))), (2, "nextPageToken", Text)]
        }
        Operation::DeleteTaskPushNotificationConfig => &[],
        Operation::GetExtendedAgentCard => CARD,
    }
}

const TENANT: (u32, &str, Kind) = (1, "tenant", Text);
const DESCRIPTION: (u32, &str, Kind) = (1, "description", Text);
const TEXTS: Kind = List(&Text);

const SEND: Schema = &[
    TENANT,
    (2, "message", Message(MESSAGE)),
    (3, "configuration", Message(CONFIGURATION)),
    (4, "metadata", Struct),
];
const CONFIGURATION: Schema = &[
    (1, "acceptedOutputModes", TEXTS),
    (2, "taskPushNotificationConfig", Message(PUSH_CONFIG)),
    (3, "historyLength", Int32),
    (4, "returnImmediately", Bool),
];
const LIST_TASKS: Schema = &[
    TENANT,
    (2, "contextId", Text),
    (3, "status", State),
    (4, "pageSize", Int32),
    (5, "pageToken", Text),
    (6, "historyLength", Int32),
    (7, "statusTimestampAfter", Time),
    (8, "includeArtifacts", Bool),
];
const TASK_PAGE: Schema = &[
    (1, "tasks", List(&Message(TASK))),
    (2, "nextPageToken", Text),
    (3, "pageSize", Int32),
    (4, "totalSize", Int32),
];
const PUSH_CONFIG: Schema = &[
    TENANT,
    (2, "id", Text),
    (3, "taskId", Text),
    (4, "url", Text),
    (5, "token", Text),
    (6, "authentication", Message(&[(1, "scheme", Text), (2, "credentials", Text)])),
];

const TASK: Schema = &[
    (1, "id", Text),
    (2, "contextId", Text),
    (3, "status", Message(STATUS)),
    (4, "artifacts", List(&Message(ARTIFACT))),
    (5, "history", List(&Message(MESSAGE))),
    (6, "metadata", Struct),
];
const STATUS: Schema =
    &[(1, "state", State), (2, "message", Message(MESSAGE)), (3, "timestamp", Time)];
const MESSAGE: Schema = &[
    (1, "messageId", Text),
    (2, "contextId", Text),
    (3, "taskId", Text),
    (4, "role", Role),
    (5, "parts", List(&Message(PART))),
    (6, "metadata", Struct),
    (7, "extensions", TEXTS),
    (8, "referenceTaskIds", TEXTS),
];
const PART: Schema = &[
    (1, "text", Text),
    (2, "raw", Bytes),
    (3, "url", Text),
    (4, "data", Json),
    (5, "metadata", Struct),
    (6, "filename", Text),
    (7, "mediaType", Text),
];
const ARTIFACT: Schema = &[
    (1, "artifactId", Text),
    (2, "name", Text),
    (3, "description", Text),
    (4, "parts", List(&Message(PART))),
    (5, "metadata", Struct),
    (6, "extensions", TEXTS),
];
const EVENT: Schema = &[
    (1, "task", Message(TASK)),
    (2, "message", Message(MESSAGE)),
    (3, "statusUpdate", Message(STATUS_UPDATE)),
    (4, "artifactUpdate", Message(ARTIFACT_UPDATE)),
];
const STATUS_UPDATE: Schema = &[
    (1, "taskId", Text),
    (2, "contextId", Text),
    (3, "status", Message(STATUS)),
    (4, "metadata", Struct),
];
const ARTIFACT_UPDATE: Schema = &[
    (1, "taskId", Text),
    (2, "contextId", Text),
    (3, "artifact", Message(ARTIFACT)),
    (4, "append", Bool),
    (5, "lastChunk", Bool),
    (6, "metadata", Struct),
];

const CARD: Schema = &[
    (1, "name", Text),
    (2, "description", Text),
    (3, "supportedInterfaces", List(&Message(INTERFACE))),
    (4, "provider", Message(&[(1, "url", Text), (2, "organization", Text)])),
    (5, "version", Text),
    (6, "documentationUrl", Text),
    (7, "capabilities", Message(CAPABILITIES)),
    (8, "securitySchemes", Map(&Message(SCHEME))),
    (9, "securityRequirements", REQUIREMENTS),
    (10, "defaultInputModes", TEXTS),
    (11, "defaultOutputModes", TEXTS),
    (12, "skills", List(&Message(SKILL))),
    (13, "signatures", List(&Message(SIGNATURE))),
    (14, "iconUrl", Text),
];
const INTERFACE: Schema = &[
    (1, "url", Text),
    (2, "protocolBinding", Text),
    (3, "tenant", Text),
    (4, "protocolVersion", Text),
];
const CAPABILITIES: Schema = &[
    (1, "streaming", Bool),
    (2, "pushNotifications", Bool),
    (3, "extensions", List(&Message(EXTENSION))),
    (4, "extendedAgentCard", Bool),
];
const EXTENSION: Schema =
    &[(1, "uri", Text), (2, "description", Text), (3, "required", Bool), (4, "params", Struct)];
const SKILL: Schema = &[
    (1, "id", Text),
    (2, "name", Text),
    (3, "description", Text),
    (4, "tags", TEXTS),
    (5, "examples", TEXTS),
    (6, "inputModes", TEXTS),
    (7, "outputModes", TEXTS),
    (8, "securityRequirements", REQUIREMENTS),
];
const SIGNATURE: Schema = &[(1, "protected", Text), (2, "signature", Text), (3, "header", Struct)];
const REQUIREMENTS: Kind = List(&Message(&[(1, "schemes", Map(&Message(&[(1, "list", TEXTS)])))]));
const SCHEME: Schema = &[
    (1, "apiKeySecurityScheme", Message(&[DESCRIPTION, (2, "location", Text), (3, "name", Text)])),
    (2, "httpAuthSecurityScheme", Message(HTTP_SCHEME)),
    (3, "oauth2SecurityScheme", Message(OAUTH_SCHEME)),
    (4, "openIdConnectSecurityScheme", Message(&[DESCRIPTION, (2, "openIdConnectUrl", Text)])),
    (5, "mtlsSecurityScheme", Message(&[DESCRIPTION])),
];
const HTTP_SCHEME: Schema = &[DESCRIPTION, (2, "scheme", Text), (3, "bearerFormat", Text)];
const OAUTH_SCHEME: Schema =
    &[DESCRIPTION, (2, "flows", Message(FLOWS)), (3, "oauth2MetadataUrl", Text)];
const FLOWS: Schema = &[
    (1, "authorizationCode", Message(CODE_FLOW)),
    (2, "clientCredentials", Message(TOKEN_FLOW)),
    (3, "implicit", Message(IMPLICIT_FLOW)),
    (4, "password", Message(TOKEN_FLOW)),
    (5, "deviceCode", Message(DEVICE_FLOW)),
];
const CODE_FLOW: Schema = &[
    (1, "authorizationUrl", Text),
    (2, "tokenUrl", Text),
    (3, "refreshUrl", Text),
    (4, "scopes", Map(&Text)),
    (5, "pkceRequired", Bool),
];
const TOKEN_FLOW: Schema =
    &[(1, "tokenUrl", Text), (2, "refreshUrl", Text), (3, "scopes", Map(&Text))];
const IMPLICIT_FLOW: Schema =
    &[(1, "authorizationUrl", Text), (2, "refreshUrl", Text), (3, "scopes", Map(&Text))];
const DEVICE_FLOW: Schema = &[
    (1, "deviceAuthorizationUrl", Text),
    (2, "tokenUrl", Text),
    (3, "refreshUrl", Text),
    (4, "scopes", Map(&Text)),
];

pub(super) const TIME: Schema = &[(1, "seconds", Int64), (2, "nanos", Int32)];
pub(super) const RPC_STATUS: Schema =
    &[(1, "code", Int32), (2, "message", Text), (3, "details", List(&Any))];

/// The schema of an error detail that A2A uses.
pub(super) fn detail(type_url: &str) -> Option<Schema> {
    const VIOLATION: Schema = &[(1, "field", Text), (2, "description", Text)];
    match type_url.rsplit('/').next()? {
        "google.rpc.ErrorInfo" => {
            Some(&[(1, "reason", Text), (2, "domain", Text), (3, "metadata", Map(&Text))])
        }
        "google.rpc.BadRequest" => Some(&[(1, "fieldViolations", List(&Message(VIOLATION)))]),
        _ => None,
    }
}
