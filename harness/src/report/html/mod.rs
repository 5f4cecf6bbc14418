//! The class report and the students' pages: static HTML that needs no network.

use anyhow::Result;
use askama::Template;

use crate::assignment::Assignment;
use crate::class::Output;
use crate::course::{Grade, Grades};

#[derive(Template)]
#[template(
    ext = "html",
    source = "<!doctype html><meta charset=utf-8><title>{{ title }}</title><table>{% for grade in students %}<tr><th>{{ grade.id }}<td>{% if let Some(score) = grade.score %}{{ score }}{% else %}pending{% endif %}{% endfor %}</table>"
)]
struct Scores<'a> {
    title: &'a str,
    students: &'a [Grade],
}

/// Writes `report.html`.
pub fn publish(output: &Output, assignment: &Assignment, grades: &Grades) -> Result<()> {
    let page = Scores { title: &assignment.name, students: &grades.students }.render()?;
    output.write("report.html", page.as_bytes())
}

/// One student's feedback: a file that stands alone, and holds nothing about anyone else.
pub fn student_page(assignment: &Assignment, grade: &Grade) -> Result<String> {
    Ok(Scores { title: &assignment.name, students: std::slice::from_ref(grade) }.render()?)
}
