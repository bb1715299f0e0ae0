//! A client of that agent, over each binding.

use a2a_edge_client::{Binding, Client, Error, Outgoing, Transport};
use a2a_edge_core::{ErrorKind, Id, ListTasksRequest, SendMessageResponse, Task, TaskState};
use a2a_edge_server::testing::Simulation;
use std::time::Duration;

const ADDRESS: &str = "https://agent.test/shop";

fn on_each_binding(test: impl AsyncFn(&Simulation, Client) -> Result<(), Error>) {
    for binding in [Binding::JsonRpc, Binding::HttpJson] {
        let simulation = Simulation::new(crate::agent::host());
        simulation.set_secret("ADA_KEY", "ada-key");
        let builder = Client::builder(simulation.clone()).bearer("ada-key").binding(binding);
        simulation.run(async { test(&simulation, builder.connect(ADDRESS).await?).await }).unwrap();
    }
}

async fn task(shop: &Client, message: impl Into<Outgoing>) -> Result<Task, Error> {
    Ok(shop.send(message).await?.into_task().unwrap())
}

fn status(task: &Task) -> (TaskState, String) {
    (task.status.state, task.status.message.as_ref().unwrap().text())
}

#[test]
fn a_stream_keeps_a_part_for_each_chunk() {
    on_each_binding(async |_, shop| {
        assert_eq!((shop.card().name.as_str(), shop.card().version.as_str()), ("Shop", "1.2.3"));
        let streamed = shop.stream("menu").finish().await?.unwrap();
        for task in [shop.get_task(&streamed.id).await?, streamed] {
            assert_eq!(task.status.state, TaskState::Completed);
            let menu = &task.artifacts[0];
            assert_eq!((menu.parts.len(), menu.text().as_str()), (3, "teacoffeecake"));
            assert_eq!(task.artifacts[1].name.as_deref(), Some("prices"));
        }
        assert_eq!(shop.list_tasks(ListTasksRequest::default()).await?.tasks.len(), 1);
        Ok(())
    });
}

#[test]
fn a_question_is_answered_or_canceled() {
    on_each_binding(async |_, shop| {
        let asked = task(&shop, "tea").await?;
        assert_eq!(status(&asked), (TaskState::InputRequired, "Which size?".into()));
        let answered = task(&shop, Outgoing::new("large").task(&asked.id)).await?;
        assert_eq!(answered.artifacts[0].text(), "One tea, large");
        let canceled = shop.cancel_task(task(&shop, "tea").await?.id).await?;
        assert_eq!(canceled.status.state, TaskState::Canceled);
        Ok(())
    });
}

#[test]
fn a_sleeping_task_outlives_a_crash() {
    on_each_binding(async |simulation, shop| {
        let started = task(&shop, Outgoing::new("tomorrow").return_immediately()).await?;
        simulation.crash();
        simulation.sleep(Duration::from_secs(2 * 86_400)).await;
        assert_eq!(shop.get_task(started.id).await?.artifacts[0].text(), "Order 7");
        Ok(())
    });
}

#[test]
fn replies_refusals_and_errors_keep_their_forms() {
    on_each_binding(async |simulation, shop| {
        let reply = shop.send("ping").await?;
        assert!(matches!(reply, SendMessageResponse::Message(pong) if pong.text() == "pong"));
        assert_eq!(status(&task(&shop, "wine").await?), (TaskState::Rejected, "No licence".into()));
        assert_eq!(status(&task(&shop, "soup").await?), (TaskState::Failed, "Sold out".into()));
        let missing = shop.get_task(Id::new("none").unwrap()).await.unwrap_err();
        assert_eq!(missing.kind(), Some(ErrorKind::TaskNotFound));
        let stranger = Client::builder(simulation.clone()).connect(ADDRESS).await?;
        let refusal = stranger.send("tea").await.unwrap_err();
        assert_eq!((refusal.code(), refusal.status()), ("UNAUTHENTICATED", Some(401)));
        Ok(())
    });
}
