//! A coordinator that picks agents by skill, asks them at once, and combines their answers.

mod weather;

use a2a_edge_worker::prelude::*;
use futures::future::try_join;

struct Planner;

impl Agent for Planner {
    fn card(&self) -> Card {
        let plan =
            Skill::new("plan-trip", "Plan a trip", "Gives the weather and hotels for a city.");
        Card::new(
            "Trip planner",
            "Plans a trip by asking other agents. All its data is sample data.",
        )
        .output_modes(["text/markdown", "application/json"])
        .skill(plan.example("A weekend in Lisbon").example("Three days in Kyoto"))
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        // The hotel agent asks about the budget. That pauses this task, and the answer goes back
        // to it, with no code here.
        let ask = async |skill| {
            let agent = turn.step(format!("pick {skill}"), async |step| pick(&step, skill).await);
            turn.delegate(skill, agent.await?, turn.text()).await
        };
        let (weather, hotels) = try_join(ask("forecast"), ask("find-hotels")).await?;

        let mut plan = turn.artifact("plan").media_type("text/markdown");
        plan.text(format!("## Weather\n\n{}\n", weather.text())).await?;
        plan.finish(format!("## Hotels\n\n{}\n", hotels.text())).await?;

        let parts = [weather.artifacts, hotels.artifacts]
            .concat()
            .into_iter()
            .flat_map(|artifact| artifact.parts);
        let mut details = turn.artifact("details");
        for part in parts.filter(|part| matches!(part.content, Content::Data(_))) {
            details.append(part).await?;
        }
        Ok(Outcome::completed())
    }
}

/// The first agent in the catalogue that answers, and whose card has the skill.
async fn pick(turn: &Turn, skill: &str) -> Result<Remote> {
    let catalogue: Vec<Remote> = serde_json::from_str(include_str!("catalogue.json"))?;
    for remote in catalogue {
        match turn.connect(&remote).await {
            Ok(agent) if agent.card().skills.iter().any(|known| known.id == skill) => {
                return Ok(remote);
            }
            Ok(_) => {}
            Err(failure) => turn.log("agent_skipped", format!("{}: {failure}", remote.url())),
        }
    }
    Err(Failure::public(format!("No agent in the catalogue has the skill {skill}.")))
}

a2a_edge_worker::export!(
    Host::new()
        .mount("/", Hosted::new("planner", Planner))
        .mount("/weather", Hosted::new("weather", weather::Weather))
);
