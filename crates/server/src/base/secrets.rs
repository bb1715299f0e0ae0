//! The operator's secrets, and the operator's mistakes.

use crate::base::platform::Platform;
use a2a_edge_core::{Error, ErrorKind};
use serde_json::json;

/// A secret's value, or what to do about its absence. A pasted value may end in a line break.
pub(crate) fn read(platform: &dyn Platform, name: &str) -> Result<String, String> {
    let value = platform.secret(name).map(|value| value.trim().to_owned());
    value.filter(|value| !value.is_empty()).ok_or_else(|| {
        format!("Set the secret {name}: `wrangler secret put {name}`, or locally in .dev.vars")
    })
}

pub(crate) fn require(platform: &dyn Platform, name: &str) -> Result<String, Error> {
    read(platform, name).map_err(|problem| misconfigured(platform, &problem))
}

/// `problem` names settings and no values, so the caller is told too.
pub(crate) fn misconfigured(platform: &dyn Platform, problem: &str) -> Error {
    platform.log(json!({ "event": "misconfigured", "detail": problem }));
    Error::new(ErrorKind::Internal, format!("The agent is misconfigured. {problem}"))
}
