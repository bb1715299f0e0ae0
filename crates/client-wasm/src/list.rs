//! How values cross to JavaScript: as a tape of steps and one text, which
//! `pkg/src/boundary/tape.ts` plays back. That takes half the time of writing JSON and parsing it,
//! mostly because a name or an id that repeats crosses once.

use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::form::{Owned, Tree};
use a2a_edge_core::wire::{Event, Node};
use js_sys::Array;
use std::ops::Range;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../boundary/tape.js")]
extern "C" {
    fn play(tape: &[f64], text: &str, long_texts: &Array) -> JsValue;
}

/// Each step is one of these and a number.
#[derive(Clone, Copy)]
enum Step {
    End,
    List,
    Object,
    /// The number is 0 for `null`, 1 for `false` and 2 for `true`.
    Constant,
    Number,
    /// The next of the long texts.
    LongText,
    /// The text in this slot.
    Again,
    /// So many UTF-16 units of the text. The number also has their slot, as its remainder.
    Text,
}

const SLOTS: usize = 128;

/// A longer text crosses alone. A slice of a string keeps all of it alive, and an id must not keep a file.
const LONGEST_SHARED: usize = 128;

/// Makes an array, and the arrays inside it, item by item.
pub(crate) struct List {
    tape: Vec<[f64; 2]>,
    text: String,
    long_texts: Array,
    /// Where in `text` the last string of each slot is.
    slots: [Range<usize>; SLOTS],
}

impl List {
    pub(crate) fn new() -> Self {
        let (tape, text, long_texts) = Default::default();
        Self { tape, text, long_texts, slots: [const { 0..0 }; SLOTS] }
    }

    fn step(&mut self, step: Step, number: f64) -> &mut Self {
        self.tape.push([(step as u8).into(), number]);
        self
    }

    pub(crate) fn open(&mut self) -> &mut Self {
        self.step(Step::List, 0.0)
    }

    pub(crate) fn close(&mut self) -> &mut Self {
        self.step(Step::End, 0.0)
    }

    pub(crate) fn null(&mut self) -> &mut Self {
        self.step(Step::Constant, 0.0)
    }

    pub(crate) fn flag(&mut self, flag: bool) -> &mut Self {
        self.step(Step::Constant, if flag { 2.0 } else { 1.0 })
    }

    pub(crate) fn number(&mut self, number: u32) -> &mut Self {
        self.step(Step::Number, number.into())
    }

    pub(crate) fn number_or_null(&mut self, number: Option<u32>) -> &mut Self {
        if let Some(number) = number { self.number(number) } else { self.null() }
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        let bytes = text.as_bytes();
        if bytes.len() > LONGEST_SHARED {
            self.long_texts.push(&text.into());
            return self.step(Step::LongText, 0.0);
        }
        let ends = if let [first, .., last] = *bytes { first.wrapping_mul(7) ^ last } else { 0 };
        let slot = (bytes.len() * 31 + usize::from(ends)) % SLOTS;
        let Some(known) = self.slots.get_mut(slot) else { return self };
        if self.text.as_bytes().get(known.clone()) == Some(bytes) {
            return self.step(Step::Again, slot as f64);
        }
        *known = self.text.len()..self.text.len() + text.len();
        self.text.push_str(text);
        let units = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        self.step(Step::Text, (units * SLOTS + slot) as f64)
    }

    pub(crate) fn text_or_null(&mut self, text: Option<&str>) -> &mut Self {
        if let Some(text) = text { self.text(text) } else { self.null() }
    }

    pub(crate) fn node(&mut self, node: &Node) -> &mut Self {
        match node {
            Node::Null => self.null(),
            Node::Bool(flag) => self.flag(*flag),
            Node::Number(number) => self.step(Step::Number, number.to_f64()),
            Node::Text(text) => self.text(text),
            Node::List(items) => items.iter().fold(self.open(), Self::node).close(),
            Node::Object(fields) => {
                self.step(Step::Object, 0.0);
                fields
                    .0
                    .iter()
                    .fold(self, |list, (name, value)| list.text(name).node(value))
                    .close()
            }
        }
    }

    pub(crate) fn event(&mut self, event: &Event<Tree>) -> &mut Self {
        let (Event::Task(Owned(body))
        | Event::Message(Owned(body))
        | Event::StatusUpdate(Owned(body))
        | Event::ArtifactUpdate(Owned(body))) = event;
        self.step(Step::Object, 0.0).text(event.name()).node(body).close()
    }

    /// As `new Headers` takes them.
    pub(crate) fn headers(&mut self, headers: &Headers) -> &mut Self {
        let add = |list, (name, value)| Self::open(list).text(name).text(value).close();
        headers.iter().fold(self.open(), add).close()
    }

    pub(crate) fn finish(&mut self) -> JsValue {
        self.close();
        play(self.tape.as_flattened(), &self.text, &self.long_texts)
    }
}
