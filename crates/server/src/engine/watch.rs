//! A subscriber: a cursor into one task's log. A blocking send is one that shows only the end.

use super::Engine;
use super::live::Live;
use super::slots::Slot;
use crate::command::{Command, task_not_found};
use crate::log::{Detail, Entry, Outline, Readout, Record};
use crate::platform::{millis, until};
use crate::respond::Responder;
use crate::store::Result;
use a2a_edge_core::http::{self, Body, Response, TransportError};
use a2a_edge_core::wire::{Framing, sse};
use a2a_edge_core::{Error, ErrorKind, Id, TaskState};
use std::{rc::Rc, time::Duration};

/// Well inside the idle timeouts of proxies and of our client.
const HEARTBEAT: Duration = Duration::from_secs(15);

pub(super) struct Watch {
    live: Rc<Live>,
    readout: Readout,
    cursor: usize,
    last_news: i64,
    _slot: Slot,
}

enum Waited {
    News,
    Quiet,
    /// The task has been at rest for so long that the object should be left to sleep.
    TooLong,
}

fn ends_stream(state: TaskState, keeps_streams: bool) -> bool {
    !state.is_active() && !keeps_streams
}

impl Engine {
    pub(super) fn subscribe(self: &Rc<Self>, command: &Command, id: &Id) -> Result<Response> {
        let live = self.task(id)?;
        if live.state().is_terminal() {
            let message = format!("Task {id} has ended in {}; read it with GetTask", live.state());
            return Err(Error::new(ErrorKind::UnsupportedOperation, message));
        }
        let (slot, end) = (self.subscribers.take(&command.address)?, live.end());
        Watch::new(live, end, slot).stream(&command.responder, Detail::ALL, |_| false)
    }
}

impl Live {
    pub(super) fn readout(&self) -> Readout {
        Readout::new(self.reader())
    }

    pub(super) fn outline(
        &self,
        readout: &mut Readout,
        end: usize,
        detail: Detail,
    ) -> Result<Outline> {
        Outline::read(&mut readout.reader, self.ids(), end, detail)
    }
}

impl Watch {
    pub(super) fn new(live: Rc<Live>, cursor: usize, slot: Slot) -> Self {
        let last_news = live.engine.platform.now();
        Self { readout: live.readout(), live, cursor, last_news, _slot: slot }
    }

    /// The offset at which the task finished or paused, or at which it had slept for too long.
    pub(super) async fn until_settled(mut self) -> Result<usize> {
        if self.cursor == self.live.end() && !self.live.state().is_active() {
            return Ok(self.cursor);
        }
        loop {
            while let Some(entry) = self.next_entry()? {
                if matches!(entry.record, Record::Status(status) if !status.state.is_active()) {
                    return Ok(self.cursor);
                }
            }
            if let Waited::TooLong = self.wait().await? {
                return Ok(self.cursor);
            }
        }
    }

    /// The stream of a send. A repeated message may find its turn already over.
    pub(super) fn stream_turn(self, responder: &Responder, detail: Detail) -> Result<Response> {
        self.stream(responder, detail, |opening| {
            ends_stream(opening.task.status.state, opening.keeps_streams)
        })
    }

    fn stream(
        mut self,
        responder: &Responder,
        detail: Detail,
        is_over: fn(&Outline) -> bool,
    ) -> Result<Response> {
        let opening = self.live.outline(&mut self.readout, self.cursor, detail)?;
        let framing = responder.framing.clone();
        let mut stream = EventStream {
            is_over: is_over(&opening),
            before: [sse::EVENT_START, &framing.prefix()].concat(),
            after: [framing.suffix(), sse::EVENT_END].concat(),
            framing,
            watch: self,
        };
        let readout = &mut stream.watch.readout;
        readout
            .text(&stream.before)
            .text(r#"{"task":"#)
            .task(opening)
            .text("}")
            .text(&stream.after);
        let pieces = futures::stream::try_unfold(stream, async |mut stream| {
            // Failing storage cuts the connection, which tells a client to subscribe again.
            Ok(stream.next_piece().await.map_err(TransportError::new)?.map(|piece| (piece, stream)))
        });
        Ok(responder.stream(Body::Chunks(Box::pin(pieces))))
    }

    fn next_entry(&mut self) -> Result<Option<Entry>> {
        if self.cursor >= self.live.end() {
            return Ok(None);
        }
        let entry = self.readout.reader.entry(self.cursor)?;
        self.cursor = entry.end();
        Ok(Some(entry))
    }

    async fn wait(&mut self) -> Result<Waited> {
        let (live, platform) = (&self.live, &self.live.engine.platform);
        if live.is_deleted.get() {
            return Err(task_not_found(&live.id));
        }
        self.readout.reader.rest();
        let mut patience = HEARTBEAT;
        if live.state().is_paused() || live.is_parked() {
            let closes_at = self.last_news + millis(live.engine.hosted.limits.idle_stream);
            patience = patience.min(until(platform.now(), closes_at));
        }
        if patience.is_zero() {
            return Ok(Waited::TooLong);
        }
        if http::within(&**platform, patience, live.changed()).await.is_none() {
            return Ok(Waited::Quiet);
        }
        self.last_news = platform.now();
        Ok(Waited::News)
    }
}

struct EventStream {
    watch: Watch,
    framing: Framing,
    /// What stands around each event's JSON.
    before: String,
    after: String,
    is_over: bool,
}

impl EventStream {
    /// All that is committed and unsent, up to a piece's size, in one network write.
    async fn next_piece(&mut self) -> Result<Option<Vec<u8>>> {
        let mut piece = Vec::new();
        while !self.watch.readout.fill(&mut piece)? && !self.is_over {
            if let Some(entry) = self.watch.next_entry()? {
                self.queue(entry);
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

    fn queue(&mut self, Entry { record, payload, .. }: Entry) {
        let (readout, ids) = (&mut self.watch.readout, self.watch.live.ids());
        match record {
            Record::Chunk(chunk) => {
                readout.text(&self.before).chunk_event(ids, chunk, vec![payload])
            }
            Record::Status(status) => {
                self.is_over = ends_stream(status.state, status.keeps_streams);
                readout.text(&self.before).status_event(ids, &status, payload)
            }
            _ => return,
        }
        .text(&self.after);
    }

    fn queue_error(&mut self, error: &Error) {
        let body = self.framing.error_body(error, error.kind().http_status());
        self.watch
            .readout
            .text("event: error\n")
            .text(sse::EVENT_START)
            .text(body)
            .text(sse::EVENT_END);
        self.is_over = true;
    }
}
