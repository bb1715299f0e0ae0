use crate::harness::*;
use futures::future::join_all;
use serde_json::json;

scenarios!(
    a_stream_gives_the_task_and_then_its_events,
    a_task_outlives_its_stream,
    subscribers_all_get_the_same_events,
    a_late_subscriber_misses_and_repeats_nothing,
    an_error_known_at_the_start_is_no_stream,
    a_stream_on_a_paused_task_is_capped,
);

async fn a_stream_gives_the_task_and_then_its_events(world: World) {
    let agent = world.anonymous("/open");
    assert_eq!(
        agent.stream("chunks 3 5 1").await.briefly().await,
        "T(SUBMITTED) U(WORKING) A(0) A(+1) A(+2.) U(COMPLETED)"
    );
    let mut events = agent.stream("chunks 2 0 1").await;
    let task = events.task().await;
    for event in events.rest().await {
        let inner = event.as_object().unwrap().values().next().unwrap();
        assert_eq!((&inner["taskId"], &inner["contextId"]), (&task["id"], &task["contextId"]));
    }
    assert!(agent.stream("fail").await.briefly().await.ends_with("U(FAILED)"));
}

async fn a_task_outlives_its_stream(world: World) {
    let agent = world.anonymous("/open");
    let task = agent.stream("chunks 5 60 1").await.task().await;
    let task = agent.settled(&task).await;
    assert_eq!((state(&task), artifact_texts(&task)), ("COMPLETED", vec!["01234".into()]));
}

async fn subscribers_all_get_the_same_events(world: World) {
    let agent = world.anonymous("/open");
    let task = agent.send("ask").await;
    let subscribers = join_all((0..20).map(|_| agent.subscribe(&task))).await;
    agent.answer(&task, "blue").await;
    for seen in join_all(subscribers.into_iter().map(Events::briefly)).await {
        assert_eq!(seen, "T(INPUT_REQUIRED) U(WORKING) A(blue.) U(COMPLETED)");
    }
}

async fn a_late_subscriber_misses_and_repeats_nothing(world: World) {
    let agent = world.anonymous("/open");
    let mut first = agent.stream("chunks 100 20 3").await;
    let task = first.task().await;
    first.skip_past("A(+2  )").await;
    let mut late = agent.subscribe(&task).await;
    let mut text = artifact_texts(&late.task().await).concat();
    assert!(text.starts_with("0  1  2  "));
    for event in late.rest().await {
        text.extend(event["artifactUpdate"]["artifact"]["parts"][0]["text"].as_str());
    }
    assert_eq!(text, (0..100).map(|index| format!("{index:<3}")).collect::<String>());
}

async fn an_error_known_at_the_start_is_no_stream(world: World) {
    let agent = world.anonymous("/open");
    let ended = agent.send("done").await;
    let refusal = agent.refused("SubscribeToTask", json!({ "id": ended["id"] })).await;
    refusal.is("UNSUPPORTED_OPERATION", "GetTask");
    assert_eq!(refusal.headers.media_type().unwrap(), "application/json");
    let empty = agent.message_with("", "parts", &json!([]));
    agent.refused("SendStreamingMessage", empty).await.is("INVALID_PARAMS", "parts");
    let plain = world.anonymous("/plain");
    plain
        .refused("SendStreamingMessage", plain.message("hi"))
        .await
        .is("UNSUPPORTED_OPERATION", "stream");
}

async fn a_stream_on_a_paused_task_is_capped(world: World) {
    let agent = world.anonymous("/tight");
    let task = agent.send("ask").await;
    assert_eq!(agent.subscribe(&task).await.briefly().await, "T(INPUT_REQUIRED)");
    assert_eq!(state(&agent.answer(&task, "still here").await), "COMPLETED");
}
