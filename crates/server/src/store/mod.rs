//! An object's SQL. Nothing is created until the first write, so reading an invented id stores nothing.

mod changes;
mod conversations;
mod errands;
mod files;
mod log;
mod push;
mod rate_limits;
mod receipts;
mod schema;
mod spare;
mod state;
mod tasks;

pub(crate) use changes::{Change, Sink};
pub(crate) use conversations::{ConversationEntry, Summary};
pub(crate) use errands::Errand;
pub(crate) use files::StoredFile;
pub(crate) use log::{LogRow, ROW_BYTES};
pub(crate) use push::Subscription;
pub(crate) use rate_limits::Usage;
pub(crate) use receipts::Receipt;
pub(crate) use state::StateKey;
pub(crate) use tasks::{Filter, Head, Opened};

use crate::base::memory::Memory;
use crate::base::platform::{ObjectPlatform, Sql};
use crate::base::shard::ObjectKey;
use a2a_edge_core::{Error, ErrorKind, Id};
use serde_json::json;
use std::{cell::Cell, rc::Rc};

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) struct Store {
    platform: Rc<dyn ObjectPlatform>,
    has_tables: Cell<bool>,
    has_spare: Cell<bool>,
}

/// The right to write, which exists only inside [`Store::commit`].
pub(crate) struct Writer<'a>(&'a Store);

impl Store {
    /// Opens the database, migrating it if it is old, and says whose it is. `None` if it is empty.
    pub(crate) fn open(platform: Rc<dyn ObjectPlatform>) -> Result<(Self, Option<ObjectKey>)> {
        let store = Self { platform, has_tables: Cell::new(false), has_spare: Cell::new(false) };
        let owner = schema::open(&store, schema::MIGRATIONS)?;
        store.has_tables.set(owner.is_some());
        Ok((store, owner))
    }

    /// Makes all of `writes` or none.
    pub(crate) fn commit(
        &self,
        owner: &ObjectKey,
        writes: impl Fn(&Writer) -> Result<()>,
    ) -> Result<()> {
        self.transaction(|writer| {
            if !self.has_tables.get() {
                schema::create(writer, owner, schema::MIGRATIONS)?;
            }
            writes(writer)
        })?;
        self.has_tables.set(true);
        Ok(())
    }

    pub(crate) fn memory(&self) -> &Memory {
        self.platform.memory()
    }

    pub(crate) fn now(&self) -> i64 {
        self.platform.now()
    }

    pub(crate) fn has_tables(&self) -> bool {
        self.has_tables.get()
    }

    pub(crate) fn size(&self) -> u64 {
        if self.has_tables.get() { self.platform.database().size() } else { 0 }
    }

    /// Deletes everything, the tables too.
    pub(crate) fn clear(&self) -> Result<()> {
        self.platform.database().clear().map_err(|cause| self.fault(&cause))?;
        self.has_tables.set(false);
        self.has_spare.set(false);
        Ok(())
    }

    fn transaction(&self, writes: impl Fn(&Writer) -> Result<()>) -> Result<()> {
        let mut failure = None;
        let kept = self.platform.database().transaction(&mut || {
            failure = writes(&Writer(self)).err();
            failure.as_ref().map_or(Ok(()), |_| Err("rolled back".into()))
        });
        kept.map_err(|cause| failure.unwrap_or_else(|| self.fault(&cause)))
    }

    fn query(&self, sql: &str, params: &[Sql]) -> Result<Vec<Row>> {
        let rows =
            self.platform.database().query(sql, params).map_err(|cause| self.fault(&cause))?;
        Ok(rows.into_iter().map(|cells| Row(cells.into_iter())).collect())
    }

    fn select<T>(
        &self,
        sql: &str,
        params: &[Sql],
        read: impl Fn(&mut Row) -> Option<T>,
    ) -> Result<Vec<T>> {
        if !self.has_tables.get() {
            return Ok(Vec::new());
        }
        let rows = self.query(sql, params)?.into_iter();
        rows.map(|mut row| read(&mut row).ok_or_else(|| self.fault("a row is unreadable")))
            .collect()
    }

    /// The one number that a query gives; `None` for no row or for NULL.
    fn number(&self, sql: &str, params: &[Sql]) -> Result<Option<i64>> {
        Ok(self.select(sql, params, |row| Some(row.integer()))?.pop().flatten())
    }

    /// Logs the cause, and gives the error that the caller may see.
    pub(crate) fn fault(&self, cause: &str) -> Error {
        self.platform.log(json!({ "event": "storage_failed", "cause": cause }));
        // SQLite's own words for SQLITE_FULL.
        if cause.contains("database or disk is full") {
            let message =
                "The storage for your tasks is full; old ones must expire or be deleted first";
            return Error::new(ErrorKind::ResourceExhausted, message);
        }
        Error::new(ErrorKind::Unavailable, "The agent's storage failed; try again")
    }
}

/// Whether a commit failed because the database is full.
pub(crate) fn is_full(error: &Error) -> bool {
    error.kind() == ErrorKind::ResourceExhausted
}

impl Writer<'_> {
    fn execute(&self, sql: &str, params: &[Sql]) -> Result<()> {
        self.0.query(sql, params).map(drop)
    }
}

/// A row's cells, read left to right. NULL, or another type than asked for, gives `None`.
struct Row(std::vec::IntoIter<Sql<'static>>);

impl Row {
    fn integer(&mut self) -> Option<i64> {
        if let Sql::Integer(number) = self.0.next()? { Some(number) } else { None }
    }

    fn count<T: TryFrom<i64>>(&mut self) -> Option<T> {
        self.integer()?.try_into().ok()
    }

    fn text(&mut self) -> Option<String> {
        if let Sql::Text(text) = self.0.next()? { Some(text.into_owned()) } else { None }
    }

    fn id(&mut self) -> Option<Id> {
        Id::new(self.text()?)
    }

    fn json<T: serde::de::DeserializeOwned>(&mut self) -> Option<T> {
        serde_json::from_slice(self.text()?.as_bytes()).ok()
    }

    fn blob(&mut self) -> Option<Vec<u8>> {
        if let Sql::Blob(bytes) = self.0.next()? { Some(bytes.into_owned()) } else { None }
    }
}

fn text(value: &str) -> Sql<'_> {
    Sql::Text(value.into())
}

fn json_text(value: &impl serde::Serialize) -> Sql<'static> {
    serde_json::to_string(value).map_or(Sql::Null, |json| Sql::Text(json.into()))
}

fn integer(value: impl TryInto<i64>) -> Sql<'static> {
    value.try_into().map_or(Sql::Null, Sql::Integer)
}

fn optional(value: Option<impl TryInto<i64>>) -> Sql<'static> {
    value.map_or(Sql::Null, integer)
}
