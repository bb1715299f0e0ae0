use crate::connection::Connection;
use crate::credentials::Credentials;
use crate::discovery;
use crate::dispatch::Watcher;
use crate::error::Failure;
use crate::settings::Settings;
use crate::signature::{CardCheck, Verification};
use crate::{Address, Binding, Client, Error, Exchange, RetryNow, TokenSource, Transport, Version};
use a2a_edge_core::AgentCard;
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::{self, Host};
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
        /// Ends that wait early.
        retry_now: &'a RetryNow,
    },
    /// The failures that [`Retrying`](Self::Retrying) told of are over.
    #[non_exhaustive]
    Reconnected {},
}

/// Gives the transport for an interface of gRPC-Web, which takes and gives JSON.
pub(crate) type Translation = fn(&Settings) -> Rc<dyn Transport>;

/// A client's settings.
#[derive(Clone)]
pub struct Builder {
    // Behind a pointer, since each method moves the builder.
    pub(crate) options: Box<Options>,
}

#[derive(Clone)]
pub(crate) struct Options {
    pub(crate) settings: Settings,
    pub(crate) binding: Option<Binding>,
    pub(crate) version: Option<Version>,
    pub(crate) grpc_web: Option<Translation>,
    pub(crate) headers: Headers,
    /// Their URIs, as a header lists them.
    pub(crate) extensions: String,
    pub(crate) credentials: Credentials,
    pub(crate) trusted_origins: Vec<String>,
    verification: Option<Rc<dyn CardCheck>>,
}

impl Builder {
    /// For the npm package, which has a host of its own. Rust calls [`Client::builder`].
    #[doc(hidden)]
    pub fn new(transport: Rc<dyn Transport>, host: &'static dyn Host) -> Self {
        let options = Options {
            settings: Settings::new(transport, host),
            binding: None,
            version: None,
            grpc_web: None,
            headers: Headers::default(),
            extensions: String::new(),
            credentials: Credentials::default(),
            trusted_origins: Vec::new(),
            verification: None,
        };
        Self { options: Box::new(options) }
    }

    /// Uses only this binding. By default, the first that the card offers and the client speaks.
    #[must_use]
    pub fn binding(mut self, binding: Binding) -> Self {
        self.options.binding = Some(binding);
        self
    }

    /// Uses only this version of A2A. By default 1.0, or 0.3 if the card offers nothing newer.
    #[must_use]
    pub fn protocol_version(mut self, version: Version) -> Self {
        self.options.version = Some(version);
        self
    }

    /// Adds gRPC-Web to the bindings that the client speaks. It is also tried, as a last resort,
    /// on an interface of plain gRPC, which works if a gRPC-Web proxy stands at that address.
    #[cfg(feature = "grpc-web")]
    #[must_use]
    pub fn grpc_web(mut self) -> Self {
        self.options.grpc_web = Some(crate::grpc_web::translation);
        self
    }

    /// For the npm package, whose `fetch` translates gRPC-Web in a download of its own.
    #[doc(hidden)]
    #[must_use]
    pub fn grpc_web_in_transport(mut self) -> Self {
        self.options.grpc_web = Some(|settings| settings.transport.clone());
        self
    }

    /// Holds a bearer token. Of the credentials held, the client sends those that meet the card's
    /// first requirement that can be met.
    #[must_use]
    pub fn bearer(mut self, token: &str) -> Self {
        self.options.credentials.bearer = Some(token.trim().into());
        self
    }

    /// Takes a bearer token from `source` for each request.
    #[must_use]
    pub fn bearer_from(mut self, source: impl TokenSource + 'static) -> Self {
        self.options.credentials.tokens = Some(Rc::new(source));
        self
    }

    /// Holds a user name and a password, for HTTP Basic.
    #[must_use]
    pub fn basic(mut self, user: &str, password: &str) -> Self {
        self.options.credentials.basic = Some(
            self.options.settings.host.encode_base64([user, ":", password].concat().as_bytes()),
        );
        self
    }

    /// Holds an API key, for the header, query parameter or cookie that the card names.
    #[must_use]
    pub fn api_key(mut self, key: &str) -> Self {
        self.options.credentials.api_key = Some(key.trim().into());
        self
    }

    /// Holds the secret for the card's scheme of this name: a key, or what follows the scheme in
    /// the `Authorization` header.
    #[must_use]
    pub fn scheme_secret(mut self, scheme: &str, secret: &str) -> Self {
        self.options.credentials.by_scheme.push((scheme.into(), secret.trim().into()));
        self
    }

    /// Adds a header to every call. Headers may be credentials, so they go only to the origin
    /// connected to and to [trusted](Self::trust_origin) ones.
    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.options.headers.set(name, value.trim());
        self
    }

    /// Activates the card's extension with this URI, in every call.
    #[must_use]
    pub fn extension(mut self, uri: &str) -> Self {
        let listed = &mut self.options.extensions;
        listed.push_str(if listed.is_empty() { "" } else { ", " });
        listed.push_str(uri.trim());
        self
    }

    /// Lets credentials go to another origin that the card names.
    #[must_use]
    pub fn trust_origin(mut self, origin: &str) -> Self {
        if let Some(address) = Address::parse(origin) {
            self.options.trusted_origins.push(address.origin);
        }
        self
    }

    /// How long to wait for a reply, or for a stream's first event. By default 30 seconds, and an
    /// hour for a blocking send, which lasts as long as the agent's work.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.options.settings.timeout = Some(timeout);
        self
    }

    /// How long a stream may be silent before the client reconnects. By default 45 seconds: three
    /// missed heartbeats.
    #[must_use]
    pub fn idle_timeout(mut self, idle_timeout: Duration) -> Self {
        self.options.settings.idle_timeout = idle_timeout;
        self
    }

    /// How many failures in a row are tried again. The default, 8, spans about half a minute.
    #[must_use]
    pub fn retries(mut self, retries: u32) -> Self {
        self.options.settings.retries = retries;
        self
    }

    /// The largest reply or event that is read, in bytes. By default 40 MiB, and 16 on Cloudflare
    /// Workers. This also raises a lower [`task_limit`](Self::task_limit) to match.
    #[must_use]
    pub fn reply_limit(mut self, bytes: usize) -> Self {
        self.options.settings.task_limit = self.options.settings.task_limit.max(bytes);
        self.options.settings.reply_limit = bytes;
        self
    }

    /// The most that a followed task may grow to, in bytes. The default is that for a reply.
    #[must_use]
    pub fn task_limit(mut self, bytes: usize) -> Self {
        self.options.settings.task_limit = bytes;
        self
    }

    /// Calls `hook` for each [`Notice`].
    #[must_use]
    pub fn on_notice(mut self, hook: impl Fn(Notice) + 'static) -> Self {
        self.options.settings.on_notice = Rc::new(hook);
        self
    }

    /// Calls `hook` for each step of each HTTP exchange, with a number that its steps share.
    #[must_use]
    pub fn on_exchange(mut self, hook: impl Fn(u32, Exchange) + 'static) -> Self {
        self.options.settings.watcher = Some(Watcher::new(Box::new(hook)));
        self
    }

    /// Checks the card's signatures. [`Client::signature`] has the outcome.
    #[must_use]
    pub fn verify(mut self, verification: Verification) -> Self {
        self.options.verification = Some(Rc::new(verification));
        self
    }

    /// Finds the card at or under `url`, and chooses an interface.
    pub async fn connect(self, url: &str) -> Result<Client, Error> {
        Ok(Client::new(self.open(url, None).await?, None))
    }

    /// Uses a card that is already at hand. `url` is where it came from: relative endpoints
    /// resolve against it, and credentials go to its origin. If it is empty, the card's first
    /// absolute endpoint stands in for it.
    pub fn with_card(self, card: AgentCard, url: &str) -> Result<Client, Error> {
        if self.options.verification.is_some() {
            return Err(Error::Unverified("that needs its JSON, so use with_card_json".into()));
        }
        let found = discovery::at_hand(self.options.settings.host, wire::to_json(&card), url)?;
        Ok(Client::new(Connection::new(&self.options, found)?, Some(card)))
    }

    /// [`with_card`](Self::with_card) for a card's JSON, whose signatures can be checked.
    pub async fn with_card_json(self, json: Vec<u8>, url: &str) -> Result<Client, Error> {
        Ok(Client::new(self.open(url, Some(json)).await?, None))
    }

    /// [`connect`](Self::connect), or with a card [`with_card_json`](Self::with_card_json).
    #[doc(hidden)]
    pub async fn open(self, url: &str, card: Option<Vec<u8>>) -> Result<Connection, Failure> {
        let options = &*self.options;
        let mut found = match card {
            Some(json) => discovery::at_hand(options.settings.host, json, url)?,
            None => discovery::find_card(options, url).await?,
        };
        if let Some(trust) = &options.verification {
            trust.check(&options.settings, &mut found).await?;
        }
        Connection::new(options, found)
    }
}
