//! The one way to change where a task stands. Every input passes here: the lifecycle decides, and
//! the gate takes the storage, the running slot and the memory, stores the receipt, and commits.

mod application;
mod capacity;
mod form;
mod message;
mod reply;
mod slots;
mod wording;

pub(crate) use application::{resume, send_event};
pub(crate) use capacity::{Gate, RunPermit, check_output, check_quota};
pub(crate) use message::send;
pub(crate) use slots::{KeyedLock, Slot};
pub(crate) use wording::{explain, task_too_large};

use super::{Engine, Outcome, Run, TaskWriter, errands};
use crate::base::{Failure, platform::millis};
use crate::command::Command;
use crate::lifecycle::{self, Cause, Decision, Effect, Input, Phase, Situation, Write};
use crate::log::{Record, Status};
use crate::store::{self, Errand, Receipt, Result, Writer};
use a2a_edge_core::wire::Version;
use a2a_edge_core::{Id, Metadata, Parts, TaskPushNotificationConfig, TaskState};
use std::rc::Rc;

/// How long the platform may take to repeat a command that does not wait for a task.
const REPEAT_MILLIS: i64 = 60_000;

/// What is stored along with an input.
#[derive(Default)]
struct Cargo<'a> {
    /// What the caller or the application sent. Only these count against the limits on input.
    records: Vec<(Record, &'a [u8])>,
    /// The message of the lifecycle's [`Write::Outcome`]; empty for none.
    outcome: Vec<u8>,
    metadata: Metadata,
    keeps_streams: bool,
    /// The JSON of the failure behind that outcome, if there is one.
    cause: Option<Vec<u8>>,
    receipt: Option<Receipt>,
    /// The files in the bucket that the input uses.
    files: Vec<Id>,
    webhook: Option<(&'a Id, &'a TaskPushNotificationConfig, Version)>,
    /// Room for the run, taken beforehand. A caller's message always brings it, and so is refused
    /// where other inputs wait.
    permit: Option<Result<Rc<RunPermit>>>,
}

/// An input that brings nothing to store.
pub(crate) fn submit(task: &Rc<TaskWriter>, input: Input) -> Result<()> {
    pass(task, &input, Cargo::default()).map(drop)
}

/// Ends a run's turn. If that cannot be stored, the watchdog recovers the task.
pub(super) fn finish(
    task: &Rc<TaskWriter>,
    result: crate::base::Result<Outcome>,
    delegation: Option<Id>,
) {
    let (now, limits) = (task.engine.platform.now(), &task.engine.settings.limits);
    let checked = result.and_then(|outcome| {
        outcome.message.iter().try_for_each(|message| message.check(limits)).map(|()| outcome)
    });
    let deadline = checked.as_ref().ok().and_then(|it| it.timeout).map(|wait| now + millis(wait));
    let (state, cargo) = outcome_cargo(task, checked);
    let _ = pass(task, &Input::Finish { state, delegation, deadline }, cargo);
}

fn outcome_cargo(
    task: &TaskWriter,
    result: crate::base::Result<Outcome>,
) -> (TaskState, Cargo<'static>) {
    // A short message is stored even in a full task.
    let checked =
        result.and_then(|outcome| match outcome.message.as_ref().map(super::Output::size) {
            Some(length @ 1025..) => check_output(task, length).map(|()| outcome),
            _ => Ok(outcome),
        });
    let mut cause = None;
    let Outcome { state, message, metadata, keeps_streams, .. } =
        checked.unwrap_or_else(|failure| {
            task.engine.log("agent_failed", &task.id, failure.to_string().into());
            cause = Some(Failure::new(&failure).shortened().to_json());
            Outcome::failed(failure.public_message())
        });
    let outcome = message.map(|output| task.status_message(output)).unwrap_or_default();
    (state, Cargo { outcome, metadata, keeps_streams, cause, ..Cargo::default() })
}

/// The receipt by which a repeat of `command` is known.
pub(super) fn command_receipt(engine: &Engine, command: &Command, task: Option<Id>) -> Receipt {
    let (nonce, received) = (command.nonce.clone(), engine.platform.now());
    let key = Id::joined("n1", &nonce);
    Receipt { key, task, nonce, received, expires: received + REPEAT_MILLIS }
}

/// Output that the run has staged is kept. A second cancel succeeds, and changes nothing.
pub(crate) fn cancel(engine: &Rc<Engine>, command: &Command, id: &Id) -> Result<()> {
    let task = TaskWriter::open(engine, id)?;
    task.attribute_to(&command.line);
    submit(&task, Input::Cancel)
}

/// A task whose output a full database will not take ends at once, and does not wait to be retried.
pub(super) fn after_failure(task: &Rc<TaskWriter>, error: &a2a_edge_core::Error) {
    if store::is_full(error) && task.phase() == Phase::Interrupted {
        let _ = submit(task, Input::GiveUp(Cause::StorageFull));
    }
}

/// Gives the offset from which the input's sender hears of the task.
fn pass(task: &Rc<TaskWriter>, input: &Input, mut cargo: Cargo) -> Result<usize> {
    let (engine, phase) = (&task.engine, task.phase());
    let Decision { writes, effect } = decide(task, phase.clone(), input)?;
    if !cargo.records.is_empty() {
        let bytes = cargo.records.iter().map(|(_, payload)| payload.len()).sum();
        capacity::check_input(task, bytes)?;
    } else if writes.is_empty() && effect == Effect::None {
        return Ok(task.end());
    }
    let permit = cargo.permit.take().filter(|_| effect == Effect::Start).transpose()?;

    if let Some(run) = task.run().filter(|_| effect != Effect::None) {
        if !writes.is_empty() {
            run.close(None);
        }
        run.stop();
    }
    let had_deadline = task.progress()?.deadline.is_some();
    let heard_from = stage(task, &cargo, &writes);
    let errands = errands_of(task, &writes)?;
    let permit = match effect {
        Effect::Start => capacity::take_or_wait(task, permit)?,
        Effect::SleepUntil(time) => {
            task.stage_wake_at(Some(time));
            engine.alarm.arm(time);
            None
        }
        Effect::None | Effect::Stop => None,
    };

    let recovers = phase == Phase::Interrupted && *input == Input::Wake;
    let must_fit = recovers || matches!(input, Input::Cancel | Input::GiveUp(_));
    let stored = task.commit(|writer| {
        store_cargo(writer, task, &cargo, heard_from, must_fit)?;
        if had_deadline && !writes.is_empty() {
            writer.delete_errand(&task.id, None)?;
        }
        errands.iter().try_for_each(|errand| writer.put_errand(errand))
    });
    if let Err(error) = stored {
        if !matches!(input, Input::GiveUp(_)) {
            after_failure(task, &error);
        }
        return Err(error);
    }
    if recovers {
        let detail = serde_json::json!({ "resumed": effect == Effect::Start });
        engine.log("run_interrupted", &task.id, detail);
    }
    match permit {
        Some(permit) => Run::start(task, permit),
        None if !errands.is_empty() => drop(errands::cancel_due(engine)),
        None => {}
    }
    Ok(heard_from)
}

fn decide(task: &TaskWriter, phase: Phase, input: &Input) -> Result<Decision> {
    #[derive(serde::Deserialize)]
    struct Question {
        #[serde(rename = "messageId")]
        id: Id,
    }
    let (engine, progress) = (&task.engine, task.progress()?);
    let names_one = matches!(input, Input::Message { answers: Some(_) });
    let asked = progress.question.as_ref().filter(|span| names_one && !span.is_empty());
    let question = asked.map(|span| task.reader().parse::<Question>(span)).transpose()?;
    let situation = Situation {
        phase,
        progress: &progress,
        question: question.map(|question| question.id),
        now: engine.platform.now(),
        attempts: engine.settings.limits.attempts,
    };
    lifecycle::decide(&situation, input).map_err(|refusal| wording::refuse(&task.id, refusal))
}

/// Gives the offset after the input or, for a new task, after the status that it is born in.
fn stage(task: &TaskWriter, cargo: &Cargo, writes: &[Write]) -> usize {
    cargo.records.iter().for_each(|(record, payload)| task.stage(record, payload));
    task.has_webhooks.set(task.has_webhooks.get() || cargo.webhook.is_some());
    let mut heard_from = task.staged_end();
    for write in writes {
        match write {
            Write::Status(state) => task.stage_status(Status::of(*state), &[]),
            Write::Outcome(TaskState::Working)
                if cargo.outcome.is_empty() && cargo.metadata.is_empty() => {}
            Write::Outcome(state) => {
                cargo.cause.iter().for_each(|cause| task.stage(&Record::Cause, cause));
                let (metadata, keeps_streams) = (cargo.metadata.clone(), cargo.keeps_streams);
                task.stage_status(
                    Status { metadata, keeps_streams, ..Status::of(*state) },
                    &cargo.outcome,
                );
            }
            Write::Failure(cause) => {
                let reason = explain(*cause, &task.engine.settings.limits);
                if !matches!(cause, Cause::NotResumable | Cause::NoProgress { .. }) {
                    task.engine.log("agent_failed", &task.id, reason.as_str().into());
                }
                task.stage(&Record::Cause, &Failure::new(&reason).to_json());
                let message = task.status_message(Parts::from(reason).into());
                task.stage_status(Status::of(TaskState::Failed), &message);
            }
            Write::Turn(paused_in) => task.stage(&Record::Turn(*paused_in), &[]),
            Write::Question(delegation) => task.stage(&Record::Question(delegation.clone()), &[]),
            Write::Deadline(time) => task.stage(&Record::Deadline(*time), &[]),
            Write::TimedOut => task.stage(&Record::TimedOut, &[]),
            Write::Retry => task.stage(&Record::Retry, &[]),
        }
        if *write == Write::Status(TaskState::Submitted) {
            heard_from = task.staged_end();
        }
    }
    heard_from
}

fn store_cargo(
    writer: &Writer,
    task: &TaskWriter,
    cargo: &Cargo,
    heard_from: usize,
    must_fit: bool,
) -> Result<()> {
    if must_fit {
        writer.use_spare()?;
    }
    if let Some((id, config, version)) = cargo.webhook {
        writer.put_config(&task.id, id, config, version, heard_from)?;
    }
    let scope = task.engine.settings.scope(&task.engine.key.caller, task.ids());
    cargo.files.iter().try_for_each(|file| writer.use_file(file, &task.id, scope))?;
    cargo.receipt.iter().try_for_each(|receipt| writer.put_receipt(receipt))
}

/// What the staged `writes` leave to be done later. It sets the alarm for that.
fn errands_of(task: &TaskWriter, writes: &[Write]) -> Result<Vec<Errand>> {
    let (engine, mut errands) = (&task.engine, Vec::new());
    for write in writes {
        match write {
            Write::Deadline(time) => {
                engine.alarm.arm(*time);
                errands.push(Errand::new(&task.id, None, *time));
            }
            Write::Status(state) | Write::Outcome(state) if !state.is_terminal() => {}
            Write::Status(_) | Write::Outcome(_) | Write::Failure(_) => {
                for delegation in task.progress()?.delegations.keys() {
                    engine.alarm.arm_watchdog();
                    errands.push(Errand::new(&task.id, Some(delegation), engine.platform.now()));
                }
            }
            _ => {}
        }
    }
    Ok(errands)
}
