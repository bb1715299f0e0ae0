//! Reading a model's answer, and saying it as it comes.

use super::model::{PATIENCE, explained, silent};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::protocol::http::{Response, within};
use a2a_edge_worker::protocol::sse;
use futures::StreamExt;
use serde_json::Value;

const EVENT_BYTES: usize = 1 << 20;
const CUT: &str = "The model's answer was cut off.";

pub(super) enum Finish {
    Whole,
    OutOfTokens,
    Filtered,
}

/// An answer is whole only if the model says so: a stream that merely ends has been cut.
pub(super) async fn relay(turn: &Turn, response: Response) -> Result<Finish> {
    let mut answer = Answer { turn, is_empty: true, finish: None };
    let http = turn.http();
    if response.headers.media_type().as_deref() == Some("application/json") {
        // Some servers ignore `stream`.
        let body =
            within(&http, PATIENCE, response.body.read(EVENT_BYTES)).await.ok_or_else(silent)?;
        let body = body.map_err(|cause| explained(turn, CUT, cause))?.unwrap_or_default();
        answer.take(&String::from_utf8_lossy(&body)).await?;
        return answer.conclude(Some(Finish::Whole));
    }
    let (mut chunks, mut decoder) = (response.body.into_chunks(), sse::Decoder::new(EVENT_BYTES));
    while let Some(chunk) = within(&http, PATIENCE, chunks.next()).await.ok_or_else(silent)? {
        let chunk = chunk.map_err(|cause| explained(turn, CUT, cause))?;
        let mut unread = chunk.as_slice();
        while let Some(event) = decoder.next(&mut unread)? {
            match event.data.trim() {
                "[DONE]" => return answer.conclude(Some(Finish::Whole)),
                "" => {}
                json => answer.take(json).await?,
            }
        }
    }
    answer.conclude(None)
}

struct Answer<'a> {
    turn: &'a Turn,
    is_empty: bool,
    finish: Option<Finish>,
}

impl Answer<'_> {
    async fn take(&mut self, json: &str) -> Result<()> {
        let garbled = |cause| explained(self.turn, "The model's answer could not be read.", cause);
        let event: Value = serde_json::from_str(json).map_err(garbled)?;
        if let Some(error) = event.get("error").filter(|error| !error.is_null()) {
            return Err(explained(self.turn, "The model reported an error.", error));
        }
        // The last is Workers AI's own form, in which a token of digits can come as a number.
        let places = ["/choices/0/delta/content", "/choices/0/message/content", "/response"];
        let token = places.iter().find_map(|place| match event.pointer(place)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(digits) => Some(digits.to_string()),
            _ => None,
        });
        if let Some(token) = token.filter(|token| !token.is_empty()) {
            self.is_empty = false;
            self.turn.say(token).await?;
        }
        match event.pointer("/choices/0/finish_reason").and_then(Value::as_str) {
            None | Some("") => {}
            Some("length") => self.finish = Some(Finish::OutOfTokens),
            Some("content_filter") => self.finish = Some(Finish::Filtered),
            Some("error") => {
                return Err(explained(self.turn, "The model reported an error.", json));
            }
            Some(_) => self.finish = Some(Finish::Whole),
        }
        Ok(())
    }

    fn conclude(self, otherwise: Option<Finish>) -> Result<Finish> {
        match self.finish.or(otherwise) {
            None => Err(explained(self.turn, CUT, "the stream ended with no finish")),
            Some(Finish::Whole) if self.is_empty => {
                Err(Failure::public("The model gave no answer."))
            }
            Some(finish) => Ok(finish),
        }
    }
}
