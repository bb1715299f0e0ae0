use crate::base::Caller;
use a2a_edge_core::Metadata;

/// A caller, with what their credential allows. Only the caller decides where tasks are stored, so
/// the rest can change freely.
///
/// A name converts into the identity of [`Caller::named`], with no scopes and no tenants.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub(crate) caller: Caller,
    pub(crate) scopes: Vec<String>,
    pub(crate) tenants: Vec<String>,
    pub(crate) claims: Metadata,
}

impl Identity {
    /// Sets the scopes that the caller holds.
    #[must_use]
    pub fn with_scopes(mut self, scopes: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.scopes = super::split_scopes(scopes);
        self
    }

    /// Sets the tenants that the caller may use. With one, a call need not name it.
    #[must_use]
    pub fn with_tenants(mut self, tenants: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.tenants = tenants.into_iter().map(Into::into).collect();
        self.tenants.retain(|tenant| !tenant.is_empty());
        self.tenants.sort_unstable();
        self.tenants.dedup();
        self
    }

    /// Sets facts for the agent to read. They are stored beside each message, so hold no secret.
    #[must_use]
    pub fn with_claims(mut self, claims: Metadata) -> Self {
        self.claims = claims;
        self
    }

    pub(super) fn is(&self, caller: &Caller, tenant: &str) -> bool {
        let is_under = |own: &String| own == tenant;
        self.caller == *caller
            && (self.tenants.iter().any(is_under) || (self.tenants.is_empty() && tenant.is_empty()))
    }

    /// Who it is.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// The scopes that the caller holds.
    pub fn scopes(&self) -> &[String] {
        &self.scopes
    }

    /// Whether the caller holds this scope.
    pub fn has_scope(&self, scope: &str) -> bool {
        self.scopes.iter().any(|held| held == scope)
    }

    /// The tenants that the caller may use.
    pub fn tenants(&self) -> &[String] {
        &self.tenants
    }

    /// An access token's claims, or what [`with_claims`](Self::with_claims) was given.
    pub fn claims(&self) -> &Metadata {
        &self.claims
    }
}

impl From<Caller> for Identity {
    fn from(caller: Caller) -> Self {
        Self { caller, scopes: Vec::new(), tenants: Vec::new(), claims: Metadata::new() }
    }
}

impl From<&str> for Identity {
    fn from(name: &str) -> Self {
        Caller::named(name).into()
    }
}
