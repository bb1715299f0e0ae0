//! JSON arrays, in which several values cross to JavaScript at once.

use crate::host::JavaScript;
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::form::Tree;
use a2a_edge_core::wire::{Event, Node, text};
use wasm_bindgen::JsValue;

/// Writes an array, and the arrays inside it, item by item.
pub(crate) struct List(String);

impl List {
    pub(crate) fn new() -> Self {
        Self("[".into())
    }

    /// Where the next item's JSON goes.
    fn item(&mut self) -> &mut String {
        if self.0.as_bytes().last() != Some(&b'[') {
            self.0.push_str(",");
        }
        &mut self.0
    }

    pub(crate) fn open(&mut self) -> &mut Self {
        self.item().push_str("[");
        self
    }

    pub(crate) fn close(&mut self) -> &mut Self {
        self.0.push_str("]");
        self
    }

    pub(crate) fn node(&mut self, node: &Node) -> &mut Self {
        text::write(&JavaScript, node, self.item());
        self
    }

    pub(crate) fn event(&mut self, event: &Event<Tree>) -> &mut Self {
        event.write(&JavaScript, self.item());
        self
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        text::write_string(text, self.item());
        self
    }

    pub(crate) fn text_or_null(&mut self, text: Option<&str>) -> &mut Self {
        self.node(&text.map_or(Node::Null, Node::text))
    }

    pub(crate) fn number(&mut self, number: u32) -> &mut Self {
        self.node(&Node::Number(number.into()))
    }

    pub(crate) fn number_or_null(&mut self, number: Option<u32>) -> &mut Self {
        self.node(&number.map_or(Node::Null, |number| Node::Number(number.into())))
    }

    /// As `new Headers` takes them.
    pub(crate) fn headers(&mut self, headers: &Headers) -> &mut Self {
        self.open();
        for (name, value) in headers.iter() {
            self.open().text(name).text(value).close();
        }
        self.close()
    }

    pub(crate) fn finish(&mut self) -> JsValue {
        self.close().0.as_str().into()
    }
}
