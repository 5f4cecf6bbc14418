//! Words for what a call did.

use std::fmt::Display;

use viva_assignment::checker::ending;
use viva_assignment::mistake::nearest;
use viva_model::call::{Call, CallEnd, CallResult, Value, plain_name};
use viva_model::dialogue::{End, Limit, Transcript, Turn};
use viva_model::result::Verdict;

use super::{CallRun, compare};

/// The cause of every `review` of a call.
pub const CANNOT_CALL: &str = "cannot-call";
/// Longer values and calls are shortened.
const MAX_LETTERS: usize = 300;
const MAX_PRINTED_LINES: usize = 20;

pub fn shown(value: &impl Display) -> String {
    let text = value.to_string();
    match text.char_indices().nth(MAX_LETTERS) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text,
    }
}

pub fn quoted(value: &impl Display) -> String {
    format!("`{}`", shown(value))
}

pub fn sentence(call: &Call, end: &CallEnd) -> String {
    format!("{} {}.", quoted(call), what_happened(end, quoted).trim_end_matches('.'))
}

fn what_happened(end: &CallEnd, show: fn(&Value) -> String) -> String {
    match end {
        CallEnd::Returned(Value::Nothing) | CallEnd::Finished => "returned nothing".to_owned(),
        CallEnd::Returned(value) => format!("returned {}", show(value)),
        CallEnd::Raised(exception) => {
            let class = exception.classes.first().map_or("an exception", String::as_str);
            format!("raised {class}: {}", shown(&exception.message))
                .trim_end_matches([':', ' '])
                .to_owned()
        }
        CallEnd::Ended(End::Crashed(crash)) => format!("crashed: {}", crash.summary),
        CallEnd::Ended(End::Exited(_) | End::Stopped) => "ended the whole program".to_owned(),
        CallEnd::Ended(End::Limit(limit)) => match limit {
            Limit::Cpu => "was still computing when it ran out of time",
            Limit::Silence | Limit::Turns => "was still waiting when it ran out of time",
            Limit::Output | Limit::Disk => "kept printing or writing without end",
            Limit::Memory => "used up its memory",
            Limit::Processes => "started too many processes or threads",
        }
        .to_owned(),
        CallEnd::Missing(_) => "was not found".to_owned(),
        CallEnd::WrongSignature(signature) => format!("does not fit `{}`", shown(signature)),
        CallEnd::Uncallable(why) => format!("could not be called: {}", shown(why)),
    }
}

/// The first `count` calls of a run, each with what it did.
pub fn history(run: &CallRun, count: usize) -> String {
    let mut lines = Vec::new();
    for (call, result) in run.calls.iter().zip(&run.results).take(count) {
        lines.push(shown(call));
        let printed = result.printed.lines().take(MAX_PRINTED_LINES);
        lines.extend(printed.map(|line| format!("    printed: {}", shown(&line))));
        for (at, (before, after)) in call.arguments.iter().zip(&result.arguments).enumerate() {
            let is_changed = before.value().is_some_and(|it| compare::is_changed(it, after));
            lines.extend(
                is_changed.then(|| format!("    left {} in {}", shown(after), argument(at, call))),
            );
        }
        let is_kept = call.variable.is_some() && matches!(result.end, CallEnd::Returned(_));
        if !is_kept && (result.end != CallEnd::Finished || run.calls.len() == 1) {
            lines.push(format!("    {}", what_happened(&result.end, shown)));
        }
    }
    lines.join("\n")
}

pub fn argument(position: usize, call: &Call) -> String {
    match ["first", "second", "third", "fourth"].get(position) {
        _ if call.arguments.len() == 1 => "its argument".to_owned(),
        Some(ordinal) => format!("its {ordinal} argument"),
        None => format!("its argument number {}", position + 1),
    }
}

/// Whether a function can change such an argument in every language.
pub fn can_change(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Map(_) | Value::Set(_))
}

/// The verdict on an exception that was not wanted, a crash, a limit or an exit.
pub fn fault(id: &str, call: &Call, end: &CallEnd) -> Verdict {
    let failed = |cause: &str| Verdict::failed(id, cause, sentence(call, end));
    let use_parameters =
        "Take the values from the parameters and return the result, without reading input.";
    match end {
        CallEnd::Raised(exception) => {
            let reads_input = ["EOF when reading", "No line found"]
                .iter()
                .any(|it| exception.message.contains(it));
            Verdict {
                hint: reads_input.then(|| use_parameters.to_owned()),
                ..failed("crash").at(exception.place.clone())
            }
        }
        CallEnd::Ended(End::Limit(Limit::Disk)) => {
            failed("output-limit").possibly("A loop that never ends.")
        }
        CallEnd::Ended(end) => {
            let transcript = Transcript {
                turns: vec![Turn::default()],
                end: end.clone(),
                ..Transcript::default()
            };
            match ending::fault(id, "", &transcript) {
                Some(Verdict { cause, hint, place, .. }) => {
                    Verdict { cause, hint, place, ..failed("") }
                }
                None => failed("ends-early")
                    .hint("Return from the function, and let the program go on."),
            }
        }
        _ => failed("crash"),
    }
}

/// The verdict on a call that could not be made.
pub fn refusal(id: &str, call: &Call, end: &CallEnd, returns: Option<&Value>) -> Verdict {
    let (name, example) = (&call.name, quoted(call));
    let kind = match call {
        Call { object: Some(_), .. } => "method",
        _ if call.variable.is_some() && name.starts_with(char::is_uppercase) => "class",
        _ => "function",
    };
    let verdict = match end {
        CallEnd::Missing(names) => {
            let message =
                format!("I found no {kind} named `{name}`, so I could not call {example}.");
            let others = names.iter().filter(|it| plain_name(it) != plain_name(name));
            let hint = match nearest(name, &others.clone().map(String::as_str).collect::<Vec<_>>())
            {
                _ if others.count() < names.len() => {
                    Some(format!("Check where you defined `{name}`, and how far it is indented."))
                }
                near => near.map(|near| {
                    format!("You have `{near}`. If that is the one, rename it to `{name}`.")
                }),
            };
            Verdict { hint, ..Verdict::failed(id, "missing-function", message) }
        }
        CallEnd::WrongSignature(signature) => {
            let message =
                format!("Your `{}` cannot take the arguments of {example}.", shown(signature));
            Verdict::failed(id, "wrong-signature", message)
        }
        _ => {
            let message = format!("{} A person must decide.", sentence(call, end));
            Verdict::review(id, message).because(CANNOT_CALL)
        }
    };
    let parameters =
        call.arguments.iter().map(|it| it.value().map_or("object".to_owned(), type_of));
    let result = returns.map_or(String::new(), |value| format!(" -> {}", type_of(value)));
    verdict.expected(format!(
        "the {kind} {name}({}){result}",
        parameters.collect::<Vec<_>>().join(", ")
    ))
}

fn type_of(value: &Value) -> String {
    let of = |kind: &str, items: &[Value]| {
        items.first().map_or(kind.to_owned(), |it| format!("{kind} of {}", type_of(it)))
    };
    match value {
        Value::Nothing => "nothing".to_owned(),
        Value::Bool(_) => "boolean".to_owned(),
        Value::Int(_) | Value::BigInt(_) => "whole number".to_owned(),
        Value::Float(_) => "decimal number".to_owned(),
        Value::Text(_) => "text".to_owned(),
        Value::List(items) => of("list", items),
        Value::Set(items) => of("set", items),
        Value::Tuple(_) => "tuple".to_owned(),
        Value::Map(_) => "map".to_owned(),
        Value::Unreadable(kind) | Value::NotData(kind) => kind.clone(),
    }
}

pub fn hint_for_result(expected: &Value, actual: &Value, result: &CallResult) -> Option<String> {
    let bare = if let Value::Text(text) = expected { text.clone() } else { expected.to_string() };
    let hint = match actual {
        Value::Nothing
            if !bare.is_empty() && result.printed.to_lowercase().contains(&bare.to_lowercase()) =>
        {
            "Your function prints its answer. Return it with `return`, so that the caller gets it."
        }
        Value::Nothing => {
            "Check that every path through the function ends with a `return` of the result."
        }
        Value::Text(text)
            if text.eq_ignore_ascii_case(&bare) && !matches!(expected, Value::Text(_)) =>
        {
            "Return the value itself, and not a text that spells it."
        }
        _ => return None,
    };
    Some(hint.to_owned())
}
