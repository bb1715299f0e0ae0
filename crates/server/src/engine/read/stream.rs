//! A task's log as server-sent events.

use super::cursor::Cursor;
use super::subscriber::{Subscriber, Waited, Watch};
use crate::command::{Command, Responder};
use crate::engine::{Engine, TaskWriter};
use crate::log::{Chunk, Detail, Entry, JsonWriter, Record, Snapshot, Span};
use crate::store::Result;
use a2a_edge_core::http::{Response, TransportError};
use a2a_edge_core::wire::{Framing, sse};
use a2a_edge_core::{Error, ErrorKind, Id, TaskState};
use std::rc::Rc;

struct EventStream {
    watch: Watch,
    framing: Framing,
    /// What stands around each event's JSON.
    before: String,
    after: String,
    /// A record that has events left to send.
    unfinished: Option<Chunks>,
    is_over: bool,
}

/// The events of one record of chunks.
struct Chunks {
    record: Span,
    payload: Span,
    /// Where the next event's payload starts.
    next: usize,
    /// What stands around that payload.
    frame: [Vec<u8>; 2],
    /// The header of the events after the first, until their frame is made.
    sequel: Option<Chunk>,
}

fn ends_stream(state: TaskState, keeps_streams: bool) -> bool {
    !state.is_active() && !keeps_streams
}

/// After a good cursor come just the events that follow it. Otherwise a snapshot comes first.
pub(crate) async fn subscribe(engine: &Rc<Engine>, command: &Command, id: &Id) -> Result<Response> {
    let task = TaskWriter::open(engine, id)?;
    if task.state().is_terminal() && command.last_event.is_none() {
        let message = format!("Task {id} has ended in {}; read it with GetTask", task.state());
        return Err(Error::new(ErrorKind::UnsupportedOperation, message));
    }
    let subscriber = Subscriber::admit(engine, command).await?;
    let (has_ended, end) = (task.state().is_terminal(), task.end());
    let cursor =
        command.last_event.as_ref().map(|id| Cursor::read(&task, id)).transpose()?.flatten();
    // Nothing follows the last event, and a stream is never empty.
    let cursor = cursor.filter(|cursor| !has_ended || cursor.record < end);
    let watch = subscriber.watch(task, cursor.map_or(end, |cursor| cursor.record));
    let mut stream = EventStream::new(watch, &command.responder);
    match cursor {
        Some(cursor) => stream.open_at(cursor)?,
        None => stream.open_with_snapshot(Detail::ALL, |_| has_ended)?,
    }
    Ok(stream.respond(&command.responder))
}

/// A repeated message may find its turn already over.
pub(super) fn of_send(watch: Watch, responder: &Responder, detail: Detail) -> Result<Response> {
    let mut stream = EventStream::new(watch, responder);
    stream.open_with_snapshot(detail, |it| ends_stream(it.task.status.state, it.keeps_streams))?;
    Ok(stream.respond(responder))
}

impl EventStream {
    fn new(watch: Watch, responder: &Responder) -> Self {
        let framing = responder.framing.clone();
        Self {
            before: [sse::EVENT_START, &framing.prefix()].concat(),
            after: [framing.suffix(), sse::EVENT_END].concat(),
            framing,
            watch,
            unfinished: None,
            is_over: false,
        }
    }

    fn open_with_snapshot(
        &mut self,
        detail: Detail,
        is_over: impl Fn(&Snapshot) -> bool,
    ) -> Result<()> {
        let Watch { task, writer, offset, .. } = &mut self.watch;
        let snapshot = Snapshot::read(&mut writer.reader, task.ids(), *offset, detail)?;
        self.is_over = is_over(&snapshot);
        writer.text(Cursor::at(*offset).line(&task.id)).text(&self.before);
        writer.text(r#"{"task":"#).task(snapshot)?.text("}").text(&self.after);
        Ok(())
    }

    fn open_at(&mut self, cursor: Cursor) -> Result<()> {
        // The next event may be long in coming, and the response's headers should not be.
        self.watch.writer.text(sse::HEARTBEAT);
        if cursor.within > 0
            && let Some(Entry { start, record: Record::Chunk(chunk), payload }) =
                self.watch.next_entry()?
        {
            self.begin_chunks(start, chunk.sequel(), payload, cursor.within);
        }
        Ok(())
    }

    fn respond(self, responder: &Responder) -> Response {
        let held = self.watch.task.engine.platform.memory().empty();
        let pieces = futures::stream::try_unfold(self, async |mut stream| {
            // Failing storage cuts the connection, which tells a client to subscribe again.
            let piece = stream.next_piece().await.map_err(TransportError::new)?;
            stream.watch.rest();
            Ok(piece.map(|piece| (piece, stream)))
        });
        responder.stream(held.meter(Box::pin(pieces)))
    }

    /// All that is committed and unsent, up to a piece's size, in one network write.
    async fn next_piece(&mut self) -> Result<Option<Vec<u8>>> {
        let (mut piece, memory) = (Vec::new(), self.watch.task.engine.platform.memory().clone());
        while !self.watch.writer.fill(&mut piece, memory.piece_bytes())? && !self.is_over {
            if let Some(chunks) = self.unfinished.take() {
                self.queue_chunk(chunks)?;
            } else if let Some(entry) = self.watch.next_entry()? {
                self.queue(entry)?;
            } else if !piece.is_empty() {
                break;
            } else {
                match self.watch.wait().await {
                    Ok(Waited::News) => {}
                    Ok(Waited::Quiet) => return Ok(Some(sse::HEARTBEAT.into())),
                    Ok(Waited::TooLong) => self.is_over = true,
                    Err(error) => self.queue_error(&error),
                }
            }
        }
        Ok((!piece.is_empty()).then_some(piece))
    }

    fn queue(&mut self, Entry { start, record, payload }: Entry) -> Result<()> {
        let Watch { task, writer, offset, .. } = &mut self.watch;
        let opening = || [&*Cursor::at(*offset).line(&task.id), &self.before].concat();
        match record {
            Record::Status(status) => {
                self.is_over = ends_stream(status.state, status.keeps_streams);
                writer.text(opening()).status_event(task.ids(), &status, payload).text(&self.after);
            }
            Record::Whole { from, .. } => {
                writer.text(opening()).whole_event(task.ids(), from..start)?.text(&self.after);
            }
            Record::Chunk(chunk) => self.begin_chunks(start, chunk, payload, 0),
            _ => {}
        }
        Ok(())
    }

    fn begin_chunks(&mut self, start: usize, header: Chunk, payload: Span, sent: usize) {
        let (record, next, sequel) =
            (start..payload.end + 1, payload.start + sent, Some(header.sequel()));
        self.unfinished = Some(Chunks { record, payload, next, frame: self.frame(header), sequel });
    }

    fn frame(&self, header: Chunk) -> [Vec<u8>; 2] {
        let [before, after] = JsonWriter::chunk_frame(self.watch.task.ids(), header);
        [[self.before.as_bytes(), &before].concat(), [&after, self.after.as_bytes()].concat()]
    }

    fn queue_chunk(&mut self, mut chunks: Chunks) -> Result<()> {
        let Watch { task, writer, .. } = &mut self.watch;
        let end = writer.reader.find(b'\t', chunks.next..chunks.payload.end)?;
        let has_more = end < chunks.payload.end;
        let cursor = match has_more {
            true => Cursor { record: chunks.record.start, within: end + 1 - chunks.payload.start },
            false => Cursor::at(chunks.record.end),
        };
        let [before, after] = &chunks.frame;
        writer.text(cursor.line(&task.id)).text(before).copy(chunks.next..end).text(after);
        if has_more {
            if let Some(sequel) = chunks.sequel.take() {
                chunks.frame = self.frame(sequel);
            }
            chunks.next = end + 1;
            self.unfinished = Some(chunks);
        }
        Ok(())
    }

    fn queue_error(&mut self, error: &Error) {
        let body = self.framing.error_body(error, error.kind().http_status());
        let writer = self.watch.writer.text("event: error\n");
        writer.text(sse::EVENT_START).text(body).text(sse::EVENT_END);
        self.is_over = true;
    }
}
