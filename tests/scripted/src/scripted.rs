use a2a_edge_worker::prelude::*;
use std::time::Duration;

/// Does what the first text part of a message says.
pub struct Scripted;

/// The command's first word, and the rest.
pub(crate) fn command(message: &Message) -> (&str, &str) {
    let text = message.parts.iter().find_map(Part::as_text).unwrap_or_default();
    text.split_once(' ').unwrap_or((text, ""))
}

pub(crate) fn numbers<const N: usize>(arguments: &str) -> Option<[u32; N]> {
    let numbers: Option<Vec<_>> =
        arguments.split_whitespace().map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok()
}

pub(crate) async fn wait(turn: &Incoming, millis: u32) {
    if millis > 0 {
        turn.sleep(Duration::from_millis(millis.into())).await;
    }
}

impl Agent for Scripted {
    fn card(&self) -> Card {
        let commands =
            Skill::new("commands", "Commands", "Follows a command, or echoes the message")
                .example("chunks 20 100 8")
                .example("steps 3 500")
                .example("ask");
        Card::new("Scripted", "A test agent")
            .input_modes(["*/*"])
            .output_modes(["*/*"])
            .skill(commands)
    }

    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        let (name, text) = command(incoming.message());
        Ok((name == "reply" && !text.is_empty()).then(|| text.into()))
    }

    fn resumable(&self, message: &Message) -> bool {
        command(message).0 == "steps"
    }

    #[allow(clippy::panic)]
    async fn run(&self, turn: Turn) -> Result<Outcome> {
        if turn.paused_in().is_some() {
            turn.artifact("answer").finish(turn.text()).await?;
            return Ok(Outcome::completed());
        }
        let (name, arguments) = command(turn.message());
        match (name, arguments, numbers(arguments), numbers(arguments)) {
            ("chunks", _, Some([count, delay, bytes]), _) => {
                chunks(&turn, count, delay, bytes).await?
            }
            ("steps", _, _, Some([count, delay])) => steps(&turn, count, delay).await?,
            ("ask", "", ..) => return Ok(Outcome::ask("What should the artifact say?")),
            ("auth", "", ..) => {
                return Ok(Outcome::need_auth("Send anything to authorise this task."));
            }
            ("reject", "", ..) => return Ok(Outcome::rejected("Rejected, as asked.")),
            ("fail", "", ..) => return Err(Failure::new("scripted failure, for the log only")),
            ("panic", "", ..) => panic!("scripted panic"),
            _ => turn.artifact("echo").finish(turn.message().parts.clone()).await?,
        }
        Ok(Outcome::completed())
    }
}

async fn chunks(turn: &Turn, count: u32, delay: u32, bytes: u32) -> Result<()> {
    let chunk = |index: u32| {
        let digits = index.to_string();
        let padding = " ".repeat((bytes as usize).saturating_sub(digits.len()));
        digits + &padding
    };
    let Some(last) = count.checked_sub(1) else { return Ok(()) };
    let mut artifact = turn.artifact("chunks");
    for index in 0..last {
        artifact.text(chunk(index)).await?;
        wait(turn, delay).await;
    }
    artifact.finish(chunk(last)).await
}

async fn steps(turn: &Turn, count: u32, delay: u32) -> Result<()> {
    for index in 0..count {
        let name = format!("step-{index}");
        turn.step(&name, async |step| {
            wait(&step, delay).await;
            step.artifact(&name).finish(index.to_string()).await
        })
        .await?;
    }
    Ok(())
}
