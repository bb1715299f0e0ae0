use crate::codec::Codec;
use crate::credentials::{Authority, check_header, describe_wants};
use crate::discovery::Found;
use crate::exchange::{self, Events, REPLY_TIMEOUT, Whole};
use crate::retry::Backoff;
use crate::signature::Signature;
use crate::{
    Answer, Binding, Builder, Error, Notice, Outgoing, Transport, Updates, answer, dispatch,
    interface,
};
use a2a_edge_core::http::Response;
use a2a_edge_core::wire::{Call, Reply, Version};
use a2a_edge_core::*;
use std::{cell::Cell, rc::Rc, time::Duration};

const BLOCKING_TIMEOUT: Duration = Duration::from_secs(3600);

/// A connection to one agent. Clones share it.
#[derive(Clone)]
pub struct Client {
    pub(crate) settings: Builder,
    agent: Rc<Agent>,
}

struct Agent {
    found: Found,
    signature: Signature,
    authority: Authority,
    interface: AgentInterface,
    codec: Codec,
    last_request_id: Cell<u32>,
}

impl Client {
    /// Connects over `fetch` with the default settings.
    #[cfg(target_arch = "wasm32")]
    pub async fn connect(url: &str) -> Result<Self, Error> {
        Self::builder(crate::fetch::FetchTransport::new()).connect(url).await
    }

    /// Settings for a client that uses `transport`.
    pub fn builder(transport: impl Transport + 'static) -> Builder {
        Builder::new(Rc::new(transport))
    }

    pub(crate) fn new(
        mut settings: Builder,
        found: Found,
        signature: Signature,
        origin: &str,
    ) -> Result<Self, Error> {
        let authority = Authority::choose(&settings, Some(&found.card))?;
        let (interface, codec) =
            interface::choose(&settings, &authority, &found.card, &found.url, origin)?;
        if let Some(translation) = settings.grpc_web.filter(|_| codec.binding == Binding::GrpcWeb) {
            settings.transport = translation(&settings);
        }
        let agent = Rc::new(Agent {
            found,
            signature,
            authority,
            interface,
            codec,
            last_request_id: Cell::new(0),
        });
        Ok(Self { settings, agent })
    }

    /// The agent's card, in 1.0 form.
    pub fn card(&self) -> &AgentCard {
        &self.agent.found.card
    }

    /// The card as it was served, before the client read it.
    pub fn card_json(&self) -> &[u8] {
        &self.agent.found.json
    }

    /// Where the card was found.
    pub fn card_url(&self) -> &str {
        &self.agent.found.url
    }

    /// What the [check](Builder::verify) of the card found.
    pub fn signature(&self) -> &Signature {
        &self.agent.signature
    }

    /// The interface in use, with its URL made absolute.
    pub fn interface(&self) -> &AgentInterface {
        &self.agent.interface
    }

    /// The same connection with another [timeout](Builder::timeout).
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { settings: self.settings.clone().timeout(timeout), agent: self.agent.clone() }
    }

    /// The same connection with another number of [retries](Builder::retries).
    #[must_use]
    pub fn with_retries(&self, retries: u32) -> Self {
        Self { settings: self.settings.clone().retries(retries), agent: self.agent.clone() }
    }

    /// The same connection, whose notices also go to `hook`.
    #[must_use]
    pub fn with_notices(&self, hook: impl Fn(&Notice) + 'static) -> Self {
        let earlier = self.settings.on_notice.clone();
        let settings = self.settings.clone().on_notice(move |notice| {
            hook(&notice);
            earlier(notice);
        });
        Self { settings, agent: self.agent.clone() }
    }

    /// Sends a message, and by default waits until the task finishes or pauses.
    ///
    /// After a broken connection it is sent again only if the card promises to run it once.
    pub async fn send(&self, message: impl Into<Outgoing>) -> Result<SendMessageResponse, Error> {
        let request = message.into().into_request(&*self.settings.transport);
        let how = request.configuration.as_ref();
        let history_length = how.and_then(|how| how.history_length);
        let blocks = !how.is_some_and(|how| how.return_immediately);
        let send = async {
            match self.send_request(request).await? {
                SendMessageResponse::Task(task) if blocks => {
                    self.see_through(task, history_length).await.map(SendMessageResponse::Task)
                }
                reply => Ok(reply),
            }
        };
        exchange::timed(&self.settings, BLOCKING_TIMEOUT, send).await
    }

    /// Some agents answer a blocking send before the task is done, or without its output.
    async fn see_through(&self, task: Task, history_length: Option<u32>) -> Result<Task, Error> {
        if !task.status.state.is_active() && !answer::may_be_elsewhere(&task) {
            return Ok(task);
        }
        let updates = Updates::of_reply(self.clone(), task.clone());
        let mut task = updates.finish().await?.unwrap_or(task);
        let surplus =
            history_length.map_or(0, |kept| task.history.len().saturating_sub(kept as usize));
        if surplus > 0 {
            // The answer may be in the history that is about to go.
            if task.artifacts.is_empty() {
                task.status.message = Answer::of(&task).message().cloned();
            }
            task.history.drain(..surplus);
        }
        Ok(task)
    }

    /// Sends a message and follows the task until it finishes or pauses.
    pub fn stream(&self, message: impl Into<Outgoing>) -> Updates {
        Updates::of_send(self.clone(), message.into().into_request(&*self.settings.transport))
    }

    /// Follows a task from its present state. A paused task is watched until it moves on, and a
    /// finished one gives its one snapshot.
    pub fn subscribe(&self, id: impl Into<Id>) -> Updates {
        Updates::of_task(self.clone(), id.into())
    }

    /// Gets a task with all its history.
    pub async fn get_task(&self, id: impl Into<Id>) -> Result<Task, Error> {
        self.get_task_with(GetTaskRequest::new(id)).await
    }

    /// Gets a task, with the request's other fields.
    pub async fn get_task_with(&self, request: GetTaskRequest) -> Result<Task, Error> {
        let length = request.history_length;
        let mut task: Task = self.call(Call::GetTask(request)).await?;
        // To agents of 0.3, a length of 0 means all.
        if length == Some(0) && self.speaks_0_3() {
            task.history.clear();
        }
        Ok(task)
    }

    /// Gets a page of the caller's tasks.
    pub async fn list_tasks(&self, request: ListTasksRequest) -> Result<ListTasksResponse, Error> {
        self.call(Call::ListTasks(request)).await
    }

    /// Asks the agent to stop a task.
    pub async fn cancel_task(&self, id: impl Into<Id>) -> Result<Task, Error> {
        self.cancel_task_with(CancelTaskRequest::new(id)).await
    }

    /// Asks the agent to stop a task, with the request's other fields.
    pub async fn cancel_task_with(&self, request: CancelTaskRequest) -> Result<Task, Error> {
        self.call(Call::CancelTask(request)).await
    }

    /// Adds a webhook to the task that `config` names.
    pub async fn create_push_config(
        &self,
        config: TaskPushNotificationConfig,
    ) -> Result<TaskPushNotificationConfig, Error> {
        self.call(Call::CreateTaskPushNotificationConfig(config)).await
    }

    /// Gets one of a task's webhooks.
    pub async fn get_push_config(
        &self,
        request: PushConfigRequest,
    ) -> Result<TaskPushNotificationConfig, Error> {
        self.call(Call::GetTaskPushNotificationConfig(request)).await
    }

    /// Gets a page of a task's webhooks.
    pub async fn list_push_configs(
        &self,
        request: ListTaskPushNotificationConfigsRequest,
    ) -> Result<ListTaskPushNotificationConfigsResponse, Error> {
        self.call(Call::ListTaskPushNotificationConfigs(request)).await
    }

    /// Removes one of a task's webhooks.
    pub async fn delete_push_config(&self, request: PushConfigRequest) -> Result<(), Error> {
        self.call(Call::DeleteTaskPushNotificationConfig(request)).await
    }

    /// Gets the card that the agent shows to authenticated callers.
    pub async fn get_extended_card(&self) -> Result<AgentCard, Error> {
        self.call(Call::GetExtendedAgentCard(GetExtendedAgentCardRequest::new())).await
    }

    pub(crate) fn speaks_0_3(&self) -> bool {
        self.agent.codec.version == Version::V0_3
    }

    pub(crate) fn streams(&self) -> bool {
        self.card().capabilities.streaming == Some(true)
    }

    pub(crate) fn has_cursors(&self) -> bool {
        self.declares(STREAM_CURSORS)
            && !self.speaks_0_3()
            && self.agent.codec.binding != Binding::GrpcWeb
    }

    fn declares(&self, uri: &str) -> bool {
        self.card().capabilities.extensions.iter().any(|extension| extension.uri == uri)
    }

    pub(crate) async fn send_request(
        &self,
        request: SendMessageRequest,
    ) -> Result<SendMessageResponse, Error> {
        let at_once = request.configuration.as_ref().is_some_and(|how| how.return_immediately);
        let call = self.addressed(Call::SendMessage(request));
        let deliver = self.deliver(&call, || self.exchange(&call));
        exchange::timed(
            &self.settings,
            if at_once { REPLY_TIMEOUT } else { BLOCKING_TIMEOUT },
            deliver,
        )
        .await
    }

    pub(crate) async fn open_stream(
        &self,
        call: Call,
        cursor: Option<&str>,
    ) -> Result<Events, Error> {
        let call = self.addressed(call);
        let open = || async {
            let response = self.request(&call, cursor).await?;
            Events::open(&self.settings, self.agent.codec, response, cursor.is_some()).await
        };
        if call.as_send().is_some() {
            // Some agents are silent until their work is done, as in a blocking send.
            exchange::timed(&self.settings, BLOCKING_TIMEOUT, self.deliver(&call, open)).await
        } else {
            exchange::timed(&self.settings, REPLY_TIMEOUT, open()).await
        }
    }

    /// Sends a message at most once, or as often as it takes where the agent detects duplicates.
    async fn deliver<T, Attempt: Future<Output = Result<T, Error>>>(
        &self,
        call: &Call,
        attempt: impl Fn() -> Attempt,
    ) -> Result<T, Error> {
        let safe_to_repeat = self.declares(DUPLICATE_DETECTION)
            && call.as_send().is_some_and(|send| send.message.message_id.is_uuid());
        let mut backoff = Backoff::default();
        let mut may_have_arrived = false;
        let failure = loop {
            let cause = match attempt().await {
                Ok(answer) => {
                    backoff.succeeded(&self.settings);
                    return Ok(answer);
                }
                Err(cause) => cause,
            };
            may_have_arrived |= !matches!(&cause, Error::Network(cause) if cause.is_unsent());
            if !safe_to_repeat || !cause.is_transient() {
                break cause;
            }
            if let Err(last) = backoff.after(&self.settings, cause).await {
                break last;
            }
        };
        Err(match failure {
            Error::Network(cause) if may_have_arrived => Error::OutcomeUnknown(cause),
            other => other,
        })
    }

    async fn call<T: Reply>(&self, call: Call) -> Result<T, Error> {
        let operation = call.operation();
        self.reply_to(call).await?.decode(self.agent.codec, operation)
    }

    /// Not generic, so that the download has this future once, and not for each type of reply.
    async fn reply_to(&self, call: Call) -> Result<Whole, Error> {
        let call = self.addressed(call);
        exchange::timed(&self.settings, REPLY_TIMEOUT, self.fetch(&call)).await
    }

    /// The call as this agent's card wants it.
    fn addressed(&self, mut call: Call) -> Call {
        if let Some(tenant) = &self.interface().tenant {
            call.set_tenant(Some(tenant.clone()));
        }
        if let Call::SendMessage(send) | Call::SendStreamingMessage(send) = &mut call
            && !self.declares(NAMED_QUESTIONS)
        {
            send.message.metadata.remove(NAMED_QUESTIONS);
        }
        call
    }

    async fn exchange<T: Reply>(&self, call: &Call) -> Result<T, Error> {
        self.fetch(call).await?.decode(self.agent.codec, call.operation())
    }

    async fn fetch(&self, call: &Call) -> Result<Whole, Error> {
        Whole::read(&self.settings, self.request(call, None).await?).await
    }

    async fn request(&self, call: &Call, cursor: Option<&str>) -> Result<Response, Error> {
        let Agent { authority, interface, codec, last_request_id, .. } = &*self.agent;
        last_request_id.set(last_request_id.get().wrapping_add(1));
        let mut request =
            codec.encode(&interface.url, call, last_request_id.get()).map_err(Error::Input)?;
        if !self.settings.extensions.is_empty() {
            let (name, uris) = (codec.extensions_header(), self.settings.extensions.join(", "));
            check_header(name, &uris)?;
            request.headers.set(name, uris);
        }
        if let Some(cursor) = cursor {
            request.headers.set("Last-Event-ID", cursor);
        }
        let response = dispatch::send(&self.settings, authority, request).await?;
        if response.status != 401 {
            return Ok(response);
        }
        let body = exchange::read_body(&self.settings, response).await?;
        let error =
            codec.read_reply::<()>(call.operation(), 401, &body).err().unwrap_or_else(|| {
                a2a_edge_core::Error::new(ErrorKind::Unauthenticated, "Not authenticated")
            });
        let wants = Some(describe_wants(self.card()));
        Err(Error::Agent { error, status: 401, wants, retry_after: None })
    }
}
