use crate::json::{Decode, Fields, Invalid, Node, same_name};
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

impl Decode for SecurityScheme {
    fn decode(node: Node) -> Result<Self, Invalid> {
        Ok(known_scheme(node.clone()).unwrap_or_else(|| Self::Unrecognised(node.into_value())))
    }
}

fn known_scheme(node: Node) -> Option<SecurityScheme> {
    type Read = fn(Node) -> Result<SecurityScheme, Invalid>;
    let kinds: [(&str, &str, Read); 5] = [
        ("apiKeySecurityScheme", "apiKey", |n| Decode::decode(n).map(SecurityScheme::ApiKey)),
        ("httpAuthSecurityScheme", "http", |n| Decode::decode(n).map(SecurityScheme::Http)),
        ("oauth2SecurityScheme", "oauth2", |n| Decode::decode(n).map(SecurityScheme::OAuth2)),
        ("openIdConnectSecurityScheme", "openIdConnect", |n| {
            Decode::decode(n).map(SecurityScheme::OpenIdConnect)
        }),
        ("mtlsSecurityScheme", "mutualTLS", |n| Decode::decode(n).map(SecurityScheme::MutualTls)),
    ];
    let mut fields = Fields::of(node).ok()?;
    // A card for both versions has both spellings, and the 1.0 one counts.
    if let Some((member, _, read)) = kinds.iter().find(|(member, ..)| fields.has(member)) {
        return read(fields.take(member).ok()??).ok();
    }
    let open_api_type: String = fields.get("type").ok()?;
    let (.., read) = kinds.iter().find(|(_, type_name, _)| same_name(&open_api_type, type_name))?;
    read(Node::Object(fields)).ok()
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

fn in_is_location(scheme: &mut Fields) -> Result<(), Invalid> {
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

impl Decode for ApiKeyLocation {
    fn decode(node: Node) -> Result<Self, Invalid> {
        [("header", Self::Header), ("query", Self::Query), ("cookie", Self::Cookie)]
            .into_iter()
            .find(|(name, _)| node.as_str().is_some_and(|given| same_name(given, name)))
            .map(|(_, location)| location)
            .ok_or_else(|| Invalid::new("must be header, query or cookie"))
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

impl Decode for OAuthFlows {
    /// OpenAPI lets a scheme list several flows; the first of this order is kept.
    fn decode(node: Node) -> Result<Self, Invalid> {
        type Wrap = fn(OAuthFlow) -> OAuthFlows;
        let kinds: [(&str, Wrap); 5] = [
            ("authorizationCode", Self::AuthorizationCode),
            ("clientCredentials", Self::ClientCredentials),
            ("deviceCode", Self::DeviceCode),
            ("implicit", Self::Implicit),
            ("password", Self::Password),
        ];
        let mut fields = Fields::of(node)?;
        match kinds.into_iter().find(|(name, _)| fields.has(name)) {
            Some((name, wrap)) => fields.get(name).map(wrap),
            None => Err(Invalid::new("must hold a flow, such as authorizationCode")),
        }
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
fn wrap_open_api_requirement(requirement: &mut Fields) -> Result<(), Invalid> {
    if !matches!(requirement.peek("schemes"), Some(Node::Object(_))) {
        let mut schemes = core::mem::take(requirement);
        schemes.0.retain(|(name, scopes)| name != "schemes" || *scopes != Node::Null);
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

impl Decode for StringList {
    fn decode(node: Node) -> Result<Self, Invalid> {
        match node {
            Node::Object(mut fields) => fields.get("list"),
            list => Vec::decode(list),
        }
        .map(Self::from)
    }

    fn absent() -> Result<Self, Invalid> {
        Ok(Self::default())
    }
}

deserialize_by_decode!(SecurityScheme);
