use a2a_edge_server::adapter::RunScope;
use a2a_edge_server::{Failure, Incoming, Result, StateChange};
use std::cell::{Cell, OnceCell};
use worker::{AbortController, AbortSignal, Env, Fetch, Request, Response};
#[cfg(target_arch = "wasm32")]
use {a2a_edge_client::fetch::FetchTransport, a2a_edge_core::http::Transport, std::rc::Rc};

/// What a [`Turn`](crate::Turn), an [`Incoming`] or a [`StateChange`] has on a Worker. In memory, each method fails.
#[allow(async_fn_in_trait)] // A Worker has one thread, so no future needs to be `Send`.
pub trait OnWorker: sealed::Sealed {
    /// The Worker's bindings, variables and secrets.
    fn env(&self) -> Result<&Env>;

    /// Aborted when the run is over, as when its task is canceled, or when a step times out.
    fn signal(&self) -> Result<AbortSignal>;

    /// `fetch` with that signal, so that a cancel ends the request and its response's body.
    /// A plain `worker::Fetch` goes on after its future is dropped.
    async fn fetch(&self, request: Request) -> Result<Response> {
        Ok(Fetch::Request(request).send_with_signal(&self.signal()?).await?)
    }
}

impl<T: sealed::Sealed> OnWorker for T {
    fn env(&self) -> Result<&Env> {
        Ok(&on_worker(self.scope())?.env)
    }

    fn signal(&self) -> Result<AbortSignal> {
        Ok(on_worker(self.scope())?.signal())
    }
}

mod sealed {
    use super::{Incoming, StateChange, WorkerScope};

    pub trait Sealed {
        fn scope(&self) -> Option<&WorkerScope>;
    }

    impl Sealed for Incoming {
        fn scope(&self) -> Option<&WorkerScope> {
            self.platform_scope()
        }
    }

    impl Sealed for StateChange {
        fn scope(&self) -> Option<&WorkerScope> {
            self.platform_scope()
        }
    }
}

fn on_worker(scope: Option<&WorkerScope>) -> Result<&WorkerScope> {
    scope.ok_or_else(|| Failure::new("this agent is not running on a Worker"))
}

pub struct WorkerScope {
    env: Env,
    /// Made at first use, since most runs never need one.
    signal: OnceCell<AbortSignal>,
    controller: Cell<Option<AbortController>>,
    is_over: Cell<bool>,
}

impl WorkerScope {
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn new(env: Env) -> Self {
        Self {
            env,
            signal: OnceCell::new(),
            controller: Cell::new(None),
            is_over: Cell::new(false),
        }
    }

    fn signal(&self) -> AbortSignal {
        if self.is_over.get() {
            return AbortSignal::abort();
        }
        let create = || {
            let controller = AbortController::default();
            let signal = controller.signal();
            self.controller.set(Some(controller));
            signal
        };
        self.signal.get_or_init(create).clone()
    }
}

impl RunScope for WorkerScope {
    fn abort(&self) {
        self.is_over.set(true);
        if let Some(controller) = self.controller.take() {
            controller.abort();
        }
    }

    #[cfg(target_arch = "wasm32")]
    fn service(&self, binding: &str) -> Result<Option<Rc<dyn Transport>>, String> {
        use wasm_bindgen::{JsCast, JsValue};
        let member = |of: &JsValue, name: &str| js_sys::Reflect::get(of, &name.into()).ok();
        let fetch = member(&self.env, binding).and_then(|service| {
            Some(member(&service, "fetch")?.dyn_into::<js_sys::Function>().ok()?.bind0(&service))
        });
        let unbound = || format!("Add the service binding {binding} to wrangler.toml");
        Ok(Some(Rc::new(FetchTransport::with_function(fetch.ok_or_else(unbound)?))))
    }
}
