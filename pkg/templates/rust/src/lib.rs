use a2a_edge_worker::prelude::*;

struct Greeter;

impl Agent for Greeter {
    fn card(&self) -> Card {
        Card::new("Greeter", "Greets you, a word at a time")
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        for word in ["Hello, ", turn.text().trim(), "!"] {
            turn.say(word).await?;
            turn.sleep(std::time::Duration::from_millis(200)).await;
        }
        Ok(Outcome::completed())
    }
}

a2a_edge_worker::export!(Greeter);

#[test]
fn the_agent_greets() {
    use a2a_edge_worker::{client::Client, testing::Simulation};

    let simulation = Simulation::new(Greeter);
    let task = simulation.run(async {
        let agent = Client::builder(simulation.clone()).connect("https://agent.test").await?;
        agent.stream("Ada").finish().await
    });
    let task = task.unwrap().expect("the agent makes a task");
    assert_eq!(task.status.state, TaskState::Completed);
    assert_eq!(task.artifacts[0].text(), "Hello, Ada!");
}
