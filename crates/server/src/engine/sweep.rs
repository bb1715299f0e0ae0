//! What the one alarm does: recover, wake, retry and expire, then set itself for the next deadline.

use super::{Engine, Run};
use crate::Outcome;
use crate::log::{Progress, Record};
use crate::platform::millis;
use crate::store::Result;
use a2a_edge_core::Id;
use std::rc::Rc;

/// Deletions in one sweep. It keeps the handler short; the alarm rings again at once for the rest.
const EXPIRY_BATCH: usize = 100;
const HOUR_MILLIS: i64 = 3_600_000;

impl Engine {
    /// It starts work and does not wait for it, since alarms never overlap.
    pub(super) fn sweep(self: &Rc<Self>) {
        self.alarm.set(None);
        if !self.store.has_tables() {
            return;
        }
        let now = self.platform.now();
        let deadlines = [self.tend_runs(now), self.tend_outbox(now), self.expire(now)];
        if self.store.has_tables() {
            // Whatever failed has been logged, and is tried again.
            let next = |deadline: Result<_>| deadline.unwrap_or(Some(now + super::WATCHDOG_MILLIS));
            deadlines.into_iter().filter_map(next).min().inspect(|deadline| self.arm(*deadline));
        }
    }

    fn tend_runs(self: &Rc<Self>, now: i64) -> Result<Option<i64>> {
        let mut next = self.store.next_wake(now)?;
        for id in self.store.due_to_run(now)? {
            let run_deadline = self.tend_run(&id, now).unwrap_or(None).unwrap_or(i64::MAX);
            next =
                Some(next.unwrap_or(i64::MAX).min(run_deadline).min(now + super::WATCHDOG_MILLIS));
        }
        Ok(next)
    }

    /// Gives the run's deadline, if it goes on.
    fn tend_run(self: &Rc<Self>, id: &Id, now: i64) -> Result<Option<i64>> {
        let live = self.task(id)?;
        if let Some(run) = live.run() {
            if now < run.deadline {
                return Ok(Some(run.deadline));
            }
            run.finish(Err(self.out_of_time()));
            return Ok(None);
        }
        if live.is_parked() {
            live.stage_head(|head| head.wake_at = None);
        } else {
            let progress = Progress::read(&mut live.reader())?;
            let attempts = progress.retries + 1;
            let verdict = match progress.input().resumable {
                false => Some(
                    "The agent was interrupted by a restart, and cannot resume this task.".into(),
                ),
                true => (attempts >= self.hosted.limits.attempts).then(|| {
                    format!("The agent was interrupted {attempts} times without progress.")
                }),
            };
            self.log("run_interrupted", id, serde_json::json!({ "resumed": verdict.is_none() }));
            if let Some(reason) = verdict {
                live.stage_verdict(Outcome::failed(reason));
                return live.commit().map(|()| None);
            }
            // Counted before the run, so that a turn which crashes the object cannot loop for ever.
            live.stage(&Record::Retry, &[]);
        }
        live.commit()?;
        Run::start(&live, self.running.take_regardless(""));
        Ok(None)
    }

    fn tend_outbox(self: &Rc<Self>, now: i64) -> Result<Option<i64>> {
        self.deliver_due();
        let is_busy = !self.store.due_subscriptions(now, 1)?.is_empty();
        let watchdog = is_busy.then_some(now + super::WATCHDOG_MILLIS);
        Ok(self.store.next_retry(now)?.into_iter().chain(watchdog).min())
    }

    fn expire(&self, now: i64) -> Result<Option<i64>> {
        let retention = millis(self.hosted.limits.retention);
        let expiry = |changed: i64| changed / 1000 + retention;
        let is_due = |time: Option<i64>| time.is_some_and(|time| time <= now);
        let oldest = || Ok(self.store.oldest_at_rest(1)?.pop().map(|head| expiry(head.changed)));
        let (mut next_task, mut next_receipt) = (oldest()?, self.store.next_receipt_expiry()?);
        if is_due(next_task) || is_due(next_receipt) {
            let expired = self.store.oldest_at_rest(EXPIRY_BATCH)?.into_iter();
            let expired = expired.filter(|head| expiry(head.changed) <= now);
            self.delete_tasks(&expired.map(|head| head.id).collect::<Vec<_>>())?;
            self.commit(|writer| writer.delete_expired_receipts(now, EXPIRY_BATCH))?;
            self.free_if_empty()?;
            (next_task, next_receipt) = (oldest()?, self.store.next_receipt_expiry()?);
        }
        // Each alarm is billed, so expiry runs a little late, and takes many at once.
        let slack = (retention / 10).min(HOUR_MILLIS);
        let next = next_task.into_iter().chain(next_receipt).min();
        Ok(next.map(|next| if next <= now { now } else { next + slack }))
    }
}
