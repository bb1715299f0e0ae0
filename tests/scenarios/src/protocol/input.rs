use crate::harness::*;
use serde_json::{Value, json};

scenarios!(
    other_spellings_give_the_clean_result,
    a_bad_message_is_named_and_stores_nothing,
    a_broken_request_gets_its_own_error,
    a_media_type_that_the_card_lacks_is_refused,
);

async fn other_spellings_give_the_clean_result(world: World) {
    let agent = world.anonymous("/open");
    let message = |parts: Value| json!({ "message": { "messageId": "m", "role": "ROLE_USER", "parts": parts } });
    let (text, link) = (json!([{ "text": "hi" }]), json!([{ "url": "https://files.example/a" }]));
    let bytes = json!([{ "raw": "+/8=", "mediaType": "image/png" }]);
    for (params, parts) in [
        (
            json!({ "message": { "message_id": "m", "role": 1, "parts": text, "taskId": null, "x": 1 } }),
            &text,
        ),
        (
            json!({ "message": { "messageId": "m", "role": "user", "parts": text, "contextId": "" } }),
            &text,
        ),
        (message(json!([{ "kind": "text", "text": "hi", "raw": null, "data": null }])), &text),
        (message(json!([{ "raw": "-_8", "media_type": "image/png" }])), &bytes),
        (message(json!([{ "file": { "bytes": "+/8=", "mimeType": "image/png" } }])), &bytes),
        (message(json!([{ "file": { "url": "https://files.example/a" } }])), &link),
        (message(json!([{ "kind": "file", "file": { "uri": "https://files.example/a" } }])), &link),
    ] {
        assert_eq!(
            agent.send_params(params.clone()).await["artifacts"][0]["parts"],
            *parts,
            "{params}"
        );
    }
    let task = agent.send("hi").await;
    let trimmed = agent.call("GetTask", json!({ "id": task["id"], "history_length": "0" })).await;
    assert!(trimmed.get("history").is_none());
    if world.is_json_rpc() {
        assert_eq!(agent.call("GetTask", json!({ "taskId": task["id"] })).await, task);
    }
}

async fn a_bad_message_is_named_and_stores_nothing(world: World) {
    let agent = world.alice("/keyed");
    let with = |field, value: Value| agent.message_with("hi", field, &value);
    let too_many: Vec<_> = (0..101).map(|number| number.to_string()).collect();
    for (params, cause) in [
        (with("messageId", Value::Null), "message.messageId"),
        (with("messageId", "m".repeat(2000).into()), "message.messageId"),
        (with("role", "ROLE_BOSS".into()), "message.role"),
        (with("parts", json!([])), "message.parts"),
        (with("parts", json!("hi")), "message.parts"),
        (with("parts", json!([{ "text": "a" }, {}])), "message.parts[1]"),
        (with("parts", json!([{ "file": {} }])), "message.parts[0]"),
        (
            with("parts", json!([{ "text": "a", "url": "https://files.example" }])),
            "message.parts[0]",
        ),
        (with("parts", json!([{ "raw": "not base64!" }])), "message.parts[0].raw"),
        (with("contextId", format!("c1-9-{}", "0".repeat(32)).into()), "message.contextId"),
        (with("referenceTaskIds", too_many.into()), "message.referenceTaskIds"),
        (json!({ "request": agent.message("hi") }), "message"),
        (agent.message("hi")["message"].take(), "message"),
        (json!({}), "message"),
    ] {
        let refusal = agent.refused("SendMessage", params).await;
        refusal.is("INVALID_PARAMS", cause);
        assert_eq!(refusal.body["error"]["code"], if world.is_json_rpc() { -32602 } else { 400 });
    }
    assert_eq!(agent.count().await, 0);
}

async fn a_broken_request_gets_its_own_error(world: World) {
    let agent = world.anonymous("/open");
    let path = if world.is_json_rpc() { "/a2a" } else { "/a2a/message:send" };
    let deep = format!(r#"{{"id":7,"metadata":{}{}}}"#, "[".repeat(64), "]".repeat(64));
    let post =
        async |body: &str| Refusal::read(agent.fetch(agent.raw("POST", path, body)).await).await;
    assert!(post(&deep).await.message.contains("64"));
    let unknown = agent.refused("SendMassage", json!({})).await;
    for (refusal, reason, code, id) in [
        (post(r#"{"jsonrpc":"#).await, "PARSE_ERROR", -32700, Value::Null),
        (post("[1]").await, "INVALID_REQUEST", -32600, Value::Null),
        (unknown, "METHOD_NOT_FOUND", -32601, json!(7)),
    ] {
        assert_eq!(refusal.reason, reason);
        if world.is_json_rpc() {
            assert_eq!(
                (&refusal.body["error"]["code"], refusal.body.get("id")),
                (&json!(code), Some(&id))
            );
        }
    }
    if world.is_json_rpc() {
        let refusal = post(r#"{"jsonrpc":"2.0","id":"mine"}"#).await;
        assert_eq!(
            (&refusal.body["error"]["code"], &refusal.body["id"]),
            (&json!(-32600), &json!("mine"))
        );
    }
}

async fn a_media_type_that_the_card_lacks_is_refused(world: World) {
    let agent = world.anonymous("/tck");
    let typed = |media_type| {
        agent.message_with("", "parts", &json!([{ "raw": "AA==", "mediaType": media_type }]))
    };
    agent
        .refused("SendMessage", typed("audio/ogg"))
        .await
        .is("CONTENT_TYPE_NOT_SUPPORTED", "audio/ogg");
    assert_eq!(agent.count().await, 0);
    assert_eq!(state(&agent.send_params(typed("Image/PNG; name=a")).await), "COMPLETED");
}
