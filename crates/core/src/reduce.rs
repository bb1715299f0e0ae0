//! The reducer: how each event changes a task. Clients and servers both fold with it, on typed
//! values and on trees.

use crate::json::form::{Edit, Form, Owned, Typed, View};
use crate::json::{Fields, Node};
use crate::model::event::Event;
use crate::{Artifact, StreamResponse, Task, TaskArtifactUpdateEvent, TaskState};
use crate::{Id, TaskStatus, TaskStatusUpdateEvent, at, at_mut, json_name};
use alloc::string::String;

/// What [`Task::apply`] did, so that a copy or a view of the task can follow without comparing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Nothing: the event is about another task, or this one had already ended.
    Ignored,
    /// The whole task was replaced by a snapshot.
    Replaced,
    /// The message joined the history.
    Message,
    /// The status was replaced.
    #[non_exhaustive]
    Status {
        /// Whether the status's message also joined the history.
        joined_history: bool,
    },
    /// The artifact at this index was added, or replaced whole.
    ArtifactSet(usize),
    /// The event's parts were appended to the artifact at this index.
    ArtifactExtended(usize),
}

impl Task {
    /// The empty task that `event` implies, for folding a stream that opens without a snapshot.
    /// `None` for a message, which on its own is a direct reply.
    pub fn implied_by(event: &StreamResponse) -> Option<Self> {
        let (id, context_id) = match event {
            StreamResponse::Task(task) => (&task.id, &task.context_id),
            StreamResponse::StatusUpdate(update) => (&update.task_id, &update.context_id),
            StreamResponse::ArtifactUpdate(update) => (&update.task_id, &update.context_id),
            StreamResponse::Message(_) => return None,
        };
        implied_task::<Typed>(View(id), View(context_id)).map(|task| task.0)
    }

    /// Folds one event into the task. The first terminal state is final for updates; only a
    /// snapshot, which is the agent's own word on the whole task, replaces it.
    pub fn apply(&mut self, event: StreamResponse) -> Change {
        Edit::<Typed, Self>(self).apply(&event.into())
    }
}

impl<F: Form> Event<F> {
    /// [`Task::implied_by`], in this form.
    pub fn implied_task(&self) -> Option<Owned<F, Task>> {
        match self {
            Self::Task(task) => implied_task(at!(task.id), at!(task.context_id)),
            Self::StatusUpdate(it) => implied_task(at!(it.task_id), at!(it.context_id)),
            Self::ArtifactUpdate(it) => implied_task(at!(it.task_id), at!(it.context_id)),
            Self::Message(_) => None,
        }
    }
}

fn implied_task<F: Form>(id: View<F, Id>, context: View<F, Option<Id>>) -> Option<Owned<F, Task>> {
    let mut fields = Fields::default();
    fields.add(json_name!(id), Node::text(String::from(id.text())));
    let working = Node::text(TaskState::Working.name());
    fields.add(json_name!(status), Node::wrap(json_name!(state), working));
    let mut task = Owned::<F, Task>(F::from_normal(Node::Object(fields))?);
    if context.is_set() {
        at_mut!(task.context_id).set(context);
    }
    Some(task)
}

impl<F: Form> View<'_, F, TaskStatus> {
    /// The state.
    pub fn state(self) -> TaskState {
        F::scalar(at!(self.state).0).unwrap_or(TaskState::Working)
    }
}

impl<F: Form> View<'_, F, Task> {
    /// The state.
    pub fn state(self) -> TaskState {
        at!(self.status).state()
    }
}

impl<F: Form> Edit<'_, F, Task> {
    /// [`Task::apply`], in this form.
    pub fn apply(mut self, event: &Event<F>) -> Change {
        if event.task_id().is_some_and(|id| id != at!(self.id).text()) {
            return Change::Ignored;
        }
        match event {
            Event::Task(snapshot) => {
                self.set(snapshot.view());
                Change::Replaced
            }
            _ if self.view().state().is_terminal() => Change::Ignored,
            Event::Message(message) => {
                at_mut!(self.history).push(message.view());
                Change::Message
            }
            Event::StatusUpdate(update) => self.apply_status(update.view()),
            Event::ArtifactUpdate(update) => self.apply_artifact(update.view()),
        }
    }

    fn apply_status(mut self, update: View<F, TaskStatusUpdateEvent>) -> Change {
        let last = at!(self.history).items().next_back();
        let joining = at!(update.status.message).some().filter(|message| last != Some(*message));
        let joined_history = joining.is_some();
        if let Some(message) = joining {
            at_mut!(self.history).push(message);
        }
        at_mut!(self.status).set(at!(update.status));
        if at!(update.metadata).is_set() {
            at_mut!(self.metadata).merge(at!(update.metadata));
        }
        Change::Status { joined_history }
    }

    fn apply_artifact(mut self, update: View<F, TaskArtifactUpdateEvent>) -> Change {
        let (given, count) = (at!(update.artifact), at!(self.artifacts).items().len());
        // From the end, where the artifact being streamed nearly always is.
        let place = (at!(self.artifacts).items())
            .rposition(|known| at!(known.artifact_id).text() == at!(given.artifact_id).text());
        let Some(index) = place else {
            at_mut!(self.artifacts).push(given);
            return Change::ArtifactSet(count);
        };
        let Some(known) = at_mut!(self.artifacts).item(index) else { return Change::Ignored };
        if at!(update.append).is(true) {
            known.extend(given);
            Change::ArtifactExtended(index)
        } else {
            known.set(given);
            Change::ArtifactSet(index)
        }
    }
}

impl<F: Form> Edit<'_, F, Artifact> {
    fn extend(mut self, chunk: View<F, Artifact>) {
        for part in at!(chunk.parts).items() {
            at_mut!(self.parts).push(part);
        }
        if at!(chunk.name).is_set() {
            at_mut!(self.name).set(at!(chunk.name));
        }
        if at!(chunk.description).is_set() {
            at_mut!(self.description).set(at!(chunk.description));
        }
        if at!(chunk.metadata).is_set() {
            at_mut!(self.metadata).merge(at!(chunk.metadata));
        }
        for extension in at!(chunk.extensions).items() {
            if !at!(self.extensions).items().any(|known| known == extension) {
                at_mut!(self.extensions).push(extension);
            }
        }
    }
}
