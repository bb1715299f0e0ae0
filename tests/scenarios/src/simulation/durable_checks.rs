//! What must hold of events, the view and the hook after any schedule.

use super::agent::Journal;
use super::callers::Job;
use a2a_edge_worker::testing::Simulation;
use a2a_edge_worker::{Caller, Internals, StepKind, StepStatus, TaskPhase};
use serde_json::{Value, json};

/// Gives the rarer things that happened.
pub async fn all(
    simulation: &Simulation,
    jobs: &[Job],
    journal: &Journal,
    view: &[Value],
) -> Vec<String> {
    let (tasks, mut happened) =
        (simulation.tasks("workload", Caller::named("alice")).unwrap(), Vec::new());
    assert_eq!(view.len(), jobs.len(), "the view has other tasks than the objects");
    for job in jobs {
        let id = job.task_id().unwrap().as_str().unwrap().to_owned();
        let (task, internals) =
            (tasks.get(&id).await.unwrap(), tasks.internals(&id).await.unwrap());
        let row = view.iter().find(|row| row["id"] == id).expect("the view lacks a task");
        let stored = json!([task.status.state, internals.phase, task.status.timestamp]);
        assert_eq!(json!([row["state"], row["phase"], row["since"]]), stored, "the view is wrong");

        let mut changes = journal.changes.borrow().clone();
        changes.retain(|(_, task, _)| *task == id);
        changes.dedup();
        assert!(
            changes.windows(2).all(|pair| pair[0].2 != pair[1].2),
            "the hook missed a change: {changes:?}"
        );
        assert_eq!(
            changes.last().unwrap().2,
            task.status.state.to_string(),
            "the hook missed the end"
        );

        let taken = journal.events.borrow().get(&id).cloned().unwrap_or_default();
        events_come_once(job, &internals, &taken.into_values().collect::<Vec<_>>());
        happened.extend(rarities(&internals));
    }
    happened
}

fn events_come_once(job: &Job, internals: &Internals, taken: &[Value]) {
    let sent = job.events.borrow();
    // The last may have been stored, and then not sent again.
    assert!(
        (sent.len()..=sent.len() + 1).contains(&internals.events.len()),
        "an event is lost or doubled"
    );
    assert!(
        taken.iter().enumerate().all(|(number, data)| *data == number),
        "taken twice or out of order: {taken:?}"
    );
    let last_wait = internals.steps.iter().rfind(|step| step.kind == StepKind::Event);
    if let Some(wait) = last_wait.filter(|_| internals.phase == TaskPhase::Completed) {
        let in_time =
            internals.events.iter().filter(|event| Some(event.at) <= wait.attempts[0].until);
        assert_eq!(taken.len(), in_time.count(), "a wait timed out although its event had come");
    }
}

fn rarities(internals: &Internals) -> impl Iterator<Item = String> {
    let flaky = internals.steps.iter().find(|step| step.path == ["flaky"]);
    let attempts = flaky.map_or(&[][..], |step| &step.attempts);
    let facts = [
        ("retried", attempts.len() > 1 && flaky.unwrap().status == StepStatus::Finished),
        (
            "timed out",
            attempts
                .iter()
                .any(|it| it.error.as_ref().is_some_and(|it| it.contains("took longer"))),
        ),
        ("out of retries", attempts.len() > 3),
        ("event taken", internals.events.iter().any(|event| event.taken)),
    ];
    facts.into_iter().filter(|(_, is_so)| *is_so).map(|(name, _)| name.into())
}
