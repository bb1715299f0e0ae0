//! The memory budget of a whole process, in bytes.
//!
//! Whatever keeps memory while it waits holds a [`Reservation`]. What is made and freed without
//! waiting, such as a parser's tree, needs none: only one such thing exists at a time, and the
//! platform leaves room for it when it sets the budget.

use super::platform::{Platform, millis};
use a2a_edge_core::http::{Body, Chunks};
use a2a_edge_core::{Error, ErrorKind};
use futures::{StreamExt, stream};
use std::{cell::RefCell, rc::Rc, time::Duration};

/// Reservations up to this size may also use a share of the budget that larger ones cannot, so
/// that large calls never keep small ones out.
pub(crate) const SMALL_BYTES: usize = 64 << 10;
/// How long a call waits for memory before it is refused.
pub(crate) const BRIEFLY: Duration = Duration::from_secs(5);
/// A waiter asks again, because a platform may not let one request wake another.
pub(crate) const POLL: Duration = Duration::from_millis(50);
/// A platform can abandon a future without dropping it. So a reservation that is not renewed
/// stops counting, after between one and two of these periods.
const LEASE_MILLIS: i64 = 90_000;
/// The size of a piece of a response, and the size when buffers have used up their share.
const PIECE_BYTES: [usize; 2] = [256 << 10, 8 << 10];

/// A budget. Clones share it.
#[derive(Clone)]
pub struct Memory(Rc<RefCell<Ledger>>);

/// Bytes that count against a budget until this is dropped.
pub struct Reservation {
    memory: Memory,
    index: usize,
    bytes: usize,
    is_buffer: bool,
}

#[derive(Clone, Copy, Default)]
enum Share {
    #[default]
    Small,
    Large,
    /// Output on its way to storage or to a reader. It is never refused: its holders shrink it.
    Buffers,
}

#[derive(Default)]
struct Ledger {
    limits: Shares,
    used: Shares,
    entries: Vec<Entry>,
    vacant: Vec<usize>,
    next_expiry: i64,
}

#[derive(Clone, Copy, Default)]
struct Shares {
    small: usize,
    large: usize,
    buffers: usize,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    share: Share,
    bytes: usize,
    is_renewed: bool,
}

impl Shares {
    fn replace(&mut self, old: Entry, new: Entry) {
        *self.of(old.share) -= old.bytes;
        *self.of(new.share) += new.bytes;
    }

    fn of(&mut self, share: Share) -> &mut usize {
        match share {
            Share::Small => &mut self.small,
            Share::Large => &mut self.large,
            Share::Buffers => &mut self.buffers,
        }
    }
}

impl Ledger {
    fn set(&mut self, index: usize, new: Entry) {
        if let Some(entry) = self.entries.get_mut(index) {
            self.used.replace(std::mem::replace(entry, new), new);
        }
    }

    fn has_room(&self, index: usize, new: Entry) -> bool {
        let (mut used, limits) = (self.used, self.limits);
        used.replace(self.entries.get(index).copied().unwrap_or_default(), new);
        match new.share {
            Share::Small => {
                used.small + used.large.min(limits.large) <= limits.small + limits.large
            }
            Share::Large => used.large + used.small.saturating_sub(limits.small) <= limits.large,
            Share::Buffers => true,
        }
    }

    fn expire(&mut self, now: i64) {
        if now < self.next_expiry {
            return;
        }
        self.next_expiry = now + LEASE_MILLIS;
        for entry in &mut self.entries {
            if !std::mem::take(&mut entry.is_renewed) {
                self.used.replace(std::mem::take(entry), Entry::default());
            }
        }
    }
}

impl Memory {
    /// A budget of `bytes`: two thirds for large calls, a fifth for buffers, and the rest for
    /// small calls alone.
    pub fn new(bytes: usize) -> Self {
        let (large, buffers) = (bytes / 3 * 2, bytes / 5);
        let limits = Shares { small: bytes - large - buffers, large, buffers };
        Self(Rc::new(RefCell::new(Ledger { limits, ..Ledger::default() })))
    }

    /// A reservation of no bytes yet.
    pub(crate) fn empty(&self) -> Reservation {
        let mut ledger = self.0.borrow_mut();
        let index = ledger.vacant.pop().unwrap_or_else(|| {
            ledger.entries.push(Entry::default());
            ledger.entries.len() - 1
        });
        Reservation { memory: self.clone(), index, bytes: 0, is_buffer: false }
    }

    /// The same for a buffer, whose holder makes it small while [`is_tight`](Self::is_tight).
    pub(crate) fn buffer(&self) -> Reservation {
        let mut reservation = self.empty();
        reservation.is_buffer = true;
        reservation
    }

    pub(crate) fn is_tight(&self) -> bool {
        let ledger = self.0.borrow();
        ledger.used.buffers >= ledger.limits.buffers
    }

    /// How large the next piece of a response should be.
    pub(crate) fn piece_bytes(&self) -> usize {
        let [usual, tight] = PIECE_BYTES;
        if self.is_tight() { tight } else { usual }
    }

    /// A body of bytes that are already made. A large one counts until it has been read.
    pub(crate) fn body(&self, bytes: Vec<u8>) -> Body {
        if bytes.len() <= self.piece_bytes() {
            return Body::Whole(bytes);
        }
        let (mut held, memory, mut sent) = (self.empty(), self.clone(), 0);
        held.set(bytes.capacity());
        let pieces = std::iter::from_fn(move || {
            let piece = bytes.get(sent..)?.chunks(memory.piece_bytes()).next()?;
            sent += piece.len();
            Some(Ok(piece.to_vec()))
        });
        held.meter(Box::pin(stream::iter(pieces)))
    }
}

impl Reservation {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn memory(&self) -> Memory {
        self.memory.clone()
    }

    /// Counts each piece as a buffer until its reader asks for the next, and keeps this to the end.
    pub(crate) fn meter(self, pieces: Chunks) -> Body {
        let state = (pieces, self.memory.buffer(), self);
        Body::Chunks(Box::pin(stream::unfold(state, async |(mut pieces, mut unread, mut held)| {
            unread.set(0);
            let piece = pieces.next().await?;
            unread.set(piece.as_ref().map_or(0, Vec::len));
            held.renew();
            Some((piece, (pieces, unread, held)))
        })))
    }

    /// Whether it is worth keeping after its bytes have left for the platform's own memory.
    pub fn is_large(&self) -> bool {
        self.bytes > SMALL_BYTES
    }

    /// Changes the size whether or not there is room, for bytes that exist already.
    pub(crate) fn set(&mut self, bytes: usize) {
        let entry = self.entry(bytes);
        self.memory.0.borrow_mut().set(self.index, entry);
        self.bytes = bytes;
    }

    pub(crate) fn renew(&mut self) {
        self.set(self.bytes);
    }

    /// Changes the size if there is room.
    pub(crate) fn try_set(&mut self, bytes: usize, now: i64) -> bool {
        self.renew();
        self.memory.0.borrow_mut().expire(now);
        let fits =
            bytes <= self.bytes || self.memory.0.borrow().has_room(self.index, self.entry(bytes));
        if fits {
            self.set(bytes);
        }
        fits
    }

    /// Changes the size, waiting briefly for room.
    pub(crate) async fn resize(&mut self, bytes: usize, on: &dyn Platform) -> Result<(), Error> {
        wait_for_room(on, BRIEFLY, |now| self.try_set(bytes, now)).await
    }

    /// No call counts for more than three quarters of the large share. The heaviest then run one at
    /// a time, and there is still room for their own requests.
    fn entry(&self, bytes: usize) -> Entry {
        let share = match bytes {
            _ if self.is_buffer => Share::Buffers,
            0..=SMALL_BYTES => Share::Small,
            _ => Share::Large,
        };
        let most = self.memory.0.borrow().limits.large / 4 * 3;
        Entry { share, bytes: bytes.min(most), is_renewed: true }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut ledger = self.memory.0.borrow_mut();
        ledger.set(self.index, Entry::default());
        ledger.vacant.push(self.index);
    }
}

/// Reserves `bytes`, waiting briefly for room.
pub(crate) async fn reserve(platform: &dyn Platform, bytes: usize) -> Result<Reservation, Error> {
    let mut reservation = platform.memory().empty();
    reservation.resize(bytes, platform).await.map(|()| reservation)
}

/// Calls `attempt` with the time, until it succeeds or `patience` runs out.
pub(crate) async fn wait_for_room(
    platform: &dyn Platform,
    patience: Duration,
    mut attempt: impl FnMut(i64) -> bool,
) -> Result<(), Error> {
    let mut now = platform.now();
    let gives_up_at = now + millis(patience);
    while !attempt(now) {
        if now >= gives_up_at {
            return Err(exhausted());
        }
        platform.sleep(POLL).await;
        now = platform.now();
    }
    Ok(())
}

pub(crate) fn exhausted() -> Error {
    Error::new(ErrorKind::Unavailable, "The agent has too little memory free just now; try again")
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn take(memory: &Memory, bytes: usize, now: i64) -> Option<Reservation> {
        let mut reservation = memory.empty();
        reservation.try_set(bytes, now).then_some(reservation)
    }

    #[test]
    fn large_calls_leave_room_for_small_ones() {
        let memory = Memory::new(60 * MIB);
        let oversized = [500, 10].map(|size| take(&memory, size * MIB, 0).unwrap());
        assert!(take(&memory, SMALL_BYTES + 1, 0).is_none());
        let small: Vec<_> = std::iter::from_fn(|| take(&memory, SMALL_BYTES, 0)).collect();
        assert_eq!(small.len() * SMALL_BYTES, 8 * MIB);
        drop(oversized);
        let more: Vec<_> = std::iter::from_fn(|| take(&memory, SMALL_BYTES, 0)).collect();
        assert_eq!(more.len() * SMALL_BYTES, 40 * MIB);
        assert!(take(&memory, MIB, 0).is_none());
    }

    #[test]
    fn an_abandoned_reservation_stops_counting_and_a_renewed_one_does_not() {
        let memory = Memory::new(60 * MIB);
        std::mem::forget(take(&memory, 20 * MIB, 0).unwrap());
        let mut kept = take(&memory, 20 * MIB, 0).unwrap();
        assert!(take(&memory, MIB, LEASE_MILLIS).is_none());
        kept.renew();
        assert!(take(&memory, 21 * MIB, 2 * LEASE_MILLIS).is_none());
        assert!(take(&memory, 20 * MIB, 2 * LEASE_MILLIS).is_some());
    }
}
