//! Server-sent events, by the WHATWG grammar.

use crate::{Error, ErrorKind};
use alloc::{format, string::String, vec::Vec};
use core::mem;

/// What stands before an event's JSON, which must be on one line.
pub const EVENT_START: &str = "data: ";
/// What stands after it.
pub const EVENT_END: &str = "\n\n";
/// A comment that keeps a quiet connection open.
pub const HEARTBEAT: &str = ": heartbeat\n\n";

/// One dispatched event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The `event` field; empty for the default type.
    pub name: String,
    /// The `data` lines, joined by line feeds.
    pub data: String,
    /// The event's own `id` field; empty if it has none.
    pub id: String,
}

/// Turns bytes, split anywhere, into events. An event that the stream cuts short is never given.
#[derive(Debug)]
pub struct Decoder {
    limit: usize,
    line: Vec<u8>,
    event: Event,
    past_first_line: bool,
    after_carriage_return: bool,
}

impl Decoder {
    /// A decoder that refuses an event of more than `limit` bytes.
    pub fn new(limit: usize) -> Self {
        let (line, event) = Default::default();
        Self { limit, line, event, past_first_line: false, after_carriage_return: false }
    }

    /// Consumes `input` up to the end of the next event. `None` means that all of it is consumed.
    pub fn next(&mut self, input: &mut &[u8]) -> Result<Option<Event>, Error> {
        while !input.is_empty() {
            if mem::take(&mut self.after_carriage_return) {
                *input = input.strip_prefix(b"\n").unwrap_or(input);
            }
            let end = memchr::memchr2(b'\n', b'\r', input).unwrap_or(input.len());
            let (text, rest) = input.split_at(end);
            if self.event.data.len() + self.line.len() + text.len() > self.limit {
                let message = format!("An event is larger than {} bytes", self.limit);
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
            let Some((&terminator, rest)) = rest.split_first() else {
                self.line.extend_from_slice(text);
                *input = &[];
                break;
            };
            *input = rest;
            self.after_carriage_return = terminator == b'\r';
            let event = if self.line.is_empty() {
                self.read_line(text)
            } else {
                let mut line = mem::take(&mut self.line);
                line.extend_from_slice(text);
                self.read_line(&line)
            };
            if event.is_some() {
                return Ok(event);
            }
        }
        Ok(None)
    }

    fn read_line(&mut self, mut line: &[u8]) -> Option<Event> {
        if !mem::replace(&mut self.past_first_line, true) {
            line = line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(line);
        }
        if line.is_empty() {
            let mut event = mem::take(&mut self.event);
            return event.data.pop().map(|_| event);
        }
        // The strict check is several times faster than the lossy one.
        let line = str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
        let (field, value) = crate::http::split_or_all(&line, ":");
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "data" => {
                self.event.data.reserve(value.len() + 1);
                self.event.data.push_str(value);
                self.event.data.push('\n');
            }
            "id" => self.event.id = value.into(),
            "event" => self.event.name = value.into(),
            _ => {}
        }
        None
    }
}
