//! The term file and its assignments, as the host last read them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use viva_app::term::{self, Standings};
use viva_app::{Session, Stamp};
use viva_assignment::Assignment;
use viva_course::term::{Term, TermAssignment};
use viva_engine::{PreparedAssignment, kit};
use viva_model::submission::File;
use viva_sandbox::Machine;

use crate::{Host, Refusal, lock};

pub struct Course {
    pub term: Term,
    /// One for each of the term's assignments.
    pub offers: Vec<Arc<Offer>>,
    /// `None` if something has changed that they depend on.
    standings: Mutex<Option<Arc<Standings>>>,
    stamp: Mutex<Stamp>,
}

/// An assignment as the host offers it.
pub struct Offer {
    pub name: String,
    pub assignment: Assignment,
    source: String,
    checker: OnceLock<Result<PreparedAssignment<'static>>>,
}

impl Course {
    /// It keeps the assignments of `earlier`, except the one that is named.
    pub(crate) fn read(
        session: &Session,
        file: &Path,
        earlier: Option<(&Course, Option<&str>)>,
    ) -> Result<Course> {
        let term = Term::read(file, session.catalog)?;
        let offer = |planned: &TermAssignment| {
            let offers = earlier.iter().flat_map(|(course, except)| {
                course.offers.iter().filter(move |it| Some(&*it.name) != *except)
            });
            if let Some(kept) =
                offers.into_iter().find(|it| it.name == planned.name && it.source == planned.source)
            {
                return Ok(Arc::clone(kept));
            }
            let (name, source) = (planned.name.clone(), planned.source.clone());
            Ok(Arc::new(Offer {
                name,
                source,
                assignment: term::open(session, planned)?,
                checker: OnceLock::new(),
            }))
        };
        let offers = term.assignments.iter().map(offer).collect::<Result<_>>()?;
        Ok(Course {
            stamp: Mutex::new(Stamp::of(term.files.clone())),
            term,
            offers,
            standings: Mutex::default(),
        })
    }

    pub fn title(&self) -> &str {
        self.term.title.as_deref().unwrap_or("The course")
    }

    /// The index of an assignment, whether or not it is open.
    pub fn find(&self, name: &str) -> Result<usize, Refusal> {
        self.offers.iter().position(|it| it.name == name).ok_or(Refusal::NotFound)
    }

    pub fn is_open(&self, index: usize) -> bool {
        self.term.assignments[index].opens.is_none_or(|opens| opens <= Timestamp::now())
    }

    /// The student's name, or else their id.
    pub fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        let student = self.term.roster.as_ref().and_then(|roster| roster.with_id(id));
        student.and_then(|it| it.name.as_deref()).unwrap_or(id)
    }

    pub(crate) fn assignments(&self) -> Vec<&Assignment> {
        self.offers.iter().map(|it| &it.assignment).collect()
    }

    pub(crate) fn forget_standings(&self) {
        *lock(&self.standings) = None;
    }
}

impl Offer {
    /// Its name in the term, with its title.
    pub fn label(&self) -> String {
        self.assignment
            .rubric
            .title
            .as_ref()
            .map_or(self.name.clone(), |title| format!("{}: {title}", self.name))
    }

    /// The handout with the files that it links to, and the starter files.
    pub fn files_for_students(&self) -> Vec<File> {
        let all =
            kit::student_files(&self.assignment).into_iter().map(|file| (file.path.clone(), file));
        all.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// What students' attempts are checked with: the kit. If the kit lacks nothing, this is the
    /// assignment itself, so that the findings also serve for the grades.
    pub(crate) fn checker(&self, machine: &Machine) -> Result<&PreparedAssignment<'static>> {
        let prepare = || {
            let (whole, kit) = (&self.assignment, kit::make(&self.assignment, machine)?);
            let is_whole = !kit.rubric.withholds()
                && !whole.rubric.hides_anything()
                && !whole.rubric.needs_reference();
            let prepared = PreparedAssignment::new(if is_whole { whole } else { &kit }, machine);
            prepared.checkers().map_err(|error| anyhow!("{error:#}"))?;
            Ok(prepared.into_owned())
        };
        self.checker.get_or_init(prepare).as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// For staff: why attempts cannot be checked, if that is so.
    pub fn problem(&self) -> Option<String> {
        self.checker.get()?.as_ref().err().map(|error| format!("{error:#}"))
    }
}

impl Host {
    pub(crate) fn standings(&self, course: &Course) -> Result<Arc<Standings>> {
        let mut known = lock(&course.standings);
        if known.is_none() {
            let new = term::standings(
                &self.session(),
                &course.term,
                &course.assignments(),
                &self.folder,
                &self.store,
            )?;
            *known = Some(Arc::new(new));
        }
        Ok(Arc::clone(known.as_ref().expect("it was just set")))
    }

    /// Reads the term file again, and the assignment with this name. After a mistake in either, the
    /// course stays as it was.
    pub(crate) fn reload(&self, assignment: Option<&str>) -> Result<()> {
        let old = self.course();
        *lock(&old.stamp) = Stamp::of(old.term.files.clone());
        let new = Course::read(&self.session(), &old.term.path, Some((&old, assignment)))?;
        let _no_changes = lock(&self.admissions);
        self.standings(&new)?;
        *lock(&self.course) = Arc::new(new);
        self.updates.note_change(None);
        Ok(())
    }

    /// Call it at the start of each request.
    pub fn follow_term_file(&self) {
        if lock(&self.course().stamp).has_changed() {
            let problem = self
                .reload(None)
                .err()
                .map(|error| format!("The edited term file is not used: {error:#}"));
            (self.log)(
                problem.as_deref().unwrap_or(
                    "The term file or one of its tables has changed, and was read again.",
                ),
            );
            self.updates.set_problem(problem);
        }
    }

    /// The first student then does not wait for the reference to be built.
    pub(crate) fn prepare_open_assignments(&self) {
        let course = self.course();
        for (index, offer) in course.offers.iter().enumerate() {
            let takes_work =
                course.is_open(index) && course.term.assignments[index].class.is_none();
            if takes_work
                && !self.queue.is_closed()
                && let Err(error) = offer.checker(&self.machine)
            {
                (self.log)(&format!("Attempts at {} cannot be checked: {error:#}", offer.name));
            }
        }
    }
}
