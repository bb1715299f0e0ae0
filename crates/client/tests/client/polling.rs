//! Following a task at an agent that does not stream.

use crate::agent::{Agent, message, on_both_bindings, task, task_id};
use crate::network::{Answer, Piece};
use a2a_edge_client::Outgoing;
use a2a_edge_core::wire::Operation::*;
use a2a_edge_core::{ErrorKind, TaskState::*};
use std::iter;

fn without_streaming(test: impl Fn(Agent)) {
    on_both_bindings(|mut agent| {
        agent.card["capabilities"]["streaming"].take();
        test(agent);
    });
}

#[test]
fn only_polls_that_bring_news_are_updates() {
    without_streaming(|agent| {
        let client = agent.client([
            agent.result(task(Submitted, "")),
            agent.stored(task(Working, "x")),
            agent.stored(task(Working, "x")),
            Answer::Unreachable,
            agent.stored(task(Completed, "xy")),
        ]);
        agent.follow(client.stream("Hi")).assert("T(Submitted) T(Working) T(Completed)", "xy");
        assert_eq!(agent.operations(), [SendMessage, GetTask, GetTask, GetTask, GetTask]);
        assert!(
            agent.calls()[0].as_send().unwrap().configuration.as_ref().unwrap().return_immediately
        );
    });
}

#[test]
fn polls_slow_to_two_seconds_and_quicken_with_news() {
    without_streaming(|agent| {
        let quiet = iter::repeat_with(|| agent.stored(task(Working, ""))).take(20);
        let news = [task(Working, "x"), task(Completed, "x")].map(|task| agent.stored(task));
        let followed = agent.follow(agent.client(quiet.chain(news)).subscribe(task_id()));
        followed.assert("T(Working) T(Working) T(Completed)", "x");
        let gaps = agent.network.gaps();
        assert!(gaps[3..20].iter().all(|gap| (1500..=2000).contains(gap)), "{gaps:?}");
        assert!(gaps[0] <= 250 && gaps[20] <= 250, "{gaps:?}");
    });
}

#[test]
fn a_pause_or_a_direct_reply_ends_the_polling() {
    without_streaming(|agent| {
        for state in [InputRequired, AuthRequired] {
            let client =
                agent.client([agent.result(task(Working, "")), agent.stored(task(state, ""))]);
            agent.follow(client.stream("Hi")).assert(&format!("T(Working) T({state:?})"), "");
        }
        agent
            .follow(agent.client([agent.result(message("Hello"))]).stream("Hi"))
            .assert("M(Hello)", "");
    });
}

/// A reply that came at once could show the old question or a new one, and no poll would tell which.
#[test]
fn a_later_turn_waits_for_its_outcome() {
    without_streaming(|agent| {
        let client = agent.client([agent.result(task(InputRequired, "x"))]);
        agent
            .follow(client.stream(Outgoing::new("Paris").task(task_id())))
            .assert("T(InputRequired)", "x");
        let configuration = agent.calls()[0].as_send().unwrap().configuration.clone();
        assert!(!configuration.unwrap_or_default().return_immediately);
    });
}

#[test]
fn an_agent_that_refuses_to_resubscribe_is_polled() {
    on_both_bindings(|agent| {
        let client = agent.client([
            agent.stream([task(Working, "")], Piece::Cut),
            agent.refusal(ErrorKind::MethodNotFound),
            agent.stored(task(Working, "")),
            agent.stored(task(Completed, "x")),
        ]);
        agent.follow(client.stream("Hi")).assert("T(Working) T(Completed)", "x");
        assert_eq!(agent.operations(), [SendStreamingMessage, SubscribeToTask, GetTask, GetTask]);
    });
}
