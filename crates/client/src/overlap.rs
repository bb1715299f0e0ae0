//! Some agents, the official Python SDK's among them, join a task's stream and only then take the
//! snapshot. The events that follow it can repeat its end.

use a2a_edge_core::{StreamResponse, Task};

/// How far back in an artifact a repeat is looked for, in parts.
const WINDOW: usize = 16;
/// An agent that looks like this so many times in a row does write the same thing over and over.
const MOST_DOUBTS: u32 = 3;

/// Watches the first output after each subscription's snapshot. Repeats, if any, come first.
#[derive(Default)]
pub(crate) struct Overlap {
    watching: bool,
    doubts: u32,
}

pub(crate) enum Verdict {
    New,
    /// A repeat, or new output that looks the same. A fresh snapshot has it once either way.
    Resubscribe,
    /// Take it as new, and compare with the stored task at the end.
    CheckLater,
}

impl Overlap {
    pub(crate) fn subscribed(&mut self) {
        self.watching = true;
    }

    pub(crate) fn judge(&mut self, task: Option<&Task>, event: &StreamResponse) -> Verdict {
        let (true, Some(task), StreamResponse::ArtifactUpdate(update)) =
            (self.watching, task, event)
        else {
            return Verdict::New;
        };
        let Some(last) = update.artifact.parts.last() else { return Verdict::New };
        self.watching = false;
        let known = task.artifacts.iter().find(|a| a.artifact_id == update.artifact.artifact_id);
        let mut tail = known.into_iter().flat_map(|known| known.parts.iter().rev().take(WINDOW));
        if !task.status.state.is_active() || !tail.any(|part| part == last) {
            self.doubts = 0;
            return Verdict::New;
        }
        self.doubts = self.doubts.saturating_add(1);
        if self.doubts > MOST_DOUBTS { Verdict::CheckLater } else { Verdict::Resubscribe }
    }
}
