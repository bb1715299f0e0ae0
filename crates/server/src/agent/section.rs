//! The parts of a turn: each attempt at a step, and what is outside all steps.

use super::ArtifactWriter;
use crate::base::{shard, trace::Trace};
use a2a_edge_core::Id;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Artifacts and waits are numbered within their section, so a rerun gives each the same id.
#[derive(Default)]
pub(super) struct Section {
    parent: Option<Rc<Section>>,
    /// The names of the steps that lead here.
    path: Vec<String>,
    /// Counted from 1.
    pub(super) attempt: u32,
    pub(super) trace: RefCell<Trace>,
    artifacts: Cell<u32>,
    /// The calls that need no name of their own, with how often each has been made here.
    unnamed: RefCell<Vec<(String, u32)>>,
    /// The steps, waits and delegations that have begun here and not ended.
    pub(super) open_steps: Cell<u32>,
    /// How many steps inside are executing at this very moment.
    executing_steps: Cell<u32>,
    pub(super) is_closed: Cell<bool>,
    /// It was closed by a failure or a timeout, so what still runs in it has been given up.
    pub(super) has_failed: Cell<bool>,
    /// What [`Turn::say`](super::Turn::say) is writing here.
    pub(super) answer: RefCell<Option<ArtifactWriter>>,
    answers: Cell<u32>,
    /// Whether a step inside has said some of the answer.
    has_step_said: Cell<bool>,
    /// The artifacts that are repeated whole when the section ends, unless they have been already.
    pub(super) unclosed: RefCell<Vec<Id>>,
}

impl Section {
    pub(super) fn root() -> Rc<Self> {
        Rc::new(Self { attempt: 1, ..Self::default() })
    }

    pub(super) fn inside(self: &Rc<Self>, path: &[String], attempt: u32, trace: Trace) -> Rc<Self> {
        let (parent, path, trace) = (Some(self.clone()), path.into(), trace.into());
        Rc::new(Self { parent, path, attempt, trace, ..Self::default() })
    }

    pub(super) fn path_to(&self, name: String) -> Vec<String> {
        [self.path.as_slice(), &[name]].concat()
    }

    /// The path of the next call of this kind about `subject`. This is stored format.
    pub(super) fn next_path(&self, kind: &str, subject: &str) -> Vec<String> {
        let (call, mut calls) = (format!("{subject} ({kind}"), self.unnamed.borrow_mut());
        let earlier = calls.extract_if(.., |(made, _)| *made == call).next();
        let count = earlier.map_or(0, |(_, count)| count) + 1;
        calls.push((call.clone(), count));
        self.path_to(format!("{call} {count})"))
    }

    pub(super) fn next_artifact_id(&self, turn: usize) -> Id {
        let number = self.artifacts.replace(self.artifacts.get().saturating_add(1));
        id_at("a", turn, &self.path, number)
    }

    /// With the end of the task's id, since it can be a message's id too.
    pub(super) fn next_answer_id(&self, task: &Id, turn: usize) -> Id {
        let number = self.answers.replace(self.answers.get().saturating_add(1));
        id_at(&format!("{}-", shard::tag(task)), turn, &self.path, number)
    }

    /// The id of the answer, if all of it was said here in one artifact.
    pub(super) fn only_answer(&self) -> Option<Id> {
        let id = self.answer.borrow().as_ref().map(|answer| answer.artifact_id().clone());
        id.filter(|_| !self.has_step_said.get())
    }

    pub(super) fn is_root(&self) -> bool {
        self.path.is_empty()
    }

    pub(super) fn has_said(&self) -> bool {
        self.answers.get() > 0 || self.has_step_said.get()
    }

    /// What is said after a step that said something must come after it, and so in a new artifact.
    pub(super) fn note_step_said(&self) {
        self.has_step_said.set(true);
        self.answer.take();
    }

    pub(super) fn is_given_up(&self) -> bool {
        self.has_failed.get() || self.parent.as_ref().is_some_and(|parent| parent.is_given_up())
    }

    /// A rerun skips finished steps, so it would rebuild an artifact without what they wrote to it.
    pub(super) fn may_write(&self) -> bool {
        self.executing_steps.get() == 0 && !self.is_closed.get()
    }

    /// Runs `code` as a part of this section, while that is open.
    pub(super) fn execute<T>(&self, code: impl FnOnce() -> T) -> T {
        let outer = || std::iter::successors(self.parent.as_deref(), |it| it.parent.as_deref());
        let count = u32::from(!self.is_closed.get());
        outer().for_each(|it| it.executing_steps.set(it.executing_steps.get() + count));
        let result = code();
        outer().for_each(|it| it.executing_steps.set(it.executing_steps.get() - count));
        result
    }
}

/// An id that every run of a turn gives to the same thing.
pub(super) fn id_at(kind: &str, turn: usize, path: &[String], number: u32) -> Id {
    if path.is_empty() {
        return Id::joined(&format!("{kind}{turn}"), number);
    }
    let names: Vec<_> = path.iter().map(String::as_bytes).collect();
    Id::joined(&format!("{kind}{turn}-{:x}", shard::fingerprint(&names) as u64), number)
}
