//! Keeps the term's folder up to date, as `viva term` does, in the time that students leave free.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use viva_app::term::{self, TermRequest};
use viva_app::{ClassObserver, Session};
use viva_model::progress::{Cancelled, Observer};

use crate::{Host, UpdateState, lock};

/// An update begins once no attempt has been checked for this long.
const QUIET: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// After an update, the next one waits this many times as long as it took, up to a limit.
const REST_FACTOR: u32 = 10;
const MAX_REST: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Updates {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The assignments whose folders are out of date, and those that only lack repairs.
    changed: BTreeSet<String>,
    unsearched: BTreeSet<String>,
    has_all_changed: bool,
    /// Counts the updates that staff have asked for, and those of them that have ended.
    asked: u64,
    answered: u64,
    is_running: bool,
    finished: Option<Timestamp>,
    problem: Option<String>,
    term_problem: Option<String>,
}

/// An update that staff asked for gives way only to the end of the host.
struct Watch<'a> {
    host: &'a Host,
    is_asked_for: bool,
    searches: bool,
}

impl Observer for Watch<'_> {
    fn is_cancelled(&self) -> bool {
        let is_wanted_sooner = || self.searches && lock(&self.host.updates.state).is_asked_for();
        self.host.queue.is_closed()
            || !self.is_asked_for && (self.host.queue.unchecked() > 0 || is_wanted_sooner())
    }
}

impl ClassObserver for Watch<'_> {}

impl State {
    fn is_asked_for(&self) -> bool {
        self.asked > self.answered
    }

    fn is_out_of_date(&self) -> bool {
        self.has_all_changed || !self.changed.is_empty()
    }
}

impl Updates {
    /// `None` stands for every assignment.
    pub fn note_change(&self, assignment: Option<&str>) {
        let mut state = lock(&self.state);
        state.has_all_changed |= assignment.is_none();
        state.changed.extend(assignment.map(str::to_owned));
    }

    pub fn set_problem(&self, problem: Option<String>) {
        lock(&self.state).term_problem = problem;
    }

    pub fn wake(&self) {
        self.changed.notify_all();
    }

    /// Starts an update whatever the queue does, and waits for it. Returns whether it has ended.
    pub fn ask(&self, patience: Duration) -> bool {
        let mut state = lock(&self.state);
        state.asked += 1;
        let own = state.asked;
        self.wake();
        let waited = self.changed.wait_timeout_while(state, patience, |state| state.answered < own);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    pub fn describe(&self) -> UpdateState {
        let state = lock(&self.state);
        UpdateState {
            finished: state.finished,
            is_running: state.is_running || state.is_asked_for(),
            is_out_of_date: state.is_out_of_date(),
            problem: state.term_problem.clone().or(state.problem.clone()),
        }
    }
}

impl Host {
    pub(crate) fn keep_up_to_date(&self) {
        self.updates.note_change(None);
        let mut rest_until = Instant::now();
        while !self.queue.is_closed() {
            let mut state = lock(&self.updates.state);
            let is_free = Instant::now() >= rest_until && self.queue.has_been_idle(QUIET);
            let (is_asked_for, asked) = (state.is_asked_for(), state.asked);
            let updates = is_asked_for || is_free && state.is_out_of_date();
            let searches =
                !updates && is_free && !state.unsearched.is_empty() && self.queue.is_empty();
            if !updates && !searches {
                drop(self.updates.changed.wait_timeout(state, LOOK_EVERY));
                continue;
            }
            let mut names =
                std::mem::take(if searches { &mut state.unsearched } else { &mut state.changed });
            // Marks may also have come from a terminal.
            if std::mem::take(&mut state.has_all_changed) || is_asked_for {
                names.extend(self.course().offers.iter().map(|it| it.name.clone()));
            }
            state.is_running = !searches;
            drop(state);

            let start = Instant::now();
            let outcome = self.update(&names, &Watch { host: self, is_asked_for, searches });
            rest_until = Instant::now() + (start.elapsed() * REST_FACTOR).min(MAX_REST);
            let mut state = lock(&self.updates.state);
            match outcome {
                Ok(lacks_searches) => {
                    (state.finished, state.problem) = (Some(Timestamp::now()), None);
                    state
                        .unsearched
                        .extend(names.into_iter().filter(|_| !searches || lacks_searches));
                }
                Err(error) if error.is::<Cancelled>() => state.changed.extend(names),
                Err(error) => {
                    let problem = format!("The grades could not be updated: {error:#}");
                    (self.log)(&problem);
                    state.problem = Some(problem);
                    state.changed.extend(names);
                    rest_until = Instant::now() + MAX_REST;
                }
            }
            (state.is_running, state.answered) = (false, asked);
            self.updates.wake();
        }
    }

    /// Returns whether a search for repairs was cut short.
    fn update(&self, names: &BTreeSet<String>, watch: &Watch) -> Result<bool> {
        let (course, session) = (self.course(), Session::new(self.catalog, watch));
        let names: Vec<_> = names.iter().cloned().collect();
        let request = TermRequest {
            file: &course.term.path,
            out: &self.folder,
            machine: Some(&self.machine),
            searches_for_repairs: watch.searches,
            changed: Some(&names),
        };
        let graded = catch_unwind(AssertUnwindSafe(|| term::grade(&session, &request)));
        session.take_warnings().iter().for_each(|warning| (self.log)(warning));
        self.course().forget_standings();
        let graded = graded.unwrap_or_else(|_| Err(anyhow!("viva crashed, which is a bug")))?;
        Ok(graded.assignments.iter().any(|(counts, _)| counts.lacks_searches))
    }
}
