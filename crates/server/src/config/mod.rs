//! What an operator declares.

mod access;
mod caller;
mod extension;
mod host;
mod hosted;
mod limits;
mod rate;
mod url_policy;

pub use caller::Caller;
pub use extension::Extension;
pub use host::Host;
pub use hosted::Hosted;
pub use limits::Limits;
pub use rate::Rate;
pub use url_policy::UrlPolicy;
