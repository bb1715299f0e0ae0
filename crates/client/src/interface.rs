//! Choosing one of a card's interfaces.

use crate::address::Address;
use crate::builder::Options;
use crate::credentials::Authority;
use crate::discovery::Found;
use crate::error::Failure;
use crate::{Binding, Error, Version};
use a2a_edge_core::http::split_around;
use a2a_edge_core::wire::form::{Owned, Tree, View};
use a2a_edge_core::wire::{Codec, Node};
use a2a_edge_core::{AgentInterface, at, at_mut};

type Interface<'a> = View<'a, Tree, AgentInterface>;

/// The first interface that the client can use, with its URL made absolute. Any of 1.0 comes before
/// one of 0.3, and plain gRPC, which needs a proxy, comes last.
pub(crate) fn choose(
    options: &Options,
    authority: &Authority,
    found: &Found,
) -> Result<(Owned<Tree, AgentInterface>, Codec), Failure> {
    let may_receive_headers = |origin: &String| {
        authority.is_empty() || *origin == found.origin || options.trusted_origins.contains(origin)
    };
    let (card, mut reasons) = (found.card.view(), String::new());
    for round in 0..3 {
        for interface in at!(card.supported_interfaces).items().filter(|it| rank(*it) == round) {
            let refusal = match (codec(options, interface), &mut address(&found.url, interface)) {
                (Err(refusal), _) => refusal,
                (_, None) => "that is not an HTTP address",
                (_, Some(address)) if !may_receive_headers(&address.origin) => {
                    "credentials go to another origin only when you list it as trusted"
                }
                (Ok(codec), Some(address)) => {
                    if codec.binding == Binding::HttpJson {
                        address.leave_out_route(codec.version);
                    }
                    let mut chosen = interface.cloned();
                    *at_mut!(chosen.url).0 = Node::text(address.url());
                    return Ok((chosen, codec));
                }
            };
            let (binding, url) =
                (at!(interface.protocol_binding).text(), at!(interface.url).text());
            let version = at!(interface.protocol_version).text();
            let joint = if reasons.is_empty() { "" } else { "; " };
            reasons = [&reasons, joint, binding, " ", version, " at ", url, ": ", refusal].concat();
        }
    }
    let reasons = if reasons.is_empty() { "it lists none" } else { &reasons };
    Err(Error::discovery(&["The card has no usable endpoint: ", reasons].concat()))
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

fn codec(options: &Options, interface: Interface) -> Result<Codec, &'static str> {
    let binding = Binding::from_name(at!(interface.protocol_binding).text())
        .or(is_plain_grpc(interface).then_some(Binding::GrpcWeb))
        .filter(|binding| *binding != Binding::GrpcWeb || options.grpc_web.is_some())
        .ok_or("this client speaks JSONRPC and HTTP+JSON, and gRPC-Web once that is added")?;
    let version = version(interface).ok_or("this client speaks A2A 1.0 and 0.3")?;
    if options.binding.is_some_and(|wanted| wanted != binding) {
        Err("another binding was asked for")
    } else if options.version.is_some_and(|wanted| wanted != version) {
        Err("another version was asked for")
    } else if binding == Binding::GrpcWeb && version != Version::V1_0 {
        Err("this client speaks only A2A 1.0 over gRPC-Web")
    } else {
        Ok(Codec::new(options.settings.host, binding, version))
    }
}

fn address(card_url: &str, interface: Interface) -> Option<Address> {
    let url = at!(interface.url).text();
    // A gRPC address is often a bare `host:port`. It takes the card's scheme.
    let lead = if is_plain_grpc(interface) && split_around(url, "/").is_none() { "//" } else { "" };
    Address::resolve(card_url, &[lead, url].concat()).filter(|_| !url.is_empty())
}
