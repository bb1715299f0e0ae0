use crate::harness::*;
use serde_json::{Value, json};

scenarios!(
    configs_are_created_read_listed_and_deleted,
    an_inline_config_is_stored_with_its_task,
    an_unfit_config_is_refused_and_stores_nothing,
    an_agent_can_decline_to_push,
);

const CREATE: &str = "CreateTaskPushNotificationConfig";
const GET: &str = "GetTaskPushNotificationConfig";
const LIST: &str = "ListTaskPushNotificationConfigs";
const DELETE: &str = "DeleteTaskPushNotificationConfig";
const URL: &str = "https://hooks.example/a2a";

async fn configs(agent: &Peer, task: &Value) -> Vec<Value> {
    let list = agent.call(LIST, json!({ "taskId": task["id"] })).await;
    list["configs"].as_array().cloned().unwrap_or_default()
}

async fn configs_are_created_read_listed_and_deleted(world: World) {
    let agent = world.alice("/keyed");
    let task = agent.send("ask").await;
    let authentication = json!({ "scheme": "Bearer", "credentials": "hush" });
    let config =
        json!({ "taskId": task["id"], "url": URL, "token": "t", "authentication": authentication });
    let (first, second) =
        (agent.call(CREATE, config.clone()).await, agent.call(CREATE, config).await);
    assert_ne!(first["id"], second["id"]);
    assert_eq!(
        (&first["url"], &first["authentication"]),
        (&json!(URL), &json!({ "scheme": "Bearer" }))
    );

    let name = json!({ "taskId": task["id"], "id": first["id"] });
    assert_eq!(agent.call(GET, name.clone()).await, first);
    let listed = configs(&agent, &task).await;
    assert!(listed.len() == 2 && listed.contains(&first) && listed.contains(&second));
    let page = agent.call(LIST, json!({ "taskId": task["id"], "pageSize": 1 })).await;
    let next =
        agent.call(LIST, json!({ "taskId": task["id"], "pageToken": page["nextPageToken"] })).await;
    assert_eq!([&page["configs"], &next["configs"]], [&json!([listed[0]]), &json!([listed[1]])]);

    for operation in [GET, LIST, DELETE] {
        world.bob("/keyed").refused(operation, name.clone()).await.is("TASK_NOT_FOUND", "No task");
    }
    agent.call(DELETE, name.clone()).await;
    agent.call(DELETE, name.clone()).await;
    agent.refused(GET, name).await.is("TASK_NOT_FOUND", "no push configuration");
    assert_eq!(configs(&agent, &task).await, [second]);
}

async fn an_inline_config_is_stored_with_its_task(world: World) {
    let agent = world.alice("/keyed");
    let config = json!({ "id": "mine", "url": URL });
    for spelling in ["taskPushNotificationConfig", "pushNotificationConfig"] {
        let mut params = agent.message("ask");
        params["configuration"] = json!({ spelling: config });
        let task = agent.send_params(params).await;
        let stored = json!({ "id": "mine", "taskId": task["id"], "url": URL });
        assert_eq!(configs(&agent, &task).await, std::slice::from_ref(&stored));
        let nested = json!({ "taskId": task["id"], "pushNotificationConfig": config });
        assert_eq!(agent.call(CREATE, nested).await, stored);
    }
}

async fn an_unfit_config_is_refused_and_stores_nothing(world: World) {
    let agent = world.alice("/keyed");
    for (config, cause) in [
        (json!({ "url": "http://hooks.example/" }), "https://"),
        (json!({ "url": "https://localhost/" }), "public host"),
        (json!({ "token": "t" }), "url"),
        (json!({ "url": URL, "token": "a\r\nX-Extra: b" }), "token"),
    ] {
        let mut params = agent.message("hi");
        params["configuration"] = json!({ "taskPushNotificationConfig": config });
        agent.refused("SendMessage", params).await.is("INVALID_PARAMS", cause);
    }
    assert_eq!(agent.count().await, 0);
}

async fn an_agent_can_decline_to_push(world: World) {
    let agent = world.anonymous("/plain");
    let config = json!({ "taskId": agent.send("hi").await["id"], "id": "x", "url": URL });
    for operation in [CREATE, GET, LIST, DELETE] {
        agent
            .refused(operation, config.clone())
            .await
            .is("PUSH_NOTIFICATION_NOT_SUPPORTED", "push");
    }
}
