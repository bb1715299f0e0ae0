//! Push notifications. A task's log is the outbox, and each configuration is a cursor into it.

mod configs;
mod delivery;
mod notification;

pub(crate) use configs::{check_room, create_config, delete_config, get_config, list_configs};
pub(super) use delivery::{Deliveries, deliver_due, tend};
pub(crate) use notification::{Form, Forms};
