use crate::codec::Codec;
use crate::credentials::{Authority, check_header, describe_wants};
use crate::discovery::Found;
use crate::exchange::{self, Events, REPLY_TIMEOUT};
use crate::retry::Backoff;
use crate::signature::Signature;
use crate::{Binding, Builder, Error, Outgoing, Transport, Updates, dispatch, interface};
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

    /// Sends a message, and by default waits until the task finishes or pauses.
    ///
    /// After a broken connection it is sent again only if the card promises to run it once.
    pub async fn send(&self, message: impl Into<Outgoing>) -> Result<SendMessageResponse, Error> {
        self.send_request(message.into().into_request(&*self.settings.transport)).await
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

    pub(crate) async fn open_stream(&self, call: Call) -> Result<Events, Error> {
        let call = self.addressed(call);
        let open = || async {
            Events::open(&self.settings, self.agent.codec, self.request(&call).await?).await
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
        let extensions = &self.card().capabilities.extensions;
        let safe_to_repeat = extensions.iter().any(|known| known.uri == DUPLICATE_DETECTION)
            && call.as_send().is_some_and(|send| send.message.message_id.is_uuid());
        let mut backoff = Backoff::default();
        let failure = loop {
            match attempt().await {
                Ok(answer) => return Ok(answer),
                Err(cause) if safe_to_repeat && cause.is_transient() => {
                    if let Err(last) = backoff.after(&self.settings, cause).await {
                        break last;
                    }
                }
                Err(cause) => break cause,
            }
        };
        Err(match failure {
            Error::Network(cause) => Error::OutcomeUnknown(cause),
            other => other,
        })
    }

    async fn call<T: Reply>(&self, call: Call) -> Result<T, Error> {
        let operation = call.operation();
        let (status, body) = self.reply_to(call).await?;
        let reply = self.agent.codec.read_reply(operation, status, &body);
        reply.map_err(|error| Error::agent(error, status))
    }

    /// Not generic, so that the download has this future once, and not for each type of reply.
    async fn reply_to(&self, call: Call) -> Result<(u16, Vec<u8>), Error> {
        let fetch = async {
            let response = self.request(&self.addressed(call)).await?;
            Ok((response.status, exchange::read_body(&self.settings, response).await?))
        };
        exchange::timed(&self.settings, REPLY_TIMEOUT, fetch).await
    }

    fn addressed(&self, mut call: Call) -> Call {
        if let Some(tenant) = &self.interface().tenant {
            call.set_tenant(Some(tenant.clone()));
        }
        call
    }

    async fn exchange<T: Reply>(&self, call: &Call) -> Result<T, Error> {
        let response = self.request(call).await?;
        exchange::read(&self.settings, self.agent.codec, call.operation(), response).await
    }

    async fn request(&self, call: &Call) -> Result<Response, Error> {
        let Agent { authority, interface, codec, last_request_id, .. } = &*self.agent;
        last_request_id.set(last_request_id.get().wrapping_add(1));
        let mut request =
            codec.encode(&interface.url, call, last_request_id.get()).map_err(Error::Input)?;
        if !self.settings.extensions.is_empty() {
            let (name, uris) = (codec.extensions_header(), self.settings.extensions.join(", "));
            check_header(name, &uris)?;
            request.headers.set(name, uris);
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
        Err(Error::Agent { error, status: 401, wants: Some(describe_wants(self.card())) })
    }
}
