//! Editing and regenerating: taking the end off a conversation.

use crate::command::Cut;
use crate::engine::read::reader;
use crate::engine::{Engine, TaskWriter, gate};
use crate::lifecycle::Input;
use crate::log::Record;
use crate::store::{ConversationEntry, Result};
use a2a_edge_core::{Id, wire::to_json};
use std::rc::Rc;

/// Doing it again does no harm, so it need not share a commit with the message that asks for it.
pub(crate) fn supersede(engine: &Rc<Engine>, context: &Id, cut: &Cut) -> Result<()> {
    if !engine.settings.is_key(&engine.key.caller, context) {
        return Ok(());
    }
    // A message that is already superseded can be named, as by a second click.
    let mut entries = engine.store.entries(context, None, usize::MAX, true)?;
    entries.truncate(count_after(engine, &entries, cut)?);
    if entries.is_empty() {
        return Ok(());
    }
    for open in entries.iter().filter(|entry| !entry.state.is_terminal()) {
        gate::submit(&TaskWriter::open(engine, &open.id)?, Input::Cancel)?;
    }
    engine.commit(|writer| {
        entries
            .iter()
            .try_for_each(|entry| writer.supersede(entry))
            .and_then(|()| writer.index_anew(context))
    })?;
    engine.platform.tell_watchers(Some(context), "{}", false);
    Ok(())
}

/// How many of the entries, which are newest first, stand wholly after the cut.
fn count_after(engine: &Engine, entries: &[ConversationEntry], cut: &Cut) -> Result<usize> {
    let (Cut::Before(message) | Cut::After(message)) = cut else { return Ok(entries.len()) };
    let opening = [br#"{"messageId":"#, &*to_json(message)].concat();
    for (newer, entry) in entries.iter().enumerate() {
        let (mut reader, mut messages) = (reader(engine, &entry.id)?, Vec::new());
        reader.scan(0..reader.end(), false, |it| {
            messages.extend(matches!(it.record, Record::Message { .. }).then_some(it.payload))
        })?;
        for (number, span) in messages.into_iter().enumerate() {
            if reader.read(&(span.start..span.end.min(span.start + opening.len())))? == opening {
                return Ok(newer + usize::from(number == 0 && matches!(cut, Cut::Before(_))));
            }
        }
    }
    Ok(0)
}
