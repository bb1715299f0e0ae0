//! A bucket in memory.

use crate::base::platform::{Bucket, FileContent};
use a2a_edge_core::http::{Body, Chunks};
use futures::future::{LocalBoxFuture, ready};
use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

#[derive(Clone, Default)]
pub(crate) struct MemoryBucket(pub(super) Rc<RefCell<BTreeMap<String, Vec<u8>>>>);

impl Bucket for MemoryBucket {
    fn put(&self, key: &str, content: FileContent) -> LocalBoxFuture<'static, Result<u64, String>> {
        let (files, key) = (self.0.clone(), key.to_owned());
        let body = match content {
            FileContent::Request(body, _) => body,
            FileContent::Pieces(pieces) => Body::Chunks(pieces),
        };
        Box::pin(async move {
            let bytes =
                body.read(usize::MAX).await.map_err(|cause| cause.to_string())?.unwrap_or_default();
            let size = bytes.len() as u64;
            files.borrow_mut().insert(key, bytes);
            Ok(size)
        })
    }

    fn get(&self, key: &str) -> LocalBoxFuture<'static, Result<Chunks, String>> {
        let bytes = self.0.borrow().get(key).cloned().ok_or_else(|| "no such file".into());
        Box::pin(ready(bytes.map(|bytes| Body::Whole(bytes).into_chunks())))
    }

    fn delete(&self, keys: &[String]) -> LocalBoxFuture<'static, Result<(), String>> {
        self.0.borrow_mut().retain(|key, _| !keys.contains(key));
        Box::pin(ready(Ok(())))
    }
}
