//! In-memory counts and queues, each released when its guard is dropped.

use a2a_edge_core::{Error, ErrorKind, Id};
use futures::channel::oneshot;
use futures::task::AtomicWaker;
use std::{cell::RefCell, collections::HashMap, rc::Rc, task::Poll};

#[derive(Default)]
struct Counts {
    by_sender: RefCell<HashMap<String, usize>>,
    on_release: AtomicWaker,
}

/// A cap on how many of something each sender holds.
pub(super) struct Slots {
    counts: Rc<Counts>,
    cap: usize,
    what: &'static str,
}

pub(crate) struct Slot {
    counts: Rc<Counts>,
    sender: String,
}

impl Slots {
    pub(super) fn new(cap: usize, what: &'static str) -> Self {
        Self { counts: Rc::default(), cap, what }
    }

    pub(super) fn take(&self, sender: &str) -> Result<Slot, Error> {
        if !self.has_room(sender) {
            let message =
                format!("You are at the limit of {} {}; wait for one to end", self.cap, self.what);
            return Err(Error::new(ErrorKind::ResourceExhausted, message));
        }
        *self.counts.by_sender.borrow_mut().entry(sender.into()).or_default() += 1;
        Ok(Slot { counts: self.counts.clone(), sender: sender.into() })
    }

    pub(super) fn has_room(&self, sender: &str) -> bool {
        self.counts.by_sender.borrow().get(sender).copied().unwrap_or(0) < self.cap
    }

    /// Resolves at the next release, or earlier. Only one may wait at a time.
    pub(super) async fn released(&self) {
        let mut has_waited = false;
        std::future::poll_fn(|context| {
            self.counts.on_release.register(context.waker());
            if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut counts = self.counts.by_sender.borrow_mut();
        match counts.get_mut(&self.sender) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(counts.remove(&self.sender)),
        }
        self.counts.on_release.wake();
    }
}

/// Lets one holder of a key through at a time, so that twin messages do not both miss the receipt.
#[derive(Default)]
pub(crate) struct KeyedLock(RefCell<HashMap<Id, Vec<oneshot::Sender<()>>>>);

pub(crate) struct Guard<'a>(&'a KeyedLock, &'a Id);

impl KeyedLock {
    pub(crate) async fn lock<'a>(&'a self, key: &'a Id) -> Guard<'a> {
        while let Some(left) = self.queue_behind(key) {
            let _ = left.await;
        }
        self.0.borrow_mut().insert(key.clone(), Vec::new());
        Guard(self, key)
    }

    fn queue_behind(&self, key: &Id) -> Option<oneshot::Receiver<()>> {
        let mut queues = self.0.borrow_mut();
        let queue = queues.get_mut(key)?;
        let (sender, receiver) = oneshot::channel();
        queue.push(sender);
        Some(receiver)
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.0.borrow_mut().remove(self.1);
    }
}
