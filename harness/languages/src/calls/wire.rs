//! The text in which viva and a driver exchange calls and results. It is made of words with spaces
//! between them, so that every language can read it in a few lines.
//!
//! The first letter of a value's word gives its kind:
//!
//! | word | value |
//! | --- | --- |
//! | `n`, `t`, `f` | nothing, true, false |
//! | `i-12`, `d2.5` | a whole number, a floating-point number |
//! | `s6869` | a text, as the hexadecimal digits of its UTF-8 |
//! | `l2`, `u2`, `e2` | a list, a tuple or a set of the next two values |
//! | `m2` | a map of the next two keys, each followed by its value |
//! | `v0` | the variable with this number |
//! | `o6869`, `x6869` | something unreadable, or something that is no data, with its type's name |
//!
//! The input starts with the most bytes of output to report for a call, and the number of
//! sequences. Each sequence is a line that starts with the number of its calls. A call is
//! `FUNCTION VARIABLE OBJECT COUNT ARGUMENT...`, where -1 stands for no variable or no object.
//!
//! The driver writes the line `started`, a line for each call, and `done` after each sequence. It
//! may exit after any sequence. It skips the rest of a sequence if a call cannot be made, or if a
//! call that sets a variable raises an exception. The line of a call is one of these:
//!
//! - `returned PRINTED VALUE ARGUMENT...`
//! - `finished PRINTED ARGUMENT...`
//! - `raised PRINTED CLASSES MESSAGE FILE LINE FILE LINE...`, with the innermost frame first
//! - `missing PRINTED`, `signature PRINTED TEXT` or `uncallable PRINTED TEXT`

use std::fmt::Write;

use viva_model::call::{CallEnd, CallResult, Exception, MAX_DEPTH, Value};

use super::DriverReport;
use crate::build::copy::SourceCopy;

/// The driver writes this file in its working folder.
pub const RESULTS_FILE: &str = ".viva-results";

/// Appends a space and the value.
pub fn write_value(line: &mut String, value: &Value) {
    let mut word = |word: std::fmt::Arguments| write!(line, " {word}").expect("it is a string");
    match value {
        Value::Nothing | Value::Unreadable(_) | Value::NotData(_) => word(format_args!("n")),
        Value::Bool(true) => word(format_args!("t")),
        Value::Bool(false) => word(format_args!("f")),
        Value::Int(_) | Value::BigInt(_) => word(format_args!("i{value}")),
        // Every language reads this spelling.
        Value::Float(_) => word(format_args!("d{}", value.to_string().replace("inf", "Infinity"))),
        Value::Text(text) => word(format_args!("s{}", hex::encode(text))),
        Value::List(items) => word(format_args!("l{}", items.len())),
        Value::Tuple(items) => word(format_args!("u{}", items.len())),
        Value::Set(items) => word(format_args!("e{}", items.len())),
        Value::Map(pairs) => {
            word(format_args!("m{}", pairs.len()));
            pairs.iter().flat_map(|(key, it)| [key, it]).for_each(|it| write_value(line, it));
        }
    }
    value.items().unwrap_or_default().iter().for_each(|item| write_value(line, item));
}

/// The student's process wrote this text, so it may contain anything.
pub fn read_report(text: &str, copy: &SourceCopy) -> DriverReport {
    let mut lines = text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
    let has_started = lines.next() == Some("started");
    let (mut finished, mut unfinished) = (Vec::new(), Vec::new());
    for line in lines {
        if line == "done" {
            finished.push(std::mem::take(&mut unfinished));
        } else {
            let damaged = || CallEnd::Uncallable("its result could not be read".to_owned()).into();
            unfinished.push(read_result(line, copy).unwrap_or_else(damaged));
        }
    }
    DriverReport { has_started, finished, unfinished }
}

fn read_result(line: &str, copy: &SourceCopy) -> Option<CallResult> {
    let mut words = line.split(' ').peekable();
    let kind = words.next()?;
    let mut values = Vec::new();
    while words.peek().is_some() {
        values.push(read_value(&mut words, 0)?);
    }
    let mut values = values.into_iter();
    let printed = text(values.next()?)?;
    let end = match kind {
        "returned" => CallEnd::Returned(values.next()?),
        "finished" => CallEnd::Finished,
        "raised" => CallEnd::Raised(read_exception(&mut values, copy)?),
        "missing" => CallEnd::Missing(Vec::new()),
        "signature" => CallEnd::WrongSignature(text(values.next()?)?),
        "uncallable" => CallEnd::Uncallable(text(values.next()?)?),
        _ => return None,
    };
    Some(CallResult { end, arguments: values.collect(), printed })
}

fn read_exception(
    values: &mut impl Iterator<Item = Value>,
    copy: &SourceCopy,
) -> Option<Exception> {
    let classes = values.next()?.items()?.iter().cloned().filter_map(text).collect();
    let message = copy.restore_paths(&text(values.next()?)?);
    let frames: Vec<_> = values.collect();
    let place = frames
        .chunks_exact(2)
        .find_map(|frame| copy.place(&text(frame[0].clone())?, &frame[1].to_string()));
    Some(Exception { classes, message, place, is_accident: false })
}

fn text(value: Value) -> Option<String> {
    if let Value::Text(text) = value { Some(text) } else { None }
}

fn read_value<'a>(words: &mut impl Iterator<Item = &'a str>, depth: usize) -> Option<Value> {
    let (kind, rest) = words.next().filter(|_| depth <= MAX_DEPTH)?.split_at_checked(1)?;
    let text = || Some(String::from_utf8_lossy(&hex::decode(rest).ok()?).into_owned());
    let mut next = || read_value(words, depth + 1);
    let count = || rest.parse::<usize>().ok().map(|count| 0..count);
    Some(match kind {
        "n" => Value::Nothing,
        "t" | "f" => Value::Bool(kind == "t"),
        "i" => Value::whole(rest)?,
        "d" => Value::Float(rest.parse().ok()?),
        "s" => Value::Text(text()?),
        "o" => Value::Unreadable(text()?),
        "x" => Value::NotData(text()?),
        "l" => Value::List(count()?.map(|_| next()).collect::<Option<_>>()?),
        "u" => Value::Tuple(count()?.map(|_| next()).collect::<Option<_>>()?),
        "e" => Value::Set(count()?.map(|_| next()).collect::<Option<_>>()?),
        "m" => Value::Map(count()?.map(|_| next().zip(next())).collect::<Option<_>>()?),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_back_and_a_report_may_be_cut_anywhere() {
        let literal = "[None, true, -1, 99999999999999999999, -inf, 'é \\n', (), {1: {2.5,}}]";
        let value: Value = literal.parse().unwrap();
        let mut report = "started\nreturned s6869".to_owned();
        write_value(&mut report, &value);
        report += " l0\ndone\n";
        let read = |text| read_report(text, &SourceCopy::default());
        let arguments = vec![Value::List(Vec::new())];
        let result = CallResult { end: CallEnd::Returned(value), arguments, printed: "hi".into() };
        assert_eq!(read(&report).finished, [[result.clone()]]);
        for end in 0..report.len() {
            let cut = read(&report[..end]);
            assert!(cut.finished.is_empty() && cut.unfinished.iter().all(|it| *it == result));
        }
    }

    #[test]
    fn a_damaged_line_is_no_result() {
        let deep = format!("returned s{}", " l1".repeat(100_000));
        for line in ["", "returned", "returned s l999999999999999", "returned s é", &deep] {
            assert_eq!(read_result(line, &SourceCopy::default()), None);
        }
    }
}
