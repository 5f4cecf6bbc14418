//! Proposes other indents for a line whose indentation the compiler rejects.

use super::{Failure, Rank};

pub fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl Failure<'_> {
    pub(super) fn indentation(&mut self) {
        if !self.error.to_lowercase().contains("indent") {
            return;
        }
        let lines = self.lines();
        let mut code =
            self.tokens.chunk_by(|a, b| a.line == b.line).map(|it| it[0].line).collect::<Vec<_>>();
        code.retain(|line| *line <= lines.len());
        let Some(at) = code.iter().position(|line| *line == self.line) else { return };
        let indent = |at: usize| code.get(at).map_or("", |line| indent_of(lines[line - 1].1));
        let opens_block = |at: usize| {
            self.tokens.iter().rfind(|it| it.line == code[at]).is_some_and(|it| it.text == ":")
        };
        let mut found = Vec::new();
        // If only the line before is wrong, the compiler blames this one.
        for at in (at.saturating_sub(1)..=at).rev() {
            let mut others: Vec<_> = (0..at).rev().map(indent).map(str::to_owned).collect();
            if at > 0 && opens_block(at - 1) {
                let (outer, next) = (indent(at - 1), indent(at + 1));
                let is_deeper = next.len() > outer.len() && !opens_block(at);
                others = Vec::from_iter(is_deeper.then(|| next.to_owned()));
                others.push(outer.to_owned() + if outer.contains('\t') { "\t" } else { "    " });
            } else {
                others.retain(|it| it.len() <= indent(at.saturating_sub(1)).len());
                others.push(String::new());
                others.sort_by_key(|it| it.len().abs_diff(indent(at).len()));
            }
            let start = lines[code[at] - 1].0;
            found.extend(others.into_iter().map(|it| (start..start + indent(at).len(), it)));
        }
        for (bytes, text) in found {
            self.propose(Rank::Certain, bytes, &text, "a wrong indent");
        }
    }
}
