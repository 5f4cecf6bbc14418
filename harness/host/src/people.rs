//! Who a visitor is, and the personal links that sign them in.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use viva_app::term::TermFolder;
use viva_assignment::Catalog;
use viva_course::StudentRef;
use viva_course::term::Term;
use viva_report::csv::quoted;
use viva_store::{Event, Role, Store};

use crate::Host;

/// The secret comes after `#`, so a browser sends it neither in a request line nor in `Referer`.
pub const LINK_PATH: &str = "/sign-in#";

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub id: String,
    pub role: Role,
}

impl Host {
    pub fn owner_of_link(&self, secret: &str) -> Result<Option<Person>> {
        Ok(self.store.owner_of_link(secret)?.and_then(|owner| self.if_enrolled(owner)))
    }

    pub fn owner_of_session(&self, secret: &str) -> Result<Option<Person>> {
        Ok(self.store.owner_of_session(secret)?.and_then(|owner| self.if_enrolled(owner)))
    }

    /// The person whom the university's proxy has signed in: staff by their exact name, and a
    /// student by an id, a login or an address on the roster.
    pub fn person_with_login(&self, login: &str) -> Result<Option<Person>> {
        if let Some(role) = self.store.staff_role(login)? {
            return Ok(Some(Person { id: login.to_owned(), role }));
        }
        Ok(self.course().term.roster.as_ref().and_then(|roster| match roster.with_key(login) {
            [only] => Some(Person { id: roster.students[*only].id.clone(), role: Role::Student }),
            _ => None,
        }))
    }

    fn if_enrolled(&self, (id, role): (String, Role)) -> Option<Person> {
        let is_listed =
            || self.course().term.roster.as_ref().is_none_or(|it| it.with_id(&id).is_some());
        (role != Role::Student || is_listed()).then_some(Person { id, role })
    }
}

/// Makes and revokes links. It works whether or not the host is running.
pub struct Links<'a> {
    pub term: &'a Term,
    pub store: &'a Store,
    /// Who is doing this.
    pub by: &'a str,
}

/// The term and the records of the host that serves this folder.
pub fn open(folder: &Path, catalog: &Catalog) -> Result<(Term, Store)> {
    let missing = || {
        format!("no host has served {}: start `viva host` with it as --out first", folder.display())
    };
    let (file, store) =
        TermFolder::term_file(folder)?.zip(Store::open(folder)?).with_context(missing)?;
    Ok((Term::read(&file, catalog)?, store))
}

impl Links<'_> {
    /// A student is named as anywhere else. Staff get a name here, which their marks then carry.
    pub fn invite(&self, who: &str, role: Role) -> Result<String> {
        let who = who.trim();
        ensure!(
            (1..=100).contains(&who.len()) && !who.contains(char::is_control),
            "a name has 1 to 100 ordinary characters"
        );
        let id = match role {
            Role::Student => {
                self.term.student_id(&StudentRef::new(who, "the student")).map_err(|error| {
                    anyhow::anyhow!(
                        "{error:#}. For staff, add --role assistant or --role instructor"
                    )
                })?
            }
            _ => {
                let is_student =
                    self.term.roster.as_ref().is_some_and(|it| !it.with_key(who).is_empty());
                ensure!(!is_student, "`{who}` is a student on the roster, and so cannot be staff");
                self.store
                    .record(&Event::new(self.by, format!("invited {who} as {}", role.name())))?;
                who.to_owned()
            }
        };
        Ok(self.new_links(&[&id], role)?.remove(0))
    }

    /// A table for a mail merge, with a new link for each student.
    pub fn invite_all(&self) -> Result<String> {
        let students =
            &self.term.roster.as_ref().context("the term file has no `roster`")?.students;
        let links = self.new_links(
            &students.iter().map(|it| it.id.as_str()).collect::<Vec<_>>(),
            Role::Student,
        )?;
        self.store.record(&Event::new(self.by, "made a new link for every student".to_owned()))?;
        let rows = students.iter().zip(&links).map(|(student, link)| {
            let email = student.keys.iter().chain([&student.id]).find(|key| key.contains('@'));
            let cells = [Some(&student.id), student.name.as_ref(), email, Some(link)];
            cells.map(|cell| quoted(cell.map_or("", String::as_str))).join(",") + "\n"
        });
        Ok(std::iter::once("id,name,email,link\n".to_owned()).chain(rows).collect())
    }

    /// Returns the person's id, and the number of links that they had.
    pub fn revoke(&self, who: &str) -> Result<(String, usize)> {
        let id = match self.store.staff_role(who)? {
            Some(_) => who.to_owned(),
            None => self.term.student_id(&StudentRef::new(who, "the student"))?,
        };
        self.store.record(&Event::new(self.by, format!("revoked the links of {id}")))?;
        self.store.revoke(&id).map(|count| (id, count))
    }

    fn new_links(&self, ids: &[&str], role: Role) -> Result<Vec<String>> {
        let address = self
            .store
            .address()?
            .context("the host has never started, so its address is not known")?;
        Ok(self
            .store
            .add_links(ids, role)?
            .iter()
            .map(|secret| format!("{address}{LINK_PATH}{secret}"))
            .collect())
    }
}
