//! What a cut costs: cursors, repeats, gaps and the waits that an agent asks for.

use crate::agent::{Agent, chunk, on_both_bindings, status, task, task_id};
use crate::network::{Answer, Piece};
use a2a_edge_client::Notice;
use a2a_edge_core::wire::Operation::*;
use a2a_edge_core::{ErrorKind, STREAM_CURSORS, TaskState::*};
use serde_json::{Value, json};
use std::time::{Duration, SystemTime};

fn numbered(agent: &Agent, id: u32, event: Value) -> Piece {
    Piece::text(format!("id: {id}\ndata: {}\n\n", agent.framed(event)))
}

fn cursors_sent(agent: &Agent) -> Vec<String> {
    let requests = agent.network.requests().into_iter();
    requests.map(|request| request.headers.get("Last-Event-ID").unwrap_or("-").into()).collect()
}

fn holding(texts: &[&str]) -> Value {
    let mut snapshot = task(Working, "x");
    snapshot["task"]["artifacts"][0]["parts"] =
        texts.iter().map(|text| json!({ "text": text })).collect();
    snapshot
}

#[test]
fn a_stream_goes_on_from_its_last_whole_event_however_long_the_task_is_quiet() {
    on_both_bindings(|mut agent| {
        agent.card["capabilities"]["extensions"] = json!([{ "uri": STREAM_CURSORS }]);
        let half = Piece::text("id: 3\ndata: {");
        let quiet =
            [Piece::Wait(Duration::from_secs(40)), Piece::text(": heartbeat\n\n"), Piece::Cut];
        let client = agent.client([
            Answer::stream([
                numbered(&agent, 1, task(Working, "")),
                numbered(&agent, 2, chunk("x")),
                half,
                Piece::Cut,
            ]),
            Answer::stream(quiet),
            Answer::stream([
                numbered(&agent, 3, chunk("x")),
                numbered(&agent, 4, status(Completed)),
            ]),
        ]);
        agent.follow(client.stream("Hi")).assert("T(Working) A(x) A(x) U(Completed)", "xx");
        assert_eq!(cursors_sent(&agent), ["-", "2", "2"]);
        assert_eq!(agent.notices(), ["retrying NETWORK", "reconnected"].repeat(2));
    });
}

#[test]
fn a_stale_cursor_gets_a_snapshot_and_other_agents_get_no_cursor() {
    on_both_bindings(|mut agent| {
        for extensions in [json!([{ "uri": STREAM_CURSORS }]), json!([])] {
            agent.card["capabilities"]["extensions"] = extensions;
            let client = agent.client([
                Answer::stream([numbered(&agent, 1, task(Working, "x")), Piece::Cut]),
                Answer::stream([numbered(&agent, 9, task(Completed, "xy"))]),
            ]);
            agent.follow(client.stream("Hi")).assert("T(Working) T(Completed)", "xy");
        }
        assert_eq!(cursors_sent(&agent), ["-", "1", "-", "-"]);
    });
}

#[test]
fn a_token_that_came_before_is_no_overlap() {
    on_both_bindings(|agent| {
        let known = || holding(&["a", ",", "b", "c"]);
        let client = agent.client([
            agent.stream(
                [known(), chunk(","), status(Working), chunk("d"), status(Completed)],
                None,
            ),
            agent.stream([known(), chunk(","), chunk("b"), status(Completed)], None),
        ]);
        agent
            .follow(client.subscribe(task_id()))
            .assert("T(Working) A(,) U(Working) A(d) U(Completed)", "a,bc,d");
        agent
            .follow(client.subscribe(task_id()))
            .assert("T(Working) A(,) A(b) U(Completed)", "a,bc,b");
        assert_eq!(agent.operations(), [SubscribeToTask; 2]);
    });
}

#[test]
fn chunks_that_run_to_the_snapshots_end_are_not_folded_twice() {
    on_both_bindings(|agent| {
        let client = agent.client([
            agent.stream(
                [holding(&["a", ",", "b"]), chunk(","), status(Working), chunk("b"), chunk("c")],
                None,
            ),
            agent.stream([holding(&["a", ",", "b", "c"]), status(Completed)], None),
        ]);
        agent
            .follow(client.subscribe(task_id()))
            .assert("T(Working) T(Working) U(Completed)", "a,bc");
    });
}

#[test]
fn a_gap_is_filled_or_is_an_error() {
    on_both_bindings(|agent| {
        let follow = |stored: Vec<Answer>| {
            let streams = [
                agent.stream([task(Working, "Do ")], Piece::Cut),
                agent.stream([chunk("pay."), status(Completed)], None),
            ];
            let answers = streams.into_iter().chain(stored);
            agent.follow(agent.client_with(|builder| builder.retries(2), answers).stream("Hi"))
        };
        let (lagging, down) = (|| agent.stored(task(Working, "Do not ")), || Answer::page(503, ""));
        let events = "T(Working) A(pay.) U(Completed)";
        follow(vec![down(), lagging(), agent.stored(task(Completed, "Do not pay."))])
            .assert(&format!("{events} T(Completed)"), "Do not pay.");
        follow(vec![down(), down(), down()]).assert_failed(events, "UNAVAILABLE");
        follow(vec![lagging(), lagging(), lagging()]).assert_failed(events, "NETWORK");
        follow(vec![agent.refusal(ErrorKind::TaskNotFound)])
            .assert_failed(events, "TASK_NOT_FOUND");
    });
}

#[test]
fn retry_after_is_obeyed_though_the_caller_is_in_a_hurry() {
    on_both_bindings(|agent| {
        let hurry = |notice: &Notice| {
            if let Notice::Retrying { retry_now, .. } = notice {
                retry_now.call();
            }
        };
        let client = agent.client([
            agent.stream([task(Working, "")], Piece::Cut),
            Answer::page(429, "").with("Retry-After", "60"),
            Answer::page(503, "").with("Retry-After", " 7 "),
            agent.stream([task(Completed, "x")], None),
        ]);
        agent
            .follow(client.with_notices(hurry).stream("Hi"))
            .assert("T(Working) T(Completed)", "x");
        assert_eq!(agent.network.gaps(), [0, 60_000, 7000]);
    });
}

#[test]
fn the_error_has_the_wait_and_a_very_long_one_is_not_sat_out() {
    on_both_bindings(|agent| {
        let wait = |value: &str| {
            let client = agent.client([Answer::page(429, "").with("Retry-After", value)]);
            agent.network.run(client.get_task(task_id())).unwrap_err().retry_after()
        };
        assert_eq!(
            [wait("60"), wait("soon"), wait("-1")],
            [Some(Duration::from_secs(60)), None, None]
        );
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        assert!((3000..=3600).contains(&wait(&in_an_hour).unwrap().as_secs()));

        let closed = Answer::page(503, "").with("Retry-After", "86400");
        let followed = agent.follow(
            agent.client([agent.stream([task(Working, "")], Piece::Cut), closed]).stream("Hi"),
        );
        assert_eq!(followed.error.unwrap().retry_after(), Some(Duration::from_secs(86_400)));
    });
}

#[test]
fn endless_events_are_refused_but_replacing_an_artifact_frees_its_bytes() {
    on_both_bindings(|agent| {
        let text = "x".repeat(1000);
        let follow = |first: Value, event: Value| {
            let body = [
                vec![agent.event(first)],
                vec![agent.event(event); 50],
                vec![agent.event(status(Completed))],
            ];
            let client = agent
                .client_with(|builder| builder.task_limit(10_000), [Answer::stream(body.concat())]);
            agent.follow(client.stream("Hi")).error.map(|error| error.code())
        };
        let (mut replacement, said) = (chunk(&text), crate::agent::message(&text));
        replacement["artifactUpdate"]["append"].take();
        assert_eq!(follow(task(Working, ""), replacement), None);
        assert_eq!(follow(task(Working, ""), chunk(&text)), Some("TOO_LARGE"));
        assert_eq!(follow(task(Working, ""), said.clone()), Some("TOO_LARGE"));
        assert_eq!(follow(said.clone(), said), Some("TOO_LARGE"));
    });
}
