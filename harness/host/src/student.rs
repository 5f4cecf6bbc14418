//! What one student may see. Every page of a student gets its facts from here.

use std::sync::Arc;

use anyhow::{Result, bail};
use jiff::Timestamp;
use viva_app::reading;
use viva_app::term::Standing;
use viva_course::{Charge, FreeDays, Grade};
use viva_model::result::{Points, SubmissionResult};
use viva_store::{Attempt, RegradeRequest};

use crate::{Host, Offer, Place, Refusal};

/// One assignment, as it stands for one student.
pub struct StudentView {
    pub offer: Arc<Offer>,
    pub max_score: Points,
    pub standing: Standing,
    /// Those of the whole group, oldest first.
    pub attempts: Vec<Attempt>,
    /// The number of the attempt that counts.
    pub counts: Option<i64>,
    /// The numbers of the attempts that were late.
    pub late: Vec<i64>,
    /// Why nothing can be handed in, if that is so.
    pub closed: Option<String>,
    /// What a hand-in would cost now, if it would be late.
    pub late_warning: Option<String>,
    pub is_released: bool,
    /// The size of the largest group that the student may form. It is 1 if staff make the groups.
    pub max_group: usize,
}

pub struct Released {
    /// `None` while the attempt that counts is still being graded.
    pub grade: Option<Grade>,
    pub requests: Vec<RegradeRequest>,
}

impl StudentView {
    pub fn counted(&self) -> Option<&Attempt> {
        self.attempts.iter().find(|it| Some(it.number) == self.counts)
    }
}

impl Host {
    /// An assignment that has not opened is not found.
    pub fn student_view(
        &self,
        student: &str,
        assignment: &str,
        now: Timestamp,
    ) -> Result<StudentView> {
        let course = self.course();
        let index = course
            .find(assignment)
            .ok()
            .filter(|it| course.is_open(*it))
            .ok_or(Refusal::NotFound)?;
        let (planned, standings) = (&course.term.assignments[index], self.standings(&course)?);
        let (rules, max_score, _) = &standings.assignments[index];
        let standing = standings.of(index, student);
        let attempts = self.store.attempts_by(assignment, &standing.team)?;
        let mut times: Vec<_> = attempts.iter().map(|it| Some(it.arrived)).collect();
        let deadline = standing.deadline.as_ref();
        let counts = attempts.get(rules.attempt_that_counts(deadline, &times)).map(|it| it.number);
        let is_late =
            |it: &&Attempt| deadline.is_some_and(|due| rules.clock.days_late(due, it.arrived) > 0);
        let late = attempts.iter().filter(is_late).map(|it| it.number).collect();

        // Whoever still has an extension can hand in, and so must not see the hidden results.
        let is_extended = deadline.is_some_and(|own| {
            Some(own) > rules.deadline.as_ref() && rules.clock.days_late(own, now) == 0
        });
        let is_released = self.store.is_released(assignment)? && !is_extended;
        let closed = match planned
            .closes
            .filter(|closes| closes.as_second() + 60 <= now.as_second() && !is_extended)
        {
            _ if planned.class.is_some() => {
                Some("This assignment is not handed in here.".to_owned())
            }
            _ if is_released => {
                Some("The grades are released, so no more work is taken.".to_owned())
            }
            _ if course.term.dropped_on(student).is_some_and(|day| day <= now) => {
                Some("You have left the course.".to_owned())
            }
            Some(closes) => {
                Some(format!("This assignment closed on {}.", rules.clock.show(closes)))
            }
            None => None,
        };
        times.push(Some(now));
        let charge = deadline
            .map(|due| rules.charge(due, now, rules.free_days_of(student).least, *max_score));
        let cost_to_later_work = |charge: &Charge| {
            let more = charge.free_days.saturating_sub(standing.free_days_spent.least);
            standings.loses_free_days(index, student, more).map_or(String::new(), |later| {
                let later = &course.offers[later].name;
                format!(" Free late days go to the earliest deadline first, so {later} then has fewer, and loses points.")
            })
        };
        let late_warning = charge.filter(|it| it.days > 0 && !standing.is_excused).map(|charge| {
            match (rules.attempt_that_counts(deadline, &times) == attempts.len(), counts) {
                (false, _) => "The deadline has passed. A new attempt is checked, but your last one that was on time still counts.".to_owned(),
                (true, None) => format!("If you hand in now, your work is {}{}", charge.describe(), cost_to_later_work(&charge)),
                (true, Some(_)) => format!("If you hand in now, the new attempt counts, and it is {}{}", charge.describe(), cost_to_later_work(&charge)),
            }
        });
        let max_group = if rules.groups.is_empty() { planned.max_group } else { 1 };
        let offer = Arc::clone(&course.offers[index]);
        Ok(StudentView {
            offer,
            max_score: *max_score,
            standing,
            attempts,
            counts,
            late,
            closed,
            late_warning,
            is_released,
            max_group,
        })
    }

    /// The assignments that have opened, in the order of their deadlines.
    pub fn student_views(&self, student: &str) -> Result<Vec<StudentView>> {
        let course = self.course();
        let open = course.offers.iter().enumerate().filter(|(index, _)| course.is_open(*index));
        open.map(|(_, offer)| self.student_view(student, &offer.name, Timestamp::now())).collect()
    }

    /// The free late days that the student has left, and those that they began with.
    pub fn free_days(&self, student: &str) -> Result<(FreeDays, u32)> {
        let course = self.course();
        let all = course.term.free_days_of(student);
        Ok((
            self.standings(&course)?
                .free_days_left
                .get(student)
                .copied()
                .unwrap_or(FreeDays::exactly(all)),
            all,
        ))
    }

    /// An attempt is found only by its student and by their group.
    pub fn own_attempt(&self, student: &str, number: &str) -> Result<(Attempt, StudentView)> {
        let attempt = number
            .parse()
            .ok()
            .map(|it| self.store.attempt(it))
            .transpose()?
            .flatten()
            .ok_or(Refusal::NotFound)?;
        let view = self.student_view(student, &attempt.assignment, Timestamp::now())?;
        if !view.standing.team.contains(&attempt.student) {
            bail!(Refusal::NotFound);
        }
        Ok((attempt, view))
    }

    pub fn place_of(&self, attempt: &Attempt) -> Place {
        self.queue.place(attempt.number)
    }

    /// Where an attempt is in the queue, and what `viva check` shows for it with the kit.
    pub fn result_of(&self, attempt: &Attempt) -> Result<(Place, Option<SubmissionResult>)> {
        // The place comes first, because a result is stored before its attempt leaves the queue.
        let place = self.place_of(attempt);
        let result = self.store.result(attempt.number)?;
        Ok((place, result.map(|text| serde_json::from_str(&text)).transpose()?))
    }

    /// `None` until the grades are released.
    pub fn released(&self, student: &str, view: &StudentView) -> Result<Option<Released>> {
        if !view.is_released {
            return Ok(None);
        }
        let name = &view.offer.name;
        let counted = view.counted();
        let is_current = |grade: &Grade| {
            counted.is_none_or(|it| {
                grade.result.as_ref().is_some_and(|result| result.submission == it.digest)
            })
        };
        let grade = reading::grade_of(&self.session(), &self.folder.join(name), student)?
            .filter(is_current);
        let mut requests = self.store.regrade_requests()?;
        requests.retain(|it| it.assignment == *name && view.standing.team.contains(&it.student));
        Ok(Some(Released { grade, requests }))
    }
}
