//! A provider's keys, as one isolate remembers them.
//!
//! It is plain data. A request may not wake another, so one that waits for another's download
//! watches it on a timer of its own.

use super::provider;
use crate::base::jose::PublicKey;
use crate::base::platform::{Platform, millis};
use a2a_edge_core::{Error, ErrorKind, http};
use serde_json::json;
use std::cell::{Cell, RefCell};
use std::time::Duration;

/// How long a withdrawn key can go on being accepted.
const FRESH: Duration = Duration::from_secs(300);
/// The same, while the provider cannot be reached.
const USABLE: Duration = Duration::from_secs(3600);
/// The least time between downloads, so that invented key ids cannot flood the provider.
const COOLDOWN: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(5);
const WATCH: Duration = Duration::from_millis(20);
/// Each costs a signature check, and a token without `kid` fits them all.
const MOST_CANDIDATES: usize = 4;

pub(super) struct KeySet {
    url: Option<String>,
    /// The keys, and when they were downloaded.
    known: RefCell<Option<(Vec<PublicKey>, i64)>>,
    /// The latest download, and when it reached that stage.
    attempt: Cell<Option<(Stage, i64)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Started,
    Succeeded,
    Failed,
}

impl KeySet {
    pub(super) fn new(url: Option<String>) -> Self {
        Self { url, known: RefCell::default(), attempt: Cell::default() }
    }

    pub(super) fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// The keys that fit. If none does, the provider may have a new one, and is asked.
    pub(super) async fn find(
        &self,
        platform: &dyn Platform,
        issuer: &str,
        fits: impl Fn(&PublicKey) -> bool,
    ) -> Result<Vec<PublicKey>, Error> {
        let is_within = |time: i64, span| platform.now() < time + millis(span);
        let known = |age| -> Vec<_> {
            let known = self.known.borrow();
            let keys = known.iter().filter(|(_, time)| is_within(*time, age)).flat_map(|it| &it.0);
            keys.filter(|key| fits(key)).take(MOST_CANDIDATES).cloned().collect()
        };
        let fresh = known(FRESH);
        if !fresh.is_empty() {
            return Ok(fresh);
        }
        loop {
            match self.attempt.get() {
                // A download whose request was dropped never ends, so it is given up on in time.
                Some((Stage::Started, time)) if is_within(time, TIMEOUT + WATCH) => {
                    match known(USABLE) {
                        keys if keys.is_empty() => platform.sleep(WATCH).await,
                        keys => return Ok(keys),
                    }
                }
                Some((stage @ (Stage::Succeeded | Stage::Failed), time))
                    if is_within(time, COOLDOWN) =>
                {
                    let keys = known(USABLE);
                    let is_answer = stage == Stage::Succeeded || !keys.is_empty();
                    return is_answer.then_some(keys).ok_or_else(unavailable);
                }
                _ => self.download(platform, issuer).await,
            }
        }
    }

    async fn download(&self, platform: &dyn Platform, issuer: &str) {
        self.attempt.set(Some((Stage::Started, platform.now())));
        let download = provider::download_keys(platform, issuer, self.url());
        let keys = http::within(platform, TIMEOUT, download).await;
        let stage = match keys.unwrap_or_else(|| Err("it did not answer in time".into())) {
            Ok(keys) => {
                self.known.replace(Some((keys, platform.now())));
                Stage::Succeeded
            }
            Err(cause) => {
                platform.log(json!({ "event": "keys_failed", "issuer": issuer, "detail": cause }));
                Stage::Failed
            }
        };
        self.attempt.set(Some((stage, platform.now())));
    }
}

/// Not 401, which would have a client throw a good token away.
fn unavailable() -> Error {
    Error::new(ErrorKind::Unavailable, "The token issuer's keys cannot be fetched; try again")
}
