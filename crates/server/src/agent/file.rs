//! A part's bytes.

use crate::base::gather::{Gathered, Unread};
use crate::base::platform::Platform;
use crate::base::url::Url;
use crate::base::{Failure, Result, USER_AGENT};
use crate::settings::Settings;
use a2a_edge_core::http::{self, Request};
use a2a_edge_core::{Content, Part, wire};
use std::{borrow::Cow, time::Duration};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 5;

pub(super) async fn bytes<'a>(
    platform: &dyn Platform,
    settings: &Settings,
    part: &'a Part,
) -> Result<Cow<'a, [u8]>> {
    match &part.content {
        Content::Raw(bytes) => Ok(bytes.into()),
        Content::Text(text) => Ok(text.as_bytes().into()),
        Content::Data(data) => Ok(wire::to_json(data).into()),
        Content::Url(url) => http::within(platform, TIMEOUT, download(platform, settings, url))
            .await
            .unwrap_or_else(|| Err(format!("did not answer within {} seconds", TIMEOUT.as_secs())))
            .map(Cow::Owned)
            .map_err(|problem| Failure::public(format!("The file's URL {problem}"))),
        _ => Err(Failure::public("This kind of part has no bytes")),
    }
}

async fn download(
    platform: &dyn Platform,
    settings: &Settings,
    url: &str,
) -> Result<Vec<u8>, String> {
    let limit = settings.limits.file_bytes;
    let mut url = settings.file_urls.check(url)?;
    for _ in 0..=MAX_REDIRECTS {
        let mut request = Request::new("GET", &url);
        // Followed here, so that the policy sees every hop.
        request.follow_redirects = false;
        request.headers.set("User-Agent", USER_AGENT);
        let response = platform.send(request).await.map_err(|_| "could not be reached")?;
        if response.is_success() {
            return match Gathered::new(platform, limit).finish(response.body, platform).await {
                Ok(body) => Ok(body.bytes),
                Err(Unread::TooLarge) => Err(format!("gives more than the limit of {limit} bytes")),
                Err(Unread::NoRoom(_)) => {
                    Err("gives more than there is memory for just now".into())
                }
                Err(Unread::Broken) => Err("broke off part-way".into()),
            };
        }
        let location = response.headers.get("location").filter(|_| response.status / 100 == 3);
        let next = location.and_then(|location| Url::resolve(&url, location));
        let next = next.ok_or_else(|| format!("answered HTTP {}", response.status))?;
        let checked = settings.file_urls.check(&String::from(next));
        url = checked.map_err(|problem| format!("redirects to one that {problem}"))?;
    }
    Err(format!("redirects more than {MAX_REDIRECTS} times"))
}
