use crate::harness::*;
use futures::future::join_all;
use serde_json::json;

scenarios!(
    a_repeated_message_runs_once,
    a_repeated_answer_is_given_once,
    a_repeated_message_gets_the_same_direct_reply,
    other_content_or_another_caller_is_a_new_message,
    anonymous_repeats_need_a_uuid,
    detection_can_be_switched_off,
);

async fn a_repeated_message_runs_once(world: World) {
    let agent = world.alice("/sharded");
    let params = agent.message_with("chunks 3 50 1", "messageId", &json!("m1"));
    let twins = join_all((0..5).map(|_| agent.send_params(params.clone()))).await;
    assert_eq!(artifact_texts(&twins[0]), ["012"]);
    assert!(twins.iter().all(|twin| *twin == twins[0]));
    let mut events = agent.open("SendStreamingMessage", params).await;
    assert_eq!(events.task().await, twins[0]);
    assert_eq!(events.briefly().await, "");
    assert_eq!(agent.count().await, 1);
}

async fn a_repeated_answer_is_given_once(world: World) {
    let agent = world.alice("/keyed");
    let answer = agent.message_with("blue", "taskId", &agent.send("ask").await["id"]);
    let done = agent.send_params(answer.clone()).await;
    assert_eq!(agent.send_params(answer).await, done);
}

async fn a_repeated_message_gets_the_same_direct_reply(world: World) {
    let agent = world.alice("/probe");
    let params = agent.message("slow-reply");
    let twins = join_all((0..3).map(|_| agent.call("SendMessage", params.clone()))).await;
    let later = agent.call("SendMessage", params).await;
    assert_eq!(brief(&later), "M(at last)");
    assert!(twins.iter().all(|twin| *twin == later));
}

async fn other_content_or_another_caller_is_a_new_message(world: World) {
    let (alice, bob) = (world.alice("/keyed"), world.bob("/keyed"));
    let with_one_id = |text| alice.message_with(text, "messageId", &json!("m1"));
    let first = alice.send_params(with_one_id("one")).await;
    assert_eq!(artifact_texts(&alice.send_params(with_one_id("two")).await), ["two"]);
    assert_ne!(bob.send_params(with_one_id("one")).await["id"], first["id"]);
    assert_eq!(alice.send_params(with_one_id("one")).await, first);
}

async fn repeats_share_a_task(agent: &Peer, id: &str) -> bool {
    let params = agent.message_with("hi", "messageId", &json!(id));
    agent.send_params(params.clone()).await["id"] == agent.send_params(params).await["id"]
}

async fn anonymous_repeats_need_a_uuid(world: World) {
    let agent = world.anonymous("/open");
    assert!(repeats_share_a_task(&agent, &agent.uuid()).await);
    assert!(!repeats_share_a_task(&agent, "1").await);
}

async fn detection_can_be_switched_off(world: World) {
    let agent = world.anonymous("/tck");
    assert!(!repeats_share_a_task(&agent, &agent.uuid()).await);
}
