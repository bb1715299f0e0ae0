use crate::base::url::Url;

/// Names that never lead to the public internet.
const PRIVATE_DOMAINS: &[&str] =
    &["localhost", "local", "localdomain", "internal", "intranet", "lan", "home", "corp", "arpa"];
const MAX_URL_BYTES: usize = 8192;

/// Which addresses a caller can make the agent contact, for webhooks and for URL parts.
///
/// By default: HTTPS, to a public host name. A Worker cannot resolve names, so one that points at
/// a private address passes; Cloudflare's network does not route there, but `wrangler dev` does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UrlPolicy {
    only: Option<Vec<String>>,
    trusted: Vec<String>,
}

impl UrlPolicy {
    /// HTTPS, to any public host name.
    pub fn public() -> Self {
        Self::default()
    }

    /// HTTPS, to these public hosts alone. `*.example.com` stands for its subdomains.
    pub fn only<S: AsRef<str>>(hosts: impl IntoIterator<Item = S>) -> Self {
        let only = hosts.into_iter().map(|host| canonical(host.as_ref())).collect();
        Self { only: Some(only), trusted: Vec::new() }
    }

    /// Also allows this one host, even if it is private and even over plain HTTP. For development.
    #[must_use]
    pub fn trust(mut self, host: &str) -> Self {
        self.trusted.push(canonical(host));
        self
    }

    /// The URL as it will be requested, or what is wrong with it, in words that follow its name.
    pub fn check(&self, url: &str) -> Result<String, String> {
        if url.len() > MAX_URL_BYTES {
            return Err(format!("is longer than {MAX_URL_BYTES} bytes"));
        }
        let url = Url::parse(url).ok_or("is not an absolute URL")?;
        let host = url.host().trim_end_matches('.');
        let is_trusted = self.trusted.iter().any(|trusted| trusted == host);
        if url.scheme() != "https" && !(is_trusted && url.scheme() == "http") {
            return Err("must start with https://".into());
        }
        if url.has_user() {
            return Err("must not hold a user name or password".into());
        }
        if is_trusted {
            return Ok(url.into());
        }
        // Cloudflare refuses every IP literal, so no list of private ranges is needed.
        if url.names_an_ip_address() {
            return Err("must name a public host, not an IP address".into());
        }
        if host.rsplit_once('.').is_none_or(|(_, top)| PRIVATE_DOMAINS.contains(&top)) {
            return Err(format!("must name a public host, and {host} is not one"));
        }
        if self.only.as_ref().is_some_and(|only| !only.iter().any(|entry| covers(entry, host))) {
            return Err(format!("names {host}, which this agent's allow-list does not have"));
        }
        Ok(url.into())
    }
}

fn canonical(host: &str) -> String {
    let host = host.trim().trim_end_matches('.');
    let (wildcard, name) = host.strip_prefix("*.").map_or(("", host), |parent| ("*.", parent));
    // What is more than a host stays as it is, and matches nothing.
    let is_bare = |url: &Url| {
        !name.contains(['/', '\\', '?', '#', '@']) && url.origin().ends_with(url.host())
    };
    let url = Url::parse(&format!("https://{name}")).filter(is_bare);
    [wildcard, url.as_ref().map_or(name, Url::host)].concat()
}

fn covers(entry: &str, host: &str) -> bool {
    match entry.strip_prefix("*.") {
        Some(parent) => host.strip_suffix(parent).is_some_and(|child| child.ends_with('.')),
        None => entry == host,
    }
}

#[cfg(test)]
mod tests {
    use super::UrlPolicy;

    #[test]
    fn private_hosts_are_refused_in_every_spelling() {
        for host in [
            "localhost",
            "LOCALHOST.",
            "app.localhost",
            "printer.local",
            "db.internal",
            "intranet",
            "router.home.arpa",
            "127.0.0.1",
            "127.1",
            "2130706433",
            "0x7f000001",
            "0177.0.0.1",
            "%31%32%37.0.0.1",
            "①②⑦.0.0.1",
            "10.0.0.1",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.1.1",
            "0.0.0.0",
            "[::1]",
            "[::ffff:127.0.0.1]",
            "[fe80::1]",
            "[fd00::1]",
        ] {
            let problem = UrlPolicy::public().check(&format!("https://{host}/hook")).unwrap_err();
            assert!(problem.contains("public host"), "{host}: {problem}");
        }
    }

    #[test]
    fn only_plain_https_urls_pass() {
        let check = |url| UrlPolicy::public().check(url);
        assert_eq!(check(" HTTPS://Example.com/a b").unwrap(), "https://example.com/a%20b");
        for url in ["http://example.com", "ftp://example.com", "file:///etc/hosts", "data:,x"] {
            assert_eq!(check(url).unwrap_err(), "must start with https://", "{url}");
        }
        assert!(check("https://example.com@example.org").unwrap_err().contains("user name"));
        assert!(check("/hook").unwrap_err().contains("absolute"));
    }

    #[test]
    fn an_allow_list_matches_whole_labels() {
        let policy = UrlPolicy::only(["Hooks.example.com", "*.bücher.example", "localhost"]);
        let allows = |host| policy.check(&format!("https://{host}/")).is_ok();
        assert!(allows("hooks.example.com") && allows("a.b.bücher.example"));
        for host in ["xhooks.example.com", "a.hooks.example.com", "bücher.example", "localhost"] {
            assert!(!allows(host), "{host}");
        }
    }

    #[test]
    fn trust_opens_one_host() {
        let policy = UrlPolicy::public().trust("127.0.0.1");
        assert!(policy.check("http://127.0.0.1:8080/hook").is_ok());
        assert!(policy.check("http://127.0.0.2:8080/hook").is_err());
        assert!(policy.check("http://example.com/hook").is_err());
    }
}
