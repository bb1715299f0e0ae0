//! What takes crashes, or hours: in memory only, on the simulated clock.

mod bucket;
mod conversations;
mod events;
mod files;
mod forms;
mod gate;
mod group_commit;
mod limits;
mod operating;
mod outbox;
mod recovery;
mod retention;
mod script;
mod steps;
mod view;

use crate::harness::{World, simulate};
use a2a_edge_core::http::{Body, Headers, Response};
use a2a_edge_core::wire::Binding;
use a2a_edge_worker::{Host, testing::Simulation};

const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;

fn with_host(host: impl Into<Host>, test: impl AsyncFnOnce(&Simulation, World)) {
    let simulation = simulate(host.into(), 0);
    simulation.run(test(&simulation, World::of(&simulation, Binding::HttpJson)));
}

fn with_scripted(test: impl AsyncFnOnce(&Simulation, World)) {
    with_host(scripted_agents::host(4), test);
}

pub fn response(status: u16, body: &str) -> Response {
    Response::new(status, Headers::default(), Body::Whole(body.into()))
}

pub fn logged(simulation: &Simulation, event: &str) -> Vec<serde_json::Value> {
    simulation.log().into_iter().filter(|line| line["event"] == event).collect()
}
