//! Compares letters, punctuation and layout, as a cipher or a drawing needs. Prompts stay free.

use std::collections::HashSet;

use viva_model::dialogue::text::expand_tabs;

use super::number::masked;
use super::{Doubt, Reading, Rule};
use crate::reply::{self, Reply};
use crate::words::{self, Words};

/// The answer must start within this many lines that look like its first.
const MAX_STARTS: usize = 50;

pub struct Question<'a> {
    pub reply: &'a Reply,
    pub wanted: &'a str,
}

/// One reading for each question.
pub fn read(questions: &[Question], rule: &Rule) -> Vec<Reading> {
    let wanted: Vec<_> = questions.iter().map(|it| reply::normalize(it.wanted)).collect();
    let differ = wanted.iter().any(|it| *it != wanted[0]);
    let templates = |it: &Question| {
        it.reply.text.lines().map(|line| template(line, it.reply)).collect::<HashSet<_>>()
    };
    let wording = questions.iter().filter(|_| differ).map(templates).reduce(|all, run| &all & &run);
    let wanted: Vec<_> = wanted.iter().map(|it| lines(it)).collect();
    let (labels, unlabelled) = without_labels(&wanted, differ);
    let reading = |(at, question): (usize, &Question)| {
        let compare = |wanted: &[&str]| {
            Comparison { reply: question.reply, wanted, wording: wording.as_ref() }.read()
        };
        let reading = compare(&wanted[at]);
        if !reading.is_failure() || labels.is_empty() || compare(&unlabelled[at]) != Reading::Right
        {
            return reading;
        }
        // Only the reference's label is missing. A program that has its words but not their
        // spelling has tried for the format, and missed it.
        let said = Words::of(&words::fold(&question.reply.text));
        let has_words = labels.iter().all(|it| said.contains(&Words::of(&words::fold(it))));
        match rule.fixes_format() || labels.iter().any(|it| rule.fixes(it)) {
            true => reading,
            false if has_words || !differ => Reading::Unclear(Doubt::Labels(format!(
                "another label than `{}`",
                labels[0].trim()
            ))),
            false => Reading::Right,
        }
    };
    questions.iter().enumerate().map(reading).collect()
}

/// The lines without spaces at their ends, and without empty ones at the start and the end.
pub fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).skip_while(|it| it.is_empty()).collect()
}

/// The reference's own wording, which is the same in every run, and each answer without it.
fn without_labels<'a>(wanted: &[Vec<&'a str>], differ: bool) -> (Vec<&'a str>, Vec<Vec<&'a str>>) {
    let (mut labels, mut rest) = (Vec::new(), wanted.to_vec());
    let is_sentence = |line: &&str| {
        differ && has_word(line) && (line.contains(' ') || line.ends_with([':', '!', '.']))
    };
    while let Some(line) = rest[0]
        .first()
        .copied()
        .filter(|it| is_sentence(it) && rest.iter().all(|own| own.first() == Some(it)))
    {
        labels.push(line);
        rest.iter_mut().for_each(|it| drop(it.remove(0)));
    }
    while let Some(line) = rest[0]
        .last()
        .copied()
        .filter(|it| is_sentence(it) && rest.iter().all(|own| own.last() == Some(it)))
    {
        labels.push(line);
        rest.iter_mut().for_each(|it| drop(it.pop()));
    }
    let label = rest[0]
        .first()
        .and_then(|line| line.split_inclusive(": ").next())
        .filter(|it| it.ends_with(": ") && has_word(it));
    if let Some(label) =
        label.filter(|label| rest.iter().all(|it| it.len() == 1 && it[0].starts_with(label)))
    {
        labels.push(label);
        rest.iter_mut().for_each(|it| it[0] = &it[0][label.len()..]);
    }
    (labels, rest)
}

fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1)
}

/// A line with `#` for each number and for the input.
fn template(line: &str, reply: &Reply) -> String {
    let typed = reply.typed.iter().rev().take(8).filter(|it| has_word(it));
    masked(&typed.fold(line.to_owned(), |line, typed| line.replace(typed, "0")))
}

struct Comparison<'a> {
    reply: &'a Reply,
    wanted: &'a [&'a str],
    /// The templates of the lines that are in every run. `None` if the runs do not differ.
    wording: Option<&'a HashSet<String>>,
}

impl Comparison<'_> {
    fn read(&self) -> Reading {
        let texts = [self.reply.without_prompt(), &self.reply.text];
        let readings = texts.map(|text| self.read_lines(&lines(text)));
        readings
            .into_iter()
            .min_by_key(|it| (it.is_failure(), *it != Reading::Right))
            .expect("there are two")
    }

    fn read_lines(&self, said: &[&str]) -> Reading {
        if self.wanted.is_empty() {
            return Reading::worst(said.iter().map(|line| self.extra_line(line, true)));
        }
        let matching = |start: usize| {
            let pairs = said[start..].iter().zip(self.wanted).enumerate();
            pairs.take_while(|(at, (said, wanted))| self.is_same(said, wanted, *at)).count()
        };
        let starts = (0..said.len()).filter(|&start| self.is_same(said[start], self.wanted[0], 0));
        let reading = |start: usize| match start + matching(start) {
            end if end - start == self.wanted.len() => {
                let before = said[..start].iter().map(|line| self.extra_line(line, true));
                Reading::worst(
                    before.chain(said[end..].iter().map(|line| self.extra_line(line, false))),
                )
            }
            end if end == said.len() => Reading::Missing,
            _ => Reading::Wrong,
        };
        let best = starts
            .take(MAX_STARTS)
            .map(reading)
            .min_by_key(|it| (it.is_failure(), *it != Reading::Right));
        best.unwrap_or(if self.reply.new_lines().next().is_none() {
            Reading::Missing
        } else {
            Reading::Wrong
        })
    }

    /// The first line may have a label or a prompt before it, and the last one a prompt after it.
    fn is_same(&self, said: &str, wanted: &str, at: usize) -> bool {
        if said == wanted || expand_tabs(said) == expand_tabs(wanted) {
            return true;
        }
        let is_whole = self.wanted.len() == 1;
        let may_have_prompt = at == 0 || self.reply.is_piped;
        let fits = |(start, _): (usize, &str)| {
            let (mut before, mut after) = (&said[..start], &said[start + wanted.len()..]);
            if let Some(quote) = before
                .chars()
                .next_back()
                .filter(|&it| is_whole && "'\"".contains(it) && after.starts_with(it))
            {
                (before, after) = (&before[..before.len() - quote.len_utf8()], &after[1..]);
            }
            let is_label = match before.trim_end().chars().next_back() {
                None => before.is_empty(),
                Some(':' | '>' | '?' | '=') => {
                    (is_whole || !before.ends_with("  ")) && (has_word(before) || before == "> ")
                }
                Some(last) => {
                    is_whole
                        && before.ends_with(' ')
                        && last.is_alphanumeric()
                        && self.is_lead_in(before)
                }
            };
            let is_prompt = self.reply.is_piped
                && at + 1 == self.wanted.len()
                && after.ends_with([':', '?', '>'])
                && has_word(after);
            let is_sign = is_whole
                && !wanted.contains(char::is_alphanumeric)
                && after.starts_with(' ')
                && after.trim_start().starts_with(char::is_alphanumeric);
            let is_digit = |c: char| c.is_ascii_digit();
            let is_unit = is_whole
                && wanted.chars().count() == 1
                && !wanted.contains(char::is_alphanumeric)
                && (before.ends_with(is_digit) || after.starts_with(is_digit));
            is_unit
                || is_label
                    && (before.is_empty() || may_have_prompt)
                    && (after.is_empty() || is_prompt || is_sign)
        };
        !wanted.is_empty()
            && (said.match_indices(wanted).take(MAX_STARTS).any(fits)
                || said.rmatch_indices(wanted).take(1).any(fits))
    }

    /// "The code is", or the "3" of "3 < 5".
    fn is_lead_in(&self, before: &str) -> bool {
        let last = before.split_whitespace().next_back().unwrap_or_default();
        super::grammar::is_copula(last) || !self.wanted[0].contains(char::is_alphanumeric)
    }

    /// Whether a line before or after the answer is only wording, or more of the answer.
    fn extra_line(&self, line: &str, is_before: bool) -> Reading {
        let text = line.trim();
        let is_in_answer =
            |c: char| !c.is_whitespace() && self.wanted.iter().any(|it| it.contains(c));
        let is_menu =
            self.reply.lines.iter().take(200).any(|it| it.is_repeated && it.text.trim() == text);
        let is_echo = is_before
            && !self.wanted.is_empty()
            && !self.wanted.contains(&line)
            && self.reply.typed.iter().any(|it| it.trim() == text);
        let is_constant = self.wording.map(|it| it.contains(&template(line, self.reply)));
        if text.is_empty()
            || is_menu
            || is_echo
                && is_constant != Some(false)
                && (has_word(text)
                    || !self.wanted.iter().any(|it| it.contains(|c: char| c.is_ascii_digit())))
        {
            return Reading::Right;
        }
        if !has_word(text) {
            let is_decoration = !text.contains(char::is_alphanumeric)
                && !text.contains(is_in_answer)
                && text.len() > 2;
            return if is_decoration { Reading::Right } else { Reading::Wrong };
        }
        let is_sentence = text.contains([' ', ':', '!', '.']);
        let has_letters =
            self.wanted.is_empty() || self.wanted.iter().any(|it| it.contains(char::is_alphabetic));
        match is_constant {
            _ if !has_letters || text.ends_with([':', '?', '>']) => Reading::Right,
            _ if self.wanted.contains(&line) => Reading::Wrong,
            Some(true) if is_sentence || !self.wanted.iter().any(|it| it.contains(text)) => {
                Reading::Right
            }
            None if is_sentence && self.wanted.len() == 1 && line.len() != self.wanted[0].len() => {
                Reading::Right
            }
            _ if text.contains(": ") || is_sentence && is_constant.is_none() => {
                Reading::Unclear(Doubt::SeveralAnswers)
            }
            _ => Reading::Wrong,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reply::sample;

    fn readings(rule: &str, runs: &[(&str, &str)]) -> Vec<Reading> {
        let replies: Vec<_> =
            runs.iter().map(|(dialogue, _)| sample(dialogue).pop().unwrap()).collect();
        let questions: Vec<_> = replies
            .iter()
            .zip(runs)
            .map(|(reply, (_, wanted))| Question { reply, wanted })
            .collect();
        read(&questions, &Rule::new(rule))
    }

    #[test]
    fn a_drawing_must_have_its_shape_and_may_have_any_prompts() {
        for (output, expected) in [
            (" #\n##\n", Reading::Right),
            ("\nHere it is:\n #  \n##\n-----\nBye!\nAgain? ", Reading::Right),
            ("#\n##\n", Reading::Wrong),
            (" #\n\n##\n", Reading::Wrong),
            (" #\n##\n###\n", Reading::Wrong),
            ("#\n #\n##\n", Reading::Wrong),
            (" #\n", Reading::Missing),
        ] {
            assert_eq!(
                readings("", &[(&format!("Height: «2»{output}"), " #\n##")]),
                [expected],
                "{output}"
            );
        }
    }

    #[test]
    fn a_cipher_keeps_its_case_and_punctuation_under_any_label() {
        for (form, right) in [
            ("@\n", true),
            ("Encrypted: '@'\nThank you.\n", true),
            ("The secret text is @\n", true),
            ("@.\n", false),
            ("x@\n", false),
            ("@\n@\n", false),
        ] {
            let said = |text| format!("Text: «Hi, Bo»{}", form.replace('@', text));
            let runs = [(&*said("Ij, Cp"), "Code: Ij, Cp"), (&*said("Jk, Dq"), "Code: Jk, Dq")];
            assert_eq!(readings("Shift each letter.", &runs)[0] == Reading::Right, right, "{form}");
            assert!(readings("Print `Code:` and the text.", &runs)[0].is_failure());
        }
        assert_eq!(readings("", &[("«Hi»IJ\n", "Ij")]), [Reading::Wrong]);
    }
}
