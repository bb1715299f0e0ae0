use super::Node;
use crate::{Error, ErrorKind};
use alloc::{boxed::Box, format, string::String};
use core::fmt;

/// A value that does not fit its type. The path is built while unwinding, so success pays nothing.
#[derive(Debug)]
pub struct Invalid(Box<(String, String)>);

impl Invalid {
    pub(crate) fn new(problem: impl AsRef<str>) -> Self {
        Self(Box::new((String::new(), problem.as_ref().into())))
    }

    pub(crate) fn expected(wanted: &str, found: &Node) -> Self {
        Self::new(["must be ", wanted, ", not ", found.describe()].concat())
    }

    /// Puts a member's name, or an index in brackets, at the front of the path.
    pub(crate) fn at(mut self, segment: &str) -> Self {
        let path = &mut self.0.0;
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        *path = [segment, dot, path].concat();
        self
    }

    pub(crate) fn into_request_error(self) -> Error {
        let (path, problem) = &*self.0;
        Error::invalid_params(if path.is_empty() { "params" } else { path }, problem)
    }

    pub(crate) fn into_reply_error(self) -> Error {
        self.into_error_about("an A2A 1.0 reply")
    }

    /// For something that an agent sent in place of what was `expected`.
    pub(crate) fn into_error_about(self, expected: &str) -> Error {
        Error::new(ErrorKind::InvalidAgentResponse, format!("Not {expected}: {self}"))
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (path, problem) = &*self.0;
        write!(formatter, "{} {problem}", if path.is_empty() { "the value" } else { path })
    }
}
