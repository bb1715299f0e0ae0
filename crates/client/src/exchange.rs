//! One HTTP exchange: a request out, and a reply or an event stream back.

use crate::codec::Codec;
use crate::stencil::EventReader;
use crate::{Binding, Builder, Error, Notice, chunk_text, retry};
use a2a_edge_core::http::{self, Chunks, Response, TransportError};
use a2a_edge_core::wire::{self, Operation, Reply, Version, sse};
use a2a_edge_core::{ErrorKind, SendMessageResponse, StreamResponse};
use futures::StreamExt;
use std::{collections::VecDeque, time::Duration};

pub(crate) const REPLY_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) async fn timed<T>(
    settings: &Builder,
    default: Duration,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let limit = settings.timeout.unwrap_or(default);
    http::within(&*settings.transport, limit, work).await.ok_or(Error::Timeout(limit))?
}

/// A response that has been read to its end.
pub(crate) struct Whole {
    pub(crate) status: u16,
    pub(crate) body: Vec<u8>,
    retry_after: Option<Duration>,
}

impl Whole {
    pub(crate) async fn read(settings: &Builder, response: Response) -> Result<Self, Error> {
        let (status, retry_after) = (response.status, retry::asked_wait(&response.headers));
        Ok(Self { status, retry_after, body: read_body(settings, response).await? })
    }

    pub(crate) fn decode<T: Reply>(&self, codec: Codec, operation: Operation) -> Result<T, Error> {
        codec.read_reply(operation, self.status, &self.body).map_err(|error| self.refusal(error))
    }

    pub(crate) fn refusal(&self, error: a2a_edge_core::Error) -> Error {
        Error::Agent { error, status: self.status, wants: None, retry_after: self.retry_after }
    }
}

pub(crate) async fn read_body(settings: &Builder, response: Response) -> Result<Vec<u8>, Error> {
    let (status, limit) = (response.status, settings.reply_limit);
    response.body.read(limit).await?.ok_or_else(|| too_large("reply", limit, status))
}

pub(crate) fn too_large(what: &str, limit: usize, status: u16) -> Error {
    let message = format!("The {what} is larger than {limit} bytes");
    Error::agent(a2a_edge_core::Error::new(ErrorKind::TooLarge, message), status)
}

/// An event, with what the stream said about it.
pub(crate) struct Received {
    pub(crate) event: StreamResponse,
    /// Its SSE id.
    pub(crate) id: Option<String>,
    /// About how many bytes it takes to keep.
    pub(crate) size: usize,
}

impl From<StreamResponse> for Received {
    /// For a reply that came whole, and so was held to the limit for replies.
    fn from(event: StreamResponse) -> Self {
        Self { event, id: None, size: 0 }
    }
}

/// The events of one response.
pub(crate) struct Events {
    codec: Codec,
    chunks: Option<Chunks>,
    decoder: sse::Decoder,
    reader: EventReader,
    /// Events and, after them, at most one error.
    ready: VecDeque<Result<Received, Error>>,
}

impl Events {
    /// A stream of one event, for a reply that came whole.
    pub(crate) fn of(event: StreamResponse) -> Self {
        let (decoder, ready) = (sse::Decoder::new(0), [Ok(event.into())].into());
        let codec = Codec { binding: Binding::HttpJson, version: Version::V1_0 };
        Self { codec, chunks: None, decoder, reader: EventReader::default(), ready }
    }

    /// Waits for the first event, so that an `Events` is never an empty success. A stream that
    /// `resumes` from a cursor is the exception: it has no event until the task has news.
    pub(crate) async fn open(
        settings: &Builder,
        codec: Codec,
        response: Response,
        resumes: bool,
    ) -> Result<Self, Error> {
        let is_stream = response.headers.media_type().as_deref() == Some(wire::EVENT_STREAM);
        if !is_stream || !response.is_success() {
            let whole = Whole::read(settings, response).await?;
            let reply: SendMessageResponse = whole.decode(codec, Operation::SendMessage)?;
            return Ok(Self::of(reply.into()));
        }
        let mut events = Self {
            codec,
            chunks: Some(response.body.into_chunks()),
            decoder: sse::Decoder::new(settings.reply_limit),
            reader: EventReader::default(),
            ready: VecDeque::new(),
        };
        if !resumes {
            let empty = || TransportError::new("the stream ended before its first event");
            let first = events.next(settings).await.ok_or_else(empty)??;
            events.put_back(first);
        }
        Ok(events)
    }

    /// Waits for an event. `None` at the end of the response.
    pub(crate) async fn next(&mut self, settings: &Builder) -> Option<Result<Received, Error>> {
        while self.ready.is_empty() {
            match self.read_more(settings).await {
                Ok(true) => {}
                Ok(false) => break,
                Err(cut) => return Some(Err(cut)),
            }
        }
        self.pop()
    }

    pub(crate) fn pop(&mut self) -> Option<Result<Received, Error>> {
        self.ready.pop_front()
    }

    pub(crate) fn put_back(&mut self, received: Received) {
        self.ready.push_front(Ok(received));
    }

    /// Decodes the next bytes from the network. `false` at the end of the response.
    pub(crate) async fn read_more(&mut self, settings: &Builder) -> Result<bool, Error> {
        let Some(chunks) = &mut self.chunks else { return Ok(false) };
        let Some(chunk) = chunks.next().await.transpose()? else { return Ok(false) };
        if let Err(error) = self.decode(settings, &chunk) {
            self.ready.push_back(Err(Error::agent(error, 200)));
            self.chunks = None;
        }
        Ok(true)
    }

    fn decode(&mut self, settings: &Builder, mut bytes: &[u8]) -> Result<(), a2a_edge_core::Error> {
        while let Some(sse::Event { name, data, id, .. }) = self.decoder.next(&mut bytes)? {
            let is_custom = !matches!(name.as_str(), "" | "message" | "error");
            match self.reader.read(self.codec, &data) {
                Ok(Some(mut event)) => {
                    let size = size_of_kept(&mut event).unwrap_or(data.len());
                    // An id goes back in a header.
                    let id = Some(id).filter(|id| {
                        !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_graphic())
                    });
                    self.ready.push_back(Ok(Received { event, id, size }));
                }
                Ok(None) if name == "error" => {
                    return Err(a2a_edge_core::Error::new(ErrorKind::Unknown, data));
                }
                // Keep-alives come as empty events, or under a name of their own.
                Err(error) if !is_custom && !data.trim().is_empty() => return Err(error),
                _ => (settings.on_notice)(Notice::SkippedEvent { data: &data }),
            }
        }
        Ok(())
    }
}

/// Of an appended chunk of plain text, a task keeps one part. The rest of the event is its envelope.
fn size_of_kept(event: &mut StreamResponse) -> Option<usize> {
    const PART: usize = 64;
    let size = chunk_text(event)?.len() + PART;
    let StreamResponse::ArtifactUpdate(update) = event else { return None };
    let (artifact, part) = (&update.artifact, update.artifact.parts.first()?);
    let is_plain =
        part.metadata.is_empty() && artifact.metadata.is_empty() && artifact.extensions.is_empty();
    let labels = [&part.filename, &part.media_type, &artifact.name, &artifact.description];
    let labels = labels.into_iter().flatten().map(String::len).sum::<usize>();
    (update.append && is_plain).then_some(size + labels + artifact.artifact_id.len())
}
