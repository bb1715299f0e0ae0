//! What a run is busy with and what it waits for. When it only waits, it stops, and its object sleeps.

use super::Run;
use crate::base::Result;
use crate::base::platform::{millis, until};
use crate::command::StepKind;
use crate::lifecycle::PendingEvent;
use a2a_edge_core::http;
use std::cell::{Cell, RefCell};
use std::task::{Poll, Waker};
use std::{future::poll_fn, time::Duration};

/// Once the agent has been handed a result, a wait from before that may have lost a race, while the
/// agent goes on with work that the engine cannot see. Such a wait stops the run only after this
/// long without a commit.
const DOUBT: Duration = Duration::from_secs(120);
const LONGEST_TIMER: Duration = Duration::from_secs(3600);

/// When something ended, and where that is stored.
type Moment = (i64, usize);

#[derive(Default)]
pub(super) struct Activities {
    open: RefCell<Vec<(u64, Activity)>>,
    /// It numbers the activities, and the times that the agent is handed a result.
    counter: Cell<u64>,
    last_result: Cell<u64>,
}

enum Activity {
    Work {
        path: Vec<String>,
        kind: StepKind,
        since: i64,
    },
    Wait {
        until: i64,
        event: Option<String>,
        may_stop: bool,
    },
    /// A result that waits for those that came before it.
    InLine(Moment, Option<Waker>),
}

/// An activity, until this is dropped.
pub(crate) struct Open<'a>(&'a Run, u64);

impl Drop for Open<'_> {
    fn drop(&mut self) {
        let mut open = self.0.activities.open.borrow_mut();
        open.retain(|(number, _)| *number != self.1);
        if let Some((_, Some(next))) = first_in_line(&open) {
            next.wake_by_ref();
        }
        self.0.driver.wake();
    }
}

fn first_in_line(open: &[(u64, Activity)]) -> Option<(Moment, &Option<Waker>)> {
    let line = open.iter().filter_map(|(_, activity)| match activity {
        Activity::InLine(moment, waker) => Some((*moment, waker)),
        _ => None,
    });
    line.min_by_key(|(moment, _)| *moment)
}

impl Run {
    fn open(&self, activity: Activity) -> Open<'_> {
        let number = self.activities.counter.get() + 1;
        self.activities.counter.set(number);
        self.activities.open.borrow_mut().push((number, activity));
        self.driver.wake();
        Open(self, number)
    }

    /// An attempt at a step, or a delegation. It keeps the run from stopping.
    pub(crate) fn work_on(&self, path: &[String], kind: StepKind) -> Open<'_> {
        self.open(Activity::Work { path: path.into(), kind, since: self.now() })
    }

    /// The path, kind and start of each attempt that is under way.
    pub(crate) fn work_in_hand(&self) -> Vec<(Vec<String>, StepKind, i64)> {
        let open = self.activities.open.borrow();
        let work = open.iter().filter_map(|(_, activity)| match activity {
            Activity::Work { path, kind, since } => Some((path.clone(), *kind, *since)),
            _ => None,
        });
        work.collect()
    }

    pub(crate) fn note_result(&self) {
        self.activities.last_result.set(self.activities.counter.get());
    }

    pub(super) fn pending_event(&self, name: &str, deadline: i64) -> Result<Option<PendingEvent>> {
        Ok(self.or_stop(self.task.progress())?.event(name, deadline).cloned())
    }

    /// Waits for a time or, before it, for an event. If `may_stop`, the run can stop meanwhile, and
    /// then this never ends.
    pub(crate) async fn wait(&self, time: i64, event: Option<&str>, may_stop: bool) -> Result<()> {
        let _open =
            self.open(Activity::Wait { until: time, event: event.map(Into::into), may_stop });
        let platform = &*self.task.engine.platform;
        loop {
            if self.is_over() {
                // A run that is put aside has not failed.
                return std::future::pending().await;
            }
            let remaining = until(self.now(), time).min(LONGEST_TIMER);
            match event {
                _ if remaining.is_zero() => return Ok(()),
                Some(name) if self.pending_event(name, time)?.is_some() => return Ok(()),
                Some(_) => drop(http::within(platform, remaining, self.task.changed()).await),
                None => platform.sleep(remaining).await,
            }
        }
    }

    /// In a turn whose steps overlapped, a rerun is handed their results in the order that they first
    /// came, so that each race has the same winner.
    pub(crate) async fn keep_order(&self, moment: Moment) {
        if !self.replays_overlap {
            return;
        }
        let place = self.open(Activity::InLine(moment, None));
        let is_first =
            || first_in_line(&self.activities.open.borrow()).is_none_or(|it| it.0 >= moment);
        loop {
            poll_fn(|context| {
                for (number, activity) in self.activities.open.borrow_mut().iter_mut() {
                    if *number == place.1 {
                        *activity = Activity::InLine(moment, Some(context.waker().clone()));
                    }
                }
                if is_first() { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
            // The agent may be about to ask for one that came earlier.
            self.task.engine.platform.sleep(Duration::ZERO).await;
            if is_first() {
                return;
            }
        }
    }

    /// If the run only waits: from when it may stop, and when it has to go on.
    pub(super) fn rest(&self) -> Option<(i64, i64)> {
        let (mut wake_at, mut is_sure) = (None, false);
        for (number, activity) in self.activities.open.borrow().iter() {
            let Activity::Wait { until, event, may_stop: true } = activity else { return None };
            if event.as_ref().is_some_and(|name| {
                self.task.progress().is_ok_and(|it| it.event(name, *until).is_some())
            }) {
                return None;
            }
            wake_at = Some(*until.min(wake_at.as_ref().unwrap_or(until)));
            is_sure |= *number > self.activities.last_result.get();
        }
        let from = if is_sure { self.now() } else { self.last_commit.get() + millis(DOUBT) };
        // A shorter wait gains nothing by stopping.
        let least = millis(self.task.engine.platform.facts().sleeps_after);
        wake_at.filter(|time| *time > from.max(self.now()) + least).map(|time| (from, time))
    }
}
