//! Computes a team's late penalty, or explains why a person has to decide it.

use jiff::{ToSpan, ZonedDateTime};
use viva_model::result::Points;

use super::marks::{DAYS_LATE, Mark, MarkState};
use super::work::{Remarks, TeamWork};

#[derive(Clone, Debug, PartialEq)]
pub enum Lateness {
    Costs(Points),
    /// The penalty cannot be computed. The text is the question for the marker.
    Unknown(String),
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
    pub fn lateness(&self, remarks: &mut Remarks) -> Lateness {
        let Some(deadline) = &self.deadline else { return Lateness::default() };
        let clock = &self.course.clock;
        let least = clock.days_late(deadline, self.handed_in.first);
        let most = clock.days_late(deadline, self.handed_in.last);
        let due = clock.show(deadline.timestamp());
        let mark_state = self.mark_state(DAYS_LATE, Points::ZERO);
        let days = match (&mark_state, mark_state.problem()) {
            (MarkState::Agreed(mark), _) => {
                remarks.notes.extend((!mark.comment.is_empty()).then(|| mark.comment.clone()));
                self.days_marked(mark, deadline).min(most)
            }
            (_, Some((_, problem))) if self.cost(most) > Points::ZERO => {
                remarks.flags.push(format!("`{DAYS_LATE}`: {problem}"));
                return unknown(format!("It was due on {due}. {problem}"), remarks);
            }
            _ if self.cost(least) == self.cost(most) => least,
            _ => {
                return unknown(
                    format!("It was due on {due}, and the hand-in time is unknown."),
                    remarks,
                );
            }
        };
        remarks.notes.extend(self.note(&due, days));
        Lateness::Costs(self.cost(days))
    }

    /// Returns the penalty for this many late days. It is at most what the work can still earn.
    fn cost(&self, days: u32) -> Points {
        let earned = self.result.points_so_far() + self.result.points_pending();
        let penalty = self.course.late.map(|late| late.penalty(days, self.result.max_score));
        penalty.unwrap_or_default().min(earned)
    }

    /// Returns the late days that a marker entered. They were counted from the deadline at the time
    /// of marking, so they are reduced if the deadline has been extended since.
    fn days_marked(&self, mark: &Mark, deadline: &ZonedDateTime) -> u32 {
        let (clock, days) = (&self.course.clock, mark.points.as_f64() as u32);
        let Some(then) = mark.due else { return days };
        let came = then
            .to_zoned_datetime(clock.zone.clone())
            .saturating_add(days.min(10_000).cast_signed().days());
        days.min(clock.days_late(deadline, came.timestamp()))
    }

    fn note(&self, due: &str, days: u32) -> Option<String> {
        let common = [&self.course.deadline, &self.course.paper_deadline].contains(&&self.deadline);
        let late = match days {
            0 => return (!common).then(|| format!("The deadline was extended to {due}.")),
            1 => "1 day late".to_owned(),
            _ => format!("{days} days late"),
        };
        let time = Some(self.handed_in.first).filter(|first| *first == self.handed_in.last);
        let came = time.map(|time| format!(", handed in on {}", self.course.clock.show(time)));
        let (came, cost) = (came.unwrap_or_default(), self.cost(days));
        Some(format!("Due on {due}{came}: {late}, which costs {cost}."))
    }
}

fn unknown(question: String, remarks: &mut Remarks) -> Lateness {
    remarks.notes.push("Staff have not yet decided whether this was late.".to_owned());
    Lateness::Unknown(question)
}
