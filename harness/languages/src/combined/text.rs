//! Writes the source in which the copies stand beside the original, and notes the lines of each.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use super::sites::{EditedCopy, Site, SiteKind};
use super::table::{Addition, Choice, SiteTable, Wrapper};
use crate::{Source, syntax};

/// The copies of each version, by its number. The program itself has the number 0.
pub type CopiesByVersion = BTreeMap<usize, Vec<EditedCopy>>;

pub struct CombinedText {
    pub text: String,
    /// What each line starts with. The first line is at index 0.
    lines: Vec<Origin>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// The line is there for these versions alone.
    Versions(Vec<usize>),
    /// The line has the student's own code, from about this byte.
    Original(usize),
}

/// Text that goes between the bytes of the original.
struct Insertion {
    at: usize,
    /// Insertions at one byte are sorted by this, so that they nest properly.
    order: Order,
    /// Those that have versions get lines of their own.
    pieces: Vec<(String, Vec<usize>)>,
}

/// Each has the byte at which its partner is, and its depth among wrappers of the same bytes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Closing(Reverse<usize>, Reverse<u8>),
    Whole,
    Opening(Reverse<usize>, u8),
}

impl CombinedText {
    pub fn new(table: &SiteTable, root: Node, source: &Source, all: &CopiesByVersion) -> Self {
        let mut by_site: BTreeMap<&Site, Vec<(usize, &str)>> = BTreeMap::new();
        for (&version, copies) in all {
            for copy in copies {
                by_site.entry(&copy.site).or_default().push((version, &copy.text));
            }
        }
        let mut insertions = additions(table, root, source);
        let mut settings = Vec::new();
        for (site, copies) in by_site {
            match &site.kind {
                SiteKind::Statements => {
                    insertions.extend(choice(table, site, &Wrapper::default(), &copies));
                }
                SiteKind::Value(wrapper) => {
                    insertions.extend(choice(table, site, wrapper, &copies))
                }
                SiteKind::Effect(wrapper) => {
                    insertions.extend(wrapped(site.start..site.end, wrapper.clone()));
                    insertions.extend(choice(table, site, &Wrapper::default(), &copies));
                }
                SiteKind::Global(wrapper) => {
                    settings.extend(copies.iter().map(|(number, text)| {
                        let set = wrapper.around(text);
                        (format!("if ({} == {number}) {set}", table.version), vec![*number])
                    }))
                }
            }
        }
        let mut combined = CombinedText { text: String::new(), lines: vec![Origin::Original(0)] };
        combined.push_original(table.prologue, 0);
        combined.push_source(&source.text, 0..source.text.len(), insertions);
        if !settings.is_empty() {
            let [before, after] = table.start_function;
            combined.push_original(before, source.text.len());
            settings.iter().for_each(|(text, versions)| combined.push_lines(text, versions, 0));
            combined.push_original(after, source.text.len());
        }
        combined
    }

    /// Lines are counted from 1.
    pub fn origin(&self, line: usize) -> Option<&Origin> {
        self.lines.get(line.checked_sub(1)?)
    }

    fn push_source(&mut self, text: &str, bytes: Range<usize>, mut insertions: Vec<Insertion>) {
        insertions.sort_by(|one, other| (one.at, &one.order).cmp(&(other.at, &other.order)));
        let mut done = bytes.start;
        for Insertion { at, pieces, .. } in insertions {
            self.push_original(&text[done..at], done);
            done = at;
            for (piece, versions) in pieces {
                match versions.is_empty() {
                    true => self.push_original(&piece, at),
                    false => self.push_lines(&piece, &versions, at),
                }
            }
        }
        self.push_original(&text[done..bytes.end], done);
    }

    fn push_original(&mut self, text: &str, start: usize) {
        self.text += text;
        let breaks = text.match_indices('\n');
        self.lines.extend(breaks.map(|(offset, _)| Origin::Original(start + offset + 1)));
    }

    /// Gives the text lines of its own.
    fn push_lines(&mut self, text: &str, versions: &[usize], at: usize) {
        if self.text.ends_with('\n') {
            self.lines.pop();
        } else {
            self.text.push('\n');
        }
        self.text += text;
        let count = text.matches('\n').count() + 1;
        self.lines.extend(std::iter::repeat_n(Origin::Versions(versions.to_vec()), count));
        self.text.push('\n');
        self.lines.push(Origin::Original(at));
    }
}

/// The text of a node, with what the table adds to every version.
pub fn with_additions(table: &SiteTable, node: Node, source: &Source) -> String {
    let mut combined = CombinedText { text: String::new(), lines: Vec::new() };
    combined.push_source(&source.text, node.byte_range(), additions(table, node, source));
    combined.text
}

fn additions(table: &SiteTable, root: Node, source: &Source) -> Vec<Insertion> {
    let all = syntax::descendants(root).filter_map(|node| (table.addition)(node, source));
    all.flat_map(|Addition { bytes, wrapper }| wrapped(bytes, wrapper)).collect()
}

fn wrapped(bytes: Range<usize>, Wrapper { before, after }: Wrapper) -> Vec<Insertion> {
    around(bytes, 0, vec![(before, Vec::new())], vec![(after, Vec::new())])
}

/// The original comes first, so that a version pays only one test at the sites that it leaves alone.
fn choice(
    table: &SiteTable,
    site: &Site,
    wrapper: &Wrapper,
    copies: &[(usize, &str)],
) -> Vec<Insertion> {
    let (Choice { original, copy, last_copy, end }, depth) = match site.kind {
        SiteKind::Statements => (&table.statements, 1),
        _ => (&table.values, 2),
    };
    let versions: Vec<_> = copies.iter().map(|(version, _)| *version).collect();
    let is_other = format!("!({})", is_one_of(table.version, &versions));
    let opening = original[0].replace("{test}", &is_other) + &wrapper.before;
    let mut closing = vec![(format!("{}{}", wrapper.after, original[1]), Vec::new())];
    for (index, (version, text)) in copies.iter().enumerate() {
        let [before, after] = if index + 1 == copies.len() { last_copy } else { copy };
        let before = before.replace("{test}", &is_one_of(table.version, &[*version]));
        let Wrapper { before: start, after: finish } = wrapper;
        closing.push((format!("{before}{start}{text}{finish}{after}"), vec![*version]));
    }
    closing.push((end.to_string(), Vec::new()));
    around(site.start..site.end, depth, vec![(opening, versions)], closing)
}

fn around(
    Range { start, end }: Range<usize>,
    depth: u8,
    mut opening: Vec<(String, Vec<usize>)>,
    closing: Vec<(String, Vec<usize>)>,
) -> Vec<Insertion> {
    if start == end {
        opening.extend(closing);
        return vec![Insertion { at: start, order: Order::Whole, pieces: opening }];
    }
    vec![
        Insertion { at: start, order: Order::Opening(Reverse(end), depth), pieces: opening },
        Insertion {
            at: end,
            order: Order::Closing(Reverse(start), Reverse(depth)),
            pieces: closing,
        },
    ]
}

/// The condition that one of these versions is running. Their numbers are in rising order.
fn is_one_of(running: &str, versions: &[usize]) -> String {
    let tests = versions.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{running} >= {first} && {running} <= {last}"),
        _ => format!("{running} == {}", run[0]),
    });
    tests.collect::<Vec<_>>().join(" || ")
}
