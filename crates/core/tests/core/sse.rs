use crate::generate::{for_seeds, pick};
use a2a_edge_core::wire::sse::{Decoder, EVENT_END, EVENT_START, HEARTBEAT};
use a2a_edge_core::{Error, ErrorKind};
use fastrand::Rng;

/// Each event's name and data.
type Events = Vec<(String, String)>;

pub fn decode<'a>(
    limit: usize,
    chunks: impl IntoIterator<Item = &'a [u8]>,
) -> Result<Events, Error> {
    let (mut decoder, mut events) = (Decoder::new(limit), Vec::new());
    for mut chunk in chunks {
        while let Some(event) = decoder.next(&mut chunk)? {
            events.push((event.name, event.data));
        }
        assert!(chunk.is_empty());
    }
    Ok(events)
}

fn data_of(stream: &[u8]) -> Vec<String> {
    decode(1000, [stream]).unwrap().into_iter().map(|(_, data)| data).collect()
}

/// Writes a stream with every liberty that the grammar allows, and gives the events that it holds.
pub fn random_stream(rng: &mut Rng) -> (String, Events) {
    const NOISE: &[&str] = &[":", ": data: no", "id: 7", "retry: 10", "Data: no", "data : no", "é"];
    const PIECES: &[&str] = &["{}", " ", ":", "data:", "é", "日本", "🦀", "\u{feff}", "\u{2028}"];
    let (mut lines, mut events) = (Vec::new(), Vec::new());
    for _ in 0..rng.usize(1..6) {
        let (mut name, mut data) = (String::new(), Vec::new());
        for _ in 0..rng.usize(..5) {
            let value: String = (0..rng.usize(..4)).map(|_| pick(rng, PIECES)).collect();
            let separator = match value.chars().next() {
                None => pick(rng, &["", ":", ": "]),
                Some(' ') => ": ",
                Some(_) => pick(rng, &[":", ": "]),
            };
            match rng.u8(..5) {
                0 => lines.push(pick(rng, NOISE).into()),
                1 => {
                    lines.push(format!("event{separator}{value}"));
                    name = value;
                }
                _ => {
                    lines.push(format!("data{separator}{value}"));
                    data.push(value);
                }
            }
        }
        lines.push(String::new());
        events.extend((!data.is_empty()).then(|| (name, data.join("\n"))));
    }
    let mut stream = String::from(pick(rng, &["", "\u{feff}"]));
    for line in lines {
        stream.push_str(&line);
        // After a carriage return, a line feed would end the same line.
        let endings =
            if stream.ends_with('\r') { &["\r", "\r\n"][..] } else { &["\n", "\r", "\r\n"] };
        stream.push_str(pick(rng, endings));
    }
    stream.push_str(pick(rng, &["", "data: cut", "data: cut\n"]));
    (stream, events)
}

#[test]
fn any_stream_split_at_any_byte_gives_the_same_events() {
    for_seeds(300, |rng| {
        let (text, events) = random_stream(rng);
        let (stream, events) = (text.as_bytes(), Ok(events));
        for at in 0..=stream.len() {
            let (head, tail) = stream.split_at(at);
            assert_eq!(decode(1000, [head, &[], tail]), events, "{text:?} split at {at}");
        }
        for size in [1, 2, 3, 7] {
            assert_eq!(decode(1000, stream.chunks(size)), events, "{text:?} in {size}s");
        }
    });
}

#[test]
fn what_a_server_writes_reads_back() {
    let stream = [HEARTBEAT, EVENT_START, "{}", EVENT_END, HEARTBEAT].concat();
    assert_eq!(data_of(stream.as_bytes()), ["{}"]);
}

#[test]
fn a_carriage_return_dispatches_without_waiting_for_more() {
    assert_eq!(data_of(b"data: now\r\r"), ["now"]);
}

#[test]
fn only_the_first_byte_order_mark_is_dropped() {
    assert_eq!(data_of("\u{feff}data: 1\n\n\u{feff}data: 2\n\n".as_bytes()), ["1"]);
}

#[test]
fn bytes_that_are_not_utf8_are_replaced() {
    assert_eq!(data_of(b"data: a\xFFb\n\n"), ["a\u{fffd}b"]);
}

#[test]
fn the_limit_bounds_each_event_and_not_the_stream() {
    let small_events = "data: 0123456789\n\n".repeat(50);
    assert_eq!(decode(20, [small_events.as_bytes()]).unwrap().len(), 50);
    for endless in ["x".repeat(21), "data: x\n".repeat(20)] {
        for size in [1, 5, 1000] {
            let error = decode(20, endless.as_bytes().chunks(size)).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::TooLarge);
        }
    }
}
