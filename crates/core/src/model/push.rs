use crate::Id;
use crate::json::{Fields, Host, Invalid, Model, Normaliser};
use alloc::{string::String, vec::Vec};

model! {
    /// Where and how an agent posts a task's events.
    pub struct TaskPushNotificationConfig {
        always {
            /// The webhook's address.
            url: String,
        }
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
            /// The configuration's id. The agent makes one when it is unset.
            id: Option<Id>,
            /// The task. Unset when the configuration travels with a message.
            task_id: Option<Id>,
            /// Sent back with each notification, for the receiver to check.
            token: Option<String>,
            /// What the agent puts in each notification's `Authorization` header.
            authentication: Option<AuthenticationInfo>,
        }
        prepare lift_nested_config
    }
}

fn lift_nested_config(config: &mut Fields, _: &dyn Host) -> Result<(), Invalid> {
    config.flatten("pushNotificationConfig")?;
    config.flatten("config")?;
    require_text(config, "url", "is required: the address that notifications are posted to")
}

model! {
    /// The credentials for a webhook.
    pub struct AuthenticationInfo {
        always {
            /// An HTTP authentication scheme, such as `Bearer`.
            scheme: String,
        }
        if_set {
            /// What follows the scheme in the header.
            credentials: Option<String>,
        }
        prepare read_scheme
    }
}

/// Version 0.3 had a list of `schemes`. A list of one has one meaning.
fn read_scheme<'a>(info: &mut Fields<'a>, host: &'a dyn Host) -> Result<(), Invalid> {
    let schemes = Normaliser::owning(host).member(info, "schemes", &<Vec<String>>::KIND)?;
    if let [only] = schemes.items() {
        info.add("scheme", only.clone());
    }
    require_text(info, "scheme", r#"is required: one scheme, like "Bearer""#)
}

fn require_text(fields: &mut Fields, name: &str, problem: &str) -> Result<(), Invalid> {
    match fields.peek(name) {
        Some(value) if value.as_str() != Some("") => Ok(()),
        _ => Err(Invalid::new(problem).at(name)),
    }
}

model! {
    /// Names one push configuration, to get it or to delete it.
    pub struct PushConfigRequest {
        always {
            /// The task.
            task_id: Id,
            /// The configuration.
            id: Id,
        }
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
        }
    }
}

model! {
    /// Asks for a task's push configurations.
    pub struct ListTaskPushNotificationConfigsRequest {
        always {
            /// The task.
            task_id: Id,
        }
        if_set {
            /// The tenant of the chosen interface.
            tenant: Option<String>,
            /// The most to return. Zero means no limit.
            page_size: Option<u32>,
            /// The last page's `next_page_token`.
            page_token: Option<String>,
        }
    }
}

model! {
    /// A page of push configurations.
    pub struct ListTaskPushNotificationConfigsResponse {
        always {
            /// The configurations.
            configs: Vec<TaskPushNotificationConfig>,
            /// Empty on the last page.
            next_page_token: String,
        }
        if_set {}
    }
}
