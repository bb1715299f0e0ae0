//! The lifecycle's refusals and failures, as callers read them.

use crate::base::Failure;
use crate::lifecycle::{Cause, MOST_EVENTS, Refusal};
use crate::settings::Limits;
use a2a_edge_core::{Error, ErrorKind, Id};

pub(super) fn refuse(id: &Id, refusal: Refusal) -> Error {
    let message = match refusal {
        Refusal::TakesNoMessages(state) => format!(
            "Task {id} has ended in {state}, and takes no more messages. Send its contextId without taskId to start another"
        ),
        Refusal::QuestionClosed => {
            format!("That question has been answered, or is not the one that task {id} waits on")
        }
        Refusal::NotPaused(state) => format!("Task {id} is in {state}, not paused"),
        Refusal::NotPausedYet => "The task has not paused yet; try again".into(),
        Refusal::ApprovalUsed => {
            "This link has been used, or its task no longer waits for it".into()
        }
        Refusal::NotCancelable(state) => format!("Task {id} has already ended in {state}"),
        Refusal::TakesNoEvents(state) => {
            format!("Task {id} has ended in {state}, and takes no more events")
        }
        Refusal::TooManyEvents => {
            format!("Task {id} has {MOST_EVENTS} events that it has not taken yet")
        }
    };
    let kind = match refusal {
        Refusal::NotPausedYet => ErrorKind::Unavailable,
        Refusal::TooManyEvents => ErrorKind::ResourceExhausted,
        Refusal::NotCancelable(_) => ErrorKind::TaskNotCancelable,
        _ => ErrorKind::UnsupportedOperation,
    };
    Error::new(kind, message)
}

pub(crate) fn explain(cause: Cause, limits: &Limits) -> String {
    match cause {
        Cause::OutOfTime => {
            format!("The agent ran past its time limit of {} seconds.", limits.run_time.as_secs())
        }
        Cause::NotResumable => {
            "The agent was interrupted by a restart, and cannot resume this task.".into()
        }
        Cause::NoProgress { attempts } => {
            format!("The agent was interrupted {attempts} times without progress.")
        }
        Cause::StorageFull => "The storage for your tasks is full.".into(),
    }
}

pub(crate) fn task_too_large(limit: usize) -> Failure {
    Failure::public(format!("The task grew past its limit of {limit} bytes."))
}
