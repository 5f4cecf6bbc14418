//! Writes cases and steps as a teacher would. No value spans lines, so the text can be indented.

use serde::Serialize;
use toml::{Table, Value};

use crate::cases::Case;
use crate::cases::case::Step;

/// The keys that give input come first, in this order.
const FIRST_KEYS: [&str; 6] = ["call", "args", "files", "stdin", "type", "eof"];
/// The keys whose text may be written as a bare number.
const NUMBER_KEYS: [&str; 3] = ["type", "number", "args"];
/// A longer list of steps has a line for each.
const MAX_WIDTH: usize = 76;

/// The lines of a case, without its heading.
pub fn case(case: &Case) -> String {
    let line = |(key, value): (String, Value)| match &value {
        Value::Array(_) if key == "steps" => {
            let steps: Vec<_> = case.steps.iter().map(step).collect();
            match format!("steps = [{}]\n", steps.join(", ")) {
                line if line.len() <= MAX_WIDTH => line,
                _ => format!("steps = [\n  {},\n]\n", steps.join(",\n  ")),
            }
        }
        _ => format!("{}\n", pair(&key, &value)),
    };
    settings(case).into_iter().map(line).collect()
}

pub fn step(step: &Step) -> String {
    let pairs: Vec<_> = settings(step).iter().map(|(key, value)| pair(key, value)).collect();
    format!("{{ {} }}", pairs.join(", "))
}

/// The keys that do not have their default value.
fn settings(of: &impl Serialize) -> Vec<(String, Value)> {
    let table = Table::try_from(of).expect("it was read from a table");
    let is_set = |(key, value): &(String, Value)| match value {
        _ if key == "returns" || key == "arguments_after" => true,
        Value::Boolean(set) => *set,
        Value::Array(list) => !list.is_empty(),
        Value::Table(inner) => !inner.is_empty(),
        _ => true,
    };
    let mut pairs: Vec<_> = table.into_iter().filter(is_set).collect();
    pairs.sort_by_key(|(key, _)| FIRST_KEYS.iter().position(|it| it == key).unwrap_or(usize::MAX));
    pairs
}

fn pair(key: &str, value: &Value) -> String {
    format!("{key} = {}", inline(value, NUMBER_KEYS.contains(&key)))
}

fn inline(value: &Value, may_be_number: bool) -> String {
    match value {
        Value::String(text) if may_be_number && is_plain_number(text) => text.clone(),
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|it| inline(it, may_be_number)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Table(table) => {
            let pair = |(key, value): (&String, _)| {
                format!("{} = {}", key_name(key), inline(value, false))
            };
            format!("{{ {} }}", table.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// Whether the text stays the same if it is read as a number and written again.
fn is_plain_number(text: &str) -> bool {
    let is_decimal = |it: f64| it.is_finite() && it.fract() != 0.0 && it.to_string() == text;
    text.parse::<i64>().is_ok_and(|it| it.to_string() == text) || text.parse().is_ok_and(is_decimal)
}

fn key_name(key: &str) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric());
    if is_bare { key.to_owned() } else { quoted(key) }
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' | '\n' | '\t' | '\r' => c.escape_default().to_string(),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
