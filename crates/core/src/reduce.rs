//! The reducer: how each event changes a task. Clients and servers both fold with it.

use crate::{
    Artifact, Message, StreamResponse, Task, TaskArtifactUpdateEvent, TaskState, TaskStatus,
    TaskStatusUpdateEvent,
};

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
        let mut task = Self::new(id, TaskStatus::new(TaskState::Working));
        task.context_id.clone_from(context_id);
        Some(task)
    }

    /// Folds one event into the task. The first terminal state is final for updates; only a
    /// snapshot, which is the agent's own word on the whole task, replaces it.
    pub fn apply(&mut self, event: StreamResponse) -> Change {
        if event.task_id().is_some_and(|id| *id != self.id) {
            return Change::Ignored;
        }
        match event {
            StreamResponse::Task(snapshot) => {
                *self = snapshot;
                Change::Replaced
            }
            _ if self.status.state.is_terminal() => Change::Ignored,
            StreamResponse::Message(message) => {
                self.history.push(message);
                Change::Message
            }
            StreamResponse::StatusUpdate(update) => self.apply_status(update),
            StreamResponse::ArtifactUpdate(update) => self.apply_artifact(update),
        }
    }

    fn apply_status(&mut self, update: TaskStatusUpdateEvent) -> Change {
        let is_new = |message: &&Message| self.history.last() != Some(message);
        let joining = update.status.message.as_ref().filter(is_new).cloned();
        let joined_history = joining.is_some();
        self.history.extend(joining);
        self.status = update.status;
        self.metadata.extend(update.metadata);
        Change::Status { joined_history }
    }

    fn apply_artifact(&mut self, update: TaskArtifactUpdateEvent) -> Change {
        // From the end, where the artifact being streamed nearly always is.
        let mut newest_first = self.artifacts.iter_mut().enumerate().rev();
        match newest_first.find(|(_, known)| known.artifact_id == update.artifact.artifact_id) {
            Some((index, known)) if update.append => {
                known.extend(update.artifact);
                Change::ArtifactExtended(index)
            }
            Some((index, known)) => {
                *known = update.artifact;
                Change::ArtifactSet(index)
            }
            None => {
                self.artifacts.push(update.artifact);
                Change::ArtifactSet(self.artifacts.len() - 1)
            }
        }
    }
}

impl Artifact {
    fn extend(&mut self, chunk: Self) {
        self.parts.extend(chunk.parts);
        self.name = chunk.name.or(self.name.take());
        self.description = chunk.description.or(self.description.take());
        self.metadata.extend(chunk.metadata);
        for extension in chunk.extensions {
            if !self.extensions.contains(&extension) {
                self.extensions.push(extension);
            }
        }
    }
}
