//! Lists the checks that need review, groups identical answers, and turns a marker's decision into
//! marks.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use viva_model::result::{CheckResult, Points, Status};

use super::marks::{self, DAYS_LATE, Mark};
use super::work::NO_TIME;
use super::{Grade, Lateness, Records};

/// A check that needs review, with all the submissions that one decision applies to.
#[derive(Clone, Debug)]
pub struct Question<'a> {
    /// A check's id, or `DAYS_LATE`.
    pub check: &'a str,
    /// One grade for each submission. The marker is shown the evidence of the first.
    pub grades: Vec<&'a Grade>,
    /// Whether Canvas marked the first submission as late.
    pub marked_late: bool,
}

/// Lists the questions on these grades. They are sorted by check, so that a marker can work on one
/// rule at a time.
pub fn questions<'a>(
    grades: impl Iterator<Item = &'a Grade>,
    records: &Records,
) -> Vec<Question<'a>> {
    let (mut questions, mut places, mut teams) = (Vec::new(), HashMap::new(), HashSet::new());
    let late = records
        .entries
        .iter()
        .filter(|entry| entry.origin.as_ref().is_some_and(|origin| origin.late));
    let late: HashSet<&String> = late.map(|entry| &entry.id).collect();
    for grade in grades.filter(|grade| !grade.is_excused && teams.insert(grade.team)) {
        let marked_late = grade.entry.as_ref().is_some_and(|entry| late.contains(entry));
        let checks = grade.result.iter().flat_map(|result| &result.checks);
        let waiting = checks.filter(|check| check.verdict.status == Status::Review);
        let mut open: Vec<_> =
            waiting.map(|check| (&*check.verdict.id, grouping_key(grade, check))).collect();
        if let Lateness::Unknown(why) = &grade.lateness {
            open.push((DAYS_LATE, if marked_late { grade.id.clone() } else { why.clone() }));
        }
        open.extend(grade.unsettled.iter().map(|(check, _)| (*check, grade.id.clone())));
        for (check, grouping_key) in open {
            let place = *places.entry((check, grouping_key)).or_insert(questions.len());
            if place == questions.len() {
                questions.push(Question { check, grades: Vec::new(), marked_late });
            }
            questions[place].grades.push(grade);
        }
    }
    let rules = &records.assignment.rubric.checks;
    let order = |check: &str| (check == DAYS_LATE, rules.iter().position(|rule| rule.id == check));
    questions.sort_by_key(|question| order(question.check));
    questions
}

/// Returns a key that is equal for answers that must get the same mark. Those are answers with the
/// same evidence, ignoring letter case and spacing, or with the same open wording.
pub fn grouping_key(grade: &Grade, check: &CheckResult) -> String {
    let verdict = &check.verdict;
    let digest = grade.result.as_ref().map_or("", |result| &result.submission);
    // A question about a hand-in time, or about work on paper, applies to only one student.
    if verdict.cause.as_deref() == Some(NO_TIME) || digest.is_empty() {
        return grade.id.clone();
    }
    if let Some(wording) = &verdict.wording {
        return wording.to_lowercase();
    }
    let evidence = match verdict.exhibits.is_empty() {
        true => digest.to_owned(),
        false => serde_json::to_string(&verdict.exhibits).expect("evidence is plain data"),
    };
    // Advice to staff may quote the entry's id, which is not part of the answer.
    let quoted_id = format!("\\\"{}\\\"", grade.entry.as_deref().unwrap_or_default());
    let evidence = evidence.replace(&quoted_id, "");
    let text = format!("{} {evidence}", verdict.message)
        .to_lowercase()
        .replace("\\n", " ")
        .replace("\\r", " ")
        .replace("\\t", " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A marker's decision on one check.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub check: String,
    pub points: Points,
    pub comment: String,
    pub by: String,
    pub when: Timestamp,
}

impl Answer {
    /// Makes a mark on the student's current submission. It replaces no other mark.
    pub fn to_mark(&self, grade: &Grade, records: &Records) -> Mark {
        let rule = records.assignment.rubric.checks.iter().find(|rule| rule.id == self.check);
        Mark {
            format: marks::FORMAT,
            student: grade.id.clone(),
            check: self.check.clone(),
            points: self.points,
            out_of: rule.map_or(Points::ZERO, |rule| rule.points),
            comment: self.comment.clone(),
            by: self.by.clone(),
            when: self.when,
            submission: grade
                .result
                .as_ref()
                .map(|result| result.submission.clone())
                .unwrap_or_default(),
            due: grade.due.filter(|_| self.check == DAYS_LATE),
            ..Mark::default()
        }
    }

    /// Makes a mark that replaces the active marks on the check. Use it when the marker has seen
    /// them.
    pub fn to_replacing_mark(&self, grade: &Grade, records: &Records) -> Mark {
        let marks: Vec<&Mark> = grade.marks.iter().collect();
        let replaces =
            marks::active_marks(&marks, &self.check).iter().map(|mark| mark.id()).collect();
        Mark { replaces, ..self.to_mark(grade, records) }
    }
}
