//! Tells JavaScript what the reducer did, so that its copy of the task follows at a cost that does
//! not grow with the task, and without folding rules of its own.
//!
//! A batch is a JSON array of `[event, kind, index, value, closing, interim]`:
//!
//! | kind | The copy |
//! |---|---|
//! | `none` | There is no task |
//! | `task` | Becomes `value`, or the event's task if `value` is null |
//! | `message` | The event's message joins `history` |
//! | `status` | Takes the event's status; its message joins `history` if `index` is 1; `value`, unless null, is the new `metadata` |
//! | `set` | `artifacts[index]` becomes the event's artifact |
//! | `extend` | The event's parts join `artifacts[index].parts`; `value`, unless null, has the artifact's other fields |
//!
//! `closing` is as `closing.rs` writes it. `interim` is null, or `[type, text, replace]`.
//!
//! After an `extend` with one text part, a bare string is the same patch again with that text.

use crate::pending::Pending;
use crate::{closing, text_to_js, throw};
use a2a_edge_client::{Interim, Update, Updates, chunk_text};
use a2a_edge_core::wire::to_json;
use a2a_edge_core::{Artifact, Change, StreamResponse, Task};

pub(crate) fn follow(updates: Updates) -> Pending {
    Pending::many(futures::stream::try_unfold(updates, |mut updates| async move {
        let mut has_copy = updates.task().is_some();
        let Some(first) = updates.next().await.transpose().map_err(throw)? else { return Ok(None) };
        let mut batch = Vec::new();
        let mut next = Some(first);
        let mut last_shape = None;
        while let Some(mut update) = next {
            batch.push(if batch.is_empty() { b'[' } else { b',' });
            let text = take_appended_text(&mut update);
            if let Some(text) = text.as_ref().filter(|_| last_shape.as_ref() == Some(&update)) {
                batch.extend_from_slice(&to_json(text));
            } else {
                last_shape = text.is_some().then(|| update.clone());
                if let Some((place, text)) = chunk_text(&mut update.event).zip(text) {
                    *place = text;
                }
                write_patch(&mut batch, &update, updates.task(), has_copy);
            }
            has_copy = true;
            next = updates.next_ready();
        }
        batch.push(b']');
        Ok(Some((text_to_js(&batch), updates)))
    }))
}

fn take_appended_text(update: &mut Update) -> Option<String> {
    let appends = matches!(update.change, Some(Change::ArtifactExtended(_)));
    chunk_text(&mut update.event).filter(|_| appends).map(std::mem::take)
}

fn write_patch(batch: &mut Vec<u8>, update: &Update, task: Option<&Task>, has_copy: bool) {
    let (kind, index, value) = match (task, update.change, &update.event) {
        (None, ..) => ("none", 0, None),
        (_, Some(Change::Replaced), _) => ("task", 0, None),
        (Some(task), ..) if !has_copy => ("task", 0, Some(to_json(task))),
        (_, Some(Change::Message), _) => ("message", 0, None),
        (
            Some(task),
            Some(Change::Status { joined_history, .. }),
            StreamResponse::StatusUpdate(event),
        ) => {
            let metadata = (!event.metadata.is_empty()).then(|| to_json(&task.metadata));
            ("status", joined_history.into(), metadata)
        }
        (_, Some(Change::ArtifactSet(index)), _) => ("set", index, None),
        (
            Some(task),
            Some(Change::ArtifactExtended(index)),
            StreamResponse::ArtifactUpdate(event),
        ) => {
            let described = task.artifacts.get(index).filter(|_| is_described(&event.artifact));
            ("extend", index, described.map(|artifact| to_json(&without_parts(artifact))))
        }
        (Some(task), ..) => ("task", 0, Some(to_json(task))),
    };
    batch.push(b'[');
    batch.extend(to_json(&update.event));
    batch.extend(format!(r#","{kind}",{index},"#).bytes());
    batch.extend(value.as_deref().unwrap_or(b"null"));
    batch.push(b',');
    let may_close =
        |task: &&Task| kind == "task" || kind == "status" && !task.status.state.is_active();
    closing::write(batch, task.filter(may_close));
    batch.push(b',');
    batch.extend(to_json(&match &update.interim {
        Some(Interim::Draft { text, replace, .. }) => Some(("draft", text, *replace)),
        Some(Interim::Instructions(text)) => Some(("instructions", text, true)),
        _ => None,
    }));
    batch.push(b']');
}

fn is_described(chunk: &Artifact) -> bool {
    chunk.name.is_some()
        || chunk.description.is_some()
        || !chunk.metadata.is_empty()
        || !chunk.extensions.is_empty()
}

fn without_parts(artifact: &Artifact) -> Artifact {
    let mut head = Artifact::new(&artifact.artifact_id, []);
    head.name.clone_from(&artifact.name);
    head.description.clone_from(&artifact.description);
    head.metadata.clone_from(&artifact.metadata);
    head.extensions.clone_from(&artifact.extensions);
    head
}
