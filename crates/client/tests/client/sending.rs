//! A message runs at most once.

use crate::agent::{on_both_bindings, task, task_id};
use crate::network::{Answer, Piece};
use a2a_edge_client::Outgoing;
use a2a_edge_core::TaskState::*;
use a2a_edge_core::{ErrorKind, Id, Message, Role, TaskPushNotificationConfig};
use futures::FutureExt;
use serde_json::json;

#[test]
fn the_client_supplies_the_envelope_and_a_new_uuid() {
    on_both_bindings(|agent| {
        let client = agent.client([0, 1].map(|_| agent.result(task(Working, ""))));
        let id = |id| Id::new(id).unwrap();
        let outgoing = Outgoing::new("Hi")
            .task(task_id())
            .context(id("c"))
            .reference(id("r"))
            .return_immediately()
            .history_length(0)
            .push(TaskPushNotificationConfig::new("https://hooks.example"));
        for _ in 0..2 {
            agent.network.run(client.send(outgoing.clone())).unwrap();
        }
        let calls = agent.calls();
        let [first, second] =
            [0, 1].map(|index| &calls[index].as_send().unwrap().message.message_id);
        assert!(first.is_uuid() && second.is_uuid() && first != second);
        let expected = json!({
            "message": {
                "messageId": first, "role": "ROLE_USER", "parts": [{ "text": "Hi" }],
                "taskId": "t", "contextId": "c", "referenceTaskIds": ["r"],
            },
            "configuration": {
                "returnImmediately": true, "historyLength": 0,
                "taskPushNotificationConfig": { "url": "https://hooks.example" },
            },
        });
        assert_eq!(json!(calls[0]), expected);
    });
}

fn cuts() -> [Answer; 3] {
    [
        Answer::Unreachable,
        Answer::stream([Piece::text(": open\n\n"), Piece::Cut]),
        Answer::stream([Piece::Cut]),
    ]
}

#[test]
fn a_cut_before_the_first_event_leaves_the_outcome_unknown() {
    on_both_bindings(|agent| {
        for cut in cuts().into_iter().chain([Answer::stream([])]) {
            agent.follow(agent.client([cut]).stream("Hi")).assert_failed("", "OUTCOME_UNKNOWN");
        }
        for cut in cuts() {
            let error = agent.network.run(agent.client([cut]).send("Hi")).unwrap_err();
            assert_eq!(error.code(), "OUTCOME_UNKNOWN");
        }
        assert_eq!(agent.calls().len(), 7, "no message went twice");
    });
}

#[test]
fn an_agent_that_detects_duplicates_gets_the_same_message_again() {
    on_both_bindings(|mut agent| {
        agent.detect_duplicates();
        let answers = || {
            cuts().into_iter().chain([Answer::page(503, ""), agent.result(task(Completed, "x"))])
        };
        agent.follow(agent.client(answers()).stream("Hi")).assert("T(Completed)", "x");
        let sent = agent.network.run(agent.client(answers()).send("Hi")).unwrap();
        assert_eq!(sent.into_task().unwrap().status.state, Completed);
        let mut calls = agent.calls();
        assert_eq!(calls.len(), 10);
        calls.dedup();
        assert_eq!(calls.len(), 2);
    });
}

#[test]
fn repeats_stop_at_a_refusal_at_the_limit_and_for_an_id_that_is_no_uuid() {
    on_both_bindings(|mut agent| {
        agent.detect_duplicates();
        let numbered = Message::new(Id::new("1").unwrap(), Role::User, "Hi");
        for (outgoing, answers, code) in [
            (Outgoing::new("Hi"), vec![agent.refusal(ErrorKind::InvalidParams)], "INVALID_PARAMS"),
            (Outgoing::new("Hi"), cuts().into(), "OUTCOME_UNKNOWN"),
            (numbered.into(), vec![Answer::Unreachable], "OUTCOME_UNKNOWN"),
        ] {
            let client = agent.client_with(|builder| builder.retries(2), answers);
            assert_eq!(agent.network.run(client.send(outgoing)).unwrap_err().code(), code);
        }
        assert_eq!(agent.calls().len(), 5);
    });
}

#[test]
fn a_send_dropped_half_way_does_not_go_again() {
    on_both_bindings(|agent| {
        let mut updates = agent.client([Answer::Never]).stream("Hi");
        assert_eq!(updates.next().now_or_never(), None);
        agent.follow(updates).assert_failed("", "OUTCOME_UNKNOWN");
        assert_eq!(agent.calls().len(), 1);
    });
}

#[test]
fn a_refused_connection_leaves_no_doubt_unless_an_earlier_try_did() {
    on_both_bindings(|mut agent| {
        agent.follow(agent.client([Answer::Refused]).stream("Hi")).assert_failed("", "NETWORK");
        agent.detect_duplicates();
        for (first, code) in
            [(Answer::Refused, "NETWORK"), (Answer::Unreachable, "OUTCOME_UNKNOWN")]
        {
            let client = agent.client_with(|builder| builder.retries(1), [first, Answer::Refused]);
            assert_eq!(agent.network.run(client.send("Hi")).unwrap_err().code(), code);
        }
    });
}
