//! One run of one turn: it drives the agent, and commits its output in groups.

use super::live::Live;
use super::panic;
use super::slots::Slot;
use crate::log::{Progress, Record};
use crate::platform::{RunScope, millis, until};
use crate::{Failure, Incoming, Outcome, Result, Turn};
use a2a_edge_core::{Parts, TaskState};
use futures::task::AtomicWaker;
use futures::{FutureExt, future::LocalBoxFuture};
use std::cell::{Cell, RefCell};
use std::task::{Context, Poll};
use std::{collections::HashSet, future::poll_fn, pin::pin, rc::Rc, time::Duration};

/// Output within this long of the last commit waits for the next. Rows written are what is billed.
const GROUP_MILLIS: i64 = 50;
/// Output past this size is committed at once, so an agent that never waits holds little memory.
const GROUP_BYTES: usize = 256 << 10;
/// An allowance for a record's header, in checks against the task's size limit.
const HEADER_BYTES: usize = 64;

pub(crate) struct Run {
    pub(crate) live: Rc<Live>,
    /// As it stood when the run began.
    pub(crate) progress: Progress,
    pub(super) deadline: i64,
    pub(super) has_queue: Cell<bool>,
    scope: Rc<dyn RunScope>,
    /// Held for as long as the run may write.
    slot: RefCell<Option<Slot>>,
    driver: AtomicWaker,
    next_commit: Cell<i64>,
    begun_steps: RefCell<HashSet<Vec<String>>>,
}

impl Run {
    /// Runs the turn that the log says is current. If the log cannot be read, the watchdog retries.
    pub(super) fn start(live: &Rc<Live>, slot: Slot) {
        let engine = &live.engine;
        let Ok(progress) = Progress::read(&mut live.reader()) else { return };
        live.has_delegated.set(!progress.delegations.is_empty());
        let run = Rc::new(Self {
            live: live.clone(),
            deadline: engine.platform.now() + millis(engine.hosted.limits.run_time),
            has_queue: Cell::new(progress.has_queue()),
            progress,
            scope: engine.platform.run_scope(),
            slot: RefCell::new(Some(slot)),
            driver: AtomicWaker::new(),
            next_commit: Cell::new(0),
            begun_steps: RefCell::default(),
        });
        engine.arm(run.deadline);
        live.run.replace(Rc::downgrade(&run));
        engine.platform.spawn(Box::pin(run.drive()));
    }

    async fn drive(self: Rc<Self>) {
        let Ok(turn) = self.load_turn() else { return self.stop() };
        let run = self.clone();
        let on_panic = Rc::new(move |failure| run.finish(Err(failure)));
        let mut work = pin!(panic::guard(on_panic, self.live.engine.hosted.agent.run(turn)));
        let mut group_timer = None;
        poll_fn(|context| {
            self.driver.register(context.waker());
            if !self.is_over() {
                match work.as_mut().poll(context) {
                    Poll::Ready(result) => self.finish(result),
                    Poll::Pending => self.commit_when_due(&mut group_timer, context),
                }
            }
            if self.is_over() { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    fn load_turn(self: &Rc<Self>) -> Result<Turn> {
        let (input, mut reader) = (self.progress.input(), self.live.reader());
        let request = input.request.map(|span| reader.parse(&span)).transpose()?;
        let incoming = Incoming {
            engine: self.live.engine.clone(),
            scope: self.scope.clone(),
            message: Rc::new(reader.parse(&input.message)?),
            request: Rc::new(request.unwrap_or_default()),
            context_id: self.live.context.clone(),
        };
        self.live.attribute_to_trace(incoming.traceparent());
        let resumed_with = input.resumed_with.map(|span| reader.parse(&span)).transpose()?;
        Ok(Turn::new(incoming, resumed_with, self.clone()))
    }

    /// The first output after a quiet spell goes at once; what follows closely shares a commit.
    fn commit_when_due(
        &self,
        timer: &mut Option<LocalBoxFuture<'static, ()>>,
        context: &mut Context,
    ) {
        let platform = &self.live.engine.platform;
        let wait = until(platform.now(), self.next_commit.get());
        if self.live.staged_bytes() == 0
            || wait.is_zero()
            || timer.get_or_insert_with(|| platform.sleep(wait)).poll_unpin(context).is_ready()
        {
            *timer = None;
            // A failed commit stops the run, which the driver sees.
            let _ = self.flush();
        }
    }

    fn is_over(&self) -> bool {
        self.slot.borrow().is_none()
    }

    fn ensure_running(&self) -> Result<()> {
        if self.is_over() { Err(Failure::new("the turn is over")) } else { Ok(()) }
    }

    /// Ends the right to write, aborts what is in flight, and has the agent's future dropped.
    pub(super) fn stop(&self) {
        if self.slot.take().is_some() {
            self.release();
        }
    }

    fn release(&self) {
        self.live.run.take();
        self.driver.wake();
        self.scope.abort();
    }

    pub(super) fn finish(&self, result: Result<Outcome>) {
        let Some(slot) = self.slot.take() else { return };
        self.release();
        let live = &self.live;
        let outcome = result.unwrap_or_else(|failure| {
            live.engine.log("agent_failed", &live.id, failure.to_string().into());
            Outcome::failed(failure.public_message())
        });
        let message = live.status_message(outcome.message);
        let gives_up = matches!(outcome.state, TaskState::Failed | TaskState::Rejected);
        let mut goes_on = false;
        if message.len() > 1024 && !live.has_room_for(message.len()) {
            live.stage_verdict(Outcome::failed(self.too_large().public_message()));
        } else if self.has_queue.get() && !gives_up {
            // Another message waits, so the task neither ends nor pauses.
            goes_on = true;
            if !message.is_empty() {
                live.stage_status(TaskState::Working, &message, false);
            }
            live.stage(&Record::Turn(Some(outcome.state).filter(|state| state.is_paused())), &[]);
        } else {
            live.stage_status(outcome.state, &message, outcome.keeps_streams);
        }
        if live.commit().is_ok() && goes_on {
            Self::start(live, slot);
        }
    }

    fn too_large(&self) -> Failure {
        let limit = self.live.engine.hosted.limits.task_bytes;
        Failure::public(format!("The task grew past its limit of {limit} bytes."))
    }

    /// Past the limit the task fails here and now, so an agent that ignores the error loses nothing silently.
    pub(super) fn make_room(&self, bytes: usize) -> Result<()> {
        self.ensure_running()?;
        if !self.live.has_room_for(bytes + HEADER_BYTES) {
            self.finish(Err(self.too_large()));
            return Err(self.too_large());
        }
        Ok(())
    }

    pub(crate) fn flush(&self) -> Result<()> {
        self.ensure_running()?;
        if self.live.staged_bytes() > 0 {
            self.next_commit.set(self.live.engine.platform.now() + GROUP_MILLIS);
            self.live.commit()?;
        }
        Ok(())
    }

    pub(crate) async fn emit(&self, record: &Record, payload: &[u8]) -> Result<()> {
        self.make_room(payload.len())?;
        self.live.stage(record, payload);
        self.keep_pace().await
    }

    pub(crate) async fn report(&self, parts: Parts) -> Result<()> {
        let message = self.live.status_message(Some(parts));
        self.make_room(message.len())?;
        self.live.stage_status(TaskState::Working, &message, false);
        self.keep_pace().await
    }

    async fn keep_pace(&self) -> Result<()> {
        if self.live.staged_bytes() < GROUP_BYTES {
            // The write may come from a future that the driver does not poll.
            self.driver.wake();
            return Ok(());
        }
        self.flush()?;
        self.live.engine.platform.sleep(Duration::ZERO).await;
        self.ensure_running()
    }

    /// The step's result, if an earlier run finished it.
    pub(crate) fn begin_step(&self, path: &[String]) -> Result<Option<Vec<u8>>> {
        self.ensure_running()?;
        if !self.begun_steps.borrow_mut().insert(path.into()) {
            return Err(Failure::new(format!("two steps of one turn are both named {path:?}")));
        }
        let stored = self.progress.steps.get(path).map(|span| self.live.reader().read(span));
        // Unreadable storage is no fault of the agent's: stop, and let the watchdog try again.
        Ok(stored.transpose().inspect_err(|_| self.stop())?)
    }

    /// Frees the names of a failed step and those inside it, for another try.
    pub(crate) fn abandon_step(&self, path: &[String]) {
        self.begun_steps.borrow_mut().retain(|begun| !begun.starts_with(path));
    }

    pub(crate) fn finish_step(&self, path: Vec<String>, result: &[u8]) -> Result<()> {
        self.make_room(result.len())?;
        self.live.stage(&Record::Step(path), result);
        self.flush()
    }

    /// Stops the run, for the alarm to start again at `wake_at`.
    pub(crate) fn park(&self, wake_at: i64) -> Result<()> {
        self.ensure_running()?;
        self.stop();
        self.live.stage_head(|head| head.wake_at = Some(wake_at));
        self.live.engine.arm(wake_at);
        Ok(self.live.commit()?)
    }
}
