//! A real workerd, and HTTP to it.

use a2a_edge_core::http::{Body, Request, Response, Transport, TransportError};
use futures::channel::{mpsc, oneshot};
use futures::future::LocalBoxFuture;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::{thread, time::Duration};

pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Server {
    process: Child,
    port: u16,
    _state: tempfile::TempDir,
}

impl Server {
    pub fn start(worker: &str) -> Self {
        let state = tempfile::tempdir().unwrap();
        let mut process =
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/workerd.sh"))
                .args([worker, "0", state.path().to_str().unwrap(), "--control-fd=1"])
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
        // Through `println!`, so that the log shows only when a test fails.
        let errors = BufReader::new(process.stderr.take().unwrap()).lines();
        thread::spawn(|| errors.map_while(Result::ok).for_each(|line| println!("{line}")));
        let mut lines =
            BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            serde_json::from_str::<serde_json::Value>(&line).ok()?["port"].as_u64()
        });
        thread::spawn(|| lines.for_each(|line| println!("{line}")));
        Self {
            process,
            port: port.expect("workerd did not start; run make build") as u16,
            _state: state,
        }
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A thread for each request.
pub struct Loopback;

fn exchange(request: Request) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
    let settings = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).accept("");
    let mut builder = ureq::http::Request::builder().method(&*request.method).uri(&request.url);
    for (name, value) in request.headers.iter() {
        builder = builder.header(name, value);
    }
    let agent = settings.build().new_agent();
    match request.method.as_str() {
        "POST" => agent.run(builder.body(request.body)?),
        _ => agent.run(builder.body(())?),
    }
}

impl Transport for Loopback {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, TransportError>> {
        let (answer, answered) = oneshot::channel();
        let (chunks, received) = mpsc::unbounded();
        thread::spawn(move || {
            let (head, body) = match exchange(request) {
                Ok(response) => response.into_parts(),
                Err(cause) => return drop(answer.send(Err(TransportError::new(cause)))),
            };
            let _ = answer.send(Ok(head));
            let (mut reader, mut buffer) = (body.into_reader(), vec![0; 65536]);
            loop {
                let chunk = match reader.read(&mut buffer) {
                    Ok(0) => return,
                    read => read.map(|size| buffer[..size].to_vec()).map_err(TransportError::new),
                };
                let is_cut = chunk.is_err();
                if chunks.unbounded_send(chunk).is_err() || is_cut {
                    return;
                }
            }
        });
        Box::pin(async {
            let head = answered.await.unwrap()?;
            let fields = head.headers.iter();
            let headers =
                fields.map(|(name, value)| (name.to_string(), value.to_str().unwrap().into()));
            Ok(Response::new(
                head.status.as_u16(),
                headers.collect(),
                Body::Chunks(Box::pin(received)),
            ))
        })
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        Box::pin(futures_timer::Delay::new(duration))
    }

    fn random(&self) -> u128 {
        fastrand::u128(..)
    }
}
