//! What `defineAgent` was given, as a `Hosted`. A misspelt setting is refused, never ignored.

use crate::access::{self, ExtensionSettings, RateSettings, SigningSettings};
use crate::agent::{JavaScriptAgent, Mounted};
use crate::auth::WayIn;
use crate::caller::CallerFacts;
use crate::card::{CardSettings, WithEach};
use crate::{json, tasks};
use a2a_edge_worker::{Caller, Card, Closing, Failure, Host, Hosted, Limits, Result, UrlPolicy};
use serde::Deserialize;
use std::{collections::BTreeMap, time::Duration};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Settings {
    id: String,
    card: CardSettings,
    auth: Option<Vec<WayIn>>,
    #[serde(default)]
    extensions: Vec<ExtensionSettings>,
    #[serde(default)]
    rate_limits: Vec<RateSettings>,
    sign_card: Option<SigningSettings>,
    approval_secret: Option<String>,
    audit_log: Option<bool>,
    view: Option<String>,
    files: Option<String>,
    keep_replies: Option<bool>,
    #[serde(default)]
    operators: BTreeMap<String, String>,
    limits: Option<LimitSettings>,
    #[serde(default)]
    shards: Vec<Shards>,
    origins: Option<Vec<String>>,
    webhooks: Option<Policy>,
    file_urls: Option<Policy>,
    closing: Option<ClosingName>,
    streaming: Option<bool>,
    push_notifications: Option<bool>,
    duplicate_detection: Option<bool>,
    share_anonymous_tasks: Option<bool>,
    strict_card: Option<bool>,
    grpc_front_end: Option<String>,
    /// These say whether there is such a function, and `resumable` is unset when it is one.
    reply: bool,
    extended_card: bool,
    skill_of: bool,
    on_state_change: bool,
    resumable: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum ClosingName {
    Artifact,
    Status,
    None,
}

impl From<ClosingName> for Closing {
    fn from(name: ClosingName) -> Self {
        match name {
            ClosingName::Artifact => Self::Artifact,
            ClosingName::Status => Self::Status,
            ClosingName::None => Self::None,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shards {
    caller: CallerFacts,
    count: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Policy {
    only: Option<Vec<String>>,
    trust: Option<Vec<String>>,
}

impl From<Policy> for UrlPolicy {
    fn from(Policy { only, trust }: Policy) -> Self {
        let policy = only.map_or_else(Self::public, Self::only);
        policy.with_each(trust.unwrap_or_default(), |policy, host| policy.trust(&host))
    }
}

macro_rules! limit_settings {
    (counts { $($count:ident: $type:ty,)* } times { $($millis:ident => $time:ident,)* }) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct LimitSettings {
            $($count: Option<$type>,)*
            $($millis: Option<u64>,)*
        }

        impl LimitSettings {
            fn apply(self, limits: &mut Limits) {
                $(limits.$count = self.$count.unwrap_or(limits.$count);)*
                $(limits.$time = self.$millis.map_or(limits.$time, Duration::from_millis);)*
            }
        }
    };
}

limit_settings! {
    counts {
        request_bytes: usize,
        json_depth: usize,
        json_values: usize,
        task_bytes: usize,
        file_bytes: usize,
        upload_bytes: u64,
        bucket_bytes: u64,
        state_bytes: usize,
        object_bytes: u64,
        running_tasks: usize,
        subscribers: usize,
        push_configs: usize,
        attempts: u32,
    }
    times {
        run_time_ms => run_time,
        idle_stream_ms => idle_stream,
        stalled_stream_ms => stalled_stream,
        webhook_timeout_ms => webhook_timeout,
        webhook_retry_ms => webhook_retry,
        group_commit_ms => group_commit,
        file_link_ms => file_link,
        retention_ms => retention,
    }
}

pub(crate) fn mount(host: Host, mounted: Mounted) -> Result<Host, String> {
    let path = mounted.path();
    let hosted = json::read("", &mounted.settings()).and_then(|settings| hosted(settings, mounted));
    Ok(host.mount(&path, hosted.map_err(|problem| format!("The agent at {path}: {problem}"))?))
}

fn hosted(settings: Settings, mounted: Mounted) -> Result<Hosted> {
    if settings.auth.as_ref().is_some_and(Vec::is_empty) {
        return Err(Failure::new("auth lists no way in. To let anyone call, leave it out"));
    }
    let ways_in = settings.auth.into_iter().flatten().map(|way_in| way_in.into_auth(&mounted));
    let ways_in = ways_in.collect::<Result<Vec<_>>>()?;
    let rates =
        settings.rate_limits.into_iter().map(TryInto::try_into).collect::<Result<Vec<_>>>()?;
    let card = Card::from(settings.card);
    let extended_card =
        settings.extended_card.then(|| access::extended_card(mounted.clone(), card.clone()));
    let skill_of = settings.skill_of.then(|| access::skill_of(mounted.clone()));
    let hook = settings.on_state_change.then(|| tasks::state_hook(mounted.clone()));
    let shares = settings.share_anonymous_tasks.filter(|shares| *shares);
    let (replies, resumable) = (settings.reply, settings.resumable);
    Ok(Hosted::of_text_agent(
        settings.id,
        card,
        Box::new(JavaScriptAgent { mounted, replies, resumable }),
    )
    .with_each(ways_in, Hosted::auth)
    .with_each(skill_of, Hosted::skill_of_json)
    .with_each(settings.closing.map(Into::into), Hosted::closing)
    .with_each(extended_card, Hosted::extended_card)
    .with_each(settings.extensions.into_iter().map(Into::into), Hosted::extension)
    .with_each(rates, Hosted::rate_limit)
    .with_each(settings.sign_card.map(Into::into), Hosted::sign_card)
    .with_each(settings.approval_secret, |hosted, secret| hosted.approval_secret(&secret))
    .with_each(settings.audit_log, Hosted::audit_log)
    .with_each(settings.view, |hosted, binding| hosted.view(&binding))
    .with_each(settings.operators, |hosted, (name, secret)| hosted.operator(&name, &secret))
    .with_each(settings.files, |hosted, binding| hosted.files(&binding))
    .with_each(settings.keep_replies, Hosted::keep_replies)
    .with_each(hook, Hosted::on_state_change)
    .with_each(settings.limits, |hosted, changes| hosted.limits(|limits| changes.apply(limits)))
    .with_each(settings.shards, |hosted, of| hosted.shards(Caller::from(of.caller), of.count))
    .with_each(settings.origins, Hosted::origins)
    .with_each(settings.webhooks.map(Into::into), Hosted::webhooks)
    .with_each(settings.file_urls.map(Into::into), Hosted::file_urls)
    .with_each(settings.streaming, Hosted::streaming)
    .with_each(settings.push_notifications, Hosted::push_notifications)
    .with_each(settings.duplicate_detection, Hosted::duplicate_detection)
    .with_each(settings.strict_card.filter(|is_on| *is_on), |hosted, _| hosted.strict_card())
    .with_each(settings.grpc_front_end, |hosted, address| hosted.grpc_front_end(&address))
    .with_each(shares, |hosted, _| hosted.share_anonymous_tasks()))
}
