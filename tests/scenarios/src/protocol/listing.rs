use crate::harness::*;
use futures::future::join_all;
use serde_json::{Value, json};

scenarios!(
    an_empty_list_has_every_member,
    pages_give_each_task_once_newest_first,
    filters_combine,
    artifacts_and_history_are_listed_on_request,
    bad_list_parameters_are_named,
);

fn ids(tasks: &[Value]) -> Vec<&Value> {
    tasks.iter().map(|task| &task["id"]).collect()
}

async fn list(agent: &Peer, params: Value) -> Vec<Value> {
    let page = agent.call("ListTasks", params).await;
    assert_eq!(page["totalSize"], page["tasks"].as_array().unwrap().len());
    page["tasks"].as_array().unwrap().clone()
}

async fn an_empty_list_has_every_member(world: World) {
    let empty = json!({ "tasks": [], "nextPageToken": "", "pageSize": 50, "totalSize": 0 });
    assert_eq!(world.alice("/keyed").call("ListTasks", json!({})).await, empty);
    assert_eq!(world.anonymous("/open").call("ListTasks", json!({})).await, empty);
}

/// In memory the clock stands still, so all eleven have one timestamp.
async fn pages_give_each_task_once_newest_first(world: World) {
    for agent in [world.alice("/keyed"), world.alice("/sharded")] {
        let made = join_all((0..11).map(|_| agent.send("done"))).await;
        let (mut listed, mut token) = (Vec::new(), json!(""));
        for size in [2, 2, 2, 2, 2, 1] {
            let page = agent.call("ListTasks", json!({ "pageSize": 2, "pageToken": token })).await;
            let tasks = page["tasks"].as_array().unwrap();
            assert_eq!(
                (tasks.len(), &page["totalSize"], &page["pageSize"]),
                (size, &json!(11), &json!(2))
            );
            listed.extend(tasks.clone());
            token = page["nextPageToken"].clone();
            assert_eq!(token == "", size == 1);
        }
        assert!(ids(&made).iter().all(|id| ids(&listed).contains(id)));
        let times = listed.iter().rev().map(|task| task["status"]["timestamp"].as_str());
        assert!(times.is_sorted());
    }
}

async fn filters_combine(world: World) {
    let agent = world.alice("/sharded");
    let mut tasks = Vec::new();
    for (command, context) in [("done", "a"), ("ask", "a"), ("ask", "b"), ("done", "b")] {
        tasks.insert(
            0,
            agent.send_params(agent.message_with(command, "contextId", &json!(context))).await,
        );
        world.sleep(0.01).await;
    }
    let since = &tasks[1]["status"]["timestamp"];
    let paused = "TASK_STATE_INPUT_REQUIRED";
    for (filter, wanted) in [
        (json!({}), vec![0, 1, 2, 3]),
        (json!({ "contextId": "a" }), vec![2, 3]),
        (json!({ "contextId": "unknown" }), vec![]),
        (json!({ "status": paused }), vec![1, 2]),
        (json!({ "statusTimestampAfter": since }), vec![0, 1]),
        (json!({ "status_timestamp_after": "2000-01-01T02:00:00+02:00" }), vec![0, 1, 2, 3]),
        (json!({ "contextId": "b", "status": paused, "statusTimestampAfter": since }), vec![1]),
    ] {
        let wanted: Vec<_> = wanted.into_iter().map(|index: usize| &tasks[index]["id"]).collect();
        assert_eq!(ids(&list(&agent, filter.clone()).await), wanted, "{filter}");
    }
    agent.answer(&tasks[2], "now the newest").await;
    assert_eq!(list(&agent, json!({})).await[0]["id"], tasks[2]["id"]);
    agent.start("chunks 2 60000 1").await;
    agent.send("fail").await;
    assert_eq!(list(&agent, json!({})).await.len(), 6);
    for (status, count) in
        [("WORKING", 1), ("INPUT_REQUIRED", 1), ("COMPLETED", 3), ("FAILED", 1), ("CANCELED", 0)]
    {
        assert_eq!(
            list(&agent, json!({ "status": format!("TASK_STATE_{status}") })).await.len(),
            count
        );
    }
}

async fn artifacts_and_history_are_listed_on_request(world: World) {
    let agent = world.alice("/keyed");
    let task = agent.send("hello").await;
    assert!(list(&agent, json!({})).await[0].get("artifacts").is_none());
    assert_eq!(list(&agent, json!({ "includeArtifacts": true })).await, [task]);
    assert!(list(&agent, json!({ "historyLength": 0 })).await[0].get("history").is_none());
}

async fn bad_list_parameters_are_named(world: World) {
    let (alice, bob) = (world.alice("/keyed"), world.bob("/keyed"));
    join_all((0..2).map(|_| bob.send("done"))).await;
    let bobs_token = bob.call("ListTasks", json!({ "pageSize": 1 })).await["nextPageToken"].take();
    for (field, value) in [
        ("pageToken", json!("forged")),
        ("pageToken", bobs_token),
        ("pageSize", json!(101)),
        ("pageSize", json!(-1)),
        ("status", json!("BUSY")),
        ("statusTimestampAfter", json!("yesterday")),
    ] {
        alice.refused("ListTasks", json!({ field: value })).await.is("INVALID_PARAMS", field);
    }
}
