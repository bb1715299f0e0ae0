//! Storing a direct reply: for a repeat of its message, and as an entry of its conversation.

use crate::base::platform::millis;
use crate::command::MessageText;
use crate::engine::{Engine, files};
use crate::log::{Batch, Record};
use crate::store::{ConversationEntry, Receipt, Result, Writer};
use a2a_edge_core::Id;

pub(super) fn store(
    engine: &Engine,
    context: &Id,
    (message, reply): (&str, &[u8]),
    receipt: Option<Receipt>,
) -> Result<()> {
    let (settings, now) = (&engine.settings, engine.platform.now());
    let is_kept = settings.keeps_replies && settings.is_key(&engine.key.caller, context);
    if !is_kept && receipt.is_none() {
        return Ok(());
    }
    let entry = ConversationEntry::of_reply(
        context,
        engine.writers.next_change(now, engine.store.last_reply()?),
    );
    let used = files::used_by(engine, message, context)?;
    // Whatever is stored needs the alarm, to expire.
    engine.alarm.arm(
        receipt
            .as_ref()
            .map_or(i64::MAX, |it| it.expires)
            .min(now + millis(settings.limits.retention)),
    );
    engine.commit(|writer| {
        if let Some(receipt) = &receipt {
            writer.delete_log(&receipt.key)?;
            append(writer, &receipt.key, 0, reply)?;
            writer.put_receipt(receipt)?;
        }
        if is_kept {
            let mut asked = MessageText::read(message)?;
            asked.context_id = Some(context.clone());
            let end = append(writer, &entry.id, 0, &asked.write())?;
            append(writer, &entry.id, end, reply)?;
            writer.put_reply(&entry, &MessageText::title(message.as_bytes()))?;
            used.iter().try_for_each(|file| writer.use_file(file, &entry.id, context))?;
        }
        Ok(())
    })?;
    engine.platform.tell_watchers(Some(context), "{}", false);
    Ok(())
}

/// Gives the log's new length.
fn append(writer: &Writer, log: &Id, start: usize, message: &[u8]) -> Result<usize> {
    let mut batch = Batch::default();
    let length = batch.push(&Record::Message { resumable: Some(false) }, message);
    writer.append_log(log, start, &batch.rows(0)).map(|()| start + length)
}
