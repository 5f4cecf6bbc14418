//! Chooses the function for each call, and turns its results back into those of the call as the
//! teacher wrote it.

use std::collections::BTreeSet;

use viva_model::call::{Argument, Call, CallEnd, CallResult, Value, plain_name};
use viva_model::dialogue::End;

use super::arrays::{self, Fit, Given};
use super::signature::{Function, Misfit, Type, joined, letters};
use super::wire::write_value;
use crate::build::copy::SourceCopy;

/// The calls of one sequence, up to the first that cannot be made.
#[derive(Default)]
pub struct PlannedSequence<'a> {
    calls: Vec<PlannedCall<'a>>,
    /// Why the next call cannot be made.
    pub refusal: Option<CallEnd>,
}

struct PlannedCall<'a> {
    call: &'a Call,
    /// What the driver reads.
    words: String,
    /// The index of the function and how the call fits it, unless the driver finds that out.
    fit: Option<(usize, Fit)>,
}

/// The variables of a sequence. The driver knows each by its position.
#[derive(Default)]
struct Variables<'a>(Vec<(&'a str, Type)>);

impl<'a> Variables<'a> {
    fn number(&self, name: Option<&str>) -> i64 {
        self.0.iter().rposition(|it| Some(it.0) == name).map_or(-1, |index| index as i64)
    }

    fn set(&mut self, name: Option<&'a str>, kind: Type) -> i64 {
        self.0.extend(name.map(|name| (name, kind)));
        self.number(name)
    }

    fn given<'v>(&'v self, name: &str) -> Given<'v> {
        let number = self.number(Some(name));
        Given::Variable(number, self.0.get(number as usize).map_or(&Type::Unknown, |it| &it.1))
    }
}

impl<'a> PlannedSequence<'a> {
    pub fn refused(refusal: CallEnd) -> Self {
        PlannedSequence { calls: Vec::new(), refusal: Some(refusal) }
    }

    /// For a driver that finds functions by their names.
    pub fn by_name(calls: &'a [Call]) -> Self {
        let mut variables = Variables::default();
        let plan = |call: &'a Call| {
            let mut arguments = format!("{}", call.arguments.len());
            for argument in &call.arguments {
                match argument {
                    Argument::Value(value) => write_value(&mut arguments, value),
                    Argument::Variable(name) => {
                        arguments += &format!(" v{}", variables.number(Some(name)));
                    }
                }
            }
            let object = variables.number(call.object.as_deref());
            let variable = variables.set(call.variable.as_deref(), Type::Unknown);
            let words = format!(" {} {variable} {object} {arguments}", call.name);
            PlannedCall { call, words, fit: None }
        };
        PlannedSequence { calls: calls.iter().map(plan).collect(), refusal: None }
    }

    pub fn functions(&self) -> impl Iterator<Item = usize> {
        self.calls.iter().filter_map(|call| Some(call.fit.as_ref()?.0))
    }

    /// The line of the driver's input.
    pub fn line(&self) -> String {
        let calls: String = self.calls.iter().map(|call| call.words.as_str()).collect();
        format!("{}{calls}\n", self.calls.len())
    }

    /// Turns what the driver reported into the results of the teacher's calls.
    pub fn restore(&self, reported: Vec<CallResult>, is_finished: bool) -> Vec<CallResult> {
        let mut results: Vec<_> =
            self.calls.iter().zip(reported).map(PlannedCall::restore).collect();
        let has_stopped = self.calls.iter().zip(&results).any(|(it, result)| match result.end {
            CallEnd::Returned(_) | CallEnd::Finished => false,
            CallEnd::Raised(_) => it.call.variable.is_some(),
            _ => true,
        });
        if is_finished && !has_stopped {
            let exited =
                (results.len() < self.calls.len()).then_some(CallEnd::Ended(End::Exited(0)));
            results.extend(exited.or(self.refusal.clone()).map(CallResult::from));
        }
        results
    }
}

impl PlannedCall<'_> {
    fn restore((planned, mut result): (&Self, CallResult)) -> CallResult {
        if !matches!(result.end, CallEnd::Returned(_) | CallEnd::Finished) {
            return result;
        }
        let call = planned.call;
        let mut after: Vec<_> = match &planned.fit {
            Some((_, fit)) => {
                fit.restore(&mut result).split_off(usize::from(call.object.is_some()))
            }
            None => result.arguments.drain(..).map(Some).collect(),
        };
        after.resize(call.arguments.len(), None);
        let restored = |(before, after): (&Argument, Option<Value>)| match (before.value(), after) {
            (None, _) => Value::Nothing,
            (Some(before), None) => before.clone(),
            // An array of letters may have stood for a text, or the other way round.
            (Some(Value::Text(_)), Some(after)) => joined(&after).unwrap_or(after),
            (Some(Value::List(_) | Value::Tuple(_)), Some(Value::Text(text))) => letters(&text),
            (_, Some(after)) => after,
        };
        result.arguments = call.arguments.iter().zip(after).map(restored).collect();
        result
    }
}

/// Fits calls to the signatures of a program.
pub struct Planner<'a> {
    pub functions: &'a [Function],
    /// The functions with which a driver does not compile.
    pub broken: BTreeSet<usize>,
    pub copy: &'a SourceCopy,
}

impl Planner<'_> {
    pub fn sequence<'a>(&self, calls: &'a [Call]) -> PlannedSequence<'a> {
        let (mut sequence, mut variables) = (PlannedSequence::default(), Variables::default());
        for call in calls {
            match self.call(call, &mut variables) {
                Ok(planned) => sequence.calls.push(planned),
                Err(refusal) => return PlannedSequence { refusal: Some(refusal), ..sequence },
            }
        }
        sequence
    }

    fn call<'a>(
        &self,
        call: &'a Call,
        variables: &mut Variables<'a>,
    ) -> Result<PlannedCall<'a>, CallEnd> {
        let arguments = call.arguments.iter().map(|argument| match argument {
            Argument::Value(value) => Given::Value(value),
            Argument::Variable(name) => variables.given(name),
        });
        let given: Vec<_> =
            call.object.iter().map(|it| variables.given(it)).chain(arguments).collect();
        let (index, fit) = self.choose(&call.name, &given)?;
        let kind = &self.functions[index].result.kind;
        let variable = match given.first() {
            // As in `top = push(top, 5)`.
            Some(Given::Variable(number, own)) if *own == kind && call.variable.is_none() => {
                *number
            }
            _ => variables.set(call.variable.as_deref(), kind.clone()),
        };
        let words = format!(" {index} {variable} -1 0{}", fit.words);
        Ok(PlannedCall { call, words, fit: Some((index, fit)) })
    }

    /// Of several functions with one name, the one that needs the fewest conversions is called.
    fn choose(&self, name: &str, given: &[Given]) -> Result<(usize, Fit), CallEnd> {
        let plain = plain_name(name);
        let named = self.functions.iter().enumerate().filter(|(_, it)| it.names.contains(&plain));
        let (mut fits, mut refusal) = (Vec::new(), None);
        for (index, function) in named {
            let unclear =
                |why: &str| Some(CallEnd::Uncallable(format!("`{}`: {why}", function.signature)));
            match arrays::fit(function, given) {
                Ok(_) if self.broken.contains(&index) => {
                    refusal = unclear("viva's code for calling it does not compile");
                }
                Ok(fit) => fits.push((index, fit)),
                Err(Misfit::Unclear(why)) => refusal = unclear(&why),
                Err(Misfit::Wrong) if function.is_generic => {
                    refusal = refusal.or(unclear("viva cannot tell which types to give it"));
                }
                Err(Misfit::Wrong) => {
                    refusal.get_or_insert(CallEnd::WrongSignature(function.signature.clone()));
                }
            }
        }
        let is_exact = |index: usize| self.functions[index].callee.ends_with(name);
        let best = fits.into_iter().min_by_key(|(index, fit)| (!is_exact(*index), fit.conversions));
        best.ok_or_else(|| refusal.unwrap_or_else(|| self.not_found(&plain)))
    }

    /// A macro or a closure can be called like a function, but has no signature that viva reads.
    fn not_found(&self, plain: &str) -> CallEnd {
        let mut names = self.copy.members.iter().flat_map(|it| it.parsed.callable_names());
        match names.find(|name| plain_name(name) == plain) {
            Some(name) => {
                CallEnd::Uncallable(format!("viva cannot read the signature of `{name}`"))
            }
            None => CallEnd::Missing(Vec::new()),
        }
    }
}
