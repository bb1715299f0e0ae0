//! Following a task across cuts, silence and restarts.

use crate::connection::Connection;
use crate::draft::{self, Draft};
use crate::error::Failure;
use crate::events::{Events, Received, Until};
use crate::overlap::{Overlap, Verdict};
use crate::retry::{self, Backoff};
use crate::stencil::Shape;
use crate::tally::Tally;
use crate::{Error, Interim, Notice, answer};
use a2a_edge_core::http::TransportError;
use a2a_edge_core::wire::form::{Form, Owned, View};
use a2a_edge_core::wire::{Event, Node, Operation, TreeCall};
use a2a_edge_core::{Change, ErrorKind, Message, Task, TaskState, at, at_mut};
use futures::FutureExt;
use std::{future::poll_fn, mem};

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
    pub(crate) fn of_failure(client: &Connection, error: Failure) -> Box<Self> {
        Self::new(client, Purpose::Stream, Phase::Reopen(Some(error)))
    }

    pub(crate) fn of_send(client: &Connection, call: TreeCall) -> Box<Self> {
        let mut follower = Self::new(client, Purpose::Stream, Phase::Done);
        if let Some(id) = call.as_send().and_then(|send| at!(send.message.task_id).some_text()) {
            follower.continues(id, Missing::EarlierTurns);
        }
        follower.phase = Phase::Send(call);
        follower
    }

    pub(crate) fn of_task(client: &Connection, id: &str) -> Box<Self> {
        let mut follower = Self::new(client, Purpose::Watch, Phase::Subscribe);
        follower.continues(id, Missing::Events);
        follower
    }

    /// Goes on from a blocking send's reply that came too soon.
    pub(crate) fn of_reply(client: &Connection, task: Owned<F, Task>) -> Box<Self> {
        Self::new(client, Purpose::Block, Phase::Read(Events::of(Event::Task(task))))
    }

    fn continues(&mut self, task_id: &str, missing: Missing) {
        (self.task_id, self.missing, self.awaits_resumption) =
            (Some(task_id.into()), missing, true);
    }

    fn new(client: &Connection, purpose: Purpose, phase: Phase<F>) -> Box<Self> {
        Box::new(Self {
            polls: !client.streams(),
            client: client.clone(),
            phase,
            task: None,
            reply: None,
            purpose,
            awaits_resumption: false,
            task_id: None,
            missing: Missing::Nothing,
            is_stored_form: false,
            reopened: false,
            quiet_rounds: 0,
            cursor: None,
            trailing_messages: 0,
            overlap: Overlap::new(),
            draft: Draft::default(),
            tally: Tally::default(),
        })
    }

    /// All the events so far, folded.
    pub fn task(&self) -> Option<View<'_, F, Task>> {
        self.task.as_ref().map(Owned::view)
    }

    pub(crate) fn reply(&self) -> Option<View<'_, F, Message>> {
        self.reply.as_ref().map(Owned::view)
    }

    pub(crate) fn take_task(&mut self) -> Option<Owned<F, Task>> {
        self.task.take()
    }

    /// The next update, or `None` after the last. An error is the last.
    ///
    /// The phase moves only after each step on the network, so a step that is dropped half-way can
    /// be taken again. A send is the exception, since it must not go twice.
    pub async fn next(&mut self) -> Result<Option<Step<F>>, Failure> {
        loop {
            if let Some(update) = self.next_ready() {
                return Ok(Some(update));
            }
            let next = match &mut self.phase {
                Phase::Send(_) => self.send().await,
                Phase::Subscribe => self.open().await,
                Phase::Read(events) => {
                    let settings = &self.client.settings;
                    Ok(match events.more(settings, Until::Bytes, settings.idle_timeout).await {
                        Ok(true) => continue,
                        // To the 0.3 SDKs a message is the last word, whatever the task's state.
                        Ok(false) if self.parting_message().is_some() => Phase::Finish,
                        ended => Phase::Reopen(ended.err()),
                    })
                }
                Phase::Reopen(cause) => {
                    let cause = cause.clone();
                    self.reopen(cause).await
                }
                Phase::Finish => self.catch_up().await.map(|stored| self.conclude(stored)),
                Phase::Last(_) | Phase::Done => return Ok(None),
            };
            self.phase = Phase::Done;
            self.phase = next?;
        }
    }

    /// The next update if it has already arrived, for handling a burst in one go.
    pub fn next_ready(&mut self) -> Option<Step<F>> {
        while let Phase::Read(events) = &mut self.phase {
            match events.pop()? {
                Ok(received) => {
                    if let Some(update) = self.screen(received) {
                        return Some(update);
                    }
                }
                Err(error) => self.phase = Phase::Reopen(Some(error)),
            }
        }
        let Phase::Last(task) = &self.phase else { return None };
        let mut update = self.fold(Received::whole(Event::Task(task.clone())));
        self.phase = Phase::Done;
        update.as_mut()?.interim = None;
        update
    }

    async fn send(&mut self) -> Result<Phase<F>, Failure> {
        let abandoned = Phase::Reopen(Some(outcome_unknown("the send was abandoned")));
        let Phase::Send(mut call) = mem::replace(&mut self.phase, abandoned) else {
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
        let mut events = self.client.open(call, None).await?;
        crate::direct::gather(&self.client.settings, &mut events).await?;
        Ok(Phase::Read(events))
    }

    async fn open(&mut self) -> Result<Phase<F>, Failure> {
        let no_task = || outcome_unknown("the stream ended before it named a task");
        let id = self.task_id.as_deref().ok_or_else(no_task)?;
        let cursor = self.cursor.as_deref().filter(|_| self.client.has_cursors());
        self.overlap.reset(cursor.is_none());
        self.trailing_messages = 0;
        if cursor.is_none() {
            self.missing = Missing::Events;
        }
        if !self.polls {
            let subscribe = TreeCall::about_task(Operation::SubscribeToTask, id);
            match self.client.open(subscribe, cursor).await {
                // The task has just ended, or the agent will not stream it. GetTask tells which.
                Err(refusal) if !is_passing(&refusal) => self.polls = true,
                // An agent of 0.3 may refuse by cutting the stream, or stay silent on a paused task.
                Err(cause)
                    if matches!(*cause, Error::Network(_) | Error::Timeout(_))
                        && self.client.speaks_0_3() => {}
                opened => {
                    self.is_stored_form = false;
                    return opened.map(Phase::Read);
                }
            }
        }
        let stored = self.stored(id).await?;
        self.is_stored_form = true;
        Ok(Phase::Read(Events::of(Event::Task(stored))))
    }

    fn stored(&self, id: &str) -> impl Future<Output = Result<Owned<F, Task>, Failure>> {
        let mut reply = self.client.fetch(&mut TreeCall::about_task(Operation::GetTask, id));
        poll_fn(move |context| {
            reply.poll_unpin(context).map(|reply| self.client.read(Operation::GetTask, &*reply?))
        })
    }

    async fn reopen(&mut self, mut cause: Option<Failure>) -> Result<Phase<F>, Failure> {
        let round = self.quiet_rounds.min(SLOWEST_POLL);
        let mut backoff = Backoff::starting_at(round);
        let is_paused = self.task().is_some_and(|task| task.state().is_paused());
        if let Some(cause) = cause.take_if(|cause| !cause.is_transient()) {
            return Err(cause);
        }
        // An agent that closes a paused task's stream has nothing more to say on it.
        if is_paused && (!self.awaits_resumption || cause.is_none() && !self.polls) {
            return Ok(Phase::Finish);
        }
        self.quiet_rounds = self.quiet_rounds.saturating_add(1);
        loop {
            let settings = &self.client.settings;
            match cause {
                Some(cause) => backoff.after(settings, cause).await?,
                None => settings.transport.sleep(retry::delay(settings, round)).await,
            }
            self.reopened = true;
            match self.open().await {
                Err(failure) if is_passing(&failure) => cause = Some(failure),
                opened => return opened.inspect(|_| backoff.succeeded(&self.client.settings)),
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
    fn conclude(&mut self, stored: Option<Owned<F, Task>>) -> Phase<F> {
        self.reopened = true;
        match (self.parting_message(), stored) {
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
        }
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
                    Error::network("events were missed, and the stored task lags behind")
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
    fn screen(&mut self, received: Box<Received<F>>) -> Option<Step<F>> {
        let task = self.task.as_ref().map(Owned::view);
        let suspect = task.filter(|task| self.overlap.suspects(*task, &received.event));
        let (Some(task), Phase::Read(events)) = (suspect, &mut self.phase) else {
            return self.fold(received);
        };
        match self.overlap.judge(task, received) {
            Verdict::Held => {}
            Verdict::New => self.overlap.release(events),
            Verdict::CheckLater => {
                self.overlap.release(events);
                self.missing = Missing::Events;
            }
            Verdict::Resubscribe => (self.phase, self.cursor) = (Phase::Reopen(None), None),
        }
        None
    }

    /// `None` for an event that brings no news.
    #[allow(clippy::boxed_local, reason = "each caller would have code to unbox it")]
    fn fold(&mut self, received: Box<Received<F>>) -> Option<Step<F>> {
        let Received { event, shape, id, size } = *received;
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
            self.phase = Phase::Reopen(Some(Error::too_large("task", limit, 200)));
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

fn outcome_unknown(cause: &str) -> Failure {
    Error::OutcomeUnknown(TransportError::new(cause)).into()
}

/// Whether a failure to reopen may pass. Reading a task again is always safe.
fn is_passing(error: &Error) -> bool {
    error.is_transient() || error.kind() == Some(ErrorKind::ResourceExhausted)
}
