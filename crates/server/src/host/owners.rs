//! Whom the application means when it names a caller, judged by the agent's ways in.

use super::access::Access;
use crate::auth::{Auth, Authenticator};
use crate::base::Caller;

impl Access {
    /// The schemes that say who a caller is.
    fn identifiers(&self) -> impl Iterator<Item = &dyn Authenticator> {
        self.ways_in.iter().filter_map(|way| Some(&*way.schemes.first()?.authenticator))
    }

    fn may_give(&self, caller: &Caller, tenant: &str) -> bool {
        let is_open = self.ways_in.is_empty() || self.ways_in.iter().any(Auth::is_anonymous);
        (caller.is_anonymous() && is_open && tenant.is_empty())
            || self.identifiers().any(|scheme| scheme.may_give(caller, tenant))
    }

    /// The issuers that could have given a name that came without one.
    fn issuers_for(&self, caller: &Caller) -> Vec<String> {
        let is_bare = caller.name().is_some() && caller.issuer().is_none();
        let mut issuers = Vec::new();
        for issuer in self.identifiers().filter(|_| is_bare).filter_map(Authenticator::issuer) {
            issuers.extend((!issuers.contains(&issuer)).then_some(issuer));
        }
        issuers
    }

    /// A name alone means the one issuer's, unless the operator has given that name too.
    pub(crate) fn meant_by(&self, caller: &Caller, tenant: &str) -> Caller {
        match self.issuers_for(caller).as_slice() {
            [issuer] if !self.may_give(caller, tenant) => Caller::issued(issuer, &caller.subject),
            _ => caller.clone(),
        }
    }

    /// For a caller who has nothing stored: why somebody else was probably meant.
    pub(crate) fn doubt_about(&self, caller: &Caller, tenant: &str) -> Option<String> {
        let issuers = self.issuers_for(caller).join(", ");
        let advice = if !issuers.is_empty() {
            format!(
                "If the caller signs in with a token or a certificate, give its issuer too: {issuers}"
            )
        } else if self.may_give(caller, tenant) {
            return None;
        } else if caller.is_anonymous() {
            "No caller was named, and this agent has no anonymous ones".into()
        } else if tenant.is_empty() && self.has_tenants() {
            "This agent stores tasks by tenant, so give the tenant too".into()
        } else {
            "None of this agent's schemes gives that name, issuer and tenant".into()
        };
        Some(format!("Nothing is stored for this caller, so nothing was erased. {advice}"))
    }
}
