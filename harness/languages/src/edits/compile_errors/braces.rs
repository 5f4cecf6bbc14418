//! Finds where a brace is missing or too many. A compiler notices that far too late, but the
//! indentation shows what the student meant.

use std::ops::Range;

use super::indentation::indent_of;
use super::{Failure, Rank};

const MAX_PROPOSALS: usize = 5;
const MAX_LINES: usize = 2000;

/// A line that has code.
#[derive(Clone)]
struct Line<'a> {
    indent: &'a str,
    starts_with_brace: bool,
    braces: Vec<(&'a str, Range<usize>)>,
    code_end: usize,
    end: usize,
}

/// How many lines are not indented as the braces suggest, and the indents of the unclosed blocks.
fn misfits<'a>(lines: &[Line<'a>]) -> (usize, Vec<&'a str>) {
    let width = |indent: &str| indent.replace('\t', "    ").len();
    let (mut count, mut open) = (0, Vec::new());
    for line in lines {
        let closes = line.starts_with_brace && line.braces.first().is_some_and(|it| it.0 == "}");
        count += usize::from(match open.last() {
            Some(&outer) if closes => width(line.indent) != width(outer),
            Some(&outer) => width(line.indent) <= width(outer),
            None => !line.indent.is_empty(),
        });
        for (brace, _) in &line.braces {
            if *brace == "{" {
                open.push(line.indent);
            } else if open.pop().is_none() {
                count += lines.len();
            }
        }
    }
    (count, open)
}

impl<'a> Failure<'a> {
    pub(super) fn braces(&mut self) {
        let count = |brace| self.tokens.iter().filter(|token| token.text == brace).count();
        let (lacking, surplus) = if count("{") > count("}") { ("}", "{") } else { ("{", "}") };
        let lines = self.code_lines();
        if count("{") == count("}") || lines.len() > MAX_LINES {
            return;
        }
        let mut found = Vec::new();
        for (index, line) in lines.iter().enumerate().rev() {
            let mut edited = lines.clone();
            let (at, text) = if lacking == "{" {
                edited[index].braces.push((lacking, 0..0));
                (line.code_end, " {".to_owned())
            } else {
                let indent = misfits(&lines[..=index]).1.pop().unwrap_or_default();
                let braces = vec![(lacking, 0..0)];
                edited.insert(index + 1, Line { indent, starts_with_brace: true, braces, ..*line });
                (line.end, format!("\n{indent}}}"))
            };
            // A block starts after its heading, not after a statement, and is not empty.
            let code = &self.text[..line.code_end];
            if !code.ends_with('{') && (lacking == "}" || !code.ends_with([';', '}'])) {
                found.push((misfits(&edited).0, at..at, text, format!("a missing `{lacking}`")));
            }
            for (position, (_, bytes)) in
                line.braces.iter().enumerate().filter(|it| it.1.0 == surplus)
            {
                let mut edited = lines.clone();
                edited[index].braces.remove(position);
                if line.code_end == bytes.end && line.starts_with_brace && line.braces.len() == 1 {
                    edited.remove(index);
                }
                let mistake = format!("one `{surplus}` too many");
                found.push((misfits(&edited).0, bytes.clone(), String::new(), mistake));
            }
        }
        found.sort_by_key(|it| it.0);
        for (_, bytes, text, mistake) in found.into_iter().take(MAX_PROPOSALS) {
            self.propose(Rank::Likely, bytes, &text, mistake);
        }
    }

    fn code_lines(&self) -> Vec<Line<'a>> {
        let texts = self.lines();
        let line = |tokens: &[super::Token<'a>]| {
            let &(start, text) = texts.get(tokens[0].line - 1)?;
            let braces = tokens.iter().filter(|token| ["{", "}"].contains(&token.text));
            Some(Line {
                indent: indent_of(text),
                starts_with_brace: ["{", "}"].contains(&tokens[0].text),
                braces: braces.map(|token| (token.text, token.bytes.clone())).collect(),
                code_end: tokens.last()?.bytes.end,
                end: start + text.len(),
            })
        };
        self.tokens.chunk_by(|a, b| a.line == b.line).filter_map(line).collect()
    }
}
