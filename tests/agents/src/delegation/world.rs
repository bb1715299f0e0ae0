//! A coordinator and the agents that it calls, in one simulation.

use a2a_edge_worker::client::{Client, Outgoing, Transport};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::protocol::http::{Request, TransportError};
use a2a_edge_worker::protocol::{Id, ListTasksRequest};
use a2a_edge_worker::testing::Simulation;
use futures::future::{select, try_join};
use std::{cell::Cell, pin::pin, rc::Rc, time::Duration};

/// Does what it is told: `work SECONDS`, `ask TIMES`, `auth`, `flood`, `fail`, `reject` or `reply`.
struct Helper;

impl Agent for Helper {
    fn card(&self) -> Card {
        Card::new("Helper", "Helps")
    }

    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        Ok((incoming.text() == "reply").then(|| "at once".into()))
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let history = turn.task().await?.history;
        let said = history.iter().filter(|message| message.role == turn.message().role);
        let said: Vec<_> = said.map(Message::text).collect();
        let (order, number) = said[0].split_once(' ').unwrap_or((&said[0], "0"));
        match (order, number.parse()?) {
            ("work", seconds) => {
                turn.step("start", async |step| step.progress("Working on it").await).await?;
                turn.sleep(Duration::from_secs(seconds)).await;
            }
            ("ask", times) if said.len() as u64 <= times => {
                return Ok(Outcome::ask(format!("Question {}?", said.len())));
            }
            ("auth", _) if said.len() == 1 => return Ok(Outcome::need_auth("Sign in.")),
            ("flood", _) => loop {
                turn.artifact("flood").text("x".repeat(10_000)).await?;
                turn.sleep(Duration::from_secs(1)).await;
            },
            ("fail", _) => return Ok(Outcome::failed("No rooms.")),
            ("reject", _) => return Ok(Outcome::rejected("Not my job.")),
            _ => {}
        }
        turn.artifact("result").finish(said.join(", ")).await?;
        Ok(Outcome::completed())
    }
}

/// Passes orders on: `ORDER`, `ORDER & ORDER` at once, `ORDER | ORDER` in a race, or
/// `ORDER ? ORDER` for the second if the first fails. `MOUNT: ` in front picks the helper.
struct Coordinator;

impl Agent for Coordinator {
    fn card(&self) -> Card {
        Card::new("Coordinator", "Delegates")
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let text = turn.text();
        let (mount, orders) = text.split_once(": ").unwrap_or(("helper", &text));
        let helper = Remote::new(format!("https://test/{mount}")).bearer_secret("KEY");
        let pass = async |name, order: &str| Ok(turn.delegate(name, &helper, order).await?.text());
        turn.artifact("orders").finish(orders).await?;
        let result: Result<String> = if let Some((left, right)) = orders.split_once(" & ") {
            let both = try_join(pass("left", left), pass("right", right)).await;
            both.map(|(left, right)| format!("{left} & {right}"))
        } else if let Some((left, right)) = orders.split_once(" | ") {
            select(pin!(pass("left", left)), pin!(pass("right", right))).await.factor_first().0
        } else if let Some((first, second)) = orders.split_once(" ? ") {
            match pass("only", first).await {
                Err(_) => pass("again", second).await,
                done => done,
            }
        } else {
            pass("only", orders).await
        };
        turn.artifact("result").finish(result?).await?;
        Ok(Outcome::completed())
    }
}

pub(super) struct World {
    pub(super) simulation: Simulation,
    /// While set, a send reaches the helper, and its answer never comes back.
    pub(super) loses_answers: Rc<Cell<bool>>,
    pub(super) is_cut_off: Rc<Cell<bool>>,
}

impl World {
    pub(super) fn run(seed: u64, test: impl AsyncFnOnce(&World, Client)) {
        let helper = |id| Hosted::new(id, Helper).bearer_key("coordinator", "KEY");
        let coordinator = Hosted::new("coordinator", Coordinator).bearer_key("user", "KEY");
        let host = Host::new()
            .mount("/", coordinator.limits(|limits| limits.task_bytes = 50_000))
            .mount("/helper", helper("helper"))
            .mount("/polled", helper("polled").streaming(false))
            .mount("/forgetful", helper("forgetful").duplicate_detection(false))
            .mount("/guarded", Hosted::new("guarded", Helper).bearer_key("other", "OTHER_KEY"));
        let (loses_answers, is_cut_off) = Default::default();
        let world =
            Self { simulation: Simulation::with_seed(host, seed), loses_answers, is_cut_off };
        world.simulation.set_secret("KEY", "key");
        world.simulation.set_secret("OTHER_KEY", "other key");
        world.connect_outbound();
        world.simulation.run(async { test(&world, world.client("").await).await });
    }

    fn connect_outbound(&self) {
        let shared = (self.simulation.clone(), self.loses_answers.clone(), self.is_cut_off.clone());
        self.simulation.on_outbound(move |request: Request| {
            let (simulation, loses_answers, is_cut_off) = shared.clone();
            async move {
                if is_cut_off.get() {
                    return Err(TransportError::new("cut off"));
                }
                let is_lost = loses_answers.get() && request.method == "POST";
                let response = simulation.send(request).await;
                if is_lost { std::future::pending().await } else { response }
            }
        });
    }

    async fn client(&self, mount: &str) -> Client {
        let builder = Client::builder(self.simulation.clone()).bearer("key");
        builder.connect(&format!("https://test/{mount}")).await.unwrap()
    }

    /// Every task that a helper has, newest first.
    pub(super) async fn remote_tasks(&self, mount: &str) -> Vec<Task> {
        self.client(mount).await.list_tasks(ListTasksRequest::new()).await.unwrap().tasks
    }

    pub(super) async fn remote_states(&self, mount: &str) -> Vec<TaskState> {
        self.remote_tasks(mount).await.iter().map(|task| task.status.state).collect()
    }

    pub(super) async fn wait(&self, seconds: u64) {
        self.simulation.sleep(Duration::from_secs(seconds)).await;
    }
}

pub(super) async fn send(client: &Client, message: impl Into<Outgoing>) -> Task {
    client.send(message).await.unwrap().into_task().unwrap()
}

pub(super) async fn start(client: &Client, text: &str) -> Id {
    send(client, Outgoing::new(text).return_immediately()).await.id
}

pub(super) async fn answer(client: &Client, task: &Task, text: &str) -> Task {
    send(client, Outgoing::new(text).task(&task.id)).await
}

pub(super) fn status(task: &Task) -> (TaskState, String) {
    (task.status.state, task.status.message.as_ref().map(Message::text).unwrap_or_default())
}

pub(super) fn output(task: &Task) -> Vec<String> {
    task.artifacts.iter().map(|artifact| artifact.text()).collect()
}

pub(super) fn history(task: &Task) -> Vec<String> {
    task.history.iter().map(Message::text).collect()
}
