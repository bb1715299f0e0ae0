use a2a_edge_core::ErrorKind;
use a2a_edge_core::http::TransportError;
use std::{fmt, time::Duration};

/// Why a call failed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The agent, or something in front of it, answered with an error or with nonsense.
    #[non_exhaustive]
    Agent {
        /// The error, classified by its `ErrorInfo`, else its code, else its status.
        error: a2a_edge_core::Error,
        /// The HTTP status that it came with.
        status: u16,
        /// After a 401, what the card asks of callers.
        wants: Option<String>,
        /// The wait that it asked for with `Retry-After`.
        retry_after: Option<Duration>,
    },
    /// The request was not sent, because it is not valid.
    Input(a2a_edge_core::Error),
    /// There is no card at the address, or it offers no interface that this client can use.
    Discovery(String),
    /// The card had to be signed by a trusted key, and is not, for this reason.
    Unverified(String),
    /// The agent could not be reached, or the connection broke.
    Network(TransportError),
    /// There was no answer in time.
    Timeout(Duration),
    /// The connection broke after a message may have arrived, and sending it again could run it
    /// twice. List the agent's tasks to find out.
    OutcomeUnknown(TransportError),
}

impl Error {
    pub(crate) fn agent(error: a2a_edge_core::Error, status: u16) -> Failure {
        Self::Agent { error, status, wants: None, retry_after: None }.into()
    }

    pub(crate) fn input(error: a2a_edge_core::Error) -> Failure {
        Self::Input(error).into()
    }

    pub(crate) fn invalid(field: &str, problem: &str) -> Failure {
        Self::input(a2a_edge_core::Error::invalid_params(field, problem))
    }

    pub(crate) fn network(cause: &str) -> Failure {
        TransportError::new(cause).into()
    }

    pub(crate) fn discovery(problem: &str) -> Failure {
        Self::Discovery(problem.into()).into()
    }

    pub(crate) fn too_large(what: &str, limit: usize, status: u16) -> Failure {
        let message = format!("The {what} is larger than {limit} bytes");
        Self::agent(a2a_edge_core::Error::new(ErrorKind::TooLarge, message), status)
    }

    /// The protocol's kind for this error, if it has one.
    pub fn kind(&self) -> Option<ErrorKind> {
        self.protocol().map(a2a_edge_core::Error::kind)
    }

    /// The protocol error inside, with its field and details.
    pub fn protocol(&self) -> Option<&a2a_edge_core::Error> {
        match self {
            Self::Agent { error, .. } | Self::Input(error) => Some(error),
            _ => None,
        }
    }

    /// The HTTP status, if there was an answer.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Agent { status, .. } => Some(*status),
            _ => None,
        }
    }

    /// How long the agent asked the caller to wait before trying again.
    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Agent { retry_after, .. } => *retry_after,
            _ => None,
        }
    }

    /// A stable name for the cause, such as `TASK_NOT_FOUND` or `TIMEOUT`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Agent { error, .. } | Self::Input(error) => error.kind().reason(),
            Self::Discovery(_) => "DISCOVERY",
            Self::Unverified(_) => "CARD_NOT_VERIFIED",
            Self::Network(_) => "NETWORK",
            Self::Timeout(_) => "TIMEOUT",
            Self::OutcomeUnknown(_) => "OUTCOME_UNKNOWN",
        }
    }

    /// Whether the same request may well succeed in a moment.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self, Self::Network(_) | Self::Timeout(_))
            || self.kind() == Some(ErrorKind::Unavailable)
    }
}

/// An [`Error`] on its way out. Moving the error itself at each `?` is much code to download.
pub type Failure = Box<Error>;

impl From<TransportError> for Failure {
    fn from(cause: TransportError) -> Self {
        Self::new(cause.into())
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        *failure
    }
}

impl From<TransportError> for Error {
    fn from(cause: TransportError) -> Self {
        Self::Network(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Agent { error, wants: Some(wants), .. } => write!(formatter, "{error}. {wants}"),
            Self::Agent { error, .. } | Self::Input(error) => error.fmt(formatter),
            Self::Unverified(reason) => write!(formatter, "The card is not verified: {reason}"),
            Self::Discovery(problem) => formatter.write_str(problem),
            Self::Network(cause) => write!(formatter, "The connection failed: {cause}"),
            Self::Timeout(limit) => {
                write!(formatter, "No answer in {} ms", crate::retry::millis(*limit))
            }
            Self::OutcomeUnknown(cause) => write!(
                formatter,
                "The connection failed before the agent answered, so the message may or may not have arrived: {cause}"
            ),
        }
    }
}

impl std::error::Error for Error {}
