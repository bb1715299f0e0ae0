//! A webhook that was registered in 0.3 gets the whole task, at each change of its status.

use super::live::Live;
use super::outbox::Notification;
use crate::log::{Detail, Record};
use crate::store::Result;
use a2a_edge_core::wire::v0_3;

/// A larger task goes without its artifacts and history, which the receiver can get.
const WHOLE_TASK_BYTES: usize = 4 << 20;
const STATUS_ONLY: Detail = Detail { history_length: Some(0), artifacts: false };

pub(super) fn next_notification(live: &Live, mut end: usize) -> Result<Option<Notification>> {
    let mut reader = live.reader();
    while end < live.end() {
        let entry = reader.entry(end)?;
        end = entry.end();
        if let Record::Status(_) = entry.record {
            let whole = if end <= WHOLE_TASK_BYTES { task(live, end, Detail::ALL)? } else { None };
            let body = whole.map_or_else(|| task(live, end, STATUS_ONLY), |body| Ok(Some(body)))?;
            if let Some(body) = body {
                return Ok(Some(Notification { body, end }));
            }
        }
    }
    Ok(None)
}

/// The task as it stood at `end`, unless it holds too many values to translate.
fn task(live: &Live, end: usize, detail: Detail) -> Result<Option<Vec<u8>>> {
    let mut readout = live.readout();
    let outline = live.outline(&mut readout, end, detail)?;
    readout.task(outline);
    Ok(v0_3::write_notification(&readout.into_bytes()?, live.engine.hosted.limits.json()).ok())
}
