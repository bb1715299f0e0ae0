//! What `defineAgent` was given, as a `Hosted`. A misspelt setting is refused, never ignored.

use crate::agent::{JavaScriptAgent, Mounted};
use crate::card::{CardSettings, WithEach};
use crate::json;
use crate::tasks::CallerFacts;
use a2a_edge_worker::{Caller, Card, Host, Hosted, Limits, UrlPolicy};
use serde::Deserialize;
use std::{collections::BTreeMap, time::Duration};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Settings {
    id: String,
    card: CardSettings,
    auth: Option<Auth>,
    limits: Option<LimitSettings>,
    shards: Option<Shards>,
    origins: Option<Vec<String>>,
    webhooks: Option<Policy>,
    file_urls: Option<Policy>,
    streaming: Option<bool>,
    push_notifications: Option<bool>,
    duplicate_detection: Option<bool>,
    share_anonymous_tasks: Option<bool>,
    /// These say whether there is such a function, and `resumable` is unset when it is one.
    reply: bool,
    extended_card: bool,
    resumable: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Auth {
    bearer_keys: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Shards {
    anonymous: Option<u32>,
    callers: BTreeMap<String, u32>,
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
        retention_ms => retention,
    }
}

pub(crate) fn mount(host: Host, mounted: Mounted) -> Result<Host, String> {
    let path = mounted.path();
    let settings = json::read("", &mounted.settings());
    let settings = settings.map_err(|problem| format!("The agent at {path}: {problem}"))?;
    Ok(host.mount(&path, hosted(settings, mounted)))
}

fn hosted(settings: Settings, mounted: Mounted) -> Hosted {
    let card = Card::from(settings.card);
    let extended_card =
        settings.extended_card.then(|| extended_card(mounted.clone(), card.clone()));
    let (replies, resumable) = (settings.reply, settings.resumable);
    let keys = settings.auth.map(|auth| auth.bearer_keys).unwrap_or_default();
    let shards = settings.shards.unwrap_or_default();
    Hosted::new(settings.id, JavaScriptAgent { mounted, card, replies, resumable })
        .with_each(keys, |hosted, (caller, secret)| hosted.bearer_key(&caller, &secret))
        .with_each(settings.limits, |hosted, changes| hosted.limits(|limits| changes.apply(limits)))
        .with_each(shards.anonymous, |hosted, count| hosted.shards(Caller::anonymous(), count))
        .with_each(shards.callers, |hosted, (name, count)| {
            hosted.shards(Caller::named(name), count)
        })
        .with_each(settings.origins, Hosted::origins)
        .with_each(settings.webhooks.map(Into::into), Hosted::webhooks)
        .with_each(settings.file_urls.map(Into::into), Hosted::file_urls)
        .with_each(settings.streaming, Hosted::streaming)
        .with_each(settings.push_notifications, Hosted::push_notifications)
        .with_each(settings.duplicate_detection, Hosted::duplicate_detection)
        .with_each(settings.share_anonymous_tasks.filter(|shares| *shares), |hosted, _| {
            hosted.share_anonymous_tasks()
        })
        .with_each(extended_card, Hosted::extended_card)
}

/// If the function throws or gives no card, that is logged and the caller gets the public one.
fn extended_card(mounted: Mounted, public: Card) -> impl Fn(&Caller) -> Card {
    move |caller| {
        let card = mounted.extended_card(json::write(&CallerFacts::of(caller)));
        let card = card.and_then(|card| {
            let card = json::read::<CardSettings>("extendedCard", &card);
            card.inspect_err(|problem| mounted.report("extendedCard", &problem.to_string())).ok()
        });
        card.map_or_else(|| public.clone(), Into::into)
    }
}
