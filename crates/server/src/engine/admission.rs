//! Taking a message in: as a new task, a direct reply, or a later turn.

use super::live::Live;
use super::slots::Slot;
use super::{Engine, Run, panic};
use crate::agent::Request;
use crate::log::{Batch, Record};
use crate::platform::millis;
use crate::store::{Receipt, Result};
use crate::{Failure, Incoming, Outcome, shard};
use a2a_edge_core::{
    Error, ErrorKind, Id, Message, Parts, TaskPushNotificationConfig, TaskState, http, wire,
};
use std::{rc::Rc, time::Duration};

/// A message that has no receipt yet.
pub(super) struct Admission {
    pub(super) engine: Rc<Engine>,
    pub(super) message: Rc<Message>,
    pub(super) request: Rc<Request>,
    pub(super) webhook: Option<TaskPushNotificationConfig>,
    pub(super) webhook_version: wire::Version,
    pub(super) receipt_key: Id,
    pub(super) duplicate_window: Option<Duration>,
    pub(super) nonce: Id,
    pub(super) address: String,
    pub(super) line: crate::audit::Line,
}

pub(super) enum Admitted {
    /// A direct reply's JSON.
    Reply(Vec<u8>),
    /// A task, and the offset of the snapshot that its stream opens with.
    Task(Rc<Live>, usize),
}

impl Admission {
    pub(super) async fn admit(self) -> Result<Admitted> {
        match self.message.task_id.clone() {
            Some(task) => self.continue_task(&task),
            None => Rc::new(self).begin().await,
        }
    }

    async fn begin(self: Rc<Self>) -> Result<Admitted> {
        let engine = &self.engine;
        let limit = engine.hosted.limits.object_bytes;
        if engine.store.has_tables() && engine.store.size() >= limit {
            let message = format!(
                "Your tasks fill their storage quota of {limit} bytes; old ones must expire or be deleted first"
            );
            return Err(Error::new(ErrorKind::ResourceExhausted, message));
        }
        let slot = engine.running.take(&self.address)?;
        let new_context = || shard::new_context_id(engine.key.shard, engine.platform.random());
        let context = self.message.context_id.clone().unwrap_or_else(new_context);
        match self.ask_for_reply(&context).await {
            Ok(Some(parts)) => self.store_reply(parts, &context),
            Ok(None) => self.create_task(context, Ok(slot)),
            Err(failure) => self.create_task(context, Err(failure)),
        }
    }

    async fn ask_for_reply(self: &Rc<Self>, context: &Id) -> crate::Result<Option<Parts>> {
        let engine = &self.engine;
        let incoming = Incoming {
            engine: engine.clone(),
            scope: engine.platform.run_scope(),
            message: self.message.clone(),
            request: self.request.clone(),
            context_id: context.clone(),
        };
        let (admission, context) = (self.clone(), context.clone());
        let on_panic =
            Rc::new(move |failure| drop(admission.create_task(context.clone(), Err(failure))));
        let reply = panic::guard(on_panic, engine.hosted.agent.reply(&incoming));
        let reply = http::within(&*engine.platform, engine.hosted.limits.run_time, reply).await;
        incoming.scope.abort();
        reply.unwrap_or_else(|| Err(engine.out_of_time()))
    }

    fn store_reply(&self, parts: Parts, context: &Id) -> Result<Admitted> {
        let engine = &self.engine;
        let reply = engine.agent_message(parts, context, None);
        if let Some(window) = self.duplicate_window {
            let receipt = self.receipt(None, window);
            let mut batch = Batch::default();
            batch.push(&Record::Message { resumable: false }, &reply);
            engine.arm(receipt.expires);
            engine.commit(|writer| {
                writer.delete_log(&receipt.key)?;
                writer.append_log(&receipt.key, 0, &batch.rows(0))?;
                writer.put_receipt(&receipt)
            })?;
        }
        Ok(Admitted::Reply(reply))
    }

    /// A failure of `reply` makes a failed task, so that it is reported as one of `run` would be.
    fn create_task(&self, context: Id, start: crate::Result<Slot>) -> Result<Admitted> {
        let engine = &self.engine;
        let live = engine
            .new_task(shard::new_task_id(engine.key.shard, engine.platform.random()), context);
        self.stage_message(&live)?;
        let opening = live.stage_status(TaskState::Submitted, &[], false);
        live.stage(&Record::Turn(None), &[]);
        live.stage_verdict(match &start {
            Ok(_) => Outcome::new(TaskState::Working),
            Err(failure) => {
                engine.log("agent_failed", &live.id, failure.to_string().into());
                Outcome::failed(failure.public_message())
            }
        });
        // Even a task that is born finished needs the alarm, to expire.
        engine.arm_watchdog();
        self.commit(&live, opening)?;
        if let Ok(slot) = start {
            Run::start(&live, slot);
        }
        Ok(Admitted::Task(live, opening))
    }

    fn continue_task(&self, id: &Id) -> Result<Admitted> {
        let engine = &self.engine;
        let live = engine.task(id)?;
        let state = live.state();
        if self.message.context_id.as_ref().is_some_and(|context| *context != live.context) {
            return Err(Error::invalid_params(
                "message.contextId",
                "is not the context of message.taskId",
            ));
        }
        if state.is_terminal() {
            let message = format!(
                "Task {id} has ended in {state}, and takes no more messages. Send its contextId without taskId to start another"
            );
            return Err(Error::new(ErrorKind::UnsupportedOperation, message));
        }
        if self.webhook.is_some() {
            engine.check_room_for_config(id, &self.webhook_id())?;
        }
        let slot = state.is_paused().then(|| engine.running.take(&self.address)).transpose()?;
        let after_message = self.stage_message(&live)?;
        if slot.is_some() {
            live.stage_next_turn();
        }
        self.commit(&live, after_message)?;
        match slot {
            Some(slot) => Run::start(&live, slot),
            None => drop(live.run().inspect(|run| run.has_queue.set(true))),
        }
        let end = live.end();
        Ok(Admitted::Task(live, end))
    }

    fn stage_message(&self, live: &Live) -> Result<usize> {
        let mut message = Message::clone(&self.message);
        (message.task_id, message.context_id) = (Some(live.id.clone()), Some(live.context.clone()));
        let resumable = self.engine.hosted.agent.resumable(&message);
        let message = wire::to_json(&message);
        let request = (*self.request != Request::default()).then(|| wire::to_json(&*self.request));
        live.check_room_for_input(message.len() + request.as_ref().map_or(0, Vec::len))?;
        let end = live.stage(&Record::Message { resumable }, &message);
        Ok(request.map_or(end, |request| live.stage(&Record::Request, &request)))
    }

    /// The message, its receipt and its webhook are stored together. The webhook hears from `from` on.
    fn commit(&self, live: &Live, from: usize) -> Result<()> {
        // The platform may repeat a blocking send for as long as its turn runs.
        let outlasts_run = self.engine.hosted.limits.run_time.saturating_mul(2);
        let kept = self.duplicate_window.unwrap_or_default().max(outlasts_run);
        let receipt = self.receipt(Some(live.id.clone()), kept);
        live.attribute_to(&self.line);
        live.has_webhooks.set(live.has_webhooks.get() || self.webhook.is_some());
        live.commit_with(|writer| {
            if let Some(config) = &self.webhook {
                writer.put_config(
                    &live.id,
                    &self.webhook_id(),
                    config,
                    self.webhook_version,
                    from,
                )?;
            }
            writer.put_receipt(&receipt)
        })
    }

    fn webhook_id(&self) -> Id {
        self.webhook.as_ref().and_then(|config| config.id.as_ref()).unwrap_or(&self.nonce).clone()
    }

    fn receipt(&self, task: Option<Id>, kept: Duration) -> Receipt {
        let (key, nonce) = (self.receipt_key.clone(), self.nonce.clone());
        let received = self.engine.platform.now();
        Receipt { key, task, nonce, received, expires: received + millis(kept) }
    }
}

impl Live {
    fn check_room_for_input(&self, bytes: usize) -> Result<()> {
        if self.has_room_for(bytes) {
            return Ok(());
        }
        let limit = self.engine.hosted.limits.task_bytes;
        Err(Error::new(
            ErrorKind::TooLarge,
            format!("This would take the task past its limit of {limit} bytes"),
        ))
    }

    /// Ends the task's pause, for the input that was just staged.
    fn stage_next_turn(&self) {
        self.stage(&Record::Turn(Some(self.state())), &[]);
        self.stage_status(TaskState::Working, &[], false);
    }
}

impl Engine {
    /// Continues a paused task on the application's word, with no message.
    pub(super) fn resume(self: &Rc<Self>, id: &Id, data: &[u8]) -> Result<()> {
        let live = self.task(id)?;
        if !live.state().is_paused() {
            let message = format!("Task {id} is in {}, not paused", live.state());
            return Err(Error::new(ErrorKind::UnsupportedOperation, message));
        }
        live.check_room_for_input(data.len())?;
        live.stage(&Record::Resume, data);
        live.stage_next_turn();
        live.commit()?;
        Run::start(&live, self.running.take_regardless(""));
        Ok(())
    }

    pub(super) fn out_of_time(&self) -> Failure {
        let seconds = self.hosted.limits.run_time.as_secs();
        Failure::public(format!("The agent ran past its time limit of {seconds} seconds."))
    }
}
