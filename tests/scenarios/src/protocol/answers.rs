//! What `say` and an artifact's options put on the wire and in snapshots.

use crate::harness::*;
use serde_json::{Value, json};

scenarios!(
    an_answer_streams_is_closed_whole_and_is_one_part,
    an_answer_can_be_closed_in_other_ways,
    steps_say_their_parts_in_order,
    an_artifact_can_be_joined_closed_and_named,
    the_card_is_at_its_old_path_too,
);

const WHOLE: &str = "Lisbon \"é\"\n!";

/// The events after the opening two, in brief, and the task as it is stored afterwards.
async fn streamed(agent: &Peer, command: &str) -> (String, Value) {
    let mut events = agent.stream(command).await;
    let task = events.task().await;
    events.skip_past("U(WORKING)").await;
    (events.briefly().await, agent.get(&task).await)
}

/// Pieces that share a commit are joined, and a busy machine can make any of them do so.
fn joined(events: &str) -> String {
    events.replace(") A(+", "")
}

async fn an_answer_streams_is_closed_whole_and_is_one_part(world: World) {
    let agent = world.alice("/edge");
    for (ending, state) in [("done", "COMPLETED"), ("ask", "INPUT_REQUIRED"), ("fail", "FAILED")] {
        let (events, task) = streamed(&agent, &format!("say {ending}")).await;
        assert!(events.starts_with("A(Lis) A(+"), "{events}");
        assert_eq!(joined(&events), format!("A({WHOLE}) A({WHOLE}.) U({state})"));
        assert_eq!(task["artifacts"].as_array().unwrap().len(), 1);
        assert_eq!(task["artifacts"][0]["parts"], json!([{ "text": WHOLE }]));
    }
    let parts =
        json!([{ "text": WHOLE }, { "raw": "bWFw", "filename": "map.txt" }, { "text": "Enjoy." }]);
    let events = agent.stream("say file").await.rest().await;
    let closing = &events[events.len() - 2]["artifactUpdate"];
    assert_eq!((&closing["artifact"]["parts"], &closing["lastChunk"]), (&parts, &json!(true)));
    assert_eq!(closing.get("append"), None);
    assert_eq!(agent.get(&events[0]["task"]).await["artifacts"], json!([closing["artifact"]]));

    let asked = agent.send("say ask").await;
    assert_eq!(artifact_texts(&agent.answer(&asked, "May").await), [WHOLE, "answer: May"]);
}

async fn an_answer_can_be_closed_in_other_ways(world: World) {
    let (events, _) = streamed(&world.alice("/edge-none"), "say done").await;
    assert_eq!(joined(&events), format!("A({WHOLE}) U(COMPLETED)"));

    let agent = world.alice("/edge-status");
    let (events, task) = streamed(&agent, "say done").await;
    assert_eq!(joined(&events), format!("A({WHOLE}) U(COMPLETED)"));
    assert_eq!((status_text(&task), artifact_texts(&task)), (WHOLE.into(), vec![WHOLE.into()]));
    let (events, task) = streamed(&agent, "say ask").await;
    assert_eq!(joined(&events), format!("A({WHOLE}) A({WHOLE}.) U(INPUT_REQUIRED)"));
    assert_eq!(status_text(&task), "When?");
}

async fn steps_say_their_parts_in_order(world: World) {
    let (events, task) = streamed(&world.alice("/edge"), "say-steps").await;
    assert_eq!(joined(&events), "A(AB) A(AB.) A(C) A(C.) A(D) A(D.) U(COMPLETED)");
    assert_eq!(artifact_texts(&task), ["AB", "C", "D"]);
}

async fn an_artifact_can_be_joined_closed_and_named(world: World) {
    let (events, task) = streamed(&world.alice("/edge"), "options").await;
    assert_eq!(events, "A(a) A(a) A(+b) A(+b) A(+c.) A(+c) A(abc.) U(COMPLETED)");
    let report = json!([{ "text": "abc", "mediaType": "text/markdown" }]);
    assert_eq!(
        task["artifacts"][0],
        json!({ "artifactId": "mine", "name": "report", "parts": report })
    );
    assert_eq!(
        task["artifacts"][1]["parts"],
        json!([{ "text": "a" }, { "text": "b" }, { "text": "c" }])
    );
}

async fn the_card_is_at_its_old_path_too(world: World) {
    let agent = world.anonymous("/open");
    let card = async |path| json_body(agent.fetch(agent.raw("GET", path, "")).await).await;
    let old = card("/.well-known/agent.json").await;
    assert_eq!(
        (&old["name"], &old),
        (&json!("Scripted"), &card("/.well-known/agent-card.json").await)
    );
}
