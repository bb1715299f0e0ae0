//! From a command to the engine.

use crate::base::memory::{self, Reservation};
use crate::base::platform::ObjectPlatform;
use crate::base::shard::ObjectKey;
use crate::command::{Action, Command, Responder, files::bad_link, read_params};
use crate::engine::webhooks::{self, Form};
use crate::engine::{
    Engine, Services, WATCHDOG_MILLIS, conversation, delete, gate, outbox, rate, read, sweep::sweep,
};
use crate::host::Host;
use crate::log::Detail;
use crate::settings::{Counted, Limits};
use crate::store::{Result, Store};
use a2a_edge_core::http::Response;
use a2a_edge_core::wire::{self, Call, Operation, Version, v0_3};
use a2a_edge_core::{Error, ErrorKind, Metadata};
use serde_json::json;
use std::{cell::OnceCell, rc::Rc, time::Duration};

/// What a command takes besides its own bytes.
const COMMAND_BYTES: usize = 12 << 10;
const DAY_MILLIS: i64 = 86_400_000;

/// The logic of one Durable Object, as a plain struct that a Rust or a JavaScript class can wrap.
pub struct Object {
    host: Host,
    platform: Rc<dyn ObjectPlatform>,
    engine: OnceCell<Rc<Engine>>,
}

impl Object {
    /// Touches no storage, since a constructor's failure cannot be handled.
    pub fn new(host: Host, platform: Rc<dyn ObjectPlatform>) -> Self {
        Self { host, platform, engine: OnceCell::new() }
    }

    /// Answers a command from the front, or from another shard.
    pub async fn handle(&self, mut bytes: Vec<u8>) -> Response {
        let (command, params) = match Command::decode(&bytes) {
            Ok((command, params)) => (command, params.len()),
            Err(error) => return Responder::internal().error(&error),
        };
        bytes.drain(..bytes.len() - params);
        let answer = self.answer(&command, bytes).await;
        let error = answer.as_ref().err().map(Error::kind);
        let response = answer.unwrap_or_else(|error| command.responder.error(&error));
        command.line.write_answer(&*self.platform, response.status, error);
        response
    }

    async fn answer(&self, command: &Command, params: Vec<u8>) -> Result<Response> {
        // Whoever knows only an object's name must not decide whose it is.
        let engine = match command.action.is_by_name() {
            true => self
                .engine(None)?
                .filter(|it| it.key.agent == command.object.agent)
                .ok_or_else(bad_link)?,
            false => self.engine(Some(&command.object))?.ok_or_else(not_served)?,
        };
        let name = match &command.action {
            Action::Call(name) => name,
            _ => return manage(engine, command, params.trim_ascii()).await,
        };
        let operation = Operation::from_name(name).ok_or_else(not_served)?;
        let memory = self.hold(operation, params.len()).await?;
        if matches!(operation, Operation::SendMessage | Operation::SendStreamingMessage) {
            return gate::send(engine, command, (params, memory), operation.streams()).await;
        }
        call_engine(engine, command, Call::from_json(operation, &params)?).await
    }

    /// A large command is here already, so it cannot wait. A cancel frees memory, and needs none.
    async fn hold(&self, operation: Operation, bytes: usize) -> Result<Reservation> {
        let mut held = self.platform.memory().empty();
        if bytes > memory::SMALL_BYTES {
            let fits = held.try_set(COMMAND_BYTES + bytes, self.platform.now());
            return if fits { Ok(held) } else { Err(memory::exhausted()) };
        }
        if operation != Operation::CancelTask {
            held.resize(COMMAND_BYTES + bytes, &*self.platform).await?;
        }
        Ok(held)
    }

    /// Handles the alarm, and sets the next.
    pub fn alarm(&self) {
        let was_open = self.engine.get().is_some();
        match self.engine(None) {
            Ok(Some(engine)) if was_open => sweep(engine),
            Ok(_) => {}
            Err(error) => {
                let is_unmounted = error.kind() == ErrorKind::UnsupportedOperation;
                let delay = if is_unmounted { DAY_MILLIS } else { WATCHDOG_MILLIS };
                self.platform.database().set_alarm(Some(self.platform.now() + delay));
            }
        }
    }

    /// How long a piece of a response may go unread before its reader is dropped.
    pub fn stall_limit(&self) -> Duration {
        self.engine
            .get()
            .map_or(Limits::default().stalled_stream, |it| it.settings.limits.stalled_stream)
    }

    /// Opens the engine at first use, and recovers what an earlier instance left unfinished.
    fn engine(&self, named: Option<&ObjectKey>) -> Result<Option<&Rc<Engine>>> {
        if let Some(engine) = self.engine.get() {
            return Ok(Some(engine));
        }
        let (store, owner) = Store::open(self.platform.clone())?;
        let Some(key) = owner.or_else(|| named.cloned()) else { return Ok(None) };
        // Its tasks are kept: the agent may only be missing from one deploy.
        let hosted = self.host.agent(&key.agent).cloned().ok_or_else(|| {
            self.platform.log(json!({ "event": "agent_not_mounted", "agent": key.agent }));
            not_served()
        })?;
        let (settings, runner, platform) =
            (hosted.settings.clone(), hosted.agent.clone(), self.platform.clone());
        let (sinks, files) = (hosted.sinks.clone(), hosted.files.map(|(_, desk)| desk));
        let services = Services { webhook_forms: webhook_form, sinks, files };
        let engine = Engine::new(key, settings, runner, services, platform, store);
        outbox::reconcile(&engine)?;
        let engine = self.engine.get_or_init(|| Rc::new(engine));
        sweep(engine);
        Ok(Some(engine))
    }
}

fn not_served() -> Error {
    Error::new(ErrorKind::UnsupportedOperation, "This version of the agent does not serve that")
}

/// A webhook that was registered in 0.3 gets the whole task, in that version's form.
fn webhook_form(version: Version) -> Form {
    match version {
        Version::V0_3 => {
            Form { media_type: wire::JSON, whole_task: Some(v0_3::write_notification) }
        }
        _ => Form { media_type: wire::A2A_JSON, whole_task: None },
    }
}

async fn call_engine(engine: &Rc<Engine>, command: &Command, call: Call) -> Result<Response> {
    let responder = &command.responder;
    match call {
        Call::SubscribeToTask(request) => read::subscribe(engine, command, &request.id).await,
        Call::ListTasks(request) => read::list_tasks(engine, responder, &request),
        Call::GetTask(request) => {
            let detail = Detail::with_history(request.history_length);
            read::get_task(engine, responder, &request.id, detail)
        }
        Call::CancelTask(request) => {
            gate::cancel(engine, command, &request.id)?;
            read::get_task(engine, responder, &request.id, Detail::ALL)
        }
        Call::CreateTaskPushNotificationConfig(config) => {
            let created =
                webhooks::create_config(engine, config, command.protocol, &command.nonce)?;
            Ok(responder.result(&created))
        }
        Call::GetTaskPushNotificationConfig(request) => {
            Ok(responder.result(&webhooks::get_config(engine, &request)?))
        }
        Call::ListTaskPushNotificationConfigs(request) => {
            Ok(responder.result(&webhooks::list_configs(engine, &request)?))
        }
        Call::DeleteTaskPushNotificationConfig(request) => {
            webhooks::delete_config(engine, &request)?;
            Ok(responder.result(&Metadata::new()))
        }
        _ => Err(not_served()),
    }
}

async fn manage(engine: &Rc<Engine>, command: &Command, params: &[u8]) -> Result<Response> {
    let responder = &command.responder;
    let count = |what, is_counted| {
        Ok(responder.result(&rate::count_call(engine, command, what, is_counted)?))
    };
    match &command.action {
        Action::FindContext(context) if read::has_context(engine, context)? => Ok(()),
        Action::FindContext(_) => {
            Err(Error::new(ErrorKind::TaskNotFound, "The context is not here"))
        }
        Action::Resume(task) => gate::resume(engine, command, (task, None), params),
        Action::Approve { task, turn } => {
            gate::resume(engine, command, (task, Some(*turn)), params)
        }
        Action::Event { task, name, id } => {
            gate::send_event(engine, command, (task, name, id.as_deref()), params)
        }
        Action::Count { is_message: true } => return count(Counted::Message, true),
        Action::Count { is_message: false } => return count(Counted::Call, true),
        Action::CountAuthentication { has_failed } => {
            return count(Counted::FailedAuthentication, *has_failed);
        }
        Action::Internals(task) => return Ok(responder.result(&read::internals(engine, task)?)),
        Action::Export => return read::export(engine, responder),
        Action::Conversation => {
            return conversation::answer(engine, command, &read_params(params)?);
        }
        Action::File | Action::OpenLink(_) => {
            return (engine.files.ok_or_else(not_served)?.answer)(engine, command, params);
        }
        Action::Redeem(ticket) => {
            return Ok(responder.result(&conversation::redeem(engine, ticket)?));
        }
        Action::DeleteTask(task) => delete::task(engine, command, task),
        Action::DeleteAll => return Ok(responder.result(&delete::everything(engine).await?)),
        Action::Call(_) => Err(not_served()),
    }?;
    Ok(responder.result(&Metadata::new()))
}
