//! Counting a caller's calls, by the generic cell rate algorithm: each call puts off the time at
//! which the whole count is back, and that time may not be more than a period away.

use super::Engine;
use crate::base::{platform::millis, shard};
use crate::command::{Command, Excess};
use crate::settings::{Counted, Rate};
use crate::store::{Result, Usage};
use a2a_edge_core::Id;
use std::{cell::RefCell, collections::HashMap};

#[derive(Default)]
pub(super) struct Counter(RefCell<HashMap<Id, Usage>>);

/// Counts one call against every limit or, if any would break, against none. Unless it
/// `is_counted`, it is only refused where one that is would be.
pub(crate) fn count_call(
    engine: &Engine,
    call: &Command,
    what: Counted,
    is_counted: bool,
) -> Result<Option<Excess>> {
    let now = engine.platform.now() * 1000;
    let mut counted = Vec::new();
    let mut longest: Option<(i64, &Rate)> = None;
    for rate in engine.settings.rates.iter().filter(|rate| rate.counts(what)) {
        let name = shard::fingerprint(&[call.address.as_bytes(), rate.to_string().as_bytes()]);
        let key = Id::joined("l1", format_args!("{name:032x}"));
        let known = engine.rates.0.borrow().get(&key).cloned();
        let usage = if known.is_some() { known } else { engine.store.usage(&key)? };
        if usage.as_ref().is_some_and(|usage| usage.nonce == call.nonce) {
            continue;
        }
        let period = rate.period.as_micros() as i64;
        let restored_at =
            usage.map_or(0, |it| it.restored_at).max(now) + period / i64::from(rate.count);
        let wait = restored_at - now - period;
        if wait > longest.map_or(0, |(wait, _)| wait) {
            longest = Some((wait, rate));
        }
        counted.extend(is_counted.then(|| (key, Usage { restored_at, nonce: call.nonce.clone() })));
    }
    if let Some((wait, rate)) = longest {
        let wait_seconds = wait.unsigned_abs().div_ceil(1_000_000);
        return Ok(Some(Excess { limit: rate.to_string(), wait_seconds }));
    }
    counted.into_iter().try_for_each(|(key, usage)| keep(engine, key, usage, now)).map(|()| None)
}

fn keep(engine: &Engine, key: Id, usage: Usage, now: i64) -> Result<()> {
    // What the object will remember for long enough is not worth a billed write.
    if usage.restored_at - now > millis(engine.platform.facts().sleeps_after) * 1000 {
        engine.alarm.arm(usage.restored_at / 1000 + 1);
        match engine.commit(|writer| writer.put_usage(&key, &usage)) {
            // The caller must still be able to cancel and to read.
            Err(error) if !crate::store::is_full(&error) => return Err(error),
            _ => {}
        }
    }
    let mut known = engine.rates.0.borrow_mut();
    if known.len() == known.capacity() {
        known.retain(|_, usage| usage.restored_at > now);
    }
    known.insert(key, usage);
    Ok(())
}
