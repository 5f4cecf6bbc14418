//! The table in which a language says what its grammar calls loops, calls, strings and so on.
//!
//! This is a table and not a tree-sitter query, because a query has to be compiled on every run of
//! viva. For the grammar of C++, even a query with six patterns takes tens of milliseconds.

use crate::Language;
use crate::edits::EditTable;

type Kinds = &'static [&'static str];

pub struct SyntaxTable {
    /// String and character literals.
    pub strings: Kinds,
    /// The text inside a string, if it must be ignored when viva looks for a language feature.
    pub string_contents: Kinds,
    pub numbers: Kinds,
    /// Nodes whose number is the size of a new array.
    pub array_sizes: Kinds,
    /// Each kind of call, with the field that names what is called.
    pub calls: &'static [(&'static str, &'static str)],
    /// Definitions of functions. The name is in the field `declarator` or `name`.
    pub functions: Kinds,
    /// Functions without a name.
    pub lambdas: Kinds,
    /// Declarations of variables. They are named like functions, and have the field `value`.
    pub declarations: Kinds,
    /// Other nodes that set a variable, each with the fields of its name and its value.
    pub assignments: &'static [(&'static str, &'static str, &'static str)],
    /// Nodes around a declared name or its value that have it as their first child, and not in a field.
    pub name_wrappers: Kinds,
    /// Nodes whose body does not run if their field `condition` is false.
    pub conditionals: Kinds,
    /// If a loop iterates over items, they are in its field `right` or `value`.
    pub for_loops: Kinds,
    pub while_loops: Kinds,
    /// Nodes that can make a loop that viva does not see.
    pub may_hide_loops: Kinds,
    /// Bodies of macros, which the grammar leaves as unparsed text.
    pub macro_bodies: Kinds,
    /// Nodes whose kind ends like a statement's, although they are blocks or parts of statements.
    pub not_statements: Kinds,
    pub edits: EditTable,

    // The following are names, separated by spaces. See `any_language_lists`.
    /// Functions that run although the program never calls them by name.
    pub implicitly_called: &'static str,
    /// Library functions that repeat something for each item.
    pub iterating_functions: &'static str,
    /// Library functions and objects that read from the keyboard.
    pub input_functions: &'static str,
}

impl SyntaxTable {
    pub const EMPTY: SyntaxTable = SyntaxTable {
        strings: &[],
        string_contents: &[],
        numbers: &[],
        array_sizes: &[],
        calls: &[],
        functions: &[],
        lambdas: &[],
        declarations: &[],
        assignments: &[],
        name_wrappers: &[],
        conditionals: &[],
        for_loops: &[],
        while_loops: &[],
        may_hide_loops: &[],
        macro_bodies: &[],
        not_statements: &[],
        edits: EditTable::LIKE_C,
        implicitly_called: "",
        iterating_functions: "",
        input_functions: "",
    };

    /// Every node kind in the table.
    #[cfg(test)]
    pub fn node_kinds(&self) -> impl Iterator<Item = &'static str> {
        let lists = [
            self.strings,
            self.string_contents,
            self.numbers,
            self.array_sizes,
            self.functions,
            self.lambdas,
            self.declarations,
            self.name_wrappers,
            self.conditionals,
            self.for_loops,
            self.while_loops,
            self.may_hide_loops,
            self.macro_bodies,
            self.not_statements,
        ];
        let with_fields = self.calls.iter().map(|it| it.0);
        let with_fields = with_fields.chain(self.assignments.iter().map(|it| it.0));
        lists.concat().into_iter().chain(with_fields).chain(self.edits.node_kinds())
    }
}

/// Whether any language has the name in this list of its table. A name counts in every language,
/// because third-party libraries and students borrow names such as `map` and `input`.
pub fn any_language_lists(name: &str, list: fn(&SyntaxTable) -> &'static str) -> bool {
    let mut tables = Language::all().iter().map(|language| language.module().syntax());
    tables.any(|table| list(table).split_whitespace().any(|listed| listed == name))
}
