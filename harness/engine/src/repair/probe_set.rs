//! The probes of all of an assignment's checkers, as one list.

use std::ops::Range;

use anyhow::Result;
use viva_assignment::checker::probes::{ProbeGrade, Probes};
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{Checker, Subject, Work};
use viva_model::dialogue::Program;
use viva_model::result::{Audience, Status, Verdict};

use super::versions::Effort;

/// What it costs to judge one run.
const GRADE_EFFORT: u64 = 40;

pub struct ProbeSet<'a> {
    checkers: Vec<Box<dyn Probes + 'a>>,
    /// For each probe, the index of its checker and its index there. Fresh ones come last.
    places: Vec<(usize, usize)>,
    regular: usize,
    has_fresh: bool,
    /// Whether a probe stands for all the runs of a checker.
    pub has_whole_checker: bool,
    effort: &'a Effort,
}

impl<'a> ProbeSet<'a> {
    pub fn new(
        checkers: &'a [Box<dyn Checker>],
        work: Work<'a>,
        program: &dyn Program,
        audience: Audience,
        is_seen: &dyn Fn(&str) -> bool,
        effort: &'a Effort,
    ) -> Result<Self> {
        let (mut all, mut has_whole_checker) = (Vec::new(), false);
        for checker in checkers {
            let mut ids = checker.check_ids();
            ids.retain(|id| is_seen(id));
            match checker.probes(&work, program, audience)? {
                _ if ids.is_empty() => {}
                Some(probes) => all.push(probes),
                None if checker.needs().subject == Subject::Program => {
                    has_whole_checker = true;
                    all.push(Box::new(WholeChecker { checker: &**checker, work, ids }));
                }
                None => {}
            }
        }
        let counts = all.iter().map(|it| it.count()).enumerate();
        let places: Vec<_> =
            counts.flat_map(|(at, count)| (0..count).map(move |it| (at, it))).collect();
        Ok(ProbeSet {
            checkers: all,
            regular: places.len(),
            places,
            has_fresh: false,
            has_whole_checker,
            effort,
        })
    }

    /// The probes that grading runs too.
    pub fn regular(&self) -> Range<usize> {
        0..self.regular
    }

    /// Probes with new inputs. They are made when they are first asked for.
    pub fn fresh(&mut self, teacher: &dyn Teacher) -> Result<Range<usize>> {
        if !std::mem::replace(&mut self.has_fresh, true) {
            for (at, probes) in self.checkers.iter_mut().enumerate() {
                let before = probes.count();
                probes.add_fresh(teacher)?;
                self.places.extend((before..probes.count()).map(|index| (at, index)));
            }
        }
        Ok(self.regular..self.places.len())
    }

    /// Those of the probes that belong to one checker: their positions in `probes`, and their
    /// indexes in the checker.
    fn of_checker(&self, checker: usize, probes: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let places = probes.iter().map(|&it| self.places[it]).enumerate();
        places.filter(|(_, place)| place.0 == checker).map(|(at, place)| (at, place.1)).unzip()
    }

    pub fn grades(&self, probes: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>> {
        self.effort.add(GRADE_EFFORT * probes.len() as u64);
        let mut grades = vec![ProbeGrade::BROKEN; probes.len()];
        for (at, checker) in self.checkers.iter().enumerate() {
            let (positions, indexes) = self.of_checker(at, probes);
            if !indexes.is_empty() {
                positions
                    .into_iter()
                    .zip(checker.grades(&indexes, program)?)
                    .for_each(|(at, it)| grades[at] = it);
                self.effort.add(checker.take_effort());
            }
        }
        Ok(grades)
    }

    pub fn compare_with(&mut self, probes: &[usize], program: &dyn Program) -> Result<()> {
        for at in 0..self.checkers.len() {
            let (_, indexes) = self.of_checker(at, probes);
            self.checkers[at].compare_with(&indexes, program)?;
        }
        Ok(())
    }

    pub fn rules_out(&self, probes: &[usize], program: &dyn Program) -> Result<bool> {
        for (at, checker) in self.checkers.iter().enumerate() {
            let (_, indexes) = self.of_checker(at, probes);
            let is_ruled_out = indexes.is_empty() || checker.rules_out(&indexes, program)?;
            self.effort.add(checker.take_effort());
            if !is_ruled_out {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn texts(&self, probe: usize, program: &dyn Program) -> Result<Vec<(String, String)>> {
        let (checker, index) = self.places[probe];
        self.checkers[checker].texts(index, program)
    }
}

/// One probe for a checker that has none of its own.
struct WholeChecker<'a> {
    checker: &'a dyn Checker,
    work: Work<'a>,
    /// The checks that count.
    ids: Vec<String>,
}

impl Probes for WholeChecker<'_> {
    fn count(&self) -> usize {
        1
    }

    fn grades(&self, _: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>> {
        let mut verdicts = self.checker.run(&self.work, program)?;
        verdicts.retain(|it| self.ids.contains(&it.id));
        let share = |verdict: &Verdict| match (verdict.status, verdict.credit) {
            (Status::Passed | Status::Waived, _) => 1.0,
            (_, credit) => credit.map_or(0.0, |it| it.earned as f64 / (it.of + 1) as f64),
        };
        Ok(vec![match verdicts.iter().all(|it| share(it) >= 1.0) {
            true => ProbeGrade::PASSED,
            false => ProbeGrade::partly_right(
                verdicts.iter().map(share).sum::<f64>() / verdicts.len() as f64,
            ),
        }])
    }
}
