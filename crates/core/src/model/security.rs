use crate::json::form::{Owned, Tree, View};
use crate::json::{Fields, Host, Invalid, Kind, Model, Native, Node, Normaliser, same_name};
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use serde::Serialize;

/// One way to authenticate to an agent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum SecurityScheme {
    /// A key in a header, query parameter or cookie.
    #[serde(rename = "apiKeySecurityScheme")]
    ApiKey(ApiKeySecurityScheme),
    /// The `Authorization` header.
    #[serde(rename = "httpAuthSecurityScheme")]
    Http(HttpAuthSecurityScheme),
    /// OAuth 2.0.
    #[serde(rename = "oauth2SecurityScheme")]
    OAuth2(OAuth2SecurityScheme),
    /// OpenID Connect.
    #[serde(rename = "openIdConnectSecurityScheme")]
    OpenIdConnect(OpenIdConnectSecurityScheme),
    /// A client certificate.
    #[serde(rename = "mtlsSecurityScheme")]
    MutualTls(MutualTlsSecurityScheme),
    /// A scheme that could not be read, kept as it came so that authentication never looks absent.
    #[serde(untagged)]
    Unrecognised(serde_json::Value),
}

/// Each kind of scheme: its member in 1.0, its `type` in OpenAPI and 0.3, and what it holds.
pub(crate) static SCHEMES: [(&str, &str, &Kind); 5] = [
    ("apiKeySecurityScheme", "apiKey", &ApiKeySecurityScheme::KIND),
    ("httpAuthSecurityScheme", "http", &HttpAuthSecurityScheme::KIND),
    ("oauth2SecurityScheme", "oauth2", &OAuth2SecurityScheme::KIND),
    ("openIdConnectSecurityScheme", "openIdConnect", &OpenIdConnectSecurityScheme::KIND),
    ("mtlsSecurityScheme", "mutualTLS", &MutualTlsSecurityScheme::KIND),
];

impl Model for SecurityScheme {
    const KIND: Kind = Kind::Custom(|normaliser, given| {
        let node = given.ok_or_else(|| Invalid::new("is required"))?;
        Ok(match known_scheme(normaliser.host, &node) {
            Some((member, _, scheme)) => Node::wrap(member, scheme),
            None => (normaliser.keep)(node),
        })
    });

    fn from_normal(node: Node) -> Option<Self> {
        Some(match known_scheme(&Native, &node) {
            Some((_, "apiKey", key)) => Self::ApiKey(Model::from_normal(key)?),
            Some((_, "http", http)) => Self::Http(Model::from_normal(http)?),
            Some((_, "oauth2", oauth)) => Self::OAuth2(Model::from_normal(oauth)?),
            Some((_, "mutualTLS", tls)) => Self::MutualTls(Model::from_normal(tls)?),
            Some((.., open_id)) => Self::OpenIdConnect(Model::from_normal(open_id)?),
            None => Self::Unrecognised(node.into_value()),
        })
    }
}

/// The scheme's member, its type and its normalised content.
fn known_scheme(
    host: &dyn Host,
    node: &Node,
) -> Option<(&'static str, &'static str, Node<'static>)> {
    let mut fields = Fields::of(node.clone()).ok()?;
    // A card for both versions has both spellings, and the 1.0 one counts.
    let (&(member, type_name, kind), content) =
        match SCHEMES.iter().find(|(member, ..)| fields.has(member)) {
            Some(known) => (known, fields.take(known.0).ok()??),
            None => {
                let given = fields.take_text("type")?;
                (SCHEMES.iter().find(|known| same_name(&given, known.1))?, Node::Object(fields))
            }
        };
    Some((member, type_name, Normaliser::owning(host).value(kind, Some(content)).ok()?))
}

/// What a [`SecurityScheme`] in a tree asks of a caller.
#[allow(missing_docs)]
pub enum Demand {
    ApiKey(Owned<Tree, ApiKeySecurityScheme>),
    Http(Owned<Tree, HttpAuthSecurityScheme>),
    AccessToken,
    Certificate,
}

impl View<'_, Tree, SecurityScheme> {
    /// `None` for a scheme that is not recognised.
    pub fn demand(self, host: &dyn Host) -> Option<Demand> {
        Some(match known_scheme(host, self.0)? {
            (_, "apiKey", key) => Demand::ApiKey(Owned(key)),
            (_, "http", http) => Demand::Http(Owned(http)),
            (_, "mutualTLS", _) => Demand::Certificate,
            _ => Demand::AccessToken,
        })
    }
}

model! {
    /// A key in a header, query parameter or cookie.
    pub struct ApiKeySecurityScheme {
        always {
            /// Where the key goes.
            location: ApiKeyLocation,
            /// The name of the header, parameter or cookie.
            name: String,
        }
        if_set {
            /// A description for people.
            description: Option<String>,
        }
        prepare in_is_location
    }
}

fn in_is_location(scheme: &mut Fields, _: &dyn Host) -> Result<(), Invalid> {
    scheme.alias("in", "location");
    Ok(())
}

/// Where an API key goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ApiKeyLocation {
    /// A request header.
    Header,
    /// A query parameter.
    Query,
    /// A cookie.
    Cookie,
}

impl Model for ApiKeyLocation {
    const KIND: Kind = Kind::Custom(|_, given| {
        let given = given.ok_or_else(|| Invalid::new("is required"))?;
        ["header", "query", "cookie"]
            .into_iter()
            .find(|name| given.as_str().is_some_and(|given| same_name(given, name)))
            .map(Node::text)
            .ok_or_else(|| Invalid::new("must be header, query or cookie"))
    });

    fn from_normal(node: Node) -> Option<Self> {
        Some(match node.as_str()? {
            "header" => Self::Header,
            "query" => Self::Query,
            _ => Self::Cookie,
        })
    }
}

model! {
    /// Authentication by the `Authorization` header.
    pub struct HttpAuthSecurityScheme {
        always {
            /// The HTTP scheme, such as `Bearer` or `Basic`.
            scheme: String,
        }
        if_set {
            /// A description for people.
            description: Option<String>,
            /// A hint at a bearer token's format, such as `JWT`.
            bearer_format: Option<String>,
        }
    }
}

model! {
    /// Authentication by OAuth 2.0 access token.
    pub struct OAuth2SecurityScheme {
        always {
            /// How a token is obtained.
            flows: OAuthFlows,
        }
        if_set {
            /// A description for people.
            description: Option<String>,
            /// The authorisation server's metadata (RFC 8414).
            oauth2_metadata_url: Option<String>,
        }
    }
}

model! {
    /// Authentication by OpenID Connect.
    pub struct OpenIdConnectSecurityScheme {
        always {
            /// The provider's discovery document.
            open_id_connect_url: String,
        }
        if_set {
            /// A description for people.
            description: Option<String>,
        }
    }
}

model! {
    /// Authentication by client certificate.
    #[derive(Default)]
    pub struct MutualTlsSecurityScheme {
        always {}
        if_set {
            /// A description for people.
            description: Option<String>,
        }
    }
}

/// The one OAuth flow that a scheme offers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum OAuthFlows {
    /// A person signs in through a browser.
    AuthorizationCode(OAuthFlow),
    /// A program signs in as itself.
    ClientCredentials(OAuthFlow),
    /// A person signs in on another device.
    DeviceCode(OAuthFlow),
    /// Deprecated by the specification.
    Implicit(OAuthFlow),
    /// Deprecated by the specification.
    Password(OAuthFlow),
}

/// OpenAPI lets a scheme list several flows; the first of this order is kept.
const FLOWS: [&str; 5] =
    ["authorizationCode", "clientCredentials", "deviceCode", "implicit", "password"];

impl Model for OAuthFlows {
    const KIND: Kind = Kind::Custom(|normaliser, given| {
        let mut fields = Fields::of(given.ok_or_else(|| Invalid::new("is required"))?)?;
        let name = FLOWS.into_iter().find(|name| fields.has(name));
        let name =
            name.ok_or_else(|| Invalid::new("must hold a flow, such as authorizationCode"))?;
        Ok(Node::wrap(name, normaliser.member(&mut fields, name, &OAuthFlow::KIND)?))
    });

    fn from_normal(node: Node) -> Option<Self> {
        let (name, flow) = Fields::of(node).ok()?.0.pop()?;
        let variants = [
            Self::AuthorizationCode,
            Self::ClientCredentials,
            Self::DeviceCode,
            Self::Implicit,
            Self::Password,
        ];
        let (_, variant) = FLOWS.into_iter().zip(variants).find(|(known, _)| *known == name)?;
        OAuthFlow::from_normal(flow).map(variant)
    }
}

model! {
    /// The endpoints and scopes of an OAuth flow. Each flow uses the endpoints that it needs.
    pub struct OAuthFlow {
        always {
            /// The scopes on offer, each with a description.
            scopes: BTreeMap<String, String>,
        }
        if_set {
            /// Where a person signs in.
            authorization_url: Option<String>,
            /// Where a device code is issued.
            device_authorization_url: Option<String>,
            /// Where tokens are issued.
            token_url: Option<String>,
            /// Where tokens are refreshed.
            refresh_url: Option<String>,
            /// Whether the authorization code flow needs PKCE.
            pkce_required: bool,
        }
    }
}

model! {
    /// Schemes that must all be satisfied together.
    pub struct SecurityRequirement {
        always {
            /// The scopes needed under each scheme's name.
            schemes: BTreeMap<String, StringList>,
        }
        if_set {}
        prepare wrap_open_api_requirement
    }
}

/// OpenAPI writes `{"oauth": ["read"]}`, with no `schemes` around it.
fn wrap_open_api_requirement(requirement: &mut Fields, _: &dyn Host) -> Result<(), Invalid> {
    if !matches!(requirement.peek("schemes"), Some(Node::Object(_))) {
        let mut schemes = core::mem::take(requirement);
        schemes.0.retain(|(name, scopes)| name != "schemes" || !scopes.is_null());
        requirement.add("schemes", Node::Object(schemes));
    }
    Ok(())
}

/// The scopes that a requirement needs under one scheme.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StringList {
    /// The scopes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub list: Vec<String>,
}

impl From<Vec<String>> for StringList {
    fn from(list: Vec<String>) -> Self {
        Self { list }
    }
}

impl Model for StringList {
    const KIND: Kind = Kind::Custom(|normaliser, given| {
        let list = match given {
            Some(Node::Object(mut fields)) => {
                normaliser.member(&mut fields, "list", &<Vec<String>>::KIND)?
            }
            bare => normaliser.value(&<Vec<String>>::KIND, bare)?,
        };
        Ok(if list.is_empty() { Node::Object(Fields::default()) } else { Node::wrap("list", list) })
    });

    fn from_normal(node: Node) -> Option<Self> {
        Some(Self { list: crate::json::Members::of(node)?.next("list")? })
    }
}

deserialize_by_decode!(SecurityScheme);
