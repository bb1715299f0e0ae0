//! A response that is read whole.

use crate::credentials::Authority;
use crate::error::Failure;
use crate::settings::Settings;
use crate::{Error, dispatch, retry};
use a2a_edge_core::http::{Chunks, Request, Response};
use a2a_edge_core::wire::EVENT_STREAM;
use futures::StreamExt;
use std::task::{Context, Poll, ready};
use std::{future::poll_fn, time::Duration};

pub(crate) const REPLY_TIMEOUT: Duration = Duration::from_secs(30);

/// A response, with as much of its body as has been read.
pub struct Reply {
    pub(crate) status: u16,
    pub(crate) is_success: bool,
    pub(crate) is_stream: bool,
    pub(crate) redirected_to: Option<String>,
    pub(crate) chunks: Chunks,
    pub(crate) body: Vec<u8>,
    retry_after: Option<Duration>,
}

/// Sends a request, and reads its reply to the end.
pub(crate) fn fetch(
    settings: &Settings,
    authority: &Authority,
    request: Result<Request, Failure>,
) -> impl Future<Output = Result<Box<Reply>, Failure>> + Unpin {
    settings.timed(REPLY_TIMEOUT, async move {
        let mut reply = dispatch::send(settings, authority, request?).await?;
        poll_fn(|context| reply.poll_body(settings, context)).await?;
        Ok(reply)
    })
}

impl Reply {
    pub(crate) fn new(response: Response) -> Box<Self> {
        Box::new(Self {
            status: response.status,
            is_success: response.is_success(),
            is_stream: response.headers.media_type().as_deref() == Some(EVENT_STREAM),
            retry_after: retry::asked_wait(&response.headers),
            redirected_to: response.redirected_to,
            chunks: response.body.into_chunks(),
            body: Vec::new(),
        })
    }

    pub(crate) fn poll_body(
        &mut self,
        settings: &Settings,
        context: &mut Context,
    ) -> Poll<Result<(), Failure>> {
        while let Some(chunk) = ready!(self.chunks.poll_next_unpin(context)?) {
            if chunk.len() > settings.reply_limit - self.body.len() {
                return Poll::Ready(Err(Error::too_large(
                    "reply",
                    settings.reply_limit,
                    self.status,
                )));
            } else if self.body.is_empty() {
                self.body = chunk;
            } else {
                self.body.extend_from_slice(&chunk);
            }
        }
        Poll::Ready(Ok(()))
    }

    /// For an error that came in the place of a result.
    pub(crate) fn refusal(&self, error: a2a_edge_core::Error) -> Failure {
        Error::Agent { error, status: self.status, wants: None, retry_after: self.retry_after }
            .into()
    }
}
