//! Compares one reply with the lines that it must have.

use viva_model::dialogue::text::expand_tabs;

use super::wording::Wording;
use super::{Doubt, Reading, has_word, lines};
use crate::answers::grammar;
use crate::reply::Reply;

/// The answer must start at one of this many places that look like its start.
const MAX_STARTS: usize = 50;
/// A menu is looked for in this many lines.
const MAX_MENU_LINES: usize = 200;

pub struct Comparison<'a> {
    pub reply: &'a Reply,
    pub wanted: &'a [&'a str],
    /// `None` if all the runs expect the same.
    pub wording: Option<&'a Wording>,
}

impl Comparison<'_> {
    pub fn read(&self) -> Reading {
        let texts = [self.reply.without_prompt(), &self.reply.text];
        Reading::best(texts.map(|text| self.read_lines(&lines(text)))).expect("there are two")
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
                let after = said[end..].iter().map(|line| self.extra_line(line, false));
                Reading::worst(before.chain(after))
            }
            end if end == said.len() => Reading::Missing,
            _ => Reading::Wrong,
        };
        let is_silent = self.reply.new_lines().next().is_none();
        let otherwise = if is_silent { Reading::Missing } else { Reading::Wrong };
        Reading::best(starts.take(MAX_STARTS).map(reading)).unwrap_or(otherwise)
    }

    /// `at` is the index of the wanted line.
    fn is_same(&self, said: &str, wanted: &str, at: usize) -> bool {
        if said == wanted || expand_tabs(said) == expand_tabs(wanted) {
            return true;
        }
        if wanted.is_empty() {
            return false;
        }
        let mut starts = said
            .match_indices(wanted)
            .take(MAX_STARTS)
            .map(|(start, _)| start)
            .chain(said.rfind(wanted));
        starts.any(|start| self.may_surround(&said[..start], &said[start + wanted.len()..], at))
            || self.is_one_line()
                && self.wording.is_some_and(|it| it.surrounds(said, wanted, self.reply))
    }

    fn is_one_line(&self) -> bool {
        self.wanted.len() == 1
    }

    fn has_in_answer(&self, is_wanted: impl Fn(char) -> bool) -> bool {
        self.wanted.iter().any(|line| line.contains(&is_wanted))
    }

    /// The first line may have a label or a prompt before it, and the last one a prompt after it.
    fn may_surround(&self, mut before: &str, mut after: &str, at: usize) -> bool {
        let is_sign = self.is_one_line() && !self.has_in_answer(char::is_alphanumeric);
        let is_digit = |c: char| c.is_ascii_digit();
        // The `$` of "$5".
        if is_sign
            && self.wanted[0].chars().count() == 1
            && (before.ends_with(is_digit) || after.starts_with(is_digit))
        {
            return true;
        }
        let in_quotes = |quote| before.strip_suffix(quote).zip(after.strip_prefix(quote));
        if let Some(outside) =
            ['\'', '"'].into_iter().find_map(in_quotes).filter(|_| self.is_one_line())
        {
            (before, after) = outside;
        }
        let may_have_prompt = at == 0 || self.reply.is_piped;
        let is_last = at + 1 == self.wanted.len();
        let is_prompt =
            self.reply.is_piped && is_last && after.ends_with([':', '?', '>']) && has_word(after);
        // The " 5" of "3 < 5".
        let is_operand = is_sign
            && after.starts_with(' ')
            && after.trim_start().starts_with(char::is_alphanumeric);
        (before.is_empty() || may_have_prompt && self.is_label(before, is_sign))
            && (after.is_empty() || is_prompt || is_operand)
    }

    /// "Code: ", "The code is ", or the "3 " of "3 < 5".
    fn is_label(&self, before: &str, is_before_sign: bool) -> bool {
        let Some(last) = before.split_whitespace().next_back() else { return false };
        if last.ends_with([':', '>', '?', '=']) {
            let is_indented = !self.is_one_line() && before.ends_with("  ");
            return !is_indented && (has_word(before) || before == "> ");
        }
        self.is_one_line()
            && before.ends_with(' ')
            && (grammar::is_copula(last) || is_before_sign && last.ends_with(char::is_alphanumeric))
    }

    /// Whether a line before or after the answer is only wording, or more of the answer.
    fn extra_line(&self, line: &str, is_before: bool) -> Reading {
        let text = line.trim();
        let is_constant = self.wording.map(|it| it.has_line(line, self.reply));
        let is_echo = is_before && is_constant != Some(false) && self.repeats_input(line);
        if text.is_empty() || is_echo || self.is_in_menu(text) {
            return Reading::Right;
        }
        if !has_word(text) {
            let is_in_answer = |c: char| !c.is_whitespace() && self.has_in_answer(|it| it == c);
            let is_decoration =
                text.len() > 2 && !text.contains(|c: char| c.is_alphanumeric() || is_in_answer(c));
            return if is_decoration { Reading::Right } else { Reading::Wrong };
        }
        let is_sentence = text.contains([' ', ':', '!', '.']);
        let has_letters = self.wanted.is_empty() || self.has_in_answer(char::is_alphabetic);
        match is_constant {
            _ if !has_letters || text.ends_with([':', '?', '>']) => Reading::Right,
            _ if self.wanted.contains(&line) => Reading::Wrong,
            Some(true) if is_sentence || !self.wanted.iter().any(|it| it.contains(text)) => {
                Reading::Right
            }
            None if is_sentence && self.is_one_line() && line.len() != self.wanted[0].len() => {
                Reading::Right
            }
            _ if text.contains(": ") || is_sentence && is_constant.is_none() => {
                Reading::Unclear(Doubt::SeveralAnswers)
            }
            _ => Reading::Wrong,
        }
    }

    fn is_in_menu(&self, text: &str) -> bool {
        let mut lines = self.reply.lines.iter().take(MAX_MENU_LINES);
        lines.any(|it| it.is_repeated && it.text.trim() == text)
    }

    /// A typed number above a drawing of numbers may be a line too many.
    fn repeats_input(&self, line: &str) -> bool {
        !self.wanted.is_empty()
            && !self.wanted.contains(&line)
            && self.reply.typed.iter().any(|it| it.trim() == line.trim())
            && (has_word(line) || !self.has_in_answer(|c| c.is_ascii_digit()))
    }
}
