//! What tokens and signed cards share: algorithms, and keys in JSON. The platform does the sums.

use crate::base::url::Url;
use a2a_edge_core::{LOOPBACK_HOSTS, Metadata};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::Value;

/// 2,048 bits, in base64url.
const SHORTEST_MODULUS: usize = 342;

/// Public-key algorithms only, and one for each kind of key, so that none can stand in for another.
pub(crate) const ALGORITHMS: [&str; 3] = ["RS256", "ES256", "EdDSA"];

/// A key of a kind that one of the [`ALGORITHMS`] takes.
#[derive(Clone)]
pub(crate) struct PublicKey {
    pub(crate) id: String,
    pub(crate) algorithm: &'static str,
    /// Only the members that make up the public key.
    pub(crate) jwk: Value,
}

impl PublicKey {
    /// The public half of a JSON Web Key. `None` if it is weak, or for another purpose or algorithm.
    pub(crate) fn of(key: &Value) -> Option<Self> {
        let (algorithm, members): (_, &[&str]) = match (text(key, "kty"), text(key, "crv")) {
            ("RSA", _) if text(key, "n").len() >= SHORTEST_MODULUS => ("RS256", &["kty", "n", "e"]),
            ("EC", "P-256") => ("ES256", &["kty", "crv", "x", "y"]),
            ("OKP", "Ed25519") => ("EdDSA", &["kty", "crv", "x"]),
            _ => return None,
        };
        let fits = ["", algorithm].contains(&algorithm_name(text(key, "alg")))
            && ["", "sig"].contains(&text(key, "use"));
        // To collect a map would link a stable sort.
        let mut jwk = Metadata::new();
        jwk.extend(members.iter().map(|name| (String::from(*name), text(key, name).into())));
        fits.then(|| Self { id: text(key, "kid").into(), algorithm, jwk: jwk.into() })
    }
}

/// RFC 9864 gave EdDSA on this curve a second name.
pub(crate) fn algorithm_name(given: &str) -> &str {
    if given == "Ed25519" { "EdDSA" } else { given }
}

/// A member's text, or nothing.
pub(crate) fn text<'a>(object: &'a Value, name: &str) -> &'a str {
    object.get(name).and_then(Value::as_str).unwrap_or_default()
}

pub(crate) fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

pub(crate) fn decode(text: &str) -> Option<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(text).ok()
}

/// Whether nobody on the way can alter what passes: HTTPS, or this machine.
pub(crate) fn is_secure(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    LOOPBACK_HOSTS.contains(&url.host())
}
