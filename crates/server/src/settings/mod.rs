//! The operator's settings that the engine acts on.

mod limits;
mod rate;
mod url_policy;

pub use limits::Limits;
pub(crate) use rate::Counted;
pub use rate::Rate;
pub use url_policy::UrlPolicy;

use crate::base::{Caller, shard};
use a2a_edge_core::Id;
use std::time::Duration;

const ANONYMOUS_SHARDS: u32 = 16;

/// One agent's settings, as [`Hosted`](crate::Hosted) gathers them.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) id: String,
    pub(crate) limits: Limits,
    pub(crate) rates: Vec<Rate>,
    pub(crate) webhooks: UrlPolicy,
    pub(crate) file_urls: UrlPolicy,
    pub(crate) approval_secret: Option<String>,
    /// The binding of the store for large files.
    pub(crate) bucket: Option<String>,
    pub(crate) keeps_replies: bool,
    pub(crate) audit_log: Option<bool>,
    pub(crate) authenticates: bool,
    pub(crate) detects_duplicates: bool,
    pub(crate) shares_anonymous_tasks: bool,
    /// The first entry for a caller counts.
    pub(crate) shards: Vec<(Caller, u32)>,
}

impl Settings {
    pub(crate) fn new(id: String) -> Self {
        Self {
            id,
            limits: Limits::default(),
            rates: Vec::new(),
            webhooks: UrlPolicy::public(),
            file_urls: UrlPolicy::public(),
            approval_secret: None,
            bucket: None,
            keeps_replies: true,
            audit_log: None,
            authenticates: false,
            detects_duplicates: true,
            shares_anonymous_tasks: false,
            shards: Vec::new(),
        }
    }

    pub(crate) fn audits(&self) -> bool {
        self.audit_log.unwrap_or(self.authenticates)
    }

    pub(crate) fn shard_count(&self, caller: &Caller) -> u32 {
        let default = if caller.is_anonymous() { ANONYMOUS_SHARDS } else { 1 };
        self.shards.iter().find(|(known, _)| known == caller).map_or(default, |(_, count)| *count)
    }

    /// Whether everything in the caller's objects is the caller's to see.
    pub(crate) fn owns_objects(&self, caller: &Caller) -> bool {
        !caller.is_anonymous() || self.shares_anonymous_tasks
    }

    /// Whether knowing `id` may give access. Strangers pick the same short ids, by chance or not.
    pub(crate) fn is_key(&self, caller: &Caller, id: &Id) -> bool {
        self.owns_objects(caller) || id.is_uuid() || shard::of_context(id).is_some()
    }

    /// What state and files belong to: the conversation or, where strangers may share that, the entry.
    pub(crate) fn scope<'a>(&self, caller: &Caller, (entry, context): (&'a Id, &'a Id)) -> &'a Id {
        if self.is_key(caller, context) { context } else { entry }
    }

    /// How long a repeat of this message is recognised; `None` if it is not.
    pub(crate) fn duplicate_window(&self, caller: &Caller, message_id: &Id) -> Option<Duration> {
        let seconds = if caller.is_anonymous() { 600 } else { 24 * 3600 };
        (self.detects_duplicates && self.is_key(caller, message_id))
            .then_some(Duration::from_secs(seconds))
    }
}
