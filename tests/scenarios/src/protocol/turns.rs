use crate::harness::*;
use serde_json::{Value, json};

scenarios!(
    a_paused_task_takes_an_answer,
    a_stream_closes_at_a_pause,
    a_message_for_a_working_task_waits_its_turn,
    a_follow_up_must_fit_its_task,
    an_agent_reads_its_context,
    an_agent_reads_referenced_tasks_across_shards,
    an_agent_sees_the_request,
);

fn finding(task: &Value) -> &Value {
    &task["artifacts"].as_array().unwrap().last().unwrap()["parts"][0]["data"]
}

async fn a_paused_task_takes_an_answer(world: World) {
    let agent = world.anonymous("/open");
    for (command, pause) in [("ask", "INPUT_REQUIRED"), ("auth", "AUTH_REQUIRED")] {
        let paused = agent.send(command).await;
        assert_eq!(state(&paused), pause);
        assert_eq!(paused["status"]["message"]["role"], "ROLE_AGENT");
        let done = agent.answer(&paused, "fail").await;
        assert_eq!((&done["id"], &done["contextId"]), (&paused["id"], &paused["contextId"]));
        assert_eq!((state(&done), artifact_texts(&done)), ("COMPLETED", vec!["fail".into()]));
    }
}

async fn a_stream_closes_at_a_pause(world: World) {
    let agent = world.anonymous("/open");
    for (command, pause) in [("ask", "INPUT_REQUIRED"), ("auth", "AUTH_REQUIRED")] {
        let mut events = agent.stream(command).await;
        let task = events.task().await;
        assert_eq!(events.briefly().await, format!("U(WORKING) U({pause})"));
        let answer = agent.message_with("blue", "taskId", &task["id"]);
        let events = agent.open("SendStreamingMessage", answer).await;
        assert_eq!(events.briefly().await, "T(WORKING) A(blue.) U(COMPLETED)");
    }
}

async fn a_message_for_a_working_task_waits_its_turn(world: World) {
    let agent = world.alice("/keyed");
    let task = agent.start("chunks 3 800 1").await;
    agent.send_params(Peer::immediately(agent.message_with("second", "taskId", &task["id"]))).await;
    let done = agent.answer(&task, "third").await;
    assert_eq!(state(&done), "COMPLETED");
    assert_eq!(artifact_texts(&done), ["012", "second", "third"]);
    assert_eq!(history_texts(&done), ["chunks 3 800 1", "second", "third"]);
}

async fn a_follow_up_must_fit_its_task(world: World) {
    let agent = world.alice("/keyed");
    let paused = agent.send("ask").await;
    let mut elsewhere = agent.message_with("blue", "taskId", &paused["id"]);
    elsewhere["message"]["contextId"] = "another".into();
    agent.refused("SendMessage", elsewhere).await.is("INVALID_PARAMS", "message.contextId");
    assert_eq!(agent.get(&paused).await, paused);

    let done = agent.answer(&paused, "blue").await;
    let late = agent.message_with("red", "taskId", &done["id"]);
    agent.refused("SendMessage", late).await.is("UNSUPPORTED_OPERATION", "COMPLETED");
    assert_eq!(agent.get(&done).await, done);
}

async fn an_agent_reads_its_context(world: World) {
    let agent = world.alice("/sharded");
    let first = agent.send("first").await;
    for context in [first["contextId"].clone(), json!("a trip to Lisbon")] {
        let second = agent.send_params(agent.message_with("second", "contextId", &context)).await;
        assert_eq!(second["contextId"], context);
        agent.send("elsewhere").await;
        let seen = agent.send_params(agent.message_with("context", "contextId", &context)).await;
        let earlier = [&first, &second].into_iter().filter(|task| task["contextId"] == context);
        assert_eq!(*finding(&seen), json!(earlier.collect::<Vec<_>>()));
    }
}

async fn an_agent_reads_referenced_tasks_across_shards(world: World) {
    let agent = world.alice("/sharded");
    let mut ids = Vec::new();
    for _ in 0..12 {
        ids.push(agent.send("done").await["id"].take());
    }
    let foreign = [world.bob("/sharded").send("done").await["id"].take(), json!("nonsense")];
    let references = json!([&ids[..], &foreign].concat());
    let seen =
        agent.send_params(agent.message_with("references", "referenceTaskIds", &references)).await;
    assert_eq!(*finding(&seen), json!(ids));
}

async fn an_agent_sees_the_request(world: World) {
    let agent = world.alice("/probe");
    let mut params = agent.message("request");
    params["configuration"] = json!({ "acceptedOutputModes": ["text/html"] });
    params["metadata"] = json!({ "trace": 1 });
    let seen = agent.send_params(params).await;
    assert_eq!(*finding(&seen), json!(["alice", ["text/html"], { "trace": 1 }]));
    assert_eq!(*finding(&agent.send("history").await), json!(["history"]));
}
