//! The Rust half of `supervisor.js`, which polls this instance's futures and replaces it when it is lost.

use super::js;
use futures::future::{FutureExt, LocalBoxFuture};
use js_sys::{Function, Promise};
use std::task::{Context, Poll, Wake, Waker};
use std::{cell::Cell, rc::Rc, sync::Arc};
use wasm_bindgen::{
    JsValue,
    closure::Closure,
    handler::{schedule_reinit, set_on_abort},
};

pub(super) fn announce() {
    let touch = Closure::<dyn Fn()>::new(|| ());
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

struct WakeFunction(Function);

impl Wake for WakeFunction {
    fn wake(self: Arc<Self>) {
        let _ = self.0.call0(&JsValue::UNDEFINED);
    }
}

/// The function with which the supervisor polls `work`, whose value must not be `undefined`.
pub(super) fn to_poll(mut work: LocalBoxFuture<'static, Result<JsValue, JsValue>>) -> JsValue {
    // The closure keeps itself until the work has ended.
    let (kept, mut waker) = (Rc::new(Cell::new(None)), None);
    let itself = kept.clone();
    let poll = Closure::<dyn FnMut(Function) -> JsValue>::new(move |wake| {
        let waker = waker.get_or_insert_with(|| Waker::from(Arc::new(WakeFunction(wake))));
        let Poll::Ready(result) = work.poll_unpin(&mut Context::from_waker(waker)) else {
            return JsValue::UNDEFINED;
        };
        itself.take();
        result.unwrap_or_else(|error| Promise::reject(&error).into())
    });
    let function = poll.as_ref().clone();
    kept.set(Some(poll));
    function
}
