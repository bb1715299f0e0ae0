//! Choosing one of a card's interfaces.

use crate::address::Address;
use crate::credentials::Authority;
use crate::error::Failure;
use crate::{Binding, Builder, Error, Version};
use a2a_edge_core::wire::form::{Owned, Tree, View};
use a2a_edge_core::wire::{Codec, Node};
use a2a_edge_core::{AgentCard, AgentInterface, at, at_mut};

type Interface<'a> = View<'a, Tree, AgentInterface>;

/// The first interface that the client can use, with its URL made absolute. Any of 1.0 comes before
/// one of 0.3, and plain gRPC, which needs a proxy, comes last.
pub(crate) fn choose(
    settings: &Builder,
    authority: &Authority,
    card: View<Tree, AgentCard>,
    card_url: &str,
    connected_origin: &str,
) -> Result<(Owned<Tree, AgentInterface>, Codec), Failure> {
    let may_receive_headers = |origin: &str| {
        let mut trusted = settings.trusted_origins.iter().filter_map(|url| Address::parse(url));
        authority.is_empty()
            || origin == connected_origin
            || trusted.any(|trusted| trusted.origin == origin)
    };
    let mut ranked = Vec::new();
    for round in 0..3 {
        ranked.extend(at!(card.supported_interfaces).items().filter(|it| rank(*it) == round));
    }
    let mut refusals = Vec::new();
    for interface in ranked {
        let refusal = match (codec(settings, interface), address(card_url, interface)) {
            (Err(refusal), _) => refusal,
            (_, None) => "that is not an HTTP address",
            (_, Some(address)) if !may_receive_headers(&address.origin) => {
                "credentials go to another origin only when you list it as trusted"
            }
            (Ok(codec), Some(mut address)) => {
                if codec.binding == Binding::HttpJson {
                    address.leave_out_route(codec.version);
                }
                let mut chosen = interface.cloned();
                *at_mut!(chosen.url).0 = Node::text(address.url());
                return Ok((chosen, codec));
            }
        };
        let (binding, url) = (at!(interface.protocol_binding).text(), at!(interface.url).text());
        let version = at!(interface.protocol_version).text();
        refusals.push(format!("{binding} {version} at {url}: {refusal}"));
    }
    let reasons = if refusals.is_empty() { "it lists none".into() } else { refusals.join("; ") };
    Err(Error::Discovery(format!("The card has no usable endpoint: {reasons}")).into())
}

fn rank(interface: Interface) -> u8 {
    if is_plain_grpc(interface) { 2 } else { (version(interface) == Some(Version::V0_3)).into() }
}

fn is_plain_grpc(interface: Interface) -> bool {
    at!(interface.protocol_binding).text().trim().eq_ignore_ascii_case("GRPC")
}

/// `supportedInterfaces` came with 1.0, so an entry without a version means 1.0.
fn version(interface: Interface) -> Option<Version> {
    match at!(interface.protocol_version).text() {
        "" => Some(Version::V1_0),
        name => Version::from_name(name),
    }
}

fn codec(settings: &Builder, interface: Interface) -> Result<Codec, &'static str> {
    let binding = Binding::from_name(at!(interface.protocol_binding).text())
        .or(is_plain_grpc(interface).then_some(Binding::GrpcWeb))
        .filter(|binding| *binding != Binding::GrpcWeb || settings.grpc_web.is_some())
        .ok_or("this client speaks JSONRPC and HTTP+JSON, and gRPC-Web once that is added")?;
    let version = version(interface).ok_or("this client speaks A2A 1.0 and 0.3")?;
    if settings.binding.is_some_and(|wanted| wanted != binding) {
        Err("another binding was asked for")
    } else if settings.version.is_some_and(|wanted| wanted != version) {
        Err("another version was asked for")
    } else if binding == Binding::GrpcWeb && version != Version::V1_0 {
        Err("this client speaks only A2A 1.0 over gRPC-Web")
    } else {
        Ok(Codec::new(settings.host, binding, version))
    }
}

fn address(card_url: &str, interface: Interface) -> Option<Address> {
    let url = at!(interface.url).text();
    // A gRPC address is often a bare `host:port`. It takes the card's scheme.
    let lead = if is_plain_grpc(interface) && !url.contains('/') { "//" } else { "" };
    Address::resolve(card_url, &[lead, url].concat()).filter(|_| !url.is_empty())
}
