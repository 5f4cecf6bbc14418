//! Fills in what calls must do from the teacher's reference solution.

use anyhow::{Result, anyhow, bail, ensure};
use viva_model::call::{Argument, Call, CallEnd, CallResult, Conventions, Value};
use viva_model::dialogue::Program;

use super::compare::{SINGLE_ERROR, is_changed};
use super::keys::{Aspect, Literal, Raises};
use super::{CallRun, explain, run_all};
use crate::cases::case::{Case, Scalar, Step};
use crate::cases::reference::Failures;

/// Gives rows plain values, so that they no longer need the reference.
pub fn fill_in(rows: &mut [Case], reference: &dyn Program) -> Result<Failures> {
    let open: Vec<_> = (0..rows.len()).filter(|&index| rows[index].needs_reference()).collect();
    let (runs, conventions) =
        run_all(&open.iter().map(|&index| &rows[index]).collect::<Vec<_>>(), reference)?;
    let mut failures = Failures::new();
    for (index, run) in open.into_iter().zip(runs) {
        let run =
            run.ok_or_else(|| anyhow!("the reference crashed or hung on too many earlier calls"));
        if let Err(error) = run.and_then(|run| rows[index].take_answers(&run, &conventions)) {
            failures.insert(index, error);
        }
    }
    Ok(failures)
}

impl Case {
    /// Whether any of its calls is compared with the reference.
    pub fn calls_reference(&self) -> bool {
        let is_open =
            |step: &Step| step.call.is_some() && !step.sets_variable() && !step.has_expectation();
        !self.compare.is_empty() || self.own_steps().iter().chain(self.all_steps()).any(is_open)
    }

    fn take_answers(&mut self, run: &CallRun, conventions: &Conventions) -> Result<()> {
        let compare = std::mem::take(&mut self.compare);
        for ((step, call), result) in self.steps.iter_mut().zip(&run.calls).zip(&run.results) {
            step.take_answer(call, result, &compare, conventions)?;
        }
        // Nothing can follow a constructor that raised an exception.
        self.steps.truncate(run.results.len());
        if let ([step], [result]) = (&self.steps[..], &run.results[..]) {
            let only_prints = result.end == CallEnd::Finished
                && !changes_argument(&run.calls[0], result)
                && !result.printed.is_empty();
            ensure!(
                step.prints.is_some() || !(step.any_result || only_prints),
                "in the reference, {} returns nothing and changes no argument. To judge what it prints, add compare = [\"printed\"]",
                explain::quoted(&run.calls[0])
            );
        }
        Ok(())
    }
}

impl Step {
    pub fn has_expectation(&self) -> bool {
        self.returns.is_some()
            || self.raises.is_some()
            || self.prints.is_some()
            || self.arguments_after.is_some()
            || self.any_result
    }

    pub(super) fn sets_variable(&self) -> bool {
        self.call
            .as_ref()
            .and_then(|text| text.0.split('(').next())
            .is_some_and(|head| head.contains('='))
    }

    fn take_answer(
        &mut self,
        call: &Call,
        result: &CallResult,
        compare: &[Aspect],
        conventions: &Conventions,
    ) -> Result<()> {
        // With `exceptions`, `raises` only names the exception for the calls that have one.
        let name = self.raises.take_if(|_| compare.contains(&Aspect::Exceptions));
        let is_open = !self.has_expectation() && call.variable.is_none();
        let failure = || {
            format!(
                "in the reference, {}",
                explain::sentence(call, &result.end).trim_end_matches('.')
            )
        };
        let mut answers = Vec::new();
        match &result.end {
            CallEnd::Raised(_) if self.raises.is_some() => {}
            CallEnd::Raised(exception) if exception.is_accident => bail!(failure()),
            CallEnd::Raised(_) if compare.contains(&Aspect::Exceptions) => {
                (self.raises, self.returns, self.arguments_after) =
                    (name.or(Some(Raises::Any(true))), None, None);
            }
            CallEnd::Raised(_) => bail!(
                "{}. If that is a part of the task, add compare = [\"exceptions\"]",
                failure()
            ),
            CallEnd::Returned(_) | CallEnd::Finished => {
                let returned =
                    if let CallEnd::Returned(value) = &result.end { Some(value) } else { None };
                // The arguments are the only result of a function that sorts a list in place.
                let takes_collection =
                    call.arguments.iter().filter_map(Argument::value).any(explain::can_change);
                let works_in_place = returned.is_none() && takes_collection
                    || returned.is_none_or(|it| *it == Value::Nothing)
                        && changes_argument(call, result);
                if self.arguments_after.is_none()
                    && (compare.contains(&Aspect::Arguments) || is_open && works_in_place)
                {
                    answers.push(Value::List(result.arguments.clone()));
                    self.arguments_after = answers.last().map(Literal::of);
                }
                if let Some(value) = returned.filter(|_| is_open) {
                    answers.push(value.clone());
                    self.returns = Some(Literal::of(value));
                }
            }
            _ => bail!(failure()),
        }
        let answers = Value::List(answers);
        let is_no_data = |value: &Value| matches!(value, Value::Unreadable(_) | Value::NotData(_));
        ensure!(
            !answers.any(&is_no_data),
            "{}, which viva cannot compare. Keep it in a variable, as in `x = {}`, and call its methods",
            failure(),
            explain::shown(call)
        );
        if compare.contains(&Aspect::Printed) {
            self.prints.get_or_insert_with(|| Scalar(result.printed.clone()));
        }
        if conventions.single_precision && self.within.is_none() {
            self.within = largest_float(&answers).map(|size| SINGLE_ERROR * size.max(1.0));
        }
        self.any_result |= !self.has_expectation() && call.variable.is_none();
        Ok(())
    }
}

fn changes_argument(call: &Call, result: &CallResult) -> bool {
    let mut arguments = call.arguments.iter().zip(&result.arguments);
    arguments.any(|(before, after)| before.value().is_some_and(|it| is_changed(it, after)))
}

fn largest_float(value: &Value) -> Option<f64> {
    match value {
        Value::Float(number) => Some(number.abs()).filter(|it| it.is_finite()),
        Value::Map(pairs) => pairs.iter().filter_map(|(_, it)| largest_float(it)).reduce(f64::max),
        _ => value.items()?.iter().filter_map(largest_float).reduce(f64::max),
    }
}
