//! From the results in an output folder to its grades and reports.

use anyhow::Result;

use crate::class::Output;
use crate::course::{Grade, Grades};
use crate::report;

/// Writes `grades.csv` and the class report from what the folder holds.
pub fn publish(output: &Output) -> Result<Grades> {
    let manifest = output.manifest()?;
    let mut grades = Grades { students: Vec::new(), notices: manifest.notices };
    for entry in manifest.entries {
        let result = output.result(&entry.id)?;
        let score = result.as_ref().and_then(|result| result.score);
        let (id, name) = (entry.id, entry.name);
        grades.students.push(Grade { id, name, result, score, notes: Vec::new() });
    }
    report::publish(output, &output.assignment()?, &grades)?;
    Ok(grades)
}
