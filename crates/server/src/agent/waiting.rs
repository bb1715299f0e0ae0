//! Waits that outlast a run: for a time, and for the application's events.

use super::Turn;
use crate::base::Result;
use crate::base::platform::millis;
use crate::command::StepKind;
use crate::engine::Attempt;
use serde_json::Value;
use std::time::Duration;

impl Turn {
    /// Waits until `duration` after the first time that this line was reached. `name` is a step's name.
    ///
    /// When a resumable turn does nothing but wait like this, outside all steps and for more than
    /// ten seconds, its run stops and the object sleeps. An alarm runs the turn again, and the task
    /// stays WORKING. Otherwise it is a plain [`sleep`](crate::Incoming::sleep).
    pub async fn durable_sleep(&self, name: impl Into<String>, duration: Duration) -> Result<()> {
        let (path, _call) = (self.section.path_to(name.into()), self.call()?);
        let mut step = self.run.begin_step(&path)?;
        let wake_at = match step.replay_at_once()? {
            Some(stored) => serde_json::from_slice(&stored.into_result()?)?,
            None => {
                let now = self.run.now();
                let wake_at = now + millis(duration);
                step.store(
                    StepKind::Sleep,
                    (now, wake_at),
                    &Attempt::finished(wake_at.to_string().into()),
                )?;
                wake_at
            }
        };
        self.wait(wake_at, None).await?;
        self.run.keep_order((wake_at, 0)).await;
        Ok(())
    }

    /// The data of the oldest [event](crate::Tasks::send_event) of this name that no wait has taken,
    /// or `None` after `timeout`. Without a timeout it waits for as long as
    /// [finished tasks are kept](crate::Limits::retention).
    ///
    /// The object sleeps as in [`durable_sleep`](Self::durable_sleep), and a rerun gets the same
    /// result. Each call takes one event, so it can be used in a loop.
    pub async fn wait_for_event(
        &self,
        name: &str,
        timeout: impl Into<Option<Duration>>,
    ) -> Result<Option<Value>> {
        let taken: Vec<Value> =
            serde_json::from_slice(&self.wait_for_event_json(name, timeout.into()).await?)?;
        Ok(taken.into_iter().next())
    }

    /// The same, as the JSON of a list that has the data or is empty.
    #[doc(hidden)]
    pub async fn wait_for_event_json(
        &self,
        name: &str,
        timeout: Option<Duration>,
    ) -> Result<Vec<u8>> {
        let (path, _call) = (self.section.next_path("event", name), self.call()?);
        let mut step = self.run.begin_step(&path)?;
        let (now, timeout) =
            (self.run.now(), timeout.unwrap_or(self.engine.settings.limits.retention));
        let wait @ (_, until) = step.begin_wait(name, (now, now + millis(timeout)))?;
        let attempt = match step.replay().await? {
            Some(stored) => stored,
            None => {
                self.wait(until, Some(name)).await?;
                self.check_not_given_up()?;
                step.take_event(name, wait).await?
            }
        };
        self.hand_over(attempt.into_result()?).await
    }

    pub(super) async fn wait(&self, time: i64, event: Option<&str>) -> Result<()> {
        let may_stop = self.section.is_root() && self.received.driver.is_resumable(&self.run, self);
        self.run.wait(time, event, may_stop).await
    }
}
