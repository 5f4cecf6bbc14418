//! Cases that call functions. Each row is a sequence of calls, with what each call must do.

mod compare;
pub mod explain;
pub mod keys;
mod outcome;
mod reference;
mod validation;

use std::borrow::Cow;

use anyhow::{Context, Result};
pub use reference::fill_in;
use viva_assignment::checker::ReplayedCase;
use viva_model::call::{Call, CallBatch, CallResult, Conventions};
use viva_model::dialogue::{Program, Setup, Transcript};

use super::case::{Case, Step};
use super::outcome::CaseOutcome;
use super::tally::CheckOutcomes;
use keys::Aspect;

/// What a program did with one row.
pub struct CallRun {
    pub calls: Vec<Call>,
    pub results: Vec<CallResult>,
}

impl Case {
    /// Whether it calls functions, and does not run the program.
    pub fn is_calls(&self) -> bool {
        self.call.is_some() || self.all_steps().any(|step| step.call.is_some())
    }

    /// Its steps. A `call` that is written on the case itself is its only step.
    pub fn own_steps(&self) -> Cow<'_, [Step]> {
        if self.call.is_none() {
            return Cow::Borrowed(&self.steps);
        }
        Cow::Owned(vec![Step {
            call: self.call.clone(),
            returns: self.returns.clone(),
            raises: self.raises.clone(),
            prints: self.prints.clone(),
            arguments_after: self.arguments_after.clone(),
            within: self.within,
            ..Step::default()
        }])
    }

    /// The names of the functions, classes and methods that it calls.
    pub fn called_names(&self) -> Vec<String> {
        let steps = self.own_steps();
        let texts = steps.iter().chain(self.all_steps()).filter_map(|step| step.call.as_ref());
        let name = |head: &str| Some(head.rsplit(['=', '.', ' ']).next()?.to_owned());
        let names = texts.filter_map(|text| name(text.0.split('(').next()?.trim()));
        let names: Vec<_> = names.collect();
        if names.iter().all(|name| !name.contains('{')) {
            return names;
        }
        // The name comes from a table.
        self.rows().iter().flat_map(Case::calls).flatten().map(|call| call.name).collect()
    }

    /// The calls of a row.
    fn calls(&self) -> Result<Vec<Call>> {
        let texts = self.steps.iter().filter_map(|step| step.call.as_ref());
        texts.map(|text| text.0.parse().context("a call cannot be read")).collect()
    }

    fn call_setup(&self) -> Setup {
        Setup { collect: Vec::new(), ..self.setup() }
    }

    pub fn judges_output(&self) -> bool {
        self.compare.contains(&Aspect::Printed) || self.steps.iter().any(|it| it.prints.is_some())
    }
}

/// A run for each row, or `None` if it was not tried. Rows share a process only if they have the
/// same files, and are all hidden or all shown.
pub fn run_all(
    rows: &[&Case],
    program: &dyn Program,
) -> Result<(Vec<Option<CallRun>>, Conventions)> {
    let (mut runs, mut conventions) = (Vec::new(), Conventions::default());
    let belong_together = |a: &&Case, b: &&Case| {
        // Each case gets its own chance, even if another one never ends.
        a.files == b.files
            && a.files_from == b.files_from
            && a.is_secret() == b.is_secret()
            && first_name(a) == first_name(b)
    };
    for rows in rows.chunk_by(belong_together) {
        let calls = rows.iter().map(|row| row.calls()).collect::<Result<Vec<_>>>()?;
        let batch = CallBatch {
            sequences: calls.iter().map(Vec::as_slice).collect(),
            setup: rows[0].call_setup(),
            needs_output: rows.iter().any(|row| row.judges_output()),
        };
        let results = program.call(&batch)?;
        conventions = results.conventions;
        let mut sequences = results.sequences.into_iter();
        runs.extend(
            calls.into_iter().map(|calls| Some(CallRun { calls, results: sequences.next()? })),
        );
    }
    Ok((runs, conventions))
}

fn first_name(row: &Case) -> Option<&str> {
    row.steps.first()?.call.as_ref()?.0.split('(').next()
}

/// Judges the rows of one check. They must have the reference's answers in them.
pub fn outcomes<'a>(
    id: &'a str,
    rows: &'a [Case],
    program: &dyn Program,
) -> Result<CheckOutcomes<'a>> {
    Ok(CheckOutcomes::of_rows(id, rows, outcome_of_each(id, &Vec::from_iter(rows), program)?))
}

/// `None` for a row that was not tried.
pub fn outcome_of_each(
    id: &str,
    rows: &[&Case],
    program: &dyn Program,
) -> Result<Vec<Option<CaseOutcome>>> {
    let (runs, conventions) = run_all(rows, program)?;
    let judged = |(row, run): (&&Case, Option<CallRun>)| {
        run.map(|run| outcome::of(id, row, &run, &conventions)).transpose()
    };
    rows.iter().zip(runs).map(judged).collect()
}

pub fn replay(caption: String, row: &Case, program: &dyn Program) -> Result<ReplayedCase> {
    let run = run_all(&[row], program)?.0.remove(0).context("the call was not made")?;
    let calls = Some(explain::history(&run, usize::MAX));
    Ok(ReplayedCase {
        calls,
        setup: row.call_setup(),
        ..ReplayedCase::new(caption, Transcript::default())
    })
}
