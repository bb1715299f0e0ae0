use super::{JsonVerifier, Verification, Verifier};
use crate::fetch::{describe, settled};
use futures::future::LocalBoxFuture;
use js_sys::{Array, JSON, Uint8Array};
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"], js_name = importKey)]
    fn import_key(
        format: &str,
        key: &JsValue,
        algorithm: &JsValue,
        extractable: bool,
        usages: &Array,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"], js_name = verify)]
    fn subtle_verify(
        algorithm: &JsValue,
        key: &JsValue,
        signature: &Uint8Array,
        input: &Uint8Array,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"], js_name = sign)]
    fn subtle_sign(
        algorithm: &JsValue,
        key: &JsValue,
        input: &Uint8Array,
    ) -> Result<JsValue, JsValue>;
}

/// The host's `crypto.subtle`, which pages have only in a secure context.
#[derive(Clone, Copy, Debug, Default)]
pub struct WebCrypto;

impl Verifier for WebCrypto {
    fn verify<'a>(
        &'a self,
        algorithm: &'a str,
        key: &'a Value,
        input: &'a [u8],
        signature: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<bool, String>> {
        Box::pin(async move {
            JsonVerifier::verify(self, algorithm, &key.to_string(), input, signature).await
        })
    }
}

impl JsonVerifier for WebCrypto {
    fn verify<'a>(
        &'a self,
        algorithm: &'a str,
        key: &'a str,
        input: &'a [u8],
        signature: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<bool, String>> {
        Box::pin(async move {
            let algorithm = JSON::parse(&parameters(algorithm)).map_err(describe)?;
            let key = settled(import(&algorithm, key, "verify")).await.map_err(describe)?;
            let verified =
                settled(subtle_verify(&algorithm, &key, &signature.into(), &input.into()));
            Ok(verified.await.map_err(describe)?.is_truthy())
        })
    }
}

impl WebCrypto {
    /// `Verification::new(WebCrypto)`, in fewer bytes. It is here for the npm package.
    #[doc(hidden)]
    pub fn verification() -> Verification {
        Verification::by(std::rc::Rc::new(Self))
    }

    /// Signs with a private JSON Web Key. It is here for `a2a-edge-worker`.
    #[doc(hidden)]
    pub async fn sign(algorithm: &str, key: &Value, input: &[u8]) -> Result<Vec<u8>, String> {
        let algorithm = JSON::parse(&parameters(algorithm)).map_err(describe)?;
        let key = settled(import(&algorithm, &key.to_string(), "sign")).await.map_err(describe)?;
        let signature =
            settled(subtle_sign(&algorithm, &key, &input.into())).await.map_err(describe)?;
        Ok(Uint8Array::new(&signature).to_vec())
    }
}

fn import(algorithm: &JsValue, key: &str, usage: &str) -> Result<JsValue, JsValue> {
    import_key("jwk", &JSON::parse(key)?, algorithm, false, &Array::of1(&usage.into()))
}

/// The JSON of WebCrypto's parameters, for import and verification alike. Each reads what it needs.
fn parameters(algorithm: &str) -> String {
    let (family, bits) = algorithm.split_at_checked(2).unwrap_or_default();
    let name = match family {
        "ES" => "ECDSA",
        "RS" => "RSASSA-PKCS1-v1_5",
        "PS" => "RSA-PSS",
        _ => return r#""Ed25519""#.into(),
    };
    let (curve, salt) = match bits {
        "256" => ("256", "32"),
        "384" => ("384", "48"),
        _ => ("521", "64"),
    };
    format!(
        r#"{{"name":"{name}","hash":"SHA-{bits}","namedCurve":"P-{curve}","saltLength":{salt}}}"#
    )
}
