//! Rate limits. One object counts for each caller, or for each anonymous address, so they are exact.

use super::Refusal;
use crate::base::Caller;
use crate::base::platform::Platform;
use crate::base::shard::{self, ObjectKey};
use crate::command::{Action, Command, Excess, unreachable_object};
use crate::host::Hosted;
use a2a_edge_core::{Error, ErrorKind};

const MAX_ANSWER_BYTES: usize = 1024;

pub(super) async fn count_call(
    hosted: &Hosted,
    platform: &dyn Platform,
    caller: &Caller,
    address: &str,
    is_message: bool,
) -> Result<(), Refusal> {
    if !hosted.settings.rates.iter().any(|rate| rate.counts(is_message)) {
        return Ok(());
    }
    let spread = if caller.is_anonymous() { hosted.settings.shard_count(caller) } else { 1 };
    let (agent, caller, (shard, _)) =
        (hosted.settings.id.clone(), caller.clone(), shard::homes(address, spread));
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
