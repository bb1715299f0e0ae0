//! Checking an answer against a form's JSON Schema, for an agent in Rust.

use boon::{Compiler, ErrorKind, Schemas, ValidationError};
use serde_json::Value;

const LOCATION: &str = "https://form.invalid/";

pub(super) fn misfit(schema: &str, data: &str) -> Option<(Vec<String>, String)> {
    let read = |json: &str| serde_json::from_slice::<Value>(json.as_bytes()).unwrap_or_default();
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.enable_format_assertions();
    // The default loader would read files.
    compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
    let compiled = match compiler.add_resource(LOCATION, read(schema)) {
        Ok(()) => compiler.compile(LOCATION, &mut schemas),
        Err(cause) => Err(cause),
    };
    match compiled {
        Ok(index) => schemas.validate(&read(data), index).err().map(|error| describe(&error)),
        Err(cause) => Some((Vec::new(), format!("The agent's schema is not valid: {cause}"))),
    }
}

fn describe(error: &ValidationError) -> (Vec<String>, String) {
    if let Some(cause) = error
        .causes
        .first()
        .filter(|_| !matches!(error.kind, ErrorKind::AnyOf | ErrorKind::OneOf(_)))
    {
        return describe(cause);
    }
    let token = |token: &boon::InstanceToken| match token {
        boon::InstanceToken::Prop(name) => name.to_string(),
        boon::InstanceToken::Item(index) => index.to_string(),
    };
    let member = match &error.kind {
        ErrorKind::Required { want } => want.first().map(ToString::to_string),
        ErrorKind::AdditionalProperties { got } => got.first().map(ToString::to_string),
        _ => None,
    };
    (
        error.instance_location.tokens.iter().map(token).chain(member).collect(),
        error.kind.to_string(),
    )
}
