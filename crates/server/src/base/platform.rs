//! The ports that a platform fills.

use super::memory::Memory;
use a2a_edge_client::signature::Verifier;
use a2a_edge_core::http::{Body, Chunks, Headers, Response, Transport, TransportError};
use futures::future::LocalBoxFuture;
use serde_json::Value;
use std::{any::Any, borrow::Cow, fmt, net::IpAddr, rc::Rc, time::Duration};

/// What both the front and the objects need.
pub trait Platform: Transport {
    /// Milliseconds since the Unix epoch. It may stand still between I/O.
    fn now(&self) -> i64;

    /// A secret's value.
    fn secret(&self, name: &str) -> Option<String>;

    /// Writes one line to the operator's log.
    fn log(&self, line: Value);

    /// Gives a command to the object of this name. Commands are safe to repeat.
    fn call_object(
        &self,
        name: String,
        command: Vec<u8>,
    ) -> LocalBoxFuture<'static, Result<Response, TransportError>>;

    /// Runs statements as one transaction in the shared database with this binding. Each has one
    /// parameter, which is JSON, or none. It gives the last one's rows, which have one column of text.
    fn query_view(
        &self,
        binding: &str,
        statements: &[(&str, Option<&str>)],
    ) -> LocalBoxFuture<'static, Result<Vec<String>, String>>;

    /// The store for large files that has this binding.
    fn bucket(&self, binding: &str) -> Rc<dyn Bucket>;

    /// The budget that the front and all objects in this process share.
    fn memory(&self) -> &Memory;

    /// Where a request came from, as far as the platform vouches for it.
    fn source(&self, request: &Headers) -> Source;

    /// `None` where there is none, as in a simulation.
    fn crypto(&self) -> Option<&dyn Crypto> {
        None
    }

    /// The certificate that the request's connection presented, valid or not.
    fn client_certificate(&self) -> Option<ClientCertificate> {
        None
    }
}

/// A store for files that are too large for a task. Errors are for the log.
pub trait Bucket {
    /// Stores the whole of `content` or nothing, and gives its size.
    fn put(&self, key: &str, content: FileContent) -> LocalBoxFuture<'static, Result<u64, String>>;

    /// It fails for a file that is not there.
    fn get(&self, key: &str) -> LocalBoxFuture<'static, Result<Chunks, String>>;

    /// Up to 1,000 at once. A key that is not there is no error.
    fn delete(&self, keys: &[String]) -> LocalBoxFuture<'static, Result<(), String>>;
}

/// What a file is stored from.
pub enum FileContent {
    /// The unread body of the request in hand, of this size. A platform can pass it on without reading it.
    Request(Body, u64),
    /// Pieces of any total size.
    Pieces(Chunks),
}

/// Where a request came from. Limits on anonymous callers count against it.
pub enum Source {
    /// A network address.
    Address(IpAddr),
    /// A service whose requests come from an address that it shares with others.
    Service(String),
    /// The platform does not say.
    Unknown,
}

/// What the engine has to know of a platform's objects.
#[derive(Clone, Copy)]
pub struct ObjectFacts {
    /// How long an idle object keeps its memory.
    pub sleeps_after: Duration,
    /// How many outbound requests may await their answers at once.
    pub pending_requests: usize,
    /// How many outbound requests one request or alarm may lead to.
    pub requests_per_event: usize,
}

/// Signatures by JSON Web Keys, under JWS algorithms. An error means that the key is unusable.
pub trait Crypto: Verifier {
    /// The signature of `input`.
    fn sign<'a>(
        &'a self,
        algorithm: &'a str,
        private_key: &'a Value,
        input: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, String>>;
}

/// What the platform found out about a client certificate.
pub struct ClientCertificate {
    /// Whether it leads to an authority that the platform trusts for this host, and is in date.
    pub is_verified: bool,
    /// A revoked certificate can still be verified.
    pub is_revoked: bool,
    /// The authority's distinguished name.
    pub issuer: String,
    /// Its own distinguished name.
    pub subject: String,
}

/// What one object needs on top.
pub trait ObjectPlatform: Platform {
    /// The platform's timings and limits.
    fn facts(&self) -> ObjectFacts;

    /// The object's own storage.
    fn database(&self) -> &dyn Database;

    /// Runs `work` beyond the request that started it.
    fn spawn(&self, work: LocalBoxFuture<'static, ()>);

    /// The platform's side of one run of an agent.
    fn run_scope(&self) -> Rc<dyn RunScope>;

    /// Sends a line to the sockets that watch this conversation, or any. `is_last` closes them.
    fn tell_watchers(&self, _context: Option<&str>, _line: &str, _is_last: bool) {}

    /// `None` where the work in hand is not traced.
    fn begin_span(&self, _name: fmt::Arguments) -> Option<Rc<dyn Span>> {
        None
    }
}

/// A span of the platform's tracing. It ends when it is dropped.
#[allow(missing_docs)]
pub trait Span {
    fn set_text(&self, name: &str, value: &str);
    fn set_number(&self, name: &str, value: u32);
    /// Sets its status, and its `error.type`.
    fn fail(&self, kind: &str);
    /// Spans that begin during `work` are its children.
    fn enter(&self, work: &mut dyn FnMut());
}

/// What a platform gives an agent, such as its bindings, for as long as one run lasts.
pub trait RunScope: Any {
    /// The run is over: abort whatever it has in flight.
    fn abort(&self);

    /// The way through a service binding. `None` where there are none, and requests go out as usual.
    fn service(&self, _binding: &str) -> Result<Option<Rc<dyn Transport>>, String> {
        Ok(None)
    }
}

/// A synchronous SQLite database with one alarm. Errors are for the log.
pub trait Database {
    /// Runs one statement, and gives all its rows.
    fn query(&self, sql: &str, params: &[Sql]) -> Result<Vec<Vec<Sql<'static>>>, String>;

    /// Keeps all of `writes` or, if it fails, none.
    fn transaction(&self, writes: &mut dyn FnMut() -> Result<(), String>) -> Result<(), String>;

    /// Bytes in use.
    fn size(&self) -> u64;

    /// Sets or clears the alarm, durably, no later than the writes that follow.
    fn set_alarm(&self, at: Option<i64>);

    /// Deletes everything, and frees the space.
    fn clear(&self) -> Result<(), String>;
}

/// A SQL value. Integers stay within 2^53.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Sql<'a> {
    Null,
    Integer(i64),
    Text(Cow<'a, str>),
    Blob(Cow<'a, [u8]>),
}

/// A duration in the clock's unit. Capped at a thousand years, so sums with times stay in range.
pub(crate) fn millis(duration: Duration) -> i64 {
    duration.as_millis().min(31_557_600_000_000) as i64
}

/// The wait from `now` until `then`; zero if it has passed.
pub(crate) fn until(now: i64, then: i64) -> Duration {
    Duration::from_millis(u64::try_from(then - now).unwrap_or(0))
}

/// The wait before another try at what has failed since `since`. So it doubles, up to an hour, and
/// no count has to be stored.
pub(crate) fn backoff(since: i64, now: i64) -> i64 {
    (now - since).clamp(1000, 3_600_000)
}
