//! What every operation shares: headers, tenant, errors, limits and timeouts.

use crate::agent::{on_both_bindings, task, task_id};
use crate::network::{Answer, Piece};
use a2a_edge_client::{Binding, Error, Outgoing};
use a2a_edge_core::TaskState::*;
use a2a_edge_core::wire::Operation;
use a2a_edge_core::*;
use serde_json::json;
use std::time::Duration;

#[test]
fn every_operation_carries_the_version_the_credentials_and_the_tenant() {
    on_both_bindings(|mut agent| {
        agent.card["supportedInterfaces"][0]["tenant"] = "acme".into();
        let hook = json!({ "taskId": "t", "id": "c", "url": "https://hooks.example" });
        let client = agent.client_with(
            |builder| builder.bearer("secret\n"),
            [
                agent.result(task(Completed, "x")),
                agent.stream([task(Completed, "x")], None),
                agent.stored(task(Working, "")),
                agent.result(json!({ "tasks": [task(Working, "")["task"]], "totalSize": 1 })),
                agent.stored(task(Canceled, "")),
                agent.stream([task(Failed, "")], None),
                agent.result(hook.clone()),
                agent.result(hook.clone()),
                agent.result(json!({ "configs": [hook] })),
                agent.result(json!({})),
                agent.result(json!({ "name": "Extended" })),
            ],
        );
        let config: TaskPushNotificationConfig = serde_json::from_value(hook).unwrap();
        let named = || PushConfigRequest::new(task_id(), Id::new("c").unwrap());
        let all = async {
            assert_eq!(client.send("Hi").await?.into_task().unwrap().status.state, Completed);
            assert_eq!(client.stream("Hi").finish().await?.unwrap().status.state, Completed);
            assert_eq!(client.get_task(task_id()).await?.status.state, Working);
            assert_eq!(client.list_tasks(ListTasksRequest::new()).await?.tasks[0].id, task_id());
            assert_eq!(client.cancel_task(task_id()).await?.status.state, Canceled);
            assert_eq!(client.subscribe(task_id()).finish().await?.unwrap().status.state, Failed);
            assert_eq!(client.create_push_config(config.clone()).await?, config);
            assert_eq!(client.get_push_config(named()).await?, config);
            let list = ListTaskPushNotificationConfigsRequest::new(task_id());
            assert_eq!(client.list_push_configs(list).await?.configs, [config]);
            client.delete_push_config(named()).await?;
            client.get_extended_card().await
        };
        assert_eq!(agent.network.run(all).unwrap().name, "Extended");
        assert_eq!(agent.operations(), Operation::ALL);
        for (call, request) in agent.calls().iter().zip(agent.network.requests()) {
            assert_eq!(call.tenant(), Some("acme"));
            assert_eq!(request.url.contains("/acme/"), agent.binding == Binding::HttpJson);
            assert_eq!(request.headers.get("A2A-Version"), Some("1.0"));
            assert_eq!(request.headers.get("Authorization"), Some("Bearer secret"));
            let accepts_stream = request.headers.get("Accept") == Some("text/event-stream");
            assert_eq!(accepts_stream, call.operation().streams());
        }
    });
}

#[test]
fn the_statuses_of_1_0_0_are_classified_by_their_reason() {
    on_both_bindings(|agent| {
        for (status, kind) in
            [(409, ErrorKind::TaskNotCancelable), (415, ErrorKind::ContentTypeNotSupported)]
        {
            let client = agent.client([Answer::json(status, agent.error_body(kind))]);
            let error = agent.network.run(client.cancel_task(task_id())).unwrap_err();
            assert_eq!((error.kind(), error.status()), (Some(kind), Some(status)));
        }
    });
}

#[test]
fn a_reply_past_the_limit_is_refused_while_it_arrives() {
    on_both_bindings(|agent| {
        let body = vec![Piece::text(" ".repeat(101)), Piece::StayOpen];
        let endless = Answer::Reply { status: 200, media_type: "application/json", body };
        let client = agent.client_with(|builder| builder.reply_limit(100), [endless]);
        assert_eq!(agent.network.run(client.get_task(task_id())).unwrap_err().code(), "TOO_LARGE");
        assert_eq!(agent.network.open_connections(), 0);
    });
}

#[test]
fn only_a_call_that_waits_for_the_agents_work_gets_an_hour() {
    on_both_bindings(|agent| {
        let client = agent.client([0; 5].map(|_| Answer::Never));
        let (run, timeout) =
            (&agent.network, |seconds| Some(Error::Timeout(Duration::from_secs(seconds))));
        assert_eq!(run.run(client.get_task(task_id())).err(), timeout(30));
        assert_eq!(
            run.run(client.send(Outgoing::new("Hi").return_immediately())).err(),
            timeout(30)
        );
        assert_eq!(run.run(client.subscribe(task_id()).finish()).err(), timeout(30));
        assert_eq!(run.run(client.send("Hi")).err(), timeout(3600));
        assert_eq!(run.run(client.stream("Hi").finish()).err(), timeout(3600));
        assert_eq!((run.now().as_secs(), run.open_connections()), (3 * 30 + 2 * 3600, 0));
    });
}

#[test]
fn a_timeout_covers_a_stalled_body_and_not_the_rest_of_a_stream() {
    on_both_bindings(|agent| {
        let limit = Duration::from_secs(2);
        let body = vec![Piece::text("{"), Piece::StayOpen];
        let slow = [
            agent.event(task(Working, "")),
            Piece::Wait(limit * 10),
            agent.event(task(Completed, "x")),
        ];
        let answers = [
            Answer::Reply { status: 200, media_type: "application/json", body },
            Answer::stream(slow),
        ];
        let client = agent.client(answers).with_timeout(limit);
        assert_eq!(agent.network.run(client.send("Hi")), Err(Error::Timeout(limit)));
        agent.follow(client.stream("Hi")).assert("T(Working) T(Completed)", "x");
    });
}
