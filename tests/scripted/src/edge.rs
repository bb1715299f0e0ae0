use crate::scripted::{Scripted, wait};
use a2a_edge_worker::prelude::*;
use serde_json::{Value, json};
use std::time::Duration;

/// Commands for answers, questions and limits. It reads only a message's text, and never its data.
pub struct Edge;

/// The command's words, with a number for each that is one.
fn words(text: &str) -> (Vec<&str>, impl Fn(usize) -> u32) {
    let words: Vec<_> = text.split_whitespace().take(3).collect();
    let numbers: Vec<_> = words.iter().map(|word| word.parse().unwrap_or(0)).collect();
    (words, move |index| numbers.get(index).copied().unwrap_or(0))
}

fn nested(depth: u32) -> Part {
    Part::data((0..depth).fold(json!(1), |inner, _| json!({ "d": inner })))
}

impl Agent for Edge {
    fn card(&self) -> Card {
        Scripted.card()
    }

    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        let text = incoming.text();
        let (words, number) = words(&text);
        Ok(match words[..] {
            ["long-reply", _] => Some("x".repeat(number(1) as usize).into()),
            ["deep", _, "reply"] => Some(nested(number(1)).into()),
            _ => None,
        })
    }

    fn resumable(&self, message: &Message) -> bool {
        message.text().starts_with("doze")
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let text: String = turn.text().chars().take(100).collect();
        let (words, number) = words(&text);
        match words[..] {
            _ if turn.resumed_with().is_some() => turn.say("resumed").await?,
            ["history"] => turn.say(turn.history().await?.len().to_string()).await?,
            ["again"] => return Ok(Outcome::ask("And then?")),
            _ if turn.paused_in().is_some() => turn.say(format!("answer: {text}")).await?,
            ["say", ending] => return say(&turn, ending).await,
            ["say-steps"] => say_steps(&turn).await?,
            ["options"] => options(&turn).await?,
            ["late", _, pause] => {
                wait(&turn, number(1)).await;
                return Ok(match pause {
                    "ask" => Outcome::ask("Delete all 500 files?"),
                    "need" => Outcome::need_auth("Sign in."),
                    _ => Outcome::await_auth("Approve it."),
                });
            }
            ["hold", ..] => wait(&turn, number(1)).await,
            ["doze", _, _] => {
                turn.durable_sleep("doze", Duration::from_millis(number(1).into())).await?;
                turn.progress("awake").await?;
                wait(&turn, number(2)).await;
            }
            ["flood", _, _] | ["weave", _, _] => {
                let ways = if text.starts_with("weave") { 2 } else { 1 };
                let mut artifacts: Vec<_> = (0..ways).map(|_| turn.artifact("flood")).collect();
                for _ in 0..number(1) / ways {
                    for artifact in &mut artifacts {
                        artifact.text("x".repeat(number(2) as usize)).await?;
                    }
                }
                return Ok(Outcome::ask("More?"));
            }
            ["many", _] => {
                for _ in 0..number(1) {
                    turn.artifact("one").finish("x").await?;
                }
            }
            ["deep", _, "write"] => turn.artifact("deep").finish(nested(number(1))).await?,
            ["deep", _, "progress"] => turn.progress(nested(number(1))).await?,
            ["deep", _, "outcome"] => return Ok(Outcome::ask(nested(number(1)))),
            ["overflow"] => drop(recurse(&json!([]))),
            _ => turn.say(format!("own turn: {text}")).await?,
        }
        Ok(Outcome::completed())
    }
}

/// The waits put each piece in a commit of its own.
async fn say(turn: &Turn, ending: &str) -> Result<Outcome> {
    for piece in ["Lis", "bon \"é\"", "\n!"] {
        turn.say(piece).await?;
        wait(turn, 120).await;
    }
    Ok(match ending {
        "file" => {
            turn.say(Part::raw(*b"map").with_filename("map.txt")).await?;
            turn.say("Enjoy.").await?;
            Outcome::completed()
        }
        "ask" => Outcome::ask("When?"),
        "fail" => return Err(Failure::public("Broke.")),
        _ => Outcome::completed(),
    })
}

async fn say_steps(turn: &Turn) -> Result<()> {
    turn.say("A").await?;
    turn.step("silent", async |_| Ok(())).await?;
    turn.say("B").await?;
    turn.step("talking", async |step| step.say("C").await).await?;
    turn.say("D").await
}

async fn options(turn: &Turn) -> Result<()> {
    let mut report = turn.artifact("report").id("mine").media_type("text/markdown").join_text();
    let mut list = turn.artifact("list").close_whole();
    for piece in ["a", "b"] {
        report.text(piece).await?;
        list.text(piece).await?;
    }
    report.finish("c").await?;
    list.finish("c").await
}

/// Until the stack ends.
#[allow(unconditional_recursion)]
fn recurse(seen: &Value) -> Vec<Value> {
    let mut found = recurse(std::hint::black_box(&seen.clone()));
    found.push(seen.clone());
    found
}
