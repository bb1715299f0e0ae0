//! Following a task across cuts, silence and restarts.

use crate::exchange::Events;
use crate::overlap::{Overlap, Verdict};
use crate::retry::{self, Backoff};
use crate::{Client, Error, Notice};
use a2a_edge_core::http::{self, TransportError};
use a2a_edge_core::wire::{self, Call};
use a2a_edge_core::{
    Change, ErrorKind, Id, SendMessageRequest, StreamResponse, SubscribeToTaskRequest, Task,
    TaskState,
};
use std::mem;

/// Polls are at most `retry::delay` of this round apart: about two seconds.
const SLOWEST_POLL: u32 = 3;

/// One event, and what it did to [`Updates::task`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// The event. After a reconnection it is a snapshot of the whole task.
    pub event: StreamResponse,
    /// `None` for a direct reply, which has no task.
    pub change: Option<Change>,
}

/// A task's events, which go on until it finishes or pauses.
///
/// A stream that ends or falls silent before then is reopened, or replaced by polling.
pub struct Updates {
    client: Client,
    phase: Phase,
    task: Option<Task>,
    task_id: Option<Id>,
    polls: bool,
    /// A pause that was there before this call is not the end of it.
    awaits_resumption: bool,
    /// Whether the task has earlier turns, or events during a cut, that no snapshot has shown yet.
    lacks_earlier_events: bool,
    /// Whether the next event is the first of a reopened stream.
    reopened: bool,
    /// Connections in a row that brought no news.
    quiet_rounds: u32,
    overlap: Overlap,
}

// There is one for each stream, and it nearly always reads.
#[allow(clippy::large_enum_variant)]
enum Phase {
    Send(Box<SendMessageRequest>),
    Subscribe,
    Read(Events),
    /// The connection is over and the task is not: by this failure, or by a clean end.
    Reopen(Option<Error>),
    Finish,
    Done,
}

impl Updates {
    pub(crate) fn of_send(client: Client, request: SendMessageRequest) -> Self {
        let task_id = request.message.task_id.clone();
        let continues = task_id.is_some();
        Self::new(client, Phase::Send(Box::new(request)), task_id, continues)
    }

    pub(crate) fn of_task(client: Client, id: Id) -> Self {
        Self::new(client, Phase::Subscribe, Some(id), true)
    }

    fn new(client: Client, phase: Phase, task_id: Option<Id>, continues: bool) -> Self {
        Self {
            polls: !client.streams(),
            client,
            phase,
            task: None,
            task_id,
            awaits_resumption: continues,
            lacks_earlier_events: continues,
            reopened: false,
            quiet_rounds: 0,
            overlap: Overlap::default(),
        }
    }

    /// All the events so far, folded. `None` before the first, and after a direct reply.
    pub fn task(&self) -> Option<&Task> {
        self.task.as_ref()
    }

    /// Reads to the end, and gives the task. `None` if the agent replied directly.
    pub async fn finish(mut self) -> Result<Option<Task>, Error> {
        while self.next().await.transpose()?.is_some() {}
        Ok(self.task)
    }

    /// The next update, or `None` after the last. An error is the last.
    pub async fn next(&mut self) -> Option<Result<Update, Error>> {
        loop {
            if let Some(update) = self.next_ready() {
                return Some(Ok(update));
            }
            if matches!(self.phase, Phase::Done) {
                return None;
            }
            if let Err(error) = self.advance().await {
                self.phase = Phase::Done;
                return Some(Err(error));
            }
        }
    }

    /// The next update if it has already arrived, for handling a burst in one go.
    pub fn next_ready(&mut self) -> Option<Update> {
        while let Phase::Read(events) = &mut self.phase {
            match events.pop()? {
                Ok(event) => {
                    if let Some(update) = self.fold(event) {
                        return Some(update);
                    }
                }
                Err(error) => self.phase = Phase::Reopen(Some(error)),
            }
        }
        None
    }

    /// Takes one step on the network. The phase moves only afterwards, so a step that is dropped
    /// half-way can be taken again; a send is the exception, since it must not go twice.
    async fn advance(&mut self) -> Result<(), Error> {
        let settings = &self.client.settings;
        self.phase = match &mut self.phase {
            Phase::Send(_) => self.send().await?,
            Phase::Subscribe => Phase::Read(self.open().await?),
            Phase::Read(events) => {
                let limit = settings.idle_timeout;
                match http::within(&*settings.transport, limit, events.read_more(settings)).await {
                    Some(Ok(true)) => return Ok(()),
                    Some(Ok(false)) => Phase::Reopen(None),
                    Some(Err(cut)) => Phase::Reopen(Some(cut)),
                    None => Phase::Reopen(Some(Error::Timeout(limit))),
                }
            }
            Phase::Reopen(cause) => {
                let cause = cause.clone();
                self.reopen(cause).await?
            }
            Phase::Finish => self.catch_up().await,
            Phase::Done => Phase::Done,
        };
        Ok(())
    }

    async fn send(&mut self) -> Result<Phase, Error> {
        let abandoned = Error::OutcomeUnknown(TransportError::new("the send was abandoned"));
        let Phase::Send(mut request) =
            mem::replace(&mut self.phase, Phase::Reopen(Some(abandoned)))
        else {
            return Ok(Phase::Done);
        };
        Ok(Phase::Read(if self.polls {
            // A later turn blocks: polls could not tell the pause that it answers from the next one.
            request.configuration.get_or_insert_default().return_immediately =
                !mem::take(&mut self.awaits_resumption);
            Events::of(self.client.send_request(*request).await?.into())
        } else {
            self.client.open_stream(Call::SendStreamingMessage(*request)).await?
        }))
    }

    async fn open(&mut self) -> Result<Events, Error> {
        let no_task = || TransportError::new("the stream ended before it named a task");
        let id = self.task_id.clone().ok_or_else(|| Error::OutcomeUnknown(no_task()))?;
        if !self.polls {
            self.overlap.subscribed();
            let subscribe = Call::SubscribeToTask(SubscribeToTaskRequest::new(&id));
            match self.client.open_stream(subscribe).await {
                // The task has just ended, or the agent will not stream it. GetTask tells which.
                Err(refusal) if !is_passing(&refusal) => self.polls = true,
                // An agent of 0.3 may refuse by cutting the stream, or stay silent on a paused task.
                Err(Error::Network(_) | Error::Timeout(_)) if self.client.speaks_0_3() => {}
                opened => return opened,
            }
        }
        Ok(Events::of(StreamResponse::Task(self.client.get_task(id).await?)))
    }

    async fn reopen(&mut self, cause: Option<Error>) -> Result<Phase, Error> {
        let round = self.quiet_rounds.min(SLOWEST_POLL);
        let mut backoff = Backoff::starting_at(round);
        let is_paused = self.task.as_ref().is_some_and(|task| task.status.state.is_paused());
        match cause {
            Some(cause) if !cause.is_transient() => return Err(cause),
            _ if is_paused && !self.awaits_resumption => return Ok(Phase::Finish),
            // An agent that closes a paused task's stream has nothing more to say on it.
            None if is_paused && !self.polls => return Ok(Phase::Finish),
            Some(cause) => backoff.after(&self.client.settings, cause).await?,
            None => {
                let settings = &self.client.settings;
                settings.transport.sleep(retry::delay(settings, round)).await;
            }
        }
        self.quiet_rounds = self.quiet_rounds.saturating_add(1);
        (self.reopened, self.lacks_earlier_events) = (true, true);
        loop {
            match self.open().await {
                Ok(events) => return Ok(Phase::Read(events)),
                Err(cause) if is_passing(&cause) => {
                    backoff.after(&self.client.settings, cause).await?;
                }
                Err(cause) => return Err(cause),
            }
        }
    }

    /// Some agents open a stream with no snapshot, which leaves the fold without what came before.
    async fn catch_up(&mut self) -> Phase {
        if mem::take(&mut self.lacks_earlier_events)
            && let Some(id) = &self.task_id
            && let Ok(stored) = self.client.get_task(id).await
            && self.task.as_ref().is_some_and(|task| task.status.state == stored.status.state)
        {
            self.reopened = true;
            return Phase::Read(Events::of(StreamResponse::Task(stored)));
        }
        Phase::Done
    }

    /// `None` for an event that brings no news.
    fn fold(&mut self, event: StreamResponse) -> Option<Update> {
        match self.overlap.judge(self.task.as_ref(), &event) {
            Verdict::New => {}
            Verdict::CheckLater => self.lacks_earlier_events = true,
            Verdict::Resubscribe => {
                self.phase = Phase::Reopen(None);
                return None;
            }
        }
        let is_first = self.task.is_none();
        let is_snapshot = matches!(event, StreamResponse::Task(_));
        let is_repeat = mem::take(&mut self.reopened)
            && matches!(&event, StreamResponse::Task(snapshot) if Some(snapshot) == self.task());
        if is_first {
            self.task = Task::implied_by(&event);
            self.task_id = event.task_id().cloned();
        }
        let Some(task) = &mut self.task else {
            self.phase = Phase::Done;
            return Some(Update { event, change: None });
        };
        // The earlier pause stands through output and through snapshots that repeat its status.
        let brings_status = match &event {
            StreamResponse::Task(snapshot) => !is_first && snapshot.status != task.status,
            other => matches!(other, StreamResponse::StatusUpdate(_)),
        };
        let change = if is_repeat { Change::Replaced } else { task.apply(event.clone()) };
        if change == Change::Ignored {
            let data = wire::to_json(&event);
            let data = &String::from_utf8_lossy(&data);
            (self.client.settings.on_notice)(Notice::SkippedEvent { data });
            return None;
        }
        self.lacks_earlier_events &= !is_snapshot;
        self.awaits_resumption &= !brings_status && task.status.state.is_paused();
        // After AUTH_REQUIRED an agent may go on by itself, and then it keeps the stream open.
        let asks = task.status.state == TaskState::InputRequired && !self.awaits_resumption;
        if task.status.state.is_terminal() || asks {
            self.phase = Phase::Finish;
        }
        if is_repeat {
            return None;
        }
        self.quiet_rounds = 0;
        Some(Update { event, change: Some(change) })
    }
}

/// Whether a failure to reopen may pass. Reading a task again is always safe.
fn is_passing(error: &Error) -> bool {
    error.is_transient() || error.kind() == Some(ErrorKind::ResourceExhausted)
}
