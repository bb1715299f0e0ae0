//! The callers of one task, and all that they saw of it.

use crate::harness::{Events, Peer, Refusal, state, status_text};
use a2a_edge_core::{ErrorKind, NAMED_QUESTIONS};
use a2a_edge_worker::{Caller, testing::Simulation};
use fastrand::Rng;
use futures::future::{join, join_all, join5};
use serde_json::{Value, json};
use std::cell::RefCell;

pub struct Job {
    pub agent: Peer,
    random: RefCell<Rng>,
    /// The events of each connection. A reply is a connection with one snapshot.
    pub seen: RefCell<Vec<Vec<Value>>>,
    /// The messages that the agent has confirmed.
    pub accepted: RefCell<Vec<Value>>,
    /// What was refused a second time: an answer to a named question, or an approval.
    pub refusals: RefCell<Vec<String>>,
    /// The data of the events that the agent has confirmed.
    pub events: RefCell<Vec<Value>>,
}

impl Job {
    pub fn new(agent: Peer, random: Rng) -> Self {
        Self {
            agent,
            random: random.into(),
            seen: RefCell::default(),
            accepted: RefCell::default(),
            refusals: RefCell::default(),
            events: RefCell::default(),
        }
    }

    pub fn task_id(&self) -> Option<Value> {
        self.seen.borrow().first().map(|events| events[0]["task"]["id"].clone())
    }

    fn chance(&self, probability: f64) -> bool {
        self.random.borrow_mut().f64() < probability
    }

    async fn dawdle(&self, seconds: f64) {
        let share = self.random.borrow_mut().f64();
        self.agent.world.sleep(share * seconds).await;
    }

    fn command(&self, kinds: &[&str]) -> Value {
        let bytes = if self.chance(0.03) { 12_000 } else { 0 };
        let mut random = self.random.borrow_mut();
        let (kind, delay) = (random.choice(kinds).unwrap(), random.choice([0, 10, 120]).unwrap());
        self.agent.message(&format!(
            "{kind} {} {delay} {bytes} {}",
            random.u8(1..5),
            random.u64(..)
        ))
    }

    pub async fn run(&self, simulation: &Simulation) {
        let mut first =
            self.command(&["plain", "ask", "steps", "nap", "grant", "relay", "flaky", "wait"]);
        first["configuration"] =
            json!({ "taskPushNotificationConfig": { "url": "https://hooks.example" } });
        let others = async {
            while self.task_id().is_none() {
                self.agent.world.sleep(0.02).await;
            }
            join5(
                self.subscribe(),
                self.cancel(),
                self.follow_up(),
                self.end_pause(simulation),
                self.send_events(simulation),
            )
            .await
        };
        join(self.send_in_duplicate(first), others).await;
    }

    async fn send_in_duplicate(&self, params: Value) {
        let copies = if self.chance(0.4) { 2 } else { 1 };
        let send = async |_| {
            self.dawdle(0.1).await;
            let (operation, params) = match (self.chance(0.6), self.chance(0.5)) {
                (true, _) => ("SendStreamingMessage", params.clone()),
                (false, true) => ("SendMessage", params.clone()),
                (false, false) => ("SendMessage", Peer::immediately(params.clone())),
            };
            if self.persist(operation, &params).await {
                self.accepted.borrow_mut().push(params["message"]["messageId"].clone());
            }
        };
        join_all((0..copies).map(send)).await;
    }

    async fn subscribe(&self) {
        while self.chance(0.5) {
            self.dawdle(0.3).await;
            self.persist("SubscribeToTask", &json!({ "id": self.task_id() })).await;
        }
    }

    async fn cancel(&self) {
        if self.chance(0.25) {
            self.dawdle(0.5).await;
            if self.persist("CancelTask", &json!({ "id": self.task_id() })).await {
                assert_eq!(state(&self.seen.borrow().last().unwrap()[0]["task"]), "CANCELED");
            }
        }
    }

    /// An answer, or a message that has to wait its turn.
    async fn follow_up(&self) {
        if self.chance(0.5) {
            self.dawdle(0.6).await;
            let mut params = self.command(&["plain", "steps"]);
            params["message"]["taskId"] = self.task_id().into();
            self.send_in_duplicate(params).await;
        }
    }

    /// Each is sent until it is confirmed, and some again after that.
    async fn send_events(&self, simulation: &Simulation) {
        let (tasks, task) = (
            simulation.tasks("workload", Caller::named("alice")).unwrap(),
            self.task_id().unwrap(),
        );
        let mut number = 0;
        while self.chance(0.7) {
            self.dawdle(if self.chance(0.5) { 0.1 } else { 3.0 }).await;
            match tasks
                .send_event_once(task.as_str().unwrap(), "tick", number.into(), &number.to_string())
                .await
            {
                Ok(()) if self.chance(0.3) => {}
                Ok(()) => number += 1,
                Err(error) if error.kind() == ErrorKind::Unavailable => continue,
                Err(_) => return,
            }
            *self.events.borrow_mut() = (0..number).map(Value::from).collect();
        }
    }

    /// Two tabs see a pause, and both end it.
    async fn end_pause(&self, simulation: &Simulation) {
        self.dawdle(2.0).await;
        if !self.chance(0.6) || !self.persist("GetTask", &json!({ "id": self.task_id() })).await {
            return;
        }
        let task = self.seen.borrow().last().unwrap()[0]["task"].clone();
        let tab = async |number: u8| {
            self.dawdle(0.2).await;
            if state(&task) == "AUTH_REQUIRED" {
                return self.approve(simulation, &status_text(&task), number).await;
            }
            let mut params = self.command(&["plain", "ask"]);
            params["message"]["taskId"] = task["id"].clone();
            let question = &task["status"]["message"]["messageId"];
            params["message"]["metadata"] = json!({ NAMED_QUESTIONS: question });
            self.send_in_duplicate(params).await;
        };
        if state(&task).ends_with("REQUIRED") {
            join(tab(1), tab(2)).await;
        }
    }

    async fn approve(&self, simulation: &Simulation, question: &str, click: u8) {
        loop {
            let approval = simulation.approval("workload", question.trim_start_matches('?'));
            match approval.unwrap().resume(click.into()).await {
                Err(error) if error.kind() == ErrorKind::Unavailable => self.dawdle(0.2).await,
                Err(error) if error.kind() == ErrorKind::TooLarge => return,
                Err(error) => {
                    assert!(error.message().contains("has been used"), "{error}");
                    return self.refusals.borrow_mut().push("second click".into());
                }
                Ok(()) => return,
            }
        }
    }

    /// Calls until the agent answers. `false` if it refuses for good.
    async fn persist(&self, operation: &str, params: &Value) -> bool {
        loop {
            match self.attempt(operation, params.clone()).await {
                Ok(true) => return true,
                Err(refusal)
                    if !matches!(&*refusal.reason, "UNAVAILABLE" | "RESOURCE_EXHAUSTED") =>
                {
                    if refusal.message.contains("has been answered") {
                        self.refusals.borrow_mut().push("second answer".into());
                    } else if refusal.reason != "TOO_LARGE" {
                        assert!(refusal.message.contains("ended"), "{refusal:?}");
                    }
                    return false;
                }
                _ => self.dawdle(0.2).await,
            }
        }
    }

    /// Whether any of the task was seen.
    async fn attempt(&self, operation: &str, params: Value) -> Result<bool, Refusal> {
        if matches!(operation, "SendMessage" | "CancelTask" | "GetTask") {
            let reply = self.agent.try_call(operation, params).await?;
            self.seen
                .borrow_mut()
                .push(vec![json!({ "task": reply.get("task").unwrap_or(&reply) })]);
            return Ok(true);
        }
        let response = self.agent.fetch(self.agent.request(operation, params)).await;
        if response.status != 200 || response.headers.media_type().unwrap().ends_with("json") {
            return Err(Refusal::read(response).await);
        }
        let mut events = Events::of(self.agent.world.clone(), response).await;
        let Some(opening) = events.next().await else { return Ok(false) };
        let connection = self.seen.borrow().len();
        self.seen.borrow_mut().push(vec![opening]);
        let is_slow = self.chance(0.3);
        while !self.chance(0.03)
            && let Some(event) = events.next().await
        {
            self.seen.borrow_mut()[connection].push(event);
            if is_slow {
                self.dawdle(2.0).await;
            }
        }
        Ok(true)
    }
}
