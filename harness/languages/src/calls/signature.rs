//! The signatures of functions in languages with static types, and which values fit them.

use viva_model::call::Value;

/// One way to call a function of the student's.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The names that it answers to, as [`viva_model::call::plain_name`] gives them.
    pub names: Vec<String>,
    /// What the generated code writes before the arguments.
    pub callee: String,
    pub form: Form,
    /// The object of a method is its first parameter.
    pub parameters: Vec<Variable>,
    pub result: Variable,
    /// Its head, as the student wrote it.
    pub signature: String,
    /// The index of its file among the members of the program.
    pub member: usize,
    /// viva has chosen types for its type parameters, so other values might fit it too.
    pub is_generic: bool,
    /// It may not compile, so it is left out of a driver until a call needs it.
    pub is_guess: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Plain,
    /// `object.callee(...)`.
    Method,
    /// It fills in a new object, which it takes before its parameters.
    Initializer,
}

/// A parameter or a result.
#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub name: String,
    pub kind: Type,
    /// The type with which the generated code declares it, or its items if it is a C array.
    pub spelling: String,
    /// How many pointers or references lead to the value.
    pub indirections: usize,
    /// The caller sees changes to it, so the driver reports it after the call.
    pub can_change: bool,
    /// In `int grid[][COLUMNS]`, the text `COLUMNS`.
    pub row_length: String,
    /// The function uses it as an array, and not as a pointer to one value.
    pub is_indexed: bool,
    /// The function counts up to it, or down from it.
    pub bounds_a_loop: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    Void,
    Bool,
    Int {
        bits: u32,
        is_signed: bool,
    },
    Float,
    /// A letter that must fit in one byte.
    Byte,
    Letter,
    Text,
    /// A list or a set.
    List(Box<Type>),
    Tuple(Vec<Type>),
    Map(Box<Type>, Box<Type>),
    Optional(Box<Type>),
    /// A C array, or a pointer to one value. It does not know its length.
    Pointer(Box<Type>),
    /// A type of the student's own, by name.
    Object(String),
    #[default]
    Unknown,
}

/// Why a call does not fit a function.
#[derive(Clone, Debug, PartialEq)]
pub enum Misfit {
    Wrong,
    /// It might fit, but viva cannot tell how, for this reason.
    Unclear(String),
}

impl Type {
    /// The value as a parameter of this type takes it.
    pub fn convert(&self, value: &Value) -> Result<Value, Misfit> {
        let unclear = || Err(Misfit::Unclear(format!("viva cannot pass {value} to its parameter")));
        let letter = match value {
            Value::Text(text) => text.parse::<char>().ok(),
            _ => None,
        };
        match (self, value) {
            (Type::Object(_) | Type::Unknown, _) | (Type::Pointer(_), Value::Nothing) => unclear(),
            (Type::Optional(_), Value::Nothing) => Ok(Value::Nothing),
            (Type::Optional(inner), _) => inner.convert(value),
            (Type::Bool, Value::Bool(_)) | (Type::Text, Value::Text(_)) => Ok(value.clone()),
            (Type::Bool, Value::Int(number @ (0 | 1))) => Ok(Value::Bool(*number == 1)),
            (Type::Int { bits: 64.., .. }, Value::BigInt(_)) => unclear(),
            (&Type::Int { bits, is_signed }, _) => {
                let number = whole_number(value, letter).ok_or(Misfit::Wrong)?;
                let end = 1i128 << (bits.min(65) - u32::from(is_signed));
                let fits = (if is_signed { -end } else { 0 }..end).contains(&number.into());
                fits.then_some(Value::Int(number)).ok_or(Misfit::Wrong)
            }
            (Type::Float, _) => value.number().map(Value::Float).ok_or(Misfit::Wrong),
            (Type::Byte, _) if letter.is_some_and(|it| !it.is_ascii()) => unclear(),
            (Type::Byte | Type::Letter, _) if letter.is_some() => Ok(value.clone()),
            (Type::Pointer(item), Value::Text(_)) if **item == Type::Byte => Ok(value.clone()),
            (Type::List(item), Value::Text(text))
                if matches!(**item, Type::Byte | Type::Letter) =>
            {
                self.convert(&letters(text))
            }
            (Type::List(item) | Type::Pointer(item), _) if value.items().is_some() => {
                let items = value.items().unwrap_or_default().iter().map(|it| item.convert(it));
                let list = Value::List(items.collect::<Result<_, _>>()?);
                let is_text = *self == Type::Pointer(Box::new(Type::Byte));
                Ok(joined(&list).filter(|_| is_text).unwrap_or(list))
            }
            (Type::Tuple(kinds), Value::List(items) | Value::Tuple(items)) => {
                let converted = kinds.iter().zip(items).map(|(kind, item)| kind.convert(item));
                let converted = converted.collect::<Result<_, _>>().map(Value::Tuple);
                if kinds.len() == items.len() { converted } else { Err(Misfit::Wrong) }
            }
            (Type::Map(key, item), Value::Map(pairs)) => {
                let pairs = pairs.iter().map(|it| Ok((key.convert(&it.0)?, item.convert(&it.1)?)));
                pairs.collect::<Result<_, _>>().map(Value::Map)
            }
            _ => Err(Misfit::Wrong),
        }
    }

    /// Whether a driver can read and write it.
    pub fn is_data(&self) -> bool {
        match self {
            Type::Object(_) | Type::Unknown => false,
            Type::List(item) | Type::Optional(item) | Type::Pointer(item) => item.is_data(),
            Type::Tuple(items) => items.iter().all(Type::is_data),
            Type::Map(key, item) => key.is_data() && item.is_data(),
            _ => true,
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Type::Object(_))
    }

    /// What a C array or pointer contains.
    pub fn target(&self) -> Option<&Type> {
        if let Type::Pointer(item) = self { Some(item) } else { None }
    }
}

/// C passes booleans and letters as whole numbers.
fn whole_number(value: &Value, letter: Option<char>) -> Option<i64> {
    match value {
        Value::Int(number) => Some(*number),
        Value::Bool(truth) => Some(i64::from(*truth)),
        Value::Float(number) if *number == *number as i64 as f64 => Some(*number as i64),
        _ => letter.filter(|it| it.is_ascii() && !it.is_ascii_digit()).map(|it| it as i64),
    }
}

/// A text as a list of its letters.
pub fn letters(text: &str) -> Value {
    Value::List(text.chars().map(|letter| Value::Text(letter.into())).collect())
}

/// A list of texts as one text.
pub fn joined(list: &Value) -> Option<Value> {
    let text =
        |item: &'_ Value| if let Value::Text(text) = item { Some(text.clone()) } else { None };
    list.items()?.iter().map(text).collect::<Option<_>>().map(Value::Text)
}

/// Splits a text at each separator that is outside of all brackets.
pub fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|letter| {
        depth += i32::from("<([".contains(letter)) - i32::from(">)]".contains(letter));
        letter == separator && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// For `std::map<int, bool>`, the name `map` and the arguments `int` and `bool`.
pub fn name_and_arguments(text: &str) -> (&str, Vec<&str>) {
    let (path, rest) = text.split_once('<').unwrap_or((text, ""));
    let arguments = split_outside_brackets(rest.trim_end().strip_suffix('>').unwrap_or(rest), ',');
    (path.rsplit("::").next().unwrap_or(path).trim(), arguments)
}

/// Replaces each whole word for which `replacement` has a text.
pub fn replace_words(text: &str, replacement: impl Fn(&str) -> Option<String>) -> String {
    static WORD: crate::Pattern = crate::Pattern::new(r"'?\w+");
    let replace = |found: &regex::Captures| replacement(&found[0]).unwrap_or(found[0].to_owned());
    WORD.regex().replace_all(text, replace).into_owned()
}

/// A text with single spaces in place of its line breaks and indentation.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A type whose spelling is longer than this is not read.
pub const MAX_TYPE_BYTES: usize = 400;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_fits_only_if_nothing_of_it_is_lost() {
        let int = |bits, is_signed| Type::Int { bits, is_signed };
        for (kind, given, taken) in [
            (int(32, true), "2.0", Some("2")),
            (int(32, true), "2.5", None),
            (int(32, true), "-2147483648", Some("-2147483648")),
            (int(32, true), "2147483648", None),
            (int(128, false), "-1", None),
            (Type::Float, "2", Some("2.0")),
            (Type::Letter, "'ab'", None),
            (Type::List(Box::new(Type::Letter)), "'ab'", Some("['a', 'b']")),
            (Type::Pointer(Box::new(Type::Byte)), "('a', 'b')", Some("'ab'")),
            (Type::Tuple(vec![Type::Bool]), "[true, true]", None),
        ] {
            let taken = taken.map(|it| it.parse().unwrap()).ok_or(Misfit::Wrong);
            assert_eq!(kind.convert(&given.parse().unwrap()), taken, "{given}");
        }
    }
}
