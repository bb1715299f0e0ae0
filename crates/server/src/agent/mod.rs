//! What an agent's author writes against.

mod access;
mod artifact;
mod card;
mod delegation;
mod failure;
mod file;
mod incoming;
mod outcome;
mod remote;
mod step;
mod turn;

pub(crate) use access::Standing;
pub use artifact::ArtifactWriter;
pub use card::{Card, Skill};
pub use delegation::Delegated;
pub(crate) use delegation::Handover;
pub use failure::{Failure, Result};
pub use incoming::Incoming;
pub(crate) use incoming::Request;
pub use outcome::Outcome;
pub use remote::Remote;
pub use turn::Turn;

use a2a_edge_core::{Message, Parts};
use futures::future::LocalBoxFuture;

/// An agent. The library supplies ids, timestamps, storage and streams.
///
/// ```
/// use a2a_edge_server::{Agent, Card, Outcome, Result, Turn};
///
/// struct Shout;
///
/// impl Agent for Shout {
///     fn card(&self) -> Card {
///         Card::new("Shout", "Repeats what it is told, loudly")
///     }
///
///     async fn run(&self, turn: Turn) -> Result<Outcome> {
///         if turn.text().is_empty() {
///             return Ok(Outcome::ask("What should I shout?"));
///         }
///         turn.artifact("shout").text(turn.text().to_uppercase()).await?;
///         Ok(Outcome::completed())
///     }
/// }
/// ```
///
/// One value serves every caller in an isolate, so keep a request's data out of its fields.
#[allow(async_fn_in_trait)] // A Worker has one thread, so no future needs to be `Send`.
pub trait Agent: 'static {
    /// The agent's name, description and skills. URLs and capabilities are filled in.
    fn card(&self) -> Card;

    /// Handles one message of a task. A task's turns never overlap, and outlive their requests.
    /// When the task is canceled, the future is dropped.
    async fn run(&self, turn: Turn) -> Result<Outcome>;

    /// Answers a message directly, with no task. It is asked first, about each message that
    /// continues no task, while the caller waits; `None` goes on to [`run`](Self::run).
    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        let _ = incoming;
        Ok(None)
    }

    /// Whether the turn for `message` is run again after a crash, skipping its finished
    /// [steps](Turn::step). By default it is not, and the task fails.
    fn resumable(&self, message: &Message) -> bool {
        let _ = message;
        false
    }
}

/// [`Agent`] in a form that can be boxed.
pub(crate) trait DynAgent {
    fn run(&self, turn: Turn) -> LocalBoxFuture<'_, Result<Outcome>>;
    fn reply<'a>(&'a self, incoming: &'a Incoming) -> LocalBoxFuture<'a, Result<Option<Parts>>>;
    fn resumable(&self, message: &Message) -> bool;
}

impl<A: Agent> DynAgent for A {
    fn run(&self, turn: Turn) -> LocalBoxFuture<'_, Result<Outcome>> {
        Box::pin(Agent::run(self, turn))
    }

    fn reply<'a>(&'a self, incoming: &'a Incoming) -> LocalBoxFuture<'a, Result<Option<Parts>>> {
        Box::pin(Agent::reply(self, incoming))
    }

    fn resumable(&self, message: &Message) -> bool {
        Agent::resumable(self, message)
    }
}
