use super::{Arrival, Auth, Authenticator, Identity, Place};
use crate::base::platform::Platform;
use crate::base::{self, Caller, Failure, secrets};
use a2a_edge_core::http::{self, Headers, Request};
use a2a_edge_core::{Error, ErrorKind};
use futures::future::LocalBoxFuture;
use serde_json::json;
use std::{rc::Rc, time::Duration};

const TIMEOUT: Duration = Duration::from_secs(10);

/// What a [custom authenticator](Auth::custom) is asked about.
pub struct Credential {
    value: String,
    request: Request,
    platform: Rc<dyn Platform>,
}

impl Credential {
    /// What was presented at the authenticator's [`Place`]. Never empty.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The request's method.
    pub fn method(&self) -> &str {
        &self.request.method
    }

    /// The request's URL.
    pub fn url(&self) -> &str {
        &self.request.url
    }

    /// The request's headers.
    pub fn headers(&self) -> &Headers {
        &self.request.headers
    }

    /// A Worker secret. The failure for a missing one says what to set.
    pub fn secret(&self, name: &str) -> base::Result<String> {
        secrets::read(&*self.platform, name).map_err(Failure::public)
    }
}

impl Auth {
    /// Has `authenticate` say whose the credential at `place` is; `None` refuses it with 401.
    ///
    /// If it fails, or takes more than ten seconds, the call is refused with 503 and the cause is
    /// logged.
    pub fn custom(
        place: Place,
        authenticate: impl AsyncFn(Credential) -> base::Result<Option<Identity>> + 'static,
    ) -> Self {
        Self::of(place, Custom(authenticate))
    }
}

struct Custom<F>(F);

impl<F: AsyncFn(Credential) -> base::Result<Option<Identity>>> Authenticator for Custom<F> {
    fn gives_tenants(&self) -> bool {
        true
    }

    fn may_give(&self, caller: &Caller, _: &str) -> bool {
        !caller.is_anonymous()
    }

    fn authenticate<'a>(
        &'a self,
        value: &'a str,
        &Arrival { platform, request, .. }: &'a Arrival,
    ) -> LocalBoxFuture<'a, Result<Identity, Error>> {
        let credential = Credential {
            value: value.into(),
            request: request.clone(),
            platform: platform.clone(),
        };
        Box::pin(async move {
            let answer = http::within(&**platform, TIMEOUT, self.0(credential)).await;
            let answer = answer.unwrap_or_else(|| Err(Failure::new("it took too long")));
            let identity = answer.map_err(|failure| unavailable(&**platform, &failure))?;
            let refusal = || Error::new(ErrorKind::Unauthenticated, "The credential is not valid");
            identity.filter(|identity| !identity.caller.is_anonymous()).ok_or_else(refusal)
        })
    }
}

fn unavailable(platform: &dyn Platform, failure: &Failure) -> Error {
    let cause = failure.to_string();
    platform.log(json!({ "event": "authenticator_failed", "detail": cause }));
    let told = if failure.public_message() == cause { &cause } else { "Try again" };
    Error::new(ErrorKind::Unavailable, format!("The credential cannot be checked. {told}"))
}
