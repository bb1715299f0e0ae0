//! WHATWG URLs. On a Worker the runtime's parser does it, which keeps Unicode tables out of the bundle.

use std::borrow::Cow;

/// An absolute URL as a parser has written it, so each delimiter has one meaning. Only one with a
/// host, as every HTTP URL has, gives more than its scheme.
pub(crate) struct Url(String);

impl Url {
    pub(crate) fn parse(url: &str) -> Option<Self> {
        normalise(url, None).map(Self)
    }

    pub(crate) fn resolve(base: &str, reference: &str) -> Option<Self> {
        normalise(reference, Some(base)).map(Self)
    }

    pub(crate) fn scheme(&self) -> &str {
        before(&self.0, ':')
    }

    pub(crate) fn has_user(&self) -> bool {
        self.authority().contains('@')
    }

    /// In ASCII and lower case. An IPv4 address is in dotted decimal, and an IPv6 one in brackets.
    pub(crate) fn host(&self) -> &str {
        let address = self.host_and_port();
        let port = address.rsplit_once(':').filter(|_| !address.ends_with(']'));
        port.map_or(address, |(host, _)| host)
    }

    pub(crate) fn names_an_ip_address(&self) -> bool {
        self.host().starts_with('[') || self.host().parse::<std::net::Ipv4Addr>().is_ok()
    }

    pub(crate) fn origin(&self) -> String {
        [self.scheme(), "://", self.host_and_port()].concat()
    }

    pub(crate) fn path(&self) -> &str {
        let rest = self.after_scheme().strip_prefix(self.authority()).unwrap_or_default();
        before(rest, '?')
    }

    /// Without its `?`.
    pub(crate) fn query(&self) -> &str {
        self.after_scheme().split_once('?').unwrap_or_default().1
    }

    pub(crate) fn query_pairs(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        form_urlencoded::parse(self.query().as_bytes())
    }

    /// Up to the fragment.
    fn after_scheme(&self) -> &str {
        let (_, rest) = before(&self.0, '#').split_once(':').unwrap_or_default();
        rest.strip_prefix("//").unwrap_or_default()
    }

    fn authority(&self) -> &str {
        before(before(self.after_scheme(), '?'), '/')
    }

    fn host_and_port(&self) -> &str {
        self.authority().rsplit('@').next().unwrap_or_default()
    }
}

impl From<Url> for String {
    fn from(url: Url) -> Self {
        url.0
    }
}

fn before(text: &str, delimiter: char) -> &str {
    text.split(delimiter).next().unwrap_or_default()
}

#[cfg(target_arch = "wasm32")]
fn normalise(url: &str, base: Option<&str>) -> Option<String> {
    let parsed = match base {
        Some(base) => web_sys::Url::new_with_base(url, base),
        None => web_sys::Url::new(url),
    };
    Some(parsed.ok()?.href())
}

#[cfg(not(target_arch = "wasm32"))]
fn normalise(url: &str, base: Option<&str>) -> Option<String> {
    let base = base.map(url::Url::parse).transpose().ok()?;
    Some(url::Url::options().base_url(base.as_ref()).parse(url).ok()?.into())
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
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
