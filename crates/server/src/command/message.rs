//! A message as it crosses to an object and is stored: checked, in the one form that the core
//! writes, and with its content left as text. Parsed, a megabyte of small objects takes fifty.

use super::conversation::CONVERSATIONS;
use a2a_edge_core::{Error, Id, Metadata, NAMED_QUESTIONS, Role, SendMessageConfiguration};
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

const TITLE_CHARACTERS: usize = 80;

/// What an edited or regenerated message supersedes: all from this place on.
pub(crate) enum Cut {
    Start,
    /// The caller's message with this id.
    Before(Id),
    /// That message's turn.
    After(Id),
}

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

    /// The start of its first text or, if it has none, its first file's name.
    pub(crate) fn title(json: &[u8]) -> String {
        let after = |mark: &[u8]| {
            memchr::memmem::find(json, mark).and_then(|at| json.get(at + mark.len() - 1..))
        };
        let Some(rest) = after(br#"{"text":""#).or_else(|| after(br#""filename":""#)) else {
            return String::new();
        };
        // The literal may be long. A cut can fall in a character or an escape, and then an earlier one serves.
        let read = |end| {
            let closed = [rest.get(..end).unwrap_or(rest), b"\""].concat();
            String::deserialize(&mut serde_json::Deserializer::from_slice(&closed)).ok()
        };
        let text = (1012..1024).rev().find_map(read).unwrap_or_default();
        format!("{:.TITLE_CHARACTERS$}", text.split_whitespace().collect::<Vec<_>>().join(" "))
            .trim_end()
            .into()
    }

    /// Where the message says that it takes the conversation up again.
    pub(crate) fn cut(&self) -> Result<Option<Cut>, Error> {
        #[derive(Deserialize)]
        struct Marked {
            #[serde(rename = "urn:a2a-edge:conversations:v1")]
            mark: Option<Metadata>,
        }
        let Some(metadata) = self.metadata else { return Ok(None) };
        let read = |Marked { mark }| {
            let mark = mark.unwrap_or_default();
            match (mark.get("replaces"), mark.get("follows")) {
                (None, None) => Some(None),
                (None, Some(Value::Null)) => Some(Some(Cut::Start)),
                (None, Some(Value::String(id))) => Some(Some(Cut::After(Id::new(id)?))),
                (Some(Value::String(id)), None) => Some(Some(Cut::Before(Id::new(id)?))),
                _ => None,
            }
        };
        serde_json::from_slice(metadata.get().as_bytes()).ok().and_then(read).ok_or_else(|| {
            let field = format!("message.metadata[\"{CONVERSATIONS}\"]");
            Error::invalid_params(field, "must have either replaces or follows, with a messageId")
        })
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_title_is_the_start_of_the_first_text_wherever_the_cut_falls() {
        let title =
            |parts| super::MessageText::title(json!({ "parts": parts }).to_string().as_bytes());
        assert_eq!(
            title(json!([{ "raw": "AA==" }, { "text": " Say \"hi\"\n\tplease " }])),
            "Say \"hi\" please"
        );
        assert_eq!(title(json!([{ "filename": "a.pdf", "raw": "AA==" }])), "a.pdf");
        assert_eq!(title(json!([{ "data": 1 }])), "");
        for (padding, unit) in
            (0..12).flat_map(|padding| ["🙂", "\u{1}", "\\"].map(|unit| (padding, unit)))
        {
            let text = "x".repeat(padding) + &unit.repeat(2000);
            assert_eq!(title(json!([{ "text": text }])), text.chars().take(80).collect::<String>());
        }
    }
}
