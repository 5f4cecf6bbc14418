//! The values that a teacher writes for calls, and the placeholders in them.

use std::borrow::Cow;

use anyhow::Result;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use viva_model::call::{ParseError, Value};

use crate::cases::case::Scalar;
use crate::cases::placeholders::{BRACES, Filling, Lookup};
use crate::generate::domain;

/// A table with only this key holds a value that TOML has no spelling for.
const LITERAL: &str = "literal";

/// What else is compared with the reference, besides the returned value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// What each call prints.
    Printed,
    /// The arguments after each call.
    Arguments,
    /// Whether each call raises an exception.
    Exceptions,
}

/// `true`, or the name of an exception.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "true, or the name of an exception")]
pub enum Raises {
    Any(bool),
    Named(String),
}

/// A value as TOML writes it, or `{ literal = "(1, None)" }`. It is kept as the text of a literal,
/// which may have placeholders.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal(pub Scalar);

impl Literal {
    pub fn of(value: &Value) -> Literal {
        Literal(Scalar(value.to_string()))
    }

    pub fn value(&self) -> Result<Value, ParseError> {
        self.0.0.parse()
    }

    /// What a row of `each` or `table` puts in place of a placeholder.
    pub fn filling(&self) -> Option<Filling> {
        let value = self.value().ok()?;
        let text = match &value {
            Value::Float(number) if number.fract() == 0.0 => format!("{number:.1}"),
            Value::Float(number) => number.to_string(),
            other => domain::typed(other),
        };
        Some(Filling { text, value: Some(value), has_no_lines: false })
    }

    /// A text that is only a placeholder, such as "{n}", stands for that value with its own type.
    pub fn filled(&self, lookup: Lookup) -> Literal {
        Literal(Scalar(fill(&self.0.0, lookup, true)))
    }
}

pub fn fill_call(call: &Scalar, lookup: Lookup) -> Scalar {
    // The function's name may be a placeholder too.
    let (head, rest) = call.0.split_at(call.0.find('(').unwrap_or(0));
    let name =
        |found: &regex::Captures| lookup(&found[1]).map_or(found[0].to_owned(), |it| it.text);
    Scalar(BRACES.replace_all(head, name).into_owned() + &fill(rest, lookup, false))
}

/// Outside of quotes a value is written as a literal. Inside them it is a part of the text.
fn fill(text: &str, lookup: Lookup, unquotes: bool) -> String {
    let (mut filled, mut rest, mut quote) = (String::new(), text, None);
    let placeholder = |text: &str| {
        let (inner, _) = text.strip_prefix('{')?.split_once('}')?;
        Some((lookup(inner)?, inner.len() + 2))
    };
    let literal = |it: Filling| it.value.unwrap_or(Value::Text(it.text)).to_string();
    while let Some(letter) = rest.chars().next() {
        let quoted =
            rest.strip_prefix('"').filter(|_| unquotes && quote.is_none()).and_then(placeholder);
        let (written, length) = match (quoted, placeholder(rest)) {
            (Some((filling, length)), _) if rest[1 + length..].starts_with('"') => {
                (literal(filling), length + 2)
            }
            (_, Some((filling, length))) if quote.is_none() => (literal(filling), length),
            (_, Some((filling, length))) => {
                let escaped = Value::Text(filling.text).to_string();
                (escaped[1..escaped.len() - 1].replace('\'', "\\'"), length)
            }
            _ if letter == '\\' => {
                let escape: String = rest.chars().take(2).collect();
                (escape.clone(), escape.len())
            }
            _ => {
                if quote.take_if(|it| *it == letter).is_none() && "\"'".contains(letter) {
                    quote.get_or_insert(letter);
                }
                (letter.into(), letter.len_utf8())
            }
        };
        filled += &written;
        rest = &rest[length..];
    }
    filled
}

fn literal_of(value: &toml::Value) -> Result<String, String> {
    let all = |items: Vec<Result<String, String>>| {
        Ok::<_, String>(items.into_iter().collect::<Result<Vec<_>, _>>()?.join(", "))
    };
    Ok(match value {
        // A file saved on Windows has these inside its strings of several lines.
        toml::Value::String(text) => Value::Text(text.replace("\r\n", "\n")).to_string(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => Value::Float(*number).to_string(),
        toml::Value::Boolean(truth) => truth.to_string(),
        toml::Value::Datetime(date) => {
            return Err(format!("write the date in quotes, as in \"{date}\""));
        }
        toml::Value::Array(items) => format!("[{}]", all(items.iter().map(literal_of).collect())?),
        toml::Value::Table(table) => match table.get(LITERAL).and_then(toml::Value::as_str) {
            Some(literal) if table.len() == 1 => literal.to_owned(),
            _ => {
                let pair = |(key, it): (&String, _)| {
                    Ok(format!("{}: {}", Value::Text(key.clone()), literal_of(it)?))
                };
                format!("{{{}}}", all(table.iter().map(pair).collect())?)
            }
        },
    })
}

/// `None` unless both TOML and JSON keep the value exactly.
fn as_toml(value: &Value) -> Option<toml::Value> {
    Some(match value {
        Value::Bool(truth) => (*truth).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number)
            if value.to_string().len() < 16
                && (*number == 0.0 || (1e-4..1e15).contains(&number.abs())) =>
        {
            (*number).into()
        }
        Value::Text(text) if !text.contains('\r') => text.as_str().into(),
        Value::List(items) => items.iter().map(as_toml).collect::<Option<Vec<_>>>()?.into(),
        _ => return None,
    })
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = literal_of(&toml::Value::deserialize(deserializer)?);
        text.map(|text| Literal(Scalar(text))).map_err(serde::de::Error::custom)
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value().ok().as_ref().and_then(as_toml) {
            Some(plain) => plain.serialize(serializer),
            None => serializer.collect_map([(LITERAL, &self.0.0)]),
        }
    }
}

impl JsonSchema for Literal {
    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number", "boolean", "array", "object"] })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::Case;

    #[test]
    fn a_placeholder_is_a_literal_outside_quotes_and_text_inside_them() {
        let case: Case = toml::from_str(
            r#"
            table = [{ f = "join", s = "it's \"5\"", n = 5, xs = [1, 2.0] }]
            call = """{f}({s}, '{s}!', "{n}", {xs}, {1: {n}})"""
            returns = ["{n}", "{n}!", "{xs}", { literal = "('{n}', None)" }]"#,
        )
        .unwrap();
        let step = &case.rows()[0].steps[0];
        let call: viva_model::call::Call = step.call.as_ref().unwrap().0.parse().unwrap();
        assert_eq!(call.to_string(), r#"join("it's \"5\"", "it's \"5\"!", "5", [1, 2.0], {1: 5})"#);
        let returns = step.returns.as_ref().unwrap().value().unwrap();
        assert_eq!(returns.to_string(), r#"[5, "5!", [1, 2.0], ("5", None)]"#);
    }

    #[test]
    fn every_value_survives_toml_and_json() {
        for text in [
            "None",
            "false",
            "[]",
            "''",
            "'None'",
            "'a\\r\\n'",
            "(1,)",
            "{1: [None]}",
            "{'literal': '1'}",
            "set()",
            "2.0",
            "0.30000000000000004",
            "1e-300",
            "-inf",
            "100000000000000000000",
            "[[1], ['{a}']]",
        ] {
            let case =
                Case { returns: Some(Literal::of(&text.parse().unwrap())), ..Case::default() };
            let from_toml: Case = toml::from_str(&toml::to_string(&case).unwrap()).unwrap();
            let from_json: Case =
                serde_json::from_str(&serde_json::to_string(&case).unwrap()).unwrap();
            assert_eq!([&from_toml.returns, &from_json.returns], [&case.returns; 2], "{text}");
        }
    }
}
