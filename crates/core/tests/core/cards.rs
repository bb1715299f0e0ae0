//! Cards of every version and spelling become one 1.0 card.

use crate::support::{assert_says, bytes, written};
use a2a_edge_core::wire::read_card;
use serde_json::{Value, json};

fn card(given: Value) -> Value {
    written(&read_card(&bytes(&given)).unwrap())
}

fn interface(url: &str, binding: &str, version: &str) -> Value {
    json!({ "url": url, "protocolBinding": binding, "protocolVersion": version })
}

#[test]
fn a_card_of_version_0_3() {
    let given = json!({
        "name": "Old", "description": "Aged", "version": "2", "protocolVersion": "0.3.0",
        "url": "/rest", "preferredTransport": "HTTP+JSON",
        "additionalInterfaces": [
            { "url": "/rest", "transport": "HTTP+JSON" },
            { "url": "/rpc", "transport": "JSONRPC" },
        ],
        "capabilities": { "streaming": true, "stateTransitionHistory": false },
        "supportsAuthenticatedExtendedCard": true,
        "securitySchemes": { "oauth": { "type": "http", "scheme": "bearer" } },
        "security": [{ "oauth": ["read"] }],
        "skills": [{ "id": "s", "name": "S", "description": "D", "security": [{ "oauth": [] }] }],
    });
    let expected = json!({
        "name": "Old", "description": "Aged", "version": "2",
        "supportedInterfaces": [interface("/rest", "HTTP+JSON", "0.3.0"), interface("/rpc", "JSONRPC", "0.3.0")],
        "capabilities": { "streaming": true, "extendedAgentCard": true },
        "defaultInputModes": [], "defaultOutputModes": [],
        "securitySchemes": { "oauth": { "httpAuthSecurityScheme": { "scheme": "bearer" } } },
        "securityRequirements": [{ "schemes": { "oauth": { "list": ["read"] } } }],
        "skills": [{
            "id": "s", "name": "S", "description": "D", "tags": [],
            "securityRequirements": [{ "schemes": { "oauth": {} } }],
        }],
    });
    assert_eq!(card(given), expected);
}

#[test]
fn a_top_level_url_counts_only_where_no_interface_is_listed() {
    let (old, new) = (interface("/old", "JSONRPC", "0.3"), interface("/new", "JSONRPC", "1.0"));
    for (listed, expected) in [(Value::Null, &old), (json!([]), &old), (json!([new]), &new)] {
        let card = card(json!({ "url": "/old", "supportedInterfaces": listed }));
        assert_eq!(card["supportedInterfaces"], json!([expected]));
    }
}

#[test]
fn the_1_0_capability_outranks_its_older_names() {
    let given = json!({ "supportsExtendedAgentCard": true, "capabilities": { "extendedAgentCard": false } });
    assert_eq!(card(given)["capabilities"], json!({ "extendedAgentCard": false }));
}

#[test]
fn open_api_schemes_become_their_1_0_form() {
    let flow = json!({ "tokenUrl": "/token", "scopes": { "read_all": "Read" } });
    for (given, expected) in [
        (
            json!({ "type": "apiKey", "in": "HEADER", "name": "X-Key" }),
            json!({ "apiKeySecurityScheme": { "location": "header", "name": "X-Key" } }),
        ),
        (
            json!({ "type": "oauth2", "flows": { "password": flow, "client_credentials": flow } }),
            json!({ "oauth2SecurityScheme": { "flows": { "clientCredentials": flow } } }),
        ),
        (
            json!({ "type": "openIdConnect", "openIdConnectUrl": "/openid" }),
            json!({ "openIdConnectSecurityScheme": { "openIdConnectUrl": "/openid" } }),
        ),
        (json!({ "type": "mutualTLS" }), json!({ "mtlsSecurityScheme": {} })),
    ] {
        assert_eq!(
            card(json!({ "securitySchemes": { "s": given } }))["securitySchemes"]["s"],
            expected
        );
    }
}

#[test]
fn a_scheme_that_cannot_be_read_is_kept() {
    let schemes = json!({ "a": { "type": "passkey" }, "b": { "type": "apiKey", "in": "body" }, "c": "Bearer" });
    assert_eq!(card(json!({ "securitySchemes": schemes }))["securitySchemes"], schemes);
}

#[test]
fn a_requirement_never_looks_absent() {
    let expected = json!([{ "schemes": { "key": { "list": ["read"] } } }]);
    for given in [
        json!({ "security_requirements": expected }),
        json!({ "securityRequirements": [{ "key": ["read"] }] }),
        json!({ "securityRequirements": [{ "schemes": { "key": ["read"] } }] }),
        json!({ "securityRequirements": expected[0] }),
        json!({ "security": expected }),
        json!({ "security": { "key": ["read"] } }),
        json!({ "securityRequirements": [], "security": [{ "key": ["read"] }] }),
        json!({ "securityRequirements": expected, "security": [{ "older": [] }] }),
    ] {
        assert_eq!(card(given.clone())["securityRequirements"], expected, "{given}");
    }
    for name in ["securityRequirements", "security", "securitySchemes"] {
        assert_says(&read_card(&bytes(&json!({ name: "bearer" }))).unwrap_err(), "security");
    }
}

#[test]
fn the_authentication_of_the_first_cards_becomes_schemes() {
    let read = card(json!({ "authentication": { "schemes": ["Bearer", "ApiKey"] } }));
    let schemes = json!({
        "Bearer": { "httpAuthSecurityScheme": { "scheme": "Bearer" } },
        "ApiKey": { "authentication": "ApiKey" },
    });
    assert_eq!(read["securitySchemes"], schemes);
    assert_eq!(
        read["securityRequirements"],
        json!([{ "schemes": { "Bearer": {} } }, { "schemes": { "ApiKey": {} } }])
    );
    assert_eq!(card(json!({ "authentication": { "schemes": ["public"] } })), card(json!({})));
}

#[test]
fn a_careless_description_leaves_the_card_usable() {
    for (name, given, expected) in [
        ("skills", Value::Null, json!([])),
        ("version", json!(2), json!("2")),
        ("description", json!({ "en": "Hello" }), json!("")),
        ("provider", json!("Acme"), json!({ "organization": "Acme", "url": "" })),
        ("defaultInputModes", json!("text/plain"), json!(["text/plain"])),
        ("capabilities", json!(["search"]), json!({})),
        (
            "skills",
            json!(["search", { "id": 1, "tags": "a", "examples": [{ "input": "x" }] }]),
            json!([{ "id": "1", "name": "", "description": "", "tags": ["a"] }]),
        ),
    ] {
        assert_eq!(card(json!({ name: given }))[name], expected);
    }
}

#[test]
fn a_broken_interface_is_named() {
    let error = read_card(br#"{"supportedInterfaces":[{"url":7}]}"#).unwrap_err();
    assert_says(&error, "supportedInterfaces[0].url must be a string");
}
