use a2a_edge_core::Error;
use a2a_edge_core::http::Request;
use a2a_edge_core::wire::{self, Call, JsonLimits, Operation};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

pub fn bytes(json: &Value) -> Vec<u8> {
    serde_json::to_vec(json).unwrap()
}

pub fn read<T: DeserializeOwned>(json: &Value) -> T {
    serde_json::from_slice(&bytes(json)).unwrap_or_else(|error| panic!("{error} in {json}"))
}

pub fn written(value: &impl Serialize) -> Value {
    serde_json::from_slice(&wire::to_json(value)).unwrap()
}

pub fn call(operation: Operation, params: &Value) -> Result<Call, Error> {
    Call::from_json(operation, &bytes(params))
}

pub const BASE: &str = "https://agent.example/a2a";

/// Reads an HTTP+JSON request whose line is like `GET /tasks?pageSize=2`.
pub fn rest_call(line: &str, body: &[u8]) -> Result<Call, Error> {
    let (method, target) = line.split_once(' ').unwrap();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    wire::rest::decode(method, path, query, body, JsonLimits::default())
}

/// The line that [`rest_call`] takes, for a request to [`BASE`].
pub fn request_line(request: &Request) -> String {
    format!("{} {}", request.method, request.url.strip_prefix(BASE).unwrap())
}

#[track_caller]
pub fn assert_says(error: &Error, words: &str) {
    assert!(error.message().contains(words), "\"{error}\" does not say \"{words}\"");
}
