//! The Rust half of `supervisor.js`: noticing that this instance can no longer be trusted.

use super::js;
use js_sys::{Promise, futures::future_to_promise};
use std::{cell::Cell, future::poll_fn, pin::pin};
use wasm_bindgen::{
    JsValue,
    closure::Closure,
    handler::{schedule_reinit, set_on_abort},
};

thread_local! {
    static OPEN_POLLS: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn announce() {
    let touch = Closure::<dyn Fn(bool)>::new(|is_at_rest: bool| {
        if is_at_rest && OPEN_POLLS.get() > 0 {
            schedule_reinit();
        }
    });
    // Taken from the table, it is called with none of wasm-bindgen's checks, so also after an abort.
    extern "C" fn ask_for_new_instance() {
        schedule_reinit();
    }
    let index = ask_for_new_instance as extern "C" fn() as usize as u32;
    js::instance_started(touch.into_js_value(), &wasm_bindgen::function_table(), index);
}

/// workers-rs asks for a new instance as soon as this one aborts. The next call into it then makes
/// one and goes on in it, even if that call is an old callback with old pointers. Without the
/// request, such a call throws, and the supervisor makes the new instance when it is safe.
///
/// It is set at first use, since the order of start functions is not defined.
pub(super) fn watch_for_aborts() {
    set_on_abort(js::instance_aborted);
}

/// A function that replaces the instance if it has been lost, to call before calling into it.
pub fn reviver() -> JsValue {
    js::reviver()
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
