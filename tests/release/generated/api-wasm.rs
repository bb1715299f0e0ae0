// The public API of release 405b738, on WebAssembly. Never edit this: see ../rust/lib.rs.

const _: () = { use client::{fetch}; };
const _: () = { use client::fetch::{FetchTransport}; };
const _: () = { use client::signature::{WebCrypto}; };

const _: () = { fn f(client::fetch::FetchTransport { .. }: client::fetch::FetchTransport) {} };
const _: () = { fn f() -> client::fetch::FetchTransport { client::fetch::FetchTransport::new() } };
const _: () = { fn f(fetch: a2a_edge_worker::worker::js_sys::Function) -> client::fetch::FetchTransport { client::fetch::FetchTransport::with_function(fetch) } };
const _: () = { fn f(value: client::fetch::FetchTransport) -> impl Clone + Default + Send + Sync + protocol::http::Transport + std::fmt::Debug { value } };

const _: () = { fn f(client::signature::WebCrypto: client::signature::WebCrypto) {} };
const _: () = { fn f(value: client::signature::WebCrypto) -> impl Clone + Copy + Default + Send + Sync + client::signature::Verifier + std::fmt::Debug { value } };

const _: () = { async fn f(url: &str) -> Result<client::Client, client::Error> { client::Client::connect(url).await } };

const _: () = { fn f(env: &a2a_edge_worker::worker::Env, agent_id: &str, handle: &str) -> Result<server::Approval, protocol::Error> { a2a_edge_worker::approval(env, agent_id, handle) } };

const _: () = { fn f(env: &a2a_edge_worker::worker::Env, agent_id: &str, caller: server::Caller) -> Result<server::Tasks, protocol::Error> { a2a_edge_worker::tasks(env, agent_id, caller) } };
