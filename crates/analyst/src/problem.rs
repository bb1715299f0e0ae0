//! What went wrong with a file.

use std::fmt;

use crate::limits;

/// A file that could not be read, or not in full, and why. Both fields are plain text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The file's name, with its path if it came from a zip.
    pub file: String,
    /// The cause, with a line and column where there is one.
    pub cause: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.file, self.cause)
    }
}

/// A bounded list without repeats.
#[derive(Debug, Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    pub fn add(&mut self, file: &str, cause: &str) {
        let problem = if self.0.len() < limits::PROBLEMS {
            Problem { file: shortened(file, limits::FIELD_BYTES), cause: shortened(cause, 1000) }
        } else {
            let cause = format!("only the first {} problems are listed", limits::PROBLEMS);
            Problem { file: "other files".into(), cause }
        };
        if !self.0.contains(&problem) {
            self.0.push(problem);
        }
    }

    pub fn as_slice(&self) -> &[Problem] {
        &self.0
    }
}

pub fn shortened(text: &str, most_characters: usize) -> String {
    let mut characters = text.chars();
    let mut kept: String = characters.by_ref().take(most_characters).collect();
    if characters.next().is_some() {
        kept.push('…');
    }
    kept
}
