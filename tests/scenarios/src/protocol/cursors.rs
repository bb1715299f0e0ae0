//! Going on from an event's id.

use crate::harness::*;
use serde_json::{Value, json};

scenarios!(a_stream_goes_on_after_any_event, a_bad_cursor_gets_a_snapshot);

async fn after(agent: &Peer, task: &Value, id: &str) -> Events {
    agent.header("Last-Event-ID", id).subscribe(task).await
}

/// Each event of a send, with its id.
async fn with_ids(agent: &Peer, command: &str) -> Vec<(String, Value)> {
    let (mut events, mut all) = (agent.stream(command).await, Vec::new());
    while let Some(event) = events.next().await {
        all.push((events.last_id.clone().unwrap(), event));
    }
    all
}

async fn a_stream_goes_on_after_any_event(world: World) {
    for (mount, command) in
        [("/keyed", "chunks 6 0 1"), ("/edge", "say file"), ("/edge", "options")]
    {
        let agent = world.alice(mount);
        let all = with_ids(&agent, command).await;
        for (sent, (id, _)) in all.iter().enumerate().take(all.len() - 1) {
            let rest: Vec<_> = all[sent + 1..].iter().map(|(_, event)| event.clone()).collect();
            assert_eq!(after(&agent, &all[0].1["task"], id).await.rest().await, rest);
        }
    }

    let agent = world.alice("/edge");
    let all = with_ids(&agent, "late 0 ask").await;
    let task = &all[0].1["task"];
    let waiting = after(&agent, task, &all.last().unwrap().0).await;
    agent.answer(task, "no").await;
    assert_eq!(waiting.briefly().await, "U(WORKING) A(answer: no) A(answer: no.) U(COMPLETED)");
}

async fn a_bad_cursor_gets_a_snapshot(world: World) {
    let agent = world.alice("/keyed");
    let (all, other) =
        (with_ids(&agent, "chunks 4 0 1").await, with_ids(&agent, "chunks 4 0 1").await);
    let task = agent.get(&all[0].1["task"]).await;
    let (tag, place) = all[1].0.split_once('.').unwrap();
    let record: usize = place.split_once('.').unwrap().0.parse().unwrap();
    let made_up = [(record + 1, 0), (record, 1), (record, 99_999), (0, 0), (usize::MAX, 0)];
    let made_up = made_up.map(|(record, within)| format!("{tag}.{record}.{within}"));
    for id in made_up.iter().chain([&other[1].0, &all.last().unwrap().0, &"7".into()]) {
        assert_eq!(after(&agent, &task, id).await.rest().await, [json!({ "task": task })], "{id}");
    }
}
