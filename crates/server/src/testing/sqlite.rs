//! One object's database, in memory.

use crate::base::platform::Sql;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, ToSql, params_from_iter};
use std::cell::RefCell;

/// Cloudflare's documented limit, which local workerd does not enforce.
const MAX_VALUE_BYTES: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Sqlite(RefCell<Option<Connection>>);

impl ToSql for Sql<'_> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let value = match self {
            Sql::Null => ValueRef::Null,
            Sql::Integer(number) => ValueRef::Integer(*number),
            Sql::Text(text) => ValueRef::Text(text.as_bytes()),
            Sql::Blob(bytes) => ValueRef::Blob(bytes),
        };
        match value {
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) if bytes.len() > MAX_VALUE_BYTES => {
                Err(rusqlite::Error::ToSqlConversionFailure("the value is larger than 2 MB".into()))
            }
            _ => Ok(ToSqlOutput::Borrowed(value)),
        }
    }
}

fn cell(value: ValueRef) -> Sql<'static> {
    match value {
        ValueRef::Integer(number) => Sql::Integer(number),
        ValueRef::Text(text) => Sql::Text(String::from_utf8_lossy(text).into_owned().into()),
        ValueRef::Blob(bytes) => Sql::Blob(bytes.to_vec().into()),
        ValueRef::Null | ValueRef::Real(_) => Sql::Null,
    }
}

impl Sqlite {
    pub(super) fn query(
        &self,
        sql: &str,
        params: &[Sql],
    ) -> Result<Vec<Vec<Sql<'static>>>, String> {
        self.try_query(sql, params).map_err(|cause| format!("{cause}, in {sql}"))
    }

    fn try_query(&self, sql: &str, params: &[Sql]) -> rusqlite::Result<Vec<Vec<Sql<'static>>>> {
        let mut slot = self.0.borrow_mut();
        let connection = match &mut *slot {
            Some(connection) => connection,
            empty => empty.insert(Connection::open_in_memory()?),
        };
        // Room for every statement that the engine has. Preparing them is much of a test's time.
        connection.set_prepared_statement_cache_capacity(256);
        let mut statement = connection.prepare_cached(sql)?;
        let columns = statement.column_count();
        let read =
            |row: &rusqlite::Row| (0..columns).map(|index| row.get_ref(index).map(cell)).collect();
        statement.query_map(params_from_iter(params), read)?.collect()
    }

    /// See [`Platform::query_view`](crate::base::platform::Platform::query_view).
    pub(super) fn batch(&self, statements: &[(&str, Option<&str>)]) -> Result<Vec<String>, String> {
        self.query("BEGIN", &[])?;
        let rows = statements.iter().try_fold(Vec::new(), |_, (sql, json)| {
            self.query(sql, json.map(|json| Sql::Text(json.into())).as_slice())
        });
        self.query(if rows.is_ok() { "COMMIT" } else { "ROLLBACK" }, &[])?;
        let text = |cell| if let Sql::Text(text) = cell { Some(text.into_owned()) } else { None };
        Ok(rows?.into_iter().flatten().filter_map(text).collect())
    }

    pub(super) fn number(&self, sql: &str) -> u64 {
        match self.query(sql, &[]).unwrap_or_default().concat().first() {
            Some(Sql::Integer(number)) => number.unsigned_abs(),
            _ => 0,
        }
    }

    pub(super) fn clear(&self) {
        self.0.take();
    }
}
