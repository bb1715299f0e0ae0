//! The events of one response: a stream's, or the one that a whole reply to a message stands for.

use crate::error::Failure;
use crate::reply::Reply;
use crate::settings::Settings;
use crate::stencil::{EventReader, Shape, chunk_text};
use crate::{Error, Notice};
use a2a_edge_core::wire::form::Form;
use a2a_edge_core::wire::{Codec, Event, Operation, sse};
use a2a_edge_core::{ErrorKind, at};
use futures::StreamExt;
use std::task::{Context, Poll, ready};
use std::{collections::VecDeque, future::poll_fn, time::Duration};

/// An event, with what the stream said about it.
pub(crate) struct Received<F: Form> {
    pub(crate) event: Event<F>,
    pub(crate) shape: Option<Shape>,
    /// Its SSE id.
    pub(crate) id: Option<String>,
    /// About how many bytes it takes to keep.
    pub(crate) size: usize,
}

impl<F: Form> Received<F> {
    /// For a reply that came whole, and so was held to the limit for replies.
    pub(crate) fn whole(event: Event<F>) -> Box<Self> {
        Box::new(Self { event, shape: None, id: None, size: 0 })
    }
}

/// Events that have been read, and where more will come from.
pub(crate) struct Events<F: Form> {
    /// `None` once nothing more is to be read.
    source: Option<Box<Source<F>>>,
    /// Events and, after them, at most one error.
    ready: VecDeque<Result<Box<Received<F>>, Failure>>,
}

struct Source<F: Form> {
    reply: Box<Reply>,
    codec: Codec,
    decoder: sse::Decoder,
    reader: EventReader<F>,
}

/// What a wait for more of a response ends at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Until {
    /// Even a heartbeat.
    Bytes,
    Event,
}

impl<F: Form> Events<F> {
    pub(crate) fn of(event: Event<F>) -> Self {
        let mut events = Self { source: None, ready: VecDeque::new() };
        events.put_back(Received::whole(event));
        events
    }

    pub(crate) fn new(
        settings: &Settings,
        codec: Codec,
        operation: Operation,
        mut reply: Box<Reply>,
    ) -> Self {
        reply.is_stream &= reply.is_success && operation.streams();
        let decoder = sse::Decoder::new(settings.reply_limit);
        let source = Source { reply, codec, decoder, reader: EventReader::new(codec) };
        Self { source: Some(Box::new(source)), ready: VecDeque::new() }
    }

    pub(crate) fn pop(&mut self) -> Option<Result<Box<Received<F>>, Failure>> {
        self.ready.pop_front()
    }

    pub(crate) fn put_back(&mut self, received: Box<Received<F>>) {
        self.ready.push_front(Ok(received));
    }

    pub(crate) fn take_first(&mut self) -> Result<Box<Received<F>>, Failure> {
        self.pop().unwrap_or_else(|| Err(Error::network("the stream ended before its first event")))
    }

    /// Waits for the first event, so that a call is never an empty success. A stream that `resumes`
    /// from a cursor is the exception: it has no event until the task has news.
    pub(crate) fn poll_start(
        &mut self,
        settings: &Settings,
        resumes: bool,
        context: &mut Context,
    ) -> Poll<Result<(), Failure>> {
        if !(resumes && self.source.as_ref().is_some_and(|source| source.reply.is_stream)) {
            ready!(self.poll_more(settings, Until::Event, context))?;
            let first = self.take_first()?;
            self.put_back(first);
        }
        Poll::Ready(Ok(()))
    }

    /// Reads on, for at most `limit`. `false` at the end of the response.
    pub(crate) fn more(
        &mut self,
        settings: &Settings,
        until: Until,
        limit: Duration,
    ) -> impl Future<Output = Result<bool, Failure>> {
        settings.within(limit, poll_fn(move |context| self.poll_more(settings, until, context)))
    }

    fn poll_more(
        &mut self,
        settings: &Settings,
        until: Until,
        context: &mut Context,
    ) -> Poll<Result<bool, Failure>> {
        while self.ready.is_empty() {
            let Some(source) = &mut self.source else { return Poll::Ready(Ok(false)) };
            let reply = &mut source.reply;
            if !reply.is_stream {
                ready!(reply.poll_body(settings, context))?;
                let answer = source.codec.read_answer(reply.status, &reply.body);
                *self = Self::of(answer.map_err(|error| reply.refusal(error))?);
                break;
            }
            let Some(chunk) = ready!(reply.chunks.poll_next_unpin(context)?) else {
                return Poll::Ready(Ok(false));
            };
            if let Err(error) = self.decode(settings, &chunk) {
                self.ready.push_back(Err(Error::agent(error, 200)));
                self.source = None;
            }
            if until == Until::Bytes {
                break;
            }
        }
        Poll::Ready(Ok(true))
    }

    fn decode(
        &mut self,
        settings: &Settings,
        mut bytes: &[u8],
    ) -> Result<(), a2a_edge_core::Error> {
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
                    self.ready.push_back(Ok(Box::new(Received { event, shape, id, size })));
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
