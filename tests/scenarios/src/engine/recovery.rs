use super::*;
use crate::harness::*;
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::testing::{Boundary, Fault};
use serde_json::json;
use std::{cell::RefCell, rc::Rc};

#[test]
fn the_watchdog_fails_a_cut_off_run_and_keeps_its_output() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/keyed");
        let mut events = agent.stream("chunks 100 100 1").await;
        let task = events.task().await;
        events.skip_past("A(+3)").await;
        simulation.crash();
        assert!(events.next().await.is_none() && events.is_cut);
        world.sleep(20.0).await;
        assert_eq!(logged(simulation, "run_interrupted").len(), 1);
        let task = agent.get(&task).await;
        assert_eq!((state(&task), artifact_texts(&task)), ("FAILED", vec!["0123".into()]));
        assert!(status_text(&task).contains("interrupted by a restart"));
    });
}

#[test]
fn a_finished_step_is_skipped_and_an_interrupted_one_replaced() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/probe");
        let task = agent.start("drafts 2 1000").await;
        world.sleep(4.5).await;
        assert_eq!(artifact_texts(&agent.get(&task).await), ["abc", "ab"]);
        simulation.crash();
        assert_eq!(
            agent.subscribe(&task).await.briefly().await,
            "T(WORKING) A(a) A(+b) A(+c) A() U(COMPLETED)"
        );
        let task = agent.get(&task).await;
        assert_eq!(artifact_texts(&task), ["abc", "abc", ""]);
        assert_eq!(task["artifacts"][2]["parts"][0]["data"], 1);
    });
}

#[test]
fn attempts_are_capped_only_while_no_step_finishes() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/keyed");
        let (stuck, advancing) =
            (agent.start("steps 1 60000").await, agent.start("steps 30 9000").await);
        for _ in 0..8 {
            world.sleep(35.0).await;
            simulation.crash();
        }
        world.sleep(HOUR).await;
        assert!(status_text(&agent.get(&stuck).await).contains("interrupted 5 times"));
        assert_eq!(artifact_texts(&agent.get(&advancing).await).len(), 30);
    });
}

#[test]
fn a_durable_sleep_lets_the_object_rest() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/probe");
        let task = agent.start("nap 18000000").await;
        world.sleep(2.0 * HOUR).await;
        assert_eq!(simulation.awake_objects(), 0);
        simulation.crash();
        world.sleep(3.0 * HOUR - 1.0).await;
        assert_eq!(state(&agent.get(&task).await), "WORKING");
        world.sleep(2.0).await;
        let task = agent.get(&task).await;
        assert_eq!(
            (state(&task), artifact_texts(&task)),
            ("COMPLETED", vec!["dozing".into(), "".into()])
        );
    });
}

/// Hands its turn to the test, as code that outlives its run would keep one.
struct Leaky(Rc<RefCell<Vec<Turn>>>);

impl Agent for Leaky {
    fn card(&self) -> Card {
        Card::new("Leaky", "Never ends")
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        self.0.borrow_mut().push(turn);
        std::future::pending().await
    }
}

#[test]
fn a_superseded_run_cannot_write() {
    let turns = Rc::new(RefCell::new(Vec::new()));
    with_host(Leaky(turns.clone()), async |simulation, world| {
        let agent = world.anonymous("");
        let write = async |run: usize, text: &str| {
            let turn = turns.borrow()[run].clone();
            let written = turn.artifact(text).text(text).await;
            world.sleep(1.0).await;
            written.is_ok()
        };
        let task = agent.start("go").await;
        world.sleep(1.0).await;
        simulation
            .inject_faults(|at| (at == Boundary::BeforeCommit).then_some(Fault::StorageError));
        write(0, "lost").await;
        simulation.inject_faults(|_| None);
        world.sleep(20.0).await;
        assert!(!write(0, "stale").await && write(1, "current").await);
        agent.cancel(&task).await.unwrap();
        assert!(!write(1, "late").await);
        assert_eq!(artifact_texts(&agent.get(&task).await), ["current"]);
    });
}

#[test]
fn a_failure_is_logged_and_a_panic_fails_only_its_task() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/probe");
        let bystander = agent.start("chunks 3 1000 1").await;
        for command in ["fail", "panic", "panic-in-reply", "panic-in-step"] {
            assert_eq!(state(&agent.send(command).await), "FAILED", "{command}");
        }
        assert_eq!(state(&agent.settled(&bystander).await), "COMPLETED");
        let failures = logged(simulation, "agent_failed");
        assert_eq!(
            (failures.len(), &failures[0]["detail"]),
            (4, &json!("scripted failure, for the log only"))
        );
    });
}

#[test]
fn the_application_resumes_a_task_whose_stream_stayed_open() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/probe");
        let mut events = agent.stream("await-auth").await;
        let task = events.task().await;
        events.skip_past("U(AUTH_REQUIRED)").await;
        let id = task["id"].as_str().unwrap();
        let tasks = |caller| simulation.tasks("probe", Caller::named(caller)).unwrap();
        assert!(tasks("bob").resume(id, json!("forged")).await.is_err());
        tasks("alice").resume(id, json!("approved")).await.unwrap();
        assert_eq!(events.briefly().await, "U(WORKING) A() U(COMPLETED)");
        assert_eq!(agent.get(&task).await["artifacts"][0]["parts"][0]["data"], "approved");
        assert!(tasks("alice").resume(id, json!("again")).await.is_err());
        assert_eq!(state(&agent.send("await-auth").await), "AUTH_REQUIRED");
    });
}

#[test]
fn a_quiet_stream_has_heartbeats() {
    with_scripted(async |_, world| {
        let mut events = world.anonymous("/open").stream("chunks 2 100000 1").await;
        events.rest().await;
        assert_eq!(events.heartbeats, 6);
    });
}
