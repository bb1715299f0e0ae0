use std::{fmt, time::Duration};

const LONGEST_PERIOD: Duration = Duration::from_secs(366 * 86_400);

/// How fast one caller may call, across their tenants and shards. Anonymous callers are counted by
/// address.
///
/// The whole count may be used at once, and comes back evenly over the period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub(crate) count: u32,
    pub(crate) period: Duration,
    only_messages: bool,
}

impl Rate {
    /// `count` operations of any kind in each `period`. The count is at least one, and the period
    /// from a second to a year.
    pub fn calls(count: u32, period: Duration) -> Self {
        let period = period.clamp(Duration::from_secs(1), LONGEST_PERIOD);
        Self { count: count.max(1), period, only_messages: false }
    }

    /// The same, for messages alone: the calls that make the agent work. A caller who is past it
    /// can still read and cancel their tasks.
    pub fn messages(count: u32, period: Duration) -> Self {
        Self { only_messages: true, ..Self::calls(count, period) }
    }

    pub(crate) fn counts(&self, is_message: bool) -> bool {
        is_message || !self.only_messages
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let what = if self.only_messages { "messages" } else { "calls" };
        write!(formatter, "{} {what} in {} seconds", self.count, self.period.as_secs())
    }
}
