//! Runs a [`Host`] in memory, on a simulated clock, with real SQLite.
//!
//! A [`Simulation`] is a [`Transport`], so a client can be built on it. Time passes only when
//! everything is waiting, so a test of hours takes milliseconds, and a seed fixes all randomness.

mod bucket;
mod clock;
mod instance;
mod sqlite;

pub(crate) use bucket::MemoryBucket;
pub use instance::{Boundary, Fault};

use crate::auth::Identity;
use crate::base::Caller;
use crate::base::memory::Memory;
use crate::base::platform::Platform;
use crate::command::Handled;
use crate::front::Mount;
use crate::front::{Approval, Tasks};
use crate::host::Host;
use a2a_edge_core::Error;
use a2a_edge_core::http::{Body, Headers, Request, Response, Transport, TransportError};
use futures::future::LocalBoxFuture;
use serde_json::Value;
use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, rc::Rc, time::Duration};

type Answer = LocalBoxFuture<'static, Result<Response, TransportError>>;
type Outside = Rc<dyn Fn(Request) -> Answer>;
type Faults = Box<dyn FnMut(Boundary) -> Option<Fault>>;

/// As often as the Worker gives a command to an object that restarts under it.
const OBJECT_ATTEMPTS: usize = 4;
/// The budget that a Worker has.
const MEMORY_BYTES: usize = 60 << 20;

/// A host with its objects, clock and network. Clones share them.
#[derive(Clone)]
pub struct Simulation(Rc<World>);

struct World {
    host: RefCell<Host>,
    clock: clock::Clock,
    memory: Memory,
    database_bytes: Cell<Option<u64>>,
    random: RefCell<fastrand::Rng>,
    objects: RefCell<BTreeMap<String, Rc<instance::Site>>>,
    /// These stand for every binding.
    view: sqlite::Sqlite,
    bucket: MemoryBucket,
    secrets: RefCell<BTreeMap<String, String>>,
    outside: RefCell<Option<Outside>>,
    faults: RefCell<Option<Faults>>,
    log: RefCell<Vec<Value>>,
}

impl Simulation {
    /// A simulation with seed 0. Requests may name any origin.
    pub fn new(host: impl Into<Host>) -> Self {
        Self::with_seed(host, 0)
    }

    /// A simulation whose ids come from `seed`.
    pub fn with_seed(host: impl Into<Host>, seed: u64) -> Self {
        Self(Rc::new(World {
            host: RefCell::new(host.into()),
            clock: clock::Clock::new(),
            memory: Memory::new(MEMORY_BYTES),
            database_bytes: Cell::default(),
            random: RefCell::new(fastrand::Rng::with_seed(seed)),
            objects: RefCell::default(),
            view: sqlite::Sqlite::default(),
            bucket: MemoryBucket::default(),
            secrets: RefCell::default(),
            outside: RefCell::default(),
            faults: RefCell::default(),
            log: RefCell::default(),
        }))
    }

    /// Drives `test`, and everything in the host, until `test` is done.
    ///
    /// # Panics
    /// If `test` waits for something that can no longer happen.
    pub fn run<T>(&self, test: impl Future<Output = T>) -> T {
        self.0.clock.run(test)
    }

    /// Sets a secret.
    pub fn set_secret(&self, name: &str, value: &str) {
        self.0.secrets.borrow_mut().insert(name.into(), value.into());
    }

    /// Answers the host's outbound requests, such as webhooks. Without it they fail.
    pub fn on_outbound<F>(&self, answer: impl Fn(Request) -> F + 'static)
    where
        F: Future<Output = Result<Response, TransportError>> + 'static,
    {
        self.0.outside.replace(Some(Rc::new(move |request| Box::pin(answer(request)))));
    }

    /// Asks `choose` at every boundary whether something goes wrong there.
    pub fn inject_faults(&self, choose: impl FnMut(Boundary) -> Option<Fault> + 'static) {
        self.0.faults.replace(Some(Box::new(choose)));
    }

    /// Makes each object's database refuse to grow past this size, as a full one does.
    pub fn limit_databases(&self, bytes: u64) {
        self.0.database_bytes.set(Some(bytes));
    }

    /// Kills every object. Storage and alarms survive.
    pub fn crash(&self) {
        self.sites().iter().for_each(|site| site.crash());
    }

    /// Replaces the host, which restarts every object.
    pub fn deploy(&self, host: impl Into<Host>) {
        self.0.host.replace(host.into());
        self.crash();
    }

    /// A caller's tasks, as application code reaches them.
    pub fn tasks(&self, agent_id: &str, caller: Caller) -> Result<Tasks, Error> {
        Tasks::new(&self.0.host.borrow(), Rc::new(instance::Front(self.clone())), agent_id, caller)
    }

    /// Opens an approval handle, as the application's callback route does.
    pub fn approval(&self, agent_id: &str, handle: &str) -> Result<Approval, Error> {
        Approval::open(
            &self.0.host.borrow(),
            Rc::new(instance::Front(self.clone())),
            agent_id,
            handle,
        )
    }

    /// Who sent a request, as one of the application's own routes finds out.
    pub async fn authenticate(
        &self,
        agent_id: &str,
        request: &Request,
    ) -> Result<Identity, Response> {
        let host = self.0.host.borrow().clone();
        crate::front::authenticate(&host, Rc::new(instance::Front(self.clone())), agent_id, request)
            .await
    }

    /// The lines logged so far.
    pub fn log(&self) -> Vec<Value> {
        self.0.log.borrow().clone()
    }

    /// Milliseconds since the Unix epoch, on the simulated clock.
    pub fn now(&self) -> i64 {
        self.0.clock.now()
    }

    /// How many objects hold any storage or alarm.
    pub fn stored_objects(&self) -> usize {
        self.sites().iter().filter(|site| site.is_stored()).count()
    }

    /// How many files the [bucket](crate::Hosted::files) holds.
    pub fn stored_files(&self) -> usize {
        self.0.bucket.0.borrow().len()
    }

    /// How many objects have work in hand, which would keep them from sleeping.
    pub fn awake_objects(&self) -> usize {
        self.sites().iter().filter(|site| site.is_busy()).count()
    }

    #[cfg(test)]
    pub(crate) fn bare_object(&self) -> Rc<dyn crate::base::platform::ObjectPlatform> {
        Rc::new(instance::Site::default()).instance(self)
    }

    fn sites(&self) -> Vec<Rc<instance::Site>> {
        self.0.objects.borrow().values().cloned().collect()
    }

    async fn call_object(self, name: String, command: Vec<u8>) -> Result<Response, TransportError> {
        let site = self.0.objects.borrow_mut().entry(name).or_default().clone();
        let mut attempts = 1;
        loop {
            match site.instance(&self).call(command.clone()).await {
                Err(_) if attempts < OBJECT_ATTEMPTS => attempts += 1,
                answer => return answer,
            }
        }
    }

    async fn serve(self, mut request: Request) -> Result<Response, TransportError> {
        let body = Body::Whole(std::mem::take(&mut request.body));
        let Some(mount) = Mount::find(&self.0.host.borrow(), &request.url) else {
            return Ok(Response::new(404, Headers::default(), Body::Whole(Vec::new())));
        };
        let front = Rc::new(instance::Front(self));
        Ok(match mount.handle(front.clone(), &request, body).await {
            Handled::Respond(response) => response,
            Handled::Forward { object, command, unreachable, held: _held } => {
                front.call_object(object, command).await.unwrap_or(unreachable)
            }
            Handled::File { bucket, key, headers } => match front.bucket(&bucket).get(&key).await {
                Ok(pieces) => Response::new(200, headers, Body::Chunks(pieces)),
                Err(_) => Response::new(404, Headers::default(), Body::Whole(Vec::new())),
            },
            Handled::Watch { .. } => {
                return Err(TransportError::new("a simulation has no WebSockets"));
            }
        })
    }
}

/// Requests sent through it reach the host.
impl Transport for Simulation {
    fn send(&self, request: Request) -> Answer {
        Box::pin(self.clone().serve(request))
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        self.0.clock.sleep(duration)
    }

    fn random(&self) -> u128 {
        self.0.random.borrow_mut().u128(..)
    }
}
