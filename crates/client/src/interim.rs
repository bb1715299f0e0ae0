//! What is worth showing while the answer has not come.

use crate::answer;
use crate::draft::Draft;
use a2a_edge_core::wire::form::{Form, View};
use a2a_edge_core::{Change, Role, Task, at};

/// Text to show until the [`Answer`](crate::Answer) takes its place.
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
    #[non_exhaustive]
    Instructions {
        /// All of them.
        text: String,
    },
}

impl Interim {
    pub(crate) fn instructions<F: Form>(task: View<F, Task>) -> Option<Self> {
        let text = answer::message_text(answer::closing(task)?.view());
        (!text.is_empty()).then_some(Self::Instructions { text })
    }

    /// Brings `draft` up to date with a change to `task`.
    pub(crate) fn draft<F: Form>(
        draft: &mut Draft,
        task: View<F, Task>,
        change: Change,
    ) -> Option<Self> {
        let replace = match change {
            Change::Replaced => true,
            Change::Message | Change::Status { joined_history: true, .. } => false,
            _ => return None,
        };
        let is_drafting = task.state().is_active() && !answer::is_ours(task);
        if !is_drafting || answer::has_output(task) {
            return None;
        }
        let newest = at!(task.history).items().next_back();
        let text = if replace {
            *draft = Draft::default();
            for message in answer::said_this_turn(task) {
                draft.add(message);
            }
            if let Some(stated) = at!(task.status.message).some().filter(|it| Some(*it) != newest) {
                draft.add(stated);
            }
            draft.text()
        } else {
            draft.add(newest.filter(|message| at!(message.role).is(Role::Agent))?)
        };
        (!text.is_empty()).then(|| Self::Draft { text: text.into(), replace })
    }
}
