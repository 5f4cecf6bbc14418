//! Edits that may repair a wrong program. Most of them do not, and many do not even build.
//!
//! To add a kind of fix that is a matter of one node's text, add a rewrite to a `fixes.toml`. Fixes
//! that need the structure of the tree are in the files beside this one.

mod code;
mod moves;
mod operators;
mod printing;
mod rewrites;
mod scope;
mod slip;
mod statements;
mod table;
#[cfg(test)]
mod tests;
mod texts;
mod values;

use std::collections::{BTreeMap, HashSet};

use code::Code;
pub use slip::SlipKind;

use super::Change;
use crate::syntax::NodeReader;
use crate::{Pattern, Source};

/// Nothing is fixed in a larger file, since the search would not get through a useful share of it.
const MAX_SOURCE_BYTES: usize = 40_000;

/// One edit. It may have changes in several places, if it makes the same one in all of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// In the order of the text. They do not overlap.
    pub changes: Vec<Change>,
    pub kind: SlipKind,
    /// See `Slip::mistake`.
    pub mistake: String,
    pub odds: Odds,
    /// Fixes of the same family are also tried all at once.
    family: Option<String>,
}

/// How often beginners make the slip that a fix corrects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Odds {
    Usual,
    #[default]
    Common,
    Uncommon,
    Rare,
}

/// What a fix may take from outside the program. Students can see all of it.
#[derive(Default)]
pub struct Material {
    /// The numbers in the assignment's rules.
    pub numbers: Vec<String>,
    /// What the program printed in failed runs, each with the text that was expected.
    pub texts: Vec<(String, String)>,
}

impl Material {
    pub fn from_rules<'a>(rules: impl Iterator<Item = &'a str>) -> Material {
        static NUMBER: Pattern = Pattern::new(r"\b[0-9]+(\.[0-9]+)?\b");
        let found = rules.flat_map(|rule| NUMBER.regex().find_iter(rule));
        Material { numbers: found.map(|it| it.as_str().to_owned()).collect(), texts: Vec::new() }
    }
}

impl Fix {
    pub fn new(changes: Vec<Change>, kind: SlipKind, mistake: impl Into<String>) -> Fix {
        Fix { changes, kind, mistake: mistake.into(), odds: Odds::Common, family: None }
    }
}

/// The fixes of a file, the likeliest first. The order depends on nothing but the arguments.
pub fn all(source: &Source, material: &Material) -> Vec<Fix> {
    let parsed = NodeReader::parse(source).filter(|_| source.text.len() <= MAX_SOURCE_BYTES);
    let Some((reader, tree)) = parsed else { return Vec::new() };
    let mut code = Code::new(reader, tree.root_node(), material);
    for node in code.editable_nodes() {
        code.rewrites(node);
        code.operators(node);
        code.values(node);
        code.statements(node);
        code.moves(node);
        code.texts(node);
        code.printing(node);
    }
    let mut fixes = code.fixes;
    fixes.extend(in_all_places(&fixes, &source.text));
    fixes.sort_by_key(|fix| fix.odds);
    let mut seen = HashSet::new();
    fixes.retain(|fix| seen.insert(fix.changes.clone()));
    fixes
}

/// A slip is often repeated. This joins each family's fixes in each line, and in the whole file.
fn in_all_places(fixes: &[Fix], text: &str) -> Vec<Fix> {
    let mut groups: BTreeMap<_, Vec<&Fix>> = BTreeMap::new();
    for fix in fixes {
        let Some(family) = &fix.family else { continue };
        let line_start = text[..fix.changes[0].bytes.start].rfind('\n').unwrap_or(0);
        for place in [line_start, usize::MAX] {
            groups.entry((place, family)).or_default().push(fix);
        }
    }
    let joined = |group: Vec<&Fix>| {
        let mut changes: Vec<_> = group.iter().flat_map(|fix| fix.changes.clone()).collect();
        changes.sort_by_key(|it| (it.bytes.start, it.bytes.end));
        changes.dedup_by(|later, first| later.bytes.start < first.bytes.end);
        let odds = group.iter().map(|fix| fix.odds).min()?;
        Some(Fix { changes, odds, ..group[0].clone() })
    };
    groups.into_values().filter(|group| group.len() > 1).filter_map(joined).collect()
}
