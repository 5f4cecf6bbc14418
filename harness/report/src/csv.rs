//! `grades.csv`: one row per student, safe to open in a spreadsheet.

use viva_course::{Grade, Grades};
use viva_model::dialogue::text::visible;
use viva_model::result::{Points, Status};

use super::bugs::Bug;
use super::figures::{GradeStatus, check_ids};

const COLUMNS: [&str; 7] = ["id", "score", "max_score", "status", "name", "causes", "notes"];

pub fn render(grades: &Grades, bugs: &[Bug]) -> String {
    let checks = check_ids(grades);
    let of_checks = checks.iter().map(|id| quoted(&format!("check:{id}")));
    let header = COLUMNS.into_iter().map(str::to_owned).chain(of_checks);
    // These come last, so that the other columns stay where earlier releases had them.
    let header: Vec<_> = header.chain(["bugs", "check_causes"].map(str::to_owned)).collect();
    let mut headings = vec![Vec::new(); grades.students.len()];
    for bug in bugs {
        bug.students.iter().for_each(|&student| headings[student].push(bug.heading.for_count(1)));
    }
    let rows = grades.students.iter().zip(headings).map(|(grade, headings)| {
        [row(grade, &checks), vec![quoted(&headings.join("; ")), quoted(&check_causes(grade))]]
            .concat()
    });
    std::iter::once(header).chain(rows).map(|cells| cells.join(",") + "\n").collect()
}

/// Lists `CHECK:CAUSE` for each group of failures that the report puts the student in.
fn check_causes(grade: &Grade) -> String {
    let verdicts = grade.result.iter().flat_map(|result| &result.checks).map(|it| &it.verdict);
    let failed = verdicts.filter(|it| it.status == Status::Failed && it.blocked_by.is_none());
    let causes = failed.map(|it| format!("{}:{}", it.id, it.cause.as_deref().unwrap_or("failed")));
    Vec::from_iter(causes).join(" ")
}

fn row(grade: &Grade, checks: &[&str]) -> Vec<String> {
    let result = grade.result.as_ref();
    let number = |points: Option<Points>| points.map(|p| p.to_string()).unwrap_or_default();
    let mut causes: Vec<_> = (result.iter().flat_map(|result| &result.checks))
        .filter(|check| check.verdict.status == Status::Failed)
        .filter_map(|check| check.verdict.cause.as_deref())
        .collect();
    causes.dedup();
    let refunds = result.iter().flat_map(|result| &result.checks).filter_map(|check| check.refund);
    let returned: Points = refunds.map(|refund| refund.returned).sum();
    let mut notes = grade.notes.clone();
    if returned > Points::ZERO {
        notes.push(format!("The rule on small mistakes added {returned} to the score."));
    }
    let mut cells = vec![
        quoted(&grade.id),
        number(grade.score),
        number(result.map(|result| result.max_score)),
        quoted(GradeStatus::of(grade).name()),
        quoted(grade.name.as_deref().unwrap_or_default()),
        quoted(&causes.join(" ")),
        quoted(&notes.join(" ")),
    ];
    cells.extend(checks.iter().map(|id| number(result.and_then(|result| result.check(id)?.score))));
    cells
}

/// Escapes text so that a spreadsheet cannot read it as a formula, and a terminal cannot read it as
/// an escape code.
pub fn text_cell(text: &str) -> String {
    let space = |c: char| c.is_whitespace() && !c.is_control();
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\t', '\r', '\n'];
    let guard = if text.trim_start_matches(space).starts_with(starts) { "'" } else { "" };
    format!("{guard}{}", visible(text))
}

/// Quotes every cell that is not empty. Otherwise, a spreadsheet that splits cells at `;` could
/// find a formula after one.
pub fn quoted(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!("\"{}\"", text_cell(text).replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text() {
        for formula in ["=1+1", "  +1", "-1", "@SUM(A1)", "＝1", "\u{a0}=1", "\t1", " \n=1"] {
            assert_eq!(text_cell(formula), format!("'{formula}"));
        }
        assert_eq!(quoted("a\";=1\x1b[2J"), r#""a"";=1\u{1b}[2J""#);
        assert_eq!(text_cell("Sam-Sample"), "Sam-Sample");
    }
}
