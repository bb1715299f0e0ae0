//! The ways in, as `auth` lists them. An empty list is refused, since it would let anyone in.

use crate::agent::Mounted;
use crate::caller::IdentityFacts;
use crate::card::WithEach;
use crate::json;
use crate::reader::{Entries, Reader};
use a2a_edge_core::{Metadata, wire::Node};
use a2a_edge_worker::auth::{Auth, Certificates, Credential, Identity, Jwt, Keys, Place};
use a2a_edge_worker::{Failure, Result};
use js_sys::futures::JsFuture;
use serde::{Deserialize, Deserializer, de::Error};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct WayIn {
    keys: Option<Entries<KeyHolder>>,
    jwt: Option<JwtSettings>,
    certificates: Option<CertificateSettings>,
    /// The function's number.
    custom: Option<usize>,
    #[serde(default)]
    anonymous: bool,
    #[serde(rename = "in")]
    place: Option<PlaceSettings>,
    scopes: Option<Vec<String>>,
    name: Option<String>,
    and: Option<Box<WayIn>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum PlaceSettings {
    Bearer,
    Basic,
    Header(String),
    Query(String),
    Cookie(String),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Holder {
    secrets: Vec<String>,
    #[serde(default)]
    scopes: Vec<String>,
    #[serde(default)]
    tenants: Vec<String>,
    #[serde(default)]
    claims: Metadata,
}

/// A [`Holder`], or just its one secret's name. To derive this would link serde's buffering reader.
struct KeyHolder(Holder);

impl<'de> Deserialize<'de> for KeyHolder {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Node::deserialize(input)? {
            Node::Text(secret) => Ok(Holder { secrets: vec![secret.into()], ..Holder::default() }),
            described => Holder::deserialize(Reader(&described)),
        }
        .map(Self)
        .map_err(|_| {
            D::Error::custom("expected a secret's name, or { secrets, scopes, tenants, claims }")
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct JwtSettings {
    issuer: String,
    audience: String,
    key_set: Option<String>,
    algorithms: Option<Vec<String>>,
    tenant_claim: Option<String>,
    flow: Option<Flow>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Flow {
    AuthorizationCode { authorization_url: String, token_url: String },
    ClientCredentials { token_url: String },
    DeviceCode { device_authorization_url: String, token_url: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CertificateSettings {
    issuer: String,
    subjects: Option<Entries<IdentityFacts>>,
}

impl WayIn {
    pub(crate) fn into_auth(self, mounted: &Mounted) -> Result<Auth> {
        let is_placed = self.place.is_some();
        let is_bare = !is_placed && self.scopes.is_none() && self.and.is_none();
        let place = self.place.map_or_else(Place::bearer, Into::into);
        let auth = match (self.keys, self.jwt, self.certificates, self.custom, self.anonymous) {
            (Some(holders), None, None, None, false) => keys(place, holders)?.into(),
            (None, Some(jwt), None, None, false) if !is_placed => Jwt::from(jwt).into(),
            (None, None, Some(named), None, false) if !is_placed => certificates(named)?.into(),
            (None, None, None, Some(number), false) => custom(place, mounted.clone(), number),
            (None, None, None, None, true) if is_bare => Auth::anonymous(),
            _ => {
                return Err(Failure::new(
                    "auth: a way in has one of keys, jwt, certificates, custom and anonymous. \
                     Only keys and custom take `in`, and anonymous takes nothing",
                ));
            }
        };
        let second = self.and.map(|second| second.into_auth(mounted)).transpose()?;
        let auth = auth.with_each(self.scopes, Auth::scopes).with_each(self.name, Auth::named);
        Ok(auth.with_each(second, Auth::and))
    }
}

fn keys(place: Place, Entries(holders): Entries<KeyHolder>) -> Result<Keys> {
    if holders.is_empty() {
        return Err(Failure::new("auth: keys lists nobody"));
    }
    Ok(Keys::new(place).with_each(holders, |keys, (name, KeyHolder(holder))| {
        let Holder { secrets, scopes, tenants, claims } = holder;
        let identity = Identity::from(name.as_str());
        let identity = identity.with_scopes(scopes).with_tenants(tenants).with_claims(claims);
        keys.with_each(secrets, |keys, secret| keys.key(identity.clone(), &secret))
    }))
}

fn certificates(settings: CertificateSettings) -> Result<Certificates> {
    if settings.subjects.as_ref().is_some_and(|subjects| subjects.0.is_empty()) {
        return Err(Failure::new("auth: subjects lists nobody"));
    }
    let subjects = settings.subjects.map(|subjects| subjects.0).unwrap_or_default();
    let listed = Certificates::issued_by(&settings.issuer);
    Ok(listed.with_each(subjects, |listed, (subject, holder)| listed.subject(holder, &subject)))
}

fn custom(place: Place, mounted: Mounted, number: usize) -> Auth {
    Auth::custom(place, async move |given: Credential| {
        let credential =
            json::write(&(given.value(), given.method(), given.url(), given.headers()));
        let found = JsFuture::from(mounted.authenticate(number, credential)).await;
        let found = found.map_err(json::catch)?.as_string().unwrap_or_default();
        Ok(json::read::<Option<IdentityFacts>>("the identity", &found)?.map(Into::into))
    })
}

impl From<PlaceSettings> for Place {
    fn from(place: PlaceSettings) -> Self {
        match place {
            PlaceSettings::Bearer => Self::bearer(),
            PlaceSettings::Basic => Self::basic(),
            PlaceSettings::Header(name) => Self::header(&name),
            PlaceSettings::Query(name) => Self::query(&name),
            PlaceSettings::Cookie(name) => Self::cookie(&name),
        }
    }
}

impl From<JwtSettings> for Jwt {
    fn from(jwt: JwtSettings) -> Self {
        Self::new(&jwt.issuer, &jwt.audience)
            .with_each(jwt.key_set, |jwt, url| jwt.key_set(&url))
            .with_each(jwt.algorithms, Self::algorithms)
            .with_each(jwt.tenant_claim, Self::tenant_claim)
            .with_each(jwt.flow, |jwt, flow| match flow {
                Flow::AuthorizationCode { authorization_url, token_url } => {
                    jwt.authorization_code(&authorization_url, &token_url)
                }
                Flow::ClientCredentials { token_url } => jwt.client_credentials(&token_url),
                Flow::DeviceCode { device_authorization_url, token_url } => {
                    jwt.device_code(&device_authorization_url, &token_url)
                }
            })
    }
}
