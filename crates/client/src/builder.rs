use crate::{Binding, Client, Error, Transport, discovery};
use a2a_edge_core::AgentCard;
use a2a_edge_core::http::Headers;
use std::{rc::Rc, time::Duration};

/// Something that the client handled by itself, and that a log may want to show.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// An event was skipped: its kind is unknown, or it is not about this task.
    #[non_exhaustive]
    SkippedEvent {
        /// The event's JSON.
        data: &'a str,
    },
    /// A request or a stream failed, and will be tried again.
    #[non_exhaustive]
    Retrying {
        /// The failure.
        cause: &'a Error,
        /// The wait before the next try.
        delay: Duration,
    },
}

/// A client's settings.
#[derive(Clone)]
pub struct Builder {
    pub(crate) transport: Rc<dyn Transport>,
    pub(crate) binding: Option<Binding>,
    pub(crate) headers: Headers,
    pub(crate) trusted_origins: Vec<String>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) idle_timeout: Duration,
    pub(crate) retries: u32,
    pub(crate) reply_limit: usize,
    pub(crate) on_notice: Rc<dyn Fn(Notice)>,
}

impl Builder {
    pub(crate) fn new(transport: Rc<dyn Transport>) -> Self {
        Self {
            transport,
            binding: None,
            headers: Headers::default(),
            trusted_origins: Vec::new(),
            timeout: None,
            idle_timeout: Duration::from_secs(45),
            retries: 8,
            reply_limit: 128 << 20,
            on_notice: Rc::new(|_| {}),
        }
    }

    /// Uses only this binding. By default, the first that the card offers and the client speaks.
    #[must_use]
    pub fn binding(mut self, binding: Binding) -> Self {
        self.binding = Some(binding);
        self
    }

    /// Authenticates with a bearer token.
    #[must_use]
    pub fn bearer(self, token: &str) -> Self {
        self.header("Authorization", &format!("Bearer {}", token.trim()))
    }

    /// Adds a header to every call. Headers may be credentials, so they go only to the origin
    /// connected to and to [trusted](Self::trust_origin) ones.
    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.set(name, value.trim());
        self
    }

    /// Lets credentials go to another origin that the card names.
    #[must_use]
    pub fn trust_origin(mut self, origin: &str) -> Self {
        self.trusted_origins.push(origin.into());
        self
    }

    /// How long to wait for a reply, or for a stream's first event. By default 30 seconds, and an
    /// hour for a blocking send, which lasts as long as the agent's work.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// How long a stream may be silent before the client reconnects. By default 45 seconds: three
    /// missed heartbeats.
    #[must_use]
    pub fn idle_timeout(mut self, idle_timeout: Duration) -> Self {
        self.idle_timeout = idle_timeout;
        self
    }

    /// How many failures in a row are tried again. The default, 8, spans about half a minute.
    #[must_use]
    pub fn retries(mut self, retries: u32) -> Self {
        self.retries = retries;
        self
    }

    /// The largest reply or event that is read, in bytes. By default 128 MiB.
    #[must_use]
    pub fn reply_limit(mut self, bytes: usize) -> Self {
        self.reply_limit = bytes;
        self
    }

    /// Calls `hook` for each [`Notice`].
    #[must_use]
    pub fn on_notice(mut self, hook: impl Fn(Notice) + 'static) -> Self {
        self.on_notice = Rc::new(hook);
        self
    }

    /// Finds the card at or under `url`, and chooses an interface.
    pub async fn connect(self, url: &str) -> Result<Client, Error> {
        self.check_headers()?;
        let address = discovery::address(url)?;
        let (card, card_url) = discovery::find_card(&self, &address).await?;
        Client::new(self, card, &card_url, &address.origin)
    }

    /// Uses a card that is already at hand. `url` is where it came from: relative endpoints
    /// resolve against it, and credentials go to its origin. If it is empty, the card's first
    /// absolute endpoint stands in for it.
    pub fn with_card(self, card: AgentCard, url: &str) -> Result<Client, Error> {
        self.check_headers()?;
        let address = match url {
            "" => discovery::first_endpoint(&card)?,
            url => discovery::address(url)?,
        };
        Client::new(self, card, &address.url(), &address.origin)
    }

    /// `fetch` throws on these, which would pass for a network fault and be tried again.
    fn check_headers(&self) -> Result<(), Error> {
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
        let is_value = |byte: u8| byte == b'\t' || (b' '..=b'~').contains(&byte);
        for (name, value) in self.headers.iter() {
            if name.is_empty() || !name.bytes().all(is_name) || !value.bytes().all(is_value) {
                let problem = "is not a valid header: use printable ASCII, on one line";
                return Err(Error::Input(a2a_edge_core::Error::invalid_params(name, problem)));
            }
        }
        Ok(())
    }
}
