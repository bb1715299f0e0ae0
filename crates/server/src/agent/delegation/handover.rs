//! What is stored about a delegation while it is open. This is stored format.

use crate::agent::Remote;
use crate::base::{Result, shard};
use crate::engine::Engine;
use a2a_edge_client::{Client, Outgoing};
use a2a_edge_core::{DUPLICATE_DETECTION, ErrorKind, Id, SendMessageRequest, TaskStatus, wire};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The waits between tries to reach an agent that has work of ours.
const RETRY_SECONDS: [u64; 4] = [1, 3, 9, 27];

#[derive(Serialize, Deserialize)]
pub(crate) struct Handover {
    pub(super) remote: Remote,
    pub(super) stage: Stage,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    /// Stored before it is sent, and kept whole, since only an exact repeat is recognised.
    Sending(Box<SendMessageRequest>),
    Following(Id),
    /// The task paused with the status that has this mark. Its answer will have this id.
    Asking {
        task: Id,
        mark: String,
        answer_id: Id,
    },
}

impl Handover {
    pub(super) fn new(remote: Remote, request: SendMessageRequest) -> Self {
        Self { remote, stage: Stage::Sending(Box::new(request)) }
    }

    pub(crate) async fn cancel(&self, engine: &Engine) -> Result<()> {
        let client = self.remote.connect(engine, None).await?;
        let Some(task) = self.find_task(&client).await? else { return Ok(()) };
        let is_over = |kind| matches!(kind, ErrorKind::TaskNotCancelable | ErrorKind::TaskNotFound);
        match client.cancel_task(task).await {
            Err(error) if !error.kind().is_some_and(is_over) => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// If the task's id never arrived, the same message gets it again.
    async fn find_task(&self, client: &Client) -> Result<Option<Id>> {
        Ok(match &self.stage {
            Stage::Following(task) | Stage::Asking { task, .. } => Some(task.clone()),
            Stage::Sending(request) if runs_once(client, request) => {
                client.start(Outgoing::from((**request).clone())).await?.map(|task| task.id)
            }
            Stage::Sending(_) => None,
        })
    }
}

/// Whether the agent promises to run this message once, however often it is sent.
pub(super) fn runs_once(client: &Client, request: &SendMessageRequest) -> bool {
    request.message.message_id.is_uuid() && client.declares(DUPLICATE_DETECTION)
}

/// Tells one status from the next. Some agents add the time or ids only when they store it.
pub(super) fn mark(status: &TaskStatus) -> String {
    let said = status.message.as_ref().map(|message| (&message.message_id, &message.parts));
    format!("{:x}", shard::fingerprint(&[&wire::to_json(&(status.state, said))]))
}

pub(super) async fn persist<T>(engine: &Engine, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
    for seconds in RETRY_SECONDS {
        if let Ok(done) = attempt().await {
            return Ok(done);
        }
        engine.platform.sleep(Duration::from_secs(seconds)).await;
    }
    attempt().await
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_stored_format_holds() {
        let message = r#"{"messageId":"m","role":"ROLE_AGENT","parts":[{"text":"Which?"}]}"#;
        let status = format!(r#"{{"state":"TASK_STATE_INPUT_REQUIRED","message":{message}}}"#);
        assert_eq!(
            super::mark(&serde_json::from_str(&status).unwrap()),
            "2a534f35b82e4d019eead106e0c06448"
        );
    }
}
