//! What travels and is stored beside a message. This is stored format.

use a2a_edge_core::Metadata;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// What the front found out about one call. It is stored beside a message, and holds no credential.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CallContext {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) scopes: Vec<String>,
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub(crate) claims: Metadata,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) extensions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) traceparent: Option<String>,
    /// The URL that the call came to, for an agent that makes links to files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) endpoint: Option<String>,
}

impl CallContext {
    pub(crate) fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

/// What came with a message.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RequestDetails {
    pub(crate) accepted_output_modes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) metadata: Option<Box<RawValue>>,
    #[serde(rename = "standing")]
    pub(crate) context: CallContext,
}

impl RequestDetails {
    pub(crate) fn is_blank(&self) -> bool {
        self.accepted_output_modes.is_empty() && self.metadata.is_none() && self.context.is_blank()
    }
}
