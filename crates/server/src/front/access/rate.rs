//! Rate limits. One object counts for each caller, or for each anonymous address, so they are exact.

use super::Refusal;
use crate::auth::Arrival;
use crate::base::Caller;
use crate::base::platform::{Platform, Source};
use crate::base::shard::{self, ObjectKey};
use crate::command::{Action, Command, Excess, unreachable_object};
use crate::host::Hosted;
use crate::settings::Counted;
use a2a_edge_core::{Error, ErrorKind, http::Headers};
use std::net::IpAddr;

const MAX_ANSWER_BYTES: usize = 1024;

/// Gives the address that an anonymous caller's caps count against, or the empty string.
pub(crate) async fn count_call(
    hosted: &Hosted,
    platform: &dyn Platform,
    caller: &Caller,
    request: &Headers,
    is_message: bool,
) -> Result<String, Refusal> {
    let address =
        if caller.is_anonymous() { address(platform.source(request)) } else { String::new() };
    let what = if is_message { Counted::Message } else { Counted::Call };
    count(hosted, platform, (caller, &address), (what, Action::Count { is_message }))
        .await
        .map(|()| address)
}

/// For a credential that has been checked. The same answer for a right and a wrong one, once the
/// limit is reached, is what makes guessing useless.
pub(crate) async fn count_authentication(
    hosted: &Hosted,
    arrival: &Arrival<'_>,
    has_failed: bool,
) -> Result<(), Refusal> {
    let platform = &**arrival.platform;
    let counted = (Counted::FailedAuthentication, Action::CountAuthentication { has_failed });
    let address = address(platform.source(&arrival.request.headers));
    count(hosted, platform, (&Caller::anonymous(), &address), counted).await
}

async fn count(
    hosted: &Hosted,
    platform: &dyn Platform,
    (caller, address): (&Caller, &str),
    (what, action): (Counted, Action),
) -> Result<(), Refusal> {
    if !hosted.settings.rates.iter().any(|rate| rate.counts(what)) {
        return Ok(());
    }
    let spread = if caller.is_anonymous() { hosted.settings.shard_count(caller) } else { 1 };
    let (agent, caller, (shard, _)) =
        (hosted.settings.id.clone(), caller.clone(), shard::homes(address, spread));
    let counter = ObjectKey { agent, tenant: String::new(), caller, shard };
    let mut command = Command::new(platform, counter, action);
    command.address = address.into();
    let answer = command.send(platform, &()).await?.body.read(MAX_ANSWER_BYTES).await;
    let answer = answer.ok().flatten().and_then(|json| serde_json::from_slice(&json).ok());
    let excess: Option<Excess> = answer.ok_or_else(unreachable_object)?;
    let Some(Excess { limit, wait_seconds }) = excess else { return Ok(()) };
    let message = format!("You are at the limit of {limit}; try again in {wait_seconds} seconds");
    let header = Some(("Retry-After", wait_seconds.to_string()));
    Err(Refusal { error: Error::new(ErrorKind::ResourceExhausted, message), header })
}

/// What an anonymous caller's caps count against.
fn address(source: Source) -> String {
    match source {
        Source::Address(address) => match address.to_canonical() {
            // One subscriber is given a whole /64.
            IpAddr::V6(address) => format!("{:x}/64", address.to_bits() >> 64),
            address => address.to_string(),
        },
        Source::Service(name) => format!("service {name:.255}"),
        Source::Unknown => "unknown".into(),
    }
}
