//! Conversations: listing them, reading them a page at a time, and changing them.

mod read;
mod supersede;

pub(super) use read::write_entry;
pub(super) use supersede::supersede;

use super::{Engine, delete, gate};
use crate::command::Command;
use crate::command::conversation::{Request, Verb, check_title, not_found};
use crate::command::files::bad_link;
use crate::store::{Receipt, Result, StateKey};
use a2a_edge_core::http::Response;
use a2a_edge_core::{Id, Metadata};
use serde_json::Value;
use std::rc::Rc;

pub(crate) fn answer(
    engine: &Rc<Engine>,
    command: &Command,
    request: &Request,
) -> Result<Response> {
    let responder = &command.responder;
    let Some(context) = &request.context else { return read::list(engine, responder, request) };
    match request.verb {
        Verb::Read => read::page(engine, responder, context, request),
        Verb::Rename => {
            let title =
                Value::from(check_title(request.text.as_deref().unwrap_or_default())?).to_string();
            read::describe(engine, context)?;
            engine.commit(|writer| writer.put_state(context, StateKey::CallerTitle, "", &title))?;
            engine.platform.tell_watchers(Some(context), "{}", false);
            Ok(responder.result(&read::describe(engine, context)?))
        }
        Verb::Delete => {
            remove(engine, command, context).map(|()| responder.result(&Metadata::new()))
        }
        Verb::Watch => {
            // A ticket is a receipt, whose nonce is what it opens.
            let receipt = gate::command_receipt(engine, command, None);
            let ticket =
                Receipt { key: ticket_key(&command.nonce), nonce: context.clone(), ..receipt };
            engine.alarm.arm(ticket.expires);
            engine.commit(|writer| writer.put_receipt(&ticket))?;
            Ok(responder.result(&command.nonce))
        }
    }
}

fn ticket_key(ticket: &Id) -> Id {
    Id::joined("w1", ticket)
}

/// The conversation that a ticket opens, once.
pub(crate) fn redeem(engine: &Engine, ticket: &Id) -> Result<Id> {
    let now = engine.platform.now();
    let ticket = engine
        .store
        .receipt(&ticket_key(ticket))?
        .filter(|it| it.expires > now)
        .ok_or_else(bad_link)?;
    let used = Receipt { expires: now, ..ticket };
    engine.commit(|writer| writer.put_receipt(&used)).map(|()| used.nonce)
}

fn remove(engine: &Rc<Engine>, command: &Command, context: &Id) -> Result<()> {
    let receipt = gate::command_receipt(engine, command, None);
    if engine.store.receipt(&receipt.key)?.is_some() {
        return Ok(());
    }
    let entries = engine.store.entries(context, None, usize::MAX, true)?;
    if entries.is_empty() {
        return Err(not_found(context));
    }
    engine.alarm.arm(receipt.expires);
    delete::entries(engine, &entries, |writer| writer.put_receipt(&receipt))?;
    engine.platform.tell_watchers(Some(context), delete::DELETED, true);
    Ok(())
}
