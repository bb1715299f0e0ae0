//! In-memory counts and queues, each released when its guard is dropped.

use a2a_edge_core::{Error, ErrorKind, Id};
use futures::channel::oneshot;
use std::{cell::RefCell, collections::HashMap, rc::Rc};

type Counts = Rc<RefCell<HashMap<String, usize>>>;

/// A cap on how many of something each address holds.
pub(super) struct Slots {
    counts: Counts,
    cap: usize,
    what: &'static str,
}

pub(super) struct Slot {
    counts: Counts,
    address: String,
}

impl Slots {
    pub(super) fn new(cap: usize, what: &'static str) -> Self {
        Self { counts: Counts::default(), cap, what }
    }

    pub(super) fn take(&self, address: &str) -> Result<Slot, Error> {
        if self.counts.borrow().get(address).copied().unwrap_or(0) >= self.cap {
            let message =
                format!("You are at the limit of {} {}; wait for one to end", self.cap, self.what);
            return Err(Error::new(ErrorKind::ResourceExhausted, message));
        }
        Ok(self.take_regardless(address))
    }

    /// For work that was accepted earlier, and must not be refused now.
    pub(super) fn take_regardless(&self, address: &str) -> Slot {
        *self.counts.borrow_mut().entry(address.into()).or_default() += 1;
        Slot { counts: self.counts.clone(), address: address.into() }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut counts = self.counts.borrow_mut();
        match counts.get_mut(&self.address) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(counts.remove(&self.address)),
        }
    }
}

/// Lets one holder of a key through at a time, so that twin messages do not both miss the receipt.
#[derive(Default)]
pub(super) struct Turnstile(RefCell<HashMap<Id, Vec<oneshot::Sender<()>>>>);

pub(super) struct Passage<'a>(&'a Turnstile, &'a Id);

impl Turnstile {
    pub(super) async fn enter<'a>(&'a self, key: &'a Id) -> Passage<'a> {
        while let Some(left) = self.queue_behind(key) {
            let _ = left.await;
        }
        self.0.borrow_mut().insert(key.clone(), Vec::new());
        Passage(self, key)
    }

    fn queue_behind(&self, key: &Id) -> Option<oneshot::Receiver<()>> {
        let mut queues = self.0.borrow_mut();
        let queue = queues.get_mut(key)?;
        let (sender, receiver) = oneshot::channel();
        queue.push(sender);
        Some(receiver)
    }
}

impl Drop for Passage<'_> {
    fn drop(&mut self) {
        self.0.0.borrow_mut().remove(self.1);
    }
}
