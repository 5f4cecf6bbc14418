//! Staff, personal links and the sessions that were opened with them.

use anyhow::Result;
use rusqlite::{Row, params};

use crate::{Store, now};

const SESSION_MILLISECONDS: i64 = 30 * 24 * 60 * 60 * 1000;
/// Opening one more session with a link ends its oldest.
const MAX_SESSIONS: u32 = 20;

/// An instructor may do everything that an assistant may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Student,
    Assistant,
    Instructor,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Student => "student",
            Role::Assistant => "assistant",
            Role::Instructor => "instructor",
        }
    }

    fn of(row: &Row) -> rusqlite::Result<Role> {
        let name: Option<String> = row.get("role")?;
        let is_named = |role: &Role| Some(role.name()) == name.as_deref();
        Ok([Role::Assistant, Role::Instructor].into_iter().find(is_named).unwrap_or(Role::Student))
    }
}

/// 128 random bits, as text.
pub fn new_secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(hex::encode(bytes))
}

fn hash(secret: &str) -> String {
    blake3::hash(secret.as_bytes()).to_hex().to_string()
}

/// A link that was made for a student never signs in staff, even if they have the same name.
const OWNER: &str = "SELECT links.person, role FROM links LEFT JOIN staff ON is_staff AND staff.person = links.person";

impl Store {
    /// Returns the secret of a new link for each person. Staff get this role for all their links.
    pub fn add_links(&self, people: &[&str], role: Role) -> Result<Vec<String>> {
        let secrets: Vec<_> = people.iter().map(|_| new_secret()).collect::<Result<_>>()?;
        self.with(|connection| {
            let (all, is_staff) = (connection.transaction()?, role != Role::Student);
            for (person, secret) in people.iter().zip(&secrets) {
                all.execute(
                    "INSERT INTO links VALUES (?, ?, ?, ?)",
                    params![hash(secret), person, is_staff, now()],
                )?;
                if is_staff {
                    all.execute(
                        "INSERT OR REPLACE INTO staff VALUES (?, ?)",
                        [person, role.name()],
                    )?;
                }
            }
            all.commit()
        })?;
        Ok(secrets)
    }

    /// Ends a person's links and sessions, and their role if they are staff. Returns the number of
    /// links.
    pub fn revoke(&self, person: &str) -> Result<usize> {
        let links = self.change("DELETE FROM links WHERE person = ?", [person])?;
        self.change("DELETE FROM staff WHERE person = ?", [person])?;
        Ok(links)
    }

    pub fn staff_role(&self, person: &str) -> Result<Option<Role>> {
        Ok(self.rows("SELECT role FROM staff WHERE person = ?", [person], Role::of)?.pop())
    }

    pub fn owner_of_link(&self, secret: &str) -> Result<Option<(String, Role)>> {
        Ok(self.rows(&format!("{OWNER} WHERE hash = ?"), [hash(secret)], owner)?.pop())
    }

    pub fn owner_of_session(&self, secret: &str) -> Result<Option<(String, Role)>> {
        let sql = format!(
            "{OWNER} JOIN sessions ON link = links.hash WHERE sessions.hash = ? AND sessions.created > ?"
        );
        Ok(self.rows(&sql, params![hash(secret), now() - SESSION_MILLISECONDS], owner)?.pop())
    }

    /// Returns the secret of a new session. The link must exist.
    pub fn open_session(&self, link_secret: &str) -> Result<String> {
        let (secret, link) = (new_secret()?, hash(link_secret));
        self.change("INSERT INTO sessions VALUES (?, ?, ?)", params![hash(&secret), link, now()])?;
        let oldest =
            "SELECT hash FROM sessions WHERE link = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?";
        self.change(
            &format!("DELETE FROM sessions WHERE hash IN ({oldest})"),
            params![link, MAX_SESSIONS],
        )?;
        Ok(secret)
    }

    pub fn close_session(&self, secret: &str) -> Result<()> {
        self.change("DELETE FROM sessions WHERE hash = ?", [hash(secret)]).map(drop)
    }
}

fn owner(row: &Row) -> rusqlite::Result<(String, Role)> {
    Ok((row.get(0)?, Role::of(row)?))
}
