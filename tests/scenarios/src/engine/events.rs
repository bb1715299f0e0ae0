//! Waiting for the application's events, and questions with a deadline.

use super::script::{id, play, say, seconds};
use super::{DAY, HOUR};
use crate::harness::state;
use a2a_edge_core::ErrorKind;
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::{StepKind, StepStatus, TaskPhase};
use futures::future::join;
use serde_json::json;

/// Takes `paid` events until a wait times out, and says them all.
async fn collect(turn: Turn, notes: super::script::Notes) -> Result<Outcome> {
    notes.add("run");
    turn.durable_sleep("first", seconds(60)).await?;
    let mut taken = Vec::new();
    while let Some(data) = turn.wait_for_event("paid", seconds(3600)).await? {
        taken.push(data);
    }
    say(&turn, json!(taken)).await
}

#[test]
fn events_arrive_once_each_and_in_order_whether_before_the_wait_or_during_it() {
    play(collect, async |stage| {
        let (task, tasks) = (stage.agent.start("go").await, &stage.tasks);
        tasks.send_event(id(&task), "paid", json!("early")).await.unwrap();
        stage.pass(600.0).await;
        assert_eq!(
            (state(&stage.agent.get(&task).await), stage.simulation.awake_objects()),
            ("WORKING", 0)
        );
        let runs = stage.notes.all().len();
        tasks.send_event(id(&task), "unawaited", json!(0)).await.unwrap();
        stage.pass(1.0).await;
        assert_eq!(stage.notes.all().len(), runs, "an event that nothing waits for woke the task");
        stage.simulation.crash();
        for (data, event) in [(json!(null), "a"), (json!("repeat"), "a"), (json!({ "n": 2 }), "b")]
        {
            tasks.send_event_once(id(&task), "paid", data, event).await.unwrap();
        }
        stage.pass(HOUR - 1.0).await;
        let internals = stage.internals(&task).await;
        let (wait, taken) =
            (internals.steps.last().unwrap(), internals.events.iter().map(|it| it.taken));
        assert_eq!(
            (wait.kind, wait.status, wait.attempts[0].until),
            (StepKind::Event, StepStatus::Waiting, internals.wakes_at)
        );
        assert_eq!(taken.collect::<Vec<_>>(), [true, false, true, true]);
        stage.pass(2.0).await;
        assert_eq!(stage.output(&task).await, [r#"["early",null,{"n":2}]"#]);

        assert_eq!(tasks.send_event_once(id(&task), "paid", json!(1), "a").await, Ok(()));
        let late = tasks.send_event(id(&task), "paid", json!(1)).await.unwrap_err();
        assert!(late.message().contains("has ended in TASK_STATE_COMPLETED"), "{late}");
    });
}

#[test]
fn an_event_is_refused_for_a_stranger_a_bad_name_or_a_full_queue() {
    play(collect, async |stage| {
        let task = stage.agent.start("go").await;
        let bobs = stage.simulation.tasks("script", Caller::named("bob")).unwrap();
        let kind = async |tasks: &a2a_edge_worker::Tasks, name: &str| {
            tasks.send_event(id(&task), name, json!(1)).await.err().map(|it| it.kind())
        };
        assert_eq!(kind(&bobs, "paid").await, Some(ErrorKind::TaskNotFound));
        assert_eq!(kind(&stage.tasks, "").await, Some(ErrorKind::InvalidParams));
        stage.pass(61.0).await;
        for _ in 0..1000 {
            assert_eq!(kind(&stage.tasks, "other").await, None);
        }
        assert_eq!(kind(&stage.tasks, "other").await, Some(ErrorKind::ResourceExhausted));
        assert_eq!(kind(&stage.tasks, "paid").await, None);
    });
}

#[test]
fn several_events_can_be_awaited_at_once_and_in_a_later_turn() {
    let run = async |turn: Turn, _| {
        if turn.paused_in().is_none() {
            return Ok(Outcome::ask("Ready?"));
        }
        let (left, right) =
            join(turn.wait_for_event("left", None), turn.wait_for_event("right", None)).await;
        say(&turn, json!([left?, right?])).await
    };
    play(run, async |stage| {
        let task = stage.agent.send("go").await;
        stage.tasks.send_event(id(&task), "right", json!(2)).await.unwrap();
        assert_eq!(state(&stage.agent.get(&task).await), "INPUT_REQUIRED");
        stage.agent.answer(&task, "yes").await;
        stage.pass(20.0 * DAY).await;
        assert_eq!(stage.internals(&task).await.phase, TaskPhase::Sleeping);
        stage.tasks.send_event(id(&task), "left", json!(1)).await.unwrap();
        stage.pass(1.0).await;
        assert_eq!(stage.output(&task).await, ["[1,2]"]);
    });
}

#[test]
fn a_question_times_out_unless_it_is_answered_or_canceled_first() {
    let run = async |turn: Turn, notes: super::script::Notes| match turn.paused_in() {
        None => Ok(Outcome::ask("Refund?").timeout(seconds(40 * 86_400))),
        Some(_) => {
            notes.add(format!("{} {}", turn.text(), turn.timed_out()));
            Ok(Outcome::ask("Anything else?"))
        }
    };
    play(run, async |stage| {
        let agent = &stage.agent;
        let [ignored, answered, canceled] =
            [agent.send("ignored").await, agent.send("b").await, agent.send("c").await];
        agent.answer(&answered, "yes").await;
        agent.cancel(&canceled).await.unwrap();
        let deadline = stage.internals(&ignored).await.wakes_at.unwrap().unix_millis();
        assert_eq!(deadline - stage.simulation.now(), 40 * 86_400_000);
        assert_eq!(stage.internals(&answered).await.wakes_at, None);
        stage.simulation.crash();
        // Past the 30 days for which a paused task is otherwise kept.
        stage.pass(40.0 * DAY + 1.0).await;
        assert_eq!(stage.notes.all(), ["yes false", "ignored true"]);
        agent.answer(&ignored, "no").await;
        assert_eq!(stage.notes.all()[2], "no false");
        stage.pass(31.0 * DAY).await;
        assert_eq!(stage.simulation.stored_objects(), 0);
    });
}
