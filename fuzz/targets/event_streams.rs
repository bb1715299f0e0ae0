//! A stream gives the same events wherever it is split. The first byte is the size of its pieces.
#![no_main]

use a2a_edge_core::wire::sse::{Decoder, Event};

fn events(stream: &[u8], piece_size: usize) -> Vec<Event> {
    let (mut decoder, mut events) = (Decoder::new(usize::MAX), Vec::new());
    for mut piece in stream.chunks(piece_size) {
        while let Some(event) = decoder.next(&mut piece).expect("there is no limit") {
            events.push(event);
        }
    }
    events
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((size, stream)) = input.split_first() else { return };
    assert_eq!(events(stream, usize::from(size % 16) + 1), events(stream, usize::MAX));
});
