//! Waiting on one task's log. A blocking send is a subscriber that shows only the end.

use crate::base::memory::{self, Reservation};
use crate::base::platform::{millis, until};
use crate::command::{Command, task_not_found};
use crate::engine::gate::Slot;
use crate::engine::{Engine, TaskWriter};
use crate::lifecycle::Phase;
use crate::log::{Entry, JsonWriter, Record};
use crate::store::Result;
use a2a_edge_core::http;
use std::{rc::Rc, time::Duration};

/// Well inside the idle timeouts of proxies and of our client.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// What a subscriber takes: its futures and timers, and the smallest piece of a response.
pub(super) const SUBSCRIBER_BYTES: usize = 12 << 10;

/// The right to wait on a task.
pub(crate) struct Subscriber {
    _slot: Slot,
    memory: Reservation,
}

pub(super) struct Watch {
    pub(super) task: Rc<TaskWriter>,
    pub(super) writer: JsonWriter,
    /// Where the next record starts.
    pub(super) offset: usize,
    last_news: i64,
    subscriber: Subscriber,
}

pub(super) enum Waited {
    News,
    Quiet,
    /// The task has been at rest for so long that the object should be left to sleep.
    TooLong,
}

impl Subscriber {
    pub(crate) async fn admit(engine: &Engine, command: &Command) -> Result<Self> {
        let _slot = engine.gate.subscriber(&command.address)?;
        Ok(Self { _slot, memory: memory::reserve(&*engine.platform, SUBSCRIBER_BYTES).await? })
    }

    pub(super) fn watch(self, task: Rc<TaskWriter>, offset: usize) -> Watch {
        let (writer, last_news) = (JsonWriter::new(task.reader()), task.engine.platform.now());
        Watch { task, writer, offset, last_news, subscriber: self }
    }
}

impl Watch {
    /// The offset at which the task finished or paused, or at which it had slept for too long.
    pub(super) async fn until_settled(mut self) -> Result<usize> {
        if self.offset == self.task.end() && !self.task.state().is_active() {
            return Ok(self.offset);
        }
        loop {
            while let Some(entry) = self.next_entry()? {
                if matches!(entry.record, Record::Status(status) if !status.state.is_active()) {
                    return Ok(self.offset);
                }
            }
            if let Waited::TooLong = self.wait().await? {
                return Ok(self.offset);
            }
        }
    }

    pub(super) fn next_entry(&mut self) -> Result<Option<Entry>> {
        if self.offset >= self.task.end() {
            return Ok(None);
        }
        let entry = self.writer.reader.entry(self.offset)?;
        self.offset = entry.end();
        Ok(Some(entry))
    }

    /// Frees what can be read again, and keeps the rest counted.
    pub(super) fn rest(&mut self) {
        self.writer.reader.rest();
        self.subscriber.memory.renew();
    }

    pub(super) async fn wait(&mut self) -> Result<Waited> {
        self.rest();
        let (task, platform) = (&self.task, &self.task.engine.platform);
        if task.is_deleted() {
            return Err(task_not_found(&task.id));
        }
        let (now, mut patience) = (platform.now(), HEARTBEAT);
        // A task that only waits for room to run is about to go on.
        let is_at_rest = match task.phase() {
            Phase::Waiting { until } => until > now,
            phase => matches!(phase, Phase::Paused(_)),
        };
        if is_at_rest {
            let closes_at = self.last_news + millis(task.engine.settings.limits.idle_stream);
            patience = patience.min(until(now, closes_at));
        }
        if patience.is_zero() {
            return Ok(Waited::TooLong);
        }
        if http::within(&**platform, patience, task.changed()).await.is_none() {
            return Ok(Waited::Quiet);
        }
        self.last_news = platform.now();
        Ok(Waited::News)
    }
}
