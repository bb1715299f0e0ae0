//! One caller's tasks from the application's code, and the application's own routes.

use super::script::{Notes, Script, id, keyed, play, say};
use super::{HOUR, logged, with_host};
use crate::harness::{Peer, state};
use a2a_edge_core::{ErrorKind, ListTasksRequest};
use a2a_edge_worker::auth::{Identity, Jwt, Keys, Place};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::{Rate, Tasks};
use futures::TryStreamExt;
use serde_json::{Value, json};
use std::time::Duration;

async fn echo(turn: Turn) -> Result<Outcome> {
    say(&turn, turn.text()).await
}

pub async fn exported(tasks: &Tasks) -> Vec<Value> {
    let bytes = tasks.export().try_concat().await.unwrap();
    String::from_utf8(bytes)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_application_reads_lists_cancels_and_exports() {
    let run = async |turn: Turn, _: Notes| {
        turn.step("look up", async |_| Ok(String::from("hidden result"))).await?;
        match turn.text().as_str() {
            "fail" => Err(Failure::new("hidden cause")),
            "ask" => Ok(Outcome::ask("Well?")),
            _ => say(&turn, "x".repeat(300_000)).await,
        }
    };
    play(run, async |stage| {
        let (agent, tasks) = (&stage.agent, &stage.tasks);
        let [large, failed, asking] =
            [agent.send("large").await, agent.send("fail").await, agent.send("ask").await];
        agent.world.bob("").send("bob's own").await;
        assert_eq!(json!(tasks.get(id(&failed)).await.unwrap())["status"], failed["status"]);
        assert!(!failed.to_string().contains("hidden"));
        let mut query = ListTasksRequest::default();
        query.status = Some(TaskState::Failed);
        let listed = tasks.list(query).await.unwrap().tasks;
        assert_eq!(listed.iter().map(|task| task.id.as_str()).collect::<Vec<_>>(), [id(&failed)]);
        tasks.send_event(id(&asking), "note", json!("hidden event")).await.unwrap();
        assert_eq!(tasks.cancel(id(&asking)).await.unwrap().status.state, TaskState::Canceled);

        let lines = exported(tasks).await;
        for task in [&large, &failed, &asking] {
            assert!(lines.contains(&json!({ "task": agent.get(task).await })));
        }
        let text = json!(lines).to_string();
        let counts = ["hidden result", "hidden cause", "hidden event", "bob's own"]
            .map(|it| text.matches(it).count());
        assert_eq!(counts, [3, 1, 1, 0]);
    });
}

#[test]
fn an_export_covers_every_shard_and_the_direct_replies() {
    super::with_scripted(async |simulation, world| {
        for number in 0..12 {
            world.alice("/sharded").send(&format!("task {number}")).await;
        }
        world.alice("/keyed").send("reply hello").await;
        let of = |agent| simulation.tasks(agent, Caller::named("alice")).unwrap();
        assert_eq!(
            exported(&of("sharded")).await.iter().filter(|line| line["task"].is_object()).count(),
            12
        );
        let exchange = &exported(&of("keyed")).await[0];
        assert_eq!(
            [&exchange["message"]["role"], &exchange["reply"]["role"]],
            ["ROLE_USER", "ROLE_AGENT"]
        );
        assert_eq!(exported(&of("probe")).await, [] as [Value; 0]);
    });
}

const LOGIN: &str = "https://login.example";

/// The simulation checks no signatures, so a key stands in for a token while the task is made.
async fn as_issued(
    simulation: &a2a_edge_worker::testing::Simulation,
    agent: &Peer,
    identity: Identity,
) -> Value {
    simulation.deploy(
        Hosted::new("script", Script(echo))
            .auth(Keys::new(Place::bearer()).key(identity, "BOB_KEY")),
    );
    agent.send("mine").await
}

#[test]
fn erasure_finds_the_only_issuer_or_says_what_is_missing() {
    let with =
        |ways: Vec<Jwt>| ways.into_iter().fold(Hosted::new("script", Script(echo)), Hosted::auth);
    let (login, other) =
        (|| Jwt::new(LOGIN, "agent"), || Jwt::new("https://other.example", "agent"));
    with_host(Host::new(), async |simulation, world| {
        let bob = Identity::from(Caller::issued(LOGIN, "bob"));
        let tasks = |caller| simulation.tasks("script", caller).unwrap();
        let refusal =
            async |tasks: Tasks| tasks.delete_all().await.unwrap_err().message().to_owned();
        let task = as_issued(simulation, &world.bob(""), bob.clone()).await;

        for ambiguous in
            [with(vec![login(), other()]), with(vec![login()]).bearer_key("bob", "BOB_KEY")]
        {
            simulation.deploy(ambiguous);
            assert!(refusal(tasks(Caller::named("bob"))).await.contains(LOGIN));
        }
        simulation.deploy(with(vec![login()]));
        assert!(refusal(tasks(Caller::anonymous())).await.contains("No caller was named"));
        assert!(
            refusal(tasks(Caller::issued("https://logn.example", "bob"))).await.contains("None of")
        );
        assert!(tasks(Caller::named("bob")).get(id(&task)).await.is_ok());
        for _ in 0..2 {
            tasks(Caller::named("bob")).delete_all().await.unwrap();
            assert_eq!(simulation.stored_objects(), 0);
        }

        as_issued(simulation, &world.bob(""), bob.with_tenants(["acme"])).await;
        simulation.deploy(with(vec![login().tenant_claim("org")]));
        assert!(refusal(tasks(Caller::named("bob"))).await.contains("give the tenant"));
        tasks(Caller::named("bob")).tenant("acme").delete_all().await.unwrap();
        assert_eq!(simulation.stored_objects(), 0);
    });
}

#[test]
fn an_application_route_uses_the_agents_schemes_and_guessing_is_limited() {
    let hosted = keyed(echo).rate_limit(Rate::failed_authentications(3, Duration::from_secs(3600)));
    with_host(hosted, async |simulation, world| {
        let from = |address: &str, key: &str| {
            world
                .anonymous("")
                .header("CF-Connecting-IP", address)
                .header("Authorization", &format!("Bearer {key}"))
        };
        let route = async |peer: Peer| {
            let answer = simulation.authenticate("script", &peer.raw("GET", "/mine", "")).await;
            answer.map(|identity| identity.caller().clone()).map_err(|refusal| refusal.status)
        };
        for _ in 0..5 {
            assert_eq!(route(from("192.0.2.1", "bob-key")).await, Ok(Caller::named("bob")));
            assert_eq!(route(world.anonymous("")).await, Err(401));
        }
        assert_eq!(route(from("192.0.2.1", "guess")).await, Err(401));
        for status in [401, 401, 429] {
            assert_eq!(
                from("192.0.2.1", "guess").refused("ListTasks", json!({})).await.status,
                status
            );
        }
        simulation.crash();
        assert_eq!(route(from("192.0.2.1", "bob-key")).await, Err(429));
        assert_eq!(state(&from("192.0.2.2", "bob-key").send("hello").await), "COMPLETED");
        world.sleep(HOUR / 3.0).await;
        assert_eq!(route(from("192.0.2.1", "bob-key")).await, Ok(Caller::named("bob")));
    });
}

#[test]
fn the_hook_hears_each_state_in_order_through_its_own_failures_and_holds_up_no_task() {
    let (notes, is_down) = (Notes::default(), std::rc::Rc::new(std::cell::Cell::new(true)));
    let (heard, fails) = (notes.clone(), is_down.clone());
    let ask = async |turn: Turn| {
        Ok(if turn.paused_in().is_none() { Outcome::ask("?") } else { Outcome::completed() })
    };
    let hosted = keyed(ask).on_state_change(async move |change| {
        if fails.get() {
            return Err(Failure::new("down"));
        }
        heard.add(format!("{} {}", change.caller.name().unwrap(), change.state));
        Ok(())
    });
    with_host(hosted, async |simulation, world| {
        let agent = world.alice("");
        assert_eq!(state(&agent.answer(&agent.send("go").await, "yes").await), "COMPLETED");
        world.sleep(HOUR).await;
        assert!((8..20).contains(&logged(simulation, "hook_failed").len()));
        simulation.crash();
        is_down.set(false);
        world.sleep(HOUR).await;
        let states = ["WORKING", "INPUT_REQUIRED", "WORKING", "COMPLETED"];
        assert_eq!(notes.all(), states.map(|state| format!("alice TASK_STATE_{state}")));

        is_down.set(true);
        agent.send("never heard").await;
        world.sleep(26.0 * HOUR).await;
        assert_eq!(
            (logged(simulation, "hook_abandoned").len(), simulation.awake_objects()),
            (2, 0)
        );
    });
}

#[test]
fn a_missing_task_is_not_found() {
    play(
        async |turn, _| echo(turn).await,
        async |stage| {
            let missing = stage.tasks.internals("t1-0-00000000000000000000000000000000").await;
            assert_eq!(missing.unwrap_err().kind(), ErrorKind::TaskNotFound);
            assert_eq!(stage.simulation.stored_objects(), 0);
        },
    );
}
