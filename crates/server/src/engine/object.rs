use super::{Engine, WATCHDOG_MILLIS};
use crate::command::{Action, Command};
use crate::log::Detail;
use crate::platform::ObjectPlatform;
use crate::respond::Responder;
use crate::shard::ObjectKey;
use crate::store::{Result, Store};
use crate::{Host, Limits};
use a2a_edge_core::http::Response;
use a2a_edge_core::wire::{Call, Operation};
use a2a_edge_core::{Error, ErrorKind, Metadata};
use serde_json::json;
use std::{cell::OnceCell, rc::Rc, time::Duration};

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
    pub async fn handle(&self, bytes: Vec<u8>) -> Response {
        let (command, params) = match Command::decode(&bytes) {
            Ok(decoded) => decoded,
            Err(error) => return Responder::internal().error(&error),
        };
        let answer = match (self.engine(Some(&command.object)), &command.action) {
            (Ok(Some(engine)), Action::Call(name)) => {
                let call =
                    Operation::from_name(name).map(|operation| Call::from_json(operation, params));
                // A blocking send lasts as long as its task, and the bytes can be large.
                drop(bytes);
                async { call_engine(engine, &command, call.ok_or_else(not_served)??).await }.await
            }
            (Ok(Some(engine)), _) => manage(engine, &command, params),
            (Ok(None), _) => Err(not_served()),
            (Err(error), _) => Err(error),
        };
        let error = answer.as_ref().err().map(Error::kind);
        let response = answer.unwrap_or_else(|error| command.responder.error(&error));
        command.line.write_answer(&*self.platform, response.status, error);
        response
    }

    /// Handles the alarm, and sets the next.
    pub fn alarm(&self) {
        let was_open = self.engine.get().is_some();
        match self.engine(None) {
            Ok(Some(engine)) if was_open => engine.sweep(),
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
            .map_or(Limits::default().stalled_stream, |it| it.hosted.limits.stalled_stream)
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
        let engine = self
            .engine
            .get_or_init(|| Rc::new(Engine::new(key, hosted, self.platform.clone(), store)));
        engine.sweep();
        Ok(Some(engine))
    }
}

fn not_served() -> Error {
    Error::new(ErrorKind::UnsupportedOperation, "This version of the agent does not serve that")
}

async fn call_engine(engine: &Rc<Engine>, command: &Command, call: Call) -> Result<Response> {
    let responder = &command.responder;
    match call {
        Call::SendMessage(request) => engine.send(command, request, false).await,
        Call::SendStreamingMessage(request) => engine.send(command, request, true).await,
        Call::SubscribeToTask(request) => engine.subscribe(command, &request.id),
        Call::ListTasks(request) => engine.list_tasks(responder, &request),
        Call::GetTask(request) => {
            engine.get_task(responder, &request.id, Detail::with_history(request.history_length))
        }
        Call::CancelTask(request) => {
            engine.cancel(&request.id, &command.line)?;
            engine.get_task(responder, &request.id, Detail::ALL)
        }
        Call::CreateTaskPushNotificationConfig(config) => {
            Ok(responder.result(&engine.create_config(config, command.protocol, &command.nonce)?))
        }
        Call::GetTaskPushNotificationConfig(request) => {
            Ok(responder.result(&engine.get_config(&request)?))
        }
        Call::ListTaskPushNotificationConfigs(request) => {
            Ok(responder.result(&engine.list_configs(&request)?))
        }
        Call::DeleteTaskPushNotificationConfig(request) => {
            engine.delete_config(&request)?;
            Ok(responder.result(&Metadata::new()))
        }
        _ => Err(not_served()),
    }
}

fn manage(engine: &Rc<Engine>, command: &Command, params: &[u8]) -> Result<Response> {
    match &command.action {
        Action::FindContext(context) if engine.has_context(context)? => Ok(()),
        Action::FindContext(_) => {
            Err(Error::new(ErrorKind::TaskNotFound, "The context is not here"))
        }
        Action::Resume(task) => engine.resume(task, params.trim_ascii()),
        Action::Approve { task, turn } => engine.approve(task, *turn, params.trim_ascii()),
        Action::Count { is_message } => {
            return Ok(command
                .responder
                .result(&engine.count_call(&command.address, *is_message)?));
        }
        Action::DeleteTask(task) => engine.delete_task(task),
        Action::DeleteAll => engine.delete_all(),
        Action::Call(_) => Err(not_served()),
    }?;
    Ok(command.responder.result(&Metadata::new()))
}
