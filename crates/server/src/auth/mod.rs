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
mod challenge;
mod custom;
mod gate;
mod identity;
mod jwt;
mod keys;
mod place;
mod publish;
mod skills;
mod tenant;

pub use certificates::Certificates;
pub use custom::Credential;
pub use identity::Identity;
pub use jwt::Jwt;
pub use keys::Keys;
pub use place::Place;

pub(crate) use challenge::Refusal;
pub(crate) use gate::{Arrival, authenticate};
pub(crate) use publish::publish;
pub(crate) use skills::permit_message;
pub(crate) use tenant::choose_tenant;

use crate::platform::Platform;
use a2a_edge_core::{Error, SecurityScheme};
use futures::future::LocalBoxFuture;
use std::rc::Rc;

/// One way in, for [`Hosted::auth`](crate::Hosted::auth): schemes that must all be met.
///
/// [`Keys`], [`Jwt`] and [`Certificates`] each convert into one.
#[derive(Clone)]
#[must_use]
pub struct Auth {
    schemes: Vec<Scheme>,
}

#[derive(Clone)]
struct Scheme {
    name: String,
    place: Place,
    published: SecurityScheme,
    scopes: Vec<String>,
    judge: Rc<dyn Judge>,
}

/// Decides whose a credential is. Behind a trait, so that a Worker links only the kinds it uses.
trait Judge {
    /// What the operator has to mend before anyone is let in.
    fn problem(&self, _: &dyn Platform) -> Option<String> {
        None
    }

    fn gives_tenants(&self) -> bool;

    /// An error of the kind `Unauthenticated` leaves other ways in open. Any other is final.
    fn judge<'a>(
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

    fn of(place: Place, judge: impl Judge + 'static) -> Self {
        let (name, published) = place.publish();
        Self::published_as(name, published, place, judge)
    }

    fn published_as(
        name: &str,
        published: SecurityScheme,
        place: Place,
        judge: impl Judge + 'static,
    ) -> Self {
        let (name, scopes, judge) = (name.into(), Vec::new(), Rc::new(judge));
        Self { schemes: vec![Scheme { name, place, published, scopes, judge }] }
    }

    pub(crate) fn is_anonymous(&self) -> bool {
        self.schemes.is_empty()
    }

    pub(crate) fn gives_tenants(&self) -> bool {
        self.schemes.first().is_some_and(|scheme| scheme.judge.gives_tenants())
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
