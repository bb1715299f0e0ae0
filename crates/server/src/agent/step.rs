//! Steps: what a resumable turn does not do twice.

use super::Turn;
use super::section::Section;
use crate::base::platform::{RunScope, millis};
use crate::base::{Failure, Result, trace::Trace};
use crate::command::StepKind;
use crate::engine::{Attempt, Ending};
use a2a_edge_core::http;
use futures::future::LocalBoxFuture;
use serde::{Serialize, de::DeserializeOwned};
use std::{fmt, future::poll_fn, pin::pin, rc::Rc, time::Duration};

const LONGEST_BACKOFF: Duration = Duration::from_secs(3600);

/// How a step is tried, for [`Turn::step_with`]. By default it is tried once, for as long as it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct StepOptions {
    retries: u32,
    backoff: Duration,
    timeout: Option<Duration>,
}

impl Default for StepOptions {
    fn default() -> Self {
        Self { retries: 0, backoff: Duration::from_secs(1), timeout: None }
    }
}

impl StepOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many more attempts follow a failed one.
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// The wait before the first retry: a second. It doubles for each later one, up to an hour.
    pub fn backoff(self, backoff: Duration) -> Self {
        Self { backoff, ..self }
    }

    /// How long each attempt may take. Then its future is dropped, its signal is aborted, and it
    /// has failed.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// When to try again after this attempt, if at all.
    fn retry_at(&self, failure: &Failure, attempt: u32, now: i64) -> Option<i64> {
        let doubled = self.backoff.saturating_mul(1 << (attempt - 1).min(31));
        let backoff = doubled.min(LONGEST_BACKOFF.max(self.backoff));
        Some(now + failure.retry_wait(millis(backoff)).filter(|_| attempt <= self.retries)?)
    }
}

/// One attempt at a step's work, which gives JSON on one line.
type Work<'a, 'b> = &'b mut dyn FnMut(Turn) -> LocalBoxFuture<'a, Result<Vec<u8>>>;

/// A step, a wait or a delegation, from its call until the agent has its result or drops it.
pub(super) struct Call<'a>(&'a Turn);

impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.0.section.open_steps.set(self.0.section.open_steps.get() - 1);
        self.0.run.note_result();
    }
}

/// An attempt, until it ends or is dropped.
struct OpenAttempt {
    section: Rc<Section>,
    /// Only one with a timeout has a scope of its own.
    scope: Option<Rc<dyn RunScope>>,
}

impl Drop for OpenAttempt {
    fn drop(&mut self) {
        self.section.is_closed.set(true);
        self.section.trace.take();
        self.scope.iter().for_each(|scope| scope.abort());
    }
}

fn unreadable(name: &str, cause: serde_json::Error) -> Failure {
    Failure::new(format!("the result of step \"{name}\": {cause}")).no_retry()
}

impl Turn {
    /// Runs `work`, and stores its result or its failure. When a [resumable](crate::Agent::resumable)
    /// turn runs again, a step that has ended gives the same without running or emitting. An
    /// interrupted one starts over, and its artifacts replace those that it had begun.
    ///
    /// `name` must be unique in the turn, but can be used again after a failure. Write a step's
    /// output through the turn that `work` is given. A step can be cut off after its effects and
    /// before its result is stored, so give outside services an idempotency key, such as the task's
    /// id with the step's name.
    pub async fn step<T: Serialize + DeserializeOwned>(
        &self,
        name: impl Into<String>,
        work: impl AsyncFnOnce(Turn) -> Result<T>,
    ) -> Result<T> {
        let work = std::cell::Cell::new(Some(work));
        let once = async |step| work.take().ok_or_else(|| Failure::new("it has run"))?(step).await;
        self.step_with(name, StepOptions::new(), once).await
    }

    /// A [`step`](Self::step) with retries or a timeout. Attempts are counted in storage, and a
    /// long backoff is a [durable sleep](Self::durable_sleep). A failure can
    /// [forbid](Failure::no_retry) or [put off](Failure::retry_after) the next attempt.
    pub async fn step_with<T: Serialize + DeserializeOwned>(
        &self,
        name: impl Into<String>,
        options: StepOptions,
        work: impl AsyncFn(Turn) -> Result<T>,
    ) -> Result<T> {
        let name = &name.into();
        let write =
            async |step| serde_json::to_vec(&work(step).await?).map_err(|it| unreadable(name, it));
        let json = self.step_json(name.clone(), options, &mut |step| Box::pin(write(step))).await?;
        // Always read back, so that the first run and a rerun go on with the same value.
        serde_json::from_slice(&json).map_err(|cause| unreadable(name, cause))
    }

    /// [`step_with`](Self::step_with) for a result that is already JSON.
    #[doc(hidden)]
    pub async fn step_json(
        &self,
        name: String,
        options: StepOptions,
        work: Work<'_, '_>,
    ) -> Result<Vec<u8>> {
        let (path, _call) = (self.section.path_to(name), self.call()?);
        let mut step = self.run.begin_step(&path)?;
        let mut number = 0;
        loop {
            number += 1;
            let attempt = match step.replay().await? {
                Some(stored) => stored,
                None => {
                    let from = self.run.now();
                    let attempt = self.try_once(&path, number, options, work).await;
                    if attempt.ending != Ending::Finished {
                        self.check_not_given_up()?;
                    }
                    let to = self.run.now();
                    step.store(StepKind::Step, (from, to), &attempt)?;
                    self.run.keep_order((to, self.run.task.end())).await;
                    attempt
                }
            };
            if attempt.has_said {
                self.section.note_step_said();
            }
            match attempt.ending {
                Ending::Failed { retry_at: Some(time) } => self.wait(time, None).await?,
                _ => return self.hand_over(attempt.into_result()?).await,
            }
        }
    }

    async fn try_once(
        &self,
        path: &[String],
        number: u32,
        options: StepOptions,
        work: Work<'_, '_>,
    ) -> Attempt {
        let (platform, name) = (&*self.engine.platform, path.last().map_or("", String::as_str));
        let _busy = self.run.work_on(path, StepKind::Step);
        let trace = self.trace(format_args!("step {name}"));
        trace.number("a2a.step.attempt", number);
        let section = self.section.inside(path, number, trace.clone());
        let open = OpenAttempt { section, scope: options.timeout.map(|_| platform.run_scope()) };
        let inside = self.inside(open.section.clone(), open.scope.clone());
        let working = pin!(async {
            let mut work = open.section.execute(|| work(inside));
            poll_fn(|context| open.section.execute(|| work.as_mut().poll(context))).await
        });
        let result = match options.timeout {
            Some(timeout) => http::within(platform, timeout, trace.around(working)).await,
            None => Some(trace.around(working).await),
        };
        open.section.unclosed.take().iter().for_each(|id| self.run.close(Some(id)));
        let failed = |kind, failure: Failure| {
            trace.fail(kind);
            open.section.has_failed.set(true);
            let retry_at = options.retry_at(&failure, number, self.run.now());
            Attempt::failed(failure, retry_at)
        };
        let attempt = match result {
            Some(Ok(json)) => Attempt::finished(json),
            Some(Err(failure)) => failed("failure", failure),
            None => failed("timeout", Failure::timeout(name, options.timeout.unwrap_or_default())),
        };
        Attempt { has_said: open.section.has_said(), ..attempt }
    }

    /// Which attempt at its step this is, from 1. Outside all steps it is 1.
    pub fn attempt(&self) -> u32 {
        self.section.attempt
    }

    /// For an agent in another language, whose steps the engine does not poll: runs `code` as a
    /// part of this step.
    #[doc(hidden)]
    pub fn execute<T>(&self, code: impl FnOnce() -> T) -> T {
        self.section.execute(code)
    }

    pub(super) fn call(&self) -> Result<Call<'_>> {
        self.check_not_given_up()?;
        if self.section.open_steps.replace(self.section.open_steps.get() + 1) > 0 {
            self.run.note_overlap();
        }
        Ok(Call(self))
    }

    pub(super) fn check_not_given_up(&self) -> Result<()> {
        let over = || Failure::new("the step that this belongs to is over").no_retry();
        if self.section.is_given_up() { Err(over()) } else { Ok(()) }
    }

    pub(super) fn trace(&self, name: fmt::Arguments) -> Trace {
        let parent = if self.section.is_root() {
            self.run.trace()
        } else {
            self.section.trace.borrow().clone()
        };
        parent.child(&*self.engine.platform, name, self.task_id())
    }
}
