//! ListTasks: each shard offers its own best page, and the best of those are copied out in order.

use super::route::Router;
use crate::command::Responder;
use crate::command::listing::{self, ShardPage};
use crate::command::{Action, unreachable_object};
use a2a_edge_core::http::{Body, Chunks, Response, TransportError};
use a2a_edge_core::wire::Call;
use a2a_edge_core::{Error, ListTasksRequest};
use futures::{StreamExt, future::try_join_all, stream};
use std::{collections::VecDeque, mem};

/// `is_callers` is unset when it is the application that asks.
pub(super) async fn merge(
    router: &Router,
    request: &ListTasksRequest,
    (responder, is_callers): (&Responder, bool),
) -> Result<Response, Error> {
    listing::read_token(&router.owner, request.page_token.as_ref())?;
    let call = &Call::ListTasks(request.clone());
    let asked = shards(router, request, is_callers).await?.into_iter().map(async |shard| {
        Lines::open(router.send(shard, Action::of(call), call).await?)
            .await
            .ok_or_else(unreachable_object)
    });
    let (pages, sources): (Vec<ShardPage>, Vec<_>) = try_join_all(asked).await?.into_iter().unzip();

    let size = request.page_size.unwrap_or_default().get() as usize;
    let total: i64 = pages.iter().map(|page| page.total).sum();
    let offers = pages
        .iter()
        .enumerate()
        .flat_map(|(source, page)| page.positions.iter().map(move |at| (at, source)));
    let mut offers: Vec<_> = offers.collect();
    offers.sort_unstable_by(|left, right| right.cmp(left));
    let last_of_several = offers.get(size - 1).filter(|_| offers.len() > size);
    let token =
        last_of_several.map(|(at, _)| listing::write_token(&router.owner, at)).unwrap_or_default();

    let (prefix, suffix) = (responder.framing.prefix(), responder.framing.suffix());
    let mut listing = Listing {
        sources,
        order: offers.iter().take(size).map(|(_, source)| *source).collect(),
        opening: format!(r#"{prefix}{{"tasks":["#).into(),
        closing: format!(
            r#"],"nextPageToken":"{token}","pageSize":{size},"totalSize":{total}}}{suffix}"#
        )
        .into(),
    };
    let memory = router.platform.memory().clone();
    let first = listing.next_piece(memory.piece_bytes()).await.map_err(|_| unreachable_object())?;
    if listing.is_written() {
        return Ok(responder.framed(Body::Whole(first)));
    }
    let held = memory.empty();
    let rest = stream::try_unfold((listing, memory), async |(mut listing, memory)| {
        if listing.is_written() {
            return Ok(None);
        }
        Ok(Some((listing.next_piece(memory.piece_bytes()).await?, (listing, memory))))
    });
    Ok(responder.framed(held.meter(Box::pin(stream::iter([Ok(first)]).chain(rest)))))
}

/// Anonymous callers share their objects, so they list only by a context that only they can know.
async fn shards(
    router: &Router,
    request: &ListTasksRequest,
    is_callers: bool,
) -> Result<Vec<u32>, Error> {
    Ok(match &request.context_id {
        Some(context) if router.hosted.settings.is_key(router.caller(), context) => {
            router.shard_of_context(context).await?.into_iter().collect()
        }
        None if router.hosted.settings.owns_objects(router.caller()) => {
            (0..router.shards).collect()
        }
        _ if is_callers => Vec::new(),
        _ => (0..router.shards).collect(),
    })
}

struct Listing {
    sources: Vec<Lines>,
    /// The source of each task that is still to be copied.
    order: VecDeque<usize>,
    opening: Vec<u8>,
    closing: Vec<u8>,
}

impl Listing {
    fn is_written(&self) -> bool {
        self.closing.is_empty()
    }

    async fn next_piece(&mut self, size: usize) -> Result<Vec<u8>, TransportError> {
        let mut piece = mem::take(&mut self.opening);
        while let Some(source) = self.order.front().and_then(|index| self.sources.get_mut(*index)) {
            if piece.len() >= size {
                return Ok(piece);
            }
            if source.copy(&mut piece).await? {
                self.order.pop_front();
                piece.extend((!self.order.is_empty()).then_some(b','));
            }
        }
        piece.append(&mut self.closing);
        Ok(piece)
    }
}

/// A shard's answer, read a line at a time without holding a whole line.
struct Lines {
    chunks: Chunks,
    chunk: Vec<u8>,
    read: usize,
}

impl Lines {
    async fn open(response: Response) -> Option<(ShardPage, Self)> {
        let mut lines = Self { chunks: response.body.into_chunks(), chunk: Vec::new(), read: 0 };
        let mut first = Vec::new();
        while !lines.copy(&mut first).await.ok()? {}
        Some((serde_json::from_slice(&first).ok()?, lines))
    }

    /// Copies more of the current line, and says whether that was the last of it.
    async fn copy(&mut self, output: &mut Vec<u8>) -> Result<bool, TransportError> {
        if self.read >= self.chunk.len() {
            let cut = || Err(TransportError::new("a shard's answer broke off"));
            (self.chunk, self.read) = (self.chunks.next().await.unwrap_or_else(cut)?, 0);
        }
        let unread = self.chunk.get(self.read..).unwrap_or_default();
        let line_end = memchr::memchr(b'\n', unread);
        let (line, _) = unread.split_at(line_end.unwrap_or(unread.len()));
        output.extend_from_slice(line);
        self.read += line.len() + 1;
        Ok(line_end.is_some())
    }
}
