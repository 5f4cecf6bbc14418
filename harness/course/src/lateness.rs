//! Computes a student's late penalty, or explains why a person has to decide it.

use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};
use viva_model::result::Points;

use super::late_policy::Charge;
use super::marks::{DAYS_LATE, Mark, MarkState};
use super::work::{Remarks, TeamWork};

#[derive(Clone, Debug, PartialEq)]
pub enum Lateness {
    Costs(Points),
    /// The penalty cannot be computed. The text is the question for the marker.
    Unknown(String),
}

/// A number of free late days. It is a range while the lateness of some work is undecided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FreeDays {
    pub least: u32,
    pub most: u32,
}

impl FreeDays {
    pub fn exactly(days: u32) -> FreeDays {
        FreeDays { least: days, most: days }
    }
}

impl std::fmt::Display for FreeDays {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.least)?;
        if self.least == self.most { Ok(()) } else { write!(f, " to {}", self.most) }
    }
}

impl Default for Lateness {
    fn default() -> Lateness {
        Lateness::Costs(Points::ZERO)
    }
}

impl Lateness {
    pub fn cost(&self) -> Option<Points> {
        match self {
            Lateness::Costs(cost) => Some(*cost),
            Lateness::Unknown(_) => None,
        }
    }
}

impl TeamWork<'_> {
    /// The penalty, which is at most `earned`, and the free days that the student spends.
    pub fn lateness(&self, earned: Points, remarks: &mut Remarks) -> (Lateness, FreeDays) {
        let Some(deadline) = &self.deadline else { return Default::default() };
        let charge = |time, free| {
            let mut charge = self.course.charge(deadline, time, free, self.result.max_score);
            // Past the cut-off, bonus points are lost too.
            charge.cost = if charge.is_past_cut_off() { earned } else { charge.cost.min(earned) };
            charge
        };
        let mark_state = self.mark_state(DAYS_LATE, Points::ZERO);
        let (mut first, mut last) = (self.handed_in.first, self.handed_in.last);
        if let MarkState::Agreed(mark) = mark_state {
            remarks.notes.extend((!mark.comment.is_empty()).then(|| mark.comment.clone()));
            remarks.flags.extend(self.counted_from_extension(mark, deadline));
            last = last.min(self.time_marked(mark, deadline));
            first = last;
        }
        let (best, worst) =
            (charge(first, self.free_days.most), charge(last, self.free_days.least));
        let is_time_known = charge(last, self.free_days.most) == best
            || self.free_days.most == 0 && best.cost == worst.cost;
        let spent = match is_time_known {
            true => FreeDays { least: worst.free_days, most: best.free_days },
            false => FreeDays { least: 0, most: self.free_days.most },
        };
        let due = self.show_deadline(deadline);
        let why = match mark_state.problem() {
            Some((_, problem)) if worst.cost > Points::ZERO || worst.free_days > 0 => {
                remarks.flags.push(format!("`{DAYS_LATE}`: {problem}"));
                problem
            }
            _ if !is_time_known => "The hand-in time is unknown.".to_owned(),
            _ if best.cost != worst.cost => {
                "The free late days that are left depend on an earlier assignment whose lateness is \
                 undecided. Mark that one, and run `viva term` again."
                    .to_owned()
            }
            _ => {
                remarks.notes.extend(self.note(deadline, best));
                return (Lateness::Costs(best.cost), spent);
            }
        };
        remarks.notes.push("Staff have not yet decided whether this was late.".to_owned());
        (
            Lateness::Unknown(format!("It was due on {due}, and late days count from then. {why}")),
            spent,
        )
    }

    /// The end of the last late day that a marker entered. The days were counted from the deadline
    /// at the time of marking, so a later extension reduces them. An earlier deadline adds none.
    fn time_marked(&self, mark: &Mark, deadline: &ZonedDateTime) -> Timestamp {
        let zone = self.course.clock.zone.clone();
        let then = mark.due.map(|due| due.to_zoned_datetime(zone)).filter(|then| then < deadline);
        let days = (mark.points.as_f64() as i64).min(10_000);
        then.as_ref().unwrap_or(deadline).saturating_add(days.days()).timestamp()
    }

    /// A notice for a marker who may have counted from the course's deadline instead.
    fn counted_from_extension(&self, mark: &Mark, deadline: &ZonedDateTime) -> Option<String> {
        let counts_from_it = mark.due.is_none_or(|due| due == deadline.timestamp());
        (self.is_extended() && counts_from_it && mark.points > Points::ZERO).then(|| {
            format!(
                "`{DAYS_LATE}`: the {} that {} entered counts from {}. If it was counted from the \
                 course's deadline, mark it again.",
                mark.points,
                mark.by,
                self.show_deadline(deadline)
            )
        })
    }

    fn is_extended(&self) -> bool {
        ![&self.course.deadline, &self.course.paper_deadline].contains(&&self.deadline)
    }

    fn show_deadline(&self, deadline: &ZonedDateTime) -> String {
        let due = self.course.clock.show(deadline.timestamp());
        if self.is_extended() { format!("{due} (extended)") } else { due }
    }

    fn note(&self, deadline: &ZonedDateTime, charge: Charge) -> Option<String> {
        let show = |time| self.course.clock.show(time);
        if charge.days == 0 {
            let due = show(deadline.timestamp());
            return self.is_extended().then(|| format!("The deadline was extended to {due}."));
        }
        let time = Some(self.handed_in.first).filter(|first| *first == self.handed_in.last);
        let came = time.map(|time| format!(", handed in on {}", show(time))).unwrap_or_default();
        Some(format!("Due on {}{came}: {}", self.show_deadline(deadline), charge.describe()))
    }
}
