//! A question is answered only by a message that came after it.

use crate::harness::*;
use a2a_edge_core::NAMED_QUESTIONS;
use futures::future::join;
use serde_json::{Value, json};

scenarios!(an_early_message_answers_nothing_and_is_not_lost, an_answer_can_name_its_question);

async fn an_early_message_answers_nothing_and_is_not_lost(world: World) {
    let agent = world.alice("/edge");
    let pauses = [("ask", "INPUT_REQUIRED"), ("need", "AUTH_REQUIRED"), ("await", "AUTH_REQUIRED")];
    let each = pauses.map(async |(pause, paused_in)| {
        let task = agent.start(&format!("late 2000 {pause}")).await;
        let paused = agent.answer(&task, "yes please hurry").await;
        assert_eq!((state(&paused), artifact_texts(&paused)), (paused_in, vec![]));
        assert_eq!(history_texts(&paused)[1], "yes please hurry");
        let done = agent.answer(&task, "no").await;
        assert_eq!(state(&done), "COMPLETED");
        assert_eq!(artifact_texts(&done), ["answer: no", "own turn: yes please hurry"]);
    });
    futures::future::join_all(each).await;
}

fn naming(agent: &Peer, text: &str, paused: &Value) -> Value {
    let mut params = agent.message_with(text, "taskId", &paused["id"]);
    params["message"]["metadata"] =
        json!({ NAMED_QUESTIONS: paused["status"]["message"]["messageId"] });
    params
}

async fn an_answer_can_name_its_question(world: World) {
    let agent = world.alice("/edge");
    let first = agent.send("late 0 ask").await;
    let answer = naming(&agent, "again", &first);
    let second = agent.send_params(answer.clone()).await;
    assert_eq!(status_text(&second), "And then?");
    assert_eq!(agent.send_params(answer).await, second, "a repeat is no second answer");

    let stale = agent.refused("SendMessage", naming(&agent, "pay", &first)).await;
    stale.is("UNSUPPORTED_OPERATION", "has been answered");
    let mut odd = naming(&agent, "pay", &second);
    odd["message"]["metadata"][NAMED_QUESTIONS] = json!(["not", "an id"]);
    agent.refused("SendMessage", odd).await.is("INVALID_PARAMS", "messageId of a question");
    assert_eq!(agent.get(&first).await, second);

    let tab = || agent.try_call("SendMessage", naming(&agent, "pay", &second));
    let (one, other) = join(tab(), tab()).await;
    assert_ne!(one.is_ok(), other.is_ok());
    assert_eq!(artifact_texts(&agent.get(&first).await), ["answer: pay"]);
}
