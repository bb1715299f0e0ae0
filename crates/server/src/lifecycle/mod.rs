//! What happens next to a task. It is a function of the task, an input and the time: it reads no
//! clock, runs no SQL and starts nothing. The gate carries its decisions out.

mod progress;
#[cfg(test)]
mod tests;

pub(crate) use progress::{PendingEvent, Progress, TurnInput};

use a2a_edge_core::{Id, TaskState};

/// How many events may wait to be taken.
pub(crate) const MOST_EVENTS: usize = 1000;

/// Where a task stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Phase {
    /// It has not been stored yet.
    New,
    Running {
        deadline: i64,
    },
    /// It starts a run at this time, or as soon afterwards as there is room.
    Waiting {
        until: i64,
    },
    /// It should be running, and its run was lost.
    Interrupted,
    /// In INPUT_REQUIRED or AUTH_REQUIRED.
    Paused(TaskState),
    Ended(TaskState),
}

/// Everything that can happen to a task.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    /// A caller's message, and the question that it names.
    Message {
        answers: Option<Id>,
    },
    /// A first message on which the agent has already failed, asked for a direct reply.
    FailedMessage,
    /// The application ends a pause: any pause, or only the one that this turn ended in.
    Resume {
        approves_turn: Option<usize>,
    },
    /// The application's event of this name.
    Event(String),
    Cancel,
    /// The run ends its turn in this state. A pause may be a delegation's question, or have a deadline.
    Finish {
        state: TaskState,
        delegation: Option<Id>,
        deadline: Option<i64>,
    },
    /// The run stops until this time.
    Sleep {
        until: i64,
    },
    /// The alarm rang, or there is room for a run.
    Wake,
    /// The engine cannot go on with the task.
    GiveUp(Cause),
}

/// Why the engine fails a task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    OutOfTime,
    NotResumable,
    NoProgress { attempts: u32 },
    StorageFull,
}

/// Why an input is not taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    TakesNoMessages(TaskState),
    QuestionClosed,
    NotPaused(TaskState),
    NotPausedYet,
    ApprovalUsed,
    NotCancelable(TaskState),
    TakesNoEvents(TaskState),
    TooManyEvents,
}

/// A record to store, after those that the input itself brings.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Write {
    /// A status with no message.
    Status(TaskState),
    /// A status with the message that came with the input.
    Outcome(TaskState),
    Failure(Cause),
    /// The first waiting input's turn begins, and ends this pause if there is one.
    Turn(Option<TaskState>),
    Question(Id),
    Deadline(i64),
    TimedOut,
    Retry,
}

/// What becomes of the task's run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    None,
    Stop,
    /// Any run stops, and a new one starts as soon as there is room.
    Start,
    SleepUntil(i64),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Decision {
    pub(crate) writes: Vec<Write>,
    pub(crate) effect: Effect,
}

/// All that a decision rests on, besides its input.
pub(crate) struct Situation<'a> {
    pub(crate) phase: Phase,
    pub(crate) progress: &'a Progress,
    /// The id of the question that the task is paused on. It is needed only if an input names one.
    pub(crate) question: Option<Id>,
    pub(crate) now: i64,
    /// How often a turn may be started without finishing a step.
    pub(crate) attempts: u32,
}

pub(crate) fn decide(situation: &Situation, input: &Input) -> Result<Decision, Refusal> {
    use {Phase::*, TaskState::*};
    let Situation { phase, progress, question, now, .. } = situation;
    Ok(match (input, phase) {
        (Input::Message { .. }, New) => act(
            [Write::Status(Submitted), Write::Turn(None), Write::Status(Working)],
            Effect::Start,
        ),
        (Input::FailedMessage, New) => {
            act([Write::Status(Submitted), Write::Turn(None), Write::Outcome(Failed)], Effect::None)
        }
        (Input::Message { .. }, Ended(state)) => return Err(Refusal::TakesNoMessages(*state)),
        (Input::Message { answers: named @ Some(_) }, _) if named != question => {
            return Err(Refusal::QuestionClosed);
        }
        (Input::Message { .. }, Paused(state)) => end_pause(*state),
        // It waits for a turn of its own. It came before any question that is asked meanwhile.
        (Input::Message { .. }, _) => nothing(),

        (Input::Resume { approves_turn: None }, Paused(state)) => end_pause(*state),
        (Input::Resume { approves_turn: None }, Ended(state)) => {
            return Err(Refusal::NotPaused(*state));
        }
        (Input::Resume { approves_turn: None }, _) => return Err(Refusal::NotPaused(Working)),
        (Input::Resume { approves_turn: Some(turn) }, _) => match phase {
            _ if *turn != progress.turn => return Err(Refusal::ApprovalUsed),
            Paused(AuthRequired) => end_pause(AuthRequired),
            Paused(_) | Ended(_) => return Err(Refusal::ApprovalUsed),
            _ => return Err(Refusal::NotPausedYet),
        },

        (Input::Event(_), Ended(state)) => return Err(Refusal::TakesNoEvents(*state)),
        (Input::Event(name), _) => match (phase, progress.awaits(name)) {
            (Waiting { .. }, true) => act([], Effect::Start),
            (_, false) if progress.events.len() >= MOST_EVENTS => {
                return Err(Refusal::TooManyEvents);
            }
            // It is kept until a wait takes it.
            _ => nothing(),
        },

        (Input::Cancel, New | Ended(Canceled)) => nothing(),
        (Input::Cancel, Ended(state)) => return Err(Refusal::NotCancelable(*state)),
        (Input::Cancel, _) => act([Write::Status(Canceled)], Effect::Stop),

        (Input::Finish { state, delegation, deadline }, Running { .. }) => {
            let about_pause =
                (delegation.clone().map(Write::Question)).or(deadline.map(Write::Deadline));
            finish(progress, *state, about_pause.filter(|_| state.is_paused()))
        }
        (Input::Sleep { until }, Running { .. }) => act([], Effect::SleepUntil(*until)),

        (Input::Wake, Running { deadline }) if now >= deadline => fail(Cause::OutOfTime),
        (Input::Wake, Waiting { until }) if now >= until => act([], Effect::Start),
        (Input::Wake, Paused(state)) if progress.deadline.is_some_and(|time| *now >= time) => {
            act([Write::TimedOut].into_iter().chain(end_pause(*state).writes), Effect::Start)
        }
        (Input::Wake, Interrupted) => recover(situation),
        (Input::GiveUp(cause), Running { .. } | Waiting { .. } | Interrupted) => fail(*cause),

        // These come from a run or an alarm that the task has left behind.
        (
            Input::FailedMessage
            | Input::Finish { .. }
            | Input::Sleep { .. }
            | Input::Wake
            | Input::GiveUp(_),
            _,
        ) => nothing(),
    })
}

fn finish(progress: &Progress, state: TaskState, about_pause: Option<Write>) -> Decision {
    if state == TaskState::Completed && progress.has_queue() {
        return act([Write::Outcome(TaskState::Working), Write::Turn(None)], Effect::Start);
    }
    act(about_pause.into_iter().chain([Write::Outcome(state)]), Effect::Stop)
}

fn recover(Situation { progress, attempts, .. }: &Situation) -> Decision {
    match progress.retries + 1 {
        _ if progress.input.resumable == Some(false) => fail(Cause::NotResumable),
        made if made >= *attempts => fail(Cause::NoProgress { attempts: made }),
        // Counted before the run, so that a turn which crashes the object cannot loop for ever.
        _ => act([Write::Retry], Effect::Start),
    }
}

fn end_pause(state: TaskState) -> Decision {
    act([Write::Turn(Some(state)), Write::Status(TaskState::Working)], Effect::Start)
}

fn fail(cause: Cause) -> Decision {
    act([Write::Failure(cause)], Effect::Stop)
}

fn nothing() -> Decision {
    act([], Effect::None)
}

fn act(writes: impl IntoIterator<Item = Write>, effect: Effect) -> Decision {
    Decision { writes: writes.into_iter().collect(), effect }
}
