//! Random canonical ProtoJSON, built from `a2a.proto`'s names and not from the types under test.

use a2a_edge_core::wire::Operation;
use base64::{Engine, engine::general_purpose::STANDARD};
use fastrand::Rng;
use serde_json::{Value, json};

/// In the order of their numbers, from 1.
pub const STATES: [&str; 8] = [
    "TASK_STATE_SUBMITTED",
    "TASK_STATE_WORKING",
    "TASK_STATE_COMPLETED",
    "TASK_STATE_FAILED",
    "TASK_STATE_CANCELED",
    "TASK_STATE_INPUT_REQUIRED",
    "TASK_STATE_REJECTED",
    "TASK_STATE_AUTH_REQUIRED",
];
pub const ROLES: [&str; 2] = ["ROLE_USER", "ROLE_AGENT"];

/// Runs `property` once for each seed, and names the seed that fails.
pub fn for_seeds(count: u64, mut property: impl FnMut(&mut Rng)) {
    struct Running(u64);
    impl Drop for Running {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("The property failed with seed {}", self.0);
            }
        }
    }
    for seed in 0..count {
        let _running = Running(seed);
        property(&mut Rng::with_seed(seed));
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub type Generator = fn(&mut Rng) -> Value;

/// An object with the members before the `;`, and about half of those after it.
macro_rules! object {
    ($rng:ident: $($name:literal => $make:expr),* ; $($optional:literal => $maybe:expr),*) => {{
        let mut object = json!({});
        $(object[$name] = $make($rng);)*
        $(if $rng.bool() { object[$optional] = $maybe($rng); })*
        object
    }};
}

fn list(item: Generator) -> impl Fn(&mut Rng) -> Value {
    move |rng| (0..rng.usize(1..4)).map(|_| item(rng)).collect()
}

fn map(item: Generator) -> impl Fn(&mut Rng) -> Value {
    move |rng| (0..rng.usize(1..4)).map(|_| (string(rng), item(rng))).collect()
}

fn one_of(rng: &mut Rng, members: &[(&str, Generator)]) -> Value {
    let (name, make) = pick(rng, members);
    json!({ name: make(rng) })
}

/// Never empty, and full of what JSON, URLs and routes must escape.
pub fn string(rng: &mut Rng) -> String {
    const PIECES: &[&str] = &[
        "a",
        "Z",
        "7",
        "_",
        " ",
        "\"",
        "\\",
        "\n",
        "\0",
        "/",
        "?",
        "#",
        "%3A",
        "%",
        "+",
        "&",
        "=",
        "{",
        "[",
        ",",
        "é",
        "日本",
        "🦀",
        "\u{2028}",
        ":cancel",
        ":subscribe",
    ];
    (0..rng.usize(1..6)).map(|_| pick(rng, PIECES)).collect()
}

fn text(rng: &mut Rng) -> Value {
    string(rng).into()
}

fn set(_: &mut Rng) -> Value {
    true.into()
}

fn flag(rng: &mut Rng) -> Value {
    rng.bool().into()
}

fn count(rng: &mut Rng) -> Value {
    pick(rng, &[0, 1, 50, i32::MAX]).into()
}

pub fn any_json(rng: &mut Rng) -> Value {
    match rng.u8(..9) {
        0 => Value::Null,
        1 => flag(rng),
        2 => rng.i64(..).into(),
        3 => rng.u64(..).into(),
        4 => f64::from_bits(rng.u64(..)).into(),
        5 => list(any_json)(rng),
        6 => map(any_json)(rng),
        7 => [json!(""), json!([]), json!({})][rng.usize(..3)].clone(),
        _ => text(rng),
    }
}

fn metadata(rng: &mut Rng) -> Value {
    map(any_json)(rng)
}

fn timestamp(rng: &mut Rng) -> Value {
    let date = format!("{:04}-{:02}-{:02}", rng.u16(1..=9999), rng.u8(1..=12), rng.u8(1..=28));
    let clock = format!("{:02}:{:02}:{:02}", rng.u8(..24), rng.u8(..60), rng.u8(..60));
    let finer = pick(rng, &["", "001", "000999"]);
    format!("{date}T{clock}.{:03}{finer}Z", rng.u16(..1000)).into()
}

fn state(rng: &mut Rng) -> Value {
    pick(rng, &STATES).into()
}

pub fn part(rng: &mut Rng) -> Value {
    let mut part = object!(rng: ; "filename" => text, "mediaType" => text, "metadata" => metadata);
    let bytes: Vec<u8> = (0..rng.usize(..20)).map(|_| rng.u8(..)).collect();
    match rng.u8(..5) {
        0 => part["text"] = "".into(),
        1 => part["text"] = text(rng),
        2 => part["raw"] = STANDARD.encode(bytes).into(),
        3 => part["url"] = text(rng),
        _ => part["data"] = any_json(rng),
    }
    part
}

pub fn message(rng: &mut Rng) -> Value {
    let role: Generator = |rng| pick(rng, &ROLES).into();
    object!(rng: "messageId" => text, "role" => role, "parts" => list(part);
        "contextId" => text, "taskId" => text, "metadata" => metadata,
        "extensions" => list(text), "referenceTaskIds" => list(text))
}

pub fn artifact(rng: &mut Rng) -> Value {
    object!(rng: "artifactId" => text, "parts" => list(part);
        "name" => text, "description" => text, "metadata" => metadata, "extensions" => list(text))
}

pub fn status(rng: &mut Rng) -> Value {
    object!(rng: "state" => state; "message" => message, "timestamp" => timestamp)
}

pub fn task(rng: &mut Rng) -> Value {
    object!(rng: "id" => text, "status" => status; "contextId" => text,
        "artifacts" => list(artifact), "history" => list(message), "metadata" => metadata)
}

fn status_update(rng: &mut Rng) -> Value {
    object!(rng: "taskId" => text, "contextId" => text, "status" => status; "metadata" => metadata)
}

fn artifact_update(rng: &mut Rng) -> Value {
    object!(rng: "taskId" => text, "contextId" => text, "artifact" => artifact;
        "append" => set, "lastChunk" => set, "metadata" => metadata)
}

pub fn send_response(rng: &mut Rng) -> Value {
    one_of(rng, &[("task", task), ("message", message)])
}

pub fn event(rng: &mut Rng) -> Value {
    match rng.u8(..4) {
        0 => send_response(rng),
        1 => json!({ "statusUpdate": status_update(rng) }),
        _ => json!({ "artifactUpdate": artifact_update(rng) }),
    }
}

pub fn task_page(rng: &mut Rng) -> Value {
    object!(rng: "tasks" => list(task), "nextPageToken" => text, "pageSize" => count, "totalSize" => count;)
}

pub fn push_config(rng: &mut Rng) -> Value {
    let authentication: Generator = |rng| object!(rng: "scheme" => text; "credentials" => text);
    object!(rng: "url" => text, "taskId" => text;
        "tenant" => text, "id" => text, "token" => text, "authentication" => authentication)
}

pub fn push_config_page(rng: &mut Rng) -> Value {
    object!(rng: "configs" => list(push_config), "nextPageToken" => text;)
}

pub fn params(rng: &mut Rng, operation: Operation) -> Value {
    let page_size: Generator = |rng| rng.u8(1..=100).into();
    let configuration: Generator = |rng| {
        object!(rng: ; "acceptedOutputModes" => list(text), "historyLength" => count,
            "taskPushNotificationConfig" => push_config, "returnImmediately" => set)
    };
    let mut params = match operation.name() {
        "SendMessage" | "SendStreamingMessage" => {
            object!(rng: "message" => message; "configuration" => configuration, "metadata" => metadata)
        }
        "GetTask" => object!(rng: "id" => text; "historyLength" => count),
        "ListTasks" => object!(rng: ; "contextId" => text, "status" => state,
            "pageSize" => page_size, "pageToken" => text, "historyLength" => count,
            "statusTimestampAfter" => timestamp, "includeArtifacts" => set),
        "CancelTask" => object!(rng: "id" => text; "metadata" => metadata),
        "SubscribeToTask" => object!(rng: "id" => text;),
        "CreateTaskPushNotificationConfig" => push_config(rng),
        "GetTaskPushNotificationConfig" | "DeleteTaskPushNotificationConfig" => {
            object!(rng: "taskId" => text, "id" => text;)
        }
        "ListTaskPushNotificationConfigs" => {
            object!(rng: "taskId" => text; "pageSize" => count, "pageToken" => text)
        }
        "GetExtendedAgentCard" => json!({}),
        other => panic!("{other} has no generator"),
    };
    if rng.bool() {
        params["tenant"] = text(rng);
    }
    params
}

fn oauth_flows(rng: &mut Rng) -> Value {
    let authorization_code: Generator = |rng| {
        object!(rng: "authorizationUrl" => text, "tokenUrl" => text, "scopes" => map(text);
            "refreshUrl" => text, "pkceRequired" => set)
    };
    let device_code: Generator = |rng| {
        object!(rng: "deviceAuthorizationUrl" => text, "tokenUrl" => text, "scopes" => map(text);
            "refreshUrl" => text)
    };
    let token_only: Generator =
        |rng| object!(rng: "tokenUrl" => text, "scopes" => map(text); "refreshUrl" => text);
    let implicit: Generator =
        |rng| object!(rng: "scopes" => map(text); "authorizationUrl" => text, "refreshUrl" => text);
    let flows = [
        ("authorizationCode", authorization_code),
        ("clientCredentials", token_only),
        ("deviceCode", device_code),
        ("implicit", implicit),
        ("password", token_only),
    ];
    one_of(rng, &flows)
}

pub fn security_scheme(rng: &mut Rng) -> Value {
    let schemes: [(&str, Generator); 5] = [
        ("apiKeySecurityScheme", |rng| {
            let location: Generator = |rng| pick(rng, &["header", "query", "cookie"]).into();
            object!(rng: "location" => location, "name" => text; "description" => text)
        }),
        (
            "httpAuthSecurityScheme",
            |rng| object!(rng: "scheme" => text; "description" => text, "bearerFormat" => text),
        ),
        (
            "oauth2SecurityScheme",
            |rng| object!(rng: "flows" => oauth_flows; "description" => text, "oauth2MetadataUrl" => text),
        ),
        (
            "openIdConnectSecurityScheme",
            |rng| object!(rng: "openIdConnectUrl" => text; "description" => text),
        ),
        ("mtlsSecurityScheme", |rng| object!(rng: ; "description" => text)),
    ];
    one_of(rng, &schemes)
}

fn requirement(rng: &mut Rng) -> Value {
    object!(rng: "schemes" => map(|rng| object!(rng: ; "list" => list(text)));)
}

fn skill(rng: &mut Rng) -> Value {
    object!(rng: "id" => text, "name" => text, "description" => text, "tags" => list(text);
        "examples" => list(text), "inputModes" => list(text), "outputModes" => list(text),
        "securityRequirements" => list(requirement))
}

fn capabilities(rng: &mut Rng) -> Value {
    let extension: Generator = |rng| object!(rng: "uri" => text; "description" => text, "required" => set, "params" => metadata);
    object!(rng: ; "streaming" => flag, "pushNotifications" => flag,
        "extensions" => list(extension), "extendedAgentCard" => flag)
}

pub fn card(rng: &mut Rng) -> Value {
    let interface: Generator = |rng| object!(rng: "url" => text, "protocolBinding" => text, "protocolVersion" => text; "tenant" => text);
    let provider: Generator = |rng| object!(rng: "organization" => text, "url" => text;);
    let signature: Generator =
        |rng| object!(rng: "protected" => text, "signature" => text; "header" => metadata);
    object!(rng: "name" => text, "description" => text, "version" => text,
        "supportedInterfaces" => list(interface), "capabilities" => capabilities,
        "defaultInputModes" => list(text), "defaultOutputModes" => list(text),
        "skills" => list(skill);
        "provider" => provider, "documentationUrl" => text, "iconUrl" => text,
        "securitySchemes" => map(security_scheme), "securityRequirements" => list(requirement),
        "signatures" => list(signature))
}
