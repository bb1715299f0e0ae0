use serde::{Deserialize, Serialize};

/// Part of object names, and so of the stored format.
const NAMED_ISSUER: &str = "a2a-edge";

/// Who is calling, as authentication found. Each caller's tasks are stored apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Caller {
    pub(crate) issuer: String,
    pub(crate) subject: String,
}

impl Caller {
    /// Everyone who calls an agent that has no authentication.
    pub fn anonymous() -> Self {
        Self { issuer: String::new(), subject: String::new() }
    }

    /// The caller that the operator gave this name, as in [`Hosted::bearer_key`](crate::Hosted::bearer_key).
    pub fn named(name: impl Into<String>) -> Self {
        Self { issuer: NAMED_ISSUER.into(), subject: name.into() }
    }

    /// The caller that `issuer` knows as `subject`, such as a token's `iss` and `sub`. A final
    /// slash on the issuer does not count.
    pub fn issued(issuer: impl Into<String>, subject: impl Into<String>) -> Self {
        let issuer = issuer.into();
        let issuer = Some(issuer.trim_end_matches('/')).filter(|issuer| !issuer.is_empty());
        Self { issuer: issuer.unwrap_or(NAMED_ISSUER).into(), subject: subject.into() }
    }

    /// Whether the caller is unauthenticated.
    pub fn is_anonymous(&self) -> bool {
        self.issuer.is_empty()
    }

    /// Who vouches for the name. `None` when anonymous, and for a name that the operator gave.
    pub fn issuer(&self) -> Option<&str> {
        (!self.is_anonymous() && self.issuer != NAMED_ISSUER).then_some(&self.issuer)
    }

    /// The caller's name. `None` when anonymous. Two issuers can give the same name, so to
    /// recognise a caller, compare the whole `Caller`.
    pub fn name(&self) -> Option<&str> {
        (!self.is_anonymous()).then_some(&self.subject)
    }
}

#[cfg(test)]
mod tests {
    use super::Caller;

    #[test]
    fn an_issued_caller_has_one_spelling_and_is_never_anonymous() {
        let erin = |issuer| Caller::issued(issuer, "erin");
        assert_eq!(erin("https://login.example/"), erin("https://login.example"));
        assert_ne!(erin("https://login.example"), Caller::named("erin"));
        assert!(!erin("").is_anonymous() && !erin("/").is_anonymous());
    }
}
