use super::access::Access;
use crate::agent::DynAgent;
use crate::{Agent, Caller, Card, Limits, UrlPolicy, shard};
use a2a_edge_core::Id;
use std::time::Duration;

/// The id of an agent that was given none. Part of object names, and so of the stored format.
const DEFAULT_ID: &str = "default";
const ANONYMOUS_SHARDS: u32 = 16;

/// An agent with its settings: who may call it, and within what limits.
pub struct Hosted {
    pub(crate) id: String,
    pub(crate) agent: Box<dyn DynAgent>,
    pub(crate) card: Card,
    pub(crate) limits: Limits,
    pub(crate) access: Access,
    pub(crate) origins: Option<Vec<String>>,
    pub(crate) webhooks: UrlPolicy,
    pub(crate) file_urls: UrlPolicy,
    pub(crate) grpc_front_end: Option<String>,
    pub(crate) has_strict_card: bool,
    pub(crate) streams: bool,
    pub(crate) pushes: bool,
    pub(crate) detects_duplicates: bool,
    pub(crate) shares_anonymous_tasks: bool,
    shards: Vec<(Caller, u32)>,
}

impl Hosted {
    /// `id` names the agent's storage, so it must never change; its path and its card's name may.
    /// An agent used without a `Hosted` has the id `default`.
    pub fn new(id: impl Into<String>, agent: impl Agent) -> Self {
        Self {
            id: id.into(),
            card: agent.card(),
            agent: Box::new(agent),
            limits: Limits::default(),
            access: Access::default(),
            origins: None,
            webhooks: UrlPolicy::public(),
            file_urls: UrlPolicy::public(),
            grpc_front_end: None,
            has_strict_card: false,
            streams: true,
            pushes: true,
            detects_duplicates: true,
            shares_anonymous_tasks: false,
            shards: Vec::new(),
        }
    }

    /// Changes limits: `.limits(|limits| limits.running_tasks = 8)`.
    #[must_use]
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.limits);
        self
    }

    /// Spreads a caller's tasks over `count` objects, from 1 to 256. By default a caller has one,
    /// and anonymous callers share 16. Raise it freely; lowering it hides the tasks beyond.
    #[must_use]
    pub fn shards(mut self, caller: Caller, count: u32) -> Self {
        self.shards.insert(0, (caller, count.clamp(1, shard::MAX_SHARDS)));
        self
    }

    /// Lets browsers call only from these origins, and with cookies. By default any origin may
    /// call, without them.
    #[must_use]
    pub fn origins<S: AsRef<str>>(mut self, origins: impl IntoIterator<Item = S>) -> Self {
        let canonical = |origin: S| origin.as_ref().trim().trim_end_matches('/').to_lowercase();
        self.origins = Some(origins.into_iter().map(canonical).collect());
        self
    }

    /// Where push notifications may go.
    #[must_use]
    pub fn webhooks(mut self, policy: UrlPolicy) -> Self {
        self.webhooks = policy;
        self
    }

    /// Where [`Incoming::file_bytes`](crate::Incoming::file_bytes) may fetch from.
    #[must_use]
    pub fn file_urls(mut self, policy: UrlPolicy) -> Self {
        self.file_urls = policy;
        self
    }

    /// Leaves the members of A2A 0.3 out of the card, for readers that refuse unknown members.
    /// Clients of 0.3 can then still call the agent, and cannot discover it.
    #[must_use]
    pub fn strict_card(mut self) -> Self {
        self.has_strict_card = true;
        self
    }

    /// Lists plain gRPC on the card, at this address. A Worker serves only gRPC-Web, so something
    /// there must translate.
    #[must_use]
    pub fn grpc_front_end(mut self, address: &str) -> Self {
        self.grpc_front_end = Some(address.trim().into());
        self
    }

    /// Whether the agent streams. On by default.
    #[must_use]
    pub fn streaming(mut self, enabled: bool) -> Self {
        self.streams = enabled;
        self
    }

    /// Whether the agent posts to webhooks. On by default.
    #[must_use]
    pub fn push_notifications(mut self, enabled: bool) -> Self {
        self.pushes = enabled;
        self
    }

    /// Whether a repeated message gets the first one's task or reply. On by default.
    #[must_use]
    pub fn duplicate_detection(mut self, enabled: bool) -> Self {
        self.detects_duplicates = enabled;
        self
    }

    /// Treats all anonymous callers as one, so that **anyone can list and read every task**.
    #[must_use]
    pub fn share_anonymous_tasks(mut self) -> Self {
        self.shares_anonymous_tasks = true;
        self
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

    /// How long a repeat of this message is recognised; `None` if it is not.
    pub(crate) fn duplicate_window(&self, caller: &Caller, message_id: &Id) -> Option<Duration> {
        let seconds = if caller.is_anonymous() { 600 } else { 24 * 3600 };
        (self.detects_duplicates && self.is_key(caller, message_id))
            .then_some(Duration::from_secs(seconds))
    }
}

impl<A: Agent> From<A> for Hosted {
    fn from(agent: A) -> Self {
        Self::new(DEFAULT_ID, agent)
    }
}
