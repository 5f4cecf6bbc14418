//! Results and grades, for people and for other systems. Nothing here decides anything.

pub mod csv;
pub mod feedback;
pub mod figures;
pub mod html;
pub mod terminal;

use anyhow::Result;

use crate::assignment::Assignment;
use crate::class::Output;
use crate::course::Grades;

/// Writes `grades.csv` and the class report.
pub fn publish(output: &Output, assignment: &Assignment, grades: &Grades) -> Result<()> {
    output.write("grades.csv", csv::render(grades).as_bytes())?;
    html::publish(output, assignment, grades)
}
