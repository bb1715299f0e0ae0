//! The receiving side of push notifications.

use a2a_edge_core::http::{Headers, split_around};
use a2a_edge_core::wire::form::{Form, Typed, View};
use a2a_edge_core::wire::{Binding, Codec, Event, Host, Native, Version};
use a2a_edge_core::wire::{DELIVERY_ID_HEADER, NOTIFICATION_TOKEN_HEADER};
use a2a_edge_core::{Error, ErrorKind, StreamResponse, TaskPushNotificationConfig, at};
use subtle::ConstantTimeEq;

/// A notification that passed its checks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notification {
    /// The event. From an agent of 0.3 it is the whole task.
    pub event: StreamResponse,
    /// The same on every repeat of this notification: remember it, and drop repeats.
    /// Agents built with a2a-edge always send one; others may not.
    pub delivery_id: Option<String>,
}

/// Checks a notification against the configuration that was registered for it, and reads it.
///
/// Each of the configuration's token, credentials and task id that is set must match. It needs a
/// token or credentials, or anyone could post. Answer an error with its kind's HTTP status.
pub fn receive(
    config: &TaskPushNotificationConfig,
    headers: &Headers,
    body: &[u8],
) -> Result<Notification, Error> {
    let event = receive_as::<Typed>(&Native, View(config), headers, body)?.into();
    Ok(Notification { event, delivery_id: headers.get(DELIVERY_ID_HEADER).map(String::from) })
}

/// The event of [`receive`], in either form.
#[doc(hidden)]
pub fn receive_as<F: Form>(
    host: &'static dyn Host,
    config: View<F, TaskPushNotificationConfig>,
    headers: &Headers,
    body: &[u8],
) -> Result<Event<F>, Error> {
    authenticate(config, headers)?;
    let unreadable =
        |cause: &str| Error::invalid_params("body", &format!("is not an event. {cause}"));
    let event = Codec::new(host, Binding::HttpJson, Version::V1_0)
        .read_event(body)
        .and_then(|event| match event {
            None => Codec::new(host, Binding::HttpJson, Version::V0_3).read_event(body),
            event => Ok(event),
        })
        .map_err(|cause| unreadable(cause.message()))?
        .ok_or_else(|| unreadable("It has no task, message, statusUpdate or artifactUpdate"))?;
    if at!(config.task_id).some_text().is_some_and(|expected| event.task_id() != Some(expected)) {
        return Err(Error::new(
            ErrorKind::PermissionDenied,
            "The notification is about another task",
        ));
    }
    Ok(event)
}

fn authenticate<F: Form>(
    config: View<F, TaskPushNotificationConfig>,
    headers: &Headers,
) -> Result<(), Error> {
    let refuse =
        |what| Error::new(ErrorKind::Unauthenticated, format!("{what} is missing or wrong"));
    let same =
        |given: &str, secret: &str| bool::from(given.as_bytes().ct_eq(secret.trim().as_bytes()));
    let is_secret = |secret: &&str| !secret.trim().is_empty();
    let token = at!(config.token).some_text().filter(is_secret);
    let credentials = at!(config.authentication).some().and_then(|info| {
        Some((at!(info.scheme).text(), at!(info.credentials).some_text().filter(is_secret)?))
    });
    if token.is_none() && credentials.is_none() {
        let message = "The receiver has no token and no credentials to check; set one";
        return Err(Error::new(ErrorKind::Internal, message));
    }
    if token.is_some_and(|token| !same(headers.get(NOTIFICATION_TOKEN_HEADER).unwrap_or(""), token))
    {
        return Err(refuse(NOTIFICATION_TOKEN_HEADER));
    }
    if let Some((scheme, secret)) = credentials {
        let header = headers.get("Authorization").and_then(|header| split_around(header, " "));
        let (given_scheme, given) = header.unwrap_or_default();
        if !(given_scheme.eq_ignore_ascii_case(scheme) & same(given.trim(), secret)) {
            return Err(refuse("Authorization"));
        }
    }
    Ok(())
}
