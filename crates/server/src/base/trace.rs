//! Spans for the platform's tracing. Their attributes have OpenTelemetry's names, and hold nothing
//! that a caller wrote.

use super::platform::{ObjectPlatform, Span};
use std::{fmt, future::poll_fn, pin::Pin, rc::Rc, task::Poll};

/// A span, or nothing where the work is not traced. It ends when its last clone is dropped.
#[derive(Clone, Default)]
pub(crate) struct Trace(Option<Rc<dyn Span>>);

impl Trace {
    pub(crate) fn begin(platform: &dyn ObjectPlatform, name: fmt::Arguments, task: &str) -> Self {
        let trace = Self(platform.begin_span(name));
        trace.text("a2a.task.id", task);
        trace
    }

    pub(crate) fn child(
        &self,
        platform: &dyn ObjectPlatform,
        name: fmt::Arguments,
        task: &str,
    ) -> Self {
        let mut child = Self::default();
        self.0
            .iter()
            .for_each(|span| span.enter(&mut || child = Self::begin(platform, name, task)));
        child
    }

    pub(crate) fn text(&self, name: &str, value: &str) {
        self.0.iter().for_each(|span| span.set_text(name, value));
    }

    pub(crate) fn number(&self, name: &str, value: u32) {
        self.0.iter().for_each(|span| span.set_number(name, value));
    }

    pub(crate) fn fail(&self, kind: &str) {
        self.0.iter().for_each(|span| span.fail(kind));
    }

    /// Polls `work` inside the span, so that the platform's own spans for its requests nest there.
    pub(crate) fn around<T>(
        &self,
        mut work: Pin<&mut dyn Future<Output = T>>,
    ) -> impl Future<Output = T> {
        poll_fn(move |context| {
            let Some(span) = &self.0 else { return work.as_mut().poll(context) };
            let mut polled = Poll::Pending;
            span.enter(&mut || polled = work.as_mut().poll(context));
            polled
        })
    }
}
