//! The four operations on a task's push configurations.

use super::Engine;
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

impl Engine {
    /// The webhook hears of events from now on. Without an id of its own it takes `default_id`.
    pub(super) fn create_config(
        self: &Rc<Self>,
        config: TaskPushNotificationConfig,
        version: Version,
        default_id: &Id,
    ) -> Result<TaskPushNotificationConfig> {
        let task = config
            .task_id
            .as_ref()
            .ok_or_else(|| Error::invalid_params("taskId", "is required"))?;
        let live = self.task(task)?;
        let id = config.id.clone().unwrap_or_else(|| default_id.clone());
        self.check_room_for_config(task, &id)?;
        self.commit(|writer| writer.put_config(task, &id, &config, version, live.end()))?;
        live.has_webhooks.set(true);
        self.deliver_due();
        Ok(as_shown(live.id.clone(), id, config))
    }

    pub(super) fn check_room_for_config(&self, task: &Id, id: &Id) -> Result<()> {
        let limit = self.hosted.limits.push_configs;
        if self.store.subscriptions(task)?.iter().filter(|other| other.id != *id).count() >= limit {
            let message = format!(
                "The task is at its limit of {limit} push configurations; delete one first"
            );
            return Err(Error::new(ErrorKind::ResourceExhausted, message));
        }
        Ok(())
    }

    pub(super) fn get_config(
        self: &Rc<Self>,
        request: &PushConfigRequest,
    ) -> Result<TaskPushNotificationConfig> {
        let PushConfigRequest { task_id, id, .. } = request;
        self.task(task_id)?;
        self.store.subscription(task_id, id)?.map(show).ok_or_else(|| {
            Error::new(
                ErrorKind::TaskNotFound,
                format!("Task {task_id} has no push configuration {:.200}", id.as_str()),
            )
        })
    }

    /// A page token is the id of the page's first configuration.
    pub(super) fn list_configs(
        self: &Rc<Self>,
        request: &ListTaskPushNotificationConfigsRequest,
    ) -> Result<ListTaskPushNotificationConfigsResponse> {
        self.task(&request.task_id)?;
        let first = request.page_token.as_deref().unwrap_or_default();
        let size =
            request.page_size.filter(|size| *size > 0).map_or(usize::MAX, |size| size as usize);
        let all = self.store.subscriptions(&request.task_id)?;
        let mut rest = all.into_iter().filter(|subscription| subscription.id.as_str() >= first);
        let page: Vec<_> = rest.by_ref().take(size).map(show).collect();
        let next = rest.next().map(|subscription| subscription.id.to_string());
        Ok(ListTaskPushNotificationConfigsResponse::new(page, next.unwrap_or_default()))
    }

    pub(super) fn delete_config(self: &Rc<Self>, request: &PushConfigRequest) -> Result<()> {
        self.task(&request.task_id)?;
        // The task may have been kept past its time only for this webhook.
        self.arm_watchdog();
        self.commit(|writer| writer.delete_config(&request.task_id, &request.id))
    }
}
