//! What the answer is. `tests/package/answers.test.mjs` has more shapes, through every reader.

use crate::agent::{Agent, chunk, message, on_both_bindings, status, task, task_id};
use crate::network::{self, Piece};
use a2a_edge_client::{Answer, Interim, Outgoing};
use a2a_edge_core::wire::Operation::*;
use a2a_edge_core::{ErrorKind, Id, NAMED_QUESTIONS, Task, TaskState, TaskState::*};
use serde_json::{Value, json};
use std::time::Duration;

fn saying(state: TaskState, text: &str) -> Value {
    let mut update = status(state);
    update["statusUpdate"]["status"]["message"] = message(text)["message"].take();
    update
}

fn answer_to_stream(agent: &Agent, answers: Vec<network::Answer>) -> String {
    let mut updates = agent.client(answers).stream("Hi");
    while agent.network.run(updates.next()).transpose().unwrap().is_some() {}
    updates.answer().unwrap().text()
}

#[test]
fn a_streamed_answer_is_given_once_wherever_the_agent_puts_it() {
    on_both_bindings(|agent| {
        let bare = |kind: &str, mut event: Value| {
            let mut inner = event.as_object_mut().unwrap().values_mut().next().unwrap().take();
            inner["kind"] = kind.into();
            inner
        };
        let (start, done) = (|| task(Working, ""), || status(Completed));
        let old =
            [start(), bare("artifact-update", chunk("Lisbon")), bare("status-update", done())];
        for answers in [
            vec![agent.stream(old, None)],
            vec![agent.stream([start(), saying(Working, "Lisbon"), done()], None)],
            vec![agent.stream([start(), message("Lisbon"), done()], None)],
            vec![agent.stream([start(), done()], None), agent.stored(task(Completed, "Lisbon"))],
            vec![agent.stream([start(), message("Lisbon")], None)],
            vec![agent.stream([start(), chunk("Lisbon"), message("Lisbon")], None)],
            vec![agent.stream(["", "Lis", "bon", ""].map(message), None)],
            vec![agent.stream(["", "Lis", "bon", ""].map(message), Piece::StayOpen)],
            vec![agent.stream([message(""), task(Completed, "Lisbon")], None)],
            vec![agent.stream([chunk("Lis"), chunk("bon"), saying(Completed, "Lisbon")], None)],
            vec![agent.result(task(Completed, "Lisbon")["task"].take())],
        ] {
            assert_eq!(answer_to_stream(&agent, answers), "Lisbon");
        }
    });
}

#[test]
fn reasoning_is_kept_apart() {
    let mut thinking = task(Completed, "");
    thinking["task"]["artifacts"] = json!([{ "artifactId": "a", "parts": [
        { "text": "Let me think", "metadata": { "adk_thought": true } },
        { "text": "The answer", "metadata": { "adk_thought": false } },
    ] }]);
    let task: Task = serde_json::from_value(thinking["task"].take()).unwrap();
    let answer = Answer::of(&task);
    assert_eq!((&*answer.text(), &*answer.reasoning()), ("The answer", "Let me think"));
}

#[test]
fn progress_is_no_answer_from_our_agents_nor_before_a_failure() {
    let text = |id: &str, state: TaskState| {
        let history = [&message("Searching")["message"]];
        let task = json!({ "id": id, "status": { "state": state }, "history": history });
        Answer::of(&serde_json::from_value::<Task>(task).unwrap()).text()
    };
    let random = "0123456789abcdef".repeat(2);
    for ours in [format!("t1-0-{random}"), format!("t2-255-{random}")] {
        assert_eq!(text(&ours, Completed), "");
    }
    for other in [
        format!("t1--{random}"),
        format!("c1-0-{random}"),
        format!("t1-0-{random}0"),
        "é".repeat(20),
    ] {
        assert_eq!(text(&other, Completed), "Searching");
        assert_eq!([text(&other, Failed), text(&other, Canceled)], ["", ""]);
    }
}

#[test]
fn a_blocking_send_that_is_answered_early_is_followed_until_it_ends_or_pauses() {
    on_both_bindings(|agent| {
        for state in [Completed, InputRequired, AuthRequired] {
            let rest = agent.stream([task(Working, "x"), status(state)], Piece::StayOpen);
            let client = agent.client([agent.result(task(Submitted, "")), rest]);
            let reply = agent.network.run(client.send("Hi")).unwrap();
            assert_eq!(Answer::of(&reply).text(), "x");
            assert_eq!(reply.into_task().unwrap().status.state, state);
        }
        assert!(agent.network.now() < Duration::from_secs(1));
    });
}

#[test]
fn the_timeout_and_the_history_length_hold_for_the_whole_blocking_send() {
    on_both_bindings(|agent| {
        let early = || agent.result(task(Submitted, ""));
        let client = agent.client([early(), agent.stream([task(Working, "")], Piece::StayOpen)]);
        let late = agent.network.run(client.with_timeout(Duration::from_secs(5)).send("Hi"));
        assert_eq!(late.unwrap_err().code(), "TIMEOUT");

        let rest = [task(Working, ""), saying(Working, "Lisbon"), status(Completed)];
        let client = agent.client([early(), agent.stream(rest, None)]);
        let reply = agent.network.run(client.send(Outgoing::new("Hi").history_length(0))).unwrap();
        assert_eq!(Answer::of(&reply).text(), "Lisbon");
        assert_eq!(reply.into_task().unwrap().history, []);
    });
}

#[test]
fn a_task_with_nothing_to_show_is_asked_for_once() {
    on_both_bindings(|agent| {
        for stored in [agent.stored(task(Completed, "")), agent.refusal(ErrorKind::TaskNotFound)] {
            let client =
                agent.client([agent.stream([task(Working, ""), status(Completed)], None), stored]);
            agent.follow(client.stream("Hi")).assert("T(Working) U(Completed)", "");
        }
        assert_eq!(agent.operations(), [SendStreamingMessage, GetTask].repeat(2));
    });
}

#[test]
fn a_stored_task_without_artifacts_does_not_replace_a_later_turns_output() {
    on_both_bindings(|agent| {
        let turn = agent.stream([chunk("y"), status(Completed)], None);
        let client = agent.client([turn, agent.stored(task(Completed, ""))]);
        agent
            .follow(client.stream(Outgoing::new("Paris").task(task_id())))
            .assert("A(y) U(Completed)", "y");
    });
}

#[test]
fn a_cut_is_not_the_end_of_an_answer_in_messages() {
    on_both_bindings(|agent| {
        let client = agent.client([agent.stream(["", "Do"].map(message), Piece::Cut)]);
        agent.follow(client.stream("Hi")).assert_failed("", "NETWORK");
        let answers = vec![
            agent.stream([task(Working, ""), message("Nearly")], Piece::Cut),
            agent.stream([task(Completed, "Lisbon")], None),
        ];
        assert_eq!(answer_to_stream(&agent, answers), "Lisbon");
    });
}

#[test]
fn instructions_come_with_a_new_pause_and_not_with_the_one_being_answered() {
    on_both_bindings(|agent| {
        let mut paused = task(AuthRequired, "");
        paused["task"]["status"]["message"] = message("Old")["message"].take();
        let client =
            agent.client([agent.stream([paused, saying(AuthRequired, "New")], Piece::StayOpen)]);
        let mut updates = client.stream(Outgoing::new("Done").task(task_id()));
        let interims =
            [(); 2].map(|()| agent.network.run(updates.next()).unwrap().unwrap().interim);
        assert!(
            matches!(&interims[..], [None, Some(Interim::Instructions { text, .. })] if text == "New"),
            "{interims:?}"
        );
    });
}

#[test]
fn a_question_is_named_only_to_an_agent_that_declares_it() {
    on_both_bindings(|mut agent| {
        for extensions in [json!([]), json!([{ "uri": NAMED_QUESTIONS }])] {
            agent.card["capabilities"]["extensions"] = extensions;
            let answer = Outgoing::new("Yes").task(task_id()).question(Id::new("q").unwrap());
            agent
                .network
                .run(agent.client([agent.result(task(Completed, "x"))]).send(answer))
                .unwrap();
        }
        let sent = Vec::from_iter(
            agent.calls().iter().map(|call| json!(call)["message"]["metadata"].take()),
        );
        assert_eq!(sent, [Value::Null, json!({ NAMED_QUESTIONS: "q" })]);
    });
}
