//! Who may call an agent. Each declaration is both published in the card and enforced.
//!
//! ```
//! # use a2a_edge_server::*;
//! use a2a_edge_server::auth::{Auth, Identity, Jwt, Keys, Place};
//!
//! # fn declare(hotels: Hosted) -> Hosted {
//! let planner = Identity::from("planner").with_scopes(["hotels:book"]);
//! hotels
//!     .auth(Keys::new(Place::header("X-API-Key")).key(planner, "PLANNER_KEY"))
//!     .auth(Auth::from(Jwt::new("https://login.example", "https://hotels.example")).scopes(["a2a"]))
//! # }
//! ```

mod certificates;
mod custom;
mod identity;
mod jwt;
mod keys;
pub(crate) mod place;
pub(crate) mod signing;
mod skill;

pub use certificates::Certificates;
pub use custom::Credential;
pub use identity::Identity;
pub use jwt::Jwt;
pub use keys::Keys;
pub use place::Place;

use crate::base::Caller;
use crate::base::platform::Platform;
use crate::base::url::Url;
use a2a_edge_core::http::Request;
use a2a_edge_core::{Error, SecurityScheme};
use futures::future::LocalBoxFuture;
use std::rc::Rc;

/// One way in, for [`Hosted::auth`](crate::Hosted::auth): schemes that must all be met.
///
/// [`Keys`], [`Jwt`] and [`Certificates`] each convert into one.
#[derive(Clone)]
#[must_use]
pub struct Auth {
    pub(crate) schemes: Vec<Scheme>,
}

#[derive(Clone)]
pub(crate) struct Scheme {
    pub(crate) name: String,
    pub(crate) place: Place,
    pub(crate) published: SecurityScheme,
    pub(crate) scopes: Vec<String>,
    pub(crate) authenticator: Rc<dyn Authenticator>,
}

/// A request, before its body is read.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<'a> {
    pub(crate) platform: &'a Rc<dyn Platform>,
    pub(crate) request: &'a Request,
    pub(crate) url: &'a Url,
}

/// Decides whose a credential is. Behind a trait, so that a Worker links only the kinds it uses.
pub(crate) trait Authenticator {
    /// What the operator has to mend before anyone is let in.
    fn problem(&self, _: &dyn Platform) -> Option<String> {
        None
    }

    fn gives_tenants(&self) -> bool;

    /// Whether a credential can be this caller's, under this tenant or, if it is empty, under none.
    fn may_give(&self, caller: &Caller, tenant: &str) -> bool;

    /// Who vouches for its callers, if it is not the operator who names them.
    fn issuer(&self) -> Option<String> {
        None
    }

    /// Whether this is one of its static keys.
    fn has_key(&self, _key: &str, _: &dyn Platform) -> bool {
        false
    }

    /// An error of the kind `Unauthenticated` leaves other ways in open. Any other is final.
    fn authenticate<'a>(
        &'a self,
        credential: &'a str,
        arrival: &'a Arrival,
    ) -> LocalBoxFuture<'a, Result<Identity, Error>>;
}

impl Auth {
    /// Also lets in callers who present no credential. A wrong credential is still refused.
    pub fn anonymous() -> Self {
        Self { schemes: Vec::new() }
    }

    /// Requires `other` as well. The first scheme says who the caller is, and gives the scopes,
    /// tenants and claims; later ones only have to be met.
    pub fn and(mut self, other: impl Into<Auth>) -> Self {
        self.schemes.extend(other.into().schemes);
        self
    }

    /// Requires these scopes of the latest scheme's credential, on every call.
    pub fn scopes(mut self, scopes: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        if let Some(scheme) = self.schemes.last_mut() {
            scheme.scopes = split_scopes(scopes);
        }
        self
    }

    /// Sets the latest scheme's name in the card. By default it is named after its kind.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        if let Some(scheme) = self.schemes.last_mut() {
            scheme.name = name.into();
        }
        self
    }

    fn of(place: Place, authenticator: impl Authenticator + 'static) -> Self {
        let (name, published) = place.publish();
        Self::published_as(name, published, place, authenticator)
    }

    fn published_as(
        name: &str,
        published: SecurityScheme,
        place: Place,
        authenticator: impl Authenticator + 'static,
    ) -> Self {
        let (name, scopes, authenticator) = (name.into(), Vec::new(), Rc::new(authenticator));
        Self { schemes: vec![Scheme { name, place, published, scopes, authenticator }] }
    }

    pub(crate) fn is_anonymous(&self) -> bool {
        self.schemes.is_empty()
    }

    pub(crate) fn gives_tenants(&self) -> bool {
        self.schemes.first().is_some_and(|scheme| scheme.authenticator.gives_tenants())
    }
}

/// OAuth writes several scopes as one string, with spaces between.
fn split_scopes(scopes: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut split = Vec::new();
    for text in scopes {
        split.extend(text.as_ref().split_whitespace().map(String::from));
    }
    split
}
