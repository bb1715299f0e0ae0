//! SendMessage and SendStreamingMessage, which differ only in how they read the task afterwards.

use super::Engine;
use super::admission::{Admission, Admitted};
use super::watch::Watch;
use crate::agent::Request;
use crate::command::Command;
use crate::log::{Detail, Reader};
use crate::platform::millis;
use crate::shard;
use crate::store::Result;
use a2a_edge_core::http::{Body, Response};
use a2a_edge_core::wire::{self, sse};
use a2a_edge_core::{ErrorKind, Id, SendMessageRequest};
use std::rc::Rc;

impl Engine {
    pub(super) async fn send(
        self: &Rc<Self>,
        command: &Command,
        request: SendMessageRequest,
        streams: bool,
    ) -> Result<Response> {
        let configuration = request.configuration.unwrap_or_default();
        let waits = streams || !configuration.return_immediately;
        // Taken first, so that a refusal stores nothing.
        let slot = waits.then(|| self.subscribers.take(&command.address)).transpose()?;
        let message = request.message;
        let duplicate_window = self.hosted.duplicate_window(&self.key.caller, &message.message_id);
        // Without duplicate detection, only the platform's own repeat of this command is recognised.
        let receipt_key =
            duplicate_window.map_or_else(|| receipt_key(&command.nonce), |_| receipt_key(&message));
        let accepted_output_modes = configuration.accepted_output_modes;
        let admission = Admission {
            engine: self.clone(),
            message: Rc::new(message),
            request: Rc::new(Request {
                accepted_output_modes,
                metadata: request.metadata,
                standing: command.standing.clone(),
            }),
            webhook: configuration.task_push_notification_config,
            webhook_version: command.protocol,
            receipt_key: receipt_key.clone(),
            duplicate_window,
            nonce: command.nonce.clone(),
            address: command.address.clone(),
            line: command.line.clone(),
        };
        let passage = self.turnstile.enter(&receipt_key).await;
        let admitted = match self.earlier_answer(&admission)? {
            Some(answer) => answer,
            None => admission.admit().await?,
        };
        drop(passage);

        let (responder, detail) =
            (&command.responder, Detail::with_history(configuration.history_length));
        let (live, opening) = match admitted {
            Admitted::Task(live, opening) => (live, opening),
            Admitted::Reply(message) => return Ok(direct_reply(command, &message, streams)),
        };
        let end = match slot.map(|slot| Watch::new(live.clone(), opening, slot)) {
            Some(watch) if streams => return watch.stream_turn(responder, detail),
            Some(watch) => watch.until_settled().await?,
            None => live.end(),
        };
        let mut readout = live.readout();
        let outline = live.outline(&mut readout, end, detail)?;
        readout.text(responder.framing.prefix()).text(r#"{"task":"#).task(outline);
        readout.text("}").text(responder.framing.suffix());
        Ok(responder.framed(readout.into_body()?))
    }

    fn earlier_answer(self: &Rc<Self>, admission: &Admission) -> Result<Option<Admitted>> {
        let window = millis(admission.duplicate_window.unwrap_or_default());
        let receipt = self.store.receipt(&admission.receipt_key)?.filter(|receipt| {
            receipt.nonce == admission.nonce || self.platform.now() < receipt.received + window
        });
        let Some(receipt) = receipt else { return Ok(None) };
        let Some(task) = receipt.task else {
            let mut reader = Reader::open(self.store.clone(), receipt.key)?;
            let reply = reader.entry(0)?.payload;
            return Ok(Some(Admitted::Reply(reader.read(&reply)?)));
        };
        match self.task(&task) {
            Ok(live) => Ok(Some(Admitted::Task(live.clone(), live.end()))),
            Err(deleted) if deleted.kind() == ErrorKind::TaskNotFound => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Stored format: were the JSON to change, a message repeated across an upgrade would run twice.
fn receipt_key(identity: &impl serde::Serialize) -> Id {
    Id::joined("r1", format_args!("{:032x}", shard::fingerprint(&[&wire::to_json(identity)])))
}

fn direct_reply(Command { responder, .. }: &Command, message: &[u8], streams: bool) -> Response {
    let (prefix, suffix) = (responder.framing.prefix(), responder.framing.suffix());
    let json = [prefix.as_bytes(), br#"{"message":"#, message, b"}", suffix.as_bytes()].concat();
    if streams {
        responder.stream(Body::Whole(
            [sse::EVENT_START.as_bytes(), &json, sse::EVENT_END.as_bytes()].concat(),
        ))
    } else {
        responder.framed(Body::Whole(json))
    }
}

#[cfg(test)]
mod tests {
    use a2a_edge_core::Message;

    #[test]
    fn the_stored_format_holds() {
        let json = r#"{"messageId":"m","role":"ROLE_USER","parts":[{"text":"é","filename":"f","mediaType":"text/plain","metadata":{"a":1,"b":2}},{"raw":"AP8="}],"contextId":"c","taskId":"t","metadata":{"k":0.5},"extensions":["e"],"referenceTaskIds":["r"]}"#;
        let message: Message = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&message).unwrap(), json);
        assert_eq!(super::receipt_key(&message).as_str(), "r1-5b55b20bb779617f612fb78c9b5a2f2c");
    }
}
