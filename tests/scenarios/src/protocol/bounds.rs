//! Limits hold on every way in and out.

use crate::harness::*;
use serde_json::{Value, json};

scenarios!(
    output_is_held_to_the_json_depth,
    a_direct_reply_is_held_to_the_task_limit,
    a_full_object_takes_no_follow_up,
    half_a_character_in_a_request_is_replaced,
    interleaved_and_many_artifacts_read_back_whole,
);

async fn output_is_held_to_the_json_depth(world: World) {
    let agent = world.alice("/edge");
    for way in ["write", "progress", "outcome", "reply"] {
        let fitting = agent.call("SendMessage", agent.message(&format!("deep 60 {way}"))).await;
        assert!(fitting.to_string().contains(&r#"{"d":"#.repeat(60)), "{way}");
        let failed = agent.send(&format!("deep 100 {way}")).await;
        assert_eq!(state(&failed), "FAILED", "{way}");
        assert!(status_text(&failed).contains("more than 64 levels"), "{failed}");
    }
    assert_eq!(state(&agent.send("deep 125 write").await), "FAILED");
    let listed = agent.call("ListTasks", json!({ "includeArtifacts": true })).await;
    assert_eq!(listed["tasks"].as_array().unwrap().len(), 8);
}

async fn a_direct_reply_is_held_to_the_task_limit(world: World) {
    let agent = world.alice("/edge-tight");
    let reply = agent.call("SendMessage", agent.message("long-reply 390000")).await;
    assert_eq!(reply["message"]["parts"][0]["text"].as_str().unwrap().len(), 390_000);
    let failed = agent.send("long-reply 410000").await;
    assert_eq!(status_text(&failed), "The reply is past its limit of 400000 bytes.");
}

async fn a_full_object_takes_no_follow_up(world: World) {
    let agent = world.alice("/edge-tight");
    let mut paused = Vec::new();
    for _ in 0..8 {
        paused.push(agent.send("late 0 ask").await);
    }
    let mut taken = 0;
    for task in &paused {
        match agent
            .try_call(
                "SendMessage",
                agent.message_with(&"x".repeat(300_000), "taskId", &task["id"]),
            )
            .await
        {
            Ok(_) => taken += 1,
            Err(refusal) => refusal.is("RESOURCE_EXHAUSTED", "storage quota"),
        }
    }
    assert_eq!(taken, 4);
    let config = json!({ "taskId": paused[7]["id"], "url": "https://hooks.example" });
    agent
        .refused("CreateTaskPushNotificationConfig", config)
        .await
        .is("RESOURCE_EXHAUSTED", "quota");
    assert_eq!(state(&agent.cancel(&paused[7]).await.unwrap()), "CANCELED");
}

async fn half_a_character_in_a_request_is_replaced(world: World) {
    let agent = world.alice("/edge");
    let mut request = agent.request("SendMessage", agent.message("abHALF"));
    request.body = String::from_utf8(request.body).unwrap().replace("HALF", r"\ud83d").into();
    assert!(
        json_body(agent.fetch(request).await).await.to_string().contains("own turn: ab\u{fffd}")
    );
}

async fn interleaved_and_many_artifacts_read_back_whole(world: World) {
    let agent = world.alice("/edge");
    let parts = |task: &Value| -> Vec<_> {
        let artifacts = task["artifacts"].as_array().unwrap().iter();
        artifacts.map(|artifact| artifact["parts"].as_array().unwrap().len()).collect()
    };
    assert_eq!(parts(&agent.send("weave 600 4").await), [300, 300]);
    assert_eq!(parts(&agent.send("weave 600 900").await), [300, 300]);
    assert_eq!(parts(&agent.send("many 2000").await), [1; 2000]);
}
