//! Calls of a student's functions, written in the same way for every language.

mod parse;
mod result;
mod value;

use std::fmt;

pub use parse::{MAX_DEPTH, ParseError};
pub use result::{CallEnd, CallResult, CallResults, Conventions, Exception};
pub use value::Value;

use crate::dialogue::Setup;

/// One call, such as `median(1, 2, 3)`, `s = Stack()` or `s.push(5)`. It implements `FromStr`.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The variable that keeps the result for the later calls of the same sequence.
    pub variable: Option<String>,
    /// The variable whose method is called.
    pub object: Option<String>,
    /// The name of the function, the method or the class.
    pub name: String,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Value(Value),
    /// The result of an earlier call.
    Variable(String),
}

/// Sequences of calls that may share a process. Each starts with the program's global variables
/// at their initial values.
#[derive(Clone, Debug, Default)]
pub struct CallBatch<'a> {
    pub sequences: Vec<&'a [Call]>,
    pub setup: Setup,
    /// Whether everything that the calls print is needed. Otherwise only its start is kept.
    pub needs_output: bool,
}

impl Argument {
    pub fn value(&self) -> Option<&Value> {
        match self {
            Argument::Value(value) => Some(value),
            Argument::Variable(_) => None,
        }
    }
}

/// A name without its naming convention, so that `is_prime` and `isPrime` are equal.
pub fn plain_name(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(variable) = &self.variable {
            write!(f, "{variable} = ")?;
        }
        if let Some(object) = &self.object {
            write!(f, "{object}.")?;
        }
        let arguments: Vec<_> = self.arguments.iter().map(Argument::to_string).collect();
        write!(f, "{}({})", self.name, arguments.join(", "))
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Argument::Value(value) => value.fmt(f),
            Argument::Variable(name) => f.write_str(name),
        }
    }
}
