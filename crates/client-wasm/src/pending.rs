use futures::stream::{AbortHandle, Abortable, LocalBoxStream};
use futures::{Stream, StreamExt, future};
use js_sys::Promise;
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;

type Answer = Result<JsValue, JsValue>;

/// Work that gives one answer or several. Freeing it aborts its requests and timers.
#[wasm_bindgen]
pub struct Pending {
    answers: Rc<RefCell<Abortable<LocalBoxStream<'static, Answer>>>>,
    abort: AbortHandle,
}

impl Pending {
    pub(crate) fn once(answer: impl Future<Output = Answer> + 'static) -> Self {
        Self::many(futures::stream::once(answer))
    }

    pub(crate) fn many(answers: impl Stream<Item = Answer> + 'static) -> Self {
        let (answers, abort) = futures::stream::abortable(answers.fuse().boxed_local());
        Self { answers: Rc::new(RefCell::new(answers)), abort }
    }
}

#[wasm_bindgen]
impl Pending {
    /// The next answer, or `undefined` after the last or once freed. One call at a time.
    pub fn next(&self) -> Promise {
        let answers = self.answers.clone();
        js_sys::futures::future_to_promise(future::poll_fn(move |context| {
            let next = answers.borrow_mut().poll_next_unpin(context);
            next.map(|answer| answer.unwrap_or(Ok(JsValue::UNDEFINED)))
        }))
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.abort.abort();
    }
}
