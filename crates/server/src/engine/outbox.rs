//! Delivers each webhook its task's events: in order, at least once, and never in the task's way.

use super::Engine;
use super::live::Live;
use super::outbox_v0_3;
use crate::log::{Entry, Record};
use crate::platform::millis;
use crate::shard;
use crate::store::{Result, Subscription};
use a2a_edge_core::Id;
use a2a_edge_core::http::{self, Request};
use a2a_edge_core::wire::{
    A2A_JSON, DELIVERY_ID_HEADER, JSON, NOTIFICATION_TOKEN_HEADER, VERSION_HEADER, Version,
};
use serde_json::json;
use std::rc::Rc;

/// Half of the six connections that an object may have pending; the rest are the agents'.
const CONCURRENT_DELIVERIES: usize = 3;
/// Chunks of one artifact are joined into one notification up to about this size.
const BATCH_BYTES: usize = 256 << 10;
const FIRST_RETRY_MILLIS: i64 = 1000;
const LONGEST_RETRY_MILLIS: i64 = 3_600_000;

pub(super) struct Notification {
    pub(super) body: Vec<u8>,
    /// Where the last of its records ends.
    pub(super) end: usize,
}

impl Engine {
    /// Starts what is due, as far as there is room. The alarm is already set for whatever this misses.
    pub(super) fn deliver_due(self: &Rc<Self>) {
        let due = self.store.due_subscriptions(self.platform.now(), 2 * CONCURRENT_DELIVERIES);
        for key in due.unwrap_or_default() {
            let has_room = self.delivering.borrow().len() < CONCURRENT_DELIVERIES;
            if has_room && self.delivering.borrow_mut().insert(key.clone()) {
                let engine = self.clone();
                self.arm_watchdog();
                self.platform.spawn(Box::pin(async move {
                    let delivered = engine.deliver(&key.0, &key.1).await;
                    engine.delivering.borrow_mut().remove(&key);
                    // While storage fails, going straight on would spin.
                    if delivered.is_ok() {
                        engine.deliver_due();
                    }
                }));
            }
        }
    }

    async fn deliver(self: &Rc<Self>, task: &Id, id: &Id) -> Result<()> {
        let Some(mut state) = self.store.subscription(task, id)? else { return Ok(()) };
        let live = self.task(task)?;
        let Some(Notification { body, end }) = next_notification(&live, &state)? else {
            return self.advance(&live, state, live.end());
        };
        if state.batch_end.replace(end).is_none() {
            self.commit(|writer| writer.save_delivery_state(&state))?;
        }
        let posted = self.post(&state, body, end).await;
        // Meanwhile the configuration may have been deleted, or made anew.
        let current = self.store.subscription(task, id)?.filter(|now| now.batch_end == Some(end));
        match (current, posted) {
            (None, _) => Ok(()),
            (Some(state), Ok(())) => self.advance(&live, state, end),
            (Some(state), Err(cause)) => self.back_off(&live, state, &cause),
        }
    }

    /// An error's text is for the log, so it holds nothing from the URL, which can be a secret.
    async fn post(
        &self,
        state: &Subscription,
        body: Vec<u8>,
        end: usize,
    ) -> std::result::Result<(), String> {
        let config = &state.config;
        // Checked again, since the policy may have changed after the configuration was stored.
        let url =
            self.hosted.webhooks.check(&config.url).map_err(|_| "the URL policy refuses it")?;
        let mut request = Request::new("POST", url);
        (request.body, request.follow_redirects) = (body, false);
        let config_mark = shard::fingerprint(&[state.id.as_bytes()]) as u64;
        request.headers.set(DELIVERY_ID_HEADER, format!("{}.{config_mark:x}.{end}", state.task));
        request
            .headers
            .set("Content-Type", if state.version == Version::V0_3 { JSON } else { A2A_JSON });
        request.headers.set(VERSION_HEADER, state.version.name());
        if let Some(token) = &config.token {
            request.headers.set(NOTIFICATION_TOKEN_HEADER, token);
        }
        if let Some(info) = &config.authentication
            && let Some(credentials) = &info.credentials
        {
            request.headers.set("Authorization", format!("{} {credentials}", info.scheme));
        }
        let timeout = self.hosted.limits.webhook_timeout;
        match http::within(&*self.platform, timeout, self.platform.send(request)).await {
            Some(Ok(response)) if response.is_success() => Ok(()),
            Some(Ok(response)) => Err(format!("HTTP {}", response.status)),
            Some(Err(_)) => Err("no connection".into()),
            None => Err("no answer in time".into()),
        }
    }

    fn advance(&self, live: &Live, state: Subscription, cursor: usize) -> Result<()> {
        // A backlog goes to the end of the queue, so that one busy task starves no other.
        let due = (cursor < live.end()).then(|| self.platform.now());
        let state = Subscription {
            cursor,
            due,
            batch_end: None,
            failures: 0,
            failing_since: None,
            ..state
        };
        self.commit(|writer| writer.save_delivery_state(&state))
    }

    fn back_off(&self, live: &Live, mut state: Subscription, cause: &str) -> Result<()> {
        let now = self.platform.now();
        let gives_up_at =
            *state.failing_since.get_or_insert(now) + millis(self.hosted.limits.webhook_retry);
        let detail = json!({ "config": state.id, "cause": cause, "failures": state.failures + 1 });
        if now >= gives_up_at {
            state.abandoned += 1;
            let cursor = latest_status_after(live, state.batch_end.unwrap_or(state.cursor))?;
            self.log("webhook_abandoned", &live.id, detail);
            return self.advance(live, state, cursor);
        }
        self.log("webhook_failed", &live.id, detail);
        let delay = (FIRST_RETRY_MILLIS << state.failures.min(20)).min(LONGEST_RETRY_MILLIS);
        let due = (now + delay).min(gives_up_at);
        (state.failures, state.due) = (state.failures + 1, Some(due));
        self.arm(due);
        self.commit(|writer| writer.save_delivery_state(&state))
    }
}

/// Where a webhook goes on after its backlog is given up: how the task ended still gets its own tries.
fn latest_status_after(live: &Live, offset: usize) -> Result<usize> {
    let mut start = live.end();
    live.reader().scan(live.end(), false, |entry| {
        if entry.start >= offset && matches!(entry.record, Record::Status(_)) {
            start = entry.start;
        }
    })?;
    Ok(start)
}

fn next_notification(live: &Live, state: &Subscription) -> Result<Option<Notification>> {
    if state.version == Version::V0_3 {
        return outbox_v0_3::next_notification(live, state.cursor);
    }
    let (mut readout, mut end) = (live.readout(), state.cursor);
    let limit = state.batch_end.unwrap_or(live.end());
    while readout.is_empty() && end < limit {
        let entry = readout.reader.entry(end)?;
        end = entry.end();
        match entry.record {
            Record::Status(status) => {
                readout.status_event(live.ids(), &status, entry.payload);
            }
            Record::Chunk(mut chunk) => {
                let mut parts = vec![entry.payload];
                while end < limit && end - entry.start < BATCH_BYTES {
                    match readout.reader.entry(end)? {
                        Entry { record: Record::Chunk(next), payload, .. }
                            if next.append && next.id == chunk.id =>
                        {
                            (chunk.last, end) = (next.last, payload.end + 1);
                            parts.push(payload);
                        }
                        _ => break,
                    }
                }
                readout.chunk_event(live.ids(), chunk, parts);
            }
            _ => {}
        }
    }
    let body = readout.into_bytes()?;
    Ok((!body.is_empty()).then_some(Notification { body, end }))
}
