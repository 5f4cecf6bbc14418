//! Drafts one check for each function that the examples call.

use anyhow::{Result, bail};
use viva_model::call::{Argument, Call, CallBatch, CallEnd, CallResult, Value, plain_name};
use viva_model::dialogue::{End, Program};

use crate::inputs::norms::Norms;
use crate::inputs::propose::{self, Column, NOT_TYPED};
use crate::inputs::{Inputs, Outcome, Row, Trouble, Variable, explore, quoted};
use crate::plan::{Case, Check, Plan};
use crate::{Solution, objects};

/// These cannot be the names of random values.
const RESERVED: &str = "and or not len sum min max abs true false null nan inf";

pub fn plan(calls: &[Call], solution: &Solution) -> Result<Plan> {
    if calls.iter().any(|it| it.variable.is_some() || it.object.is_some()) {
        return plan_of_sequence(calls, solution);
    }
    let sequences: Vec<_> = calls.iter().map(std::slice::from_ref).collect();
    let results = run_examples(&sequences, solution)?;
    let examples: Vec<_> = calls.iter().zip(&results).collect();
    let mut checks: Vec<Check> = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        let is_same = |it: &Call| plain_name(&it.name) == plain_name(&call.name);
        if !calls[..index].iter().any(is_same) {
            let own: Vec<_> = examples.iter().copied().filter(|it| is_same(it.0)).collect();
            checks.push(check(&own, solution)?);
        }
    }
    Ok(Plan { checks, samples: vec![examples.iter().map(|it| sample(it.0, it.1)).collect()] })
}

/// Calls that share an object are one case, in their order. A second case has them in any order.
fn plan_of_sequence(calls: &[Call], solution: &Solution) -> Result<Plan> {
    let results = run_examples(&[calls], solution)?;
    let examples: Vec<_> = calls.iter().zip(&results).collect();
    let steps: String =
        calls.iter().map(|it| format!("  {{ call = {} }},\n", quoted(&it.to_string()))).collect();
    let may_raise = results.iter().any(|it| matches!(it.end, CallEnd::Raised(_)));
    let random = objects::random_calls(calls, may_raise, solution.hurried)?;
    let case = |keys: String| Case { keys: keys + &compare_key(&examples), inputs: None };
    let check = Check {
        id: "calls".to_owned(),
        rule: "Each call gives the right result.".to_owned(),
        cases: [format!("steps = [\n{steps}]")].into_iter().chain(random).map(case).collect(),
    };
    let sample = calls.iter().zip(&results).map(|(call, result)| sample(call, result)).collect();
    Ok(Plan { checks: vec![check], samples: vec![sample] })
}

/// The results of all the calls, which must be usable and the same each time.
fn run_examples(sequences: &[&[Call]], solution: &Solution) -> Result<Vec<CallResult>> {
    let run = || {
        solution.program.call(&CallBatch {
            sequences: sequences.to_vec(),
            needs_output: true,
            ..CallBatch::default()
        })
    };
    let (first, second) = (run()?.sequences, run()?.sequences);
    for ((calls, results), again) in sequences.iter().zip(&first).zip(&second) {
        for (index, (call, result)) in calls.iter().zip(results).enumerate() {
            let fault = match &result.end {
                CallEnd::Missing(names) if names.is_empty() => "has no functions".to_owned(),
                CallEnd::Missing(names) => {
                    format!("has no such function. It has `{}`", names.join("`, `"))
                }
                CallEnd::WrongSignature(it) => {
                    format!("cannot take these arguments. It has `{it}`")
                }
                CallEnd::Uncallable(why) => format!("cannot be called: {why}"),
                CallEnd::Ended(End::Crashed(crash)) => format!("crashes: {}", crash.summary),
                CallEnd::Ended(_) => "does not return".to_owned(),
                CallEnd::Raised(it) if it.is_accident => {
                    format!("crashes: {}: {}", it.classes[0], it.message)
                }
                _ if again.get(index) != Some(result) => "answers differently each time".to_owned(),
                _ => continue,
            };
            bail!("--call '{call}': the solution {fault}");
        }
    }
    Ok(first.concat())
}

fn check(examples: &[(&Call, &CallResult)], solution: &Solution) -> Result<Check> {
    let first = examples[0].0;
    let names = parameter_names(first, solution);
    let compare = compare_key(examples);
    let case =
        |call: String, inputs| Case { keys: format!("call = {}{compare}", quoted(&call)), inputs };
    let mut cases: Vec<_> = examples.iter().map(|it| case(it.0.to_string(), None)).collect();
    let alike = examples.iter().filter(|it| it.0.arguments.len() == names.len());
    if let Some(inputs) = random_inputs(&alike.copied().collect::<Vec<_>>(), &names, solution)? {
        let placeholder = |it: &Variable| {
            it.domain.only_value().map_or(format!("{{{}}}", it.name), Value::to_string)
        };
        let placeholders: Vec<_> = inputs.variables.iter().map(placeholder).collect();
        cases.push(case(format!("{}({})", first.name, placeholders.join(", ")), Some(inputs)));
    }
    let rule = format!(
        "`{}({})` gives the right result for all allowed arguments.",
        first.name,
        names.join(", ")
    );
    Ok(Check { id: first.name.clone(), rule, cases })
}

/// The line that asks to compare what is not compared by default, if the examples need it.
fn compare_key(examples: &[(&Call, &CallResult)]) -> String {
    let any = |test: fn(&CallResult) -> bool| examples.iter().any(|it| test(it.1));
    let only_prints = any(|it| {
        matches!(it.end, CallEnd::Finished | CallEnd::Returned(Value::Nothing))
            && !it.printed.is_empty()
    });
    let raises = any(|it| matches!(it.end, CallEnd::Raised(_)));
    let parts = [only_prints.then_some("\"printed\""), raises.then_some("\"exceptions\"")];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { String::new() } else { format!("\ncompare = [{}]", parts.join(", ")) }
}

/// The solution's own names if they can be used, and otherwise letters.
fn parameter_names(call: &Call, solution: &Solution) -> Vec<String> {
    let count = call.arguments.len();
    let mut names = solution.parameters(&call.name);
    names.truncate(count);
    let is_usable = |name: &String| {
        name.is_ascii() && !RESERVED.split(' ').any(|it| it.eq_ignore_ascii_case(name))
    };
    match names.len() == count && names.iter().all(is_usable) {
        true => names,
        false => (1..=count).map(|it| format!("x{it}")).collect(),
    }
}

fn arguments(call: &Call) -> Row {
    call.arguments.iter().filter_map(|it| it.value().cloned()).collect()
}

fn random_inputs(
    examples: &[(&Call, &CallResult)],
    names: &[String],
    solution: &Solution,
) -> Result<Option<Inputs>> {
    let rows: Vec<_> = examples.iter().map(|it| arguments(it.0)).collect();
    let column =
        |name: &String| Column { name: name.clone(), group: NOT_TYPED, ..Column::default() };
    let columns: Vec<_> = names.iter().map(column).collect();
    let answers: Vec<_> =
        examples.iter().map(|it| (it.0.to_string(), answer(it.0, it.1))).collect();
    let trial = Trial {
        model: examples[0].0,
        norms: Norms::of(&answers),
        raises: examples.iter().any(|it| matches!(it.1.end, CallEnd::Raised(_))),
        program: solution.hurried,
    };
    let inputs = propose::inputs(&columns, &rows, &solution.clues);
    Ok(explore::explore(inputs, &rows, &solution.clues, &|rows| trial.run(rows))?.map(|it| it.0))
}

/// Calls one function of the solution with other arguments.
struct Trial<'a> {
    model: &'a Call,
    norms: Norms,
    /// Whether an example raises an exception.
    raises: bool,
    program: &'a dyn Program,
}

impl Trial<'_> {
    fn run(&self, rows: &[Row]) -> Result<Vec<Outcome>> {
        let call = |row: &Row| Call {
            arguments: row.iter().cloned().map(Argument::Value).collect(),
            ..self.model.clone()
        };
        let calls: Vec<_> = rows.iter().map(call).collect();
        let sequences = calls.iter().map(std::slice::from_ref).collect();
        let results = self.program.call(&CallBatch {
            sequences,
            needs_output: true,
            ..CallBatch::default()
        })?;
        let outcome = |(call, result): (&Call, &CallResult)| {
            let answer = answer(call, result);
            let trouble = match &result.end {
                CallEnd::Returned(_) | CallEnd::Finished => self.norms.trouble(&answer),
                CallEnd::Raised(it) if !it.is_accident => {
                    (!self.raises).then_some(Trouble::Refusal)
                }
                CallEnd::Ended(End::Limit(_)) => Some(Trouble::TooLarge),
                _ => Some(Trouble::Crash),
            };
            Outcome { answer, trouble }
        };
        Ok(calls.iter().zip(results.sequences.iter().flatten()).map(outcome).collect())
    }
}

/// What a call gives its caller, in words. It is empty if it gives nothing.
fn answer(call: &Call, result: &CallResult) -> String {
    let changed = arguments(call)
        .into_iter()
        .zip(&result.arguments)
        .filter(|(before, after)| before != *after);
    let changed: Vec<_> = changed.map(|it| it.1.to_string()).collect();
    match &result.end {
        CallEnd::Raised(exception) => {
            format!("raises {}", exception.classes.first().map_or("", String::as_str))
        }
        CallEnd::Returned(value) if *value != Value::Nothing => format!("returns {value}"),
        _ if !changed.is_empty() => format!("changes its argument to {}", changed.join(" and ")),
        _ if !result.printed.is_empty() => format!("prints {}", quoted(&result.printed)),
        _ => String::new(),
    }
}

fn sample(call: &Call, result: &CallResult) -> String {
    match (answer(call, result), &call.variable) {
        (answer, None) if !answer.is_empty() => format!("{call} {answer}\n"),
        _ => format!("{call}\n"),
    }
}
