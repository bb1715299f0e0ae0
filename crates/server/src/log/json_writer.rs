//! Writes tasks and events as JSON, a piece at a time, copying their content from the log.

use super::snapshot::ArtifactIndex;
use super::{Chunk, Entry, Reader, Record, Snapshot, Span, Status};
use crate::base::memory::{self, Reservation, SMALL_BYTES};
use crate::store::Result;
use a2a_edge_core::http::{Body, TransportError};
use a2a_edge_core::wire::to_json;
use a2a_edge_core::{Id, Metadata, StreamResponse, TaskStatus};
use serde::Serialize;
use std::collections::VecDeque;

/// Something to write. The last three are replaced by the first two as their turn comes.
enum Item {
    Text(Vec<u8>),
    /// A stretch of the log, with commas for its tabs.
    Copy(Span),
    /// The same for each, with commas between.
    List(VecDeque<Span>),
    Artifacts(VecDeque<ArtifactIndex>),
    Parts(Parts),
}

/// The parts of one artifact's chunks, from stretches that may hold other records too.
struct Parts {
    artifact: Id,
    spans: VecDeque<Span>,
    /// What ends the part that was written last. `None` before the first.
    ending: Option<Vec<u8>>,
}

/// JSON that is still to be written.
pub(crate) struct JsonWriter {
    pub(crate) reader: Reader,
    items: VecDeque<Item>,
    /// For the index of a large task.
    held: Option<Reservation>,
}

/// What stands before and after a chunk's payload, in a list of parts.
fn around_payload(chunk: &Chunk) -> (&'static [u8], Vec<u8>) {
    match &chunk.media_type {
        _ if !chunk.text => (b"", Vec::new()),
        None => (br#"{"text":""#, br#""}"#.into()),
        Some(named) => (br#"{"text":""#, [br#"","mediaType":"#, &*to_json(named), b"}"].concat()),
    }
}

/// `hollow`'s JSON on either side of its empty list of parts. Only ids stand before that list, and
/// inside a string the marker's quotes would be escaped, so the first match is the list.
fn around_parts(hollow: &impl Serialize) -> (Vec<u8>, Vec<u8>) {
    const MARKER: &[u8] = br#""parts":["#;
    let mut before = to_json(hollow);
    let at = memchr::memmem::find(&before, MARKER).map_or(before.len(), |at| at + MARKER.len());
    let after = before.split_off(at);
    (before, after)
}

fn around_event((task, context): (&Id, &Id), chunk: Chunk) -> (Vec<u8>, Vec<u8>) {
    let mut event = chunk.without_parts(task);
    event.context_id = Some(context.clone());
    around_parts(&StreamResponse::ArtifactUpdate(event))
}

impl JsonWriter {
    pub(crate) fn new(reader: Reader) -> Self {
        Self { reader, items: VecDeque::new(), held: None }
    }

    pub(crate) fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        match self.items.back_mut() {
            Some(Item::Text(earlier)) => earlier.extend_from_slice(text.as_ref()),
            _ => self.items.push_back(Item::Text(text.as_ref().into())),
        }
        self
    }

    /// Puts `text` before all that is still to be written.
    pub(crate) fn prefix(&mut self, text: &str) -> &mut Self {
        self.first([Item::Text(text.into())]);
        self
    }

    pub(crate) fn copy(&mut self, span: Span) -> &mut Self {
        self.then(Item::Copy(span))
    }

    fn then(&mut self, item: Item) -> &mut Self {
        self.items.push_back(item);
        self
    }

    pub(crate) fn task(&mut self, snapshot: Snapshot) -> Result<&mut Self> {
        let (bytes, store) = (snapshot.held_bytes(), &self.reader.store);
        if bytes > SMALL_BYTES / 16
            && !self.held.insert(store.memory().empty()).try_set(bytes, store.now())
        {
            return Err(memory::exhausted());
        }
        let Snapshot { task, status_message, history, artifacts, .. } = snapshot;
        self.text(r#"{"id":"#).text(to_json(&task.id));
        self.context_and_status(task.context_id.as_ref(), &task.status, status_message);
        if let Some(artifacts) = artifacts {
            self.text(r#","artifacts":["#).then(Item::Artifacts(artifacts.into())).text("]");
        }
        if !history.is_empty() {
            self.text(r#","history":["#).then(Item::List(history)).text("]");
        }
        Ok(self.metadata(&task.metadata).text("}"))
    }

    fn metadata(&mut self, metadata: &Metadata) -> &mut Self {
        if metadata.is_empty() {
            self
        } else {
            self.text(r#","metadata":"#).text(to_json(metadata))
        }
    }

    pub(crate) fn status_event(
        &mut self,
        (id, context): (&Id, &Id),
        status: &Status,
        message: Span,
    ) -> &mut Self {
        let message = (!message.is_empty()).then_some(message);
        self.text(r#"{"statusUpdate":{"taskId":"#).text(to_json(id));
        self.context_and_status(Some(context), &status.without_message(), message);
        self.metadata(&status.metadata).text("}}")
    }

    /// What stands before and after the payload of a chunk, in its event.
    pub(crate) fn chunk_frame(ids: (&Id, &Id), chunk: Chunk) -> [Vec<u8>; 2] {
        let (opening, ending) = around_payload(&chunk);
        let (before, after) = around_event(ids, chunk);
        [[&before, opening].concat(), [ending, after].concat()]
    }

    /// One event, under `header`, for all of its artifact's chunks in `records`.
    pub(crate) fn chunks_event(
        &mut self,
        ids: (&Id, &Id),
        header: Chunk,
        records: Span,
    ) -> &mut Self {
        let artifact = header.id.clone();
        let (before, after) = around_event(ids, header);
        self.text(before).parts(artifact, records).text(after)
    }

    /// The last event of the artifact whose chunks are in `records`, which repeats them all.
    pub(crate) fn whole_event(&mut self, ids: (&Id, &Id), records: Span) -> Result<&mut Self> {
        let header = Chunk { append: false, last: true, ..self.chunk_at(records.start)? };
        Ok(self.chunks_event(ids, header, records))
    }

    /// The parts of the artifact's chunks in `records`, with no brackets around.
    pub(crate) fn parts(&mut self, artifact: Id, records: Span) -> &mut Self {
        self.then(Item::Parts(Parts { artifact, spans: [records].into(), ending: None }))
    }

    fn chunk_at(&mut self, offset: usize) -> Result<Chunk> {
        match self.reader.entry(offset)?.record {
            Record::Chunk(chunk) => Ok(chunk),
            _ => Err(self.reader.store.fault("an artifact does not start with a chunk")),
        }
    }

    fn context_and_status(
        &mut self,
        context: Option<&Id>,
        status: &TaskStatus,
        message: Option<Span>,
    ) -> &mut Self {
        let mut open_status = to_json(status);
        open_status.pop();
        self.text(r#","contextId":"#).text(to_json(&context));
        self.text(r#","status":"#).text(open_status);
        if let Some(message) = message {
            self.text(r#","message":"#).copy(message);
        }
        self.text("}")
    }

    /// Moves JSON into `output`, and says whether it stopped because `output` has `size` bytes.
    pub(crate) fn fill(&mut self, output: &mut Vec<u8>, size: usize) -> Result<bool> {
        while output.len() < size {
            match self.items.pop_front() {
                Some(item) => self.write(item, output, size)?,
                None => {
                    self.held = None;
                    return Ok(false);
                }
            }
        }
        self.held.iter_mut().for_each(Reservation::renew);
        // The reader of this piece may be slow.
        self.reader.rest();
        Ok(true)
    }

    /// Writes the start of `item`, and puts back what is left of it.
    fn write(&mut self, item: Item, output: &mut Vec<u8>, size: usize) -> Result<()> {
        match item {
            Item::Text(text) => output.extend(text),
            Item::Copy(span) if span.is_empty() => {}
            Item::Copy(span) => {
                let (start, bytes) = (output.len(), self.reader.bytes_at(span.start)?);
                let bytes = bytes.get(..span.len().min(size - start)).unwrap_or(bytes);
                output.extend_from_slice(bytes);
                for tab in memchr::memchr_iter(b'\t', bytes) {
                    output.get_mut(start + tab).into_iter().for_each(|byte| *byte = b',');
                }
                self.items.push_front(Item::Copy(span.start + bytes.len()..span.end));
            }
            Item::List(mut spans) => {
                let Some(first) = spans.pop_front() else { return Ok(()) };
                if !spans.is_empty() {
                    self.first([Item::Text(b",".into()), Item::List(spans)]);
                }
                self.first([Item::Copy(first)]);
            }
            Item::Artifacts(mut artifacts) => {
                let Some(mut index) = artifacts.pop_front() else { return Ok(()) };
                let opening = self.chunk_at(index.spans.first().map_or(0, |span| span.start))?;
                let hollow = index.describe(opening);
                let (before, mut after) = around_parts(&hollow);
                let parts =
                    Parts { artifact: hollow.artifact_id, spans: index.spans.into(), ending: None };
                output.extend(before);
                after.extend((!artifacts.is_empty()).then_some(b','));
                self.first([Item::Parts(parts), Item::Text(after), Item::Artifacts(artifacts)]);
            }
            Item::Parts(parts) => self.write_next_chunk(parts, output)?,
        }
        Ok(())
    }

    fn write_next_chunk(&mut self, mut parts: Parts, output: &mut Vec<u8>) -> Result<()> {
        while let Some(span) = parts.spans.front_mut() {
            let entry = self.reader.entry(span.start)?;
            span.start = entry.end();
            if span.start >= span.end {
                parts.spans.pop_front();
            }
            let Entry { record: Record::Chunk(chunk), payload, .. } = entry else { continue };
            if chunk.id != parts.artifact {
                continue;
            }
            let (opening, ending) = around_payload(&chunk);
            if !chunk.text || parts.ending.as_ref() != Some(&ending) {
                if let Some(earlier) = parts.ending.replace(ending) {
                    output.extend(earlier);
                    output.push(b',');
                }
                output.extend_from_slice(opening);
            }
            self.first([Item::Copy(payload), Item::Parts(parts)]);
            return Ok(());
        }
        output.extend(parts.ending.unwrap_or_default());
        Ok(())
    }

    fn first<const N: usize>(&mut self, items: [Item; N]) {
        items.into_iter().rev().for_each(|item| self.items.push_front(item));
    }

    /// Adds all the JSON to `output`.
    pub(crate) fn write_to(mut self, output: &mut Vec<u8>) -> Result<()> {
        self.fill(output, usize::MAX).map(drop)
    }

    /// `start`, then what the writers hold: whole if it fits in a piece, else as it is asked for.
    pub(crate) fn concatenate(
        mut start: Vec<u8>,
        writers: impl Iterator<Item = Result<Self>> + 'static,
        held: Reservation,
    ) -> Result<Body> {
        let (mut writers, memory) = (writers.peekable(), held.memory());
        let mut next_piece = move || -> Result<(Vec<u8>, bool)> {
            let (mut piece, size) = (std::mem::take(&mut start), memory.piece_bytes());
            while let Some(writer) = writers.peek_mut() {
                if writer.as_mut().map_err(|error| error.clone())?.fill(&mut piece, size)? {
                    return Ok((piece, true));
                }
                writers.next();
            }
            Ok((piece, false))
        };
        let (first, mut has_more) = next_piece()?;
        if !has_more {
            return Ok(Body::Whole(first));
        }
        let rest = std::iter::from_fn(move || {
            let next = std::mem::take(&mut has_more).then(&mut next_piece)?;
            Some(next.map_err(TransportError::new).map(|(piece, more)| {
                has_more = more;
                piece
            }))
        });
        Ok(held.meter(Box::pin(futures::stream::iter(std::iter::once(Ok(first)).chain(rest)))))
    }

    pub(crate) fn into_body(self, held: Reservation) -> Result<Body> {
        Self::concatenate(Vec::new(), std::iter::once(Ok(self)), held)
    }
}
