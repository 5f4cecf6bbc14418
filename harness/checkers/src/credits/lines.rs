//! Collects the lines in which a team may be listed, and removes comment marks and markup.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use viva_assignment::STARTER;
use viva_assignment::checker::Work;
use viva_languages::{Source, syntax};
use viva_model::submission::{File, paths};

/// A comment is near the top of a source file if it starts within this many lines.
const TOP_OF_SOURCE: usize = 60;
/// In this many non-empty lines at the top of a document, a name needs no label.
const HEAD_OF_DOCUMENT: usize = 15;
/// Only this many characters of a line are read.
const MAX_LINE_CHARS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Near the top, where a name counts even without a label.
    Head,
    /// Further down a document, where a name counts only after a label.
    Body,
    /// Further down a source file than the rule allows, so a person decides.
    TooFarDown,
}

pub struct Line {
    pub text: String,
    pub place: Place,
    /// A starter file contains the same line.
    pub is_from_starter: bool,
}

/// The lines of each file, and the paths of the files that cannot be read.
pub fn gather(work: &Work) -> Result<(Vec<Vec<Line>>, Vec<String>)> {
    let mut texts: Vec<Vec<Line>> = work.sources.iter().map(comments).collect();
    let mut unread = Vec::new();
    let files = work.submission.files.iter();
    let files = files.filter(|file| work.sources.is_empty() || is_readme(file));
    for read in viva_documents::read_all(files)? {
        match read.text {
            Ok(text) => texts.push(document(&text)),
            Err(_) => unread.push(read.path),
        }
    }
    let starters =
        work.assignment.iter().filter(|file| paths::within(STARTER, &file.path).is_some());
    let given: HashSet<String> =
        starters.flat_map(|file| file.text().lines().map(plain).collect::<Vec<_>>()).collect();
    for line in texts.iter_mut().flatten() {
        line.is_from_starter = given.contains(&line.text);
    }
    Ok((texts, unread))
}

fn is_readme(file: &File) -> bool {
    let name = file.path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let name = name.replace(['_', '-', ' '], "");
    let words = ["readme", "author", "credit", "team", "group", "member", "contributor", "partner"];
    words.iter().any(|word| name.contains(word))
        && name.rsplit_once('.').is_none_or(|(_, ending)| {
            ["txt", "md", "markdown", "rst", "tex", "pdf", "docx", "doc", "rtf"].contains(&ending)
        })
}

fn comments(source: &Source) -> Vec<Line> {
    let comments = syntax::comments(source).into_iter().map(|found| (found.line, found.text));
    let assigned = source.text.lines().zip(1..).filter_map(|(text, line)| {
        let names = text.strip_prefix("__author")?.split_once('=')?.1;
        let text = format!("Authors: {}", names.replace(['"', '[', ']'], ""));
        Some((line, text))
    });
    let mut lines = Vec::new();
    let mut next = 1;
    for (start, comment) in comments.chain(assigned) {
        let place = if start <= TOP_OF_SOURCE { Place::Head } else { Place::TooFarDown };
        // Code between two comments ends a list, as empty lines do.
        if start > next {
            lines.extend([line("", place), line("", place)]);
        }
        lines.extend(comment.lines().map(|text| line(text, place)));
        next = start + comment.lines().count();
    }
    lines
}

fn document(text: &str) -> Vec<Line> {
    let mut seen = 0;
    let lines = text.lines().map(|text| {
        let line = line(text, if seen < HEAD_OF_DOCUMENT { Place::Head } else { Place::Body });
        seen += usize::from(!line.text.is_empty());
        line
    });
    lines.collect()
}

fn line(text: &str, place: Place) -> Line {
    Line { text: plain(text), place, is_from_starter: false }
}

fn plain(text: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let tag = r"</?(?:p|b|i|ul|ol|li|br|em|strong|h\d) ?/?>";
        Regex::new(&format!(r#"{tag}|"""|'''|\*+|__+|`|\(\w+:\S+\)"#)).expect("a valid pattern")
    });
    let text: String = text.chars().take(MAX_LINE_CHARS).collect();
    let text = MARKUP.replace_all(&text, "");
    text.trim_matches(|c: char| c.is_whitespace() || "/#!%=-–—•·+|~_\u{feff}".contains(c))
        .to_owned()
}
