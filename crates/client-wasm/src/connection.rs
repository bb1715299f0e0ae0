use crate::options::Options;
use crate::pending::Pending;
use crate::{patch, read_call, result_to_js, throw, to_js};
use a2a_edge_client::signature::Signature;
use a2a_edge_client::{Client, Error, Outgoing};
use a2a_edge_core::wire::Call;
use a2a_edge_core::{Id, SendMessageRequest, SendMessageResponse, Task};
use std::slice::from_ref;
use wasm_bindgen::prelude::*;

/// A client for one agent.
#[wasm_bindgen]
pub struct Connection(Client);

/// Finds the agent at `url`, unless `card` has its card's JSON. The one answer is a `Connection`.
#[wasm_bindgen]
pub fn connect(url: String, card: Option<String>, options: JsValue) -> Result<Pending, JsValue> {
    let builder = Options(options).builder()?;
    Ok(Pending::once(async move {
        let client = match card {
            None => builder.connect(&url).await,
            Some(card) => builder.with_card_json(card.into(), &url).await,
        };
        client.map(|client| Connection(client).into()).map_err(throw)
    }))
}

#[wasm_bindgen]
impl Connection {
    /// The JSON of `[card, interface, [status, keyIdOrReason, uncovered], cardUrl]`.
    pub fn describe(&self) -> JsValue {
        let signature: (&str, &str, &[String]) = match self.0.signature() {
            Signature::Verified { key_id, uncovered, .. } => ("verified", key_id, uncovered),
            Signature::Invalid(reason) => ("invalid", reason, &[]),
            Signature::Unsigned => ("unsigned", "", &[]),
            _ => ("unchecked", "", &[]),
        };
        to_js(&(self.0.card(), self.0.interface(), signature, self.0.card_url()))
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
        Ok(match read_call(operation, params)? {
            Call::SendStreamingMessage(request) => {
                patch::follow(client.stream(outgoing(request, question)))
            }
            Call::SubscribeToTask(request) => patch::follow(client.subscribe(request.id)),
            call => {
                Pending::once(async move { unary(&client, call, question).await.map_err(throw) })
            }
        })
    }
}

fn outgoing(request: SendMessageRequest, question: Option<Id>) -> Outgoing {
    question.into_iter().fold(request.into(), Outgoing::question)
}

async fn unary(client: &Client, call: Call, question: Option<Id>) -> Result<JsValue, Error> {
    let task_to_js = |task: Task| result_to_js(&task, from_ref(&task));
    Ok(match call {
        Call::SendMessage(request) => {
            let reply = client.send(outgoing(request, question)).await?;
            let tasks =
                if let SendMessageResponse::Task(task) = &reply { from_ref(task) } else { &[] };
            result_to_js(&reply, tasks)
        }
        Call::GetTask(request) => task_to_js(client.get_task_with(request).await?),
        Call::ListTasks(request) => {
            // Without its artifacts, a task does not show what its answer is.
            let is_whole = request.include_artifacts;
            let page = client.list_tasks(request).await?;
            result_to_js(&page, if is_whole { &page.tasks } else { &[] })
        }
        Call::CancelTask(request) => task_to_js(client.cancel_task_with(request).await?),
        Call::CreateTaskPushNotificationConfig(config) => {
            result_to_js(&client.create_push_config(config).await?, &[])
        }
        Call::GetTaskPushNotificationConfig(request) => {
            result_to_js(&client.get_push_config(request).await?, &[])
        }
        Call::ListTaskPushNotificationConfigs(request) => {
            result_to_js(&client.list_push_configs(request).await?, &[])
        }
        Call::DeleteTaskPushNotificationConfig(request) => {
            result_to_js(&client.delete_push_config(request).await?, &[])
        }
        Call::GetExtendedAgentCard(_) => result_to_js(&client.get_extended_card().await?, &[]),
        _ => JsValue::UNDEFINED,
    })
}
