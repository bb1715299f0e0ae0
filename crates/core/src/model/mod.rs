mod base64;
mod card;
mod card_dialects;
pub(crate) mod event;
mod id;
mod message;
mod part;
mod push;
mod request;
pub(crate) mod security;
mod task;
mod timestamp;

#[cfg(feature = "grpc-web")]
pub(crate) use base64::read_base64;
pub use card::*;
pub use event::{
    SendMessageResponse, StreamResponse, TaskArtifactUpdateEvent, TaskStatusUpdateEvent,
};
pub use id::*;
pub use message::*;
pub use part::*;
pub use push::*;
pub use request::*;
pub use security::{
    ApiKeyLocation, ApiKeySecurityScheme, HttpAuthSecurityScheme, MutualTlsSecurityScheme,
    OAuth2SecurityScheme, OAuthFlow, OAuthFlows, OpenIdConnectSecurityScheme, SecurityRequirement,
    SecurityScheme, StringList,
};
pub use task::*;
pub use timestamp::*;

/// Free-form JSON members that applications and extensions attach to protocol objects.
pub type Metadata = serde_json::Map<alloc::string::String, serde_json::Value>;
