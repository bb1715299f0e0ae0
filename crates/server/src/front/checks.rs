//! Everything that can be refused without asking an object.

use super::received::Received;
use crate::host::Hosted;
use a2a_edge_core::http::{Headers, essence};
use a2a_edge_core::wire::{self, Call};
use a2a_edge_core::{
    AgentSkill, Error, ErrorKind, Id, SendMessageRequest, TaskPushNotificationConfig,
};

const MAX_ID_BYTES: usize = 1024;
const MAX_REFERENCES: usize = 100;
const MAX_HEADER_BYTES: usize = 8192;

pub(super) fn content_type(headers: &Headers, body: &[u8]) -> Result<(), Error> {
    match headers.media_type() {
        Some(given) if !body.is_empty() && given != wire::JSON && !given.ends_with("+json") => {
            let message = format!(
                "Send Content-Type: {} or {}, not {given:.100}",
                wire::JSON,
                wire::A2A_JSON
            );
            Err(Error::new(ErrorKind::ContentTypeNotSupported, message))
        }
        _ => Ok(()),
    }
}

/// `extra_skills` are those of the caller's extended card. Only the object knows whether a task has
/// asked for data, so this gives the refusal of data that the agent takes in no other case.
pub(super) fn call(
    hosted: &Hosted,
    extra_skills: &[AgentSkill],
    received: &Received,
) -> Result<Option<String>, Error> {
    let call = &received.call;
    if call.operation().streams() && !hosted.streams {
        return Err(Error::new(ErrorKind::UnsupportedOperation, "This agent does not stream"));
    }
    match call {
        Call::SendMessage(request) | Call::SendStreamingMessage(request) => {
            return send(hosted, extra_skills, request, &received.media_types);
        }
        Call::ListTasks(request) => stored_id("contextId", request.context_id.as_ref()),
        Call::CreateTaskPushNotificationConfig(config) => push_config(hosted, config, ""),
        Call::GetTaskPushNotificationConfig(_)
        | Call::ListTaskPushNotificationConfigs(_)
        | Call::DeleteTaskPushNotificationConfig(_) => pushes(hosted),
        _ => Ok(()),
    }
    .map(|()| None)
}

fn send(
    hosted: &Hosted,
    extra_skills: &[AgentSkill],
    request: &SendMessageRequest,
    media_types: &[(usize, String)],
) -> Result<Option<String>, Error> {
    let message = &request.message;
    stored_id("message.messageId", Some(&message.message_id))?;
    stored_id("message.contextId", message.context_id.as_ref())?;
    if message.reference_task_ids.len() > MAX_REFERENCES {
        return Err(Error::invalid_params(
            "message.referenceTaskIds",
            &format!("has more than {MAX_REFERENCES} ids"),
        ));
    }
    let card = &hosted.card.0;
    let modes = card
        .skills
        .iter()
        .chain(extra_skills)
        .flat_map(|skill| &skill.input_modes)
        .chain(&card.default_input_modes);
    let modes: Vec<_> = modes.map(|mode| essence(mode)).collect();
    let mut unless_asked = None;
    for (index, given) in media_types {
        if !modes.iter().any(|mode| covers(mode, given)) {
            let refusal = format!(
                "message.parts[{index}] is {given:.100}, and this agent takes {}",
                modes.join(", ")
            );
            if given != wire::JSON || message.task_id.is_none() {
                return Err(Error::new(ErrorKind::ContentTypeNotSupported, refusal));
            }
            unless_asked.get_or_insert(refusal);
        }
    }
    let webhook =
        request.configuration.as_ref().and_then(|how| how.task_push_notification_config.as_ref());
    webhook.map_or(Ok(()), |config| {
        push_config(hosted, config, "configuration.taskPushNotificationConfig.")
    })?;
    Ok(unless_asked)
}

/// Tutorials write `text` for `text/*`.
fn covers(mode: &str, media_type: &str) -> bool {
    let family = mode.strip_suffix("/*").unwrap_or(mode);
    family == "*"
        || family == media_type
        || media_type.split_once('/').is_some_and(|(given, _)| given == family)
}

fn stored_id(field: &str, id: Option<&Id>) -> Result<(), Error> {
    if id.is_some_and(|id| id.len() > MAX_ID_BYTES || id.contains(char::is_control)) {
        let problem = format!("must be at most {MAX_ID_BYTES} bytes, with no control characters");
        return Err(Error::invalid_params(field, &problem));
    }
    Ok(())
}

fn pushes(hosted: &Hosted) -> Result<(), Error> {
    let refusal = || {
        Error::new(
            ErrorKind::PushNotificationNotSupported,
            "This agent sends no push notifications",
        )
    };
    hosted.pushes.then_some(()).ok_or_else(refusal)
}

fn push_config(
    hosted: &Hosted,
    config: &TaskPushNotificationConfig,
    path: &str,
) -> Result<(), Error> {
    pushes(hosted)?;
    stored_id(&format!("{path}id"), config.id.as_ref())?;
    hosted
        .settings
        .webhooks
        .check(&config.url)
        .map_err(|problem| Error::invalid_params(format!("{path}url"), &problem))?;
    let authentication = config.authentication.as_ref();
    for (field, value) in [
        ("token", config.token.as_ref()),
        ("authentication.scheme", authentication.map(|info| &info.scheme)),
        ("authentication.credentials", authentication.and_then(|info| info.credentials.as_ref())),
    ] {
        let fits_header = |value: &String| {
            value.len() <= MAX_HEADER_BYTES
                && value.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        };
        if !value.is_none_or(fits_header) {
            let problem = format!(
                "goes into a header, so it must be printable ASCII of at most {MAX_HEADER_BYTES} bytes"
            );
            return Err(Error::invalid_params(format!("{path}{field}"), &problem));
        }
    }
    Ok(())
}
