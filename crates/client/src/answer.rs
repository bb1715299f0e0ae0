//! The one rule for what an agent's answer is, wherever in a task the agent put it.

use crate::draft;
use a2a_edge_core::{
    Artifact, Content, Id, Message, Part, Parts, Role, SendMessageResponse, Task, TaskState,
};
use serde_json::Value;
use std::borrow::Cow;

/// What LangGraph's GetTask says of every completed task. The answer is then in the history.
const STOCK_SENTENCE: &str = "Task completed successfully";

/// What an agent answered: its artifacts, and then at most one message.
///
/// ```
/// # use a2a_edge_client::{Answer, protocol::Task};
/// # fn show(task: &Task) {
/// println!("{}", Answer::of(task).text());
/// # }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Answer<'a> {
    artifacts: &'a [Artifact],
    message: Option<Cow<'a, Message>>,
}

impl<'a> Answer<'a> {
    /// The answer in a task, a message, an artifact or a send's response.
    pub fn of(source: impl Into<Self>) -> Self {
        source.into()
    }

    /// The task's output.
    pub fn artifacts(&self) -> &'a [Artifact] {
        self.artifacts
    }

    /// A direct reply, or the status message without what it repeats of the artifacts. If the agent
    /// answered only in messages while it worked, it is those, joined.
    pub fn message(&self) -> Option<&Message> {
        self.message.as_deref()
    }

    /// The text, without reasoning. A blank line stands between artifacts, and before the message.
    pub fn text(&self) -> String {
        self.sections(answer_text)
    }

    /// The text that the agent marked as its model's reasoning.
    pub fn reasoning(&self) -> String {
        self.sections(|part| part.as_text().filter(|_| is_reasoning(part)))
    }

    /// Whether there is no text, file or data.
    pub fn is_empty(&self) -> bool {
        !has_output(self.artifacts) && !self.message().is_some_and(says_something)
    }

    fn sections(&self, read: fn(&Part) -> Option<&str>) -> String {
        let join =
            |parts: &[Part], between| Vec::from_iter(parts.iter().filter_map(read)).join(between);
        let artifacts = self.artifacts.iter().map(|artifact| join(&artifact.parts, ""));
        let sections = artifacts.chain(self.message().map(|message| join(&message.parts, "\n")));
        Vec::from_iter(sections.filter(|text| !text.is_empty())).join("\n\n")
    }
}

impl<'a> From<&'a Task> for Answer<'a> {
    fn from(task: &'a Task) -> Self {
        Self { artifacts: &task.artifacts, message: closing(task) }
    }
}

impl<'a> From<&'a Message> for Answer<'a> {
    fn from(message: &'a Message) -> Self {
        Self { artifacts: &[], message: Some(Cow::Borrowed(message)) }
    }
}

impl<'a> From<&'a Artifact> for Answer<'a> {
    fn from(artifact: &'a Artifact) -> Self {
        Self { artifacts: std::slice::from_ref(artifact), message: None }
    }
}

impl<'a> From<&'a SendMessageResponse> for Answer<'a> {
    fn from(response: &'a SendMessageResponse) -> Self {
        match response {
            SendMessageResponse::Task(task) => task.into(),
            SendMessageResponse::Message(message) => message.into(),
            _ => Self { artifacts: &[], message: None },
        }
    }
}

fn closing(task: &Task) -> Option<Cow<'_, Message>> {
    let (state, stated) = (task.status.state, task.status.message.as_ref());
    if let Some(question) = question_in_data(task) {
        return Some(Cow::Owned(question));
    }
    if has_output(&task.artifacts) {
        return without_repeats(stated?, &task.artifacts);
    }
    // What was said before a failure is not its reason.
    let may_have_answered = (state == TaskState::Completed || state.is_paused()) && !is_ours(task);
    if may_have_answered
        && !stated.is_some_and(says_something_new)
        && let Some(joined) = draft::join(said_this_turn(task).filter(|said| Some(*said) != stated))
    {
        return Some(Cow::Owned(joined));
    }
    stated.map(Cow::Borrowed)
}

/// ADK asks with a function call, and LangGraph with an artifact. Their words become a text part.
fn question_in_data(task: &Task) -> Option<Message> {
    let stated = task.status.message.as_ref();
    let parts = stated.map_or(&[][..], |message| &message.parts);
    if task.status.state != TaskState::InputRequired
        || parts.iter().any(|part| answer_text(part).is_some())
    {
        return None;
    }
    let interrupt = task.artifacts.last().filter(|last| last.name.as_deref() == Some("Interrupt"));
    let words = parts.iter().chain(interrupt.iter().flat_map(|it| &it.parts)).filter_map(|part| {
        let Content::Data(data) = &part.content else { return None };
        let is_call = data.get("name").and_then(Value::as_str) == Some("adk_request_input");
        let words = if is_call {
            data.get("args")?.get("message")
        } else {
            interrupt.and(data.get("value"))
        };
        words?.as_str().map(Part::text)
    });
    let words = Vec::from_iter(words);
    let blank =
        || Some(Message::new(Id::joined(&interrupt?.artifact_id, "question"), Role::Agent, ""));
    let message = stated.cloned().or_else(blank).filter(|_| !words.is_empty())?;
    with_parts(&message, [&words, parts].concat())
}

fn says_something_new(message: &Message) -> bool {
    says_something(message) && message.parts.first().and_then(Part::as_text) != Some(STOCK_SENTENCE)
}

/// Many agents close with their output again, for clients that read only the status.
fn without_repeats<'a>(message: &'a Message, artifacts: &[Artifact]) -> Option<Cow<'a, Message>> {
    let is_text_of = |some: &[Artifact]| {
        ink(&mut message.parts.iter()).eq(ink(&mut some.iter().flat_map(|one| &one.parts)))
    };
    let repeats_text = is_text_of(artifacts) || artifacts.chunks(1).any(is_text_of);
    let is_new = |part: &&Part| match answer_text(part) {
        Some(_) => !repeats_text,
        None => !artifacts.iter().any(|artifact| artifact.parts.contains(part)),
    };
    let new = Vec::from_iter(message.parts.iter().filter(is_new));
    if new.len() == message.parts.len() {
        return Some(Cow::Borrowed(message));
    }
    Some(Cow::Owned(with_parts(message, new.into_iter().cloned().collect())?))
}

/// The answer's text without white space, which agents add and trim as they join chunks.
fn ink<'a>(parts: &mut dyn Iterator<Item = &'a Part>) -> impl Iterator<Item = u8> {
    parts.filter_map(answer_text).flat_map(str::bytes).filter(|byte| !byte.is_ascii_whitespace())
}

pub(crate) fn with_parts(message: &Message, parts: Vec<Part>) -> Option<Message> {
    let mut changed = message.clone();
    changed.parts = Parts::new(parts)?;
    Some(changed)
}

/// The agent's messages since the caller's last.
pub(crate) fn said_this_turn(task: &Task) -> impl Iterator<Item = &Message> {
    let start = task.history.iter().rposition(|message| message.role == Role::User);
    task.history.iter().skip(start.map_or(0, |index| index + 1))
}

/// Our own agents name a task `t<format>-<shard>-<32 hex digits>`. Their messages while they work
/// are only ever progress, and their streams leave nothing out.
pub(crate) fn is_ours(task: &Task) -> bool {
    let Some(([b't', b'1'..=b'9', b'-', shard @ .., b'-'], random)) =
        task.id.as_bytes().split_last_chunk::<32>()
    else {
        return false;
    };
    !shard.is_empty()
        && shard.iter().all(u8::is_ascii_digit)
        && random.iter().all(u8::is_ascii_hexdigit)
}

/// Whether a task completed with nothing to show, which GetTask may yet have.
pub(crate) fn may_be_elsewhere(task: &Task) -> bool {
    task.status.state == TaskState::Completed && !is_ours(task) && Answer::of(task).is_empty()
}

pub(crate) fn has_output(artifacts: &[Artifact]) -> bool {
    artifacts.iter().flat_map(|artifact| &artifact.parts).any(is_content)
}

pub(crate) fn says_something(message: &Message) -> bool {
    message.parts.iter().any(is_content)
}

fn is_content(part: &Part) -> bool {
    !is_reasoning(part) && part.as_text() != Some("")
}

pub(crate) fn answer_text(part: &Part) -> Option<&str> {
    part.as_text().filter(|_| !is_reasoning(part))
}

/// As ADK and Pydantic AI mark it. `isReasoning` in `pkg/src/content/text.ts` reads the same marks.
fn is_reasoning(part: &Part) -> bool {
    let is = |key, value: Value| part.metadata.get(key) == Some(&value);
    !part.metadata.is_empty() && (is("adk_thought", true.into()) || is("type", "thinking".into()))
}
