//! JSON text in both directions.

use crate::reader::Reader;
use a2a_edge_core::wire::{Host, Native};
use a2a_edge_core::{Message, Metadata, wire};
use a2a_edge_worker::adapter::{Output, OutputPart, mend_half_characters};
use a2a_edge_worker::{Failure, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fmt::Display;
use wasm_bindgen::JsValue;

pub(crate) fn write(value: &impl Serialize) -> JsValue {
    text(&wire::to_json(value))
}

pub(crate) fn text(json: &[u8]) -> JsValue {
    str::from_utf8(json).unwrap_or_default().into()
}

/// JavaScript's strings can hold half of a character, and Rust's cannot.
pub(crate) fn well_formed(json: impl Into<Vec<u8>>) -> Vec<u8> {
    let mut json = json.into();
    mend_half_characters(&mut json);
    json
}

/// A status's message and its event's metadata, from a list of parts or from an object of both.
pub(crate) fn read_status(json: String) -> Result<(Option<Output>, Metadata)> {
    #[derive(Deserialize)]
    struct Status {
        message: Option<Message>,
        #[serde(default)]
        metadata: Metadata,
    }
    if json.starts_with('{') {
        let Status { message, metadata } = read("status", &json)?;
        return Ok((message.map(Output::from), metadata));
    }
    Ok((Some(Output::of(OutputPart::read_all(&well_formed(json))?)), Metadata::new()))
}

/// A failure names the member at fault, under `name`.
pub(crate) fn read<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    // One copy of all but the type's own code.
    fn failure(name: &str, path: &str, problem: &dyn Display) -> Failure {
        Failure::new(format!("{}: {problem}", [name, path].concat().trim_start_matches('.')))
    }
    let json = well_formed(json);
    let tree = Native.parse(&json).map_err(|problem| failure(name, "", &problem))?;
    T::deserialize(Reader(&tree)).map_err(|misfit| failure(name, misfit.path(), &misfit))
}

pub(crate) fn throw(failure: Failure) -> JsValue {
    text(&failure.to_json())
}

pub(crate) fn catch(thrown: JsValue) -> Failure {
    Failure::from_json(&well_formed(thrown.as_string().unwrap_or_default()))
}
