//! All that an object stores, as JSON Lines, copied out of the logs as it is asked for.

use super::query::{for_reply, reader};
use crate::command::{Responder, files};
use crate::engine::{Engine, conversation::write_entry};
use crate::log::{JsonWriter, Record};
use crate::store::Result;
use a2a_edge_core::http::Response;
use a2a_edge_core::{Id, wire::to_json};
use std::rc::Rc;

/// Gives the lines after a place, which is empty at first, with their own place.
type Next = fn(&Engine, &str) -> Result<Option<(String, JsonWriter)>>;

pub(crate) fn export(engine: &Rc<Engine>, responder: &Responder) -> Result<Response> {
    let (mut kinds, mut place): (&[Next], _) =
        (&[next_task, next_reply, next_receipt, next_state, next_file], String::new());
    let (held, engine) = (for_reply(engine), engine.clone());
    let writers = std::iter::from_fn(move || {
        while let [next, rest @ ..] = kinds {
            match next(&engine, &place).transpose() {
                Some(Ok((own, writer))) => {
                    place = own;
                    return Some(Ok(writer));
                }
                Some(Err(error)) => return Some(Err(error)),
                None => (kinds, place) = (rest, String::new()),
            }
        }
        None
    });
    Ok(responder.framed(JsonWriter::concatenate(Vec::new(), writers, held)?))
}

fn next_task(engine: &Engine, after: &str) -> Result<Option<(String, JsonWriter)>> {
    let Some(head) = engine.store.heads_after(Id::new(after).as_ref(), 1)?.pop() else {
        return Ok(None);
    };
    let (id, mut writer) = (head.id.clone(), write_entry(engine, &head.into())?);
    writer.text("\n");
    let opening = [br#"{"taskId":"#, &*to_json(&id)].concat();
    reader(engine, &id)?.scan(0..writer.reader.end(), false, |entry| {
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
    for subscription in engine.store.subscriptions(&id)? {
        writer
            .text(&opening)
            .text(r#","webhook":"#)
            .text(to_json(&subscription.config))
            .text("}\n");
    }
    Ok(Some((id.to_string(), writer)))
}

fn next_reply(engine: &Engine, after: &str) -> Result<Option<(String, JsonWriter)>> {
    let Some(entry) = engine.store.replies(after.parse().unwrap_or(0), 1)?.pop() else {
        return Ok(None);
    };
    let mut writer = write_entry(engine, &entry)?;
    writer.text("\n");
    Ok(Some((entry.created.to_string(), writer)))
}

fn next_receipt(engine: &Engine, after: &str) -> Result<Option<(String, JsonWriter)>> {
    let Some(key) = engine.store.replies_after(after, 1)?.pop() else { return Ok(None) };
    let mut writer = JsonWriter::new(reader(engine, &key)?);
    let reply = writer.reader.entry(0)?.payload;
    writer.text(r#"{"reply":"#).copy(reply).text("}\n");
    Ok(Some((key.to_string(), writer)))
}

fn next_state(engine: &Engine, after: &str) -> Result<Option<(String, JsonWriter)>> {
    let found = engine.store.state_after(after)?;
    found
        .map(|(place, json)| Ok((place, line(engine, format!(r#"{{"state":{json}}}"#))?)))
        .transpose()
}

fn next_file(engine: &Engine, after: &str) -> Result<Option<(String, JsonWriter)>> {
    let Some((id, json)) = engine.store.file_after(after)? else { return Ok(None) };
    let key = files::bucket_key(&engine.key.name(), &id);
    Ok(Some((id, line(engine, format!(r#"{{"file":{json},"key":"{key}"}}"#))?)))
}

fn line(engine: &Engine, json: String) -> Result<JsonWriter> {
    let mut writer = JsonWriter::new(reader(engine, &Id::uuid(0))?);
    writer.text(json).text("\n");
    Ok(writer)
}
