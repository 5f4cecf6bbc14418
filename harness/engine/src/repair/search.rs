//! Tries fixes on a sample of the probes, and builds on those that make some of them better.

use anyhow::Result;
use viva_assignment::checker::probes::ProbeGrade;
use viva_languages::edits::Patch;
use viva_languages::edits::fixes::{self, Fix, Material};
use viva_model::progress::Observer;
use viva_model::result::Repair;
use viva_model::sampling::spread;

use super::confirming::Confirmer;
use super::frontier::{Attempt, Frontier, Texts};
use super::probe_set::ProbeSet;
use super::script::Script;
use super::source_program::SourceProgram;
use super::versions::{Effort, Versions};
use crate::Builder;

/// With more edits than this, a repair would be another program.
pub const MAX_FIXES: usize = 4;
/// How many failing and passing probes each version is tried on.
const FAILING_SAMPLE: usize = 10;
const PASSING_SAMPLE: usize = 10;
/// How many probes join the sample if a version passes it, and then fails others.
const COUNTEREXAMPLES: usize = 3;
/// How many versions are loaded at once.
const BATCH: usize = 500;
const MAX_BATCHES: usize = 60;
/// How many probes are graded at once.
const MAX_GRADED: usize = 500;
/// How many smaller scripts are tried at once.
const MAX_SMALLER: usize = 64;
/// What it costs to list one fix.
const FIX_EFFORT: u64 = 15;

pub struct Search<'a> {
    pub original: &'a SourceProgram,
    pub builder: Builder<'a>,
    pub confirmer: &'a Confirmer<'a>,
    pub observer: &'a dyn Observer,
    pub probes: ProbeSet<'a>,
    pub versions: Box<dyn Versions + 'a>,
    pub effort: &'a Effort,
    /// The effort at which it gives up.
    pub budget: u64,
    pub material: Material,
    /// The probes that each version is tried on. It only ever grows at its end.
    pub sample: Vec<usize>,
    pub candidates: usize,
}

pub enum Outcome {
    Repaired(Repair),
    GaveUp,
    /// These versions do not show what is wrong with the real program.
    CannotReproduce,
}

impl Search<'_> {
    /// `start` makes the program build, and has no fix if it does so anyway.
    pub fn run(&mut self, start: &Script) -> Result<Outcome> {
        let Some(program) = self.edited(start) else { return Ok(Outcome::GaveUp) };
        self.versions.load(&program, &[])?;
        let Some(grades) = self.choose_sample()? else { return Ok(Outcome::CannotReproduce) };
        if grades.iter().all(|it| *it == ProbeGrade::PASSED) {
            if start.fixes.is_empty() {
                return Ok(Outcome::CannotReproduce);
            }
            let failures = self.failures(None)?;
            if failures.is_empty() {
                return Ok(self
                    .confirm(start)?
                    .map_or(Outcome::CannotReproduce, Outcome::Repaired));
            }
            self.sample.extend(spread(&failures, COUNTEREXAMPLES));
        }
        let mut frontier = Frontier::default();
        frontier.add(start.clone(), &grades, || self.texts(None, &grades))?;
        for _ in 0..MAX_BATCHES {
            let Some(attempt) = frontier.take().filter(|_| !self.is_spent()) else { break };
            if let Some(repair) = self.build_on(&attempt, &mut frontier)? {
                return Ok(Outcome::Repaired(repair));
            }
        }
        Ok(Outcome::GaveUp)
    }

    fn is_spent(&self) -> bool {
        self.effort.microseconds() > self.budget
    }

    fn edited(&self, script: &Script) -> Option<SourceProgram> {
        self.original.patched(&script.patch(), self.builder.assignment)
    }

    /// Returns the loaded program's grades in the new sample.
    fn choose_sample(&mut self) -> Result<Option<Vec<ProbeGrade>>> {
        let Some(program) = self.versions.version(None)? else { return Ok(None) };
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for probes in Vec::from_iter(self.probes.regular()).chunks(MAX_GRADED) {
            for (&probe, grade) in probes.iter().zip(self.probes.grades(probes, &*program)?) {
                if grade == ProbeGrade::PASSED { &mut passing } else { &mut failing }
                    .push((probe, grade));
            }
            if failing.len() >= FAILING_SAMPLE {
                break;
            }
        }
        let passing = Vec::from_iter(spread(&passing, PASSING_SAMPLE));
        let failing = spread(&failing, FAILING_SAMPLE + PASSING_SAMPLE - passing.len());
        let grades;
        (self.sample, grades) = failing.chain(passing).copied().unzip();
        Ok(Some(grades))
    }

    /// Tries the next batch of an attempt's fixes.
    fn build_on(&mut self, attempt: &Attempt, frontier: &mut Frontier) -> Result<Option<Repair>> {
        let Some(program) = self.edited(&attempt.script) else { return Ok(None) };
        self.material.texts.clone_from(&attempt.texts);
        let fixes = self.fixes_of(&program, &attempt.script);
        let end = fixes.len().min(attempt.tried + BATCH);
        if end < fixes.len() {
            frontier.postpone(attempt, end);
        }
        let fixes = fixes.get(attempt.tried..end).unwrap_or_default();
        let patch =
            |(file, fix): &(usize, Fix)| Patch { file: *file, changes: fix.changes.clone() };
        let patches: Vec<_> = fixes.iter().map(patch).collect();
        self.versions.load(&program, &patches)?;
        let Some((before, failing)) = self.study_loaded_program()? else { return Ok(None) };
        for (index, (file, fix)) in fixes.iter().enumerate() {
            self.observer.check_cancelled()?;
            if self.is_spent() {
                break;
            }
            let Some(mut grades) = self.try_version(index, &failing)? else { continue };
            let script =
                attempt.script.then(*file, fix, &self.original.candidate.sources[*file].text);
            if grades.iter().all(|it| *it >= ProbeGrade::UNCLEAR) {
                let failures = self.failures(Some(index))?;
                if failures.is_empty() {
                    let smallest = self.without_needless_changes(script)?;
                    if let Some(repair) = self.confirm(&smallest)? {
                        return Ok(Some(repair));
                    }
                    self.versions.load(&program, &patches)?;
                    continue;
                }
                let new: Vec<_> =
                    failures.into_iter().filter(|it| !self.sample.contains(it)).collect();
                self.sample.extend(spread(&new, COUNTEREXAMPLES));
                grades.resize(self.sample.len(), ProbeGrade::WRONG);
            }
            if script.fixes.len() < MAX_FIXES
                && grades.iter().zip(&before).any(|(new, old)| new > old)
            {
                frontier.add(script, &grades, || self.texts(Some(index), &grades))?;
            }
        }
        Ok(None)
    }

    /// A repair stays within one file.
    fn fixes_of(&self, program: &SourceProgram, script: &Script) -> Vec<(usize, Fix)> {
        let mut all = Vec::new();
        for (file, source) in program.candidate.sources.iter().enumerate() {
            if script.fixes.is_empty() || file == script.file {
                all.extend(fixes::all(source, &self.material).into_iter().map(|fix| (file, fix)));
            }
        }
        all.sort_by_key(|(_, fix)| fix.odds);
        self.effort.add(FIX_EFFORT * all.len() as u64);
        all
    }

    /// The grades of the program that the loaded versions come from, and some probes that it fails.
    fn study_loaded_program(&mut self) -> Result<Option<(Vec<ProbeGrade>, Vec<usize>)>> {
        let Some(program) = self.versions.version(None)? else { return Ok(None) };
        let grades = self.probes.grades(&self.sample, &*program)?;
        let failing = self.sample.iter().zip(&grades).filter(|(_, it)| **it < ProbeGrade::PASSED);
        let failing: Vec<_> = failing.map(|(probe, _)| *probe).collect();
        let failing: Vec<_> = spread(&failing, FAILING_SAMPLE).copied().collect();
        self.probes.compare_with(&failing, &*program)?;
        Ok(Some((grades, failing)))
    }

    /// A version's grades in the sample, unless it is plainly no better in the failing probes.
    fn try_version(&mut self, index: usize, failing: &[usize]) -> Result<Option<Vec<ProbeGrade>>> {
        let Some(version) = self.versions.version(Some(index))? else { return Ok(None) };
        self.candidates += 1;
        if self.probes.rules_out(failing, &*version)? {
            return Ok(None);
        }
        self.probes.grades(&self.sample, &*version).map(Some)
    }

    /// What a version printed in the first probe that it fails, and what was expected there.
    fn texts(&mut self, version: Option<usize>, grades: &[ProbeGrade]) -> Result<Texts> {
        let failed = self.sample.iter().zip(grades).find(|(_, it)| **it < ProbeGrade::PASSED);
        match failed.zip(self.versions.version(version)?) {
            Some(((&probe, _), program)) => self.probes.texts(probe, &*program),
            None => Ok(Vec::new()),
        }
    }

    /// Some probes that a version fails. If there are none, it passes the fresh ones too.
    fn failures(&mut self, version: Option<usize>) -> Result<Vec<usize>> {
        let Some(program) = self.versions.version(version)? else { return Ok(self.sample.clone()) };
        for is_fresh in [false, true] {
            let all =
                if is_fresh { self.probes.fresh(&self.builder)? } else { self.probes.regular() };
            for probes in Vec::from_iter(all).chunks(MAX_GRADED) {
                let graded = probes.iter().zip(self.probes.grades(probes, &*program)?);
                let failed = graded.filter(|(_, it)| *it < ProbeGrade::PASSED).map(|(it, _)| *it);
                let failed: Vec<_> = failed.collect();
                if !failed.is_empty() {
                    return Ok(failed);
                }
            }
        }
        Ok(Vec::new())
    }

    /// This replaces the loaded versions.
    fn without_needless_changes(&mut self, mut script: Script) -> Result<Script> {
        'smaller: loop {
            let smaller = script.smaller(MAX_SMALLER);
            if smaller.is_empty() {
                return Ok(script);
            }
            // Versions can only be made of a program that builds.
            let Some(base) = self.confirmer.builds_as_it_is.then_some(self.original) else {
                return Ok(script);
            };
            self.versions.load(base, &Vec::from_iter(smaller.iter().map(Script::patch)))?;
            for (index, other) in smaller.into_iter().enumerate() {
                let version = self.versions.version(Some(index))?;
                let grades =
                    version.map(|it| self.probes.grades(&self.sample, &*it)).transpose()?;
                if grades.is_some_and(|all| all.iter().all(|it| *it >= ProbeGrade::UNCLEAR))
                    && self.failures(Some(index))?.is_empty()
                {
                    script = other;
                    continue 'smaller;
                }
            }
            return Ok(script);
        }
    }

    fn confirm(&self, script: &Script) -> Result<Option<Repair>> {
        self.confirmer.repair(self.original, script, self.effort)
    }
}
