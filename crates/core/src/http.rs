//! HTTP without a host: what transports send and servers answer.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::{fmt, future::poll_fn, task::Poll, time::Duration};
use futures::{StreamExt, future::LocalBoxFuture, stream, stream::LocalBoxStream};

/// What A2A needs from its surroundings: HTTP, timers and randomness.
///
/// Dropping a future or a body must abort its request or timer: that is how calls are canceled.
pub trait Transport {
    /// Sends a request, resolving once the response's headers have arrived.
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, TransportError>>;

    /// Resolves after `duration`. A zero duration still lets other work run.
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()>;

    /// 128 bits from a cryptographic generator.
    fn random(&self) -> u128;
}

/// An HTTP request with its whole body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The method, in upper case.
    pub method: String,
    /// The absolute URL.
    pub url: String,
    /// The headers.
    pub headers: Headers,
    /// The body; empty for none.
    pub body: Vec<u8>,
    /// Whether the transport follows redirects, or returns them.
    pub follow_redirects: bool,
}

impl Request {
    /// A request with no headers and no body, which follows redirects.
    pub fn new(method: &str, url: impl Into<String>) -> Self {
        let (headers, body) = Default::default();
        Self { method: method.into(), url: url.into(), headers, body, follow_redirects: true }
    }
}

/// An HTTP response whose body may still be arriving.
#[non_exhaustive]
pub struct Response {
    /// The status code.
    pub status: u16,
    /// The headers.
    pub headers: Headers,
    /// The body.
    pub body: Body,
    /// Where redirects led, if the transport followed any.
    pub redirected_to: Option<String>,
}

impl Response {
    /// A response from its pieces.
    pub fn new(status: u16, headers: Headers, body: Body) -> Self {
        Self { status, headers, body, redirected_to: None }
    }

    /// Whether the status is in the 200s.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

/// The pieces of a body, as they come.
pub type Chunks = LocalBoxStream<'static, Result<Vec<u8>, TransportError>>;

/// A response's body. It will never have a third form.
pub enum Body {
    /// All of it.
    Whole(Vec<u8>),
    /// A piece at a time.
    Chunks(Chunks),
}

impl Body {
    /// The body as a stream, whichever form it has.
    pub fn into_chunks(self) -> Chunks {
        match self {
            Self::Whole(bytes) => Box::pin(stream::iter([Ok(bytes)])),
            Self::Chunks(chunks) => chunks,
        }
    }

    /// Reads it all, or stops with `None` as soon as it passes `limit` bytes.
    pub async fn read(self, limit: usize) -> Result<Option<Vec<u8>>, TransportError> {
        let mut chunks = self.into_chunks();
        let mut bytes = Vec::new();
        while let Some(chunk) = chunks.next().await.transpose()? {
            if chunk.len() > limit - bytes.len() {
                return Ok(None);
            } else if bytes.is_empty() {
                bytes = chunk;
            } else {
                bytes.extend_from_slice(&chunk);
            }
        }
        Ok(Some(bytes))
    }
}

/// Header fields. Names are compared without regard to case.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Headers(Vec<(String, String)>);

impl Headers {
    /// A header's value.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Sets a header, replacing any of that name.
    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.remove(name);
        self.0.push((name.into(), value.into()));
    }

    /// Removes a header.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
    }

    /// [`set`](Self::set), for chaining.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.set(name, value);
        self
    }

    /// Each name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The `Content-Type` without its parameters, in lower case.
    pub fn media_type(&self) -> Option<String> {
        self.get("content-type").map(essence).filter(|essence| !essence.is_empty())
    }
}

impl FromIterator<(String, String)> for Headers {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(fields: I) -> Self {
        Self(fields.into_iter().collect())
    }
}

/// A media type without its parameters, in lower case.
#[doc(hidden)]
pub fn essence(media_type: &str) -> String {
    split_or_all(media_type, ";").0.trim().to_ascii_lowercase()
}

/// A request that could not be sent, or a response that broke off.
#[derive(Clone, Debug, PartialEq)]
pub struct TransportError {
    cause: String,
    is_unsent: bool,
}

impl TransportError {
    /// An error with this cause.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { cause: alloc::format!("{cause}"), is_unsent: false }
    }

    /// An error that left no doubt that the request never went, such as a refused connection.
    pub fn unsent(cause: impl fmt::Display) -> Self {
        Self { is_unsent: true, ..Self::new(cause) }
    }

    /// Whether the request is known not to have gone.
    pub fn is_unsent(&self) -> bool {
        self.is_unsent
    }

    /// The same error in other words.
    #[doc(hidden)]
    #[must_use]
    pub fn reworded(&self, cause: String) -> Self {
        Self { cause, is_unsent: self.is_unsent }
    }
}

impl fmt::Display for TransportError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl core::error::Error for TransportError {}

/// Awaits `work` for at most `limit`. No timer is set for work that is ready at once.
pub fn within<T>(
    transport: &dyn Transport,
    limit: Duration,
    work: impl Future<Output = T>,
) -> impl Future<Output = Option<T>> + Unpin {
    // Boxed and polled by hand, since each layer of `async` around the work is much code to download.
    let (mut work, mut timer) = (Box::pin(work), None);
    poll_fn(move |context| match work.as_mut().poll(context) {
        Poll::Ready(output) => Poll::Ready(Some(output)),
        Poll::Pending => {
            let timer = timer.get_or_insert_with(|| transport.sleep(limit));
            timer.as_mut().poll(context).map(|()| None)
        }
    })
}

/// What stands before and after the first `mark`. For short texts: `str::split_once` with a string
/// brings a search algorithm and Unicode tables into a download.
#[doc(hidden)]
pub fn split_around<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    (0..text.len()).find_map(|start| {
        let (before, rest) = text.split_at_checked(start)?;
        Some((before, rest.strip_prefix(mark)?))
    })
}

/// [`split_around`], or all of `text` and nothing.
#[doc(hidden)]
pub fn split_or_all<'a>(text: &'a str, mark: &str) -> (&'a str, &'a str) {
    split_around(text, mark).unwrap_or((text, ""))
}
