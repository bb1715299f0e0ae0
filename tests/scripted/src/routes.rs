//! The application's own routes, beside the agents. They check no credentials: tests only.

use a2a_edge_worker::Caller;
use a2a_edge_worker::worker::{Context, Env, Request, Response, Result};
use serde_json::{Value, from_value};

#[derive(serde::Deserialize)]
struct Target {
    agent: String,
    caller: String,
    #[serde(default)]
    task: String,
}

pub(crate) async fn serve(request: Request, env: Env, _: Context) -> Result<Response> {
    // `Request::path` and `Request::query` would link a URL parser, with its Unicode tables.
    let url = request.inner().url();
    let (address, query) = url.split_once('?').unwrap_or((&url, ""));
    let path = format!("/{}", address.splitn(4, '/').nth(3).unwrap_or_default());
    let query: Value = form_urlencoded::parse(query.as_bytes()).collect();
    if path == "/url-policy" {
        return crate::trust::judge_url(from_value(query)?);
    }
    if path == "/approve" {
        return crate::trust::approve(from_value(query)?, env).await;
    }
    assert!(path != "/panic", "scripted panic");
    #[cfg(target_arch = "wasm32")]
    if path == "/memory" {
        let bytes = std::arch::wasm32::memory_size::<0>() << 16;
        return Response::from_json(&serde_json::json!({ "bytes": bytes }));
    }
    let Some(action) = path.strip_prefix("/app/") else {
        return Response::error("No such page", 404);
    };
    let Target { agent, caller, task } = from_value(query)?;
    let done = async {
        let tasks = a2a_edge_worker::tasks(&env, &agent, Caller::named(caller))?;
        match action {
            "resume" => tasks.resume(&task, "approved".into()).await,
            "delete-all" => tasks.delete_all().await,
            _ => tasks.delete(&task).await,
        }
    };
    match done.await {
        Ok(()) => Response::ok("done"),
        Err(error) => Response::error(error.message(), error.kind().http_status()),
    }
}
