//! The view across callers, and the operator's API over it.

use super::script::{Script, id, keyed, say, seconds};
use super::{DAY, HOUR, logged, with_host};
use crate::harness::{OPERATOR_KEY, Operator, artifact_texts, state};
use a2a_edge_core::Timestamp;
use a2a_edge_worker::auth::{Identity, Keys, Place};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::testing::{Boundary, Fault};
use serde_json::{Value, json};
use std::{cell::Cell, rc::Rc};

async fn work(turn: Turn) -> Result<Outcome> {
    match turn.text().as_str() {
        "fail" => Err(Failure::new("hidden cause")),
        "ask" => Ok(Outcome::ask("Well?")),
        "wait" => say(&turn, json!(turn.wait_for_event("go", seconds(86_400)).await?)).await,
        "run" => std::future::pending().await,
        _ => Ok(Outcome::completed()),
    }
}

fn operated(hosted: Hosted) -> Hosted {
    hosted.view("VIEW").operator("ada", "OPERATOR_KEY")
}

fn column(tasks: &[Value], name: &str) -> Vec<Value> {
    tasks.iter().map(|task| task[name].clone()).collect()
}

#[test]
fn an_operator_finds_reads_steers_and_erases() {
    with_host(operated(keyed(work)).audit_log(false), async |simulation, world| {
        let (operator, alice, bob) = (Operator::of(&world), world.alice(""), world.bob(""));
        assert_eq!(operator.list("").await, [] as [Value; 0]);
        let (failed, asking) = (bob.send("fail").await, alice.send("ask").await);
        world.sleep(60.0).await;
        let midway = Timestamp::from_unix_millis(simulation.now());
        let (waiting, running) = (alice.start("wait").await, alice.start("run").await);
        world.sleep(2.0).await;
        for (phase, task) in [
            ("failed", &failed),
            ("Paused", &asking),
            ("sleeping", &waiting),
            ("running", &running),
        ] {
            assert_eq!(
                column(&operator.list(&format!("phase={phase}")).await, "id"),
                [task["id"].clone()]
            );
        }
        let expected = json!({
            "id": failed["id"], "contextId": failed["contextId"], "owner": { "caller": "bob" },
            "state": "TASK_STATE_FAILED", "phase": "failed", "since": failed["status"]["timestamp"],
        });
        assert_eq!(operator.list("caller=bob").await, [expected]);
        assert_eq!(operator.list("caller=alice&pageSize=1").await.len(), 3);
        assert_eq!(operator.list(&format!("before={midway}")).await.len(), 2);
        assert_eq!(operator.list("caller=bob'%20OR%201--").await.len(), 0);
        for wrong in ["phase=stuck", "pageSize=0", "before=yesterday", "pageToken=x"] {
            assert_eq!(operator.call("GET", &format!("tasks?{wrong}"), "").await.0, 400, "{wrong}");
        }

        let (_, opened) = operator.call("GET", &format!("tasks/{}", id(&failed)), "").await;
        assert_eq!(
            (&opened["task"], &opened["internals"]["cause"]),
            (&bob.get(&failed).await, &json!("hidden cause"))
        );
        let event = format!("tasks/{}:sendEvent?name=go", id(&waiting));
        assert_eq!(operator.call("POST", &event, "{oops").await.0, 400);
        assert_eq!(operator.call("POST", &event, " [1,\n2] ").await.0, 200);
        assert_eq!(artifact_texts(&alice.settled(&waiting).await), ["[1,2]"]);
        assert_eq!(
            state(&operator.call("POST", &format!("tasks/{}:cancel", id(&running)), "").await.1),
            "CANCELED"
        );

        assert_eq!(operator.call("POST", "erase", "").await.0, 400);
        assert_eq!(operator.call("POST", "erase?caller=alice", "").await.0, 200);
        assert_eq!(
            (column(&operator.list("").await, "id"), alice.count().await),
            (vec![failed["id"].clone()], 0)
        );
        let erasure = logged(simulation, "operator")
            .into_iter()
            .rfind(|line| line["operation"] == "erase")
            .unwrap();
        assert_eq!(
            [&erasure["operator"], &erasure["caller"], &erasure["status"]],
            [&json!("ada"), &json!("alice"), &json!(200)]
        );

        world.sleep(31.0 * DAY).await;
        assert_eq!((operator.list("").await.len(), simulation.stored_objects()), (0, 0));
    });
}

#[test]
fn only_an_operators_own_key_opens_the_api() {
    with_host(keyed(work), async |simulation, world| {
        let status = async |operator: Operator| operator.call("GET", "tasks", "").await.0;
        assert_eq!(status(Operator::of(&world)).await, 404);
        simulation.deploy(operated(keyed(work)));
        for stranger in [world.anonymous(""), world.alice("")] {
            assert_eq!(status(Operator(stranger)).await, 401);
        }
        assert_eq!(logged(simulation, "operator").len(), 2);
        assert_eq!(Operator::of(&world).0.refused("ListTasks", json!({})).await.status, 401);
        simulation.set_secret("BOB_KEY", OPERATOR_KEY);
        assert_eq!(status(Operator::of(&world)).await, 500);
        simulation.set_secret("OPERATOR_KEY", "short");
        assert_eq!(
            status(Operator(world.anonymous("").header("Authorization", "Bearer short"))).await,
            500
        );
    });
}

#[test]
fn without_a_view_an_operator_names_the_caller() {
    with_host(keyed(work).operator("ada", "OPERATOR_KEY"), async |_, world| {
        let (operator, task) = (Operator::of(&world), world.bob("").send("fail").await);
        let status = async |route: &str| operator.call("GET", route, "").await.0;
        assert_eq!(
            [status("tasks").await, status(&format!("tasks/{}", id(&task))).await],
            [400, 400]
        );
        assert_eq!(status(&format!("tasks/{}?caller=bob", id(&task))).await, 200);
    });
}

#[test]
fn an_erasure_covers_each_of_the_callers_tenants() {
    let bob = Identity::from("bob").with_tenants(["acme", "initech"]);
    let hosted =
        Hosted::new("script", Script(work)).auth(Keys::new(Place::bearer()).key(bob, "BOB_KEY"));
    with_host(operated(hosted), async |simulation, world| {
        for tenant in ["acme", "initech"] {
            let bob = world.bob("");
            let body = bob.message("done").to_string();
            assert_eq!(
                bob.fetch(bob.raw("POST", &format!("/a2a/{tenant}/message:send"), &body))
                    .await
                    .status,
                200
            );
        }
        world.sleep(2.0).await;
        let operator = Operator::of(&world);
        assert_eq!(operator.list("tenant=acme").await.len(), 1);
        assert_eq!(operator.call("POST", "erase?caller=bob", "").await.0, 200);
        assert_eq!((operator.list("").await.len(), simulation.stored_objects()), (0, 0));
    });
}

#[test]
fn a_view_that_is_down_delays_no_task_and_misses_no_change_or_erasure() {
    with_host(operated(keyed(work)), async |simulation, world| {
        let (operator, alice, bob) = (Operator::of(&world), world.alice(""), world.bob(""));
        let (deleted, _) = (alice.send("done").await, bob.send("done").await);
        world.sleep(2.0).await;
        simulation.inject_faults(|at| (at == Boundary::BeforeView).then_some(Fault::StorageError));
        let (start, kept) = (simulation.now(), alice.send("fail").await);
        assert_eq!(simulation.now(), start);
        let tasks = |name| simulation.tasks("script", Caller::named(name)).unwrap();
        tasks("alice").delete(id(&deleted)).await.unwrap();
        assert!(tasks("bob").delete_all().await.unwrap_err().message().contains("view failed"));
        world.sleep(3.0 * DAY).await;
        assert_eq!(operator.list("").await.len(), 2);
        simulation.crash();
        simulation.inject_faults(|_| None);
        world.sleep(HOUR + 2.0).await;
        assert_eq!(
            (column(&operator.list("").await, "id"), simulation.stored_objects()),
            (vec![kept["id"].clone()], 1)
        );
    });
}

#[test]
fn a_view_that_is_added_later_gets_the_earlier_tasks_in_few_writes() {
    with_host(keyed(work), async |simulation, world| {
        let alice = world.alice("");
        for _ in 0..620 {
            alice.send("done").await;
        }
        let writes = Rc::new(Cell::new(0));
        let counter = writes.clone();
        simulation.inject_faults(move |at| {
            counter.set(counter.get() + usize::from(at == Boundary::BeforeView));
            None
        });
        simulation.deploy(operated(keyed(work)));
        for _ in 0..100 {
            alice.send("ask").await;
        }
        world.sleep(10.0).await;
        let operator = Operator::of(&world);
        assert_eq!(
            [operator.list("pageSize=200").await.len(), operator.list("phase=paused").await.len()],
            [720, 100]
        );
        // One of them finds the table missing.
        assert_eq!(writes.get(), 3);
    });
}
