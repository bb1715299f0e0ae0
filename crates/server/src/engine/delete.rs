//! Deleting tasks, and the object itself.

use super::{Engine, files, gate, outbox};
use crate::command::{Command, task_not_found};
use crate::store::{Change, ConversationEntry, Result, Sink, Writer};
use a2a_edge_core::Id;
use std::rc::Rc;

/// The last that a conversation's sockets are told.
pub(super) const DELETED: &str = r#"{"deleted":true}"#;

/// Its receipt holds nothing of the task, and keeps an emptied object for a minute.
pub(crate) fn task(engine: &Rc<Engine>, command: &Command, id: &Id) -> Result<()> {
    let receipt = gate::command_receipt(engine, command, None);
    if engine.store.receipt(&receipt.key)?.is_some() {
        return Ok(());
    }
    let task = ConversationEntry::from(engine.store.head(id)?.ok_or_else(|| task_not_found(id))?);
    engine.alarm.arm(receipt.expires);
    // The conversation's title may have come from this task.
    let more = |writer: &Writer| {
        writer.index_anew(&task.context).and_then(|()| writer.put_receipt(&receipt))
    };
    entries(engine, std::slice::from_ref(&task), more)?;
    engine.platform.tell_watchers(Some(&task.context), "{}", false);
    Ok(())
}

/// The alarm is already set for what this leaves to do.
pub(super) fn entries(
    engine: &Rc<Engine>,
    entries: &[ConversationEntry],
    more: impl Fn(&Writer) -> Result<()>,
) -> Result<()> {
    engine.commit(|writer| {
        for entry in entries {
            writer.delete_entry(entry)?;
            if !entry.is_reply() {
                outbox::push(engine, writer, Sink::View, &Change::Deleted(entry.id.clone()))?;
            }
        }
        more(writer)
    })?;
    entries
        .iter()
        .filter_map(|entry| engine.writers.get(&entry.id))
        .for_each(|task| task.mark_deleted());
    if !entries.is_empty() {
        outbox::deliver_due(engine, Sink::View);
        files::tend(engine, engine.platform.now())?;
    }
    Ok(())
}

/// Erases all that the object holds, here, in the bucket and in the view. Says whether it held anything.
pub(crate) async fn everything(engine: &Engine) -> Result<bool> {
    let held_anything = engine.store.has_logs()? || engine.store.file_bytes()? > 0;
    // The files go first, since only this storage knows of them.
    if let Some(desk) = engine.files {
        (desk.delete_all)(engine).await?;
    }
    storage(engine)?;
    engine.platform.tell_watchers(None, DELETED, true);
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
