//! Deleting tasks, and the object itself.

use super::{Engine, gate, outbox};
use crate::command::{Command, task_not_found};
use crate::store::{Change, Receipt, Result, Sink};
use a2a_edge_core::Id;
use std::rc::Rc;

/// Its receipt holds nothing of the task, and keeps an emptied object for a minute.
pub(crate) fn task(engine: &Rc<Engine>, command: &Command, id: &Id) -> Result<()> {
    let receipt = gate::command_receipt(engine, command, None);
    if engine.store.receipt(&receipt.key)?.is_some() {
        return Ok(());
    }
    engine.store.head(id)?.ok_or_else(|| task_not_found(id))?;
    engine.alarm.arm(receipt.expires);
    tasks(engine, std::slice::from_ref(id), Some(&receipt))
}

pub(super) fn tasks(engine: &Rc<Engine>, ids: &[Id], receipt: Option<&Receipt>) -> Result<()> {
    engine.commit(|writer| {
        for id in ids {
            writer.delete_task(id)?;
            outbox::push(engine, writer, Sink::View, &Change::Deleted(id.clone()))?;
        }
        receipt.map_or(Ok(()), |receipt| writer.put_receipt(receipt))
    })?;
    ids.iter().filter_map(|id| engine.writers.get(id)).for_each(|task| task.mark_deleted());
    if !ids.is_empty() {
        outbox::deliver_due(engine, Sink::View);
    }
    Ok(())
}

/// Erases all that the object holds, here and in the view. Says whether it held anything.
pub(crate) async fn everything(engine: &Engine) -> Result<bool> {
    let held_anything = engine.store.has_logs()?;
    storage(engine)?;
    if engine.outbox.view().is_some() {
        // Should the view fail now, the alarm goes on trying.
        engine.alarm.arm_watchdog();
        engine.commit(|writer| outbox::push(engine, writer, Sink::View, &Change::Erased))?;
        outbox::deliver(engine, Sink::View).await?;
    }
    Ok(held_anything)
}

/// An object with no storage costs nothing, and ceases to exist.
pub(super) fn storage(engine: &Engine) -> Result<()> {
    if engine.store.has_tables() {
        engine.store.clear()?;
        engine.alarm.clear();
    }
    engine.writers.all().iter().for_each(|task| task.mark_deleted());
    Ok(())
}
