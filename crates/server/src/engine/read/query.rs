//! GetTask and ListTasks, and the same for agents.

use super::subscriber::SUBSCRIBER_BYTES;
use crate::base::memory::Reservation;
use crate::command::listing::{self, Position, ShardPage};
use crate::command::{Responder, task_not_found};
use crate::engine::Engine;
use crate::log::{Detail, JsonWriter, Reader, Snapshot};
use crate::store::{Filter, Head, Opened, Result, Store};
use a2a_edge_core::http::Response;
use a2a_edge_core::{Id, ListTasksRequest, Timestamp, wire};
use std::rc::Rc;

/// A task that is ready to be written out whole.
pub(crate) struct TaskJson {
    pub(crate) writer: JsonWriter,
    /// About its size.
    pub(crate) bytes: usize,
}

impl TaskJson {
    pub(crate) fn open(engine: &Engine, id: &Id, detail: Detail) -> Result<Self> {
        let opened = engine.store.open_task(id)?.ok_or_else(|| task_not_found(id))?;
        Self::of_opened(&engine.store, opened, detail)
    }

    fn of_opened(
        store: &Rc<Store>,
        Opened { head, end, log }: Opened,
        detail: Detail,
    ) -> Result<Self> {
        Self::of(
            JsonWriter::new(Reader::ending_in(store.clone(), head.id.clone(), end, log)),
            &head,
            detail,
        )
    }

    fn of(mut writer: JsonWriter, head: &Head, detail: Detail) -> Result<Self> {
        let end = writer.reader.end();
        let snapshot = Snapshot::read(&mut writer.reader, (&head.id, &head.context), end, detail)?;
        let bytes = snapshot.json_bytes();
        writer.task(snapshot)?;
        Ok(Self { writer, bytes })
    }
}

pub(crate) fn reader(engine: &Engine, id: &Id) -> Result<Reader> {
    Reader::open(engine.store.clone(), id.clone())
}

/// What a reply holds while a slow reader takes it. Its command was admitted with as much.
pub(crate) fn for_reply(engine: &Engine) -> Reservation {
    let mut held = engine.platform.memory().empty();
    held.set(SUBSCRIBER_BYTES);
    held
}

/// The first millisecond that is not before `time`, in the unit of [`Head::changed`].
fn first_change_from(time: Timestamp) -> i64 {
    let millis = time.unix_millis();
    let rounded_up = millis + i64::from(Timestamp::from_unix_millis(millis) < time);
    // SQL integers pass through JavaScript numbers.
    (rounded_up * 1000).clamp(0, 1 << 53)
}

pub(crate) fn get_task(
    engine: &Engine,
    responder: &Responder,
    id: &Id,
    detail: Detail,
) -> Result<Response> {
    let mut writer = TaskJson::open(engine, id, detail)?.writer;
    writer.text(responder.framing.suffix());
    let (prefix, writers) = (responder.framing.prefix().into(), std::iter::once(Ok(writer)));
    Ok(responder.framed(JsonWriter::concatenate(prefix, writers, for_reply(engine))?))
}

pub(crate) fn list_tasks(
    engine: &Engine,
    responder: &Responder,
    request: &ListTasksRequest,
) -> Result<Response> {
    let size = request.page_size.unwrap_or_default().get() as usize;
    let after = listing::read_token(&engine.key, request.page_token.as_ref())?;
    let filter = Filter {
        context: request.context_id.as_ref(),
        state: request.status,
        changed_since: request.status_timestamp_after.map(first_change_from),
    };
    let opened = engine.store.page(&filter, after.as_ref(), size + 1)?;
    let positions =
        opened.iter().map(|Opened { head, .. }| Position(head.changed, head.id.clone())).collect();
    let page = ShardPage { total: engine.store.count(&filter)?, positions };
    let detail =
        Detail { history_length: request.history_length, artifacts: request.include_artifacts };
    let (store, mut held) = (engine.store.clone(), for_reply(engine));
    held.set(held.bytes() + opened.iter().map(|it| it.log.len()).sum::<usize>());
    // Each log's end is fixed already, so a task that is written out later still matches the filter.
    let tasks = opened.into_iter().take(size).map(move |opened| {
        let mut writer = TaskJson::of_opened(&store, opened, detail)?.writer;
        writer.text("\n");
        Ok(writer)
    });
    let first_line = [wire::to_json(&page), b"\n".into()].concat();
    Ok(responder.framed(JsonWriter::concatenate(first_line, tasks, held)?))
}

pub(crate) fn has_context(engine: &Engine, context: &Id) -> Result<bool> {
    Ok(!engine.store.entries(context, None, 1, true)?.is_empty())
}

/// The `limit` tasks that began last, or as many as fit in one task's limit, oldest first.
pub(crate) fn context_tasks(
    engine: &Engine,
    context: &Id,
    except: Option<&Id>,
    limit: usize,
) -> Result<Vec<TaskJson>> {
    if !engine.settings.is_key(&engine.key.caller, context) {
        return Ok(Vec::new());
    }
    let heads = engine.store.newest_in(context, limit.saturating_add(1))?;
    let (mut tasks, mut bytes) = (Vec::new(), 0);
    for head in heads.iter().filter(|head| Some(&head.id) != except).take(limit) {
        let reader = reader(engine, &head.id)?;
        bytes += reader.end();
        if bytes > engine.settings.limits.task_bytes && !tasks.is_empty() {
            break;
        }
        let mut task = TaskJson::of(JsonWriter::new(reader), head, Detail::ALL)?;
        task.writer.reader.rest();
        tasks.push(task);
    }
    tasks.reverse();
    Ok(tasks)
}
