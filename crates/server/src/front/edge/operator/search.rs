//! The operator's questions to the view. What an operator writes is always a parameter.

use super::{Owner, Visit};
use crate::base::Caller;
use crate::command::TaskPhase;
use crate::engine::outbox::view;
use a2a_edge_core::{Error, ErrorKind, Timestamp};
use serde_json::{Value, json};

const PAGE_SIZE: usize = 50;
const LARGEST_PAGE: usize = 200;

/// A task's place in the order, a space, and its JSON. A patch leaves out the members that are null.
const ROW: &str = "since || '.' || id || ' ' || json_patch('{}', json_object(
    'id', id, 'contextId', context, 'state', state, 'phase', phase,
    'owner', json_object('caller', nullif(caller, ''), 'issuer', nullif(issuer, ''), 'tenant', nullif(tenant, '')),
    'since', strftime('%Y-%m-%dT%H:%M:%fZ', since / 1000.0, 'unixepoch'),
    'wakesAt', strftime('%Y-%m-%dT%H:%M:%fZ', wakes_at / 1000.0, 'unixepoch')))";

/// `?` in a condition stands for its value. One whose value is null is left out.
async fn select(
    visit: &Visit<'_>,
    column: &str,
    conditions: Vec<(&str, Value)>,
    rest: &str,
) -> Result<Vec<String>, Error> {
    let (hosted, platform) = (visit.hosted, &**visit.arrival.platform);
    let Some((binding, _)) = &hosted.sinks.view else {
        let message =
            "This agent has no view, so it cannot list tasks across callers. Give it a D1 database";
        return Err(Error::new(ErrorKind::UnsupportedOperation, message));
    };
    let mut sql = format!("SELECT {column} FROM a2a_tasks WHERE agent = ?1 ->> 0");
    let mut values = vec![hosted.settings.id.as_str().into()];
    for (condition, value) in conditions.into_iter().filter(|(_, value)| !value.is_null()) {
        sql =
            format!("{sql} AND {}", condition.replace('?', &format!("(?1 ->> {})", values.len())));
        values.push(value);
    }
    let rows = view::query(platform, binding, &[&format!("{sql} {rest}")], &values.into()).await;
    rows.map_err(|cause| {
        Error::new(ErrorKind::Unavailable, format!("The view cannot be read: {cause}"))
    })
}

/// The JSON of a page of tasks. A name with no issuer finds that name from every issuer.
pub(super) async fn page(visit: &Visit<'_>, owner: Option<Owner>) -> Result<String, Error> {
    fn read<T>(
        visit: &Visit,
        name: &str,
        form: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let wrong = || Error::invalid_params(name, &format!("must be {form}"));
        visit.parameter(name).map(|text| parse(text.trim()).ok_or_else(wrong)).transpose()
    }
    let size = visit.page_size(PAGE_SIZE, LARGEST_PAGE)?;
    let phases = "running, sleeping, paused, completed, failed, canceled or rejected";
    let phase = |text: &str| {
        serde_json::from_slice::<TaskPhase>(format!("\"{}\"", text.to_ascii_lowercase()).as_bytes())
            .ok()
    };
    let time = |text: &str| Timestamp::parse(text).map(Timestamp::unix_millis);
    let place = |text: &str| {
        text.split_once('.').and_then(|(since, id)| Some(json!([since.parse::<i64>().ok()?, id])))
    };
    let conditions = vec![
        ("caller = ?", json!(owner.map(|owner| owner.caller.subject))),
        ("issuer = rtrim(?, '/')", json!(visit.parameter("issuer"))),
        ("tenant = ?", json!(visit.parameter("tenant"))),
        ("context = ?", json!(visit.parameter("contextId"))),
        ("phase = ?", json!(read(visit, "phase", phases, phase)?)),
        ("since < ?", json!(read(visit, "before", "a time such as 2026-01-01T09:00:00Z", time)?)),
        (
            "(since, id) < (? ->> 0, ? ->> 1)",
            read(visit, "pageToken", "a nextPageToken", place)?.into(),
        ),
    ];
    let rows =
        select(visit, ROW, conditions, &format!("ORDER BY since DESC, id DESC LIMIT {}", size + 1))
            .await?;
    let (places, tasks): (Vec<_>, Vec<_>) =
        rows.iter().take(size).filter_map(|row| row.split_once(' ')).unzip();
    let token = places.last().filter(|_| rows.len() > size).unwrap_or(&"");
    Ok(format!(r#"{{"tasks":[{}],"nextPageToken":"{token}"}}"#, tasks.join(",")))
}

/// The owner of this task or, with no task, the named caller under each tenant that the view has.
pub(super) async fn owners(
    visit: &Visit<'_>,
    task: Option<&str>,
    named: Option<&Owner>,
) -> Result<Vec<Owner>, Error> {
    let find = async |conditions| {
        let rows =
            select(visit, "DISTINCT json_array(issuer, caller, tenant)", conditions, "").await?;
        Ok::<Vec<_>, Error>(rows.iter().filter_map(|row| read_owner(row)).collect())
    };
    let of = |caller: &Caller, tenant: &Option<String>| {
        let issuer = caller.issuer().unwrap_or_default();
        vec![
            ("issuer = ?", json!(issuer)),
            ("caller = ?", json!(caller.subject)),
            ("tenant = ?", json!(tenant)),
        ]
    };
    match (visit.hosted.sinks.view.as_ref().and(task), named) {
        (Some(task), _) => find(vec![("id = ?", task.into())]).await,
        (None, Some(Owner { caller, tenant })) if visit.hosted.sinks.view.is_some() => {
            let found = find(of(caller, tenant)).await?;
            let meant = visit.hosted.access.meant_by(caller, tenant.as_deref().unwrap_or_default());
            if found.is_empty() && meant != *caller {
                find(of(&meant, tenant)).await
            } else {
                Ok(found)
            }
        }
        _ => Ok(Vec::new()),
    }
}

fn read_owner(row: &str) -> Option<Owner> {
    let facts: Vec<String> = serde_json::from_slice(row.as_bytes()).ok()?;
    let [issuer, name, tenant] = facts.as_slice() else { return None };
    let caller = if name.is_empty() { Caller::anonymous() } else { Caller::issued(issuer, name) };
    Some(Owner { caller, tenant: Some(tenant.clone()).filter(|tenant| !tenant.is_empty()) })
}
