//! A transport that answers from a script. Its clock jumps to the next timer whenever all is idle.

use a2a_edge_client::Transport;
use a2a_edge_core::http::{Body, Headers, Request, Response, TransportError};
use futures::future::{self, LocalBoxFuture};
use futures::{FutureExt, stream};
use serde_json::Value;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::task::Poll;
use std::time::Duration;

const DAY: Duration = Duration::from_secs(86_400);

pub enum Answer {
    Reply {
        status: u16,
        media_type: &'static str,
        body: Vec<Piece>,
    },
    Redirected(&'static str, Box<Answer>),
    WithHeader(&'static str, String, Box<Answer>),
    /// The request may have gone.
    Unreachable,
    /// It has not.
    Refused,
    Never,
}

/// What a body does next. After the last piece it ends cleanly.
#[derive(Clone)]
pub enum Piece {
    Bytes(Vec<u8>),
    Wait(Duration),
    Cut,
    StayOpen,
}

impl Piece {
    pub fn text(text: impl ToString) -> Self {
        Self::Bytes(text.to_string().into_bytes())
    }
}

impl Answer {
    pub fn json(status: u16, body: Value) -> Self {
        Self::Reply { status, media_type: "application/json", body: vec![Piece::text(body)] }
    }

    pub fn with(self, name: &'static str, value: &str) -> Self {
        Self::WithHeader(name, value.into(), self.into())
    }

    pub fn page(status: u16, html: &str) -> Self {
        Self::Reply { status, media_type: "text/html", body: vec![Piece::text(html)] }
    }

    pub fn stream(body: impl Into<Vec<Piece>>) -> Self {
        Self::Reply {
            status: 200,
            media_type: "text/event-stream; charset=utf-8",
            body: body.into(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Network(Rc<State>);

#[derive(Default)]
struct State {
    script: RefCell<VecDeque<Answer>>,
    requests: RefCell<Vec<(Duration, Request)>>,
    now: Cell<Duration>,
    deadlines: RefCell<Vec<Weak<Duration>>>,
    /// Each open connection holds a clone.
    connection: Rc<()>,
    randoms_given: Cell<u128>,
}

impl Network {
    pub fn script(&self, answers: impl IntoIterator<Item = Answer>) {
        self.0.script.borrow_mut().extend(answers);
    }

    pub fn requests(&self) -> Vec<Request> {
        self.0.requests.borrow().iter().map(|(_, request)| request.clone()).collect()
    }

    pub fn urls(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.url).collect()
    }

    /// The virtual milliseconds between each request and the next.
    pub fn gaps(&self) -> Vec<u128> {
        self.0
            .requests
            .borrow()
            .windows(2)
            .map(|pair| (pair[1].0 - pair[0].0).as_millis())
            .collect()
    }

    pub fn now(&self) -> Duration {
        self.0.now.get()
    }

    pub fn open_connections(&self) -> usize {
        Rc::strong_count(&self.0.connection) - 1
    }

    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            if let Some(output) = work.as_mut().now_or_never() {
                return output;
            }
            let deadlines = self.0.deadlines.borrow();
            let next =
                deadlines.iter().filter_map(Weak::upgrade).filter(|at| **at > self.now()).min();
            self.0.now.set(*next.filter(|at| **at < DAY).expect("the client waits for ever"));
        }
    }

    fn body(&self, pieces: Vec<Piece>) -> Body {
        let start = (pieces.into_iter(), self.clone(), self.0.connection.clone());
        Body::Chunks(Box::pin(stream::unfold(start, async |(mut pieces, network, connection)| {
            let chunk = loop {
                match pieces.next()? {
                    Piece::Bytes(bytes) => break Ok(bytes),
                    Piece::Cut => break Err(TransportError::new("connection reset")),
                    Piece::Wait(duration) => network.sleep(duration).await,
                    Piece::StayOpen => future::pending().await,
                }
            };
            Some((chunk, (pieces, network, connection)))
        })))
    }

    /// `None` for no answer, ever.
    fn respond(&self, answer: Answer) -> Option<Result<Response, TransportError>> {
        match answer {
            Answer::Reply { status, media_type, body } => {
                let headers = Headers::default().with("Content-Type", media_type);
                Some(Ok(Response::new(status, headers, self.body(body))))
            }
            Answer::Redirected(url, answer) => {
                let mut response = self.respond(*answer)?.unwrap();
                response.redirected_to = Some(url.into());
                Some(Ok(response))
            }
            Answer::WithHeader(name, value, answer) => {
                let mut response = self.respond(*answer)?.unwrap();
                response.headers.set(name, value);
                Some(Ok(response))
            }
            Answer::Unreachable => Some(Err(TransportError::new("no route"))),
            Answer::Refused => Some(Err(TransportError::unsent("connection refused"))),
            Answer::Never => None,
        }
    }
}

impl Transport for Network {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, TransportError>> {
        let answer = self.0.script.borrow_mut().pop_front();
        let body = String::from_utf8_lossy(&request.body);
        let answer =
            answer.unwrap_or_else(|| panic!("an unscripted request: {} {body}", request.url));
        self.0.requests.borrow_mut().push((self.now(), request));
        let (response, connection) = (self.respond(answer), self.0.connection.clone());
        Box::pin(async move {
            let _open = connection;
            match response {
                Some(response) => response,
                None => future::pending().await,
            }
        })
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        let (network, deadline) = (self.clone(), Rc::new(self.now() + duration));
        self.0.deadlines.borrow_mut().push(Rc::downgrade(&deadline));
        Box::pin(future::poll_fn(move |_| {
            if network.now() >= *deadline { Poll::Ready(()) } else { Poll::Pending }
        }))
    }

    fn random(&self) -> u128 {
        self.0.randoms_given.set(self.0.randoms_given.get() + 1);
        self.0.randoms_given.get().wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835)
    }
}
