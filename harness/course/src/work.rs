//! Computes one team's score from its result. It applies waivers, then marks, then bonus
//! points and deductions, then the late penalty.

use jiff::ZonedDateTime;
use viva_model::result::{CheckResult, MARKED, Points, Status, SubmissionResult, Verdict};

use super::clock::TimeRange;
use super::file::{Amendment, WaivedFor};
use super::marks::{self, Mark, MarkState};
use super::{Comment, Course, FreeDays, Lateness, SharedItems};

/// The cause of a `review` verdict on a check that cannot be decided without the hand-in time.
pub const NO_TIME: &str = "no-hand-in-time";

pub struct TeamWork<'a> {
    pub course: &'a Course,
    pub result: SubmissionResult,
    pub handed_in: TimeRange,
    pub deadline: Option<ZonedDateTime>,
    /// All the marks that the team's members were ever given.
    pub marks: Vec<&'a Mark>,
    pub items: &'a SharedItems,
    /// The free late days of the member who is being scored.
    pub free_days: FreeDays,
}

pub struct ScoredWork {
    pub result: SubmissionResult,
    pub score: Option<Points>,
    pub lateness: Lateness,
    pub free_days: FreeDays,
    pub comments: Vec<Comment>,
    pub remarks: Remarks,
}

#[derive(Default)]
pub struct Remarks {
    /// Notes for the student.
    pub notes: Vec<String>,
    /// Notices for staff about marks that conflict or are out of date.
    pub flags: Vec<String>,
    /// See [`super::Grade::unsettled`].
    pub unsettled: Vec<(&'static str, String)>,
}

impl TeamWork<'_> {
    pub fn score(mut self) -> ScoredWork {
        let mut remarks = Remarks::default();
        let mut waived_loss = Points::ZERO;
        let mut checks = std::mem::take(&mut self.result.checks);
        for check in &mut checks {
            let loss = check.refund.map_or(Points::ZERO, |it| it.lost - it.returned);
            let own = self.course.amendments.iter().filter(|one| one.check == check.verdict.id);
            if let Some(amendment) = own.max_by_key(|one| one.announced) {
                remarks.notes.extend(self.amend(check, amendment));
            }
            // A mark cannot take points away for a rule that is waived.
            if check.verdict.status == Status::Waived {
                waived_loss = waived_loss + loss;
            } else {
                remarks.flags.extend(self.apply_marks(check));
            }
        }
        self.result.checks = checks;
        // If a waived check bore the loss that `max_loss` leaves, the other repaired checks do now.
        self.result.limit_loss(self.result.loss_after_refunds() + waived_loss);
        let adjustment = self.adjustment(&mut remarks);
        let adjusted = |points: Points| (points + adjustment.unwrap_or_default()).max(Points::ZERO);
        let at_best = self.result.checks.iter().map(|it| it.score.unwrap_or(it.worth())).sum();
        let (lateness, free_days) = self.lateness(adjusted(at_best), &mut remarks);
        let score = adjustment.and(self.result.score).zip(lateness.cost());
        let score = score.map(|(score, cost)| adjusted(score) - cost);
        let comments = self.comments();
        ScoredWork { result: self.result, score, lateness, free_days, comments, remarks }
    }

    /// Applies an amendment to a check. Returns a note for the student if the rule is waived.
    fn amend(&self, check: &mut CheckResult, amendment: &Amendment) -> Option<String> {
        if matches!(check.verdict.status, Status::Passed | Status::Waived | Status::Error) {
            return None;
        }
        let day = self.course.clock.show_day(amendment.announced);
        let TimeRange { first, last } = self.handed_in;
        let why = match amendment.waived_for {
            WaivedFor::Everyone => "it is waived for everyone",
            WaivedFor::EarlierWork if last < amendment.announced => {
                "this work was handed in before then"
            }
            WaivedFor::EarlierWork if first < amendment.announced => {
                let otherwise = check
                    .score
                    .map_or("the points that the marker gives".into(), |score| score.to_string());
                let question = format!(
                    "This rule was announced on {day}, and it is not known whether the work was \
                     handed in before then. If it was, it earns {}; if not, {otherwise}.",
                    check.worth()
                );
                send_to_review(check, NO_TIME, question);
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
        (check.score, check.refund, check.repair_hint) = (Some(check.worth()), None, None);
        Some(format!("`{id}` is waived: the rule was {why}"))
    }

    pub fn mark_state(&self, check: &str, max: Points) -> MarkState<'_> {
        let points = |mark: &Mark| mark.points_of(max, self.items);
        marks::mark_state(marks::active_marks(&self.marks, check), points, &self.result.submission)
    }

    /// Applies the marks on a check. Returns a notice for staff if they conflict or are out of
    /// date.
    fn apply_marks(&self, check: &mut CheckResult) -> Option<String> {
        let mark_state = self.mark_state(&check.verdict.id, check.worth());
        if let MarkState::Agreed(mark) = mark_state {
            self.apply_mark(check, mark);
        }
        let (cause, problem) = mark_state.problem()?;
        send_to_review(check, cause, problem.clone());
        Some(format!("`{}`: {problem}", check.verdict.id))
    }

    fn apply_mark(&self, check: &mut CheckResult, mark: &Mark) {
        let worth = check.worth();
        let points = mark.points_of(worth, self.items);
        check.items = self.items.given_in(mark);
        let verdict = &mut check.verdict;
        let mut action = "Marked".to_owned();
        if let Some(automatic) = check.score {
            if automatic != points {
                action = format!("Changed from {automatic} to {points}");
            }
            verdict.notes.insert(0, format!("viva had found: {}", verdict.message));
        }
        let day = self.course.clock.show_day(mark.when);
        let message = format!("{action} by {} on {day}. {}", mark.by, mark.comment);
        verdict.message = message.trim_end().to_owned();
        let kept = verdict.cause.take().filter(|_| verdict.status == Status::Failed);
        (verdict.blocked_by, verdict.credit, check.score) = (None, None, Some(points));
        check.refund = None;
        if points == worth {
            (verdict.status, verdict.hint, check.repair_hint) = (Status::Passed, None, None);
            verdict.failed_secrets.clear();
            verdict.pattern = None;
        } else {
            (verdict.status, verdict.cause) = (Status::Failed, kept.or(Some(MARKED.to_owned())));
        }
    }
}

/// Sends a check to review. viva's own message is kept as a note.
pub fn send_to_review(check: &mut CheckResult, cause: &str, question: String) {
    let verdict = &mut check.verdict;
    verdict.notes.insert(0, std::mem::replace(&mut verdict.message, question));
    (verdict.status, verdict.cause, check.score) = (Status::Review, Some(cause.to_owned()), None);
    check.refund = None;
}
