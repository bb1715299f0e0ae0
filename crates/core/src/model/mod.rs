mod card;
mod card_dialects;
mod event;
mod id;
mod message;
mod part;
mod push;
mod request;
mod security;
mod task;
mod timestamp;

pub use card::*;
pub use event::*;
pub use id::*;
pub use message::*;
pub use part::*;
pub use push::*;
pub use request::*;
pub use security::*;
pub use task::*;
pub use timestamp::*;

/// Free-form JSON members that applications and extensions attach to protocol objects.
pub type Metadata = serde_json::Map<alloc::string::String, serde_json::Value>;
