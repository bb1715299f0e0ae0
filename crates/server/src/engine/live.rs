//! A task that is being written or watched.

use super::{Engine, Run};
use crate::Outcome;
use crate::command::task_not_found;
use crate::log::{Batch, Reader, Record, Status, Tail};
use crate::store::{Head, Result, Writer};
use a2a_edge_core::{Id, Message, Parts, Role, TaskState, wire};
use futures::channel::oneshot;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// There is at most one for each task, and every write to the task goes through it.
pub(crate) struct Live {
    pub(super) engine: Rc<Engine>,
    pub(crate) id: Id,
    pub(super) context: Id,
    head: RefCell<Head>,
    tail: Rc<RefCell<Tail>>,
    generation: Cell<u64>,
    staged: RefCell<Batch>,
    staged_head: RefCell<Option<Head>>,
    watchers: RefCell<Vec<oneshot::Sender<()>>>,
    pub(super) run: RefCell<Weak<Run>>,
    pub(super) has_webhooks: Cell<bool>,
    pub(super) has_delegated: Cell<bool>,
    pub(super) is_deleted: Cell<bool>,
    /// What ties the audit log's next lines to a request.
    pub(super) cause: RefCell<Option<crate::audit::Line>>,
}

impl Engine {
    pub(super) fn task(self: &Rc<Self>, id: &Id) -> Result<Rc<Live>> {
        if let Some(live) = self.live_task(id) {
            return Ok(live);
        }
        let head = self.store.head(id)?.ok_or_else(|| task_not_found(id))?;
        let (end, generation) = self.store.log_end(id)?;
        let has_webhooks = !self.store.subscriptions(id)?.is_empty();
        let live = self.register(head, end, generation);
        live.has_webhooks.set(has_webhooks);
        Ok(live)
    }

    pub(super) fn live_task(&self, id: &Id) -> Option<Rc<Live>> {
        self.live.borrow().get(id).and_then(Weak::upgrade).filter(|live| !live.is_deleted.get())
    }

    /// A task that exists once its first commit succeeds.
    pub(super) fn new_task(self: &Rc<Self>, id: Id, context: Id) -> Rc<Live> {
        self.register(
            Head { id, context, state: TaskState::Submitted, changed: 0, wake_at: None },
            0,
            0,
        )
    }

    fn register(self: &Rc<Self>, head: Head, end: usize, generation: u64) -> Rc<Live> {
        let live = Rc::new(Live {
            engine: self.clone(),
            id: head.id.clone(),
            context: head.context.clone(),
            head: RefCell::new(head),
            tail: Rc::new(RefCell::new(Tail::at(end))),
            generation: Cell::new(generation),
            staged: RefCell::default(),
            staged_head: RefCell::default(),
            watchers: RefCell::default(),
            run: RefCell::default(),
            has_webhooks: Cell::default(),
            has_delegated: Cell::default(),
            is_deleted: Cell::default(),
            cause: RefCell::default(),
        });
        self.live.borrow_mut().insert(live.id.clone(), Rc::downgrade(&live));
        live
    }

    /// An agent's message in this context, as JSON.
    pub(super) fn agent_message(&self, parts: Parts, context: &Id, task: Option<&Id>) -> Vec<u8> {
        let mut message = Message::new(Id::uuid(self.platform.random()), Role::Agent, parts);
        (message.context_id, message.task_id) = (Some(context.clone()), task.cloned());
        wire::to_json(&message)
    }
}

impl Live {
    pub(super) fn ids(&self) -> (&Id, &Id) {
        (&self.id, &self.context)
    }

    pub(super) fn state(&self) -> TaskState {
        self.head.borrow().state
    }

    pub(super) fn is_parked(&self) -> bool {
        self.head.borrow().wake_at.is_some()
    }

    /// The committed length of the log.
    pub(super) fn end(&self) -> usize {
        self.tail.borrow().end()
    }

    pub(super) fn reader(&self) -> Reader {
        Reader::new(self.engine.store.clone(), self.id.clone(), self.tail.clone())
    }

    pub(super) fn run(&self) -> Option<Rc<Run>> {
        self.run.borrow().upgrade()
    }

    pub(super) fn staged_bytes(&self) -> usize {
        self.staged.borrow().bytes().len()
    }

    pub(super) fn has_room_for(&self, bytes: usize) -> bool {
        self.end() + self.staged_bytes() + bytes <= self.engine.hosted.limits.task_bytes
    }

    /// Adds a record to the next commit, and gives the offset at which it will end.
    pub(super) fn stage(&self, record: &Record, payload: &[u8]) -> usize {
        self.end() + self.staged.borrow_mut().push(record, payload)
    }

    /// The JSON of a status message for this task; empty for none.
    pub(super) fn status_message(&self, parts: Option<Parts>) -> Vec<u8> {
        let message = |parts| self.engine.agent_message(parts, &self.context, Some(&self.id));
        parts.map(message).unwrap_or_default()
    }

    pub(super) fn stage_status(
        &self,
        state: TaskState,
        message: &[u8],
        keeps_streams: bool,
    ) -> usize {
        let mut at = 0;
        self.stage_head(|head| {
            let changed = self.engine.next_change(head.changed);
            (head.state, head.changed, head.wake_at) = (state, changed, None);
            at = changed / 1000;
        });
        self.stage(&Record::Status(Status { state, at, keeps_streams }), message)
    }

    /// Stages a status that the engine decided on. It is small, and is stored even in a full task.
    pub(super) fn stage_verdict(&self, Outcome { state, message, .. }: Outcome) {
        self.stage_status(state, &self.status_message(message), false);
    }

    pub(super) fn stage_head(&self, change: impl FnOnce(&mut Head)) {
        change(self.staged_head.borrow_mut().get_or_insert_with(|| self.head.borrow().clone()));
    }

    pub(super) fn commit(&self) -> Result<()> {
        self.commit_with(|_| Ok(()))
    }

    /// Stores what is staged, together with `more`, and only then lets anyone see it.
    ///
    /// If that fails, what was staged is gone. The run must not go on past the gap, so it stops,
    /// and the watchdog recovers the task as after a crash.
    pub(super) fn commit_with(&self, more: impl Fn(&Writer) -> Result<()>) -> Result<()> {
        let (batch, head) = (self.staged.take(), self.staged_head.take());
        let engine = &self.engine;
        let notifies = self.has_webhooks.get() && batch.events() > 0;
        if notifies || head.as_ref().is_some_and(|head| head.state.is_active()) {
            engine.arm_watchdog();
        }
        let rows = batch.rows(self.generation.get());
        let stored = engine.commit(|writer| {
            head.iter().try_for_each(|head| writer.put_head(head))?;
            writer.append_log(&self.id, self.end(), &rows)?;
            more(writer)?;
            if notifies { writer.mark_due(&self.id, engine.platform.now()) } else { Ok(()) }
        });
        stored.inspect_err(|_| self.stop_run())?;
        let ends = head.as_ref().is_some_and(|head| head.state.is_terminal());
        if head.is_some_and(|head| self.head.replace(head).state != self.state()) {
            self.log_state();
        }
        self.generation.set(self.generation.get() + batch.events());
        self.tail.borrow_mut().extend(batch.bytes());
        self.wake_watchers();
        if notifies {
            engine.deliver_due();
        }
        if ends {
            self.cancel_delegations();
        }
        Ok(())
    }

    pub(super) fn stop_run(&self) {
        self.run().inspect(|run| run.stop());
    }

    /// Resolves at the next commit, or when the task is deleted.
    pub(super) fn changed(&self) -> oneshot::Receiver<()> {
        let (sender, receiver) = oneshot::channel();
        let mut watchers = self.watchers.borrow_mut();
        if watchers.len() == watchers.capacity() {
            watchers.retain(|watcher| !watcher.is_canceled());
        }
        watchers.push(sender);
        receiver
    }

    pub(super) fn wake_watchers(&self) {
        self.watchers.take();
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.engine.live.borrow_mut().remove(&self.id);
    }
}
