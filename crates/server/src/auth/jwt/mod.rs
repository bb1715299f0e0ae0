//! OAuth 2.0 and OpenID Connect access tokens.

mod claims;
mod key_set;
mod provider;
#[cfg(test)]
mod tests;
mod token;

use super::{Arrival, Auth, Authenticator, Identity, Place};
use crate::base::platform::Platform;
use crate::base::url::Url;
use crate::base::{Caller, jose, secrets};
use a2a_edge_core::{
    Error, ErrorKind, OAuth2SecurityScheme, OAuthFlow, OAuthFlows, OpenIdConnectSecurityScheme,
    SecurityScheme,
};
use futures::future::LocalBoxFuture;
use key_set::KeySet;
use std::{cell::OnceCell, rc::Rc};
use token::Token;

/// Access tokens in the form of a JWT, from one provider, as `Authorization: Bearer`.
///
/// The caller is [`Caller::issued`](crate::Caller::issued) of the issuer and the token's `sub`.
/// The card names the provider's OpenID Connect discovery document, unless a flow is given. It
/// holds one flow for each scheme, so for several, declare a clone with each.
#[derive(Clone)]
#[must_use]
pub struct Jwt {
    /// Without a final slash, which providers and people add or drop.
    issuer: String,
    audience: String,
    algorithms: Vec<String>,
    tenant_claim: Option<String>,
    flow: Option<OAuthFlows>,
    keys: Rc<KeySet>,
    /// Found at the first request, when the settings are final.
    mistake: OnceCell<Option<&'static str>>,
}

impl Jwt {
    /// Tokens whose `iss` is `issuer`, and whose `aud` has `audience`. Choose an audience that is
    /// this agent's alone, and no client's id. The keys are found by discovery.
    pub fn new(issuer: &str, audience: &str) -> Self {
        let issuer = issuer.trim();
        let issuer = issuer.strip_suffix(provider::OPENID_PATH).unwrap_or(issuer);
        Self {
            issuer: issuer.trim_end_matches('/').into(),
            audience: audience.trim().into(),
            algorithms: jose::ALGORITHMS.map(String::from).into(),
            tenant_claim: None,
            flow: None,
            keys: Rc::new(KeySet::new(None)),
            mistake: OnceCell::new(),
        }
    }

    /// Takes the keys from this URL, for a provider that has no discovery document.
    pub fn key_set(mut self, url: &str) -> Self {
        self.keys = Rc::new(KeySet::new(Some(url.trim().into())));
        self
    }

    /// Allows only these of `RS256`, `ES256` and `EdDSA`.
    pub fn algorithms(mut self, algorithms: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = algorithms.into_iter().map(|it| jose::algorithm_name(it.as_ref()).into());
        self.algorithms = names.collect();
        self
    }

    /// Takes the caller's tenants from this claim, a string or a list. A token without is refused.
    pub fn tenant_claim(mut self, claim: impl Into<String>) -> Self {
        self.tenant_claim = Some(claim.into());
        self
    }

    /// Publishes OAuth's authorization code flow, with PKCE.
    pub fn authorization_code(self, authorization_url: &str, token_url: &str) -> Self {
        let mut flow = flow_to(token_url);
        (flow.authorization_url, flow.pkce_required) = (Some(authorization_url.into()), true);
        Self { flow: Some(OAuthFlows::AuthorizationCode(flow)), ..self }
    }

    /// Publishes OAuth's client credentials flow.
    pub fn client_credentials(self, token_url: &str) -> Self {
        Self { flow: Some(OAuthFlows::ClientCredentials(flow_to(token_url))), ..self }
    }

    /// Publishes OAuth's device code flow.
    pub fn device_code(self, device_authorization_url: &str, token_url: &str) -> Self {
        let mut flow = flow_to(token_url);
        flow.device_authorization_url = Some(device_authorization_url.into());
        Self { flow: Some(OAuthFlows::DeviceCode(flow)), ..self }
    }

    fn find_mistake(&self) -> Option<&'static str> {
        let is_secure = |url: &str| Url::parse(url).is_some_and(|url| jose::is_secure(&url));
        let is_known = |name: &String| jose::ALGORITHMS.contains(&name.as_str());
        let problem = if !is_secure(&self.issuer) {
            "A token issuer must be an https:// URL"
        } else if !self.keys.url().is_none_or(is_secure) {
            "A key set must be at an https:// URL"
        } else if self.audience.is_empty() {
            "A token audience must not be empty"
        } else if self.algorithms.is_empty() || !self.algorithms.iter().all(is_known) {
            "Token algorithms must be among RS256, ES256 and EdDSA"
        } else {
            return None;
        };
        Some(problem)
    }

    async fn holder_of(&self, token: &str, platform: &dyn Platform) -> Result<Identity, Error> {
        let token = Token::parse(token).map_err(refuse)?;
        // Before anything is fetched, since the token may be another scheme's.
        if jose::text(&token.claims, "iss").trim_end_matches('/') != self.issuer {
            return Err(refuse("is from an issuer that this agent does not trust"));
        }
        if !self.algorithms.iter().any(|allowed| allowed == token.algorithm()) {
            return Err(refuse(&format!("must be signed with {}", self.algorithms.join(" or "))));
        }
        let unable = || secrets::misconfigured(platform, "This platform cannot check signatures");
        let crypto = platform.crypto().ok_or_else(unable)?;
        let keys = self.keys.find(platform, &self.issuer, |key| token.may_be_by(key)).await?;
        if keys.is_empty() {
            return Err(refuse("is signed by a key that its issuer does not publish"));
        }
        for key in keys {
            let check = crypto.verify(key.algorithm, &key.jwk, token.signed, &token.signature);
            if check.await == Ok(true) {
                return claims::identity(self, token.claims, platform.now());
            }
        }
        Err(refuse("has a signature that does not match"))
    }
}

fn flow_to(token_url: &str) -> OAuthFlow {
    let mut flow = OAuthFlow::new([]);
    flow.token_url = Some(token_url.into());
    flow
}

fn refuse(problem: &str) -> Error {
    Error::new(ErrorKind::Unauthenticated, format!("The access token {problem}"))
}

impl Authenticator for Jwt {
    fn problem(&self, _: &dyn Platform) -> Option<String> {
        self.mistake.get_or_init(|| self.find_mistake()).map(Into::into)
    }

    fn gives_tenants(&self) -> bool {
        self.tenant_claim.is_some()
    }

    fn may_give(&self, caller: &Caller, tenant: &str) -> bool {
        caller.issuer == self.issuer && tenant.is_empty() != self.gives_tenants()
    }

    fn issuer(&self) -> Option<String> {
        Some(self.issuer.clone())
    }

    fn authenticate<'a>(
        &'a self,
        credential: &'a str,
        arrival: &'a Arrival,
    ) -> LocalBoxFuture<'a, Result<Identity, Error>> {
        Box::pin(self.holder_of(credential, &**arrival.platform))
    }
}

impl From<Jwt> for Auth {
    fn from(mut jwt: Jwt) -> Self {
        let (name, published) = match jwt.flow.take() {
            Some(flow) => ("oauth", SecurityScheme::OAuth2(OAuth2SecurityScheme::new(flow))),
            None => {
                let url = [&jwt.issuer, provider::OPENID_PATH].concat();
                ("openId", SecurityScheme::OpenIdConnect(OpenIdConnectSecurityScheme::new(url)))
            }
        };
        Self::published_as(name, published, Place::bearer(), jwt)
    }
}
