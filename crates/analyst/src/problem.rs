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

/// A bounded list without repeats. Errors come before notes, and push them out when it is full.
#[derive(Debug, Default)]
pub struct Problems {
    list: Vec<Problem>,
    errors: usize,
}

impl Problems {
    pub fn add(&mut self, file: &str, cause: &str) {
        if self.insert(self.errors, file, cause) {
            self.errors += 1;
        }
    }

    /// For a file that has nothing wrong with it, and yet did not give all that its sender may expect.
    pub fn add_note(&mut self, file: &str, cause: &str) {
        self.insert(self.list.len(), file, cause);
    }

    pub fn as_slice(&self) -> &[Problem] {
        &self.list
    }

    /// Whether the problem is new, and found room.
    fn insert(&mut self, index: usize, file: &str, cause: &str) -> bool {
        let problem =
            Problem { file: shortened(file, limits::FIELD_BYTES), cause: shortened(cause, 1000) };
        if self.list.contains(&problem) {
            return false;
        }
        self.list.insert(index, problem);
        if self.list.len() > limits::PROBLEMS {
            self.list.truncate(limits::PROBLEMS);
            let cause = format!("only the first {} problems are listed", limits::PROBLEMS);
            self.list.push(Problem { file: "other files".into(), cause });
        }
        index < limits::PROBLEMS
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
