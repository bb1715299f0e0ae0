//! The audit log: a line for each request, and one for each change of a task's state.
//!
//! A line holds ids, and nothing else that a caller wrote: no URL, no header, no error's text.

use crate::base::Caller;
use crate::base::platform::Platform;
use crate::settings::Settings;
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::Call;
use a2a_edge_core::{ErrorKind, Id, Metadata};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What is known of a request so far; nothing, if the agent keeps no audit log. It travels with
/// the command, and whichever side answers writes it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Line(Option<Metadata>);

impl Line {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut line = Self(settings.audits().then(Metadata::new));
        line.note("agent", Some(&settings.id));
        line
    }

    pub(crate) fn of_request(
        settings: &Settings,
        platform: &dyn Platform,
        headers: &Headers,
    ) -> Self {
        Self::new(settings).with_request(platform, headers)
    }

    /// An operator's request is always logged.
    pub(crate) fn of_operator(
        settings: &Settings,
        platform: &dyn Platform,
        headers: &Headers,
    ) -> Self {
        let mut line = Self(Some(Metadata::new()));
        line.note("agent", Some(&settings.id));
        line.with_request(platform, headers)
    }

    fn with_request(self, platform: &dyn Platform, headers: &Headers) -> Self {
        let mut line = self;
        if line.0.is_some() {
            line.note("request", Some(&Id::uuid(platform.random())));
            line.note("traceparent", traceparent(headers));
        }
        line
    }

    pub(crate) fn note(&mut self, name: &str, value: Option<&str>) {
        if let (Some(fields), Some(value)) = (&mut self.0, value.filter(|it| !it.is_empty())) {
            fields.insert(name.into(), format!("{value:.256}").into());
        }
    }

    pub(crate) fn note_caller(&mut self, caller: &Caller) {
        self.note("issuer", caller.issuer());
        self.note("caller", caller.name());
    }

    pub(crate) fn note_call(&mut self, call: &Call) {
        self.note("operation", Some(call.operation().name()));
        self.note("tenant", call.tenant());
        self.note("task", call.task_id().map(Id::as_str));
        self.note("message", call.as_send().map(|send| send.message.message_id.as_str()));
    }

    /// Takes from `request` what ties other lines to it.
    pub(crate) fn follow(&mut self, Self(request): &Self) {
        for name in ["request", "traceparent"] {
            self.note(name, request.as_ref().and_then(|fields| fields.get(name)?.as_str()));
        }
    }

    pub(crate) fn write_answer(
        mut self,
        platform: &dyn Platform,
        status: u16,
        error: Option<ErrorKind>,
    ) {
        self.note_answer(status, error);
        self.write(platform, "request");
    }

    pub(crate) fn note_answer(&mut self, status: u16, error: Option<ErrorKind>) {
        self.note("error", error.map(ErrorKind::reason));
        self.0.as_mut().map(|fields| fields.insert("status".into(), status.into()));
    }

    pub(crate) fn write(mut self, platform: &dyn Platform, event: &str) {
        self.note("event", Some(event));
        if let Some(fields) = self.0 {
            platform.log(Value::Object(fields));
        }
    }
}

/// The request's W3C trace context, if it is well formed.
pub(crate) fn traceparent(headers: &Headers) -> Option<&str> {
    headers.get("traceparent").filter(|header| {
        header.split('-').map(str::len).eq([2, 32, 16, 2])
            && header.bytes().all(|byte| matches!(byte, b'-' | b'0'..=b'9' | b'a'..=b'f'))
    })
}
