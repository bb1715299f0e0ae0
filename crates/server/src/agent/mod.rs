//! What an agent's author writes against.

mod access;
mod answer;
mod artifact;
mod card;
mod delegation;
mod driver;
mod file;
#[cfg(feature = "forms")]
mod form;
mod incoming;
mod reading;
mod remote;
mod section;
mod state;
mod step;
mod turn;
mod waiting;

pub use answer::Closing;
pub use artifact::ArtifactWriter;
pub use card::{Card, Skill};
pub use delegation::Delegated;
pub use driver::TextAgent;
pub(crate) use driver::{Driver, read_message, weigh_as_rust};
pub use file::StoreFileOptions;
pub use incoming::Incoming;
pub use remote::Remote;
pub use state::ContextState;
pub use step::StepOptions;
pub use turn::Turn;

use crate::base::Result;
use crate::engine::Outcome;
use a2a_edge_core::{Message, Parts};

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
///         turn.say(turn.text().to_uppercase()).await?;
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
