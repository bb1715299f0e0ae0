//! 401 and 403, with what the caller has to do about them.

use super::authenticate;
use crate::auth::{Auth, Identity, place::Kind};
use crate::command::Responder;
use crate::host::Hosted;
use a2a_edge_core::{Error, ErrorKind, http::Response};

const CHALLENGE: &str = "WWW-Authenticate";

/// An error, and a header that goes with it.
pub(crate) struct Refusal {
    pub(crate) error: Error,
    pub(crate) header: Option<(&'static str, String)>,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error, header: None }
    }
}

impl Refusal {
    pub(crate) fn respond(self, mut responder: Responder) -> Response {
        self.header.into_iter().for_each(|(name, value)| responder.headers.set(name, value));
        responder.error(&self.error)
    }

    /// `reasons` say what is wrong with the credentials that were presented, if any were.
    pub(crate) fn unauthenticated(hosted: &Hosted, reasons: &[String]) -> Self {
        let ways = &hosted.access.ways_in;
        let message = match reasons {
            [] => format!("Send {}", distinct(ways.iter().map(describe), ", or ")),
            _ => reasons.join(". "),
        };
        let challenges = authenticate::schemes(ways).map(|scheme| match &scheme.place.0 {
            Kind::Bearer if reasons.is_empty() => "Bearer".into(),
            Kind::Bearer => r#"Bearer error="invalid_token""#.into(),
            Kind::Basic => {
                format!(r#"Basic realm={}, charset="UTF-8""#, quoted(&hosted.settings.id))
            }
            Kind::Header(name) => format!(r#"ApiKey in="header", name={}"#, quoted(name)),
            Kind::Query(name) => format!(r#"ApiKey in="query", name={}"#, quoted(name)),
            Kind::Cookie(name) => format!(r#"ApiKey in="cookie", name={}"#, quoted(name)),
            Kind::Certificate => "MutualTLS".into(),
        });
        let header = Some((CHALLENGE, distinct(challenges, ", ")));
        Self { error: Error::new(ErrorKind::Unauthenticated, message), header }
    }

    /// `None` if `identity` has all the scopes that this `thing` needs.
    pub(super) fn for_scopes(identity: &Identity, needed: &[String], thing: &str) -> Option<Self> {
        let missing = distinct(needed.iter().filter(|it| !identity.has_scope(it)).cloned(), " ");
        (!missing.is_empty()).then(|| {
            let message = format!("This {thing} needs a scope that you lack: {missing}");
            let needed = quoted(&distinct(needed.iter().cloned(), " "));
            let challenge = format!(r#"Bearer error="insufficient_scope", scope={needed}"#);
            let error = Error::new(ErrorKind::PermissionDenied, message);
            Self { error, header: Some((CHALLENGE, challenge)) }
        })
    }
}

fn describe(way: &Auth) -> String {
    distinct(way.schemes.iter().map(|scheme| scheme.place.describe()), " and ")
}

fn distinct(items: impl Iterator<Item = String>, separator: &str) -> String {
    let mut kept = Vec::new();
    for item in items {
        if !item.is_empty() && !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept.join(separator)
}

/// Drops what a header's quoted string cannot hold.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace(|it| !matches!(it, ' '..='~') || matches!(it, '"' | '\\'), ""))
}
