//! One team's work, from the machine's result to its score: waivers, then marks, then lateness.

use jiff::ZonedDateTime;

use super::Course;
use super::clock::Window;
use super::file::{Amendment, WaivedFor};
use super::marks::{self, DAYS_LATE, Mark, Ruling};
use crate::result::{CheckResult, Points, Status, SubmissionResult, Verdict};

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

#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    pub result: SubmissionResult,
    pub score: Option<Points>,
    pub lateness: Lateness,
    pub notes: Vec<String>,
    /// Marks that conflict or are stale, for staff.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Lateness {
    /// The points that it costs.
    Costs(Points),
    /// Why a person must say.
    Unknown(String),
}

impl Default for Lateness {
    fn default() -> Lateness {
        Lateness::Costs(Points::ZERO)
    }
}

impl Work<'_> {
    pub fn score(mut self) -> Scored {
        let (mut notes, mut flags) = (Vec::new(), Vec::new());
        let mut checks = std::mem::take(&mut self.result.checks);
        for check in &mut checks {
            let amendments = self.course.amendments.iter();
            if let Some(amendment) = amendments
                .filter(|one| one.check == check.verdict.id)
                .max_by_key(|one| one.announced)
            {
                notes.extend(self.amend(check, amendment));
            }
            // No mark takes points for a rule that does not bind.
            if check.verdict.status != Status::Waived {
                flags.extend(self.apply_marks(check));
            }
        }
        self.result.checks = checks;
        self.result.add_up();
        let lateness = self.lateness(&mut notes, &mut flags);
        let score = match lateness {
            Lateness::Costs(penalty) => {
                self.result.score.map(|score| (score - penalty).max(Points::ZERO))
            }
            Lateness::Unknown(_) => None,
        };
        Scored { result: self.result, score, lateness, notes, flags }
    }

    /// Gives a note for the student if the rule is waived.
    fn amend(&self, check: &mut CheckResult, amendment: &Amendment) -> Option<String> {
        if matches!(check.verdict.status, Status::Passed | Status::Waived) {
            return None;
        }
        let day = self.course.clock.show_day(amendment.announced);
        let why = match amendment.waived_for {
            WaivedFor::Nobody => return None,
            WaivedFor::Everyone => "it binds nobody",
            WaivedFor::EarlierWork if self.handed_in.last < amendment.announced => {
                "this work came in before that"
            }
            WaivedFor::EarlierWork => {
                if self.handed_in.first < amendment.announced
                    && check.verdict.status != Status::Error
                {
                    let otherwise =
                        check.score.map_or("what it merits".to_owned(), |score| score.to_string());
                    let question = format!(
                        "This rule was announced on {day}, and no trustworthy time says whether the \
                         work came in before that. If it did, it earns {}; if not, {otherwise}.",
                        check.max_score
                    );
                    ask(check, NO_TIME, question);
                }
                return None;
            }
        };
        let message = format!("This rule was announced on {day}, and {why}.");
        check.verdict = Verdict::new(&check.verdict.id, Status::Waived, message);
        check.score = Some(check.max_score);
        Some(format!(
            "`{}` is waived: the rule was announced on {day}, and {why}.",
            check.verdict.id
        ))
    }

    fn ruling(&self, check: &str, max: Points) -> Ruling<'_> {
        marks::ruling(marks::standing(&self.marks, check), max, |digest| {
            digest == self.result.submission
        })
    }

    /// Gives a flag for staff if the marks settle nothing.
    fn apply_marks(&self, check: &mut CheckResult) -> Option<String> {
        let ruling = self.ruling(&check.verdict.id, check.max_score);
        if let Ruling::Agreed(mark) = ruling {
            settle(check, mark);
        }
        let (cause, doubt) = doubt(&ruling)?;
        ask(check, cause, doubt.clone());
        Some(format!("`{}`: {doubt}", check.verdict.id))
    }

    fn lateness(&self, notes: &mut Vec<String>, flags: &mut Vec<String>) -> Lateness {
        let Some(deadline) = &self.deadline else { return Lateness::default() };
        let clock = &self.course.clock;
        let [least, most] =
            [self.handed_in.first, self.handed_in.last].map(|time| clock.days_late(deadline, time));
        // No penalty takes more than the work can still earn.
        let earned = self.result.points_so_far() + self.result.points_pending();
        let cost = |days| {
            self.course
                .late
                .map_or(Points::ZERO, |late| late.penalty(days, self.result.max_score).min(earned))
        };
        let due = clock.show(deadline.timestamp());
        let ruling = self.ruling(DAYS_LATE, Points::ZERO);
        let days = match (&ruling, doubt(&ruling)) {
            (Ruling::Agreed(mark), _) => {
                // An extension that comes after the mark still counts.
                let days = (mark.points.as_f64() as u32).min(most);
                notes.push(
                    format!("{} counted {} late. {}", mark.by, day_count(days), mark.comment)
                        .trim_end()
                        .to_owned(),
                );
                days
            }
            (_, Some((_, doubt))) if cost(most) > Points::ZERO => {
                flags.push(format!("`{DAYS_LATE}`: {doubt}"));
                notes.push("Staff have yet to say whether this was late.".to_owned());
                return Lateness::Unknown(format!("It was due on {due}. {doubt}"));
            }
            _ if cost(least) == cost(most) => least,
            _ => {
                notes.push(
                    "No trustworthy time says whether this was late, so staff will.".to_owned(),
                );
                return Lateness::Unknown(format!(
                    "It was due on {due}, and no trustworthy time says when it came in."
                ));
            }
        };
        let penalty = cost(days);
        if days > 0 {
            let exact = self.handed_in.first == self.handed_in.last;
            let came = if exact {
                format!(", handed in on {}", clock.show(self.handed_in.first))
            } else {
                String::new()
            };
            notes.push(format!(
                "Due on {due}{came}: {} late, which costs {penalty}.",
                day_count(days)
            ));
        } else if ![&self.course.deadline, &self.course.paper_deadline].contains(&&self.deadline) {
            notes.push(format!("The deadline was extended to {due}."));
        }
        Lateness::Costs(penalty)
    }
}

/// The cause of a `review` that waits for a hand-in time.
pub const NO_TIME: &str = "no-hand-in-time";

/// The cause and the words for marks that settle nothing.
fn doubt(ruling: &Ruling) -> Option<(&'static str, String)> {
    let list =
        |marks: &[&Mark]| marks.iter().map(|mark| mark.to_string()).collect::<Vec<_>>().join("; ");
    match ruling {
        Ruling::Unmarked | Ruling::Agreed(_) => None,
        Ruling::Conflict(marks) => {
            Some(("marks-conflict", format!("The marks conflict: {}.", list(marks))))
        }
        Ruling::Stale(marks) => Some((
            "work-changed",
            format!("The submission has changed since it was marked: {}.", list(marks)),
        )),
    }
}

/// Sends a check to a person, with the machine's finding still beside it.
pub fn ask(check: &mut CheckResult, cause: &str, question: String) {
    let verdict = &mut check.verdict;
    verdict.notes.insert(0, std::mem::replace(&mut verdict.message, question));
    (verdict.status, verdict.cause, check.score) = (Status::Review, Some(cause.to_owned()), None);
}

fn settle(check: &mut CheckResult, mark: &Mark) {
    let points = mark.points_of(check.max_score);
    let verdict = &mut check.verdict;
    let did = match check.score {
        Some(machine) => format!("Changed from {machine} to {points}"),
        None => "Marked".to_owned(),
    };
    let day = mark.when.strftime("%-d %B %Y");
    let message = format!("{did} by {} on {day}. {}", mark.by, mark.comment).trim_end().to_owned();
    let found = std::mem::replace(&mut verdict.message, message);
    if check.score.is_some() {
        verdict.notes.insert(0, format!("viva had found: {found}"));
    }
    let kept = verdict.cause.take().filter(|_| verdict.status == Status::Failed);
    (verdict.blocked_by, verdict.credit, check.score) = (None, None, Some(points));
    if points == check.max_score {
        (verdict.status, verdict.hint, verdict.failed_secrets) = (Status::Passed, None, Vec::new());
    } else {
        (verdict.status, verdict.cause) = (Status::Failed, kept.or(Some(MARKED.to_owned())));
    }
}

fn day_count(days: u32) -> String {
    if days == 1 { "1 day".to_owned() } else { format!("{days} days") }
}
