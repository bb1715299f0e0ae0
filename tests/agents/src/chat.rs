//! The chat agent against a scripted endpoint.

use a2a_edge_worker::client::{Client, Outgoing};
use a2a_edge_worker::prelude::{TaskState::*, *};
use a2a_edge_worker::protocol::http::{Body, Headers, Request, Response, TransportError};
use a2a_edge_worker::protocol::{ErrorKind, Id};
use a2a_edge_worker::testing::Simulation;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use std::{cell::RefCell, rc::Rc};

type Reply = Result<Response, TransportError>;

struct Rig {
    simulation: Simulation,
    /// Each request, with when it came.
    requests: Rc<RefCell<Vec<(i64, Request)>>>,
}

impl Rig {
    fn new(variables: &[(&str, &str)], replies: Vec<Reply>) -> Self {
        let defaults = [("MODEL", "tiny"), ("MODEL_URL", "https://model.test/v1")];
        let variable = |name: &str| {
            variables
                .iter()
                .chain(&defaults)
                .find(|(known, _)| *known == name)
                .map(|(_, value)| value.to_string())
        };
        let simulation = Simulation::new(a2a_edge_agent::host(variable));
        simulation.set_secret("CHAT_KEY", "chat-key");
        let rig = Self { simulation: simulation.clone(), requests: Rc::default() };
        let (requests, replies) = (rig.requests.clone(), RefCell::new(replies.into_iter()));
        rig.simulation.on_outbound(move |request| {
            requests.borrow_mut().push((simulation.now(), request));
            std::future::ready(replies.borrow_mut().next().unwrap())
        });
        rig
    }

    fn connect(&self, key: &str) -> Result<Client, a2a_edge_worker::client::Error> {
        self.simulation
            .run(Client::builder(self.simulation.clone()).bearer(key).connect("https://test/chat"))
    }

    fn send(&self, message: impl Into<Outgoing>) -> Task {
        let client = self.connect("chat-key").unwrap();
        self.simulation.run(client.send(message)).unwrap().into_task().unwrap()
    }

    fn last_body(&self) -> Value {
        serde_json::from_slice(&self.requests.borrow().last().unwrap().1.body).unwrap()
    }

    /// The last request's messages, each as `role: content`.
    fn last_messages(&self) -> Vec<String> {
        let line = |said: &Value| {
            format!("{}: {}", said["role"].as_str().unwrap(), said["content"].as_str().unwrap())
        };
        self.last_body()["messages"].as_array().unwrap().iter().map(line).collect()
    }
}

fn token(text: &str) -> String {
    format!(
        "data: {}\n\n",
        json!({ "choices": [{ "delta": { "content": text }, "finish_reason": null }] })
    )
}

fn finish(reason: &str) -> String {
    format!("data: {}\n\n", json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }))
}

const DONE: &str = "data: [DONE]\n\n";

/// `text`, a byte at a time, and then `ending`.
fn events_then(
    text: &str,
    ending: impl stream::Stream<Item = Result<Vec<u8>, TransportError>> + 'static,
) -> Reply {
    let bytes = stream::iter(text.bytes().map(|byte| Ok(vec![byte])).collect::<Vec<_>>());
    let headers = Headers::default().with("Content-Type", "text/event-stream");
    Ok(Response::new(200, headers, Body::Chunks(bytes.chain(ending).boxed_local())))
}

fn events(text: &str) -> Reply {
    events_then(text, stream::empty())
}

fn says(text: &str) -> Reply {
    events(&(token(text) + &finish("stop") + DONE))
}

fn plain(status: u16, (name, value): (&str, &str), body: &str) -> Reply {
    Ok(Response::new(status, Headers::default().with(name, value), Body::Whole(body.into())))
}

fn ending(task: &Task) -> (TaskState, String, String) {
    let status = task.status.message.as_ref().map(Message::text).unwrap_or_default();
    (task.status.state, task.artifacts.iter().map(|answer| answer.text()).collect(), status)
}

#[test]
fn it_is_mounted_only_with_a_model_and_only_for_its_key() {
    assert!(Rig::new(&[("MODEL", " ")], vec![]).connect("chat-key").is_err());
    let rig = Rig::new(&[], vec![]);
    let refusal = rig.simulation.run(rig.connect("wrong").unwrap().send("Hi")).unwrap_err();
    assert_eq!(refusal.kind(), Some(ErrorKind::Unauthenticated));
}

#[test]
fn the_request_follows_the_settings() {
    for (given, used) in [
        ("https://model.test/v1/", "https://model.test/v1/chat/completions"),
        ("https://model.test/v1/chat/completions", "https://model.test/v1/chat/completions"),
        (
            "https://model.test/d?api-version=1",
            "https://model.test/d/chat/completions?api-version=1",
        ),
    ] {
        let rig = Rig::new(&[("MODEL_URL", given), ("MODEL_MAX_TOKENS", "7")], vec![says("Hi")]);
        rig.simulation.set_secret("MODEL_API_KEY", "sk-test\n");
        rig.send(Parts::from("Read").and(Part::raw("this")));
        let messages = json!([{ "role": "user", "content": "Read\nthis" }]);
        assert_eq!(
            rig.last_body(),
            json!({ "model": "tiny", "stream": true, "max_tokens": 7, "messages": messages })
        );
        let (_, request) = rig.requests.borrow()[0].clone();
        assert_eq!(
            (request.url.as_str(), request.headers.get("authorization")),
            (used, Some("Bearer sk-test"))
        );
    }
}

#[test]
fn it_remembers_the_finished_exchanges_of_its_context() {
    let replies = vec![says("Hi Ada"), events(&token("Half")), says("Ada"), says("Who?")];
    let rig = Rig::new(&[("MODEL_INSTRUCTIONS", "Be brief")], replies);
    let asked = rig.send(" ");
    assert_eq!(asked.status.state, InputRequired);
    let context: Id = rig.send(Outgoing::new("I am Ada").task(asked.id)).context_id.unwrap();
    rig.send(Outgoing::new("This is cut").context(&context));
    rig.send(Outgoing::new("Who am I?").context(&context));
    assert_eq!(
        rig.last_messages(),
        ["system: Be brief", "user: I am Ada", "assistant: Hi Ada", "user: Who am I?"]
    );
    rig.send("And elsewhere?");
    assert_eq!(rig.last_messages(), ["system: Be brief", "user: And elsewhere?"]);
}

#[test]
fn it_forgets_the_oldest_exchanges_first() {
    let rig = Rig::new(&[], ["one", "two", "three", "four"].map(says).into());
    let context = rig.send("first").context_id.unwrap();
    for text in ["x".repeat(20_000), "y".repeat(20_000), "last".into()] {
        rig.send(Outgoing::new(text).context(&context));
    }
    let kept = format!("user: {}", "y".repeat(20_000));
    assert_eq!(rig.last_messages(), [&kept, "assistant: three", "user: last"]);
}

#[test]
fn each_way_that_an_answer_ends() {
    let (begun, cut) =
        (token("Hé") + ": comment\n\n" + &token("llo"), "The model's answer was cut off.");
    let then = |rest: &str| events(&(begun.clone() + rest));
    let json = ("Content-Type", "application/json");
    for (reply, state, answer, status) in [
        (then(DONE), Completed, "Héllo", ""),
        (then(&finish("stop")), Completed, "Héllo", ""),
        (
            then(&(finish("length") + DONE)),
            Completed,
            "Héllo",
            "The answer stops at the model's token limit.",
        ),
        (
            then(&(finish("content_filter") + DONE)),
            Failed,
            "Héllo",
            "The model's content filter stopped the answer.",
        ),
        (then(""), Failed, "Héllo", cut),
        (then("data: {\"choi"), Failed, "Héllo", cut),
        (
            events_then(&begun, stream::iter([Err(TransportError::new("reset"))])),
            Failed,
            "Héllo",
            cut,
        ),
        (
            events_then(&begun, stream::pending()),
            Failed,
            "Héllo",
            "The model was silent for 120 seconds.",
        ),
        (
            then("data: {\"error\":{\"message\":\"org-7\"}}\n\n"),
            Failed,
            "Héllo",
            "The model reported an error.",
        ),
        (then("data: <html>\n\n"), Failed, "Héllo", "The model's answer could not be read."),
        (events(DONE), Failed, "", "The model gave no answer."),
        (
            events("data: {\"response\":\"In \"}\n\ndata: {\"response\":1755}\n\ndata: [DONE]\n\n"),
            Completed,
            "In 1755",
            "",
        ),
        (
            plain(200, json, r#"{"choices":[{"message":{"content":"Whole"}}]}"#),
            Completed,
            "Whole",
            "",
        ),
        (plain(500, json, "org-7"), Failed, "", "The model answered HTTP 500."),
        (Err(TransportError::new("refused")), Failed, "", "The model could not be reached."),
    ] {
        assert_eq!(
            ending(&Rig::new(&[], vec![reply]).send("Hi")),
            (state, answer.into(), status.into())
        );
    }
}

#[test]
fn a_providers_own_words_go_only_to_the_log() {
    let rig = Rig::new(
        &[],
        vec![plain(401, ("Content-Type", "application/json"), "No such key in org-7")],
    );
    assert_eq!(
        ending(&rig.send("Hi")).2,
        "The model answered HTTP 401. Its operator should check MODEL_API_KEY."
    );
    assert!(rig.simulation.log().iter().any(|line| line["detail"] == "No such key in org-7"));
}

#[test]
fn a_model_that_refuses_max_tokens_is_asked_by_the_newer_name_from_then_on() {
    let words = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    let refused = || plain(400, ("Content-Type", "application/json"), words);
    let rig = Rig::new(&[], vec![refused(), says("One"), says("Two"), refused()]);
    assert_eq!([ending(&rig.send("Hi")).1, ending(&rig.send("Hi")).1], ["One", "Two"]);
    let body = rig.last_body();
    assert_eq!((body.get("max_tokens"), &body["max_completion_tokens"]), (None, &json!(1024)));
    assert_eq!((ending(&rig.send("Hi")).0, rig.requests.borrow().len()), (Failed, 4));
}

#[test]
fn the_conversations_length_is_blamed_only_where_the_provider_blames_it() {
    let (long, other) =
        ("The conversation may be too long for it.", "Its operator's log says why.");
    for (status, words, hint) in [
        (400, r#"{"error":{"code":"context_length_exceeded"}}"#, long),
        (400, "'max_completion_tokens' is too large for the Context Length", long),
        (413, "", long),
        (400, "Unsupported value: 'stream'", other),
    ] {
        let rig = Rig::new(&[], vec![plain(status, ("Content-Type", "text/plain"), words)]);
        assert_eq!(ending(&rig.send("Hi")).2, format!("The model answered HTTP {status}. {hint}"));
    }
}

#[test]
fn a_429_is_waited_out_within_bounds() {
    let busy = |seconds| plain(429, ("Retry-After", seconds), "");
    let over = |seconds| format!("The model is over its rate limit. Try again in {seconds} s.");
    for (replies, waits, status) in [
        (vec![busy("7"), busy("0.2"), says("Hi")], vec![7000, 1000], String::new()),
        (vec![busy(""), busy("soon"), busy("-1"), busy("")], vec![1000, 2000, 4000], over(8)),
        (vec![busy("3600")], vec![], over(3600)),
    ] {
        let rig = Rig::new(&[], replies);
        assert_eq!(ending(&rig.send("Hi")).2, status);
        assert_eq!(
            rig.requests.borrow().windows(2).map(|pair| pair[1].0 - pair[0].0).collect::<Vec<_>>(),
            waits
        );
    }
}
