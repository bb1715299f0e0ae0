//! What `export!` expands to calls. It is no part of the stable API.

mod bucket;
mod cloudflare;
mod database;
mod instance;
mod js;
mod object;
mod platform;
mod response;
mod span;

pub use instance::reviver;
pub use object::TaskObject;

use a2a_edge_client::fetch::{failure, read_headers, read_stream};
use a2a_edge_core::http::{Body, Chunks, Headers, Request};
use a2a_edge_server::adapter::{self, Handled, Mount, Platform, fail_polled_agent};
use a2a_edge_server::{Approval, Caller, Host, Limits, Tasks, auth::Identity};
use futures::{StreamExt, stream};
use js_sys::{Promise, Uint8Array, futures::JsFuture};
use platform::WorkerPlatform;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use worker::{Context, Env, worker_sys};

thread_local! {
    static MAKE_HOST: Cell<fn(&Env) -> Host> = const { Cell::new(|_| Host::new()) };
    /// Made at the first request, to keep start-up short. It holds no I/O handle.
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

/// Runs when a WebAssembly instance starts, which is also after each panic.
pub fn start(make_host: fn(&Env) -> Host) {
    MAKE_HOST.set(make_host);
    instance::announce();
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        fail_polled_agent();
    }));
}

fn with_host<T>(env: &Env, use_host: impl FnOnce(&Host) -> T) -> T {
    HOST.with(|host| use_host(host.get_or_init(|| MAKE_HOST.get()(env))))
}

/// A caller's tasks at the agent with this id, for the application's own routes and handlers.
pub fn tasks(env: &Env, agent_id: &str, caller: Caller) -> Result<Tasks, a2a_edge_core::Error> {
    let platform = Rc::new(WorkerPlatform::new(env.clone(), ()));
    with_host(env, |host| Tasks::new(host, platform, agent_id, caller))
}

/// Opens an approval handle that the agent with this id gave, for the route behind its link.
pub fn approval(env: &Env, agent_id: &str, handle: &str) -> Result<Approval, a2a_edge_core::Error> {
    let platform = Rc::new(WorkerPlatform::new(env.clone(), ()));
    with_host(env, |host| Approval::open(host, platform, agent_id, handle))
}

/// Who sent a request to one of the application's own routes, by the schemes of the agent with this
/// id. A refusal is the response to give. The body is not read.
pub async fn authenticate(
    env: &Env,
    agent_id: &str,
    request: &worker::Request,
) -> Result<Identity, worker::Response> {
    identify(env, agent_id, request.inner()).await.map_err(worker::Response::from)
}

/// The same, in the runtime's own types.
pub async fn identify(
    env: &Env,
    agent_id: &str,
    incoming: &web_sys::Request,
) -> Result<Identity, web_sys::Response> {
    let (request, platform) = arrive(incoming, incoming.url(), env);
    let identity =
        adapter::authenticate(&with_host(env, Clone::clone), platform, agent_id, &request).await;
    identity.map_err(|refusal| {
        let refusal = response::to_js(refusal, Limits::default().stalled_stream);
        refusal.map_or_else(|_| web_sys::Response::error(), JsCast::unchecked_into)
    })
}

/// A stream of these pieces, which is cut if they fail.
pub fn readable(pieces: Chunks) -> JsValue {
    response::readable(pieces, Limits::default().stalled_stream)
}

fn arrive(incoming: &web_sys::Request, url: String, env: &Env) -> (Request, Rc<dyn Platform>) {
    let mut request = Request::new(&incoming.method(), url);
    request.headers = read_headers(&incoming.headers());
    let mut platform = WorkerPlatform::new(env.clone(), ());
    platform.request = Some(Clone::clone(incoming));
    (request, Rc::new(platform))
}

/// The Worker's `fetch` handler.
pub fn fetch(
    request: web_sys::Request,
    env: Env,
    context: worker_sys::Context,
    fallback: impl AsyncFnOnce(worker::Request, Env, Context) -> worker::Result<worker::Response>
    + 'static,
) -> Promise {
    instance::watch_for_aborts();
    let has_large_body = !declares_small_body(&request) && request.body().is_some();
    let answer = js::supervise_front(instance::to_poll(Box::pin(async move {
        let url = request.url();
        if let Some(mount) = with_host(&env, |host| Mount::find(host, &url)) {
            return serve(mount, &request, url, env).await;
        }
        let answer = fallback(request.into(), env.clone(), Context::new(context)).await;
        let response = answer.or_else(|cause| {
            let line = serde_json::json!({ "event": "route_failed", "detail": cause.to_string() });
            WorkerPlatform::new(env, ()).log(line);
            worker::Response::error("Internal server error", 500)
        });
        Ok(web_sys::Response::from(response?).into())
    })));
    if has_large_body {
        js::outlive_caller(&answer);
    }
    answer
}

fn declares_small_body(request: &web_sys::Request) -> bool {
    let length = request.headers().get("content-length").ok().flatten();
    length.is_some_and(|length| length.len() <= 4)
}

async fn serve(
    mount: Mount,
    incoming: &web_sys::Request,
    url: String,
    env: Env,
) -> Result<JsValue, JsValue> {
    let (request, platform) = arrive(incoming, url, &env);
    let body = body_of(incoming, &request.headers);
    let stall_limit = Limits::default().stalled_stream;
    match mount.handle(platform, &request, body).await {
        Handled::Respond(response) => response::to_js(response, stall_limit),
        Handled::Forward { object, command, unreachable, held } => {
            let unreachable = response::describe(unreachable);
            let release = held.is_large().then(|| Closure::once_into_js(move || drop(held)));
            Ok(js::forward_later(&env, &object, command.as_slice().into(), &unreachable, release))
        }
        Handled::File { bucket, key, headers } => {
            let headers = serde_json::to_string(&headers).unwrap_or_default();
            Ok(js::serve_file(&env, &bucket, &key, incoming, &headers).into())
        }
        Handled::Watch { object, context } => Ok(js::open_socket(&env, &object, &context).into()),
    }
}

/// Nothing is touched until the body is polled, so a body that is refused unread can still be
/// drained by whatever stands in front, as `wrangler dev` must.
fn body_of(incoming: &web_sys::Request, headers: &Headers) -> Body {
    let incoming = Clone::clone(incoming);
    // A declared length has been checked by then. One read costs less than a stream, and keeps a
    // body that is still arriving out of WebAssembly's memory.
    if headers.get("content-length").is_some_and(|length| length.parse::<u64>().is_ok()) {
        let whole = async move { read_whole(&incoming).await.map_err(failure) };
        return Body::Chunks(Box::pin(stream::once(whole)));
    }
    let pieces = stream::once(async move { incoming.body().map(|body| read_stream(&body, ())) });
    Body::Chunks(Box::pin(pieces.flat_map(|pieces| stream::iter(pieces).flatten())))
}

async fn read_whole(request: &web_sys::Request) -> Result<Vec<u8>, JsValue> {
    Ok(Uint8Array::new(&JsFuture::from(request.array_buffer()?).await?).to_vec())
}
