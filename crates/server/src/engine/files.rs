//! The object's side of large files. It knows of each before the bucket does, and until the bucket
//! has forgotten it, so none is ever left behind.

use super::{Engine, WATCHDOG_MILLIS, delete, gate};
use crate::base::platform::{Bucket, millis};
use crate::base::shard;
use crate::command::files::{self, Description, Link, Request, bad_link, not_found};
use crate::command::{Action, Command, read_params};
use crate::store::{Result, StoredFile};
use a2a_edge_core::http::Response;
use a2a_edge_core::{Error, ErrorKind, Id, Metadata, Timestamp};
use futures::future::LocalBoxFuture;
use serde_json::json;
use std::rc::Rc;
use subtle::ConstantTimeEq;

/// How long a file is kept that no task uses yet.
const UNUSED_MILLIS: i64 = 86_400_000;
const DELETE_BATCH: usize = 500;
/// How long after a failure the bucket is asked again.
const RETRY_MILLIS: i64 = 300_000;

/// The engine's ways in here. They are pointers, so that a Worker with no bucket links none of this.
pub(crate) struct Desk {
    pub(crate) answer: fn(&Engine, &Command, &[u8]) -> Result<Response>,
    used_by: fn(&Engine, &str, &Id) -> Result<Vec<Id>>,
    tend: fn(&Rc<Engine>, i64) -> Result<Option<i64>>,
    pub(super) delete_all: for<'a> fn(&'a Engine) -> LocalBoxFuture<'a, Result<()>>,
}

pub(crate) static DESK: Desk =
    Desk { answer, used_by: find_used, tend: start_deleting, delete_all };

fn answer(engine: &Engine, command: &Command, params: &[u8]) -> Result<Response> {
    let responder = &command.responder;
    if let Action::OpenLink(link) = &command.action {
        return Ok(responder.result(&open_link(engine, link)?));
    }
    match &read_params(params)? {
        Request::Expect(id, description) => expect(engine, id, description)?,
        Request::Confirm(id) => drop(engine.store.file(id)?.ok_or_else(not_found)?),
        Request::Link(id, places) => {
            let file = engine.store.file(id)?.ok_or_else(not_found)?;
            let mut is_theirs = engine.settings.owns_objects(&engine.key.caller);
            for place in places {
                is_theirs |=
                    file.scope.as_ref() == Some(place) || engine.store.uses_file(place, id)?;
            }
            let (query, expires) = is_theirs.then(|| link(engine, &file)).ok_or_else(not_found)?;
            return Ok(responder.result(&(query, Timestamp::from_unix_millis(expires).to_string())));
        }
    }
    Ok(responder.result(&Metadata::new()))
}

pub(crate) fn bucket(engine: &Engine) -> Option<Rc<dyn Bucket>> {
    Some(engine.platform.bucket(engine.settings.bucket.as_deref()?))
}

/// Takes note of a file that is about to be stored.
pub(crate) fn expect(engine: &Engine, id: &Id, description: &Description) -> Result<()> {
    gate::check_quota(engine)?;
    let limit = engine.settings.limits.bucket_bytes;
    if engine.store.file(id)?.is_none()
        && engine.store.file_bytes()? + description.size.max(1) > limit
    {
        let message = format!(
            "Your files fill their quota of {limit} bytes; old ones must expire or be deleted first"
        );
        return Err(Error::new(ErrorKind::ResourceExhausted, message));
    }
    let (secret, expires) =
        (format!("{:032x}", engine.platform.random()), engine.platform.now() + UNUSED_MILLIS);
    engine.alarm.arm(expires);
    engine.commit(|writer| writer.put_file(id, description, &secret, expires))
}

/// Whether an entry in this scope may use the file. Anonymous callers share an object, and an
/// expired link still shows a file's id.
pub(crate) fn may_use(engine: &Engine, id: &Id, scope: &Id) -> Result<bool> {
    let is_owner = engine.settings.owns_objects(&engine.key.caller);
    Ok(engine
        .store
        .file(id)?
        .is_some_and(|file| is_owner || file.scope.is_none_or(|first| first == *scope)))
}

/// The files that a message names, and may use.
pub(super) fn used_by(engine: &Engine, message: &str, scope: &Id) -> Result<Vec<Id>> {
    engine.files.map_or(Ok(Vec::new()), |desk| (desk.used_by)(engine, message, scope))
}

fn find_used(engine: &Engine, message: &str, scope: &Id) -> Result<Vec<Id>> {
    let mut used = Vec::new();
    for id in files::named_in(message, &engine.key.name()) {
        if !used.contains(&id) && may_use(engine, &id, scope)? {
            used.push(id);
        }
    }
    Ok(used)
}

/// Gives a task a file that its agent has stored, and gives the query of a link to it.
pub(crate) fn hand_to(engine: &Engine, ids: (&Id, &Id), id: &Id, size: u64) -> Result<String> {
    let mut file = engine.store.file(id)?.ok_or_else(not_found)?;
    file.description.size = size;
    let scope = engine.settings.scope(&engine.key.caller, ids);
    engine.commit(|writer| {
        writer
            .put_file(id, &file.description, "", 0)
            .and_then(|()| writer.use_file(id, ids.0, scope))
    })?;
    Ok(link(engine, &file).0)
}

/// A link's query, and when it expires.
fn link(engine: &Engine, file: &StoredFile) -> (String, i64) {
    let expires = engine.platform.now() + millis(engine.settings.limits.file_link);
    (format!("?expires={expires}&signature={}", signature(file, expires)), expires)
}

/// Half a hash cannot be extended, so with the secret first it serves as a MAC.
fn signature(file: &StoredFile, expires: i64) -> String {
    format!("{:032x}", shard::fingerprint(&[file.secret.as_bytes(), &expires.to_be_bytes()]))
}

fn open_link(engine: &Engine, link: &Link) -> Result<Description> {
    let is_signed = |file: &StoredFile| {
        signature(file, link.expires).as_bytes().ct_eq(link.signature.as_bytes()).into()
    };
    let file = engine
        .store
        .file(&link.file)?
        .filter(is_signed)
        .filter(|_| engine.platform.now() < link.expires);
    file.map(|file| file.description).ok_or_else(bad_link)
}

/// The sweep's part. Gives the time by which it must come again.
pub(super) fn tend(engine: &Rc<Engine>, now: i64) -> Result<Option<i64>> {
    engine.files.map_or(Ok(None), |desk| (desk.tend)(engine, now))
}

fn start_deleting(engine: &Rc<Engine>, now: i64) -> Result<Option<i64>> {
    let next = engine.store.next_file_expiry()?;
    if next.is_some_and(|time| time <= now) && !engine.is_deleting_files.replace(true) {
        let engine = engine.clone();
        engine.platform.clone().spawn(Box::pin(async move {
            let deleted = delete_expired(&engine).await;
            engine.is_deleting_files.set(false);
            match deleted.and_then(|_| engine.store.is_empty()) {
                Ok(true) => drop(delete::storage(&engine)),
                Ok(false) => engine.alarm.arm(engine.platform.now() + WATCHDOG_MILLIS),
                Err(_) => {}
            }
        }));
    }
    Ok(next.map(|time| if time <= now { now + RETRY_MILLIS } else { time }))
}

/// More files may come meanwhile, so it goes on until it finds none.
fn delete_all(engine: &Engine) -> LocalBoxFuture<'_, Result<()>> {
    Box::pin(async move {
        while engine.store.has_tables() {
            engine.commit(|writer| writer.expire_all_files())?;
            if !delete_expired(engine).await? {
                break;
            }
        }
        Ok(())
    })
}

/// Deletes a batch, and says whether there was any.
async fn delete_expired(engine: &Engine) -> Result<bool> {
    let (expired, object) = (engine.store.expired_files(DELETE_BATCH)?, engine.key.name());
    let Some(bucket) = bucket(engine).filter(|_| !expired.is_empty()) else { return Ok(false) };
    let keys: Vec<_> = expired.iter().map(|id| files::bucket_key(&object, id)).collect();
    if let Err(cause) = bucket.delete(&keys).await {
        engine
            .platform
            .log(json!({ "event": "bucket_failed", "agent": engine.key.agent, "detail": cause }));
        return Err(Error::new(ErrorKind::Unavailable, "The agent's bucket failed; try again"));
    }
    if engine.store.has_tables() {
        engine.commit(|writer| expired.iter().try_for_each(|id| writer.delete_file(id)))?;
    }
    Ok(true)
}
