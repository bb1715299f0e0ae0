//! The small types, and the values that they exclude.

use a2a_edge_core::http::{Body, Headers};
use a2a_edge_core::wire::{self, Binding};
use a2a_edge_core::{Id, PageSize, Parts, TaskState, Timestamp};
use futures::{FutureExt, StreamExt, stream};

#[test]
fn invalid_values_cannot_be_made() {
    assert_eq!(Id::new(""), None);
    assert_eq!(Parts::new(Vec::new()), None);
    assert_eq!(
        [0, 1, 100, 101].map(|size| PageSize::new(size).is_some()),
        [false, true, true, false]
    );
    assert_eq!([0, 9].map(TaskState::from_number), [None, None]);
}

#[test]
fn each_state_is_active_paused_or_terminal() {
    use TaskState::*;
    let those = |test: fn(TaskState) -> bool| -> Vec<_> {
        TaskState::ALL.iter().copied().filter(|state| test(*state)).collect()
    };
    assert_eq!(those(TaskState::is_active), [Submitted, Working]);
    assert_eq!(those(TaskState::is_paused), [InputRequired, AuthRequired]);
    assert_eq!(those(TaskState::is_terminal), [Completed, Failed, Canceled, Rejected]);
}

#[test]
fn uuids_are_version_4_and_the_guessable_ones_do_not_count() {
    assert_eq!(Id::uuid(u128::MAX).as_str(), "ffffffff-ffff-4fff-bfff-ffffffffffff");
    let is_uuid = |id: &str| Id::new(id).unwrap().is_uuid();
    assert!(is_uuid("9B2F0C1E5D3A4F6B8C7D1E2F3A4B5C6D") && Id::uuid(1).is_uuid());
    assert!(!is_uuid("message-1") && !is_uuid("00000000-0000-0000-0000-000000000000"));
}

#[test]
fn times_are_written_in_utc_with_milliseconds() {
    let time = Timestamp::parse("2026-01-31T11:30:00+02:00").unwrap();
    assert_eq!(time.to_string(), "2026-01-31T09:30:00.000Z");
    assert_eq!(time.to_http_date(), "Sat, 31 Jan 2026 09:30:00 GMT");
    assert_eq!(Timestamp::from_unix_millis(0).to_http_date(), "Thu, 01 Jan 1970 00:00:00 GMT");
    assert_eq!(Timestamp::from_unix_millis(time.unix_millis()), time);
}

#[test]
fn times_stay_in_the_range_of_protobuf() {
    assert_eq!(Timestamp::from_unix_millis(i64::MIN).to_string(), "0001-01-01T00:00:00.000Z");
    assert_eq!(Timestamp::from_unix_millis(i64::MAX).to_string(), "9999-12-31T23:59:59.999Z");
    assert_eq!(Timestamp::parse("0001-01-01T00:00:00+01:00"), None);
}

#[test]
fn the_patch_number_of_a_version_never_counts() {
    let is_1_0 = |name| wire::Version::from_name(name) == Some(wire::Version::V1_0);
    assert!(["1.0", "1.0.1", "1", " v1.0 "].into_iter().all(is_1_0));
    assert!(!["", "0.3", "1.1", "9.0", "10.0", "1.01"].into_iter().any(is_1_0));
}

#[test]
fn bindings_are_known_by_their_usual_spellings() {
    assert_eq!(["JSONRPC", "json-rpc"].map(Binding::from_name), [Some(Binding::JsonRpc); 2]);
    assert_eq!(
        ["HTTP+JSON", "http_json", "REST"].map(Binding::from_name),
        [Some(Binding::HttpJson); 3]
    );
    assert_eq!(Binding::from_name("GRPC"), None);
}

#[test]
fn header_names_have_no_case() {
    let headers =
        Headers::default().with("content-type", "a/b").with("Content-Type", "Text/HTML; q=1");
    assert_eq!((headers.iter().count(), headers.media_type().as_deref()), (1, Some("text/html")));
}

#[test]
fn reading_a_body_stops_at_the_limit() {
    let read = |chunks, limit| {
        let body = stream::repeat(Ok(b"ab".to_vec())).take(chunks);
        Body::Chunks(body.boxed_local()).read(limit).now_or_never().unwrap().unwrap()
    };
    assert_eq!(read(2, 4), Some(b"abab".to_vec()));
    assert_eq!((read(2, 3), read(usize::MAX, 100)), (None, None));
}
