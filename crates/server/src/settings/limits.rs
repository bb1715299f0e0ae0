use a2a_edge_core::wire::JsonLimits;
use std::time::Duration;

const HOUR: Duration = Duration::from_secs(3600);
/// Parsers stop at 127 levels, and a listing puts eight around what it holds.
const DEEPEST_JSON: usize = 118;

/// An agent's limits. Change them through [`Hosted::limits`](crate::Hosted::limits).
///
/// Counts hold in each of a caller's shards. For anonymous callers they hold per address.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// A request's body: 8 MiB.
    pub request_bytes: usize,
    /// How deeply the JSON of a request, or of an agent's output, nests: 64. At most 118.
    pub json_depth: usize,
    /// How many values a request's JSON holds: 200,000.
    pub json_values: usize,
    /// A task as stored, with its history and replaced artifacts, or a direct reply: 32 MiB.
    pub task_bytes: usize,
    /// A file that is read whole from a URL part: 16 MiB.
    pub file_bytes: usize,
    /// One upload to the [bucket](crate::Hosted::files): 100 MiB. Cloudflare's plans limit it too.
    pub upload_bytes: u64,
    /// The size of a caller's files in the bucket at which no more are taken: 10 GiB.
    pub bucket_bytes: u64,
    /// How long a link to a file in the bucket lasts: an hour.
    pub file_link: Duration,
    /// A conversation's [state](crate::Turn::state), as JSON: 256 KiB. At most 1 MiB.
    pub state_bytes: usize,
    /// The size at which an object refuses new tasks and messages: 1 GiB. That leaves room, under Cloudflare's
    /// 10 GB, for every running task to reach its own limit.
    pub object_bytes: u64,
    /// A caller's tasks that run at once: 256. Past it a message is refused, and a task that wakes
    /// or is resumed waits.
    pub running_tasks: usize,
    /// A caller's open streams and blocking sends: 1,024.
    pub subscribers: usize,
    /// A task's push configurations: 10.
    pub push_configs: usize,
    /// One run of a turn, not counting durable sleep: an hour.
    pub run_time: Duration,
    /// How often a resumable turn is started without finishing a step: 5.
    pub attempts: u32,
    /// How long after a commit more output waits for the next: 50 ms. A shorter wait shows a paced
    /// stream sooner, and writes more billed rows.
    pub group_commit: Duration,
    /// How long a stream stays open on a paused or sleeping task: 5 minutes. An open stream keeps
    /// its object awake, and billed.
    pub idle_stream: Duration,
    /// How long a subscriber may leave a piece of its stream unread: a minute.
    pub stalled_stream: Duration,
    /// How long a webhook, or the hook for changes of state, has to answer: 10 seconds.
    pub webhook_timeout: Duration,
    /// How long one notification, change of state or remote cancel is tried: 24 hours.
    pub webhook_retry: Duration,
    /// How long a finished or paused task, or a direct reply, is kept after its last change: 30 days.
    pub retention: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            request_bytes: 8 << 20,
            json_depth: JsonLimits::default().depth,
            json_values: JsonLimits::default().values,
            task_bytes: 32 << 20,
            file_bytes: 16 << 20,
            upload_bytes: 100 << 20,
            bucket_bytes: 10 << 30,
            file_link: HOUR,
            state_bytes: 256 << 10,
            object_bytes: 1 << 30,
            running_tasks: 256,
            subscribers: 1024,
            push_configs: 10,
            run_time: HOUR,
            attempts: 5,
            group_commit: Duration::from_millis(50),
            idle_stream: Duration::from_secs(300),
            stalled_stream: Duration::from_secs(60),
            webhook_timeout: Duration::from_secs(10),
            webhook_retry: 24 * HOUR,
            retention: 30 * 24 * HOUR,
        }
    }
}

impl Limits {
    pub(crate) fn json(&self) -> JsonLimits {
        let mut json = JsonLimits::default();
        (json.depth, json.values) = (self.json_depth.min(DEEPEST_JSON), self.json_values);
        json
    }
}
