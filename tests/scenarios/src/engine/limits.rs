use super::*;
use crate::harness::*;

#[test]
fn anonymous_caps_count_for_each_address() {
    with_scripted(async |_, world| {
        let from = |address| world.anonymous("/tight").header("CF-Connecting-IP", address);
        for (first, same, other) in [
            ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"),
            ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"),
        ] {
            for _ in 0..2 {
                from(first).start("chunks 2 1000 1").await;
            }
            let refusal = from(same).refused("SendMessage", from(same).message("hi")).await;
            refusal.is("RESOURCE_EXHAUSTED", "2 running tasks");
            assert_eq!(state(&from(other).send("hi").await), "COMPLETED");
            world.sleep(2.0).await;
            assert_eq!(state(&from(same).send("hi").await), "COMPLETED");
        }
    });
}

#[test]
fn a_run_ends_at_its_time_limit() {
    with_scripted(async |simulation, world| {
        let started = simulation.now();
        let task = world.alice("/keyed").send("chunks 9 1500000 1").await;
        assert_eq!(
            (simulation.now() - started, artifact_texts(&task)),
            (3_600_000, vec!["012".into()])
        );
        assert!(status_text(&task).contains("time limit of 3600 seconds"));
    });
}

#[test]
fn a_reader_who_lags_gets_everything_and_holds_up_nothing() {
    with_scripted(async |_, world| {
        let agent = world.alice("/keyed");
        let mut events = agent.stream("chunks 300 1 2000").await;
        let task = agent.settled(&events.task().await).await;
        let parts = events.rest().await.into_iter().filter_map(|mut event| {
            event.pointer_mut("/artifactUpdate/artifact/parts/0").map(serde_json::Value::take)
        });
        assert_eq!(*task["artifacts"][0]["parts"].as_array().unwrap(), parts.collect::<Vec<_>>());
    });
}

/// The simulated database refuses a value over 2 MB, as Cloudflare's does and local workerd's does not.
#[test]
fn a_large_message_and_a_large_chunk_are_split_into_rows() {
    with_scripted(async |_, world| {
        let text = "é".repeat(1_100_000);
        let task = world.alice("/keyed").send(&text).await;
        assert!(artifact_texts(&task) == [text.clone()] && history_texts(&task) == [text]);
    });
}
