//! WHATWG URLs. On the web the host's parser does it, which keeps Unicode tables out of the download.

use a2a_edge_core::{Version, wire::v0_3};

/// An absolute HTTP or HTTPS URL, without its fragment.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Address {
    /// `null` for a scheme that has no hosts.
    pub origin: String,
    /// Still percent-encoded.
    pub path: String,
    /// Empty, or starting with `?`.
    pub query: String,
    /// Whether it held a user name or a password, which are left out.
    pub has_user: bool,
}

impl Address {
    pub(crate) fn parse(url: &str) -> Option<Self> {
        Self::resolve(url, url)
    }

    pub(crate) fn resolve(base: &str, reference: &str) -> Option<Self> {
        join(base, reference).filter(|address| address.origin.starts_with("http"))
    }

    /// The same for any scheme, for a server that says what is wrong with one.
    pub fn resolve_any(base: &str, reference: &str) -> Option<Self> {
        join(base, reference)
    }

    /// The whole URL.
    pub fn url(&self) -> String {
        self.with_path(&self.path)
    }

    pub(crate) fn with_path(&self, path: &str) -> String {
        [&self.origin, path, &self.query].concat()
    }

    /// Makes the URL of HTTP+JSON's send, which some cards and people give, that of its interface.
    pub(crate) fn leave_out_route(&mut self, version: Version) {
        let routes = ["/message:send", "/message:stream"];
        if let Some(base) = routes.iter().find_map(|route| self.directory().strip_suffix(route)) {
            let prefix = if version == Version::V0_3 { v0_3::ROUTE_PREFIX } else { "" };
            self.path = base.strip_suffix(prefix).unwrap_or(base).into();
        }
    }

    /// The path, without a final slash.
    pub(crate) fn directory(&self) -> &str {
        self.path.trim_end_matches('/')
    }
}

#[cfg(target_arch = "wasm32")]
fn join(base: &str, reference: &str) -> Option<Address> {
    let url = web_sys::Url::new_with_base(reference, base).ok()?;
    let has_user = !url.username().is_empty() || !url.password().is_empty();
    Some(Address { origin: url.origin(), path: url.pathname(), query: url.search(), has_user })
}

#[cfg(not(target_arch = "wasm32"))]
fn join(base: &str, reference: &str) -> Option<Address> {
    let url = url::Url::parse(base).ok()?.join(reference).ok()?;
    let query = url.query().map(|query| format!("?{query}")).unwrap_or_default();
    let has_user = !url.username().is_empty() || url.password().is_some();
    Some(Address {
        origin: url.origin().ascii_serialization(),
        path: url.path().into(),
        query,
        has_user,
    })
}
