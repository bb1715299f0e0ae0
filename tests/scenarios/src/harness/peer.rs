//! A caller that writes its own requests, so that they can be wrong and share no code with the server.

use super::{Events, World};
use a2a_edge_core::Id;
use a2a_edge_core::http::{Headers, Request, Response};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Peer {
    pub world: World,
    base: String,
    headers: Headers,
}

#[derive(Debug)]
pub struct Refusal {
    pub status: u16,
    pub reason: String,
    pub message: String,
    pub body: Value,
    pub headers: Headers,
}

impl Refusal {
    pub async fn read(response: Response) -> Self {
        let (status, headers) = (response.status, response.headers.clone());
        Self::of(status, headers, json_body(response).await)
    }

    fn of(status: u16, headers: Headers, body: Value) -> Self {
        let error = &body["error"];
        let info = &error.get("data").unwrap_or(&error["details"])[0];
        assert_eq!(info["domain"], "a2a-protocol.org", "not an A2A error: {body}");
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        Self {
            status,
            reason: text(&info["reason"]),
            message: text(&error["message"]),
            body,
            headers,
        }
    }

    #[track_caller]
    pub fn is(&self, reason: &str, cause: &str) {
        assert!(
            self.reason == reason && self.message.contains(cause),
            "wanted {reason} with {cause:?}: {self:?}"
        );
    }
}

pub async fn json_body(response: Response) -> Value {
    let bytes = response.body.read(usize::MAX).await.unwrap().unwrap();
    serde_json::from_slice(&bytes)
        .unwrap_or_else(|_| panic!("not JSON: {}", String::from_utf8_lossy(&bytes)))
}

impl Peer {
    pub fn new(world: World, mount: &str) -> Self {
        let headers = Headers::default().with("A2A-Version", "1.0");
        Self { base: format!("{}{mount}", world.origin), world, headers }
    }

    /// An empty value removes the header.
    pub fn header(&self, name: &str, value: &str) -> Self {
        let headers = self.headers.clone().with(name, value);
        let kept = headers.iter().filter(|(_, value)| !value.is_empty());
        Self {
            headers: kept.map(|(name, value)| (name.into(), value.into())).collect(),
            ..self.clone()
        }
    }

    pub fn uuid(&self) -> String {
        Id::uuid(self.world.transport.random()).to_string()
    }

    /// SendMessage's parameters.
    pub fn message(&self, text: &str) -> Value {
        json!({ "message": { "messageId": self.uuid(), "role": "ROLE_USER", "parts": [{ "text": text }] } })
    }

    /// The same, with one more field in the message.
    pub fn message_with(&self, text: &str, field: &str, value: &Value) -> Value {
        let mut params = self.message(text);
        params["message"][field] = value.clone();
        params
    }

    /// A request for `path`, under the mount.
    pub fn raw(&self, method: &str, path: &str, body: &str) -> Request {
        let mut request = Request::new(method, format!("{}{path}", self.base));
        if !body.is_empty() {
            request.headers.set("Content-Type", "application/json");
        }
        self.headers.iter().for_each(|(name, value)| request.headers.set(name, value));
        request.body = body.into();
        request
    }

    pub fn request(&self, operation: &str, mut params: Value) -> Request {
        if self.world.is_json_rpc() {
            let call = json!({ "jsonrpc": "2.0", "id": 7, "method": operation, "params": params });
            return self.raw("POST", "/a2a", &call.to_string());
        }
        let (method, template) = route(operation);
        let mut path = format!("/a2a/{template}");
        for name in
            ["taskId", "id"].into_iter().filter(|name| template.contains(&format!("{{{name}}}")))
        {
            let value = params.as_object_mut().unwrap().remove(name).unwrap();
            path = path.replace(&format!("{{{name}}}"), value.as_str().unwrap());
        }
        if method == "POST" {
            return self.raw(method, &path, &params.to_string());
        }
        let mut query = form_urlencoded::Serializer::new(String::new());
        for (name, value) in params.as_object().unwrap() {
            query
                .append_pair(name, &value.as_str().map_or_else(|| value.to_string(), String::from));
        }
        self.raw(method, &format!("{path}?{}", query.finish()), "")
    }

    pub async fn fetch(&self, request: Request) -> Response {
        self.world.transport.send(request).await.unwrap()
    }

    /// One of the routes below `/a2a/edge`. It gives the status and the JSON.
    pub async fn edge(&self, method: &str, route: &str, body: &str) -> (u16, Value) {
        let mut request = self.raw(method, &format!("/a2a/edge/{route}"), body);
        request.headers.set("Content-Length", body.len().to_string());
        let response = self.fetch(request).await;
        (response.status, json_body(response).await)
    }

    /// The items under `member` on every page of such a route, which must have a query.
    pub async fn every_page(&self, route: &str, member: &str) -> Vec<Value> {
        let (mut items, mut token) = (Vec::new(), String::new());
        loop {
            let (status, page) = self.edge("GET", &format!("{route}&pageToken={token}"), "").await;
            assert_eq!(status, 200, "{page}");
            items.extend(page[member].as_array().unwrap().clone());
            token = page["nextPageToken"].as_str().unwrap().into();
            if token.is_empty() {
                return items;
            }
        }
    }

    pub async fn try_call(&self, operation: &str, params: Value) -> Result<Value, Refusal> {
        let response = self.fetch(self.request(operation, params)).await;
        let (status, headers) = (response.status, response.headers.clone());
        let body = json_body(response).await;
        if body.get("error").is_some() {
            return Err(Refusal::of(status, headers, body));
        }
        assert_eq!(status, 200);
        Ok(unwrap_result(&self.world, body))
    }

    pub async fn call(&self, operation: &str, params: Value) -> Value {
        self.try_call(operation, params).await.unwrap()
    }

    pub async fn refused(&self, operation: &str, params: Value) -> Refusal {
        self.try_call(operation, params).await.unwrap_err()
    }

    /// The task that a send gives.
    pub async fn send_params(&self, params: Value) -> Value {
        self.call("SendMessage", params).await["task"].take()
    }

    pub async fn send(&self, text: &str) -> Value {
        self.send_params(self.message(text)).await
    }

    pub async fn answer(&self, task: &Value, text: &str) -> Value {
        self.send_params(self.message_with(text, "taskId", &task["id"])).await
    }

    pub fn immediately(mut params: Value) -> Value {
        params["configuration"]["returnImmediately"] = true.into();
        params
    }

    pub async fn start(&self, text: &str) -> Value {
        self.send_params(Self::immediately(self.message(text))).await
    }

    pub async fn get(&self, task: &Value) -> Value {
        self.call("GetTask", json!({ "id": task["id"] })).await
    }

    pub async fn cancel(&self, task: &Value) -> Result<Value, Refusal> {
        self.try_call("CancelTask", json!({ "id": task["id"] })).await
    }

    pub async fn count(&self) -> u64 {
        self.call("ListTasks", json!({})).await["totalSize"].as_u64().unwrap()
    }

    pub async fn open(&self, operation: &str, params: Value) -> Events {
        Events::of(self.world.clone(), self.fetch(self.request(operation, params)).await).await
    }

    pub async fn stream(&self, text: &str) -> Events {
        self.open("SendStreamingMessage", self.message(text)).await
    }

    pub async fn subscribe(&self, task: &Value) -> Events {
        self.open("SubscribeToTask", json!({ "id": task["id"] })).await
    }

    /// Polls until the task no longer runs.
    pub async fn settled(&self, task: &Value) -> Value {
        for _ in 0..2000 {
            let task = self.get(task).await;
            if !matches!(state(&task), "SUBMITTED" | "WORKING") {
                return task;
            }
            self.world.sleep(0.05).await;
        }
        panic!("the task never settles");
    }
}

fn route(operation: &str) -> (&'static str, &'static str) {
    match operation {
        "SendMessage" => ("POST", "message:send"),
        "SendStreamingMessage" => ("POST", "message:stream"),
        "GetTask" => ("GET", "tasks/{id}"),
        "ListTasks" => ("GET", "tasks"),
        "CancelTask" => ("POST", "tasks/{id}:cancel"),
        "SubscribeToTask" => ("POST", "tasks/{id}:subscribe"),
        "CreateTaskPushNotificationConfig" => ("POST", "tasks/{taskId}/pushNotificationConfigs"),
        "ListTaskPushNotificationConfigs" => ("GET", "tasks/{taskId}/pushNotificationConfigs"),
        "GetTaskPushNotificationConfig" => ("GET", "tasks/{taskId}/pushNotificationConfigs/{id}"),
        "DeleteTaskPushNotificationConfig" => {
            ("DELETE", "tasks/{taskId}/pushNotificationConfigs/{id}")
        }
        "GetExtendedAgentCard" => ("GET", "extendedAgentCard"),
        _ => ("POST", "no-such-route"),
    }
}

pub(super) fn unwrap_result(world: &World, mut body: Value) -> Value {
    if !world.is_json_rpc() || body.get("error").is_some() {
        return body;
    }
    assert_eq!((&body["jsonrpc"], &body["id"]), (&json!("2.0"), &json!(7)));
    body["result"].take()
}

/// The state of a task or of a status update, without its prefix.
pub fn state(task: &Value) -> &str {
    task["status"]["state"].as_str().unwrap().strip_prefix("TASK_STATE_").unwrap()
}

pub(super) fn text_of(holder: &Value) -> String {
    holder["parts"].as_array().unwrap().iter().filter_map(|part| part["text"].as_str()).collect()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(text_of).collect()
}

pub fn status_text(task: &Value) -> String {
    text_of(&task["status"]["message"])
}

pub fn artifact_texts(task: &Value) -> Vec<String> {
    texts(&task["artifacts"])
}

pub fn history_texts(task: &Value) -> Vec<String> {
    texts(&task["history"])
}
