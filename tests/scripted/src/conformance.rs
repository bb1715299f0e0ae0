use crate::scripted::wait;
use a2a_edge_worker::prelude::*;
use serde_json::json;

/// The agent that the official conformance kit steers, by the start of each message's id.
pub struct Conformance;

/// `tck-artifact-text-1a2b3c4d` gives `artifact-text-1a2b3c4d`.
fn trigger(message: &Message) -> &str {
    message.message_id.strip_prefix("tck-").unwrap_or(&message.message_id)
}

fn as_sample_file(part: Part) -> Part {
    part.with_filename("output.txt").with_media_type("text/plain")
}

impl Agent for Conformance {
    fn card(&self) -> Card {
        let modes = [
            "text/*",
            "image/*",
            "application/json",
            "application/octet-stream",
            "application/pdf",
        ];
        Card::new("Conformance", "The agent that the A2A conformance kit drives")
            .input_modes(modes)
            .output_modes(["text/plain", "application/json"])
    }

    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        let wants_message = trigger(incoming.message()).starts_with("message-response");
        Ok(wants_message.then(|| "Direct message response".into()))
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let is = |name: &str| trigger(turn.message()).starts_with(name);
        // A longer prefix stands before a shorter one that it starts with.
        let outputs = [
            ("artifact-text", Part::text("Generated text content")),
            ("artifact-file-url", as_sample_file(Part::url("https://example.com/output.txt"))),
            ("artifact-file", as_sample_file(Part::raw(*b"tck"))),
            ("artifact-data", Part::data(json!({ "key": "value", "count": 42 }))),
            ("stream-001", Part::text("Stream hello from TCK")),
            ("stream-003", Part::text("Stream task lifecycle")),
            ("stream-ordering-001", Part::text("Ordered output")),
            ("stream-artifact-text", Part::text("Streamed text content")),
            ("stream-artifact-file", as_sample_file(Part::raw(*b"tck"))),
        ];
        if let Some((_, part)) = outputs.into_iter().find(|(name, _)| is(name)) {
            turn.artifact("output").finish(part).await?;
        } else if is("stream-artifact-chunked") {
            let mut artifact = turn.artifact("output");
            artifact.text("chunk-1 ").await?;
            artifact.finish("chunk-2").await?;
        } else if is("input-required") {
            return Ok(Outcome::ask("More input is needed"));
        } else if is("auth-required") {
            return Ok(Outcome::need_auth("Authorisation is needed"));
        } else if is("reject-task") {
            return Ok(Outcome::rejected("rejected"));
        } else if is("delayed-complete") {
            wait(&turn, 2000).await;
            return Ok(Outcome::completed().with_message("Done after delay"));
        } else if is("test-resubscribe-message-id") {
            wait(&turn, 4000).await;
        }
        Ok(Outcome::completed().with_message("Hello from TCK"))
    }
}
