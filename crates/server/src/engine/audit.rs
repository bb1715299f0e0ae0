//! The audit log's line for a change of state.

use super::live::Live;
use crate::audit::Line;

impl Live {
    /// Ties the changes that follow to this request.
    pub(super) fn attribute_to(&self, request: &Line) {
        let mut cause = Line::new(&self.engine.hosted);
        cause.follow(request);
        self.cause.replace(Some(cause));
    }

    /// Where no request is at hand, as after a restart, the turn's stored trace stands in.
    pub(super) fn attribute_to_trace(&self, traceparent: Option<&str>) {
        self.cause.borrow_mut().get_or_insert_with(|| {
            let mut cause = Line::new(&self.engine.hosted);
            cause.note("traceparent", traceparent);
            cause
        });
    }

    pub(super) fn log_state(&self) {
        let engine = &self.engine;
        if !engine.hosted.access.audits() {
            return;
        }
        let mut line = self.cause.borrow().clone().unwrap_or_else(|| Line::new(&engine.hosted));
        line.note_caller(&engine.key.caller);
        line.note("tenant", Some(&engine.key.tenant));
        line.note("task", Some(&self.id));
        line.note("context", Some(&self.context));
        line.note("state", Some(&self.state().to_string()));
        line.write(&*engine.platform, "state");
    }
}
