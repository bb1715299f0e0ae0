//! The Rust half of `supervisor.js`: noticing that this instance can no longer be trusted.

use super::js;
use js_sys::{Promise, futures::future_to_promise};
use std::{cell::Cell, future::poll_fn, pin::pin};
use wasm_bindgen::{JsValue, closure::Closure, handler::schedule_reinit};

thread_local! {
    static OPEN_POLLS: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn announce() {
    // It captures nothing, so it is safe to call in a later instance too.
    let touch = Closure::<dyn Fn(bool)>::new(|is_at_rest: bool| {
        if is_at_rest && OPEN_POLLS.get() > 0 {
            schedule_reinit();
        }
    });
    js::instance_started(touch.into_js_value());
}

/// Runs `work`. An exception that Rust throws, as `unwrap_throw` does, skips every destructor and
/// leaves the instance running, so a poll that never returned is the only sign of it.
pub(super) fn to_promise(
    work: impl Future<Output = Result<JsValue, JsValue>> + 'static,
) -> Promise {
    future_to_promise(async {
        let mut work = pin!(work);
        poll_fn(|context| {
            OPEN_POLLS.set(OPEN_POLLS.get() + 1);
            let polled = work.as_mut().poll(context);
            OPEN_POLLS.set(OPEN_POLLS.get() - 1);
            polled
        })
        .await
    })
}
