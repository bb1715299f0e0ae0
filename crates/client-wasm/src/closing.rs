//! Tells JavaScript which message closes a task's answer, so that it needs no rule of its own.

use crate::write;
use a2a_edge_client::untyped::closing;
use a2a_edge_core::wire::Node;
use a2a_edge_core::wire::form::{Tree, View};
use a2a_edge_core::{Task, at};

/// `0` if it is the status message, and otherwise the message or `null`.
pub(crate) fn of(task: View<Tree, Task>) -> Node<'static> {
    let message = closing(task).map(|message| message.0).unwrap_or_default();
    if message == *at!(task.status.message).0 { crate::number(0) } else { message }
}

/// Makes a result's JSON that of `[result, ...closings]`, with one for each of the result's tasks.
pub(crate) fn after(mut json: String, tasks: &[Node<'static>]) -> String {
    json.insert(0, '[');
    for task in tasks {
        json.push(',');
        write(&of(View(task)), &mut json);
    }
    json + "]"
}
