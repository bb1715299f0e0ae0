use crate::harness::*;
use serde_json::json;

scenarios!(
    the_card_names_its_own_address_and_is_cacheable,
    versions_are_negotiated,
    routes_are_served_in_each_spelling,
    media_types_follow_the_request,
    every_answer_has_cors_headers,
    cookies_are_only_for_listed_origins,
);

const CARD: &str = "/.well-known/agent-card.json";

async fn the_card_names_its_own_address_and_is_cacheable(world: World) {
    let agent = world.anonymous("/keyed");
    let response = agent.fetch(agent.raw("GET", CARD, "")).await;
    let headers = response.headers.clone();
    assert!(headers.get("Cache-Control").unwrap().contains("max-age="));
    assert!(headers.get("Last-Modified").unwrap().ends_with("GMT"));
    let card = json_body(response).await;
    let url = format!("{}/keyed/a2a", world.origin);
    for (index, binding) in ["JSONRPC", "HTTP+JSON"].into_iter().enumerate() {
        let interface = json!({ "url": url, "protocolBinding": binding, "protocolVersion": "1.0" });
        assert_eq!(card["supportedInterfaces"][index], interface);
    }
    assert_eq!(card["securitySchemes"]["bearer"]["httpAuthSecurityScheme"]["scheme"], "Bearer");
    assert_eq!(card["capabilities"]["streaming"], true);

    let cached = agent.header("If-None-Match", headers.get("ETag").unwrap());
    assert_eq!(agent.fetch(cached.raw("GET", CARD, "")).await.status, 304);
    assert_eq!(agent.fetch(world.anonymous("/nobody").raw("GET", CARD, "")).await.status, 404);
}

async fn versions_are_negotiated(world: World) {
    let agent = world.anonymous("/open");
    for version in ["1.0", "1.0.1", ""] {
        assert_eq!(state(&agent.header("A2A-Version", version).send("hi").await), "COMPLETED");
    }
    let future = agent.header("A2A-Version", "9.0");
    future.refused("ListTasks", json!({})).await.is("VERSION_NOT_SUPPORTED", "1.0");
    let mut request = agent.header("A2A-Version", "").request("SendMessage", agent.message("hi"));
    request.url += "?A2A-Version=9.0";
    Refusal::read(agent.fetch(request).await).await.is("VERSION_NOT_SUPPORTED", "9.0");
}

async fn routes_are_served_in_each_spelling(world: World) {
    let agent = world.anonymous("/open");
    let mut request = agent.request("SendMessage", agent.message("hi"));
    request.url += "/";
    assert!(
        json_body(agent.fetch(request).await).await.to_string().contains("TASK_STATE_COMPLETED")
    );
    if world.is_json_rpc() {
        return;
    }
    let task = agent.send("ask").await;
    let path = |verb| format!("/a2a/tasks/{}:{verb}", task["id"].as_str().unwrap());
    for method in ["GET", "POST"] {
        let response = agent.fetch(agent.raw(method, &path("subscribe"), "")).await;
        assert_eq!(Events::of(world.clone(), response).await.task().await, task);
    }
    assert_eq!(
        state(&json_body(agent.fetch(agent.raw("POST", &path("cancel"), "")).await).await),
        "CANCELED"
    );
}

async fn media_types_follow_the_request(world: World) {
    let agent = world.anonymous("/open");
    let (plain, a2a) = ("application/json", "application/a2a+json");
    for (sent, accept, answered) in [(a2a, "", a2a), (plain, "", plain), (plain, a2a, a2a)] {
        let caller = agent.header("Content-Type", sent).header("Accept", accept);
        let response = agent.fetch(caller.request("SendMessage", agent.message("hi"))).await;
        let wanted = if world.is_json_rpc() { plain } else { answered };
        assert_eq!((response.status, response.headers.media_type().unwrap()), (200, wanted.into()));
    }
    let refusal = agent
        .header("Content-Type", "text/plain")
        .refused("SendMessage", agent.message("hi"))
        .await;
    refusal.is("CONTENT_TYPE_NOT_SUPPORTED", "text/plain");
    assert_eq!(refusal.status, if world.is_json_rpc() { 200 } else { 415 });
}

async fn every_answer_has_cors_headers(world: World) {
    let alice = world.alice("/keyed").header("Origin", "https://page.example");
    let preflight = alice.fetch(alice.header("Authorization", "").raw("OPTIONS", "/a2a", "")).await;
    assert_eq!(preflight.status, 204);
    let allowed = preflight.headers.get("Access-Control-Allow-Headers").unwrap();
    assert!(
        ["A2A-Version", "A2A-Extensions", "Authorization"]
            .iter()
            .all(|name| allowed.contains(name))
    );
    for request in [
        alice.raw("GET", CARD, ""),
        alice.request("ListTasks", json!({})),
        alice.request("SendStreamingMessage", alice.message("hi")),
        alice.request("GetTask", json!({ "id": "nonsense" })),
        alice.header("Authorization", "").request("ListTasks", json!({})),
    ] {
        let headers = alice.fetch(request).await.headers;
        assert_eq!(headers.get("Access-Control-Allow-Origin"), Some("*"));
        assert_eq!(headers.get("Access-Control-Allow-Credentials"), None);
    }
}

async fn cookies_are_only_for_listed_origins(world: World) {
    for (origin, is_listed) in [("https://app.example", true), ("https://app.example.org", false)] {
        let agent = world.anonymous("/plain").header("Origin", origin);
        let headers = agent.fetch(agent.request("ListTasks", json!({}))).await.headers;
        assert_eq!(headers.get("Access-Control-Allow-Origin"), is_listed.then_some(origin));
        assert_eq!(headers.get("Access-Control-Allow-Credentials"), is_listed.then_some("true"));
        assert_eq!(headers.get("Vary"), Some("Origin"));
    }
}
