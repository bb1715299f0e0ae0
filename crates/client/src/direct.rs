//! A direct reply should be one message and the end of the stream. Some hosts send a message for
//! each token, between two empty ones.

use crate::exchange::{self, Events, Received};
use crate::{Builder, Error, answer, draft};
use a2a_edge_core::{Message, StreamResponse, http};
use std::time::Duration;

/// How long a stream may stay open after what looks like a whole reply.
const GRACE: Duration = Duration::from_secs(2);

/// If the events open with messages, reads them all and gives them as one.
pub(crate) async fn gather(settings: &Builder, mut events: Events) -> Result<Events, Error> {
    let (mut messages, mut total) = (Vec::<Message>::new(), 0);
    loop {
        let spoke = || messages.iter().any(answer::says_something);
        let is_single = messages.len() == 1 && spoke();
        let limit = settings.idle_timeout.min(if is_single { GRACE } else { Duration::MAX });
        let next = http::within(&*settings.transport, limit, events.next(settings)).await;
        match next.unwrap_or(Some(Err(Error::Timeout(limit)))) {
            Some(Ok(Received { event: StreamResponse::Message(message), size, .. })) => {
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
                let is_closed = spoke() && !messages.last().is_some_and(answer::says_something);
                if is_single || is_closed && cause.is_transient() {
                    break;
                }
                return Err(cause);
            }
            _ => break,
        }
    }
    let reply = draft::join(messages.iter()).or(messages.pop());
    Ok(reply.map_or(events, |reply| Events::of(StreamResponse::Message(reply))))
}
