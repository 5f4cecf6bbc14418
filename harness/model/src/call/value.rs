//! The values that functions take and return.

use std::fmt::{self, Write};

/// `Display` writes a literal, and `FromStr` reads it back.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `None`, `null` or `undefined`.
    Nothing,
    Bool(bool),
    Int(i64),
    /// The digits of a whole number that does not fit in `Int`, after a `-` if it is negative.
    BigInt(String),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// Something that viva cannot read, such as an instance of the student's class, with the name
    /// of its type. It has no literal.
    Unreadable(String),
    /// Something that is certainly no data, such as a function, with the name of its type. It has
    /// no literal.
    NotData(String),
}

impl Value {
    /// A whole number of any size, from its digits.
    pub fn whole(digits: &str) -> Option<Value> {
        if let Ok(number) = digits.parse() {
            return Some(Value::Int(number));
        }
        let sign = if digits.starts_with('-') { "-" } else { "" };
        let digits = digits.strip_prefix(['-', '+']).unwrap_or(digits);
        let is_number = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
        is_number.then(|| Value::BigInt(format!("{sign}{}", digits.trim_start_matches('0'))))
    }

    /// The items of a list, a tuple or a set.
    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => Some(items),
            _ => None,
        }
    }

    /// The nearest floating-point number, if this is a number.
    pub fn number(&self) -> Option<f64> {
        match self {
            Value::Int(number) => Some(*number as f64),
            Value::BigInt(digits) => digits.parse().ok(),
            Value::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// Whether `test` holds for this value or for any value inside it.
    pub fn any(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self)
            || match self {
                Value::Map(pairs) => pairs.iter().any(|(key, it)| key.any(test) || it.any(test)),
                _ => self.items().unwrap_or_default().iter().any(|item| item.any(test)),
            }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Nothing => f.write_str("None"),
            Value::Bool(value) => value.fmt(f),
            Value::Int(number) => number.fmt(f),
            Value::BigInt(digits) => f.write_str(digits),
            Value::Float(number) => write!(f, "{number:?}"),
            Value::Text(text) => write_text(f, text),
            Value::List(items) => write_items(f, "[", items, "]"),
            Value::Tuple(items) if items.len() == 1 => write_items(f, "(", items, ",)"),
            Value::Tuple(items) => write_items(f, "(", items, ")"),
            Value::Set(items) if items.is_empty() => f.write_str("set()"),
            // With the comma, `{true}` could not be taken for a placeholder.
            Value::Set(items) if items.len() == 1 => write_items(f, "{", items, ",}"),
            Value::Set(items) => write_items(f, "{", items, "}"),
            Value::Map(pairs) => {
                write_items(f, "{", pairs.iter().map(|(key, it)| format!("{key}: {it}")), "}")
            }
            Value::Unreadable(kind) | Value::NotData(kind) => write!(f, "<{kind}>"),
        }
    }
}

fn write_items(
    f: &mut fmt::Formatter,
    open: &str,
    items: impl IntoIterator<Item = impl fmt::Display>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    f.write_str(close)
}

fn write_text(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(f, "\\{letter}")?,
            '\n' => f.write_str("\\n")?,
            '\r' => f.write_str("\\r")?,
            '\t' => f.write_str("\\t")?,
            _ if letter.is_control() => write!(f, "\\u{:04x}", u32::from(letter))?,
            _ => f.write_char(letter)?,
        }
    }
    f.write_char('"')
}
