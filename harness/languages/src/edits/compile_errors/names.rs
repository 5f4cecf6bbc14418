//! Proposes other spellings and missing imports for the names near a compile error.

use std::collections::{BTreeMap, BTreeSet};

use super::{Failure, Rank};
use crate::Pattern;
use crate::edits::Change;
use crate::edits::fixes::{Fix, SlipKind};

const MAX_SPELLINGS: usize = 6;

/// How many slips of the fingers turn one word into the other, if they are few enough.
fn distance(typed: &str, meant: &str) -> Option<usize> {
    let slips = strsim::osa_distance(&typed.to_lowercase(), &meant.to_lowercase());
    let is_near = slips <= 1 + usize::from(meant.len() > 5);
    let is_abbreviation = meant.starts_with(typed) && slips <= 2;
    (typed != meant && (is_near || is_abbreviation)).then_some(slips)
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl<'a> Failure<'a> {
    /// The names that the compiler's first error is about.
    pub(super) fn blamed_names(&self) -> Vec<&'a str> {
        static QUOTED: Pattern =
            Pattern::new(r"(?:['‘`]|package |variable )(\w+)(?:['’`]| does not| might not)");
        static SYMBOL: Pattern = Pattern::new(r"symbol: +\w+ (\w+)");
        let symbol = SYMBOL.regex().captures(self.output).filter(|_| self.error.contains("symbol"));
        static UNQUOTED: Pattern = Pattern::new(r"undefined: (?:\w+\.)?(\w+)");
        let found = QUOTED.regex().captures_iter(self.error).chain(symbol);
        let found = found.chain(UNQUOTED.regex().captures(self.error));
        found.filter_map(|it| Some(it.get(1)?.as_str())).filter(|it| is_word(it)).collect()
    }

    pub(super) fn imports(&mut self) {
        static IMPORT: Pattern =
            Pattern::new(r"(?m)^(?:#\s*include|#!\[|import |package |use ).*\n");
        let after = IMPORT.regex().find_iter(self.text).last().map_or(0, |it| it.end());
        let blamed = self.blamed_names();
        for (import, names) in &self.language.advice().imports {
            let provides = names.split_whitespace().any(|name| blamed.contains(&name));
            if provides && !self.text.contains(import.as_str()) {
                let mistake = format!("a missing `{import}`");
                self.propose(Rank::Certain, after..after, &format!("{import}\n"), mistake);
            }
        }
    }

    pub(super) fn spellings(&mut self) {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for token in self.tokens.iter().filter(|token| is_word(token.text)) {
            *counts.entry(token.text).or_default() += 1;
        }
        let (keywords, advice) = (self.keywords(), self.language.advice());
        let library = advice.imports.values().chain([&advice.common_names]);
        let standard: BTreeSet<_> = library
            .flat_map(|it| it.split_whitespace())
            .chain(keywords.iter().map(String::as_str))
            .collect();
        let blamed = self.blamed_names();
        let lines = self.suspect_lines();
        let near = self.tokens.iter().filter(|it| lines.contains(&it.line)).map(|it| it.text);
        let mut found = Vec::new();
        for typed in blamed.iter().copied().chain(near).filter(|it| counts.contains_key(it)) {
            // A misspelt keyword is rarely the word that the compiler complains of.
            let is_blamed = blamed.contains(&typed);
            let own = counts.keys().filter(|_| is_blamed);
            let others = standard.iter().filter(|_| is_blamed || typed.len() > 2).chain(own);
            for &meant in others.filter(|_| !standard.contains(typed)) {
                let is_unsure = !is_blamed || typed.len() < 3;
                found.extend(
                    distance(typed, meant).map(|it| (is_unsure && it > 0, it, typed, meant)),
                );
            }
        }
        // The slip may be where the name is declared.
        for meant in blamed.iter().copied().filter(|it| it.len() > 2) {
            for (&typed, _) in
                counts.iter().filter(|(it, count)| **count == 1 && !standard.contains(*it))
            {
                found.extend(distance(typed, meant).map(|it| (false, it, typed, meant)));
            }
        }
        let uses = |name| counts.get(name).copied().unwrap_or(0);
        found.sort_by_key(|&(is_unsure, slips, typed, meant)| {
            (
                is_unsure,
                standard.contains(meant) && typed.len() < 3,
                slips,
                uses(typed),
                typed.len().abs_diff(meant.len()),
                typed,
                meant,
            )
        });
        found.dedup();
        for (is_unsure, _, typed, meant) in found.into_iter().take(MAX_SPELLINGS) {
            let places = self.tokens.iter().filter(|token| token.text == typed);
            let changes = places.map(|token| Change::new(token.bytes.clone(), meant)).collect();
            let mistake = match standard.contains(meant) {
                true => format!("a misspelt `{meant}`"),
                false => "a misspelt name".to_owned(),
            };
            let rank = if is_unsure { Rank::Possible } else { Rank::Likely };
            self.proposals.push((rank, Fix::new(changes, SlipKind::Syntax, mistake)));
        }
    }

    fn keywords(&self) -> Vec<String> {
        let grammar = self.language.module().grammar();
        let ids =
            (0..grammar.node_kind_count() as u16).filter(|id| grammar.node_kind_is_visible(*id));
        let kinds = ids
            .filter(|id| !grammar.node_kind_is_named(*id))
            .filter_map(|id| grammar.node_kind_for_id(id));
        kinds.filter(|kind| kind.len() > 1 && is_word(kind)).map(str::to_owned).collect()
    }
}
