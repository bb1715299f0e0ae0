//! The one way out to the transport: past the exchange hook, and then with credentials.

use crate::credentials::{Authority, TokenSource, check_header};
use crate::error::Failure;
use crate::{Builder, Error};
use a2a_edge_core::ErrorKind;
use a2a_edge_core::http::{Body, Headers, Request, Response, TransportError};
use futures::TryStreamExt;
use std::{cell::Cell, rc::Rc};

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

/// Sends a request, and once more if a refused token can be replaced.
pub(crate) async fn send(
    settings: &Builder,
    authority: &Authority,
    mut request: Request,
) -> Result<Response, Failure> {
    let mut refused: Option<(String, Response)> = None;
    loop {
        let token = match &authority.tokens {
            Some(source) => {
                Some(token(&**source, refused.as_ref().map(|(token, _)| &**token)).await?)
            }
            None => None,
        };
        let may_repeat = match refused {
            Some((earlier, refusal)) if Some(&earlier) == token.as_ref() => return Ok(refusal),
            earlier => earlier.is_none() && token.is_some(),
        };
        let copy = may_repeat.then(|| request.clone());
        let response = send_once(settings, authority, token.as_deref(), request).await?;
        match (copy, token) {
            (Some(copy), Some(token)) if response.status == 401 => {
                (request, refused) = (copy, Some((token, response)));
            }
            _ => return Ok(response),
        }
    }
}

async fn token(source: &dyn TokenSource, refused: Option<&str>) -> Result<String, Failure> {
    let token = source.token(refused).await.map_err(|cause| {
        let message = format!("There is no token to send: {cause}");
        Error::Input(a2a_edge_core::Error::new(ErrorKind::Unauthenticated, message))
    })?;
    check_header("Authorization", &token)?;
    Ok(token)
}

async fn send_once(
    settings: &Builder,
    authority: &Authority,
    token: Option<&str>,
    mut request: Request,
) -> Result<Response, Failure> {
    let report = settings.watcher.clone().map(|watcher| {
        let id = watcher.last_id.get().wrapping_add(1);
        watcher.last_id.set(id);
        move |step: Exchange| (watcher.hook)(id, step)
    });
    report.as_ref().inspect(|report| report(Exchange::Request(&mut request)));
    let would_follow = request.follow_redirects;
    authority.apply(&mut request);
    let is_held_back = would_follow && !request.follow_redirects;
    if let Some(token) = token {
        request.headers.set("Authorization", ["Bearer ", token].concat());
    }
    let sent = settings.transport.send(request).await.map_err(|cause| authority.redact(&cause));
    let response = match report {
        Some(report) => watch(sent, report)?,
        None => sent?,
    };
    // Browsers hide the status of a redirect that they do not follow.
    if is_held_back && matches!(response.status, 0 | 301..=303 | 307 | 308) {
        let message = "The agent answered with a redirect, which these credentials may not follow. \
                       Its card should name the endpoint itself";
        let refusal = a2a_edge_core::Error::new(ErrorKind::InvalidAgentResponse, message);
        return Err(Error::agent(refusal, response.status));
    }
    Ok(response)
}

fn watch(
    sent: Result<Response, TransportError>,
    report: impl Fn(Exchange) + Clone + 'static,
) -> Result<Response, TransportError> {
    let mut response = sent.inspect_err(|cause| report(Exchange::Failure(cause)))?;
    report(Exchange::Response { status: response.status, headers: &response.headers });
    let report_failure = report.clone();
    let chunks = (response.body.into_chunks())
        .inspect_ok(move |chunk| report(Exchange::Data(chunk)))
        .inspect_err(move |cause| report_failure(Exchange::Failure(cause)));
    response.body = Body::Chunks(Box::pin(chunks));
    Ok(response)
}
