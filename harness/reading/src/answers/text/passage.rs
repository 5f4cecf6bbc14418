//! A reply as words and clauses, in which a phrase can be found, together with any "not" that
//! applies to it.

use std::ops::Range;

use crate::answers::grammar;
use crate::numbers::Notation;
use crate::reply::Reply;
use crate::words::{self, Token};

/// A "not" reaches over at most this many words.
const MAX_REACH: usize = 12;

#[derive(Clone, Debug)]
pub struct Word {
    /// As `words::fold` gives it. A number has no zeros at the end of its decimals.
    pub text: String,
    /// The index of its line in the reply.
    pub line: usize,
    pub clause: usize,
    pub is_number: bool,
    pub is_capital: bool,
    /// The punctuation that follows it, if any.
    pub mark: Option<char>,
    /// It repeats the input.
    pub is_echo: bool,
}

impl Word {
    pub fn is_sign(&self) -> bool {
        !self.is_number && !self.text.starts_with(char::is_alphanumeric)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Passage(pub Vec<Word>);

/// What is looked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub words: Vec<String>,
    /// The text had a "not", which is left out of `words`.
    pub is_negated: bool,
    /// Articles and negations are words like any other.
    pub is_literal: bool,
}

/// How far a "not" is from a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Negation {
    None,
    /// "cannot be negative" forbids something, and may not deny it.
    Modal,
    /// "does not form a triangle"
    Distant,
    /// "is not a prime", or "Prime: no"
    Direct,
}

impl Phrase {
    pub fn literal(text: &str) -> Phrase {
        let words = Passage::of_text(text).0.into_iter().map(|it| it.text).collect();
        Phrase { words, is_negated: false, is_literal: true }
    }

    /// A phrase that also matches with other articles, and with its "not" in another place.
    pub fn flexible(text: &str) -> Phrase {
        let passage = Passage::of_text(text);
        let all = || passage.0.iter().map(|it| it.text.as_str());
        let words: Vec<_> = all().filter(|it| !is_skipped(it)).map(str::to_owned).collect();
        let negations = all().filter(|it| grammar::is_negation(it)).count();
        let has_clauses = passage.0.iter().any(|it| it.clause != passage.0[0].clause);
        // In "an A grade", the letter is no article.
        let has_letter = passage.0.iter().skip(1).any(|it| it.text == "a" && it.is_capital);
        let has_content = words.iter().any(|it| grammar::is_content(it));
        if !has_content || has_letter || negations > usize::from(!has_clauses) {
            return Phrase::literal(text);
        }
        Phrase { words, is_negated: negations == 1, is_literal: false }
    }

    /// "anagram" for "anagrams". A shorter word with an `s` may be a verb, such as "wins".
    pub fn singular(&self) -> Option<Phrase> {
        let mut singular = self.clone();
        let last = singular.words.last_mut().filter(|it| it.len() > 5 && !it.ends_with("ss"))?;
        (last.pop() == Some('s')).then_some(singular)
    }

    pub fn is_opposite_of(&self, other: &Phrase) -> bool {
        self.words == other.words && self.is_negated != other.is_negated
    }
}

fn is_skipped(word: &str) -> bool {
    grammar::is_article(word) || grammar::is_negation(word)
}

impl Passage {
    pub fn of_text(text: &str) -> Passage {
        Passage::of_lines(text.lines())
    }

    pub fn of(reply: &Reply) -> Passage {
        Passage::of_lines(reply.lines.iter().map(|line| line.text.as_str()))
    }

    fn of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Passage {
        let (mut passage, mut clause) = (Passage::default(), 0);
        for (line, text) in lines.enumerate() {
            clause += 1;
            let text = expand_contractions(text);
            let tokens = words::tokens(&text, Notation::USUAL);
            for at in 0..tokens.len() {
                passage.add(&tokens, at, line, &mut clause);
            }
        }
        passage
    }

    fn add(&mut self, tokens: &[Token], at: usize, line: usize, clause: &mut usize) {
        let token = &tokens[at];
        let touches = |at: usize| {
            at > 0 && tokens.get(at).is_some_and(|it| it.span.start == tokens[at - 1].span.end)
        };
        let text = match &token.number {
            Some(it) if it.text.contains('.') && !it.text.contains(['e', 'E']) => {
                it.text.trim_end_matches('0').trim_end_matches('.').to_owned()
            }
            Some(number) => number.text.clone(),
            None => words::fold(token.text),
        };
        let follows_word = touches(at) && tokens[at - 1].is_word();
        let is_grade = follows_word && tokens[at - 1].text.len() == 1;
        let joins = touches(at + 1) && !tokens[at + 1].is_sign();
        let last = self.0.last_mut().filter(|it| it.line == line);
        match (text.as_str(), last) {
            ("+" | "-", Some(last)) if is_grade && !joins => last.text += &text,
            ("-", _) if follows_word => {}
            ("\"" | "“" | "”" | "‘" | "`" | "[" | "]", _) => {}
            (
                "." | "..." | "," | ";" | ":" | "!" | "?" | "(" | ")" | "。" | "、" | "¡" | "¿"
                | "—" | "–",
                last,
            ) => {
                *clause += 1;
                if let Some(last) = last {
                    last.mark = last.mark.or(text.chars().next());
                }
            }
            _ => {
                let is_subject = matches!(text.as_str(), "it" | "this" | "that");
                *clause += usize::from(
                    is_subject
                        || grammar::starts_clause(&text)
                        || matches!(text.as_str(), "-" | "=" | "|" | ">"),
                );
                let word = |text: &str| Word {
                    text: text.to_owned(),
                    line,
                    clause: *clause,
                    is_number: token.number.is_some(),
                    is_capital: token.text.starts_with(char::is_uppercase),
                    mark: None,
                    is_echo: false,
                };
                match text.strip_prefix("non").filter(|rest| rest.len() > 3) {
                    Some(rest) => self.0.extend([word("non"), word(rest)]),
                    None => self.0.push(word(&text)),
                }
            }
        }
    }

    /// Marks these words as a line of input. Its punctuation then ends no clause.
    pub fn mark_echo(&mut self, span: Range<usize>, typed: &str) {
        let (first, last) = (self.0[span.start].clone(), self.0[span.end - 1].clone());
        let ends_with_mark = last.mark.is_some_and(|mark| typed.trim_end().ends_with(mark));
        let next = self.0.get(span.end).filter(|it| ends_with_mark && it.line == last.line);
        let end = next.map_or(last.clause, |it| it.clause);
        for word in self.0[span.start..].iter_mut().take_while(|it| it.clause <= end) {
            word.clause = first.clause;
        }
        self.0[span.clone()].iter_mut().for_each(|it| (it.is_echo, it.mark) = (true, None));
        self.0[span.end - 1].mark = last.mark.filter(|_| !ends_with_mark);
    }

    pub fn text(&self, at: usize) -> &str {
        self.0.get(at).map_or("", |it| &it.text)
    }

    /// The word at `at`, if it is in the same clause as the one at `anchor`.
    pub fn beside(&self, anchor: usize, at: usize) -> Option<&Word> {
        self.0.get(at).filter(|it| it.clause == self.0[anchor].clause)
    }

    /// The indexes of the words near `span` in its clause.
    pub fn clause_around(&self, span: &Range<usize>) -> impl Iterator<Item = usize> {
        let (first, last) = (span.start, span.end - 1);
        let before = (first.saturating_sub(MAX_REACH)..first)
            .filter(move |&at| self.beside(first, at).is_some());
        before.chain(
            (span.end..span.end + MAX_REACH).filter(move |&at| self.beside(last, at).is_some()),
        )
    }

    /// Every place where the phrase stands. Signs that the phrase does not have are passed over.
    pub fn find(&self, phrase: &Phrase) -> Vec<Range<usize>> {
        // Without a mark between words, "Fizz Buzz" is "FizzBuzz". Numbers must stay apart.
        let push = |joined: &mut String, word: &str| {
            let mark =
                if phrase.is_literal || !word.starts_with(char::is_alphabetic) { " " } else { "" };
            joined.extend([mark, word, mark]);
        };
        let signs: std::collections::HashSet<_> = phrase.words.iter().collect();
        let (mut joined, mut wanted) = (String::new(), String::new());
        let mut starts = Vec::new();
        for (at, word) in self.0.iter().enumerate() {
            if (phrase.is_literal || !is_skipped(&word.text))
                && (!word.is_sign() || signs.contains(&word.text))
            {
                starts.push((joined.len(), at));
                push(&mut joined, if word.is_echo { "\0" } else { &word.text });
            }
        }
        starts.push((joined.len(), self.0.len()));
        phrase.words.iter().for_each(|word| push(&mut wanted, word));
        let index = |offset| starts.binary_search_by_key(&offset, |start| start.0).ok();
        let span = |(offset, _)| {
            Some(
                starts[index(offset)?].1
                    ..starts[index(offset + wanted.len())?.checked_sub(1)?].1 + 1,
            )
        };
        joined.match_indices(&wanted).filter(|_| !wanted.is_empty()).filter_map(span).collect()
    }

    pub fn negation(&self, span: &Range<usize>, phrase: &Phrase) -> Negation {
        let is_inside =
            !phrase.is_literal && span.clone().any(|at| grammar::is_negation(self.text(at)));
        match (
            if is_inside { Negation::Direct } else { self.negation_before(span.start) },
            self.is_denied_after(span),
        ) {
            (Negation::None, true) => Negation::Direct,
            (_, true) => Negation::None,
            (negation, false) => negation,
        }
    }

    fn negation_before(&self, start: usize) -> Negation {
        let mut negation = Negation::Direct;
        for at in (start.saturating_sub(MAX_REACH)..start).rev() {
            let Some(word) = self.beside(start, at).filter(|it| !it.is_echo) else { break };
            if grammar::is_negation(&word.text) {
                // In "No 9 is odd", the "no" is an answer of its own.
                let is_answer =
                    word.text == "no" && (self.0[at + 1].is_number || self.text(at + 1) == "the");
                let is_modal =
                    matches!(self.text(at.wrapping_sub(1)), "can" | "must" | "may" | "should");
                return if is_answer {
                    Negation::None
                } else if is_modal {
                    Negation::Modal
                } else {
                    negation
                };
            }
            if grammar::is_preposition(&word.text) {
                break;
            }
            if grammar::is_content(&word.text) {
                negation = Negation::Distant;
            }
        }
        Negation::None
    }

    /// "Prime: no", "prime number = false", or "Is it prime? It is not."
    fn is_denied_after(&self, span: &Range<usize>) -> bool {
        let end =
            self.clause_around(span).last().filter(|&at| at >= span.end).unwrap_or(span.end - 1);
        let is_open = matches!(self.0[end].mark, Some(':' | '?'))
            || matches!(self.text(end + 1), "=" | "-" | ">");
        let same_line = |it: &&Word| {
            it.line == self.0[end].line
                || self.0[end].mark.is_some() && it.line == self.0[end].line + 1
        };
        let rest = self.0[end + 1..]
            .iter()
            .take_while(same_line)
            .filter(|it| !it.is_sign())
            .take(MAX_REACH);
        let mut rest = rest.peekable();
        let clause = rest.peek().map(|it| it.clause);
        let answer: Vec<_> =
            rest.take_while(|it| Some(it.clause) == clause).map(|it| it.text.as_str()).collect();
        let denies = |word: &&str| grammar::is_negation(word) || *word == "false";
        is_open
            && answer.iter().any(denies)
            && answer.iter().all(|it| denies(it) || !grammar::is_content(it))
    }
}

fn expand_contractions(line: &str) -> String {
    const FORMS: [(&str, &str); 7] = [
        ("can't", "can not"),
        ("Can't", "Can not"),
        ("cannot", "can not"),
        ("Cannot", "Can not"),
        ("n't", " not"),
        ("N'T", " NOT"),
        ("isnt", "is not"),
    ];
    let line = FORMS
        .iter()
        .fold(line.replace('’', "'"), |line, (short, long)| line.replace(short, long));
    line.replace('\'', "")
}
