//! The routes that are ours and not A2A's: conversations, files and the operator's API.

mod conversations;
mod files;
mod operator;

use super::access::{self, Refusal};
use super::{received, route::Router};
use crate::auth::Arrival;
use crate::command::{Action, Command, Handled, Responder, audit::Line};
use crate::host::{Hosted, Service};
use a2a_edge_core::http::Body;
use a2a_edge_core::{Error, ErrorKind, Metadata};
use futures::future::LocalBoxFuture;
use std::rc::Rc;

/// The bodies of these routes hold a title or a URL.
const MOST_BODY_BYTES: usize = 16 << 10;

/// What serves this route below the endpoint, and the rest of the route after its service's name.
pub(super) fn find<'a>(hosted: &Hosted, route: &'a str) -> Option<(Service, &'a str)> {
    let path = route.strip_prefix("/edge/")?;
    let (name, rest) = path.split_once('/').unwrap_or((path, ""));
    let service: Service = match name {
        "conversations" => conversations::serve,
        "watch" => conversations::serve_socket,
        "files" => hosted.files.map(|(service, _)| service).unwrap_or(is_off),
        "operator" => hosted.operators.as_ref().map(|(_, service)| *service).unwrap_or(is_off),
        _ => return None,
    };
    Some((service, rest))
}

fn is_off<'a>(
    _: &'a Rc<Hosted>,
    arrival: Arrival<'a>,
    _: &'a str,
    _: Body,
    responder: Responder,
) -> LocalBoxFuture<'a, Handled> {
    let message = match arrival.url.path().contains("/edge/operator") {
        true => "This agent has no operator's API. Name an operator in its settings",
        false => "This agent has no bucket, so it takes files only inside a message",
    };
    Box::pin(std::future::ready(Handled::Respond(
        responder.error(&Error::new(ErrorKind::MethodNotFound, message)),
    )))
}

fn no_such_route() -> Error {
    Error::new(ErrorKind::MethodNotFound, "There is no such route")
}

/// One request to any of these routes.
struct Visit<'a> {
    hosted: &'a Rc<Hosted>,
    arrival: Arrival<'a>,
    responder: Responder,
    line: Line,
}

impl<'a> Visit<'a> {
    fn new(hosted: &'a Rc<Hosted>, arrival: Arrival<'a>, responder: Responder) -> Self {
        let line =
            Line::of_request(&hosted.settings, &**arrival.platform, &arrival.request.headers);
        Self { hosted, arrival, responder, line }
    }

    /// Lets a caller in, as a call of A2A would be.
    async fn admit(&mut self, operation: &str) -> Result<Router, Refusal> {
        let (hosted, Arrival { platform, request, .. }) = (self.hosted, self.arrival);
        self.line.note("operation", Some(operation));
        let identity = access::authenticate(hosted, &self.arrival).await?;
        self.line.note_caller(&identity.caller);
        let tenant =
            access::choose_tenant(hosted, &identity, self.parameter("tenant").as_deref(), false)?;
        self.line.note("tenant", Some(&tenant));
        access::count_call(hosted, &**platform, &identity.caller, &request.headers, false).await?;
        Ok(Router::new(platform.clone(), hosted.clone(), identity.caller, tenant))
    }

    /// Writes the audit log's line under this event's name.
    fn end(mut self, event: &str, answer: Result<Handled, Refusal>) -> Handled {
        let error = answer.as_ref().err().map(|refusal| refusal.error.kind());
        let handled =
            answer.unwrap_or_else(|refusal| Handled::Respond(refusal.respond(self.responder)));
        self.line.note_answer(
            if let Handled::Respond(response) = &handled { response.status } else { 200 },
            error,
        );
        self.line.write(&**self.arrival.platform, event);
        handled
    }

    /// One that is left empty, as a form sends it, is not given.
    fn parameter(&self, name: &str) -> Option<String> {
        let mut pairs = self.arrival.url.query_pairs();
        pairs
            .find(|(given, value)| given == name && !value.is_empty())
            .map(|(_, value)| value.into())
    }

    fn page_size(&self, default: usize, most: usize) -> Result<usize, Error> {
        let Some(text) = self.parameter("pageSize") else { return Ok(default) };
        let size = text.trim().parse().ok().filter(|size| (1..=most).contains(size));
        size.ok_or_else(|| Error::invalid_params("pageSize", &format!("must be from 1 to {most}")))
    }

    /// The agent's endpoint, as this request named it.
    fn endpoint(&self) -> String {
        let (url, mark) = (self.arrival.url, [super::ENDPOINT, "/edge/"].concat());
        [&url.origin(), url.path().split(&mark).next().unwrap_or_default(), super::ENDPOINT]
            .concat()
    }

    async fn read_object(&self, body: Body) -> Result<Metadata, Error> {
        let mut limits = self.hosted.settings.limits.clone();
        limits.request_bytes = MOST_BODY_BYTES;
        let (json, _) = received::read_body(
            &**self.arrival.platform,
            &limits,
            &self.arrival.request.headers,
            body,
        )
        .await?;
        serde_json::from_slice(&json)
            .map_err(|_| Error::invalid_params("body", "must be a JSON object"))
    }

    /// The object's answer is the answer, and does not pass through here.
    fn forward(&mut self, router: &Router, shard: u32, action: Action, params: &[u8]) -> Handled {
        let platform = &**self.arrival.platform;
        let mut command = Command::new(platform, router.owner.sibling(shard), action);
        (command.responder, command.line) =
            (self.responder.clone(), std::mem::take(&mut self.line));
        let unreachable = self.responder.error(&crate::command::unreachable_object());
        Handled::Forward {
            object: command.object.name(),
            command: command.encode(params),
            unreachable,
            held: platform.memory().empty(),
        }
    }

    fn respond(&self, result: &serde_json::Value) -> Handled {
        Handled::Respond(self.responder.result(result))
    }
}
