//! gRPC-Web, as a transport around another. The client above it sends and reads JSON.

use crate::Transport;
use crate::settings::Settings;
use a2a_edge_core::http::{Body, Chunks, Request, Response, TransportError};
use a2a_edge_core::wire::grpc_web::{self, ReplyReader};
use futures::future::LocalBoxFuture;
use futures::{StreamExt, stream};
use std::{rc::Rc, time::Duration};

struct GrpcWeb {
    inner: Rc<dyn Transport>,
    reply_limit: usize,
}

pub(crate) fn translation(settings: &Settings) -> Rc<dyn Transport> {
    Rc::new(GrpcWeb { inner: settings.transport.clone(), reply_limit: settings.reply_limit })
}

impl Transport for GrpcWeb {
    fn send(
        &self,
        mut request: Request,
    ) -> LocalBoxFuture<'static, Result<Response, TransportError>> {
        let (inner, limit) = (self.inner.clone(), self.reply_limit);
        let Some(operation) = grpc_web::operation_at(&request.url) else {
            return inner.send(request);
        };
        Box::pin(async move {
            request.body =
                grpc_web::write_request(operation, &request.body).map_err(TransportError::new)?;
            for (name, value) in grpc_web::REQUEST_HEADERS {
                request.headers.set(name, value);
            }
            let response = inner.send(request).await?;
            match ReplyReader::new(operation, &response.headers, limit) {
                Some(reader) => translate(reader, response).await,
                None => Ok(response),
            }
        })
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        self.inner.sleep(duration)
    }

    fn random(&self) -> u128 {
        self.inner.random()
    }
}

async fn translate(
    reader: ReplyReader,
    mut response: Response,
) -> Result<Response, TransportError> {
    let mut body = Translated { reader, chunks: response.body.into_chunks() };
    let first = body.next_piece().await?;
    let (status, media_type) = body.reader.head();
    let rest = stream::try_unfold(body, async |mut body| {
        Ok(body.next_piece().await?.map(|piece| (piece, body)))
    });
    response.status = status;
    response.headers.set("Content-Type", media_type);
    response.body = Body::Chunks(Box::pin(stream::iter(first.map(Ok)).chain(rest)));
    Ok(response)
}

struct Translated {
    reader: ReplyReader,
    chunks: Chunks,
}

impl Translated {
    async fn next_piece(&mut self) -> Result<Option<Vec<u8>>, TransportError> {
        while !self.reader.is_done() {
            let piece = match self.chunks.next().await.transpose()? {
                Some(bytes) => self.reader.push(&bytes),
                None => self.reader.finish()?,
            };
            if !piece.is_empty() {
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }
}
