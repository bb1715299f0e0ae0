//! Rate limits. One object counts for each caller, or for each anonymous address, so they are exact.

use crate::auth::Refusal;
use crate::command::{Action, Command, unreachable_object};
use crate::engine::Excess;
use crate::platform::Platform;
use crate::shard::{self, ObjectKey};
use crate::{Caller, Hosted};
use a2a_edge_core::{Error, ErrorKind};

const MAX_ANSWER_BYTES: usize = 1024;

pub(super) async fn count_call(
    hosted: &Hosted,
    platform: &dyn Platform,
    caller: &Caller,
    address: &str,
    is_message: bool,
) -> Result<(), Refusal> {
    if !hosted.access.rates.iter().any(|rate| rate.counts(is_message)) {
        return Ok(());
    }
    let spread = if caller.is_anonymous() { hosted.shard_count(caller) } else { 1 };
    let (agent, caller, (shard, _)) =
        (hosted.id.clone(), caller.clone(), shard::homes(address, spread));
    let counter = ObjectKey { agent, tenant: String::new(), caller, shard };
    let mut command = Command::new(platform, counter, Action::Count { is_message });
    command.address = address.into();
    let answer = command.send(platform, &()).await?.body.read(MAX_ANSWER_BYTES).await;
    let answer = answer.ok().flatten().and_then(|json| serde_json::from_slice(&json).ok());
    let excess: Option<Excess> = answer.ok_or_else(unreachable_object)?;
    let Some(Excess { limit, wait_seconds }) = excess else { return Ok(()) };
    let message = format!("You are at the limit of {limit}; try again in {wait_seconds} seconds");
    let header = Some(("Retry-After", wait_seconds.to_string()));
    Err(Refusal { error: Error::new(ErrorKind::ResourceExhausted, message), header })
}
