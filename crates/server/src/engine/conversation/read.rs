//! The list of conversations, and one conversation's entries.

use crate::command::conversation::{Request, not_found};
use crate::command::listing::{self, Position};
use crate::command::{MessageText, Responder};
use crate::engine::Engine;
use crate::engine::read::{TaskJson, for_reply, reader};
use crate::log::{Detail, JsonWriter};
use crate::store::{ConversationEntry, Result, Summary};
use a2a_edge_core::http::Response;
use a2a_edge_core::{Id, Timestamp, wire::to_json};
use serde_json::{Value, json};

/// A page of entries ends once it has this much.
const PAGE_BYTES: usize = 4 << 20;

/// This object's best page, and one more, each with its place for the front to merge by.
pub(super) fn list(engine: &Engine, responder: &Responder, request: &Request) -> Result<Response> {
    let after = listing::read_token(&engine.key, request.text.as_ref())?;
    catch_up(engine)?;
    let summaries = engine.store.summaries(after.as_ref(), request.page_size + 1)?.into_iter();
    let placed =
        summaries.map(|it| Ok((Position(it.changed, it.context.clone()), to_wire(engine, it)?)));
    Ok(responder.result(&placed.collect::<Result<Vec<_>>>()?))
}

pub(super) fn describe(engine: &Engine, context: &Id) -> Result<Value> {
    catch_up(engine)?;
    to_wire(engine, engine.store.summary(context)?.ok_or_else(|| not_found(context))?)
}

fn catch_up(engine: &Engine) -> Result<()> {
    let Some(since) = engine.store.unlisted_since()? else { return Ok(()) };
    match engine.commit(|writer| writer.catch_up(since, engine.platform.now())) {
        // Its caller must still be able to find something to delete.
        Err(error) if crate::store::is_full(&error) => Ok(()),
        caught_up => caught_up,
    }
}

fn to_wire(
    engine: &Engine,
    Summary { context, first, created, changed, state, title }: Summary,
) -> Result<Value> {
    let title = title.map_or_else(|| title_from_log(engine, &context, &first), Ok)?;
    let time = |change| Timestamp::from_unix_millis(change / 1000);
    Ok(
        json!({ "contextId": context, "title": title, "createdAt": time(created), "updatedAt": time(changed), "state": state }),
    )
}

/// Only the log's first rows are read, and only once.
fn title_from_log(engine: &Engine, context: &Id, first: &Id) -> Result<String> {
    let mut reader = reader(engine, first)?;
    let start = if reader.end() > 0 { reader.bytes_at(0)? } else { &[] };
    let title = MessageText::title(start.split(|byte| *byte == b'\n').next().unwrap_or_default());
    engine.commit(|writer| writer.set_default_title(context, &title)).map(|()| title)
}

pub(super) fn page(
    engine: &Engine,
    responder: &Responder,
    context: &Id,
    request: &Request,
) -> Result<Response> {
    let before = listing::read_token(&engine.key, request.text.as_ref())?
        .map(|Position(created, _)| created);
    let opening =
        [br#"{"conversation":"#, &*to_json(&describe(engine, context)?), br#","entries":["#]
            .concat();
    let entries = engine.store.entries(context, before, request.page_size + 1, false)?;
    let (mut writers, mut bytes) = (Vec::new(), 0);
    for entry in entries.iter().take(request.page_size) {
        let mut writer = write_entry(engine, entry)?;
        bytes += writer.reader.end();
        let is_last =
            bytes > PAGE_BYTES || writers.len() + 1 == entries.len().min(request.page_size);
        let has_more = writers.len() + 1 < entries.len();
        let token = has_more
            .then(|| listing::write_token(&engine.key, &Position(entry.created, entry.id.clone())));
        writer.text(if is_last {
            format!(r#"],"nextPageToken":"{}"}}"#, token.unwrap_or_default())
        } else {
            ",".into()
        });
        writer.reader.rest();
        writers.push(Ok(writer));
        if is_last {
            break;
        }
    }
    let ending: &[u8] = if writers.is_empty() { br#"],"nextPageToken":""}"# } else { b"" };
    Ok(responder.framed(JsonWriter::concatenate(
        [&opening, ending].concat(),
        writers.into_iter(),
        for_reply(engine),
    )?))
}

pub(crate) fn write_entry(engine: &Engine, entry: &ConversationEntry) -> Result<JsonWriter> {
    if !entry.is_reply() {
        let mut writer = TaskJson::open(engine, &entry.id, Detail::ALL)?.writer;
        writer.prefix(r#"{"task":"#).text("}");
        return Ok(writer);
    }
    let mut writer = JsonWriter::new(reader(engine, &entry.id)?);
    let message = writer.reader.entry(0)?;
    let reply = writer.reader.entry(message.end())?;
    writer
        .text(r#"{"message":"#)
        .copy(message.payload)
        .text(r#","reply":"#)
        .copy(reply.payload)
        .text("}");
    Ok(writer)
}
