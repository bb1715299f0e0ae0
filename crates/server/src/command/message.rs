//! A message as it crosses to an object and is stored: checked, in the one form that the core
//! writes, and with its content left as text. Parsed, a megabyte of small objects takes fifty.

use a2a_edge_core::{Error, Id, NAMED_QUESTIONS, Role, SendMessageConfiguration};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The parameters of a send.
#[derive(Deserialize)]
pub(crate) struct SendText<'a> {
    #[serde(borrow)]
    pub(crate) message: &'a RawValue,
    pub(crate) configuration: Option<SendMessageConfiguration>,
    #[serde(borrow)]
    pub(crate) metadata: Option<&'a RawValue>,
}

impl<'a> SendText<'a> {
    pub(crate) fn read(json: &'a [u8]) -> Result<Self, Error> {
        serde_json::from_slice(json).map_err(|it| Error::invalid_params("params", &it.to_string()))
    }
}

/// It is written byte for byte as the core's `Message` is, which receipts depend on.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MessageText<'a> {
    pub(crate) message_id: Id,
    pub(crate) role: Role,
    #[serde(borrow)]
    pub(crate) parts: &'a RawValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) context_id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) task_id: Option<Id>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub(crate) metadata: Option<&'a RawValue>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) extensions: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) reference_task_ids: Vec<Id>,
}

impl<'a> MessageText<'a> {
    pub(crate) fn read(json: &'a str) -> Result<Self, Error> {
        serde_json::from_slice(json.as_bytes())
            .map_err(|it| Error::invalid_params("message", &it.to_string()))
    }

    /// The JSON, written with no room to spare.
    pub(crate) fn write(&self) -> Vec<u8> {
        let content = self.parts.get().len() + self.metadata.map_or(0, |it| it.get().len());
        let mut json = Vec::with_capacity(content + 256);
        // Writing to a `Vec` cannot fail.
        let _ = serde_json::to_writer(&mut json, self);
        json
    }

    /// The id of the question that the message says it answers.
    pub(crate) fn question(&self) -> Result<Option<Id>, Error> {
        #[derive(Deserialize)]
        struct Named {
            #[serde(rename = "urn:a2a-edge:named-questions:v1")]
            question: Option<Id>,
        }
        let Some(metadata) = self.metadata else { return Ok(None) };
        serde_json::from_slice(metadata.get().as_bytes())
            .map(|named: Named| named.question)
            .map_err(|_| {
                let field = format!("message.metadata[\"{NAMED_QUESTIONS}\"]");
                Error::invalid_params(field, "must be the messageId of a question")
            })
    }
}
