//! Runs one scenario on each binding and each platform.

mod events;
mod operator;
mod peer;
mod workerd;

pub use events::{Events, brief};
pub use operator::{OPERATOR_KEY, Operator};
pub use peer::{Peer, Refusal, artifact_texts, history_texts, json_body, state, status_text};

use a2a_edge_core::{http::Transport, wire::Binding};
use a2a_edge_worker::{Host, testing::Simulation};
use std::{rc::Rc, time::Duration};

const BINDINGS: [Binding; 2] = [Binding::JsonRpc, Binding::HttpJson];

/// Makes tests of `async fn name(World)`.
macro_rules! scenarios {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn in_memory() {
                crate::harness::in_memory(super::$name);
            }

            #[test]
            fn on_workerd() {
                crate::harness::on_workerd("scripted", super::$name);
            }

            #[test]
            fn on_workerd_in_typescript() {
                crate::harness::on_workerd("scripted-ts", super::$name);
            }
        }
    )*};
}

/// The scripted agents, newly started with empty storage.
#[derive(Clone)]
pub struct World {
    pub transport: Rc<dyn Transport>,
    pub origin: String,
    pub binding: Binding,
}

impl World {
    pub fn of(simulation: &Simulation, binding: Binding) -> Self {
        let (transport, origin) = (Rc::new(simulation.clone()), "https://agents.example".into());
        Self { transport, origin, binding }
    }

    pub fn anonymous(&self, mount: &str) -> Peer {
        Peer::new(self.clone(), mount)
    }

    pub fn alice(&self, mount: &str) -> Peer {
        self.anonymous(mount).header("Authorization", "Bearer alice-key")
    }

    pub fn bob(&self, mount: &str) -> Peer {
        self.anonymous(mount).header("Authorization", "Bearer bob-key")
    }

    pub fn is_json_rpc(&self) -> bool {
        self.binding == Binding::JsonRpc
    }

    pub async fn sleep(&self, seconds: f64) {
        self.transport.sleep(Duration::from_secs_f64(seconds)).await;
    }
}

pub fn simulate(host: Host, seed: u64) -> Simulation {
    let simulation = Simulation::with_seed(host, seed);
    for (name, value) in scripted_agents::SECRETS {
        simulation.set_secret(name, value);
    }
    simulation.set_secret("OPERATOR_KEY", OPERATOR_KEY);
    simulation
}

pub fn in_memory(scenario: impl AsyncFn(World)) {
    for binding in BINDINGS {
        println!("on {binding:?}");
        let simulation = simulate(scripted_agents::host(4), 0);
        simulation.run(scenario(World::of(&simulation, binding)));
    }
}

pub fn on_workerd(worker: &str, scenario: impl AsyncFn(World)) {
    for binding in BINDINGS {
        println!("on {binding:?}");
        let server = workerd::Server::start(worker);
        let world =
            World { transport: Rc::new(workerd::Loopback), origin: server.origin(), binding };
        let limited =
            a2a_edge_core::http::within(&workerd::Loopback, workerd::PATIENCE, scenario(world));
        futures::executor::block_on(limited).expect("the scenario hangs");
    }
}
