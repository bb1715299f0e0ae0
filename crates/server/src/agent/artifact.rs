use super::section::Section;
use crate::base::{Failure, Result, json};
use crate::engine::{Output, OutputPart, Run};
use crate::log::Chunk;
use a2a_edge_core::{Id, Metadata, Part, Parts, TaskArtifactUpdateEvent, wire};
use futures::{Stream, StreamExt};
use serde_json::Value;
use std::rc::{Rc, Weak};

/// Writes one artifact, a chunk at a time. Each chunk is stored before anyone sees it.
pub struct ArtifactWriter {
    run: Rc<Run>,
    section: Weak<Section>,
    /// What the artifact's first chunk carries.
    opening: Chunk,
    is_started: bool,
    media_type: Option<String>,
    joins_text: bool,
    closes_whole: bool,
}

impl ArtifactWriter {
    pub(super) fn new(run: Rc<Run>, section: &Rc<Section>, id: Id, name: String) -> Self {
        let (section, opening) =
            (Rc::downgrade(section), Chunk { name: Some(name), ..Chunk::new(id) });
        let (is_started, media_type, joins_text, closes_whole) = Default::default();
        Self { run, section, opening, is_started, media_type, joins_text, closes_whole }
    }

    pub(super) fn artifact_id(&self) -> &Id {
        &self.opening.id
    }

    /// Gives the artifact an id of your own. It replaces any that the task has under that id.
    /// Call it before the first write.
    #[must_use]
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.opening.id = Id::new(id).unwrap_or(self.opening.id);
        self
    }

    /// Makes chunks of text that follow one another one part, where each would be a part.
    #[must_use]
    pub fn join_text(mut self) -> Self {
        self.joins_text = true;
        self
    }

    /// Ends the artifact with an update that repeats it whole, for frameworks that keep only that.
    /// It is sent at [`finish`](Self::finish), or when the step or the turn ends. Call it before
    /// the first write.
    #[must_use]
    pub fn close_whole(mut self) -> Self {
        self.closes_whole = true;
        self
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

    async fn write(&mut self, parts: Parts, replaces: bool, last: bool) -> Result<()> {
        self.write_parts(Vec::from(parts).into_iter().map(Into::into).collect(), replaces, last)
            .await
    }

    /// Every kind of write. The future borrows nothing, for a language that may not await it.
    #[doc(hidden)]
    pub fn write_parts(
        &mut self,
        parts: Vec<OutputPart>,
        replaces: bool,
        last: bool,
    ) -> impl Future<Output = Result<()>> + use<> {
        let (run, staged) = (self.run.clone(), self.stage(parts, replaces, last));
        async move {
            staged?;
            run.keep_pace().await
        }
    }

    fn stage(&mut self, mut parts: Vec<OutputPart>, replaces: bool, last: bool) -> Result<()> {
        let Some(section) = self.section.upgrade().filter(|section| section.may_write()) else {
            let name = self.opening.name.as_deref().unwrap_or_default();
            let rule = "write an artifact only in the step that started it, or outside all steps";
            return Err(Failure::new(format!("artifact \"{name}\": {rule}")).no_retry());
        };
        if let Some(media_type) = &self.media_type {
            parts.iter_mut().for_each(|part| part.default_media_type(media_type));
        }
        self.is_started &= !replaces;
        // An artifact that is whole in its first chunk needs no repeating.
        let is_whole = last && !self.is_started && (parts.len() == 1 || !self.joins_text);
        let marks_last = is_whole || (last && !self.closes_whole);
        if !self.is_started && self.closes_whole {
            section.unclosed.borrow_mut().push(self.opening.id.clone());
        }
        if self.joins_text {
            let count = parts.len();
            let mut parts = parts.into_iter().enumerate();
            parts.try_for_each(|(at, part)| {
                self.stage_joined(part, marks_last && at + 1 == count)
            })?;
        } else {
            self.stage_chunk(&Output::of(parts).parts, marks_last, None)?;
        }
        if last {
            self.run.close(Some(&self.opening.id));
        }
        Ok(())
    }

    fn stage_joined(&mut self, part: OutputPart, last: bool) -> Result<()> {
        let OutputPart::Text { text, media_type } = part else {
            return self.stage_chunk(&Output::of([part]).parts, last, None);
        };
        let mut literal = Vec::new();
        json::append(&mut literal, &text, text.len());
        drop(text);
        self.stage_chunk(
            literal.get(1..literal.len() - 1).unwrap_or_default(),
            last,
            Some(media_type),
        )
    }

    /// `as_text` holds the media type of a payload that is the inside of a string.
    fn stage_chunk(
        &mut self,
        payload: &[u8],
        last: bool,
        as_text: Option<Option<String>>,
    ) -> Result<()> {
        let mut chunk = match self.is_started {
            true => Chunk { append: true, last, ..Chunk::new(self.opening.id.clone()) },
            false => {
                let header = wire::to_json(&self.opening);
                self.run.check_depth(&header)?;
                self.run.make_room(header.len() + payload.len())?;
                Chunk { last, ..self.opening.clone() }
            }
        };
        match as_text {
            Some(media_type) => (chunk.text, chunk.media_type) = (true, media_type),
            None => self.run.check_depth(payload)?,
        }
        self.is_started = true;
        self.run.stage_chunk(chunk, payload, self.closes_whole && !last)
    }
}

impl super::Turn {
    /// For an adapter of another framework, which makes its own events: stores this one as it is.
    #[doc(hidden)]
    pub async fn publish(&self, event: TaskArtifactUpdateEvent) -> Result<()> {
        let TaskArtifactUpdateEvent { artifact, append, last_chunk: last, metadata, .. } = event;
        let chunk = Chunk {
            name: artifact.name,
            description: artifact.description,
            metadata: artifact.metadata,
            extensions: artifact.extensions,
            event_metadata: metadata,
            append,
            last,
            ..Chunk::new(artifact.artifact_id)
        };
        let (header, parts) =
            (wire::to_json(&chunk), Output::of(artifact.parts.into_iter().map(Into::into)).parts);
        self.run.check_depth(&header).and(self.run.check_depth(&parts))?;
        self.run.make_room(header.len() + parts.len())?;
        self.run.stage_chunk(chunk, &parts, false)?;
        self.run.keep_pace().await
    }
}
