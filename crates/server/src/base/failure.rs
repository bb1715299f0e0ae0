use std::fmt;

/// What an agent's methods return.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Why an agent could not go on. Any error converts into one with `?`.
///
/// It fails the task and goes to the log. The caller sees its text only if it is [public](Self::public).
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    text: String,
    is_public: bool,
}

impl Failure {
    /// A failure that only the log describes.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { text: cause.to_string(), is_public: false }
    }

    /// A failure whose text is safe to show to the caller.
    pub fn public(message: impl fmt::Display) -> Self {
        Self { text: message.to_string(), is_public: true }
    }

    /// Whether the caller is told its text.
    pub fn is_public(&self) -> bool {
        self.is_public
    }

    /// What the caller is told.
    pub fn public_message(&self) -> &str {
        if self.is_public { &self.text } else { "The agent failed while working on this task." }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        Self::new(causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
    }
}
