use super::*;
use crate::harness::*;
use a2a_edge_worker::Caller;
use serde_json::json;

#[test]
fn finished_and_abandoned_tasks_expire_and_free_their_object() {
    with_scripted(async |simulation, world| {
        let agent = world.alice("/keyed");
        let answered_late = agent.send("ask").await;
        for command in ["done", "ask", "reply hi"] {
            agent.send(command).await;
        }
        world.sleep(29.9 * DAY).await;
        assert_eq!(agent.count().await, 3);
        agent.answer(&answered_late, "at last").await;
        world.sleep(0.2 * DAY).await;
        assert_eq!(agent.count().await, 1);
        simulation.crash();
        world.sleep(30.0 * DAY).await;
        assert_eq!(simulation.stored_objects(), 0);
        assert_eq!(state(&agent.send("again").await), "COMPLETED");
    });
}

#[test]
fn a_backlog_of_expired_tasks_goes_in_batches() {
    with_scripted(async |simulation, world| {
        for _ in 0..250 {
            world.alice("/keyed").send("done").await;
        }
        world.sleep(31.0 * DAY).await;
        assert_eq!(simulation.stored_objects(), 0);
    });
}

#[test]
fn reading_and_refused_requests_store_nothing() {
    with_scripted(async |simulation, world| {
        let agent = world.anonymous("/open");
        let invented = json!(format!("t1-3-{}", "a".repeat(32)));
        agent.refused("CancelTask", json!({ "id": invented })).await;
        agent.refused("SendMessage", agent.message_with("hi", "taskId", &invented)).await;
        let config = json!({ "taskId": invented, "url": "https://hooks.example" });
        agent.refused("CreateTaskPushNotificationConfig", config).await;
        world.alice("/sharded").count().await;
        assert_eq!(simulation.stored_objects(), 0);
    });
}

#[test]
fn a_message_is_remembered_for_a_day_or_ten_anonymous_minutes() {
    with_scripted(async |_, world| {
        for (agent, window) in [(world.alice("/keyed"), DAY), (world.anonymous("/open"), 600.0)] {
            let params = agent.message("done");
            let first = agent.send_params(params.clone()).await;
            world.sleep(window - 1.0).await;
            assert_eq!(agent.send_params(params.clone()).await, first);
            world.sleep(2.0).await;
            assert_ne!(agent.send_params(params).await["id"], first["id"]);
        }
    });
}

#[test]
fn the_application_deletes_a_task_or_a_caller() {
    with_scripted(async |simulation, world| {
        let (alice, bob) = (world.alice("/sharded"), world.bob("/sharded"));
        let tasks = simulation.tasks("sharded", Caller::named("alice")).unwrap();
        let mut events = alice.stream("chunks 100 1000 1").await;
        let running = events.task().await;
        events.skip_past("A(+1)").await;
        tasks.delete(running["id"].as_str().unwrap()).await.unwrap();
        assert_eq!(events.briefly().await, "E");
        world.sleep(HOUR).await;
        assert_eq!(simulation.stored_objects(), 0);

        for command in ["done", "ask", "reply hi", "chunks 100 1000 1"].repeat(4) {
            alice.start(command).await;
        }
        let kept = bob.send("done").await;
        tasks.delete_all().await.unwrap();
        world.sleep(HOUR).await;
        assert_eq!((alice.count().await, simulation.stored_objects()), (0, 1));
        assert_eq!(bob.get(&kept).await, kept);
    });
}

#[test]
fn the_tasks_of_an_agent_that_one_deploy_lacks_are_kept() {
    with_scripted(async |simulation, world| {
        let task = world.alice("/keyed").send("ask").await;
        simulation.deploy(Host::new());
        world.sleep(3.0 * DAY).await;
        simulation.deploy(scripted_agents::host(4));
        assert_eq!(world.alice("/keyed").get(&task).await, task);
        world.sleep(28.0 * DAY).await;
        assert_eq!(simulation.stored_objects(), 0);
    });
}
