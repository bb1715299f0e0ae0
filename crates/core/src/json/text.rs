//! JSON text to a tree and back, for a host that converts fractions itself.
//!
//! It accepts and writes exactly what `serde_json` does, in a fraction of the download.

use super::{Fields, Host, Node, Number};
use alloc::{borrow::Cow, string::String, vec::Vec};
use core::{fmt::Write, mem};

/// How deeply objects and arrays may nest, as in `serde_json`.
const DEEPEST: usize = 127;

/// A double holds any 15 digits, so one division gives such a fraction exactly, without the host.
const EXACT: u64 = 10_u64.pow(EXACT_DECIMALS);
const EXACT_DECIMALS: u32 = 15;

/// Each character with a short escape, and the letter that stands for it.
const ESCAPES: [(u8, u8); 8] = [
    (b'"', b'"'),
    (b'\\', b'\\'),
    (b'\n', b'n'),
    (b'\r', b'r'),
    (b'\t', b't'),
    (0x08, b'b'),
    (0x0C, b'f'),
    (b'/', b'/'),
];

/// `None` unless `json` is valid. `read_float` gets each number that is not a 64-bit integer.
pub fn read(json: &[u8], read_float: fn(&str) -> f64) -> Option<Node<'_>> {
    let text = str::from_utf8(json.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(json)).ok()?;
    let mut reader = Reader { text, at: 0, read_float };
    let mut node = Node::Null;
    reader.value(DEEPEST, &mut node)?;
    reader.after_space().is_none().then_some(node)
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    read_float: fn(&str) -> f64,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    #[allow(clippy::manual_map, reason = "a build for size would make a call of each byte")]
    fn peek(&self) -> Option<u8> {
        match self.text.as_bytes().get(self.at) {
            Some(byte) => Some(*byte),
            None => None,
        }
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn after_space(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = self.peek() {
            self.at += 1;
        }
        self.peek()
    }

    /// Passes over `mark` if it is the next thing.
    #[inline(always)]
    fn accept(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark) || self.after_space() == Some(mark);
        self.at += usize::from(is_next);
        is_next
    }

    /// Reads into `place`, which is `null`. To return a node would copy it at each level.
    fn value(&mut self, depth_left: usize, place: &mut Node<'a>) -> Option<()> {
        match self.peek()? {
            b' ' | b'\n' | b'\r' | b'\t' => {
                self.after_space().and_then(|_| self.value(depth_left, place))
            }
            b'"' => fill(place, Node::Text(self.string()?)),
            b'{' => self.object(depth_left.checked_sub(1)?, place),
            b'[' => self.list(depth_left.checked_sub(1)?, place),
            b't' if self.word(b"true") => fill(place, Node::Bool(true)),
            b'f' if self.word(b"false") => fill(place, Node::Bool(false)),
            b'n' => self.word(b"null").then_some(()),
            _ => fill(place, Node::Number(self.number()?)),
        }
    }

    /// [`word`](Self::word), for one byte.
    fn byte(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn word(&mut self, word: &[u8]) -> bool {
        let is_next = self.rest().starts_with(word);
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    fn object(&mut self, depth_left: usize, place: &mut Node<'a>) -> Option<()> {
        self.at += 1;
        // Room for most of the protocol's objects, unless this one is empty.
        let mut members = Vec::with_capacity(if self.peek() == Some(b'}') { 0 } else { 5 });
        while !self.accept(b'}') {
            (members.is_empty() || self.accept(b',')).then_some(())?;
            members.push((self.string()?, Node::Null));
            self.accept(b':').then_some(())?;
            self.value(depth_left, &mut members.last_mut()?.1)?;
        }
        fill(place, Node::Object(Fields(members)))
    }

    fn list(&mut self, depth_left: usize, place: &mut Node<'a>) -> Option<()> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.accept(b']') {
            (items.is_empty() || self.accept(b',')).then_some(())?;
            items.push(Node::Null);
            self.value(depth_left, items.last_mut()?)?;
        }
        fill(place, Node::List(items))
    }

    #[inline(always)]
    fn string(&mut self) -> Option<Cow<'a, str>> {
        self.accept(b'"').then_some(())?;
        let (plain, stop) = self.plain()?;
        if stop == b'"' { Some(Cow::Borrowed(plain)) } else { self.unescaped(plain, stop) }
    }

    /// Passes over a string's text up to the next special byte, and over that byte.
    #[inline(always)]
    fn plain(&mut self) -> Option<(&'a str, u8)> {
        let start = self.at;
        self.at += plain_length(self.rest());
        let passed = (self.text.get(start..self.at)?, self.peek()?);
        self.at += 1;
        Some(passed)
    }

    #[inline(never)]
    fn unescaped(&mut self, start: &str, mut stop: u8) -> Option<Cow<'a, str>> {
        let mut text = String::from(start);
        while stop == b'\\' {
            text.push(self.escape()?);
            let plain;
            (plain, stop) = self.plain()?;
            text.push_str(plain);
        }
        (stop == b'"').then_some(Cow::Owned(text))
    }

    fn escape(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.at += 1;
        if letter != b'u' {
            return ESCAPES.iter().find(|escape| escape.1 == letter).map(|escape| escape.0.into());
        }
        let first = self.code_unit()?;
        if !(0xD800..0xDC00).contains(&first) {
            return char::from_u32(first);
        }
        self.word(b"\\u").then_some(())?;
        let second = self.code_unit()?.checked_sub(0xDC00).filter(|low| *low < 0x400)?;
        char::from_u32(0x10000 + ((first - 0xD800) << 10) + second)
    }

    fn code_unit(&mut self) -> Option<u32> {
        let digits = self.rest().get(..4)?;
        self.at += 4;
        digits.iter().try_fold(0, |unit, digit| Some(unit * 16 + char::from(*digit).to_digit(16)?))
    }

    fn number(&mut self) -> Option<Number> {
        let start = self.at;
        let is_negative = self.byte(b'-');
        let mut digits = Some(0);
        if !self.byte(b'0') {
            self.digits(&mut digits)?;
        }
        let decimals = if self.byte(b'.') { self.digits(&mut digits)? } else { 0 };
        if self.byte(b'e') || self.byte(b'E') {
            let _signed = self.byte(b'+') || self.byte(b'-');
            digits = None;
            self.digits(&mut digits)?;
        }
        match (digits, decimals) {
            (Some(size), 0) if !is_negative => Some(size.into()),
            (Some(size @ 1..=0x8000_0000_0000_0000), 0) => {
                Some(size.wrapping_neg().cast_signed().into())
            }
            (Some(digits @ ..EXACT), ..=EXACT_DECIMALS) => {
                let size = digits as f64 / 10_u64.pow(decimals) as f64;
                Number::from_f64(if is_negative { -size } else { size })
            }
            _ => Number::from_f64((self.read_float)(self.text.get(start..self.at)?)),
        }
    }

    /// Adds one digit or more to the end of `value`, while that fits, and gives their count.
    fn digits(&mut self, value: &mut Option<u64>) -> Option<u32> {
        let start = self.at;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            *value =
                value.and_then(|value| value.checked_mul(10)?.checked_add((digit - b'0').into()));
            self.at += 1;
        }
        (self.at > start).then_some((self.at - start) as u32)
    }
}

/// An assignment would first call the code that drops any node.
#[inline(always)]
fn fill<'a>(null: &mut Node<'a>, node: Node<'a>) -> Option<()> {
    mem::forget(mem::replace(null, node));
    Some(())
}

/// How many bytes at the start are neither a quote, a backslash nor a control character.
fn plain_length(bytes: &[u8]) -> usize {
    const EACH: u64 = u64::MAX / 0xFF;
    let mut rest = bytes;
    // Eight at a time: a subtraction borrows in each byte that is below its bound.
    while let [a, b, c, d, e, f, g, h, tail @ ..] = rest {
        let word = u64::from_le_bytes([*a, *b, *c, *d, *e, *f, *g, *h]);
        let borrows = word.wrapping_sub(EACH * 0x20)
            | (word ^ (EACH * b'"' as u64)).wrapping_sub(EACH)
            | (word ^ (EACH * b'\\' as u64)).wrapping_sub(EACH);
        let stops = borrows & !word & (EACH * 0x80);
        if stops != 0 {
            return bytes.len() - rest.len() + stops.trailing_zeros() as usize / 8;
        }
        rest = tail;
    }
    while let [b' ' | b'!' | b'#'..=b'[' | b']'.., tail @ ..] = rest {
        rest = tail;
    }
    bytes.len() - rest.len()
}

/// A tree's JSON.
pub fn to_string(host: &dyn Host, node: &Node) -> String {
    let mut json = String::new();
    write(host, node, &mut json);
    json
}

/// Appends a tree's JSON.
pub fn write(host: &dyn Host, node: &Node, json: &mut String) {
    match node {
        Node::Null => json.push_str("null"),
        Node::Bool(flag) => json.push_str(if *flag { "true" } else { "false" }),
        Node::Number(number) => {
            let _ = match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => write!(json, "{whole}"),
                (_, Some(negative)) => write!(json, "-{}", negative.unsigned_abs()),
                _ => json.write_str(&host.write_float(number.to_f64())),
            };
        }
        Node::Text(text) => write_string(text, json),
        Node::List(items) => {
            let mut mark = '[';
            for item in items {
                json.push(mark);
                write(host, item, json);
                mark = ',';
            }
            json.push_str(if items.is_empty() { "[]" } else { "]" });
        }
        Node::Object(Fields(members)) => {
            let mut mark = '{';
            for (name, value) in members {
                json.push(mark);
                write_string(name, json);
                json.push(':');
                write(host, value, json);
                mark = ',';
            }
            json.push_str(if members.is_empty() { "{}" } else { "}" });
        }
    }
}

/// Appends a string's JSON.
pub fn write_string(mut text: &str, json: &mut String) {
    json.push('"');
    while let Some((plain, rest)) = text.split_at_checked(plain_length(text.as_bytes())) {
        json.push_str(plain);
        let Some(&special) = rest.as_bytes().first() else { break };
        json.push('\\');
        match ESCAPES.iter().find(|escape| escape.0 == special) {
            Some(escape) => json.push(escape.1.into()),
            None => {
                json.push_str(if special < 16 { "u000" } else { "u001" });
                json.push(char::from_digit(u32::from(special % 16), 16).unwrap_or_default());
            }
        }
        text = rest.get(1..).unwrap_or_default();
    }
    json.push('"');
}
