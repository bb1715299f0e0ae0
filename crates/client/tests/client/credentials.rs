//! Credentials stay on the origin that the caller chose.

use crate::agent::{ORIGIN, card, on_both_bindings, task, task_id};
use crate::discovery::{assert_discovery_error, card_for, connect_with};
use crate::network::Answer;
use a2a_edge_client::{Builder, Error};
use a2a_edge_core::TaskState;

fn with_token(builder: Builder) -> Builder {
    builder.bearer("secret")
}

#[test]
fn a_card_is_asked_for_without_credentials_first() {
    let (client, network) =
        connect_with(with_token, ORIGIN, [Answer::page(401, ""), card_for("/rpc")]);
    assert!(client.is_ok());
    let requests = network.requests();
    let sent: Vec<_> =
        requests.iter().map(|request| request.headers.get("Authorization")).collect();
    assert_eq!(sent, [None, Some("Bearer secret")]);
    assert_eq!(requests[0].url, requests[1].url);
}

#[test]
fn a_card_cannot_send_credentials_to_another_origin() {
    for endpoint in [
        "https://other.example",
        "//other.example",
        "http://agent.example",
        "https://agent.example:8443",
        "https://agent.example.other.example",
        "https://agent.example@other.example",
    ] {
        let connect = |configure: fn(Builder) -> Builder| {
            connect_with(configure, ORIGIN, [card_for(endpoint)]).0
        };
        assert_discovery_error(connect(with_token), "trusted");
        assert_discovery_error(connect(|builder| builder.header("X-Key", "secret")), "trusted");
        assert!(connect(|builder| builder).is_ok(), "with no credentials, {endpoint} is usable");
    }
}

#[test]
fn a_redirect_does_not_make_an_origin_trusted() {
    let moved = Answer::Redirected("https://other.example/card.json", card_for("/rpc").into());
    assert_discovery_error(connect_with(with_token, ORIGIN, [moved]).0, "trusted");
}

#[test]
fn an_untrusted_interface_is_passed_over_and_a_trusted_one_is_used() {
    let offers = card(&[("JSONRPC", "1.0", "https://api.example/rpc"), ("JSONRPC", "1.0", "/rpc")]);
    for (trusted, chosen) in [
        ("https://other.example", "https://agent.example/rpc"),
        ("https://API.example:443/", "https://api.example/rpc"),
    ] {
        let configure = |builder| with_token(builder).trust_origin(trusted);
        let client =
            connect_with(configure, ORIGIN, [Answer::json(200, offers.clone())]).0.unwrap();
        assert_eq!(client.interface().url, chosen);
    }
}

#[test]
fn a_header_that_fetch_would_forward_turns_redirects_off() {
    on_both_bindings(|agent| {
        for name in ["Authorization", "X-Key"] {
            let answer = agent.stored(task(TaskState::Working, ""));
            let client = agent.client_with(|builder| builder.header(name, "secret"), [answer]);
            agent.network.run(client.get_task(task_id())).unwrap();
        }
        let follows: Vec<_> =
            agent.network.requests().iter().map(|request| request.follow_redirects).collect();
        assert_eq!(follows, [true, false]);
    });
}

#[test]
fn a_header_that_cannot_be_sent_is_refused_without_showing_its_value() {
    for (name, value) in [("X-Key", "secret\r\nHost: x"), ("X-Key", "secret€"), ("X Key", "secret")]
    {
        let error =
            connect_with(|builder| builder.header(name, value), ORIGIN, []).0.err().unwrap();
        assert!(matches!(&error, Error::Input(input) if input.field() == Some(name)), "{error:?}");
        assert!(!format!("{error:?}").contains("secret"));
    }
}
