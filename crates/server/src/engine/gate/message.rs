//! Taking a message in: as a repeat, a direct reply, a new task or a later turn.

use super::capacity::{self, Gate, RUN_BYTES};
use super::{Cargo, RunPermit, check_quota, explain, form, outcome_cargo, pass, reply};
use crate::base::memory::Reservation;
use crate::base::platform::millis;
use crate::base::{Failure, shard};
use crate::command::{Command, Cut, MessageText, RequestDetails, SendText, audit::Line};
use crate::engine::read::{self, Admitted, Subscriber};
use crate::engine::{Arrival, Engine, Output, TaskWriter, conversation, files, task, webhooks};
use crate::lifecycle::{Cause, Input};
use crate::log::{Cost, Detail, Reader, Record};
use crate::store::{Receipt, Result};
use a2a_edge_core::http::{self, Response};
use a2a_edge_core::wire::{self, Version};
use a2a_edge_core::{Error, ErrorKind, Id, SendMessageConfiguration, TaskPushNotificationConfig};
use serde_json::value::RawValue;
use std::{rc::Rc, time::Duration};

/// A message, with all that came with it.
struct Admission {
    engine: Rc<Engine>,
    message: Rc<String>,
    request: Option<Rc<String>>,
    task: Option<Id>,
    context: Option<Id>,
    answers: Option<Id>,
    unless_asked: Option<String>,
    cut: Option<Cut>,
    webhook: Option<(Id, TaskPushNotificationConfig, Version)>,
    cost: Cost,
    receipt_key: Id,
    duplicate_window: Option<Duration>,
    nonce: Id,
    line: Line,
}

/// SendMessage and SendStreamingMessage, which differ only in how they read the task afterwards.
/// `memory` covers `params`, and goes on to the run.
pub(crate) async fn send(
    engine: &Rc<Engine>,
    command: &Command,
    (params, mut memory): (Vec<u8>, Reservation),
    streams: bool,
) -> Result<Response> {
    let (mut admission, configuration) = Admission::read(engine, command, params)?;
    let waits = streams || !configuration.return_immediately;
    // Taken first, so that a refusal stores nothing.
    let subscriber = if waits { Some(Subscriber::admit(engine, command).await?) } else { None };
    let key = admission.receipt_key.clone();
    let guard = engine.gate.receipts.lock(&key).await;
    let admitted = match admission.earlier_answer().await? {
        Some(answer) => {
            drop((admission, memory));
            answer
        }
        None => {
            let texts = admission.request.iter().chain([&admission.message]);
            let weight = texts.map(|json| engine.runner.weigh(json.as_bytes())).sum();
            admission.cost.bytes = capacity::is_heavy(weight).then_some(weight);
            // With room for the ids that are added to the message.
            memory.resize(RUN_BYTES + weight + 512, &*engine.platform).await?;
            Rc::new(admission).admit(memory).await?
        }
    };
    drop(guard);
    let detail = Detail::with_history(configuration.history_length);
    read::answer_send(engine, &command.responder, admitted, subscriber, (streams, detail)).await
}

impl Admission {
    fn read(
        engine: &Rc<Engine>,
        command: &Command,
        params: Vec<u8>,
    ) -> Result<(Self, SendMessageConfiguration)> {
        let send = SendText::read(&params)?;
        let message = MessageText::read(send.message.get())?;
        let mut configuration = send.configuration.unwrap_or_default();
        let request = RequestDetails {
            accepted_output_modes: std::mem::take(&mut configuration.accepted_output_modes),
            metadata: send.metadata.map(RawValue::to_owned),
            context: command.context.clone(),
        };
        let request =
            (!request.is_blank()).then(|| serde_json::to_string(&request).unwrap_or_default());
        let webhook = configuration.task_push_notification_config.take().map(|config| {
            (config.id.clone().unwrap_or_else(|| command.nonce.clone()), config, command.protocol)
        });
        let window = engine.settings.duplicate_window(&engine.key.caller, &message.message_id);
        let admission = Self {
            engine: engine.clone(),
            message: Rc::new(send.message.get().into()),
            request: request.map(Rc::new),
            answers: message.question()?,
            unless_asked: command.unless_asked.clone(),
            cut: message.cut()?,
            task: message.task_id,
            context: message.context_id,
            webhook,
            cost: Cost { sender: Gate::sender(engine, &command.address), bytes: None },
            // Without duplicate detection, only the platform's own repeat of this command is recognised.
            receipt_key: match window {
                Some(_) => receipt_key(send.message.get().as_bytes()),
                None => receipt_key(&wire::to_json(&command.nonce)),
            },
            duplicate_window: window,
            nonce: command.nonce.clone(),
            line: command.line.clone(),
        };
        Ok((admission, configuration))
    }

    async fn earlier_answer(&self) -> Result<Option<Admitted>> {
        let (engine, window) = (&self.engine, millis(self.duplicate_window.unwrap_or_default()));
        let receipt = engine.store.receipt(&self.receipt_key)?.filter(|receipt| {
            receipt.nonce == self.nonce || engine.platform.now() < receipt.received + window
        });
        let Some(receipt) = receipt else { return Ok(None) };
        let Some(task) = receipt.task else {
            let mut reader = Reader::open(engine.store.clone(), receipt.key)?;
            let reply = reader.entry(0)?.payload;
            let _room = crate::base::memory::reserve(&*engine.platform, reply.len()).await?;
            return Ok(Some(Admitted::Reply(reader.read(&reply)?)));
        };
        match TaskWriter::open(engine, &task) {
            Ok(task) => Ok(Some(Admitted::Task(task.clone(), task.end()))),
            Err(deleted) if deleted.kind() == ErrorKind::TaskNotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    async fn admit(self: Rc<Self>, memory: Reservation) -> Result<Admitted> {
        let engine = &self.engine;
        let permit = engine.gate.permit(&self.cost.sender, memory);
        if let Some(id) = &self.task {
            let task = TaskWriter::open(engine, id)?;
            if self.context.as_ref().is_some_and(|context| *context != task.context) {
                let problem = "is not the context of message.taskId";
                return Err(Error::invalid_params("message.contextId", problem));
            }
            if let Some((config, ..)) = &self.webhook {
                webhooks::check_room(engine, id, config)?;
            }
            let is_asked = form::check_answer(&task, &self.message, self.answers.as_ref())?;
            if let Some(refusal) = self.unless_asked.as_ref().filter(|_| !is_asked) {
                return Err(Error::new(ErrorKind::ContentTypeNotSupported, refusal));
            }
            let (input, state) = (Input::Message { answers: self.answers.clone() }, task.state());
            self.store(&task, &input, Cargo { permit: Some(permit), ..Cargo::default() })?;
            if task.state() == state {
                task.tell_watchers();
            }
            return Ok(Admitted::Task(task.clone(), task.end()));
        }
        check_quota(engine)?;
        let new_context = || shard::new_context_id(engine.key.shard, engine.platform.random());
        let (permit, context) = (permit?, self.context.clone().unwrap_or_else(new_context));
        self.cut.iter().try_for_each(|cut| conversation::supersede(engine, &context, cut))?;
        let id = shard::new_task_id(engine.key.shard, engine.platform.random());
        let admitted = match self.ask_for_reply((&id, &context), &permit).await {
            Ok(Some(output)) => self.store_reply(output, &context),
            Ok(None) => return self.create_task((id, context), Ok(permit)),
            Err(failure) => self.create_task((id, context), Err(failure)),
        };
        permit.release();
        admitted
    }

    async fn ask_for_reply(
        self: &Rc<Self>,
        (id, context): (&Id, &Id),
        permit: &Rc<RunPermit>,
    ) -> crate::base::Result<Option<Output>> {
        let (engine, limits) = (&self.engine, &self.engine.settings.limits);
        let scope = engine.platform.run_scope();
        let arrival = Arrival {
            engine: engine.clone(),
            scope: scope.clone(),
            permit: permit.clone(),
            context_id: context.clone(),
            task_id: id.clone(),
            message: self.message.clone(),
            request: self.request.clone(),
            resumed_with: None,
        };
        let (admission, ids) = (self.clone(), (id.clone(), context.clone()));
        let on_panic =
            Rc::new(move |failure| drop(admission.create_task(ids.clone(), Err(failure))));
        let mut reply = std::pin::pin!(task::guard(on_panic, engine.runner.clone().reply(arrival)));
        let renewing = async {
            loop {
                match http::within(&*engine.platform, Duration::from_secs(30), &mut reply).await {
                    Some(reply) => return reply,
                    None => permit.renew(),
                }
            }
        };
        let reply = http::within(&*engine.platform, limits.run_time, renewing).await;
        scope.abort();
        let reply =
            reply.unwrap_or_else(|| Err(Failure::public(explain(Cause::OutOfTime, limits))))?;
        if let Some(reply) = &reply {
            Output::check_reply_size(reply.size(), limits)?;
            reply.check(limits)?;
        }
        Ok(reply)
    }

    fn store_reply(&self, output: Output, context: &Id) -> Result<Admitted> {
        let engine = &self.engine;
        let reply = output.into_message(&*engine.platform, context, None);
        let receipt = self.duplicate_window.map(|window| self.receipt(None, window));
        reply::store(engine, context, (&self.message, &reply), receipt)?;
        Ok(Admitted::Reply(reply))
    }

    /// A failure of `reply` makes a failed task, so that it is reported as one of `run` would be.
    fn create_task(
        &self,
        (id, context): (Id, Id),
        start: crate::base::Result<Rc<RunPermit>>,
    ) -> Result<Admitted> {
        let engine = &self.engine;
        let task =
            TaskWriter::create(engine, id, context, MessageText::title(self.message.as_bytes()));
        let (input, cargo) = match start {
            Ok(permit) => (
                Input::Message { answers: None },
                Cargo { permit: Some(Ok(permit)), ..Cargo::default() },
            ),
            Err(failure) => (Input::FailedMessage, outcome_cargo(&task, Err(failure)).1),
        };
        // Even a task that is born finished needs the alarm, to expire.
        engine.alarm.arm_watchdog();
        let opening = self.store(&task, &input, cargo)?;
        Ok(Admitted::Task(task, opening))
    }

    /// The message, its receipt and its webhook are stored together.
    fn store(&self, task: &Rc<TaskWriter>, input: &Input, cargo: Cargo) -> Result<usize> {
        let mut message = MessageText::read(&self.message)?;
        (message.task_id, message.context_id) = (Some(task.id.clone()), Some(task.context.clone()));
        let message = message.write();
        let resumable = self.engine.runner.resumable(str::from_utf8(&message).unwrap_or_default());
        let mut records = vec![(Record::Message { resumable }, message.as_slice())];
        records.extend(self.request.as_ref().map(|json| (Record::Request, json.as_bytes())));
        if self.cost != Cost::default() {
            records.push((Record::Cost(self.cost.clone()), &[]));
        }
        // The platform may repeat a blocking send for as long as its turn runs.
        let outlasts_run = self.engine.settings.limits.run_time.saturating_mul(2);
        let kept = self.duplicate_window.unwrap_or_default().max(outlasts_run);
        let receipt = Some(self.receipt(Some(task.id.clone()), kept));
        let webhook = self.webhook.as_ref().map(|(id, config, version)| (id, config, *version));
        let scope = self.engine.settings.scope(&self.engine.key.caller, task.ids());
        let files = files::used_by(&self.engine, &self.message, scope)?;
        task.attribute_to(&self.line);
        pass(task, input, Cargo { records, receipt, webhook, files, ..cargo })
    }

    fn receipt(&self, task: Option<Id>, kept: Duration) -> Receipt {
        let (key, nonce) = (self.receipt_key.clone(), self.nonce.clone());
        let received = self.engine.platform.now();
        Receipt { key, task, nonce, received, expires: received + millis(kept) }
    }
}

/// Stored format: were the JSON to change, a message repeated across an upgrade would run twice.
fn receipt_key(json: &[u8]) -> Id {
    Id::joined("r1", format_args!("{:032x}", shard::fingerprint(&[json])))
}

#[cfg(test)]
mod tests {
    use crate::command::MessageText;
    use a2a_edge_core::Message;

    #[test]
    fn the_stored_format_holds() {
        let json = r#"{"messageId":"m","role":"ROLE_USER","parts":[{"text":"é","filename":"f","mediaType":"text/plain","metadata":{"a":1,"b":2}},{"raw":"AP8="}],"contextId":"c","taskId":"t","metadata":{"k":0.5},"extensions":["e"],"referenceTaskIds":["r"]}"#;
        let message: Message = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&message).unwrap(), json);
        assert_eq!(MessageText::read(json).unwrap().write(), json.as_bytes());
        let key = super::receipt_key(json.as_bytes());
        assert_eq!(key.as_str(), "r1-5b55b20bb779617f612fb78c9b5a2f2c");
    }
}
