use super::world::*;
use a2a_edge_worker::client::Outgoing;
use a2a_edge_worker::prelude::TaskState::*;
use a2a_edge_worker::testing::Fault;
use std::{cell::Cell, rc::Rc};

#[test]
fn after_a_crash_it_attaches_to_the_same_task() {
    for mount in ["helper", "polled", "forgetful"] {
        World::run(0, async |world, agent| {
            let order = format!("{mount}: work 30");
            let id = start(&agent, &order).await;
            world.wait(5).await;
            world.simulation.crash();
            world.wait(120).await;
            let task = agent.get_task(id).await.unwrap();
            assert_eq!(output(&task), ["work 30", "work 30"]);
            assert_eq!(history(&task), [&order, "Working on it"]);
            assert_eq!(world.remote_states(mount).await, [Completed]);
        });
    }
}

#[test]
fn a_crash_before_the_id_arrives_opens_no_second_task() {
    let unknown = "The message to Helper may or may not have arrived, and sending it again could run it twice.";
    for (mount, ending) in [("helper", (Completed, "")), ("forgetful", (Failed, unknown))] {
        World::run(0, async |world, agent| {
            world.loses_answers.set(true);
            let id = start(&agent, &format!("{mount}: work 30")).await;
            world.wait(5).await;
            world.simulation.crash();
            world.loses_answers.set(false);
            world.wait(120).await;
            assert_eq!(status(&agent.get_task(id).await.unwrap()), (ending.0, ending.1.into()));
            assert_eq!(world.remote_tasks(mount).await.len(), 1);
        });
    }
}

#[test]
fn an_answer_that_arrived_before_a_crash_is_not_given_again() {
    World::run(0, async |world, agent| {
        let task = send(&agent, "forgetful: ask 2").await;
        let is_armed = Rc::new(Cell::new(true));
        let (simulation, armed) = (world.simulation.clone(), is_armed.clone());
        world.simulation.on_outbound(move |request| {
            let (simulation, armed) = (simulation.clone(), armed.clone());
            async move {
                let is_answer = String::from_utf8_lossy(&request.body).contains("\"one\"");
                let response = a2a_edge_worker::client::Transport::send(&simulation, request).await;
                if is_answer && armed.replace(false) {
                    simulation.crash();
                }
                response
            }
        });
        send(&agent, Outgoing::new("one").task(&task.id).return_immediately()).await;
        world.wait(120).await;
        assert!(!is_armed.get());
        assert_eq!(output(&answer(&agent, &task, "two").await)[1], "ask 2, one, two");
    });
}

/// One fault at each place in turn where storage is touched, in either agent.
#[test]
fn a_fault_at_any_boundary_changes_nothing() {
    for fault in [Fault::Crash, Fault::StorageError] {
        let mut completions = 0;
        for strike_at in 0.. {
            let crossed = Rc::new(Cell::new(0));
            World::run(strike_at, async |world, agent| {
                let id = start(&agent, "work 3 & ask 1").await;
                let (count, is_quiet) = (crossed.clone(), Rc::new(Cell::new(false)));
                let quiet = is_quiet.clone();
                world.simulation.inject_faults(move |_| {
                    (!quiet.get() && count.replace(count.get() + 1) == strike_at).then_some(fault)
                });
                world.wait(120).await;
                is_quiet.set(true);
                let asked = agent.get_task(&id).await.unwrap();
                assert_eq!(
                    status(&asked),
                    (InputRequired, "Question 1?".into()),
                    "{fault:?} at {strike_at}"
                );
                send(&agent, Outgoing::new("yes").task(&id).return_immediately()).await;
                is_quiet.set(false);
                world.wait(120).await;
                is_quiet.set(true);
                let task = agent.get_task(id).await.unwrap();
                assert_eq!(
                    output(&task),
                    ["work 3 & ask 1", "work 3 & ask 1, yes"],
                    "{fault:?} at {strike_at}"
                );
                assert_eq!(world.remote_states("helper").await, [Completed, Completed]);
            });
            completions += 1;
            if crossed.get() <= strike_at {
                break;
            }
        }
        assert!(completions > 20, "only {completions} boundaries");
    }
}
