use crate::base::jose::{self, PublicKey};
use serde_json::Value;

/// The claims are stored beside each message, and parsed before anything is known of the sender.
const MAX_BYTES: usize = 16 << 10;

/// A JWT taken apart. Nothing in it has been verified.
pub(super) struct Token<'a> {
    header: Value,
    pub(super) claims: Value,
    pub(super) signed: &'a [u8],
    pub(super) signature: Vec<u8>,
}

impl<'a> Token<'a> {
    /// An error reads on from "The access token".
    pub(super) fn parse(text: &'a str) -> Result<Self, &'static str> {
        if text.len() > MAX_BYTES {
            return Err("is longer than the limit of 16 KiB");
        }
        let token = Self::split(text).ok_or("is not a signed JWT")?;
        let kind = jose::text(&token.header, "typ").to_ascii_lowercase();
        if !["", "jwt", "at+jwt"].contains(&kind.trim_start_matches("application/")) {
            return Err("is a JWT for another purpose");
        }
        if token.header.get("crit").is_some() {
            return Err("has a critical header that this agent does not know");
        }
        Ok(token)
    }

    fn split(text: &'a str) -> Option<Self> {
        let object =
            |part| serde_json::from_slice(&jose::decode(part)?).ok().filter(Value::is_object);
        let (signed, signature) = text.rsplit_once('.')?;
        let (header, claims) = signed.split_once('.')?;
        Some(Self {
            header: object(header)?,
            claims: object(claims)?,
            signed: signed.as_bytes(),
            signature: jose::decode(signature)?,
        })
    }

    pub(super) fn algorithm(&self) -> &str {
        jose::algorithm_name(jose::text(&self.header, "alg"))
    }

    /// Only `alg` and `kid` are read: a key that the token itself holds or points to proves nothing.
    pub(super) fn may_be_by(&self, key: &PublicKey) -> bool {
        key.algorithm == self.algorithm()
            && ["", &key.id].contains(&jose::text(&self.header, "kid"))
    }
}
