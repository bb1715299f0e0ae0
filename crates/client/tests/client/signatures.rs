//! What a native verifier is given. The npm package's tests have the real cryptography.

use crate::agent::ORIGIN;
use crate::discovery::connect_with;
use crate::network::Answer;
use a2a_edge_client::Error;
use a2a_edge_client::signature::{Signature, Verification, Verifier};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};

/// RFC 8785 orders names by their UTF-16, which puts the emoji first.
const CANONICAL: &str = r#"{"name":"Grüße\n","supportedInterfaces":[{"protocolBinding":"JSONRPC","url":"/"}],"😀":1e+21,"～":0.5}"#;

/// A signature is the key's `x`, followed by the signed bytes themselves.
struct Transparent;

impl Verifier for Transparent {
    fn verify<'a>(
        &'a self,
        _: &'a str,
        key: &'a Value,
        input: &'a [u8],
        signature: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<bool, String>> {
        let expected = [key["x"].as_str().unwrap().as_bytes(), input].concat();
        Box::pin(std::future::ready(Ok(signature == expected)))
    }
}

fn signed_card() -> Value {
    let header = json!({ "alg": "ES256", "kid": "k", "jku": format!("{ORIGIN}/keys") });
    let protected = URL_SAFE_NO_PAD.encode(header.to_string());
    let signature = format!("right{protected}.{}", URL_SAFE_NO_PAD.encode(CANONICAL));
    let mut card: Value = CANONICAL.parse().unwrap();
    card["signatures"] =
        json!([{ "protected": protected, "signature": URL_SAFE_NO_PAD.encode(signature) }]);
    card
}

fn check<const N: usize>(trust: Verification, pages: [Value; N]) -> Result<Signature, Error> {
    let answers = pages.map(|page| Answer::json(200, page));
    let (client, _) = connect_with(|builder| builder.verify(trust), ORIGIN, answers);
    client.map(|client| client.signature().clone())
}

#[test]
fn a_card_verifies_by_a_pinned_key_or_its_own_origins_until_it_changes() {
    let key = |x| json!({ "kid": "k", "x": x });
    let required = || Verification::new(Transparent).required();
    for outcome in [
        check(required().pin(key("right")), [signed_card()]),
        check(required(), [signed_card(), json!({ "keys": [key("right")] })]),
    ] {
        let Ok(Signature::Verified { key_id, uncovered, .. }) = outcome else {
            panic!("{outcome:?}")
        };
        assert_eq!((&*key_id, uncovered.len()), ("k", 0));
    }

    let mismatch = "the signature does not match the card";
    assert_eq!(
        check(required().pin(key("wrong")), [signed_card()]),
        Err(Error::Unverified(mismatch.into()))
    );
    let mut changed = signed_card();
    changed["supportedInterfaces"][0]["url"] = json!("/other");
    let optional = Verification::new(Transparent).pin(key("right"));
    assert_eq!(check(optional, [changed]), Ok(Signature::Invalid(mismatch.into())));
}
