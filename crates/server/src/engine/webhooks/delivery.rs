//! Delivers each webhook its task's events: in order, at least once, and never in the task's way.

use super::notification::{Form, Forms, Notification};
use crate::base::{memory, platform::millis, shard, trace::Trace, url::Url};
use crate::engine::{Engine, TaskWriter, WATCHDOG_MILLIS};
use crate::log::Record;
use crate::store::{Result, Subscription};
use a2a_edge_core::Id;
use a2a_edge_core::http::{self, Request};
use a2a_edge_core::wire::{DELIVERY_ID_HEADER, NOTIFICATION_TOKEN_HEADER, VERSION_HEADER};
use serde_json::json;
use std::cell::{Cell, RefCell};
use std::{collections::HashSet, rc::Rc};

/// Once a working task's webhook has caught up, what follows gathers for this long.
const PAUSE_MILLIS: i64 = 1000;
const FIRST_RETRY_MILLIS: i64 = 1000;
const LONGEST_RETRY_MILLIS: i64 = 3_600_000;

/// It takes half of what the platform allows an object to send. The rest is the agent's.
pub(crate) struct Deliveries {
    forms: Forms,
    /// The task and configuration of each notification in flight.
    delivering: RefCell<HashSet<(Id, Id)>>,
    /// How many deliveries have been started since the alarm last rang.
    started: Cell<usize>,
}

impl Deliveries {
    pub(crate) fn new(forms: Forms) -> Self {
        Self { forms, delivering: RefCell::default(), started: Cell::default() }
    }
}

/// The sweep's part. Gives the time by which it must come again.
pub(crate) fn tend(engine: &Rc<Engine>, now: i64) -> Result<Option<i64>> {
    engine.webhooks.started.set(0);
    deliver_due(engine);
    let is_busy = !engine.store.due_subscriptions(now, 1)?.is_empty();
    let watchdog = is_busy.then_some(now + WATCHDOG_MILLIS);
    Ok(engine.store.next_retry(now)?.into_iter().chain(watchdog).min())
}

/// Starts what is due, as far as there is room. The alarm is already set for whatever this misses.
pub(crate) fn deliver_due(engine: &Rc<Engine>) {
    let (deliveries, facts, now) =
        (&engine.webhooks, engine.platform.facts(), engine.platform.now());
    for key in engine.store.due_subscriptions(now, facts.pending_requests).unwrap_or_default() {
        if deliveries.started.get() >= facts.requests_per_event / 2 {
            // An alarm is a new event, with a new allowance.
            return engine.alarm.arm(now);
        }
        let has_room = deliveries.delivering.borrow().len() < facts.pending_requests / 2;
        if has_room && deliveries.delivering.borrow_mut().insert(key.clone()) {
            deliveries.started.set(deliveries.started.get() + 1);
            engine.alarm.arm_watchdog();
            let engine = engine.clone();
            engine.platform.clone().spawn(Box::pin(async move {
                let delivered = deliver(&engine, &key.0, &key.1).await;
                engine.webhooks.delivering.borrow_mut().remove(&key);
                // While storage fails, going straight on would spin.
                if delivered.is_ok() {
                    deliver_due(&engine);
                }
            }));
        }
    }
}

async fn deliver(engine: &Rc<Engine>, task: &Id, id: &Id) -> Result<()> {
    let Some(mut state) = engine.store.subscription(task, id)? else { return Ok(()) };
    let (task, form) = (TaskWriter::open(engine, task)?, (engine.webhooks.forms)(state.version));
    let Some(notification) = Notification::next(&task, &state, &form)? else {
        return advance(&task, state, task.end(), false);
    };
    let (end, pauses) =
        (notification.end, notification.is_frequent && notification.end == task.end());
    if state.batch_end.replace(end).is_none() {
        engine.commit(|writer| writer.save_delivery_state(&state))?;
    }
    let _room = memory::reserve(&*engine.platform, notification.bytes).await?;
    let posted = match notification.into_body(&task)? {
        Some(body) => post(engine, &state, &form, body, end).await,
        None => Ok(()),
    };
    // Meanwhile the configuration may have been deleted, or made anew.
    let current = engine.store.subscription(&task.id, id)?.filter(|now| now.batch_end == Some(end));
    match (current, posted) {
        (None, _) => Ok(()),
        (Some(state), Ok(())) => advance(&task, state, end, pauses && task.state().is_active()),
        (Some(state), Err(cause)) => back_off(&task, state, &cause),
    }
}

/// An error's text is for the log, so it holds nothing from the URL, which can be a secret.
async fn post(
    engine: &Engine,
    state: &Subscription,
    form: &Form,
    body: Vec<u8>,
    end: usize,
) -> std::result::Result<(), String> {
    let config = &state.config;
    // Checked again, since the policy may have changed after the configuration was stored.
    let url =
        engine.settings.webhooks.check(&config.url).map_err(|_| "the URL policy refuses it")?;
    let trace = Trace::begin(&*engine.platform, format_args!("webhook"), &state.task);
    Url::parse(&url).inspect(|url| trace.text("server.address", url.host()));
    trace.text("http.request.method", "POST");
    let mut request = Request::new("POST", url);
    (request.body, request.follow_redirects) = (body, false);
    let config_mark = shard::fingerprint(&[state.id.as_bytes()]) as u64;
    request.headers.set(DELIVERY_ID_HEADER, format!("{}.{config_mark:x}.{end}", state.task));
    request.headers.set("Content-Type", form.media_type);
    request.headers.set("User-Agent", crate::base::USER_AGENT);
    request.headers.set(VERSION_HEADER, state.version.name());
    if let Some(token) = &config.token {
        request.headers.set(NOTIFICATION_TOKEN_HEADER, token);
    }
    if let Some(info) = &config.authentication
        && let Some(credentials) = &info.credentials
    {
        request.headers.set("Authorization", format!("{} {credentials}", info.scheme));
    }
    let timeout = engine.settings.limits.webhook_timeout;
    let posting =
        async { http::within(&*engine.platform, timeout, engine.platform.send(request)).await };
    let (kind, cause) = match trace.around(std::pin::pin!(posting)).await {
        Some(Ok(response)) => {
            trace.number("http.response.status_code", response.status.into());
            if response.is_success() {
                return Ok(());
            }
            (response.status.to_string(), format!("HTTP {}", response.status))
        }
        Some(Err(_)) => ("connection".into(), "no connection".into()),
        None => ("timeout".into(), "no answer in time".into()),
    };
    trace.fail(&kind);
    Err(cause)
}

fn advance(task: &TaskWriter, state: Subscription, cursor: usize, pauses: bool) -> Result<()> {
    let (engine, now) = (&task.engine, task.engine.platform.now());
    // A backlog goes to the end of the queue, so that one busy task starves no other.
    let due = if pauses { Some(now + PAUSE_MILLIS) } else { (cursor < task.end()).then_some(now) };
    due.filter(|_| pauses).inspect(|due| engine.alarm.arm(*due));
    let state =
        Subscription { cursor, due, batch_end: None, failures: 0, failing_since: None, ..state };
    engine.commit(|writer| writer.save_delivery_state(&state))
}

fn back_off(task: &TaskWriter, mut state: Subscription, cause: &str) -> Result<()> {
    let (engine, now) = (&task.engine, task.engine.platform.now());
    let gives_up_at =
        *state.failing_since.get_or_insert(now) + millis(engine.settings.limits.webhook_retry);
    let detail = json!({ "config": state.id, "cause": cause, "failures": state.failures + 1 });
    if now >= gives_up_at {
        state.abandoned += 1;
        let cursor = latest_status_after(task, state.batch_end.unwrap_or(state.cursor))?;
        engine.log("webhook_abandoned", &task.id, detail);
        return advance(task, state, cursor, false);
    }
    engine.log("webhook_failed", &task.id, detail);
    let delay = (FIRST_RETRY_MILLIS << state.failures.min(20)).min(LONGEST_RETRY_MILLIS);
    let due = (now + delay).min(gives_up_at);
    (state.failures, state.due) = (state.failures + 1, Some(due));
    engine.alarm.arm(due);
    engine.commit(|writer| writer.save_delivery_state(&state))
}

/// Where a webhook goes on after its backlog is given up: how the task ended still gets its own tries.
fn latest_status_after(task: &TaskWriter, offset: usize) -> Result<usize> {
    let mut start = task.end();
    task.reader().scan(offset..task.end(), false, |entry| {
        if matches!(entry.record, Record::Status(_)) {
            start = entry.start;
        }
    })?;
    Ok(start)
}
