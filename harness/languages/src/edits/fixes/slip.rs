//! The kinds of slip, with the words in which a student is told of each.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SlipKind {
    Comparison,
    Condition,
    Arithmetic,
    Number,
    StartingValue,
    Variable,
    Type,
    Call,
    Input,
    Output,
    Return,
    Branch,
    Loop,
    Statement,
    Position,
    Syntax,
}

impl SlipKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// It completes "a change to ...".
    pub fn subject(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            SlipKind::Comparison => ("comparison", "a comparison"),
            SlipKind::Condition => ("condition", "a condition"),
            SlipKind::Arithmetic => ("arithmetic", "a calculation"),
            SlipKind::Number => ("number", "a fixed value"),
            SlipKind::StartingValue => ("starting-value", "a variable's starting value"),
            SlipKind::Variable => ("variable", "which variable is used"),
            SlipKind::Type => ("type", "a value's type"),
            SlipKind::Call => ("call", "a call of a function"),
            SlipKind::Input => ("input", "how the input is read"),
            SlipKind::Output => ("output", "what is printed"),
            SlipKind::Return => ("return", "what the function returns"),
            SlipKind::Branch => ("branch", "how the cases are told apart"),
            SlipKind::Loop => ("loop", "when a loop ends"),
            SlipKind::Statement => ("statement", "which statements there are"),
            SlipKind::Position => ("position", "the position of a statement"),
            SlipKind::Syntax => ("syntax", "the punctuation or spelling"),
        }
    }
}
