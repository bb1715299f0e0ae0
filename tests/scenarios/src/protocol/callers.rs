use crate::harness::*;
use serde_json::{Value, json};

scenarios!(
    a_key_is_required,
    a_missing_secret_fails_closed,
    anothers_task_looks_like_a_missing_one,
    anonymous_callers_hold_only_what_their_ids_open,
);

async fn a_key_is_required(world: World) {
    let stranger = world.anonymous("/keyed");
    for header in ["", "Bearer wrong", "Bearer ", "Basic alice-key", "alice-key"] {
        let refusal =
            stranger.header("Authorization", header).refused("ListTasks", json!({})).await;
        assert_eq!((refusal.status, &*refusal.reason), (401, "UNAUTHENTICATED"), "{header}");
        assert!(refusal.headers.get("WWW-Authenticate").unwrap().starts_with("Bearer"));
    }
    assert_eq!(stranger.header("Authorization", "bearer  alice-key").count().await, 0);
}

async fn a_missing_secret_fails_closed(world: World) {
    world
        .alice("/unset-secret")
        .refused("ListTasks", json!({}))
        .await
        .is("INTERNAL_ERROR", "UNSET_KEY");
}

async fn anothers_task_looks_like_a_missing_one(world: World) {
    let alice = world.alice("/keyed");
    let task = alice.send("ask").await;
    let (id, missing) = (task["id"].as_str().unwrap(), format!("t1-0-{}", "0".repeat(32)));
    for other in [world.bob("/keyed"), world.alice("/probe"), world.anonymous("/open")] {
        for operation in ["GetTask", "CancelTask", "SubscribeToTask"] {
            let foreign = other.refused(operation, json!({ "id": id })).await.body.to_string();
            let absent = other.refused(operation, json!({ "id": missing })).await.body.to_string();
            assert_eq!(foreign.replace(id, &missing), absent);
        }
        let answer = other.message_with("mine", "taskId", &task["id"]);
        other.refused("SendMessage", answer).await.is("TASK_NOT_FOUND", id);
        assert_eq!(other.count().await, 0);
    }
    assert_eq!(alice.get(&task).await, task);
}

async fn anonymous_callers_hold_only_what_their_ids_open(world: World) {
    let agent = world.anonymous("/open-probe");
    let made = agent.send("first").await;
    let remembered = async |context: Value| {
        agent.send_params(agent.message_with("secret", "contextId", &context)).await;
        let seen = agent.send_params(agent.message_with("context", "contextId", &context)).await;
        let listed = agent.call("ListTasks", json!({ "contextId": context })).await;
        (
            seen["artifacts"][0]["parts"][0]["data"].as_array().unwrap().len(),
            listed["totalSize"].clone(),
        )
    };
    assert_eq!(remembered(made["contextId"].clone()).await, (2, json!(3)));
    assert_eq!(remembered(agent.uuid().into()).await, (1, json!(2)));
    assert_eq!(remembered("chat-1".into()).await, (0, json!(0)));
    assert_eq!(agent.count().await, 0);

    let shared = world.anonymous("/tck");
    shared.send("hi").await;
    assert_eq!(shared.count().await, 1);
}
