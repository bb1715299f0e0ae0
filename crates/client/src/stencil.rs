//! A streamed text is many events that differ in one string. Once an event's shape is known, the
//! others are read by comparing bytes, at a fraction of the cost of decoding them.

use crate::codec::Codec;
use a2a_edge_core::{Content, Error, Part, StreamResponse, wire};
use serde_json::Value;

/// Reads a stream's events, with the same results as the codec alone.
#[derive(Default)]
pub(crate) struct EventReader {
    stencil: Option<Stencil>,
    misses: u32,
}

/// An event's JSON on either side of its text, and the event without that text.
struct Stencil {
    before: String,
    after: String,
    event: StreamResponse,
}

impl EventReader {
    pub(crate) fn read(
        &mut self,
        codec: Codec,
        data: &str,
    ) -> Result<Option<StreamResponse>, Error> {
        if let Some(event) = self.stencil.as_ref().and_then(|stencil| stencil.fill(data)) {
            self.misses = 0;
            return Ok(Some(event));
        }
        let event = codec.read_event(data.as_bytes())?;
        self.misses = self.misses.wrapping_add(1);
        // Cutting costs a second decoding, so it is tried ever less often while nothing fits.
        if self.misses > 1 && self.misses.is_power_of_two() {
            let stencil = event.clone().and_then(|event| Stencil::cut(codec, data, event));
            self.stencil = stencil.or(self.stencil.take());
        }
        Ok(event)
    }
}

impl Stencil {
    fn cut(codec: Codec, data: &str, mut event: StreamResponse) -> Option<Self> {
        let text = std::mem::take(chunk_text(&mut event)?);
        let literal = |text: &String| String::from_utf8(wire::to_json(text)).ok();
        let (before, after) = data.split_once(&literal(&text)?)?;
        let stencil = Self { before: before.into(), after: after.into(), event };
        // The same string may stand elsewhere in the event. Another text proves that this is the place.
        let trial = [before, &literal(&(text + "?"))?, after].concat();
        (stencil.fill(&trial)? == codec.read_event(trial.as_bytes()).ok()??).then_some(stencil)
    }

    /// `None` unless `data` has this shape around one string.
    fn fill(&self, data: &str) -> Option<StreamResponse> {
        let (before, rest) = data.as_bytes().split_at_checked(self.before.len())?;
        let (literal, after) = rest.split_at_checked(rest.len().checked_sub(self.after.len())?)?;
        let fits = same(before, self.before.as_bytes()) && same(after, self.after.as_bytes());
        if !fits || literal.first() != Some(&b'"') {
            return None;
        }
        let Value::String(text) = wire::read_json(literal).ok()? else { return None };
        // To the codec, an empty string can mean an absent member.
        let text = Some(text).filter(|text| !text.is_empty())?;
        let mut event = self.event.clone();
        *chunk_text(&mut event)? = text;
        Some(event)
    }
}

/// Compares slices of one length by words, where WebAssembly's `memcmp` goes byte by byte.
fn same(left: &[u8], right: &[u8]) -> bool {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks(), right.as_chunks());
    let mut words = left.iter().zip(right);
    words.all(|(a, b)| u64::from_ne_bytes(*a) == u64::from_ne_bytes(*b)) && left_rest == right_rest
}

/// The text of an artifact update that has one part.
pub fn chunk_text(event: &mut StreamResponse) -> Option<&mut String> {
    let StreamResponse::ArtifactUpdate(update) = event else { return None };
    match &mut *update.artifact.parts {
        [Part { content: Content::Text(text), .. }] => Some(text),
        _ => None,
    }
}
