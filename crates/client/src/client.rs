//! Rust's face of a connection: the same operations, with typed values.

use crate::connection::Connection;
use crate::follower::Follower;
use crate::signature::Signature;
use crate::{Builder, Error, Notice, Outgoing, Transport, Updates};
use a2a_edge_core::wire::form::Typed;
use a2a_edge_core::wire::{Call, Model, Native, Node, TreeCall};
use a2a_edge_core::*;
use std::{cell::OnceCell, rc::Rc, time::Duration};

/// A connection to one agent. Clones share it.
#[derive(Clone)]
pub struct Client {
    connection: Connection,
    /// Made on first use, so that a Worker that only delegates has no code to make them.
    card: Rc<OnceCell<AgentCard>>,
    interface: Rc<OnceCell<AgentInterface>>,
}

impl Client {
    /// Connects over `fetch` with the default settings.
    #[cfg(target_arch = "wasm32")]
    pub async fn connect(url: &str) -> Result<Self, Error> {
        Self::builder(crate::fetch::FetchTransport::new()).connect(url).await
    }

    /// Settings for a client that uses `transport`.
    pub fn builder(transport: impl Transport + 'static) -> Builder {
        Builder::new(Rc::new(transport), &Native)
    }

    pub(crate) fn new(connection: Connection, card: Option<AgentCard>) -> Self {
        let card = Rc::new(card.map(OnceCell::from).unwrap_or_default());
        Self { connection, card, interface: Rc::default() }
    }

    /// The agent's card, in 1.0 form.
    pub fn card(&self) -> &AgentCard {
        self.card.get_or_init(|| {
            typed(self.connection.card().0).unwrap_or_else(|| {
                AgentCard::new(self.name(), "", "", [], AgentCapabilities::new(), [], [], [])
            })
        })
    }

    /// The name on its card.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        let card = self.connection.card();
        at!(card.name).text()
    }

    /// Whether its card lists this extension.
    #[doc(hidden)]
    pub fn declares(&self, uri: &str) -> bool {
        self.connection.declares(uri)
    }

    /// The card as it was served, before the client read it.
    pub fn card_json(&self) -> &[u8] {
        self.connection.card_json()
    }

    /// Where the card was found.
    pub fn card_url(&self) -> &str {
        self.connection.card_url()
    }

    /// What the [check](Builder::verify) of the card found.
    pub fn signature(&self) -> &Signature {
        self.connection.signature()
    }

    /// The interface in use, with its URL made absolute.
    pub fn interface(&self) -> &AgentInterface {
        let chosen = || typed(self.connection.interface().0);
        self.interface.get_or_init(|| chosen().unwrap_or_else(|| AgentInterface::new("", "", "")))
    }

    /// The same connection with another [timeout](Builder::timeout).
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        self.with(|connection| connection.set_timeout(timeout))
    }

    /// The same connection with another number of [retries](Builder::retries).
    #[must_use]
    pub fn with_retries(&self, retries: u32) -> Self {
        self.with(|connection| connection.set_retries(retries))
    }

    /// The same connection, whose notices also go to `hook`.
    #[must_use]
    pub fn with_notices(&self, hook: impl Fn(&Notice) + 'static) -> Self {
        self.with(|connection| connection.add_notices(hook))
    }

    fn with(&self, change: impl FnOnce(&mut Connection)) -> Self {
        let mut client = self.clone();
        change(&mut client.connection);
        client
    }

    /// Sends a message, and by default waits until the task finishes or pauses.
    ///
    /// After a broken connection it is sent again only if the card promises to run it once.
    pub async fn send(&self, message: impl Into<Outgoing>) -> Result<SendMessageResponse, Error> {
        let call = tree(Call::SendMessage(self.request(message.into())))?;
        let answer = self.connection.send(call).await?.into_answer();
        let misfit = || {
            a2a_edge_core::Error::new(ErrorKind::Internal, "The client could not read the answer")
        };
        answer.ok_or_else(|| Error::Input(misfit()))
    }

    /// Sends a message, and gives its task as soon as there is one. A Worker that sends in no
    /// other way links none of the code that follows a task.
    #[doc(hidden)]
    pub async fn start(&self, message: Outgoing) -> Result<Option<Task>, Error> {
        let call = tree(Call::SendMessage(self.request(message.return_immediately())))?;
        let first = self.connection.open(call, None).await?.take_first()?;
        Ok(first.event.into_answer().and_then(SendMessageResponse::into_task))
    }

    /// Sends a message and follows the task until it finishes or pauses.
    pub fn stream(&self, message: impl Into<Outgoing>) -> Updates {
        Updates(match tree(Call::SendStreamingMessage(self.request(message.into()))) {
            Ok(call) => self.connection.stream(call),
            Err(error) => Follower::of_failure(&self.connection, error.into()),
        })
    }

    /// Follows a task from its present state. A paused task is watched until it moves on, and a
    /// finished one gives its one snapshot.
    pub fn subscribe(&self, id: impl Into<Id>) -> Updates {
        Updates(self.connection.subscribe(&id.into()))
    }

    /// Gets a task with all its history.
    pub async fn get_task(&self, id: impl Into<Id>) -> Result<Task, Error> {
        self.get_task_with(GetTaskRequest::new(id)).await
    }

    /// Gets a task, with the request's other fields.
    pub async fn get_task_with(&self, request: GetTaskRequest) -> Result<Task, Error> {
        let mut call = tree(Call::GetTask(request))?;
        let reply = self.connection.fetch(&mut call).await?;
        Ok(self.connection.read_task::<Typed>(&call, &reply)?.0)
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

    fn request(&self, message: Outgoing) -> SendMessageRequest {
        message.into_request(&*self.connection.settings.transport)
    }

    async fn call<T: Model>(&self, call: Call) -> Result<T, Error> {
        let operation = call.operation();
        let reply = self.connection.fetch(&mut tree(call)?).await?;
        Ok(self.connection.read::<Typed, T>(operation, &reply)?.0)
    }
}

fn tree(call: Call) -> Result<TreeCall, Error> {
    TreeCall::from_typed(&call).map_err(Error::Input)
}

/// The normaliser's output always fits its type. What stands for `None` stands where a panic would.
fn typed<T: Model>(normal: &Node) -> Option<T> {
    T::from_normal(normal.clone())
}
