//! Fetching a provider's keys. Every URL comes from the operator or the provider, none from a token.

use crate::base::jose::{self, PublicKey};
use crate::base::platform::Platform;
use crate::base::url::Url;
use a2a_edge_core::http::Request;
use a2a_edge_core::wire;
use serde_json::Value;

pub(super) const OPENID_PATH: &str = "/.well-known/openid-configuration";
const OAUTH_PATH: &str = "/.well-known/oauth-authorization-server";
const MAX_BYTES: usize = 256 << 10;

/// An error is for the log.
pub(super) async fn download_keys(
    platform: &dyn Platform,
    issuer: &str,
    key_set: Option<&str>,
) -> Result<Vec<PublicKey>, String> {
    let url = match key_set {
        Some(url) => url.into(),
        None => discover(platform, issuer).await?,
    };
    let set = get(platform, &url).await?;
    let keys = set.get("keys").and_then(Value::as_array);
    let keys = keys.ok_or_else(|| format!("{url} is not a key set"))?;
    Ok(keys.iter().filter_map(PublicKey::of).collect())
}

async fn discover(platform: &dyn Platform, issuer: &str) -> Result<String, String> {
    let home = Url::parse(issuer).ok_or("the issuer is not a URL")?;
    let metadata = match get(platform, &[issuer, OPENID_PATH].concat()).await {
        Ok(metadata) => metadata,
        Err(problem) => {
            // RFC 8414 puts its name before the issuer's path.
            let (origin, path) = (home.origin(), home.path());
            let url = [&origin, OAUTH_PATH, path.trim_end_matches('/')].concat();
            get(platform, &url).await.map_err(|_| problem)?
        }
    };
    let named = jose::text(&metadata, "issuer");
    if named.trim_end_matches('/') != issuer {
        return Err(format!("the discovery document is that of \"{named:.200}\""));
    }
    let is_safe =
        |url: &Url| jose::is_secure(url) && (jose::is_loopback(&home) || !jose::is_loopback(url));
    let url = Url::parse(jose::text(&metadata, "jwks_uri")).filter(is_safe);
    url.map(Into::into).ok_or_else(|| "the discovery document has no public https jwks_uri".into())
}

async fn get(platform: &dyn Platform, url: &str) -> Result<Value, String> {
    let mut request = Request::new("GET", url);
    request.follow_redirects = false;
    request.headers = request.headers.with("Accept", wire::JSON).with("User-Agent", "a2a-edge");
    let broken = |cause| format!("{url} could not be read: {cause}");
    let response = platform.send(request).await.map_err(broken)?;
    if !response.is_success() {
        return Err(format!("{url} answered HTTP {}", response.status));
    }
    let body = response.body.read(MAX_BYTES).await.map_err(broken)?;
    let body = body.ok_or_else(|| format!("{url} gives more than {MAX_BYTES} bytes"))?;
    serde_json::from_slice(&body).map_err(|_| format!("{url} is not JSON"))
}
