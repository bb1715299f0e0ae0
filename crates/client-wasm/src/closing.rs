//! Tells JavaScript which message closes a task's answer, so that it needs no rule of its own.

use a2a_edge_client::Answer;
use a2a_edge_core::{Task, wire::to_json};

/// Writes `0` if it is the status message, and otherwise the message or `null`.
pub(crate) fn write(json: &mut Vec<u8>, task: Option<&Task>) {
    let answer = task.map(|task| (Answer::of(task), task.status.message.as_ref()));
    match answer.filter(|(answer, stated)| answer.message() != *stated) {
        None => json.push(b'0'),
        Some((answer, _)) => json.extend(answer.message().map_or(b"null".into(), to_json)),
    }
}

/// The JSON of `[result, ...closings]`, with one closing for each of the result's tasks.
pub(crate) fn after(result: Vec<u8>, tasks: &[Task]) -> Vec<u8> {
    let mut json = result;
    json.insert(0, b'[');
    for task in tasks {
        json.push(b',');
        write(&mut json, Some(task));
    }
    json.push(b']');
    json
}
