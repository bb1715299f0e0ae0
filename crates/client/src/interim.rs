//! What is worth showing while the answer has not come.

use crate::answer::{self, Answer};
use crate::draft::Draft;
use a2a_edge_core::{Change, Role, Task};

/// Text to show until the [`Answer`] takes its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Interim {
    /// What the agent says as it works. It may be the answer's tokens, or only progress.
    #[non_exhaustive]
    Draft {
        /// More of the draft.
        text: String,
        /// Whether `text` is the whole draft.
        replace: bool,
    },
    /// How to authorise the task. The stream may stay open until someone has.
    Instructions(String),
}

impl Interim {
    pub(crate) fn instructions(task: &Task) -> Option<Self> {
        let text = Answer::of(Answer::of(task).message()?).text();
        (!text.is_empty()).then_some(Self::Instructions(text))
    }

    /// Brings `draft` up to date with a change to `task`.
    pub(crate) fn draft(draft: &mut Draft, task: &Task, change: Change) -> Option<Self> {
        let replace = match change {
            Change::Replaced => true,
            Change::Message | Change::Status { joined_history: true, .. } => false,
            _ => return None,
        };
        let is_drafting = task.status.state.is_active() && !answer::is_ours(task);
        if !is_drafting || answer::has_output(&task.artifacts) {
            return None;
        }
        let newest = task.history.last();
        let text = if replace {
            *draft = Draft::default();
            let status = task.status.message.iter().filter(|message| Some(*message) != newest);
            for message in answer::said_this_turn(task).chain(status) {
                draft.add(message);
            }
            draft.text()
        } else {
            draft.add(newest.filter(|message| message.role == Role::Agent)?)
        };
        (!text.is_empty()).then(|| Self::Draft { text: text.into(), replace })
    }
}
