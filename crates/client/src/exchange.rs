//! One HTTP exchange: a request out, and a reply or an event stream back.

use crate::codec::Codec;
use crate::stencil::EventReader;
use crate::{Binding, Builder, Error, Notice};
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

pub(crate) async fn read<T: Reply>(
    settings: &Builder,
    codec: Codec,
    operation: Operation,
    response: Response,
) -> Result<T, Error> {
    let status = response.status;
    let body = read_body(settings, response).await?;
    codec.read_reply(operation, status, &body).map_err(|error| Error::agent(error, status))
}

pub(crate) async fn read_body(settings: &Builder, response: Response) -> Result<Vec<u8>, Error> {
    let (status, limit) = (response.status, settings.reply_limit);
    response.body.read(limit).await?.ok_or_else(|| {
        let message = format!("The reply is larger than {limit} bytes");
        Error::agent(a2a_edge_core::Error::new(ErrorKind::TooLarge, message), status)
    })
}

/// The events of one response.
pub(crate) struct Events {
    codec: Codec,
    chunks: Option<Chunks>,
    decoder: sse::Decoder,
    reader: EventReader,
    /// Events and, after them, at most one error.
    ready: VecDeque<Result<StreamResponse, Error>>,
}

impl Events {
    /// A stream of one event, for a reply that came whole.
    pub(crate) fn of(event: StreamResponse) -> Self {
        let (decoder, ready) = (sse::Decoder::new(0), [Ok(event)].into());
        let codec = Codec { binding: Binding::HttpJson, version: Version::V1_0 };
        Self { codec, chunks: None, decoder, reader: EventReader::default(), ready }
    }

    /// Waits for the first event, so that an `Events` is never an empty success.
    pub(crate) async fn open(
        settings: &Builder,
        codec: Codec,
        response: Response,
    ) -> Result<Self, Error> {
        let is_stream = response.headers.media_type().as_deref() == Some(wire::EVENT_STREAM);
        if !is_stream || !response.is_success() {
            let reply: SendMessageResponse =
                read(settings, codec, Operation::SendMessage, response).await?;
            return Ok(Self::of(reply.into()));
        }
        let mut events = Self {
            codec,
            chunks: Some(response.body.into_chunks()),
            decoder: sse::Decoder::new(settings.reply_limit),
            reader: EventReader::default(),
            ready: VecDeque::new(),
        };
        while events.ready.is_empty() {
            if !events.read_more(settings).await? {
                return Err(TransportError::new("the stream ended before its first event").into());
            }
        }
        match events.ready.front() {
            Some(Err(error)) => Err(error.clone()),
            _ => Ok(events),
        }
    }

    pub(crate) fn pop(&mut self) -> Option<Result<StreamResponse, Error>> {
        self.ready.pop_front()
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
        while let Some(sse::Event { name, data, .. }) = self.decoder.next(&mut bytes)? {
            let is_custom = !matches!(name.as_str(), "" | "message" | "error");
            match self.reader.read(self.codec, &data) {
                Ok(Some(event)) => self.ready.push_back(Ok(event)),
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
