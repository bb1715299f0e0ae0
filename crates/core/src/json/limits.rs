use crate::{Error, ErrorKind};
use alloc::format;

/// Bounds on the shape of a JSON request, checked before anything is allocated for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JsonLimits {
    /// How deeply objects and arrays may nest. The parser itself stops at 127.
    pub depth: usize,
    /// How many values a request may hold. Parsed, a few bytes of `{"a":0},` take hundreds.
    pub values: usize,
}

impl Default for JsonLimits {
    fn default() -> Self {
        Self { depth: 64, values: 200_000 }
    }
}

impl JsonLimits {
    pub(crate) fn check(self, json: &[u8]) -> Result<(), Error> {
        let Shape { depth, values, .. } = measure(json);
        self.admit(depth, values)
    }

    pub(crate) fn admit(self, depth: usize, values: usize) -> Result<(), Error> {
        if depth > self.depth {
            let message = format!("The JSON is nested more than {} levels deep", self.depth);
            return Err(Error::new(ErrorKind::InvalidRequest, message));
        }
        if values > self.values {
            let message = format!(
                "The JSON holds more than {} values; send large data as a file part",
                self.values
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(())
    }

    /// For a server's own answer, which is parsed only to be translated. It nests what it was sent.
    pub(crate) fn check_answer(self, json: &[u8]) -> Result<(), Error> {
        Self { depth: usize::MAX, ..self }.check(json).map_err(|_| {
            let message = format!(
                "The answer holds more than {} values, too many to translate; ask in A2A 1.0, on JSON-RPC or HTTP+JSON",
                self.values
            );
            Error::new(ErrorKind::TooLarge, message)
        })
    }
}

/// What a JSON text would be as a tree.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// How deeply its objects and arrays nest.
    pub depth: usize,
    /// About how many values it holds.
    pub values: usize,
    /// How many of them are objects.
    pub objects: usize,
}

/// Measures `json` without allocating, and without checking it.
pub fn measure(json: &[u8]) -> Shape {
    let (mut shape, mut depth) = (Shape::default(), 0_usize);
    let mut rest = json;
    while let Some((&byte, tail)) = rest.split_first() {
        rest = tail;
        match byte {
            b'"' => rest = after_string(rest),
            b'{' | b'[' => {
                depth += 1;
                shape.depth = shape.depth.max(depth);
                shape.values += 1;
                shape.objects += usize::from(byte == b'{');
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => shape.values += 1,
            _ => {}
        }
    }
    shape
}

fn after_string(mut rest: &[u8]) -> &[u8] {
    while let Some(at) = memchr::memchr2(b'"', b'\\', rest) {
        if rest.get(at) == Some(&b'"') {
            return rest.get(at + 1..).unwrap_or_default();
        }
        rest = rest.get(at + 2..).unwrap_or_default();
    }
    &[]
}
