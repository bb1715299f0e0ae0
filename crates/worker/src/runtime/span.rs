use super::js;
use a2a_edge_server::adapter::Span;
use std::{fmt, rc::Rc};

/// A span of Cloudflare's tracing.
struct WorkerSpan(js::Span);

pub(super) fn begin(name: fmt::Arguments) -> Option<Rc<dyn Span>> {
    js::is_traced().then(|| Rc::new(WorkerSpan(js::start_span(&name.to_string()))) as Rc<dyn Span>)
}

impl Span for WorkerSpan {
    fn set_text(&self, name: &str, value: &str) {
        self.0.set_attribute(name, value.into());
    }

    fn set_number(&self, name: &str, value: u32) {
        self.0.set_attribute(name, value.into());
    }

    fn fail(&self, kind: &str) {
        js::fail_span(&self.0, kind);
    }

    fn enter(&self, work: &mut dyn FnMut()) {
        js::enter_span(&self.0, &mut || work());
    }
}

impl Drop for WorkerSpan {
    fn drop(&mut self) {
        self.0.end();
    }
}
