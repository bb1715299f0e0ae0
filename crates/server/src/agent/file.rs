//! Reading a part as a file, and storing a large one.

use super::{Incoming, Turn};
use crate::base::gather::{Gathered, Unread};
use crate::base::platform::FileContent;
use crate::base::url::Url;
use crate::base::{Failure, Result, USER_AGENT};
use crate::command::files::{self, Description};
use crate::engine::{self, Engine};
use a2a_edge_core::http::{self, Body, Chunks, Request, TransportError};
use a2a_edge_core::{Content, Part, wire};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use std::{borrow::Cow, time::Duration};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 5;

fn inline(part: &Part) -> Result<Cow<'_, [u8]>> {
    match &part.content {
        Content::Raw(bytes) => Ok(bytes.into()),
        Content::Text(text) => Ok(text.as_bytes().into()),
        Content::Data(data) => Ok(wire::to_json(data).into()),
        _ => Err(Failure::public("This kind of part has no bytes")),
    }
}

async fn in_time<T>(engine: &Engine, work: impl Future<Output = Result<T, String>>) -> Result<T> {
    let late = || Err(format!("did not answer within {} seconds", TIMEOUT.as_secs()));
    let result = http::within(&*engine.platform, TIMEOUT, work).await.unwrap_or_else(late);
    result.map_err(|problem| Failure::public(format!("The file's URL {problem}")))
}

impl Incoming {
    /// A part's bytes, whatever its kind. An upload is read from the [bucket](crate::Hosted::files), and
    /// any other URL is fetched under the agent's [policy](crate::Hosted::file_urls), both within a
    /// [size limit](crate::Limits::file_bytes). A failure is public, and names the cause.
    pub async fn file_bytes<'a>(&self, part: &'a Part) -> Result<Cow<'a, [u8]>> {
        let (platform, limit) = (&*self.engine.platform, self.engine.settings.limits.file_bytes);
        let gather = async |url| match Gathered::new(platform, limit)
            .finish(self.open(url).await?, platform)
            .await
        {
            Ok(body) => Ok(body.bytes),
            Err(Unread::TooLarge) => Err(format!("gives more than the limit of {limit} bytes")),
            Err(Unread::NoRoom(_)) => Err("gives more than there is memory for just now".into()),
            Err(Unread::Broken) => Err("broke off part-way".into()),
        };
        let bytes = match &part.content {
            Content::Url(url) => in_time(&self.engine, gather(url)).await?.into(),
            _ => inline(part)?,
        };
        self.make_room(2 * bytes.len()).await.map(|()| bytes)
    }

    /// The same as a stream, of any size.
    pub async fn file_stream(
        &self,
        part: &Part,
    ) -> Result<impl Stream<Item = Result<Vec<u8>>> + Unpin + use<>> {
        Ok(self
            .file_pieces(part)
            .await?
            .map_err(|_| Failure::public("The file broke off part-way")))
    }

    /// The same, as the platform has it.
    #[doc(hidden)]
    pub async fn file_pieces(&self, part: &Part) -> Result<Chunks> {
        Ok(match &part.content {
            Content::Url(url) => in_time(&self.engine, self.open(url)).await?.into_chunks(),
            _ => Box::pin(stream::iter([Ok(inline(part)?.into_owned())])),
        })
    }

    /// An error's text reads on from "The file's URL".
    async fn open(&self, url: &str) -> Result<Body, String> {
        let (engine, object) = (&self.engine, self.engine.key.name());
        let Some((id, bucket)) =
            files::named_in(url, &object).next().zip(engine::files::bucket(engine))
        else {
            return download(engine, url).await;
        };
        let scope =
            engine.settings.scope(&engine.key.caller, (self.upcoming_task_id(), self.context_id()));
        if !engine::files::may_use(engine, &id, scope).map_err(|_| "could not be looked up")? {
            return Err("names an upload that has expired, or has gone with its task".into());
        }
        let pieces = bucket.get(&files::bucket_key(&object, &id)).await;
        pieces.map(Body::Chunks).map_err(|cause| {
            engine.log("bucket_failed", self.upcoming_task_id(), cause.into());
            "names an upload that cannot be read, or never finished".into()
        })
    }
}

async fn download(Engine { platform, settings, .. }: &Engine, url: &str) -> Result<Body, String> {
    let mut url = settings.file_urls.check(url)?;
    for _ in 0..=MAX_REDIRECTS {
        let mut request = Request::new("GET", &url);
        // Followed here, so that the policy sees every hop.
        request.follow_redirects = false;
        request.headers.set("User-Agent", USER_AGENT);
        let response = platform.send(request).await.map_err(|_| "could not be reached")?;
        if response.is_success() {
            return Ok(response.body);
        }
        let location = response.headers.get("location").filter(|_| response.status / 100 == 3);
        let next = location.and_then(|location| Url::resolve(&url, location));
        let next = next.ok_or_else(|| format!("answered HTTP {}", response.status))?;
        let checked = settings.file_urls.check(&String::from(next));
        url = checked.map_err(|problem| format!("redirects to one that {problem}"))?;
    }
    Err(format!("redirects more than {MAX_REDIRECTS} times"))
}

/// What a stored file is called, for [`Turn::store_file`].
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct StoreFileOptions {
    filename: String,
    media_type: String,
}

impl StoreFileOptions {
    /// No name, and no media type.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name that a download gets.
    pub fn filename(self, filename: impl Into<String>) -> Self {
        Self { filename: filename.into(), ..self }
    }

    /// Such as `application/pdf`.
    pub fn media_type(self, media_type: impl Into<String>) -> Self {
        Self { media_type: media_type.into(), ..self }
    }
}

impl Turn {
    /// Stores a file of any size in the [bucket](crate::Hosted::files), and gives a part with a link
    /// to it, to say or to write to an artifact. The file goes with the task.
    pub async fn store_file(
        &self,
        content: impl Stream<Item = Result<Vec<u8>>> + 'static,
        options: StoreFileOptions,
    ) -> Result<Part> {
        let pieces = content.map(|piece| piece.map_err(TransportError::new));
        self.store_pieces(Box::pin(pieces), &options.filename, &options.media_type).await
    }

    /// The same, from what the platform has.
    #[doc(hidden)]
    pub async fn store_pieces(
        &self,
        pieces: Chunks,
        filename: &str,
        media_type: &str,
    ) -> Result<Part> {
        let (engine, endpoint) = (&self.engine, self.received.request.context.endpoint.as_ref());
        let unbound = || {
            Failure::new("storing a file needs a bucket: set `files` to the binding of one")
                .no_retry()
        };
        let (bucket, endpoint) = engine::files::bucket(engine).zip(endpoint).ok_or_else(unbound)?;
        let (id, object) = (files::new_id(engine.platform.random()), engine.key.name());
        self.run.flush()?;
        let full = |error: a2a_edge_core::Error| Failure::public(error.message());
        engine::files::expect(engine, &id, &Description::new(filename, media_type, 0))
            .map_err(full)?;
        let size = bucket
            .put(&files::bucket_key(&object, &id), FileContent::Pieces(pieces))
            .await
            .map_err(Failure::new)?;
        // The task may have been deleted meanwhile.
        self.run.flush()?;
        let query = engine::files::hand_to(engine, self.run.task.ids(), &id, size)?;
        let mut part = Part::url(files::url(endpoint, &object, &id) + &query);
        let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        (part.filename, part.media_type) = (given(filename), given(media_type));
        Ok(part)
    }
}
