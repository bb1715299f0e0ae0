//! Conversations: the list, their pages, edits, and their state.

use super::script::{id, seconds};
use super::{DAY, with_host};
use crate::harness::{Peer, artifact_texts, state};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::testing::{Boundary, Simulation};
use serde_json::{Value, json};
use std::{cell::Cell, rc::Rc};

const MARK: &str = "urn:a2a-edge:conversations:v1";

/// It says what it remembers, and how many turns the conversation has had.
struct Chat;

impl Agent for Chat {
    fn card(&self) -> Card {
        Card::new("Chat", "Remembers")
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        Ok((incoming.text() == "hi").then(|| "Hello".into()))
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let count = turn.state().get::<u32>("count")?.unwrap_or(0) + 1;
        turn.state().set("count", count)?;
        match turn.text().as_str() {
            "ask" => return Ok(Outcome::ask("Well?")),
            "nap" => turn.durable_sleep("nap", seconds(60)).await?,
            "name it" => turn.set_title("The agent's\ntitle")?,
            "hoard" => {
                turn.state().set("a", "x".repeat(200_000))?;
                let refusal = turn.state().set("b", "x".repeat(100_000)).unwrap_err();
                turn.state().set("a", ())?;
                turn.state().set("b", "x".repeat(100_000))?;
                return Ok(Outcome::failed(refusal.to_string()));
            }
            _ => {}
        }
        let earlier = turn.context_tasks(50).await?.into_iter().map(|task| task.history[0].text());
        turn.say(format!(
            "{count}: {}",
            earlier.chain([turn.text()]).collect::<Vec<_>>().join(" | ")
        ))
        .await?;
        Ok(Outcome::completed())
    }
}

fn chat() -> Hosted {
    Hosted::new("chat", Chat).bearer_key("alice", "ALICE_KEY").bearer_key("bob", "BOB_KEY")
}

struct Thread<'a>(&'a Peer, &'a str);

impl Thread<'_> {
    /// The message's id is its text, with a number.
    fn message(&self, text: &str, number: u8, mark: Value) -> Value {
        let mut params = self.0.message_with(text, "contextId", &json!(self.1));
        params["message"]["messageId"] = json!(format!("{text}{number}"));
        params["message"]["metadata"] = json!({ MARK: mark });
        params
    }

    async fn send(&self, text: &str, number: u8, mark: Value) -> Value {
        let result = self.0.call("SendMessage", self.message(text, number, mark)).await;
        result.get("task").unwrap_or(&result).clone()
    }

    async fn says(&self, text: &str, number: u8, mark: Value) -> String {
        artifact_texts(&self.send(text, number, mark).await).concat()
    }

    /// Oldest first.
    async fn texts(&self) -> Vec<String> {
        let entries =
            self.0.every_page(&format!("conversations/{}?pageSize=2", self.1), "entries").await;
        let first = |entry: &Value| {
            entry.get("message").unwrap_or(&entry["task"]["history"][0])["parts"][0]["text"]
                .as_str()
                .unwrap()
                .into()
        };
        entries.iter().rev().map(first).collect()
    }
}

async fn titles(agent: &Peer) -> Vec<Value> {
    agent
        .every_page("conversations?pageSize=3", "conversations")
        .await
        .iter()
        .map(|it| it["title"].clone())
        .collect()
}

#[test]
fn a_caller_lists_reads_renames_and_deletes_only_their_own() {
    with_host(chat().shards(Caller::named("alice"), 3), async |simulation, world| {
        let (alice, bob) = (world.alice(""), world.bob(""));
        assert_eq!((titles(&alice).await.len(), simulation.stored_objects()), (0, 0));
        let names = ["a", "b", "c", "d", "trip%2F%C3%A9"];
        for name in names {
            Thread(&alice, &name.replace("%2F%C3%A9", "/é"))
                .send(&format!("about {name:.4}"), 0, json!({}))
                .await;
            world.sleep(1.0).await;
        }
        assert_eq!(
            titles(&alice).await,
            ["about trip", "about d", "about c", "about b", "about a"]
        );
        let thread = Thread(&alice, "b");
        for (number, text) in (1..).zip(["hi", "two", "hi", "ask"]) {
            thread.send(text, number, json!({})).await;
        }
        assert_eq!(thread.texts().await, ["about b", "hi", "two", "hi", "ask"]);
        let (_, page) = alice.edge("GET", "conversations/b", "").await;
        assert_eq!(page["entries"][1]["reply"]["parts"][0]["text"], "Hello");
        let summary = &alice.every_page("conversations?", "conversations").await[0];
        assert_eq!(
            (summary, &summary["state"]),
            (&page["conversation"], &json!("TASK_STATE_INPUT_REQUIRED"))
        );
        assert!(summary["createdAt"].as_str() < summary["updatedAt"].as_str());
        assert_eq!(alice.edge("GET", &format!("conversations/{}", names[4]), "").await.0, 200);

        for (method, body) in [("GET", ""), ("POST", r#"{"title":"Mine"}"#), ("DELETE", "")] {
            assert_eq!(bob.edge(method, "conversations/b", body).await.0, 404);
            assert_eq!(world.anonymous("").edge(method, "conversations/b", body).await.0, 401);
        }
        assert_eq!(Thread(&bob, "b").says("bob", 0, json!({})).await, "1: bob");

        thread.send("name it", 5, json!({})).await;
        assert_eq!(titles(&alice).await[0], "The agent's title");
        for wrong in
            [r#"{"title":"  "}"#, "{}", "[", &json!({ "title": "x".repeat(201) }).to_string()]
        {
            assert_eq!(alice.edge("POST", "conversations/b", wrong).await.0, 400, "{wrong}");
        }
        assert_eq!(
            alice.edge("POST", "conversations/b", r#"{"title":"<b>\"Mine\""}"#).await.1["title"],
            "<b>\"Mine\""
        );
        thread.send("name it", 6, json!({})).await;
        assert_eq!(titles(&alice).await[0], "<b>\"Mine\"");

        assert_eq!(alice.edge("DELETE", "conversations/b", "").await.0, 200);
        assert_eq!((titles(&alice).await.len(), alice.count().await), (4, 4));
        assert_eq!(thread.says("anew", 7, json!({})).await, "1: anew");
        assert_eq!(titles(&alice).await[0], "anew");
        world.sleep(31.0 * DAY).await;
        assert_eq!(simulation.stored_objects(), 0);
    });
}

#[test]
fn regenerating_and_editing_leave_only_what_stands() {
    with_host(chat(), async |_, world| {
        let alice = world.alice("");
        let thread = Thread(&alice, "c");
        thread.send("one", 0, json!({})).await;
        let (first_try, _) =
            (thread.send("two", 0, json!({})).await, thread.send("hi", 0, json!({})).await);
        let asking = thread.send("ask", 0, json!({})).await;
        assert_eq!(thread.says("two", 1, json!({ "replaces": "two0" })).await, "2: one | two");
        assert_eq!(
            [state(&alice.get(&first_try).await), state(&alice.get(&asking).await)],
            ["COMPLETED", "CANCELED"]
        );
        assert_eq!(thread.says("edited", 0, json!({ "follows": "one0" })).await, "2: one | edited");
        assert_eq!(
            thread.says("clicked twice", 0, json!({ "replaces": "two1" })).await,
            "2: one | clicked twice"
        );
        assert_eq!(
            thread.says("kept", 0, json!({ "replaces": "never sent" })).await,
            "3: one | clicked twice | kept"
        );
        assert_eq!((thread.texts().await.len(), titles(&alice).await), (3, vec![json!("one")]));
        assert_eq!(thread.says("afresh", 0, json!({ "follows": null })).await, "1: afresh");
        assert_eq!(titles(&alice).await, ["afresh"]);
        alice
            .refused("SendMessage", thread.message("x", 0, json!({ "replaces": 7 })))
            .await
            .is("INVALID_PARAMS", MARK);
    });
}

#[test]
fn state_is_read_and_written_once_however_often_a_turn_runs_and_has_a_limit() {
    with_host(chat(), async |simulation, world| {
        let alice = world.alice("");
        let thread = Thread(&alice, "c");
        let napping =
            alice.send_params(Peer::immediately(thread.message("nap", 0, json!({})))).await;
        world.sleep(1.0).await;
        assert_eq!(thread.says("meanwhile", 0, json!({})).await, "2: nap | meanwhile");
        simulation.crash();
        assert_eq!(artifact_texts(&alice.settled(&napping).await), ["1: meanwhile | nap"]);
        assert!(thread.says("after", 0, json!({})).await.starts_with("3: "));
        let hoarded = thread.send("hoard", 0, json!({})).await;
        assert!(hoarded["status"].to_string().contains("limit of 262144 bytes"), "{hoarded}");

        // The last value outlives the task that set it, and no caller is shown it.
        let tasks = simulation.tasks("chat", Caller::named("alice")).unwrap();
        tasks.delete(id(&hoarded)).await.unwrap();
        assert!(thread.says("last", 0, json!({})).await.starts_with("5: "));
        assert!(!alice.edge("GET", "conversations/c", "").await.1.to_string().contains("count"));
        let exported = super::operating::exported(&tasks).await;
        assert!(
            exported
                .iter()
                .any(|line| line["state"]["key"] == "state count" && line["state"]["value"] == 5)
        );
    });
}

#[test]
fn anonymous_callers_have_only_the_conversations_whose_ids_nobody_could_guess() {
    with_host(Chat, async |_, world| {
        let agent = world.anonymous("");
        for number in 0..2 {
            assert_eq!(
                Thread(&agent, "default").says("mine", number, json!({ "follows": null })).await,
                "1: mine"
            );
        }
        let own = agent.send("secret").await;
        let route = format!("conversations/{}", own["contextId"].as_str().unwrap());
        assert_eq!(
            [
                agent.edge("GET", "conversations/default", "").await.0,
                agent.edge("GET", &route, "").await.0
            ],
            [404, 200]
        );
        assert_eq!(titles(&agent).await.len(), 0);
    });
}

async fn reads_for_a_page(simulation: &Simulation, agent: &Peer) -> (usize, usize) {
    let reads = Rc::new(Cell::new(0));
    let counter = reads.clone();
    simulation.inject_faults(move |at| {
        counter.set(counter.get() + usize::from(at == Boundary::Read));
        None
    });
    (agent.edge("GET", "conversations", "").await.1.to_string().len(), reads.get())
}

#[test]
fn the_list_costs_the_same_whatever_it_holds_and_a_page_of_entries_is_bounded() {
    with_host(chat(), async |simulation, world| {
        let (alice, bob) = (world.alice(""), world.bob(""));
        Thread(&bob, "c").send("look", 0, json!({})).await;
        for number in 0..3 {
            let mut params = Thread(&alice, "c").message("look", number, json!({}));
            params["message"]["parts"]
                .as_array_mut()
                .unwrap()
                .insert(0, json!({ "raw": "A".repeat(2_400_000) }));
            alice.call("SendMessage", params).await;
        }
        assert_eq!(
            reads_for_a_page(simulation, &alice).await,
            reads_for_a_page(simulation, &bob).await
        );
        let (_, page) = alice.edge("GET", "conversations/c", "").await;
        assert_eq!(page["entries"].as_array().unwrap().len(), 2);
        assert_eq!(alice.every_page("conversations/c?", "entries").await.len(), 3);
    });
}

#[test]
fn an_agent_can_keep_no_replies() {
    with_host(chat().keep_replies(false), async |simulation, world| {
        Thread(&world.alice(""), "c").send("hi", 0, json!({})).await;
        assert_eq!(titles(&world.alice("")).await.len(), 0);
        world.sleep(2.0 * DAY).await;
        assert_eq!(simulation.stored_objects(), 0);
    });
}
