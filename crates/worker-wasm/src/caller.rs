//! Callers and identities, as plain objects.

use a2a_edge_core::Metadata;
use a2a_edge_worker::{Caller, auth::Identity};
use serde::{Deserialize, Serialize};

/// Other members are let through, so that an identity can stand for its caller.
#[derive(Serialize, Deserialize)]
pub(crate) struct CallerFacts {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    issuer: Option<String>,
}

impl CallerFacts {
    pub(crate) fn of(caller: &Caller) -> Self {
        Self { name: caller.name().map(Into::into), issuer: caller.issuer().map(Into::into) }
    }
}

impl From<CallerFacts> for Caller {
    fn from(CallerFacts { name, issuer }: CallerFacts) -> Self {
        name.map_or_else(Self::anonymous, |name| Self::issued(issuer.unwrap_or_default(), name))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct IdentityFacts {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    issuer: Option<String>,
    #[serde(default)]
    scopes: Vec<String>,
    #[serde(default)]
    tenants: Vec<String>,
    #[serde(default)]
    claims: Metadata,
}

impl IdentityFacts {
    pub(crate) fn of(identity: &Identity) -> Self {
        let CallerFacts { name, issuer } = CallerFacts::of(identity.caller());
        let (scopes, tenants) = (identity.scopes().into(), identity.tenants().into());
        Self { name, issuer, scopes, tenants, claims: identity.claims().clone() }
    }
}

impl From<IdentityFacts> for Identity {
    fn from(IdentityFacts { name, issuer, scopes, tenants, claims }: IdentityFacts) -> Self {
        let identity = Self::from(Caller::from(CallerFacts { name, issuer }));
        identity.with_scopes(scopes).with_tenants(tenants).with_claims(claims)
    }
}
