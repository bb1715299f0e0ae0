//! Tells the view and the application's hook how tasks change: in order, at least once, and never
//! in a task's way. Each change is queued in the commit that makes it.

mod hook;
pub(crate) mod view;

pub(crate) use hook::Hook;
pub use hook::StateChange;

use super::gate::KeyedLock;
use super::{Engine, WATCHDOG_MILLIS, delete};
use crate::base::platform::{backoff, millis};
use crate::store::{Change, Head, Result, Sink, Writer};
use a2a_edge_core::{Error, ErrorKind, Id};
use futures::future::LocalBoxFuture;
use serde_json::json;
use std::{cell::Cell, rc::Rc, time::Duration};

/// What takes changes. Behind a trait, so that a Worker links only the kinds that it uses.
pub(crate) trait Receiver {
    /// How many changes it takes at once, and how long they gather first.
    fn pace(&self) -> (usize, Duration);

    /// An error's text is for the log.
    fn take<'a>(
        &'a self,
        engine: &'a Engine,
        changes: &'a [(i64, Change)],
    ) -> LocalBoxFuture<'a, std::result::Result<(), String>>;

    /// It is here so that a Worker with no sink does not link it.
    fn deliver<'a>(&self, engine: &'a Engine, sink: Sink) -> LocalBoxFuture<'a, Result<bool>> {
        Box::pin(deliver_oldest(engine, sink))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Sinks {
    /// With the name of its binding.
    pub(crate) view: Option<(String, Rc<dyn Receiver>)>,
    pub(crate) hook: Option<Rc<dyn Receiver>>,
}

pub(super) struct Outbox {
    sinks: Sinks,
    view: Feed,
    hook: Feed,
    /// A change that is queued later has a greater number than any that has been read.
    last_read: Cell<i64>,
    deliveries: KeyedLock,
}

#[derive(Default)]
struct Feed {
    is_running: Cell<bool>,
    retry_at: Cell<i64>,
}

impl Outbox {
    pub(super) fn new(sinks: Sinks) -> Self {
        let (view, hook, last_read, deliveries) = Default::default();
        Self { sinks, view, hook, last_read, deliveries }
    }

    pub(super) fn view(&self) -> Option<&str> {
        self.sinks.view.as_ref().map(|(binding, _)| binding.as_str())
    }

    fn feed(&self, sink: Sink) -> Option<(&Feed, &dyn Receiver)> {
        Some(match sink {
            Sink::View => (&self.view, &*self.sinks.view.as_ref()?.1),
            Sink::Hook => (&self.hook, &**self.sinks.hook.as_ref()?),
        })
    }

    /// The sinks that hear of a task going from `before` to `after`.
    pub(super) fn hearing(&self, before: &Head, after: &Head) -> impl Iterator<Item = Sink> {
        let is_new_state = before.state != after.state;
        let sinks = [
            (Sink::View, is_new_state || before.wake_at != after.wake_at),
            (Sink::Hook, is_new_state),
        ];
        sinks
            .into_iter()
            .filter(|(sink, hears)| *hears && self.feed(*sink).is_some())
            .map(|it| it.0)
    }
}

/// Part of a commit. It does nothing if the agent has no such sink.
pub(super) fn push(engine: &Engine, writer: &Writer, sink: Sink, change: &Change) -> Result<()> {
    if engine.outbox.feed(sink).is_none() {
        return Ok(());
    }
    let least = (engine.platform.now() * 1000).max(engine.outbox.last_read.get() + 1);
    writer.push_change(sink, least, change)
}

/// For an object that has just woken. What a deploy has taken away is told nothing more, and a view
/// that is new is told everything.
pub(crate) fn reconcile(engine: &Engine) -> Result<()> {
    let (store, view) = (&engine.store, engine.outbox.view());
    let drops_hook =
        engine.outbox.sinks.hook.is_none() && !store.changes(Sink::Hook, 1)?.is_empty();
    if drops_hook {
        engine.commit(|writer| writer.delete_changes(Sink::Hook, None))?;
    }
    if !store.has_tables() || store.view()?.as_deref() == view {
        return Ok(());
    }
    engine.alarm.arm_watchdog();
    engine.commit(|writer| {
        writer.set_view(view)?;
        writer.delete_changes(Sink::View, None)?;
        push(engine, writer, Sink::View, &Change::Erased)?;
        push(engine, writer, Sink::View, &Change::Refill(None))
    })
}

/// The sweep's part. Gives the time by which it must come again.
pub(super) fn tend(engine: &Rc<Engine>, now: i64) -> Result<Option<i64>> {
    let mut next = None;
    for sink in [Sink::View, Sink::Hook] {
        if let Some((feed, _)) = engine.outbox.feed(sink)
            && !engine.store.changes(sink, 1)?.is_empty()
        {
            deliver_due(engine, sink);
            let time =
                if feed.is_running.get() { now + WATCHDOG_MILLIS } else { feed.retry_at.get() };
            next = Some(time.min(next.unwrap_or(time)));
        }
    }
    Ok(next)
}

/// Starts delivering, unless that is under way or has to wait. The alarm is already set.
pub(super) fn deliver_due(engine: &Rc<Engine>, sink: Sink) {
    let Some((feed, receiver)) = engine.outbox.feed(sink) else { return };
    if engine.platform.now() < feed.retry_at.get() || feed.is_running.replace(true) {
        return;
    }
    let (engine, (_, gathers)) = (engine.clone(), receiver.pace());
    engine.platform.clone().spawn(Box::pin(async move {
        let mut has_more = true;
        for _ in 0..engine.platform.facts().requests_per_event / 4 {
            engine.platform.sleep(gathers).await;
            has_more = deliver(&engine, sink).await == Ok(true);
            if !has_more {
                break;
            }
        }
        engine.outbox.feed(sink).inspect(|(feed, _)| feed.is_running.set(false));
        if has_more {
            // An alarm is a new event, with a new allowance of requests.
            engine.alarm.arm(engine.platform.now());
        }
    }));
}

/// Gives the sink its oldest changes, and says whether more wait.
pub(super) async fn deliver(engine: &Engine, sink: Sink) -> Result<bool> {
    let Some((_, receiver)) = engine.outbox.feed(sink) else { return Ok(false) };
    receiver.deliver(engine, sink).await
}

async fn deliver_oldest(engine: &Engine, sink: Sink) -> Result<bool> {
    let (outbox, store) = (&engine.outbox, &engine.store);
    let Some((feed, receiver)) = outbox.feed(sink) else { return Ok(false) };
    let (name, (size, _)) = (if sink == Sink::View { "view" } else { "hook" }, receiver.pace());
    let key = Id::joined("sink", name);
    let _turn = outbox.deliveries.lock(&key).await;
    let mut changes = store.changes(sink, size)?;
    let refill = changes.iter().position(|(_, change)| matches!(change, Change::Refill(_)));
    changes.truncate(refill.map_or(size, |at| at + 1));
    let (Some(&(first, _)), Some(&(last, _))) = (changes.first(), changes.last()) else {
        return Ok(false);
    };
    outbox.last_read.set(outbox.last_read.get().max(last));
    let mut rest = None;
    if let Some((_, Change::Refill(after))) = changes.last() {
        let heads = store.heads_after(after.as_ref(), size)?;
        rest = heads.get(size - 1).map(|head| Change::Refill(Some(head.id.clone())));
        changes.extend(heads.into_iter().map(|head| (last, Change::Task(head))));
    }

    if let Err(cause) = receiver.take(engine, &changes).await {
        let (now, since) = (engine.platform.now(), first / 1000);
        // A view that missed a change would stay wrong, so it is never given up.
        let gives_up =
            sink == Sink::Hook && now >= since + millis(engine.settings.limits.webhook_retry);
        let event = format!("{name}_{}", if gives_up { "abandoned" } else { "failed" });
        engine.platform.log(json!({ "event": event, "agent": engine.key.agent, "detail": cause }));
        if !gives_up {
            feed.retry_at.set(now + backoff(since, now));
            engine.alarm.arm(feed.retry_at.get());
            return Err(Error::new(
                ErrorKind::Unavailable,
                format!("The {name} failed; try again"),
            ));
        }
    }
    feed.retry_at.set(0);
    if !store.has_tables() {
        return Ok(false);
    }
    engine.commit(|writer| {
        writer.delete_changes(sink, Some(last))?;
        rest.iter().try_for_each(|rest| push(engine, writer, sink, rest))
    })?;
    if store.is_empty()? {
        delete::storage(engine)?;
    }
    Ok(!store.changes(sink, 1)?.is_empty())
}
