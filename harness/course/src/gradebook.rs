//! The gradebook that the instructor exported, with one column filled in and no other byte changed.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;
use viva_assignment::Assignment;
use viva_model::result::Points;

use super::heading::{self, squash};
use super::roster::{Roster, Student, is_points_possible, only};
use super::table::{Table, number};
use super::{Grade, Grades};

/// An assignment's heading in Canvas, `Lab (42)`; in Blackboard, `Lab [Total Pts: 10 Score] |42`;
/// and in Brightspace, `Lab Points Grade <Numeric MaxPoints:10>`.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xi) ^ (?<title>.+?) \s* (?: \([0-9]+\)
        | (?: \[ [^\]0-9]* (?<total>[0-9][0-9.,]*)? [^\]]* \] \s* )? \|[0-9]+
        | Points\ Grade (?: \s*< .*? MaxPoints: (?<max>[0-9.,]+) .* > )? ) $";
    Regex::new(pattern).expect("a valid pattern")
});

pub struct Gradebook<'a> {
    table: &'a Table,
    pub roster: Roster,
    column: usize,
}

/// The file to upload, and what staff should know of it.
pub struct Filled {
    pub bytes: Vec<u8>,
    pub count: usize,
    pub notices: Vec<String>,
}

impl<'a> Gradebook<'a> {
    /// `wanted` is a heading, or part of one.
    pub fn open(
        table: &'a Table,
        assignment: &Assignment,
        wanted: Option<&str>,
    ) -> Result<Gradebook<'a>> {
        Ok(Gradebook {
            table,
            roster: Roster::of(table)?,
            column: column(table, assignment, wanted)?,
        })
    }

    /// Whether a table has any column that could take grades.
    pub fn is_one(table: &Table, assignment: &Assignment) -> bool {
        column(table, assignment, None).is_ok()
            || table
                .header
                .iter()
                .any(|heading| ASSIGNMENT.is_match(heading) || heading.ends_with(')'))
    }

    pub fn heading(&self) -> &str {
        &self.table.header[self.column]
    }

    /// The most points that the gradebook expects, if it says.
    fn maximum(&self) -> Option<Points> {
        let found = ASSIGNMENT.captures(self.heading());
        let in_heading = found.and_then(|found| found.name("total").or(found.name("max")));
        let rows = &self.table.rows;
        let in_row =
            || rows.iter().find(|row| is_points_possible(row)).map(|row| row.cell(self.column));
        let in_column = || rows.first()?.get(self.table.column(heading::MAXIMUM));
        let text = in_heading.map(|max| max.as_str()).or_else(in_row).or_else(in_column)?;
        number(text).filter(|max| *max > 0.0).map(Points::new)
    }

    /// Each grade's student in this gradebook, which may be newer than the roster.
    pub fn students(&self, grades: &Grades) -> Vec<Option<&Student>> {
        let same = |known: &Student| {
            let found = &self.roster.students[only(self.roster.with_key(&known.id))?];
            // Two lists may number their students alike.
            let agrees = |name| {
                self.roster
                    .with_name(name)
                    .iter()
                    .any(|&one| self.roster.students[one].id == found.id)
            };
            let numbered = known.id.parse::<u64>().is_ok() && found.name.is_some();
            known.name.as_deref().filter(|_| numbered).is_none_or(agrees).then_some(found)
        };
        let one = |found: &[usize]| only(found).map(|index| &self.roster.students[index]);
        let by_key = |known: &Student| {
            same(known).or_else(|| known.keys.iter().find_map(|key| one(self.roster.with_key(key))))
        };
        // Work that matched nobody on the roster matches nobody here.
        let listed = || {
            grades
                .students
                .iter()
                .map(|grade| Some(&grade.student).filter(|known| !known.rows.is_empty()))
        };
        let found: Vec<_> = listed().map(|known| by_key(known?)).collect();
        if found.iter().any(Option::is_some) {
            return found;
        }
        listed().map(|known| one(self.roster.with_name(known?.name.as_ref()?))).collect()
    }

    /// Fills in the final grades, as shares of `out_of` if that is given.
    pub fn fill(&self, grades: &Grades, max: Points, out_of: Option<Points>) -> Result<Filled> {
        if let Some(expected) =
            self.maximum().filter(|expected| *expected != max && out_of.is_none())
        {
            bail!(
                "`{}` is out of {expected}, and the assignment out of {max}: pass --out-of {expected} \
                 to scale the grades, or --out-of {max} to keep them",
                self.heading()
            );
        }
        let scale = out_of
            .filter(|_| max > Points::ZERO)
            .map_or(1.0, |out_of| out_of.as_f64() / max.as_f64());
        let decimal = if self.has_decimal_commas() { "," } else { "." };
        let (mut cells, mut lists, mut count) = (Vec::new(), Lists::default(), 0);
        let students = self.students(grades);
        ensure!(
            students.iter().any(Option::is_some),
            "{} has none of these students",
            self.table.path.display()
        );
        for (grade, student) in grades.students.iter().zip(students) {
            let rows = student.map_or(&[][..], |student| &student.rows);
            let old = rows.first().map(|&row| self.table.rows[row].cell(self.column));
            let Some(score) = lists.admit(grade, old, scale) else { continue };
            count += 1;
            for &row in rows {
                if old.and_then(number).map(Points::new) != Some(score) {
                    cells.push((row, self.column, score.to_string().replace('.', decimal)));
                }
                cells.extend(self.feedback(row, grade));
            }
        }
        cells.sort();
        cells.dedup_by_key(|(row, column, _)| (*row, *column));
        if self.roster.worksheet
            && grades.students.iter().any(|grade| grade.score == Some(Points::ZERO))
        {
            lists.add(
                "Some releases of Moodle skip a grade of 0 on upload",
                "check the zeros".into(),
            );
        }
        Ok(Filled { bytes: self.table.with_cells(cells), count, notices: lists.notices() })
    }

    /// Blackboard takes back no files, only this column. What staff wrote there stays.
    fn feedback(&self, row: usize, grade: &Grade) -> Option<(usize, usize, String)> {
        let column = self.table.column(&["feedbacktolearner"])?;
        let checks = grade.result.iter().flat_map(|result| &result.checks);
        let lines = checks.filter(|check| check.max_score > Points::ZERO).map(|check| {
            let points = check.score.unwrap_or_default();
            format!(
                "{}: {points} of {}. {}",
                check.verdict.id, check.max_score, check.verdict.message
            )
        });
        let html = lines
            .chain(grade.notes.clone())
            .map(|line| format!("<p>{}</p>", entities(&line)))
            .collect();
        self.table.rows[row].cell(column).is_empty().then_some((row, column, html))
    }

    fn has_decimal_commas(&self) -> bool {
        let mut cells = self.table.rows.iter().flat_map(|row| &row.cells);
        cells.any(|cell| {
            cell.rsplit_once(',').is_some_and(|(_, end)| (1..=2).contains(&end.len()))
                && number(cell).is_some()
        })
    }
}

/// Who was left out or overwritten, under the reason.
#[derive(Default)]
struct Lists(Vec<(&'static str, Vec<String>)>);

impl Lists {
    /// The points to write over the cell `old`, if any are to be written.
    fn admit(&mut self, grade: &Grade, old: Option<&str>, scale: f64) -> Option<Points> {
        let name = grade.student.label();
        let score = grade.score.map(|score| Points::new(score.as_f64() * scale));
        let why = match (old, score) {
            _ if grade.result.is_none() => "Left as they were, since nothing was handed in",
            (None, _) => "Not in the gradebook",
            (_, None) => "Left as they were, since the grade is pending",
            (Some(old), _) if ["ex", "excused", "exempt"].contains(&squash(old).as_str()) => {
                "Left excused"
            }
            (Some(old), Some(score)) => {
                if number(old).is_some_and(|old| Points::new(old) != score) {
                    self.add("Replaced", format!("{name} {old} with {score}"));
                }
                return Some(score);
            }
        };
        self.add(why, name);
        None
    }

    fn add(&mut self, why: &'static str, name: String) {
        match self.0.iter_mut().find(|(known, _)| *known == why) {
            Some((_, names)) => names.push(name),
            None => self.0.push((why, vec![name])),
        }
    }

    fn notices(self) -> Vec<String> {
        self.0.into_iter().map(|(why, names)| format!("{why}: {}.", names.join(", "))).collect()
    }
}

fn column(table: &Table, assignment: &Assignment, wanted: Option<&str>) -> Result<usize> {
    let all = 0..table.header.len();
    let title = |column: usize| {
        ASSIGNMENT.captures(&table.header[column]).map(|found| squash(&found["title"]))
    };
    let assignments: Vec<usize> = all.clone().filter(|&column| title(column).is_some()).collect();
    let names: Vec<String> = match wanted {
        Some(wanted) => vec![squash(wanted)],
        None => [&assignment.name]
            .into_iter()
            .chain(&assignment.rubric.title)
            .map(|name| squash(name))
            .collect(),
    };
    let titled = |test: &dyn Fn(&str, &str) -> bool| -> Vec<usize> {
        let fits = |&column: &usize| {
            let title = title(column).unwrap_or_else(|| squash(&table.header[column]));
            names.iter().any(|name| test(&title, name))
        };
        // Beside assignments, a column such as "Homework Final Score" is the system's own sum.
        let writable = |column: &usize| assignments.is_empty() || assignments.contains(column);
        all.clone().filter(writable).filter(fits).collect()
    };
    let mut tries = vec![
        table.columns_where(|heading| names.iter().any(|name| name == heading)),
        titled(&|title, name| title == name),
        titled(&|title, name| title.contains(name)),
    ];
    if wanted.is_none() {
        tries.push(assignments.clone());
        tries.push(table.column(heading::GRADE).into_iter().collect());
    }
    if let Some(column) = tries.iter().find(|found| !found.is_empty()).and_then(|found| only(found))
    {
        return Ok(column);
    }
    let shown = |column: usize| format!("\n  {}", table.header[column]);
    let choices: String = if assignments.is_empty() {
        all.map(shown).collect()
    } else {
        assignments.into_iter().map(shown).collect()
    };
    bail!("{}: say with --column which of these takes the grades:{choices}", table.path.display())
}

/// Text as HTML in plain ASCII, which no importer's reading of quotes or encodings can change.
fn entities(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || " .,:!?()-+/=".contains(c);
    let text = viva_model::dialogue::text::visible(text);
    text.chars()
        .map(|c| if plain(c) { c.to_string() } else { format!("&#{};", u32::from(c)) })
        .collect()
}
