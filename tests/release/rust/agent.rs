//! An agent that takes orders.

use a2a_edge_worker::prelude::*;
use a2a_edge_worker::worker::{self, Context, Env, Request, Response};
use serde_json::json;
use std::time::Duration;

struct Shop;

impl Agent for Shop {
    fn card(&self) -> Card {
        let order = Skill::new("order", "Order", "Takes an order").tags(["shop"]).example("tea");
        Card::new("Shop", "Takes orders").version("1.2.3").skill(order)
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        Ok((incoming.text() == "ping").then(|| "pong".into()))
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        match (turn.paused_in(), turn.text().as_str()) {
            (Some(_), size) => {
                turn.artifact("receipt").finish(format!("One tea, {size}")).await?;
            }
            (None, "tea") => return Ok(Outcome::ask("Which size?")),
            (None, "menu") => {
                turn.progress("Reading the menu").await?;
                let mut menu = turn.artifact("menu");
                for item in ["tea", "coffee", "cake"] {
                    menu.text(item).await?;
                }
                turn.artifact("prices").data(json!({ "tea": 2 })).await?;
            }
            (None, "tomorrow") => {
                let number = turn.step("number", async |_| Ok(7)).await?;
                turn.durable_sleep("a day", Duration::from_secs(86_400)).await?;
                turn.artifact("receipt").finish(format!("Order {number}")).await?;
            }
            (None, "wine") => return Ok(Outcome::rejected("No licence")),
            (None, _) => return Err(Failure::public("Sold out")),
        }
        Ok(Outcome::completed())
    }
}

pub fn host() -> Host {
    let shop = Hosted::new("shop", Shop)
        .bearer_key("ada", "ADA_KEY")
        .limits(|limits| limits.running_tasks = 8);
    Host::new().mount("/shop", shop)
}

async fn routes(request: Request, env: Env, _: Context) -> worker::Result<Response> {
    let has_tasks = a2a_edge_worker::tasks(&env, "shop", Caller::anonymous()).is_ok();
    Response::ok(format!("{} {has_tasks}", request.path()))
}

a2a_edge_worker::export!(|_env| host(), fallback = routes);
