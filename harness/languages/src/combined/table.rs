//! The table in which a compiled language says where an edited copy can stand beside the original,
//! and how the program chooses between them.

use std::ops::Range;

use tree_sitter::Node;

use crate::{Pattern, Source, syntax};

type Kinds = &'static [&'static str];

pub struct SiteTable {
    /// Lists of statements in braces, at whose end the declarations in them end too.
    pub blocks: Kinds,
    /// Whether the last expression of a block is its value.
    pub blocks_have_values: bool,
    /// Other lists of statements, such as those of a `case`.
    pub statement_lists: Kinds,
    /// What a node is, given its parent.
    pub role: fn(Node, Node, &Source) -> Role,
    /// The constant that a node defines, if any.
    pub constant: for<'a> fn(Node<'a>, &Source) -> Option<Constant<'a>>,
    /// What a node needs in every version, such as the code that counts a step.
    pub addition: fn(Node, &Source) -> Option<Addition>,

    /// The first lines of each of the student's files.
    pub prologue: &'static str,
    /// The expression that gives the number of the running version.
    pub version: &'static str,
    pub statements: Choice,
    pub values: Choice,
    /// The text around the statements that give [`Role::Global`]s their values.
    pub start_function: [&'static str; 2],
    /// The most bytes of copies in one build.
    pub max_bytes: usize,

    /// An error about a `name` that the compiler gives only once, or without a line.
    pub unknown_name: Pattern,
    /// A `line` that the compiler mentions in the notes on an error.
    pub related_line: Pattern,
    /// The error for a function that has more code than the language allows.
    pub too_large: Pattern,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// It declares nothing, and may be put in braces.
    Statement,
    /// It is in a list of statements, and the later ones can use what it declares.
    Declaration,
    /// An expression that is not part of another. The wrapper gives all its copies the same type.
    Value(Wrapper),
    /// An expression that stands in place of a statement. The wrapper goes around all its copies.
    Effect(Wrapper),
    /// An initial value that must be constant. The wrapper makes a statement that sets the variable.
    Global(Wrapper),
    /// It cannot be copied by itself.
    Other,
}

/// Text to put before and after some code.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wrapper {
    pub before: String,
    pub after: String,
}

impl Wrapper {
    pub fn new(before: impl Into<String>, after: impl Into<String>) -> Wrapper {
        Wrapper { before: before.into(), after: after.into() }
    }

    /// The code may end in a comment, so its line ends before the wrapper does.
    pub fn around(&self, code: &str) -> String {
        format!("{}{code}\n{}", self.before, self.after)
    }
}

pub struct Addition {
    pub bytes: Range<usize>,
    pub wrapper: Wrapper,
}

impl Addition {
    pub fn around(node: Node, before: impl Into<String>, after: &str) -> Addition {
        Addition { bytes: node.byte_range(), wrapper: Wrapper::new(before, after) }
    }
}

/// A name for a value that the compiler must know.
pub struct Constant<'a> {
    pub name: Node<'a>,
    pub value: Node<'a>,
    /// Makes an expression that can take the place of the name.
    pub wrapper: Wrapper,
}

/// The code that chooses between the original and its copies. Each pair goes around one of them.
/// `{test}` stands for the condition on which that one runs.
pub struct Choice {
    pub original: [&'static str; 2],
    pub copy: [&'static str; 2],
    pub last_copy: [&'static str; 2],
    pub end: &'static str,
}

impl Choice {
    /// A `switch` would change the meaning of `break`.
    pub const IF: Choice = Choice {
        original: ["{ if ({test}) {", "}"],
        copy: ["else if ({test}) {", "}"],
        last_copy: ["else {", "}"],
        end: "}",
    };

    pub const CONDITIONAL_OPERATOR: Choice = Choice {
        original: ["({test} ? (", ")"],
        copy: [": {test} ? (", ")"],
        last_copy: [": (", ")"],
        end: ")",
    };
}

/// Whether `node` is in this field of `parent`.
pub fn is_field(node: Node, parent: Node, field: &str) -> bool {
    parent.children_by_field_name(field, &mut parent.walk()).any(|child| child == node)
}

/// Whether the text of a declaration has one of these words before the start of `node`.
pub fn has_word_before(declaration: Node, node: Node, source: &Source, words: &[&str]) -> bool {
    let head = source.text.get(declaration.start_byte()..node.start_byte()).unwrap_or_default();
    syntax::words(head).any(|word| words.contains(&word))
}

/// Whether an initial value has only literals and operators, so that it is the same wherever and
/// whenever it is computed.
pub fn is_literal(value: Node) -> bool {
    let operations = ["binary_expression", "unary_expression", "parenthesized_expression"];
    syntax::descendants(value).filter(Node::is_named).all(|node| {
        let kind = node.kind();
        let is_compound = ["_expression", "_list", "_initializer", "identifier"];
        operations.contains(&kind) || !is_compound.iter().any(|ending| kind.ends_with(ending))
    })
}
