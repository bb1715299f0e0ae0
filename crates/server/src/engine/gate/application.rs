//! What the application's own code sends to a task: resumptions and events.

use super::{Cargo, capacity, command_receipt, pass};
use crate::base::{platform::millis, shard};
use crate::command::Command;
use crate::engine::{Engine, Output, TaskWriter};
use crate::lifecycle::Input;
use crate::log::{Cost, Record};
use crate::store::{Receipt, Result};
use a2a_edge_core::{Error, Id};
use std::rc::Rc;

const MOST_NAME_BYTES: usize = 256;

/// Continues a paused task on the application's word, with no message.
pub(crate) fn resume(
    engine: &Rc<Engine>,
    command: &Command,
    (id, approves_turn): (&Id, Option<usize>),
    data: &[u8],
) -> Result<()> {
    let receipt = command_receipt(engine, command, Some(id.clone()));
    let Some(task) = open_unless_repeated(engine, id, &receipt, data)? else { return Ok(()) };
    let mut records = vec![(Record::Resume, data)];
    let (earlier, weight) = (task.progress()?.input.clone(), engine.runner.weigh(data));
    if capacity::is_heavy(weight) {
        let bytes = Some(capacity::input_bytes(&earlier) + weight);
        records.push((Record::Cost(Cost { bytes, ..earlier.cost }), &[]));
    }
    let cargo = Cargo { records, receipt: Some(receipt), ..Cargo::default() };
    pass(&task, &Input::Resume { approves_turn }, cargo).map(drop)
}

/// An event with an id is known by it for as long as a finished task is kept.
pub(crate) fn send_event(
    engine: &Rc<Engine>,
    command: &Command,
    (id, name, event_id): (&Id, &str, Option<&str>),
    data: &[u8],
) -> Result<()> {
    if name.is_empty() || name.len() > MOST_NAME_BYTES {
        return Err(Error::invalid_params(
            "name",
            &format!("must have 1 to {MOST_NAME_BYTES} bytes"),
        ));
    }
    let mut receipt = command_receipt(engine, command, Some(id.clone()));
    if let Some(event_id) = event_id {
        let key = shard::fingerprint(&[id.as_bytes(), name.as_bytes(), event_id.as_bytes()]);
        receipt.key = Id::joined("e1", format_args!("{key:032x}"));
        receipt.expires += millis(engine.settings.limits.retention);
    }
    let Some(task) = open_unless_repeated(engine, id, &receipt, data)? else { return Ok(()) };
    let records = vec![(Record::Event { name: name.into(), at: receipt.received }, data)];
    let cargo = Cargo { records, receipt: Some(receipt), ..Cargo::default() };
    pass(&task, &Input::Event(name.into()), cargo).map(drop)
}

fn open_unless_repeated(
    engine: &Rc<Engine>,
    id: &Id,
    receipt: &Receipt,
    data: &[u8],
) -> Result<Option<Rc<TaskWriter>>> {
    if engine.store.receipt(&receipt.key)?.is_some() {
        return Ok(None);
    }
    let too_deep = |_| Error::invalid_params("data", "is nested too deeply");
    Output::check_depth(data, &engine.settings.limits).map_err(too_deep)?;
    TaskWriter::open(engine, id).map(Some)
}
