//! Handing work to another agent, as a step that outlasts crashes and questions.

mod follow;
mod handover;

pub(crate) use handover::Handover;

use super::{Remote, Turn};
use crate::base::{Failure, Result, url::Url};
use crate::command::StepKind;
use crate::engine::Attempt;
use a2a_edge_client::{Answer, Outgoing};
use a2a_edge_core::{Artifact, Id, Message, wire};
use serde::{Deserialize, Serialize};

/// What another agent gave for a [delegation](Turn::delegate).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")] // This is stored format.
#[non_exhaustive]
pub struct Delegated {
    /// The remote task's output.
    pub artifacts: Vec<Artifact>,
    /// The agent's direct reply, the message of its final status, or the messages in which it
    /// answered while it worked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<Message>,
    /// The remote task's id. `None` after a direct reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task_id: Option<Id>,
    /// The remote conversation, for a later message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_id: Option<Id>,
}

impl Delegated {
    /// The text of the artifacts, with a line break between them. If they have none, the message's.
    /// A model's reasoning is left out.
    pub fn text(&self) -> String {
        let texts =
            self.artifacts.iter().map(|it| Answer::of(it).text()).filter(|text| !text.is_empty());
        let text = texts.collect::<Vec<_>>().join("\n");
        self.message.as_ref().filter(|_| text.is_empty()).map_or(text, |it| Answer::of(it).text())
    }
}

/// How a remote task ended. Either way it is the step's result, so no rerun opens another.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")] // This is stored format.
enum Ending {
    Completed(Box<Delegated>),
    Unfinished(String),
}

impl Ending {
    fn into_result(self) -> Result<Delegated> {
        match self {
            Self::Completed(delegated) => Ok(*delegated),
            Self::Unfinished(reason) => Err(Failure::public(reason)),
        }
    }
}

impl Turn {
    /// Sends `message` to another agent, and waits for its result. `name` is a step's name.
    ///
    /// - Its progress messages become this task's.
    /// - If it asks for input or authorisation, this task pauses with the same question. The answer
    ///   goes to that agent, and **this turn runs again from its start**, with its own message and
    ///   skipping its finished steps.
    /// - When a [resumable](crate::Agent::resumable) turn runs again after a crash, it attaches to
    ///   the same remote task. It never opens a second: if that cannot be ruled out, it fails.
    /// - If this task ends first, in any way, the remote task is canceled. That is stored, and tried
    ///   as often as a webhook is.
    /// - If the remote task does not complete, the result is a public failure with its reason.
    ///   That is stored too, so try again under another name.
    pub async fn delegate(
        &self,
        name: impl Into<String>,
        remote: impl Into<Remote>,
        message: impl Into<Outgoing>,
    ) -> Result<Delegated> {
        let request = message.into().into_request(&*self.engine.platform);
        let json = self.delegate_step(name.into(), Handover::new(remote.into(), request)).await?;
        serde_json::from_slice::<Ending>(&json)?.into_result()
    }

    /// The JSON of its [`Ending`].
    async fn delegate_step(&self, name: String, handover: Handover) -> Result<Vec<u8>> {
        let (path, _call) = (self.section.path_to(name.clone()), self.call()?);
        let mut step = self.run.begin_step(&path)?;
        if let Some(stored) = step.replay().await? {
            return self.hand_over(stored.into_result()?).await;
        }
        let (busy, from) = (self.run.work_on(&path, StepKind::Delegation), self.run.now());
        let trace = self.trace(format_args!("delegate {name}"));
        trace.text("gen_ai.operation.name", "invoke_agent");
        Url::parse(handover.remote.url()).inspect(|url| trace.text("server.address", url.host()));
        let id = super::section::id_at("d", self.run.origin, &path, 0);
        let ending = trace.around(std::pin::pin!(follow::follow(self, &id, handover))).await;
        if !matches!(ending, Ok(Ending::Completed(_))) {
            trace.fail("failure");
        }
        let attempt = match ending {
            Ok(ending) => {
                self.run.note_delegation(&id, &[])?;
                Attempt::finished(wire::to_json(&ending))
            }
            Err(failure) if failure.is_public() => Attempt::failed(failure, None),
            Err(failure) => {
                Attempt::failed(Failure::new(format!("delegation {path:?}: {failure}")), None)
            }
        };
        let to = self.run.now();
        step.store(StepKind::Delegation, (from, to), &attempt)?;
        drop((busy, trace));
        self.run.keep_order((to, self.run.task.end())).await;
        attempt.into_result()
    }
}
