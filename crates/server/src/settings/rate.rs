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
    counted: Counted,
}

/// What a limit counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Counted {
    Call,
    Message,
    FailedAuthentication,
}

impl Rate {
    /// `count` operations of any kind in each `period`. The count is at least one, and the period
    /// from a second to a year.
    pub fn calls(count: u32, period: Duration) -> Self {
        let period = period.clamp(Duration::from_secs(1), LONGEST_PERIOD);
        Self { count: count.max(1), period, counted: Counted::Call }
    }

    /// The same, for messages alone: the calls that make the agent work. A caller who is past it
    /// can still read and cancel their tasks.
    pub fn messages(count: u32, period: Duration) -> Self {
        Self { counted: Counted::Message, ..Self::calls(count, period) }
    }

    /// The same, for wrong credentials from one address. Past it, every credential from there is
    /// refused, a right one too, so that guessing gains nothing. Each request with a credential
    /// then costs one more call to an object.
    pub fn failed_authentications(count: u32, period: Duration) -> Self {
        Self { counted: Counted::FailedAuthentication, ..Self::calls(count, period) }
    }

    pub(crate) fn counts(&self, what: Counted) -> bool {
        self.counted == what || (self.counted, what) == (Counted::Call, Counted::Message)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.counted {
            Counted::Call => "calls",
            Counted::Message => "messages",
            Counted::FailedAuthentication => "failed authentications",
        };
        write!(formatter, "{} {what} in {} seconds", self.count, self.period.as_secs())
    }
}
