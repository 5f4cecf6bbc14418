//! The table in which a language says which small edits its programs allow.

type Kinds = &'static [&'static str];
/// An operator, and the operators that may take its place. The nearest in meaning comes first.
pub type Replacements = &'static [(&'static str, &'static [&'static str])];

pub struct EditTable {
    /// Nodes that have an operator as an unnamed child, after an operand.
    pub operations: Kinds,
    /// Operators that [`COMMON_OPERATORS`] lacks, or that have other replacements here.
    pub operators: Replacements,
    /// Nodes that consist of a sign or a negation, and its operand.
    pub negations: Kinds,
    /// Literals with a fraction, if they are not among the syntax table's `numbers`.
    pub other_numbers: Kinds,
    /// How true and false are written.
    pub booleans: [&'static str; 2],
    /// A condition that never holds.
    pub never: &'static str,
    /// Drops the fraction of the quotient `{}`. It is empty if an operator does that.
    pub whole_quotient: &'static str,
    /// Statements that can be left out.
    pub statements: Kinds,
    /// What takes the place of a statement that is left out.
    pub empty_statement: &'static str,
    /// Nodes whose children are values that the program reads, beside the operands of `operations`.
    pub value_holders: Kinds,
    /// Nodes in which nothing is changed.
    pub untouched: Kinds,

    // The following are names, separated by spaces.
    /// Functions that return an adjusted copy of their first argument.
    pub adjusting_functions: &'static str,
    /// Methods that return an adjusted copy of their object.
    pub adjusting_methods: &'static str,
    /// Conditions that start with one of these only tell how the program was started.
    pub start_conditions: &'static str,

    /// How many edited versions of a small program can be built and run in a few seconds.
    pub affordable_versions: usize,

    /// The texts of the files that make up the language's `FixTable`.
    pub fixes: &'static [&'static str],
    /// Whether a name that is not defined is noticed only when the program runs.
    pub has_unchecked_names: bool,
    /// For how long a typical machine searches for a repair.
    pub search_seconds: u64,
}

pub const COMMON_OPERATORS: Replacements = &[
    ("<", &["<=", ">"]),
    ("<=", &["<", "=="]),
    (">", &[">=", "<"]),
    (">=", &[">", "=="]),
    ("==", &["<=", ">=", "!="]),
    ("!=", &[">", "<", "=="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("+", &["-", "*"]),
    ("-", &["+"]),
    ("*", &["+", "/"]),
    ("/", &["*"]),
    ("%", &["/"]),
    ("+=", &["=", "-="]),
    ("-=", &["+="]),
    ("*=", &["+=", "="]),
    ("/=", &["*="]),
    ("++", &["--"]),
    ("--", &["++"]),
];

/// Library functions that are mistaken for each other. Either may replace the other.
const RELATED_FUNCTIONS: [(&str, &str); 6] = [
    ("min", "max"),
    ("fmin", "fmax"),
    ("floor", "ceil"),
    ("any", "all"),
    ("some", "every"),
    ("equals", "equalsIgnoreCase"),
];

pub fn related_functions(name: &str) -> impl Iterator<Item = &'static str> {
    let pairs = RELATED_FUNCTIONS.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    pairs.filter(move |(it, _)| *it == name).map(|(_, other)| other)
}

impl EditTable {
    /// Files of fixes that several languages share.
    pub const FIXES_FOR_C_STATEMENTS: &str = include_str!("fixes/like_c.toml");
    pub const FIXES_FOR_C_TYPES: &str = include_str!("fixes/typed.toml");

    /// What the languages with C's syntax have in common.
    pub const LIKE_C: EditTable = EditTable {
        operations: &["binary_expression", "assignment_expression", "update_expression"],
        operators: &[],
        negations: &["unary_expression"],
        other_numbers: &[],
        booleans: ["true", "false"],
        never: "false",
        whole_quotient: "(int) ({})",
        statements: &["expression_statement", "break_statement", "continue_statement"],
        empty_statement: ";",
        value_holders: &["argument_list", "return_statement"],
        untouched: &[],
        adjusting_functions: "",
        adjusting_methods: "",
        start_conditions: "",
        affordable_versions: 40,
        fixes: &[],
        has_unchecked_names: false,
        search_seconds: 15,
    };

    pub fn replacements(&self, operator: &str) -> &'static [&'static str] {
        let mut known = self.operators.iter().chain(COMMON_OPERATORS);
        known.find(|(it, _)| *it == operator).map_or(&[], |(_, others)| others)
    }

    /// Every node kind in the table.
    #[cfg(test)]
    pub fn node_kinds(&self) -> Vec<&'static str> {
        let EditTable { operations, negations, other_numbers, statements, .. } = *self;
        [operations, negations, other_numbers, statements, self.value_holders, self.untouched]
            .concat()
    }
}
