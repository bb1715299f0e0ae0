//! JSON text in both directions.

use a2a_edge_core::wire;
use a2a_edge_worker::adapter::{Output, OutputPart, mend_half_characters};
use a2a_edge_worker::{Failure, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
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

pub(crate) fn read_output(parts: String) -> Result<Output> {
    OutputPart::read_all(&well_formed(parts)).map(Output::of)
}

/// A failure names the member at fault, under `name`.
pub(crate) fn read<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&well_formed(json)))
        .map_err(|error| {
            let (path, problem) = (error.path().to_string(), error.inner().to_string());
            // The author wrote an object, and never saw this text's lines.
            let problem =
                problem.rsplit_once(" at line ").map_or(&*problem, |(problem, _)| problem);
            Failure::new(format!("{}: {problem}", format!("{name}.{path}").trim_matches('.')))
        })
}

#[derive(Serialize, Deserialize)]
struct Thrown {
    text: String,
    public: bool,
}

pub(crate) fn throw(failure: Failure) -> JsValue {
    write(&Thrown { text: failure.to_string(), public: failure.is_public() })
}

pub(crate) fn catch(thrown: JsValue) -> Failure {
    match read("the failure", &thrown.as_string().unwrap_or_default()) {
        Ok(Thrown { text, public: true }) => Failure::public(text),
        Ok(Thrown { text, public: false }) => Failure::new(text),
        Err(unreadable) => unreadable,
    }
}
