//! What an operator declares: agents, their settings, and their paths.

mod access;
mod extension;
mod hosted;
mod mounts;
mod operating;
mod owners;

pub use extension::Extension;
pub use hosted::Hosted;
pub(crate) use hosted::Service;
pub use mounts::Host;
