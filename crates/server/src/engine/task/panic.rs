//! An agent's panic fails its own task.
//!
//! Natively the panic unwinds, and is caught. WebAssembly cannot unwind, and the whole instance is
//! about to be discarded, so the platform's panic hook stores the failure while it still can.

use crate::base::{Failure, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{cell::Cell, future::poll_fn, pin::pin, rc::Rc, task::Poll};

type OnPanic = Rc<dyn Fn(Failure)>;

thread_local! {
    /// Set only during a poll, so it never outlives the request context that it belongs to.
    static POLLED: Cell<Option<OnPanic>> = const { Cell::new(None) };
}

/// For a panic hook: fails the task whose agent is being polled, if any is.
pub fn fail_polled_agent() {
    if let Some(on_panic) = POLLED.take() {
        on_panic(panicked());
    }
}

fn panicked() -> Failure {
    Failure::new("the agent panicked")
}

pub(crate) async fn guard<T>(
    on_panic: OnPanic,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let mut work = pin!(work);
    poll_fn(|context| {
        POLLED.set(Some(on_panic.clone()));
        let polled = catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context)));
        POLLED.set(None);
        polled.unwrap_or_else(|_| Poll::Ready(Err(panicked())))
    })
    .await
}
