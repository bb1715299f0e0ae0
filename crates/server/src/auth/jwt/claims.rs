//! What a token says, once its signature holds.

use super::{Jwt, refuse};
use crate::auth::Identity;
use crate::base::{Caller, jose};
use a2a_edge_core::{Error, ErrorKind};
use serde_json::Value;

/// How far the provider's clock may be from ours.
const LEEWAY_SECONDS: f64 = 30.0;

pub(super) fn identity(jwt: &Jwt, claims: Value, now_millis: i64) -> Result<Identity, Error> {
    check(jwt, &claims, now_millis as f64 / 1000.0).map_err(refuse)?;
    let scopes = strings(&claims, "scope").chain(strings(&claims, "scp"));
    let caller = Caller::issued(&jwt.issuer, jose::text(&claims, "sub"));
    let mut identity = Identity::from(caller).with_scopes(scopes);
    if let Some(claim) = &jwt.tenant_claim {
        identity = identity.with_tenants(strings(&claims, claim));
        if identity.tenants.is_empty() {
            let message = format!("The access token names no tenant in its claim \"{claim}\"");
            return Err(Error::new(ErrorKind::PermissionDenied, message));
        }
    }
    let Value::Object(claims) = claims else { return Ok(identity) };
    Ok(identity.with_claims(claims))
}

fn check(jwt: &Jwt, claims: &Value, now: f64) -> Result<(), &'static str> {
    let time = |name| claims.get(name).map(|it| it.as_f64().ok_or("has a time that is no number"));
    if !strings(claims, "aud").any(|audience| audience == jwt.audience) {
        return Err("is for another audience");
    }
    if time("exp").ok_or("has no expiry")?? + LEEWAY_SECONDS <= now {
        return Err("has expired");
    }
    for start in ["nbf", "iat"].into_iter().filter_map(time) {
        if start? - LEEWAY_SECONDS > now {
            return Err("is not valid yet");
        }
    }
    if jose::text(claims, "sub").is_empty() {
        return Err("names no subject");
    }
    // Taking it as a bearer token would undo the protection that its owner counts on.
    if claims.get("cnf").is_some() {
        return Err("is bound to a key, and this agent takes only bearer tokens");
    }
    Ok(())
}

/// A claim that is a string, or a list of them.
fn strings<'a>(claims: &'a Value, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let values = match claims.get(name) {
        Some(Value::Array(values)) => values.as_slice(),
        other => other.map(std::slice::from_ref).unwrap_or_default(),
    };
    values.iter().filter_map(Value::as_str)
}
