//! A client's side of one interface: the one place where the binding and the version matter.

use super::form::{Form, Owned};
use super::{Binding, Event, Host, Model, Node, Operation, TreeCall, Version, text};
use super::{EVENT_STREAM, GRPC_SERVICE_PATH, JSON, VERSION_HEADER, json_rpc, reply, rest, v0_3};
use crate::http::{Request, split_or_all};
use crate::json::{Invalid, Normaliser};
use crate::{AgentCard, Error, ListTaskPushNotificationConfigsResponse, ListTasksResponse};
use crate::{Task, TaskPushNotificationConfig};

/// Writes requests and reads what answers them.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Codec {
    pub host: &'static dyn Host,
    pub binding: Binding,
    pub version: Version,
}

impl Codec {
    /// A codec from its pieces.
    pub fn new(host: &'static dyn Host, binding: Binding, version: Version) -> Self {
        Self { host, binding, version }
    }

    /// The HTTP request for `call`. `id` numbers it, where the binding does that.
    pub fn encode(self, url: &str, call: &TreeCall, id: u32) -> Result<Request, Error> {
        let (mut request, replies) = match self.binding {
            _ if self.is_old() => (v0_3::write(self.host, self.binding, url, call, id)?, JSON),
            Binding::JsonRpc => {
                let params = |body: &mut _| text::write(self.host, &call.params, body);
                (json_rpc::request(url, call.operation.name(), id, &params), JSON)
            }
            Binding::GrpcWeb => (self.grpc_call_as_json(url, call), JSON),
            Binding::HttpJson => {
                (rest::write(self.host, url, call)?, "application/a2a+json, application/json")
            }
        };
        request
            .headers
            .set("Accept", if call.operation.streams() { EVENT_STREAM } else { replies });
        // No header means 0.3, and an agent of that time may not allow this one from a browser.
        if !self.is_old() {
            request.headers.set(VERSION_HEADER, self.version.name());
        }
        Ok(request)
    }

    /// The header that activates extensions.
    pub fn extensions_header(self) -> &'static str {
        if self.is_old() { v0_3::EXTENSIONS_HEADER } else { "A2A-Extensions" }
    }

    /// Reads a whole reply: its result, or the error that it carries under any status.
    pub fn read_reply<F: Form, T: Model>(
        self,
        operation: Operation,
        status: u16,
        body: &[u8],
    ) -> Result<Owned<F, T>, Error> {
        let result = self.result(operation, status, body)?;
        Owned::read(self.host, result).map_err(|invalid| self.unreadable(invalid))
    }

    /// [`read_reply`](Self::read_reply) as a tree, of whichever type `operation` gives.
    pub fn read_tree(
        self,
        operation: Operation,
        status: u16,
        body: &[u8],
    ) -> Result<Node<'static>, Error> {
        let kind = match operation {
            Operation::GetTask | Operation::CancelTask => &Task::KIND,
            Operation::ListTasks => &ListTasksResponse::KIND,
            Operation::CreateTaskPushNotificationConfig
            | Operation::GetTaskPushNotificationConfig => &TaskPushNotificationConfig::KIND,
            Operation::ListTaskPushNotificationConfigs => {
                &ListTaskPushNotificationConfigsResponse::KIND
            }
            Operation::GetExtendedAgentCard => &AgentCard::KIND,
            _ => &<()>::KIND,
        };
        let result = self.result(operation, status, body)?;
        let normal = Normaliser::owning(self.host).value(kind, Some(result));
        normal.map_err(|invalid| self.unreadable(invalid))
    }

    /// Reads the whole reply to a message, which is a task or a message.
    pub fn read_answer<F: Form>(self, status: u16, body: &[u8]) -> Result<Event<F>, Error> {
        let result = self.result(Operation::SendMessage, status, body)?;
        Event::read_answer(self.host, result).or_else(|invalid| {
            // Agents with a 1.0 card still answer with a bare task or message, as 0.3 did.
            let bare = self.older().and_then(|older| older.read_answer(status, body).ok());
            bare.ok_or_else(|| self.unreadable(invalid))
        })
    }

    /// Reads one event's data. `None` is a kind of event that this version does not know.
    pub fn read_event<F: Form>(self, data: &[u8]) -> Result<Option<Event<F>>, Error> {
        // Agents with a 1.0 card also stream bare events.
        Ok(self.read_own_event(data)?.or_else(|| self.older()?.read_own_event(data).ok()?))
    }

    /// [`read_event`](Self::read_event), in this version alone.
    pub(crate) fn read_own_event<F: Form>(self, data: &[u8]) -> Result<Option<Event<F>>, Error> {
        let result = self.result(Operation::SubscribeToTask, 200, data)?;
        Event::read(self.host, result).map_err(|invalid| self.unreadable(invalid))
    }

    fn result(self, operation: Operation, status: u16, body: &[u8]) -> Result<Node<'_>, Error> {
        if self.is_old() {
            v0_3::result(self.host, self.binding, operation, status, body)
        } else {
            reply::read_result(self.host, self.binding, status, body)
        }
    }

    fn unreadable(self, invalid: Invalid) -> Error {
        if self.is_old() { v0_3::unreadable(invalid) } else { invalid.into_reply_error() }
    }

    fn older(self) -> Option<Self> {
        (!self.is_old()).then_some(Self { version: Version::V0_3, ..self })
    }

    fn is_old(self) -> bool {
        self.version == Version::V0_3
    }

    /// The transport turns this into protobuf, and the response back into HTTP+JSON.
    fn grpc_call_as_json(self, url: &str, call: &TreeCall) -> Request {
        let (base, query) = split_or_all(url, "?");
        let mark = if base.len() < url.len() { "?" } else { "" };
        let (base, method) = (base.trim_end_matches('/'), call.operation.name());
        let mut request =
            Request::new("POST", [base, GRPC_SERVICE_PATH, method, mark, query].concat());
        request.headers.set("Content-Type", JSON);
        request.body = text::to_string(self.host, &call.params).into();
        request
    }
}
