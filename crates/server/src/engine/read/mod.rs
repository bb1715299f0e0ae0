//! Reading tasks out: as replies, as streams, and for agents.

mod cursor;
mod export;
mod internals;
mod query;
mod stream;
mod subscriber;

pub(crate) use export::export;
pub(crate) use internals::internals;
pub(crate) use query::{TaskJson, context_tasks, get_task, has_context, list_tasks};
pub(super) use query::{for_reply, reader};
pub(crate) use stream::subscribe;
pub(crate) use subscriber::Subscriber;

use super::{Engine, TaskWriter};
use crate::command::Responder;
use crate::log::{Detail, JsonWriter, Snapshot};
use crate::store::Result;
use a2a_edge_core::http::Response;
use a2a_edge_core::wire::sse;
use std::rc::Rc;

/// What became of a message.
pub(crate) enum Admitted {
    /// A direct reply's JSON.
    Reply(Vec<u8>),
    /// A task, and the offset of the snapshot that its stream opens with.
    Task(Rc<TaskWriter>, usize),
}

/// With no subscriber, the answer is the task as it stands.
pub(super) async fn answer_send(
    engine: &Engine,
    responder: &Responder,
    admitted: Admitted,
    subscriber: Option<Subscriber>,
    (streams, detail): (bool, Detail),
) -> Result<Response> {
    let (prefix, suffix) = (responder.framing.prefix(), responder.framing.suffix());
    let (task, opening) = match admitted {
        Admitted::Task(task, opening) => (task, opening),
        Admitted::Reply(mut json) => {
            let (start, end) = if streams { (sse::EVENT_START, sse::EVENT_END) } else { ("", "") };
            let (start, end) =
                ([start, &prefix, r#"{"message":"#].concat(), ["}", suffix, end].concat());
            json.reserve_exact(start.len() + end.len());
            json.splice(..0, start.into_bytes());
            json.extend(end.as_bytes());
            let body = engine.platform.memory().body(json);
            return Ok(if streams { responder.stream(body) } else { responder.framed(body) });
        }
    };
    let end = match subscriber.map(|subscriber| subscriber.watch(task.clone(), opening)) {
        Some(watch) if streams => return stream::of_send(watch, responder, detail),
        Some(watch) => watch.until_settled().await?,
        None => task.end(),
    };
    let mut writer = JsonWriter::new(task.reader());
    let snapshot = Snapshot::read(&mut writer.reader, task.ids(), end, detail)?;
    writer.text(prefix).text(r#"{"task":"#).task(snapshot)?.text("}").text(suffix);
    Ok(responder.framed(writer.into_body(query::for_reply(engine))?))
}
