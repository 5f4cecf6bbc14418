//! Keeps the term's folder up to date, as `viva term` does, in the time that students leave free.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use viva_app::term::{self, Searches, TermRequest};
use viva_app::{ClassObserver, Session};
use viva_model::progress::{Cancelled, Observer};

use crate::{Host, lock};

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
    /// The assignments whose folders lack work, those that only lack marks, and those that only
    /// lack repairs.
    changed: BTreeSet<String>,
    marked: BTreeSet<String>,
    unsearched: BTreeSet<String>,
    has_all_changed: bool,
    /// What `changed` held when the running update began.
    being_graded: BTreeSet<String>,
    /// Counts the updates that staff have asked for, and those of them that have ended.
    asked: u64,
    answered: u64,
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
        self.has_all_changed || !self.changed.is_empty() || !self.marked.is_empty()
    }
}

impl Updates {
    /// `None` stands for every assignment.
    pub fn note_change(&self, assignment: Option<&str>) {
        let mut state = lock(&self.state);
        state.has_all_changed |= assignment.is_none();
        state.changed.extend(assignment.map(str::to_owned));
    }

    pub fn note_mark(&self, assignment: &str) {
        lock(&self.state).marked.insert(assignment.to_owned());
    }

    pub fn lacks_work(&self, assignment: &str) -> bool {
        let state = lock(&self.state);
        state.has_all_changed
            || [&state.changed, &state.being_graded].iter().any(|it| it.contains(assignment))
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

    pub fn problem(&self) -> Option<String> {
        let state = lock(&self.state);
        state.term_problem.clone().or(state.problem.clone())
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
            let names = if searches {
                std::mem::take(&mut state.unsearched)
            } else {
                state.being_graded = std::mem::take(&mut state.changed);
                if std::mem::take(&mut state.has_all_changed) {
                    state
                        .being_graded
                        .extend(self.course().offers.iter().map(|it| it.name.clone()));
                }
                &std::mem::take(&mut state.marked) | &state.being_graded
            };
            drop(state);

            let start = Instant::now();
            let outcome = self.update(&names, &Watch { host: self, is_asked_for, searches });
            rest_until = Instant::now() + (start.elapsed() * REST_FACTOR).min(MAX_REST);
            let mut state = lock(&self.updates.state);
            match outcome {
                Ok(lacks_searches) => {
                    state.problem = None;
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
            state.being_graded.clear();
            state.answered = asked;
            self.updates.wake();
        }
    }

    /// Returns whether a search for repairs was cut short.
    fn update(&self, names: &BTreeSet<String>, watch: &Watch) -> Result<bool> {
        let (course, session) = (self.course(), Session::new(self.catalog, watch));
        let names: Vec<_> = names.iter().cloned().collect();
        let request = TermRequest {
            out: &self.folder,
            machine: Some(&self.machine),
            searches: if watch.searches { Searches::All } else { Searches::ForScores },
            changed: Some(&names),
        };
        let grade = || term::grade_as_read(&session, &course.term, &course.assignments(), &request);
        let graded = catch_unwind(AssertUnwindSafe(grade));
        session.take_warnings().iter().for_each(|warning| (self.log)(warning));
        self.course().forget_standings();
        let (_, graded) =
            graded.unwrap_or_else(|_| Err(anyhow!("viva crashed, which is a bug")))?;
        Ok(graded.iter().any(|it| it.counts.lacks_searches))
    }
}
