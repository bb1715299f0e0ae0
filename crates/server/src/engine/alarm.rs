//! An object's one alarm.

use crate::base::platform::ObjectPlatform;
use std::{cell::Cell, rc::Rc};

/// How long after a crash, at most, the alarm finds the runs that it cut off.
pub(crate) const WATCHDOG_MILLIS: i64 = 20_000;

pub(super) struct Alarm {
    platform: Rc<dyn ObjectPlatform>,
    rings_at: Cell<Option<i64>>,
}

impl Alarm {
    pub(super) fn new(platform: Rc<dyn ObjectPlatform>) -> Self {
        Self { platform, rings_at: Cell::new(None) }
    }

    /// Makes sure that it rings by `deadline`. Setting it is a billed write, so an earlier alarm
    /// is left alone; when that rings, the sweep works out the next.
    pub(super) fn arm(&self, deadline: i64) {
        if self.rings_at.get().is_none_or(|time| time > deadline) {
            self.rings_at.set(Some(deadline));
            self.platform.database().set_alarm(Some(deadline));
        }
    }

    pub(super) fn arm_watchdog(&self) {
        self.arm(self.platform.now() + WATCHDOG_MILLIS);
    }

    pub(super) fn has_rung(&self) {
        self.rings_at.set(None);
    }

    pub(super) fn clear(&self) {
        self.rings_at.set(None);
        self.platform.database().set_alarm(None);
    }
}
