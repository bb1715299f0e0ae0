use super::platform::millis;
use serde::{Deserialize, Serialize};
use std::{fmt, time::Duration};

/// What is stored of a failure's text.
const STORED_CHARACTERS: usize = 8 << 10;

/// What an agent's methods return.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Why an agent could not go on. Any error converts into one with `?`.
///
/// It fails the task and goes to the log. The caller sees its text only if it is [public](Self::public).
#[derive(Clone, Debug, PartialEq)]
pub struct Failure(Box<Facts>);

/// A failed step stores these, and an agent in another language throws them. This is stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Facts {
    text: String,
    public: bool,
    #[serde(rename = "final", skip_serializing_if = "std::ops::Not::not")]
    is_final: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    timed_out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    retry_after_ms: Option<i64>,
    /// What another language needs to make its error again.
    #[serde(skip_serializing_if = "Option::is_none")]
    thrown: Option<String>,
}

impl Failure {
    /// A failure that only the log describes.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self::of(cause.to_string(), false)
    }

    /// A failure whose text is safe to show to the caller.
    pub fn public(message: impl fmt::Display) -> Self {
        Self::of(message.to_string(), true)
    }

    pub(crate) fn timeout(step: &str, limit: Duration) -> Self {
        let mut failure =
            Self::new(format!("step \"{step}\" took longer than {} ms", limit.as_millis()));
        failure.0.timed_out = true;
        failure
    }

    /// Whether it is a step's [timeout](crate::StepOptions::timeout).
    pub fn is_timeout(&self) -> bool {
        self.0.timed_out
    }

    fn of(text: String, public: bool) -> Self {
        Self(Box::new(Facts { text, public, ..Facts::default() }))
    }

    /// A [step](crate::Turn::step_with) that fails with this is not tried again.
    #[must_use]
    pub fn no_retry(mut self) -> Self {
        self.0.is_final = true;
        self
    }

    /// A [step](crate::Turn::step_with) that fails with this, and has retries left, waits this
    /// long in place of its backoff.
    #[must_use]
    pub fn retry_after(mut self, wait: Duration) -> Self {
        self.0.retry_after_ms = Some(millis(wait));
        self
    }

    /// How long to wait before another try. `None` if there must be none.
    pub(crate) fn retry_wait(&self, backoff: i64) -> Option<i64> {
        let asked = |wait: i64| wait.clamp(0, millis(Duration::MAX));
        (!self.0.is_final).then(|| self.0.retry_after_ms.map_or(backoff, asked))
    }

    /// The form in which it is stored, and crosses to another language.
    #[doc(hidden)]
    pub fn to_json(&self) -> Vec<u8> {
        a2a_edge_core::wire::to_json(&self.0)
    }

    #[doc(hidden)]
    pub fn from_json(json: &[u8]) -> Self {
        serde_json::from_slice(json).map_or_else(Self::new, Self)
    }

    pub(crate) fn shortened(mut self) -> Self {
        self.0.text = format!("{:.STORED_CHARACTERS$}", self.0.text);
        self
    }

    /// Whether the caller is told its text.
    pub fn is_public(&self) -> bool {
        self.0.public
    }

    /// What the caller is told.
    pub fn public_message(&self) -> &str {
        if self.0.public { &self.0.text } else { "The agent failed while working on this task." }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.text)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        Self::new(causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
    }
}
