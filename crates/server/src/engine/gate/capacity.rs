//! What there is a limited amount of: storage, running slots, subscribers and memory.

use super::slots::{KeyedLock, Slot, Slots};
use super::{Cargo, pass};
use crate::base::memory::{self, Reservation, SMALL_BYTES};
use crate::base::platform::Platform;
use crate::base::{Failure, shard};
use crate::engine::{Engine, TaskWriter};
use crate::lifecycle::{Cause, Input, Phase, TurnInput};
use crate::settings::Limits;
use crate::store::Result;
use a2a_edge_core::{Error, ErrorKind, Id, http};
use std::cell::{Cell, RefCell};
use std::collections::{HashSet, VecDeque};
use std::{rc::Rc, time::Duration};

/// What a run takes besides its input: its futures, its timers and its task's writer.
pub(super) const RUN_BYTES: usize = 12 << 10;
/// An object that is past its quota still takes answers this short, so that its tasks can end.
const SHORT_INPUT_BYTES: usize = 16 << 10;
/// How long a run waits for the memory to be handed something large.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Gate {
    running: Slots,
    subscribers: Slots,
    pub(super) receipts: KeyedLock,
    /// Tasks that are due to start a run, in the order that they became so. Storage says the same.
    waiting: RefCell<VecDeque<Waiter>>,
    waiting_ids: RefCell<HashSet<Id>>,
    is_starting_waiters: Cell<bool>,
    /// As of the last start of a run. Until then, output cannot reach the object's ceiling.
    is_past_quota: Cell<bool>,
}

struct Waiter {
    task: Id,
    sender: String,
    bytes: usize,
}

/// The right to run the agent: a slot, and memory for what it is handed.
pub(crate) struct RunPermit {
    held: RefCell<Option<(Slot, Reservation)>>,
    input_bytes: usize,
}

impl Gate {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            running: Slots::new(limits.running_tasks, "running tasks"),
            subscribers: Slots::new(limits.subscribers, "open streams and blocking sends"),
            receipts: KeyedLock::default(),
            waiting: RefCell::default(),
            waiting_ids: RefCell::default(),
            is_starting_waiters: Cell::default(),
            is_past_quota: Cell::default(),
        }
    }

    pub(crate) fn subscriber(&self, address: &str) -> Result<Slot> {
        self.subscribers.take(address)
    }

    pub(crate) fn is_waiting(&self, task: &Id) -> bool {
        self.waiting_ids.borrow().contains(task)
    }

    /// `memory` covers the run and its input.
    pub(super) fn permit(&self, sender: &str, memory: Reservation) -> Result<Rc<RunPermit>> {
        let input_bytes = memory.bytes();
        let held = RefCell::new(Some((self.running.take(sender)?, memory)));
        Ok(Rc::new(RunPermit { held, input_bytes }))
    }

    fn try_permit(&self, on: &dyn Platform, waiter: &Waiter) -> Option<Rc<RunPermit>> {
        let mut memory = self.running.has_room(&waiter.sender).then(|| on.memory().empty())?;
        memory.try_set(waiter.bytes, on.now()).then(|| self.permit(&waiter.sender, memory).ok())?
    }

    /// What anonymous callers' runs count against. It is stored, so it is not the address itself.
    pub(super) fn sender(engine: &Engine, address: &str) -> String {
        let hash = || shard::fingerprint(&[engine.key.agent.as_bytes(), address.as_bytes()]) as u32;
        if address.is_empty() { String::new() } else { format!("{:x}", hash()) }
    }
}

impl RunPermit {
    /// Makes room to hand the agent something of this size, besides its input. Only the largest
    /// such thing counts, because nothing says when the agent has let go of one.
    pub(crate) async fn make_room(
        &self,
        bytes: usize,
        on: &dyn Platform,
    ) -> crate::base::Result<()> {
        let attempt = |now| match &mut *self.held.borrow_mut() {
            Some((_, memory)) => {
                memory.try_set(self.input_bytes.saturating_add(bytes).max(memory.bytes()), now)
            }
            None => true,
        };
        let scarce = |_| Failure::public("The agent had too little memory free for this task.");
        memory::wait_for_room(on, HANDOVER_PATIENCE, attempt).await.map_err(scarce)
    }

    pub(crate) fn renew(&self) {
        self.held.borrow_mut().iter_mut().for_each(|(_, memory)| memory.renew());
    }

    /// At once, although the agent may still have a clone of its turn.
    pub(crate) fn release(&self) {
        self.held.take();
    }
}

/// Whether an input's weight is worth storing with it.
pub(super) fn is_heavy(weight: usize) -> bool {
    weight > SMALL_BYTES / 2
}

pub(super) fn input_bytes(input: &TurnInput) -> usize {
    let spans = input.request.iter().chain(&input.resumed_with).chain([&input.message]);
    input.cost.bytes.unwrap_or_else(|| 2 * spans.map(ExactSizeIterator::len).sum::<usize>())
}

/// For a task that is to start a run. With no room, it is staged as waiting, and there is no permit.
pub(super) fn take_or_wait(
    task: &TaskWriter,
    given: Option<Rc<RunPermit>>,
) -> Result<Option<Rc<RunPermit>>> {
    let (engine, gate) = (&task.engine, &task.engine.gate);
    if given.is_some() && task.end() == 0 {
        return Ok(given);
    }
    measure(engine);
    let input = task.progress()?.input.clone();
    let bytes = RUN_BYTES + input_bytes(&input);
    let waiter = Waiter { task: task.id.clone(), sender: input.cost.sender, bytes };
    // A delegation's answer brings its own weight, and its turn has that of the earlier message.
    let given = given.filter(|permit| permit.input_bytes >= bytes);
    let permit = given.or_else(|| gate.try_permit(&*engine.platform, &waiter));
    if permit.is_some() {
        task.stage_wake_at(None);
        return Ok(permit);
    }
    let now = engine.platform.now();
    task.stage_wake_at(Some(if let Phase::Waiting { until } = task.phase() {
        until.min(now)
    } else {
        now
    }));
    if gate.waiting_ids.borrow_mut().insert(task.id.clone()) {
        gate.waiting.borrow_mut().push_back(waiter);
    }
    if !gate.is_starting_waiters.replace(true) {
        engine.platform.spawn(Box::pin(start_waiters(engine.clone())));
    }
    Ok(None)
}

/// If storage fails here, the watchdog finds the task again.
async fn start_waiters(engine: Rc<Engine>) {
    let gate = &engine.gate;
    let next = || {
        let mut waiting = gate.waiting.borrow_mut();
        let mut permits =
            waiting.iter().map(|it| gate.try_permit(&*engine.platform, it)).enumerate();
        let (index, permit) = permits.find_map(|(index, permit)| Some((index, permit?)))?;
        waiting.remove(index).map(|waiter| (waiter.task, permit))
    };
    while !gate.waiting.borrow().is_empty() {
        // Memory can be freed by another object, which cannot say so.
        http::within(&*engine.platform, 5 * memory::POLL, gate.running.released()).await;
        while let Some((id, permit)) = next() {
            gate.waiting_ids.borrow_mut().remove(&id);
            let cargo = Cargo { permit: Some(Ok(permit)), ..Cargo::default() };
            let _ =
                TaskWriter::open(&engine, &id).and_then(|task| pass(&task, &Input::Wake, cargo));
        }
    }
    gate.is_starting_waiters.set(false);
}

/// Whether the object takes anything new from outside.
pub(crate) fn check_quota(engine: &Engine) -> Result<()> {
    check_size(engine, engine.settings.limits.object_bytes)
}

/// How large tasks under way may make an object: past its quota by what can run at once.
fn ceiling(limits: &Limits) -> u64 {
    let allowance = (limits.running_tasks as u64).saturating_mul(limits.task_bytes as u64);
    limits.object_bytes.saturating_add(allowance)
}

/// The object's size, of which the gate takes note.
fn measure(engine: &Engine) -> u64 {
    let size = engine.store.size();
    engine.gate.is_past_quota.set(size >= engine.settings.limits.object_bytes);
    size
}

fn check_size(engine: &Engine, refused_from: u64) -> Result<()> {
    let (size, limit) = (measure(engine), engine.settings.limits.object_bytes);
    if size >= refused_from {
        let message = format!(
            "Your tasks fill their storage quota of {limit} bytes; old ones must expire or be deleted first"
        );
        return Err(Error::new(ErrorKind::ResourceExhausted, message));
    }
    engine.store.restore_spare(size)
}

/// Whether a task takes this much more from outside.
pub(super) fn check_input(task: &TaskWriter, bytes: usize) -> Result<()> {
    let limits = &task.engine.settings.limits;
    // A first message was checked before the agent was asked for a direct reply.
    if task.end() > 0 {
        let is_short = bytes <= SHORT_INPUT_BYTES;
        check_size(&task.engine, if is_short { ceiling(limits) } else { limits.object_bytes })?;
    }
    let limit = limits.task_bytes;
    if task.staged_end() + bytes > limit {
        let message = format!("This would take the task past its limit of {limit} bytes");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

/// Whether a task takes this much more from its agent. Accepted work may go past the quota.
pub(crate) fn check_output(task: &TaskWriter, bytes: usize) -> crate::base::Result<()> {
    let (engine, limits) = (&task.engine, &task.engine.settings.limits);
    if task.staged_end().saturating_add(bytes) > limits.task_bytes {
        return Err(super::task_too_large(limits.task_bytes));
    }
    let after = || engine.store.size() + (task.staged_bytes() + bytes) as u64;
    if engine.gate.is_past_quota.get() && after() > ceiling(limits) {
        return Err(Failure::public(super::explain(Cause::StorageFull, limits)));
    }
    Ok(())
}
