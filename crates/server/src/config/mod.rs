//! What an operator declares.

mod caller;
mod host;
mod hosted;
mod limits;
mod url_policy;

pub use caller::Caller;
pub use host::Host;
pub use hosted::Hosted;
pub use limits::Limits;
pub use url_policy::UrlPolicy;
