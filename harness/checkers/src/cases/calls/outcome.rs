//! The verdict on one sequence of calls.

use anyhow::Result;
use viva_model::call::{Call, CallEnd, CallResult, Conventions, Exception, Value, plain_name};
use viva_model::dialogue::End;
use viva_model::result::{Exhibit, Status, Verdict};

use super::compare::{Comparison, Likeness};
use super::keys::{Literal, Raises};
use super::{CallRun, explain};
use crate::cases::case::{Case, Step};
use crate::cases::outcome::CaseOutcome;
use crate::cases::screen;

/// The first call that fails decides. If none does, the first doubt decides.
pub fn of(id: &str, row: &Case, run: &CallRun, conventions: &Conventions) -> Result<CaseOutcome> {
    let mut misses = Vec::new();
    for (index, ((step, call), result)) in
        row.steps.iter().zip(&run.calls).zip(&run.results).enumerate()
    {
        let returns = step.returns.as_ref().map(Literal::value).transpose()?;
        let is_last = index + 1 == run.calls.len();
        let judged = JudgedCall { id, step, returns, call, result, conventions, is_last };
        misses.extend(judged.miss()?.map(|verdict| (index, verdict)));
    }
    let Some((index, mut verdict)) =
        misses.into_iter().min_by_key(|(_, it)| it.status != Status::Failed)
    else {
        return Ok(CaseOutcome::Passed);
    };
    if index > 0 {
        let caption = row.name.clone().unwrap_or("The calls".to_owned());
        verdict
            .exhibits
            .insert(0, Exhibit::Text { caption, text: explain::history(run, index + 1) });
    }
    let files = row.files.iter().map(|(name, text)| Exhibit::Text {
        caption: format!("The file `{name}`"),
        text: text.0.clone(),
    });
    Ok(CaseOutcome::Missed(files.fold(verdict, Verdict::showing)))
}

struct JudgedCall<'a> {
    id: &'a str,
    step: &'a Step,
    returns: Option<Value>,
    call: &'a Call,
    result: &'a CallResult,
    conventions: &'a Conventions,
    is_last: bool,
}

impl JudgedCall<'_> {
    fn miss(&self) -> Result<Option<Verdict>> {
        let end = &self.result.end;
        Ok(match (&self.step.raises, end) {
            (_, CallEnd::Missing(_) | CallEnd::WrongSignature(_) | CallEnd::Uncallable(_)) => {
                Some(explain::refusal(self.id, self.call, end, self.returns.as_ref()))
            }
            (Some(raises), _) => self.wrong_exception(raises).or_else(|| self.wrong_output()),
            (None, CallEnd::Raised(_) | CallEnd::Ended(_)) => Some(self.fault()),
            (None, _) => {
                let misses = [self.wrong_result(), self.wrong_arguments()?, self.wrong_output()];
                misses.into_iter().flatten().min_by_key(|it| it.status != Status::Failed)
            }
        })
    }

    fn happened(&self) -> String {
        explain::sentence(self.call, &self.result.end)
    }

    fn fault(&self) -> Verdict {
        let expected = self.returns.as_ref().map(explain::shown);
        Verdict { expected, ..explain::fault(self.id, self.call, &self.result.end) }
    }

    fn compare(&self, expected: &Value, actual: &Value) -> Likeness {
        Comparison { conventions: self.conventions, within: self.step.within }.of(expected, actual)
    }

    fn doubt(&self, why: &str) -> Verdict {
        let message = format!("{} {why}, so a person must decide.", self.happened());
        Verdict::review(self.id, message).because(explain::CANNOT_CALL)
    }

    fn wrong_result(&self) -> Option<Verdict> {
        let expected = self.returns.as_ref()?;
        let actual =
            if let CallEnd::Returned(value) = &self.result.end { value } else { &Value::Nothing };
        let is_number = actual.number().is_some();
        let verdict = match self.compare(expected, actual) {
            Likeness::Same => return None,
            Likeness::Unclear => self.doubt("viva cannot read that value"),
            _ if self.is_left_in_argument(expected) => return None,
            _ if self.conventions.numbers_are_booleans
                && *expected == Value::Nothing
                && is_number =>
            {
                self.doubt("Its type has no way to return nothing")
            }
            _ if self.conventions.lacks_collections && matches!(expected, Value::Map(_)) => {
                self.doubt("Its language has no maps")
            }
            Likeness::Different => {
                let hint = explain::hint_for_result(expected, actual, self.result);
                Verdict { hint, ..Verdict::failed(self.id, "wrong-result", self.happened()) }
            }
        };
        Some(verdict.expected(explain::shown(expected)))
    }

    /// A C function may change an array or a text in place of returning a new one. If the array
    /// gets shorter, it returns the new length.
    fn is_left_in_argument(&self, expected: &Value) -> bool {
        let left = match (
            &self.result.end,
            self.result.arguments.iter().find(|it| explain::can_change(it)),
        ) {
            (CallEnd::Finished, Some(argument)) => Some(argument.clone()),
            (CallEnd::Finished, None) => {
                self.result.arguments.iter().find(|it| matches!(it, Value::Text(_))).cloned()
            }
            (CallEnd::Returned(Value::Int(count)), Some(Value::List(items))) => {
                items.get(..*count as usize).map(|start| Value::List(start.to_vec()))
            }
            _ => None,
        };
        self.conventions.lacks_collections
            && left.is_some_and(|it| self.compare(expected, &it) == Likeness::Same)
    }

    fn wrong_arguments(&self) -> Result<Option<Verdict>> {
        let Some(expected) = &self.step.arguments_after else { return Ok(None) };
        let expected = expected.value()?;
        let all = expected
            .items()
            .unwrap_or_default()
            .iter()
            .zip(&self.result.arguments)
            .zip(&self.call.arguments);
        let mut all =
            all.enumerate().filter_map(|(at, (pair, before))| Some((at, pair, before.value()?)));
        Ok(all.find_map(|(at, (expected, after), before)| {
            let which = explain::argument(at, self.call);
            let (call, is_unchanged) = (explain::quoted(self.call), self.compare(before, after) == Likeness::Same);
            let verdict = match self.compare(expected, after) {
                Likeness::Same => return None,
                Likeness::Unclear => self.doubt(&format!("viva cannot read what it left in {which}")),
                Likeness::Different if is_unchanged => {
                    Verdict::failed(self.id, "wrong-arguments", format!("{call} left {which} unchanged."))
                        .hint("Change the argument itself. A new value for the parameter, or a changed copy, does not reach the caller.")
                }
                Likeness::Different => {
                    let message = format!("{call} changed {which} to {}.", explain::quoted(after));
                    let hint = (expected == before && self.returns.is_some()).then(|| "Leave the argument as it is, and work on a copy.".to_owned());
                    Verdict { hint, ..Verdict::failed(self.id, "wrong-arguments", message) }
                }
            };
            Some(verdict.expected(format!("{} in {which}", explain::shown(expected))))
        }))
    }

    fn wrong_output(&self) -> Option<Verdict> {
        let tidy = |text: &str| screen::tidy(viva_model::dialogue::text::plain(text).lines());
        let (expected, actual) = (tidy(&self.step.prints.as_ref()?.0), tidy(&self.result.printed));
        if expected == actual {
            return None;
        }
        let what = if actual.trim().is_empty() {
            "printed nothing"
        } else {
            "did not print what I expected"
        };
        let message = format!("{} {what}.", explain::quoted(self.call));
        let actual = actual.chars().take(expected.len() + 4096).collect();
        let diff = Exhibit::Diff { caption: "What it printed".to_owned(), expected, actual };
        Some(Verdict::failed(self.id, "wrong-output", message).showing(diff))
    }

    fn wrong_exception(&self, raises: &Raises) -> Option<Verdict> {
        let Conventions { lacks_exceptions, errors_are_values, foreign_exceptions, .. } =
            self.conventions;
        let name = match raises {
            Raises::Named(name) if !errors_are_values && !foreign_exceptions.contains(name) => {
                Some(name)
            }
            _ => None,
        };
        let verdict = match &self.result.end {
            CallEnd::Raised(exception) if name.is_some_and(|name| is_named(exception, name)) => {
                return None;
            }
            CallEnd::Raised(exception) if exception.is_accident => self.fault(),
            CallEnd::Raised(exception) if name.is_some() => {
                Verdict::failed(self.id, "wrong-exception", self.happened())
                    .at(exception.place.clone())
            }
            CallEnd::Raised(_) => return None,
            CallEnd::Returned(Value::Nothing) if *errors_are_values => return None,
            CallEnd::Ended(End::Exited(1..)) if *lacks_exceptions && self.is_last => return None,
            CallEnd::Ended(End::Limit(_)) => self.fault(),
            _ if *lacks_exceptions => self.doubt("Its language has no exceptions"),
            CallEnd::Ended(_) => self.fault(),
            _ => Verdict::failed(self.id, "no-exception", self.happened()),
        };
        let name = name.filter(|_| !lacks_exceptions);
        Some(verdict.expected(
            name.map_or("an exception".to_owned(), |name| format!("the exception {name}")),
        ))
    }
}

/// `EmptyStack`, `EmptyStackError` and `empty_stack_exception` are one name.
fn is_named(exception: &Exception, wanted: &str) -> bool {
    let stem = |name: &str| {
        plain_name(name).trim_end_matches("error").trim_end_matches("exception").to_owned()
    };
    exception.classes.iter().any(|class| stem(class) == stem(wanted))
}
