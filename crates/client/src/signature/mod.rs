//! Checking a card's signatures.

mod forms;
mod keys;
#[cfg(target_arch = "wasm32")]
mod web_crypto;

#[cfg(target_arch = "wasm32")]
pub use web_crypto::WebCrypto;

use crate::address::Address;
use crate::{Builder, Error};
use a2a_edge_core::{AgentCard, AgentCardSignature, wire};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use forms::Form;
use futures::future::LocalBoxFuture;
use serde_json::Value;
use std::rc::Rc;

/// Each signature can cost a download, so a card gets only so many tries.
const MOST_SIGNATURES: usize = 8;

/// Public-key algorithms only: with `none` or an HMAC, anyone who can verify can sign.
const ALGORITHMS: [&str; 11] = [
    "ES256", "ES384", "ES512", "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "EdDSA",
    "Ed25519",
];

/// The cryptography behind a check.
pub trait Verifier {
    /// Whether `signature` is that of `input`, by the public JSON Web Key `key` and the JWS
    /// `algorithm`. An error says why that cannot be told.
    fn verify<'a>(
        &'a self,
        algorithm: &'a str,
        key: &'a Value,
        input: &'a [u8],
        signature: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<bool, String>>;
}

/// Whose signatures count. By default, those of any key set on the card's own origin.
#[derive(Clone)]
pub struct Verification {
    verifier: Rc<dyn Verifier>,
    required: bool,
    pinned: Vec<Value>,
    key_sets: Vec<String>,
}

/// What the check of a card found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Signature {
    /// No check was asked for.
    Unchecked,
    /// The card has no signature.
    Unsigned,
    /// No signature holds, for this reason.
    Invalid(String),
    /// A trusted key signed the card.
    #[non_exhaustive]
    Verified {
        /// The signature's `kid`.
        key_id: String,
        /// The paths of members that the signature leaves out, so that anyone could have added them.
        uncovered: Vec<String>,
    },
}

impl Verification {
    /// Checks signatures and reports the outcome, without refusing any card.
    pub fn new(verifier: impl Verifier + 'static) -> Self {
        Self { verifier: Rc::new(verifier), required: false, pinned: vec![], key_sets: vec![] }
    }

    /// Refuses a card that no trusted key signed.
    #[must_use]
    pub fn required(mut self) -> Self {
        self.required = true;
        self
    }

    /// Trusts this public JSON Web Key, and no longer the card's own origin.
    #[must_use]
    pub fn pin(mut self, key: Value) -> Self {
        self.pinned.push(key);
        self
    }

    /// Trusts the key set at this URL, and no longer the card's own origin.
    #[must_use]
    pub fn trust_key_set(mut self, url: &str) -> Self {
        self.key_sets.push(url.into());
        self
    }

    /// Gives the card as the check read it, since JSON with a repeated name has two readings.
    pub(crate) async fn check(
        &self,
        settings: &Builder,
        json: &[u8],
        found_at: &Address,
    ) -> Result<(AgentCard, Signature), Error> {
        let served = parse(json).unwrap_or_default();
        let card = crate::discovery::read_card(&wire::to_json(&served))?;
        let forms = forms::of(&served);
        let mut outcome = Signature::Unsigned;
        for signature in card.signatures.iter().take(MOST_SIGNATURES) {
            match self.check_one(settings, signature, &forms, found_at).await {
                Ok((key_id, form)) => {
                    let uncovered = form.uncovered(&served);
                    let is_whole = uncovered.is_empty();
                    outcome = Signature::Verified { key_id, uncovered };
                    if is_whole {
                        break;
                    }
                }
                Err(reason) if outcome == Signature::Unsigned => {
                    outcome = Signature::Invalid(reason);
                }
                Err(_) => {}
            }
        }
        match outcome {
            Signature::Unsigned if self.required => Err(Error::Unverified("it is unsigned".into())),
            Signature::Invalid(reason) if self.required => Err(Error::Unverified(reason)),
            outcome => Ok((card, outcome)),
        }
    }

    async fn check_one<'a>(
        &self,
        settings: &Builder,
        signature: &AgentCardSignature,
        forms: &'a [Form],
        found_at: &Address,
    ) -> Result<(String, &'a Form), String> {
        let decode = |text: &str| URL_SAFE_NO_PAD.decode(text).ok();
        let header = decode(&signature.protected).and_then(|json| parse(&json));
        let (header, bytes) =
            header.zip(decode(&signature.signature)).ok_or("a signature is not a JWS")?;
        let algorithm = text(&header, "alg");
        if !ALGORITHMS.contains(&algorithm) {
            return Err(format!("the algorithm \"{algorithm}\" is not accepted"));
        }
        if header.get("crit").is_some() {
            return Err("a signature has a critical header that this client does not know".into());
        }
        let mut reason = String::from("the signature does not match the card");
        for key in keys::find(self, settings, &header, found_at).await? {
            for form in forms {
                let payload = URL_SAFE_NO_PAD.encode(&form.canonical);
                let input = [&signature.protected, ".", &payload].concat();
                match self.verifier.verify(algorithm, &key, input.as_bytes(), &bytes).await {
                    Ok(true) => return Ok((text(&header, "kid").into(), form)),
                    Ok(false) => {}
                    Err(cause) => reason = format!("the key cannot be used: {cause}"),
                }
            }
        }
        Err(reason)
    }
}

fn parse(json: &[u8]) -> Option<Value> {
    wire::read_json(json).ok()
}

/// A member's text, or nothing.
fn text<'a>(object: &'a Value, name: &str) -> &'a str {
    object.get(name).and_then(Value::as_str).unwrap_or_default()
}
