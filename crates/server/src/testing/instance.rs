//! Simulated objects: what survives a crash, and what does not.

use super::sqlite::Sqlite;
use super::{Answer, Simulation};
use crate::base::memory::Memory;
use crate::base::platform::{
    Bucket, Database, ObjectFacts, ObjectPlatform, Platform, RunScope, Source, Sql, until,
};
use crate::object::Object;
use a2a_edge_core::http::{Body, Headers, Request, Response, Transport, TransportError};
use futures::channel::oneshot;
use futures::future::{self, AbortHandle, LocalBoxFuture};
use futures::{FutureExt, StreamExt, stream};
use serde_json::Value;
use std::cell::{Cell, OnceCell, RefCell};
use std::{rc::Rc, time::Duration};

/// How soon the platform rings again when an object dies in its alarm.
const ALARM_RETRY_MILLIS: i64 = 2000;
const VIEW_DELAY: Duration = Duration::from_millis(5);

/// A place where a [`Fault`] can strike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Boundary {
    /// Before a statement that reads.
    Read,
    /// After a transaction's writes, before they are kept.
    BeforeCommit,
    /// Just after a transaction is kept. Only a crash can strike here.
    AfterCommit,
    /// Before an object writes to the [view](crate::Hosted::view).
    BeforeView,
    /// After the view has taken that write, before the object hears so.
    AfterView,
}

/// Something that goes wrong in an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Storage gives an error, and the object lives on.
    StorageError,
    /// The object dies at once.
    Crash,
}

/// The platform outside any object.
pub(super) struct Front(pub(super) Simulation);

/// An object's storage and alarm, and the instance that is using them.
#[derive(Default)]
pub(super) struct Site {
    sqlite: Sqlite,
    alarm: RefCell<Option<AbortHandle>>,
    instance: RefCell<Option<Rc<Instance>>>,
}

/// One life of an object. Once it is dead, nothing that it does has any effect.
pub(super) struct Instance {
    front: Front,
    site: Rc<Site>,
    object: OnceCell<Object>,
    /// Dropped at death, which resolves `death`.
    life: RefCell<Option<oneshot::Sender<()>>>,
    death: future::Shared<oneshot::Receiver<()>>,
    work_in_hand: Rc<()>,
    in_transaction: Cell<bool>,
}

impl Site {
    pub(super) fn instance(self: &Rc<Self>, simulation: &Simulation) -> Rc<Instance> {
        if let Some(instance) = &*self.instance.borrow() {
            return instance.clone();
        }
        let (life, death) = oneshot::channel();
        let instance = Rc::new(Instance {
            front: Front(simulation.clone()),
            site: self.clone(),
            object: OnceCell::new(),
            life: RefCell::new(Some(life)),
            death: death.shared(),
            work_in_hand: Rc::default(),
            in_transaction: Cell::default(),
        });
        self.instance.replace(Some(instance.clone()));
        instance
    }

    pub(super) fn crash(&self) {
        self.instance.take().map(|instance| instance.life.take());
    }

    pub(super) fn is_stored(&self) -> bool {
        self.alarm.borrow().is_some()
            || self.sqlite.number("SELECT count(*) FROM sqlite_master") > 0
    }

    pub(super) fn is_busy(&self) -> bool {
        self.instance
            .borrow()
            .as_ref()
            .is_some_and(|instance| Rc::strong_count(&instance.work_in_hand) > 1)
    }

    fn set_alarm(self: &Rc<Self>, simulation: &Simulation, at: Option<i64>) {
        self.alarm.take().inspect(AbortHandle::abort);
        let Some(at) = at else { return };
        let (site, world) = (self.clone(), simulation.clone());
        let (ring, handle) = future::abortable(async move {
            world.sleep(until(world.now(), at)).await;
            site.alarm.take();
            let instance = site.instance(&world);
            instance.object().alarm();
            if instance.is_dead() {
                site.set_alarm(&world, Some(world.now() + ALARM_RETRY_MILLIS));
            }
        });
        self.alarm.replace(Some(handle));
        simulation.0.clock.spawn(ring.map(drop));
    }
}

fn died() -> TransportError {
    TransportError::new("the object restarted")
}

impl Instance {
    fn object(self: &Rc<Self>) -> &Object {
        self.object.get_or_init(|| Object::new(self.front.0.0.host.borrow().clone(), self.clone()))
    }

    fn is_dead(&self) -> bool {
        self.life.borrow().is_none()
    }

    /// The output of `work`, unless the instance dies before or while it is made.
    async fn while_alive<T>(&self, work: impl Future<Output = T>) -> Result<T, TransportError> {
        let _in_hand = self.work_in_hand.clone();
        match future::select(self.death.clone(), std::pin::pin!(work)).await {
            future::Either::Right((output, _)) if !self.is_dead() => Ok(output),
            _ => Err(died()),
        }
    }

    pub(super) async fn call(self: Rc<Self>, command: Vec<u8>) -> Result<Response, TransportError> {
        let (sender, receiver) = oneshot::channel();
        // As on the real platform, a request is handled to its end even if its caller leaves.
        let instance = self.clone();
        self.spawn(Box::pin(
            async move { drop(sender.send(instance.object().handle(command).await)) },
        ));
        let mut response = self.while_alive(receiver).await?.map_err(|_| died())?;
        if let Body::Chunks(chunks) = response.body {
            let chunks = stream::try_unfold((self, chunks), async |(instance, mut chunks)| {
                let next = instance.while_alive(chunks.next()).await?.transpose()?;
                Ok(next.map(|chunk| (chunk, (instance, chunks))))
            });
            response.body = Body::Chunks(Box::pin(chunks));
        }
        Ok(response)
    }

    fn cross(&self, boundary: Boundary) -> Result<(), String> {
        if self.is_dead() {
            return Err(died().to_string());
        }
        let fault = self.front.0.0.faults.borrow_mut().as_mut().and_then(|choose| choose(boundary));
        if fault == Some(Fault::Crash) {
            self.site.crash();
        }
        fault.map_or(Ok(()), |fault| Err(format!("injected: {fault:?}")))
    }
}

impl Database for Instance {
    fn query(&self, sql: &str, params: &[Sql]) -> Result<Vec<Vec<Sql<'static>>>, String> {
        if !self.in_transaction.get() {
            self.cross(Boundary::Read)?;
        }
        self.site.sqlite.query(sql, params)
    }

    fn transaction(&self, writes: &mut dyn FnMut() -> Result<(), String>) -> Result<(), String> {
        let sqlite = &self.site.sqlite;
        if let Some(bytes) = self.front.0.0.database_bytes.get() {
            let pages = bytes / sqlite.number("PRAGMA page_size");
            sqlite.query(&format!("PRAGMA max_page_count = {pages}"), &[])?;
        }
        sqlite.query("BEGIN", &[])?;
        self.in_transaction.set(true);
        let written = writes().and_then(|()| self.cross(Boundary::BeforeCommit));
        self.in_transaction.set(false);
        let ended = sqlite.query(if written.is_ok() { "COMMIT" } else { "ROLLBACK" }, &[]);
        // A full database has rolled back by itself.
        written.and(ended)?;
        let _ = self.cross(Boundary::AfterCommit);
        Ok(())
    }

    fn size(&self) -> u64 {
        let pragma = |name| self.site.sqlite.number(&format!("PRAGMA {name}"));
        (pragma("page_count") - pragma("freelist_count")) * pragma("page_size")
    }

    fn set_alarm(&self, at: Option<i64>) {
        if !self.is_dead() {
            self.site.set_alarm(&self.front.0, at);
        }
    }

    fn clear(&self) -> Result<(), String> {
        self.cross(Boundary::BeforeCommit).map(|()| self.site.sqlite.clear())
    }
}

/// Dropping a run's future already ends all that it has in flight here.
struct NothingToAbort;

impl RunScope for NothingToAbort {
    fn abort(&self) {}
}

impl ObjectPlatform for Instance {
    fn facts(&self) -> ObjectFacts {
        ObjectFacts {
            sleeps_after: Duration::from_secs(10),
            pending_requests: 6,
            requests_per_event: 50,
        }
    }

    fn database(&self) -> &dyn Database {
        self
    }

    fn spawn(&self, work: LocalBoxFuture<'static, ()>) {
        let (in_hand, death) = (self.work_in_hand.clone(), self.death.clone());
        self.front.0.0.clock.spawn(future::select(death, work).map(move |_| drop(in_hand)));
    }

    fn run_scope(&self) -> Rc<dyn RunScope> {
        Rc::new(NothingToAbort)
    }
}

impl Transport for Front {
    fn send(&self, request: Request) -> Answer {
        let outside = self.0.0.outside.borrow().clone();
        let unanswered =
            || future::err(TransportError::new("nothing answers outbound requests")).boxed_local();
        outside.map_or_else(unanswered, |answer| answer(request))
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        self.0.sleep(duration)
    }

    fn random(&self) -> u128 {
        self.0.random()
    }
}

impl Platform for Front {
    fn now(&self) -> i64 {
        self.0.now()
    }

    fn secret(&self, name: &str) -> Option<String> {
        self.0.0.secrets.borrow().get(name).cloned()
    }

    fn log(&self, line: Value) {
        self.0.0.log.borrow_mut().push(line);
    }

    fn memory(&self) -> &Memory {
        &self.0.0.memory
    }

    fn bucket(&self, _: &str) -> Rc<dyn Bucket> {
        Rc::new(self.0.0.bucket.clone())
    }

    /// A test names its caller's address as it would to local workerd.
    fn source(&self, request: &Headers) -> Source {
        let named = request.get("cf-connecting-ip").and_then(|address| address.parse().ok());
        named.map_or(Source::Unknown, Source::Address)
    }

    fn call_object(&self, name: String, command: Vec<u8>) -> Answer {
        Box::pin(self.0.clone().call_object(name, command))
    }

    fn query_view(
        &self,
        _: &str,
        statements: &[(&str, Option<&str>)],
    ) -> LocalBoxFuture<'static, Result<Vec<String>, String>> {
        let rows = self.0.0.view.batch(statements);
        Box::pin(self.sleep(VIEW_DELAY).map(|()| rows))
    }
}

impl Transport for Instance {
    fn send(&self, request: Request) -> Answer {
        if self.is_dead() { Box::pin(future::pending()) } else { self.front.send(request) }
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        self.front.sleep(duration)
    }

    fn random(&self) -> u128 {
        self.front.random()
    }
}

impl Platform for Instance {
    fn now(&self) -> i64 {
        self.front.now()
    }

    fn secret(&self, name: &str) -> Option<String> {
        self.front.secret(name)
    }

    fn log(&self, line: Value) {
        if !self.is_dead() {
            self.front.log(line);
        }
    }

    fn memory(&self) -> &Memory {
        self.front.memory()
    }

    fn bucket(&self, binding: &str) -> Rc<dyn Bucket> {
        self.front.bucket(binding)
    }

    fn source(&self, request: &Headers) -> Source {
        self.front.source(request)
    }

    fn call_object(&self, name: String, command: Vec<u8>) -> Answer {
        self.front.call_object(name, command)
    }

    fn query_view(
        &self,
        binding: &str,
        statements: &[(&str, Option<&str>)],
    ) -> LocalBoxFuture<'static, Result<Vec<String>, String>> {
        let written = self.cross(Boundary::BeforeView).and_then(|()| {
            let rows = self.front.query_view(binding, statements);
            self.cross(Boundary::AfterView).map(|()| rows)
        });
        Box::pin(async { written?.await })
    }
}
