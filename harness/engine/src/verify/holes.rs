//! Tests an assignment's cases: makes small wrong versions of the reference, and finds those that
//! still get full marks.

use anyhow::{Result, anyhow, bail};
use viva_assignment::checker::holes::{Examined, HoleFinder, Original, Remedy};
use viva_assignment::checker::{Checker, Work};
use viva_assignment::{Assignment, REFERENCE};
use viva_languages::edits::{self, Edit};
use viva_languages::{Language, Source};
use viva_model::dialogue::Program;
use viva_model::jobs;
use viva_model::result::Status;
use viva_model::retry::AFTER_ANY_FAILURE;
use viva_model::submission::Submission;
use viva_sandbox::Machine;

use crate::{Builder, BuiltProgram, PreparedAssignment, starters};

/// If the reference passes with this much processor time for each run, beside its start, a version
/// gets twice as much. So one that loops forever costs little.
const SHORT_CPU_SECONDS: f64 = 0.2;
/// With many cases there are fewer versions, so that grading all of them takes at most this many
/// runs. But there are always a few.
const MAX_RUNS: usize = 20_000;
const MIN_VERSIONS: usize = 4;

/// What became of the wrong versions. Those that do not build are not counted.
#[derive(Default)]
pub struct HoleReport {
    pub caught: usize,
    /// They get full marks, and no input showed that they are wrong.
    pub probably_right: usize,
    pub holes: Vec<Hole>,
    /// See [`Checker::remarks`].
    pub remarks: Vec<String>,
}

/// Wrong versions that get full marks, and the one change that catches all of them.
pub struct Hole {
    pub versions: Vec<ChangedLine>,
    /// Its `difference` is that of the first version.
    pub remedy: Remedy,
}

/// The line in which a version differs from the reference.
pub struct ChangedLine {
    /// The path within the assignment's folder.
    pub file: String,
    pub line: usize,
    pub before: String,
    pub after: String,
}

/// Returns `None` if the assignment has no cases, or no reference that can be edited. The reference
/// must earn full marks. `progress` is called after each version, with the number of versions.
pub fn find(
    assignment: &Assignment,
    machine: &Machine,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Option<HoleReport>> {
    let files = Submission::new(assignment.files_in(REFERENCE));
    let with_cpu = |seconds: f64| {
        // Without its files, the assignment has no starter that the reference could be taken for.
        let mut copy = Assignment { files: Vec::new(), ..assignment.clone() };
        copy.rubric.limits.cpu_seconds = seconds.min(assignment.rubric.limits.cpu_seconds);
        copy
    };
    let full = with_cpu(f64::MAX);
    let applies = assignment.rubric.checkers().any(|checker| checker.can_find_holes());
    let Some(programs) = starters::programs(&files, &full).ok().filter(|_| applies) else {
        return Ok(None);
    };
    let candidate = &programs.candidates[0];
    let Some(language) = Language::named(&candidate.language) else { return Ok(None) };
    let prepared = PreparedAssignment::new(assignment, machine);
    let checkers = prepared.checkers().map_err(|error| anyhow!("{error:#}"))?;
    let teacher = &Builder { assignment, machine };
    let (submission, sources) = (&files, &candidate.sources[..]);
    let work =
        Work { student: None, submission, sources, assignment: &assignment.files, shell: teacher };
    let short = |times: f64| with_cpu(language.start_seconds() + times * SHORT_CPU_SECONDS);
    for (for_reference, for_versions) in [(&short(1.0), &short(2.0)), (&full, &full)] {
        let builder = Builder { assignment: for_reference, machine };
        let Ok(program) = &builder.first_program(&files)? else { break };
        let original = Original { program, work, teacher };
        let builder = Builder { assignment: for_versions, machine };
        if let Some(search) = AFTER_ANY_FAILURE.run(|| Search::new(checkers, original, builder))? {
            let report = search.run(edits::affordable_versions(language), progress)?;
            let remarks = checkers.iter().flat_map(|checker| checker.remarks()).collect();
            return Ok(Some(HoleReport { remarks, ..report }));
        }
    }
    bail!("the reference does not earn full marks every time")
}

struct Search<'a> {
    work: Work<'a>,
    builder: Builder<'a>,
    finders: Vec<Box<dyn HoleFinder + 'a>>,
    /// The checkers that have no finder.
    others: Vec<&'a dyn Checker>,
}

impl<'a> Search<'a> {
    /// Returns `None` if the reference does not pass, with the limits that it was built with.
    fn new(
        checkers: &'a [Box<dyn Checker>],
        original: Original<'a>,
        builder: Builder<'a>,
    ) -> Result<Option<Self>> {
        let (mut finders, mut others) = (Vec::new(), Vec::new());
        for checker in checkers {
            // Checking the memory of each wrong version would take too long.
            if checker.needs().memory {
                continue;
            }
            if !checker.can_find_holes() {
                others.push(&**checker);
            } else if let Some(finder) = checker.hole_finder(original)? {
                finders.push(finder);
            } else {
                return Ok(None);
            }
        }
        let search = Search { work: original.work, builder, finders, others };
        Ok(search.passes_other_checks(&original.work, original.program)?.then_some(search))
    }

    fn run(&self, affordable: usize, progress: &(dyn Fn(usize) + Sync)) -> Result<HoleReport> {
        if !self.finders.iter().all(|finder| finder.is_repeatable()) {
            bail!("the reference does not always print the same for the same input");
        }
        let runs: usize = self.finders.iter().map(|finder| finder.runs()).sum();
        let versions = self.versions(affordable.min(MAX_RUNS / runs.max(1)).max(MIN_VERSIONS));
        let outcomes = jobs::try_map(&versions, self.builder.machine.jobs(), |(source, edit)| {
            let _share = self.builder.machine.register_submission();
            let outcome = AFTER_ANY_FAILURE.run(|| self.examine(source, edit));
            progress(versions.len());
            outcome
        })?;
        let mut report = HoleReport::default();
        for ((source, edit), outcome) in versions.iter().zip(outcomes) {
            report.add(source, edit, outcome);
        }
        // The inputs that are surely allowed come first.
        report.holes.sort_by_key(|hole| hole.remedy.is_unusual);
        Ok(report)
    }

    /// The likeliest edits of each file, in the order of the files and their lines.
    fn versions(&self, count: usize) -> Vec<(&'a Source, Edit)> {
        let mut all = Vec::new();
        for (file, source) in self.work.sources.iter().enumerate() {
            all.extend(edits::all(source).into_iter().enumerate().map(|(nth, it)| (nth, file, it)));
        }
        all.sort_by_key(|(nth, file, _)| (*nth, *file));
        all.truncate(count);
        all.sort_by_key(|(_, file, edit)| (*file, edit.line));
        all.into_iter().map(|(_, file, edit)| (&self.work.sources[file], edit)).collect()
    }

    /// Returns `None` if the version does not build.
    fn examine(&self, source: &Source, edit: &Edit) -> Result<Option<Examined>> {
        let mut files = self.work.submission.clone();
        for file in files.files.iter_mut().filter(|file| file.path == source.path) {
            file.bytes = edit.apply(source).into_bytes();
        }
        let Some((sources, version)) = self.build(&files)? else { return Ok(None) };
        let mut remedy = None;
        for finder in &self.finders {
            match finder.examine(&version)? {
                Examined::Caught => return Ok(Some(Examined::Caught)),
                Examined::FullMarks(found) => remedy = remedy.or(found),
            }
        }
        let work = Work { submission: &files, sources: &sources, ..self.work };
        let passes = self.passes_other_checks(&work, &version)?;
        Ok(Some(if passes { Examined::FullMarks(remedy) } else { Examined::Caught }))
    }

    fn build(&self, files: &Submission) -> Result<Option<(Vec<Source>, BuiltProgram)>> {
        let programs = starters::programs(files, self.builder.assignment).into_iter();
        let mut candidates = programs.flat_map(|it| it.candidates);
        let Some(candidate) = candidates.find(|it| it.main == self.work.sources[0].path) else {
            return Ok(None);
        };
        let (_, program) = self.builder.build(&candidate, files)?;
        Ok(program.map(|program| (candidate.sources, program)))
    }

    fn passes_other_checks(&self, work: &Work, program: &dyn Program) -> Result<bool> {
        let always_reviewed = self.builder.assignment.rubric.always_reviewed();
        for checker in &self.others {
            let verdicts = [checker.read(work)?, checker.run(work, program)?].concat();
            let mut decided = verdicts.iter().filter(|it| !always_reviewed.contains(&it.id));
            if decided.any(|it| !matches!(it.status, Status::Passed | Status::Waived)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl HoleReport {
    pub fn wrong_with_full_marks(&self) -> usize {
        self.holes.iter().map(|hole| hole.versions.len()).sum()
    }

    fn add(&mut self, source: &Source, edit: &Edit, outcome: Option<Examined>) {
        match outcome {
            None => {}
            Some(Examined::Caught) => self.caught += 1,
            Some(Examined::FullMarks(None)) => self.probably_right += 1,
            Some(Examined::FullMarks(Some(remedy))) => {
                let (before, after) = edit.lines(source);
                let file = format!("{REFERENCE}/{}", source.path);
                let version = ChangedLine { file, line: edit.line, before, after };
                let is_same = |hole: &&mut Hole| {
                    hole.remedy.instruction == remedy.instruction && hole.remedy.toml == remedy.toml
                };
                match self.holes.iter_mut().find(is_same) {
                    Some(hole) => hole.versions.push(version),
                    None => self.holes.push(Hole { versions: vec![version], remedy }),
                }
            }
        }
    }
}
