//! A streamed text is many events that differ in one string. Once an event's shape is known, the
//! others are read by comparing bytes, at a fraction of the cost of decoding them.

use crate::codec::Codec;
use a2a_edge_core::{Content, Error, Part, StreamResponse};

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
        let start = data.find(&["\"", &text, "\""].concat())? + 1;
        let (before, after) = (data.get(..start)?.into(), data.get(start + text.len()..)?.into());
        let stencil = Self { before, after, event };
        // The same string may stand elsewhere in the event. Another text proves that this is the place.
        let trial = [&stencil.before, &text, "?", &stencil.after].concat();
        (stencil.fill(&trial)? == codec.read_event(trial.as_bytes()).ok()??).then_some(stencil)
    }

    /// `None` unless `data` has this shape around a text that needs no unescaping.
    fn fill(&self, data: &str) -> Option<StreamResponse> {
        let text = data.strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        if text.is_empty() || text.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) {
            return None;
        }
        let mut event = self.event.clone();
        *chunk_text(&mut event)? = text.into();
        Some(event)
    }
}

/// The text of an artifact update that has one part.
pub fn chunk_text(event: &mut StreamResponse) -> Option<&mut String> {
    let StreamResponse::ArtifactUpdate(update) = event else { return None };
    match &mut *update.artifact.parts {
        [Part { content: Content::Text(text), .. }] => Some(text),
        _ => None,
    }
}
