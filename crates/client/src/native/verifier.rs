use crate::signature::Verifier;
use aws_lc_rs::signature::{
    self as lc, RsaPublicKeyComponents, UnparsedPublicKey, VerificationAlgorithm,
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use futures::future::LocalBoxFuture;
use serde_json::Value;

/// Checks signatures with AWS-LC, which reqwest's TLS uses too. RSA keys need 2048 bits or more.
#[derive(Clone, Copy, Debug, Default)]
pub struct NativeCrypto;

impl Verifier for NativeCrypto {
    fn verify<'a>(
        &'a self,
        algorithm: &'a str,
        key: &'a Value,
        input: &'a [u8],
        signature: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<bool, String>> {
        Box::pin(async move { Key(key).verify(algorithm, input, signature) })
    }
}

/// A public JSON Web Key.
struct Key<'a>(&'a Value);

impl Key<'_> {
    fn verify(&self, algorithm: &str, input: &[u8], signature: &[u8]) -> Result<bool, String> {
        self.check_purpose(algorithm)?;
        let rsa = |parameters| {
            self.require("kty", "RSA")?;
            let key = RsaPublicKeyComponents { n: self.number("n")?, e: self.number("e")? };
            Ok(key.verify(parameters, input, signature).is_ok())
        };
        let check = |parameters: &'static dyn VerificationAlgorithm, key: Vec<u8>| {
            Ok(UnparsedPublicKey::new(parameters, key).verify(input, signature).is_ok())
        };
        match algorithm {
            "ES256" => check(&lc::ECDSA_P256_SHA256_FIXED, self.point("P-256")?),
            "ES384" => check(&lc::ECDSA_P384_SHA384_FIXED, self.point("P-384")?),
            "ES512" => check(&lc::ECDSA_P521_SHA512_FIXED, self.point("P-521")?),
            "RS256" => rsa(&lc::RSA_PKCS1_2048_8192_SHA256),
            "RS384" => rsa(&lc::RSA_PKCS1_2048_8192_SHA384),
            "RS512" => rsa(&lc::RSA_PKCS1_2048_8192_SHA512),
            "PS256" => rsa(&lc::RSA_PSS_2048_8192_SHA256),
            "PS384" => rsa(&lc::RSA_PSS_2048_8192_SHA384),
            "PS512" => rsa(&lc::RSA_PSS_2048_8192_SHA512),
            "EdDSA" | "Ed25519" => {
                self.require("kty", "OKP")?;
                self.require("crv", "Ed25519")?;
                check(&lc::ED25519, self.bytes("x")?)
            }
            _ => Err(format!("the algorithm \"{algorithm}\" is not known")),
        }
    }

    /// A key that says what it is for is used for nothing else, as in WebCrypto.
    fn check_purpose(&self, algorithm: &str) -> Result<(), String> {
        let names =
            |name: &str| name == algorithm || name.starts_with("Ed") && algorithm.starts_with("Ed");
        let verifies = |uses: &Vec<Value>| uses.iter().any(|operation| operation == "verify");
        let fits = self.text("alg").is_none_or(names)
            && self.text("use").is_none_or(|purpose| purpose == "sig")
            && self.0.get("key_ops").and_then(Value::as_array).is_none_or(verifies);
        fits.then_some(()).ok_or_else(|| format!("it is not for verifying with {algorithm}"))
    }

    /// An elliptic curve's point, uncompressed.
    fn point(&self, curve: &str) -> Result<Vec<u8>, String> {
        self.require("kty", "EC")?;
        self.require("crv", curve)?;
        Ok([vec![4], self.bytes("x")?, self.bytes("y")?].concat())
    }

    /// Some libraries write a zero for the sign, which AWS-LC refuses.
    fn number(&self, name: &str) -> Result<Vec<u8>, String> {
        Ok(self.bytes(name)?.into_iter().skip_while(|byte| *byte == 0).collect())
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>, String> {
        let bytes = self
            .text(name)
            .and_then(|text| URL_SAFE_NO_PAD.decode(text.trim_end_matches('=')).ok());
        bytes.ok_or_else(|| format!("its \"{name}\" is missing, or is not base64url"))
    }

    fn require(&self, name: &str, value: &str) -> Result<(), String> {
        (self.text(name) == Some(value))
            .then_some(())
            .ok_or_else(|| format!("its \"{name}\" is not {value}"))
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }
}
