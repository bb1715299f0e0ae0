//! How much a followed task holds, so that endless events cannot take all memory.

use a2a_edge_core::Change;

/// Counts the bytes of the events that the task has kept.
#[derive(Default)]
pub(crate) struct Tally {
    total: usize,
    /// What replacing each artifact would free.
    artifacts: Vec<usize>,
    last_status: usize,
}

impl Tally {
    /// The last status's message has left the history.
    pub(crate) fn free_last_status(&mut self) {
        self.total -= std::mem::take(&mut self.last_status);
    }

    /// Gives the total, after an event of `size` bytes made this change.
    pub(crate) fn count(&mut self, change: Change, size: usize) -> usize {
        match change {
            Change::Replaced => *self = Self::default(),
            Change::ArtifactSet(index) => self.total -= std::mem::take(self.share(index)),
            Change::Status { .. } => self.last_status = size,
            _ => {}
        }
        if let Change::ArtifactSet(index) | Change::ArtifactExtended(index) = change {
            *self.share(index) += size;
        }
        self.total += size;
        self.total
    }

    #[expect(clippy::indexing_slicing, reason = "the list has just been grown to hold it")]
    fn share(&mut self, index: usize) -> &mut usize {
        self.artifacts.resize(self.artifacts.len().max(index + 1), 0);
        &mut self.artifacts[index]
    }
}
