//! Answers for callers of 0.3 and of gRPC-Web. Objects write only 1.0, and the front translates.

use super::Handled;
use super::extensions;
use crate::base::gather::{Gathered, Unread};
use crate::base::platform::Platform;
use crate::command::Responder;
use crate::command::unreachable_object;
use a2a_edge_core::http::{Body, Chunks, Response};
use a2a_edge_core::wire::{self, JsonLimits, grpc_web, sse, v0_3};
use a2a_edge_core::{Error, ErrorKind};
use futures::{StreamExt, stream};
use std::rc::Rc;

/// A reply or an event is translated whole, so it is held in memory, and so is its translation.
const TRANSLATED_BYTES: usize = 16 << 20;

pub(super) enum Bridge {
    Old(v0_3::Translator),
    GrpcWeb(grpc_web::Translator),
}

impl Bridge {
    pub(super) async fn carry(
        self,
        platform: Rc<dyn Platform>,
        handled: Handled,
        limits: JsonLimits,
    ) -> Response {
        let mut response = match handled {
            Handled::Respond(response) => response,
            Handled::Forward { object, command, unreachable, held: _held } => {
                platform.call_object(object, command).await.unwrap_or(unreachable)
            }
            // No call of A2A is answered so.
            Handled::File { .. } | Handled::Watch { .. } => {
                Responder::internal().error(&unreachable_object())
            }
        };
        let streams = response.headers.media_type().as_deref() == Some(wire::EVENT_STREAM);
        let headers = &mut response.headers;
        headers.remove("Content-Length");
        match &self {
            Self::GrpcWeb(translator) => headers.set("Content-Type", translator.content_type()),
            Self::Old(_) => {
                if let Some(activated) = headers.get(extensions::HEADER).map(String::from) {
                    headers.set(v0_3::EXTENSIONS_HEADER, activated);
                }
            }
        }
        if streams {
            response.body = self.stream(platform, response.body.into_chunks(), limits);
            return response;
        }
        let json =
            Gathered::new(&*platform, TRANSLATED_BYTES).finish(response.body, &*platform).await;
        let body;
        (response.status, body) =
            self.reply(response.status, json.map(|it| it.bytes).map_err(unread), limits);
        if response.status == 503 {
            response.headers.set("Retry-After", "1");
        }
        response.body = platform.memory().body(body);
        response
    }

    fn reply(
        &self,
        status: u16,
        json: Result<Vec<u8>, Error>,
        limits: JsonLimits,
    ) -> (u16, Vec<u8>) {
        match self {
            Self::Old(old) => match json.and_then(|json| old.write(status, &json, limits)) {
                Ok(written) => (status, written.json),
                Err(error) if status == 200 => {
                    (old.framing().status(&error), old.write_error(&error))
                }
                Err(error) => (status, old.write_error(&error)),
            },
            Self::GrpcWeb(grpc) => match json.and_then(|json| grpc.write(status, &json, limits)) {
                Ok(mut frames) => {
                    frames.extend(grpc.write_end(None));
                    (200, frames)
                }
                Err(error) => (200, grpc.write_end(Some(&error))),
            },
        }
    }

    fn stream(self, platform: Rc<dyn Platform>, chunks: Chunks, limits: JsonLimits) -> Body {
        let (held, unfinished) =
            (platform.memory().empty(), Gathered::new(&*platform, TRANSLATED_BYTES));
        let events = Events { bridge: self, platform, chunks, unfinished, limits, is_over: false };
        let pieces = stream::unfold(events, async |mut events| {
            let piece = events.next_piece().await?;
            Some((events.platform.memory().body(piece).into_chunks(), events))
        });
        held.meter(Box::pin(pieces.flatten()))
    }
}

fn unread(cause: Unread) -> Error {
    match cause {
        Unread::TooLarge => {
            let message = format!(
                "The answer is larger than the {TRANSLATED_BYTES} bytes that can be translated; ask in A2A 1.0, on JSON-RPC or HTTP+JSON"
            );
            Error::new(ErrorKind::TooLarge, message)
        }
        Unread::NoRoom(error) => error,
        Unread::Broken => unreachable_object(),
    }
}

struct Events {
    bridge: Bridge,
    platform: Rc<dyn Platform>,
    chunks: Chunks,
    /// The start of a line whose end has not come yet.
    unfinished: Gathered,
    limits: JsonLimits,
    is_over: bool,
}

impl Events {
    /// What the object wrote in one piece goes on in one piece.
    async fn next_piece(&mut self) -> Option<Vec<u8>> {
        let mut piece = Vec::new();
        while piece.is_empty() && !self.is_over {
            let outcome = match self.chunks.next().await {
                Some(Ok(chunk)) => match self.translate(&chunk, &mut piece).await {
                    Ok(()) => continue,
                    Err(error) => Some(error),
                },
                Some(Err(_)) => Some(unreachable_object()),
                None => None,
            };
            self.end(outcome.as_ref(), &mut piece);
        }
        (!piece.is_empty()).then_some(piece)
    }

    /// Objects write each event's JSON on one line, so it is translated where it lies. A general
    /// decoder would copy it twice.
    async fn translate(&mut self, chunk: &[u8], piece: &mut Vec<u8>) -> Result<(), Error> {
        for line in chunk.split_inclusive(|byte| *byte == b'\n') {
            let is_whole = line.ends_with(b"\n");
            if self.is_over {
                break;
            } else if is_whole && self.unfinished.bytes.is_empty() {
                self.translate_line(line, piece)?;
                continue;
            }
            self.unfinished.add(line.into(), &*self.platform).await.map_err(unread)?;
            if is_whole {
                let fresh = Gathered::new(&*self.platform, TRANSLATED_BYTES);
                let line = std::mem::replace(&mut self.unfinished, fresh);
                self.translate_line(&line.bytes, piece)?;
            }
        }
        Ok(())
    }

    fn translate_line(&mut self, line: &[u8], piece: &mut Vec<u8>) -> Result<(), Error> {
        match (line.strip_prefix(sse::EVENT_START.as_bytes()), &self.bridge) {
            (Some(json), Bridge::GrpcWeb(grpc)) => {
                append(piece, grpc.write(200, json, self.limits)?)
            }
            (Some(json), Bridge::Old(old)) => {
                let written = old.write(200, json, self.limits)?;
                self.is_over = written.is_final;
                write_event(written.json, piece);
            }
            // gRPC-Web has no frame that means nothing, so its streams have no heartbeat.
            (None, Bridge::Old(_)) if line.starts_with(b":") => {
                piece.extend(sse::HEARTBEAT.as_bytes())
            }
            (None, _) => {}
        }
        Ok(())
    }

    fn end(&mut self, failure: Option<&Error>, piece: &mut Vec<u8>) {
        self.is_over = true;
        match (&self.bridge, failure) {
            (Bridge::GrpcWeb(grpc), _) => piece.extend(grpc.write_end(failure)),
            (Bridge::Old(old), Some(error)) => {
                piece.extend(b"event: error\n");
                write_event(old.write_error(error), piece);
            }
            (Bridge::Old(_), None) => {}
        }
    }
}

fn write_event(mut json: Vec<u8>, piece: &mut Vec<u8>) {
    json.reserve_exact(sse::EVENT_START.len() + sse::EVENT_END.len());
    json.splice(..0, sse::EVENT_START.bytes());
    json.extend(sse::EVENT_END.as_bytes());
    append(piece, json);
}

/// Keeps the larger one's memory, since an event can be megabytes.
fn append(piece: &mut Vec<u8>, mut more: Vec<u8>) {
    if more.len() > piece.len() {
        more.reserve_exact(piece.len());
        more.splice(..0, piece.drain(..));
        *piece = more;
    } else {
        piece.extend(more);
    }
}
