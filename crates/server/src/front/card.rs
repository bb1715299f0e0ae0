//! The card: the agent's own words, with what the host knows filled in.

use super::access::{self, Permit};
use super::dialect::Dialect;
use super::{ENDPOINT, Mount, cached, extensions};
use crate::agent::{Card, Skill};
use crate::auth::signing;
use crate::base::platform::Platform;
use crate::command::Responder;
use a2a_edge_core::http::{Request, Response};
use a2a_edge_core::wire::{self, Binding, Version, v0_3};
use a2a_edge_core::*;
use serde_json::Value;

const MAX_TENANT_BYTES: usize = 256;

pub(super) async fn serve(
    mount: &Mount,
    platform: &dyn Platform,
    request: &Request,
    dialect: &Dialect,
    responder: &Responder,
) -> Result<Response, Error> {
    check_method(mount, request)?;
    let tenants = asked_tenant(mount)?;
    let card = complete(mount, mount.hosted.card.clone(), tenants.as_slice());
    let is_strict = mount.hosted.has_strict_card || dialect.states_1_0();
    let mut card = as_served(card, if is_strict { Version::V1_0 } else { Version::V0_3 });
    // Signatures differ from one request to the next, so the tag is of what they stand for.
    let tag = cached::Tag::of(&[&card, &key_set(mount, platform)?]);
    if !tag.is_held_by(request) {
        sign(mount, platform, &mut card).await?;
    }
    let mut response = cached::respond(platform, request, responder, tag, &card);
    let varies = response.headers.get("Vary").into_iter().chain([wire::VERSION_HEADER]);
    response.headers.set("Vary", varies.collect::<Vec<_>>().join(", "));
    Ok(response)
}

pub(super) fn serve_key_set(
    mount: &Mount,
    platform: &dyn Platform,
    request: &Request,
    responder: &Responder,
) -> Result<Response, Error> {
    check_method(mount, request)?;
    let keys = key_set(mount, platform)?;
    Ok(cached::respond(platform, request, responder, cached::Tag::of(&[&keys]), &keys))
}

/// It has the interfaces of the tenant that the call is under or, if none, of each of the caller's.
pub(super) async fn extended(
    mount: &Mount,
    platform: &dyn Platform,
    Permit { identity, tenant, .. }: &Permit,
    reader: Version,
) -> Result<Value, Error> {
    let none = || Error::new(ErrorKind::UnsupportedOperation, "This agent has no extended card");
    let card = mount.hosted.access.extended_card.as_ref().ok_or_else(none)?(identity);
    let tenants = if tenant.is_empty() { identity.tenants() } else { std::slice::from_ref(tenant) };
    let mut card = as_served(complete(mount, card, tenants), reader);
    sign(mount, platform, &mut card).await?;
    Ok(card)
}

fn check_method(mount: &Mount, request: &Request) -> Result<(), Error> {
    if matches!(request.method.as_str(), "GET" | "HEAD") {
        return Ok(());
    }
    let message = format!("The card is read with GET. Calls go to {}{ENDPOINT}", mount.base);
    Err(Error::new(ErrorKind::MethodNotFound, message))
}

/// `?tenant=` gives a card from which any client takes that tenant. It grants and reveals nothing.
fn asked_tenant(Mount { hosted, url, .. }: &Mount) -> Result<Option<String>, Error> {
    let asked = url.query_pairs().find(|(name, value)| name == "tenant" && !value.is_empty());
    match asked.filter(|_| hosted.access.has_tenants()) {
        Some((_, tenant)) if tenant.len() > MAX_TENANT_BYTES => {
            let problem = format!("is longer than {MAX_TENANT_BYTES} bytes");
            Err(Error::invalid_params("tenant", &problem))
        }
        asked => Ok(asked.map(|(_, tenant)| tenant.into())),
    }
}

fn complete(mount: &Mount, Card(mut card): Card, tenants: &[String]) -> AgentCard {
    let hosted = &mount.hosted;
    let tenants = tenants.iter().map(Some).chain(tenants.is_empty().then_some(None));
    card.supported_interfaces = tenants.flat_map(|tenant| interfaces(mount, tenant)).collect();
    card.capabilities.streaming = Some(hosted.streams);
    card.capabilities.push_notifications = Some(hosted.pushes);
    card.capabilities.extended_agent_card = Some(hosted.access.extended_card.is_some());
    card.capabilities.extensions = extensions::declared(hosted);
    if card.skills.is_empty() {
        card.skills.push(Skill::new("general", &card.name, &card.description).0);
    }
    access::publish(hosted, &mut card);
    card
}

fn interfaces(Mount { base, hosted, .. }: &Mount, tenant: Option<&String>) -> Vec<AgentInterface> {
    let endpoint = [base, ENDPOINT].concat();
    let here = |version| move |binding: Binding| (binding.name(), version);
    let current = [Binding::JsonRpc, Binding::HttpJson, Binding::GrpcWeb].map(here(Version::V1_0));
    // Version 0.3 has no way to name a tenant.
    let old =
        tenant.is_none().then(|| [Binding::JsonRpc, Binding::HttpJson].map(here(Version::V0_3)));
    let served = current.into_iter().chain(old.into_iter().flatten()).map(|it| (&endpoint, it));
    let fronted = hosted.grpc_front_end.iter().map(|address| (address, ("GRPC", Version::V1_0)));
    let interface = |(url, (binding, version)): (&String, (&str, Version))| {
        let mut interface = AgentInterface::new(url, binding, version.name());
        interface.tenant = tenant.cloned();
        interface
    };
    served.chain(fronted).map(interface).collect()
}

/// The JSON that is signed and sent. Nothing may be added to it afterwards.
fn as_served(card: AgentCard, oldest_reader: Version) -> Value {
    let mut json = serde_json::from_slice(&wire::to_json(&card)).unwrap_or_default();
    if oldest_reader == Version::V0_3 {
        v0_3::extend_card(&mut json);
    }
    json
}

async fn sign(mount: &Mount, platform: &dyn Platform, card: &mut Value) -> Result<(), Error> {
    let Some(signing) = &mount.hosted.access.signing else { return Ok(()) };
    signing.sign(platform, &mount.base, card).await
}

/// Null if the agent does not sign.
fn key_set(mount: &Mount, platform: &dyn Platform) -> Result<Value, Error> {
    let Some(signing) = &mount.hosted.access.signing else { return Ok(Value::Null) };
    Ok(signing::key_set(&signing.keys(platform)?))
}
