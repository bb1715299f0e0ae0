//! WHATWG URLs. On the web the host's parser does it, which keeps Unicode tables out of the download.

/// An absolute HTTP or HTTPS URL, without its fragment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Address {
    pub(crate) origin: String,
    pub(crate) path: String,
    /// Empty, or starting with `?`.
    pub(crate) query: String,
}

impl Address {
    pub(crate) fn parse(url: &str) -> Option<Self> {
        Self::resolve(url, url)
    }

    pub(crate) fn resolve(base: &str, reference: &str) -> Option<Self> {
        join(base, reference).filter(|address| address.origin.starts_with("http"))
    }

    pub(crate) fn url(&self) -> String {
        self.with_path(&self.path)
    }

    pub(crate) fn with_path(&self, path: &str) -> String {
        [&self.origin, path, &self.query].concat()
    }

    /// The path, without a final slash.
    pub(crate) fn directory(&self) -> &str {
        self.path.trim_end_matches('/')
    }
}

#[cfg(target_arch = "wasm32")]
fn join(base: &str, reference: &str) -> Option<Address> {
    let url = web_sys::Url::new_with_base(reference, base).ok()?;
    Some(Address { origin: url.origin(), path: url.pathname(), query: url.search() })
}

#[cfg(not(target_arch = "wasm32"))]
fn join(base: &str, reference: &str) -> Option<Address> {
    let url = url::Url::parse(base).ok()?.join(reference).ok()?;
    let query = url.query().map(|query| format!("?{query}")).unwrap_or_default();
    Some(Address { origin: url.origin().ascii_serialization(), path: url.path().into(), query })
}
