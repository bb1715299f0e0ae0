//! Some agents, the official Python SDK's among them, join a task's stream and only then take the
//! snapshot. The events that follow it can repeat its end.

use crate::answer;
use crate::events::{Events, Received};
use a2a_edge_core::wire::Event;
use a2a_edge_core::wire::form::{Form, View};
use a2a_edge_core::{Artifact, Task, at};

/// How far back in an artifact a repeat is looked for, in parts.
const WINDOW: usize = 16;
/// How many events are held back while it is not clear whether they repeat.
const MOST_HELD: usize = 64;
/// An agent that looks like this so many times in a row does write the same thing over and over.
const MOST_DOUBTS: u32 = 3;

/// Watches the first output after each subscription's snapshot. Repeats, if any, come first, and
/// they run to the snapshot's very end. A token that merely came before does not.
pub(crate) struct Overlap<F: Form> {
    watching: bool,
    #[allow(clippy::vec_box, reason = "events travel in boxes, and go back as they came")]
    held: Vec<Box<Received<F>>>,
    doubts: u32,
}

pub(crate) enum Verdict {
    /// The events held, the one just judged being the last, are new.
    New,
    /// Later events will tell.
    Held,
    /// A repeat, or new output that looks the same. A fresh snapshot has it once either way.
    Resubscribe,
    /// Take them as new, and compare with the stored task at the end.
    CheckLater,
}

impl<F: Form> Overlap<F> {
    pub(crate) fn new() -> Self {
        Self { watching: false, held: Vec::new(), doubts: 0 }
    }

    /// Forgets what the last connection held back, since a snapshot will have it.
    pub(crate) fn reset(&mut self, expects_snapshot: bool) {
        self.watching = expects_snapshot;
        self.held.clear();
    }

    /// Whether `event` has to be judged before it is folded into `task`.
    pub(crate) fn suspects(&self, task: View<F, Task>, event: &Event<F>) -> bool {
        let is_first_output = || output(event).is_some() && task.state().is_active();
        self.watching && (!self.held.is_empty() || is_first_output() && !answer::is_ours(task))
    }

    pub(crate) fn judge(&mut self, task: View<F, Task>, received: Box<Received<F>>) -> Verdict {
        let ends_turn = match &received.event {
            Event::StatusUpdate(update) => !at!(update.status).state().is_active(),
            other => matches!(other, Event::Task(_)),
        };
        self.held.push(received);
        let (mut id, mut run) = (None, Vec::new());
        for artifact in self.held.iter().filter_map(|held| output(&held.event)) {
            if *id.get_or_insert(at!(artifact.artifact_id)) == at!(artifact.artifact_id) {
                at!(artifact.parts).items().for_each(|part| run.push(part));
            }
        }
        let known = at!(task.artifacts).items().find(|known| Some(at!(known.artifact_id)) == id);
        let known = known.map_or(&[][..], |known| F::items(at!(known.parts).0));
        // For each end of the snapshot that the run agrees with, whether the run covers it.
        let covers =
            (known.len().saturating_sub(WINDOW.max(run.len()))..known.len()).filter_map(|start| {
                let end = known.get(start..)?;
                let agrees = end.iter().zip(&run).all(|(known, new)| known == new.0);
                (agrees && end.len() >= run.len()).then_some(end.len() == run.len())
            });
        let is_doubtful = match covers.max() {
            Some(false) if !ends_turn && self.held.len() < MOST_HELD => return Verdict::Held,
            Some(covered) => covered || !ends_turn,
            None => false,
        };
        self.watching = false;
        self.doubts = if is_doubtful { self.doubts.saturating_add(1) } else { 0 };
        match self.doubts {
            0 => Verdict::New,
            1..=MOST_DOUBTS => Verdict::Resubscribe,
            _ => Verdict::CheckLater,
        }
    }

    /// Puts the events held back where they came from.
    pub(crate) fn release(&mut self, events: &mut Events<F>) {
        while let Some(received) = self.held.pop() {
            events.put_back(received);
        }
    }
}

fn output<F: Form>(event: &Event<F>) -> Option<View<'_, F, Artifact>> {
    let Event::ArtifactUpdate(update) = event else { return None };
    at!(update.artifact.parts).items().next().map(|_| at!(update.artifact))
}
