//! The record of what calls did.

use serde::Deserialize;

use super::Value;
use crate::dialogue::{End, Place};

/// What a [`super::CallBatch`] did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CallResults {
    /// One list for each sequence, in order. A list stops at a call after which the sequence could
    /// not go on. If many sequences crash or reach a limit, the last ones are not tried, and are
    /// missing here.
    pub sequences: Vec<Vec<CallResult>>,
    pub conventions: Conventions,
}

/// What one call did.
#[derive(Clone, Debug, PartialEq)]
pub struct CallResult {
    pub end: CallEnd,
    /// The arguments after the call. It is empty unless the call returned.
    pub arguments: Vec<Value>,
    pub printed: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CallEnd {
    Returned(Value),
    /// It returned, and it is a function that never returns a value.
    Finished,
    Raised(Exception),
    /// The process crashed, reached a limit or exited.
    Ended(End),
    /// There is no such function. These are the names of those that the program has.
    Missing(Vec<String>),
    /// The function cannot take these arguments. This is its signature.
    WrongSignature(String),
    /// The function may be right, but viva cannot call it, for this reason.
    Uncallable(String),
}

/// An exception that left a function. In Rust, it is a panic or an `Err`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exception {
    /// The name of its class, and then those of the classes that it extends.
    pub classes: Vec<String>,
    pub message: String,
    /// The innermost place in the student's own code.
    pub place: Option<Place>,
    /// It is of a kind that nobody raises on purpose, such as the use of an undefined name.
    pub is_accident: bool,
}

/// What the program's language means for the comparison of its results.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conventions {
    /// Any whole number other than 0 means true.
    pub numbers_are_booleans: bool,
    /// The program computes with floating-point numbers of 32 bits.
    pub single_precision: bool,
    /// A function cannot return a list or a map, so it leaves its result in an argument.
    pub lacks_collections: bool,
    /// The keys of a map may have been turned into text.
    pub keys_are_text: bool,
    /// The language has no way to raise an exception.
    pub lacks_exceptions: bool,
    /// Errors have no classes, and returning nothing in place of a value also reports one.
    pub errors_are_values: bool,
    /// The names of the language's standard exceptions.
    pub exceptions: Vec<String>,
    /// The names of standard exceptions that only other languages have.
    pub foreign_exceptions: Vec<String>,
}

impl From<CallEnd> for CallResult {
    fn from(end: CallEnd) -> CallResult {
        CallResult { end, arguments: Vec::new(), printed: String::new() }
    }
}
