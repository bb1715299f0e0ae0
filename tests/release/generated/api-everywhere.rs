// The public API of release 405b738, on every target. Never edit this: see ../rust/lib.rs.

const _: () = { use protocol::{AgentCapabilities, AgentCard, AgentCardSignature, AgentExtension, AgentInterface, AgentProvider,
    AgentSkill, ApiKeyLocation, ApiKeySecurityScheme, Artifact, AuthenticationInfo, Binding, CancelTaskRequest, Change, Content,
    DUPLICATE_DETECTION, Error, ErrorKind, GetExtendedAgentCardRequest, GetTaskRequest, HttpAuthSecurityScheme, Id,
    ListTaskPushNotificationConfigsRequest, ListTaskPushNotificationConfigsResponse, ListTasksRequest, ListTasksResponse, Message, Metadata,
    MutualTlsSecurityScheme, OAuth2SecurityScheme, OAuthFlow, OAuthFlows, OpenIdConnectSecurityScheme, PROTOCOL_VERSION, PageSize, Part, Parts,
    PushConfigRequest, Role, SecurityRequirement, SecurityScheme, SendMessageConfiguration, SendMessageRequest, SendMessageResponse,
    StreamResponse, StringList, SubscribeToTaskRequest, Task, TaskArtifactUpdateEvent, TaskPushNotificationConfig, TaskState, TaskStatus,
    TaskStatusUpdateEvent, Timestamp, Version, http, sse}; };
const _: () = { use protocol::http::{Body, Chunks, Headers, Request, Response, Transport, TransportError, within}; };
const _: () = { use protocol::sse::{Decoder, EVENT_END, EVENT_START, Event, HEARTBEAT}; };
const _: () = { use client::{Binding, Builder, Client, Error, Exchange, Notice, Outgoing, TokenSource, Transport, Update, Updates,
    Version, protocol, signature, webhook}; };
const _: () = { use client::signature::{Signature, Verification, Verifier}; };
const _: () = { use client::webhook::{Notification, receive}; };
const _: () = { use server::{Agent, Approval, ArtifactWriter, Caller, Card, Delegated, Extension, Failure, Host, Hosted, Incoming,
    Limits, Outcome, Rate, Remote, Result, Signing, Skill, Tasks, Turn, UrlPolicy, auth, client, protocol}; };
const _: () = { use server::auth::{Auth, Certificates, Credential, Identity, Jwt, Keys, Place}; };
const _: () = { use a2a_edge_worker::{Agent, Approval, ArtifactWriter, Caller, Card, Delegated, Extension, Failure, Host, Hosted, Incoming,
    Limits, OnWorker, Outcome, Rate, Remote, Result, Signing, Skill, Tasks, Turn, UrlPolicy, approval, auth, client, export, prelude, protocol,
    tasks, worker}; };
const _: () = { use a2a_edge_worker::prelude::{Agent, Caller, Card, Content, Failure, Host, Hosted, Incoming, Message, OnWorker, Outcome,
    Part, Parts, Remote, Result, Skill, Task, TaskState, Turn}; };

const _: () = { struct Own; impl protocol::http::Transport for Own {
    fn send(self: &Self, _: protocol::http::Request) -> futures::future::LocalBoxFuture<'static, Result<protocol::http::Response, protocol::http::TransportError>> { loop {} }
    fn sleep(self: &Self, _: std::time::Duration) -> futures::future::LocalBoxFuture<'static, ()> { loop {} }
    fn random(self: &Self) -> u128 { loop {} }
} };
const _: () = { fn f(_: &dyn protocol::http::Transport) {} };

const _: () = { fn f(protocol::http::Request { method, url, headers, body, follow_redirects, .. }: protocol::http::Request) { let _: String = method; let _: String = url; let _: protocol::http::Headers = headers; let _: Vec<u8> = body; let _: bool = follow_redirects; } };
const _: () = { fn f(method: &str, url: impl Into<String>) -> protocol::http::Request { protocol::http::Request::new(method, url) } };
const _: () = { fn f(value: protocol::http::Request) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(protocol::http::Response { status, headers, body, redirected_to, .. }: protocol::http::Response) { let _: u16 = status; let _: protocol::http::Headers = headers; let _: protocol::http::Body = body; let _: Option<String> = redirected_to; } };
const _: () = { fn f(status: u16, headers: protocol::http::Headers, body: protocol::http::Body) -> protocol::http::Response { protocol::http::Response::new(status, headers, body) } };
const _: () = { fn f(this: &protocol::http::Response) -> bool { protocol::http::Response::is_success(this) } };

const _: () = { fn f(value: protocol::http::Chunks) -> futures::stream::LocalBoxStream<'static, Result<Vec<u8>, protocol::http::TransportError>> { value } };

const _: () = { fn f(value: protocol::http::Body) { match value {
    protocol::http::Body::Whole(f0) => { let _: Vec<u8> = f0; }
    protocol::http::Body::Chunks(f0) => { let _: protocol::http::Chunks = f0; }
} } };
const _: () = { fn f(this: protocol::http::Body) -> protocol::http::Chunks { protocol::http::Body::into_chunks(this) } };
const _: () = { async fn f(this: protocol::http::Body, limit: usize) -> Result<Option<Vec<u8>>, protocol::http::TransportError> { protocol::http::Body::read(this, limit).await } };

const _: () = { fn f(protocol::http::Headers { .. }: protocol::http::Headers) {} };
const _: () = { fn f<'s>(this: &'s protocol::http::Headers, name: &str) -> Option<&'s str> { protocol::http::Headers::get(this, name) } };
const _: () = { fn f(this: &mut protocol::http::Headers, name: &str, value: impl Into<String>) { protocol::http::Headers::set(this, name, value) } };
const _: () = { fn f(this: &mut protocol::http::Headers, name: &str) { protocol::http::Headers::remove(this, name) } };
const _: () = { fn f(this: protocol::http::Headers, name: &str, value: impl Into<String>) -> protocol::http::Headers { protocol::http::Headers::with(this, name, value) } };
const _: () = { fn f<'s>(this: &'s protocol::http::Headers) -> impl Iterator<Item = (&'s str, &'s str)> { protocol::http::Headers::iter(this) } };
const _: () = { fn f(this: &protocol::http::Headers) -> Option<String> { protocol::http::Headers::media_type(this) } };
const _: () = { fn f(value: protocol::http::Headers) -> impl FromIterator<(String, String)> { value } };
const _: () = { fn f(value: protocol::http::Headers) -> impl Clone + Default + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::http::TransportError { .. }: protocol::http::TransportError) {} };
const _: () = { fn f(cause: impl std::fmt::Display) -> protocol::http::TransportError { protocol::http::TransportError::new(cause) } };
const _: () = { fn f(value: protocol::http::TransportError) -> impl Clone + PartialEq + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display { value } };

const _: () = { async fn f<T>(transport: &dyn protocol::http::Transport, limit: std::time::Duration, work: impl Future<Output = T>) -> Option<T> { protocol::http::within::<T>(transport, limit, work).await } };

const _: () = { fn f(protocol::Error { .. }: protocol::Error) {} };
const _: () = { fn f(kind: protocol::ErrorKind, message: impl Into<String>) -> protocol::Error { protocol::Error::new(kind, message) } };
const _: () = { fn f(field: impl Into<String>, problem: &str) -> protocol::Error { protocol::Error::invalid_params(field, problem) } };
const _: () = { fn f(this: &protocol::Error) -> protocol::ErrorKind { protocol::Error::kind(this) } };
const _: () = { fn f<'s>(this: &'s protocol::Error) -> &'s str { protocol::Error::message(this) } };
const _: () = { fn f<'s>(this: &'s protocol::Error) -> Option<&'s str> { protocol::Error::field(this) } };
const _: () = { fn f<'s>(this: &'s protocol::Error) -> &'s [serde_json::Value] { protocol::Error::details(this) } };
const _: () = { fn f(value: protocol::Error) -> impl Clone + PartialEq + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display { value } };

const _: () = { fn f(value: protocol::ErrorKind) { match value {
    protocol::ErrorKind::TaskNotFound => {}
    protocol::ErrorKind::TaskNotCancelable => {}
    protocol::ErrorKind::PushNotificationNotSupported => {}
    protocol::ErrorKind::UnsupportedOperation => {}
    protocol::ErrorKind::ContentTypeNotSupported => {}
    protocol::ErrorKind::InvalidAgentResponse => {}
    protocol::ErrorKind::ExtendedAgentCardNotConfigured => {}
    protocol::ErrorKind::ExtensionSupportRequired => {}
    protocol::ErrorKind::VersionNotSupported => {}
    protocol::ErrorKind::InvalidParams => {}
    protocol::ErrorKind::Parse => {}
    protocol::ErrorKind::InvalidRequest => {}
    protocol::ErrorKind::MethodNotFound => {}
    protocol::ErrorKind::Internal => {}
    protocol::ErrorKind::Unauthenticated => {}
    protocol::ErrorKind::PermissionDenied => {}
    protocol::ErrorKind::TooLarge => {}
    protocol::ErrorKind::ResourceExhausted => {}
    protocol::ErrorKind::Unavailable => {}
    protocol::ErrorKind::Unknown => {}
    _ => {}
} } };
const _: &[protocol::ErrorKind] = protocol::ErrorKind::ALL;
const _: () = { fn f(this: protocol::ErrorKind) -> &'static str { protocol::ErrorKind::reason(this) } };
const _: () = { fn f(this: protocol::ErrorKind) -> i32 { protocol::ErrorKind::json_rpc_code(this) } };
const _: () = { fn f(this: protocol::ErrorKind) -> u16 { protocol::ErrorKind::http_status(this) } };
const _: () = { fn f(this: protocol::ErrorKind) -> &'static str { protocol::ErrorKind::rpc_status(this) } };
const _: () = { fn f(status: u16) -> protocol::ErrorKind { protocol::ErrorKind::from_http_status(status) } };
const _: () = { fn f(value: protocol::ErrorKind) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::Change) { match value {
    protocol::Change::Ignored => {}
    protocol::Change::Replaced => {}
    protocol::Change::Message => {}
    protocol::Change::Status { joined_history, .. } => { let _: bool = joined_history; }
    protocol::Change::ArtifactSet(f0) => { let _: usize = f0; }
    protocol::Change::ArtifactExtended(f0) => { let _: usize = f0; }
    _ => {}
} } };
const _: () = { fn f(value: protocol::Change) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::Binding) { match value {
    protocol::Binding::JsonRpc => {}
    protocol::Binding::HttpJson => {}
    protocol::Binding::GrpcWeb => {}
    _ => {}
} } };
const _: () = { fn f(this: protocol::Binding) -> &'static str { protocol::Binding::name(this) } };
const _: () = { fn f(name: &str) -> Option<protocol::Binding> { protocol::Binding::from_name(name) } };
const _: () = { fn f(value: protocol::Binding) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::Version) { match value {
    protocol::Version::V1_0 => {}
    protocol::Version::V0_3 => {}
    _ => {}
} } };
const _: &[protocol::Version] = protocol::Version::ALL;
const _: () = { fn f(this: protocol::Version) -> &'static str { protocol::Version::name(this) } };
const _: () = { fn f(name: &str) -> Option<protocol::Version> { protocol::Version::from_name(name) } };
const _: () = { fn f(value: protocol::Version) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: &str = protocol::sse::EVENT_START;

const _: &str = protocol::sse::EVENT_END;

const _: &str = protocol::sse::HEARTBEAT;

const _: () = { fn f(protocol::sse::Event { name, data, .. }: protocol::sse::Event) { let _: String = name; let _: String = data; } };
const _: () = { fn f(value: protocol::sse::Event) -> impl Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(protocol::sse::Decoder { .. }: protocol::sse::Decoder) {} };
const _: () = { fn f(limit: usize) -> protocol::sse::Decoder { protocol::sse::Decoder::new(limit) } };
const _: () = { fn f(this: &mut protocol::sse::Decoder, input: &mut &[u8]) -> Result<Option<protocol::sse::Event>, protocol::Error> { protocol::sse::Decoder::next(this, input) } };
const _: () = { fn f(value: protocol::sse::Decoder) -> impl Send + Sync + std::fmt::Debug { value } };

const _: &str = protocol::PROTOCOL_VERSION;

const _: &str = protocol::DUPLICATE_DETECTION;

const _: () = { fn f(value: protocol::Metadata) -> serde_json::Map<String, serde_json::Value> { value } };

const _: () = { fn f(protocol::AgentCard { name, description, version, supported_interfaces, capabilities, default_input_modes, default_output_modes, skills, provider, documentation_url, icon_url, security_schemes, security_requirements, signatures, .. }: protocol::AgentCard) { let _: String = name; let _: String = description; let _: String = version; let _: Vec<protocol::AgentInterface> = supported_interfaces; let _: protocol::AgentCapabilities = capabilities; let _: Vec<String> = default_input_modes; let _: Vec<String> = default_output_modes; let _: Vec<protocol::AgentSkill> = skills; let _: Option<protocol::AgentProvider> = provider; let _: Option<String> = documentation_url; let _: Option<String> = icon_url; let _: std::collections::BTreeMap<String, protocol::SecurityScheme> = security_schemes; let _: Vec<protocol::SecurityRequirement> = security_requirements; let _: Vec<protocol::AgentCardSignature> = signatures; } };
const _: () = { fn f(name: impl Into<String>, description: impl Into<String>, version: impl Into<String>, supported_interfaces: impl Into<Vec<protocol::AgentInterface>>, capabilities: impl Into<protocol::AgentCapabilities>, default_input_modes: impl Into<Vec<String>>, default_output_modes: impl Into<Vec<String>>, skills: impl Into<Vec<protocol::AgentSkill>>) -> protocol::AgentCard { protocol::AgentCard::new(name, description, version, supported_interfaces, capabilities, default_input_modes, default_output_modes, skills) } };
const _: () = { fn f(value: protocol::AgentCard) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::AgentInterface { url, protocol_binding, protocol_version, tenant, .. }: protocol::AgentInterface) { let _: String = url; let _: String = protocol_binding; let _: String = protocol_version; let _: Option<String> = tenant; } };
const _: () = { fn f(url: impl Into<String>, protocol_binding: impl Into<String>, protocol_version: impl Into<String>) -> protocol::AgentInterface { protocol::AgentInterface::new(url, protocol_binding, protocol_version) } };
const _: () = { fn f(value: protocol::AgentInterface) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::AgentProvider { organization, url, .. }: protocol::AgentProvider) { let _: String = organization; let _: String = url; } };
const _: () = { fn f(organization: impl Into<String>, url: impl Into<String>) -> protocol::AgentProvider { protocol::AgentProvider::new(organization, url) } };
const _: () = { fn f(value: protocol::AgentProvider) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::AgentCapabilities { streaming, push_notifications, extensions, extended_agent_card, .. }: protocol::AgentCapabilities) { let _: Option<bool> = streaming; let _: Option<bool> = push_notifications; let _: Vec<protocol::AgentExtension> = extensions; let _: Option<bool> = extended_agent_card; } };
const _: () = { fn f() -> protocol::AgentCapabilities { protocol::AgentCapabilities::new() } };
const _: () = { fn f(value: protocol::AgentCapabilities) -> impl Clone + Default + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::AgentExtension { uri, description, required, params, .. }: protocol::AgentExtension) { let _: String = uri; let _: Option<String> = description; let _: bool = required; let _: protocol::Metadata = params; } };
const _: () = { fn f(uri: impl Into<String>) -> protocol::AgentExtension { protocol::AgentExtension::new(uri) } };
const _: () = { fn f(value: protocol::AgentExtension) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::AgentSkill { id, name, description, tags, examples, input_modes, output_modes, security_requirements, .. }: protocol::AgentSkill) { let _: String = id; let _: String = name; let _: String = description; let _: Vec<String> = tags; let _: Vec<String> = examples; let _: Vec<String> = input_modes; let _: Vec<String> = output_modes; let _: Vec<protocol::SecurityRequirement> = security_requirements; } };
const _: () = { fn f(id: impl Into<String>, name: impl Into<String>, description: impl Into<String>, tags: impl Into<Vec<String>>) -> protocol::AgentSkill { protocol::AgentSkill::new(id, name, description, tags) } };
const _: () = { fn f(value: protocol::AgentSkill) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::AgentCardSignature { protected, signature, header, .. }: protocol::AgentCardSignature) { let _: String = protected; let _: String = signature; let _: protocol::Metadata = header; } };
const _: () = { fn f(protected: impl Into<String>, signature: impl Into<String>) -> protocol::AgentCardSignature { protocol::AgentCardSignature::new(protected, signature) } };
const _: () = { fn f(value: protocol::AgentCardSignature) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::TaskStatusUpdateEvent { task_id, status, context_id, metadata, .. }: protocol::TaskStatusUpdateEvent) { let _: protocol::Id = task_id; let _: protocol::TaskStatus = status; let _: Option<protocol::Id> = context_id; let _: protocol::Metadata = metadata; } };
const _: () = { fn f(task_id: impl Into<protocol::Id>, status: impl Into<protocol::TaskStatus>) -> protocol::TaskStatusUpdateEvent { protocol::TaskStatusUpdateEvent::new(task_id, status) } };
const _: () = { fn f(value: protocol::TaskStatusUpdateEvent) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::TaskArtifactUpdateEvent { task_id, artifact, context_id, append, last_chunk, metadata, .. }: protocol::TaskArtifactUpdateEvent) { let _: protocol::Id = task_id; let _: protocol::Artifact = artifact; let _: Option<protocol::Id> = context_id; let _: bool = append; let _: bool = last_chunk; let _: protocol::Metadata = metadata; } };
const _: () = { fn f(task_id: impl Into<protocol::Id>, artifact: impl Into<protocol::Artifact>) -> protocol::TaskArtifactUpdateEvent { protocol::TaskArtifactUpdateEvent::new(task_id, artifact) } };
const _: () = { fn f(value: protocol::TaskArtifactUpdateEvent) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::StreamResponse) { match value {
    protocol::StreamResponse::Task(f0) => { let _: protocol::Task = f0; }
    protocol::StreamResponse::Message(f0) => { let _: protocol::Message = f0; }
    protocol::StreamResponse::StatusUpdate(f0) => { let _: protocol::TaskStatusUpdateEvent = f0; }
    protocol::StreamResponse::ArtifactUpdate(f0) => { let _: protocol::TaskArtifactUpdateEvent = f0; }
    _ => {}
} } };
const _: () = { fn f<'s>(this: &'s protocol::StreamResponse) -> Option<&'s protocol::Id> { protocol::StreamResponse::task_id(this) } };
const _: () = { fn f(value: protocol::StreamResponse) -> impl From<protocol::SendMessageResponse> { value } };
const _: () = { fn f(value: protocol::StreamResponse) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::SendMessageResponse) { match value {
    protocol::SendMessageResponse::Task(f0) => { let _: protocol::Task = f0; }
    protocol::SendMessageResponse::Message(f0) => { let _: protocol::Message = f0; }
    _ => {}
} } };
const _: () = { fn f(this: protocol::SendMessageResponse) -> Option<protocol::Task> { protocol::SendMessageResponse::into_task(this) } };
const _: () = { fn f(value: protocol::SendMessageResponse) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::Id { .. }: protocol::Id) {} };
const _: () = { fn f(id: impl Into<String>) -> Option<protocol::Id> { protocol::Id::new(id) } };
const _: () = { fn f(random: u128) -> protocol::Id { protocol::Id::uuid(random) } };
const _: () = { fn f(this: &protocol::Id) -> bool { protocol::Id::is_uuid(this) } };
const _: () = { fn f<'s>(this: &'s protocol::Id) -> &'s str { protocol::Id::as_str(this) } };
const _: () = { fn f(value: protocol::Id) -> impl std::ops::Deref<Target = str> { value } };
const _: () = { fn f(value: protocol::Id) -> impl std::borrow::Borrow<str> { value } };
const _: () = { fn f<'a>(value: protocol::Id) -> impl From<&'a protocol::Id> { value } };
const _: () = { fn f(value: protocol::Id) -> impl std::str::FromStr<Err = protocol::Error> { value } };
const _: () = { fn f(value: protocol::Id) -> impl Clone + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug + std::fmt::Display + std::hash::Hash { value } };

const _: () = { fn f(protocol::Message { message_id, role, parts, context_id, task_id, metadata, extensions, reference_task_ids, .. }: protocol::Message) { let _: protocol::Id = message_id; let _: protocol::Role = role; let _: protocol::Parts = parts; let _: Option<protocol::Id> = context_id; let _: Option<protocol::Id> = task_id; let _: protocol::Metadata = metadata; let _: Vec<String> = extensions; let _: Vec<protocol::Id> = reference_task_ids; } };
const _: () = { fn f(message_id: impl Into<protocol::Id>, role: impl Into<protocol::Role>, parts: impl Into<protocol::Parts>) -> protocol::Message { protocol::Message::new(message_id, role, parts) } };
const _: () = { fn f(this: &protocol::Message) -> String { protocol::Message::text(this) } };
const _: () = { fn f(value: protocol::Message) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::Role) { match value {
    protocol::Role::User => {}
    protocol::Role::Agent => {}
    _ => {}
} } };
const _: () = { fn f(value: protocol::Role) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::Part { content, filename, media_type, metadata, .. }: protocol::Part) { let _: protocol::Content = content; let _: Option<String> = filename; let _: Option<String> = media_type; let _: protocol::Metadata = metadata; } };
const _: () = { fn f(text: impl Into<String>) -> protocol::Part { protocol::Part::text(text) } };
const _: () = { fn f(bytes: impl Into<Vec<u8>>) -> protocol::Part { protocol::Part::raw(bytes) } };
const _: () = { fn f(url: impl Into<String>) -> protocol::Part { protocol::Part::url(url) } };
const _: () = { fn f(data: impl Into<serde_json::Value>) -> protocol::Part { protocol::Part::data(data) } };
const _: () = { fn f(this: protocol::Part, filename: impl Into<String>) -> protocol::Part { protocol::Part::with_filename(this, filename) } };
const _: () = { fn f(this: protocol::Part, media_type: impl Into<String>) -> protocol::Part { protocol::Part::with_media_type(this, media_type) } };
const _: () = { fn f<'s>(this: &'s protocol::Part) -> Option<&'s str> { protocol::Part::as_text(this) } };
const _: () = { fn f(value: protocol::Part) -> impl From<protocol::Content> { value } };
const _: () = { fn f(value: protocol::Parts) -> impl From<protocol::Part> { value } };
const _: () = { fn f(value: protocol::Part) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::Content) { match value {
    protocol::Content::Text(f0) => { let _: String = f0; }
    protocol::Content::Raw(f0) => { let _: Vec<u8> = f0; }
    protocol::Content::Url(f0) => { let _: String = f0; }
    protocol::Content::Data(f0) => { let _: serde_json::Value = f0; }
    _ => {}
} } };
const _: () = { fn f(value: protocol::Content) -> impl Clone + PartialEq + Send + Sync + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::Parts { .. }: protocol::Parts) {} };
const _: () = { fn f(parts: Vec<protocol::Part>) -> Option<protocol::Parts> { protocol::Parts::new(parts) } };
const _: () = { fn f(this: protocol::Parts, part: protocol::Part) -> protocol::Parts { protocol::Parts::and(this, part) } };
const _: () = { fn f(value: protocol::Parts) -> impl std::ops::Deref<Target = [protocol::Part]> { value } };
const _: () = { fn f<'a>(value: &'a protocol::Parts) -> impl IntoIterator<Item = &'a protocol::Part, IntoIter = std::slice::Iter<'a, protocol::Part>> { value } };
const _: () = { fn f(value: Vec<protocol::Part>) -> impl From<protocol::Parts> { value } };
const _: () = { fn f<'a>(value: protocol::Parts) -> impl From<&'a str> { value } };
const _: () = { fn f(value: protocol::Parts) -> impl From<String> { value } };
const _: () = { fn f(value: protocol::Parts) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::TaskPushNotificationConfig { url, tenant, id, task_id, token, authentication, .. }: protocol::TaskPushNotificationConfig) { let _: String = url; let _: Option<String> = tenant; let _: Option<protocol::Id> = id; let _: Option<protocol::Id> = task_id; let _: Option<String> = token; let _: Option<protocol::AuthenticationInfo> = authentication; } };
const _: () = { fn f(url: impl Into<String>) -> protocol::TaskPushNotificationConfig { protocol::TaskPushNotificationConfig::new(url) } };
const _: () = { fn f(value: protocol::TaskPushNotificationConfig) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::AuthenticationInfo { scheme, credentials, .. }: protocol::AuthenticationInfo) { let _: String = scheme; let _: Option<String> = credentials; } };
const _: () = { fn f(scheme: impl Into<String>) -> protocol::AuthenticationInfo { protocol::AuthenticationInfo::new(scheme) } };
const _: () = { fn f(value: protocol::AuthenticationInfo) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::PushConfigRequest { task_id, id, tenant, .. }: protocol::PushConfigRequest) { let _: protocol::Id = task_id; let _: protocol::Id = id; let _: Option<String> = tenant; } };
const _: () = { fn f(task_id: impl Into<protocol::Id>, id: impl Into<protocol::Id>) -> protocol::PushConfigRequest { protocol::PushConfigRequest::new(task_id, id) } };
const _: () = { fn f(value: protocol::PushConfigRequest) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::ListTaskPushNotificationConfigsRequest { task_id, tenant, page_size, page_token, .. }: protocol::ListTaskPushNotificationConfigsRequest) { let _: protocol::Id = task_id; let _: Option<String> = tenant; let _: Option<u32> = page_size; let _: Option<String> = page_token; } };
const _: () = { fn f(task_id: impl Into<protocol::Id>) -> protocol::ListTaskPushNotificationConfigsRequest { protocol::ListTaskPushNotificationConfigsRequest::new(task_id) } };
const _: () = { fn f(value: protocol::ListTaskPushNotificationConfigsRequest) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::ListTaskPushNotificationConfigsResponse { configs, next_page_token, .. }: protocol::ListTaskPushNotificationConfigsResponse) { let _: Vec<protocol::TaskPushNotificationConfig> = configs; let _: String = next_page_token; } };
const _: () = { fn f(configs: impl Into<Vec<protocol::TaskPushNotificationConfig>>, next_page_token: impl Into<String>) -> protocol::ListTaskPushNotificationConfigsResponse { protocol::ListTaskPushNotificationConfigsResponse::new(configs, next_page_token) } };
const _: () = { fn f(value: protocol::ListTaskPushNotificationConfigsResponse) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::SendMessageRequest { message, tenant, configuration, metadata, .. }: protocol::SendMessageRequest) { let _: protocol::Message = message; let _: Option<String> = tenant; let _: Option<protocol::SendMessageConfiguration> = configuration; let _: protocol::Metadata = metadata; } };
const _: () = { fn f(message: impl Into<protocol::Message>) -> protocol::SendMessageRequest { protocol::SendMessageRequest::new(message) } };
const _: () = { fn f(value: protocol::SendMessageRequest) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::SendMessageConfiguration { accepted_output_modes, task_push_notification_config, history_length, return_immediately, .. }: protocol::SendMessageConfiguration) { let _: Vec<String> = accepted_output_modes; let _: Option<protocol::TaskPushNotificationConfig> = task_push_notification_config; let _: Option<u32> = history_length; let _: bool = return_immediately; } };
const _: () = { fn f() -> protocol::SendMessageConfiguration { protocol::SendMessageConfiguration::new() } };
const _: () = { fn f(value: protocol::SendMessageConfiguration) -> impl Clone + Default + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::GetTaskRequest { id, tenant, history_length, .. }: protocol::GetTaskRequest) { let _: protocol::Id = id; let _: Option<String> = tenant; let _: Option<u32> = history_length; } };
const _: () = { fn f(id: impl Into<protocol::Id>) -> protocol::GetTaskRequest { protocol::GetTaskRequest::new(id) } };
const _: () = { fn f(value: protocol::GetTaskRequest) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::CancelTaskRequest { id, tenant, metadata, .. }: protocol::CancelTaskRequest) { let _: protocol::Id = id; let _: Option<String> = tenant; let _: protocol::Metadata = metadata; } };
const _: () = { fn f(id: impl Into<protocol::Id>) -> protocol::CancelTaskRequest { protocol::CancelTaskRequest::new(id) } };
const _: () = { fn f(value: protocol::CancelTaskRequest) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::SubscribeToTaskRequest { id, tenant, .. }: protocol::SubscribeToTaskRequest) { let _: protocol::Id = id; let _: Option<String> = tenant; } };
const _: () = { fn f(id: impl Into<protocol::Id>) -> protocol::SubscribeToTaskRequest { protocol::SubscribeToTaskRequest::new(id) } };
const _: () = { fn f(value: protocol::SubscribeToTaskRequest) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::ListTasksRequest { tenant, context_id, status, page_size, page_token, history_length, status_timestamp_after, include_artifacts, .. }: protocol::ListTasksRequest) { let _: Option<String> = tenant; let _: Option<protocol::Id> = context_id; let _: Option<protocol::TaskState> = status; let _: Option<protocol::PageSize> = page_size; let _: Option<String> = page_token; let _: Option<u32> = history_length; let _: Option<protocol::Timestamp> = status_timestamp_after; let _: bool = include_artifacts; } };
const _: () = { fn f() -> protocol::ListTasksRequest { protocol::ListTasksRequest::new() } };
const _: () = { fn f(value: protocol::ListTasksRequest) -> impl Clone + Default + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::ListTasksResponse { tasks, next_page_token, page_size, total_size, .. }: protocol::ListTasksResponse) { let _: Vec<protocol::Task> = tasks; let _: String = next_page_token; let _: u32 = page_size; let _: u32 = total_size; } };
const _: () = { fn f(tasks: impl Into<Vec<protocol::Task>>, next_page_token: impl Into<String>, page_size: impl Into<u32>, total_size: impl Into<u32>) -> protocol::ListTasksResponse { protocol::ListTasksResponse::new(tasks, next_page_token, page_size, total_size) } };
const _: () = { fn f(value: protocol::ListTasksResponse) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::GetExtendedAgentCardRequest { tenant, .. }: protocol::GetExtendedAgentCardRequest) { let _: Option<String> = tenant; } };
const _: () = { fn f() -> protocol::GetExtendedAgentCardRequest { protocol::GetExtendedAgentCardRequest::new() } };
const _: () = { fn f(value: protocol::GetExtendedAgentCardRequest) -> impl Clone + Default + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::PageSize { .. }: protocol::PageSize) {} };
const _: () = { fn f(size: u32) -> Option<protocol::PageSize> { protocol::PageSize::new(size) } };
const _: () = { fn f(this: protocol::PageSize) -> u32 { protocol::PageSize::get(this) } };
const _: () = { fn f(value: protocol::PageSize) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::SecurityScheme) { match value {
    protocol::SecurityScheme::ApiKey(f0) => { let _: protocol::ApiKeySecurityScheme = f0; }
    protocol::SecurityScheme::Http(f0) => { let _: protocol::HttpAuthSecurityScheme = f0; }
    protocol::SecurityScheme::OAuth2(f0) => { let _: protocol::OAuth2SecurityScheme = f0; }
    protocol::SecurityScheme::OpenIdConnect(f0) => { let _: protocol::OpenIdConnectSecurityScheme = f0; }
    protocol::SecurityScheme::MutualTls(f0) => { let _: protocol::MutualTlsSecurityScheme = f0; }
    protocol::SecurityScheme::Unrecognised(f0) => { let _: serde_json::Value = f0; }
    _ => {}
} } };
const _: () = { fn f(value: protocol::SecurityScheme) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::ApiKeySecurityScheme { location, name, description, .. }: protocol::ApiKeySecurityScheme) { let _: protocol::ApiKeyLocation = location; let _: String = name; let _: Option<String> = description; } };
const _: () = { fn f(location: impl Into<protocol::ApiKeyLocation>, name: impl Into<String>) -> protocol::ApiKeySecurityScheme { protocol::ApiKeySecurityScheme::new(location, name) } };
const _: () = { fn f(value: protocol::ApiKeySecurityScheme) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::ApiKeyLocation) { match value {
    protocol::ApiKeyLocation::Header => {}
    protocol::ApiKeyLocation::Query => {}
    protocol::ApiKeyLocation::Cookie => {}
    _ => {}
} } };
const _: () = { fn f(value: protocol::ApiKeyLocation) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::HttpAuthSecurityScheme { scheme, description, bearer_format, .. }: protocol::HttpAuthSecurityScheme) { let _: String = scheme; let _: Option<String> = description; let _: Option<String> = bearer_format; } };
const _: () = { fn f(scheme: impl Into<String>) -> protocol::HttpAuthSecurityScheme { protocol::HttpAuthSecurityScheme::new(scheme) } };
const _: () = { fn f(value: protocol::HttpAuthSecurityScheme) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::OAuth2SecurityScheme { flows, description, oauth2_metadata_url, .. }: protocol::OAuth2SecurityScheme) { let _: protocol::OAuthFlows = flows; let _: Option<String> = description; let _: Option<String> = oauth2_metadata_url; } };
const _: () = { fn f(flows: impl Into<protocol::OAuthFlows>) -> protocol::OAuth2SecurityScheme { protocol::OAuth2SecurityScheme::new(flows) } };
const _: () = { fn f(value: protocol::OAuth2SecurityScheme) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::OpenIdConnectSecurityScheme { open_id_connect_url, description, .. }: protocol::OpenIdConnectSecurityScheme) { let _: String = open_id_connect_url; let _: Option<String> = description; } };
const _: () = { fn f(open_id_connect_url: impl Into<String>) -> protocol::OpenIdConnectSecurityScheme { protocol::OpenIdConnectSecurityScheme::new(open_id_connect_url) } };
const _: () = { fn f(value: protocol::OpenIdConnectSecurityScheme) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::MutualTlsSecurityScheme { description, .. }: protocol::MutualTlsSecurityScheme) { let _: Option<String> = description; } };
const _: () = { fn f() -> protocol::MutualTlsSecurityScheme { protocol::MutualTlsSecurityScheme::new() } };
const _: () = { fn f(value: protocol::MutualTlsSecurityScheme) -> impl Clone + Default + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::OAuthFlows) { match value {
    protocol::OAuthFlows::AuthorizationCode(f0) => { let _: protocol::OAuthFlow = f0; }
    protocol::OAuthFlows::ClientCredentials(f0) => { let _: protocol::OAuthFlow = f0; }
    protocol::OAuthFlows::DeviceCode(f0) => { let _: protocol::OAuthFlow = f0; }
    protocol::OAuthFlows::Implicit(f0) => { let _: protocol::OAuthFlow = f0; }
    protocol::OAuthFlows::Password(f0) => { let _: protocol::OAuthFlow = f0; }
    _ => {}
} } };
const _: () = { fn f(value: protocol::OAuthFlows) -> impl Clone + PartialEq + Send + Sync + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::OAuthFlow { scopes, authorization_url, device_authorization_url, token_url, refresh_url, pkce_required, .. }: protocol::OAuthFlow) { let _: std::collections::BTreeMap<String, String> = scopes; let _: Option<String> = authorization_url; let _: Option<String> = device_authorization_url; let _: Option<String> = token_url; let _: Option<String> = refresh_url; let _: bool = pkce_required; } };
const _: () = { fn f(scopes: impl Into<std::collections::BTreeMap<String, String>>) -> protocol::OAuthFlow { protocol::OAuthFlow::new(scopes) } };
const _: () = { fn f(value: protocol::OAuthFlow) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::SecurityRequirement { schemes, .. }: protocol::SecurityRequirement) { let _: std::collections::BTreeMap<String, protocol::StringList> = schemes; } };
const _: () = { fn f(schemes: impl Into<std::collections::BTreeMap<String, protocol::StringList>>) -> protocol::SecurityRequirement { protocol::SecurityRequirement::new(schemes) } };
const _: () = { fn f(value: protocol::SecurityRequirement) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::StringList { list, .. }: protocol::StringList) { let _: Vec<String> = list; } };
const _: () = { fn f(value: protocol::StringList) -> impl From<Vec<String>> { value } };
const _: () = { fn f(value: protocol::StringList) -> impl Clone + Default + PartialEq + Send + Sync + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::Task { id, status, context_id, artifacts, history, metadata, .. }: protocol::Task) { let _: protocol::Id = id; let _: protocol::TaskStatus = status; let _: Option<protocol::Id> = context_id; let _: Vec<protocol::Artifact> = artifacts; let _: Vec<protocol::Message> = history; let _: protocol::Metadata = metadata; } };
const _: () = { fn f(id: impl Into<protocol::Id>, status: impl Into<protocol::TaskStatus>) -> protocol::Task { protocol::Task::new(id, status) } };
const _: () = { fn f(event: &protocol::StreamResponse) -> Option<protocol::Task> { protocol::Task::implied_by(event) } };
const _: () = { fn f(this: &mut protocol::Task, event: protocol::StreamResponse) -> protocol::Change { protocol::Task::apply(this, event) } };
const _: () = { fn f(value: protocol::Task) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::TaskStatus { state, message, timestamp, .. }: protocol::TaskStatus) { let _: protocol::TaskState = state; let _: Option<protocol::Message> = message; let _: Option<protocol::Timestamp> = timestamp; } };
const _: () = { fn f(state: impl Into<protocol::TaskState>) -> protocol::TaskStatus { protocol::TaskStatus::new(state) } };
const _: () = { fn f(value: protocol::TaskStatus) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(protocol::Artifact { artifact_id, parts, name, description, metadata, extensions, .. }: protocol::Artifact) { let _: protocol::Id = artifact_id; let _: Vec<protocol::Part> = parts; let _: Option<String> = name; let _: Option<String> = description; let _: protocol::Metadata = metadata; let _: Vec<String> = extensions; } };
const _: () = { fn f(artifact_id: impl Into<protocol::Id>, parts: impl Into<Vec<protocol::Part>>) -> protocol::Artifact { protocol::Artifact::new(artifact_id, parts) } };
const _: () = { fn f(this: &protocol::Artifact) -> String { protocol::Artifact::text(this) } };
const _: () = { fn f(value: protocol::Artifact) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(value: protocol::TaskState) { match value {
    protocol::TaskState::Submitted => {}
    protocol::TaskState::Working => {}
    protocol::TaskState::Completed => {}
    protocol::TaskState::Failed => {}
    protocol::TaskState::Canceled => {}
    protocol::TaskState::InputRequired => {}
    protocol::TaskState::Rejected => {}
    protocol::TaskState::AuthRequired => {}
    _ => {}
} } };
const _: &[protocol::TaskState] = protocol::TaskState::ALL;
const _: () = { fn f(this: protocol::TaskState) -> bool { protocol::TaskState::is_terminal(this) } };
const _: () = { fn f(this: protocol::TaskState) -> bool { protocol::TaskState::is_paused(this) } };
const _: () = { fn f(this: protocol::TaskState) -> bool { protocol::TaskState::is_active(this) } };
const _: () = { fn f(value: protocol::TaskState) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug + std::fmt::Display + std::hash::Hash { value } };

const _: () = { fn f(protocol::Timestamp { .. }: protocol::Timestamp) {} };
const _: () = { fn f(millis: i64) -> protocol::Timestamp { protocol::Timestamp::from_unix_millis(millis) } };
const _: () = { fn f(this: protocol::Timestamp) -> i64 { protocol::Timestamp::unix_millis(this) } };
const _: () = { fn f(text: &str) -> Option<protocol::Timestamp> { protocol::Timestamp::parse(text) } };
const _: () = { fn f(value: protocol::Timestamp) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug + std::fmt::Display + std::hash::Hash { value } };

const _: () = { struct Own; impl client::signature::Verifier for Own {
    fn verify<'a>(self: &'a Self, _: &'a str, _: &'a serde_json::Value, _: &'a [u8], _: &'a [u8]) -> futures::future::LocalBoxFuture<'a, Result<bool, String>> { loop {} }
} };
const _: () = { fn f(_: &dyn client::signature::Verifier) {} };

const _: () = { fn f(client::signature::Verification { .. }: client::signature::Verification) {} };
const _: () = { fn f(verifier: impl client::signature::Verifier + 'static) -> client::signature::Verification { client::signature::Verification::new(verifier) } };
const _: () = { fn f(this: client::signature::Verification) -> client::signature::Verification { client::signature::Verification::required(this) } };
const _: () = { fn f(this: client::signature::Verification, key: serde_json::Value) -> client::signature::Verification { client::signature::Verification::pin(this, key) } };
const _: () = { fn f(this: client::signature::Verification, url: &str) -> client::signature::Verification { client::signature::Verification::trust_key_set(this, url) } };
const _: () = { fn f(value: client::signature::Verification) -> impl Clone { value } };

const _: () = { fn f(value: client::signature::Signature) { match value {
    client::signature::Signature::Unchecked => {}
    client::signature::Signature::Unsigned => {}
    client::signature::Signature::Invalid(f0) => { let _: String = f0; }
    client::signature::Signature::Verified { key_id, uncovered, .. } => { let _: String = key_id; let _: Vec<String> = uncovered; }
    _ => {}
} } };
const _: () = { fn f(value: client::signature::Signature) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(client::webhook::Notification { event, delivery_id, .. }: client::webhook::Notification) { let _: protocol::StreamResponse = event; let _: Option<String> = delivery_id; } };
const _: () = { fn f(value: client::webhook::Notification) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(config: &protocol::TaskPushNotificationConfig, headers: &protocol::http::Headers, body: &[u8]) -> Result<client::webhook::Notification, protocol::Error> { client::webhook::receive(config, headers, body) } };

const _: () = { fn f(client::Builder { .. }: client::Builder) {} };
const _: () = { fn f(this: client::Builder, binding: protocol::Binding) -> client::Builder { client::Builder::binding(this, binding) } };
const _: () = { fn f(this: client::Builder, version: protocol::Version) -> client::Builder { client::Builder::protocol_version(this, version) } };
const _: () = { fn f(this: client::Builder) -> client::Builder { client::Builder::grpc_web(this) } };
const _: () = { fn f(this: client::Builder, token: &str) -> client::Builder { client::Builder::bearer(this, token) } };
const _: () = { fn f(this: client::Builder, source: impl client::TokenSource + 'static) -> client::Builder { client::Builder::bearer_from(this, source) } };
const _: () = { fn f(this: client::Builder, user: &str, password: &str) -> client::Builder { client::Builder::basic(this, user, password) } };
const _: () = { fn f(this: client::Builder, key: &str) -> client::Builder { client::Builder::api_key(this, key) } };
const _: () = { fn f(this: client::Builder, scheme: &str, secret: &str) -> client::Builder { client::Builder::scheme_secret(this, scheme, secret) } };
const _: () = { fn f(this: client::Builder, name: &str, value: &str) -> client::Builder { client::Builder::header(this, name, value) } };
const _: () = { fn f(this: client::Builder, uri: &str) -> client::Builder { client::Builder::extension(this, uri) } };
const _: () = { fn f(this: client::Builder, origin: &str) -> client::Builder { client::Builder::trust_origin(this, origin) } };
const _: () = { fn f(this: client::Builder, timeout: std::time::Duration) -> client::Builder { client::Builder::timeout(this, timeout) } };
const _: () = { fn f(this: client::Builder, idle_timeout: std::time::Duration) -> client::Builder { client::Builder::idle_timeout(this, idle_timeout) } };
const _: () = { fn f(this: client::Builder, retries: u32) -> client::Builder { client::Builder::retries(this, retries) } };
const _: () = { fn f(this: client::Builder, bytes: usize) -> client::Builder { client::Builder::reply_limit(this, bytes) } };
const _: () = { fn f(this: client::Builder, hook: impl Fn(client::Notice<'_>) + 'static) -> client::Builder { client::Builder::on_notice(this, hook) } };
const _: () = { fn f(this: client::Builder, hook: impl Fn(u32, client::Exchange<'_>) + 'static) -> client::Builder { client::Builder::on_exchange(this, hook) } };
const _: () = { fn f(this: client::Builder, verification: client::signature::Verification) -> client::Builder { client::Builder::verify(this, verification) } };
const _: () = { async fn f(this: client::Builder, url: &str) -> Result<client::Client, client::Error> { client::Builder::connect(this, url).await } };
const _: () = { fn f(this: client::Builder, card: protocol::AgentCard, url: &str) -> Result<client::Client, client::Error> { client::Builder::with_card(this, card, url) } };
const _: () = { async fn f(this: client::Builder, json: Vec<u8>, url: &str) -> Result<client::Client, client::Error> { client::Builder::with_card_json(this, json, url).await } };
const _: () = { fn f(value: client::Builder) -> impl Clone { value } };

const _: () = { fn f<'a>(value: client::Notice<'a>) { match value {
    client::Notice::SkippedEvent { data, .. } => { let _: &'a str = data; }
    client::Notice::Retrying { cause, delay, .. } => { let _: &'a client::Error = cause; let _: std::time::Duration = delay; }
    _ => {}
} } };
const _: () = { fn f<'a>(value: client::Notice<'a>) -> impl Send { value } };
const _: () = { fn f<'a>(value: client::Notice<'a>) -> impl Sync { value } };
const _: () = { fn f<'a>(value: client::Notice<'a>) -> impl std::fmt::Debug { value } };

const _: () = { fn f(client::Client { .. }: client::Client) {} };
const _: () = { fn f(transport: impl protocol::http::Transport + 'static) -> client::Builder { client::Client::builder(transport) } };
const _: () = { fn f<'s>(this: &'s client::Client) -> &'s protocol::AgentCard { client::Client::card(this) } };
const _: () = { fn f<'s>(this: &'s client::Client) -> &'s [u8] { client::Client::card_json(this) } };
const _: () = { fn f<'s>(this: &'s client::Client) -> &'s str { client::Client::card_url(this) } };
const _: () = { fn f<'s>(this: &'s client::Client) -> &'s client::signature::Signature { client::Client::signature(this) } };
const _: () = { fn f<'s>(this: &'s client::Client) -> &'s protocol::AgentInterface { client::Client::interface(this) } };
const _: () = { fn f(this: &client::Client, timeout: std::time::Duration) -> client::Client { client::Client::with_timeout(this, timeout) } };
const _: () = { async fn f(this: &client::Client, message: impl Into<client::Outgoing>) -> Result<protocol::SendMessageResponse, client::Error> { client::Client::send(this, message).await } };
const _: () = { fn f(this: &client::Client, message: impl Into<client::Outgoing>) -> client::Updates { client::Client::stream(this, message) } };
const _: () = { fn f(this: &client::Client, id: impl Into<protocol::Id>) -> client::Updates { client::Client::subscribe(this, id) } };
const _: () = { async fn f(this: &client::Client, id: impl Into<protocol::Id>) -> Result<protocol::Task, client::Error> { client::Client::get_task(this, id).await } };
const _: () = { async fn f(this: &client::Client, request: protocol::GetTaskRequest) -> Result<protocol::Task, client::Error> { client::Client::get_task_with(this, request).await } };
const _: () = { async fn f(this: &client::Client, request: protocol::ListTasksRequest) -> Result<protocol::ListTasksResponse, client::Error> { client::Client::list_tasks(this, request).await } };
const _: () = { async fn f(this: &client::Client, id: impl Into<protocol::Id>) -> Result<protocol::Task, client::Error> { client::Client::cancel_task(this, id).await } };
const _: () = { async fn f(this: &client::Client, request: protocol::CancelTaskRequest) -> Result<protocol::Task, client::Error> { client::Client::cancel_task_with(this, request).await } };
const _: () = { async fn f(this: &client::Client, config: protocol::TaskPushNotificationConfig) -> Result<protocol::TaskPushNotificationConfig, client::Error> { client::Client::create_push_config(this, config).await } };
const _: () = { async fn f(this: &client::Client, request: protocol::PushConfigRequest) -> Result<protocol::TaskPushNotificationConfig, client::Error> { client::Client::get_push_config(this, request).await } };
const _: () = { async fn f(this: &client::Client, request: protocol::ListTaskPushNotificationConfigsRequest) -> Result<protocol::ListTaskPushNotificationConfigsResponse, client::Error> { client::Client::list_push_configs(this, request).await } };
const _: () = { async fn f(this: &client::Client, request: protocol::PushConfigRequest) -> Result<(), client::Error> { client::Client::delete_push_config(this, request).await } };
const _: () = { async fn f(this: &client::Client) -> Result<protocol::AgentCard, client::Error> { client::Client::get_extended_card(this).await } };
const _: () = { fn f(value: client::Client) -> impl Clone { value } };

const _: () = { struct Own; impl client::TokenSource for Own {
    fn token(self: &Self, _: Option<&str>) -> futures::future::LocalBoxFuture<'static, Result<String, String>> { loop {} }
} };
const _: () = { fn f(_: &dyn client::TokenSource) {} };

const _: () = { fn f<'a>(value: client::Exchange<'a>) { match value {
    client::Exchange::Request(f0) => { let _: &'a mut protocol::http::Request = f0; }
    client::Exchange::Response { status, headers, .. } => { let _: u16 = status; let _: &'a protocol::http::Headers = headers; }
    client::Exchange::Data(f0) => { let _: &'a [u8] = f0; }
    client::Exchange::Failure(f0) => { let _: &'a protocol::http::TransportError = f0; }
    _ => {}
} } };
const _: () = { fn f<'a>(value: client::Exchange<'a>) -> impl Send { value } };
const _: () = { fn f<'a>(value: client::Exchange<'a>) -> impl Sync { value } };
const _: () = { fn f<'a>(value: client::Exchange<'a>) -> impl std::fmt::Debug { value } };

const _: () = { fn f(value: client::Error) { match value {
    client::Error::Agent { error, status, wants, .. } => { let _: protocol::Error = error; let _: u16 = status; let _: Option<String> = wants; }
    client::Error::Input(f0) => { let _: protocol::Error = f0; }
    client::Error::Discovery(f0) => { let _: String = f0; }
    client::Error::Unverified(f0) => { let _: String = f0; }
    client::Error::Network(f0) => { let _: protocol::http::TransportError = f0; }
    client::Error::Timeout(f0) => { let _: std::time::Duration = f0; }
    client::Error::OutcomeUnknown(f0) => { let _: protocol::http::TransportError = f0; }
    _ => {}
} } };
const _: () = { fn f(this: &client::Error) -> Option<protocol::ErrorKind> { client::Error::kind(this) } };
const _: () = { fn f<'s>(this: &'s client::Error) -> Option<&'s protocol::Error> { client::Error::protocol(this) } };
const _: () = { fn f(this: &client::Error) -> Option<u16> { client::Error::status(this) } };
const _: () = { fn f(this: &client::Error) -> &'static str { client::Error::code(this) } };
const _: () = { fn f(value: client::Error) -> impl From<protocol::http::TransportError> { value } };
const _: () = { fn f(value: client::Error) -> impl Clone + PartialEq + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display { value } };

const _: () = { fn f(client::Outgoing { .. }: client::Outgoing) {} };
const _: () = { fn f(parts: impl Into<protocol::Parts>) -> client::Outgoing { client::Outgoing::new(parts) } };
const _: () = { fn f(this: client::Outgoing, id: impl Into<protocol::Id>) -> client::Outgoing { client::Outgoing::task(this, id) } };
const _: () = { fn f(this: client::Outgoing, id: impl Into<protocol::Id>) -> client::Outgoing { client::Outgoing::context(this, id) } };
const _: () = { fn f(this: client::Outgoing, task_id: impl Into<protocol::Id>) -> client::Outgoing { client::Outgoing::reference(this, task_id) } };
const _: () = { fn f(this: client::Outgoing) -> client::Outgoing { client::Outgoing::return_immediately(this) } };
const _: () = { fn f(this: client::Outgoing, messages: u32) -> client::Outgoing { client::Outgoing::history_length(this, messages) } };
const _: () = { fn f(this: client::Outgoing, config: protocol::TaskPushNotificationConfig) -> client::Outgoing { client::Outgoing::push(this, config) } };
const _: () = { fn f(value: client::Outgoing) -> impl From<protocol::SendMessageRequest> { value } };
const _: () = { fn f(value: client::Outgoing) -> impl From<protocol::Message> { value } };
const _: () = { fn f<'a>(value: client::Outgoing) -> impl From<&'a str> { value } };
const _: () = { fn f(value: client::Outgoing) -> impl From<String> { value } };
const _: () = { fn f(value: client::Outgoing) -> impl From<protocol::Part> { value } };
const _: () = { fn f(value: client::Outgoing) -> impl From<protocol::Parts> { value } };
const _: () = { fn f(value: client::Outgoing) -> impl Clone + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(client::Update { event, change, .. }: client::Update) { let _: protocol::StreamResponse = event; let _: Option<protocol::Change> = change; } };
const _: () = { fn f(value: client::Update) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(client::Updates { .. }: client::Updates) {} };
const _: () = { fn f<'s>(this: &'s client::Updates) -> Option<&'s protocol::Task> { client::Updates::task(this) } };
const _: () = { async fn f(this: client::Updates) -> Result<Option<protocol::Task>, client::Error> { client::Updates::finish(this).await } };
const _: () = { async fn f(this: &mut client::Updates) -> Option<Result<client::Update, client::Error>> { client::Updates::next(this).await } };
const _: () = { fn f(this: &mut client::Updates) -> Option<client::Update> { client::Updates::next_ready(this) } };

const _: () = { fn f(server::auth::Certificates { .. }: server::auth::Certificates) {} };
const _: () = { fn f(issuer: &str) -> server::auth::Certificates { server::auth::Certificates::issued_by(issuer) } };
const _: () = { fn f(this: server::auth::Certificates, holder: impl Into<server::auth::Identity>, subject: &str) -> server::auth::Certificates { server::auth::Certificates::subject(this, holder, subject) } };
const _: () = { fn f(value: server::auth::Auth) -> impl From<server::auth::Certificates> { value } };
const _: () = { fn f(value: server::auth::Certificates) -> impl Clone + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::auth::Credential { .. }: server::auth::Credential) {} };
const _: () = { fn f<'s>(this: &'s server::auth::Credential) -> &'s str { server::auth::Credential::value(this) } };
const _: () = { fn f<'s>(this: &'s server::auth::Credential) -> &'s str { server::auth::Credential::method(this) } };
const _: () = { fn f<'s>(this: &'s server::auth::Credential) -> &'s str { server::auth::Credential::url(this) } };
const _: () = { fn f<'s>(this: &'s server::auth::Credential) -> &'s protocol::http::Headers { server::auth::Credential::headers(this) } };
const _: () = { fn f(this: &server::auth::Credential, name: &str) -> server::Result<String> { server::auth::Credential::secret(this, name) } };

const _: () = { fn f(server::auth::Identity { .. }: server::auth::Identity) {} };
const _: () = { fn f(this: server::auth::Identity, scopes: impl IntoIterator<Item = impl AsRef<str>>) -> server::auth::Identity { server::auth::Identity::with_scopes(this, scopes) } };
const _: () = { fn f(this: server::auth::Identity, tenants: impl IntoIterator<Item = impl Into<String>>) -> server::auth::Identity { server::auth::Identity::with_tenants(this, tenants) } };
const _: () = { fn f(this: server::auth::Identity, claims: protocol::Metadata) -> server::auth::Identity { server::auth::Identity::with_claims(this, claims) } };
const _: () = { fn f<'s>(this: &'s server::auth::Identity) -> &'s server::Caller { server::auth::Identity::caller(this) } };
const _: () = { fn f<'s>(this: &'s server::auth::Identity) -> &'s [String] { server::auth::Identity::scopes(this) } };
const _: () = { fn f(this: &server::auth::Identity, scope: &str) -> bool { server::auth::Identity::has_scope(this, scope) } };
const _: () = { fn f<'s>(this: &'s server::auth::Identity) -> &'s [String] { server::auth::Identity::tenants(this) } };
const _: () = { fn f<'s>(this: &'s server::auth::Identity) -> &'s protocol::Metadata { server::auth::Identity::claims(this) } };
const _: () = { fn f(value: server::auth::Identity) -> impl From<server::Caller> { value } };
const _: () = { fn f<'a>(value: server::auth::Identity) -> impl From<&'a str> { value } };
const _: () = { fn f(value: server::auth::Identity) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::auth::Jwt { .. }: server::auth::Jwt) {} };
const _: () = { fn f(issuer: &str, audience: &str) -> server::auth::Jwt { server::auth::Jwt::new(issuer, audience) } };
const _: () = { fn f(this: server::auth::Jwt, url: &str) -> server::auth::Jwt { server::auth::Jwt::key_set(this, url) } };
const _: () = { fn f(this: server::auth::Jwt, algorithms: impl IntoIterator<Item = impl AsRef<str>>) -> server::auth::Jwt { server::auth::Jwt::algorithms(this, algorithms) } };
const _: () = { fn f(this: server::auth::Jwt, claim: impl Into<String>) -> server::auth::Jwt { server::auth::Jwt::tenant_claim(this, claim) } };
const _: () = { fn f(this: server::auth::Jwt, authorization_url: &str, token_url: &str) -> server::auth::Jwt { server::auth::Jwt::authorization_code(this, authorization_url, token_url) } };
const _: () = { fn f(this: server::auth::Jwt, token_url: &str) -> server::auth::Jwt { server::auth::Jwt::client_credentials(this, token_url) } };
const _: () = { fn f(this: server::auth::Jwt, device_authorization_url: &str, token_url: &str) -> server::auth::Jwt { server::auth::Jwt::device_code(this, device_authorization_url, token_url) } };
const _: () = { fn f(value: server::auth::Auth) -> impl From<server::auth::Jwt> { value } };
const _: () = { fn f(value: server::auth::Jwt) -> impl Clone { value } };

const _: () = { fn f(server::auth::Keys { .. }: server::auth::Keys) {} };
const _: () = { fn f(place: server::auth::Place) -> server::auth::Keys { server::auth::Keys::new(place) } };
const _: () = { fn f(this: server::auth::Keys, holder: impl Into<server::auth::Identity>, secret_name: &str) -> server::auth::Keys { server::auth::Keys::key(this, holder, secret_name) } };
const _: () = { fn f(value: server::auth::Auth) -> impl From<server::auth::Keys> { value } };
const _: () = { fn f(value: server::auth::Keys) -> impl Clone + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::auth::Place { .. }: server::auth::Place) {} };
const _: () = { fn f() -> server::auth::Place { server::auth::Place::bearer() } };
const _: () = { fn f() -> server::auth::Place { server::auth::Place::basic() } };
const _: () = { fn f(name: &str) -> server::auth::Place { server::auth::Place::header(name) } };
const _: () = { fn f(name: &str) -> server::auth::Place { server::auth::Place::query(name) } };
const _: () = { fn f(name: &str) -> server::auth::Place { server::auth::Place::cookie(name) } };
const _: () = { fn f(value: server::auth::Place) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::auth::Auth { .. }: server::auth::Auth) {} };
const _: () = { fn f(place: server::auth::Place, authenticate: impl AsyncFn(server::auth::Credential) -> server::Result<Option<server::auth::Identity>> + 'static) -> server::auth::Auth { server::auth::Auth::custom(place, authenticate) } };
const _: () = { fn f() -> server::auth::Auth { server::auth::Auth::anonymous() } };
const _: () = { fn f(this: server::auth::Auth, other: impl Into<server::auth::Auth>) -> server::auth::Auth { server::auth::Auth::and(this, other) } };
const _: () = { fn f(this: server::auth::Auth, scopes: impl IntoIterator<Item = impl AsRef<str>>) -> server::auth::Auth { server::auth::Auth::scopes(this, scopes) } };
const _: () = { fn f(this: server::auth::Auth, name: impl Into<String>) -> server::auth::Auth { server::auth::Auth::named(this, name) } };
const _: () = { fn f(value: server::auth::Auth) -> impl Clone { value } };

const _: () = { struct Own; impl server::Agent for Own {
    fn card(self: &Self) -> server::Card { loop {} }
    async fn run(self: &Self, _: server::Turn) -> server::Result<server::Outcome> { loop {} }
} };
const _: () = { struct Own; impl server::Agent for Own {
    fn card(self: &Self) -> server::Card { loop {} }
    async fn run(self: &Self, _: server::Turn) -> server::Result<server::Outcome> { loop {} }
    async fn reply(self: &Self, _: &server::Incoming) -> server::Result<Option<protocol::Parts>> { loop {} }
    fn resumable(self: &Self, _: &protocol::Message) -> bool { loop {} }
} };

const _: () = { fn f(server::ArtifactWriter { .. }: server::ArtifactWriter) {} };
const _: () = { fn f(this: server::ArtifactWriter, description: impl Into<String>) -> server::ArtifactWriter { server::ArtifactWriter::description(this, description) } };
const _: () = { fn f(this: server::ArtifactWriter, metadata: protocol::Metadata) -> server::ArtifactWriter { server::ArtifactWriter::metadata(this, metadata) } };
const _: () = { fn f(this: server::ArtifactWriter, media_type: impl Into<String>) -> server::ArtifactWriter { server::ArtifactWriter::media_type(this, media_type) } };
const _: () = { async fn f(this: &mut server::ArtifactWriter, text: impl Into<String>) -> server::Result<()> { server::ArtifactWriter::text(this, text).await } };
const _: () = { async fn f(this: &mut server::ArtifactWriter, data: impl Into<serde_json::Value>) -> server::Result<()> { server::ArtifactWriter::data(this, data).await } };
const _: () = { async fn f(this: &mut server::ArtifactWriter, parts: impl Into<protocol::Parts>) -> server::Result<()> { server::ArtifactWriter::append(this, parts).await } };
const _: () = { async fn f<P: Into<protocol::Parts>>(this: &mut server::ArtifactWriter, chunks: impl futures::Stream<Item = server::Result<P>>) -> server::Result<()> { server::ArtifactWriter::append_all::<P>(this, chunks).await } };
const _: () = { async fn f(this: &mut server::ArtifactWriter, parts: impl Into<protocol::Parts>) -> server::Result<()> { server::ArtifactWriter::replace(this, parts).await } };
const _: () = { async fn f(this: server::ArtifactWriter, parts: impl Into<protocol::Parts>) -> server::Result<()> { server::ArtifactWriter::finish(this, parts).await } };

const _: () = { fn f(server::Card { .. }: server::Card) {} };
const _: () = { fn f(name: impl Into<String>, description: impl Into<String>) -> server::Card { server::Card::new(name, description) } };
const _: () = { fn f(this: server::Card, version: impl Into<String>) -> server::Card { server::Card::version(this, version) } };
const _: () = { fn f(this: server::Card, skill: server::Skill) -> server::Card { server::Card::skill(this, skill) } };
const _: () = { fn f(this: server::Card, modes: impl IntoIterator<Item = impl Into<String>>) -> server::Card { server::Card::input_modes(this, modes) } };
const _: () = { fn f(this: server::Card, modes: impl IntoIterator<Item = impl Into<String>>) -> server::Card { server::Card::output_modes(this, modes) } };
const _: () = { fn f(this: server::Card, organization: impl Into<String>, url: impl Into<String>) -> server::Card { server::Card::provider(this, organization, url) } };
const _: () = { fn f(this: server::Card, url: impl Into<String>) -> server::Card { server::Card::documentation_url(this, url) } };
const _: () = { fn f(this: server::Card, url: impl Into<String>) -> server::Card { server::Card::icon_url(this, url) } };
const _: () = { fn f(value: server::Card) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::Delegated { artifacts, message, task_id, context_id, .. }: server::Delegated) { let _: Vec<protocol::Artifact> = artifacts; let _: Option<protocol::Message> = message; let _: Option<protocol::Id> = task_id; let _: Option<protocol::Id> = context_id; } };
const _: () = { fn f(this: &server::Delegated) -> String { server::Delegated::text(this) } };
const _: () = { fn f(value: server::Delegated) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug { value } };

const _: () = { fn f(server::Failure { .. }: server::Failure) {} };
const _: () = { fn f(cause: impl std::fmt::Display) -> server::Failure { server::Failure::new(cause) } };
const _: () = { fn f(message: impl std::fmt::Display) -> server::Failure { server::Failure::public(message) } };
const _: () = { fn f(this: &server::Failure) -> bool { server::Failure::is_public(this) } };
const _: () = { fn f<'s>(this: &'s server::Failure) -> &'s str { server::Failure::public_message(this) } };
const _: () = { fn f<E: std::error::Error>(value: server::Failure) -> impl From<E> { value } };
const _: () = { fn f(value: server::Failure) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display { value } };

const _: () = { fn f(server::Incoming { .. }: server::Incoming) {} };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> Option<&'s str> { server::Incoming::tenant(this) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> &'s [String] { server::Incoming::scopes(this) } };
const _: () = { fn f(this: &server::Incoming, scope: &str) -> bool { server::Incoming::has_scope(this, scope) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> &'s protocol::Metadata { server::Incoming::claims(this) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> &'s [String] { server::Incoming::extensions(this) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> Option<&'s str> { server::Incoming::traceparent(this) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> &'s protocol::Message { server::Incoming::message(this) } };
const _: () = { fn f(this: &server::Incoming) -> String { server::Incoming::text(this) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> &'s server::Caller { server::Incoming::caller(this) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> &'s protocol::Id { server::Incoming::context_id(this) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> &'s [String] { server::Incoming::accepted_output_modes(this) } };
const _: () = { fn f<'s>(this: &'s server::Incoming) -> &'s protocol::Metadata { server::Incoming::request_metadata(this) } };
const _: () = { async fn f(this: &server::Incoming, limit: usize) -> server::Result<Vec<protocol::Task>> { server::Incoming::context_tasks(this, limit).await } };
const _: () = { async fn f(this: &server::Incoming) -> server::Result<Vec<protocol::Task>> { server::Incoming::referenced_tasks(this).await } };
const _: () = { async fn f<'a>(this: &server::Incoming, part: &'a protocol::Part) -> server::Result<std::borrow::Cow<'a, [u8]>> { server::Incoming::file_bytes(this, part).await } };
const _: () = { async fn f(this: &server::Incoming, duration: std::time::Duration) { server::Incoming::sleep(this, duration).await } };
const _: () = { async fn f(this: &server::Incoming, remote: impl Into<server::Remote>) -> server::Result<client::Client> { server::Incoming::connect(this, remote).await } };
const _: () = { fn f(this: &server::Incoming) -> impl protocol::http::Transport + Clone + use<> { server::Incoming::http(this) } };
const _: () = { fn f(this: &server::Incoming, name: &str) -> server::Result<String> { server::Incoming::secret(this, name) } };
const _: () = { fn f(value: server::Incoming) -> impl Clone { value } };

const _: () = { fn f(server::Outcome { .. }: server::Outcome) {} };
const _: () = { fn f() -> server::Outcome { server::Outcome::completed() } };
const _: () = { fn f(question: impl Into<protocol::Parts>) -> server::Outcome { server::Outcome::ask(question) } };
const _: () = { fn f(instructions: impl Into<protocol::Parts>) -> server::Outcome { server::Outcome::need_auth(instructions) } };
const _: () = { fn f(instructions: impl Into<protocol::Parts>) -> server::Outcome { server::Outcome::await_auth(instructions) } };
const _: () = { fn f(reason: impl Into<protocol::Parts>) -> server::Outcome { server::Outcome::rejected(reason) } };
const _: () = { fn f(reason: impl Into<protocol::Parts>) -> server::Outcome { server::Outcome::failed(reason) } };
const _: () = { fn f(this: server::Outcome, message: impl Into<protocol::Parts>) -> server::Outcome { server::Outcome::with_message(this, message) } };
const _: () = { fn f(value: server::Outcome) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::Remote { .. }: server::Remote) {} };
const _: () = { fn f(url: impl Into<String>) -> server::Remote { server::Remote::new(url) } };
const _: () = { fn f(this: server::Remote, binding: impl Into<String>) -> server::Remote { server::Remote::service(this, binding) } };
const _: () = { fn f(this: server::Remote, secret_name: impl Into<String>) -> server::Remote { server::Remote::bearer_secret(this, secret_name) } };
const _: () = { fn f(this: server::Remote, secret_name: impl Into<String>) -> server::Remote { server::Remote::api_key_secret(this, secret_name) } };
const _: () = { fn f(this: server::Remote, name: impl Into<String>, value: impl Into<String>) -> server::Remote { server::Remote::header(this, name, value) } };
const _: () = { fn f<'s>(this: &'s server::Remote) -> &'s str { server::Remote::url(this) } };
const _: () = { fn f<'a>(value: server::Remote) -> impl From<&'a str> { value } };
const _: () = { fn f<'a>(value: server::Remote) -> impl From<&'a server::Remote> { value } };
const _: () = { fn f(value: server::Remote) -> impl Clone + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize { value } };

const _: () = { fn f<T, E>(value: server::Result<T, E>) -> Result<T, E> { value } };

const _: () = { fn f(server::Skill { .. }: server::Skill) {} };
const _: () = { fn f(id: &str, name: impl Into<String>, description: impl Into<String>) -> server::Skill { server::Skill::new(id, name, description) } };
const _: () = { fn f(this: server::Skill, tags: impl IntoIterator<Item = impl Into<String>>) -> server::Skill { server::Skill::tags(this, tags) } };
const _: () = { fn f(this: server::Skill, prompt: impl Into<String>) -> server::Skill { server::Skill::example(this, prompt) } };
const _: () = { fn f(this: server::Skill, modes: impl IntoIterator<Item = impl Into<String>>) -> server::Skill { server::Skill::input_modes(this, modes) } };
const _: () = { fn f(this: server::Skill, modes: impl IntoIterator<Item = impl Into<String>>) -> server::Skill { server::Skill::output_modes(this, modes) } };
const _: () = { fn f(this: server::Skill, scopes: impl IntoIterator<Item = impl AsRef<str>>) -> server::Skill { server::Skill::scopes(this, scopes) } };
const _: () = { fn f(value: server::Skill) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::Turn { .. }: server::Turn) {} };
const _: () = { fn f(this: &server::Turn, lifetime: std::time::Duration) -> server::Result<String> { server::Turn::approval_handle(this, lifetime) } };
const _: () = { async fn f(this: &server::Turn, name: impl Into<String>, remote: impl Into<server::Remote>, message: impl Into<client::Outgoing>) -> server::Result<server::Delegated> { server::Turn::delegate(this, name, remote, message).await } };
const _: () = { async fn f<T: serde::ser::Serialize + serde::de::DeserializeOwned>(this: &server::Turn, name: impl Into<String>, work: impl AsyncFnOnce(server::Turn) -> server::Result<T>) -> server::Result<T> { server::Turn::step::<T>(this, name, work).await } };
const _: () = { async fn f(this: &server::Turn, name: impl Into<String>, duration: std::time::Duration) -> server::Result<()> { server::Turn::durable_sleep(this, name, duration).await } };
const _: () = { fn f<'s>(this: &'s server::Turn) -> &'s protocol::Id { server::Turn::task_id(this) } };
const _: () = { async fn f(this: &server::Turn) -> server::Result<protocol::Task> { server::Turn::task(this).await } };
const _: () = { fn f(this: &server::Turn) -> Option<protocol::TaskState> { server::Turn::paused_in(this) } };
const _: () = { fn f<'s>(this: &'s server::Turn) -> Option<&'s serde_json::Value> { server::Turn::resumed_with(this) } };
const _: () = { fn f(this: &server::Turn, name: impl Into<String>) -> server::ArtifactWriter { server::Turn::artifact(this, name) } };
const _: () = { async fn f(this: &server::Turn, message: impl Into<protocol::Parts>) -> server::Result<()> { server::Turn::progress(this, message).await } };
const _: () = { fn f(this: &server::Turn, event: &str, detail: impl Into<serde_json::Value>) { server::Turn::log(this, event, detail) } };
const _: () = { fn f(value: server::Turn) -> impl std::ops::Deref<Target = server::Incoming> { value } };
const _: () = { fn f(value: server::Turn) -> impl Clone { value } };

const _: () = { fn f(server::Caller { .. }: server::Caller) {} };
const _: () = { fn f() -> server::Caller { server::Caller::anonymous() } };
const _: () = { fn f(name: impl Into<String>) -> server::Caller { server::Caller::named(name) } };
const _: () = { fn f(issuer: impl Into<String>, subject: impl Into<String>) -> server::Caller { server::Caller::issued(issuer, subject) } };
const _: () = { fn f(this: &server::Caller) -> bool { server::Caller::is_anonymous(this) } };
const _: () = { fn f<'s>(this: &'s server::Caller) -> Option<&'s str> { server::Caller::issuer(this) } };
const _: () = { fn f<'s>(this: &'s server::Caller) -> Option<&'s str> { server::Caller::name(this) } };
const _: () = { fn f(value: server::Caller) -> impl Clone + Eq + PartialEq + Send + Sync + serde::de::DeserializeOwned + serde::ser::Serialize + std::fmt::Debug + std::hash::Hash { value } };

const _: () = { fn f(server::Extension { .. }: server::Extension) {} };
const _: () = { fn f(uri: &str) -> server::Extension { server::Extension::new(uri) } };
const _: () = { fn f(this: server::Extension, description: impl Into<String>) -> server::Extension { server::Extension::description(this, description) } };
const _: () = { fn f(this: server::Extension, params: protocol::Metadata) -> server::Extension { server::Extension::params(this, params) } };
const _: () = { fn f(this: server::Extension) -> server::Extension { server::Extension::required(this) } };
const _: () = { fn f(value: server::Extension) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::Host { .. }: server::Host) {} };
const _: () = { fn f() -> server::Host { server::Host::new() } };
const _: () = { fn f(this: server::Host, path: &str, agent: impl Into<server::Hosted>) -> server::Host { server::Host::mount(this, path, agent) } };
const _: () = { fn f(value: server::Host) -> impl From<server::Hosted> { value } };
const _: () = { fn f<A: server::Agent>(value: server::Host) -> impl From<A> { value } };
const _: () = { fn f(value: server::Host) -> impl Clone + Default { value } };

const _: () = { fn f(server::Hosted { .. }: server::Hosted) {} };
const _: () = { fn f(this: server::Hosted, way_in: impl Into<server::auth::Auth>) -> server::Hosted { server::Hosted::auth(this, way_in) } };
const _: () = { fn f(this: server::Hosted, caller: &str, secret_name: &str) -> server::Hosted { server::Hosted::bearer_key(this, caller, secret_name) } };
const _: () = { fn f(this: server::Hosted, skill_of: impl Fn(&protocol::Message) -> Option<String> + 'static) -> server::Hosted { server::Hosted::skill_of(this, skill_of) } };
const _: () = { fn f(this: server::Hosted, card: impl Fn(&server::auth::Identity) -> server::Card + 'static) -> server::Hosted { server::Hosted::extended_card(this, card) } };
const _: () = { fn f(this: server::Hosted, extension: server::Extension) -> server::Hosted { server::Hosted::extension(this, extension) } };
const _: () = { fn f(this: server::Hosted, rate: server::Rate) -> server::Hosted { server::Hosted::rate_limit(this, rate) } };
const _: () = { fn f(this: server::Hosted, signing: server::Signing) -> server::Hosted { server::Hosted::sign_card(this, signing) } };
const _: () = { fn f(this: server::Hosted, secret_name: &str) -> server::Hosted { server::Hosted::approval_secret(this, secret_name) } };
const _: () = { fn f(this: server::Hosted, enabled: bool) -> server::Hosted { server::Hosted::audit_log(this, enabled) } };
const _: () = { fn f(id: impl Into<String>, agent: impl server::Agent) -> server::Hosted { server::Hosted::new(id, agent) } };
const _: () = { fn f(this: server::Hosted, change: impl FnOnce(&mut server::Limits)) -> server::Hosted { server::Hosted::limits(this, change) } };
const _: () = { fn f(this: server::Hosted, caller: server::Caller, count: u32) -> server::Hosted { server::Hosted::shards(this, caller, count) } };
const _: () = { fn f<S: AsRef<str>>(this: server::Hosted, origins: impl IntoIterator<Item = S>) -> server::Hosted { server::Hosted::origins::<S>(this, origins) } };
const _: () = { fn f(this: server::Hosted, policy: server::UrlPolicy) -> server::Hosted { server::Hosted::webhooks(this, policy) } };
const _: () = { fn f(this: server::Hosted, policy: server::UrlPolicy) -> server::Hosted { server::Hosted::file_urls(this, policy) } };
const _: () = { fn f(this: server::Hosted) -> server::Hosted { server::Hosted::strict_card(this) } };
const _: () = { fn f(this: server::Hosted, address: &str) -> server::Hosted { server::Hosted::grpc_front_end(this, address) } };
const _: () = { fn f(this: server::Hosted, enabled: bool) -> server::Hosted { server::Hosted::streaming(this, enabled) } };
const _: () = { fn f(this: server::Hosted, enabled: bool) -> server::Hosted { server::Hosted::push_notifications(this, enabled) } };
const _: () = { fn f(this: server::Hosted, enabled: bool) -> server::Hosted { server::Hosted::duplicate_detection(this, enabled) } };
const _: () = { fn f(this: server::Hosted) -> server::Hosted { server::Hosted::share_anonymous_tasks(this) } };
const _: () = { fn f<A: server::Agent>(value: server::Hosted) -> impl From<A> { value } };

const _: () = { fn f(server::Limits { request_bytes, json_depth, json_values, task_bytes, file_bytes, object_bytes, running_tasks, subscribers, push_configs, run_time, attempts, idle_stream, stalled_stream, webhook_timeout, webhook_retry, retention, .. }: server::Limits) { let _: usize = request_bytes; let _: usize = json_depth; let _: usize = json_values; let _: usize = task_bytes; let _: usize = file_bytes; let _: u64 = object_bytes; let _: usize = running_tasks; let _: usize = subscribers; let _: usize = push_configs; let _: std::time::Duration = run_time; let _: u32 = attempts; let _: std::time::Duration = idle_stream; let _: std::time::Duration = stalled_stream; let _: std::time::Duration = webhook_timeout; let _: std::time::Duration = webhook_retry; let _: std::time::Duration = retention; } };
const _: () = { fn f(value: server::Limits) -> impl Clone + Default + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::Rate { .. }: server::Rate) {} };
const _: () = { fn f(count: u32, period: std::time::Duration) -> server::Rate { server::Rate::calls(count, period) } };
const _: () = { fn f(count: u32, period: std::time::Duration) -> server::Rate { server::Rate::messages(count, period) } };
const _: () = { fn f(value: server::Rate) -> impl Clone + Copy + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display { value } };

const _: () = { fn f(server::UrlPolicy { .. }: server::UrlPolicy) {} };
const _: () = { fn f() -> server::UrlPolicy { server::UrlPolicy::public() } };
const _: () = { fn f<S: AsRef<str>>(hosts: impl IntoIterator<Item = S>) -> server::UrlPolicy { server::UrlPolicy::only::<S>(hosts) } };
const _: () = { fn f(this: server::UrlPolicy, host: &str) -> server::UrlPolicy { server::UrlPolicy::trust(this, host) } };
const _: () = { fn f(this: &server::UrlPolicy, url: &str) -> Result<String, String> { server::UrlPolicy::check(this, url) } };
const _: () = { fn f(value: server::UrlPolicy) -> impl Clone + Default + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::Approval { .. }: server::Approval) {} };
const _: () = { fn f<'s>(this: &'s server::Approval) -> &'s server::Caller { server::Approval::caller(this) } };
const _: () = { fn f<'s>(this: &'s server::Approval) -> Option<&'s str> { server::Approval::tenant(this) } };
const _: () = { fn f<'s>(this: &'s server::Approval) -> &'s protocol::Id { server::Approval::task_id(this) } };
const _: () = { async fn f(this: server::Approval, data: serde_json::Value) -> Result<(), protocol::Error> { server::Approval::resume(this, data).await } };

const _: () = { fn f(server::Tasks { .. }: server::Tasks) {} };
const _: () = { fn f(this: server::Tasks, tenant: impl Into<String>) -> server::Tasks { server::Tasks::tenant(this, tenant) } };
const _: () = { async fn f(this: &server::Tasks, task_id: &str, data: serde_json::Value) -> Result<(), protocol::Error> { server::Tasks::resume(this, task_id, data).await } };
const _: () = { async fn f(this: &server::Tasks, task_id: &str) -> Result<(), protocol::Error> { server::Tasks::delete(this, task_id).await } };
const _: () = { async fn f(this: &server::Tasks) -> Result<(), protocol::Error> { server::Tasks::delete_all(this).await } };

const _: () = { fn f(server::Signing { .. }: server::Signing) {} };
const _: () = { fn f(hosts: impl IntoIterator<Item = impl AsRef<str>>) -> server::Signing { server::Signing::for_hosts(hosts) } };
const _: () = { fn f(this: server::Signing, secret_name: &str) -> server::Signing { server::Signing::key(this, secret_name) } };
const _: () = { fn f(value: server::Signing) -> impl Clone + Send + std::fmt::Debug { value } };

const _: () = { fn f<'s>(this: &'s server::Incoming) -> server::Result<&'s a2a_edge_worker::worker::Env> { a2a_edge_worker::prelude::OnWorker::env(this) } };
const _: () = { fn f(this: &server::Incoming) -> server::Result<a2a_edge_worker::worker::AbortSignal> { a2a_edge_worker::prelude::OnWorker::signal(this) } };
const _: () = { async fn f(this: &server::Incoming, request: a2a_edge_worker::worker::Request) -> server::Result<a2a_edge_worker::worker::Response> { a2a_edge_worker::prelude::OnWorker::fetch(this, request).await } };
