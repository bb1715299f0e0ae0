mod crashes;
mod world;

use a2a_edge_worker::prelude::TaskState::*;
use world::*;

const PRIVATE: &str = "The agent failed while working on this task.";

#[test]
fn the_result_and_the_progress_come_back() {
    for mount in ["helper", "polled"] {
        World::run(0, async |_, agent| {
            let order = format!("{mount}: work 5");
            let task = send(&agent, order.as_str()).await;
            assert_eq!(output(&task), ["work 5", "work 5"]);
            assert_eq!(history(&task), [&order, "Working on it"]);
        });
    }
}

#[test]
fn a_direct_reply_is_a_result() {
    World::run(0, async |world, agent| {
        assert_eq!(output(&send(&agent, "reply").await), ["reply", "at once"]);
        assert_eq!(world.remote_states("helper").await, []);
    });
}

#[test]
fn a_remote_failure_is_told_to_the_caller_and_a_refused_key_only_to_the_log() {
    World::run(0, async |world, agent| {
        assert_eq!(
            status(&send(&agent, "fail").await),
            (Failed, "Helper failed: No rooms.".into())
        );
        assert_eq!(status(&send(&agent, "reject").await).1, "Helper declined: Not my job.");
        assert_eq!(status(&send(&agent, "guarded: work 1").await), (Failed, PRIVATE.into()));
        world.wait(100).await;
        let log = serde_json::to_string(&world.simulation.log()).unwrap();
        assert!(
            log.contains(r#"delegation [\"only\"]"#) && !log.contains("remote_cancel"),
            "{log}"
        );
    });
}

#[test]
fn a_failed_delegation_is_not_repeated_when_the_turn_runs_again() {
    World::run(0, async |world, agent| {
        let task = send(&agent, "fail ? ask 1").await;
        assert_eq!(output(&answer(&agent, &task, "yes").await)[1], "ask 1, yes");
        assert_eq!(world.remote_states("helper").await, [Completed, Failed]);
    });
}

#[test]
fn questions_go_up_and_answers_down() {
    for mount in ["helper", "polled", "forgetful"] {
        World::run(0, async |world, agent| {
            let task = send(&agent, format!("{mount}: ask 2")).await;
            assert_eq!(status(&task), (InputRequired, "Question 1?".into()));
            let task = answer(&agent, &task, "one").await;
            assert_eq!(status(&task), (InputRequired, "Question 2?".into()));
            let task = answer(&agent, &task, "two").await;
            // The turn ran three times, on its own message, and left each artifact once.
            assert_eq!(output(&task), ["ask 2", "ask 2, one, two"]);
            assert_eq!(world.remote_states(mount).await, [Completed]);
        });
    }
}

#[test]
fn a_need_for_authorisation_goes_up() {
    World::run(0, async |_, agent| {
        let task = send(&agent, "auth").await;
        assert_eq!(status(&task), (AuthRequired, "Sign in.".into()));
        assert_eq!(output(&answer(&agent, &task, "done").await)[1], "auth, done");
    });
}

#[test]
fn one_agent_works_on_while_another_asks() {
    World::run(0, async |world, agent| {
        let task = send(&agent, "work 60 & ask 1").await;
        assert_eq!(status(&task).1, "Question 1?");
        assert_eq!(output(&answer(&agent, &task, "yes").await)[1], "work 60 & ask 1, yes");
        assert_eq!(world.remote_states("helper").await, [Completed, Completed]);
    });
}

#[test]
fn two_agents_that_ask_each_get_their_own_answer() {
    World::run(0, async |world, agent| {
        let mut task = send(&agent, "auth & ask 1").await;
        for _ in 0..2 {
            let reply = if task.status.state == AuthRequired { "signed in" } else { "yes" };
            task = answer(&agent, &task, reply).await;
        }
        assert_eq!(output(&task)[1], "auth, signed in & ask 1, yes");
        assert_eq!(world.remote_states("helper").await, [Completed, Completed]);
    });
}

#[test]
fn a_cancel_goes_down_from_a_running_a_paused_and_a_crashed_task() {
    for (order, crashes) in
        [("work 600", false), ("ask 1", false), ("ask 1", true), ("work 600", true)]
    {
        World::run(0, async |world, agent| {
            let id = start(&agent, order).await;
            world.wait(1).await;
            if crashes {
                world.simulation.crash();
            }
            agent.cancel_task(id).await.unwrap();
            world.wait(1).await;
            assert_eq!(world.remote_states("helper").await, [Canceled], "{order}");
        });
    }
}

#[test]
fn a_cancel_finds_a_task_whose_id_never_arrived() {
    World::run(0, async |world, agent| {
        world.loses_answers.set(true);
        let id = start(&agent, "work 600").await;
        world.wait(1).await;
        world.loses_answers.set(false);
        agent.cancel_task(id).await.unwrap();
        world.wait(1).await;
        assert_eq!(world.remote_states("helper").await, [Canceled]);
    });
}

#[test]
fn a_cancel_outlasts_an_outage_and_a_crash_and_is_given_up_after_a_day() {
    for (outage, state) in [(10, Canceled), (20 * 3600, Canceled), (25 * 3600, InputRequired)] {
        World::run(0, async |world, agent| {
            let id = start(&agent, "ask 1").await;
            world.wait(1).await;
            world.is_cut_off.set(true);
            agent.cancel_task(id).await.unwrap();
            world.simulation.crash();
            world.wait(outage).await;
            world.is_cut_off.set(false);
            world.wait(3700).await;
            assert_eq!(world.remote_states("helper").await, [state]);
            let gave_up = world
                .simulation
                .log()
                .iter()
                .any(|line| line["event"] == "remote_cancel_abandoned");
            assert_eq!(gave_up, state != Canceled);
        });
    }
}

#[test]
fn remote_work_is_canceled_when_the_task_completes_or_fails_without_it() {
    for (orders, state) in [("work 600 | work 1", Completed), ("work 600 & fail", Failed)] {
        World::run(0, async |world, agent| {
            assert_eq!(send(&agent, orders).await.status.state, state);
            world.wait(1).await;
            assert_eq!(world.remote_states("helper").await, [Canceled, state]);
        });
    }
}

#[test]
fn an_agent_that_sends_more_than_the_task_can_hold_is_stopped() {
    World::run(0, async |world, agent| {
        let refusal = "Helper sent more than the limit of 50000 bytes.";
        assert_eq!(status(&send(&agent, "flood").await), (Failed, refusal.into()));
        world.wait(1).await;
        assert_eq!(world.remote_states("helper").await, [Canceled]);
    });
}
