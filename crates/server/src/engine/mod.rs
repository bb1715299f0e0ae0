//! One object's engine: the single writer of its tasks.
//!
//! Everything between a check and its commit is synchronous, so no request can come between them.

mod admission;
mod approval;
mod audit;
mod configs;
mod delegation;
mod live;
mod object;
mod outbox;
mod outbox_v0_3;
mod panic;
mod query;
mod rate;
mod run;
mod send;
mod slots;
mod stop;
mod sweep;
mod watch;

pub use object::Object;
pub use panic::fail_polled_agent;
pub(crate) use query::ShardPage;
pub(crate) use rate::Excess;
pub(crate) use run::Run;

use crate::Hosted;
use crate::platform::ObjectPlatform;
use crate::shard::ObjectKey;
use crate::store::{Result, Store, Writer};
use a2a_edge_core::Id;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::{Rc, Weak};

/// How long after a crash, at most, the alarm finds the runs that it cut off.
const WATCHDOG_MILLIS: i64 = 20_000;

/// Its memory is a cache of committed state, and can be lost at any moment.
pub(crate) struct Engine {
    pub(crate) key: ObjectKey,
    pub(crate) hosted: Rc<Hosted>,
    pub(crate) platform: Rc<dyn ObjectPlatform>,
    store: Rc<Store>,
    live: RefCell<HashMap<Id, Weak<live::Live>>>,
    running: slots::Slots,
    subscribers: slots::Slots,
    turnstile: slots::Turnstile,
    /// The task and configuration of each notification in flight.
    delivering: RefCell<HashSet<(Id, Id)>>,
    /// When each debt to a rate limit will be paid, in microseconds since the Unix epoch.
    debts: RefCell<HashMap<Id, i64>>,
    alarm: Cell<Option<i64>>,
    last_change: Cell<i64>,
}

impl Engine {
    fn new(
        key: ObjectKey,
        hosted: Rc<Hosted>,
        platform: Rc<dyn ObjectPlatform>,
        store: Store,
    ) -> Self {
        Self {
            running: slots::Slots::new(hosted.limits.running_tasks, "running tasks"),
            subscribers: slots::Slots::new(
                hosted.limits.subscribers,
                "open streams and blocking sends",
            ),
            key,
            hosted,
            platform,
            store: Rc::new(store),
            live: RefCell::default(),
            turnstile: slots::Turnstile::default(),
            delivering: RefCell::default(),
            debts: RefCell::default(),
            alarm: Cell::new(None),
            last_change: Cell::new(0),
        }
    }

    fn commit(&self, writes: impl Fn(&Writer) -> Result<()>) -> Result<()> {
        self.store.commit(&self.key, writes)
    }

    /// Makes sure that the alarm rings by `deadline`. Setting it is a billed write, so an earlier
    /// alarm is left alone; when that rings, the sweep works out the next.
    fn arm(&self, deadline: i64) {
        if self.alarm.get().is_none_or(|alarm| alarm > deadline) {
            self.alarm.set(Some(deadline));
            self.platform.database().set_alarm(Some(deadline));
        }
    }

    fn arm_watchdog(&self) {
        self.arm(self.platform.now() + WATCHDOG_MILLIS);
    }

    /// The next [`Head::changed`](crate::store::Head::changed), later than `previous` and than any
    /// other in this object even when the clock stands still.
    fn next_change(&self, previous: i64) -> i64 {
        let change = (self.platform.now() * 1000).max(self.last_change.get().max(previous) + 1);
        self.last_change.set(change);
        change
    }

    pub(crate) fn log(&self, event: &str, task: &Id, detail: Value) {
        let line =
            json!({ "event": event, "agent": self.key.agent, "task": task, "detail": detail });
        self.platform.log(line);
    }
}
