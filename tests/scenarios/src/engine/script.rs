//! A resumable agent whose turn is a closure, and a notebook that no crash erases.

use super::with_host;
use crate::harness::{Peer, artifact_texts, state};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::{Internals, Tasks, testing::Simulation};
use serde_json::Value;
use std::{cell::RefCell, rc::Rc, time::Duration};

pub struct Script<F>(pub F);

impl<F: AsyncFn(Turn) -> Result<Outcome> + 'static> Agent for Script<F> {
    fn card(&self) -> Card {
        Card::new("Script", "Does what its test says")
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        self.0(turn).await
    }
}

#[derive(Clone, Default)]
pub struct Notes(Rc<RefCell<Vec<String>>>);

impl Notes {
    pub fn add(&self, note: impl ToString) {
        self.0.borrow_mut().push(note.to_string());
    }

    pub fn all(&self) -> Vec<String> {
        self.0.borrow().clone()
    }
}

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

pub fn id(task: &Value) -> &str {
    task["id"].as_str().unwrap()
}

pub fn keyed(run: impl AsyncFn(Turn) -> Result<Outcome> + 'static) -> Hosted {
    Hosted::new("script", Script(run)).bearer_key("alice", "ALICE_KEY").bearer_key("bob", "BOB_KEY")
}

/// Alice, with the application's view of her tasks.
pub struct Stage {
    pub simulation: Simulation,
    pub agent: Peer,
    pub tasks: Tasks,
    pub notes: Notes,
}

impl Stage {
    pub async fn pass(&self, seconds: f64) {
        self.agent.world.sleep(seconds).await;
    }

    pub async fn internals(&self, task: &Value) -> Internals {
        self.tasks.internals(id(task)).await.unwrap()
    }

    /// The text of each of a completed task's artifacts.
    pub async fn output(&self, task: &Value) -> Vec<String> {
        let task = self.agent.get(task).await;
        assert_eq!(state(&task), "COMPLETED", "{task} {:?}", self.simulation.log());
        artifact_texts(&task)
    }
}

pub fn play(
    run: impl AsyncFn(Turn, Notes) -> Result<Outcome> + 'static,
    test: impl AsyncFnOnce(Stage),
) {
    let notes = Notes::default();
    let own = notes.clone();
    with_host(keyed(async move |turn| run(turn, own.clone()).await), async |simulation, world| {
        let tasks = simulation.tasks("script", Caller::named("alice")).unwrap();
        test(Stage { simulation: simulation.clone(), agent: world.alice(""), tasks, notes }).await;
    });
}

pub async fn say(turn: &Turn, text: impl ToString) -> Result<Outcome> {
    turn.say(text.to_string()).await.map(|()| Outcome::completed())
}
