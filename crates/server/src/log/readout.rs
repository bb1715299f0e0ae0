//! Writes tasks and events as JSON, a piece at a time, copying their content from the log.

use super::{Chunk, Outline, Reader, Span, Status};
use crate::store::Result;
use a2a_edge_core::http::{Body, TransportError};
use a2a_edge_core::wire::to_json;
use a2a_edge_core::{Id, StreamResponse, TaskStatus};
use std::collections::VecDeque;

/// About the most that one response holds in memory.
const PIECE_BYTES: usize = 256 << 10;

enum Piece {
    Text(Vec<u8>),
    /// Stretches of the log, with commas between.
    Spans(VecDeque<Span>),
}

/// JSON that is still to be written.
pub(crate) struct Readout {
    pub(crate) reader: Reader,
    pieces: VecDeque<Piece>,
}

impl Readout {
    pub(crate) fn new(reader: Reader) -> Self {
        Self { reader, pieces: VecDeque::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub(crate) fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        match self.pieces.back_mut() {
            Some(Piece::Text(earlier)) => earlier.extend_from_slice(text.as_ref()),
            _ => self.pieces.push_back(Piece::Text(text.as_ref().into())),
        }
        self
    }

    pub(crate) fn spans(&mut self, spans: impl Into<VecDeque<Span>>) -> &mut Self {
        self.pieces.push_back(Piece::Spans(spans.into()));
        self
    }

    pub(crate) fn task(&mut self, outline: Outline) -> &mut Self {
        let Outline { task, status_message, history, chunks, .. } = outline;
        self.text(r#"{"id":"#).text(to_json(&task.id));
        self.context_and_status(task.context_id.as_ref(), &task.status, status_message);
        if let Some(chunks) = chunks {
            self.text(r#","artifacts":["#);
            for (index, (artifact, spans)) in task.artifacts.iter().zip(chunks).enumerate() {
                self.text(if index == 0 { "" } else { "," }).with_parts(artifact, spans);
            }
            self.text("]");
        }
        if !history.is_empty() {
            self.text(r#","history":["#).spans(history).text("]");
        }
        self.text("}")
    }

    pub(crate) fn status_event(
        &mut self,
        (id, context): (&Id, &Id),
        status: &Status,
        message: Span,
    ) -> &mut Self {
        let message = (!message.is_empty()).then_some(message);
        self.text(r#"{"statusUpdate":{"taskId":"#).text(to_json(id));
        self.context_and_status(Some(context), &status.without_message(), message).text("}}")
    }

    pub(crate) fn chunk_event(
        &mut self,
        (id, context): (&Id, &Id),
        chunk: Chunk,
        parts: Vec<Span>,
    ) -> &mut Self {
        let mut event = chunk.without_parts(id);
        event.context_id = Some(context.clone());
        self.with_parts(&StreamResponse::ArtifactUpdate(event), parts)
    }

    fn context_and_status(
        &mut self,
        context: Option<&Id>,
        status: &TaskStatus,
        message: Option<Span>,
    ) -> &mut Self {
        let mut open_status = to_json(status);
        open_status.pop();
        self.text(r#","contextId":"#)
            .text(to_json(&context))
            .text(r#","status":"#)
            .text(open_status);
        if let Some(message) = message {
            self.text(r#","message":"#).spans([message]);
        }
        self.text("}")
    }

    /// Writes `hollow` with `parts` in its empty list. Only ids stand before that list, and inside
    /// a string the marker's quotes would be escaped, so the first match is the list.
    fn with_parts(&mut self, hollow: &impl serde::Serialize, parts: Vec<Span>) -> &mut Self {
        const MARKER: &[u8] = br#""parts":["#;
        let json = to_json(hollow);
        let at = memchr::memmem::find(&json, MARKER).map_or(json.len(), |at| at + MARKER.len());
        let (before, after) = json.split_at(at);
        self.text(before).spans(parts).text(after)
    }

    /// Moves JSON into `output`, and says whether `output` now makes a full piece.
    pub(crate) fn fill(&mut self, output: &mut Vec<u8>) -> Result<bool> {
        while output.len() < PIECE_BYTES {
            let spans = match self.pieces.front_mut() {
                None => return Ok(false),
                Some(Piece::Spans(spans)) => spans,
                Some(Piece::Text(text)) => {
                    output.append(text);
                    self.pieces.pop_front();
                    continue;
                }
            };
            match spans.front_mut() {
                None => drop(self.pieces.pop_front()),
                Some(span) if span.start < span.end => {
                    let bytes = self.reader.bytes_at(span.start)?;
                    let bytes = bytes.get(..span.len()).unwrap_or(bytes);
                    output.extend_from_slice(bytes);
                    span.start += bytes.len();
                }
                Some(_) => {
                    spans.pop_front();
                    output.extend((!spans.is_empty()).then_some(b','));
                }
            }
        }
        Ok(true)
    }

    pub(crate) fn into_bytes(mut self) -> Result<Vec<u8>> {
        let mut whole = Vec::new();
        while !self.is_empty() {
            let mut piece = Vec::new();
            self.fill(&mut piece)?;
            whole.extend(piece);
        }
        Ok(whole)
    }

    /// `start`, then the readouts: whole if they fit in a piece, else as they are asked for.
    pub(crate) fn concatenate(
        mut start: Vec<u8>,
        readouts: impl Iterator<Item = Result<Self>> + 'static,
    ) -> Result<Body> {
        let mut readouts = readouts.peekable();
        let mut next_piece = move || -> Result<(Vec<u8>, bool)> {
            let mut piece = std::mem::take(&mut start);
            while let Some(readout) = readouts.peek_mut() {
                if readout.as_mut().map_err(|error| error.clone())?.fill(&mut piece)? {
                    return Ok((piece, true));
                }
                readouts.next();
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
        Ok(Body::Chunks(Box::pin(futures::stream::iter(std::iter::once(Ok(first)).chain(rest)))))
    }

    pub(crate) fn into_body(self) -> Result<Body> {
        Self::concatenate(Vec::new(), std::iter::once(Ok(self)))
    }
}
