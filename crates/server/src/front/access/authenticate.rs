//! From a request to its caller. Any one requirement lets a caller in, if all its schemes are met.

use super::{Refusal, count_authentication};
use crate::auth::{Arrival, Auth, Identity, Scheme};
use crate::base::{Caller, secrets};
use crate::host::Hosted;
use a2a_edge_core::{Error, ErrorKind};

/// Why a requirement is not met.
enum Shortfall {
    Absent,
    Invalid(String),
    Forbidden(Refusal),
}

pub(crate) async fn authenticate(
    hosted: &Hosted,
    arrival: &Arrival<'_>,
) -> Result<Identity, Refusal> {
    let identity = identify(hosted, arrival).await;
    if has_credential(&hosted.access.ways_in, arrival) {
        let has_failed =
            identity.as_ref().is_err_and(|it| it.error.kind() == ErrorKind::Unauthenticated);
        count_authentication(hosted, arrival, has_failed).await?;
    }
    identity
}

fn has_credential(ways: &[Auth], arrival: &Arrival) -> bool {
    schemes(ways).any(|scheme| scheme.place.read(arrival).is_some())
}

async fn identify(hosted: &Hosted, arrival: &Arrival<'_>) -> Result<Identity, Refusal> {
    let (ways, platform) = (&hosted.access.ways_in, &**arrival.platform);
    if let Some(problem) = schemes(ways).find_map(|scheme| scheme.authenticator.problem(platform)) {
        return Err(secrets::misconfigured(platform, &problem).into());
    }
    let (mut reasons, mut forbidden) = (Vec::new(), None);
    for way in ways.iter().filter(|way| !way.is_anonymous()) {
        match meet(hosted, way, arrival).await? {
            Ok(identity) => return Ok(identity),
            Err(Shortfall::Forbidden(refusal)) => drop(forbidden.get_or_insert(refusal)),
            Err(Shortfall::Invalid(reason)) if !reasons.contains(&reason) => reasons.push(reason),
            Err(_) => {}
        }
    }
    let is_open = ways.is_empty() || ways.iter().any(Auth::is_anonymous);
    // Whoever presents a credential means to be someone, and must not become no one unawares.
    if is_open && !has_credential(ways, arrival) {
        return Ok(Caller::anonymous().into());
    }
    Err(forbidden.unwrap_or_else(|| Refusal::unauthenticated(hosted, &reasons)))
}

pub(super) fn schemes(ways: &[Auth]) -> impl Iterator<Item = &Scheme> {
    ways.iter().flat_map(|way| &way.schemes)
}

async fn meet(
    hosted: &Hosted,
    way: &Auth,
    arrival: &Arrival<'_>,
) -> Result<Result<Identity, Shortfall>, Error> {
    let credentials = way.schemes.iter().map(|scheme| scheme.place.read(arrival));
    let Some(credentials) = credentials.collect::<Option<Vec<_>>>() else {
        return Ok(Err(Shortfall::Absent));
    };
    let (mut first, mut forbidden) = (None, None);
    for (scheme, credential) in way.schemes.iter().zip(&credentials) {
        if scheme.place.may_be_ambient(arrival) && is_from_foreign_page(hosted, arrival) {
            let message = "Pages of this origin may not call with the browser's own credentials";
            let error = Error::new(ErrorKind::PermissionDenied, message);
            return Ok(Err(Shortfall::Forbidden(error.into())));
        }
        if credential.is_empty() {
            return Ok(Err(Shortfall::Invalid("The credential is empty or unreadable".into())));
        }
        let identity = match scheme.authenticator.authenticate(credential, arrival).await {
            Ok(identity) => identity,
            Err(error) if error.kind() == ErrorKind::Unauthenticated => {
                return Ok(Err(Shortfall::Invalid(error.message().into())));
            }
            Err(error) => return Err(error),
        };
        forbidden = forbidden.or_else(|| Refusal::for_scopes(&identity, &scheme.scopes, "agent"));
        first.get_or_insert(identity);
    }
    Ok(forbidden.map_or(first.ok_or(Shortfall::Absent), |it| Err(Shortfall::Forbidden(it))))
}

/// Browsers name the origin on every request that can change anything or be read by its page. The
/// rest, such as an image's, could still use up a rate limit.
fn is_from_foreign_page(hosted: &Hosted, Arrival { request, url, .. }: &Arrival) -> bool {
    let Some(origin) = request.headers.get("origin") else {
        return matches!(request.headers.get("sec-fetch-site"), Some("cross-site" | "same-site"));
    };
    origin != url.origin() && !hosted.origins.iter().flatten().any(|listed| listed == origin)
}
