//! What must hold after any schedule. Events are folded here, apart from the product's reducer.

use super::agent::Journal;
use super::callers::Job;
use crate::engine::logged;
use crate::harness::state;
use a2a_edge_core::{NAMED_QUESTIONS, Timestamp};
use a2a_edge_worker::Limits;
use a2a_edge_worker::testing::Simulation;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap, HashSet};

/// What one observer saw of a task.
#[derive(Default)]
struct View {
    /// By artifact id: its name and its chunks.
    artifacts: BTreeMap<String, (String, Vec<String>)>,
    chunks: HashSet<String>,
    message_ids: HashSet<String>,
    status: Value,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn is_terminal(status: &Value) -> bool {
    ["COMPLETED", "FAILED", "CANCELED"]
        .iter()
        .any(|end| status["state"] == format!("TASK_STATE_{end}"))
}

impl View {
    fn of<'a>(events: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut view = Self::default();
        for event in events {
            assert!(!is_terminal(&view.status), "an event follows the end: {event}");
            let (kind, inner) = event.as_object().unwrap().iter().next().unwrap();
            match kind.as_str() {
                "artifactUpdate" => view.add(&inner["artifact"], inner["append"] == true),
                "statusUpdate" => view.note(inner["status"].get("message")),
                _ => {
                    assert_eq!(kind, "task");
                    items(&inner["artifacts"])
                        .iter()
                        .for_each(|artifact| view.add(artifact, false));
                    view.note(items(&inner["history"]));
                }
            }
            view.status = inner.get("status").unwrap_or(&view.status).clone();
        }
        view
    }

    fn note<'a>(&mut self, messages: impl IntoIterator<Item = &'a Value>) {
        for message in messages {
            assert!(self.message_ids.insert(text(&message["messageId"])), "twice: {message}");
        }
    }

    fn add(&mut self, artifact: &Value, append: bool) {
        let entry = self.artifacts.entry(text(&artifact["artifactId"])).or_default();
        if !append {
            *entry = (text(&artifact["name"]), Vec::new());
        }
        for chunk in items(&artifact["parts"]).iter().map(|part| text(&part["text"])) {
            assert!(self.chunks.insert(chunk.clone()), "twice: chunk {chunk}");
            entry.1.push(chunk);
        }
    }

    /// All that this view shows is stored, unless a later attempt at a step replaced it.
    fn is_kept_in(&self, stored: &Self, journal: &Journal) {
        assert!(self.message_ids.is_subset(&stored.message_ids), "a message that was seen is lost");
        assert!(!is_terminal(&self.status) || self.status == stored.status, "two terminal states");
        for (id, (name, chunks)) in &self.artifacts {
            let (_, kept) = stored.artifacts.get(id).expect("an artifact that was seen is lost");
            let is_replaced = attempt(journal, name, chunks) < attempt(journal, name, kept);
            assert!(kept.starts_with(chunks) || is_replaced, "a chunk that was seen is lost");
        }
    }
}

/// Which attempt at the artifact wrote exactly these chunks first.
fn attempt(journal: &Journal, name: &str, chunks: &[String]) -> usize {
    let found = journal.attempts.borrow()[name].iter().position(|all| all.starts_with(chunks));
    found.expect("an artifact has a gap, or mixes two attempts")
}

/// Gives each task's state, and any rarer thing that happened.
pub async fn all(
    simulation: &Simulation,
    jobs: &[Job],
    journal: &Journal,
    deliveries: &[(String, Value)],
    limits: &Limits,
) -> Vec<String> {
    assert!(journal.most_running.get() <= limits.running_tasks, "too many ran at once");
    assert_eq!(simulation.awake_objects(), 0, "work never ends");
    assert!(journal.repeats.borrow().is_empty(), "ran twice: {:?}", journal.repeats);
    let first_request = Timestamp::from_unix_millis(simulation.now()).to_string();
    let mut endings = Vec::new();
    for job in jobs {
        let task = job.agent.get(&json!({ "id": job.task_id() })).await;
        let is_settled = !matches!(state(&task), "SUBMITTED" | "WORKING");
        // A request would recover the task too, so the time shows that the alarm did it.
        assert!(
            is_settled && text(&task["status"]["timestamp"]) < first_request,
            "stranded: {task}"
        );
        let stored = View::of([&json!({ "task": task })]);
        let views: Vec<_> = job.seen.borrow().iter().map(View::of).collect();
        views.iter().for_each(|view| view.is_kept_in(&stored, journal));
        assert!(
            job.seen.borrow().iter().all(|events| events[0]["task"]["id"] == task["id"]),
            "a duplicate ran"
        );
        outputs_are_whole(job, &task, &stored, journal);
        endings.extend(answers_follow_questions(&task, journal));
        endings.extend(job.refusals.take());
        let bytes: usize = stored.chunks.iter().map(String::len).sum();
        assert!(bytes <= limits.task_bytes, "a task is past its limit");
        endings.extend(
            task["status"].to_string().contains("past its limit").then(|| "too large".into()),
        );

        let pushed = View::of(without_repeats(deliveries, &task["id"]));
        pushed.is_kept_in(&stored, journal);
        if logged(simulation, "webhook_abandoned").iter().any(|line| line["task"] == task["id"]) {
            endings.push("given up".into());
        } else {
            assert!(
                pushed.status == stored.status && pushed.artifacts == stored.artifacts,
                "a webhook is lost"
            );
            assert!(
                views.iter().all(|view| view.chunks.is_subset(&pushed.chunks)),
                "a replaced chunk is lost"
            );
            endings.extend((pushed.chunks != stored.chunks).then(|| "replaced".into()));
        }
        endings.push(state(&task).into());
    }
    assert_eq!(jobs[0].agent.count().await, jobs.len() as u64, "a task that nobody asked for");
    endings
}

fn said(message: &Value) -> String {
    text(&message["parts"][0]["text"])
}

/// An answer stands straight after its question, and after the one that it names.
fn answers_follow_questions(task: &Value, journal: &Journal) -> Vec<String> {
    let (history, mut happened) = (items(&task["history"]), Vec::new());
    for (at, message) in
        history.iter().enumerate().skip(1).filter(|(_, it)| it["role"] == "ROLE_USER")
    {
        let before = &history[at - 1];
        if journal.answers.borrow().contains(&said(message)) {
            assert!(
                said(before).starts_with('?'),
                "a question was answered from before it: {task}"
            );
            happened.extend((said(before) == "?remote").then(|| "delegated answer".into()));
        } else if history[at..].iter().any(|later| said(later).starts_with('?')) {
            happened.push("early message".into());
        }
        if let Some(named) = message["metadata"].get(NAMED_QUESTIONS) {
            assert_eq!(before["messageId"], *named, "a second answer was taken: {task}");
        }
    }
    happened
}

fn outputs_are_whole(job: &Job, task: &Value, stored: &View, journal: &Journal) {
    let is_whole = matches!(state(task), "COMPLETED" | "INPUT_REQUIRED" | "AUTH_REQUIRED");
    for (name, chunks) in stored.artifacts.values() {
        let written = &journal.attempts.borrow()[name][attempt(journal, name, chunks)];
        assert!(!is_whole || written == chunks, "{name} is cut short");
    }
    for id in job.accepted.borrow().iter().map(text) {
        assert!(stored.message_ids.contains(&id), "an accepted message is lost");
        let has_run = stored.artifacts.values().any(|(name, _)| name.starts_with(&id));
        let history = items(&task["history"]);
        let at = history.iter().position(|message| message["messageId"] == id).unwrap();
        let was_passed_on = journal.answers.borrow().contains(&said(&history[at]));
        // A message waits behind a question that was asked after it, and so does its own delegation.
        let is_early = at > 0 && !said(&history[at - 1]).starts_with('?');
        let is_behind_a_question = state(task).ends_with("REQUIRED")
            && (is_early || said(&history[at]).starts_with("relay"));
        assert!(
            !is_whole || has_run || was_passed_on || is_behind_a_question,
            "an accepted message never ran"
        );
    }
}

/// A receiver's view: a repeated delivery has the same body, and is dropped.
fn without_repeats<'a>(deliveries: &'a [(String, Value)], task: &Value) -> Vec<&'a Value> {
    let mut bodies = HashMap::new();
    let is_new = |(id, body): &&'a (String, Value)| {
        bodies
            .insert(id, body)
            .inspect(|earlier| assert_eq!(*earlier, body, "one id, two bodies"))
            .is_none()
    };
    let about_task =
        |body: &&Value| body.as_object().unwrap().values().all(|inner| inner["taskId"] == *task);
    deliveries.iter().filter(is_new).map(|(_, body)| body).filter(about_task).collect()
}
