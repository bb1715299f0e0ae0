//! What the one alarm does: recover, wake, retry and expire, then set itself for the next deadline.

use super::{Engine, TaskWriter, WATCHDOG_MILLIS, delete, errands, files, gate, outbox, webhooks};
use crate::base::platform::millis;
use crate::lifecycle::{Input, Phase};
use crate::store::{ConversationEntry, Result};
use a2a_edge_core::Id;
use std::rc::Rc;

/// Deletions in one sweep. It keeps the handler short; the alarm rings again at once for the rest.
const EXPIRY_BATCH: usize = 100;
/// Tasks with no run that one sweep looks at. The next sweep takes more.
const WAKE_BATCH: usize = 1000;
const HOUR_MILLIS: i64 = 3_600_000;

/// It starts work and does not wait for it, since alarms never overlap.
pub(crate) fn sweep(engine: &Rc<Engine>) {
    engine.alarm.has_rung();
    if !engine.store.has_tables() {
        return;
    }
    let now = engine.platform.now();
    let deadlines = [tend_runs, errands::tend, webhooks::tend, expire, files::tend, outbox::tend]
        .map(|tend| tend(engine, now));
    if engine.store.has_tables() {
        // Whatever failed has been logged, and is tried again.
        let next = |deadline: Result<_>| deadline.unwrap_or(Some(now + WATCHDOG_MILLIS));
        deadlines.into_iter().filter_map(next).min().inspect(|time| engine.alarm.arm(*time));
    }
}

fn tend_runs(engine: &Rc<Engine>, now: i64) -> Result<Option<i64>> {
    let runs: Vec<_> = engine.writers.all().iter().filter_map(|task| task.run()).collect();
    runs.iter().for_each(|run| run.renew());
    let mut next = engine.store.next_wake(now)?;
    for id in engine.store.due_to_run(now, runs.len() + WAKE_BATCH)? {
        let deadline = wake(engine, &id).unwrap_or(None).unwrap_or(i64::MAX);
        next = Some(next.unwrap_or(i64::MAX).min(deadline).min(now + WATCHDOG_MILLIS));
    }
    Ok(next)
}

/// Gives the deadline of the task's run, if it has one.
fn wake(engine: &Rc<Engine>, id: &Id) -> Result<Option<i64>> {
    if engine.gate.is_waiting(id) {
        return Ok(None);
    }
    let task = TaskWriter::open(engine, id)?;
    gate::submit(&task, Input::Wake)?;
    Ok(if let Phase::Running { deadline } = task.phase() { Some(deadline) } else { None })
}

fn expire(engine: &Rc<Engine>, now: i64) -> Result<Option<i64>> {
    let (store, retention) = (&engine.store, millis(engine.settings.limits.retention));
    let expiry = |changed: i64| changed / 1000 + retention;
    let is_due = |time: Option<i64>| time.is_some_and(|time| time <= now);
    // The tasks and the direct replies that are first in line, each with its expiry.
    let first = |count| -> Result<Vec<(i64, ConversationEntry)>> {
        let tasks = store
            .oldest_at_rest(count)?
            .into_iter()
            .map(|head| (expiry(head.changed), head.into()));
        Ok(tasks
            .chain(store.replies(0, count)?.into_iter().map(|it| (expiry(it.created), it)))
            .collect())
    };
    let oldest = || Ok(first(1)?.iter().map(|(time, _)| *time).min());
    let (mut next_task, mut next_other) = (oldest()?, store.next_expiry()?);
    if is_due(next_task) || is_due(next_other) {
        let expired =
            first(EXPIRY_BATCH)?.into_iter().filter_map(|(time, it)| (time <= now).then_some(it));
        delete::entries(engine, &expired.collect::<Vec<_>>(), |writer| {
            writer.delete_expired_receipts(now)?;
            writer.delete_restored_usage(now, EXPIRY_BATCH)
        })?;
        if store.is_empty()? {
            delete::storage(engine)?;
        }
        (next_task, next_other) = (oldest()?, store.next_expiry()?);
    }
    // Each alarm is billed, so expiry runs a little late, and takes many at once. An object that
    // has been emptied goes on time.
    let is_in_use = next_task.is_some() || store.has_logs()?;
    let slack = if is_in_use { (retention / 10).min(HOUR_MILLIS) } else { 0 };
    let next = next_task.into_iter().chain(next_other).min();
    Ok(next.map(|next| if next <= now { now } else { next + slack }))
}
