//! The token in an approval link, which the public API calls a handle.
//!
//! It is sealed and not just signed, since links pass through browsers and other companies' servers,
//! and an anonymous caller's task id is the key to the task.

use crate::base::platform::Platform;
use crate::base::shard::ObjectKey;
use crate::base::{jose, secrets};
use crate::settings::Settings;
use a2a_edge_core::{Error, ErrorKind, Id, wire};
use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const SHORTEST_SECRET: usize = 32;
const NONCE_BYTES: usize = 24;
/// Keeps the key apart from any other use of the secret, and names the handle's format.
const PURPOSE: &str = "a2a-edge approval handle 1";

#[derive(Serialize, Deserialize)]
pub(crate) struct ApprovalToken {
    pub(crate) object: ObjectKey,
    pub(crate) task: Id,
    /// The turn whose pause it ends.
    pub(crate) turn: usize,
    pub(crate) expires: i64,
}

impl ApprovalToken {
    pub(crate) fn seal(
        &self,
        settings: &Settings,
        platform: &dyn Platform,
    ) -> Result<String, Error> {
        let mut nonce = [platform.random(), platform.random()].map(u128::to_be_bytes).concat();
        nonce.truncate(NONCE_BYTES);
        let sealed = cipher(settings, platform)?
            .encrypt(XNonce::from_slice(&nonce), wire::to_json(self).as_slice())
            .map_err(|_| Error::new(ErrorKind::Internal, "The handle cannot be sealed"))?;
        Ok(jose::encode([nonce, sealed].concat()))
    }

    pub(crate) fn open(
        settings: &Settings,
        platform: &dyn Platform,
        text: &str,
    ) -> Result<Self, Error> {
        let cipher = cipher(settings, platform)?;
        let unseal = || {
            let bytes = jose::decode(text.trim())?;
            let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
            let json = cipher.decrypt(nonce.into(), sealed).ok()?;
            serde_json::from_slice::<Self>(&json).ok().filter(|it| it.object.agent == settings.id)
        };
        let handle = unseal().ok_or_else(|| refuse("This link is not one that the agent gave"))?;
        handle.check_time(platform).map(|()| handle)
    }

    pub(crate) fn check_time(&self, platform: &dyn Platform) -> Result<(), Error> {
        if platform.now() < self.expires { Ok(()) } else { Err(refuse("This link has expired")) }
    }
}

fn refuse(message: &str) -> Error {
    Error::new(ErrorKind::PermissionDenied, message)
}

fn cipher(settings: &Settings, platform: &dyn Platform) -> Result<XChaCha20Poly1305, Error> {
    let unnamed = || secrets::misconfigured(platform, "Name a secret with Hosted::approval_secret");
    let name = settings.approval_secret.as_ref().ok_or_else(unnamed)?;
    let secret = secrets::require(platform, name)?;
    if secret.len() < SHORTEST_SECRET {
        let problem =
            format!("The secret {name} needs {SHORTEST_SECRET} random characters or more");
        return Err(secrets::misconfigured(platform, &problem));
    }
    Ok(XChaCha20Poly1305::new(&Sha256::new().chain_update(PURPOSE).chain_update(secret).finalize()))
}
