//! The front page of the class report.

use std::collections::HashMap;

use askama::Template;
use viva_assignment::{Assignment, Rubric};
use viva_course::{Grade, Grades};
use viva_model::result::{CheckResult, Points};

use super::bugs::BugSection;
use super::causes::{self, Group};
use super::pairs::Listed;
use super::student::Finding;
use super::{Link, label, prose, title};
use crate::bugs::Bug;
use crate::figures::{GradeStatus, ScoreStatistics, check_ids, counted};

/// The maximum number of intervals in the chart of scores.
const MAX_INTERVALS: f64 = 12.0;
/// The parts of a check's bar, as [`CheckResult::shown_status`] names them.
const STATUSES: [&str; 7] = ["passed", "waived", "review", "error", "blocked", "partial", "failed"];

#[derive(Template)]
#[template(path = "overview.html")]
pub struct Overview<'a> {
    title: &'a str,
    rubric: &'a Rubric,
    grades: &'a Grades,
    similar: Listed,
    figures: ScoreStatistics,
    rates: Vec<Rate<'a>>,
    bugs: BugSection<'a>,
    groups: Vec<Group<'a>>,
    /// Maps each student's id to the tags of the groups that they are in.
    memberships: HashMap<&'a str, String>,
}

/// One bar of the distribution.
struct Bar {
    from: Points,
    count: usize,
    /// The height, as a percentage of the tallest bar.
    percent: usize,
}

/// The number of students with each status on one check.
struct Rate<'a> {
    id: &'a str,
    counts: Vec<(&'static str, usize)>,
}

impl<'a> Overview<'a> {
    pub fn of(
        assignment: &'a Assignment,
        grades: &'a Grades,
        bugs: &'a [Bug],
        similar: Listed,
    ) -> Self {
        let groups = causes::groups(grades);
        let mut memberships = HashMap::<_, String>::new();
        for (group, number) in groups.iter().zip(1..) {
            for (grade, _) in &group.members {
                *memberships.entry(grade.id.as_str()).or_default() += &format!(" cause-{number}");
            }
        }
        let bugs = BugSection::of(grades, bugs);
        for (bug, number) in bugs.shared.iter().zip(1..) {
            for grade in bugs.members(bug) {
                *memberships.entry(grade.id.as_str()).or_default() += &format!(" bug-{number}");
            }
        }
        let rates = check_ids(grades).into_iter().map(|id| Rate::of(id, grades)).collect();
        let figures = ScoreStatistics::of(grades);
        let (title, rubric) = (title(assignment), &assignment.rubric);
        Overview { title, rubric, grades, similar, figures, rates, bugs, groups, memberships }
    }

    /// Counts the students who have no grade, for each reason.
    fn ungraded(&self) -> impl Iterator<Item = (GradeStatus, &'static str, usize)> {
        let reasons = [
            (GradeStatus::Review, "waiting for a person"),
            (GradeStatus::Error, "could not be graded"),
            (GradeStatus::Missing, "handed in nothing"),
        ];
        reasons.into_iter().filter_map(|(grade_status, words)| {
            let students = self.grades.students.iter();
            let count = students.filter(|grade| GradeStatus::of(grade) == grade_status).count();
            (count > 0).then_some((grade_status, words, count))
        })
    }

    /// Returns the tags by which the table's menu can filter a student.
    fn tags(&self, grade: &Grade) -> String {
        let groups = self.memberships.get(grade.id.as_str()).map_or("", String::as_str);
        format!("{}{groups}", GradeStatus::of(grade).name())
    }

    fn cells<'g>(&self, grade: &'g Grade) -> impl Iterator<Item = Option<&'g CheckResult>> {
        self.rates.iter().map(|rate| grade.result.as_ref()?.check(rate.id))
    }
}

/// Each bar counts the scores from its own label up to the next bar's label.
fn bars(figures: &ScoreStatistics) -> Vec<Bar> {
    let most = figures.scores.last().copied().unwrap_or_default().max(figures.max_score).as_f64();
    let steps = (0..7).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let step = steps.into_iter().find(|step| most / step <= MAX_INTERVALS).unwrap_or(most);
    let mut counts = vec![0; (most / step) as usize + 1];
    for score in &figures.scores {
        counts[(score.as_f64() / step) as usize] += 1;
    }
    let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
    let bar = |(count, at): (usize, u8)| Bar {
        from: Points::new(f64::from(at) * step),
        count,
        percent: 100 * count / tallest,
    };
    counts.into_iter().zip(0..).map(bar).collect()
}

impl<'a> Rate<'a> {
    fn of(id: &'a str, grades: &Grades) -> Self {
        let checks = grades.students.iter().filter_map(|grade| grade.result.as_ref()?.check(id));
        let statuses: Vec<_> = checks.map(|check| check.shown_status()).collect();
        let count = |status| (status, statuses.iter().filter(|&&it| it == status).count());
        Rate { id, counts: STATUSES.into_iter().map(count).filter(|&(_, n)| n > 0).collect() }
    }

    /// The percentage of students who passed, not counting waived or pending checks. It is rounded
    /// down, so that 100% means everyone.
    fn percent(&self) -> Option<usize> {
        let count = |wanted| self.counts.iter().find(|it| it.0 == wanted).map_or(0, |it| it.1);
        let passed = count("passed");
        (100 * passed).checked_div(passed + count("partial") + count("failed") + count("blocked"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_score_falls_in_a_bar_with_a_round_label() {
        let filled = |max: f64, scores: &[f64]| {
            let scores = scores.iter().copied().map(Points::new).collect();
            let bars = bars(&ScoreStatistics { scores, max_score: Points::new(max), in_review: 0 });
            let filled = bars.iter().filter(|bar| bar.count > 0);
            filled.map(|bar| (bar.from.as_f64(), bar.count)).collect::<Vec<_>>()
        };
        assert_eq!(filled(10.0, &[0.0, 9.0, 9.5, 10.0]), [(0.0, 1), (9.0, 2), (10.0, 1)]);
        assert_eq!(filled(100.0, &[59.0, 100.0, 104.0]), [(50.0, 1), (100.0, 2)]);
        assert_eq!(filled(0.0, &[0.0]), [(0.0, 1)]);
    }
}
