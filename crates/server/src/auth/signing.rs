//! Signed cards, and the key set that verifies them.

use crate::base::jose::{self, PublicKey};
use crate::base::platform::Platform;
use crate::base::url::Url;
use crate::base::{secrets, shard};
use crate::settings::UrlPolicy;
use a2a_edge_client::signature::canonicalise;
use a2a_edge_core::wire::{Host, Native};
use a2a_edge_core::{Error, wire};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::cell::RefCell;

/// Under an agent's path.
pub(crate) const KEY_SET_PATH: &str = "/.well-known/jwks.json";
const RECENT_CARDS: usize = 16;

/// How an agent's cards are signed. See [`Hosted::sign_card`](crate::Hosted::sign_card).
#[derive(Clone, Debug)]
#[must_use]
pub struct Signing {
    hosts: UrlPolicy,
    secret_names: Vec<String>,
    /// Signatures by the fingerprint of their card and keys. Anyone can ask for a card, and RSA is slow.
    recent: RefCell<Vec<(u128, Value)>>,
}

pub(crate) struct SigningKey {
    public: PublicKey,
    private: Value,
    secret_name: String,
}

impl Signing {
    /// Signs cards that are asked for at these hosts, over HTTPS or on this machine.
    ///
    /// A card's URLs are made from the request's, so under any other name it goes unsigned:
    /// otherwise whoever could point a name at the Worker would get a signature for it.
    pub fn for_hosts(hosts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let trust = |policy: UrlPolicy, host: &str| {
            let url = Url::parse(host).filter(|url| !url.host().is_empty());
            let url = url.or_else(|| Url::parse(&format!("https://{}", host.trim())));
            policy.trust(url.as_ref().map_or(host, Url::host))
        };
        let none = UrlPolicy::only([""; 0]);
        let hosts = hosts.into_iter().fold(none, |policy, host| trust(policy, host.as_ref()));
        Self { hosts, secret_names: Vec::new(), recent: RefCell::default() }
    }

    /// Signs with the private JSON Web Key in this secret: P-256, Ed25519 or RSA.
    /// `npx a2a-edge keygen` makes one. To rotate, name both keys for a while.
    pub fn key(mut self, secret_name: &str) -> Self {
        self.secret_names.push(secret_name.into());
        self
    }

    pub(crate) fn keys(&self, platform: &dyn Platform) -> Result<Vec<SigningKey>, Error> {
        if self.secret_names.is_empty() {
            return Err(secrets::misconfigured(platform, "Add a key with Signing::key"));
        }
        let read = |name: &String| {
            let key = SigningKey::parse(name, &secrets::require(platform, name)?);
            key.ok_or_else(|| unusable(platform, name))
        };
        self.secret_names.iter().map(read).collect()
    }

    /// Adds to `card` each key's signature over each form that a verifier may expect.
    pub(crate) async fn sign(
        &self,
        platform: &dyn Platform,
        base: &str,
        card: &mut Value,
    ) -> Result<(), Error> {
        let keys = self.keys(platform)?;
        let is_secure = Url::parse(base).is_some_and(|url| jose::is_secure(&url));
        if !is_secure || self.hosts.check(base).is_err() {
            let detail = format!("{base} is not HTTPS, or not at a host in Signing::for_hosts");
            platform.log(json!({ "event": "card_unsigned", "detail": detail }));
            return Ok(());
        }
        let private_keys: Vec<_> = keys.iter().map(|key| &key.private).collect();
        let name = shard::fingerprint(&[&wire::to_json(&(&*card, private_keys))]);
        let known = self.recent.borrow().iter().find(|(it, _)| *it == name).map(|it| it.1.clone());
        let signatures = match known {
            Some(signatures) => signatures,
            None => self.remember(name, signatures(platform, &keys, base, card).await?),
        };
        card.as_object_mut().map(|card| card.insert("signatures".into(), signatures));
        Ok(())
    }

    fn remember(&self, name: u128, signatures: Value) -> Value {
        let mut recent = self.recent.borrow_mut();
        recent.truncate(RECENT_CARDS - 1);
        recent.insert(0, (name, signatures.clone()));
        signatures
    }
}

async fn signatures(
    platform: &dyn Platform,
    keys: &[SigningKey],
    base: &str,
    card: &Value,
) -> Result<Value, Error> {
    let unable = || secrets::misconfigured(platform, "This platform cannot sign");
    let crypto = platform.crypto().ok_or_else(unable)?;
    let (key_set, mut signatures) = ([base, KEY_SET_PATH].concat(), Vec::new());
    // Verifiers try only the first few, so every key's fullest signature comes early.
    for payload in payloads(card) {
        for SigningKey { public: PublicKey { id, algorithm, .. }, private, secret_name } in keys {
            let header = json!({ "alg": algorithm, "typ": "JOSE", "kid": id, "jku": key_set });
            let protected = jose::encode(wire::to_json(&header));
            let input = [&protected, ".", &payload].concat();
            let signature = crypto.sign(algorithm, private, input.as_bytes()).await;
            let signature = jose::encode(signature.map_err(|_| unusable(platform, secret_name))?);
            signatures.push(json!({ "protected": protected, "signature": signature }));
        }
    }
    Ok(signatures.into())
}

/// The distinct payloads, the fullest first.
fn payloads(served: &Value) -> Vec<String> {
    let forms = wire::SignedForms::of(served);
    // The JavaScript SDK's client (1.3) loses the schemes between parsing a card and checking it.
    // With any other verifier, this signature lets a forger remove the schemes, but not alter them.
    let mut schemeless = forms.specified_pruned.clone();
    schemeless.as_object_mut().map(|card| card.remove("securitySchemes"));
    let mut payloads = Vec::new();
    for form in [forms.served, forms.specified_pruned, schemeless, forms.specified] {
        let payload = jose::encode(canonical(&form));
        if !payloads.contains(&payload) {
            payloads.push(payload);
        }
    }
    payloads
}

/// RFC 8785. It fails only for a number that is not finite, which a `Value` cannot hold.
fn canonical(value: &Value) -> Vec<u8> {
    let json = wire::to_json(value);
    let tree = Native.parse(&json).unwrap_or_default();
    canonicalise(&Native, &tree).unwrap_or_default()
}

/// The cause is left out, since it could quote the key.
fn unusable(platform: &dyn Platform, name: &str) -> Error {
    let problem = format!(
        "The secret {name} must be a private JSON Web Key for ES256, EdDSA or RS256: `npx a2a-edge keygen | wrangler secret put {name}`"
    );
    secrets::misconfigured(platform, &problem)
}

impl SigningKey {
    fn parse(secret_name: &str, json: &str) -> Option<Self> {
        let given: Value = serde_json::from_slice(json.as_bytes()).ok()?;
        let mut public = PublicKey::of(&given).filter(|_| !jose::text(&given, "d").is_empty())?;
        if public.id.is_empty() {
            // Its thumbprint, by RFC 7638.
            public.id = jose::encode(Sha256::digest(canonical(&public.jwk)));
        }
        let mut private = given;
        private.as_object_mut()?.retain(|name, _| !["alg", "key_ops"].contains(&name.as_str()));
        Some(Self { public, private, secret_name: secret_name.into() })
    }
}

/// The public halves, as a JSON Web Key Set.
pub(crate) fn key_set(keys: &[SigningKey]) -> Value {
    let publish = |SigningKey { public, .. }: &SigningKey| {
        let mut jwk = public.jwk.as_object().cloned().unwrap_or_default();
        let labels = [("kid", public.id.as_str()), ("alg", public.algorithm), ("use", "sig")];
        jwk.extend(labels.map(|(name, value)| (name.into(), value.into())));
        jwk
    };
    json!({ "keys": keys.iter().map(publish).collect::<Vec<_>>() })
}
