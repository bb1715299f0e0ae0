//! One run of one turn: it drives the agent, and commits its output in groups.

use super::{TaskWriter, panic, replay::Replay, waits::Activities};
use crate::base::platform::{RunScope, millis, until};
use crate::base::{Failure, Result, trace::Trace};
use crate::engine::gate::{self, RunPermit};
use crate::engine::{Arrival, Outcome, Output};
use crate::lifecycle::{Input, TurnInput};
use crate::log::{Chunk, JsonWriter, Record, Span, Status};
use crate::store::Writer;
use a2a_edge_core::{Id, Metadata, TaskState};
use futures::task::AtomicWaker;
use futures::{FutureExt, future::LocalBoxFuture};
use std::cell::{Cell, RefCell};
use std::task::{Context, Poll};
use std::{future::poll_fn, pin::pin, rc::Rc, time::Duration};

/// Output past this size is committed at once, so an agent that never waits holds little memory.
const GROUP_BYTES: usize = 256 << 10;
/// The same while the buffers of all runs and readers fill their share of memory.
const TIGHT_GROUP_BYTES: usize = 4 << 10;
/// An allowance for a record's header, in checks against the task's size limit.
const HEADER_BYTES: usize = 64;

pub(crate) struct Run {
    pub(crate) task: Rc<TaskWriter>,
    /// These are the task's [`Progress`](crate::lifecycle::Progress) as the run began.
    pub(crate) turn: usize,
    pub(crate) origin: usize,
    pub(crate) paused_in: Option<TaskState>,
    pub(crate) input: TurnInput,
    pub(crate) is_retry: bool,
    pub(super) deadline: i64,
    scope: Rc<dyn RunScope>,
    /// Held for as long as the run may write.
    permit: RefCell<Option<Rc<RunPermit>>>,
    pub(super) driver: AtomicWaker,
    next_commit: Cell<i64>,
    /// Whether the driver has a timer for that commit, and so need not hear of more output.
    is_commit_timed: Cell<bool>,
    /// Or the run's start.
    pub(super) last_commit: Cell<i64>,
    pub(super) replay: RefCell<Replay>,
    pub(super) replays_overlap: bool,
    pub(super) activities: Activities,
    /// Held until the run stops.
    trace: RefCell<Trace>,
    /// The artifacts that are still to be repeated whole, and where each starts in the log.
    unclosed: RefCell<Vec<(Id, usize)>>,
}

impl Run {
    /// Runs the turn that the log says is current. If the log cannot be read, the watchdog retries.
    pub(crate) fn start(task: &Rc<TaskWriter>, permit: Rc<RunPermit>) {
        let Ok(run) = Self::load(task, permit).map(Rc::new) else { return };
        task.engine.alarm.arm(run.deadline);
        task.run.replace(Rc::downgrade(&run));
        task.engine.platform.spawn(Box::pin(run.drive()));
    }

    fn load(task: &Rc<TaskWriter>, permit: Rc<RunPermit>) -> crate::store::Result<Self> {
        let (engine, progress) = (&task.engine, task.progress()?);
        let mut replay = Replay::default();
        let records = progress.origin_start..task.end();
        task.reader().scan(records, false, |entry| replay.fold(entry.record, entry.payload))?;
        let agent = &engine.key.agent;
        let trace = Trace::begin(&*engine.platform, format_args!("invoke_agent {agent}"), &task.id);
        trace.text("gen_ai.operation.name", "invoke_agent");
        trace.text("gen_ai.agent.id", agent);
        trace.text("gen_ai.conversation.id", &task.context);
        trace.number("a2a.turn", progress.turn as u32);
        Ok(Self {
            task: task.clone(),
            turn: progress.turn,
            origin: progress.origin,
            paused_in: progress.paused_in,
            input: progress.input.clone(),
            is_retry: progress.retries > 0,
            deadline: engine.platform.now() + millis(engine.settings.limits.run_time),
            scope: engine.platform.run_scope(),
            permit: RefCell::new(Some(permit)),
            driver: AtomicWaker::new(),
            next_commit: Cell::new(0),
            is_commit_timed: Cell::new(false),
            last_commit: Cell::new(engine.platform.now()),
            replays_overlap: replay.has_overlap,
            replay: RefCell::new(replay),
            activities: Activities::default(),
            trace: RefCell::new(trace),
            unclosed: RefCell::default(),
        })
    }

    async fn drive(self: Rc<Self>) {
        let Ok(arrival) = self.load_input() else { return self.stop() };
        let (run, runner) = (self.clone(), self.task.engine.runner.clone());
        let on_panic = Rc::new(move |failure| run.finish(Err(failure)));
        let (work, trace) =
            (pin!(panic::guard(on_panic, runner.run(arrival, self.clone()))), self.trace());
        let mut work = pin!(trace.around(work));
        let (mut group_timer, mut rest_timer) = (None, None);
        poll_fn(|context| {
            self.driver.register(context.waker());
            if !self.is_over() {
                match work.as_mut().poll(context) {
                    Poll::Ready(result) => self.finish(result),
                    Poll::Pending => {
                        self.commit_when_due(&mut group_timer, context);
                        self.is_commit_timed.set(group_timer.is_some());
                        self.sleep_when_idle(&mut rest_timer, context);
                    }
                }
            }
            if self.is_over() { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    fn load_input(&self) -> Result<Arrival> {
        let permit = self.permit.borrow().clone().ok_or_else(over)?;
        let mut reader = self.task.reader();
        let mut text = |span: &Span| Ok::<_, Failure>(String::from_utf8(reader.read(span)?)?);
        Ok(Arrival {
            engine: self.task.engine.clone(),
            scope: self.scope.clone(),
            permit,
            context_id: self.task.context.clone(),
            task_id: self.task.id.clone(),
            message: Rc::new(text(&self.input.message)?),
            request: self.input.request.as_ref().map(&mut text).transpose()?.map(Rc::new),
            resumed_with: self.input.resumed_with.as_ref().map(&mut text).transpose()?,
        })
    }

    /// The first output after a quiet spell goes at once; what follows closely shares a commit. An
    /// agent that runs unpolled is given until a timer fires, so that its ending can share one too.
    fn commit_when_due(
        &self,
        timer: &mut Option<LocalBoxFuture<'static, ()>>,
        context: &mut Context,
    ) {
        let platform = &self.task.engine.platform;
        let wait = until(platform.now(), self.next_commit.get());
        if self.task.staged_bytes() == 0
            || (wait.is_zero() && !self.task.engine.runner.runs_unpolled())
            || timer.get_or_insert_with(|| platform.sleep(wait)).poll_unpin(context).is_ready()
        {
            *timer = None;
            // A failed commit stops the run, which the driver sees.
            let _ = self.flush();
        }
    }

    /// An agent that runs unpolled is given until a timer fires, since it may be about to begin more.
    fn sleep_when_idle(
        &self,
        timer: &mut Option<(i64, LocalBoxFuture<'static, ()>)>,
        context: &mut Context,
    ) {
        let Some((from, wake_at)) = self.rest().filter(|_| !self.is_over()) else {
            return *timer = None;
        };
        let (platform, now) = (&self.task.engine.platform, self.now());
        timer.take_if(|(due, _)| *due > from.max(now));
        let begin = || (from, platform.sleep(until(now, from)));
        let is_due = from <= now && !self.task.engine.runner.runs_unpolled();
        if is_due || timer.get_or_insert_with(begin).1.poll_unpin(context).is_ready() {
            // A timer that was set for an earlier time says nothing of this one.
            *timer = None;
            if from > now {
                return self.driver.wake();
            }
            // If that cannot be stored, the watchdog recovers the task.
            let _ = gate::submit(&self.task, Input::Sleep { until: wake_at });
        }
    }

    pub(crate) fn now(&self) -> i64 {
        self.task.engine.platform.now()
    }

    pub(crate) fn trace(&self) -> Trace {
        self.trace.borrow().clone()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.permit.borrow().is_none()
    }

    pub(super) fn ensure_running(&self) -> Result<()> {
        if self.is_over() { Err(over()) } else { Ok(()) }
    }

    /// Keeps the run's memory counted.
    pub(crate) fn renew(&self) {
        self.permit.borrow().as_deref().inspect(|permit| permit.renew());
        self.task.count_buffers();
    }

    /// Ends the right to write, aborts what is in flight, and has the agent's future dropped.
    pub(crate) fn stop(&self) {
        if let Some(permit) = self.permit.take() {
            permit.release();
            self.task.run.take();
            self.driver.wake();
            self.scope.abort();
            self.trace.take();
        }
    }

    pub(crate) fn finish(&self, result: Result<Outcome>) {
        self.end_turn(result, None);
    }

    /// Ends the run with a delegation's question. The next input is that delegation's answer.
    pub(crate) fn pass_question(&self, delegation: &Id, pause: Outcome) {
        self.end_turn(Ok(pause), Some(delegation.clone()));
    }

    fn end_turn(&self, result: Result<Outcome>, delegation: Option<Id>) {
        if !self.is_over() {
            if !result.as_ref().is_ok_and(|outcome| outcome.state != TaskState::Failed) {
                self.trace().fail("failure");
            }
            gate::finish(&self.task, result, delegation);
        }
    }

    /// Output past a limit fails the task here and now, so an agent that ignores the error loses
    /// nothing silently.
    pub(crate) fn admit(&self, checked: Result<()>) -> Result<()> {
        self.ensure_running()?;
        checked.inspect_err(|failure| self.finish(Err(failure.clone())))
    }

    pub(crate) fn make_room(&self, bytes: usize) -> Result<()> {
        self.admit(gate::check_output(&self.task, bytes.saturating_add(HEADER_BYTES)))
    }

    pub(crate) fn check_depth(&self, json: &[u8]) -> Result<()> {
        self.admit(Output::check_depth(json, &self.task.engine.settings.limits))
    }

    pub(crate) fn flush(&self) -> Result<()> {
        self.ensure_running()?;
        if self.task.staged_bytes() > 0 { self.commit(|_| Ok(())) } else { Ok(()) }
    }

    /// Commits what is staged, together with `more`.
    pub(super) fn commit(&self, more: impl Fn(&Writer) -> crate::store::Result<()>) -> Result<()> {
        self.last_commit.set(self.now());
        self.next_commit
            .set(self.last_commit.get() + millis(self.task.engine.settings.limits.group_commit));
        Ok(self.task.commit(more).inspect_err(|it| gate::after_failure(&self.task, it))?)
    }

    /// Stages a chunk. If `closes_whole`, its artifact is [closed](Self::close) later.
    pub(crate) fn stage_chunk(
        &self,
        chunk: Chunk,
        payload: &[u8],
        closes_whole: bool,
    ) -> Result<()> {
        self.make_room(payload.len())?;
        if !chunk.append {
            let mut unclosed = self.unclosed.borrow_mut();
            unclosed.retain(|(id, _)| *id != chunk.id);
            unclosed.extend(closes_whole.then(|| (chunk.id.clone(), self.task.staged_end())));
        }
        self.task.stage(&Record::Chunk(chunk), payload);
        Ok(())
    }

    /// Stages the event that repeats an artifact whole: this one's, or that of each still unclosed.
    pub(crate) fn close(&self, artifact: Option<&Id>) {
        let mut unclosed = self.unclosed.borrow_mut();
        for (id, from) in unclosed.extract_if(.., |(id, _)| artifact.is_none_or(|it| it == id)) {
            if !self.is_over() {
                self.task.stage(&Record::Whole { id, from }, &[]);
            }
        }
    }

    /// An unclosed artifact's parts, to close it in another way. `None` if a copy would not fit.
    pub(crate) fn take_unclosed(&self, artifact: &Id) -> Result<Option<Output>> {
        self.flush()?;
        let mut unclosed = self.unclosed.borrow_mut();
        let fits =
            |from| gate::check_output(&self.task, 2 * (self.task.end() - from) + 1024).is_ok();
        let mut found = unclosed.extract_if(.., |(id, from)| id == artifact && fits(*from));
        let Some((id, from)) = found.next() else { return Ok(None) };
        let (mut writer, mut parts) = (JsonWriter::new(self.task.reader()), Vec::new());
        writer.parts(id, from..self.task.end());
        self.or_stop(writer.write_to(&mut parts))?;
        Ok(Some(Output::of_json(parts)))
    }

    /// A WORKING status, with its event's metadata.
    pub(crate) async fn report(&self, output: Option<Output>, metadata: Metadata) -> Result<()> {
        let limits = &self.task.engine.settings.limits;
        self.admit(output.iter().try_for_each(|output| output.check(limits)))?;
        let message = output.map(|output| self.task.status_message(output)).unwrap_or_default();
        let header =
            if metadata.is_empty() { Vec::new() } else { a2a_edge_core::wire::to_json(&metadata) };
        self.check_depth(&header)?;
        self.make_room(header.len() + message.len())?;
        self.task.stage_status(Status { metadata, ..Status::of(TaskState::Working) }, &message);
        drop(message);
        self.keep_pace().await
    }

    pub(crate) async fn keep_pace(&self) -> Result<()> {
        let platform = &self.task.engine.platform;
        let most = if platform.memory().is_tight() { TIGHT_GROUP_BYTES } else { GROUP_BYTES };
        if self.task.staged_bytes() < most {
            // The write may come from a future that the driver does not poll.
            if !self.is_commit_timed.get() {
                self.driver.wake();
            }
            return Ok(());
        }
        self.flush()?;
        platform.sleep(Duration::ZERO).await;
        self.ensure_running()
    }

    /// Unreadable storage is no fault of the agent's: stop, and let the watchdog try again.
    pub(super) fn or_stop<T>(&self, read: crate::store::Result<T>) -> Result<T> {
        Ok(read.inspect_err(|_| self.stop())?)
    }

    pub(super) fn read(&self, span: &Span) -> Result<Vec<u8>> {
        self.or_stop(self.task.reader().read(span))
    }
}

fn over() -> Failure {
    Failure::new("the turn is over")
}
