//! Asks an agent, and prints its answer:
//! `cargo run --package a2a-edge-client --features reqwest --example ask -- URL TEXT`.
//!
//! `A2A_BEARER` and `A2A_API_KEY` hold credentials. With a public JSON Web Key in `A2A_CARD_KEY`,
//! the card must be signed by it.

use a2a_edge_client::native::{NativeCrypto, ReqwestTransport};
use a2a_edge_client::{Client, Error, signature::Verification};
use std::{env, process::ExitCode};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let [url, text] = <[String; 2]>::try_from(Vec::from_iter(env::args().skip(1)))
        .or(Err("usage: ask URL TEXT"))?;
    let key = env::var("A2A_CARD_KEY").ok().map(|json| json.parse()).transpose()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let asked = runtime.block_on(ask(&url, &text, key));
    Ok(match asked {
        Ok(answer) => {
            println!("{answer}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{}: {error}", error.code());
            ExitCode::FAILURE
        }
    })
}

async fn ask(url: &str, text: &str, key: Option<serde_json::Value>) -> Result<String, Error> {
    let mut builder = Client::builder(ReqwestTransport::new()?);
    if let Ok(token) = env::var("A2A_BEARER") {
        builder = builder.bearer(&token);
    }
    if let Ok(key) = env::var("A2A_API_KEY") {
        builder = builder.api_key(&key);
    }
    if let Some(key) = key {
        builder = builder.verify(Verification::new(NativeCrypto).pin(key).required());
    }
    let mut updates = builder.connect(url).await?.stream(text);
    while updates.next().await.transpose()?.is_some() {}
    Ok(updates.answer().map(|answer| answer.text()).unwrap_or_default())
}
