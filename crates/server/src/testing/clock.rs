//! An executor whose clock jumps to the next timer whenever nothing can run.

use crate::base::platform::millis;
use futures::channel::oneshot;
use futures::executor::{LocalPool, LocalSpawner};
use futures::future::LocalBoxFuture;
use futures::task::LocalSpawnExt;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::{collections::BTreeMap, pin::pin, sync::Arc, time::Duration};

/// 2026-01-01T00:00:00Z.
const START: i64 = 1_767_225_600_000;

pub(super) struct Clock {
    now: Cell<i64>,
    /// By time, and within one time by creation.
    timers: RefCell<BTreeMap<(i64, u64), oneshot::Sender<()>>>,
    timers_made: Cell<u64>,
    pool: RefCell<LocalPool>,
    spawner: LocalSpawner,
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Clock {
    pub(super) fn new() -> Self {
        let (pool, timers, timers_made) = (LocalPool::new(), RefCell::default(), Cell::default());
        Self {
            now: Cell::new(START),
            timers,
            timers_made,
            spawner: pool.spawner(),
            pool: RefCell::new(pool),
        }
    }

    pub(super) fn now(&self) -> i64 {
        self.now.get()
    }

    pub(super) fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        let (sender, receiver) = oneshot::channel();
        let order = self.timers_made.replace(self.timers_made.get() + 1);
        self.timers.borrow_mut().insert((self.now() + millis(duration), order), sender);
        Box::pin(async { receiver.await.unwrap_or_default() })
    }

    pub(super) fn spawn(&self, work: impl Future<Output = ()> + 'static) {
        // The pool lives as long as its spawner.
        let _ = self.spawner.spawn_local(work);
    }

    #[allow(clippy::expect_used)] // A test that can never end should fail.
    pub(super) fn run<T>(&self, test: impl Future<Output = T>) -> T {
        let woken = Arc::new(Woken(AtomicBool::new(true)));
        let (waker, mut test) = (Waker::from(woken.clone()), pin!(test));
        loop {
            if !woken.0.swap(false, Ordering::Relaxed) {
                let next = self.timers.borrow_mut().pop_first();
                let ((time, _), timer) =
                    next.expect("the test waits, and nothing is left to happen");
                if timer.send(()).is_ok() {
                    self.now.set(time);
                }
            } else if let Poll::Ready(output) = test.as_mut().poll(&mut Context::from_waker(&waker))
            {
                return output;
            }
            self.pool.borrow_mut().run_until_stalled();
        }
    }
}
