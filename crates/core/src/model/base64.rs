//! The spellings of bytes. ProtoJSON allows both alphabets, with or without padding, and the
//! `base64` command wraps lines.

use crate::json::{Host, Invalid, Node, Outcome};
use alloc::{string::String, vec::Vec};

/// The standard spelling of the same bytes. Text that has it already is not decoded or copied.
pub(super) fn normalise<'a>(host: &dyn Host, node: Node<'a>) -> Outcome<'a> {
    let Node::Text(mut text) = node else { return Err(Invalid::expected("a string", &node)) };
    if !is_standard(text.as_bytes()) {
        text = respell(text.into_owned().into_bytes()).into();
        if !is_standard(text.as_bytes()) {
            let bytes = host.decode_base64(&text).map_err(not_base64)?;
            text = host.encode_base64(&bytes).into();
        }
    }
    Ok(Node::Text(text))
}

#[cfg(feature = "grpc-web")]
pub(crate) fn read_base64(node: Node) -> Result<Vec<u8>, Invalid> {
    let text = normalise(&crate::json::Native, node)?;
    crate::json::Native.decode_base64(text.as_str().unwrap_or_default()).map_err(not_base64)
}

fn not_base64(cause: String) -> Invalid {
    Invalid::new(["must be base64: ", &cause].concat())
}

fn respell(mut text: Vec<u8>) -> String {
    text.retain_mut(|byte| {
        match *byte {
            b'-' => *byte = b'+',
            b'_' => *byte = b'/',
            _ => {}
        }
        !matches!(byte, b'\r' | b'\n')
    });
    let padding: &[u8] = match text.len() % 4 {
        2 => b"==",
        3 => b"=",
        _ => b"",
    };
    text.reserve_exact(padding.len());
    text.extend_from_slice(padding);
    String::from_utf8(text).unwrap_or_default()
}

fn is_standard(text: &[u8]) -> bool {
    // Before padding, the last symbol has bits to spare, and they must be zero.
    let mut symbols = match text {
        [symbols @ .., b'A' | b'Q' | b'g' | b'w', b'=', b'='] => symbols,
        [symbols @ .., last, b'='] if b"AEIMQUYcgkosw048".contains(last) => symbols,
        symbols => symbols,
    };
    // A lookup, since a branch for each range would be mispredicted on such random text.
    const IS_SYMBOL: [u64; 4] = [0x03FF_8800_0000_0000, 0x07FF_FFFE_07FF_FFFE, 0, 0];
    while let [symbol, rest @ ..] = symbols
        && let Some(bits) = IS_SYMBOL.get(usize::from(symbol / 64))
        && bits >> (symbol % 64) & 1 == 1
    {
        symbols = rest;
    }
    symbols.is_empty() && text.len().is_multiple_of(4)
}
