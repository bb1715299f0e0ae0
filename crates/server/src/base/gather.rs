//! Reading a body whole, within the memory budget.

use super::memory::{Reservation, SMALL_BYTES};
use super::platform::Platform;
use a2a_edge_core::Error;
use a2a_edge_core::http::{Body, TransportError};
use futures::StreamExt;

/// Why a body was not read whole.
pub(crate) enum Unread {
    TooLarge,
    NoRoom(Error),
    Broken,
}

/// Bytes that arrive in pieces, to no known length. Past a modest size they reserve their limit,
/// since many that each grew step by step could fill the budget with none complete.
pub(crate) struct Gathered {
    pub(crate) bytes: Vec<u8>,
    pub(crate) held: Reservation,
    limit: usize,
    expected: usize,
}

impl Gathered {
    const MODEST_BYTES: usize = 1 << 20;

    pub(crate) fn new(platform: &dyn Platform, limit: usize) -> Self {
        Self { bytes: Vec::new(), held: platform.memory().empty(), limit, expected: 0 }
    }

    /// The same, with room at once for a length that is declared. A large body is let in only if
    /// there is room for it three times, so that one of those let in can always go on to be run.
    pub(crate) async fn expecting(
        platform: &dyn Platform,
        length: Option<usize>,
        limit: usize,
    ) -> Result<Self, Unread> {
        let mut gathered = Self::new(platform, limit);
        if let Some(length) = length.filter(|length| *length > SMALL_BYTES) {
            gathered.held.resize(3 * length, platform).await.map_err(Unread::NoRoom)?;
            gathered.held.set(length);
            gathered.expected = length;
        }
        Ok(gathered)
    }

    pub(crate) async fn add(&mut self, piece: Vec<u8>, on: &dyn Platform) -> Result<(), Unread> {
        let length = self.bytes.len() + piece.len();
        if length > self.limit {
            return Err(Unread::TooLarge);
        }
        // Twice: what is gathered is then made into something of about its size.
        let needed = match length {
            _ if length <= self.expected => 0,
            0..=Self::MODEST_BYTES => 2 * length,
            _ => self.limit.saturating_mul(2),
        };
        self.held.resize(needed.max(self.held.bytes()), on).await.map_err(Unread::NoRoom)?;
        if self.bytes.is_empty() {
            self.bytes = piece;
        } else {
            self.bytes.reserve_exact(self.expected.saturating_sub(self.bytes.len()));
            self.bytes.extend_from_slice(&piece);
        }
        Ok(())
    }

    pub(crate) async fn finish(mut self, body: Body, on: &dyn Platform) -> Result<Self, Unread> {
        let mut pieces = body.into_chunks();
        while let Some(piece) = pieces.next().await {
            self.add(piece.map_err(|_: TransportError| Unread::Broken)?, on).await?;
        }
        Ok(self)
    }
}
