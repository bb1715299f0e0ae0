//! Reading tasks: for callers, and for agents.

use super::Engine;
use super::live::Live;
use crate::command::{Action, Command, read_answer, task_not_found};
use crate::front::page_token;
use crate::log::{Detail, Outline, Reader, Readout};
use crate::respond::Responder;
use crate::store::{Filter, Head, Position, Result};
use crate::{Failure, shard};
use a2a_edge_core::http::Response;
use a2a_edge_core::wire::{self, Binding, Call};
use a2a_edge_core::{ErrorKind, GetTaskRequest, Id, ListTasksRequest, Task, Timestamp};
use serde::{Deserialize, Serialize};

/// The first line of a shard's answer to ListTasks. A line for each task follows, in this order,
/// except that the position after a full page has none.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShardPage {
    pub(crate) total: i64,
    pub(crate) positions: Vec<Position>,
}

fn write_task(readout: &mut Readout, head: &Head, detail: Detail) -> Result<()> {
    let end = readout.reader.end();
    let outline = Outline::read(&mut readout.reader, (&head.id, &head.context), end, detail)?;
    readout.task(outline);
    Ok(())
}

/// The first millisecond that is not before `time`, in the unit of [`Head::changed`].
fn first_change_from(time: Timestamp) -> i64 {
    let millis = time.unix_millis();
    let rounded_up = millis + i64::from(Timestamp::from_unix_millis(millis) < time);
    // SQL integers pass through JavaScript numbers.
    (rounded_up * 1000).clamp(0, 1 << 53)
}

impl Engine {
    fn open(&self, id: &Id) -> Result<(Head, Readout)> {
        let head = self.store.head(id)?.ok_or_else(|| task_not_found(id))?;
        Ok((head, self.readout(id)?))
    }

    fn readout(&self, id: &Id) -> Result<Readout> {
        Reader::open(self.store.clone(), id.clone()).map(Readout::new)
    }

    pub(super) fn get_task(
        &self,
        responder: &Responder,
        id: &Id,
        detail: Detail,
    ) -> Result<Response> {
        let (head, mut readout) = self.open(id)?;
        write_task(readout.text(responder.framing.prefix()), &head, detail)?;
        readout.text(responder.framing.suffix());
        Ok(responder.framed(readout.into_body()?))
    }

    pub(super) fn list_tasks(
        &self,
        responder: &Responder,
        request: &ListTasksRequest,
    ) -> Result<Response> {
        let size = request.page_size.unwrap_or_default().get() as usize;
        let after = page_token::read(&self.key, request)?;
        let filter = Filter {
            context: request.context_id.as_ref(),
            state: request.status,
            changed_since: request.status_timestamp_after.map(first_change_from),
        };
        let heads = self.store.page(&filter, after.as_ref(), size + 1)?;
        let positions = heads.iter().map(|head| Position(head.changed, head.id.clone())).collect();
        let page = ShardPage { total: self.store.count(&filter)?, positions };
        let detail =
            Detail { history_length: request.history_length, artifacts: request.include_artifacts };
        // Each log's end is fixed now, so a task that is written out later still matches the filter.
        let opened = heads.into_iter().take(size).map(|head| Ok((self.readout(&head.id)?, head)));
        let tasks =
            opened.collect::<Result<Vec<_>>>()?.into_iter().map(move |(mut readout, head)| {
                write_task(&mut readout, &head, detail)?;
                readout.text("\n");
                Ok(readout)
            });
        let first_line = [wire::to_json(&page), b"\n".into()].concat();
        Ok(responder.framed(Readout::concatenate(first_line, tasks)?))
    }

    pub(super) fn has_context(&self, context: &Id) -> Result<bool> {
        Ok(!self
            .store
            .page(&Filter { context: Some(context), ..Filter::default() }, None, 1)?
            .is_empty())
    }

    pub(crate) fn load_task(&self, live: &Live) -> Result<Task> {
        let (head, readout) = self.open(&live.id)?;
        parse_task(&head, readout)
    }

    pub(crate) fn context_tasks(
        &self,
        context: &Id,
        except: Option<&Id>,
        limit: usize,
    ) -> Result<Vec<Task>> {
        if !self.hosted.is_key(&self.key.caller, context) {
            return Ok(Vec::new());
        }
        let filter = Filter { context: Some(context), ..Filter::default() };
        let heads = self.store.page(&filter, None, limit.saturating_add(1))?;
        let (mut tasks, mut bytes) = (Vec::new(), 0);
        for head in heads.iter().filter(|head| Some(&head.id) != except).take(limit) {
            let readout = self.readout(&head.id)?;
            bytes += readout.reader.end();
            if bytes > self.hosted.limits.task_bytes && !tasks.is_empty() {
                break;
            }
            tasks.push(parse_task(head, readout)?);
        }
        tasks.reverse();
        Ok(tasks)
    }

    pub(crate) async fn referenced_tasks(&self, ids: &[Id]) -> crate::Result<Vec<Task>> {
        let (mut tasks, mut room) = (Vec::new(), self.hosted.limits.task_bytes);
        let shards = self.hosted.shard_count(&self.key.caller);
        for id in ids {
            let Some(shard) = shard::of_task(id).filter(|shard| *shard < shards) else { continue };
            let response = if shard == self.key.shard {
                self.get_task(&Responder::internal(), id, Detail::ALL)
            } else {
                let call = Call::GetTask(GetTaskRequest::new(id));
                let command =
                    Command::new(&*self.platform, self.key.sibling(shard), Action::of(&call));
                command.send(&*self.platform, &call).await
            };
            match async { read_answer::<Task>(response?, &mut room).await }.await {
                Ok(task) => tasks.push(task),
                Err(error) if error.kind() == ErrorKind::TaskNotFound => {}
                Err(error) if error.kind() == ErrorKind::TooLarge => {
                    return Err(Failure::public(
                        "The referenced tasks are too large to load together.",
                    ));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(tasks)
    }
}

fn parse_task(head: &Head, mut readout: Readout) -> Result<Task> {
    write_task(&mut readout, head, Detail::ALL)?;
    wire::read_reply(Binding::HttpJson, 200, &readout.into_bytes()?)
}
