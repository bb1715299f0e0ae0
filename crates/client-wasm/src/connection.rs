use crate::host::JavaScript;
use crate::options::Options;
use crate::pending::Pending;
use crate::{closing, patch, read_call, task_in, throw, to_js, write};
use a2a_edge_client::signature::Signature;
use a2a_edge_client::{Error, untyped};
use a2a_edge_core::wire::form::{Owned, Tree};
use a2a_edge_core::wire::{Node, Operation, TreeCall};
use a2a_edge_core::*;
use std::slice::from_ref;
use wasm_bindgen::prelude::*;

/// A client for one agent.
#[wasm_bindgen]
pub struct Connection(untyped::Connection);

/// Finds the agent at `url`, unless `card` has its card's JSON. The one answer is a `Connection`.
#[wasm_bindgen]
pub fn connect(url: String, card: Option<String>, options: JsValue) -> Result<Pending, JsValue> {
    let builder = Options(options).builder()?;
    Ok(Pending::once(async move {
        let client = builder.open(&url, card.map(Into::into)).await;
        client.map(|client| Connection(client).into()).map_err(throw)
    }))
}

#[wasm_bindgen]
impl Connection {
    /// The JSON of `[card, interface, [status, keyIdOrReason, uncovered], cardUrl]`.
    pub fn describe(&self) -> JsValue {
        let (status, subject, paths): (&str, &str, &[String]) = match self.0.signature() {
            Signature::Verified { key_id, uncovered, .. } => ("verified", key_id, uncovered),
            Signature::Invalid(reason) => ("invalid", reason, &[]),
            Signature::Unsigned => ("unsigned", "", &[]),
            _ => ("unchecked", "", &[]),
        };
        let mut uncovered = Vec::new();
        for path in paths {
            uncovered.push(Node::text(&**path));
        }
        to_js(vec![
            self.0.card().0.clone(),
            self.0.interface().0.clone(),
            Node::List(vec![Node::text(status), Node::text(subject), Node::List(uncovered)]),
            Node::text(self.0.card_url()),
        ])
    }

    /// The card's JSON as it was served.
    #[wasm_bindgen(js_name = servedCard)]
    pub fn served_card(&self) -> Vec<u8> {
        self.0.card_json().into()
    }

    /// Starts the operation with this method name. A streaming one answers with batches of
    /// patches; any other, with the JSON of `[result, ...closings]`.
    pub fn call(
        &self,
        operation: &str,
        params: &str,
        options: JsValue,
    ) -> Result<Pending, JsValue> {
        let options = Options(options);
        let (client, question) = (options.for_call(&self.0)?, options.question()?);
        let mut call = read_call(operation, params)?;
        if let Some((mut send, question)) = call.as_send_mut().zip(question) {
            at_mut!(send.message.metadata).insert(NAMED_QUESTIONS, question);
        }
        Ok(match call.operation() {
            Operation::SendStreamingMessage => patch::follow(client.stream(call)),
            Operation::SubscribeToTask => {
                let request = Owned::<Tree, SubscribeToTaskRequest>(call.into_params());
                patch::follow(client.subscribe(at!(request.id).text()))
            }
            _ => Pending::once(
                async move { unary(&client, call).await.map(Into::into).map_err(throw) },
            ),
        })
    }
}

async fn unary(client: &untyped::Connection, call: TreeCall) -> Result<String, Box<Error>> {
    let (operation, mut json) = (call.operation(), String::new());
    if operation == Operation::SendMessage {
        let answer = client.send(call).await?;
        answer.write(&JavaScript, &mut json);
        return Ok(closing::after(json, task_in(&answer)));
    }
    // Without its artifacts, a listed task does not show what its answer is.
    let lists_whole = call.as_list_tasks().is_some_and(|list| at!(list.include_artifacts).is(true));
    let result = match operation {
        Operation::GetTask => client.get_task::<Tree>(call).await?.0,
        _ => client.reply_to(call).await?.decode_tree(operation)?,
    };
    write(&result, &mut json);
    let page = wire::form::View::<Tree, ListTasksResponse>(&result);
    let tasks = match operation {
        Operation::GetTask | Operation::CancelTask => from_ref(&result),
        _ if lists_whole => at!(page.tasks).0.items(),
        _ => &[],
    };
    Ok(closing::after(json, tasks))
}
