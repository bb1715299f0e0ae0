//! The four operations on a task's push configurations.

use crate::engine::{Engine, TaskWriter, gate};
use crate::store::{Result, Subscription};
use a2a_edge_core::wire::Version;
use a2a_edge_core::{
    Error, ErrorKind, Id, ListTaskPushNotificationConfigsRequest,
    ListTaskPushNotificationConfigsResponse, PushConfigRequest, TaskPushNotificationConfig,
};
use std::rc::Rc;

/// Credentials go in, and never come out.
fn as_shown(
    task: Id,
    id: Id,
    mut config: TaskPushNotificationConfig,
) -> TaskPushNotificationConfig {
    (config.task_id, config.id) = (Some(task), Some(id));
    config.authentication.iter_mut().for_each(|info| info.credentials = None);
    config
}

fn show(Subscription { task, id, config, .. }: Subscription) -> TaskPushNotificationConfig {
    as_shown(task, id, config)
}

/// The webhook hears of events from now on. Without an id of its own it takes `default_id`.
pub(crate) fn create_config(
    engine: &Rc<Engine>,
    config: TaskPushNotificationConfig,
    version: Version,
    default_id: &Id,
) -> Result<TaskPushNotificationConfig> {
    let task =
        config.task_id.as_ref().ok_or_else(|| Error::invalid_params("taskId", "is required"))?;
    let writer = TaskWriter::open(engine, task)?;
    let id = config.id.clone().unwrap_or_else(|| default_id.clone());
    check_room(engine, task, &id)?;
    gate::check_quota(engine)?;
    engine.commit(|store| store.put_config(task, &id, &config, version, writer.end()))?;
    writer.has_webhooks.set(true);
    super::deliver_due(engine);
    Ok(as_shown(writer.id.clone(), id, config))
}

pub(crate) fn check_room(engine: &Engine, task: &Id, id: &Id) -> Result<()> {
    let limit = engine.settings.limits.push_configs;
    if engine.store.subscriptions(task)?.iter().filter(|other| other.id != *id).count() >= limit {
        let message =
            format!("The task is at its limit of {limit} push configurations; delete one first");
        return Err(Error::new(ErrorKind::ResourceExhausted, message));
    }
    Ok(())
}

pub(crate) fn get_config(
    engine: &Rc<Engine>,
    request: &PushConfigRequest,
) -> Result<TaskPushNotificationConfig> {
    let PushConfigRequest { task_id, id, .. } = request;
    TaskWriter::open(engine, task_id)?;
    engine.store.subscription(task_id, id)?.map(show).ok_or_else(|| {
        Error::new(
            ErrorKind::TaskNotFound,
            format!("Task {task_id} has no push configuration {:.200}", id.as_str()),
        )
    })
}

/// A page token is the id of the page's first configuration.
pub(crate) fn list_configs(
    engine: &Rc<Engine>,
    request: &ListTaskPushNotificationConfigsRequest,
) -> Result<ListTaskPushNotificationConfigsResponse> {
    TaskWriter::open(engine, &request.task_id)?;
    let first = request.page_token.as_deref().unwrap_or_default();
    let size = request.page_size.filter(|size| *size > 0).map_or(usize::MAX, |size| size as usize);
    let all = engine.store.subscriptions(&request.task_id)?;
    let mut rest = all.into_iter().filter(|subscription| subscription.id.as_str() >= first);
    let page: Vec<_> = rest.by_ref().take(size).map(show).collect();
    let next = rest.next().map(|subscription| subscription.id.to_string());
    Ok(ListTaskPushNotificationConfigsResponse::new(page, next.unwrap_or_default()))
}

pub(crate) fn delete_config(engine: &Rc<Engine>, request: &PushConfigRequest) -> Result<()> {
    TaskWriter::open(engine, &request.task_id)?;
    // The task may have been kept past its time only for this webhook.
    engine.alarm.arm_watchdog();
    engine.commit(|writer| writer.delete_config(&request.task_id, &request.id))
}
