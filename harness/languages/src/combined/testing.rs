//! Lets each language test its table of sites.

use super::constants::Constants;
use super::plan::place;
use super::sites::{Placement, SiteFinder};
use super::table::SiteTable;
use crate::edits::{Change, Patch};
use crate::syntax;

/// Each example is some text of the program, its replacement, and the result. That is `no site`,
/// `syntax error`, or each site's original text, with ` | ` between them. A text may be cut short with
/// `...`, and the site of an insertion is `^`.
pub fn assert_sites(
    table: &'static SiteTable,
    language: &str,
    program: &str,
    examples: &[[&str; 3]],
) {
    let source = syntax::sample(language, program);
    let tree = syntax::parse(&source).unwrap();
    let constants = Constants::of(table, &source, &tree, &[]);
    let mut finder = SiteFinder::new(table, &source, &tree).unwrap();
    for [old, new, expected] in examples {
        let start = program.find(old).unwrap();
        let patch = Patch { file: 0, changes: vec![Change::new(start..start + old.len(), *new)] };
        let found: Vec<_> = match place(&mut finder, &constants, &patch) {
            Placement::NoSite => vec!["no site"],
            Placement::SyntaxError => vec!["syntax error"],
            Placement::Copies(copies) => {
                let texts = copies.iter().map(|it| program[it.site.start..it.site.end].trim());
                texts.map(|text| if text.is_empty() { "^" } else { text }).collect()
            }
        };
        let starts: Vec<_> = expected.split(" | ").collect();
        let matches = found.len() == starts.len()
            && found.iter().zip(starts).all(|(found, start)| match start.strip_suffix("...") {
                Some(start) => found.starts_with(start) && found.len() > start.len(),
                None => *found == start,
            });
        assert!(matches, "`{new}` for `{old}` gives {found:?}, and not `{expected}`");
    }
}
