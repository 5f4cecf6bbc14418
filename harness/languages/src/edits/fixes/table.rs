//! The data with which a language describes its fixes. It is in `fixes.toml` files.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Odds, SlipKind};
use crate::{Language, Pattern};

/// In the templates, `{}` stands for a value, and `{name}` for a variable.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FixTable {
    /// Nodes whose children are statements.
    pub blocks: Vec<String>,
    /// Nodes that introduce the names among their children, apart from their value.
    pub binders: Vec<String>,
    /// The binders that may also give a new value to a known variable.
    pub assigners: Vec<String>,
    /// The types between which values are converted without a cast.
    pub number_types: Vec<String>,
    /// Whether a block is marked by its indentation, and not by braces.
    pub indents_blocks: bool,
    /// What ends a simple statement.
    pub terminator: String,
    pub negation: String,
    pub absolute_value: String,
    /// Statements that print a line: a whole number, and a text that goes between quotes.
    pub print: String,
    pub print_text: String,
    /// For some types, the letters that stand for them in a format.
    pub formats: BTreeMap<String, String>,
    /// The number of items in `{name}`.
    pub length: String,
    /// A statement that returns `{}` if `{name}` has no items. A line break starts its body.
    pub return_if_empty: String,
    /// Values, beside numbers and variables, that a function often returns or a variable starts as.
    pub plain_values: Vec<String>,
    /// The lowest and the highest number.
    pub extremes: Vec<String>,
    #[serde(rename = "rewrite")]
    pub rewrites: Vec<Rewrite>,
}

/// Replaces one match of `pattern` in the text of a node.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rewrite {
    /// Kinds of node, separated by spaces.
    pub nodes: String,
    /// If given, the node's parent must be of one of these kinds.
    pub within: Option<String>,
    pub pattern: Pattern,
    /// Each is one fix. `${1}` stands for a group of the pattern.
    pub to: Vec<String>,
    pub slip: SlipKind,
    pub mistake: String,
    #[serde(default)]
    pub odds: Odds,
}

impl FixTable {
    pub fn of(language: &str) -> &'static FixTable {
        static ALL: LazyLock<HashMap<&str, FixTable>> = LazyLock::new(|| {
            let table = |it: &'static Language| {
                (it.id.as_str(), FixTable::read(it.module().syntax().edits.fixes))
            };
            Language::all().iter().map(table).collect()
        });
        &ALL[language]
    }

    /// A later file adds to the rewrites of the earlier ones, and replaces their other keys.
    fn read(files: &[&str]) -> FixTable {
        let (mut keys, mut rewrites) = (toml::Table::new(), Vec::new());
        for file in [include_str!("fixes.toml")].iter().chain(files) {
            let mut table: toml::Table = file.parse().expect("viva's own files are valid");
            if let Some(toml::Value::Array(more)) = table.remove("rewrite") {
                rewrites.extend(more);
            }
            keys.extend(table);
        }
        keys.insert("rewrite".into(), rewrites.into());
        keys.try_into().expect("viva's own files are valid")
    }
}
