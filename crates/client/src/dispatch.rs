//! The one way out to the transport: past the exchange hook, and then with credentials.

use crate::Error;
use crate::credentials::{Authority, check_header};
use crate::error::Failure;
use crate::reply::Reply;
use crate::settings::Settings;
use a2a_edge_core::ErrorKind;
use a2a_edge_core::http::{Body, Headers, Request, Response, TransportError};
use futures::{StreamExt, stream};
use std::{cell::Cell, mem, rc::Rc, task::Poll};

/// One step of an HTTP exchange, for audit and tracing.
#[derive(Debug)]
#[non_exhaustive]
pub enum Exchange<'a> {
    /// A request is about to go. It has no credentials yet, and the hook may add headers.
    Request(&'a mut Request),
    /// Its response has begun.
    #[non_exhaustive]
    Response {
        /// The status code.
        status: u16,
        /// The headers.
        headers: &'a Headers,
    },
    /// A piece of the response's body has arrived.
    Data(&'a [u8]),
    /// The request could not be sent, or the response broke off.
    Failure(&'a TransportError),
}

type Hook = dyn Fn(u32, Exchange);

/// The exchange hook, and the number of the last exchange.
pub(crate) struct Watcher {
    hook: Box<Hook>,
    last_id: Cell<u32>,
}

impl Watcher {
    pub(crate) fn new(hook: Box<Hook>) -> Rc<Self> {
        Rc::new(Self { hook, last_id: Cell::new(0) })
    }
}

/// One exchange, as the hook sees it.
struct Watch {
    watcher: Option<Rc<Watcher>>,
    id: u32,
}

impl Watch {
    fn new(settings: &Settings) -> Self {
        let id = settings.watcher.as_ref().map_or(0, |watcher| {
            watcher.last_id.update(|id| id.wrapping_add(1));
            watcher.last_id.get()
        });
        Self { watcher: settings.watcher.clone(), id }
    }

    fn report(&self, step: Exchange) {
        if let Some(watcher) = &self.watcher {
            (watcher.hook)(self.id, step);
        }
    }

    fn follow(self, mut response: Response) -> Response {
        self.report(Exchange::Response { status: response.status, headers: &response.headers });
        let mut chunks = response.body.into_chunks();
        response.body = Body::Chunks(Box::pin(stream::poll_fn(move |context| {
            let next = chunks.poll_next_unpin(context);
            match &next {
                Poll::Ready(Some(Ok(chunk))) => self.report(Exchange::Data(chunk)),
                Poll::Ready(Some(Err(cause))) => self.report(Exchange::Failure(cause)),
                _ => {}
            }
            next
        })));
        response
    }
}

/// Sends a request, and once more if a refused token can be replaced.
pub(crate) async fn send(
    settings: &Settings,
    authority: &Authority,
    mut original: Request,
) -> Result<Box<Reply>, Failure> {
    let mut refused: Option<(String, Box<Reply>)> = None;
    loop {
        let mut token = None;
        if let Some(source) = &authority.tokens {
            let given = source.token(refused.as_ref().map(|(token, _)| &**token)).await;
            token = Some(checked(given)?);
        }
        let may_repeat = match refused {
            Some((earlier, refusal)) if Some(&earlier) == token.as_ref() => return Ok(refusal),
            earlier => earlier.is_none() && token.is_some(),
        };
        let spare = if may_repeat { original.clone() } else { Request::new("", "") };
        let (watch, mut request) = (Watch::new(settings), mem::replace(&mut original, spare));
        watch.report(Exchange::Request(&mut request));
        let would_follow = request.follow_redirects;
        authority.apply(&mut request, token.as_deref());
        let is_held_back = would_follow && !request.follow_redirects;
        let reply = match settings.transport.send(request).await {
            Ok(response) => Reply::new(watch.follow(response)),
            Err(cause) => {
                let cause = authority.redact(cause);
                watch.report(Exchange::Failure(&cause));
                return Err(cause.into());
            }
        };
        match (reply.status, token) {
            // Browsers hide the status of a redirect that they do not follow.
            (0 | 301..=303 | 307 | 308, _) if is_held_back => return Err(redirected(reply.status)),
            (401, Some(token)) if may_repeat => refused = Some((token, reply)),
            _ => return Ok(reply),
        }
    }
}

fn checked(token: Result<String, String>) -> Result<String, Failure> {
    let token = token.map_err(|cause| {
        let message = format!("There is no token to send: {cause}");
        Error::input(a2a_edge_core::Error::new(ErrorKind::Unauthenticated, message))
    })?;
    check_header("Authorization", &token)?;
    Ok(token)
}

fn redirected(status: u16) -> Failure {
    let message = "The agent answered with a redirect, which these credentials may not follow. \
                   Its card should name the endpoint itself";
    Error::agent(a2a_edge_core::Error::new(ErrorKind::InvalidAgentResponse, message), status)
}
