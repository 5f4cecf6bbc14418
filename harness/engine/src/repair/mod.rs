//! Searches for a few small edits that make a failing program pass.
//!
//! `search` tries the fixes of `viva_languages::edits::fixes` on a sample of runs, through the fast
//! `versions`. Nothing that it finds is reported until `confirming` has graded it like a submission.

mod compiling;
mod confirming;
mod frontier;
mod probe_set;
mod script;
mod search;
mod source_program;
pub mod versions;

use anyhow::{Result, anyhow};
use confirming::{Confirmer, MIN_RUNS};
use probe_set::ProbeSet;
use search::{Outcome, Search};
pub use source_program::SourceProgram;
use versions::Effort;
use viva_assignment::checker::Work;
use viva_languages::Language;
use viva_languages::edits::fixes::Material;
use viva_model::progress::{Cancelled, Observer};
use viva_model::result::{Audience, Findings, ProgramFindings, RepairSearch, Status};
use viva_model::submission::Submission;

use crate::{Grader, starters};

/// How the search tries its candidates. Both ways can find the same repairs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Method {
    /// In one process that holds many of them, if the language and the assignment allow it.
    #[default]
    Together,
    /// Each is built and run like a submission, with no limit on the effort. The benchmark compares
    /// with this.
    Separately,
}

/// The search for one program.
struct Repairer<'a> {
    grader: &'a Grader<'a>,
    program: &'a SourceProgram,
    work: Work<'a>,
    method: Method,
    observer: &'a dyn Observer,
    candidates: usize,
}

impl Grader<'_> {
    /// Fills in `repair_search` for the failing programs in `findings`, which [`Grader::grade`]
    /// gave for this submission. A program that passes costs nothing. If viva or the machine fails,
    /// the field stays empty, and the verdicts stand.
    pub fn search_for_repairs(
        &self,
        student: Option<&str>,
        handed_in: &Submission,
        findings: &mut Findings,
        method: Method,
        observer: &dyn Observer,
    ) -> Result<(), Cancelled> {
        let fails = |it: &ProgramFindings| it.verdicts.iter().any(|it| it.status == Status::Failed);
        // If another program of the submission fails nothing, that one counts.
        let all_fail = findings.programs.iter().all(fails);
        for program in findings.programs.iter_mut().filter(|it| it.repair_search.is_none()) {
            if program.could_be_repaired() {
                let found = match all_fail {
                    true => self.search(student, handed_in, program, method, observer),
                    false => Ok(RepairSearch::default()),
                };
                observer.check_cancelled()?;
                program.repair_search = found.ok();
            }
        }
        Ok(())
    }

    fn search(
        &self,
        student: Option<&str>,
        handed_in: &Submission,
        findings: &ProgramFindings,
        method: Method,
        observer: &dyn Observer,
    ) -> Result<RepairSearch> {
        let submission = starters::files_to_check(handed_in, self.assignment());
        let programs = starters::programs(&submission, self.assignment()).ok();
        // An unchanged starter program comes with a note, and has no slip of the student's.
        let candidates = programs.filter(|it| it.note.is_none()).map(|it| it.candidates);
        let main = findings.files.first().map(|file| &file.path);
        let candidate = candidates.into_iter().flatten().find(|it| Some(&it.main) == main);
        let Some(candidate) = candidate.filter(|it| !it.sources.is_empty()) else {
            return Ok(RepairSearch::default());
        };
        let program = &SourceProgram { submission, candidate };
        let work = self.work(student, &program.submission);
        let work = Work { sources: &program.candidate.sources, ..work };
        Repairer { grader: self, program, work, method, observer, candidates: 0 }
            .both_repairs(findings)
    }
}

impl Repairer<'_> {
    fn both_repairs(mut self, findings: &ProgramFindings) -> Result<RepairSearch> {
        let (grader, work, observer) = (self.grader, self.work, self.observer);
        let confirmer =
            |audience| Confirmer::new(grader, work, &findings.verdicts, audience, observer);
        let (student, staff) = (confirmer(Audience::Student)?, confirmer(Audience::Staff)?);
        let shown = self.repair_for(&student)?;
        let complete = match &shown {
            Some(repair) if staff.accepts(&repair.verdicts) => Some(repair.clone()),
            // More runs would not make it any easier.
            None if self.candidates > 0 || !grader.assignment().rubric.hides_anything() => None,
            _ => self.repair_for(&staff)?,
        };
        Ok(RepairSearch { shown, complete, candidates: self.candidates, ..RepairSearch::default() })
    }

    fn repair_for(&mut self, confirmer: &Confirmer) -> Result<Option<viva_model::result::Repair>> {
        let (builder, effort) = (self.grader.builder, &Effort::default());
        let language = Language::named(&self.program.candidate.language);
        let Some(language) = language.filter(|_| confirmer.is_repair_needed()) else {
            return Ok(None);
        };
        let Some((start, built)) = compiling::make_it_build(self.program, builder, effort)? else {
            return Ok(None);
        };
        let checkers = self.grader.prepared.checkers().map_err(|error| anyhow!("{error:#}"))?;
        let is_seen = &|id: &str| confirmer.sees(id);
        let probes =
            ProbeSet::new(checkers, self.work, &built, confirmer.audience, is_seen, effort)?;
        drop(built);
        if probes.regular().len() < MIN_RUNS && !probes.has_whole_checker {
            return Ok(None);
        }
        let checks = builder.assignment.rubric.checks.iter().filter(|it| confirmer.sees(&it.id));
        let mut search = Search {
            original: self.program,
            builder,
            confirmer,
            observer: self.observer,
            probes,
            versions: versions::for_program(self.program, self.method, builder, effort),
            effort,
            budget: match self.method {
                Method::Together => viva_languages::edits::search_seconds(language) * 1_000_000,
                Method::Separately => u64::MAX,
            },
            material: Material::from_rules(checks.map(|it| it.rule.as_str())),
            sample: Vec::new(),
            candidates: 0,
        };
        let mut outcome = search.run(&start)?;
        if matches!(outcome, Outcome::CannotReproduce) && self.method == Method::Together {
            search.versions =
                versions::for_program(self.program, Method::Separately, builder, effort);
            outcome = search.run(&start)?;
        }
        self.candidates += search.candidates;
        Ok(if let Outcome::Repaired(repair) = outcome { Some(repair) } else { None })
    }
}
