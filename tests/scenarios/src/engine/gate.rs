//! Every way in takes a running slot, storage and memory, and is safe to repeat.

use super::*;
use crate::harness::*;
use a2a_edge_worker::Caller;
use a2a_edge_worker::testing::{Boundary, Fault};
use futures::future::join_all;
use serde_json::{Value, json};

fn id(task: &Value) -> &str {
    task["id"].as_str().unwrap()
}

/// How many of the tasks have woken and not yet finished.
async fn awake(agent: &Peer, tasks: &[Value]) -> usize {
    let now = join_all(tasks.iter().map(|task| agent.get(task))).await;
    now.iter().filter(|task| task["status"].get("message").is_some()).count()
}

#[test]
fn sleepers_and_recovered_tasks_queue_for_the_running_limit() {
    with_scripted(async |simulation, world| {
        let (agent, mut tasks) = (world.alice("/edge-tight"), Vec::new());
        for _ in 0..18 {
            tasks.push(agent.start("doze 60000 10000").await);
        }
        world.sleep(65.0).await;
        assert_eq!(awake(&agent, &tasks).await, 4);
        agent
            .refused("SendMessage", agent.message("hi"))
            .await
            .is("RESOURCE_EXHAUSTED", "4 running");
        let canceled = tasks.pop().unwrap();
        agent.cancel(&canceled).await.unwrap();
        // Waiting is no attempt, however many restarts it lasts through.
        for _ in 0..3 {
            simulation.crash();
            assert_eq!(awake(&agent, &tasks).await, 4);
            world.sleep(1.0).await;
        }
        for wanted in [4, 4, 4, 1, 0] {
            world.sleep(10.0).await;
            assert_eq!(awake(&agent, &tasks).await, wanted);
        }
        for task in &tasks {
            assert_eq!(state(&agent.get(task).await), "COMPLETED");
        }
        assert_eq!(history_texts(&agent.get(&canceled).await).len(), 1);
        assert_eq!(simulation.awake_objects(), 0);
    });
}

#[test]
fn an_anonymous_sleeper_counts_against_its_own_address() {
    with_scripted(async |_, world| {
        let from = |address| world.anonymous("/edge-open").header("CF-Connecting-IP", address);
        for _ in 0..4 {
            from("192.0.2.1").start("doze 60000 10000").await;
        }
        world.sleep(61.0).await;
        assert!(from("192.0.2.1").try_call("SendMessage", from("").message("hi")).await.is_err());
        assert_eq!(state(&from("192.0.2.2").send("hi").await), "COMPLETED");
    });
}

#[test]
fn a_resumed_task_waits_for_a_slot_and_is_held_to_the_quota() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/edge-tight");
        let tasks = simulation.tasks("edge-tight", Caller::named("alice")).unwrap();
        let paused = [agent.send("late 0 await").await, agent.send("late 0 await").await];
        join_all((0..4).map(|_| agent.start("hold 5000"))).await;
        tasks.resume(id(&paused[0]), json!(1)).await.unwrap();
        world.sleep(4.0).await;
        let waiting = agent.get(&paused[0]).await;
        assert_eq!((state(&waiting), artifact_texts(&waiting)), ("WORKING", vec![]));
        world.sleep(1.1).await;
        assert_eq!(artifact_texts(&agent.get(&paused[0]).await), ["resumed"]);

        while agent.try_call("SendMessage", agent.message("flood 3 100000")).await.is_ok() {}
        let refusal = tasks.resume(id(&paused[1]), json!("x".repeat(20_000))).await.unwrap_err();
        assert!(refusal.message().contains("storage quota"));
        tasks.resume(id(&paused[1]), json!(1)).await.unwrap();
        world.sleep(0.1).await;
        assert_eq!(artifact_texts(&agent.get(&paused[1]).await), ["resumed"]);
    });
}

#[test]
fn short_answers_pass_the_quota_only_by_what_can_run_at_once() {
    with_scripted(async |_, world| {
        let agent = world.alice("/edge-tight");
        let mut paused = Vec::new();
        for _ in 0..400 {
            paused.push(agent.send("late 0 ask").await);
        }
        let (answer, mut taken) = ("x".repeat(15_000), 0);
        for task in &paused {
            let message = agent.message_with(&answer, "taskId", &task["id"]);
            match agent.try_call("SendMessage", message).await {
                Ok(_) => taken += answer.len(),
                Err(refusal) => refusal.is("RESOURCE_EXHAUSTED", "storage quota"),
            }
        }
        assert!((1..(1 << 20) + 4 * 400_000).contains(&taken), "{taken} bytes");
    });
}

/// The object dies just after its next commit, so the platform gives it the command again.
fn lose_next_answer(simulation: &Simulation) {
    let mut fault = Some(Fault::Crash);
    simulation.inject_faults(move |at| fault.take_if(|_| at == Boundary::AfterCommit));
}

#[test]
fn a_repeated_resume_or_delete_succeeds_and_acts_once() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/edge");
        let tasks = simulation.tasks("edge", Caller::named("alice")).unwrap();
        let paused = agent.send("late 0 await").await;
        lose_next_answer(simulation);
        tasks.resume(id(&paused), json!(1)).await.unwrap();
        lose_next_answer(simulation);
        tasks.delete(id(&paused)).await.unwrap();
        assert!(tasks.delete(id(&paused)).await.is_err(), "another command is no repeat");
        world.sleep(2.0 * HOUR).await;
        assert_eq!(simulation.stored_objects(), 0);
    });
}

#[test]
fn a_full_database_refuses_new_work_and_still_ends_its_tasks() {
    with_scripted(async |simulation, world| {
        simulation.limit_databases(20 << 20);
        let agent = world.alice("/edge");
        let paused = join_all((0..40).map(|_| agent.send("late 0 ask"))).await;
        let cut_off = join_all((0..40).map(|_| agent.start("hold 600000"))).await;
        let mut last = agent.send("flood 17 1000000").await;
        while state(&last) != "FAILED" {
            last = agent.send("flood 2 100000").await;
        }
        assert_eq!(status_text(&last), "The storage for your tasks is full.");
        let refusal = loop {
            if let Err(refusal) = agent.try_call("SendMessage", agent.message("hi")).await {
                break refusal;
            }
        };
        refusal.is("RESOURCE_EXHAUSTED", "storage for your tasks is full");
        simulation.crash();
        for task in &paused {
            assert_eq!(state(&agent.cancel(task).await.unwrap()), "CANCELED");
        }
        for task in &cut_off {
            assert_eq!(state(&agent.get(task).await), "FAILED");
        }
    });
}

#[test]
fn heavy_messages_wait_for_memory_and_small_ones_do_not() {
    with_scripted(async |simulation, world| {
        let large = |agent: &Peer, command: &str| {
            let parts = json!([{ "text": command }, { "data": vec![json!({}); 40_000] }]);
            let mut params = Peer::immediately(agent.message_with("", "parts", &parts));
            params["configuration"]["historyLength"] = 0.into();
            params
        };
        let (alice, bob) = (world.alice("/edge"), world.bob("/edge"));
        alice.send_params(large(&alice, "hold 7000")).await;
        bob.send_params(large(&bob, "hold 60000")).await;
        let started = simulation.now();
        assert_eq!(state(&bob.send("hi").await), "COMPLETED");
        assert_eq!(simulation.now(), started);
        let refusal = bob.refused("SendMessage", large(&bob, "hold 0")).await;
        refusal.is("UNAVAILABLE", "too little memory");
        assert_eq!(refusal.headers.get("Retry-After"), Some("1"));
        bob.send_params(large(&bob, "hold 0")).await;
        assert!((7000..7100).contains(&(simulation.now() - started)));
    });
}

#[test]
fn a_later_turn_reads_no_more_than_an_early_one() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/edge");
        let tasks = simulation.tasks("edge", Caller::named("alice")).unwrap();
        let reads = std::rc::Rc::new(std::cell::Cell::new(0));
        let counter = reads.clone();
        simulation.inject_faults(move |_| {
            counter.set(counter.get() + 1);
            None
        });
        let mut costs = Vec::new();
        for turns in [4, 40] {
            let task = agent.send("late 0 ask").await;
            for _ in 0..turns {
                agent.answer(&task, &format!("again{}", " ".repeat(50_000))).await;
            }
            simulation.crash();
            agent.count().await;
            reads.set(0);
            tasks.resume(id(&task), json!(1)).await.unwrap();
            world.sleep(1.0).await;
            costs.push(reads.get());
            assert_eq!(artifact_texts(&agent.get(&task).await), ["resumed"]);
        }
        assert!(costs[1] <= costs[0] + 1, "{costs:?}");
    });
}

#[test]
fn a_message_with_heavy_data_is_asked_about_only_after_a_crash() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/edge");
        let mut tasks = Vec::new();
        for command in ["doze 0 5000", "hold 5000"] {
            let parts = json!([{ "text": command }, { "data": vec![json!({ "a": 0 }); 5000] }]);
            tasks.push(
                agent.send_params(Peer::immediately(agent.message_with("", "parts", &parts))).await,
            );
        }
        world.sleep(1.0).await;
        simulation.crash();
        assert_eq!(state(&agent.settled(&tasks[0]).await), "COMPLETED");
        assert!(status_text(&agent.settled(&tasks[1]).await).contains("cannot resume"));
    });
}
