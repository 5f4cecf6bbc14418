//! The records of a host, in one SQLite file: who may sign in, what was handed in, and what staff
//! decided. Marks are not here. They are in each assignment's output folder.
//!
//! Every change is on disk when its method returns. Several processes may use the file at once.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod attempts;
mod decisions;
mod people;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
pub use attempts::{Attempt, NewAttempt, Progress};
pub use decisions::{Event, RegradeRequest};
use jiff::Timestamp;
pub use people::{Role, new_secret};
use rusqlite::{Connection, Params, Row, TransactionBehavior};

/// Applying the first N of these gives format N. A released one is never edited.
const MIGRATIONS: &[&str] = &[include_str!("format-1.sql")];

pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Store {
    pub const FILE: &str = "host.sqlite";

    /// Opens the records in a term's folder, and creates them if there are none.
    pub fn create(folder: &Path) -> Result<Store> {
        let path = folder.join(Store::FILE);
        let connection = connect(&path, MIGRATIONS)
            .with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Store { path, connection: Mutex::new(connection) })
    }

    /// `None` if no host has used the folder.
    pub fn open(folder: &Path) -> Result<Option<Store>> {
        folder.join(Store::FILE).exists().then(|| Store::create(folder)).transpose()
    }

    /// Writes the records, as they are at one moment, into another folder.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        self.change("VACUUM INTO ?", [folder.join(Store::FILE).to_string_lossy()]).map(drop)
    }

    /// The address at which people reach the host, as it was when the host last started.
    pub fn address(&self) -> Result<Option<String>> {
        Ok(self
            .rows("SELECT value FROM settings WHERE key = 'address'", [], |row| row.get(0))?
            .pop())
    }

    pub fn set_address(&self, address: &str) -> Result<()> {
        self.change("INSERT OR REPLACE INTO settings VALUES ('address', ?)", [address]).map(drop)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        // A panic cannot leave a change half made, because SQLite rolls it back.
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut connection)
            .map_err(as_io_error)
            .with_context(|| format!("cannot use {}", self.path.display()))
    }

    /// Returns the number of rows that changed.
    fn change(&self, sql: &str, values: impl Params) -> Result<usize> {
        self.with(|connection| connection.execute(sql, values))
    }

    fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.with(|connection| connection.prepare(sql)?.query_map(values, read)?.collect())
    }
}

fn connect(path: &Path, migrations: &[&str]) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(30))?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
    )?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let format: u32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let latest = migrations.len() as u32;
    ensure!(
        format <= latest,
        "it has format {format}, and this viva reads up to {latest}: upgrade viva"
    );
    for (number, migration) in (1..).zip(migrations).skip(format as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", number)?;
    }
    transaction.commit()?;
    Ok(connection)
}

/// Lets callers recognise a full disk in the same way for the records as for any file.
fn as_io_error(error: rusqlite::Error) -> anyhow::Error {
    match error.sqlite_error_code() {
        Some(rusqlite::ErrorCode::DiskFull) => {
            std::io::Error::from(std::io::ErrorKind::StorageFull).into()
        }
        _ => error.into(),
    }
}

/// Times are stored as milliseconds since 1970.
fn time(row: &Row, column: &str) -> rusqlite::Result<Timestamp> {
    let milliseconds = row.get(column)?;
    Timestamp::from_millisecond(milliseconds)
        .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(0, milliseconds))
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_migration_keeps_the_records_or_changes_nothing_and_a_later_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(Store::FILE);
        Store::create(folder.path()).unwrap().set_address("here").unwrap();
        let with = |migration| connect(&path, &[MIGRATIONS, &[migration]].concat());
        assert!(with("DELETE FROM settings; NONSENSE").is_err());
        assert_eq!(Store::create(folder.path()).unwrap().address().unwrap().unwrap(), "here");

        let upgraded = with("ALTER TABLE settings ADD COLUMN note DEFAULT 'new'").unwrap();
        let row = upgraded.query_row("SELECT value || note FROM settings", [], |row| row.get(0));
        assert_eq!(row, Ok("herenew".to_owned()));
        let refusal = Store::create(folder.path()).err().unwrap();
        assert!(format!("{refusal:#}").contains("upgrade viva"), "{refusal:#}");
    }
}
