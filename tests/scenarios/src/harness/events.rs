//! Reading an event stream.

use super::peer::{text_of, unwrap_result};
use super::{World, json_body, state};
use a2a_edge_core::http::{Chunks, Response};
use futures::StreamExt;
use serde_json::Value;

pub struct Events {
    world: World,
    chunks: Chunks,
    unread: Vec<u8>,
    pub heartbeats: usize,
    pub last_id: Option<String>,
    /// Whether the stream broke off, and did not end.
    pub is_cut: bool,
}

impl Events {
    pub async fn of(world: World, response: Response) -> Self {
        if response.headers.media_type().as_deref() != Some("text/event-stream") {
            panic!("not a stream: {}", json_body(response).await);
        }
        let chunks = response.body.into_chunks();
        Self { world, chunks, unread: Vec::new(), heartbeats: 0, last_id: None, is_cut: false }
    }

    pub async fn next(&mut self) -> Option<Value> {
        loop {
            while let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") {
                let block = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
                match block.lines().find_map(|line| line.strip_prefix("data: ")) {
                    Some(json) => {
                        self.last_id =
                            block.lines().find_map(|it| it.strip_prefix("id: ")).map(Into::into);
                        return Some(unwrap_result(
                            &self.world,
                            serde_json::from_str(json).unwrap(),
                        ));
                    }
                    None => self.heartbeats += 1,
                }
            }
            let Ok(chunk) = self.chunks.next().await? else {
                self.is_cut = true;
                return None;
            };
            self.unread.extend(chunk);
        }
    }

    /// The snapshot that the stream opens with.
    pub async fn task(&mut self) -> Value {
        self.next().await.unwrap()["task"].take()
    }

    pub async fn rest(&mut self) -> Vec<Value> {
        let mut events = Vec::new();
        while let Some(event) = self.next().await {
            events.push(event);
        }
        events
    }

    /// The rest of a stream that must end cleanly, in [`brief`].
    pub async fn briefly(mut self) -> String {
        let events = self.rest().await;
        assert!(!self.is_cut);
        events.iter().map(brief).collect::<Vec<_>>().join(" ")
    }

    pub async fn skip_past(&mut self, wanted: &str) {
        while brief(&self.next().await.unwrap()) != wanted {}
    }
}

/// `T(state)` for a task, `U(state)` for a status, `M(text)` for a message, `E` for an error, and
/// `A(text)` for an artifact: `A(+text)` if it appends, and `A(text.)` if it is the last chunk.
pub fn brief(event: &Value) -> String {
    let (kind, inner) = event.as_object().unwrap().iter().next().unwrap();
    let mark = |flag: &str, mark| if inner[flag] == true { mark } else { "" };
    match kind.as_str() {
        "task" => format!("T({})", state(inner)),
        "statusUpdate" => format!("U({})", state(inner)),
        "message" => format!("M({})", text_of(inner)),
        "artifactUpdate" => {
            format!(
                "A({}{}{})",
                mark("append", "+"),
                text_of(&inner["artifact"]),
                mark("lastChunk", ".")
            )
        }
        _ => {
            assert!(event.get("error").is_some(), "not an event: {event}");
            "E".into()
        }
    }
}
