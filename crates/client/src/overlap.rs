//! Some agents, the official Python SDK's among them, join a task's stream and only then take the
//! snapshot. The events that follow it can repeat its end.

use crate::answer;
use crate::exchange::Received;
use a2a_edge_core::{Id, Part, StreamResponse, Task};
use std::mem;

/// How far back in an artifact a repeat is looked for, in parts.
const WINDOW: usize = 16;
/// How many events are held back while it is not clear whether they repeat.
const MOST_HELD: usize = 64;
/// An agent that looks like this so many times in a row does write the same thing over and over.
const MOST_DOUBTS: u32 = 3;

/// Watches the first output after each subscription's snapshot. Repeats, if any, come first, and
/// they run to the snapshot's very end. A token that merely came before does not.
#[derive(Default)]
pub(crate) struct Overlap {
    watching: bool,
    held: Vec<Received>,
    doubts: u32,
}

pub(crate) enum Verdict {
    /// These events, the one just judged being the last, are new.
    New(Vec<Received>),
    /// Later events will tell.
    Held,
    /// A repeat, or new output that looks the same. A fresh snapshot has it once either way.
    Resubscribe,
    /// Take these as new, and compare with the stored task at the end.
    CheckLater(Vec<Received>),
}

impl Overlap {
    /// Forgets what the last connection held back, since a snapshot will have it.
    pub(crate) fn reset(&mut self, expects_snapshot: bool) {
        self.watching = expects_snapshot;
        self.held.clear();
    }

    /// Whether `event` has to be judged before it is folded into `task`.
    pub(crate) fn suspects(&self, task: &Task, event: &StreamResponse) -> bool {
        let is_first_output = || output(event).is_some() && task.status.state.is_active();
        self.watching && (!self.held.is_empty() || is_first_output() && !answer::is_ours(task))
    }

    pub(crate) fn judge(&mut self, task: &Task, received: Received) -> Verdict {
        let ends_turn = match &received.event {
            StreamResponse::StatusUpdate(update) => !update.status.state.is_active(),
            other => matches!(other, StreamResponse::Task(_)),
        };
        self.held.push(received);
        let outputs = self.held.iter().filter_map(|held| output(&held.event));
        let id = outputs.clone().next().map(|(id, _)| id);
        let run =
            Vec::from_iter(outputs.filter(|(of, _)| Some(*of) == id).flat_map(|(_, parts)| parts));
        let known = task.artifacts.iter().find(|known| Some(&known.artifact_id) == id);
        let known = known.map_or(&[][..], |known| &known.parts);
        // For each end of the snapshot that the run agrees with, whether the run covers it.
        let covers =
            (known.len().saturating_sub(WINDOW.max(run.len()))..known.len()).filter_map(|start| {
                let end = known.get(start..)?;
                let agrees = end.iter().zip(&run).all(|(known, new)| known == *new);
                (agrees && end.len() >= run.len()).then_some(end.len() == run.len())
            });
        let is_doubtful = match covers.max() {
            Some(false) if !ends_turn && self.held.len() < MOST_HELD => return Verdict::Held,
            Some(covered) => covered || !ends_turn,
            None => false,
        };
        self.watching = false;
        self.doubts = if is_doubtful { self.doubts.saturating_add(1) } else { 0 };
        let held = mem::take(&mut self.held);
        match self.doubts {
            0 => Verdict::New(held),
            1..=MOST_DOUBTS => Verdict::Resubscribe,
            _ => Verdict::CheckLater(held),
        }
    }
}

fn output(event: &StreamResponse) -> Option<(&Id, &[Part])> {
    let StreamResponse::ArtifactUpdate(update) = event else { return None };
    Some((&update.artifact.artifact_id, &*update.artifact.parts))
        .filter(|(_, parts)| !parts.is_empty())
}
