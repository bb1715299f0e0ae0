use crate::options::Options;
use crate::pending::Pending;
use crate::{patch, read_call, throw, to_js};
use a2a_edge_client::signature::Signature;
use a2a_edge_client::{Client, Error};
use a2a_edge_core::wire::Call;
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
    /// patches; any other, with its result's JSON.
    pub fn call(
        &self,
        operation: &str,
        params: &str,
        options: JsValue,
    ) -> Result<Pending, JsValue> {
        let client = match Options(options).duration("timeoutMs")? {
            Some(timeout) => self.0.with_timeout(timeout),
            None => self.0.clone(),
        };
        Ok(match read_call(operation, params)? {
            Call::SendStreamingMessage(request) => patch::follow(client.stream(request)),
            Call::SubscribeToTask(request) => patch::follow(client.subscribe(request.id)),
            call => Pending::once(async move { unary(&client, call).await.map_err(throw) }),
        })
    }
}

async fn unary(client: &Client, call: Call) -> Result<JsValue, Error> {
    Ok(match call {
        Call::SendMessage(request) => to_js(&client.send(request).await?),
        Call::GetTask(request) => to_js(&client.get_task_with(request).await?),
        Call::ListTasks(request) => to_js(&client.list_tasks(request).await?),
        Call::CancelTask(request) => to_js(&client.cancel_task_with(request).await?),
        Call::CreateTaskPushNotificationConfig(config) => {
            to_js(&client.create_push_config(config).await?)
        }
        Call::GetTaskPushNotificationConfig(request) => {
            to_js(&client.get_push_config(request).await?)
        }
        Call::ListTaskPushNotificationConfigs(request) => {
            to_js(&client.list_push_configs(request).await?)
        }
        Call::DeleteTaskPushNotificationConfig(request) => {
            to_js(&client.delete_push_config(request).await?)
        }
        Call::GetExtendedAgentCard(_) => to_js(&client.get_extended_card().await?),
        _ => JsValue::UNDEFINED,
    })
}
