//! Fills in one column of the gradebook that the instructor exported, and changes no other byte.

mod column;

use anyhow::{Result, bail, ensure};
use viva_assignment::Assignment;
use viva_model::result::Points;

use self::column::ASSIGNMENT;
use super::heading::{self, normalize};
use super::roster::{Roster, Student, is_points_possible, only};
use super::table::{Row, Table, number};
use super::{Grade, Grades, owners};
use crate::class::Entry;

/// How Moodle's worksheet says no, and how the status of a draft starts.
const NO: [&str; 3] = ["no", "nein", "non"];
const DRAFT: [&str; 4] = ["draft", "entwurf", "brouillon", "borrador"];

pub struct Gradebook<'a> {
    table: &'a Table,
    pub roster: Roster,
    column: usize,
}

/// The file to upload, with notices for staff.
pub struct FilledGradebook {
    pub bytes: Vec<u8>,
    pub count: usize,
    pub notices: Vec<String>,
}

impl<'a> Gradebook<'a> {
    /// Finds the column for the grades. `wanted` is its heading, or a part of its heading.
    pub fn open(
        table: &'a Table,
        assignment: &Assignment,
        wanted: Option<&str>,
    ) -> Result<Gradebook<'a>> {
        Ok(Gradebook {
            table,
            roster: Roster::of(table)?,
            column: column::find(table, assignment, wanted)?,
        })
    }

    /// Whether the table has a column that grades could be written to.
    pub fn has_grade_column(table: &Table, assignment: &Assignment) -> bool {
        column::find(table, assignment, None).is_ok()
            || table
                .header
                .iter()
                .any(|heading| ASSIGNMENT.is_match(heading) || heading.ends_with(')'))
    }

    pub fn heading(&self) -> &str {
        &self.table.header[self.column]
    }

    /// Whether this is a Moodle worksheet whose numbers are the ones that feedback files need. For
    /// group work, Moodle looks up the numbers of groups instead.
    pub fn numbers_students(&self, entries: &[Entry]) -> bool {
        let mut downloaded = entries.iter().filter(|entry| owners::is_from_moodle(entry));
        self.roster.worksheet
            && self.roster.students.iter().all(|student| student.group.is_none())
            && (downloaded.next().is_none() || owners::has_participants(entries, &self.roster))
    }

    /// The maximum score of the column, if the gradebook states it.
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

    /// Finds each grade's student in this gradebook, which may be newer than the roster.
    pub fn students(&self, grades: &Grades) -> Vec<Option<&Student>> {
        let one = |found: &[usize]| only(found).map(|index| &self.roster.students[index]);
        // Two lists may use the same number for different students, so compare the names too.
        let checked = |known: &Student, key: &str| {
            let index = only(self.roster.with_key(key))?;
            let found = &self.roster.students[index];
            let may_collide = key == known.id || self.roster.worksheet && key == found.id;
            let numbered = may_collide && key.parse::<u64>().is_ok() && found.name.is_some();
            let agrees = |name| self.roster.with_name(name).contains(&index);
            known.name.as_deref().filter(|_| numbered).is_none_or(agrees).then_some(found)
        };
        let by_key = |known: &Student| {
            [&known.id].into_iter().chain(&known.keys).find_map(|key| checked(known, key))
        };
        // Work that matched no student on the roster is not looked up in the gradebook.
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

    /// Fills in the final grades. If `out_of` is given, they are scaled to that maximum.
    pub fn fill(
        &self,
        grades: &Grades,
        max: Points,
        out_of: Option<Points>,
    ) -> Result<FilledGradebook> {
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
        let (mut cells, mut notices, mut count) = (Vec::new(), FillNotices::default(), 0);
        let students = self.students(grades);
        ensure!(
            students.iter().any(Option::is_some),
            "{} has none of these students",
            self.table.path.display()
        );
        for (grade, student) in grades.students.iter().zip(students) {
            let rows = student.map_or(&[][..], |student| &student.rows);
            let row = rows.first().map(|&row| &self.table.rows[row]);
            if grade.result.is_some()
                && self
                    .says(row, heading::STATUS, |cell| DRAFT.iter().any(|it| cell.starts_with(it)))
            {
                notices
                    .add("Only a draft in Moodle, but graded as handed in", grade.student.label());
            }
            if grade.score.is_some()
                && self.says(row, heading::CHANGEABLE, |cell| NO.contains(&cell))
            {
                notices.add(
                    "Not changed, because the grade is locked or overridden in Moodle",
                    grade.student.label(),
                );
                continue;
            }
            let old = row.map(|row| row.cell(self.column));
            let Some(score) = notices.score_to_write(grade, old, scale) else { continue };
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
            notices.add(
                "Some releases of Moodle skip a grade of 0 on upload",
                "check the zeros".into(),
            );
        }
        Ok(FilledGradebook {
            bytes: self.table.with_cells(cells),
            count,
            notices: notices.notices(),
        })
    }

    /// Whether a row of Moodle's worksheet has a cell that passes a test after it is normalized.
    fn says(
        &self,
        row: Option<&Row>,
        headings: heading::Headings,
        test: impl Fn(&str) -> bool,
    ) -> bool {
        let cell = || row?.get(self.table.column(headings));
        self.roster.worksheet && cell().is_some_and(|cell| test(&normalize(cell)))
    }

    /// Blackboard cannot import feedback files, so feedback goes into this column. A cell that
    /// staff have already filled in is kept.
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
            .map(|line| format!("<p>{}</p>", escape_html(&line)))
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

/// The students whose cell was skipped or overwritten, grouped by the reason.
#[derive(Default)]
struct FillNotices(Vec<(&'static str, Vec<String>)>);

impl FillNotices {
    /// Returns the score that should replace the cell `old`. If the cell should be left unchanged,
    /// records the reason and returns `None`.
    fn score_to_write(&mut self, grade: &Grade, old: Option<&str>, scale: f64) -> Option<Points> {
        let name = grade.student.label();
        let score = grade.score.map(|score| Points::new(score.as_f64() * scale));
        let why = match (old, score) {
            _ if grade.result.is_none() => "Not changed, because nothing was handed in",
            (None, _) => "Not in the gradebook",
            (_, None) => "Not changed, because the grade is pending",
            (Some(old), _) if ["ex", "excused", "exempt"].contains(&normalize(old).as_str()) => {
                "Not changed, because the student is excused"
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

/// Escapes text as ASCII-only HTML, so that an importer cannot misread its quotes or its encoding.
fn escape_html(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || " .,:!?()-+/=".contains(c);
    let text = viva_model::dialogue::text::visible(text);
    text.chars()
        .map(|c| if plain(c) { c.to_string() } else { format!("&#{};", u32::from(c)) })
        .collect()
}
