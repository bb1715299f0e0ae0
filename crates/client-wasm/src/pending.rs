use crate::throw;
use a2a_edge_client::untyped::Failure;
use futures::stream::{self, LocalBoxStream};
use futures::{Stream, StreamExt};
use js_sys::Function;
use std::sync::Arc;
use std::task::{Context, Poll, Wake};
use wasm_bindgen::prelude::*;

type Answer = Result<JsValue, Failure>;

/// Work that gives one answer or several, and goes on only while JavaScript polls it. Freeing it
/// aborts its requests and timers.
#[wasm_bindgen]
pub struct Pending(LocalBoxStream<'static, Answer>);

impl Pending {
    pub(crate) fn once(answer: impl Future<Output = Answer> + 'static) -> Self {
        Self::many(stream::once(answer))
    }

    pub(crate) fn many(answers: impl Stream<Item = Answer> + 'static) -> Self {
        Self(Box::pin(answers))
    }
}

#[wasm_bindgen]
impl Pending {
    /// The next answer, or `undefined` after the last. `null` means: ask again once `wake` is called.
    pub fn poll(&mut self, wake: Function) -> Result<JsValue, JsValue> {
        let waker = Arc::new(Callback(wake)).into();
        match self.0.poll_next_unpin(&mut Context::from_waker(&waker)) {
            Poll::Ready(Some(answer)) => answer.map_err(throw),
            Poll::Ready(None) => Ok(JsValue::UNDEFINED),
            Poll::Pending => Ok(JsValue::NULL),
        }
    }
}

struct Callback(Function);

impl Wake for Callback {
    fn wake(self: Arc<Self>) {
        let _ = self.0.call0(&JsValue::UNDEFINED);
    }
}
