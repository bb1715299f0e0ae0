use crate::generate::{self, for_seeds, pick};
use crate::support::{read, written};
use a2a_edge_core::{Change, StreamResponse, Task, TaskState};
use fastrand::Rng;
use serde_json::{Value, json};

fn task(state: &str) -> Task {
    read(&json!({ "id": "t", "status": { "state": state } }))
}

fn chunk(id: &str, text: &str, append: bool) -> StreamResponse {
    let artifact = json!({ "artifactId": id, "parts": [{ "text": text }] });
    read(&json!({ "artifactUpdate": { "taskId": "t", "artifact": artifact, "append": append } }))
}

fn status(status: Value) -> StreamResponse {
    read(&json!({ "statusUpdate": { "taskId": "t", "status": status } }))
}

fn texts(task: &Task) -> Vec<String> {
    task.artifacts.iter().map(|one| format!("{}={}", one.artifact_id, one.text())).collect()
}

#[test]
fn chunks_append_replace_and_create() {
    let mut task = task("TASK_STATE_WORKING");
    assert_eq!(task.apply(chunk("a", "x", false)), Change::ArtifactSet(0));
    assert_eq!(task.apply(chunk("b", "new", true)), Change::ArtifactSet(1));
    assert_eq!(task.apply(chunk("a", "y", true)), Change::ArtifactExtended(0));
    assert_eq!(texts(&task), ["a=xy", "b=new"]);
    assert_eq!(task.apply(chunk("a", "z", false)), Change::ArtifactSet(0));
    assert_eq!(texts(&task), ["a=z", "b=new"]);
}

#[test]
fn the_first_terminal_state_is_final() {
    let mut task = task("TASK_STATE_WORKING");
    task.apply(status(json!({ "state": "TASK_STATE_CANCELED" })));
    assert_eq!(task.apply(chunk("a", "late", false)), Change::Ignored);
    assert_eq!(task.apply(status(json!({ "state": "TASK_STATE_COMPLETED" }))), Change::Ignored);
    assert_eq!((task.status.state, task.artifacts.len()), (TaskState::Canceled, 0));
}

#[test]
fn a_status_message_joins_the_history_once() {
    let message =
        json!({ "messageId": "m", "role": "ROLE_AGENT", "parts": [{ "text": "Which?" }] });
    let asking = status(json!({ "state": "TASK_STATE_INPUT_REQUIRED", "message": message }));
    let mut task = task("TASK_STATE_WORKING");
    assert!(matches!(task.apply(asking.clone()), Change::Status { joined_history: true, .. }));
    assert!(matches!(task.apply(asking), Change::Status { joined_history: false, .. }));
    assert_eq!(written(&task.history), json!([message]));
}

#[test]
fn an_update_implies_a_task_and_a_message_does_not() {
    assert_eq!(Task::implied_by(&chunk("a", "x", true)), Some(task("TASK_STATE_WORKING")));
    let message = generate::message(&mut Rng::with_seed(0));
    assert_eq!(Task::implied_by(&read(&json!({ "message": message }))), None);
}

/// An event, nearly always about task `t` and one of its three artifacts.
pub fn event(rng: &mut Rng) -> Value {
    let mut event = generate::event(rng);
    let (kind, body) = event.as_object_mut().unwrap().iter_mut().next().unwrap();
    body[if kind == "task" { "id" } else { "taskId" }] =
        pick(rng, &["t", "t", "t", "other"]).into();
    if let Some(artifact) = body.get_mut("artifact") {
        artifact["artifactId"] = pick(rng, &["a", "b", "c"]).into();
    }
    if let Some(status) = body.get_mut("status").filter(|_| rng.u8(..4) > 0) {
        status["state"] = "TASK_STATE_WORKING".into();
    }
    event
}

fn items<'a>(owner: &'a mut Value, name: &str) -> &'a mut Vec<Value> {
    owner.as_object_mut().unwrap().entry(name).or_insert(json!([])).as_array_mut().unwrap()
}

fn merge_metadata(into: &mut Value, from: &Value) {
    for (key, value) in from["metadata"].as_object().into_iter().flatten() {
        into["metadata"][key] = value.clone();
    }
}

/// The reducer's rules again, on plain JSON.
fn oracle(task: &mut Value, event: &Value) -> String {
    let (kind, body) = event.as_object().unwrap().iter().next().unwrap();
    let state = task["status"]["state"].as_str().unwrap();
    let ended =
        ["COMPLETED", "FAILED", "CANCELED", "REJECTED"].iter().any(|end| state.ends_with(end));
    let change = match kind.as_str() {
        "task" if body["id"] == task["id"] => {
            *task = body.clone();
            Change::Replaced
        }
        _ if ended || body["taskId"] != task["id"] => Change::Ignored,
        "message" => {
            items(task, "history").push(body.clone());
            Change::Message
        }
        "statusUpdate" => {
            let last = task["history"].as_array().and_then(|history| history.last());
            let news = body["status"].get("message").filter(|message| Some(*message) != last);
            if let Some(message) = news {
                items(task, "history").push(message.clone());
            }
            task["status"] = body["status"].clone();
            merge_metadata(task, body);
            // Only the core can construct this variant, so changes are compared as text.
            return format!("Status {{ joined_history: {} }}", news.is_some());
        }
        _ => artifact_oracle(items(task, "artifacts"), &body["artifact"], body["append"] == true),
    };
    format!("{change:?}")
}

fn artifact_oracle(artifacts: &mut Vec<Value>, chunk: &Value, append: bool) -> Change {
    let Some(index) = artifacts.iter().position(|old| old["artifactId"] == chunk["artifactId"])
    else {
        artifacts.push(chunk.clone());
        return Change::ArtifactSet(artifacts.len() - 1);
    };
    let artifact = &mut artifacts[index];
    if !append {
        *artifact = chunk.clone();
        return Change::ArtifactSet(index);
    }
    items(artifact, "parts").extend_from_slice(chunk["parts"].as_array().unwrap());
    for label in ["name", "description"].into_iter().filter(|label| chunk.get(label).is_some()) {
        artifact[label] = chunk[label].clone();
    }
    merge_metadata(artifact, chunk);
    for uri in chunk["extensions"].as_array().into_iter().flatten() {
        if !items(artifact, "extensions").contains(uri) {
            items(artifact, "extensions").push(uri.clone());
        }
    }
    Change::ArtifactExtended(index)
}

#[test]
fn any_events_fold_as_the_oracle_says() {
    let mut kinds_of_change = std::collections::HashSet::new();
    for_seeds(100, |rng| {
        let mut folded = task("TASK_STATE_SUBMITTED");
        let mut expected = written(&folded);
        for _ in 0..15 {
            let event = event(rng);
            for _ in 0..pick(rng, &[1, 1, 1, 2]) {
                let change = folded.apply(read(&event));
                assert_eq!(format!("{change:?}"), oracle(&mut expected, &event));
                assert_eq!(written(&folded), expected);
                kinds_of_change.insert(std::mem::discriminant(&change));
            }
        }
    });
    assert_eq!(kinds_of_change.len(), 6, "the events should reach every kind of change");
}
