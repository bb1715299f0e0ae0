//! Retries, timeouts, races, and what a rerun is given.

use super::script::{Notes, play, say, seconds};
use super::{DAY, HOUR};
use crate::harness::{history_texts, state, status_text};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::{StepStatus, TaskPhase};
use futures::future::{Either, join, select};
use std::{future::pending, pin::pin};

fn done(notes: &Notes, note: impl ToString) -> Result<()> {
    notes.add(note);
    Ok(())
}

async fn work_for(step: &Turn, count: u64) -> Result<()> {
    step.sleep(seconds(count)).await;
    Ok(())
}

fn busy<T>(notes: &Notes, note: impl ToString) -> Result<T> {
    notes.add(note);
    Err(Failure::new("busy"))
}

#[test]
fn attempts_are_counted_in_storage_and_a_long_backoff_lets_the_object_sleep() {
    let run = async |turn: Turn, notes: Notes| {
        let options = StepOptions::new().retries(3).backoff(seconds(600));
        let pay = async |step: Turn| busy(&notes, step.attempt());
        turn.step_with("pay", options, pay).await.map(|()| Outcome::completed())
    };
    play(run, async |stage| {
        let task = stage.agent.start("go").await;
        for (wait, made) in [(599.0, 1), (2.0, 2), (1198.0, 2), (2.0, 3), (2398.0, 3)] {
            stage.pass(wait).await;
            assert_eq!((stage.notes.all().len(), stage.simulation.awake_objects()), (made, 0));
            stage.simulation.crash();
        }
        let waiting = stage.internals(&task).await;
        assert_eq!(
            (waiting.phase, waiting.steps[0].status),
            (TaskPhase::Sleeping, StepStatus::Waiting)
        );
        assert_eq!(waiting.wakes_at, waiting.steps[0].attempts[2].retry_at);
        stage.pass(DAY).await;
        assert_eq!(stage.notes.all(), ["1", "2", "3", "4"]);
        assert!(!status_text(&stage.agent.get(&task).await).contains("busy"));
        let failed = stage.internals(&task).await;
        assert_eq!(
            (failed.cause.as_deref(), failed.steps[0].status),
            (Some("busy"), StepStatus::Failed)
        );
        assert!(failed.steps[0].attempts.iter().all(|it| it.error.as_deref() == Some("busy")));
        assert_eq!(failed.steps[0].attempts.len(), 4);
    });
}

#[test]
fn a_failure_can_forbid_or_put_off_the_next_attempt() {
    let run = async |turn: Turn, notes: Notes| {
        let work = async |step: Turn| -> Result<()> {
            notes.add("tried");
            Err(match step.attempt() {
                1 => Failure::new("slow down").retry_after(seconds(7200)),
                _ => Failure::public("The card was declined.").no_retry(),
            })
        };
        turn.step_with("pay", StepOptions::new().retries(9), work)
            .await
            .map(|()| Outcome::completed())
    };
    play(run, async |stage| {
        let task = stage.agent.start("go").await;
        stage.pass(2.0 * HOUR - 1.0).await;
        assert_eq!(stage.notes.all().len(), 1);
        stage.pass(DAY).await;
        assert_eq!(stage.notes.all().len(), 2);
        assert_eq!(status_text(&stage.agent.get(&task).await), "The card was declined.");
    });
}

#[test]
fn a_timeout_ends_the_attempt_and_the_next_replaces_its_output() {
    let run = async |turn: Turn, _| {
        let options = StepOptions::new().timeout(seconds(5));
        let hangs = turn.step_with("hangs", options, async |_| pending::<Result<()>>().await).await;
        let work = async |step: Turn| {
            step.say(format!("attempt {}", step.attempt())).await?;
            step.sleep(seconds(if step.attempt() == 1 { 6 } else { 4 })).await;
            Ok(())
        };
        turn.step_with("slow", options.retries(1), work).await?;
        turn.durable_sleep("rerun", seconds(60)).await?;
        say(&turn, hangs.unwrap_err().is_timeout()).await
    };
    play(run, async |stage| {
        let task = stage.agent.start("go").await;
        stage.pass(76.0).await;
        assert_eq!(stage.output(&task).await, ["attempt 2", "true"]);
    });
}

#[test]
fn a_loop_of_tries_with_sleeps_between_calls_the_service_once_for_each() {
    let run = async |turn: Turn, notes: Notes| {
        let mut results = Vec::new();
        for round in 0..3 {
            let charge =
                async |_| if round < 2 { busy(&notes, round) } else { done(&notes, round) };
            results.push(turn.step("charge", charge).await.map_err(|it| it.to_string()));
            turn.durable_sleep(format!("wait {round}"), seconds(60)).await?;
        }
        say(&turn, format!("{results:?}")).await
    };
    play(run, async |stage| {
        let task = stage.agent.start("go").await;
        stage.pass(HOUR).await;
        assert_eq!(stage.notes.all(), ["0", "1", "2"]);
        assert_eq!(stage.output(&task).await, [r#"[Err("busy"), Err("busy"), Ok(())]"#]);
    });
}

#[test]
fn another_attempt_keeps_the_inner_steps_that_finished_and_retries_those_that_failed() {
    for backoff in [1, 600] {
        let run = async move |turn: Turn, notes: Notes| {
            let order = async |step: Turn| {
                step.step("charge", async |_| done(&notes, "charge")).await?;
                let is_last = step.attempt() == 3;
                step.step("ship", async |_| {
                    busy(&notes, "ship").or_else(|it| if is_last { Ok(()) } else { Err(it) })
                })
                .await
            };
            turn.step_with("order", StepOptions::new().retries(5).backoff(seconds(backoff)), order)
                .await?;
            say(&turn, "shipped").await
        };
        play(run, async |stage| {
            let task = stage.agent.start("go").await;
            stage.pass(HOUR).await;
            assert_eq!(stage.output(&task).await, ["shipped"]);
            assert_eq!(stage.notes.all(), ["charge", "ship", "ship", "ship"]);
        });
    }
}

#[test]
fn the_turn_can_write_while_a_step_runs_and_the_step_still_cannot_write_for_it() {
    let run = async |turn: Turn, _| {
        let slow = pin!(turn.step("slow", async |step| work_for(&step, 5).await));
        let Either::Right(((), slow)) = select(slow, pin!(turn.sleep(seconds(1)))).await else {
            panic!()
        };
        turn.say("Still working. ").await?;
        slow.await?;
        let misplaced = turn.step("misplaced", async |_| turn.say("lost on a rerun").await).await;
        say(&turn, misplaced.unwrap_err().to_string().contains("only in the step that started it"))
            .await
    };
    play(run, async |stage| {
        let task = stage.agent.send("go").await;
        assert_eq!(stage.output(&task).await, ["Still working. true"]);
    });
}

#[test]
fn a_race_has_the_same_winner_on_every_rerun() {
    for (work, winner) in [(1, "step"), (5, "sleep")] {
        for is_step_first in [true, false] {
            let run = async move |turn: Turn, notes: Notes| {
                let step = pin!(async {
                    turn.step("work", async |step| work_for(&step, work).await)
                        .await
                        .map(|()| "step")
                });
                let sleep =
                    pin!(async { turn.durable_sleep("limit", seconds(3)).await.map(|()| "sleep") });
                let racers: [std::pin::Pin<&mut dyn Future<Output = Result<&str>>>; 2] =
                    if is_step_first { [step, sleep] } else { [sleep, step] };
                let (won, _, mut losers) = futures::future::select_all(racers).await;
                notes.add(won?);
                losers.remove(0).await?;
                turn.durable_sleep("rerun", seconds(60)).await?;
                Ok(Outcome::completed())
            };
            play(run, async |stage| {
                stage.agent.start("go").await;
                stage.pass(HOUR).await;
                assert_eq!(stage.notes.all(), [winner, winner]);
            });
        }
    }
}

#[test]
fn a_sleep_beside_a_step_lets_the_object_rest_once_the_step_is_done() {
    let run = async |turn: Turn, notes: Notes| {
        let work = turn.step("work", async |step| {
            step.sleep(seconds(30)).await;
            done(&notes, "worked")
        });
        let (slept, worked) = join(turn.durable_sleep("day", seconds(86_400)), work).await;
        slept.and(worked).map(|()| Outcome::completed())
    };
    play(run, async |stage| {
        let task = stage.agent.start("go").await;
        stage.pass(29.0).await;
        let running: Vec<_> =
            stage.internals(&task).await.steps.iter().map(|it| it.status).collect();
        assert_eq!(running, [StepStatus::Waiting, StepStatus::Running]);
        stage.pass(180.0).await;
        assert_eq!(stage.simulation.awake_objects(), 0);
        stage.pass(DAY).await;
        assert_eq!(
            (state(&stage.agent.get(&task).await), stage.notes.all().len()),
            ("COMPLETED", 1)
        );
    });
}

#[test]
fn a_wait_that_lost_a_race_does_not_put_the_winner_to_sleep() {
    let run = async |turn: Turn, _| {
        let limit = pin!(turn.durable_sleep("limit", seconds(86_400)));
        let work = pin!(turn.step("work", async |step| work_for(&step, 1).await));
        // The loser is kept, as JavaScript keeps every one.
        let _loser = select(work, limit).await;
        turn.sleep(seconds(90)).await;
        say(&turn, "done").await
    };
    play(run, async |stage| {
        let task = stage.agent.start("go").await;
        stage.pass(92.0).await;
        assert_eq!(stage.output(&task).await, ["done"]);
    });
}

#[test]
fn progress_is_told_once_however_often_the_turn_runs() {
    let run = async |turn: Turn, notes: Notes| {
        notes.add("run");
        turn.progress(format!("begun in run {}", notes.all().len())).await?;
        for round in 0..2 {
            turn.step(format!("work {round}"), async |_| turn.progress("same").await).await?;
            turn.progress("same").await?;
            turn.durable_sleep(format!("nap {round}"), seconds(60)).await?;
        }
        turn.progress("last").await?;
        turn.sleep(seconds(5)).await;
        Ok(Outcome::completed())
    };
    play(run, async |stage| {
        let task = stage.agent.start("go").await;
        stage.pass(122.0).await;
        stage.simulation.crash();
        stage.pass(HOUR).await;
        assert_eq!(stage.notes.all().len(), 4);
        let told = ["go", "begun in run 1", "same", "same", "same", "same", "last"];
        assert_eq!(history_texts(&stage.agent.get(&task).await), told);
        assert_eq!(stage.internals(&task).await.restarts, 1);
    });
}

#[test]
fn a_conversation_is_given_in_the_order_that_its_tasks_began() {
    let run = async |turn: Turn, _| match turn.text().as_str() {
        "first" => Ok(Outcome::ask("And?")),
        "recall" => {
            let earlier = turn.context_tasks(2).await?;
            say(
                &turn,
                earlier.iter().map(|task| task.history[0].text()).collect::<Vec<_>>().join(" "),
            )
            .await
        }
        _ => Ok(Outcome::completed()),
    };
    play(run, async |stage| {
        let (agent, first) = (&stage.agent, stage.agent.send("first").await);
        let in_context = async |text| {
            agent.send_params(agent.message_with(text, "contextId", &first["contextId"])).await
        };
        in_context("second").await;
        agent.answer(&first, "late answer").await;
        assert_eq!(stage.output(&in_context("recall").await).await, ["first second"]);
    });
}
