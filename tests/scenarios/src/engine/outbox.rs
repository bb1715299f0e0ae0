use super::*;
use crate::harness::*;
use a2a_edge_client::webhook;
use a2a_edge_core::TaskPushNotificationConfig;
use a2a_edge_core::http::Request;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const NEVER: u16 = 0;

/// Answers with `status`, and keeps each request with its time in seconds.
#[derive(Default)]
struct Receiver {
    status: Cell<u16>,
    posts: RefCell<Vec<(i64, Request)>>,
}

impl Receiver {
    fn start(simulation: &Simulation, status: u16) -> Rc<Self> {
        let receiver = Rc::new(Self { status: status.into(), ..Self::default() });
        let (shared, clock, started) = (receiver.clone(), simulation.clone(), simulation.now());
        simulation.on_outbound(move |request| {
            shared.posts.borrow_mut().push(((clock.now() - started) / 1000, request));
            let status = shared.status.get();
            async move {
                if status == NEVER {
                    std::future::pending().await
                } else {
                    Ok(response(status, ""))
                }
            }
        });
        receiver
    }

    fn take(&self) -> Vec<Request> {
        self.posts.take().into_iter().map(|(_, request)| request).collect()
    }
}

fn briefly(posts: &[Request]) -> String {
    let events = posts.iter().map(|post| brief(&serde_json::from_slice(&post.body).unwrap()));
    events.collect::<Vec<_>>().join(" ")
}

fn config() -> Value {
    let authentication = json!({ "scheme": "Bearer", "credentials": "hush-credentials" });
    json!({ "id": "hook", "url": "https://hooks.example/hush-path", "token": "hush-token", "authentication": authentication })
}

async fn send_with_webhook(agent: &Peer, command: &str) -> Value {
    let mut params = agent.message(command);
    params["configuration"] = json!({ "taskPushNotificationConfig": config() });
    agent.send_params(params).await
}

#[test]
fn events_arrive_in_order_and_pass_the_receivers_checks() {
    with_scripted(async |simulation, world| {
        let receiver = Receiver::start(simulation, 204);
        let task = send_with_webhook(&world.alice("/keyed"), "chunks 2 1000 1").await;
        world.sleep(DAY).await;
        let posts = receiver.take();
        assert_eq!(briefly(&posts), "U(WORKING) A(0) A(+1.) U(COMPLETED)");
        let mut expected: TaskPushNotificationConfig = serde_json::from_value(config()).unwrap();
        expected.task_id = task["id"].as_str().unwrap().parse().ok();
        let mut ids = std::collections::HashSet::new();
        for post in posts {
            assert!(!post.follow_redirects);
            assert_eq!(post.headers.get("Authorization"), Some("Bearer hush-credentials"));
            assert_eq!(post.headers.get("X-A2A-Notification-Token"), Some("hush-token"));
            let notification = webhook::receive(&expected, &post.headers, &post.body).unwrap();
            assert!(ids.insert(notification.delivery_id.unwrap()));
        }
    });
}

#[test]
fn a_failed_delivery_backs_off_across_restarts_and_repeats_exactly() {
    with_scripted(async |simulation, world| {
        let receiver = Receiver::start(simulation, 302);
        send_with_webhook(&world.alice("/keyed"), "chunks 50 100 0").await;
        for _ in 0..10 {
            world.sleep(10.0).await;
            simulation.crash();
        }
        let times: Vec<_> = receiver.posts.borrow().iter().map(|(time, _)| *time).collect();
        assert_eq!(times, [0, 1, 3, 7, 15, 31, 63]);
        let failed = receiver.take();
        receiver.status.set(200);
        world.sleep(HOUR).await;
        let delivered = receiver.take();
        assert!(failed.iter().all(|post| *post == delivered[0]));
        let all_chunks: String = (0..50).map(|index| index.to_string()).collect();
        assert_eq!(briefly(&delivered), format!("U(WORKING) A({all_chunks}.) U(COMPLETED)"));
    });
}

#[test]
fn a_backlog_is_given_up_after_a_day_and_the_last_status_still_tried() {
    with_scripted(async |simulation, world| {
        let receiver = Receiver::start(simulation, 500);
        let task = send_with_webhook(&world.alice("/keyed"), "done").await;
        world.sleep(DAY - 1.0).await;
        assert!(logged(simulation, "webhook_abandoned").is_empty());
        world.sleep(2.0).await;
        assert_eq!(logged(simulation, "webhook_abandoned")[0]["task"], task["id"]);
        receiver.take();
        receiver.status.set(200);
        world.sleep(HOUR).await;
        assert_eq!(briefly(&receiver.take()), "U(COMPLETED)");
        assert!(!json!(simulation.log()).to_string().contains("hush"));
    });
}

#[test]
fn a_silent_receiver_delays_no_task_and_is_timed_out() {
    with_scripted(async |simulation, world| {
        let (receiver, agent, started) =
            (Receiver::start(simulation, NEVER), world.alice("/keyed"), simulation.now());
        for _ in 0..10 {
            assert_eq!(state(&send_with_webhook(&agent, "chunks 2 100 1").await), "COMPLETED");
        }
        assert_eq!((simulation.now() - started, receiver.take().len()), (1000, 3));
        receiver.status.set(200);
        world.sleep(15.0).await;
        assert_eq!(briefly(&receiver.take()).matches("U(COMPLETED)").count(), 10);
    });
}

#[test]
fn a_config_hears_only_what_happens_while_it_exists() {
    with_scripted(async |simulation, world| {
        let (receiver, agent) = (Receiver::start(simulation, 200), world.alice("/keyed"));
        let mut config = config();
        config["taskId"] = agent.start("chunks 4 1000 1").await["id"].take();
        world.sleep(0.5).await;
        agent.call("CreateTaskPushNotificationConfig", config.clone()).await;
        world.sleep(2.0).await;
        agent
            .call(
                "DeleteTaskPushNotificationConfig",
                json!({ "taskId": config["taskId"], "id": "hook" }),
            )
            .await;
        world.sleep(HOUR).await;
        assert_eq!(briefly(&receiver.take()), "A(+1) A(+2)");
    });
}

#[test]
fn a_paced_stream_is_posted_once_a_second_and_its_end_at_once() {
    with_scripted(async |simulation, world| {
        let (receiver, started) = (Receiver::start(simulation, 200), simulation.now());
        let task = send_with_webhook(&world.alice("/keyed"), "chunks 500 20 4").await;
        world.sleep(0.001).await;
        assert!(simulation.now() - started < 10_000);
        let posts = receiver.take();
        assert!(posts.len() <= 14 && briefly(&posts).ends_with("U(COMPLETED)"), "{}", posts.len());
        assert!(posts.iter().all(|post| post.headers.get("User-Agent") == Some("a2a-edge")));
        let pushed: String = briefly(&posts).chars().filter(char::is_ascii_digit).collect();
        assert_eq!(pushed, artifact_texts(&task)[0].replace(' ', ""));
    });
}
