use crate::pending::Pending;
use crate::{options, patch, read_call, throw, to_js};
use a2a_edge_client::{Client, Error};
use a2a_edge_core::wire::Call;
use js_sys::Function;
use wasm_bindgen::prelude::*;

/// A client for one agent.
#[wasm_bindgen]
pub struct Connection(Client);

/// Finds the agent at `url`. The one answer is a `Connection`.
#[wasm_bindgen]
pub fn connect(
    url: String,
    options: JsValue,
    fetch: Option<Function>,
    on_notice: Option<Function>,
) -> Result<Pending, JsValue> {
    let builder = options::builder(options, fetch, on_notice)?;
    Ok(Pending::once(async move {
        builder.connect(&url).await.map(|client| Connection(client).into()).map_err(throw)
    }))
}

#[wasm_bindgen]
impl Connection {
    /// The JSON of `[card, interface]`.
    pub fn describe(&self) -> JsValue {
        to_js(&(self.0.card(), self.0.interface()))
    }

    /// Starts the operation with this method name. A streaming one answers with batches of
    /// patches; any other, with its result's JSON.
    pub fn call(
        &self,
        operation: &str,
        params: &str,
        timeout_ms: Option<u32>,
    ) -> Result<Pending, JsValue> {
        let client = match timeout_ms {
            Some(timeout) => self.0.with_timeout(options::millis(timeout)),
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
        Call::GetExtendedAgentCard(_) => to_js(&client.extended_card().await?),
        _ => JsValue::UNDEFINED,
    })
}
