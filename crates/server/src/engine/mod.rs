//! One object's engine: the single writer of its tasks.
//!
//! Everything between a check and its commit is synchronous, so no request can come between them.

mod alarm;
pub(crate) mod conversation;
pub(crate) mod delete;
mod errands;
pub(crate) mod files;
pub(crate) mod gate;
pub(crate) mod outbox;
mod outcome;
mod output;
pub(crate) mod rate;
pub(crate) mod read;
mod runner;
pub(crate) mod sweep;
mod task;
pub(crate) mod webhooks;

pub(crate) use alarm::WATCHDOG_MILLIS;
pub(crate) use outcome::FORMS;
pub use outcome::Outcome;
pub use output::{Output, OutputPart};
pub(crate) use runner::{Arrival, Runner};
pub use task::fail_polled_agent;
pub(crate) use task::{Attempt, Ending, Run, TaskWriter};

use crate::base::platform::ObjectPlatform;
use crate::base::shard::ObjectKey;
use crate::settings::Settings;
use crate::store::{Result, Store, Writer};
use a2a_edge_core::Id;
use serde_json::{Value, json};
use std::{cell::Cell, rc::Rc};

/// What the engine's parts share. Its memory is a cache of committed state, and can be lost at any moment.
pub(crate) struct Engine {
    pub(crate) key: ObjectKey,
    pub(crate) settings: Settings,
    pub(crate) platform: Rc<dyn ObjectPlatform>,
    runner: Rc<dyn Runner>,
    store: Rc<Store>,
    alarm: alarm::Alarm,
    writers: task::Writers,
    gate: gate::Gate,
    webhooks: webhooks::Deliveries,
    outbox: outbox::Outbox,
    errands: errands::Errands,
    pub(crate) files: Option<&'static files::Desk>,
    is_deleting_files: Cell<bool>,
    rates: rate::Counter,
}

/// What an engine uses that stands above it, or that not every Worker links.
pub(crate) struct Services {
    pub(crate) webhook_forms: webhooks::Forms,
    pub(crate) sinks: outbox::Sinks,
    pub(crate) files: Option<&'static files::Desk>,
}

impl Engine {
    pub(crate) fn new(
        key: ObjectKey,
        settings: Settings,
        runner: Rc<dyn Runner>,
        Services { webhook_forms, sinks, files }: Services,
        platform: Rc<dyn ObjectPlatform>,
        store: Store,
    ) -> Self {
        Self {
            alarm: alarm::Alarm::new(platform.clone()),
            gate: gate::Gate::new(&settings.limits),
            webhooks: webhooks::Deliveries::new(webhook_forms),
            outbox: outbox::Outbox::new(sinks),
            errands: errands::Errands::default(),
            is_deleting_files: Cell::default(),
            store: Rc::new(store),
            writers: task::Writers::default(),
            rates: rate::Counter::default(),
            files,
            key,
            settings,
            runner,
            platform,
        }
    }

    fn commit(&self, writes: impl Fn(&Writer) -> Result<()>) -> Result<()> {
        // A view has all the tasks of an object that is only now made.
        let view = self.outbox.view().filter(|_| !self.store.has_tables());
        self.store.commit(&self.key, |writer| {
            view.map_or(Ok(()), |view| writer.set_view(Some(view)))?;
            writes(writer)
        })
    }

    pub(crate) fn log(&self, event: &str, task: &Id, detail: Value) {
        let line =
            json!({ "event": event, "agent": self.key.agent, "task": task, "detail": detail });
        self.platform.log(line);
    }
}
