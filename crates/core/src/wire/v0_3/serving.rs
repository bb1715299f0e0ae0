//! The server's side: requests in, and its own 1.0 answers out.

use super::downgrade::{downgrade, ends_stream};
use super::shape::Shape;
use super::upgrade::{upgrade, zero_is_all_history};
use super::{lacks, operation_of};
use crate::json::{Fields, Node};
use crate::wire::opaque::Finish;
use crate::wire::{Binding, Call, Framing, JsonLimits, Operation, Version};
use crate::wire::{fault, json_rpc, reply, rest, to_json};
use crate::{Error, ErrorKind};
use alloc::{format, vec::Vec};
use serde_json::{Value, json};

/// Reads one request of 0.3, and rewrites the answers to it.
#[derive(Clone, Debug)]
pub struct Translator {
    framing: Framing,
    asked: Option<Operation>,
}

/// A reply or an event, in 0.3.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    /// The whole body, or the event's data.
    pub json: Vec<u8>,
    /// Whether the event says `final`, so that nothing may follow it.
    pub is_final: bool,
}

impl Translator {
    /// A translator for a request that has not been read yet.
    pub fn new(binding: Binding) -> Self {
        let framing = match binding {
            Binding::JsonRpc => Framing::JsonRpc { id: Value::Null },
            _ => Framing::HttpJson { plain_json: true },
        };
        Self { framing, asked: None }
    }

    /// The request's framing, with its id once it has been read.
    pub fn framing(&self) -> &Framing {
        &self.framing
    }

    fn binding(&self) -> Binding {
        match self.framing {
            Framing::JsonRpc { .. } => Binding::JsonRpc,
            _ => Binding::HttpJson,
        }
    }

    /// Reads a JSON-RPC request's body.
    pub fn read_json_rpc(&mut self, body: &[u8], limits: JsonLimits) -> Result<Call, Error> {
        self.read_json_rpc_with(body, limits, &Call::decode)
    }

    /// The same, into whatever `finish` makes of the parameters.
    pub fn read_json_rpc_with<T>(
        &mut self,
        body: &[u8],
        limits: JsonLimits,
        finish: Finish<T>,
    ) -> Result<T, Error> {
        let mut id = Value::Null;
        let envelope = json_rpc::read_envelope(body, limits, &mut id);
        self.framing = Framing::JsonRpc { id };
        let (method, mut params) = envelope?;
        let asked = operation_of(&method).ok_or_else(|| unknown_method(&method))?;
        let mut operation = asked;
        if let Node::Object(params) = &mut params
            && matches!(
                asked,
                Operation::GetTaskPushNotificationConfig
                    | Operation::ListTaskPushNotificationConfigs
                    | Operation::DeleteTaskPushNotificationConfig
            )
        {
            if !params.has("taskId") {
                params.alias("id", "taskId");
            }
            params.alias("pushNotificationConfigId", "id");
            // The id was optional, for a task's only configuration.
            if asked == Operation::GetTaskPushNotificationConfig && !params.has("id") {
                operation = Operation::ListTaskPushNotificationConfigs;
            }
        }
        self.asked = Some(asked);
        finish(operation, self.upgraded(operation, params))
    }

    /// Reads an HTTP+JSON request. `path` is what follows the interface's URL.
    pub fn read_rest(
        &mut self,
        method: &str,
        path: &str,
        query: &str,
        body: &[u8],
        limits: JsonLimits,
    ) -> Result<Call, Error> {
        self.read_rest_with((method, path, query), body, limits, &Call::decode)
    }

    /// The same, into whatever `finish` makes of the parameters.
    pub fn read_rest_with<T>(
        &mut self,
        (method, path, query): (&str, &str, &str),
        body: &[u8],
        limits: JsonLimits,
        finish: Finish<T>,
    ) -> Result<T, Error> {
        let (operation, mut params) = rest::read(Version::V0_3, method, path, query, body, limits)?;
        if operation == Operation::ListTasks {
            return Err(lacks(operation.name()));
        }
        zero_is_all_history(&mut params);
        self.asked = Some(operation);
        finish(operation, self.upgraded(operation, Node::Object(params)))
    }

    fn upgraded<'a>(&self, operation: Operation, mut params: Node<'a>) -> Node<'a> {
        let form = if names_its_parts(&mut params) { Binding::JsonRpc } else { self.binding() };
        upgrade(&mut params, Shape::of_params(operation), form);
        params
    }

    /// Rewrites a reply or an event that was written in 1.0 with this [framing](Self::framing).
    /// An error that it carries comes back as one. A card is left as it is, since it may be signed.
    pub fn write(&self, status: u16, json: &[u8], limits: JsonLimits) -> Result<Written, Error> {
        limits.check_answer(json)?;
        let binding = self.binding();
        let mut result = reply::result(binding, status, json)?;
        let mut is_final = false;
        if let Node::Object(event) = &mut result
            && let Some(Node::Object(update)) = event.peek("statusUpdate")
        {
            is_final = ends_stream(update);
        }
        match (self.asked, &mut result) {
            (Some(Operation::GetTaskPushNotificationConfig), Node::Object(found)) => {
                if let Some(Node::List(configs)) = found.remove("configs") {
                    let none = || Error::new(ErrorKind::TaskNotFound, NO_CONFIG);
                    result = configs.into_iter().next().ok_or_else(none)?;
                }
            }
            (Some(Operation::DeleteTaskPushNotificationConfig), _)
                if binding == Binding::JsonRpc =>
            {
                result = Node::Null;
            }
            _ => {}
        }
        downgrade(&mut result, self.asked.map_or(Shape::Other, Shape::of_result), binding);
        let mut json = to_json(&result);
        json.splice(..0, self.framing.prefix().into_bytes());
        json.extend(self.framing.suffix().as_bytes());
        Ok(Written { json, is_final })
    }

    /// The body for `error`. Over HTTP+JSON it is JSON-RPC's error object, bare.
    pub fn write_error(&self, error: &Error) -> Vec<u8> {
        if self.binding() == Binding::JsonRpc {
            return self.framing.error_body(error, 200);
        }
        let (code, data) = (error.kind().json_rpc_code(), fault::details(error));
        to_json(&json!({ "code": code, "message": error.message(), "data": data }))
    }
}

/// The old protobuf calls them `content`, so such a message has none of its wrappers and defaults.
fn names_its_parts(params: &mut Node) -> bool {
    let Node::Object(params) = params else { return false };
    matches!(params.peek("message"), Some(Node::Object(message)) if message.mentions("parts"))
}

const NO_CONFIG: &str = "The task has no push configuration";

fn unknown_method(method: &str) -> Error {
    let advice = match Operation::from_name(method) {
        Some(_) => "It is a method of 1.0: send A2A-Version: 1.0",
        None => "Its methods look like message/send and tasks/get",
    };
    Error::new(ErrorKind::MethodNotFound, format!("A2A 0.3 has no method {method:.100}. {advice}"))
}

/// A push notification of 0.3, which is a whole task, from the task's 1.0 JSON.
pub fn write_notification(task: &[u8], limits: JsonLimits) -> Result<Vec<u8>, Error> {
    limits.check_answer(task)?;
    let mut task = Node::Object(Fields::of(Node::parse(task)?).unwrap_or_default());
    downgrade(&mut task, Shape::Task, Binding::JsonRpc);
    Ok(to_json(&task))
}
