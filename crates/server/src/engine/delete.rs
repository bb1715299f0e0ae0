//! Deleting tasks, and the object itself.

use super::{Engine, gate};
use crate::command::{Command, task_not_found};
use crate::store::Result;
use a2a_edge_core::Id;

/// Its receipt holds nothing of the task, and keeps an emptied object for a minute.
pub(crate) fn task(engine: &Engine, command: &Command, id: &Id) -> Result<()> {
    let receipt = gate::command_receipt(engine, command, None);
    if engine.store.receipt(&receipt.key)?.is_some() {
        return Ok(());
    }
    engine.store.head(id)?.ok_or_else(|| task_not_found(id))?;
    engine.alarm.arm(receipt.expires);
    engine.commit(|writer| writer.delete_task(id).and_then(|()| writer.put_receipt(&receipt)))?;
    engine.writers.get(id).inspect(|task| task.mark_deleted());
    Ok(())
}

pub(super) fn tasks(engine: &Engine, ids: &[Id]) -> Result<()> {
    engine.commit(|writer| ids.iter().try_for_each(|id| writer.delete_task(id)))?;
    ids.iter().filter_map(|id| engine.writers.get(id)).for_each(|task| task.mark_deleted());
    Ok(())
}

/// An object with no storage costs nothing, and ceases to exist.
pub(crate) fn everything(engine: &Engine) -> Result<()> {
    if engine.store.has_tables() {
        engine.store.clear()?;
        engine.alarm.clear();
    }
    engine.writers.all().iter().for_each(|task| task.mark_deleted());
    Ok(())
}
