//! Cuts the reference's sentences down to the part that differs from run to run.

use std::collections::HashSet;

use crate::answers::grammar;
use crate::numbers::Notation;
use crate::words::{self, Token};

/// "7 is prime" and "9 is not prime" give "prime" and "not prime". Each text comes with the lines
/// that were typed. `None` if the texts do not differ, or if nothing would be left of one.
pub fn varying_parts(texts: &[(&str, &[String])]) -> Option<Vec<String>> {
    let tokens: Vec<_> = texts.iter().map(|(text, _)| words_of(text)).collect();
    let typed: Vec<Vec<Vec<String>>> =
        texts.iter().map(|(_, typed)| ways_to_repeat(typed)).collect();
    let folded: Vec<Vec<_>> =
        tokens.iter().map(|it| it.iter().map(|it| words::fold(it.text)).collect()).collect();
    let mut parts: Vec<_> = folded.iter().map(Vec::as_slice).collect();
    let mut starts = vec![0; texts.len()];
    for at_start in [true, false] {
        while let Some(lengths) = wording_at_edge(&parts, &typed, at_start) {
            for ((part, start), length) in parts.iter_mut().zip(&mut starts).zip(lengths) {
                *part = if at_start { &part[length..] } else { &part[..part.len() - length] };
                *start += if at_start { length } else { 0 };
            }
        }
    }
    if parts.iter().collect::<HashSet<_>>().len() < 2 || parts.iter().any(|it| it.is_empty()) {
        return None;
    }
    let text = |at: usize| {
        let kept = &tokens[at][starts[at]..starts[at] + parts[at].len()];
        // A sign at either end, as in "B+" or "$5", belongs to the answer.
        let (text, mut span) = (texts[at].0, kept[0].span.start..kept[kept.len() - 1].span.end);
        span.end += text[span.end..].bytes().take_while(|it| b"+-".contains(it)).count();
        text[span].to_owned()
    };
    Some((0..texts.len()).map(text).collect())
}

fn words_of(text: &str) -> Vec<Token<'_>> {
    let mut tokens = words::tokens(text, Notation::USUAL);
    tokens.retain(|it| {
        !matches!(it.text, "." | "," | ":" | ";" | "!" | "?" | "'" | "\"" | "(" | ")" | "[" | "]")
    });
    tokens
}

/// The last few lines of input, whole and word by word.
fn ways_to_repeat(typed: &[String]) -> Vec<Vec<String>> {
    let fold =
        |line: &String| words_of(line).iter().map(|it| words::fold(it.text)).collect::<Vec<_>>();
    let lines: Vec<_> = typed.iter().rev().take(8).map(fold).collect();
    let words = lines.iter().flatten().take(8).map(|word| vec![word.clone()]);
    lines.iter().cloned().chain(words).collect()
}

/// How many words each text loses at one end: the same word, or the same input, in all of them.
fn wording_at_edge(
    parts: &[&[String]],
    typed: &[Vec<Vec<String>>],
    at_start: bool,
) -> Option<Vec<usize>> {
    let lengths = |edge: &dyn Fn(usize) -> Option<Vec<String>>| -> Option<Vec<usize>> {
        let length = |at: usize| {
            let edge = edge(at).filter(|it| !it.is_empty())?;
            let rest = if at_start {
                parts[at].strip_prefix(&edge[..])
            } else {
                parts[at].strip_suffix(&edge[..])
            }?;
            let is_answer = |it: &String| {
                !grammar::is_negation(it) && (rest.len() == 1 || !grammar::is_article(it))
            };
            // "not" is no answer without the word that it denies.
            let is_only_denial = !rest.iter().any(is_answer) && rest != ["no"];
            (!is_only_denial && (at_start || !denies_at_end(parts))).then_some(edge.len())
        };
        (0..parts.len()).map(length).collect()
    };
    let word = if at_start { parts.first()?.first() } else { parts.first()?.last() }?;
    lengths(&|_| Some(vec![word.clone()]))
        .or_else(|| (0..typed[0].len()).find_map(|nth| lengths(&|at| typed[at].get(nth).cloned())))
}

/// Whether the texts are like "a leap year" and "not a leap year", whose ends must stay.
fn denies_at_end(parts: &[&[String]]) -> bool {
    let core = |part: &[String]| -> Vec<String> {
        part.iter()
            .filter(|it| !grammar::is_negation(it) && !grammar::is_article(it))
            .cloned()
            .collect()
    };
    let first = core(parts[0]);
    first.len() <= 3 && parts.iter().all(|part| core(part) == first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_part_that_varies_is_the_answer() {
        for (texts, expected) in [
            (["7|7 is prime.", "9|9 is not prime."], Some("prime|not prime")),
            (
                ["4|It is a leap year", "5|It is not a leap year"],
                Some("a leap year|not a leap year"),
            ),
            (["95|Grade: A (well done)", "85|Grade: B+ (well done)"], Some("A|B+")),
            (["ab c|ab c reversed is c ba", "xy|xy reversed is yx"], Some("c ba|yx")),
            (["Ann|Hello, Ann!", "Bo|Hello, Bo!"], Some("Ann|Bo")),
            (["1|Done", "2|Done"], None),
        ] {
            let rows =
                texts.map(|row| row.split_once('|').map(|(a, b)| (b, [a.to_owned()])).unwrap());
            let parts = varying_parts(&rows.each_ref().map(|(text, typed)| (*text, &typed[..])));
            assert_eq!(parts.map(|it| it.join("|")).as_deref(), expected);
        }
    }
}
