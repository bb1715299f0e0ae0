//! The key cache, against a provider and a clock that the tests steer.

use super::key_set::KeySet;
use crate::base::platform::{Platform, millis};
use a2a_edge_core::ErrorKind;
use a2a_edge_core::http::{Body, Headers, Request, Response, Transport, TransportError};
use futures::future::{self, LocalBoxFuture};
use futures::{FutureExt, future::join_all};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, pin::pin, rc::Rc, task::Poll, time::Duration};

const ISSUER: &str = "https://login.example/realm";
const DISCOVERY: &str = "https://login.example/realm/.well-known/openid-configuration";
const KEYS: &str = "https://keys.example/jwks";

type Answer = LocalBoxFuture<'static, Result<Response, TransportError>>;

struct World {
    cache: KeySet,
    now: Rc<Cell<i64>>,
    pages: RefCell<BTreeMap<&'static str, Value>>,
    latency: Cell<Duration>,
    downloads: Cell<usize>,
    log: RefCell<String>,
}

impl World {
    fn publishing(id: &str) -> Self {
        let (now, pages, downloads, log) = Default::default();
        let latency = Cell::new(Duration::from_millis(100));
        let world = Self { cache: KeySet::new(None), now, pages, latency, downloads, log };
        world.serve(DISCOVERY, json!({ "issuer": ISSUER, "jwks_uri": KEYS }));
        world.publish(id);
        world
    }

    fn serve(&self, url: &'static str, page: Value) {
        self.pages.borrow_mut().insert(url, page);
    }

    fn publish(&self, id: &str) {
        self.serve(KEYS, json!({ "keys": [{ "kty": "OKP", "crv": "Ed25519", "kid": id }] }));
    }

    fn pass(&self, seconds: i64) {
        self.now.set(self.now.get() + seconds * 1000);
    }

    async fn look_for(&self, id: &str) -> Result<bool, ErrorKind> {
        let keys = self.cache.find(self, ISSUER, |key| key.id == id).await;
        keys.map(|keys| !keys.is_empty()).map_err(|error| error.kind())
    }

    fn knows(&self, id: &str) -> Result<bool, ErrorKind> {
        self.run(self.look_for(id))
    }

    fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        let deadline = self.now.get() + 60_000;
        loop {
            if let Some(output) = work.as_mut().now_or_never() {
                return output;
            }
            assert!(self.now.replace(self.now.get() + 10) < deadline, "it never ends");
        }
    }
}

impl Transport for World {
    fn send(&self, request: Request) -> Answer {
        assert!(!request.follow_redirects);
        self.downloads.set(self.downloads.get() + usize::from(request.url == KEYS));
        let page = self.pages.borrow().get(request.url.as_str()).map(Value::to_string);
        let (status, body) = page.map_or((404, String::new()), |page| (200, page));
        let response = Response::new(status, Headers::default(), Body::Whole(body.into()));
        Box::pin(self.sleep(self.latency.get()).map(|()| Ok(response)))
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        let (now, end) = (self.now.clone(), self.now.get() + millis(duration));
        Box::pin(future::poll_fn(move |_| if now.get() < end { Poll::Pending } else { ().into() }))
    }

    fn random(&self) -> u128 {
        0
    }
}

impl Platform for World {
    fn bucket(&self, _: &str) -> Rc<dyn crate::base::platform::Bucket> {
        panic!("a token needs no bucket")
    }

    fn query_view(
        &self,
        _: &str,
        _: &[(&str, Option<&str>)],
    ) -> LocalBoxFuture<'static, Result<Vec<String>, String>> {
        Box::pin(std::future::pending())
    }

    fn now(&self) -> i64 {
        self.now.get()
    }

    fn secret(&self, _: &str) -> Option<String> {
        None
    }

    fn log(&self, line: Value) {
        self.log.replace(line.to_string());
    }

    fn memory(&self) -> &crate::base::memory::Memory {
        panic!("keys take no budget")
    }

    fn source(&self, _: &a2a_edge_core::http::Headers) -> crate::base::platform::Source {
        panic!("keys have no caller")
    }

    fn call_object(&self, _: String, _: Vec<u8>) -> Answer {
        panic!("keys need no object")
    }
}

#[test]
fn invented_ids_cost_one_download_in_five_seconds() {
    let world = World::publishing("real");
    for second in 0..20 {
        assert_eq!(world.knows(&format!("invented {second}")), Ok(false));
        assert_eq!(world.knows("real"), Ok(true));
        world.pass(1);
    }
    assert_eq!(world.downloads.get(), 4);
}

#[test]
fn requests_that_meet_a_download_wait_for_it() {
    let world = World::publishing("old");
    assert_eq!(world.knows("old"), Ok(true));
    world.publish("new");
    world.pass(5);
    assert_eq!(world.run(join_all([(); 5].map(|()| world.look_for("new")))), [Ok(true); 5]);
    assert_eq!(world.downloads.get(), 2);
}

#[test]
fn a_download_whose_request_is_dropped_blocks_nobody_for_long() {
    let world = World::publishing("real");
    assert_eq!(world.look_for("real").now_or_never(), None);
    assert_eq!(world.knows("real"), Ok(true));
    assert!(world.now.get() < 6000);
}

#[test]
fn a_withdrawn_key_lasts_five_minutes() {
    let world = World::publishing("old");
    assert_eq!(world.knows("old"), Ok(true));
    world.publish("new");
    world.pass(299);
    assert_eq!((world.knows("old"), world.downloads.get()), (Ok(true), 1));
    world.pass(1);
    assert_eq!(world.knows("old"), Ok(false));
}

#[test]
fn known_keys_outlast_an_outage_by_an_hour() {
    let world = World::publishing("real");
    assert_eq!(world.knows("real"), Ok(true));
    world.latency.set(Duration::from_secs(3600));
    world.pass(3500);
    assert_eq!(world.knows("real"), Ok(true));
    assert_eq!(world.knows("other"), Err(ErrorKind::Unavailable));
    world.pass(100);
    assert_eq!(world.knows("real"), Err(ErrorKind::Unavailable));
    world.latency.set(Duration::ZERO);
    world.pass(5);
    assert_eq!(world.knows("real"), Ok(true));
}

#[test]
fn discovery_falls_back_on_oauth_metadata() {
    let world = World::publishing("real");
    let metadata = world.pages.borrow_mut().remove(DISCOVERY).unwrap();
    world.serve("https://login.example/.well-known/oauth-authorization-server/realm", metadata);
    assert_eq!(world.knows("real"), Ok(true));
}

#[test]
fn a_discovery_document_must_be_the_issuers_and_lead_somewhere_safe() {
    for (issuer, keys, cause) in [
        ("https://login.example", KEYS, "is that of"),
        (ISSUER, "http://keys.example/jwks", "no public https"),
        (ISSUER, "http://127.0.0.1/jwks", "no public https"),
    ] {
        let world = World::publishing("real");
        world.serve(DISCOVERY, json!({ "issuer": issuer, "jwks_uri": keys }));
        assert_eq!(world.knows("real"), Err(ErrorKind::Unavailable));
        assert!(world.log.borrow().contains(cause), "{}", world.log.borrow());
    }
}
