//! The files that the object has in the bucket, and the entries that use each. One that nothing uses expires.

use super::{Result, Row, Store, Writer, integer, text};
use crate::command::files::Description;
use a2a_edge_core::Id;

/// An expired file may be being deleted, so it counts as gone.
const IS_KEPT: &str = "(expires IS NULL OR expires > ?2)";

pub(crate) struct StoredFile {
    pub(crate) description: Description,
    /// What its links are signed with.
    pub(crate) secret: String,
    /// The conversation, or entry, that used it first.
    pub(crate) scope: Option<Id>,
}

impl Store {
    pub(crate) fn file(&self, id: &Id) -> Result<Option<StoredFile>> {
        let sql = format!(
            "SELECT filename, media_type, size, secret, scope FROM files WHERE id = ?1 AND {IS_KEPT}"
        );
        let mut found = self.select(&sql, &[text(id), integer(self.now())], |row| {
            let description =
                Description { filename: row.text()?, media_type: row.text()?, size: row.count()? };
            Some(StoredFile { description, secret: row.text()?, scope: row.id() })
        })?;
        Ok(found.pop())
    }

    pub(crate) fn uses_file(&self, entry: &Id, file: &Id) -> Result<bool> {
        Ok(self
            .number(
                "SELECT 1 FROM file_uses WHERE entry = ? AND file = ?",
                &[text(entry), text(file)],
            )?
            .is_some())
    }

    pub(crate) fn file_bytes(&self) -> Result<u64> {
        Ok(self.number("SELECT sum(size) FROM files", &[])?.unwrap_or(0).unsigned_abs())
    }

    pub(crate) fn expired_files(&self, limit: usize) -> Result<Vec<Id>> {
        self.select(
            "SELECT id FROM files WHERE expires <= ? LIMIT ?",
            &[integer(self.now()), integer(limit)],
            Row::id,
        )
    }

    pub(crate) fn next_file_expiry(&self) -> Result<Option<i64>> {
        self.number("SELECT min(expires) FROM files WHERE expires IS NOT NULL", &[])
    }

    /// For going through every file: its id, and its description as JSON.
    pub(crate) fn file_after(&self, id: &str) -> Result<Option<(String, String)>> {
        let sql =
            "SELECT id, json_object('filename', filename, 'mediaType', media_type, 'size', size)
                   FROM files WHERE id > ? ORDER BY id LIMIT 1";
        Ok(self.select(sql, &[text(id)], |row| Some((row.text()?, row.text()?)))?.pop())
    }
}

impl Writer<'_> {
    /// For a file that is known already, only the size changes.
    pub(crate) fn put_file(
        &self,
        id: &Id,
        description: &Description,
        secret: &str,
        expires: i64,
    ) -> Result<()> {
        let Description { filename, media_type, size } = description;
        self.execute(
            "INSERT INTO files (id, filename, media_type, size, secret, expires) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT DO UPDATE SET size = ?4",
            &[text(id), text(filename), text(media_type), integer(*size), text(secret), integer(expires)],
        )
    }

    pub(crate) fn use_file(&self, file: &Id, entry: &Id, scope: &Id) -> Result<()> {
        self.execute(
            "INSERT OR IGNORE INTO file_uses (entry, file) VALUES (?, ?)",
            &[text(entry), text(file)],
        )?;
        self.execute(
            "UPDATE files SET expires = NULL, scope = ifnull(scope, ?) WHERE id = ?",
            &[text(scope), text(file)],
        )
    }

    pub(super) fn release_files(&self, entry: &Id) -> Result<()> {
        self.execute(
            "UPDATE files SET expires = 0 WHERE id IN (SELECT file FROM file_uses WHERE entry = ?1)
             AND NOT EXISTS (SELECT 1 FROM file_uses WHERE file = files.id AND entry != ?1)",
            &[text(entry)],
        )?;
        self.execute("DELETE FROM file_uses WHERE entry = ?", &[text(entry)])
    }

    pub(crate) fn expire_all_files(&self) -> Result<()> {
        self.execute("UPDATE files SET expires = 0 WHERE ifnull(expires, 1) > 0", &[])
    }

    pub(crate) fn delete_file(&self, id: &Id) -> Result<()> {
        self.execute("DELETE FROM files WHERE id = ?", &[text(id)])
    }
}
