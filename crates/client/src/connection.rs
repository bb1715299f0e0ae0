//! The operations, written once for typed values and for trees.

use crate::builder::Options;
use crate::credentials::{Authority, check_header, describe_wants};
use crate::discovery::Found;
use crate::error::Failure;
use crate::events::Events;
use crate::follower::Follower;
use crate::reply::{self, REPLY_TIMEOUT, Reply};
use crate::retry::Backoff;
use crate::settings::Settings;
use crate::signature::Signature;
use crate::{Binding, Error, Notice, answer, dispatch, interface};
use a2a_edge_core::http::Request;
use a2a_edge_core::wire::form::{Form, Owned, Tree, View};
use a2a_edge_core::wire::{Codec, Event, Model, Node, Operation, TreeCall, Version};
use a2a_edge_core::{AgentCard, AgentInterface, Id, Task, at, at_mut};
use a2a_edge_core::{DUPLICATE_DETECTION, NAMED_QUESTIONS, STREAM_CURSORS};
use std::{cell::Cell, future::poll_fn, rc::Rc, time::Duration};

const BLOCKING_TIMEOUT: Duration = Duration::from_secs(3600);

/// What is behind a [`Client`](crate::Client), whose methods of the same names describe these.
#[derive(Clone)]
pub struct Connection {
    pub(crate) settings: Settings,
    agent: Rc<Agent>,
}

struct Agent {
    found: Box<Found>,
    authority: Authority,
    extensions: String,
    interface: Owned<Tree, AgentInterface>,
    codec: Codec,
    last_request_id: Cell<u32>,
}

#[allow(missing_docs)]
impl Connection {
    pub(crate) fn new(options: &Options, found: Box<Found>) -> Result<Self, Failure> {
        let authority = Authority::choose(options, Some(found.card.view()))?;
        let (interface, codec) = interface::choose(options, &authority, &found)?;
        let mut settings = options.settings.clone();
        if let Some(translation) = options.grpc_web.filter(|_| codec.binding == Binding::GrpcWeb) {
            settings.transport = translation(&settings);
        }
        let (extensions, last_request_id) = (options.extensions.clone(), Cell::new(0));
        let agent = Agent { found, authority, extensions, interface, codec, last_request_id };
        Ok(Self { settings, agent: Rc::new(agent) })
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
        &self.agent.found.signature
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

    /// Whether each request needs a token from the [`TokenSource`](crate::TokenSource).
    pub fn uses_tokens(&self) -> bool {
        self.agent.authority.tokens.is_some()
    }

    /// Gives a request for one of an extension's routes the credentials that a call would have.
    pub fn authorise(&self, request: &mut Request, token: Option<&str>) {
        self.agent.authority.apply(request, token);
    }

    pub fn send<F: Form>(&self, call: TreeCall) -> impl Future<Output = Result<Event<F>, Failure>> {
        let how = call.as_send().and_then(|send| at!(send.configuration).some());
        let history_length = how.and_then(|how| Tree::scalar::<u32>(at!(how.history_length).0));
        let blocks = !returns_at_once(&call);
        self.settings.timed(BLOCKING_TIMEOUT, async move {
            let mut reply = self.open(call, None).await?.take_first()?.event;
            // Some agents answer a blocking send before the task is done, or without its output.
            if let Event::Task(task) = &mut reply
                && blocks
                && (task.view().state().is_active() || answer::may_be_elsewhere(task.view()))
            {
                let mut follower = Follower::of_reply(self, task.clone());
                while follower.next().await?.is_some() {}
                if let Some(last) = follower.take_task() {
                    *task = last;
                }
                shorten_history(task, history_length);
            }
            Ok(reply)
        })
    }

    pub fn stream<F: Form>(&self, call: TreeCall) -> Box<Follower<F>> {
        Follower::of_send(self, call)
    }

    pub fn subscribe<F: Form>(&self, id: &str) -> Box<Follower<F>> {
        Follower::of_task(self, id)
    }

    /// Makes a call that neither streams nor sends a message.
    pub fn fetch<'a>(
        &'a self,
        call: &mut TreeCall,
    ) -> impl Future<Output = Result<Box<Reply>, Failure>> + Unpin + use<'a> {
        reply::fetch(&self.settings, &self.agent.authority, self.request(call, None))
    }

    /// The result in the reply to `call`, or the error that came in its place.
    pub(crate) fn read<F: Form, T: Model>(
        &self,
        operation: Operation,
        reply: &Reply,
    ) -> Result<Owned<F, T>, Failure> {
        let result = self.agent.codec.read_reply(operation, reply.status, &reply.body);
        result.map_err(|error| self.with_wants(reply.refusal(error)))
    }

    /// [`read`](Self::read) as a tree, of whichever type `call` gives.
    pub fn read_tree(&self, call: &TreeCall, reply: &Reply) -> Result<Node<'static>, Failure> {
        if call.as_get_task().is_some() {
            return Ok(self.read_task::<Tree>(call, reply)?.0);
        }
        let result = self.agent.codec.read_tree(call.operation(), reply.status, &reply.body);
        result.map_err(|error| self.with_wants(reply.refusal(error)))
    }

    /// [`read`](Self::read) for GetTask.
    pub(crate) fn read_task<F: Form>(
        &self,
        call: &TreeCall,
        reply: &Reply,
    ) -> Result<Owned<F, Task>, Failure> {
        let mut task = self.read(Operation::GetTask, reply)?;
        let length = call.as_get_task().and_then(|get| at!(get.history_length).some());
        // To agents of 0.3, a length of 0 means all.
        if length.is_some_and(|length| length.is(0)) && self.speaks_0_3() {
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

    pub(crate) fn declares(&self, uri: &str) -> bool {
        let card = self.card();
        at!(card.capabilities.extensions).items().any(|extension| at!(extension.uri).text() == uri)
    }

    /// Makes a call that sends a message or streams. A reply that comes whole is its one event.
    ///
    /// A message is sent at most once, or as often as it takes where the agent detects duplicates.
    pub(crate) fn open<F: Form>(
        &self,
        mut call: TreeCall,
        cursor: Option<&str>,
    ) -> impl Future<Output = Result<Events<F>, Failure>> {
        let (settings, agent, operation) = (&self.settings, &*self.agent, call.operation());
        let message_id = call.as_send().map(|send| at!(send.message.message_id).text());
        let sends = message_id.is_some();
        let safe_to_repeat =
            message_id.is_some_and(Id::spells_uuid) && self.declares(DUPLICATE_DETECTION);
        // Some agents stream nothing until their work is done, as in a blocking send.
        let blocks = sends && (operation.streams() || !returns_at_once(&call));
        settings.timed(if blocks { BLOCKING_TIMEOUT } else { REPLY_TIMEOUT }, async move {
            let (mut backoff, mut may_have_arrived) = (Backoff::default(), false);
            let mut failure = loop {
                let sent =
                    dispatch::send(settings, &agent.authority, self.request(&mut call, cursor)?)
                        .await;
                let cause = match sent {
                    Ok(reply) => {
                        let mut events = Events::new(settings, agent.codec, operation, reply);
                        let start = poll_fn(|it| events.poll_start(settings, cursor.is_some(), it));
                        let Err(cause) = start.await else {
                            backoff.succeeded(settings);
                            return Ok(events);
                        };
                        cause
                    }
                    Err(cause) => cause,
                };
                may_have_arrived |= !matches!(&*cause, Error::Network(cause) if cause.is_unsent());
                if !safe_to_repeat || !cause.is_transient() {
                    break cause;
                }
                if let Err(last) = backoff.after(settings, cause).await {
                    break last;
                }
            };
            if let Error::Network(cause) = &*failure
                && may_have_arrived
                && sends
            {
                failure = Error::OutcomeUnknown(cause.clone()).into();
            }
            Err(self.with_wants(failure))
        })
    }

    /// The request for `call`, as this agent's card wants it.
    fn request(&self, call: &mut TreeCall, cursor: Option<&str>) -> Result<Request, Failure> {
        let Agent { extensions, interface, codec, last_request_id, .. } = &*self.agent;
        if let Some(tenant) = at!(interface.tenant).some_text() {
            call.set_tenant(tenant);
        }
        if let Some(mut send) = call.as_send_mut().filter(|_| !self.declares(NAMED_QUESTIONS)) {
            at_mut!(send.message.metadata).remove(NAMED_QUESTIONS);
            at_mut!(send.message).tidy();
        }
        check_header(codec.extensions_header(), extensions)?;
        last_request_id.update(|id| id.wrapping_add(1));
        let request = codec.encode(at!(interface.url).text(), call, last_request_id.get());
        let mut request = request.map_err(Error::input)?;
        if !extensions.is_empty() {
            request.headers.set(codec.extensions_header(), extensions.as_str());
        }
        if let Some(cursor) = cursor {
            request.headers.set("Last-Event-ID", cursor);
        }
        Ok(request)
    }

    /// Adds to a 401 what the card asks of callers.
    fn with_wants(&self, mut failure: Failure) -> Failure {
        if let Error::Agent { status: 401, wants, .. } = &mut *failure {
            *wants = Some(describe_wants(self.settings.host, self.card()));
        }
        failure
    }
}

fn returns_at_once(call: &TreeCall) -> bool {
    let how = call.as_send().and_then(|send| at!(send.configuration).some());
    how.is_some_and(|how| at!(how.return_immediately).is(true))
}

fn shorten_history<F: Form>(task: &mut Owned<F, Task>, kept: Option<u32>) {
    let length = at!(task.history).items().len();
    let surplus = kept.map_or(0, |kept| length.saturating_sub(kept as usize));
    if surplus > 0 {
        // The answer may be in the history that is about to go.
        if !at!(task.artifacts).is_set() {
            let closing = answer::closing(task.view());
            at_mut!(task.status.message).replace(closing);
            at_mut!(task.status).tidy();
        }
        drop_history(task, surplus);
    }
}

fn drop_history<F: Form>(task: &mut Owned<F, Task>, oldest: usize) {
    at_mut!(task.history).drop_first(oldest);
    task.edit().tidy();
}
