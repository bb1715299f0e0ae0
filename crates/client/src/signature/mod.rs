//! Checking a card's signatures.

mod forms;
mod keys;
#[cfg(target_arch = "wasm32")]
mod web_crypto;

#[doc(hidden)]
pub use forms::canonicalise;
#[cfg(target_arch = "wasm32")]
pub use web_crypto::WebCrypto;

use crate::credentials::Authority;
use crate::discovery::{self, Found};
use crate::error::Failure;
use crate::reply;
use crate::settings::Settings;
use crate::{Address, Error};
use a2a_edge_core::wire::form::{Tree, View};
use a2a_edge_core::wire::{self, Host, Native, Node};
use a2a_edge_core::{AgentCardSignature, at};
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

/// A [`Verifier`] that takes its key as JSON, so that a browser needs no [`Value`].
trait JsonVerifier {
    fn verify<'a>(
        &'a self,
        algorithm: &'a str,
        key: &'a str,
        input: &'a [u8],
        signature: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<bool, String>>;
}

struct Parsing<V>(V);

impl<V: Verifier> JsonVerifier for Parsing<V> {
    fn verify<'a>(
        &'a self,
        algorithm: &'a str,
        key: &'a str,
        input: &'a [u8],
        signature: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<bool, String>> {
        Box::pin(async move {
            let key = wire::read_json(key.as_bytes()).unwrap_or_default();
            self.0.verify(algorithm, &key, input, signature).await
        })
    }
}

/// Whose signatures count. By default, those of any key set on the card's own origin.
#[derive(Clone)]
pub struct Verification {
    verifier: Rc<dyn JsonVerifier>,
    required: bool,
    pinned: Vec<Node<'static>>,
    key_sets: Vec<String>,
}

/// A [`Verification`] behind a pointer, so that a program that makes none links none of this.
pub(crate) trait CardCheck {
    fn check<'a>(
        &'a self,
        settings: &'a Settings,
        found: &'a mut Found,
    ) -> LocalBoxFuture<'a, Result<(), Failure>>;
}

impl CardCheck for Verification {
    fn check<'a>(
        &'a self,
        settings: &'a Settings,
        found: &'a mut Found,
    ) -> LocalBoxFuture<'a, Result<(), Failure>> {
        Box::pin(self.check_all(settings, found))
    }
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
        Self::by(Rc::new(Parsing(verifier)))
    }

    fn by(verifier: Rc<dyn JsonVerifier>) -> Self {
        Self { verifier, required: false, pinned: vec![], key_sets: vec![] }
    }

    /// Refuses a card that no trusted key signed.
    #[must_use]
    pub fn required(mut self) -> Self {
        self.required = true;
        self
    }

    /// Trusts this public JSON Web Key, and no longer the card's own origin.
    #[must_use]
    pub fn pin(self, key: Value) -> Self {
        self.pin_json(&Native, &wire::to_json(&key))
    }

    /// [`pin`](Self::pin), for a key's JSON.
    #[doc(hidden)]
    #[must_use]
    pub fn pin_json(mut self, host: &dyn Host, key: &[u8]) -> Self {
        self.pinned.push(parse(host, key));
        self
    }

    /// Trusts the key set at this URL, and no longer the card's own origin.
    #[must_use]
    pub fn trust_key_set(mut self, url: &str) -> Self {
        // One that is no URL matches nothing, and still ends the trust in the card's origin.
        self.key_sets.push(Address::parse(url).map(|set| set.url()).unwrap_or_default());
        self
    }

    /// Leaves the card as the check read it, since JSON with a repeated name has two readings.
    async fn check_all(&self, settings: &Settings, found: &mut Found) -> Result<(), Failure> {
        let host = settings.host;
        let served = parse(host, &found.json);
        found.card = wire::read_card_as(host, served.clone()).map_err(discovery::unreadable)?;
        let (card, forms) = (found.card.view(), forms::of(host, &served));
        let outcome = &mut found.signature;
        *outcome = Signature::Unsigned;
        for signature in at!(card.signatures).items().take(MOST_SIGNATURES) {
            let header = from_base64url(host, at!(signature.protected).text());
            let header = header.map(|json| parse(host, &json)).unwrap_or_default();
            match self.check_one(settings, signature, &header, &forms, &found.url).await {
                Ok(form) => {
                    let uncovered = form.uncovered(&served);
                    let is_whole = uncovered.is_empty();
                    *outcome =
                        Signature::Verified { key_id: text(&header, "kid").into(), uncovered };
                    if is_whole {
                        break;
                    }
                }
                Err(reason) if matches!(outcome, Signature::Unsigned) => {
                    *outcome = Signature::Invalid(reason);
                }
                Err(_) => {}
            }
        }
        let reason = match outcome {
            Signature::Unsigned if self.required => "it is unsigned",
            Signature::Invalid(reason) if self.required => reason,
            _ => return Ok(()),
        };
        Err(Error::Unverified(reason.into()).into())
    }

    /// The form that a trusted key signed.
    async fn check_one<'a>(
        &self,
        settings: &Settings,
        signature: View<'_, Tree, AgentCardSignature>,
        header: &Node<'static>,
        forms: &'a [Form],
        card_url: &str,
    ) -> Result<&'a Form, String> {
        let bytes = from_base64url(settings.host, at!(signature.signature).text());
        let bytes = bytes.filter(|_| *header != Node::Null).ok_or("a signature is not a JWS")?;
        let algorithm = text(header, "alg");
        if !ALGORITHMS.contains(&algorithm) {
            return Err(format!("the algorithm \"{algorithm}\" is not accepted"));
        }
        if header.get("crit").is_some() {
            return Err("a signature has a critical header that this client does not know".into());
        }
        let mut keys = keys::fitting(settings.host, &self.pinned, header);
        if keys.is_empty()
            && let Some(request) = keys::request(self, header, card_url)
        {
            let reply = reply::fetch(settings, &Authority::default(), Ok(request)).await;
            keys = keys::downloaded(settings.host, reply, header)?;
        }
        let mut reason = match keys.len() {
            0 => format!("no trusted key has the id \"{}\"", text(header, "kid")),
            _ => "the signature does not match the card".into(),
        };
        for key in &keys {
            for form in forms {
                let input = [at!(signature.protected).text(), ".", &form.payload].concat();
                match self.verifier.verify(algorithm, key, input.as_bytes(), &bytes).await {
                    Ok(true) => return Ok(form),
                    Ok(false) => {}
                    Err(cause) => reason = format!("the key cannot be used: {cause}"),
                }
            }
        }
        Err(reason)
    }
}

/// `null` for what is not JSON.
fn parse(host: &dyn Host, json: &[u8]) -> Node<'static> {
    host.parse(json).unwrap_or_default().into_sorted()
}

/// A member's text, or nothing.
fn text<'a>(object: &'a Node, name: &str) -> &'a str {
    object.get(name).and_then(Node::as_str).unwrap_or_default()
}

fn to_base64url(host: &dyn Host, bytes: &[u8]) -> String {
    swap_alphabets(&host.encode_base64(bytes))
}

/// Strictly: each signature has one spelling.
fn from_base64url(host: &dyn Host, text: &str) -> Option<Vec<u8>> {
    let bytes = host.decode_base64(&swap_alphabets(text)).ok()?;
    (to_base64url(host, &bytes) == text).then_some(bytes)
}

/// Also drops the padding.
fn swap_alphabets(text: &str) -> String {
    let mut swapped = String::new();
    for symbol in text.bytes().filter(|symbol| *symbol != b'=') {
        swapped.push(match symbol {
            b'+' => '-',
            b'-' => '+',
            b'/' => '_',
            b'_' => '/',
            other => other.into(),
        });
    }
    swapped
}
