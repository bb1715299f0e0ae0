//! The one rule for what an agent's answer is, wherever in a task the agent put it.

use crate::draft;
use a2a_edge_core::wire::form::{Form, Owned, Typed, View};
use a2a_edge_core::wire::{Fields, Node};
use a2a_edge_core::{Artifact, Message, Part, Role, SendMessageResponse, Task, TaskState};
use a2a_edge_core::{at, at_mut, json_name};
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
        let parts = self.artifacts.iter().flat_map(|artifact| &artifact.parts);
        let mut parts = parts.chain(self.message().into_iter().flat_map(|message| &message.parts));
        !parts.any(|part| is_content(View::<Typed, _>(part)))
    }

    fn sections(&self, read: fn(View<'_, Typed, Part>) -> Option<&str>) -> String {
        let join = |parts: &[Part], between| {
            Vec::from_iter(parts.iter().map(View).filter_map(read)).join(between)
        };
        let artifacts = self.artifacts.iter().map(|artifact| join(&artifact.parts, ""));
        let sections = artifacts.chain(self.message().map(|message| join(&message.parts, "\n")));
        Vec::from_iter(sections.filter(|text| !text.is_empty())).join("\n\n")
    }
}

impl<'a> From<&'a Task> for Answer<'a> {
    fn from(task: &'a Task) -> Self {
        Self {
            artifacts: &task.artifacts,
            message: closing::<Typed>(View(task)).map(|it| Cow::Owned(it.0)),
        }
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

/// The message of a task's [`Answer`].
pub fn closing<F: Form>(task: View<F, Task>) -> Option<Owned<F, Message>> {
    let (state, stated) = (task.state(), at!(task.status.message).some());
    if let Some(question) = question_in_data(task) {
        return Some(question);
    }
    if has_output(task) {
        return without_repeats(stated?, task);
    }
    // What was said before a failure is not its reason.
    let may_have_answered = (state == TaskState::Completed || state.is_paused()) && !is_ours(task);
    if may_have_answered && !stated.is_some_and(says_something_new) {
        let mut said = said_this_turn(task);
        said.retain(|said| Some(*said) != stated);
        if let Some(joined) = draft::join(&said) {
            return Some(joined);
        }
    }
    stated.map(View::cloned)
}

/// ADK asks with a function call, and LangGraph with an artifact. Their words become a text part.
fn question_in_data<F: Form>(task: View<F, Task>) -> Option<Owned<F, Message>> {
    let stated = at!(task.status.message).some();
    let parts = stated.map(parts_of).unwrap_or_default();
    if task.state() != TaskState::InputRequired
        || parts.iter().any(|part| answer_text(*part).is_some())
    {
        return None;
    }
    let last = at!(task.artifacts).items().next_back();
    let interrupt = last.filter(|last| at!(last.name).some_text() == Some("Interrupt"));
    let mut sources = parts.clone();
    if let Some(interrupt) = interrupt {
        sources.extend(at!(interrupt.parts).items());
    }
    let mut words = Vec::new();
    for part in sources {
        let is_call = part.data_text(&["name"]) == Some("adk_request_input");
        let path: &[&str] = if is_call { &["args", "message"] } else { &["value"] };
        if let Some(text) = part.data_text(path).filter(|_| is_call || interrupt.is_some()) {
            words.push(Owned::text(text.into())?);
        }
    }
    words.first()?;
    let message = stated.map(View::cloned).or_else(|| blank_question(interrupt?))?;
    with_parts(message.view(), words.iter().map(Owned::view).chain(parts).collect())
}

fn blank_question<F: Form>(interrupt: View<F, Artifact>) -> Option<Owned<F, Message>> {
    let id = [at!(interrupt.artifact_id).text(), "-question"].concat();
    let mut message = Fields::default();
    message.add(json_name!(message_id), Node::text(id));
    message.add(json_name!(role), Node::text("ROLE_AGENT"));
    message.add(json_name!(parts), Node::List(vec![Node::wrap("text", Node::text(""))]));
    F::from_normal(Node::Object(message)).map(Owned)
}

fn says_something_new<F: Form>(message: View<F, Message>) -> bool {
    let first = at!(message.parts).items().next();
    says_something(message) && first.and_then(View::as_text) != Some(STOCK_SENTENCE)
}

/// Many agents close with their output again, for clients that read only the status.
fn without_repeats<F: Form>(
    message: View<F, Message>,
    task: View<F, Task>,
) -> Option<Owned<F, Message>> {
    let said = ink(at!(message.parts).items());
    let (mut all, mut repeats_text) = (Vec::new(), false);
    for artifact in at!(task.artifacts).items() {
        let written = ink(at!(artifact.parts).items());
        repeats_text |= written == said;
        all.extend_from_slice(&written);
    }
    repeats_text |= all == said;
    let mut new = parts_of(message);
    new.retain(|part| match answer_text(*part) {
        Some(_) => !repeats_text,
        None => !any_output(task, &|known| known == *part),
    });
    with_parts(message, new)
}

/// The answer's text without white space, which agents add and trim as they join chunks.
fn ink<'a, F: Form>(parts: impl Iterator<Item = View<'a, F, Part>>) -> Vec<u8> {
    let mut ink = Vec::new();
    for part in parts {
        ink.extend_from_slice(answer_text(part).unwrap_or_default().as_bytes());
    }
    ink.retain(|byte| !byte.is_ascii_whitespace());
    ink
}

pub(crate) fn parts_of<F: Form>(message: View<'_, F, Message>) -> Vec<View<'_, F, Part>> {
    at!(message.parts).items().collect()
}

pub(crate) fn with_parts<F: Form>(
    message: View<F, Message>,
    parts: Vec<View<F, Part>>,
) -> Option<Owned<F, Message>> {
    let mut changed = message.cloned();
    *at_mut!(changed.parts).0 = Owned::parts(parts)?.0;
    Some(changed)
}

/// The agent's messages since the caller's last.
pub(crate) fn said_this_turn<F: Form>(task: View<'_, F, Task>) -> Vec<View<'_, F, Message>> {
    let mut said = Vec::new();
    for message in at!(task.history).items() {
        if at!(message.role).is(Role::User) {
            said.clear();
        } else {
            said.push(message);
        }
    }
    said
}

/// Our own agents name a task `t<format>-<shard>-<32 hex digits>`. Their messages while they work
/// are only ever progress, and their streams leave nothing out.
pub(crate) fn is_ours<F: Form>(task: View<F, Task>) -> bool {
    let Some(([b't', b'1'..=b'9', b'-', shard @ .., b'-'], random)) =
        at!(task.id).text().as_bytes().split_last_chunk::<32>()
    else {
        return false;
    };
    !shard.is_empty()
        && shard.iter().all(u8::is_ascii_digit)
        && random.iter().all(u8::is_ascii_hexdigit)
}

/// Whether a task completed with nothing to show, which GetTask may yet have.
pub(crate) fn may_be_elsewhere<F: Form>(task: View<F, Task>) -> bool {
    task.state() == TaskState::Completed && !is_ours(task) && !has_answer(task)
}

/// Whether the task's [`Answer`] has any text, file or data.
pub(crate) fn has_answer<F: Form>(task: View<F, Task>) -> bool {
    has_output(task) || closing(task).is_some_and(|message| says_something(message.view()))
}

pub(crate) fn has_output<F: Form>(task: View<F, Task>) -> bool {
    any_output(task, &is_content)
}

fn any_output<'a, F: Form>(
    task: View<'a, F, Task>,
    test: &dyn Fn(View<'a, F, Part>) -> bool,
) -> bool {
    at!(task.artifacts).items().any(|artifact| at!(artifact.parts).items().any(test))
}

pub(crate) fn says_something<F: Form>(message: View<F, Message>) -> bool {
    at!(message.parts).items().any(is_content)
}

fn is_content<F: Form>(part: View<F, Part>) -> bool {
    !is_reasoning(part) && part.as_text() != Some("")
}

/// A message's text, without reasoning.
pub(crate) fn message_text<F: Form>(message: View<F, Message>) -> String {
    let (mut text, mut between) = (String::new(), "");
    for said in at!(message.parts).items().filter_map(answer_text) {
        text.push_str(std::mem::replace(&mut between, "\n"));
        text.push_str(said);
    }
    text
}

pub(crate) fn answer_text<F: Form>(part: View<'_, F, Part>) -> Option<&str> {
    part.as_text().filter(|_| !is_reasoning(part))
}

/// As ADK and Pydantic AI mark it. `isReasoning` in `pkg/src/content/text.ts` reads the same marks.
fn is_reasoning<F: Form>(part: View<F, Part>) -> bool {
    let marks = at!(part.metadata);
    marks.is_set()
        && (marks.holds("adk_thought", &Node::Bool(true))
            || marks.holds("type", &Node::text("thinking")))
}
