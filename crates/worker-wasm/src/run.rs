//! All that a JavaScript agent can ask of the engine.
//!
//! Steps and artifacts cross as numbers, so JavaScript has only one object to free.

use crate::card::WithEach;
use crate::{json, run_state::RunState};
use a2a_edge_core::Metadata;
use a2a_edge_worker::client::fetch::read_stream;
use a2a_edge_worker::{ArtifactWriter, adapter::OutputPart, prelude::*, runtime};
use futures::future::{self, Either, FutureExt};
use js_sys::futures::{JsFuture, future_to_promise};
use js_sys::{Function, JsString, Promise, Uint8Array};
use serde::Deserialize;
use std::{rc::Rc, time::Duration};
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ArtifactOptions {
    description: Option<String>,
    media_type: Option<String>,
    metadata: Option<Metadata>,
    id: Option<a2a_edge_core::Id>,
    join_text: Option<bool>,
    close_whole: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct StepSettings {
    retries: Option<u32>,
    backoff_ms: Option<f64>,
    timeout_ms: Option<f64>,
}

/// Tells JavaScript that an attempt is over, however it ended.
struct Attempt(Function);

impl Drop for Attempt {
    fn drop(&mut self) {
        let _ = self.0.call0(&JsValue::UNDEFINED);
    }
}

/// JavaScript's handle on a call.
#[wasm_bindgen]
pub struct Run(Rc<RunState>);

impl Run {
    pub(crate) fn new(state: &Rc<RunState>) -> Self {
        Self(state.clone())
    }

    /// A promise of what `work` gives, which is `null` if the call ends first.
    fn promise(&self, work: impl Future<Output = Result<JsValue>> + 'static) -> Promise {
        let race = future::select(self.0.ended.clone(), work.boxed_local());
        future_to_promise(race.map(|first| match first {
            Either::Left(_) => Ok(JsValue::NULL),
            Either::Right((result, _)) => result.map_err(json::throw),
        }))
    }

    /// `content` is text, or else the JSON of parts. `from` is the section whose code is writing.
    fn emit<Work: Future<Output = Result<()>> + 'static>(
        &self,
        (content, is_text, from): (JsString, bool, usize),
        write: impl FnOnce(Vec<OutputPart>) -> Result<Work>,
    ) -> Written {
        self.store(content, |content| {
            self.0.turn(from)?.execute(|| match content {
                text if is_text => write(vec![OutputPart::text(text)]),
                parts => write(OutputPart::read_all(&json::well_formed(parts))?),
            })
        })
    }

    /// Nearly every write is done at once, and then costs no promise.
    fn store<Work: Future<Output = Result<()>> + 'static>(
        &self,
        content: JsString,
        write: impl FnOnce(String) -> Result<Work>,
    ) -> Written {
        let fits = self.0.turn(0).and_then(|turn| turn.check_write_size(content.length() as usize));
        let mut written = Box::pin(fits.and_then(|()| write(content.into())).map_err(json::throw)?);
        match written.as_mut().now_or_never() {
            Some(result) => result.map(|()| None).map_err(json::throw),
            None => Ok(Some(self.promise(written.map(done)))),
        }
    }
}

type Written = Result<Option<Promise>, JsValue>;

fn done(result: Result<()>) -> Result<JsValue> {
    result.map(|()| JsValue::UNDEFINED)
}

pub(crate) fn duration(millis: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(millis.max(0.0) / 1000.0)
        .ok()
        .filter(|_| !millis.is_nan())
        .ok_or_else(|| Failure::new("a time must be a finite number of milliseconds"))
}

#[wasm_bindgen]
#[allow(missing_docs)] // pkg/src/worker/turn.ts documents each.
impl Run {
    pub fn artifact(&self, section: usize, name: String, options: &str) -> Result<usize, JsValue> {
        let options: ArtifactOptions = json::read("options", options).map_err(json::throw)?;
        let artifact = (self.0.turn(section).map_err(json::throw)?.artifact(name))
            .with_each(options.description, ArtifactWriter::description)
            .with_each(options.media_type, ArtifactWriter::media_type)
            .with_each(options.metadata, ArtifactWriter::metadata)
            .with_each(options.id, |artifact, id| artifact.id(id.as_str()))
            .with_each(options.join_text.filter(|on| *on), |artifact, _| artifact.join_text())
            .with_each(options.close_whole.filter(|on| *on), |artifact, _| artifact.close_whole());
        let mut artifacts = self.0.artifacts.borrow_mut();
        artifacts.push(artifact);
        Ok(artifacts.len() - 1)
    }

    pub fn write(
        &self,
        artifact: usize,
        content: JsString,
        is_text: bool,
        from: usize,
        replaces: bool,
        last: bool,
    ) -> Result<Option<Promise>, JsValue> {
        self.emit((content, is_text, from), |parts| {
            let mut artifacts = self.0.artifacts.borrow_mut();
            let artifact =
                artifacts.get_mut(artifact).ok_or_else(|| Failure::new("no such artifact"))?;
            Ok(artifact.write_parts(parts, replaces, last))
        })
    }

    pub fn say(
        &self,
        section: usize,
        content: JsString,
        is_text: bool,
        from: usize,
    ) -> Result<Option<Promise>, JsValue> {
        self.emit((content, is_text, from), |parts| Ok(self.0.turn(section)?.say_parts(parts)))
    }

    pub fn progress(&self, section: usize, status: JsString) -> Result<Option<Promise>, JsValue> {
        self.store(status, |status| {
            let (turn, (message, metadata)) = (self.0.turn(section)?, json::read_status(status)?);
            Ok(async move { turn.report(message, metadata).await })
        })
    }

    pub fn publish(&self, event: JsString) -> Result<Option<Promise>, JsValue> {
        self.store(event, |event| {
            let (turn, event) = (self.0.turn(0)?, json::read("event", &event)?);
            Ok(async move { turn.publish(event).await })
        })
    }

    #[wasm_bindgen(js_name = approvalHandle)]
    pub fn approval_handle(&self, millis: f64) -> Result<String, JsValue> {
        self.0.turn(0).and_then(|turn| turn.approval_handle(duration(millis)?)).map_err(json::throw)
    }

    pub fn task(&self, artifacts: bool) -> Promise {
        let turn = self.0.turn(0);
        self.promise(async move { Ok(json::text(&turn?.task_json(artifacts).await?)) })
    }

    #[wasm_bindgen(js_name = contextTasks)]
    pub fn context_tasks(&self, limit: f64) -> Promise {
        let incoming = self.0.incoming.clone();
        self.promise(
            async move { Ok(json::text(&incoming.context_tasks_json(limit as usize).await?)) },
        )
    }

    #[wasm_bindgen(js_name = referencedTasks)]
    pub fn referenced_tasks(&self) -> Promise {
        let incoming = self.0.incoming.clone();
        self.promise(async move { Ok(json::text(&incoming.referenced_tasks_json().await?)) })
    }

    #[wasm_bindgen(js_name = fileBytes)]
    pub fn file_bytes(&self, part: String) -> Promise {
        let incoming = self.0.incoming.clone();
        self.promise(async move {
            let part = json::read("part", &part)?;
            Ok(Uint8Array::from(&*incoming.file_bytes(&part).await?).into())
        })
    }

    #[wasm_bindgen(js_name = fileStream)]
    pub fn file_stream(&self, part: String) -> Promise {
        let incoming = self.0.incoming.clone();
        self.promise(async move {
            Ok(runtime::readable(incoming.file_pieces(&json::read("part", &part)?).await?))
        })
    }

    #[wasm_bindgen(js_name = storeFile)]
    pub fn store_file(
        &self,
        content: web_sys::ReadableStream,
        filename: String,
        media_type: String,
    ) -> Promise {
        let turn = self.0.turn(0);
        self.promise(async move {
            Ok(json::write(
                &turn?.store_pieces(read_stream(&content, ()), &filename, &media_type).await?,
            ))
        })
    }

    #[wasm_bindgen(js_name = getState)]
    pub fn get_state(&self, section: usize, key: &str) -> Result<JsValue, JsValue> {
        self.0
            .turn(section)
            .and_then(|turn| Ok(json::text(&turn.state().get_json(key)?)))
            .map_err(json::throw)
    }

    #[wasm_bindgen(js_name = setState)]
    pub fn set_state(&self, section: usize, key: &str, value: JsString) -> Result<(), JsValue> {
        let set = |turn: Turn| {
            turn.check_write_size(value.length() as usize)?;
            turn.state().set_json(key, str::from_utf8(&json::well_formed(String::from(value)))?)
        };
        self.0.turn(section).and_then(set).map_err(json::throw)
    }

    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(&self, section: usize, title: &str) -> Result<(), JsValue> {
        self.0.turn(section).and_then(|turn| turn.set_title(title)).map_err(json::throw)
    }

    pub fn sleep(&self, millis: f64) -> Promise {
        let incoming = self.0.incoming.clone();
        self.promise(async move {
            incoming.sleep(duration(millis)?).await;
            done(Ok(()))
        })
    }

    #[wasm_bindgen(js_name = durableSleep)]
    pub fn durable_sleep(&self, section: usize, name: String, millis: f64) -> Promise {
        let turn = self.0.turn(section);
        self.promise(async move { done(turn?.durable_sleep(name, duration(millis)?).await) })
    }

    #[wasm_bindgen(js_name = waitForEvent)]
    pub fn wait_for_event(&self, section: usize, name: String, millis: Option<f64>) -> Promise {
        let turn = self.0.turn(section);
        self.promise(async move {
            let timeout = millis.map(duration).transpose()?;
            Ok(json::text(&turn?.wait_for_event_json(&name, timeout).await?))
        })
    }

    pub fn delegate(
        &self,
        section: usize,
        name: String,
        remote: String,
        message: String,
    ) -> Promise {
        let turn = self.0.turn(section);
        self.promise(async move {
            let remote: Remote = json::read("remote", &remote)?;
            let message: Message = json::read("message", &message)?;
            let delegated = turn?.delegate(name, remote, message).await?;
            Ok(json::write(&(delegated.text(), delegated)))
        })
    }

    /// `work` is given each attempt's section and number, and promises the JSON of its result. `end`
    /// is called when the engine has no more use for that attempt.
    pub fn step(
        &self,
        section: usize,
        name: String,
        options: String,
        work: Function,
        end: Function,
    ) -> Promise {
        let state = self.0.clone();
        self.promise(async move {
            let StepSettings { retries, backoff_ms, timeout_ms } = json::read("options", &options)?;
            let options = (StepOptions::new().with_each(retries, StepOptions::retries))
                .with_each(backoff_ms.map(duration).transpose()?, StepOptions::backoff)
                .with_each(timeout_ms.map(duration).transpose()?, StepOptions::timeout);
            let attempt = async |step: Turn| {
                let (number, _attempt) = (step.attempt(), Attempt(end.clone()));
                state.turns.borrow_mut().push(step);
                let section = state.turns.borrow().len() - 1;
                let result = work.call2(&JsValue::UNDEFINED, &section.into(), &number.into());
                let result = JsFuture::from(Promise::resolve(&result.map_err(json::catch)?)).await;
                Ok(result.map_err(json::catch)?.as_string().unwrap_or_default().into_bytes())
            };
            let turn = state.turn(section)?;
            Ok(json::text(
                &turn.step_json(name, options, &mut |step| Box::pin(attempt(step))).await?,
            ))
        })
    }
}
