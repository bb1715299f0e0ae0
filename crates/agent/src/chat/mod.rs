//! An agent that passes a conversation to a language model, and streams the answer.

mod memory;
mod model;
mod tokens;
#[cfg(target_arch = "wasm32")]
mod workers_ai;

use a2a_edge_worker::prelude::*;
use model::Model;
use tokens::Finish;

/// Talks through the model that the Worker's variables name.
pub struct Chat {
    model: Model,
    instructions: Option<String>,
}

impl Chat {
    /// `None` unless the variable `MODEL` is set.
    pub fn configured(variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let set = |name| {
            variable(name).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
        };
        let model = Model {
            name: set("MODEL")?,
            url: set("MODEL_URL"),
            max_tokens: set("MODEL_MAX_TOKENS"),
            is_newer: false.into(),
        };
        Some(Self { model, instructions: set("MODEL_INSTRUCTIONS") })
    }
}

impl Agent for Chat {
    fn card(&self) -> Card {
        let chat = Skill::new("chat", "Chat", "Answers text, and remembers the conversation.");
        Card::new("Chat", format!("A conversation with the language model {}.", self.model.name))
            .version(env!("CARGO_PKG_VERSION"))
            .skill(chat.example("Explain Durable Objects in two sentences."))
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let text = memory::read_text(&turn, turn.message()).await?;
        if text.trim().is_empty() {
            return Ok(Outcome::ask("What would you like to ask?"));
        }
        let messages = memory::recall(&turn, self.instructions.as_deref(), text).await?;
        let response = self.model.ask(&turn, &messages).await?;
        Ok(match tokens::relay(&turn, response).await? {
            Finish::Whole => Outcome::completed(),
            Finish::OutOfTokens => {
                Outcome::completed().with_message("The answer stops at the model's token limit.")
            }
            Finish::Filtered => Outcome::failed("The model's content filter stopped the answer."),
        })
    }
}
