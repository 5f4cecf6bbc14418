//! Drafts a case that calls the methods of the examples in random order, on one object.

use std::collections::BTreeMap;

use anyhow::Result;
use viva_checkers::generate::{Generator, Input};
use viva_model::call::{Argument, Call, CallBatch, CallEnd, CallResult, Value};
use viva_model::dialogue::Program;

use crate::inputs::{Domain, Range, quoted};

/// The longest sequences that are tried. Shorter ones make the solution fail less often.
const LENGTHS: [usize; 3] = [8, 4, 2];
const TRIALS: usize = 60;
const COMMENT: &str = "# Guessed: your examples' methods in any order, with values like theirs.\n\
                       # Remove what your task does not allow.\n";

/// The keys of the case. There is none unless the first call makes an object and all the others
/// call its methods. `may_raise` says whether exceptions are a part of the task.
pub fn random_calls(
    calls: &[Call],
    may_raise: bool,
    program: &dyn Program,
) -> Result<Option<String>> {
    let [first, uses @ ..] = calls else { return Ok(None) };
    let is_plain_use = |it: &Call| {
        it.object.is_some()
            && it.object == first.variable
            && it.variable.is_none()
            && it.name.is_ascii()
            && it.arguments.len() < 10
            && it.arguments.iter().all(|argument| argument.value().is_some())
    };
    if uses.is_empty() || !uses.iter().all(is_plain_use) {
        return Ok(None);
    }
    let mut methods: Vec<&Call> = Vec::new();
    for call in uses {
        methods.extend(methods.iter().all(|it| it.name != call.name).then_some(call));
    }
    for length in LENGTHS {
        let random = random_keys(&methods, calls, length);
        if mostly_works(&random, first, &methods, may_raise, program)? {
            let first = quoted(&first.to_string());
            let steps = format!("steps = [{{ call = {first} }}, {{ commands = \"calls\" }}]");
            return Ok(Some(format!("{COMMENT}{random}{steps}")));
        }
    }
    Ok(None)
}

fn random_keys(methods: &[&Call], calls: &[Call], length: usize) -> String {
    let mut keys = format!("random.calls.length = {{ from = 1, to = {length} }}\n");
    let mut commands = String::new();
    for method in methods {
        let mut call = (*method).clone();
        for (at, argument) in call.arguments.iter_mut().enumerate() {
            let name = format!("{}_{}", method.name, at + 1);
            keys +=
                &format!("random.calls.with.{name} = {}\n", domain(method, at, calls).toml(&[]));
            *argument = Argument::Variable(format!("{{{name}}}"));
        }
        commands += &format!("  [{{ call = {} }}],\n", quoted(&call.to_string()));
    }
    format!("{keys}random.calls.commands = [\n{commands}]\n")
}

/// A whole number goes up to the largest one in any example, which may be a capacity or a balance.
/// Any other value is one of the examples' own.
fn domain(method: &Call, at: usize, calls: &[Call]) -> Domain {
    let same = calls.iter().filter(|it| it.name == method.name);
    let own: Vec<_> = same.filter_map(|it| it.arguments.get(at)?.value()).collect();
    if !own.iter().all(|it| matches!(it, Value::Int(_))) {
        return Domain::choice(own);
    }
    let all = calls.iter().flat_map(|it| &it.arguments).filter_map(|it| it.value()?.number());
    let lowest = own.iter().filter_map(|it| it.number()).fold(1.0, f64::min);
    Domain::Number(Range::whole(lowest, all.fold(lowest, f64::max)))
}

/// Whether the solution gets through at least two thirds of the sequences.
fn mostly_works(
    random: &str,
    first: &Call,
    methods: &[&Call],
    may_raise: bool,
    program: &dyn Program,
) -> Result<bool> {
    let mut tables: BTreeMap<String, _> = toml::from_str(random)?;
    let generator = Generator::new(&tables.remove("random").unwrap_or_default(), &[]);
    let inputs = generator.and_then(|it| it.inputs(TRIALS, "draft", &[])).unwrap_or_default();
    let call = |command: &Value| {
        let [Value::Text(index), values @ ..] = command.items()? else { return None };
        let arguments = values.iter().cloned().map(Argument::Value).collect();
        Some(Call { arguments, ..methods[index.parse::<usize>().ok()?].clone() })
    };
    let sequence = |input: &Input| -> Vec<Call> {
        let commands = input["calls"].items().unwrap_or_default();
        [first.clone()].into_iter().chain(commands.iter().filter_map(call)).collect()
    };
    let sequences: Vec<_> = inputs.iter().map(sequence).collect();
    let batch = CallBatch {
        sequences: sequences.iter().map(Vec::as_slice).collect(),
        ..CallBatch::default()
    };
    let works = |result: &CallResult| match &result.end {
        CallEnd::Returned(_) | CallEnd::Finished => true,
        CallEnd::Raised(exception) => may_raise && !exception.is_accident,
        _ => false,
    };
    let good = program.call(&batch)?.sequences.iter().filter(|it| it.iter().all(works)).count();
    Ok(good > 0 && 3 * good >= 2 * sequences.len())
}
