//! Requests of both versions on both JSON bindings. The first line is `METHOD /path?query`.
#![no_main]

use a2a_edge_core::wire::{self, Binding, Call, JsonLimits, json_rpc, rest, v0_3};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (line, body) = input.split_at(input.iter().position(|byte| *byte == b'\n').unwrap_or(0));
    let line = String::from_utf8_lossy(line);
    let (method, target) = line.split_once(' ').unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let limits = JsonLimits::default();
    let old = v0_3::Translator::new;
    let calls = [
        json_rpc::decode(body, limits).1,
        rest::decode(method, path, query, body, limits),
        old(Binding::JsonRpc).read_json_rpc(body, limits),
        old(Binding::HttpJson).read_rest(method, path, query, body, limits),
    ];
    for call in calls.into_iter().flatten() {
        // The front hands a call to its object in this way.
        assert_eq!(Call::from_json(call.operation(), &wire::to_json(&call)).as_ref(), Ok(&call));
        if let Ok(request) = v0_3::encode(Binding::JsonRpc, "", &call, 1) {
            let mut deeper = limits;
            deeper.depth += 10;
            old(Binding::JsonRpc).read_json_rpc(&request.body, deeper).expect("our own request");
        }
    }
});
