//! A task that is being written or watched.

use super::Run;
use crate::base::memory::Reservation;
use crate::command::{audit::Line, task_not_found};
use crate::engine::{Engine, Output, outbox, webhooks};
use crate::lifecycle::{Phase, Progress};
use crate::log::{Batch, Reader, Record, Status, Tail};
use crate::store::{Change, Head, Result, Writer};
use a2a_edge_core::{Id, TaskState};
use futures::channel::oneshot;
use std::cell::{Cell, RefCell, RefMut};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

/// A shorter log is read as quickly as a checkpoint.
const CHECKPOINT_AFTER_BYTES: usize = 8 << 10;

/// An object's writers.
#[derive(Default)]
pub(crate) struct Writers {
    by_task: RefCell<HashMap<Id, Weak<TaskWriter>>>,
    last_change: Cell<i64>,
}

/// There is at most one for each task, and every write to the task goes through it.
pub(crate) struct TaskWriter {
    pub(crate) engine: Rc<Engine>,
    pub(crate) id: Id,
    pub(crate) context: Id,
    head: RefCell<Head>,
    tail: Rc<RefCell<Tail>>,
    generation: Cell<u64>,
    staged: RefCell<Batch>,
    staged_head: RefCell<Option<Head>>,
    /// Read at first use. It includes what is staged.
    progress: RefCell<Option<Progress>>,
    /// For `tail` and `staged`.
    buffers: RefCell<Reservation>,
    watchers: RefCell<Vec<oneshot::Sender<()>>>,
    pub(super) run: RefCell<Weak<Run>>,
    pub(crate) has_webhooks: Cell<bool>,
    is_deleted: Cell<bool>,
    /// A new task's, until its first commit.
    title: Cell<Option<String>>,
    /// What ties the audit log's next lines to a request.
    cause: RefCell<Option<Line>>,
}

impl Writers {
    pub(crate) fn get(&self, id: &Id) -> Option<Rc<TaskWriter>> {
        self.by_task.borrow().get(id).and_then(Weak::upgrade).filter(|task| !task.is_deleted())
    }

    pub(crate) fn all(&self) -> Vec<Rc<TaskWriter>> {
        self.by_task.borrow().values().filter_map(Weak::upgrade).collect()
    }

    /// The next [`Head::changed`], later than `previous` and than any other in this object even
    /// when the clock stands still.
    pub(crate) fn next_change(&self, now: i64, previous: i64) -> i64 {
        let change = (now * 1000).max(self.last_change.get().max(previous) + 1);
        self.last_change.set(change);
        change
    }
}

impl TaskWriter {
    pub(crate) fn open(engine: &Rc<Engine>, id: &Id) -> Result<Rc<Self>> {
        if let Some(task) = engine.writers.get(id) {
            return Ok(task);
        }
        let head = engine.store.head(id)?.ok_or_else(|| task_not_found(id))?;
        let (end, generation) = engine.store.log_end(id)?;
        let has_webhooks = !engine.store.subscriptions(id)?.is_empty();
        let task = Self::register(engine, head, end, generation);
        task.has_webhooks.set(has_webhooks);
        Ok(task)
    }

    /// A task that exists once its first commit succeeds.
    pub(crate) fn create(engine: &Rc<Engine>, id: Id, context: Id, title: String) -> Rc<Self> {
        let head = Head { id, context, state: TaskState::Submitted, changed: 0, wake_at: None };
        let task = Self::register(engine, head, 0, 0);
        task.title.set(Some(title));
        task
    }

    fn register(engine: &Rc<Engine>, head: Head, end: usize, generation: u64) -> Rc<Self> {
        let task = Rc::new(Self {
            engine: engine.clone(),
            id: head.id.clone(),
            context: head.context.clone(),
            head: RefCell::new(head),
            tail: Rc::new(RefCell::new(Tail::at(end))),
            generation: Cell::new(generation),
            staged: RefCell::default(),
            staged_head: RefCell::default(),
            progress: RefCell::default(),
            buffers: RefCell::new(engine.platform.memory().buffer()),
            watchers: RefCell::default(),
            run: RefCell::default(),
            has_webhooks: Cell::default(),
            is_deleted: Cell::default(),
            title: Cell::default(),
            cause: RefCell::default(),
        });
        engine.writers.by_task.borrow_mut().insert(task.id.clone(), Rc::downgrade(&task));
        task
    }

    pub(crate) fn ids(&self) -> (&Id, &Id) {
        (&self.id, &self.context)
    }

    pub(crate) fn state(&self) -> TaskState {
        self.head.borrow().state
    }

    pub(crate) fn phase(&self) -> Phase {
        let Head { state, wake_at, .. } = *self.head.borrow();
        match (self.run(), wake_at) {
            _ if self.end() == 0 => Phase::New,
            _ if state.is_terminal() => Phase::Ended(state),
            _ if state.is_paused() => Phase::Paused(state),
            (Some(run), _) => Phase::Running { deadline: run.deadline },
            (None, Some(until)) => Phase::Waiting { until },
            (None, None) => Phase::Interrupted,
        }
    }

    pub(crate) fn progress(&self) -> Result<RefMut<'_, Progress>> {
        if self.progress.borrow().is_none() {
            let is_long = self.end() > CHECKPOINT_AFTER_BYTES;
            let stored = if is_long { self.engine.store.checkpoint(&self.id)? } else { None };
            let mut progress: Progress = stored.unwrap_or_default();
            let unread = progress.end..self.end();
            self.reader().scan(unread, false, |it| progress.fold(&it.record, it.payload))?;
            self.progress.replace(Some(progress));
        }
        Ok(RefMut::map(self.progress.borrow_mut(), Option::get_or_insert_default))
    }

    /// The committed length of the log.
    pub(crate) fn end(&self) -> usize {
        self.tail.borrow().end()
    }

    pub(crate) fn reader(&self) -> Reader {
        Reader::new(self.engine.store.clone(), self.id.clone(), self.tail.clone())
    }

    pub(crate) fn run(&self) -> Option<Rc<Run>> {
        self.run.borrow().upgrade()
    }

    pub(crate) fn staged_bytes(&self) -> usize {
        self.staged.borrow().bytes().len()
    }

    /// The length that the log will have after the next commit.
    pub(crate) fn staged_end(&self) -> usize {
        self.end() + self.staged_bytes()
    }

    /// Adds a record to the next commit. Whoever stages first has read the [`progress`](Self::progress).
    pub(crate) fn stage(&self, record: &Record, payload: &[u8]) {
        let end = self.end() + self.staged.borrow_mut().push(record, payload);
        if let Some(progress) = &mut *self.progress.borrow_mut() {
            progress.fold(record, end - 1 - payload.len()..end - 1);
        }
        self.count_buffers();
    }

    /// The JSON of a status message for this task.
    pub(crate) fn status_message(&self, output: Output) -> Vec<u8> {
        output.into_message(&*self.engine.platform, &self.context, Some(&self.id))
    }

    pub(crate) fn stage_status(&self, status: Status, message: &[u8]) {
        let mut head = self.head_to_stage();
        let changed = self.engine.writers.next_change(self.engine.platform.now(), head.changed);
        (head.state, head.changed, head.wake_at) = (status.state, changed, None);
        self.stage(&Record::Status(Status { at: changed / 1000, ..status }), message);
    }

    pub(crate) fn stage_wake_at(&self, wake_at: Option<i64>) {
        if self.staged_head.borrow().is_some() || self.head.borrow().wake_at != wake_at {
            self.head_to_stage().wake_at = wake_at;
        }
    }

    fn head_to_stage(&self) -> RefMut<'_, Head> {
        RefMut::map(self.staged_head.borrow_mut(), |staged| {
            staged.get_or_insert_with(|| self.head.borrow().clone())
        })
    }

    /// Stores what is staged, together with `more`, and only then lets anyone see it.
    ///
    /// If that fails, what was staged is gone. The run must not go on past the gap, so it stops,
    /// and the watchdog recovers the task as after a crash.
    pub(crate) fn commit(&self, more: impl Fn(&Writer) -> Result<()>) -> Result<()> {
        let (batch, head, title) = (self.staged.take(), self.staged_head.take(), self.title.take());
        let engine = &self.engine;
        let notifies = self.has_webhooks.get() && batch.events() > 0;
        let hearing = |head| engine.outbox.hearing(&self.head.borrow(), head).collect::<Vec<_>>();
        let sinks = head.as_ref().map(hearing).unwrap_or_default();
        if notifies || !sinks.is_empty() || head.as_ref().is_some_and(|head| head.state.is_active())
        {
            engine.alarm.arm_watchdog();
        }
        let settles = head.as_ref().is_some_and(|head| !head.state.is_active());
        let checkpoint = head.as_ref().and_then(|head| self.checkpoint(head));
        let rows = batch.rows(self.generation.get());
        let stored = engine.commit(|writer| {
            more(writer)?;
            if let Some(head) = &head {
                writer.put_head(head, checkpoint.as_deref(), title.as_deref())?;
                for sink in &sinks {
                    // Falling asleep and waking are no new status, so the head has an earlier time.
                    let changed = head.changed.max(engine.platform.now() * 1000);
                    outbox::push(
                        engine,
                        writer,
                        *sink,
                        &Change::Task(Head { changed, ..head.clone() }),
                    )?;
                }
            }
            writer.append_log(&self.id, self.end(), &rows)?;
            if notifies {
                writer.mark_due(&self.id, engine.platform.now(), settles)
            } else {
                Ok(())
            }
        });
        if let Err(error) = stored {
            self.progress.take();
            self.count_buffers();
            self.stop_run();
            return Err(error);
        }
        if head.is_some_and(|head| self.head.replace(head).state != self.state()) {
            self.log_state();
            self.tell_watchers();
        }
        self.generation.set(self.generation.get() + batch.events());
        self.tail.borrow_mut().extend(batch.bytes(), !engine.platform.memory().is_tight());
        self.count_buffers();
        self.watchers.take();
        if notifies {
            webhooks::deliver_due(engine);
        }
        sinks.into_iter().for_each(|sink| outbox::deliver_due(engine, sink));
        Ok(())
    }

    /// Kept for a task that comes to rest, so that its next turn need not read its earlier ones.
    fn checkpoint(&self, head: &Head) -> Option<String> {
        let progress = self.progress.borrow();
        let rests = head.state.is_paused() || head.wake_at.is_some();
        let is_worthwhile = |it: &&Progress| it.end > CHECKPOINT_AFTER_BYTES && it.is_brief();
        serde_json::to_string(progress.as_ref().filter(|_| rests).filter(is_worthwhile)?).ok()
    }

    /// Tells the conversation's sockets to look at this task.
    pub(crate) fn tell_watchers(&self) {
        self.engine.platform.tell_watchers(
            Some(&self.context),
            &format!(r#"{{"taskId":"{}"}}"#, self.id),
            false,
        );
    }

    pub(crate) fn count_buffers(&self) {
        self.buffers.borrow_mut().set(2 * self.staged_bytes() + self.tail.borrow().held_bytes());
    }

    pub(crate) fn stop_run(&self) {
        self.run().inspect(|run| run.stop());
    }

    /// Resolves at the next commit, or when the task is deleted.
    pub(crate) fn changed(&self) -> oneshot::Receiver<()> {
        let (sender, receiver) = oneshot::channel();
        let mut watchers = self.watchers.borrow_mut();
        if watchers.len() == watchers.capacity() {
            watchers.retain(|watcher| !watcher.is_canceled());
        }
        watchers.push(sender);
        receiver
    }

    pub(crate) fn is_deleted(&self) -> bool {
        self.is_deleted.get()
    }

    pub(crate) fn mark_deleted(&self) {
        self.is_deleted.set(true);
        self.stop_run();
        self.watchers.take();
    }

    /// Ties the changes that follow to this request, in the audit log.
    pub(crate) fn attribute_to(&self, request: &Line) {
        let mut cause = Line::new(&self.engine.settings);
        cause.follow(request);
        self.cause.replace(Some(cause));
    }

    /// Where no request is at hand, as after a restart, the turn's stored trace stands in.
    pub(crate) fn attribute_to_trace(&self, traceparent: Option<&str>) {
        self.cause.borrow_mut().get_or_insert_with(|| {
            let mut cause = Line::new(&self.engine.settings);
            cause.note("traceparent", traceparent);
            cause
        });
    }

    fn log_state(&self) {
        let engine = &self.engine;
        if !engine.settings.audits() {
            return;
        }
        let mut line = self.cause.borrow().clone().unwrap_or_else(|| Line::new(&engine.settings));
        line.note_caller(&engine.key.caller);
        line.note("tenant", Some(&engine.key.tenant));
        line.note("task", Some(&self.id));
        line.note("context", Some(&self.context));
        line.note("state", Some(&self.state().to_string()));
        line.write(&*engine.platform, "state");
    }
}

impl Drop for TaskWriter {
    fn drop(&mut self) {
        self.engine.writers.by_task.borrow_mut().remove(&self.id);
    }
}
