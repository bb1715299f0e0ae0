//! What each call needs of a [`Builder`](crate::Builder), and how long it may take.

use crate::dispatch::Watcher;
use crate::error::Failure;
use crate::{Error, Notice, Transport};
use a2a_edge_core::http;
use a2a_edge_core::wire::Host;
use futures::FutureExt;
use std::{future::poll_fn, rc::Rc, time::Duration};

/// A call can have its own copy, which shares all that is not a number.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) transport: Rc<dyn Transport>,
    pub(crate) host: &'static dyn Host,
    pub(crate) timeout: Option<Duration>,
    pub(crate) idle_timeout: Duration,
    pub(crate) retries: u32,
    pub(crate) reply_limit: usize,
    pub(crate) task_limit: usize,
    pub(crate) on_notice: Rc<dyn Fn(Notice)>,
    pub(crate) watcher: Option<Rc<Watcher>>,
}

impl Settings {
    pub(crate) fn new(transport: Rc<dyn Transport>, host: &'static dyn Host) -> Self {
        let limit = default_limit();
        Self {
            transport,
            host,
            timeout: None,
            idle_timeout: Duration::from_secs(45),
            retries: 8,
            reply_limit: limit,
            task_limit: limit,
            on_notice: Rc::new(|_| {}),
            watcher: None,
        }
    }

    /// `work`, which fails once the caller's timeout has passed, or else `default`.
    pub(crate) fn timed<T>(
        &self,
        default: Duration,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> impl Future<Output = Result<T, Failure>> + Unpin {
        self.within(self.timeout.unwrap_or(default), work)
    }

    /// `work`, which fails once `limit` has passed.
    pub(crate) fn within<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> impl Future<Output = Result<T, Failure>> + Unpin {
        let mut work = http::within(&*self.transport, limit, work);
        poll_fn(move |context| {
            work.poll_unpin(context).map(|outcome| outcome.unwrap_or_else(|| Err(timeout(limit))))
        })
    }
}

fn timeout(limit: Duration) -> Failure {
    Error::Timeout(limit).into()
}

/// 40 MiB holds the largest task that our own agents store by default. Reading takes several times
/// the bytes read, and a Worker has 128 MB.
fn default_limit() -> usize {
    #[cfg(target_arch = "wasm32")]
    if crate::fetch::is_on_workers() {
        return 16 << 20;
    }
    40 << 20
}
