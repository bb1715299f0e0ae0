use super::place::Kind;
use super::{Arrival, Auth, Authenticator, Identity, Place};
use crate::base::platform::Platform;
use crate::base::{Caller, secrets, shard};
use a2a_edge_core::{Error, ErrorKind};
use futures::future::{LocalBoxFuture, ready};
use subtle::ConstantTimeEq;

/// Static keys or passwords, each in a Worker secret.
#[derive(Clone, Debug)]
#[must_use]
pub struct Keys {
    place: Place,
    /// Each identity, with the name of a secret that holds a key of theirs.
    holders: Vec<(Identity, String)>,
}

impl Keys {
    /// Keys that are presented at `place`.
    pub fn new(place: Place) -> Self {
        Self { place, holders: Vec::new() }
    }

    /// Takes the key in the secret `secret_name` as `holder`. Tasks belong to the holder's name, so
    /// its key can change, or be two. With [`Place::basic`], that name is the user name.
    pub fn key(mut self, holder: impl Into<Identity>, secret_name: &str) -> Self {
        self.holders.push((holder.into(), secret_name.into()));
        self
    }

    pub(crate) fn holder_of(
        &self,
        given: &str,
        platform: &dyn Platform,
    ) -> Result<Identity, Error> {
        // Hashed, so that not even a key's length shows in the time taken.
        let digest = |key: &str| shard::fingerprint(&[key.as_bytes()]).to_be_bytes();
        let given = digest(given);
        let mut found: Option<&Identity> = None;
        for (holder, secret_name) in &self.holders {
            let mut key = secrets::require(platform, secret_name)?;
            if self.place.0 == Kind::Basic {
                key = format!("{}:{key}", holder.caller.subject);
            }
            if bool::from(given.ct_eq(&digest(&key)))
                && found.replace(holder).is_some_and(|other| other != holder)
            {
                return Err(secrets::misconfigured(platform, "Two callers have the same key"));
            }
        }
        let problem = match self.place.0 {
            Kind::Bearer => "The bearer key is not valid",
            Kind::Basic => "The user name or password is wrong",
            _ => "The API key is not valid",
        };
        found.cloned().ok_or_else(|| Error::new(ErrorKind::Unauthenticated, problem))
    }
}

impl Authenticator for Keys {
    fn problem(&self, platform: &dyn Platform) -> Option<String> {
        if self.holders.is_empty() {
            return Some("A scheme has no keys. Add one with Keys::key".into());
        }
        self.holders.iter().find_map(|(_, name)| secrets::read(platform, name).err())
    }

    fn gives_tenants(&self) -> bool {
        self.holders.iter().any(|(holder, _)| !holder.tenants.is_empty())
    }

    fn may_give(&self, caller: &Caller, tenant: &str) -> bool {
        self.holders.iter().any(|(holder, _)| holder.is(caller, tenant))
    }

    fn has_key(&self, key: &str, platform: &dyn Platform) -> bool {
        self.holders.iter().any(|(_, name)| secrets::read(platform, name).as_deref() == Ok(key))
    }

    fn authenticate<'a>(
        &'a self,
        credential: &'a str,
        arrival: &'a Arrival,
    ) -> LocalBoxFuture<'a, Result<Identity, Error>> {
        Box::pin(ready(self.holder_of(credential, &**arrival.platform)))
    }
}

impl From<Keys> for Auth {
    fn from(keys: Keys) -> Self {
        Self::of(keys.place.clone(), keys)
    }
}
