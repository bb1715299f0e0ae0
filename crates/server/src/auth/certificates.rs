use super::place::Kind;
use super::{Arrival, Auth, Authenticator, Identity, Place};
use crate::base::Caller;
use crate::base::platform::ClientCertificate;
use a2a_edge_core::{Error, ErrorKind};
use futures::future::{LocalBoxFuture, ready};

/// Mutual TLS: client certificates that Cloudflare has verified, and that are not revoked.
///
/// Names are distinguished names, exactly as `cf.tlsClientAuth` has them in `certIssuerDN` and
/// `certSubjectDN`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Certificates {
    issuer: String,
    holders: Vec<(Identity, String)>,
}

impl Certificates {
    /// Certificates from this authority. Until a [subject](Self::subject) is listed, any of them is
    /// let in, as the caller `Caller::issued("x509:<issuer>", "<subject>")`.
    pub fn issued_by(issuer: &str) -> Self {
        Self { issuer: issuer.trim().into(), holders: Vec::new() }
    }

    /// Takes a certificate with this subject as `holder`, and refuses subjects that are not listed.
    pub fn subject(mut self, holder: impl Into<Identity>, subject: &str) -> Self {
        self.holders.push((holder.into(), subject.trim().into()));
        self
    }

    fn holder_of(&self, certificate: Option<ClientCertificate>) -> Result<Identity, &'static str> {
        let certificate = certificate.filter(|it| it.is_verified).ok_or("is not verified")?;
        if certificate.is_revoked {
            return Err("is revoked");
        }
        if certificate.issuer != self.issuer {
            return Err("is from an authority that this agent does not trust");
        }
        if let Some(issuer) = Authenticator::issuer(self) {
            return Ok(Caller::issued(issuer, certificate.subject).into());
        }
        let listed = self.holders.iter().find(|(_, subject)| *subject == certificate.subject);
        listed.map(|(holder, _)| holder.clone()).ok_or("is not one that this agent lists")
    }
}

impl Authenticator for Certificates {
    fn gives_tenants(&self) -> bool {
        self.holders.iter().any(|(holder, _)| !holder.tenants.is_empty())
    }

    fn may_give(&self, caller: &Caller, tenant: &str) -> bool {
        let is_issued =
            Authenticator::issuer(self).as_deref() == Some(&caller.issuer) && tenant.is_empty();
        is_issued || self.holders.iter().any(|(holder, _)| holder.is(caller, tenant))
    }

    fn issuer(&self) -> Option<String> {
        self.holders.is_empty().then(|| format!("x509:{}", self.issuer))
    }

    fn authenticate<'a>(
        &'a self,
        _: &'a str,
        arrival: &'a Arrival,
    ) -> LocalBoxFuture<'a, Result<Identity, Error>> {
        let holder = self.holder_of(arrival.platform.client_certificate()).map_err(|problem| {
            Error::new(ErrorKind::Unauthenticated, format!("The client certificate {problem}"))
        });
        Box::pin(ready(holder))
    }
}

impl From<Certificates> for Auth {
    fn from(certificates: Certificates) -> Self {
        Self::of(Place(Kind::Certificate), certificates)
    }
}
