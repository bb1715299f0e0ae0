use crate::log::{Chunk, Record};
use crate::{Failure, Result, Turn};
use a2a_edge_core::{Id, Metadata, Part, Parts, wire};
use futures::{Stream, StreamExt};
use serde_json::Value;

/// Writes one artifact, a chunk at a time. Each chunk is stored before anyone sees it.
pub struct ArtifactWriter {
    turn: Turn,
    /// What the artifact's first chunk carries.
    opening: Chunk,
    is_started: bool,
    media_type: Option<String>,
}

impl ArtifactWriter {
    pub(super) fn new(turn: Turn, id: Id, name: String) -> Self {
        let opening = Chunk { name: Some(name), ..Chunk::new(id) };
        Self { turn, opening, is_started: false, media_type: None }
    }

    /// Describes the artifact. Call it before the first write.
    #[must_use]
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.opening.description = Some(description.into());
        self
    }

    /// Attaches application data. Call it before the first write.
    #[must_use]
    pub fn metadata(mut self, metadata: Metadata) -> Self {
        self.opening.metadata = metadata;
        self
    }

    /// Sets the media type of each part that has none of its own, such as `text/markdown`.
    #[must_use]
    pub fn media_type(mut self, media_type: impl Into<String>) -> Self {
        self.media_type = Some(media_type.into());
        self
    }

    /// Appends text.
    pub async fn text(&mut self, text: impl Into<String>) -> Result<()> {
        self.append(Part::text(text)).await
    }

    /// Appends structured data.
    pub async fn data(&mut self, data: impl Into<Value>) -> Result<()> {
        self.append(Part::data(data)).await
    }

    /// Appends parts of any kind.
    pub async fn append(&mut self, parts: impl Into<Parts>) -> Result<()> {
        self.write(parts.into(), false, false).await
    }

    /// Appends each item of a stream, as it comes.
    pub async fn append_all<P: Into<Parts>>(
        &mut self,
        chunks: impl Stream<Item = Result<P>>,
    ) -> Result<()> {
        let mut chunks = std::pin::pin!(chunks);
        while let Some(chunk) = chunks.next().await {
            self.append(chunk?).await?;
        }
        Ok(())
    }

    /// Replaces all that has been written.
    pub async fn replace(&mut self, parts: impl Into<Parts>) -> Result<()> {
        self.write(parts.into(), true, false).await
    }

    /// Appends parts, and tells clients that the artifact is whole. Its task's end does that too.
    pub async fn finish(mut self, parts: impl Into<Parts>) -> Result<()> {
        self.write(parts.into(), false, true).await
    }

    /// Every kind of write. The future borrows nothing, for a language that may not await it.
    #[doc(hidden)]
    pub fn write(
        &mut self,
        parts: Parts,
        replaces: bool,
        last: bool,
    ) -> impl Future<Output = Result<()>> + use<> {
        let (run, chunk) = (self.turn.run.clone(), self.next_chunk(parts, replaces, last));
        async move {
            let (chunk, json) = chunk?;
            let without_brackets = json.get(1..json.len().saturating_sub(1)).unwrap_or_default();
            run.emit(&Record::Chunk(chunk), without_brackets).await
        }
    }

    fn next_chunk(&mut self, parts: Parts, replaces: bool, last: bool) -> Result<(Chunk, Vec<u8>)> {
        // A rerun skips finished steps, and would rebuild this artifact without their chunks.
        if !self.turn.section.may_write() {
            let name = self.opening.name.as_deref().unwrap_or_default();
            let rule = "write an artifact only in the step that started it, or outside all steps";
            return Err(Failure::new(format!("artifact \"{name}\": {rule}")));
        }
        let mut parts = Vec::from(parts);
        for part in parts.iter_mut().filter(|part| part.media_type.is_none()) {
            part.media_type.clone_from(&self.media_type);
        }
        let chunk = match std::mem::replace(&mut self.is_started, true) && !replaces {
            true => Chunk { append: true, last, ..Chunk::new(self.opening.id.clone()) },
            false => Chunk { last, ..self.opening.clone() },
        };
        Ok((chunk, wire::to_json(&parts)))
    }
}
