use crate::json::{Invalid, Kind, Model, Node};
use alloc::string::String;
use chrono::{DateTime, Datelike, FixedOffset, SecondsFormat, Utc};
use core::fmt;

/// 0001-01-01 and the last millisecond of 9999: the range of a protobuf timestamp.
const FIRST_MILLIS: i64 = -62_135_596_800_000;
const LAST_MILLIS: i64 = 253_402_300_799_999;

/// An instant in the years 1 to 9999, written as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(DateTime<Utc>);

impl Timestamp {
    /// The instant `millis` after the Unix epoch, clamped to the range.
    pub fn from_unix_millis(millis: i64) -> Self {
        let clamped = millis.clamp(FIRST_MILLIS, LAST_MILLIS);
        Self(DateTime::from_timestamp_millis(clamped).unwrap_or_default())
    }

    /// Milliseconds since the Unix epoch, rounded down.
    pub fn unix_millis(self) -> i64 {
        self.0.timestamp_millis()
    }

    /// Reads RFC 3339 with any offset. A time without an offset is ambiguous, and gives `None`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::in_range(text.trim().parse::<DateTime<FixedOffset>>().ok()?.to_utc())
    }

    fn in_range(instant: DateTime<Utc>) -> Option<Self> {
        (FIRST_MILLIS..=LAST_MILLIS).contains(&instant.timestamp_millis()).then_some(Self(instant))
    }

    /// The form that HTTP headers such as `Last-Modified` take.
    #[doc(hidden)]
    pub fn to_http_date(self) -> String {
        // `format` would add 7 kB to a Worker. RFC 2822 differs in its zone, and does not pad the day.
        let date = self.0.to_rfc2822().replace("+0000", "GMT");
        if self.0.day() < 10 { date.replacen(' ', " 0", 1) } else { date }
    }
}

#[cfg(feature = "grpc-web")]
impl Timestamp {
    /// Seconds since the Unix epoch and nanoseconds past them, as protobuf has it.
    pub(crate) fn to_parts(self) -> (i64, u32) {
        // Protobuf has no leap seconds.
        (self.0.timestamp(), self.0.timestamp_subsec_nanos().min(999_999_999))
    }

    pub(crate) fn from_parts(seconds: i64, nanos: i64) -> Option<Self> {
        let nanos = u32::try_from(nanos).ok().filter(|nanos| *nanos < 1_000_000_000)?;
        Self::in_range(DateTime::from_timestamp(seconds, nanos)?)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let whole_millis = self.0.timestamp_subsec_nanos().is_multiple_of(1_000_000);
        let digits = if whole_millis { SecondsFormat::Millis } else { SecondsFormat::AutoSi };
        formatter.write_str(&self.0.to_rfc3339_opts(digits, true))
    }
}

impl serde::Serialize for Timestamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Model for Timestamp {
    const KIND: Kind = Kind::Custom(|normaliser, given| {
        let time = given.and_then(|node| normaliser.host.rewrite_time(node.as_str()?));
        time.map(Node::text).ok_or_else(|| {
            Invalid::new("must be a date, a time and a time zone, like \"2026-01-31T09:30:00Z\"")
        })
    });

    fn from_normal(node: Node) -> Option<Self> {
        Self::parse(node.as_str()?)
    }
}

deserialize_by_decode!(Timestamp);
