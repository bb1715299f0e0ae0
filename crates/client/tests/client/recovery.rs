//! Following a task across cuts, silence and restarts.

use crate::agent::{chunk, on_both_bindings, status, task, task_id};
use crate::network::{Answer, Piece};
use a2a_edge_core::wire::Operation::*;
use a2a_edge_core::{ErrorKind, TaskState::*};
use std::{iter, time::Duration};

#[test]
fn a_stream_that_stops_early_is_reopened_and_no_chunk_is_doubled() {
    on_both_bindings(|agent| {
        let restarting = format!("data: {}\n\n", agent.error_body(ErrorKind::Unavailable));
        let half_an_event = Piece::text("data: {\"artifactUpdate");
        let endings = [Piece::Cut, Piece::StayOpen, Piece::text(restarting), half_an_event];
        for ending in endings.map(Some).into_iter().chain([None]) {
            let client = agent.client([
                agent.stream([task(Working, ""), chunk("x")], ending),
                agent.stream([task(Working, "xy"), chunk("z"), status(Completed)], None),
            ]);
            agent
                .follow(client.stream("Hi"))
                .assert("T(Working) A(x) T(Working) A(z) U(Completed)", "xyz");
        }
        assert_eq!(agent.operations(), [SendStreamingMessage, SubscribeToTask].repeat(5));
        assert_eq!(agent.calls()[1].task_id(), Some(&task_id()));
        assert_eq!(
            agent.notices(),
            ["retrying NETWORK", "retrying TIMEOUT", "retrying UNAVAILABLE"]
                .map(|retry| [retry, "reconnected"])
                .concat()
        );
    });
}

#[test]
fn a_task_that_ended_meanwhile_is_fetched_and_finishes_normally() {
    on_both_bindings(|agent| {
        let client = agent.client([
            agent.stream([task(Working, "x")], Piece::Cut),
            agent.refusal(ErrorKind::UnsupportedOperation),
            agent.stored(task(Completed, "xy")),
        ]);
        agent.follow(client.stream("Hi")).assert("T(Working) T(Completed)", "xy");
        assert_eq!(agent.operations(), [SendStreamingMessage, SubscribeToTask, GetTask]);
    });
}

#[test]
fn a_task_that_paused_meanwhile_ends_the_turn() {
    on_both_bindings(|agent| {
        let client = agent.client([
            agent.stream([task(Working, "")], Piece::Cut),
            agent.stream([task(InputRequired, "")], Piece::StayOpen),
        ]);
        agent.follow(client.stream("Hi")).assert("T(Working) T(InputRequired)", "");
    });
}

#[test]
fn a_task_that_the_agent_lost_is_an_error() {
    on_both_bindings(|agent| {
        let lost = || agent.refusal(ErrorKind::TaskNotFound);
        let client = agent.client([agent.stream([task(Working, "")], Piece::Cut), lost(), lost()]);
        agent.follow(client.stream("Hi")).assert_failed("T(Working)", "TASK_NOT_FOUND");
    });
}

#[test]
fn chunks_missed_by_a_subscription_without_a_snapshot_are_fetched() {
    on_both_bindings(|agent| {
        let client = agent.client([
            agent.stream([task(Working, "x")], Piece::Cut),
            agent.stream([chunk("z"), status(Completed)], None),
            agent.stored(task(Completed, "xyz")),
        ]);
        agent
            .follow(client.stream("Hi"))
            .assert("T(Working) A(z) U(Completed) T(Completed)", "xyz");
    });
}

#[test]
fn heartbeats_keep_a_quiet_stream() {
    on_both_bindings(|agent| {
        let mut body = vec![agent.event(task(Working, "x"))];
        for _ in 0..10 {
            body.extend([Piece::Wait(Duration::from_secs(44)), Piece::text(": heartbeat\n\n")]);
        }
        body.push(agent.event(status(Completed)));
        agent
            .follow(agent.client([Answer::stream(body)]).stream("Hi"))
            .assert("T(Working) U(Completed)", "x");
    });
}

#[test]
fn every_passing_failure_is_tried_again() {
    on_both_bindings(|agent| {
        let client = agent.client([
            agent.stream([task(Working, "x")], Piece::Cut),
            Answer::Unreachable,
            Answer::page(503, "Deploying"),
            Answer::Never,
            Answer::stream([]),
            agent.refusal(ErrorKind::ResourceExhausted),
            agent.stream([task(Working, "x"), status(Completed)], None),
        ]);
        agent.follow(client.stream("Hi")).assert("T(Working) U(Completed)", "x");
        assert_eq!(agent.operations()[1..], [SubscribeToTask; 6]);
    });
}

#[test]
fn the_waits_double_and_the_tries_run_out() {
    on_both_bindings(|agent| {
        let down = iter::repeat_with(|| Answer::Unreachable).take(8);
        let client =
            agent.client(iter::once(agent.stream([task(Working, "x")], Piece::Cut)).chain(down));
        let followed = agent.follow(client.stream("Hi"));
        followed.assert_failed("T(Working)", "NETWORK");
        assert_eq!(followed.task.unwrap().id, task_id(), "the caller can subscribe later");
        let (gaps, longest) =
            (agent.network.gaps(), [250, 500, 1000, 2000, 4000, 8000, 10_000, 10_000]);
        assert_eq!(gaps.len(), longest.len());
        assert!(
            iter::zip(&gaps, longest).all(|(gap, full)| (full * 3 / 4..=full).contains(gap)),
            "{gaps:?}"
        );
        assert_ne!(gaps, longest, "the waits have jitter");
    });
}

#[test]
fn each_reconnection_has_its_own_tries() {
    on_both_bindings(|agent| {
        let cuts = ["a", "ab", "abc"].map(|text| agent.stream([task(Working, text)], Piece::Cut));
        let answers = cuts.into_iter().chain([agent.stream([task(Completed, "abc")], None)]);
        let client = agent.client_with(|builder| builder.retries(1), answers);
        agent
            .follow(client.stream("Hi"))
            .assert("T(Working) T(Working) T(Working) T(Completed)", "abc");
    });
}

#[test]
fn connections_that_break_without_news_are_spaced_out() {
    on_both_bindings(|agent| {
        let cuts = iter::repeat_with(|| agent.stream([task(Working, "x")], Piece::Cut)).take(12);
        let client = agent.client(cuts.chain([agent.stream([task(Completed, "x")], None)]));
        agent.follow(client.stream("Hi")).assert("T(Working) T(Completed)", "x");
        let gaps = agent.network.gaps();
        assert!(
            gaps[0] <= 250 && gaps[3..].iter().all(|gap| (1500..=2000).contains(gap)),
            "{gaps:?}"
        );
    });
}
