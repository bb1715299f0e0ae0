use crate::Notice;
use crate::error::Failure;
use crate::settings::Settings;
use a2a_edge_core::http::Headers;
use futures::future::{AbortHandle, Abortable};
use std::time::Duration;

/// An agent that asks for a longer wait is not waited for. The error tells the caller.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// Ends the wait before a retry early, as when the network is back. It never shortens the wait
/// that an agent asked for.
#[derive(Clone, Debug)]
pub struct RetryNow(AbortHandle);

impl RetryNow {
    /// Does nothing once the wait is over.
    pub fn call(&self) {
        self.0.abort();
    }
}

/// Counts failures in a row, and waits longer after each.
#[derive(Default)]
pub(crate) struct Backoff {
    failures: u32,
    first_round: u32,
}

impl Backoff {
    /// Begins with the wait of a later round, and still has all its tries.
    pub(crate) fn starting_at(first_round: u32) -> Self {
        Self { failures: 0, first_round }
    }

    /// Waits before another try, or hands `cause` back when the tries are used up.
    pub(crate) async fn after(
        &mut self,
        settings: &Settings,
        cause: Failure,
    ) -> Result<(), Failure> {
        let asked = cause.retry_after().unwrap_or_default();
        if self.failures >= settings.retries || asked > LONGEST_WAIT {
            return Err(cause);
        }
        let own = delay(settings, self.first_round.saturating_add(self.failures));
        self.failures += 1;
        let (handle, registration) = AbortHandle::new_pair();
        let (delay, retry_now) = (asked + own, &RetryNow(handle));
        (settings.on_notice)(Notice::Retrying { cause: &cause, delay, retry_now });
        if !asked.is_zero() {
            settings.transport.sleep(asked).await;
        }
        let _ = Abortable::new(settings.transport.sleep(own), registration).await;
        Ok(())
    }

    /// Says that the failures are over, if there were any.
    pub(crate) fn succeeded(&self, settings: &Settings) {
        if self.failures > 0 {
            (settings.on_notice)(Notice::Reconnected {});
        }
    }
}

/// 250 ms, doubling up to 10 s. Jitter keeps the clients of a restarted agent from returning at once.
pub(crate) fn delay(settings: &Settings, round: u32) -> Duration {
    let full = (250_u32 << round.min(6)).min(10_000);
    let jitter = settings.transport.random() as u32 % (full / 4);
    Duration::from_millis((full - jitter).into())
}

/// Whole milliseconds, up to 49 days.
pub fn millis(duration: Duration) -> u32 {
    let seconds = u32::try_from(duration.as_secs()).unwrap_or(u32::MAX);
    seconds.saturating_mul(1000).saturating_add(duration.subsec_millis())
}

/// The wait that `Retry-After` asks for, in seconds or until a date.
pub(crate) fn asked_wait(headers: &Headers) -> Option<Duration> {
    let value = headers.get("Retry-After")?.trim();
    let seconds = value.parse::<u32>().ok().map(|seconds| Duration::from_secs(seconds.into()));
    seconds.or_else(|| time_until(value))
}

#[cfg(target_arch = "wasm32")]
fn time_until(date: &str) -> Option<Duration> {
    let millis = js_sys::Date::parse(date) - js_sys::Date::now();
    (millis > 0.0).then(|| Duration::from_millis(millis as u64))
}

#[cfg(not(target_arch = "wasm32"))]
fn time_until(date: &str) -> Option<Duration> {
    httpdate::parse_http_date(date).ok()?.duration_since(std::time::SystemTime::now()).ok()
}
