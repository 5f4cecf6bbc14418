//! Leaves out the rows of a table that are not about a real student.

use super::{Row, number};
use crate::heading::{self, normalize};

/// Removes empty rows, repeated headers, totals, and Canvas's Test Student.
pub fn without_extras(header: &[String], mut rows: Vec<Row>) -> Vec<Row> {
    rows.retain(|row| row.filled() > 0 && row.cells != header && !is_sum(row));
    if let Some(index) = test_student(header, &rows) {
        rows.remove(index);
    }
    rows
}

/// Whether this is a row of totals or averages.
fn is_sum(row: &Row) -> bool {
    let mut cells = row.cells.iter().filter(|cell| !cell.is_empty());
    cells.next().is_some_and(|cell| heading::SUM.contains(&normalize(cell).as_str()))
        && cells.all(|cell| number(cell).is_some())
}

/// Canvas adds this account to a gradebook when a teacher uses "Student View". Its name may be
/// translated, but it comes last, its login is a SHA-1 digest, and it has no SIS id.
fn test_student(header: &[String], rows: &[Row]) -> Option<usize> {
    let column = |wanted: &str| header.iter().position(|heading| normalize(heading) == wanted);
    let (login, sis_id) = (column("sisloginid"), column("sisuserid"));
    column("id").and(login.or(column("section")))?;
    let names = ["student", "lastname", "firstname"].map(column);
    let has_digest = |row: &Row| {
        row.get(login).is_some_and(|it| it.len() == 40 && it.chars().all(|c| c.is_ascii_hexdigit()))
    };
    let digests = rows.iter().filter(|row| has_digest(row)).count();
    let is_test_student = |(index, row): (usize, &Row)| {
        let name = normalize(&names.iter().filter_map(|&at| row.get(at)).collect::<String>());
        let by_login = digests == 1 && index + 1 == rows.len() && has_digest(row);
        row.get(sis_id).is_none() && (heading::TEST_STUDENT.contains(&name.as_str()) || by_login)
    };
    rows.iter().enumerate().position(is_test_student)
}
