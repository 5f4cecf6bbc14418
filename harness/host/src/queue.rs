//! The attempts that wait to be checked, in an order that is fair among students.
//!
//! A student's newest attempt takes the place of their older one, which goes behind everyone's
//! newest. A student has one attempt checked at a time. Searches for repairs run only while no
//! attempt waits.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use viva_store::Attempt;

use crate::lock;

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub number: i64,
    pub student: String,
    pub assignment: String,
    pub kind: Kind,
}

/// In the order in which they are served.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Newest,
    Older,
    /// It has a result, and staff want it checked again.
    Again,
    Search,
}

/// Where an attempt is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// Counted from 1.
    Waiting(usize),
    Running,
    /// It has its verdicts, and the search for a repair runs or is about to.
    Searching,
    Done,
}

#[derive(Default)]
struct State {
    /// Sorted by kind. The next job is first.
    waiting: Vec<Job>,
    running: Vec<Job>,
    max_searches: usize,
    last_check: Option<Instant>,
    is_closed: bool,
}

impl Job {
    pub fn of(attempt: &Attempt, kind: Kind) -> Job {
        Job {
            number: attempt.number,
            student: attempt.student.clone(),
            assignment: attempt.assignment.clone(),
            kind,
        }
    }

    fn is_check(&self) -> bool {
        self.kind != Kind::Search
    }

    fn is_replaced_by(&self, other: &Job) -> bool {
        (&self.student, &self.assignment) == (&other.student, &other.assignment)
            && self.number < other.number
    }
}

impl State {
    fn add(&mut self, job: Job) {
        if !job.is_check() && self.waiting.iter().any(|newer| job.is_replaced_by(newer)) {
            return;
        }
        self.waiting
            .retain(|it| it.is_check() || it.number != job.number && !it.is_replaced_by(&job));
        if job.is_check() && self.waiting.iter().any(|it| it.number == job.number) {
            return;
        }
        let replaced =
            self.waiting.iter_mut().find(|it| it.kind == Kind::Newest && it.is_replaced_by(&job));
        let job = match replaced.filter(|_| job.kind == Kind::Newest) {
            Some(replaced) => Job { kind: Kind::Older, ..std::mem::replace(replaced, job) },
            None => job,
        };
        // The latest search comes first, because its student is likeliest to be still looking.
        let place = self.waiting.partition_point(|it| it.kind <= job.kind && it.is_check());
        self.waiting.insert(place, job);
    }

    fn take(&mut self) -> Option<Job> {
        let may_search = self.unchecked() == 0 && self.running.len() < self.max_searches;
        let is_busy =
            |student: &str| self.running.iter().any(|it| it.is_check() && it.student == student);
        let may_start =
            |it: &Job| if it.is_check() { !is_busy(it.student.as_str()) } else { may_search };
        let next = self.waiting.iter().position(may_start)?;
        let job = self.waiting.remove(next);
        // The student's other attempts go behind those of everyone else.
        self.waiting.sort_by_key(|it| (it.kind, it.is_check() && it.student == job.student));
        self.running.push(job.clone());
        Some(job)
    }

    fn unchecked(&self) -> usize {
        self.waiting.partition_point(Job::is_check)
            + self.running.iter().filter(|it| it.is_check()).count()
    }
}

impl Queue {
    pub fn new(max_searches: usize) -> Queue {
        Queue {
            state: Mutex::new(State { max_searches, ..State::default() }),
            changed: Condvar::new(),
        }
    }

    pub fn add(&self, job: Job) {
        lock(&self.state).add(job);
        self.changed.notify_all();
    }

    /// Waits for a job. `None` once the queue is closed.
    pub fn take(&self) -> Option<Job> {
        let mut state = lock(&self.state);
        while !state.is_closed {
            if let Some(job) = state.take() {
                return Some(job);
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// `next` is what the attempt still needs.
    pub fn finish(&self, job: &Job, next: Option<Kind>) {
        let mut state = lock(&self.state);
        if let Some(at) = state.running.iter().position(|it| it == job) {
            state.running.swap_remove(at);
        }
        if job.is_check() {
            state.last_check = Some(Instant::now());
        }
        next.into_iter().for_each(|kind| state.add(Job { kind, ..job.clone() }));
        self.changed.notify_all();
    }

    pub fn close(&self) {
        lock(&self.state).is_closed = true;
        self.changed.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.state).is_closed
    }

    /// The number of attempts that wait for their verdicts or are being checked.
    pub fn unchecked(&self) -> usize {
        lock(&self.state).unchecked()
    }

    pub fn waiting_of(&self, student: &str) -> usize {
        lock(&self.state)
            .waiting
            .iter()
            .filter(|it| it.kind <= Kind::Older && it.student == student)
            .count()
    }

    /// Whether no attempt has been checked for this long.
    pub fn has_been_idle(&self, time: Duration) -> bool {
        let state = lock(&self.state);
        state.unchecked() == 0 && state.last_check.is_none_or(|last| last.elapsed() >= time)
    }

    pub fn is_empty(&self) -> bool {
        let state = lock(&self.state);
        state.waiting.is_empty() && state.running.is_empty()
    }

    pub fn place(&self, number: i64) -> Place {
        let state = lock(&self.state);
        let waiting = state.waiting.iter().zip(1..).find(|(it, _)| it.number == number);
        match (waiting, state.running.iter().find(|it| it.number == number)) {
            (Some((job, place)), _) if job.is_check() => Place::Waiting(place),
            (_, Some(job)) if job.is_check() => Place::Running,
            _ if state.unchecked() > 0 => Place::Done,
            (_, Some(_)) | (Some((_, 1)), _) => Place::Searching,
            _ => Place::Done,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn job(number: i64, student: u8, assignment: u8, kind: Kind) -> Job {
        Job { number, student: student.to_string(), assignment: assignment.to_string(), kind }
    }

    fn served(state: &mut State) -> Vec<Job> {
        std::iter::from_fn(|| state.take().inspect(|_| state.running.clear())).collect()
    }

    #[test]
    fn a_newer_attempt_takes_the_place_of_an_older_one_and_searches_come_last() {
        let mut state = State { max_searches: 1, ..State::default() };
        state.add(job(1, 9, 0, Kind::Search));
        for (number, student) in [(2, 0), (3, 1), (4, 0), (5, 2), (6, 0)] {
            state.add(job(number, student, 0, Kind::Newest));
        }
        let numbers: Vec<_> = served(&mut state).iter().map(|it| it.number).collect();
        assert_eq!(numbers, [6, 3, 5, 2, 4, 1]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_attempt_is_served_once_and_everyone_has_a_turn_before_anyone_has_two(
            arrivals in prop::collection::vec((0..5u8, 0..3u8), 0..40)
        ) {
            let mut state = State::default();
            for (number, &(student, assignment)) in (0..).zip(&arrivals) {
                state.add(job(number, student, assignment, Kind::Newest));
            }
            let served = served(&mut state);
            let mut numbers: Vec<_> = served.iter().map(|it| it.number).collect();
            numbers.sort_unstable();
            prop_assert_eq!(numbers, (0..arrivals.len() as i64).collect::<Vec<_>>());
            let students: std::collections::BTreeSet<_> = served.iter().map(|it| &it.student).collect();
            prop_assert_eq!(&served[..students.len()].iter().map(|it| &it.student).collect::<std::collections::BTreeSet<_>>(), &students);
        }
    }
}
