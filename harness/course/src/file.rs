//! Reads the course file, which sets one assignment's deadline, late penalty, groups and
//! amendments.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use toml::Value;
use viva_assignment::{Assignment, TomlFile};

use super::clock::{Clock, TimeRange};
use super::late_policy::LatePolicy;
use super::lateness::FreeDays;
use super::lists::{self, Extension, Group};
use super::roster::{Roster, StudentRef};
use super::table::Table;
use super::text::TextFile;
use crate::class::{DateOrder, Moment};

/// The course file, with the tables that it names. The default is a course with no rules.
#[derive(Debug, Default)]
pub struct Course {
    pub roster_path: Option<PathBuf>,
    pub roster: Option<Roster>,
    pub clock: Clock,
    pub deadline: Option<ZonedDateTime>,
    pub paper_deadline: Option<ZonedDateTime>,
    pub attempt: AttemptRule,
    pub late: Option<LatePolicy>,
    pub times: Vec<(StudentRef, TimeRange)>,
    pub extensions: Vec<(StudentRef, Extension)>,
    /// The days that are added to each deadline of a student.
    pub accommodations: Vec<(StudentRef, u16)>,
    pub excused: Vec<StudentRef>,
    pub free_late_days: u32,
    pub from_term: FromTerm,
    pub groups: Vec<Group>,
    /// Pairs of an entry's id and the student that the entry belongs to.
    pub aliases: Vec<(String, StudentRef)>,
    pub amendments: Vec<Amendment>,
    pub notices: Vec<String>,
}

/// Which of a student's attempts is graded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptRule {
    #[default]
    Last,
    LastOnTime,
}

/// What `viva term` adds to the course file that it writes for each assignment. Students are given
/// by their exact ids.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FromTerm {
    /// The assignment's name in the term.
    pub name: Option<String>,
    /// The term file's folder, which the paths of tables are relative to.
    pub folder: PathBuf,
    /// The free late days of the students who do not have `free_late_days` left.
    pub free_days: BTreeMap<String, FreeDays>,
    /// The extensions that staff gave on a host.
    pub extensions: BTreeMap<String, Timestamp>,
    /// The groups that students formed on a host.
    pub groups: Vec<Vec<String>>,
}

/// A rule that was added after the handout was published.
#[derive(Clone, Debug)]
pub struct Amendment {
    pub check: String,
    pub announced: Timestamp,
    pub waived_for: WaivedFor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WaivedFor {
    #[default]
    EarlierWork,
    Everyone,
    Nobody,
}

/// Whether this line would be a valid setting at the top of a course file. People add such lines
/// at the end of the file, where TOML puts them into a list of students.
pub fn is_setting(key: &str, value: &Value) -> bool {
    let line = toml::Table::from_iter([(key.to_owned(), value.clone())]);
    !value.is_table() && line.try_into::<CourseFile>().is_ok()
}

/// Defines a TOML table with the keys of a course file and some more. A date may be a TOML date or a
/// string, and a list may be the name of a file.
macro_rules! with_course_keys {
    ($(#[$meta:meta])* struct $name:ident { $($more:tt)* }) => {
        $(#[$meta])*
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name {
            $($more)*
            roster: Option<String>,
            time_zone: Option<String>,
            date_order: Option<$crate::class::DateOrder>,
            deadline: Option<toml::Value>,
            paper_deadline: Option<toml::Value>,
            #[serde(default)]
            grace_minutes: u32,
            #[serde(default)]
            attempt: $crate::file::AttemptRule,
            late: Option<$crate::late_policy::LatePolicy>,
            free_late_days: Option<u16>,
            times: Option<toml::Value>,
            extensions: Option<toml::Value>,
            accommodations: Option<toml::Value>,
            excused: Option<toml::Value>,
            groups: Option<toml::Value>,
            aliases: Option<toml::Value>,
            #[serde(default, rename = "amendment")]
            amendments: Vec<$crate::file::AmendmentSection>,
        }
    };
}
pub(crate) use with_course_keys;

with_course_keys! {
    struct CourseFile {
        /// `TomlFile` checks it.
        #[serde(rename = "format")]
        _format: Option<u32>,
        #[serde(default)]
        from_term: FromTerm,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AmendmentSection {
    check: String,
    announced: Value,
    #[serde(default)]
    waived_for: WaivedFor,
}

/// What is needed to read the dates and lists in a course file.
pub struct ReadContext<'a> {
    /// The folder that paths are relative to.
    pub folder: PathBuf,
    /// The heading of the assignment's column, in a table for the whole term.
    pub name: &'a str,
    pub clock: Clock,
    pub order: Option<DateOrder>,
}

impl Course {
    pub fn read(path: &Path, assignment: &Assignment) -> Result<Course> {
        let text = TextFile::read(path)?.text;
        ensure!(!text.trim().is_empty(), "{} is empty; it starts with format = 1", path.display());
        Course::parse(&text, path, assignment)
    }

    /// Parses a course file. The paths of the tables that it names are relative to `file`.
    pub fn parse(text: &str, file: &Path, assignment: &Assignment) -> Result<Course> {
        let name = file.display().to_string();
        let written = TomlFile::new(&name, text).parse()?;
        Course::from(&written, file, assignment).context(name)
    }

    /// Reads the keys that a term file has for one assignment.
    pub(crate) fn from_keys(
        keys: toml::Table,
        file: &Path,
        assignment: &Assignment,
    ) -> Result<Course> {
        Course::from(&keys.try_into()?, file, assignment)
    }

    /// The free late days that the student with this id can spend on the assignment.
    pub fn free_days_of(&self, id: &str) -> FreeDays {
        self.from_term.free_days.get(id).copied().unwrap_or(FreeDays::exactly(self.free_late_days))
    }

    fn from(written: &CourseFile, file: &Path, assignment: &Assignment) -> Result<Course> {
        written.check()?;
        let dates = [&written.deadline, &written.paper_deadline, &written.times];
        let has_dates = dates.iter().any(|key| key.is_some()) || !written.amendments.is_empty();
        let zone = zone(written.time_zone.as_deref(), has_dates)?;
        let context = ReadContext {
            folder: file.with_file_name("").join(&written.from_term.folder),
            name: written.from_term.name.as_ref().unwrap_or(&assignment.name),
            clock: Clock { zone, grace_minutes: written.grace_minutes },
            order: written.date_order,
        };
        let deadline = |key: &str, value: &Option<Value>| {
            let read = |value| context.clock.deadline(context.moment(value)?);
            value.as_ref().map(read).transpose().with_context(|| format!("`{key}`"))
        };
        let amendments =
            written.amendments.iter().map(|amendment| amendment.read(&context, assignment));
        let mut course = Course {
            clock: context.clock.clone(),
            deadline: deadline("deadline", &written.deadline)?,
            paper_deadline: deadline("paper_deadline", &written.paper_deadline)?,
            attempt: written.attempt,
            late: written.late,
            extensions: optional(&written.extensions, &context, lists::extensions)?,
            accommodations: optional(&written.accommodations, &context, |list, context| {
                lists::days("accommodations", list, context)
            })?,
            excused: optional(&written.excused, &context, lists::excused)?,
            free_late_days: written.free_late_days.unwrap_or(0).into(),
            from_term: written.from_term.clone(),
            groups: optional(&written.groups, &context, lists::groups)?,
            aliases: optional(&written.aliases, &context, lists::aliases)?,
            amendments: amendments.collect::<Result<_>>()?,
            ..Course::default()
        };
        if let Some(roster) = &written.roster {
            let table = context.table(roster)?;
            course.set_roster(&table)?;
            if written.time_zone.is_some() {
                course.times = lists::worksheet_times(&table, &context, &mut course.notices)?;
            }
        }
        course.note_likely_mistakes();
        course.times.extend(optional(&written.times, &context, lists::times)?);
        Ok(course)
    }

    /// Adds a notice for each setting that is valid but is probably a mistake.
    fn note_likely_mistakes(&mut self) {
        self.notices.extend(self.late.and_then(|late| late.likely_mistake()));
        for (who, extension) in &self.extensions {
            if let (Extension::Until(until), Some(deadline)) = (extension, &self.deadline)
                && until < deadline
            {
                self.notices.push(format!(
                    "The extension for {} ends before the deadline, so it changes nothing.",
                    who.keys[0]
                ));
            }
        }
    }

    pub fn set_roster(&mut self, table: &Table) -> Result<()> {
        self.roster = Some(Roster::of(table)?);
        self.roster_path = Some(table.path.clone());
        Ok(())
    }
}

pub fn optional<T>(
    value: &Option<Value>,
    context: &ReadContext,
    read: fn(&Value, &ReadContext) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    value.as_ref().map_or(Ok(Vec::new()), |value| read(value, context))
}

impl CourseFile {
    /// Rejects settings that are incomplete or contradict each other.
    fn check(&self) -> Result<()> {
        for (key, used) in [
            ("[late]", self.late.is_some()),
            ("extensions", self.extensions.is_some()),
            ("accommodations", self.accommodations.is_some()),
            ("attempt", self.attempt == AttemptRule::LastOnTime),
        ] {
            let has_deadline = self.deadline.is_some() || self.paper_deadline.is_some();
            ensure!(
                has_deadline || !used,
                "`{key}` needs a deadline, such as deadline = 2012-02-06 12:00"
            );
        }
        self.late.map_or(Ok(()), |late| late.check())
    }
}

pub fn zone(name: Option<&str>, has_dates: bool) -> Result<TimeZone> {
    const EXAMPLE: &str = "time_zone = \"America/New_York\"";
    match name.map(str::trim) {
        // "EST" is a valid zone, but it has no daylight saving time, so it is rarely what was meant.
        Some(name) if !name.contains('/') && !name.eq_ignore_ascii_case("utc") => {
            bail!("`time_zone` takes a region and a city, not `{name}`; write it like {EXAMPLE}")
        }
        Some(name) => TimeZone::get(&name.replace(' ', "_")).ok().with_context(|| {
            format!("this machine's tzdata has no zone `{name}`; write it like {EXAMPLE}")
        }),
        None if has_dates => bail!("dates need a time zone; add a line like {EXAMPLE} at the top"),
        None => Ok(TimeZone::UTC),
    }
}

impl AmendmentSection {
    fn read(&self, context: &ReadContext, assignment: &Assignment) -> Result<Amendment> {
        let read = || -> Result<Amendment> {
            let check = super::check_named(&self.check, &assignment.rubric)?.id.clone();
            let announced = context.clock.time_range(context.moment(&self.announced)?)?.first;
            Ok(Amendment { check, announced, waived_for: self.waived_for })
        };
        read().context("`[[amendment]]`")
    }
}

impl ReadContext<'_> {
    /// Reads a table that the course file names.
    pub fn table(&self, name: &str) -> Result<Table> {
        Table::read(&self.folder.join(name))
    }

    pub fn moment(&self, value: &Value) -> Result<Moment> {
        Moment::parse(&lists::text(value), self.order)
    }
}
