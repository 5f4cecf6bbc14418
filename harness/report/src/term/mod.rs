//! A term's gradebook, and the page for each student that explains their row of it.

use anyhow::Result;
use askama::Template;
use viva_course::class::distinct;
use viva_course::term::{Cell, Outcome, Term, TermGrades, TermStudent};
use viva_model::result::Points;

use crate::Destination;
use crate::csv::quoted;
use crate::html::{finish, prose};

pub const GRADEBOOK: &str = "gradebook.csv";
pub const STUDENTS: &str = "students";

pub fn publish(output: &dyn Destination, term: &Term, grades: &TermGrades) -> Result<()> {
    output.write(GRADEBOOK, gradebook(term, grades).as_bytes())?;
    let ids: Vec<_> = grades.students.keys().map(|id| (id.as_str(), id.as_str())).collect();
    let files: Vec<_> = distinct(&ids).into_iter().map(|id| format!("{id}.html")).collect();
    for (file, student) in files.iter().zip(grades.students.values()) {
        let page = finish(&TermPage { term, max_scores: &grades.max_scores, own: student })?;
        output.write(&format!("{STUDENTS}/{file}"), page.as_bytes())?;
    }
    output.keep_only(STUDENTS, files)
}

fn gradebook(term: &Term, grades: &TermGrades) -> String {
    let categories = || term.categories.iter().enumerate().filter(|(_, it)| it.weight.is_some());
    // An assignment's name has no character that needs quotation marks.
    let mut header = vec!["id".to_owned()];
    header.extend(term.assignments.iter().map(|it| it.name.clone()));
    header.extend(["total", "max_total", "percent"].map(str::to_owned));
    header.extend(categories().map(|(_, it)| quoted(&format!("category:{}", it.name))));
    header.extend(["free_late_days_left", "status", "name"].map(str::to_owned));
    let number = |points: Option<Points>| points.map(|it| it.to_string()).unwrap_or_default();
    let row = |own: &TermStudent| {
        let (student, totals) = (&own.student, &own.totals);
        let mut cells = vec![quoted(&student.id)];
        cells.extend(own.cells.iter().map(|cell| match cell.outcome {
            Outcome::Scored(score) => score.to_string(),
            Outcome::Missing => "0".to_owned(),
            Outcome::Excused => "EX".to_owned(),
            Outcome::Pending | Outcome::NotDue | Outcome::AfterLeaving => String::new(),
        }));
        cells.extend([totals.total, Some(totals.max), totals.percent].map(number));
        cells.extend(
            categories().map(|(at, _)| number(totals.categories[at].percent().map(Points::new))),
        );
        let status = match term.dropped_on(&student.id) {
            Some(_) => "dropped",
            None if is_pending(own) => "pending",
            None => "graded",
        };
        let name = quoted(student.name.as_deref().unwrap_or_default());
        cells.extend([own.free_days_left.to_string(), status.to_owned(), name]);
        cells
    };
    let rows = std::iter::once(header).chain(grades.students.values().map(row));
    rows.map(|cells| cells.join(",") + "\n").collect()
}

pub fn is_pending(student: &TermStudent) -> bool {
    student.cells.iter().any(|cell| cell.outcome == Outcome::Pending)
}

#[derive(Template)]
#[template(path = "term.html")]
struct TermPage<'a> {
    term: &'a Term,
    max_scores: &'a [Points],
    own: &'a TermStudent,
}

impl TermPage<'_> {
    fn label(&self) -> &str {
        self.own.student.name.as_deref().unwrap_or(&self.own.student.id)
    }

    /// The assignments of a category, each with its index.
    fn cells_of(&self, category: &usize) -> Vec<(usize, &Cell)> {
        let cells = self.own.cells.iter().enumerate();
        cells.filter(|(index, _)| self.term.assignments[*index].category == *category).collect()
    }

    fn score(&self, index: &usize) -> String {
        let max = self.max_scores[*index];
        match self.own.cells[*index].outcome {
            Outcome::Scored(score) => format!("{score} / {max}"),
            Outcome::Missing => format!("0 / {max}"),
            Outcome::Pending => "pending".to_owned(),
            Outcome::Excused => "excused".to_owned(),
            Outcome::NotDue | Outcome::AfterLeaving => "not counted".to_owned(),
        }
    }

    /// The weight and the percentage of each category that has a part in the total.
    fn shares(&self) -> Vec<(f64, Points)> {
        let all = self.term.categories.iter().zip(&self.own.totals.categories);
        all.filter_map(|(category, it)| Some((category.weight?, Points::new(it.percent()?))))
            .collect()
    }

    /// Such as "(40 × 85% + 60 × 70%) ÷ 100".
    fn formula(&self) -> String {
        let terms: Vec<_> =
            self.shares().iter().map(|(weight, it)| format!("{weight} × {it}%")).collect();
        let weights: f64 = self.shares().iter().map(|(weight, _)| weight).sum();
        format!("({}) ÷ {}", terms.join(" + "), (weights * 1e6).round() / 1e6)
    }
}
