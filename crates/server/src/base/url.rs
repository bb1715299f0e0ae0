//! What a server asks of a URL. The client's `Address` parses it.

use a2a_edge_client::Address;
use std::borrow::Cow;

/// An absolute URL. Only one with a host, as every HTTP URL has, has a scheme here.
pub(crate) struct Url(Address);

impl Url {
    pub(crate) fn parse(url: &str) -> Option<Self> {
        Self::resolve(url, url)
    }

    pub(crate) fn resolve(base: &str, reference: &str) -> Option<Self> {
        let mut address = Address::resolve_any(base, reference)?;
        // `blob:https://host/` has that host's origin, and is no address of it.
        if !address.path.starts_with('/') {
            address.origin.clear();
        }
        Some(Self(address))
    }

    pub(crate) fn scheme(&self) -> &str {
        self.0.origin.split_once("://").unwrap_or_default().0
    }

    pub(crate) fn has_user(&self) -> bool {
        self.0.has_user
    }

    /// In ASCII and lower case. An IPv4 address is in dotted decimal, and an IPv6 one in brackets.
    pub(crate) fn host(&self) -> &str {
        let (_, address) = self.0.origin.split_once("://").unwrap_or_default();
        let port = address.rsplit_once(':').filter(|_| !address.ends_with(']'));
        port.map_or(address, |(host, _)| host)
    }

    pub(crate) fn names_an_ip_address(&self) -> bool {
        self.host().starts_with('[') || self.host().parse::<std::net::Ipv4Addr>().is_ok()
    }

    pub(crate) fn origin(&self) -> String {
        self.0.origin.clone()
    }

    pub(crate) fn path(&self) -> &str {
        &self.0.path
    }

    /// Without its `?`.
    pub(crate) fn query(&self) -> &str {
        self.0.query.get(1..).unwrap_or_default()
    }

    pub(crate) fn query_pairs(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        form_urlencoded::parse(self.query().as_bytes())
    }
}

impl From<Url> for String {
    fn from(url: Url) -> Self {
        url.0.url()
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    #[test]
    fn a_url_that_only_wraps_another_has_no_host() {
        let url = super::Url::parse("blob:https://hooks.example/a").unwrap();
        assert_eq!((url.scheme(), url.host()), ("", ""));
    }

    #[test]
    fn every_part_is_what_the_parser_found() {
        let pieces =
            ["", "a", "B.c", "@", ":", ":81", "/", "//", "\\", "?", "#", "[::1]", "ü", "0x7f"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut compared = 0;
        for _ in 0..20_000 {
            let rest: String = (0..6).filter_map(|_| random.choice(pieces)).collect();
            let text = format!("https://{rest}");
            let (Some(ours), Ok(theirs)) = (super::Url::parse(&text), url::Url::parse(&text))
            else {
                continue;
            };
            let has_user = !theirs.username().is_empty() || theirs.password().is_some();
            let is_address = theirs.domain().is_none();
            assert_eq!(
                (ours.has_user(), ours.names_an_ip_address()),
                (has_user, is_address),
                "{text}"
            );
            assert_eq!(ours.origin(), theirs.origin().ascii_serialization(), "{text}");
            let parts = (theirs.host_str().unwrap(), theirs.path(), theirs.query().unwrap_or(""));
            assert_eq!((ours.host(), ours.path(), ours.query()), parts, "{text}");
            compared += 1;
        }
        assert!(compared > 2000, "{compared}");
    }
}
