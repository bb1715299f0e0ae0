use crate::list::List;
use crate::options::{Hooks, Options};
use crate::pending::Pending;
use crate::{patch, read_call};
use a2a_edge_client::signature::Signature;
use a2a_edge_client::untyped;
use a2a_edge_core::http::Request;
use a2a_edge_core::wire::form::{Tree, View};
use a2a_edge_core::wire::{Node, Operation, TreeCall};
use a2a_edge_core::*;
use js_sys::Function;
use std::slice::from_ref;
use wasm_bindgen::prelude::*;

/// A client for one agent.
#[wasm_bindgen]
pub struct Connection(untyped::Connection);

/// Finds the agent at `url`, unless `card` has its card's JSON. The one answer is a `Connection`.
#[wasm_bindgen]
pub fn connect(
    url: String,
    card: Option<String>,
    options: &str,
    hooks: Hooks,
) -> Result<Pending, JsValue> {
    let builder = Options::read(options).builder(&hooks)?;
    Ok(Pending::once(async move {
        Ok(Connection(builder.open(&url, card.map(Into::into)).await?).into())
    }))
}

#[wasm_bindgen]
impl Connection {
    /// Gives `[card, interface, cardUrl, usesTokens, status, keyIdOrReason, ...uncovered]`.
    pub fn describe(&self) -> JsValue {
        let mut list = List::new();
        list.node(self.0.card().0).node(self.0.interface().0).text(self.0.card_url());
        list.flag(self.0.uses_tokens());
        match self.0.signature() {
            Signature::Verified { key_id, uncovered, .. } => {
                uncovered.iter().fold(list.text("verified").text(key_id), |list, it| list.text(it))
            }
            Signature::Invalid(reason) => list.text("invalid").text(reason),
            Signature::Unsigned => list.text("unsigned"),
            _ => list.text("unchecked"),
        }
        .finish()
    }

    /// The card's JSON as it was served, in a `Uint8Array`.
    #[wasm_bindgen(js_name = servedCard)]
    pub fn served_card(&self) -> JsValue {
        js_sys::Uint8Array::from(self.0.card_json()).into()
    }

    /// Gives `[url, headers, followsRedirects]`, with the credentials that a call would have.
    pub fn authorise(&self, url: &str, token: Option<String>) -> JsValue {
        let mut request = Request::new("GET", url);
        self.0.authorise(&mut request, token.as_deref());
        List::new()
            .text(&request.url)
            .headers(&request.headers)
            .flag(request.follow_redirects)
            .finish()
    }

    /// Starts the operation with this method name. A streaming one answers with batches of
    /// patches; any other, with `[result, ...closings]`, one for each task in the result.
    pub fn call(
        &self,
        operation: &str,
        params: &str,
        options: &str,
        on_notice: Option<Function>,
    ) -> Result<Pending, JsValue> {
        let (mut call, mut client) = (read_call(operation, params)?, self.0.clone());
        Options::read(options).apply(&mut client, &mut call, on_notice);
        Ok(match call.operation() {
            Operation::SendStreamingMessage => patch::follow(client.stream(call)),
            Operation::SubscribeToTask => {
                let request = View::<Tree, SubscribeToTaskRequest>(call.params());
                patch::follow(client.subscribe(at!(request.id).text()))
            }
            _ => Pending::once(async move {
                if call.operation() == Operation::SendMessage {
                    let answer = client.send(call).await?;
                    return Ok(List::new().event(&answer).closing_in(&answer).finish());
                }
                let reply = client.fetch(&mut call).await?;
                Ok(with_closings(&call, &client.read_tree(&call, &reply)?))
            }),
        })
    }
}

fn with_closings(call: &TreeCall, result: &Node<'static>) -> JsValue {
    // Without its artifacts, a listed task does not show what its answer is.
    let lists_whole = call.as_list_tasks().is_some_and(|list| at!(list.include_artifacts).is(true));
    let page = View::<Tree, ListTasksResponse>(result);
    let tasks = match call.operation() {
        Operation::GetTask | Operation::CancelTask => from_ref(result),
        _ if lists_whole => at!(page.tasks).0.items(),
        _ => &[],
    };
    tasks.iter().fold(List::new().node(result), |list, task| list.closing(View(task))).finish()
}
