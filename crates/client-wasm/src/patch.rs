//! Tells JavaScript what the reducer did, so that its copy of the task follows at a cost that does
//! not grow with the task, and without folding rules of its own.
//!
//! A batch is an array of `[event, kind, index, value, closing, ...interim]`:
//!
//! | kind | The copy |
//! |---|---|
//! | `none` | There is no task |
//! | `task` | Becomes `value`, or the event's task if `value` is null |
//! | `message` | The event's message joins `history` |
//! | `status` | Takes the event's status; its message joins `history` if `index` is 1, or replaces its last if 2; `value`, unless null, is the new `metadata` |
//! | `set` | `artifacts[index]` becomes the event's artifact |
//! | `extend` | The event's parts join `artifacts[index].parts`; `value`, unless null, has the artifact's other fields |
//!
//! `closing` is as `closing.rs` writes it. `interim` is nothing, or `type, text, replace`.
//!
//! After an `extend` with one text part, a bare string is the same patch again with that text.

use crate::list::List;
use crate::pending::Pending;
use a2a_edge_client::Interim;
use a2a_edge_client::untyped::{Follower, Step, chunk_text};
use a2a_edge_core::wire::form::{Tree, View};
use a2a_edge_core::wire::{Event, Fields, Node};
use a2a_edge_core::{Artifact, Change, Task, at, json_name};
use wasm_bindgen::JsValue;

pub(crate) fn follow(follower: Box<Follower<Tree>>) -> Pending {
    Pending::many(futures::stream::unfold(follower, |mut follower| async move {
        let has_copy = follower.task().is_some();
        let first = follower.next().await.transpose()?;
        Some((first.map(|first| batch(first, &mut follower, has_copy)), follower))
    }))
}

/// The patches for `first`, and for the steps that have arrived behind it.
fn batch(first: Step<Tree>, follower: &mut Follower<Tree>, mut has_copy: bool) -> JsValue {
    let (mut list, mut next, mut last_shape) = (List::new(), Some(first), None);
    while let Some(step) = &next {
        let appends = matches!(step.change, Some(Change::ArtifactExtended(_)));
        let shape = step.shape.filter(|_| appends);
        let repeats = shape.is_some() && shape == last_shape;
        match repeats.then(|| chunk_text(&step.event)).flatten() {
            Some(chunk) => list.text(chunk),
            None => add_patch(&mut list, step, follower.task(), has_copy),
        };
        (has_copy, last_shape, next) = (true, shape, follower.next_ready());
    }
    list.finish()
}

fn add_patch<'a>(
    list: &'a mut List,
    step: &Step<Tree>,
    task: Option<View<Tree, Task>>,
    has_copy: bool,
) -> &'a mut List {
    let (none, head) = (&Node::Null, &mut Node::Null);
    let (kind, index, value): (_, _, &Node) = match (task, step.change, &step.event) {
        (None, ..) => ("none", 0, none),
        (_, Some(Change::Replaced), _) => ("task", 0, none),
        (Some(task), ..) if !has_copy => ("task", 0, task.0),
        (_, Some(Change::Message), _) => ("message", 0, none),
        (Some(task), Some(Change::Status { joined_history, .. }), Event::StatusUpdate(event)) => {
            let metadata = if at!(event.metadata).is_set() { at!(task.metadata).0 } else { none };
            ("status", if step.supersedes { 2 } else { joined_history.into() }, metadata)
        }
        (_, Some(Change::ArtifactSet(index)), _) => ("set", index, none),
        (Some(task), Some(Change::ArtifactExtended(index)), Event::ArtifactUpdate(event)) => {
            let artifact = at!(task.artifacts).0.items().get(index);
            if let Some(artifact) = artifact.filter(|_| is_described(at!(event.artifact))) {
                *head = without_parts(artifact);
            }
            ("extend", index, head)
        }
        (Some(task), ..) => ("task", 0, task.0),
    };
    let may_close =
        |task: &View<Tree, Task>| kind == "task" || kind == "status" && !task.state().is_active();
    list.open().event(&step.event).text(kind).number(index as u32).node(value);
    match task.filter(may_close) {
        Some(task) => list.closing(task),
        None => list.number(0),
    };
    match &step.interim {
        Some(Interim::Draft { text, replace, .. }) => list.text("draft").text(text).flag(*replace),
        Some(Interim::Instructions { text, .. }) => list.text("instructions").text(text).flag(true),
        _ => list,
    }
    .close()
}

/// Whether a chunk has more than an id and parts.
fn is_described(chunk: View<Tree, Artifact>) -> bool {
    chunk.0.members().len() > 2
}

fn without_parts(artifact: &Node<'static>) -> Node<'static> {
    let mut head = Fields::default();
    for member in artifact.members().iter().filter(|(name, _)| name != json_name!(parts)) {
        head.0.push(member.clone());
    }
    Node::Object(head)
}
