/// Makes the crate a Worker: exports the `fetch` handler and the Durable Object class `A2aTasks`.
///
/// It takes an [`Agent`](crate::Agent), a [`Hosted`](crate::Hosted) or a [`Host`](crate::Host), or
/// makes one from the Worker's `env`, once for each isolate. `fallback` gets every request that is
/// for no agent, and takes the place of an `#[event(fetch)]` handler.
///
/// ```
/// # use a2a_edge_worker::prelude::*;
/// # struct Hotels;
/// # impl Agent for Hotels {
/// #     fn card(&self) -> Card { Card::new("Hotels", "Finds hotels") }
/// #     async fn run(&self, _: Turn) -> Result<Outcome> { Ok(Outcome::completed()) }
/// # }
/// use a2a_edge_worker::worker::{self, Context, Env, Request, Response};
///
/// fn host(env: &Env) -> Host {
///     let hotels = Hosted::new("hotels", Hotels).bearer_key("planner", "PLANNER_KEY");
///     Host::new().mount("/hotels", hotels)
/// }
///
/// async fn routes(request: Request, _: Env, _: Context) -> worker::Result<Response> {
///     Response::ok(format!("{} is the application's own", request.path()))
/// }
///
/// a2a_edge_worker::export!(|env| host(env), fallback = routes);
/// ```
#[macro_export]
macro_rules! export {
    (|$env:pat_param| $host:expr $(, fallback = $fallback:expr)? $(,)?) => {
        const _: () = {
            // Checked on every target, and used only on WebAssembly.
            #[allow(dead_code)]
            fn a2a_host($env: &$crate::worker::Env) -> $crate::Host {
                ::core::convert::Into::into($host)
            }

            #[allow(dead_code, unreachable_code, unused_variables)]
            async fn a2a_fallback(
                request: $crate::worker::Request,
                env: $crate::worker::Env,
                context: $crate::worker::Context,
            ) -> $crate::worker::Result<$crate::worker::Response> {
                $(return $fallback(request, env, context).await;)?
                $crate::not_found(&request)
            }

            #[cfg(target_arch = "wasm32")]
            const _: () = {
                use $crate::worker::js_sys::Promise;
                use $crate::worker::wasm_bindgen::{self, prelude::wasm_bindgen};
                use $crate::worker::worker_sys::{Context, DurableObjectState, web_sys::Request};

                #[wasm_bindgen(start, private, wasm_bindgen = wasm_bindgen)]
                fn a2a_start() {
                    $crate::runtime::start(a2a_host);
                }

                #[wasm_bindgen(js_name = fetch, wasm_bindgen = wasm_bindgen)]
                pub fn a2a_fetch(request: Request, env: $crate::worker::Env, context: Context) -> Promise {
                    $crate::runtime::fetch(request, env, context, a2a_fallback)
                }

                /// The Durable Object class. Its name is stored format.
                #[wasm_bindgen(wasm_bindgen = wasm_bindgen)]
                pub struct A2aTasks($crate::runtime::TaskObject);

                #[wasm_bindgen(wasm_bindgen = wasm_bindgen)]
                #[allow(missing_docs)]
                impl A2aTasks {
                    #[wasm_bindgen(constructor)]
                    pub fn new(state: DurableObjectState, env: $crate::worker::Env) -> Self {
                        Self($crate::runtime::TaskObject::new(state, env))
                    }

                    pub fn fetch(&self, request: Request) -> Promise {
                        self.0.fetch(request)
                    }

                    pub fn alarm(&self) {
                        self.0.alarm();
                    }

                    /// Sockets only listen.
                    #[wasm_bindgen(js_name = webSocketMessage)]
                    pub fn web_socket_message(&self) {}

                    #[wasm_bindgen(js_name = webSocketClose)]
                    pub fn web_socket_close(&self) {}
                }
            };
        };
    };
    ($host:expr $(, fallback = $fallback:expr)? $(,)?) => {
        $crate::export!(|_| $host $(, fallback = $fallback)?);
    };
}
