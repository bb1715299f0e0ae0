//! The routes for a caller's conversations.

use super::{Visit, no_such_route};
use crate::auth::Arrival;
use crate::command::conversation::{Request, Verb, not_found};
use crate::command::listing::{self, Position};
use crate::command::{Action, Command, Handled, Responder, read_answer, unreachable_object};
use crate::front::{access::Refusal, route::Router};
use crate::host::Hosted;
use a2a_edge_core::http::Body;
use a2a_edge_core::{Error, ErrorKind, Id, wire};
use futures::future::{LocalBoxFuture, try_join_all};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use std::rc::Rc;

const LARGEST_PAGE: usize = 100;

pub(super) fn serve<'a>(
    hosted: &'a Rc<Hosted>,
    arrival: Arrival<'a>,
    route: &'a str,
    body: Body,
    responder: Responder,
) -> LocalBoxFuture<'a, Handled> {
    Box::pin(async move {
        let mut visit = Visit::new(hosted, arrival, responder);
        let answer = answer(&mut visit, route, body).await;
        visit.end("request", answer)
    })
}

async fn answer(visit: &mut Visit<'_>, route: &str, body: Body) -> Result<Handled, Refusal> {
    let (id, rest) = route.split_once('/').unwrap_or((route, ""));
    let context = Id::new(percent_decode_str(id).decode_utf8_lossy());
    let (verb, operation) = match (visit.arrival.request.method.as_str(), context.is_some(), rest) {
        ("GET", false, "") => (Verb::Read, "ListConversations"),
        ("GET", true, "") => (Verb::Read, "GetConversation"),
        ("POST", true, "") => (Verb::Rename, "RenameConversation"),
        ("DELETE", true, "") => (Verb::Delete, "DeleteConversation"),
        ("POST", true, "watch") => (Verb::Watch, "WatchConversation"),
        _ => return Err(no_such_route().into()),
    };
    let router = visit.admit(operation).await?;
    let page_size = visit.page_size(if context.is_some() { 20 } else { 50 }, LARGEST_PAGE)?;
    let text = match verb {
        Verb::Rename => {
            visit.read_object(body).await?.get("title").and_then(Value::as_str).map(Into::into)
        }
        _ => visit.parameter("pageToken"),
    };
    let request = Request { verb, context: context.clone(), page_size, text };
    let Some(context) = context else { return Ok(visit.respond(&list(&router, &request).await?)) };
    visit.line.note("context", Some(&context));
    let shard = router.shard_of_context(&context).await?;
    let shard = shard
        .filter(|_| visit.hosted.settings.is_key(router.caller(), &context))
        .ok_or_else(|| not_found(&context))?;
    if verb != Verb::Watch {
        return Ok(visit.forward(&router, shard, Action::Conversation, &wire::to_json(&request)));
    }
    let ticket: Id =
        parse(&read_answer(router.send(shard, Action::Conversation, &request).await?).await?)?;
    let endpoint = visit.endpoint().replacen("http", "ws", 1);
    Ok(visit.respond(&json!({ "url": format!("{endpoint}/edge/watch/{}/{ticket}", router.owner.sibling(shard).name()) })))
}

pub(super) fn parse<T: serde::de::DeserializeOwned>(answer: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(answer).map_err(|_| unreachable_object())
}

/// Each shard offers its own best page. Anonymous callers share their objects, and so have no list.
async fn list(router: &Router, request: &Request) -> Result<Value, Error> {
    let shards =
        if router.hosted.settings.owns_objects(router.caller()) { router.shards } else { 0 };
    let ask =
        async |shard| read_answer(router.send(shard, Action::Conversation, request).await?).await;
    let mut offers = Vec::new();
    for page in try_join_all((0..shards).map(ask)).await? {
        for offer in parse::<Vec<(Position, Value)>>(&page)? {
            offers.insert(offers.partition_point(|(place, _)| *place > offer.0), offer);
        }
    }
    let last_of_several =
        offers.get(request.page_size - 1).filter(|_| offers.len() > request.page_size);
    let token = last_of_several
        .map(|(place, _)| listing::write_token(&router.owner, place))
        .unwrap_or_default();
    let conversations: Vec<_> =
        offers.into_iter().take(request.page_size).map(|(_, summary)| summary).collect();
    Ok(json!({ "conversations": conversations, "nextPageToken": token }))
}

/// A browser's WebSocket can send no credentials, so its URL holds a ticket.
pub(super) fn serve_socket<'a>(
    hosted: &'a Rc<Hosted>,
    arrival: Arrival<'a>,
    route: &'a str,
    _: Body,
    responder: Responder,
) -> LocalBoxFuture<'a, Handled> {
    Box::pin(async move {
        let mut visit = Visit::new(hosted, arrival, responder);
        visit.line.note("operation", Some("OpenSocket"));
        let open = async {
            if !arrival
                .request
                .headers
                .get("upgrade")
                .is_some_and(|it| it.eq_ignore_ascii_case("websocket"))
            {
                return Err(Error::new(
                    ErrorKind::InvalidRequest,
                    "Open this address as a WebSocket",
                ));
            }
            let (object, ticket) = route.split_once('/').ok_or_else(no_such_route)?;
            let redeem = Action::Redeem(ticket.parse()?);
            let context =
                Command::ask_by_name(&**arrival.platform, &hosted.settings.id, object, redeem)
                    .await?;
            Ok(Handled::Watch { object: object.into(), context: parse(&context)? })
        };
        visit.end("request", open.await.map_err(Refusal::from))
    })
}
