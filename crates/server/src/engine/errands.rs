//! Work for tasks that have no run: timing out questions, and canceling the remote work of tasks
//! that have ended. Each errand is stored with the status that calls for it.

use super::{Engine, TaskWriter, WATCHDOG_MILLIS, gate};
use crate::base::Failure;
use crate::base::platform::{backoff, millis};
use crate::lifecycle::Input;
use crate::store::{Errand, Result};
use a2a_edge_core::http;
use std::{cell::Cell, rc::Rc, time::Duration};

const DEADLINES_PER_SWEEP: usize = 100;
/// A cancel takes up to three requests, and an alarm's event may make few.
const CANCELS_PER_ROUND: usize = 4;
const CANCEL_TIME: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct Errands {
    is_canceling: Cell<bool>,
}

/// The sweep's part. Gives the time by which it must come again.
pub(super) fn tend(engine: &Rc<Engine>, now: i64) -> Result<Option<i64>> {
    let overdue = engine.store.due_errands(false, now, DEADLINES_PER_SWEEP)?;
    for Errand { task, .. } in &overdue {
        gate::submit(&TaskWriter::open(engine, task)?, Input::Wake)?;
    }
    cancel_due(engine)?;
    let more = (overdue.len() == DEADLINES_PER_SWEEP).then_some(now);
    let watchdog = engine.errands.is_canceling.get().then_some(now + WATCHDOG_MILLIS);
    Ok([engine.store.next_errand(now)?, more, watchdog].into_iter().flatten().min())
}

/// Starts a round of cancels, unless one is under way. The alarm is already set for what this misses.
pub(super) fn cancel_due(engine: &Rc<Engine>) -> Result<()> {
    let due =
        |engine: &Engine| engine.store.due_errands(true, engine.platform.now(), CANCELS_PER_ROUND);
    let round = due(engine)?;
    if round.is_empty() || engine.errands.is_canceling.replace(true) {
        return Ok(());
    }
    let engine = engine.clone();
    engine.platform.clone().spawn(Box::pin(async move {
        let mut is_stored = true;
        for errand in round {
            is_stored &= cancel(&engine, errand).await.is_ok();
        }
        engine.errands.is_canceling.set(false);
        // While storage fails, going straight on would spin.
        if is_stored && due(&engine).is_ok_and(|rest| !rest.is_empty()) {
            engine.alarm.arm(engine.platform.now());
        }
    }));
    Ok(())
}

async fn cancel(engine: &Rc<Engine>, errand: Errand) -> Result<()> {
    let task = TaskWriter::open(engine, &errand.task)?;
    let span =
        errand.delegation.as_ref().map(|id| Ok(task.progress()?.delegations.get(id).cloned()));
    let state =
        span.unwrap_or(Result::Ok(None))?.map(|span| task.reader().read(&span)).transpose()?;
    let canceling = engine.runner.cancel_delegation(engine.clone(), state.unwrap_or_default());
    let canceled = http::within(&*engine.platform, CANCEL_TIME, canceling).await;
    if task.is_deleted() {
        return Ok(());
    }
    if let Err(failure) = canceled.unwrap_or_else(|| Err(Failure::new("no answer in time"))) {
        let now = engine.platform.now();
        let gives_up_at = errand.since + millis(engine.settings.limits.webhook_retry);
        let event =
            if now < gives_up_at { "remote_cancel_failed" } else { "remote_cancel_abandoned" };
        engine.log(event, &task.id, failure.to_string().into());
        if now < gives_up_at {
            let due = (now + backoff(errand.since, now)).min(gives_up_at);
            engine.alarm.arm(due);
            return engine.commit(|writer| writer.put_errand(&Errand { due, ..errand.clone() }));
        }
    }
    // The task may have been kept only for this.
    engine.alarm.arm_watchdog();
    engine.commit(|writer| writer.delete_errand(&task.id, errand.delegation.as_ref()))
}
