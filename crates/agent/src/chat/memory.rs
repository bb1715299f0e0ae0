//! The conversation so far, from the tasks of the context. Nothing else is stored.

use a2a_edge_worker::prelude::*;
use a2a_edge_worker::protocol::Role;
use serde_json::{Value, json};

const REMEMBERED_TASKS: usize = 20;
/// About 6,000 tokens, which leaves room for an answer in a small model's window.
const REMEMBERED_BYTES: usize = 24_000;

/// The chat messages for `text`: instructions, then the latest exchanges that fit, then `text`.
pub(super) async fn recall(
    turn: &Turn,
    instructions: Option<&str>,
    text: String,
) -> Result<Vec<Value>> {
    let mut tasks = turn.context_tasks(REMEMBERED_TASKS).await?;
    // A failed or canceled answer is half of one, and would teach the model to break off.
    tasks.retain(|task| task.status.state == TaskState::Completed);
    let mut exchanges: Vec<_> = tasks.iter().flat_map(exchanges_of).collect();
    let mut so_far = turn.task().await?;
    so_far.history.retain(|message| message.message_id != turn.message().message_id);
    exchanges.extend(exchanges_of(&so_far));

    let mut room = REMEMBERED_BYTES;
    let fits = |(question, answer): &&(String, String)| {
        room.checked_sub(question.len() + answer.len()).inspect(|left| room = *left).is_some()
    };
    let forgotten = exchanges.len() - exchanges.iter().rev().take_while(fits).count();
    let said = |role, content: &str| json!({ "role": role, "content": content });
    let mut messages: Vec<_> = instructions.map(|text| said("system", text)).into_iter().collect();
    for (question, answer) in exchanges.iter().skip(forgotten) {
        messages.extend([said("user", question), said("assistant", answer)]);
    }
    messages.push(said("user", &text));
    Ok(messages)
}

/// Each message with something in it was answered by one artifact, in order.
fn exchanges_of(task: &Task) -> impl Iterator<Item = (String, String)> {
    let asked = task.history.iter().filter(|message| message.role == Role::User);
    let questions = asked.map(as_remembered).filter(|text| !text.trim().is_empty());
    questions.zip(task.artifacts.iter().map(|answer| answer.text()))
}

/// A file given by URL is not fetched again.
fn as_remembered(message: &Message) -> String {
    let text = |part: &Part| match &part.content {
        Content::Text(text) => text.clone(),
        Content::Raw(bytes) => String::from_utf8_lossy(bytes).into(),
        Content::Data(data) => data.to_string(),
        _ => "(a file)".into(),
    };
    message.parts.iter().map(text).collect::<Vec<_>>().join("\n")
}

/// The message's text, with that of its files.
pub(super) async fn read_text(turn: &Turn, message: &Message) -> Result<String> {
    let mut texts = Vec::new();
    for part in &message.parts {
        let text = String::from_utf8(turn.file_bytes(part).await?.into_owned());
        texts.push(text.map_err(|_| Failure::public("This agent reads only UTF-8 text."))?);
    }
    Ok(texts.join("\n"))
}
