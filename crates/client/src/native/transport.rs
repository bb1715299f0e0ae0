use a2a_edge_core::http::{Body, Request, Response, Transport, TransportError};
use futures::{future::LocalBoxFuture, stream};
use reqwest::{ClientBuilder, Method, redirect::Policy};
use std::{error::Error, iter, time::Duration};

/// As many as `fetch` follows.
const MOST_REDIRECTS: usize = 20;

/// Sends with reqwest, over rustls with the system's trusted certificates. Clones share connections.
#[derive(Clone, Debug)]
pub struct ReqwestTransport {
    /// reqwest decides for a whole client whether it follows redirects.
    following: reqwest::Client,
    staying: reqwest::Client,
}

impl ReqwestTransport {
    /// Fails if TLS cannot be set up.
    pub fn new() -> Result<Self, TransportError> {
        Self::with(|builder| builder)
    }

    /// Lets `configure` add a proxy, a root certificate or an identity. A timeout set there would
    /// cut streams: use [`Builder::timeout`](crate::Builder::timeout).
    pub fn with(
        configure: impl Fn(ClientBuilder) -> ClientBuilder,
    ) -> Result<Self, TransportError> {
        let build = |redirects| {
            let named =
                ClientBuilder::new().user_agent(concat!("a2a-edge/", env!("CARGO_PKG_VERSION")));
            configure(named).redirect(redirects).referer(false).build().map_err(failure)
        };
        Ok(Self {
            following: build(Policy::limited(MOST_REDIRECTS))?,
            staying: build(Policy::none())?,
        })
    }
}

impl Transport for ReqwestTransport {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, TransportError>> {
        let client = if request.follow_redirects { &self.following } else { &self.staying }.clone();
        Box::pin(async move {
            let method =
                Method::from_bytes(request.method.as_bytes()).map_err(TransportError::unsent)?;
            let headers = request.headers.iter();
            let builder = headers
                .fold(client.request(method, &request.url), |builder, (name, value)| {
                    builder.header(name, value)
                });
            let built = builder.body(request.body).build().map_err(failure)?;
            let asked = built.url().clone();
            let response = client.execute(built).await.map_err(failure)?;
            let redirected_to = (*response.url() != asked).then(|| response.url().to_string());
            let mut converted = read_response(response);
            converted.redirected_to = redirected_to;
            Ok(converted)
        })
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        Box::pin(async move {
            if duration.is_zero() {
                tokio::task::yield_now().await;
            } else {
                tokio::time::sleep(duration).await;
            }
        })
    }

    fn random(&self) -> u128 {
        let mut bytes = [0; 16];
        // AWS-LC ends the process if the system has no randomness, so this returns no error.
        let _ = aws_lc_rs::rand::fill(&mut bytes);
        u128::from_le_bytes(bytes)
    }
}

fn read_response(response: reqwest::Response) -> Response {
    let headers = response.headers().iter();
    let headers = headers
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
    let (status, headers) = (response.status().as_u16(), headers.collect());
    let chunks = stream::try_unfold(response, |mut response| async move {
        Ok(response.chunk().await.map_err(failure)?.map(|chunk| (chunk.into(), response)))
    });
    Response::new(status, headers, Body::Chunks(Box::pin(chunks)))
}

/// reqwest keeps the reason in the error's sources. The URL is left out, since it may hold a key.
fn failure(error: reqwest::Error) -> TransportError {
    let error = error.without_url();
    let causes = iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
    let text = Vec::from_iter(causes.map(ToString::to_string)).join(": ");
    if error.is_connect() || error.is_builder() {
        TransportError::unsent(text)
    } else {
        TransportError::new(text)
    }
}
