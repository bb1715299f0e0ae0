use super::*;
use crate::log::{Record, Status};
use TaskState::*;

const NOW: i64 = 100;

fn id(text: &str) -> Id {
    text.parse().unwrap()
}

fn status(state: TaskState) -> Record {
    Record::Status(Status::of(state))
}

fn message(resumable: bool) -> Record {
    Record::Message { resumable: Some(resumable) }
}

/// Record `n` has the payload `n..n + 1`.
fn folded(records: &[Record]) -> Progress {
    let mut progress = Progress::default();
    records.iter().enumerate().for_each(|(at, record)| progress.fold(record, at..at + 1));
    progress
}

fn first_turn(resumable: bool, more: impl IntoIterator<Item = Record>) -> Progress {
    let start = [message(resumable), status(Submitted), Record::Turn(None), status(Working)];
    folded(&start.into_iter().chain(more).collect::<Vec<_>>())
}

fn states() -> Vec<(&'static str, Phase, Progress)> {
    let plain = || first_turn(false, []);
    let running = Phase::Running { deadline: NOW + 1 };
    let paused = |state| first_turn(false, [status(state)]);
    let retried = |count| first_turn(true, (0..count).map(|_| Record::Retry));
    let asking_until = |time| first_turn(false, [Record::Deadline(time), status(InputRequired)]);
    let awaits = || Record::Awaits { path: Vec::new(), name: "paid".into(), at: 0, until: NOW + 1 };
    let events = (0..MOST_EVENTS).map(|_| Record::Event { name: "other".into(), at: 0 });
    vec![
        ("awaiting", Phase::Waiting { until: NOW + 1 }, first_turn(true, [awaits()])),
        ("flooded", Phase::Waiting { until: NOW + 1 }, first_turn(true, events.chain([awaits()]))),
        ("patient", Phase::Paused(InputRequired), asking_until(NOW + 1)),
        ("unanswered", Phase::Paused(InputRequired), asking_until(NOW)),
        ("new", Phase::New, Progress::default()),
        ("running", running.clone(), plain()),
        ("queueing", running, first_turn(false, [message(false)])),
        ("overdue", Phase::Running { deadline: NOW }, plain()),
        ("asleep", Phase::Waiting { until: NOW + 1 }, plain()),
        ("due", Phase::Waiting { until: NOW }, plain()),
        ("cut", Phase::Interrupted, plain()),
        ("resumable", Phase::Interrupted, retried(1)),
        ("looping", Phase::Interrupted, retried(2)),
        ("asking", Phase::Paused(InputRequired), paused(InputRequired)),
        ("authorising", Phase::Paused(AuthRequired), paused(AuthRequired)),
        ("completed", Phase::Ended(Completed), plain()),
        ("failed", Phase::Ended(Failed), plain()),
        ("rejected", Phase::Ended(Rejected), plain()),
        ("canceled", Phase::Ended(Canceled), plain()),
    ]
}

const RUNNING: &str = "running queueing overdue";
const ACTIVE: &str = "running queueing overdue asleep awaiting flooded due cut resumable looping";
const NOTHING: &str = "[] None";

/// Each input, with its result in each state. `*` stands for the states that no earlier line names.
fn table() -> Vec<(Input, Vec<(&'static str, &'static str)>)> {
    let naming = |question: Option<&str>| Input::Message { answers: question.map(id) };
    let finish = |state| Input::Finish { state, delegation: None, deadline: None };
    let approval = |turn| Input::Resume { approves_turn: Some(turn) };
    let begins = ("new", "[Status(Submitted), Turn(None), Status(Working)] Start");
    let answered =
        ("asking patient unanswered", "[Turn(Some(InputRequired)), Status(Working)] Start");
    let authorised = ("authorising", "[Turn(Some(AuthRequired)), Status(Working)] Start");
    let to_messages = |rows: &[(&'static str, &'static str)]| {
        let ended = [
            ("completed", "TakesNoMessages(Completed)"),
            ("failed", "TakesNoMessages(Failed)"),
            ("rejected", "TakesNoMessages(Rejected)"),
            ("canceled", "TakesNoMessages(Canceled)"),
        ];
        [&[begins], &ended[..], rows].concat()
    };
    let to_events = |row| {
        let ended = [
            ("completed", "TakesNoEvents(Completed)"),
            ("failed", "TakesNoEvents(Failed)"),
            ("rejected", "TakesNoEvents(Rejected)"),
            ("canceled", "TakesNoEvents(Canceled)"),
        ];
        [&ended[..], &[row, ("*", NOTHING)]].concat()
    };
    let of_a_run = |result| vec![(RUNNING, result), ("*", NOTHING)];
    vec![
        (naming(None), to_messages(&[answered, authorised, (ACTIVE, NOTHING)])),
        (naming(Some("open")), to_messages(&[answered, authorised, (ACTIVE, "QuestionClosed")])),
        (naming(Some("earlier")), to_messages(&[("*", "QuestionClosed")])),
        (
            Input::FailedMessage,
            vec![("new", "[Status(Submitted), Turn(None), Outcome(Failed)] None"), ("*", NOTHING)],
        ),
        (
            Input::Resume { approves_turn: None },
            vec![
                answered,
                authorised,
                ("completed", "NotPaused(Completed)"),
                ("failed", "NotPaused(Failed)"),
                ("rejected", "NotPaused(Rejected)"),
                ("canceled", "NotPaused(Canceled)"),
                ("*", "NotPaused(Working)"),
            ],
        ),
        (approval(1), vec![authorised, (ACTIVE, "NotPausedYet"), ("*", "ApprovalUsed")]),
        (approval(7), vec![("*", "ApprovalUsed")]),
        (
            Input::Cancel,
            vec![
                ("new canceled", NOTHING),
                ("completed", "NotCancelable(Completed)"),
                ("failed", "NotCancelable(Failed)"),
                ("rejected", "NotCancelable(Rejected)"),
                ("*", "[Status(Canceled)] Stop"),
            ],
        ),
        (
            finish(Completed),
            vec![
                ("queueing", "[Outcome(Working), Turn(None)] Start"),
                (RUNNING, "[Outcome(Completed)] Stop"),
                ("*", NOTHING),
            ],
        ),
        (finish(InputRequired), of_a_run("[Outcome(InputRequired)] Stop")),
        (finish(AuthRequired), of_a_run("[Outcome(AuthRequired)] Stop")),
        (finish(Failed), of_a_run("[Outcome(Failed)] Stop")),
        (finish(Rejected), of_a_run("[Outcome(Rejected)] Stop")),
        (
            Input::Finish { state: InputRequired, delegation: Some(id("d")), deadline: None },
            of_a_run("[Question, Outcome(InputRequired)] Stop"),
        ),
        (
            Input::Finish { state: InputRequired, delegation: None, deadline: Some(500) },
            of_a_run("[Deadline(500), Outcome(InputRequired)] Stop"),
        ),
        (
            Input::Finish { state: Failed, delegation: Some(id("d")), deadline: Some(500) },
            of_a_run("[Outcome(Failed)] Stop"),
        ),
        (Input::Event("paid".into()), to_events(("awaiting flooded", "[] Start"))),
        (Input::Event("other".into()), to_events(("flooded", "TooManyEvents"))),
        (Input::Sleep { until: 500 }, of_a_run("[] SleepUntil(500)")),
        (
            Input::Wake,
            vec![
                ("overdue", "[Failure(OutOfTime)] Stop"),
                ("due", "[] Start"),
                ("unanswered", "[TimedOut, Turn(Some(InputRequired)), Status(Working)] Start"),
                ("cut", "[Failure(NotResumable)] Stop"),
                ("resumable", "[Retry] Start"),
                ("looping", "[Failure(NoProgress { attempts: 3 })] Stop"),
                ("*", NOTHING),
            ],
        ),
        (
            Input::GiveUp(Cause::StorageFull),
            vec![(ACTIVE, "[Failure(StorageFull)] Stop"), ("*", NOTHING)],
        ),
    ]
}

#[test]
fn every_state_with_every_input() {
    for (input, results) in table() {
        for (name, phase, progress) in states() {
            let applies = |names: &str| names.split(' ').any(|it| it == name || it == "*");
            let (_, wanted) = results.iter().find(|(names, _)| applies(names)).unwrap();
            let question = progress.question.as_ref().map(|_| id("open"));
            let situation =
                Situation { phase, progress: &progress, question, now: NOW, attempts: 3 };
            let got = match decide(&situation, &input) {
                Ok(Decision { writes, effect }) => format!("{writes:?} {effect:?}"),
                Err(refusal) => format!("{refusal:?}"),
            };
            let got = got.replace(&format!("({:?})", id("d")), "");
            assert_eq!(got, *wanted, "{input:?} for a task that is {name}");
        }
    }
}

#[test]
fn an_answer_goes_before_a_message_that_came_before_its_question() {
    let (early, answer) = (4..5, 6..7);
    let answered = || {
        [message(false), status(InputRequired), message(true), Record::Request]
            .into_iter()
            .chain([Record::Turn(Some(InputRequired)), status(Working)])
    };
    let progress = first_turn(false, answered());
    assert_eq!((progress.input.message, progress.input.request), (answer, Some(7..8)));
    assert_eq!(progress.paused_in, Some(InputRequired));

    let progress = first_turn(false, answered().chain([Record::Turn(None)]));
    assert!(!progress.has_queue());
    assert_eq!((progress.input.message, progress.input.request), (early, None));
    assert_eq!(progress.paused_in, None);
}

#[test]
fn a_delegation_is_given_the_answer_and_its_turn_keeps_its_own_message() {
    let asked = [message(false), Record::Question(id("d")), status(InputRequired)];
    let answered = [message(false), Record::Turn(Some(InputRequired)), status(Working)];
    let progress = first_turn(false, asked.into_iter().chain(answered));
    assert_eq!(progress.answer_to(&id("d")), Some(7..8));
    assert!(progress.has_queue());
    assert_eq!((progress.input.message, progress.origin, progress.turn), (0..1, 1, 2));
}
