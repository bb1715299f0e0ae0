//! The one place where the binding and the version matter.

use a2a_edge_core::http::Request;
use a2a_edge_core::wire::{self, Binding, Call, Operation, Reply, Version, json_rpc, rest, v0_3};
use a2a_edge_core::{Error, ErrorKind, StreamResponse};

#[derive(Clone, Copy)]
pub(crate) struct Codec {
    pub(crate) binding: Binding,
    pub(crate) version: Version,
}

impl Codec {
    pub(crate) fn encode(self, url: &str, call: &Call, id: u32) -> Result<Request, Error> {
        let (mut request, replies) = match self.binding {
            _ if self.is_old() => (v0_3::encode(self.binding, url, call, id)?, wire::JSON),
            Binding::JsonRpc => (json_rpc::encode(url, call, id), wire::JSON),
            Binding::GrpcWeb => (grpc_call_as_json(url, call), wire::JSON),
            _ => (rest::encode(url, call)?, "application/a2a+json, application/json"),
        };
        let accept = if call.operation().streams() { wire::EVENT_STREAM } else { replies };
        request.headers.set("Accept", accept);
        // No header means 0.3, and an agent of that time may not allow this one from a browser.
        if !self.is_old() {
            request.headers.set(wire::VERSION_HEADER, self.version.name());
        }
        Ok(request)
    }

    pub(crate) fn extensions_header(self) -> &'static str {
        if self.is_old() { v0_3::EXTENSIONS_HEADER } else { "A2A-Extensions" }
    }

    pub(crate) fn read_reply<T: Reply>(
        self,
        operation: Operation,
        status: u16,
        body: &[u8],
    ) -> Result<T, Error> {
        let as_0_3 = || v0_3::read_reply(self.binding, operation, status, body);
        if self.is_old() {
            return as_0_3();
        }
        // Agents with a 1.0 card still answer with a bare task or message, as 0.3 did.
        wire::read_reply(self.binding, status, body).or_else(|error| {
            let may_be_bare = operation == Operation::SendMessage
                && error.kind() == ErrorKind::InvalidAgentResponse;
            may_be_bare.then(as_0_3).and_then(Result::ok).ok_or(error)
        })
    }

    pub(crate) fn read_event(self, data: &[u8]) -> Result<Option<StreamResponse>, Error> {
        let as_0_3 = || v0_3::read_event(self.binding, data);
        if self.is_old() {
            return as_0_3();
        }
        // And they stream bare events.
        Ok(wire::read_event(self.binding, data)?.or_else(|| as_0_3().ok()?))
    }

    fn is_old(self) -> bool {
        self.version == Version::V0_3
    }
}

/// The transport turns this into protobuf, and the response back into HTTP+JSON.
fn grpc_call_as_json(url: &str, call: &Call) -> Request {
    let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let url = [base.trim_end_matches('/'), wire::GRPC_SERVICE_PATH, call.operation().name(), query];
    let mut request = Request::new("POST", url.concat());
    request.headers.set("Content-Type", wire::JSON);
    request.body = wire::to_json(call);
    request
}
