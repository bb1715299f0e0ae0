// The public API of release 405b738, off WebAssembly. Never edit this: see ../rust/lib.rs.

const _: () = { use server::{testing}; };
const _: () = { use server::testing::{Boundary, Fault, Simulation}; };
const _: () = { use a2a_edge_worker::{testing}; };

const _: () = { fn f(value: server::testing::Boundary) { match value {
    server::testing::Boundary::Read => {}
    server::testing::Boundary::BeforeCommit => {}
    server::testing::Boundary::AfterCommit => {}
    _ => {}
} } };
const _: () = { fn f(value: server::testing::Boundary) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(value: server::testing::Fault) { match value {
    server::testing::Fault::StorageError => {}
    server::testing::Fault::Crash => {}
    _ => {}
} } };
const _: () = { fn f(value: server::testing::Fault) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug { value } };

const _: () = { fn f(server::testing::Simulation { .. }: server::testing::Simulation) {} };
const _: () = { fn f(host: impl Into<server::Host>) -> server::testing::Simulation { server::testing::Simulation::new(host) } };
const _: () = { fn f(host: impl Into<server::Host>, seed: u64) -> server::testing::Simulation { server::testing::Simulation::with_seed(host, seed) } };
const _: () = { fn f<T>(this: &server::testing::Simulation, test: impl Future<Output = T>) -> T { server::testing::Simulation::run::<T>(this, test) } };
const _: () = { fn f(this: &server::testing::Simulation, name: &str, value: &str) { server::testing::Simulation::set_secret(this, name, value) } };
const _: () = { fn f<F>(this: &server::testing::Simulation, answer: impl Fn(protocol::http::Request) -> F + 'static) where F: Future<Output = Result<protocol::http::Response, protocol::http::TransportError>> + 'static { server::testing::Simulation::on_outbound::<F>(this, answer) } };
const _: () = { fn f(this: &server::testing::Simulation, choose: impl FnMut(server::testing::Boundary) -> Option<server::testing::Fault> + 'static) { server::testing::Simulation::inject_faults(this, choose) } };
const _: () = { fn f(this: &server::testing::Simulation) { server::testing::Simulation::crash(this) } };
const _: () = { fn f(this: &server::testing::Simulation, host: impl Into<server::Host>) { server::testing::Simulation::deploy(this, host) } };
const _: () = { fn f(this: &server::testing::Simulation, agent_id: &str, caller: server::Caller) -> Result<server::Tasks, protocol::Error> { server::testing::Simulation::tasks(this, agent_id, caller) } };
const _: () = { fn f(this: &server::testing::Simulation, agent_id: &str, handle: &str) -> Result<server::Approval, protocol::Error> { server::testing::Simulation::approval(this, agent_id, handle) } };
const _: () = { fn f(this: &server::testing::Simulation) -> Vec<serde_json::Value> { server::testing::Simulation::log(this) } };
const _: () = { fn f(this: &server::testing::Simulation) -> i64 { server::testing::Simulation::now(this) } };
const _: () = { fn f(this: &server::testing::Simulation) -> usize { server::testing::Simulation::stored_objects(this) } };
const _: () = { fn f(this: &server::testing::Simulation) -> usize { server::testing::Simulation::awake_objects(this) } };
const _: () = { fn f(value: server::testing::Simulation) -> impl Clone + protocol::http::Transport { value } };

const _: () = { fn f(a0: &a2a_edge_worker::worker::Env, a1: &str, a2: server::Caller) -> server::Result<server::Tasks, protocol::Error> { a2a_edge_worker::tasks(a0, a1, a2) } };

const _: () = { fn f(a0: &a2a_edge_worker::worker::Env, a1: &str, a2: &str) -> server::Result<server::Approval, protocol::Error> { a2a_edge_worker::approval(a0, a1, a2) } };
