//! Protobuf, frames and trailers, as a request and as a response. The first byte picks the method.
#![no_main]

use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::grpc_web::{self, ReplyReader, Translator};
use a2a_edge_core::wire::{self, GRPC_SERVICE_PATH, JsonLimits, Operation};

fn response(operation: Operation, body: &[u8], piece_size: usize) -> Vec<u8> {
    let headers = Headers::default().with("Content-Type", "application/grpc-web");
    let mut reader = ReplyReader::new(operation, &headers, 1 << 20).expect("it is gRPC-Web");
    let mut output: Vec<u8> =
        body.chunks(piece_size).flat_map(|piece| reader.push(piece)).collect();
    output.extend(reader.finish().unwrap_or_default());
    output
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, bytes)) = input.split_first() else { return };
    let operation = Operation::ALL[usize::from(*choice) % Operation::ALL.len()];
    let path = [GRPC_SERVICE_PATH, operation.name()].concat();
    let server = |media_type| Translator::new(&path, media_type).expect("it is gRPC-Web");
    let limits = JsonLimits::default();
    let _ = server("application/grpc-web-text").read(bytes, limits);
    assert_eq!(response(operation, bytes, 3), response(operation, bytes, usize::MAX));

    // A fuzzer seldom gets a frame's length right.
    let frame = |flags| [&[flags], &(bytes.len() as u32).to_be_bytes()[..], bytes].concat();
    response(operation, &[frame(0), frame(0x80)].concat(), usize::MAX);
    if let Ok(call) = server("application/grpc-web").read(&frame(0), limits) {
        let written =
            grpc_web::write_request(operation, &wire::to_json(&call)).expect("a valid call");
        assert_eq!(server("application/grpc-web").read(&written, limits), Ok(call));
    }
});
