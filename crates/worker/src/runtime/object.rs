use super::database::Storage;
use super::platform::WorkerPlatform;
use super::{cloudflare, instance, js, read_whole, response, span, with_host};
use crate::bindings::WorkerScope;
use a2a_edge_server::adapter::{Database, Object, ObjectFacts, ObjectPlatform, RunScope, Span};
use futures::{FutureExt, future::LocalBoxFuture};
use js_sys::Promise;
use std::{fmt, rc::Rc};
use wasm_bindgen::JsValue;
use worker::{Env, worker_sys::DurableObjectState};

/// A Durable Object's insides, for an exported class to wrap.
pub struct TaskObject(Rc<Object>, JsValue);

struct InObject {
    state: DurableObjectState,
    storage: Storage,
}

impl TaskObject {
    /// What the class's constructor is given.
    pub fn new(state: DurableObjectState, env: Env) -> Self {
        instance::watch_for_aborts();
        let storage = Storage(state.storage().map_or(JsValue::UNDEFINED, Into::into));
        let host = with_host(&env, Clone::clone);
        let context = JsValue::clone(&state);
        let platform = Rc::new(WorkerPlatform::new(env, InObject { state, storage }));
        Self(Rc::new(Object::new(host, platform)), context)
    }

    /// The class's `fetch`.
    pub fn fetch(&self, request: web_sys::Request) -> Promise {
        // Commands are posted. The front has checked a socket's ticket before it comes here.
        if request.method() == "GET" {
            return js::accept_socket(&self.1, &request)
                .map_or_else(|it| Promise::reject(&it), |it| Promise::resolve(&it));
        }
        let object = self.0.clone();
        js::supervise_command(instance::to_poll(Box::pin(async move {
            let command = read_whole(&request).await?;
            response::to_js(object.handle(command).await, object.stall_limit())
        })))
    }

    /// The class's `alarm`.
    pub fn alarm(&self) {
        self.0.alarm();
    }
}

impl ObjectPlatform for WorkerPlatform<InObject> {
    fn facts(&self) -> ObjectFacts {
        cloudflare::OBJECT_FACTS
    }

    fn database(&self) -> &dyn Database {
        &self.extra.storage
    }

    fn spawn(&self, work: LocalBoxFuture<'static, ()>) {
        let poll = instance::to_poll(Box::pin(work.map(|()| Ok(JsValue::NULL))));
        js::supervise_background(&self.extra.state, poll);
    }

    fn run_scope(&self) -> Rc<dyn RunScope> {
        Rc::new(WorkerScope::new(self.env.clone()))
    }

    fn tell_watchers(&self, context: Option<&str>, line: &str, is_last: bool) {
        js::tell_sockets(&self.extra.state, context, line, is_last);
    }

    fn begin_span(&self, name: fmt::Arguments) -> Option<Rc<dyn Span>> {
        span::begin(name)
    }
}
