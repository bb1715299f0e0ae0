//! Answers for callers of 0.3 and of gRPC-Web. Objects write only 1.0, and the front translates.

use super::Handled;
use super::extensions;
use crate::command::unreachable_object;
use crate::platform::Platform;
use a2a_edge_core::http::{Body, Chunks, Response};
use a2a_edge_core::wire::{self, JsonLimits, grpc_web, sse, v0_3};
use a2a_edge_core::{Error, ErrorKind};
use futures::{StreamExt, stream};

/// A reply or an event is translated whole, which takes up to five times its size of an isolate's 128 MB.
const TRANSLATED_BYTES: usize = 16 << 20;

pub(super) enum Bridge {
    Old(v0_3::Translator),
    GrpcWeb(grpc_web::Translator),
}

impl Bridge {
    pub(super) async fn carry(
        self,
        platform: &dyn Platform,
        handled: Handled,
        limits: JsonLimits,
    ) -> Response {
        let mut response = match handled {
            Handled::Respond(response) => response,
            Handled::Forward { object, command, unreachable } => {
                platform.call_object(object, command).await.unwrap_or(unreachable)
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
            response.body = self.stream(response.body.into_chunks(), limits);
            return response;
        }
        let json = response.body.read(TRANSLATED_BYTES).await.map_err(|_| unreachable_object());
        let json = json.and_then(|json| json.ok_or_else(too_large));
        let body;
        (response.status, body) = self.reply(response.status, json, limits);
        response.body = Body::Whole(body);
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

    fn stream(self, chunks: Chunks, limits: JsonLimits) -> Body {
        let decoder = sse::Decoder::new(TRANSLATED_BYTES);
        let events = Events { bridge: self, chunks, decoder, limits, is_over: false };
        Body::Chunks(Box::pin(stream::unfold(events, async |mut events| {
            events.next_piece().await.map(|piece| (Ok(piece), events))
        })))
    }
}

fn too_large() -> Error {
    let message = format!(
        "The answer is larger than the {TRANSLATED_BYTES} bytes that can be translated; ask in A2A 1.0, on JSON-RPC or HTTP+JSON"
    );
    Error::new(ErrorKind::TooLarge, message)
}

struct Events {
    bridge: Bridge,
    chunks: Chunks,
    decoder: sse::Decoder,
    limits: JsonLimits,
    is_over: bool,
}

impl Events {
    /// What the object wrote in one piece goes on in one piece.
    async fn next_piece(&mut self) -> Option<Vec<u8>> {
        let mut piece = Vec::new();
        while piece.is_empty() && !self.is_over {
            let outcome = match self.chunks.next().await {
                Some(Ok(chunk)) => match self.translate(&chunk, &mut piece) {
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

    fn translate(&mut self, chunk: &[u8], piece: &mut Vec<u8>) -> Result<(), Error> {
        let mut unread = chunk;
        while !self.is_over
            && let Some(event) = self.decoder.next(&mut unread).map_err(|_| too_large())?
        {
            let json = event.data.as_bytes();
            match &self.bridge {
                Bridge::GrpcWeb(grpc) => piece.extend(grpc.write(200, json, self.limits)?),
                Bridge::Old(old) => {
                    let written = old.write(200, json, self.limits)?;
                    self.is_over = written.is_final;
                    write_event(&written.json, piece);
                }
            }
        }
        // gRPC-Web has no frame that means nothing, so its streams have no heartbeat.
        if chunk.ends_with(sse::HEARTBEAT.as_bytes()) && matches!(self.bridge, Bridge::Old(_)) {
            piece.extend(sse::HEARTBEAT.as_bytes());
        }
        Ok(())
    }

    fn end(&mut self, failure: Option<&Error>, piece: &mut Vec<u8>) {
        self.is_over = true;
        match (&self.bridge, failure) {
            (Bridge::GrpcWeb(grpc), _) => piece.extend(grpc.write_end(failure)),
            (Bridge::Old(old), Some(error)) => {
                piece.extend(b"event: error\n");
                write_event(&old.write_error(error), piece);
            }
            (Bridge::Old(_), None) => {}
        }
    }
}

fn write_event(json: &[u8], piece: &mut Vec<u8>) {
    piece.reserve(json.len() + sse::EVENT_START.len() + sse::EVENT_END.len());
    for bytes in [sse::EVENT_START.as_bytes(), json, sse::EVENT_END.as_bytes()] {
        piece.extend_from_slice(bytes);
    }
}
