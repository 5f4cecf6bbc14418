//! Reads the term file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use serde::Deserialize;
use toml::{Table, Value};
use viva_assignment::{Catalog, TomlFile};

use super::{Category, Term, TermAssignment};
use crate::file::{ReadContext, optional, with_course_keys, zone};
use crate::{Clock, Roster, StudentRef, TextFile, lists};

const MAX_ASSIGNMENTS: usize = 500;
/// The keys that are no part of an assignment's course file.
#[rustfmt::skip]
const OWN_KEYS: [&str; 14] = [
    "format", "title", "assignment", "category", "drop_lowest", "added", "dropped", "extra_late_days",
    "free_late_days", "use", "class", "opens", "closes", "max_group",
];
/// These defaults do not apply to an assignment that has no deadline.
const NEED_A_DEADLINE: [&str; 4] = ["late", "extensions", "accommodations", "attempt"];
/// The gradebook's other columns, and the other folders beside the assignments' folders.
#[rustfmt::skip]
const RESERVED_NAMES: [&str; 9] = [
    "id", "name", "total", "max_total", "percent", "status", "free_late_days_left", "students", "hand-ins",
];

with_course_keys! {
    #[expect(dead_code, reason = "the course keys are here to be checked, and are read as a table")]
    struct TermFile {
        format: Option<u32>,
        title: Option<String>,
        #[serde(default)]
        assignment: BTreeMap<String, AssignmentSection>,
        #[serde(default)]
        category: BTreeMap<String, CategorySection>,
        drop_lowest: Option<usize>,
        added: Option<Value>,
        dropped: Option<Value>,
        extra_late_days: Option<Value>,
        max_group: Option<usize>,
    }
}

with_course_keys! {
    #[expect(dead_code, reason = "the course keys are here to be checked, and are read as a table")]
    struct AssignmentSection {
        #[serde(rename = "use")]
        source: Option<String>,
        class: Option<String>,
        category: Option<String>,
        opens: Option<Value>,
        closes: Option<Value>,
        max_group: Option<usize>,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CategorySection {
    weight: f64,
    #[serde(default)]
    drop_lowest: usize,
}

impl Term {
    pub fn read(path: &Path, catalog: &Catalog) -> Result<Term> {
        let (text, name) = (TextFile::read(path)?.text, path.display().to_string());
        let written: TermFile = TomlFile::new(&name, &text).parse()?;
        written.term(path, &text.parse()?, catalog).context(name)
    }
}

impl TermFile {
    fn term(&self, path: &Path, values: &Table, catalog: &Catalog) -> Result<Term> {
        self.check_names()?;
        let has_dates = self.added.is_some() || self.dropped.is_some();
        let zone = zone(self.time_zone.as_deref(), has_dates)?;
        let context = ReadContext {
            folder: path.with_file_name(""),
            name: "",
            clock: Clock { zone, grace_minutes: self.grace_minutes },
            order: self.date_order,
        };
        let roster = self.roster.as_ref().map(|name| Roster::of(&context.table(name)?));
        let mut term = Term {
            path: path.to_owned(),
            title: self.title.clone(),
            clock: context.clock.clone(),
            roster: roster.transpose()?,
            files: vec![path.to_owned()],
            assignments: Vec::new(),
            categories: self.categories()?,
            free_late_days: self.free_late_days.unwrap_or(0).into(),
            extra_late_days: HashMap::new(),
            added: HashMap::new(),
            dropped: HashMap::new(),
        };
        for name in self.assignment.keys() {
            let own = values["assignment"][name].as_table().expect("it was parsed as a table");
            let assignment = self.assignment(name, [values, own], &context, catalog);
            term.assignments.push(assignment.with_context(|| format!("[assignment.{name}]"))?);
        }
        term.assignments.sort_by_key(|it| it.deadline.unwrap_or(Timestamp::MAX));
        let tables = term.assignments.iter().map(|it| &it.keys).chain([values]);
        let named = tables.flat_map(Table::values).filter_map(Value::as_str);
        term.files.extend(named.map(|name| context.folder.join(name)).filter(|it| it.is_file()));
        let days =
            |list: &Value, context: &ReadContext| lists::days("extra_late_days", list, context);
        term.extra_late_days =
            by_id(&term, optional(&self.extra_late_days, &context, days)?, u32::from)?;
        let added = optional(&self.added, &context, |list, it| lists::dates("added", list, it))?;
        term.added = by_id(&term, added, |time| time.last)?;
        let dropped =
            optional(&self.dropped, &context, |list, it| lists::dates("dropped", list, it))?;
        term.dropped = by_id(&term, dropped, |time| time.first)?;
        let is_reversed = |id: &&String| term.added.get(*id) > term.dropped.get(*id);
        if let Some(id) = term.dropped.keys().filter(is_reversed).min() {
            bail!(
                "{id} is `dropped` before they are `added`. If they came back, remove them from `dropped`"
            );
        }
        Ok(term)
    }

    fn check_names(&self) -> Result<()> {
        ensure!(
            !self.assignment.is_empty(),
            "the term has no assignment: add a section such as [assignment.hw1], with use = \"FOLDER\""
        );
        ensure!(
            self.assignment.len() <= MAX_ASSIGNMENTS,
            "a term has at most {MAX_ASSIGNMENTS} assignments"
        );
        let mut seen = HashSet::new();
        for name in self.assignment.keys() {
            let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
            ensure!(
                is_plain
                    && (1..=100).contains(&name.len())
                    && name.starts_with(char::is_alphanumeric),
                "an assignment's name has letters, digits, spaces, - and _, so it cannot be `{name}`"
            );
            let lower = name.to_lowercase();
            ensure!(
                !RESERVED_NAMES.contains(&lower.as_str()) && seen.insert(lower),
                "the name `{name}` is already in use: give the assignment another"
            );
        }
        Ok(())
    }

    fn categories(&self) -> Result<Vec<Category>> {
        if self.category.is_empty() {
            let drop_lowest = self.drop_lowest.unwrap_or(0);
            return Ok(vec![Category { name: String::new(), weight: None, drop_lowest }]);
        }
        ensure!(
            self.drop_lowest.is_none(),
            "with categories, put `drop_lowest` in each [category.NAME]"
        );
        let category = |(name, section): (&String, &CategorySection)| {
            let CategorySection { weight, drop_lowest } = *section;
            ensure!(
                (0.0..=1e6).contains(&weight),
                "[category.{name}]: `weight` must be zero or more"
            );
            Ok(Category { name: name.clone(), weight: Some(weight), drop_lowest })
        };
        self.category.iter().map(category).collect()
    }

    /// `tables` are the whole file and the assignment's own section.
    fn assignment(
        &self,
        name: &str,
        [defaults, own]: [&Table; 2],
        context: &ReadContext,
        catalog: &Catalog,
    ) -> Result<TermAssignment> {
        let section = &self.assignment[name];
        let has_deadline = ["deadline", "paper_deadline"]
            .iter()
            .any(|key| own.contains_key(*key) || defaults.contains_key(*key));
        let defaults = defaults
            .iter()
            .filter(|(key, _)| has_deadline || !NEED_A_DEADLINE.contains(&key.as_str()));
        let keys = defaults.chain(own).filter(|(key, _)| !OWN_KEYS.contains(&key.as_str()));
        let keys: Table = keys.map(|(key, value)| (key.clone(), value.clone())).collect();
        let time = |key: &str, value: Option<&Value>, is_start: bool| {
            let read = |value| {
                let zone = zone(keys.get("time_zone").and_then(Value::as_str), true)?;
                let moment = crate::class::Moment::parse(
                    &lists::text(value),
                    section.date_order.or(self.date_order),
                )?;
                let range = Clock { zone, grace_minutes: 0 }.time_range(moment)?;
                anyhow::Ok(if is_start { range.first } else { range.last })
            };
            value.map(read).transpose().with_context(|| format!("`{key}`"))
        };
        let source = section.source.as_deref().unwrap_or(name);
        Ok(TermAssignment {
            name: name.to_owned(),
            source: match catalog.bundled_names().any(|bundled| bundled == source) {
                true => source.to_owned(),
                false => context.folder.join(source).to_string_lossy().into_owned(),
            },
            class: section.class.as_ref().map(|class| context.folder.join(class)),
            deadline: time("deadline", keys.get("deadline").or(keys.get("paper_deadline")), false)?,
            opens: time("opens", section.opens.as_ref(), true)?,
            closes: time("closes", section.closes.as_ref(), false)?,
            max_group: section.max_group.or(self.max_group).unwrap_or(1),
            category: self.category_of(section)?,
            max_free_days: section.free_late_days.map(u32::from),
            keys,
        })
    }

    fn category_of(&self, section: &AssignmentSection) -> Result<usize> {
        let names: Vec<_> = self.category.keys().map(String::as_str).collect();
        match section.category.as_deref() {
            None if names.len() <= 1 => Ok(0),
            None => bail!("it needs a `category`, which is one of {}", names.join(", ")),
            Some(name) => names.iter().position(|it| *it == name).with_context(|| {
                format!("there is no category `{name}`: add [category.{name}] with its `weight`")
            }),
        }
    }
}

fn by_id<T, U>(
    term: &Term,
    list: Vec<(StudentRef, T)>,
    convert: fn(T) -> U,
) -> Result<HashMap<String, U>> {
    list.into_iter().map(|(who, value)| Ok((term.student_id(&who)?, convert(value)))).collect()
}
