//! An agent that never writes the same text twice, and keeps a journal that no crash erases.

use a2a_edge_worker::prelude::*;
use serde_json::Value;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::{rc::Rc, time::Duration};

#[derive(Default)]
pub struct Journal {
    serial: Cell<u32>,
    /// By artifact name: the chunks of each attempt at it.
    pub attempts: RefCell<HashMap<String, Vec<Vec<String>>>>,
    finished: RefCell<HashSet<String>>,
    /// Work that began again although it must not.
    pub repeats: RefCell<Vec<String>>,
    /// The text of each message that was taken as an answer, here or by the delegated agent.
    pub answers: RefCell<HashSet<String>>,
    /// By message and place: what each run was given there. It must always be the same.
    results: RefCell<HashMap<String, String>>,
    /// By task: the events that its waits gave, by their number.
    pub events: RefCell<HashMap<String, BTreeMap<usize, Value>>>,
    /// What the hook was told, as its id, the task and the state.
    pub changes: RefCell<Vec<(String, String, String)>>,
    running: Cell<usize>,
    pub most_running: Cell<usize>,
}

/// Counts a run for as long as its future lives.
struct Running<'a>(&'a Journal);

impl<'a> Running<'a> {
    fn begin(journal: &'a Journal) -> Self {
        journal.running.set(journal.running.get() + 1);
        journal.most_running.set(journal.most_running.get().max(journal.running.get()));
        Self(journal)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.running.set(self.0.running.get() - 1);
    }
}

/// What a `relay` delegates to. It asks one question.
pub struct Asker(pub Rc<Journal>);

impl Agent for Asker {
    fn card(&self) -> Card {
        Card::new("Asker", "Asks, and then completes")
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        if turn.paused_in().is_some() {
            self.0.answers.borrow_mut().insert(turn.text());
            return Ok(Outcome::completed());
        }
        turn.sleep(Duration::from_millis(150)).await;
        Ok(Outcome::ask("?remote"))
    }
}

/// Its command is `KIND CHUNKS DELAY_MS BYTES NONCE`. Artifacts are named after the message, and
/// questions start with `?`.
pub struct Workload(pub Rc<Journal>);

impl Workload {
    fn unique(&self, bytes: usize) -> String {
        format!("{:<bytes$};", self.0.serial.replace(self.0.serial.get() + 1))
    }

    async fn write(
        &self,
        turn: &Turn,
        name: &str,
        [count, delay, bytes]: [usize; 3],
    ) -> Result<()> {
        if self.0.finished.borrow().contains(name) {
            self.0.repeats.borrow_mut().push(name.into());
        }
        let chunks: Vec<_> = (0..count).map(|_| self.unique(bytes)).collect();
        self.0.attempts.borrow_mut().entry(name.into()).or_default().push(chunks.clone());
        let mut artifact = turn.artifact(name);
        for chunk in chunks {
            artifact.text(chunk).await?;
            if delay > 0 {
                turn.sleep(Duration::from_millis(delay as u64)).await;
            }
        }
        Ok(())
    }

    fn expect_same(&self, place: String, result: String) {
        let first =
            self.0.results.borrow_mut().entry(place.clone()).or_insert(result.clone()).clone();
        assert_eq!(first, result, "a rerun was given something else at {place}");
    }

    /// Two calls of one name, each of up to three attempts that fail, hang or succeed.
    async fn try_flaky_step(
        &self,
        turn: &Turn,
        id: &str,
        [count, delay, _]: [usize; 3],
    ) -> Result<()> {
        let backoff = Duration::from_secs(if delay == 0 { 1 } else { 12 });
        let options =
            StepOptions::new().retries(2).backoff(backoff).timeout(Duration::from_millis(200));
        for call in 0..2 {
            let work = async |step: Turn| {
                let (number, name) = (step.attempt() as usize, format!("{id} call {call}"));
                // Only an attempt that was cut off may run again: not one that another has followed.
                let has_ended = |mark: &String| self.0.finished.borrow().contains(mark);
                if has_ended(&name) || has_ended(&format!("{name} after {number}")) {
                    self.0.repeats.borrow_mut().push(format!("{name}, attempt {number}"));
                }
                self.0.finished.borrow_mut().insert(format!("{name} after {}", number - 1));
                step.sleep(Duration::from_millis(if number == 2 { 300 } else { 20 })).await;
                if 3 * call + number > count {
                    Ok(self.unique(0))
                } else {
                    Err(Failure::new(self.unique(0)))
                }
            };
            let result = turn.step_with("flaky", options, work).await;
            // Storage that fails stops the run, and nothing that it was given counts.
            turn.progress(format!("call {call}")).await?;
            self.0.finished.borrow_mut().insert(format!("{id} call {call}"));
            self.expect_same(format!("{id} call {call}"), format!("{result:?}"));
            if result.is_ok() {
                break;
            }
        }
        Ok(())
    }

    async fn take_events(&self, turn: &Turn) -> Result<()> {
        for number in 0.. {
            let event = turn.wait_for_event("tick", Duration::from_secs(40)).await?;
            self.expect_same(format!("{} event {number}", turn.task_id()), format!("{event:?}"));
            let Some(data) = event else { break };
            self.0
                .events
                .borrow_mut()
                .entry(turn.task_id().to_string())
                .or_default()
                .insert(number, data);
        }
        Ok(())
    }
}

impl Agent for Workload {
    fn card(&self) -> Card {
        Card::new("Workload", "Writes numbered chunks")
    }

    fn resumable(&self, message: &Message) -> bool {
        message.text().starts_with(['s', 'n', 'r', 'f', 'w'])
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let (text, id) = (turn.text(), turn.message().message_id.to_string());
        let (kind, shape) = text.split_once(' ').unwrap();
        let shape: Vec<_> =
            shape.split(' ').take(3).map(|number| number.parse().unwrap()).collect();
        let shape = shape.try_into().unwrap();
        let _running = Running::begin(&self.0);
        if let Some(click) = turn.resumed_with() {
            if !self.0.finished.borrow_mut().insert(format!("approval of {id}")) {
                self.0.repeats.borrow_mut().push(format!("click {click}"));
            }
            return Ok(Outcome::completed());
        }
        if turn.paused_in().is_some() {
            self.0.answers.borrow_mut().insert(text.clone());
        }
        match kind {
            "relay" => drop(turn.delegate("only", "https://agents.example/asker", "go").await?),
            "flaky" => self.try_flaky_step(&turn, &id, shape).await?,
            "wait" => self.take_events(&turn).await?,
            _ => {}
        }
        if !self.resumable(turn.message()) {
            if !self.0.finished.borrow_mut().insert(format!("run of {id}")) {
                self.0.repeats.borrow_mut().push(id.clone());
            }
            turn.progress(self.unique(0)).await?;
            self.write(&turn, &id, shape).await?;
            return Ok(match kind {
                "ask" => Outcome::ask(format!("?{}", self.unique(0))),
                "grant" => {
                    Outcome::await_auth(format!("?{}", turn.approval_handle(Duration::MAX)?))
                }
                _ => Outcome::completed(),
            });
        }
        for index in 0..2 {
            let name = format!("{id} step {index}");
            turn.step(&name, async |step| self.write(&step, &name, shape).await).await?;
            self.0.finished.borrow_mut().insert(name);
            if kind == "nap" && index == 0 {
                turn.durable_sleep("nap", Duration::from_secs(15)).await?;
            }
        }
        Ok(Outcome::completed())
    }
}
