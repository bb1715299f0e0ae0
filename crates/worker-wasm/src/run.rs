//! All that a JavaScript agent can ask of the engine.
//!
//! Steps and artifacts cross as numbers, so JavaScript has only one object to free.

use crate::{json, run_state::RunState};
use a2a_edge_core::Metadata;
use a2a_edge_worker::prelude::*;
use futures::future::{self, Either, FutureExt};
use js_sys::futures::{JsFuture, future_to_promise};
use js_sys::{Function, Promise, Uint8Array};
use serde::Deserialize;
use std::{rc::Rc, time::Duration};
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ArtifactOptions {
    description: Option<String>,
    media_type: Option<String>,
    metadata: Option<Metadata>,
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

    /// Nearly every write is done at once, and then costs no promise.
    fn write(&self, artifact: usize, parts: Parts, replaces: bool, last: bool) -> Written {
        let mut artifacts = self.0.artifacts.borrow_mut();
        let artifact = artifacts.get_mut(artifact).ok_or("no such artifact")?;
        let mut written = Box::pin(artifact.write(parts, replaces, last));
        drop(artifacts);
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

fn duration(millis: f64) -> Result<Duration> {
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
        let mut artifact = self.0.turn(section).map_err(json::throw)?.artifact(name);
        if let Some(description) = options.description {
            artifact = artifact.description(description);
        }
        if let Some(media_type) = options.media_type {
            artifact = artifact.media_type(media_type);
        }
        let mut artifacts = self.0.artifacts.borrow_mut();
        artifacts.push(artifact.metadata(options.metadata.unwrap_or_default()));
        Ok(artifacts.len() - 1)
    }

    #[wasm_bindgen(js_name = writeText)]
    pub fn write_text(
        &self,
        artifact: usize,
        text: String,
        replaces: bool,
        last: bool,
    ) -> Result<Option<Promise>, JsValue> {
        self.write(artifact, text.into(), replaces, last)
    }

    #[wasm_bindgen(js_name = writeParts)]
    pub fn write_parts(
        &self,
        artifact: usize,
        parts: &str,
        replaces: bool,
        last: bool,
    ) -> Result<Option<Promise>, JsValue> {
        self.write(artifact, json::read("parts", parts).map_err(json::throw)?, replaces, last)
    }

    pub fn progress(&self, parts: String) -> Promise {
        let turn = self.0.turn(0);
        self.promise(
            async move { done(turn?.progress(json::read::<Parts>("parts", &parts)?).await) },
        )
    }

    #[wasm_bindgen(js_name = approvalHandle)]
    pub fn approval_handle(&self, millis: f64) -> Result<String, JsValue> {
        self.0.turn(0).and_then(|turn| turn.approval_handle(duration(millis)?)).map_err(json::throw)
    }

    pub fn task(&self) -> Promise {
        let turn = self.0.turn(0);
        self.promise(async move { Ok(json::write(&turn?.task().await?)) })
    }

    #[wasm_bindgen(js_name = contextTasks)]
    pub fn context_tasks(&self, limit: f64) -> Promise {
        let incoming = self.0.incoming.clone();
        self.promise(async move { Ok(json::write(&incoming.context_tasks(limit as usize).await?)) })
    }

    #[wasm_bindgen(js_name = referencedTasks)]
    pub fn referenced_tasks(&self) -> Promise {
        let incoming = self.0.incoming.clone();
        self.promise(async move { Ok(json::write(&incoming.referenced_tasks().await?)) })
    }

    #[wasm_bindgen(js_name = fileBytes)]
    pub fn file_bytes(&self, part: String) -> Promise {
        let incoming = self.0.incoming.clone();
        self.promise(async move {
            let part = json::read("part", &part)?;
            Ok(Uint8Array::from(&*incoming.file_bytes(&part).await?).into())
        })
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

    /// `work` is given the step's section, and promises the JSON of its result.
    pub fn step(&self, section: usize, name: String, work: Function) -> Promise {
        let state = self.0.clone();
        self.promise(async move {
            let work = async |step: Turn| {
                state.turns.borrow_mut().push(step);
                let section = state.turns.borrow().len() - 1;
                let result =
                    work.call1(&JsValue::UNDEFINED, &section.into()).map_err(json::catch)?;
                let result =
                    JsFuture::from(Promise::resolve(&result)).await.map_err(json::catch)?;
                Ok(result.as_string().unwrap_or_default().into_bytes())
            };
            Ok(str::from_utf8(&state.turn(section)?.step_json(name, work).await?)?.into())
        })
    }
}
