//! The scripted agents, and the mounts that tests drive. `docs/testing.md` lists them.

mod conformance;
mod edge;
mod probe;
mod routes;
mod scripted;
mod trust;

pub use probe::Probe;
pub use scripted::Scripted;

use a2a_edge_worker::prelude::*;
use a2a_edge_worker::{Closing, Limits, UrlPolicy, worker::Env, worker::js_sys};
use conformance::Conformance;
use edge::Edge;
use std::time::Duration;

/// The secrets that [`host`] needs.
pub const SECRETS: [(&str, &str); 2] = [("ALICE_KEY", "alice-key"), ("BOB_KEY", "bob-key")];

/// Every mount. `alice_shards` is her shard count at `/sharded`.
pub fn host(alice_shards: u32) -> Host {
    let conformance =
        open("tck", Conformance).share_anonymous_tasks().duplicate_detection(false).extended_card(
            |_| Conformance.card().skill(Skill::new("extended", "Extended", "Shown on request")),
        );
    let fronted = open("fronted", Scripted).extended_card(|_| {
        Scripted.card().skill(Skill::new("extended", "Extended", "Shown on request"))
    });
    let plain = open("plain", Conformance).streaming(false).push_notifications(false);
    Host::new()
        .mount("/open", open("open", Scripted))
        .mount("/keyed", keyed("keyed", Scripted))
        .mount("/tck", conformance.strict_card())
        .mount("/plain", plain.origins(["https://app.example"]))
        .mount("/fronted", fronted.grpc_front_end("grpc.example:443"))
        .mount("/probe", keyed("probe", Probe))
        .mount("/open-probe", open("open-probe", Probe))
        .mount("/sharded", keyed("sharded", Probe).shards(Caller::named("alice"), alice_shards))
        .mount("/tight", open("tight", Probe).shards(Caller::anonymous(), 1).limits(tighten))
        .mount("/quota", keyed("quota", Probe).limits(|limits| limits.object_bytes = 1 << 20))
        .mount("/stall", keyed("stall", Probe).limits(stall_quickly))
        .mount(
            "/brief",
            keyed("brief", Probe).limits(|limits| limits.retention = Duration::from_secs(2)),
        )
        .mount("/archive", keyed("archive", Probe).limits(never_expire))
        .mount("/commit-10", keyed("commit-10", Probe).limits(commit_every::<10>))
        .mount("/commit-200", keyed("commit-200", Probe).limits(commit_every::<200>))
        .mount("/edge", keyed("edge", Edge))
        .mount("/edge-status", keyed("edge-status", Edge).closing(Closing::Status))
        .mount("/edge-none", keyed("edge-none", Edge).closing(Closing::None))
        .mount("/edge-tight", keyed("edge-tight", Edge).limits(narrow))
        .mount("/edge-open", open("edge-open", Edge).shards(Caller::anonymous(), 1).limits(narrow))
        .mount("/strict", Hosted::new("strict", Probe))
        .mount(
            "/unset-secret",
            Hosted::new("unset-secret", Scripted).bearer_key("alice", "UNSET_KEY"),
        )
}

fn open(id: &str, agent: impl Agent) -> Hosted {
    Hosted::new(id, agent).webhooks(UrlPolicy::public().trust("127.0.0.1"))
}

fn keyed(id: &str, agent: impl Agent) -> Hosted {
    open(id, agent).bearer_key("alice", "ALICE_KEY").bearer_key("bob", "BOB_KEY")
}

fn tighten(limits: &mut Limits) {
    limits.task_bytes = 100_000;
    limits.file_bytes = 1000;
    limits.running_tasks = 2;
    limits.subscribers = 3;
    limits.push_configs = 2;
    limits.run_time = Duration::from_secs(5);
    limits.idle_stream = Duration::from_secs(2);
    limits.webhook_timeout = Duration::from_secs(1);
    limits.webhook_retry = Duration::from_secs(2);
}

fn narrow(limits: &mut Limits) {
    (limits.running_tasks, limits.task_bytes, limits.object_bytes) = (4, 400_000, 1 << 20);
}

/// For the samples of stored formats, which are opened years after they were written.
fn never_expire(limits: &mut Limits) {
    (limits.retention, limits.webhook_retry) = (Duration::MAX, Duration::MAX);
}

fn commit_every<const MILLIS: u64>(limits: &mut Limits) {
    limits.group_commit = Duration::from_millis(MILLIS);
}

fn stall_quickly(limits: &mut Limits) {
    limits.subscribers = 1;
    limits.stalled_stream = Duration::from_secs(1);
}

fn alice_shards(env: &Env) -> u32 {
    // Unset, workerd binds it to null, on which `Env::var` throws.
    let count = js_sys::Reflect::get(env, &"ALICE_SHARDS".into()).ok();
    count.and_then(|count| count.as_string()?.parse().ok()).unwrap_or(4)
}

a2a_edge_worker::export!(
    |env| trust::mount(host(alice_shards(env)), env),
    fallback = routes::serve
);
