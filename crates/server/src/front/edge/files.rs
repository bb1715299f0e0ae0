//! The routes for large files. Their bytes go between the request and the bucket, and never through an object.

use super::conversations::parse;
use super::{Visit, no_such_route};
use crate::auth::Arrival;
use crate::base::platform::FileContent;
use crate::command::files::{self, Description, Link, Request};
use crate::command::{Action, Command, Handled, Responder, read_answer};
use crate::engine::files::DESK;
use crate::front::access::Refusal;
use crate::host::Hosted;
use a2a_edge_core::http::Body;
use a2a_edge_core::{Error, ErrorKind, Id};
use futures::future::LocalBoxFuture;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;
use std::rc::Rc;

impl Hosted {
    /// Keeps large files in the R2 bucket with this binding. Callers can then upload files apart
    /// from their messages, and the agent can [store](crate::Turn::store_file) its own.
    #[must_use]
    pub fn files(mut self, binding: &str) -> Self {
        self.settings.bucket = Some(binding.into());
        self.files = Some((serve, &DESK));
        self
    }
}

fn serve<'a>(
    hosted: &'a Rc<Hosted>,
    arrival: Arrival<'a>,
    route: &'a str,
    body: Body,
    responder: Responder,
) -> LocalBoxFuture<'a, Handled> {
    Box::pin(async move {
        let mut visit = Visit::new(hosted, arrival, responder);
        let bucket = hosted.settings.bucket.as_deref().unwrap_or_default();
        let answer = match (arrival.request.method.as_str(), route, route.split_once('/')) {
            ("POST", "", _) => upload(&mut visit, bucket, body).await,
            ("POST", "link", _) => link(&mut visit, body).await,
            ("GET" | "HEAD", _, Some(file)) => {
                download(&mut visit, bucket, file).await.map_err(Refusal::from)
            }
            _ => Err(no_such_route().into()),
        };
        visit.end("request", answer)
    })
}

async fn upload(visit: &mut Visit<'_>, binding: &str, body: Body) -> Result<Handled, Refusal> {
    let router = visit.admit("UploadFile").await?;
    let (platform, headers) = (&**visit.arrival.platform, &visit.arrival.request.headers);
    let size = headers.get("content-length").and_then(|length| length.parse().ok());
    let size = size
        .ok_or_else(|| Error::new(ErrorKind::InvalidRequest, "An upload needs a Content-Length"))?;
    let limit = visit.hosted.settings.limits.upload_bytes;
    if size > limit {
        return Err(Error::new(
            ErrorKind::TooLarge,
            format!("The file is larger than the limit of {limit} bytes"),
        )
        .into());
    }
    let id = |name| visit.parameter(name).and_then(Id::new);
    let shard = router
        .shard_for(
            id("taskId").as_ref(),
            id("contextId").as_ref(),
            &visit.parameter("messageId").unwrap_or_default(),
        )
        .await?;
    let (filename, media_type) = (
        visit.parameter("filename").unwrap_or_default(),
        headers.get("content-type").unwrap_or_default(),
    );
    let (file, object) = (files::new_id(platform.random()), router.owner.sibling(shard).name());
    router
        .send(
            shard,
            Action::File,
            &Request::Expect(file.clone(), Description::new(&filename, media_type, size)),
        )
        .await?;

    let (bucket, key) = (platform.bucket(binding), files::bucket_key(&object, &file));
    if let Err(cause) = bucket.put(&key, FileContent::Request(body, size)).await {
        platform.log(
            json!({ "event": "bucket_failed", "agent": visit.hosted.settings.id, "detail": cause }),
        );
        return Err(
            Error::new(ErrorKind::Unavailable, "The file could not be stored; try again").into()
        );
    }
    // Its caller may have been erased meanwhile.
    if let Err(error) = router.send(shard, Action::File, &Request::Confirm(file.clone())).await {
        let _ = bucket.delete(&[key]).await;
        return Err(error.into());
    }
    Ok(visit.respond(&json!({ "url": files::url(&visit.endpoint(), &object, &file) })))
}

async fn link(visit: &mut Visit<'_>, body: Body) -> Result<Handled, Refusal> {
    let router = visit.admit("LinkFile").await?;
    let asked = visit.read_object(body).await?;
    let text = |name| asked.get(name).and_then(|value| value.as_str());
    let url = text("url").ok_or_else(|| Error::invalid_params("url", "is required"))?;
    let mut objects = (0..router.shards).map(|shard| (shard, router.owner.sibling(shard).name()));
    let found = objects
        .find_map(|(shard, object)| Some((shard, files::named_in(url, &object).next()?, object)));
    let (shard, file, object) = found.ok_or_else(files::not_found)?;
    let places =
        ["taskId", "contextId"].into_iter().filter_map(|name| Id::new(text(name)?)).collect();
    let answer = router.send(shard, Action::File, &Request::Link(file.clone(), places)).await?;
    let signed: Vec<String> = parse(&read_answer(answer).await?)?;
    let url =
        files::url(&visit.endpoint(), &object, &file) + signed.first().map_or("", String::as_str);
    Ok(visit.respond(&json!({ "url": url, "expiresAt": signed.last() })))
}

async fn download(
    visit: &mut Visit<'_>,
    bucket: &str,
    (object, file): (&str, &str),
) -> Result<Handled, Error> {
    visit.line.note("operation", Some("DownloadFile"));
    let expires = visit.parameter("expires").and_then(|time| time.parse().ok());
    let (expires, signature) =
        expires.zip(visit.parameter("signature")).ok_or_else(files::bad_link)?;
    let open = Action::OpenLink(Link { file: file.parse()?, expires, signature });
    let answer =
        Command::ask_by_name(&**visit.arrival.platform, &visit.hosted.settings.id, object, open)
            .await?;
    let Description { filename, media_type, .. } = parse(&answer)?;
    let is_header_text =
        !media_type.is_empty() && media_type.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let disposition = match utf8_percent_encode(&filename, NON_ALPHANUMERIC).to_string() {
        name if name.is_empty() => "attachment".into(),
        name => format!("attachment; filename*=UTF-8''{name}"),
    };
    // What a caller uploaded must never run as a page of the agent's origin.
    let headers = (visit.responder.headers.clone())
        .with("Content-Type", if is_header_text { &media_type } else { "application/octet-stream" })
        .with("Content-Disposition", disposition)
        .with("Content-Security-Policy", "sandbox")
        .with("X-Content-Type-Options", "nosniff")
        .with("Cache-Control", "private, no-store");
    Ok(Handled::File { bucket: bucket.into(), key: files::bucket_key(object, file), headers })
}
