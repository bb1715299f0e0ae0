//! Finding a card, and choosing one of its interfaces.

use crate::agent::{ORIGIN, card};
use crate::network::{Answer, Network};
use a2a_edge_client::{Binding, Builder, Client, Error};
use serde_json::{Value, json};

pub fn connect_with(
    configure: impl FnOnce(Builder) -> Builder,
    url: &str,
    answers: impl IntoIterator<Item = Answer>,
) -> (Result<Client, Error>, Network) {
    let network = Network::default();
    network.script(answers);
    (network.run(configure(Client::builder(network.clone())).connect(url)), network)
}

/// The endpoint chosen under `path`, and the paths that were asked for.
fn connect(
    path: &str,
    answers: impl IntoIterator<Item = Answer>,
) -> (Result<String, Error>, Vec<String>) {
    let (client, network) = connect_with(|builder| builder, &format!("{ORIGIN}{path}"), answers);
    let paths = network.urls().iter().map(|url| url.replace(ORIGIN, "")).collect();
    (client.map(|client| client.interface().url.replace(ORIGIN, "")), paths)
}

pub fn card_for(endpoint: &str) -> Answer {
    Answer::json(200, card(&[("JSONRPC", "1.0", endpoint)]))
}

fn missing() -> Answer {
    Answer::page(404, "Not found")
}

#[track_caller]
pub fn assert_discovery_error<T>(outcome: Result<T, Error>, words: &str) {
    let error = outcome.err().unwrap();
    assert!(error.code() == "DISCOVERY" && error.to_string().contains(words), "{error:?}");
}

#[test]
fn the_card_is_under_the_base_url_or_at_it() {
    for (given, asked) in [
        ("", "/.well-known/agent-card.json"),
        ("/", "/.well-known/agent-card.json"),
        ("/hotels", "/hotels/.well-known/agent-card.json"),
        ("/hotels/?key=k#top", "/hotels/.well-known/agent-card.json?key=k"),
        ("/.well-known/agent-card.json", "/.well-known/agent-card.json"),
        ("/cards/hotels.json", "/cards/hotels.json"),
    ] {
        assert_eq!(connect(given, [card_for("/rpc")]), (Ok("/rpc".into()), vec![asked.into()]));
    }
}

#[test]
fn the_older_path_and_then_the_url_itself_are_tried_after_any_miss() {
    let misses: [fn() -> Answer; 4] = [
        missing,
        || Answer::Unreachable,
        || Answer::page(200, "<h1>Our app</h1>"),
        || Answer::json(200, json!({ "status": "ok" })),
    ];
    for miss in misses {
        let (endpoint, paths) = connect("", [miss(), card_for("/rpc")]);
        assert_eq!((endpoint, &*paths[1]), (Ok("/rpc".into()), "/.well-known/agent.json"));
        let (endpoint, paths) = connect("/card", [miss(), miss(), card_for("/rpc")]);
        assert_eq!((endpoint, &*paths[2]), (Ok("/rpc".into()), "/card"));
    }
}

#[test]
fn the_origins_card_counts_only_if_it_names_the_address() {
    let at_origin =
        |endpoint| connect("/rpc", [missing(), missing(), missing(), card_for(endpoint)]).0;
    assert_eq!(at_origin("/rpc/"), Ok("/rpc/".into()));
    assert_discovery_error(at_origin("/another-agent"), "/rpc/.well-known/agent-card.json");
}

#[test]
fn an_endpoint_under_a_path_finds_the_card_above_it() {
    let under = |address, endpoint| {
        connect(address, [missing(), missing(), missing(), card_for(endpoint), missing()])
    };
    let (endpoint, paths) = under("/open/a2a", "/open/a2a");
    assert_eq!(
        (endpoint, &*paths[3]),
        (Ok("/open/a2a".into()), "/open/.well-known/agent-card.json")
    );
    assert_eq!(under("/open/rest/message:send", "/open/rest").0, Ok("/open/rest".into()));
    assert_discovery_error(
        under("/open/typo", "/open/a2a").0,
        "an agent at https://agent.example/open",
    );
}

#[test]
fn an_interface_that_ends_in_the_send_route_is_not_doubled() {
    for (version, url, base) in [
        ("1.0", "/v1/message:send", "/v1"),
        ("1.0", "/a2a/message:stream/?key=1", "/a2a?key=1"),
        ("0.3", "/a2a/v1/message:send", "/a2a"),
    ] {
        assert_eq!(choose(None, card(&[("HTTP+JSON", version, url)])), Ok(base.into()));
    }
    assert_eq!(
        choose(None, card(&[("JSONRPC", "1.0", "/message:send")])),
        Ok("/message:send".into())
    );
}

#[test]
fn a_relative_endpoint_resolves_against_where_the_card_was_found() {
    assert_eq!(connect("/a/b", [card_for("../rpc")]).0, Ok("/a/b/rpc".into()));
    let moved = Answer::Redirected("https://new.example/v2/card.json", card_for("rpc").into());
    assert_eq!(connect("", [moved]).0, Ok("https://new.example/v2/rpc".into()));
}

#[test]
fn a_failure_keeps_its_cause() {
    let failing = |answer: fn() -> Answer| connect("", [answer(), missing(), missing()]).0;
    assert_discovery_error(failing(missing), "No agent card at https://agent.example/.well-known/");
    assert_discovery_error(failing(|| Answer::page(200, "<h1>Our app</h1>")), "Our app");
    assert_eq!(failing(|| Answer::page(401, "")).unwrap_err().code(), "UNAUTHENTICATED");
    assert_eq!(failing(|| Answer::Unreachable).unwrap_err().code(), "NETWORK");
    assert_eq!(connect("", [Answer::Never]).0.unwrap_err().code(), "TIMEOUT");
}

#[test]
fn an_address_that_is_not_http_is_refused_unsent() {
    for url in ["", "agent.example", "localhost:8787", "ftp://agent.example", "/agent"] {
        let error = connect_with(|builder| builder, url, []).0.err().unwrap();
        assert!(matches!(&error, Error::Input(input) if input.field() == Some("url")), "{error:?}");
    }
}

fn choose(binding: Option<Binding>, card: Value) -> Result<String, Error> {
    let configure = |builder: Builder| binding.into_iter().fold(builder, Builder::binding);
    let client = connect_with(configure, ORIGIN, [Answer::json(200, card)]).0?;
    Ok(client.interface().url.replace(ORIGIN, ""))
}

#[test]
fn the_first_usable_interface_is_chosen_unless_a_binding_is_asked_for() {
    let offers = card(&[
        ("GRPC", "1.0", "/grpc"),
        ("JSONRPC", "0.3", "/old"),
        ("JSONRPC", "1.0", "wss://agent.example"),
        ("JSONRPC", "1.0", ""),
        ("HTTP+JSON", "1.0.1", "/rest"),
        ("json-rpc", "", "/rpc"),
    ]);
    assert_eq!(choose(None, offers.clone()), Ok("/rest".into()));
    assert_eq!(choose(Some(Binding::JsonRpc), offers), Ok("/rpc".into()));
}

#[test]
fn a_mixture_of_versions_is_one_1_0_card() {
    let mixture = json!({
        "name": "Mixed", "url": "/rpc", "protocolVersion": "1.0", "skills": null,
        "security_schemes": { "key": { "type": "apiKey", "in": "header", "name": "X-Key" } },
        "security": [{ "key": [] }],
    });
    let client = connect_with(|builder| builder, ORIGIN, [Answer::json(200, mixture)]).0.unwrap();
    assert_eq!(client.interface().url, "https://agent.example/rpc");
    let card = json!(client.card());
    assert_eq!(card["securitySchemes"]["key"]["apiKeySecurityScheme"]["name"], "X-Key");
    assert_eq!(card["securityRequirements"], json!([{ "schemes": { "key": {} } }]));
}

#[test]
fn a_card_with_no_usable_endpoint_says_why() {
    for (binding, card, words) in [
        (None, card(&[]), "no usable endpoint: it lists none"),
        (None, card(&[("GRPC", "1.0", "/grpc")]), "GRPC 1.0 at /grpc: this client speaks JSONRPC"),
        (None, card(&[("JSONRPC", "9.0", "/rpc")]), "this client speaks A2A 1.0"),
        (
            Some(Binding::HttpJson),
            card(&[("JSONRPC", "1.0", "/rpc")]),
            "another binding was asked for",
        ),
    ] {
        assert_discovery_error(choose(binding, card), words);
    }
}
