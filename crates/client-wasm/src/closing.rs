//! Tells JavaScript which message closes a task's answer, so that it needs no rule of its own.

use crate::list::List;
use a2a_edge_client::untyped::closing;
use a2a_edge_core::wire::form::{Tree, View};
use a2a_edge_core::wire::{Event, Node};
use a2a_edge_core::{Task, at};

impl List {
    /// `0` if it is the status message, and otherwise the message or `null`.
    pub(crate) fn closing(&mut self, task: View<Tree, Task>) -> &mut Self {
        let message = closing(task);
        let message = message.as_ref().map_or(&Node::Null, |message| &message.0);
        if message == at!(task.status.message).0 { self.number(0) } else { self.node(message) }
    }

    /// The closing of the event's task, if it is a task.
    pub(crate) fn closing_in(&mut self, event: &Event<Tree>) -> &mut Self {
        if let Event::Task(task) = event { self.closing(task.view()) } else { self }
    }
}
