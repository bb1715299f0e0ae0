//! A direct reply should be one message and the end of the stream. Some hosts send a message for
//! each token, between two empty ones.

use crate::error::Failure;
use crate::events::{Events, Until};
use crate::settings::Settings;
use crate::{Error, answer, draft};
use a2a_edge_core::Message;
use a2a_edge_core::wire::Event;
use a2a_edge_core::wire::form::{Form, Owned};
use std::time::Duration;

/// How long a stream may stay open after what looks like a whole reply.
const GRACE: Duration = Duration::from_secs(2);

/// If the events open with messages, reads them all and makes them one.
pub(crate) async fn gather<F: Form>(
    settings: &Settings,
    events: &mut Events<F>,
) -> Result<(), Failure> {
    let (mut messages, mut total) = (Vec::<Owned<F, Message>>::new(), 0);
    let (mut spoke, mut is_closed) = (false, false);
    loop {
        let is_single = messages.len() == 1 && spoke;
        let limit =
            if is_single { settings.idle_timeout.min(GRACE) } else { settings.idle_timeout };
        let more = events.more(settings, Until::Event, limit).await;
        let received = match more.and_then(|_| events.pop().transpose()) {
            Ok(Some(received)) => received,
            Err(cause) if !(is_single || is_closed && cause.is_transient()) => return Err(cause),
            _ => break,
        };
        let Event::Message(message) = &received.event else {
            if spoke {
                break;
            }
            events.put_back(received);
            return Ok(());
        };
        total += received.size;
        if total > settings.task_limit {
            return Err(Error::too_large("reply", settings.task_limit, 200));
        }
        let says_something = answer::says_something(message.view());
        (spoke, is_closed) = (spoke || says_something, spoke && !says_something);
        messages.push(message.clone());
    }
    let mut views = Vec::new();
    messages.iter().for_each(|message| views.push(message.view()));
    if let Some(reply) = draft::join(&views).or_else(|| messages.pop()) {
        *events = Events::of(Event::Message(reply));
    }
    Ok(())
}
