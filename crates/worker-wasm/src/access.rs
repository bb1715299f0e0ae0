//! The settings that decide who may do what, other than the ways in.

use crate::agent::Mounted;
use crate::caller::IdentityFacts;
use crate::card::{CardSettings, WithEach};
use crate::json;
use a2a_edge_core::Metadata;
use a2a_edge_worker::{Card, Extension, Failure, Rate, Signing, auth::Identity};
use serde::Deserialize;
use std::time::Duration;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExtensionSettings {
    uri: String,
    description: Option<String>,
    params: Option<Metadata>,
    #[serde(default)]
    required: bool,
}

impl From<ExtensionSettings> for Extension {
    fn from(settings: ExtensionSettings) -> Self {
        let extension = Self::new(&settings.uri)
            .with_each(settings.description, Self::description)
            .with_each(settings.params, Self::params);
        if settings.required { extension.required() } else { extension }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct RateSettings {
    calls: Option<u32>,
    messages: Option<u32>,
    failed_authentications: Option<u32>,
    period_ms: u64,
}

impl TryFrom<RateSettings> for Rate {
    type Error = Failure;

    fn try_from(rate: RateSettings) -> Result<Self, Failure> {
        let period = Duration::from_millis(rate.period_ms);
        match (rate.calls, rate.messages, rate.failed_authentications) {
            (Some(count), None, None) => Ok(Self::calls(count, period)),
            (None, Some(count), None) => Ok(Self::messages(count, period)),
            (None, None, Some(count)) => Ok(Self::failed_authentications(count, period)),
            _ => Err(Failure::new(
                "rateLimits: each counts either calls, messages or failedAuthentications",
            )),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SigningSettings {
    hosts: Vec<String>,
    secrets: Vec<String>,
}

impl From<SigningSettings> for Signing {
    fn from(SigningSettings { hosts, secrets }: SigningSettings) -> Self {
        Self::for_hosts(hosts).with_each(secrets, |signing, secret| signing.key(&secret))
    }
}

pub(crate) fn skill_of(mounted: Mounted) -> impl Fn(&str) -> Option<String> {
    move |message| mounted.skill_of(message)
}

/// If the function throws or gives no card, that is logged and the caller gets the public one.
pub(crate) fn extended_card(mounted: Mounted, public: Card) -> impl Fn(&Identity) -> Card {
    move |identity| {
        let card = mounted.extended_card(json::write(&IdentityFacts::of(identity)));
        let card = card.and_then(|card| {
            let card = json::read::<CardSettings>("extendedCard", &card);
            card.inspect_err(|problem| mounted.report("extendedCard", &problem.to_string())).ok()
        });
        card.map_or_else(|| public.clone(), Into::into)
    }
}
