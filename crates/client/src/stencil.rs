//! The fast path for text. A streamed text is many events that differ in one string. Once an
//! event's shape is known, the others are read by comparing bytes, at a fraction of the cost of
//! decoding them, and can be passed on as that string alone.

use a2a_edge_core::wire::form::Form;
use a2a_edge_core::wire::{Codec, Event, Node, text};
use a2a_edge_core::{Error, at, at_mut, http};

/// No stencil is cut from a longer event, since finding its text can take quadratic time.
const LONGEST: usize = 16 << 10;

/// Events of one response that have the same shape differ only in their [`chunk_text`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape(u32);

type Shaped<F> = (Event<F>, Option<Shape>);

/// Reads a stream's events, with the same results as the codec alone.
pub(crate) struct EventReader<F: Form> {
    codec: Codec,
    stencil: Option<Stencil<F>>,
    last_shape: Shape,
    misses: u32,
}

/// An event's JSON on either side of its text, and the event without that text.
struct Stencil<F: Form> {
    before: String,
    after: String,
    event: Event<F>,
}

impl<F: Form> EventReader<F> {
    pub(crate) fn new(codec: Codec) -> Self {
        Self { codec, stencil: None, last_shape: Shape(0), misses: 0 }
    }

    pub(crate) fn read(&mut self, data: &str) -> Result<Option<Shaped<F>>, Error> {
        if let Some(event) = self.stencil.as_ref().and_then(|it| it.fill(self.codec, data)) {
            self.misses = 0;
            return Ok(Some((event, Some(self.last_shape))));
        }
        let Some(event) = self.codec.read_event(data.as_bytes())? else { return Ok(None) };
        self.misses = self.misses.wrapping_add(1);
        // Cutting costs a second decoding, so it is tried ever less often while nothing fits.
        if self.misses > 1
            && self.misses.is_power_of_two()
            && let Some(stencil) = Stencil::cut(self.codec, data, &event)
        {
            (self.stencil, self.last_shape.0) = (Some(stencil), self.last_shape.0.wrapping_add(1));
        }
        Ok(Some((event, None)))
    }
}

impl<F: Form> Stencil<F> {
    fn cut(codec: Codec, data: &str, event: &Event<F>) -> Option<Self> {
        let mut literal = String::new();
        text::write_string(chunk_text(event).filter(|_| data.len() <= LONGEST)?, &mut literal);
        let (before, after) = http::split_around(data, &literal)?;
        let event = with_text(event, String::new())?;
        let stencil = Self { before: before.into(), after: after.into(), event };
        // The same string may stand elsewhere in the event. Another text proves that this is the place.
        let trial = [before, "\"?", literal.get(1..)?, after].concat();
        let is_proven =
            stencil.fill(codec, &trial)? == codec.read_event(trial.as_bytes()).ok()??;
        is_proven.then_some(stencil)
    }

    /// `None` unless `data` has this shape around one string.
    fn fill(&self, codec: Codec, data: &str) -> Option<Event<F>> {
        let (before, rest) = data.as_bytes().split_at_checked(self.before.len())?;
        let (literal, after) = rest.split_at_checked(rest.len().checked_sub(self.after.len())?)?;
        let fits = same(after, self.after.as_bytes()) && same(before, self.before.as_bytes());
        if !fits || literal.first() != Some(&b'"') {
            return None;
        }
        match codec.host.parse(literal).ok()? {
            // To the codec, an empty string can mean an absent member.
            Node::Text(text) if !text.is_empty() => with_text(&self.event, text.into_owned()),
            _ => None,
        }
    }
}

/// Compares slices of one length by words, where WebAssembly's `memcmp` goes byte by byte.
fn same(left: &[u8], right: &[u8]) -> bool {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks(), right.as_chunks());
    let mut words = left.iter().zip(right);
    words.all(|(a, b)| u64::from_ne_bytes(*a) == u64::from_ne_bytes(*b)) && left_rest == right_rest
}

/// The text of an artifact update that has one part.
pub fn chunk_text<F: Form>(event: &Event<F>) -> Option<&str> {
    let Event::ArtifactUpdate(update) = event else { return None };
    let mut parts = at!(update.artifact.parts).items();
    parts.next().filter(|_| parts.len() == 0)?.as_text()
}

fn with_text<F: Form>(event: &Event<F>, text: String) -> Option<Event<F>> {
    let Event::ArtifactUpdate(mut update) = event.clone() else { return None };
    *at_mut!(update.artifact.parts).item(0)?.into_text()? = text;
    Some(Event::ArtifactUpdate(update))
}
