//! Fixes of one token for a program that does not compile.
//!
//! Each costs a real build to try, so there are only a few. The parser ranks them first.

mod braces;
mod indentation;
mod names;
mod punctuation;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use serde::Deserialize;
use tree_sitter::Node;
use viva_model::result::{Exhibit, Verdict};

use super::fixes::{Fix, SlipKind};
use super::{Change, Patch};
use crate::syntax::{self, NodeReader, descendants};
use crate::{Language, Pattern, Source};

const MAX_FIXES: usize = 12;
/// Only as many proposals are checked as fit into this much parsing.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// A `[[fix]]` in a language's `advice.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FixRule {
    /// Matches the compiler's first error.
    error: Pattern,
    /// Its group `it` is replaced in the line of the error. If it has a group `name`, that must be
    /// a name that the error quotes.
    code: Pattern,
    /// Each is one fix. `${1}` stands for a group of `code`.
    to: Vec<String>,
    mistake: String,
    /// If true, the nearest earlier line that `code` matches is changed instead.
    #[serde(default)]
    earlier: bool,
}

/// The fixes for the verdict of `builds`, the likeliest first, and the index of their file.
pub fn for_compile_error(sources: &[Source], builds: &Verdict) -> (usize, Vec<Fix>) {
    let has_error = |it: &Source| builds.place.as_ref().is_some_and(|place| place.file == it.path);
    let file = sources.iter().position(has_error).unwrap_or(0);
    (file, sources.get(file).and_then(|source| fixes(source, builds)).unwrap_or_default())
}

fn fixes(source: &Source, builds: &Verdict) -> Option<Vec<Fix>> {
    let (reader, tree) = NodeReader::parse(source)?;
    let output = builds.exhibits.iter().find_map(|exhibit| match exhibit {
        Exhibit::Text { text, .. } => Some(text.as_str()),
        _ => None,
    });
    let before = Damage::of(tree.root_node());
    let mut failure = Failure {
        language: Language::named(&source.language)?,
        text: &source.text,
        tokens: tokens(reader, tree.root_node()),
        line: builds.place.as_ref().map_or(0, |place| place.line),
        parser_line: before.first_line,
        error: &builds.message,
        output: output.unwrap_or_default(),
        proposals: Vec::new(),
    };
    failure.rules();
    failure.imports();
    failure.spellings();
    failure.indentation();
    if failure.is_about_syntax() {
        failure.braces();
        failure.quotes();
        failure.repeated_signs();
        failure.punctuation();
    }
    let (mut proposals, mut seen) = (failure.proposals, HashSet::new());
    proposals.sort_by_key(|(rank, _)| *rank);
    let mut checked = Vec::new();
    for (rank, fix) in proposals.into_iter().take(MAX_PARSED_BYTES / (source.text.len() + 1)) {
        let text = Patch { file: 0, changes: fix.changes.clone() }.apply(&source.text);
        if text != source.text && seen.insert(text.clone()) {
            let after = Damage::of(syntax::parse(&Source { text, ..source.clone() })?.root_node());
            if rank == Rank::Certain || after.is_progress_from(before) {
                checked.push((rank != Rank::Certain, after.errors, fix));
            }
        }
    }
    checked.sort_by_key(|(is_uncertain, errors, _)| (*is_uncertain, *errors));
    Some(checked.into_iter().map(|(_, _, fix)| fix).take(MAX_FIXES).collect())
}

/// What is known of one failed build.
struct Failure<'a> {
    language: &'static Language,
    text: &'a str,
    tokens: Vec<Token<'a>>,
    /// The line of the compiler's first error, or 0 if it names none.
    line: usize,
    /// The line of the parser's first error.
    parser_line: Option<usize>,
    error: &'a str,
    /// All that the compiler printed.
    output: &'a str,
    proposals: Vec<(Rank, Fix)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The compiler's message calls for this fix, so the parser is not asked.
    Certain,
    Likely,
    Possible,
    Unlikely,
}

/// A token of the code. A whole string is one token, and a comment is none.
#[derive(Clone)]
struct Token<'a> {
    text: &'a str,
    bytes: Range<usize>,
    line: usize,
}

fn tokens<'a>(reader: NodeReader<'a>, root: Node) -> Vec<Token<'a>> {
    let (mut tokens, mut end) = (Vec::new(), 0);
    for node in descendants(root) {
        let is_whole =
            node.child_count() == 0 || reader.is_string(node) || node.kind() == "char_literal";
        let is_comment = node.kind().ends_with("comment");
        if node.start_byte() >= end && (is_whole || is_comment) {
            end = node.end_byte();
            let text = syntax::text(node, reader.source).trim_end();
            if !is_comment && !text.is_empty() {
                let bytes = node.start_byte()..node.start_byte() + text.len();
                tokens.push(Token { text, bytes, line: node.start_position().row + 1 });
            }
        }
    }
    tokens
}

/// What the parser finds wrong with a text.
#[derive(Clone, Copy)]
struct Damage {
    errors: usize,
    first_line: Option<usize>,
}

impl Damage {
    fn of(root: Node) -> Damage {
        let errors = descendants(root).filter(|node| node.is_error() || node.is_missing());
        let lines: Vec<_> = errors.map(|node| node.start_position().row + 1).collect();
        // A missing token that the grammar does not name has no node.
        let errors = lines.len().max(usize::from(root.has_error()));
        Damage { errors, first_line: lines.into_iter().min() }
    }

    fn is_progress_from(self, before: Damage) -> bool {
        self.errors == 0
            || self.errors < before.errors
            || self.first_line > before.first_line && before.errors > 0
    }
}

impl<'a> Failure<'a> {
    fn propose(&mut self, rank: Rank, bytes: Range<usize>, text: &str, mistake: impl Into<String>) {
        let fix = Fix::new(vec![Change::new(bytes, text)], SlipKind::Syntax, mistake);
        self.proposals.push((rank, fix));
    }

    /// Each line, without its line break, after the byte at which it starts.
    fn lines(&self) -> Vec<(usize, &'a str)> {
        let starts = [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1));
        starts.zip(self.text.lines()).collect()
    }

    /// The lines in which the slip may be. A compiler often notices it only in the next line.
    fn suspect_lines(&self) -> Vec<usize> {
        let before = self.tokens.iter().rev().map(|it| it.line).find(|line| *line < self.line);
        let mut lines: Vec<_> = [Some(self.line), before].into_iter().flatten().collect();
        lines.extend(self.parser_line.filter(|line| !lines.contains(line)));
        lines
    }

    fn is_about_syntax(&self) -> bool {
        static SYNTAX: Pattern = Pattern::new("(?i)expected|syntax|illegal|not a statement|stray");
        self.parser_line.is_some() || SYNTAX.regex().is_match(self.error)
    }

    fn rules(&mut self) {
        let (lines, error) = (self.lines(), self.error);
        let rules = &self.language.advice().fixes;
        for rule in rules.iter().filter(|rule| rule.error.regex().is_match(error)) {
            let up_to_error = lines.iter().take(self.line).rev();
            let mut lines = up_to_error.take(if rule.earlier { usize::MAX } else { 1 });
            let names = self.blamed_names();
            let is_about_name = |found: &regex::Captures| {
                found.name("name").is_none_or(|name| names.contains(&name.as_str()))
            };
            let found = lines.find_map(|(start, line)| {
                Some((start, rule.code.regex().captures_iter(line).find(is_about_name)?))
            });
            let Some((start, found)) = found else { continue };
            let it = found.name("it").expect("each rule has this group").range();
            for template in &rule.to {
                let mut text = String::new();
                found.expand(template, &mut text);
                let rank =
                    if found.name("name").is_some() { Rank::Possible } else { Rank::Certain };
                self.propose(rank, start + it.start..start + it.end, &text, &rule.mistake);
            }
        }
    }
}
