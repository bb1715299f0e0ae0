use super::Arrival;
use a2a_edge_core::{
    ApiKeyLocation, ApiKeySecurityScheme, HttpAuthSecurityScheme, MutualTlsSecurityScheme,
    SecurityScheme,
};
use base64::{Engine, engine::general_purpose::STANDARD};

/// Where a request carries a credential. It is looked for there and nowhere else.
#[derive(Clone, Debug, PartialEq)]
pub struct Place(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Bearer,
    Basic,
    Header(String),
    Query(String),
    Cookie(String),
    Certificate,
}

impl Place {
    /// `Authorization: Bearer`.
    pub fn bearer() -> Self {
        Self(Kind::Bearer)
    }

    /// `Authorization: Basic`. The credential is `user:password`, decoded.
    pub fn basic() -> Self {
        Self(Kind::Basic)
    }

    /// An API key in this header.
    pub fn header(name: &str) -> Self {
        Self(Kind::Header(name.trim().into()))
    }

    /// An API key in this query parameter. URLs end up in logs, so prefer a header.
    pub fn query(name: &str) -> Self {
        Self(Kind::Query(name.trim().into()))
    }

    /// An API key in this cookie. Pages of other origins can use it only if they are
    /// [listed](crate::Hosted::origins).
    pub fn cookie(name: &str) -> Self {
        Self(Kind::Cookie(name.trim().into()))
    }

    /// The scheme in the card, and its usual name.
    pub(crate) fn publish(&self) -> (&'static str, SecurityScheme) {
        let http = |scheme| SecurityScheme::Http(HttpAuthSecurityScheme::new(scheme));
        let key = |location, name: &String| {
            ("apiKey", SecurityScheme::ApiKey(ApiKeySecurityScheme::new(location, name)))
        };
        match &self.0 {
            Kind::Bearer => ("bearer", http("Bearer")),
            Kind::Basic => ("basic", http("Basic")),
            Kind::Header(name) => key(ApiKeyLocation::Header, name),
            Kind::Query(name) => key(ApiKeyLocation::Query, name),
            Kind::Cookie(name) => key(ApiKeyLocation::Cookie, name),
            Kind::Certificate => {
                ("mutualTls", SecurityScheme::MutualTls(MutualTlsSecurityScheme::new()))
            }
        }
    }

    /// How to present a credential, in words that follow "Send".
    pub(crate) fn describe(&self) -> String {
        match &self.0 {
            Kind::Bearer => "a key or token as Authorization: Bearer".into(),
            Kind::Basic => "a user name and password as Authorization: Basic".into(),
            Kind::Header(name) => format!("a key in the header {name}"),
            Kind::Query(name) => format!("a key in the query parameter {name}"),
            Kind::Cookie(name) => format!("a key in the cookie {name}"),
            Kind::Certificate => "a client certificate".into(),
        }
    }

    /// `None` if nothing is presented. What is presented and unreadable is empty, and so refused.
    pub(crate) fn read(&self, arrival: &Arrival) -> Option<String> {
        let headers = &arrival.request.headers;
        let authorization = |expected: &str| {
            let header = headers.get("authorization")?.trim();
            let (scheme, credential) = header.split_once(' ').unwrap_or((header, ""));
            scheme.eq_ignore_ascii_case(expected).then(|| credential.trim())
        };
        match &self.0 {
            Kind::Bearer => authorization("bearer").map(Into::into),
            Kind::Basic => authorization("basic").map(|encoded| {
                let bytes = STANDARD.decode(encoded).unwrap_or_default();
                String::from_utf8(bytes).unwrap_or_default()
            }),
            Kind::Header(name) => headers.get(name).map(|key| key.trim().into()),
            Kind::Query(name) => {
                let (_, key) = arrival.url.query_pairs().find(|(given, _)| given == name)?;
                // Keys are often base64, and an unescaped `+` arrives as a space.
                Some(key.replace(' ', "+"))
            }
            Kind::Cookie(name) => headers.get("cookie")?.split(';').find_map(|cookie| {
                let (given, key) = cookie.split_once('=')?;
                (given.trim() == name).then(|| key.trim().trim_matches('"').into())
            }),
            Kind::Certificate => arrival.platform.client_certificate().map(|it| it.subject),
        }
    }

    /// Whether a browser may have added the credential by itself, on behalf of any page.
    pub(crate) fn may_be_ambient(&self, arrival: &Arrival) -> bool {
        let headers = &arrival.request.headers;
        // After a preflight, a browser adds its remembered password only for listed origins.
        let was_preflighted = || {
            headers.get(a2a_edge_core::wire::VERSION_HEADER).is_some()
                || headers.media_type().is_some_and(|given| given.ends_with("json"))
        };
        match self.0 {
            Kind::Cookie(_) | Kind::Certificate => true,
            Kind::Basic => !was_preflighted(),
            Kind::Bearer | Kind::Header(_) | Kind::Query(_) => false,
        }
    }
}
