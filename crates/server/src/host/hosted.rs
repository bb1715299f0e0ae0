use super::access::Access;
use crate::agent::{Agent, Card, Closing, Driver, TextAgent};
use crate::auth::Arrival;
use crate::base::{Caller, shard};
use crate::command::{Handled, Responder};
use crate::engine::{files::Desk, outbox::Sinks};
use crate::settings::{Limits, Settings, UrlPolicy};
use a2a_edge_core::http::Body;
use futures::future::LocalBoxFuture;
use std::rc::Rc;

/// The id of an agent that was given none. Part of object names, and so of the stored format.
const DEFAULT_ID: &str = "default";

/// What answers the routes below a path. It is a pointer, so that a Worker links only what it uses.
pub(crate) type Service = for<'a> fn(
    &'a Rc<Hosted>,
    Arrival<'a>,
    &'a str,
    Body,
    Responder,
) -> LocalBoxFuture<'a, Handled>;

/// An agent with its settings: who may call it, and within what limits.
pub struct Hosted {
    pub(crate) settings: Settings,
    pub(crate) agent: Rc<Driver>,
    pub(crate) card: Card,
    pub(crate) access: Access,
    pub(crate) sinks: Sinks,
    /// Each operator's name and secret, and what serves their API.
    pub(crate) operators: Option<(Vec<(String, String)>, Service)>,
    pub(crate) files: Option<(Service, &'static Desk)>,
    pub(crate) origins: Option<Vec<String>>,
    pub(crate) grpc_front_end: Option<String>,
    pub(crate) has_strict_card: bool,
    pub(crate) streams: bool,
    pub(crate) pushes: bool,
}

impl Hosted {
    /// `id` names the agent's storage, so it must never change; its path and its card's name may.
    /// An agent used without a `Hosted` has the id `default`.
    pub fn new(id: impl Into<String>, agent: impl Agent) -> Self {
        Self::of_text_agent(id.into(), agent.card(), Box::new(agent))
    }

    /// For an agent in another language.
    #[doc(hidden)]
    pub fn of_text_agent(id: String, card: Card, agent: Box<dyn TextAgent>) -> Self {
        Self {
            settings: Settings::new(id),
            agent: Driver::new(agent),
            card,
            access: Access::default(),
            sinks: Sinks::default(),
            operators: None,
            files: None,
            origins: None,
            grpc_front_end: None,
            has_strict_card: false,
            streams: true,
            pushes: true,
        }
    }

    /// Changes limits: `.limits(|limits| limits.running_tasks = 8)`.
    #[must_use]
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.settings.limits);
        self
    }

    /// Spreads a caller's tasks over `count` objects, from 1 to 256. By default a caller has one,
    /// and anonymous callers share 16. Raise it freely; lowering it hides the tasks beyond.
    #[must_use]
    pub fn shards(mut self, caller: Caller, count: u32) -> Self {
        self.settings.shards.insert(0, (caller, count.clamp(1, shard::MAX_SHARDS)));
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
        self.settings.webhooks = policy;
        self
    }

    /// Where [`Incoming::file_bytes`](crate::Incoming::file_bytes) may fetch from.
    #[must_use]
    pub fn file_urls(mut self, policy: UrlPolicy) -> Self {
        self.settings.file_urls = policy;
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

    /// How an answer that the agent [says](crate::Turn::say) is closed, for the frameworks that call it.
    #[must_use]
    pub fn closing(self, closing: Closing) -> Self {
        self.agent.closing.set(closing);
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
        self.settings.detects_duplicates = enabled;
        self
    }

    /// Whether a direct reply and its message are kept in their conversation, for as long as a
    /// finished task is. On by default.
    #[must_use]
    pub fn keep_replies(mut self, enabled: bool) -> Self {
        self.settings.keeps_replies = enabled;
        self
    }

    /// Treats all anonymous callers as one, so that **anyone can list and read every task**.
    #[must_use]
    pub fn share_anonymous_tasks(mut self) -> Self {
        self.settings.shares_anonymous_tasks = true;
        self
    }
}

impl<A: Agent> From<A> for Hosted {
    fn from(agent: A) -> Self {
        Self::new(DEFAULT_ID, agent)
    }
}
