//! A browser holds trees, read by the small JSON reader, where Rust holds typed values, read by
//! `serde_json`. Both go through one normaliser and one reducer, and must agree to the byte.

use crate::generate::{self, for_seeds, pick};
use crate::mutated_input::{attempts, damage, damage_bytes};
use crate::round_trips::respell;
use crate::support::bytes;
use a2a_edge_core::wire::form::{Form, Owned, Tree, Typed};
use a2a_edge_core::wire::{self, Binding, Call, Codec, Event, Host, Model, Native, Node};
use a2a_edge_core::wire::{Operation, TreeCall, Version, text};
use a2a_edge_core::*;
use fastrand::Rng;
use serde_json::{Value, json};

/// As much of a browser's host as is not JavaScript.
struct SmallReader;

impl Host for SmallReader {
    fn parse<'a>(&self, json: &'a [u8]) -> Result<Node<'a>, Error> {
        let read = text::read(json, |number| number.parse().unwrap());
        read.ok_or_else(|| Native.parse(json).expect_err("serde_json reads it"))
    }

    fn write_float(&self, number: f64) -> String {
        Native.write_float(number)
    }

    fn rewrite_time(&self, text: &str) -> Option<String> {
        Native.rewrite_time(text)
    }

    fn encode_base64(&self, bytes: &[u8]) -> String {
        Native.encode_base64(bytes)
    }

    fn decode_base64(&self, text: &str) -> Result<Vec<u8>, String> {
        Native.decode_base64(text)
    }
}

fn codecs(version: Version) -> [Codec; 2] {
    let hosts: [&dyn Host; 2] = [&Native, &SmallReader];
    hosts.map(|host| Codec::new(host, Binding::HttpJson, version))
}

fn json_of<F: Form, T: Model>(value: &Owned<F, T>) -> String {
    let mut json = String::new();
    value.view().write(&SmallReader, &mut json);
    json
}

fn json_of_event<F: Form>(event: Event<F>) -> String {
    let mut json = String::new();
    event.write(&SmallReader, &mut json);
    json
}

/// The value in other spellings, or damaged.
fn disturbed(rng: &mut Rng, value: Value) -> Vec<u8> {
    if rng.bool() { bytes(&respell(rng, &value)) } else { damage(rng, value) }
}

fn replies_agree<T: Model>(operation: Operation, generator: fn(&mut Rng) -> Value) {
    attempts(|rng| {
        let reply = generator(rng);
        let body = disturbed(rng, reply);
        let [native, small] = codecs(pick(rng, Version::ALL));
        let typed = native.read_reply::<Typed, T>(operation, 200, &body).map(|it| json_of(&it));
        let tree = small.read_reply::<Tree, T>(operation, 200, &body).map(|it| json_of(&it));
        assert_eq!(tree, typed);
        typed.is_ok()
    });
}

#[test]
fn replies_read_the_same_in_both_forms() {
    replies_agree::<Task>(Operation::GetTask, generate::task);
    let configs = Operation::ListTaskPushNotificationConfigs;
    replies_agree::<ListTaskPushNotificationConfigsResponse>(configs, generate::push_config_page);
}

#[test]
fn cards_read_the_same_in_both_forms() {
    replies_agree::<AgentCard>(Operation::GetExtendedAgentCard, generate::card);
}

#[test]
fn events_read_the_same_in_both_forms() {
    attempts(|rng| {
        let event = generate::event(rng);
        let data = disturbed(rng, event);
        let [native, small] = codecs(pick(rng, Version::ALL));
        let typed = native.read_event::<Typed>(&data).map(|event| event.map(json_of_event));
        assert_eq!(small.read_event::<Tree>(&data).map(|event| event.map(json_of_event)), typed);
        matches!(typed, Ok(Some(_)))
    });
}

#[test]
fn calls_read_the_same_in_both_forms() {
    attempts(|rng| {
        let operation = pick(rng, Operation::ALL);
        let params = generate::params(rng, operation);
        let params = disturbed(rng, params);
        let typed = Call::from_json(operation, &params).map(|mut call| {
            call.set_tenant(Some("t".into()));
            TreeCall::from_typed(&call).unwrap()
        });
        let tree = SmallReader.parse(&params).and_then(|params| {
            let mut call = TreeCall::read(&SmallReader, operation, params)?;
            call.set_tenant("t");
            Ok(call)
        });
        assert_eq!(tree, typed);
        typed.is_ok()
    });
}

#[test]
fn events_fold_the_same_in_both_forms() {
    let [native, small] = codecs(Version::V1_0);
    for_seeds(100, |rng| {
        let first = br#"{"statusUpdate":{"taskId":"t","contextId":"c","status":{"state":2}}}"#;
        let mut typed = Task::implied_by(&serde_json::from_slice(first).unwrap()).unwrap();
        let mut tree = small.read_event::<Tree>(first).unwrap().unwrap().implied_task().unwrap();
        for _ in 0..15 {
            let data = bytes(&crate::reducer::event(rng));
            for _ in 0..pick(rng, &[1, 1, 2]) {
                let change = typed.apply(native.read_event(&data).unwrap().unwrap().into());
                assert_eq!(tree.edit().apply(&small.read_event(&data).unwrap().unwrap()), change);
                assert_eq!(json_of(&tree).into_bytes(), wire::to_json(&typed));
            }
        }
    });
}

#[test]
fn the_small_reader_and_writer_match_serde_json() {
    const ODDITIES: &[&str] = &[
        "-0",
        "0e0",
        "01",
        "1.",
        "1E+2",
        "-9223372036854775808",
        "-9223372036854775809",
        "18446744073709551616",
        r#""\ud83d\ude00\u00E9\/\b\f\u001f\u007f""#,
        r#""\ude00""#,
        "\u{feff} [1 , {\"a\" :\t[]}]\r\n",
        "[1,]",
        r#"{"a":1,}"#,
        r#"{"b":1,"a":2,"b":3}"#,
    ];
    attempts(|rng| {
        let value = json!([generate::any_json(rng), generate::string(rng).repeat(3)]);
        let json = if rng.bool() { bytes(&value) } else { pick(rng, ODDITIES).into() };
        let json = damage_bytes(rng, json);
        let tree = SmallReader.parse(&json);
        assert_eq!(tree, Native.parse(&json));
        let Ok(tree) = tree else { return false };
        let written = text::to_string(&SmallReader, &tree.clone().into_sorted());
        assert_eq!(written, tree.into_value().to_string());
        true
    });
}

#[test]
fn the_small_reader_gives_each_fraction_its_nearest_double() {
    for_seeds(20_000, |rng| {
        let decimals = String::from_iter((0..rng.usize(1..20)).map(|_| rng.digit(10)));
        let whole = rng.u64(..) >> rng.u32(..64);
        let json = format!("{}{whole}.{decimals}", pick(rng, &["", "-"]));
        let read = SmallReader.parse(json.as_bytes()).unwrap().into_value();
        assert_eq!(read.as_f64().map(f64::to_bits), json.parse().ok().map(f64::to_bits), "{json}");
    });
}

#[test]
fn both_readers_stop_at_the_same_depth() {
    let nested = |depth| ["[".repeat(depth), "]".repeat(depth)].concat();
    let is_read = |depth| SmallReader.parse(nested(depth).as_bytes()).is_ok();
    assert_eq!([127, 128, 100_000].map(is_read), [true, false, false]);
}
