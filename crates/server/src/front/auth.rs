//! Who is calling.

use super::misconfigured;
use crate::platform::Platform;
use crate::{Caller, Hosted, shard};
use a2a_edge_core::http::Headers;
use a2a_edge_core::{Error, ErrorKind};
use std::net::IpAddr;
use subtle::ConstantTimeEq;

pub(super) fn authenticate(
    hosted: &Hosted,
    platform: &dyn Platform,
    headers: &Headers,
) -> Result<Caller, Error> {
    if hosted.bearer_keys.is_empty() {
        return Ok(Caller::anonymous());
    }
    let given = headers.get("authorization").and_then(|header| header.trim().split_once(' '));
    let given =
        given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, key)| key);
    // Hashed, so that not even a key's length shows in the time taken. A pasted key may end in a line break.
    let digest = |key: &str| shard::fingerprint(&[key.trim().as_bytes()]).to_be_bytes();
    let given_digest = given.map(digest);
    let mut found: Option<&Caller> = None;
    for (caller, secret_name) in &hosted.bearer_keys {
        let Some(key) = platform.secret(secret_name).filter(|key| !key.trim().is_empty()) else {
            let problem = format!(
                "Set the secret {secret_name}: `wrangler secret put {secret_name}`, or locally in .dev.vars"
            );
            return Err(misconfigured(platform, &problem));
        };
        if given_digest.is_some_and(|given| given.ct_eq(&digest(&key)).into())
            && found.replace(caller).is_some_and(|other| other != caller)
        {
            return Err(misconfigured(platform, "Two callers have the same key"));
        }
    }
    let problem = if given.is_some() {
        "The bearer key is not valid"
    } else {
        "Send a key as Authorization: Bearer <key>"
    };
    found.cloned().ok_or_else(|| Error::new(ErrorKind::Unauthenticated, problem))
}

/// The network that an anonymous caller's caps count against. Cloudflare sets the header itself.
pub(super) fn address(headers: &Headers) -> String {
    let address =
        headers.get("cf-connecting-ip").and_then(|address| address.parse::<IpAddr>().ok());
    match address.map(|address| address.to_canonical()) {
        // One subscriber is given a whole /64.
        Some(IpAddr::V6(address)) => format!("{:x}/64", address.to_bits() >> 64),
        Some(address) => address.to_string(),
        None => "unknown".into(),
    }
}
