use crate::support::{assert_says, rest_call};
use a2a_edge_core::wire::{self, JsonLimits, json_rpc};
use a2a_edge_core::{Error, ErrorKind};

/// A cancel on each binding, with `value` in its metadata: three levels down on JSON-RPC, two on HTTP+JSON.
fn cancels(value: &str) -> [Result<(), Error>; 2] {
    let params = format!(r#"{{"id":"t","metadata":{{"key":{value}}}}}"#);
    let request = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"CancelTask","params":{params}}}"#);
    [
        json_rpc::decode(request.as_bytes(), JsonLimits::default()).1.map(drop),
        rest_call("POST /tasks/t:cancel", params.as_bytes()).map(drop),
    ]
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn sixty_four_levels_pass_and_more_do_not() {
    assert_eq!(cancels(&nested(61)).map(|outcome| outcome.is_ok()), [true, true]);
    assert_eq!(cancels(&nested(62)).map(|outcome| outcome.is_ok()), [false, true]);
    for error in
        [63, 100_000].into_iter().flat_map(|depth| cancels(&nested(depth))).map(Result::unwrap_err)
    {
        assert_eq!(error.kind(), ErrorKind::InvalidRequest);
        assert_says(&error, "more than 64 levels");
    }
}

#[test]
fn too_many_values_are_refused() {
    let zeros = |count| format!("[{}0]", "0,".repeat(count));
    assert_eq!(cancels(&zeros(199_000)), [Ok(()), Ok(())]);
    for error in cancels(&zeros(200_000)).map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert_says(&error, "more than 200000 values");
    }
}

#[test]
fn strings_neither_count_nor_hide_what_follows() {
    assert_eq!(cancels(&format!(r#""\"{}""#, "[{,".repeat(100_000))), [Ok(()), Ok(())]);
    for outcome in cancels(&format!(r#"["]]]\\",{}]"#, nested(63))) {
        assert_says(&outcome.unwrap_err(), "levels");
    }
}

#[test]
fn the_limits_can_be_changed() {
    let mut limits = JsonLimits::default();
    limits.depth = 2;
    let request = br#"{"jsonrpc":"2.0","id":1,"method":"ListTasks","params":{"a":[]}}"#;
    assert_says(&json_rpc::decode(request, limits).1.unwrap_err(), "more than 2 levels");
}

#[test]
fn a_deep_reply_is_an_error_and_not_a_stack_overflow() {
    let deep = format!(r#"{{"name":{}}}"#, nested(100_000));
    assert_eq!(wire::read_card(deep.as_bytes()).unwrap_err().kind(), ErrorKind::Parse);
}
