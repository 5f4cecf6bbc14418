//! The parts of the search that are particular to cases that call functions.

use anyhow::Result;
use viva_assignment::checker::holes::Remedy;
use viva_model::call::{CallEnd, Value};
use viva_model::dialogue::Program;

use super::Finder;
use super::behaviour::Behaviour;
use super::probes::Probe;
use crate::cases::Case;
use crate::cases::calls::CallRun;
use crate::cases::calls::keys::Literal;
use crate::cases::case::Scalar;

/// A smaller `within` is taken to be there for rounding.
const WIDE_TOLERANCE: f64 = 0.1;

impl Finder<'_> {
    /// Gives the reference all the probes that are calls, since they can share a process.
    pub(super) fn call_reference(&self) -> Result<()> {
        let behaviours = self.call(self.original.program, |_| true)?;
        for (probe, behaviour) in self.probes.iter().zip(behaviours) {
            if let Some(behaviour) = behaviour {
                probe.reference.get_or_init(|| behaviour);
            }
        }
        Ok(())
    }

    /// What the version does with each probe that is a call, unless the reference failed on it.
    pub(super) fn call_version(&self, version: &dyn Program) -> Result<Vec<Option<Behaviour>>> {
        self.call(version, |probe| probe.reference.get().is_some_and(|it| !it.has_fault()))
    }

    fn call(
        &self,
        program: &dyn Program,
        is_wanted: impl Fn(&Probe) -> bool,
    ) -> Result<Vec<Option<Behaviour>>> {
        let probes = &self.probes;
        let wanted =
            (0..probes.len()).filter(|&at| probes[at].case.is_calls() && is_wanted(&probes[at]));
        let mut wanted: Vec<_> = wanted.collect();
        // Only neighbouring calls of one function share a process.
        wanted.sort_by_key(|&at| (self.rows[probes[at].row].check, probes[at].case.called_names()));
        let rows: Vec<_> = wanted.iter().map(|&at| &probes[at].case).collect();
        let mut all: Vec<_> = probes.iter().map(|_| None).collect();
        for (at, behaviour) in wanted.into_iter().zip(Behaviour::of_all(&rows, program)?) {
            all[at] = Some(behaviour);
        }
        Ok(all)
    }

    /// Finds a call whose `within` lets the version pass.
    pub(super) fn smaller_tolerance(&self, version: &dyn Program) -> Result<Option<Remedy>> {
        for (index, check) in self.cases.checks.iter().enumerate() {
            for (at, case) in check.cases.iter().enumerate() {
                let Some(within) = case.within.filter(|it| *it >= WIDE_TOLERANCE) else { continue };
                let smaller: f64 = format!("{within}e-1").parse()?;
                let mut cases = check.cases.clone();
                cases[at].within = Some(smaller);
                if self.is_caught_by_cases(index, cases, version)? {
                    let place = format!("case {} of the check `{}`", at + 1, check.id);
                    return Ok(Some(Remedy {
                        instruction: format!("If that is wrong, change `within` in {place} to:"),
                        toml: format!("within = {smaller:?}"),
                        difference: format!("Its result is off by more than {smaller}."),
                        is_unusual: false,
                    }));
                }
            }
        }
        Ok(None)
    }
}

/// The probe as a case. Where the teacher wrote what a call must do, it has the reference's result.
pub fn with_results(probe: &Probe, reference: &CallRun) -> Case {
    let mut case = Case { name: None, hint: None, ..probe.case.clone() };
    for (step, result) in case.steps.iter_mut().zip(&reference.results) {
        if let (Some(returns), CallEnd::Returned(value)) = (&mut step.returns, &result.end) {
            *returns = Literal::of(value);
        }
        if let Some(arguments) = &mut step.arguments_after {
            *arguments = Literal::of(&Value::List(result.arguments.clone()));
        }
        if let Some(prints) = &mut step.prints {
            *prints = Scalar(result.printed.clone());
        }
    }
    if case.steps.len() > 1 {
        return case;
    }
    let step = case.steps.remove(0);
    Case {
        call: step.call,
        returns: step.returns,
        raises: step.raises,
        prints: step.prints,
        arguments_after: step.arguments_after,
        within: step.within,
        ..case
    }
}
