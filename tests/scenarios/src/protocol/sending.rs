use crate::harness::*;
use serde_json::json;

scenarios!(
    a_blocking_send_gives_the_finished_task,
    every_kind_of_part_comes_back_unchanged,
    an_immediate_send_gives_a_running_task,
    a_direct_reply_makes_no_task,
    an_agents_error_stays_in_the_log,
    history_is_trimmed_only_in_the_reply,
    cancel_stops_the_run_and_keeps_its_output,
    an_unknown_task_is_not_found,
);

async fn a_blocking_send_gives_the_finished_task(world: World) {
    let agent = world.anonymous("/open");
    let task = agent.send("chunks 3 5 2").await;
    assert_eq!(state(&task), "COMPLETED");
    assert_eq!(artifact_texts(&task), ["0 1 2 "]);
    assert!(task["status"]["timestamp"].as_str().unwrap().ends_with('Z'));
    let sent = &task["history"][0];
    assert_eq!((&sent["taskId"], &sent["contextId"]), (&task["id"], &task["contextId"]));
    assert_eq!(agent.get(&task).await, task);

    let task = agent.send("steps 2 5").await;
    let names: Vec<_> =
        task["artifacts"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["step-0", "step-1"]);
    assert_eq!(state(&agent.send("reject").await), "REJECTED");
}

async fn every_kind_of_part_comes_back_unchanged(world: World) {
    let agent = world.anonymous("/open");
    let parts = json!([
        { "text": "日本語\t\"quoted\"\r\n\u{0}\u{2028}🦀", "metadata": { "parts": [] } },
        { "raw": "AP8+/w==", "filename": "../ü.bin", "mediaType": "application/x-anything" },
        { "url": "https://files.example/a?b=c" },
        { "data": { "list": [1, 2.5, null, "x"], "empty": {} } },
        { "data": null },
        { "text": "" },
    ]);
    let task = agent.send_params(agent.message_with("", "parts", &parts)).await;
    assert_eq!(task["artifacts"][0]["parts"], parts);
    assert_eq!(agent.get(&task).await["history"][0]["parts"], parts);
}

async fn an_immediate_send_gives_a_running_task(world: World) {
    let agent = world.anonymous("/open");
    let task = agent.start("chunks 2 200 1").await;
    assert_eq!(state(&task), "WORKING");
    assert_eq!(artifact_texts(&agent.settled(&task).await), ["01"]);
}

async fn a_direct_reply_makes_no_task(world: World) {
    let agent = world.alice("/keyed");
    for params in [agent.message("reply hi"), Peer::immediately(agent.message("reply hi"))] {
        let reply = agent.call("SendMessage", params).await;
        assert_eq!(brief(&reply), "M(hi)");
        assert_eq!(reply["message"]["role"], "ROLE_AGENT");
        assert!(reply["message"]["contextId"].is_string() && reply["message"]["taskId"].is_null());
    }
    assert_eq!(agent.stream("reply hi").await.briefly().await, "M(hi)");
    assert_eq!(agent.count().await, 0);
}

async fn an_agents_error_stays_in_the_log(world: World) {
    let task = world.anonymous("/open").send("fail").await;
    assert_eq!(state(&task), "FAILED");
    assert_eq!(status_text(&task), "The agent failed while working on this task.");
    assert!(!task.to_string().contains("scripted failure"));
}

async fn history_is_trimmed_only_in_the_reply(world: World) {
    let agent = world.alice("/keyed");
    let asked = agent.send("ask").await;
    let mut answer = agent.message_with("blue", "taskId", &asked["id"]);
    answer["configuration"] = json!({ "historyLength": 0 });
    assert!(agent.send_params(answer).await.get("history").is_none());

    let get = async |length: u32| {
        agent.call("GetTask", json!({ "id": asked["id"], "historyLength": length })).await
    };
    assert!(get(0).await.get("history").is_none());
    assert_eq!(history_texts(&get(1).await), ["blue"]);
    assert_eq!(history_texts(&agent.get(&asked).await), ["ask", &status_text(&asked), "blue"]);
    let negative = json!({ "id": asked["id"], "historyLength": -1 });
    agent.refused("GetTask", negative).await.is("INVALID_PARAMS", "historyLength");
}

async fn cancel_stops_the_run_and_keeps_its_output(world: World) {
    let agent = world.anonymous("/open");
    let mut events = agent.stream("chunks 10000 20 1").await;
    let task = events.task().await;
    events.skip_past("A(+1)").await;
    let canceled = agent.cancel(&task).await.unwrap();
    assert_eq!(state(&canceled), "CANCELED");
    assert!(artifact_texts(&canceled)[0].starts_with("01"));
    assert!(events.briefly().await.ends_with("U(CANCELED)"));
    world.sleep(0.2).await;
    assert_eq!(agent.cancel(&task).await.unwrap(), canceled);

    let paused = agent.send("ask").await;
    assert_eq!(state(&agent.cancel(&paused).await.unwrap()), "CANCELED");
    for command in ["done", "fail", "reject"] {
        let ended = agent.send(command).await;
        agent.cancel(&ended).await.unwrap_err().is("TASK_NOT_CANCELABLE", state(&ended));
        assert_eq!(agent.get(&ended).await, ended);
    }
}

async fn an_unknown_task_is_not_found(world: World) {
    let agent = world.anonymous("/open");
    let random = "0123456789abcdef0123456789abcdef";
    for id in ["nonsense".into(), format!("t1-3-{random}"), format!("t1-16-{random}")] {
        for operation in ["GetTask", "CancelTask", "SubscribeToTask"] {
            let refusal = agent.refused(operation, json!({ "id": id })).await;
            refusal.is("TASK_NOT_FOUND", &id);
            let (status, code) = if world.is_json_rpc() { (200, -32001) } else { (404, 404) };
            assert_eq!((refusal.status, &refusal.body["error"]["code"]), (status, &json!(code)));
        }
        let follow_up = agent.message_with("hi", "taskId", &json!(id));
        agent.refused("SendMessage", follow_up).await.is("TASK_NOT_FOUND", &id);
    }
}
