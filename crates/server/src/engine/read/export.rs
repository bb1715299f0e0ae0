//! All that an object stores, as JSON Lines, copied out of the logs as it is asked for.

use super::query::{TaskJson, for_reply, reader};
use crate::command::Responder;
use crate::engine::Engine;
use crate::log::{Detail, JsonWriter, Record};
use crate::store::Result;
use a2a_edge_core::http::Response;
use a2a_edge_core::{Id, wire::to_json};
use std::rc::Rc;

type Next = fn(&Engine, Option<&Id>) -> Result<Option<(Id, JsonWriter)>>;

pub(crate) fn export(engine: &Rc<Engine>, responder: &Responder) -> Result<Response> {
    let all = |next: Next| {
        let (engine, mut last) = (engine.clone(), None);
        std::iter::from_fn(move || {
            let found = next(&engine, last.as_ref()).transpose()?;
            Some(found.map(|(id, writer)| {
                last = Some(id);
                writer
            }))
        })
    };
    let writers = all(next_task).chain(all(next_reply));
    Ok(responder.framed(JsonWriter::concatenate(Vec::new(), writers, for_reply(engine))?))
}

fn next_task(engine: &Engine, after: Option<&Id>) -> Result<Option<(Id, JsonWriter)>> {
    let Some(head) = engine.store.heads_after(after, 1)?.pop() else { return Ok(None) };
    let mut writer = TaskJson::open(engine, &head.id, Detail::ALL)?.writer;
    writer.prefix(r#"{"task":"#).text("}\n");
    let opening = [br#"{"taskId":"#, &*to_json(&head.id)].concat();
    reader(engine, &head.id)?.scan(0..writer.reader.end(), false, |entry| {
        // A delegation's state can hold the agent's own credentials, and the task shows the rest.
        let is_shown = matches!(
            entry.record,
            Record::Status(_) | Record::Message { .. } | Record::Delegation(_)
        );
        if !is_shown && !entry.payload.is_empty() {
            writer.text(&opening).text(r#","record":"#).copy(entry.start..entry.payload.start - 1);
            writer.text(r#","data":"#).copy(entry.payload).text("}\n");
        }
    })?;
    for subscription in engine.store.subscriptions(&head.id)? {
        writer
            .text(&opening)
            .text(r#","webhook":"#)
            .text(to_json(&subscription.config))
            .text("}\n");
    }
    Ok(Some((head.id, writer)))
}

fn next_reply(engine: &Engine, after: Option<&Id>) -> Result<Option<(Id, JsonWriter)>> {
    let Some(key) = engine.store.replies_after(after, 1)?.pop() else { return Ok(None) };
    let mut writer = JsonWriter::new(reader(engine, &key)?);
    let reply = writer.reader.entry(0)?.payload;
    writer.text(r#"{"message":"#).copy(reply).text("}\n");
    Ok(Some((key, writer)))
}
