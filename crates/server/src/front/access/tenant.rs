use crate::auth::Identity;
use crate::host::Hosted;
use a2a_edge_core::{Error, ErrorKind};

/// The tenant that a call is under, or the empty string for none.
pub(crate) fn choose_tenant(
    hosted: &Hosted,
    identity: &Identity,
    named: Option<&str>,
    is_for_card: bool,
) -> Result<String, Error> {
    match (named, identity.tenants()) {
        (Some(named), allowed) if allowed.iter().any(|it| it == named) => Ok(named.into()),
        (Some(_), _) if !hosted.access.has_tenants() => {
            Err(Error::invalid_params("tenant", "must be unset: this agent has no tenants"))
        }
        // The same words whether or not such a tenant exists.
        (Some(named), _) => {
            let message = format!("You may not use the tenant \"{named:.100}\"");
            Err(Error::new(ErrorKind::PermissionDenied, message))
        }
        (None, [only]) => Ok(only.clone()),
        (None, []) => Ok(String::new()),
        // That card is where a caller learns of their tenants.
        (None, _) if is_for_card => Ok(String::new()),
        (None, several) => {
            let problem = format!("is required, as one of {:.500}", several.join(", "));
            Err(Error::invalid_params("tenant", &problem))
        }
    }
}
