//! One HTTP exchange: a request out, and a reply or an event stream back.

use crate::error::Failure;
use crate::stencil::{EventReader, Shape, chunk_text};
use crate::{Builder, Error, Notice, retry};
use a2a_edge_core::http::{self, Chunks, Response, TransportError};
use a2a_edge_core::wire::form::{Form, Owned};
use a2a_edge_core::wire::{self, Codec, Event, Model, Operation, sse};
use a2a_edge_core::{ErrorKind, at};
use futures::{FutureExt, StreamExt};
use std::{collections::VecDeque, future::poll_fn, time::Duration};

pub(crate) const REPLY_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) fn timed<T>(
    settings: &Builder,
    default: Duration,
    work: impl Future<Output = Result<T, Failure>>,
) -> impl Future<Output = Result<T, Failure>> {
    let limit = settings.timeout.unwrap_or(default);
    let mut work = http::within(&*settings.transport, limit, work);
    poll_fn(move |context| {
        work.poll_unpin(context)
            .map(|outcome| outcome.unwrap_or_else(|| Err(Error::Timeout(limit).into())))
    })
}

/// A response that has been read to its end.
pub struct Whole {
    codec: Codec,
    pub(crate) status: u16,
    pub(crate) body: Vec<u8>,
    retry_after: Option<Duration>,
}

impl Whole {
    pub(crate) async fn read(
        settings: &Builder,
        codec: Codec,
        response: Response,
    ) -> Result<Self, Failure> {
        let (status, retry_after) = (response.status, retry::asked_wait(&response.headers));
        Ok(Self { codec, status, retry_after, body: read_body(settings, response).await? })
    }

    /// The result of `operation`, or the error that came in its place.
    pub fn decode<F: Form, T: Model>(&self, operation: Operation) -> Result<Owned<F, T>, Failure> {
        let result = self.codec.read_reply(operation, self.status, &self.body);
        result.map_err(|error| self.refusal(error))
    }

    /// [`decode`](Self::decode) as a tree, of whichever type `operation` gives.
    pub fn decode_tree(&self, operation: Operation) -> Result<wire::Node<'static>, Failure> {
        let result = self.codec.read_tree(operation, self.status, &self.body);
        result.map_err(|error| self.refusal(error))
    }

    /// The task or the message that answers a message.
    fn answer<F: Form>(&self) -> Result<Event<F>, Failure> {
        self.codec.read_answer(self.status, &self.body).map_err(|error| self.refusal(error))
    }

    fn refusal(&self, error: a2a_edge_core::Error) -> Failure {
        Error::Agent { error, status: self.status, wants: None, retry_after: self.retry_after }
            .into()
    }
}

pub(crate) async fn read_body(settings: &Builder, response: Response) -> Result<Vec<u8>, Failure> {
    let (status, limit) = (response.status, settings.reply_limit);
    response.body.read(limit).await?.ok_or_else(|| too_large("reply", limit, status))
}

pub(crate) fn too_large(what: &str, limit: usize, status: u16) -> Failure {
    let message = format!("The {what} is larger than {limit} bytes");
    Error::agent(a2a_edge_core::Error::new(ErrorKind::TooLarge, message), status)
}

/// An event, with what the stream said about it.
pub(crate) struct Received<F: Form> {
    pub(crate) event: Event<F>,
    pub(crate) shape: Option<Shape>,
    /// Its SSE id.
    pub(crate) id: Option<String>,
    /// About how many bytes it takes to keep.
    pub(crate) size: usize,
}

impl<F: Form> From<Event<F>> for Received<F> {
    /// For a reply that came whole, and so was held to the limit for replies.
    fn from(event: Event<F>) -> Self {
        Self { event, shape: None, id: None, size: 0 }
    }
}

/// The events of one response.
pub(crate) struct Events<F: Form> {
    /// `None` once nothing more is to be read.
    source: Option<Box<Source<F>>>,
    /// Events and, after them, at most one error.
    ready: VecDeque<Result<Received<F>, Failure>>,
}

struct Source<F: Form> {
    chunks: Chunks,
    decoder: sse::Decoder,
    reader: EventReader<F>,
}

impl<F: Form> Events<F> {
    /// A stream of one event, for a reply that came whole.
    pub(crate) fn of(event: Event<F>) -> Self {
        let mut events = Self { source: None, ready: VecDeque::new() };
        events.put_back(event.into());
        events
    }

    /// Waits for the first event, so that an `Events` is never an empty success. A stream that
    /// `resumes` from a cursor is the exception: it has no event until the task has news.
    pub(crate) async fn open(
        settings: &Builder,
        codec: Codec,
        operation: Operation,
        response: Response,
        resumes: bool,
    ) -> Result<Self, Failure> {
        let is_stream = response.headers.media_type().as_deref() == Some(wire::EVENT_STREAM);
        if !is_stream || !operation.streams() || !response.is_success() {
            return Whole::read(settings, codec, response).await?.answer().map(Self::of);
        }
        let source = Source {
            chunks: response.body.into_chunks(),
            decoder: sse::Decoder::new(settings.reply_limit),
            reader: EventReader::new(codec),
        };
        let mut events = Self { source: Some(Box::new(source)), ready: VecDeque::new() };
        if !resumes {
            let empty = || TransportError::new("the stream ended before its first event");
            let first = events.next(settings).await.ok_or_else(empty)??;
            events.put_back(first);
        }
        Ok(events)
    }

    /// Waits for an event. `None` at the end of the response.
    pub(crate) async fn next(
        &mut self,
        settings: &Builder,
    ) -> Option<Result<Received<F>, Failure>> {
        while self.ready.is_empty() {
            match self.read_more(settings).await {
                Ok(true) => {}
                Ok(false) => break,
                Err(cut) => return Some(Err(cut)),
            }
        }
        self.pop()
    }

    pub(crate) fn pop(&mut self) -> Option<Result<Received<F>, Failure>> {
        self.ready.pop_front()
    }

    pub(crate) fn put_back(&mut self, received: Received<F>) {
        self.ready.push_front(Ok(received));
    }

    /// Decodes the next bytes from the network. `false` at the end of the response.
    pub(crate) async fn read_more(&mut self, settings: &Builder) -> Result<bool, Failure> {
        let Some(source) = &mut self.source else { return Ok(false) };
        let Some(chunk) = source.chunks.next().await.transpose()? else { return Ok(false) };
        if let Err(error) = self.decode(settings, &chunk) {
            self.ready.push_back(Err(Error::agent(error, 200)));
            self.source = None;
        }
        Ok(true)
    }

    fn decode(&mut self, settings: &Builder, mut bytes: &[u8]) -> Result<(), a2a_edge_core::Error> {
        let Some(source) = &mut self.source else { return Ok(()) };
        while let Some(sse::Event { name, data, id, .. }) = source.decoder.next(&mut bytes)? {
            let is_custom = !matches!(name.as_str(), "" | "message" | "error");
            match source.reader.read(&data) {
                Ok(Some((event, shape))) => {
                    let size = size_of_kept(&event).unwrap_or(data.len());
                    // An id goes back in a header.
                    let id = Some(id).filter(|id| {
                        !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_graphic())
                    });
                    self.ready.push_back(Ok(Received { event, shape, id, size }));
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
fn size_of_kept<F: Form>(event: &Event<F>) -> Option<usize> {
    const PART: usize = 64;
    let mut size = chunk_text(event)?.len() + PART;
    let Event::ArtifactUpdate(update) = event else { return None };
    let artifact = at!(update.artifact);
    let part = at!(artifact.parts).items().next()?;
    let has_more = at!(part.metadata).is_set()
        || at!(artifact.metadata).is_set()
        || at!(artifact.extensions).is_set();
    for label in
        [at!(part.filename), at!(part.media_type), at!(artifact.name), at!(artifact.description)]
    {
        size += label.some_text().map_or(0, str::len);
    }
    (at!(update.append).is(true) && !has_more)
        .then_some(size + at!(artifact.artifact_id).text().len())
}
