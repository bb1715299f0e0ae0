//! A direct reply should be one message and the end of the stream. Some hosts send a message for
//! each token, between two empty ones.

use crate::error::Failure;
use crate::exchange::{self, Events, Received};
use crate::{Builder, Error, answer, draft};
use a2a_edge_core::wire::Event;
use a2a_edge_core::wire::form::{Form, Owned};
use a2a_edge_core::{Message, http};
use std::time::Duration;

/// How long a stream may stay open after what looks like a whole reply.
const GRACE: Duration = Duration::from_secs(2);

/// If the events open with messages, reads them all and gives them as one.
pub(crate) async fn gather<F: Form>(
    settings: &Builder,
    mut events: Events<F>,
) -> Result<Events<F>, Failure> {
    let (mut messages, mut total) = (Vec::<Owned<F, Message>>::new(), 0);
    let says_something = |message: &Owned<F, Message>| answer::says_something(message.view());
    loop {
        let spoke = || messages.iter().any(says_something);
        let is_single = messages.len() == 1 && spoke();
        let limit = settings.idle_timeout.min(if is_single { GRACE } else { Duration::MAX });
        let next = http::within(&*settings.transport, limit, events.next(settings)).await;
        match next.unwrap_or_else(|| Some(Err(Error::Timeout(limit).into()))) {
            Some(Ok(Received { event: Event::Message(message), size, .. })) => {
                total += size;
                if total > settings.task_limit {
                    return Err(exchange::too_large("reply", settings.task_limit, 200));
                }
                messages.push(message);
            }
            Some(Ok(other)) if !spoke() => {
                events.put_back(other);
                return Ok(events);
            }
            Some(Err(cause)) => {
                let is_closed = spoke() && !messages.last().is_some_and(says_something);
                if is_single || is_closed && cause.is_transient() {
                    break;
                }
                return Err(cause);
            }
            _ => break,
        }
    }
    let reply = draft::join(&Vec::from_iter(messages.iter().map(Owned::view))).or(messages.pop());
    Ok(reply.map_or(events, |reply| Events::of(Event::Message(reply))))
}
