//! Seeded schedules of callers, cancels, duplicates, slow readers, questions, approvals, sleeps,
//! retries, timeouts, events, delegations, tight limits, crashes, failed commits and a failing view.
//!
//! `SEED=n cargo test -p scenarios random_schedules` runs one schedule again.

mod agent;
mod callers;
mod checks;
mod durable_checks;

use crate::engine::response;
use crate::harness::{Operator, World, simulate};
use a2a_edge_core::http::{Transport, TransportError};
use a2a_edge_core::wire::Binding;
use a2a_edge_worker::testing::{Boundary, Fault, Simulation};
use a2a_edge_worker::{Caller, Host, Hosted, Limits};
use agent::{Asker, Journal, Workload};
use callers::Job;
use fastrand::Rng;
use futures::FutureExt;
use futures::future::{join, join_all};
use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, rc::Rc};

const SCHEDULES: u64 = 1200;
/// Longer than two full rounds of webhook retries.
const QUIET_SECONDS: f64 = 50.0 * 3600.0;

/// What the webhook accepted: each delivery's id and body, in order.
type Deliveries = Rc<RefCell<Vec<(String, serde_json::Value)>>>;

fn receive_webhooks(simulation: &Simulation, mut random: Rng) -> Deliveries {
    let (deliveries, failure_rate) =
        (Deliveries::default(), *random.choice(&[0.0, 0.0, 0.3, 0.3, 0.6, 1.0]).unwrap());
    let (accepted, random) = (deliveries.clone(), RefCell::new(random));
    let agents = simulation.clone();
    simulation.on_outbound(move |request| {
        if request.url.starts_with("https://agents.example") {
            return agents.send(request);
        }
        let mut random = random.borrow_mut();
        let trouble = (random.f64() < failure_rate).then(|| random.u8(0..3));
        // A receiver can take a delivery and still fail to say so.
        if trouble.is_none() || (failure_rate < 1.0 && random.bool()) {
            let id = request.headers.get("X-A2A-Delivery-Id").unwrap().into();
            accepted.borrow_mut().push((id, serde_json::from_slice(&request.body).unwrap()));
        }
        async move {
            match trouble {
                None => Ok(response(200, "")),
                Some(0) => Ok(response(503, "")),
                Some(1) => Err(TransportError::new("refused")),
                Some(_) => std::future::pending().await,
            }
        }
        .boxed_local()
    });
    deliveries
}

/// Plays the schedule of `seed` under `faults`, checks it, and gives how its tasks ended.
fn play(
    seed: u64,
    crashes: usize,
    faults: impl FnMut(Boundary) -> Option<Fault> + 'static,
) -> Vec<String> {
    let (mut random, journal) = (Rng::with_seed(seed), Rc::new(Journal::default()));
    let (is_tight, mut limits) = (random.u8(0..3) == 0, Limits::default());
    if is_tight {
        (limits.running_tasks, limits.task_bytes) = (1, 20_000);
    }
    let heard = journal.clone();
    let hosted = Hosted::new("workload", Workload(journal.clone()))
        .bearer_key("alice", "ALICE_KEY")
        .shards(Caller::named("alice"), if is_tight { 1 } else { random.u32(1..=2) })
        .approval_secret("APPROVALS")
        .view("VIEW")
        .operator("ada", "OPERATOR_KEY")
        .on_state_change(async move |it| {
            heard.changes.borrow_mut().push((it.id, it.task_id.to_string(), it.state.to_string()));
            Ok(())
        })
        .limits(|defaults| *defaults = limits.clone());
    let simulation = simulate(Host::from(hosted).mount("/asker", Asker(journal.clone())), seed);
    simulation.set_secret("APPROVALS", &"a".repeat(32));
    let world =
        World::of(&simulation, if random.bool() { Binding::JsonRpc } else { Binding::HttpJson });
    let deliveries = receive_webhooks(&simulation, random.fork());
    let jobs: Vec<_> =
        (0..random.usize(1..=3)).map(|_| Job::new(world.alice(""), random.fork())).collect();
    simulation.inject_faults(faults);
    simulation.run(async {
        let deploys = async {
            for _ in 0..crashes {
                world.sleep(random.f64().powi(3) * 3.0).await;
                simulation.crash();
            }
        };
        join(join_all(jobs.iter().map(|job| job.run(&simulation))), deploys).await;
        world.sleep(60.0).await;
        simulation.inject_faults(|_| None);
        world.sleep(QUIET_SECONDS).await;
        // First, since a request to an object would have it deliver what it still owed.
        let view = Operator::of(&world).list("").await;
        let endings = checks::all(&simulation, &jobs, &journal, &deliveries.take(), &limits).await;
        [endings, durable_checks::all(&simulation, &jobs, &journal, &view).await].concat()
    })
}

fn random_schedules(seeds: std::ops::Range<u64>) {
    let only = std::env::var("SEED").ok().map(|seed| seed.parse::<u64>().unwrap());
    let mut endings = BTreeMap::<String, usize>::new();
    for seed in seeds.filter(|seed| only.is_none_or(|only| only == *seed)) {
        let _named = NameOnFailure(format!("SEED={seed}"));
        let mut random = Rng::with_seed(!seed);
        let (rate, crashes) =
            (*random.choice(&[0.0, 0.01, 0.04, 0.1]).unwrap(), random.usize(0..4));
        let faults = move |_| {
            (random.f64() < rate)
                .then(|| if random.bool() { Fault::Crash } else { Fault::StorageError })
        };
        play(seed, crashes, faults)
            .into_iter()
            .for_each(|end| *endings.entry(end).or_default() += 1);
    }
    // Schedules that all ended alike would prove little.
    let states = ["COMPLETED", "FAILED", "CANCELED", "INPUT_REQUIRED", "AUTH_REQUIRED"];
    let questions = ["early message", "second answer", "second click", "delegated answer"];
    let durable = ["retried", "timed out", "out of retries", "event taken"];
    for ending in states.into_iter().chain(questions).chain(durable).chain([
        "given up",
        "replaced",
        "too large",
    ]) {
        assert!(only.is_some() || endings.get(ending) >= Some(&5), "few are {ending}: {endings:?}");
    }
}

#[test]
fn random_schedules_first_half() {
    random_schedules(0..SCHEDULES / 2);
}

#[test]
fn random_schedules_second_half() {
    random_schedules(SCHEDULES / 2..SCHEDULES);
}

/// One fault of each kind at the first boundary of a schedule, then at the second, until the last.
/// The schedules have a delegation and a cancel; an approval and an event; and retries and timeouts.
#[test]
fn one_fault_at_every_boundary() {
    for (seed, fault) in [13, 16, 69]
        .into_iter()
        .flat_map(|seed| [(seed, Fault::Crash), (seed, Fault::StorageError)])
    {
        for target in 0.. {
            let _named = NameOnFailure(format!("seed {seed}, {fault:?} at boundary {target}"));
            let crossed = Rc::new(Cell::new(0));
            let counter = crossed.clone();
            play(seed, 0, move |_| (counter.replace(counter.get() + 1) == target).then_some(fault));
            if crossed.get() <= target {
                assert!(target > 50);
                break;
            }
        }
    }
}

struct NameOnFailure(String);

impl Drop for NameOnFailure {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("The failing schedule: {}", self.0);
        }
    }
}
