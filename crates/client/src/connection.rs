//! The operations, written once for typed values and for trees.

use crate::credentials::{Authority, check_header, describe_wants};
use crate::discovery::Found;
use crate::error::Failure;
use crate::exchange::{self, Events, REPLY_TIMEOUT, Whole};
use crate::follower::Follower;
use crate::retry::Backoff;
use crate::signature::Signature;
use crate::{Binding, Builder, Error, Notice, answer, dispatch, interface};
use a2a_edge_core::http::{Response, TransportError};
use a2a_edge_core::wire::form::{Form, Owned, Tree, View};
use a2a_edge_core::wire::{Codec, Event, Operation, TreeCall, Version};
use a2a_edge_core::{AgentCard, AgentInterface, ErrorKind, Id, Task, at, at_mut};
use a2a_edge_core::{DUPLICATE_DETECTION, NAMED_QUESTIONS, STREAM_CURSORS};
use std::{cell::Cell, rc::Rc, time::Duration};

const BLOCKING_TIMEOUT: Duration = Duration::from_secs(3600);

/// What is behind a [`Client`](crate::Client), whose methods of the same names describe these.
#[derive(Clone)]
pub struct Connection {
    pub(crate) settings: Builder,
    agent: Rc<Agent>,
}

struct Agent {
    found: Found,
    signature: Signature,
    authority: Authority,
    interface: Owned<Tree, AgentInterface>,
    codec: Codec,
    last_request_id: Cell<u32>,
}

#[allow(missing_docs)]
impl Connection {
    pub(crate) fn new(
        mut settings: Builder,
        found: Found,
        signature: Signature,
        origin: &str,
    ) -> Result<Self, Failure> {
        let authority = Authority::choose(&settings, Some(found.card.view()))?;
        let (interface, codec) =
            interface::choose(&settings, &authority, found.card.view(), &found.url, origin)?;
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

    pub fn card(&self) -> View<'_, Tree, AgentCard> {
        self.agent.found.card.view()
    }

    pub fn card_json(&self) -> &[u8] {
        &self.agent.found.json
    }

    pub fn card_url(&self) -> &str {
        &self.agent.found.url
    }

    pub fn signature(&self) -> &Signature {
        &self.agent.signature
    }

    pub fn interface(&self) -> View<'_, Tree, AgentInterface> {
        self.agent.interface.view()
    }

    pub fn set_timeout(&mut self, timeout: Duration) {
        self.settings.timeout = Some(timeout);
    }

    pub fn set_retries(&mut self, retries: u32) {
        self.settings.retries = retries;
    }

    pub fn add_notices(&mut self, hook: impl Fn(&Notice) + 'static) {
        let earlier = self.settings.on_notice.clone();
        self.settings.on_notice = Rc::new(move |notice| {
            hook(&notice);
            earlier(notice);
        });
    }

    pub async fn send<F: Form>(&self, call: TreeCall) -> Result<Event<F>, Failure> {
        let how = call.as_send().and_then(|send| at!(send.configuration).some());
        let history_length = how.and_then(|how| Tree::scalar::<u32>(at!(how.history_length).0));
        let blocks = !returns_at_once(&call);
        let send = async {
            match self.first_event(call).await? {
                Event::Task(task) if blocks => {
                    self.see_through(task, history_length).await.map(Event::Task)
                }
                reply => Ok(reply),
            }
        };
        exchange::timed(&self.settings, BLOCKING_TIMEOUT, send).await
    }

    /// What the agent itself answers to a send.
    pub(crate) async fn first_event<F: Form>(&self, call: TreeCall) -> Result<Event<F>, Error> {
        let no_answer = || TransportError::new("the reply was empty");
        Ok(self.open(call, None).await?.pop().ok_or_else(no_answer)??.event)
    }

    /// Some agents answer a blocking send before the task is done, or without its output.
    async fn see_through<F: Form>(
        &self,
        task: Owned<F, Task>,
        history_length: Option<u32>,
    ) -> Result<Owned<F, Task>, Failure> {
        if !task.view().state().is_active() && !answer::may_be_elsewhere(task.view()) {
            return Ok(task);
        }
        let updates = Follower::of_reply(self.clone(), task.clone());
        let mut task = updates.finish().await?.unwrap_or(task);
        let length = at!(task.history).items().len();
        let surplus = history_length.map_or(0, |kept| length.saturating_sub(kept as usize));
        if surplus > 0 {
            // The answer may be in the history that is about to go.
            if !at!(task.artifacts).is_set() {
                let closing = answer::closing(task.view());
                at_mut!(task.status.message).replace(closing);
                at_mut!(task.status).tidy();
            }
            drop_history(&mut task, surplus);
        }
        Ok(task)
    }

    pub fn stream<F: Form>(&self, call: TreeCall) -> Follower<F> {
        Follower::of_send(self.clone(), call)
    }

    pub fn subscribe<F: Form>(&self, id: &str) -> Follower<F> {
        Follower::of_task(self.clone(), id.into())
    }

    pub async fn get_task<F: Form>(&self, call: TreeCall) -> Result<Owned<F, Task>, Failure> {
        let length = call.as_get_task().and_then(|get| at!(get.history_length).some());
        // To agents of 0.3, a length of 0 means all.
        let gets_too_much = length.is_some_and(|length| length.is(0)) && self.speaks_0_3();
        let mut task = self.reply_to(call).await?.decode(Operation::GetTask)?;
        if gets_too_much {
            drop_history(&mut task, usize::MAX);
        }
        Ok(task)
    }

    pub(crate) fn speaks_0_3(&self) -> bool {
        self.agent.codec.version == Version::V0_3
    }

    pub(crate) fn streams(&self) -> bool {
        let card = self.card();
        at!(card.capabilities.streaming).some().is_some_and(|streaming| streaming.is(true))
    }

    pub(crate) fn has_cursors(&self) -> bool {
        self.declares(STREAM_CURSORS)
            && !self.speaks_0_3()
            && self.agent.codec.binding != Binding::GrpcWeb
    }

    fn declares(&self, uri: &str) -> bool {
        let card = self.card();
        at!(card.capabilities.extensions).items().any(|extension| at!(extension.uri).text() == uri)
    }

    /// Makes a call that sends a message or streams. A reply that comes whole is its one event.
    pub(crate) fn open<F: Form>(
        &self,
        call: TreeCall,
        cursor: Option<&str>,
    ) -> impl Future<Output = Result<Events<F>, Failure>> {
        // Some agents stream nothing until their work is done, as in a blocking send.
        let blocks =
            call.as_send().is_some() && (call.operation().streams() || !returns_at_once(&call));
        let limit = if blocks { BLOCKING_TIMEOUT } else { REPLY_TIMEOUT };
        exchange::timed(&self.settings, limit, self.deliver(self.addressed(call), cursor))
    }

    /// Sends a message at most once, or as often as it takes where the agent detects duplicates.
    async fn deliver<F: Form>(
        &self,
        call: TreeCall,
        cursor: Option<&str>,
    ) -> Result<Events<F>, Failure> {
        let (settings, codec) = (&self.settings, self.agent.codec);
        let safe_to_repeat = self.declares(DUPLICATE_DETECTION)
            && call
                .as_send()
                .is_some_and(|send| Id::spells_uuid(at!(send.message.message_id).text()));
        let mut backoff = Backoff::default();
        let mut may_have_arrived = false;
        let failure = loop {
            let opened = match self.request(&call, cursor).await {
                Ok(response) => {
                    Events::open(settings, codec, call.operation(), response, cursor.is_some())
                        .await
                }
                Err(cause) => Err(cause),
            };
            let cause = match opened {
                Ok(answer) => {
                    backoff.succeeded(&self.settings);
                    return Ok(answer);
                }
                Err(cause) => cause,
            };
            may_have_arrived |= !matches!(&*cause, Error::Network(cause) if cause.is_unsent());
            if !safe_to_repeat || !cause.is_transient() {
                break cause;
            }
            if let Err(last) = backoff.after(&self.settings, cause).await {
                break last;
            }
        };
        Err(match &*failure {
            Error::Network(cause) if may_have_arrived && call.as_send().is_some() => {
                Error::OutcomeUnknown(cause.clone()).into()
            }
            _ => failure,
        })
    }

    /// Makes a call that neither streams nor sends a message.
    pub fn reply_to(&self, call: TreeCall) -> impl Future<Output = Result<Whole, Failure>> {
        let call = self.addressed(call);
        exchange::timed(&self.settings, REPLY_TIMEOUT, async move {
            Whole::read(&self.settings, self.agent.codec, self.request(&call, None).await?).await
        })
    }

    /// The call as this agent's card wants it.
    fn addressed(&self, mut call: TreeCall) -> TreeCall {
        let interface = self.interface();
        if let Some(tenant) = at!(interface.tenant).some_text() {
            call.set_tenant(tenant);
        }
        if let Some(mut send) = call.as_send_mut().filter(|_| !self.declares(NAMED_QUESTIONS)) {
            at_mut!(send.message.metadata).remove(NAMED_QUESTIONS);
            at_mut!(send.message).tidy();
        }
        call
    }

    async fn request(&self, call: &TreeCall, cursor: Option<&str>) -> Result<Response, Failure> {
        let Agent { authority, interface, codec, last_request_id, .. } = &*self.agent;
        last_request_id.set(last_request_id.get().wrapping_add(1));
        let mut request = codec
            .encode(at!(interface.url).text(), call, last_request_id.get())
            .map_err(Error::Input)?;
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
            codec.read_reply::<Tree, ()>(call.operation(), 401, &body).err().unwrap_or_else(|| {
                a2a_edge_core::Error::new(ErrorKind::Unauthenticated, "Not authenticated")
            });
        let wants = Some(describe_wants(codec.host, self.card()));
        Err(Error::Agent { error, status: 401, wants, retry_after: None }.into())
    }
}

fn returns_at_once(call: &TreeCall) -> bool {
    let how = call.as_send().and_then(|send| at!(send.configuration).some());
    how.is_some_and(|how| at!(how.return_immediately).is(true))
}

fn drop_history<F: Form>(task: &mut Owned<F, Task>, oldest: usize) {
    at_mut!(task.history).drop_first(oldest);
    task.edit().tidy();
}
