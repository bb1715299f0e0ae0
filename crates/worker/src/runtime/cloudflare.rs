//! What is so on Cloudflare, as its documentation says.

use a2a_edge_core::http::Headers;
use a2a_edge_server::adapter::{ObjectFacts, Source};
use std::{net::Ipv6Addr, time::Duration};

/// An isolate has 128 MB for JavaScript and WebAssembly together, and WebAssembly's never shrinks.
/// The rest is for code, and for what one call makes and frees without waiting.
pub(super) const MEMORY_BUDGET_BYTES: usize = 60 << 20;

pub(super) const OBJECT_FACTS: ObjectFacts = ObjectFacts {
    sleeps_after: Duration::from_secs(10),
    pending_requests: 6,
    // The free plan's.
    requests_per_event: 50,
};

/// Every request that another zone's Worker makes comes from here.
const ALL_WORKERS: Ipv6Addr = Ipv6Addr::new(0x2a06, 0x98c0, 0x3600, 0, 0, 0, 0, 0x103);

/// Cloudflare sets the address itself, and on a Worker's request it sets the zone too.
pub(super) fn source(request: &Headers) -> Source {
    let address: Option<std::net::IpAddr> =
        request.get("cf-connecting-ip").and_then(|address| address.parse().ok());
    match (address, request.get("cf-worker")) {
        (Some(address), Some(zone)) if address == ALL_WORKERS => Source::Service(zone.into()),
        (Some(address), _) => Source::Address(address),
        (None, _) => Source::Unknown,
    }
}
