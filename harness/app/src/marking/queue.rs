//! Says what waits for a mark, and which student a marker should see next.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use viva_course::marks::{self, DAYS_LATE, Mark};
use viva_course::{Grade, Lateness};
use viva_model::result::Status;

use super::{Marking, Row};

/// For this long, the student that a marker has opened is not given to another marker.
const VISIT: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Waiting,
    Marked,
    /// viva decided it, or there is nothing to decide.
    Settled,
    NoWork,
}

/// The students that a marker works on, and their order.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub section: Option<String>,
    pub hides_names: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub marked: usize,
    pub waiting: usize,
}

impl Filter {
    pub fn admits(&self, row: &Row) -> bool {
        self.section.as_ref().is_none_or(|section| row.sections.contains(section))
    }
}

impl Marking {
    pub(super) fn states(&self, grade: &Grade) -> Vec<State> {
        let all: Vec<&Mark> = grade.marks.iter().collect();
        let state = |check: &String| {
            let Some(result) = grade.result.as_ref().filter(|_| !grade.is_excused) else {
                return State::NoWork;
            };
            if result.check(check).is_some_and(|it| it.verdict.status == Status::Review)
                || check == DAYS_LATE && matches!(grade.lateness, Lateness::Unknown(_))
                || grade.unsettled.iter().any(|(unsettled, _)| unsettled == check)
            {
                State::Waiting
            } else if marks::active_marks(&all, check).iter().any(|mark| !mark.withdrawn) {
                State::Marked
            } else {
                State::Settled
            }
        };
        self.checks.iter().map(state).collect()
    }

    pub fn sections(&self) -> BTreeSet<&str> {
        self.rows.iter().flat_map(|row| &row.sections).map(String::as_str).collect()
    }

    /// If names are hidden, the order tells nothing about them.
    pub fn listed<'a>(
        &'a self,
        filter: &'a Filter,
    ) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let order = self.orders[usize::from(filter.hides_names)].iter().copied();
        order.filter(|&row| filter.admits(&self.rows[row]))
    }

    /// One for each of [`Marking::checks`].
    pub fn progress(&self, filter: &Filter) -> Vec<Progress> {
        let mut all = vec![Progress::default(); self.checks.len()];
        for row in self.rows.iter().filter(|row| filter.admits(row)) {
            for (progress, state) in all.iter_mut().zip(&row.states) {
                progress.marked += usize::from(*state == State::Marked);
                progress.waiting += usize::from(*state == State::Waiting);
            }
        }
        all
    }

    /// The students with work who come before and after this one.
    pub fn neighbours(&self, row: usize, filter: &Filter) -> [Option<usize>; 2] {
        let mut with_work =
            self.listed(filter).filter(|&it| it == row || self.rows[it].grade.result.is_some());
        let before = with_work.by_ref().take_while(|&it| it != row).last();
        [before, with_work.next()]
    }

    /// The first student after `row` whose check waits. It prefers one that no other marker has open.
    pub fn next_waiting(
        &self,
        marker: &str,
        check: usize,
        row: Option<usize>,
        filter: &Filter,
    ) -> Option<usize> {
        let after = self.listed(filter).skip_while(|&it| row.is_some_and(|row| it != row));
        let waits = |it: &usize| Some(*it) != row && self.rows[*it].states[check] == State::Waiting;
        let mut waiting = after.chain(self.listed(filter)).filter(waits).peekable();
        let first = waiting.peek().copied();
        waiting.find(|&it| self.other_marker(marker, check, it).is_none()).or(first)
    }

    pub fn visit(&mut self, marker: &str, check: usize, row: usize) {
        self.visits.retain(|_, (.., when)| when.elapsed() < VISIT);
        self.visits.insert(marker.to_owned(), (check, row, Instant::now()));
    }

    /// Another marker who has this check of this student open.
    pub fn other_marker(&self, marker: &str, check: usize, row: usize) -> Option<&str> {
        let is_here = |visit: &(usize, usize, Instant)| {
            (visit.0, visit.1) == (check, row) && visit.2.elapsed() < VISIT
        };
        self.visits
            .iter()
            .find(|(name, visit)| *name != marker && is_here(visit))
            .map(|(name, _)| name.as_str())
    }
}
