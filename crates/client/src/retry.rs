use crate::{Builder, Error, Notice};
use std::time::Duration;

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
    pub(crate) async fn after(&mut self, settings: &Builder, cause: Error) -> Result<(), Error> {
        if self.failures >= settings.retries {
            return Err(cause);
        }
        let delay = delay(settings, self.first_round.saturating_add(self.failures));
        self.failures += 1;
        (settings.on_notice)(Notice::Retrying { cause: &cause, delay });
        settings.transport.sleep(delay).await;
        Ok(())
    }
}

/// 250 ms, doubling up to 10 s. Jitter keeps the clients of a restarted agent from returning at once.
pub(crate) fn delay(settings: &Builder, round: u32) -> Duration {
    let full = (250_u32 << round.min(6)).min(10_000);
    let jitter = settings.transport.random() as u32 % (full / 4);
    Duration::from_millis((full - jitter).into())
}
