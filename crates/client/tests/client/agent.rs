//! The agent's side of a test: its card, and its answers in the form of one binding.

use crate::network::{Answer, Network, Piece};
use a2a_edge_client::{Binding, Builder, Client, Error, Notice, Updates};
use a2a_edge_core::wire::{self, Call, Framing, JsonLimits, Operation};
use a2a_edge_core::{DUPLICATE_DETECTION, ErrorKind, Id, StreamResponse, Task, TaskState};
use serde_json::{Value, json};
use std::{cell::RefCell, rc::Rc};

pub const ORIGIN: &str = "https://agent.example";

pub struct Agent {
    pub network: Network,
    pub card: Value,
    pub binding: Binding,
    notices: Rc<RefCell<Vec<String>>>,
}

pub fn on_both_bindings(test: impl Fn(Agent)) {
    for binding in [Binding::JsonRpc, Binding::HttpJson] {
        println!("On {binding:?}");
        let mut card = card(&[(binding.name(), "1.0", ORIGIN)]);
        card["capabilities"] = json!({ "streaming": true });
        test(Agent { network: Network::default(), card, binding, notices: Rc::default() });
    }
}

/// A card with these bindings, versions and URLs.
pub fn card(interfaces: &[(&str, &str, &str)]) -> Value {
    let interfaces = interfaces.iter().map(|(binding, version, url)| {
        json!({ "url": url, "protocolBinding": binding, "protocolVersion": version })
    });
    json!({ "name": "Agent", "supportedInterfaces": Value::from_iter(interfaces) })
}

impl Agent {
    pub fn detect_duplicates(&mut self) {
        self.card["capabilities"]["extensions"] = json!([{ "uri": DUPLICATE_DETECTION }]);
    }

    pub fn client(&self, answers: impl IntoIterator<Item = Answer>) -> Client {
        self.client_with(|builder| builder, answers)
    }

    pub fn client_with(
        &self,
        configure: impl FnOnce(Builder) -> Builder,
        answers: impl IntoIterator<Item = Answer>,
    ) -> Client {
        self.network.script(answers);
        let notices = self.notices.clone();
        let builder = Client::builder(self.network.clone()).on_notice(move |notice| {
            notices.borrow_mut().push(match notice {
                Notice::SkippedEvent { data, .. } => format!("skipped {data}"),
                Notice::Retrying { cause, .. } => format!("retrying {}", cause.code()),
                Notice::Reconnected { .. } => "reconnected".into(),
                other => format!("{other:?}"),
            });
        });
        configure(builder)
            .with_card(serde_json::from_value(self.card.clone()).unwrap(), ORIGIN)
            .unwrap()
    }

    fn framing(&self) -> Framing {
        match self.binding {
            Binding::JsonRpc => Framing::JsonRpc { id: json!(1) },
            _ => Framing::HttpJson { plain_json: false },
        }
    }

    pub fn framed(&self, result: Value) -> String {
        format!("{}{result}{}", self.framing().prefix(), self.framing().suffix())
    }

    pub fn result(&self, result: Value) -> Answer {
        Answer::json(200, self.framed(result).parse().unwrap())
    }

    /// The answer to GetTask.
    pub fn stored(&self, mut snapshot: Value) -> Answer {
        self.result(snapshot["task"].take())
    }

    pub fn event(&self, event: Value) -> Piece {
        Piece::text(format!("data: {}\n\n", self.framed(event)))
    }

    /// A stream of these events, which then does as `ending` says, or ends cleanly.
    pub fn stream<const N: usize>(
        &self,
        events: [Value; N],
        ending: impl Into<Option<Piece>>,
    ) -> Answer {
        Answer::stream(Vec::from_iter(
            events.map(|event| self.event(event)).into_iter().chain(ending.into()),
        ))
    }

    pub fn error_body(&self, kind: ErrorKind) -> Value {
        let error = a2a_edge_core::Error::new(kind, "The agent's words");
        serde_json::from_slice(&self.framing().error_body(&error, kind.http_status())).unwrap()
    }

    pub fn refusal(&self, kind: ErrorKind) -> Answer {
        let status = self.framing().status(&a2a_edge_core::Error::new(kind, ""));
        Answer::json(status, self.error_body(kind))
    }

    /// The requests so far, as a server would read them.
    pub fn calls(&self) -> Vec<Call> {
        let limits = JsonLimits::default();
        let calls = self.network.requests().into_iter().map(|request| {
            let target = request.url.strip_prefix(ORIGIN).unwrap();
            let (path, query) = target.split_once('?').unwrap_or((target, ""));
            match self.binding {
                Binding::JsonRpc => wire::json_rpc::decode(&request.body, limits).1,
                _ => wire::rest::decode(&request.method, path, query, &request.body, limits),
            }
        });
        calls.map(Result::unwrap).collect()
    }

    pub fn operations(&self) -> Vec<Operation> {
        self.calls().iter().map(Call::operation).collect()
    }

    pub fn notices(&self) -> Vec<String> {
        self.notices.borrow().clone()
    }

    pub fn follow(&self, mut updates: Updates) -> Followed {
        let (mut events, mut error) = (Vec::new(), None);
        while let Some(update) = self.network.run(updates.next()) {
            assert_eq!(error, None, "an error must be the last item");
            match update {
                Ok(update) => events.push(shorthand(&update.event)),
                Err(last) => error = Some(last),
            }
        }
        assert_eq!(self.network.open_connections(), 0, "a finished stream holds no connection");
        Followed { events: events.join(" "), task: updates.task().cloned(), error }
    }
}

#[derive(Debug)]
pub struct Followed {
    /// Like `T(Working) A(x) U(Completed)`: a task, an artifact's chunk and a status update.
    pub events: String,
    pub task: Option<Task>,
    pub error: Option<Error>,
}

impl Followed {
    /// Checks the events, that no error followed, and the text that they fold to.
    #[track_caller]
    pub fn assert(&self, events: &str, text: &str) {
        assert_eq!((&*self.events, &self.error), (events, &None));
        let artifacts = self.task.iter().flat_map(|task| &task.artifacts);
        assert_eq!(artifacts.map(|artifact| artifact.text()).collect::<String>(), text);
    }

    #[track_caller]
    pub fn assert_failed(&self, events: &str, code: &str) {
        assert_eq!((&*self.events, self.error.as_ref().map(Error::code)), (events, Some(code)));
    }
}

fn shorthand(event: &StreamResponse) -> String {
    match event {
        StreamResponse::Task(task) => format!("T({:?})", task.status.state),
        StreamResponse::StatusUpdate(update) => format!("U({:?})", update.status.state),
        StreamResponse::ArtifactUpdate(update) => format!("A({})", update.artifact.text()),
        StreamResponse::Message(message) => format!("M({})", message.text()),
        other => format!("{other:?}"),
    }
}

pub fn task_id() -> Id {
    Id::new("t").unwrap()
}

fn artifact(text: &str) -> Value {
    json!({ "artifactId": "a", "parts": [{ "text": text }] })
}

/// A snapshot whose output so far is `text`.
pub fn task(state: TaskState, text: &str) -> Value {
    let artifacts = Vec::from_iter((!text.is_empty()).then(|| artifact(text)));
    json!({ "task": { "id": "t", "status": { "state": state }, "artifacts": artifacts } })
}

pub fn status(state: TaskState) -> Value {
    json!({ "statusUpdate": { "taskId": "t", "status": { "state": state } } })
}

pub fn chunk(text: &str) -> Value {
    json!({ "artifactUpdate": { "taskId": "t", "artifact": artifact(text), "append": true } })
}

pub fn message(text: &str) -> Value {
    json!({ "message": { "messageId": "m", "role": "ROLE_AGENT", "parts": [{ "text": text }] } })
}
