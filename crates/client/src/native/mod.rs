//! HTTP and cryptography for programs outside JavaScript hosts, behind the feature `reqwest`.
//!
//! They need a Tokio runtime. The client's futures are not `Send`: await them in `main` or
//! `block_on`, or start them with `spawn_local`.

mod transport;
mod verifier;

pub use transport::ReqwestTransport;
pub use verifier::NativeCrypto;

impl crate::Client {
    /// Connects over reqwest with the default settings.
    pub async fn connect(url: &str) -> Result<Self, crate::Error> {
        Self::builder(ReqwestTransport::new()?).connect(url).await
    }
}
