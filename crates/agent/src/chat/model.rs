//! Asking a model, until it starts to answer.

use a2a_edge_worker::prelude::*;
use a2a_edge_worker::protocol::http::{Request, Response, Transport, TransportError, within};
use serde_json::{Value, json};
use std::{cell::Cell, time::Duration};

const DEFAULT_MAX_TOKENS: u32 = 1024;
/// OpenAI's newer models take only this name. Other servers may ignore it, and so have no limit.
const NEWER_LIMIT: &str = "max_completion_tokens";
const RETRIES: u32 = 3;
/// A longer wait would keep the caller hanging, and the object awake.
const LONGEST_WAIT_SECONDS: u64 = 60;
/// How long the model may be silent, before its answer or within it.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);
const ERROR_BYTES: usize = 16 << 10;

pub(super) struct Model {
    pub(super) name: String,
    /// An OpenAI-compatible endpoint. Without one, the Workers AI binding.
    pub(super) url: Option<String>,
    pub(super) max_tokens: Option<String>,
    /// Whether it has refused `max_tokens`, and asked for [`NEWER_LIMIT`].
    pub(super) is_newer: Cell<bool>,
}

impl Model {
    /// A successful response. A 429 is waited out, as its `Retry-After` says.
    pub(super) async fn ask(&self, turn: &Turn, messages: &[Value]) -> Result<Response> {
        let max_tokens = self.max_tokens.as_deref().map_or(Ok(DEFAULT_MAX_TOKENS), str::parse);
        let max_tokens =
            max_tokens.map_err(|_| Failure::public("MODEL_MAX_TOKENS must be a whole number."))?;
        let mut retries = 0;
        loop {
            let limit = if self.is_newer.get() { NEWER_LIMIT } else { "max_tokens" };
            let input = json!({ "messages": messages, "stream": true, limit: max_tokens });
            let response = within(&turn.http(), PATIENCE, self.send(turn, input)).await;
            let response = response.ok_or_else(silent)??;
            if response.is_success() {
                return Ok(response);
            } else if response.status != 429 {
                let (status, words) = (response.status, words_of(turn, response).await);
                let wants_newer = matches!(status, 400 | 422) && words.contains(NEWER_LIMIT);
                if wants_newer && limit != NEWER_LIMIT && !is_about_length(&words) {
                    self.is_newer.set(true);
                    continue;
                }
                return Err(refusal(turn, status, &words));
            }
            let seconds = retry_after(&response).unwrap_or(1 << retries);
            if retries == RETRIES || seconds > LONGEST_WAIT_SECONDS {
                let advice = format!("The model is over its rate limit. Try again in {seconds} s.");
                return Err(explained(turn, &advice, "HTTP 429"));
            }
            drop(response);
            turn.progress(format!("The model is busy. Trying again in {seconds} s.")).await?;
            turn.sleep(Duration::from_secs(seconds)).await;
            retries += 1;
        }
    }

    async fn send(&self, turn: &Turn, mut input: Value) -> Result<Response> {
        let unreachable =
            |cause: TransportError| explained(turn, "The model could not be reached.", cause);
        let Some(url) = &self.url else {
            #[cfg(target_arch = "wasm32")]
            return super::workers_ai::run(turn, &self.name, &input)?.await.map_err(unreachable);
            #[cfg(not(target_arch = "wasm32"))]
            return Err(Failure::public("Workers AI exists only on a Worker. Set MODEL_URL."));
        };
        input.as_object_mut().map(|input| input.insert("model".into(), self.name.as_str().into()));
        let mut request = Request::new("POST", completions_url(url));
        request.body = serde_json::to_vec(&input)?;
        request.headers.set("Content-Type", "application/json");
        // A server on the operator's own machine often has no key.
        if let Ok(key) = turn.secret("MODEL_API_KEY") {
            request.headers.set("Authorization", format!("Bearer {key}"));
        }
        turn.http().send(request).await.map_err(unreachable)
    }
}

/// Providers document either the base or the whole address, and some need a query.
fn completions_url(url: &str) -> String {
    let (address, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let base = address.trim_end_matches('/').trim_end_matches("/chat/completions");
    format!("{base}/chat/completions{query}")
}

/// Seconds, rounded up. For the header's other form, a date, the caller backs off by itself.
fn retry_after(response: &Response) -> Option<u64> {
    let seconds: f64 = response.headers.get("retry-after")?.trim().parse().ok()?;
    (seconds >= 0.0).then(|| seconds.ceil() as u64)
}

async fn words_of(turn: &Turn, refusal: Response) -> String {
    let body = within(&turn.http(), PATIENCE, refusal.body.read(ERROR_BYTES)).await;
    String::from_utf8_lossy(&body.and_then(Result::ok).flatten().unwrap_or_default()).into()
}

/// Providers have no code in common for this.
fn is_about_length(words: &str) -> bool {
    let words = words.to_ascii_lowercase().replace('_', " ");
    let phrases = ["context length", "context size", "context window", "too long"];
    phrases.iter().any(|phrase| words.contains(phrase))
}

fn refusal(turn: &Turn, status: u16, words: &str) -> Failure {
    let hint = match status {
        401 | 403 => " Its operator should check MODEL_API_KEY.",
        404 => " Its operator should check MODEL and MODEL_URL.",
        400 | 422 if !is_about_length(words) => " Its operator's log says why.",
        400 | 413 | 422 => " The conversation may be too long for it.",
        _ => "",
    };
    explained(turn, &format!("The model answered HTTP {status}.{hint}"), words)
}

pub(super) fn silent() -> Failure {
    Failure::public(format!("The model was silent for {} seconds.", PATIENCE.as_secs()))
}

/// A provider's own words can name the operator's account, so they go to the log alone.
pub(super) fn explained(turn: &Turn, message: &str, detail: impl std::fmt::Display) -> Failure {
    turn.log("model_failed", detail.to_string());
    Failure::public(message)
}
