//! Reads the course file, which sets one assignment's deadline, late penalty, groups and
//! amendments.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::Deserialize;
use toml::Value;
use viva_assignment::{Assignment, TomlFile};
use viva_model::result::Points;

use super::clock::{Clock, TimeRange};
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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LatePolicy {
    points_per_day: Option<Points>,
    /// A percentage of the assignment's maximum score.
    percent_per_day: Option<f64>,
    /// Work that is more than this many days late earns no points.
    max_days: Option<u32>,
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

/// The course file as it is parsed from TOML. A date may be a TOML date or a string, and a list may
/// be the name of a file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseFile {
    /// `TomlFile` checks it.
    #[serde(rename = "format")]
    _format: Option<u32>,
    roster: Option<String>,
    time_zone: Option<String>,
    date_order: Option<DateOrder>,
    deadline: Option<Value>,
    paper_deadline: Option<Value>,
    #[serde(default)]
    grace_minutes: u32,
    #[serde(default)]
    attempt: AttemptRule,
    late: Option<LatePolicy>,
    times: Option<Value>,
    extensions: Option<Value>,
    groups: Option<Value>,
    aliases: Option<Value>,
    #[serde(default, rename = "amendment")]
    amendments: Vec<AmendmentSection>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AmendmentSection {
    check: String,
    announced: Value,
    #[serde(default)]
    waived_for: WaivedFor,
}

/// What is needed to read the dates and lists in a course file.
pub struct ReadContext<'a> {
    pub file: &'a Path,
    pub assignment: &'a Assignment,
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

    fn from(written: &CourseFile, file: &Path, assignment: &Assignment) -> Result<Course> {
        written.check()?;
        let clock = Clock { zone: written.zone()?, grace_minutes: written.grace_minutes };
        let context = ReadContext { file, assignment, clock, order: written.date_order };
        let deadline = |key: &str, value: &Option<Value>| {
            let read = |value| context.clock.deadline(context.moment(value)?);
            value.as_ref().map(read).transpose().with_context(|| format!("`{key}`"))
        };
        let amendments = written.amendments.iter().map(|amendment| amendment.read(&context));
        let mut course = Course {
            clock: context.clock.clone(),
            deadline: deadline("deadline", &written.deadline)?,
            paper_deadline: deadline("paper_deadline", &written.paper_deadline)?,
            attempt: written.attempt,
            late: written.late,
            extensions: optional(&written.extensions, &context, lists::extensions)?,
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
        let percent = self.late.and_then(|late| late.percent_per_day).unwrap_or_default();
        if 0.0 < percent && percent < 1.0 {
            let hint =
                format!("percent_per_day is {percent}%. For a tenth of the points, write 10.");
            self.notices.push(hint);
        }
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

fn optional<T>(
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
            ("attempt", self.attempt == AttemptRule::LastOnTime),
        ] {
            let has_deadline = self.deadline.is_some() || self.paper_deadline.is_some();
            ensure!(
                has_deadline || !used,
                "`{key}` needs a deadline, such as deadline = 2012-02-06 12:00"
            );
        }
        if let Some(LatePolicy { points_per_day, percent_per_day, max_days }) = self.late {
            let rates =
                usize::from(points_per_day.is_some()) + usize::from(percent_per_day.is_some());
            ensure!(
                rates == 1 || rates == 0 && max_days.is_some(),
                "`[late]` takes either points_per_day or percent_per_day, and may take max_days"
            );
            let percent = percent_per_day.unwrap_or(0.0);
            ensure!((0.0..=100.0).contains(&percent), "percent_per_day must be from 0 to 100");
        }
        Ok(())
    }

    fn zone(&self) -> Result<TimeZone> {
        const EXAMPLE: &str = "time_zone = \"America/New_York\"";
        let dates = [&self.deadline, &self.paper_deadline, &self.times];
        match self.time_zone.as_deref().map(str::trim) {
            // "EST" is a valid zone, but it has no daylight saving time, so it is rarely what was
            // meant.
            Some(name) if !name.contains('/') && !name.eq_ignore_ascii_case("utc") => {
                bail!(
                    "`time_zone` takes a region and a city, not `{name}`; write it like {EXAMPLE}"
                )
            }
            Some(name) => TimeZone::get(&name.replace(' ', "_")).ok().with_context(|| {
                format!("this machine's tzdata has no zone `{name}`; write it like {EXAMPLE}")
            }),
            None if dates.iter().any(|key| key.is_some()) || !self.amendments.is_empty() => {
                bail!("dates need a time zone; add a line like {EXAMPLE} at the top")
            }
            None => Ok(TimeZone::UTC),
        }
    }
}

impl AmendmentSection {
    fn read(&self, context: &ReadContext) -> Result<Amendment> {
        let read = || -> Result<Amendment> {
            let check = super::check_named(&self.check, &context.assignment.rubric)?.id.clone();
            let announced = context.clock.time_range(context.moment(&self.announced)?)?.first;
            Ok(Amendment { check, announced, waived_for: self.waived_for })
        };
        read().context("`[[amendment]]`")
    }
}

impl ReadContext<'_> {
    /// Reads a table that the course file names.
    pub fn table(&self, name: &str) -> Result<Table> {
        Table::read(&self.file.parent().unwrap_or(Path::new("")).join(name))
    }

    fn moment(&self, value: &Value) -> Result<Moment> {
        Moment::parse(&lists::text(value), self.order)
    }
}

impl LatePolicy {
    /// Returns the penalty for this many late days on an assignment that is worth `max`.
    pub fn penalty(&self, days: u32, max: Points) -> Points {
        if self.max_days.is_some_and(|most| days > most) {
            return max;
        }
        let share = self.percent_per_day.unwrap_or(0.0) / 100.0 * max.as_f64();
        let daily = self.points_per_day.map_or(share, Points::as_f64);
        Points::new(daily * f64::from(days)).min(max)
    }
}
