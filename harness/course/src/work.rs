//! One team's work, from the machine's result to its score: waivers, then marks, then lateness.

use jiff::{Timestamp, ZonedDateTime};
use viva_model::result::{CheckResult, Points, Status, SubmissionResult, Verdict};

use super::clock::Window;
use super::file::{Amendment, WaivedFor};
use super::marks::{self, Mark, Ruling};
use super::{Course, Lateness};

/// The cause of a `review` that waits for a hand-in time.
pub const NO_TIME: &str = "no-hand-in-time";
/// The cause of a check that only a person failed.
const MARKED: &str = "marked";

pub struct Work<'a> {
    pub course: &'a Course,
    pub result: SubmissionResult,
    pub handed_in: Window,
    pub deadline: Option<ZonedDateTime>,
    /// All the marks that the team's members were ever given.
    pub marks: Vec<&'a Mark>,
}

pub struct Scored {
    pub result: SubmissionResult,
    pub score: Option<Points>,
    pub lateness: Lateness,
    pub due: Option<Timestamp>,
    pub remarks: Remarks,
}

#[derive(Default)]
pub struct Remarks {
    /// For the student.
    pub notes: Vec<String>,
    /// For staff: marks that conflict or are stale.
    pub flags: Vec<String>,
}

impl Work<'_> {
    pub fn score(mut self) -> Scored {
        let mut remarks = Remarks::default();
        let mut checks = std::mem::take(&mut self.result.checks);
        for check in &mut checks {
            let own = self.course.amendments.iter().filter(|one| one.check == check.verdict.id);
            if let Some(amendment) = own.max_by_key(|one| one.announced) {
                remarks.notes.extend(self.amend(check, amendment));
            }
            // No mark takes points for a rule that does not bind.
            if check.verdict.status != Status::Waived {
                remarks.flags.extend(self.apply_marks(check));
            }
        }
        self.result.checks = checks;
        self.result.add_up();
        let lateness = self.lateness(&mut remarks);
        let score = self.result.score.zip(lateness.cost()).map(|(score, cost)| score - cost);
        let due = self.deadline.map(|due| due.timestamp());
        Scored { result: self.result, score, lateness, due, remarks }
    }

    /// Gives a note for the student if the rule is waived.
    fn amend(&self, check: &mut CheckResult, amendment: &Amendment) -> Option<String> {
        if matches!(check.verdict.status, Status::Passed | Status::Waived | Status::Error) {
            return None;
        }
        let day = self.course.clock.show_day(amendment.announced);
        let Window { first, last } = self.handed_in;
        let why = match amendment.waived_for {
            WaivedFor::Everyone => "it binds nobody",
            WaivedFor::EarlierWork if last < amendment.announced => "this work came before that",
            WaivedFor::EarlierWork if first < amendment.announced => {
                let merits = check.score.map_or("what it merits".into(), |score| score.to_string());
                let question = format!(
                    "This rule was announced on {day}, and no time says whether the work came \
                     before that. If it did, it earns {}; if not, {merits}.",
                    check.max_score
                );
                ask(check, NO_TIME, question);
                return None;
            }
            WaivedFor::EarlierWork | WaivedFor::Nobody => return None,
        };
        let (id, why) = (check.verdict.id.clone(), format!("announced on {day}, and {why}."));
        let waived = Verdict::new(&id, Status::Waived, format!("This rule was {why}"));
        check.verdict = match check.verdict.status {
            Status::Failed => waived.note(&check.verdict.message),
            _ => waived,
        };
        check.score = Some(check.max_score);
        Some(format!("`{id}` is waived: the rule was {why}"))
    }

    pub fn ruling(&self, check: &str, max: Points) -> Ruling<'_> {
        marks::ruling(marks::standing(&self.marks, check), max, &self.result.submission)
    }

    /// Gives a flag for staff if the marks settle nothing.
    fn apply_marks(&self, check: &mut CheckResult) -> Option<String> {
        let ruling = self.ruling(&check.verdict.id, check.max_score);
        if let Ruling::Agreed(mark) = ruling {
            self.settle(check, mark);
        }
        let (cause, doubt) = ruling.doubt()?;
        ask(check, cause, doubt.clone());
        Some(format!("`{}`: {doubt}", check.verdict.id))
    }

    fn settle(&self, check: &mut CheckResult, mark: &Mark) {
        let points = mark.points_of(check.max_score);
        let verdict = &mut check.verdict;
        let mut did = "Marked".to_owned();
        if let Some(machine) = check.score {
            did = format!("Changed from {machine} to {points}");
            verdict.notes.insert(0, format!("viva had found: {}", verdict.message));
        }
        let day = self.course.clock.show_day(mark.when);
        let message = format!("{did} by {} on {day}. {}", mark.by, mark.comment);
        verdict.message = message.trim_end().to_owned();
        let kept = verdict.cause.take().filter(|_| verdict.status == Status::Failed);
        (verdict.blocked_by, verdict.credit, check.score) = (None, None, Some(points));
        if points == check.max_score {
            (verdict.status, verdict.hint) = (Status::Passed, None);
            verdict.failed_secrets.clear();
        } else {
            (verdict.status, verdict.cause) = (Status::Failed, kept.or(Some(MARKED.to_owned())));
        }
    }
}

/// Sends a check to a person, with the machine's finding still beside it.
pub fn ask(check: &mut CheckResult, cause: &str, question: String) {
    let verdict = &mut check.verdict;
    verdict.notes.insert(0, std::mem::replace(&mut verdict.message, question));
    (verdict.status, verdict.cause, check.score) = (Status::Review, Some(cause.to_owned()), None);
}
