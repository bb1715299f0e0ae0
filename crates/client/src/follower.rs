//! Following a task across cuts, silence and restarts.

use crate::connection::Connection;
use crate::draft::{self, Draft};
use crate::error::Failure;
use crate::exchange::{self, Events, Received};
use crate::overlap::{Overlap, Verdict};
use crate::retry::{self, Backoff};
use crate::stencil::Shape;
use crate::tally::Tally;
use crate::{Error, Interim, Notice, answer};
use a2a_edge_core::http::{self, TransportError};
use a2a_edge_core::wire::form::{Form, Owned, View};
use a2a_edge_core::wire::{Event, Node, Operation, TreeCall};
use a2a_edge_core::{Change, ErrorKind, Message, Task, TaskState, at, at_mut};
use std::{collections::VecDeque, mem};

/// Polls are at most `retry::delay` of this round apart: about two seconds.
const SLOWEST_POLL: u32 = 3;
/// How often a GetTask that the turn can do without is tried again.
const OPTIONAL_RETRIES: u32 = 2;

/// An [`Update`](crate::Update), in either form.
#[allow(missing_docs)]
pub struct Step<F: Form> {
    pub event: Event<F>,
    pub change: Option<Change>,
    pub interim: Option<Interim>,
    pub shape: Option<Shape>,
    /// Whether the status's message took the place of the last in the history.
    pub supersedes: bool,
}

/// What [`Updates`](crate::Updates) does, in either form.
pub struct Follower<F: Form> {
    client: Connection,
    phase: Phase<F>,
    task: Option<Owned<F, Task>>,
    task_id: Option<String>,
    reply: Option<Owned<F, Message>>,
    polls: bool,
    purpose: Purpose,
    /// A pause that was there before this call is not the end of it.
    awaits_resumption: bool,
    missing: Missing,
    /// Whether the task is as GetTask last gave it.
    is_stored_form: bool,
    /// Whether the next event is the first of a reopened stream.
    reopened: bool,
    /// Connections in a row that brought no news.
    quiet_rounds: u32,
    /// The id of the last event, from which an agent with cursors can go on.
    cursor: Option<String>,
    /// How many of the last events were messages.
    trailing_messages: usize,
    overlap: Overlap<F>,
    /// Events that `overlap` held back, and has let go.
    cleared: VecDeque<Received<F>>,
    draft: Draft,
    tally: Tally,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Stream,
    Watch,
    /// To finish a blocking send, which any pause ends.
    Block,
}

/// What the fold may lack, that no snapshot has shown yet.
#[derive(Clone, Copy, PartialEq)]
enum Missing {
    Nothing,
    EarlierTurns,
    /// Part of the answer itself.
    Events,
}

enum Phase<F: Form> {
    Send(TreeCall),
    Subscribe,
    Read(Events<F>),
    /// The connection is over and the task is not: by this failure, or by a clean end.
    Reopen(Option<Failure>),
    Finish,
    /// A snapshot that ends the turn, whatever its state.
    Last(Owned<F, Task>),
    Done,
}

impl<F: Form> Follower<F> {
    /// For a call that could not be made. Its one update is the error.
    pub(crate) fn of_failure(client: Connection, error: Failure) -> Self {
        Self::new(client, Purpose::Stream, Phase::Reopen(Some(error)), None)
    }

    pub(crate) fn of_send(client: Connection, call: TreeCall) -> Self {
        let task_id = call.as_send().and_then(|send| at!(send.message.task_id).some_text());
        let task_id = task_id.map(String::from);
        let missing = if task_id.is_some() { Missing::EarlierTurns } else { Missing::Nothing };
        Self { missing, ..Self::new(client, Purpose::Stream, Phase::Send(call), task_id) }
    }

    pub(crate) fn of_task(client: Connection, id: String) -> Self {
        let missing = Missing::Events;
        Self { missing, ..Self::new(client, Purpose::Watch, Phase::Subscribe, Some(id)) }
    }

    /// Goes on from a blocking send's reply that came too soon.
    pub(crate) fn of_reply(client: Connection, task: Owned<F, Task>) -> Self {
        let read = Phase::Read(Events::of(Event::Task(task)));
        Self::new(client, Purpose::Block, read, None)
    }

    fn new(client: Connection, purpose: Purpose, phase: Phase<F>, task_id: Option<String>) -> Self {
        Self {
            polls: !client.streams(),
            client,
            phase,
            task: None,
            reply: None,
            purpose,
            awaits_resumption: task_id.is_some(),
            task_id,
            missing: Missing::Nothing,
            is_stored_form: false,
            reopened: false,
            quiet_rounds: 0,
            cursor: None,
            trailing_messages: 0,
            overlap: Overlap::new(),
            cleared: VecDeque::new(),
            draft: Draft::default(),
            tally: Tally::default(),
        }
    }

    /// All the events so far, folded.
    pub fn task(&self) -> Option<View<'_, F, Task>> {
        self.task.as_ref().map(Owned::view)
    }

    pub(crate) fn reply(&self) -> Option<View<'_, F, Message>> {
        self.reply.as_ref().map(Owned::view)
    }

    pub(crate) async fn finish(mut self) -> Result<Option<Owned<F, Task>>, Failure> {
        while self.next().await.transpose()?.is_some() {}
        Ok(self.task)
    }

    /// The next update, or `None` after the last. An error is the last.
    pub async fn next(&mut self) -> Option<Result<Step<F>, Failure>> {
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
    pub fn next_ready(&mut self) -> Option<Step<F>> {
        while let Phase::Read(events) = &mut self.phase {
            let update = match self.cleared.pop_front() {
                Some(cleared) => self.fold(cleared),
                None => match events.pop()? {
                    Ok(received) => self.screen(received),
                    Err(error) => {
                        self.phase = Phase::Reopen(Some(error));
                        None
                    }
                },
            };
            if update.is_some() {
                return update;
            }
        }
        let Phase::Last(task) = &self.phase else { return None };
        let update = self.fold(Event::Task(task.clone()).into());
        self.phase = Phase::Done;
        update.map(|update| Step { interim: None, ..update })
    }

    /// Takes one step on the network. The phase moves only afterwards, so a step that is dropped
    /// half-way can be taken again; a send is the exception, since it must not go twice.
    async fn advance(&mut self) -> Result<(), Failure> {
        let settings = &self.client.settings;
        self.phase = match &mut self.phase {
            Phase::Send(_) => self.send().await?,
            Phase::Subscribe => Phase::Read(self.open().await?),
            Phase::Read(events) => {
                let limit = settings.idle_timeout;
                match http::within(&*settings.transport, limit, events.read_more(settings)).await {
                    Some(Ok(true)) => return Ok(()),
                    // To the 0.3 SDKs a message is the last word, whatever the task's state.
                    Some(Ok(false)) if self.parting_message().is_some() => Phase::Finish,
                    Some(Ok(false)) => Phase::Reopen(None),
                    Some(Err(cut)) => Phase::Reopen(Some(cut)),
                    None => Phase::Reopen(Some(Error::Timeout(limit).into())),
                }
            }
            Phase::Reopen(cause) => {
                let cause = cause.clone();
                self.reopen(cause).await?
            }
            Phase::Finish => self.conclude().await?,
            Phase::Last(_) | Phase::Done => return Ok(()),
        };
        Ok(())
    }

    async fn send(&mut self) -> Result<Phase<F>, Failure> {
        let abandoned = Error::OutcomeUnknown(TransportError::new("the send was abandoned"));
        let Phase::Send(mut call) =
            mem::replace(&mut self.phase, Phase::Reopen(Some(abandoned.into())))
        else {
            return Ok(Phase::Done);
        };
        if self.polls {
            // A later turn blocks: polls could not tell the pause that it answers from the next one.
            let at_once = !mem::take(&mut self.awaits_resumption);
            if let Some(mut request) = call.as_send_mut() {
                let mut how = at_mut!(request.configuration).or_default();
                *at_mut!(how.return_immediately).0 = Node::Bool(at_once);
                how.tidy();
            }
            call.stop_streaming();
        }
        let events = self.client.open(call, None).await?;
        Ok(Phase::Read(crate::direct::gather(&self.client.settings, events).await?))
    }

    async fn open(&mut self) -> Result<Events<F>, Failure> {
        let no_task = || TransportError::new("the stream ended before it named a task");
        let id = self.task_id.clone().ok_or_else(|| Error::OutcomeUnknown(no_task()))?;
        let cursor = self.cursor.as_deref().filter(|_| self.client.has_cursors());
        self.overlap.reset(cursor.is_none());
        self.cleared.clear();
        self.trailing_messages = 0;
        if cursor.is_none() {
            self.missing = Missing::Events;
        }
        if !self.polls {
            let subscribe = TreeCall::about_task(Operation::SubscribeToTask, &id);
            match self.client.open(subscribe, cursor).await {
                // The task has just ended, or the agent will not stream it. GetTask tells which.
                Err(refusal) if !is_passing(&refusal) => self.polls = true,
                // An agent of 0.3 may refuse by cutting the stream, or stay silent on a paused task.
                Err(cause)
                    if matches!(*cause, Error::Network(_) | Error::Timeout(_))
                        && self.client.speaks_0_3() => {}
                opened => {
                    self.is_stored_form = false;
                    return opened;
                }
            }
        }
        let stored = self.stored(&id).await?;
        self.is_stored_form = true;
        Ok(Events::of(Event::Task(stored)))
    }

    fn stored(&self, id: &str) -> impl Future<Output = Result<Owned<F, Task>, Failure>> {
        self.client.get_task(TreeCall::about_task(Operation::GetTask, id))
    }

    async fn reopen(&mut self, cause: Option<Failure>) -> Result<Phase<F>, Failure> {
        let round = self.quiet_rounds.min(SLOWEST_POLL);
        let mut backoff = Backoff::starting_at(round);
        let is_paused = self.task().is_some_and(|task| task.state().is_paused());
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
        self.reopened = true;
        loop {
            match self.open().await {
                Ok(events) => {
                    backoff.succeeded(&self.client.settings);
                    return Ok(Phase::Read(events));
                }
                Err(cause) if is_passing(&cause) => {
                    backoff.after(&self.client.settings, cause).await?;
                }
                Err(cause) => return Err(cause),
            }
        }
    }

    /// The messages that the stream ended with, as one, if the task is still active.
    fn parting_message(&self) -> Option<Owned<F, Message>> {
        let task = self.task().filter(|task| task.state().is_active())?;
        let said = answer::said_this_turn(task);
        draft::join(said.get(said.len().saturating_sub(self.trailing_messages)..)?)
    }

    /// Ends the turn, with one more snapshot if the events did not tell all.
    async fn conclude(&mut self) -> Result<Phase<F>, Failure> {
        let stored = self.catch_up().await?;
        self.reopened = true;
        Ok(match (self.parting_message(), stored) {
            (Some(message), stored) => {
                stored.or_else(|| self.task.clone()).map_or(Phase::Done, |mut task| {
                    if task.view().state().is_active() || !at!(task.status.message).is_set() {
                        at_mut!(task.status.message).replace(Some(message));
                    }
                    Phase::Last(task)
                })
            }
            // Someone else has ended the pause.
            (None, Some(stored)) if stored.view().state().is_active() => {
                Phase::Read(Events::of(Event::Task(stored)))
            }
            (None, stored) => stored.map_or(Phase::Done, Phase::Last),
        })
    }

    /// The stored task, if it has what the fold lacks. Some agents open a stream with no snapshot,
    /// and some never stream their output.
    async fn catch_up(&self) -> Result<Option<Owned<F, Task>>, Failure> {
        let Some(task) = self.task() else { return Ok(None) };
        let (state, has_gap) = (task.state(), self.missing == Missing::Events);
        let lacks_turns = self.missing == Missing::EarlierTurns;
        if !has_gap && !lacks_turns && (self.is_stored_form || !answer::may_be_elsewhere(task)) {
            return Ok(None);
        }
        let mut settings = self.client.settings.clone();
        if !has_gap {
            settings.retries = settings.retries.min(OPTIONAL_RETRIES);
        }
        let mut backoff = Backoff::default();
        let outcome = loop {
            let cause = match self.stored(at!(task.id).text()).await {
                Ok(stored)
                    if has_gap && state.is_terminal() && !stored.view().state().is_terminal() =>
                {
                    TransportError::new("events were missed, and the stored task lags behind")
                        .into()
                }
                Err(cause) if is_passing(&cause) => cause,
                outcome => break outcome,
            };
            if let Err(last) = backoff.after(&settings, cause).await {
                break Err(last);
            }
        };
        if outcome.is_ok() || !has_gap {
            backoff.succeeded(&settings);
        }
        if has_gap {
            return outcome.map(Some);
        }
        // This turn's events are whole, so a stored task that has less must not replace them.
        Ok(outcome.ok().filter(|stored| {
            let stored = stored.view();
            let keeps_output = answer::has_output(stored) || !answer::has_output(task);
            let keeps_answer =
                answer::has_answer(stored) || lacks_turns && !answer::has_answer(task);
            stored.state() == state && keeps_output && keeps_answer
        }))
    }

    /// Folds an event, unless it may repeat the end of a snapshot.
    fn screen(&mut self, received: Received<F>) -> Option<Step<F>> {
        let Some(task) = self
            .task
            .as_ref()
            .map(Owned::view)
            .filter(|task| self.overlap.suspects(*task, &received.event))
        else {
            return self.fold(received);
        };
        match self.overlap.judge(task, received) {
            Verdict::Held => {}
            Verdict::New(events) => self.cleared = events.into(),
            Verdict::CheckLater(events) => {
                (self.cleared, self.missing) = (events.into(), Missing::Events);
            }
            Verdict::Resubscribe => (self.phase, self.cursor) = (Phase::Reopen(None), None),
        }
        None
    }

    /// `None` for an event that brings no news.
    fn fold(&mut self, Received { event, shape, id, size }: Received<F>) -> Option<Step<F>> {
        self.cursor = id;
        let is_first = self.task.is_none();
        let is_snapshot = matches!(event, Event::Task(_));
        let is_repeat = mem::take(&mut self.reopened)
            && matches!(&event, Event::Task(snapshot) if Some(snapshot) == self.task.as_ref());
        if is_first {
            self.task = event.implied_task();
            self.task_id = event.task_id().map(String::from);
        }
        let Some(task) = &mut self.task else {
            if let Event::Message(reply) = &event {
                self.reply = Some(reply.clone());
            }
            self.phase = Phase::Done;
            return Some(Step { event, change: None, interim: None, shape, supersedes: false });
        };
        // The earlier pause stands through output and through snapshots that repeat its status.
        let brings_status = match &event {
            Event::Task(snapshot) => !is_first && at!(snapshot.status) != at!(task.status),
            other => matches!(other, Event::StatusUpdate(_)),
        };
        let supersedes = draft::supersede(task, &event).is_some();
        if supersedes {
            self.tally.free_last_status();
        }
        let change = if is_repeat { Change::Replaced } else { task.edit().apply(&event) };
        if change == Change::Ignored {
            let mut data = String::new();
            event.write(self.client.settings.host, &mut data);
            (self.client.settings.on_notice)(Notice::SkippedEvent { data: &data });
            return None;
        }
        let limit = self.client.settings.task_limit;
        if self.tally.count(change, size) > limit {
            self.phase = Phase::Reopen(Some(exchange::too_large("task", limit, 200)));
            return None;
        }
        if is_snapshot {
            self.missing = Missing::Nothing;
        }
        self.trailing_messages =
            if change == Change::Message { self.trailing_messages + 1 } else { 0 };
        let task = task.view();
        let state = task.state();
        self.awaits_resumption &= !brings_status && state.is_paused();
        // After AUTH_REQUIRED an agent may go on by itself, and then it keeps the stream open.
        let stops = state == TaskState::InputRequired || self.purpose == Purpose::Block;
        if state.is_terminal() || state.is_paused() && stops && !self.awaits_resumption {
            self.phase = Phase::Finish;
        }
        if is_repeat {
            return None;
        }
        self.quiet_rounds = 0;
        let is_answered = self.awaits_resumption && self.purpose != Purpose::Watch;
        let interim = if state == TaskState::AuthRequired
            && (is_first || brings_status)
            && !is_answered
        {
            Interim::instructions(task)
        } else if is_first && self.purpose == Purpose::Stream && is_snapshot {
            // Whatever a task says as it starts is no part of its answer.
            None
        } else {
            Interim::draft(&mut self.draft, task, if supersedes { Change::Message } else { change })
        };
        Some(Step { event, change: Some(change), interim, shape, supersedes })
    }
}

/// Whether a failure to reopen may pass. Reading a task again is always safe.
fn is_passing(error: &Error) -> bool {
    error.is_transient() || error.kind() == Some(ErrorKind::ResourceExhausted)
}
