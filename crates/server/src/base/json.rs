//! JSON as text, without the tree that would take fifty times its size.

use serde::Serialize;
use std::io;

struct Counter(usize);

impl io::Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Appends the JSON of `value`, whose size is about `hint`. A large one is measured first, since
/// a buffer that doubles as it grows would take three times as much.
pub(crate) fn append(output: &mut Vec<u8>, value: &impl Serialize, hint: usize) {
    let mut counter = Counter(0);
    // Neither writer can fail, and all keys are strings.
    let write = |to: &mut dyn io::Write| drop(serde_json::to_writer(to, value));
    if hint > super::memory::SMALL_BYTES {
        write(&mut counter);
    }
    // With room for what is put around it.
    output.reserve(counter.0.max(hint) + 512);
    write(output);
}

/// Replaces each escaped half of a character, as JavaScript writes text that was cut by index,
/// with U+FFFD. UTF-8 cannot hold one, and the parser would refuse the whole document.
pub fn mend_half_characters(json: &mut [u8]) {
    let half_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        let unit = u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        (0xD800..0xE000).contains(&unit).then_some(unit < 0xDC00)
    };
    let mut at = 0;
    while let Some(found) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        at += match (half_at(json, at), half_at(json, at + 6)) {
            (Some(true), Some(false)) => 12,
            (Some(_), _) => {
                json.get_mut(at + 2..at + 6).into_iter().for_each(|it| it.copy_from_slice(b"fffd"));
                6
            }
            (None, _) => 2,
        };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_halves_are_replaced() {
        for (given, meant) in [
            (r#""ab\ud83d""#, "ab\u{fffd}"),
            (r#""\uDE42\ud83d\ud83d\ude42\n""#, "\u{fffd}\u{fffd}🙂\n"),
            (r#""\\ud83d \\\ud83d\u00e9""#, "\\ud83d \\\u{fffd}é"),
        ] {
            let mut json = given.as_bytes().to_vec();
            super::mend_half_characters(&mut json);
            assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), meant);
        }
    }
}
