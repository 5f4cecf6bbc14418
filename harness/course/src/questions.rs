//! What waits for a person, with like answers put together, and the marks that answer it.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use viva_model::result::{CheckResult, Points, Status};

use super::marks::{self, DAYS_LATE, Mark};
use super::work::NO_TIME;
use super::{Grade, Lateness, Records};

/// One check that one mark may settle for several pieces of work.
#[derive(Clone, Debug)]
pub struct Question<'a> {
    /// A check's id, or `DAYS_LATE`.
    pub check: &'a str,
    /// One grade for each piece of work. The first shows the evidence.
    pub grades: Vec<&'a Grade>,
    /// Canvas marked the first one late.
    pub marked_late: bool,
}

/// The questions on these grades, check by check, so that a marker keeps one rule in mind.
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
    for grade in grades.filter(|grade| teams.insert(grade.team)) {
        let marked_late = grade.entry.as_ref().is_some_and(|entry| late.contains(entry));
        let checks = grade.result.iter().flat_map(|result| &result.checks);
        let waiting = checks.filter(|check| check.verdict.status == Status::Review);
        let mut open: Vec<_> =
            waiting.map(|check| (&*check.verdict.id, likeness(grade, check))).collect();
        if let Lateness::Unknown(why) = &grade.lateness {
            open.push((DAYS_LATE, if marked_late { grade.id.clone() } else { why.clone() }));
        }
        for (check, likeness) in open {
            let place = *places.entry((check, likeness)).or_insert(questions.len());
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

/// Equal for answers that must get the same mark: the same evidence, case and spacing aside.
fn likeness(grade: &Grade, check: &CheckResult) -> String {
    let verdict = &check.verdict;
    let digest = grade.result.as_ref().map_or("", |result| &result.submission);
    // The question is about this student, or about a paper that viva has not seen.
    if verdict.cause.as_deref() == Some(NO_TIME) || digest.is_empty() {
        return grade.id.clone();
    }
    let evidence = match verdict.exhibits.is_empty() {
        true => digest.to_owned(),
        false => serde_json::to_string(&verdict.exhibits).expect("evidence is plain data"),
    };
    // Advice to staff may quote the entry's id, which is no part of the answer.
    let quoted_id = format!("\\\"{}\\\"", grade.entry.as_deref().unwrap_or_default());
    let evidence = evidence.replace(&quoted_id, "");
    let text = format!("{} {evidence}", verdict.message).to_lowercase().replace("\\n", " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What a person says of one check.
#[derive(Clone, Debug)]
pub struct Answer {
    pub check: String,
    pub points: Points,
    pub comment: String,
    pub by: String,
    pub when: Timestamp,
}

impl Answer {
    /// The mark on this student's work as it is now. It sets no other mark aside.
    pub fn on(&self, grade: &Grade, records: &Records) -> Mark {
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
            replaces: Vec::new(),
        }
    }

    /// The mark of someone who has seen the marks that stand, and takes their place.
    pub fn instead_on(&self, grade: &Grade, records: &Records) -> Mark {
        let marks: Vec<&Mark> = grade.marks.iter().collect();
        let replaces = marks::standing(&marks, &self.check).iter().map(|mark| mark.id()).collect();
        Mark { replaces, ..self.on(grade, records) }
    }
}
