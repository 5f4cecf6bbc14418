//! The different answers that the runs expect, and the ways in which a program may say each.

use std::collections::HashSet;

use super::keys;
use super::passage::{Passage, Phrase};
use super::{Question, Wanted};
use crate::answers::grammar;
use crate::words;

/// With more different answers than this, they are not a choice between a few.
const MAX_CHOICES: usize = 16;

pub struct Choice {
    /// As the teacher wrote it, without the words that all the answers share.
    pub text: String,
    pub phrase: Phrase,
    pub forms: Vec<Form>,
    /// The check that is being read expects it, or names it as a rival.
    pub is_own: bool,
}

pub struct Form {
    pub phrase: Phrase,
    /// It is only a part of the teacher's text, so it counts only if the rule fixes no words.
    pub is_shortened: bool,
}

pub struct Choices {
    pub all: Vec<Choice>,
    /// For each run, the index of the answer that it expects.
    pub of_run: Vec<usize>,
}

/// Whether the answers are computed from the input, as a reversed word is. Such an answer has
/// no synonyms and no opposite.
pub fn are_computed(questions: &[Question]) -> bool {
    let texts = short_texts(questions);
    let different: HashSet<_> = texts.iter().map(|text| Phrase::literal(text).words).collect();
    let is_computed = |(question, text): &(&Question, &String)| {
        let words = Passage::of_text(text).0;
        let typed = Passage::of_text(&question.reply.typed.join("\n")).0;
        let typed_words: HashSet<_> = typed.iter().map(|it| &it.text).collect();
        let letters = words::letters(text).chars().count();
        let has_same_length = |line: &String| words::letters(line).chars().count() == letters;
        question.wanted.is_from_file
            || words.iter().any(|it| it.is_number || typed_words.contains(&it.text))
            || letters > 2 && question.reply.typed.iter().any(has_same_length)
    };
    let computed = questions.iter().zip(&texts).filter(is_computed).count();
    different.len() > MAX_CHOICES
        || computed * 3 >= questions.len() * 2 && different.len() * 3 > questions.len() * 2
}

/// "7 is prime" and "11 is prime" are the same answer.
fn short_texts(questions: &[Question]) -> Vec<String> {
    let whole = || questions.iter().map(|it| it.wanted.text.clone()).collect();
    let texts: Vec<_> =
        questions.iter().map(|it| (it.wanted.text.as_str(), &it.reply.typed[..])).collect();
    let Some(keys) = keys::varying_parts(&texts) else { return whole() };
    let count = |texts: &[String]| texts.iter().collect::<HashSet<_>>().len();
    if count(&keys) < count(&whole()) { keys } else { whole() }
}

impl Choices {
    /// The runs of other checks only add answers that a program might give instead.
    pub fn of(own: &[Question], related: &[Question]) -> Choices {
        let mut choices = Choices { all: Vec::new(), of_run: Vec::new() };
        for (question, text) in own.iter().zip(short_texts(own)) {
            let index = choices.add(&text, question.wanted, true);
            choices.of_run.push(index);
        }
        for rival in own.iter().flat_map(|it| &it.wanted.rivals) {
            choices.add(rival, &Wanted::default(), true);
        }
        for question in related {
            let index = choices.add(&question.wanted.text, question.wanted, false);
            choices.of_run.push(index);
        }
        choices.add_shortened_forms();
        choices
    }

    fn add(&mut self, text: &str, wanted: &Wanted, is_own: bool) -> usize {
        let phrase = Phrase::flexible(text);
        let index = self.all.iter().position(|it| it.phrase == phrase).unwrap_or(self.all.len());
        if index == self.all.len() {
            let forms = vec![Form {
                phrase: phrase.clone(),
                is_shortened: text != wanted.text && !wanted.text.is_empty(),
            }];
            self.all.push(Choice { text: text.to_owned(), phrase, forms, is_own });
        }
        if let Some(singular) = self.all[index].phrase.singular() {
            self.all[index].add_form(singular, true);
        }
        for synonym in &wanted.synonyms {
            self.all[index].add_form(Phrase::flexible(synonym), false);
        }
        index
    }

    /// "leap" for "leap year", and "win" for "You win", beside "You lose".
    fn add_shortened_forms(&mut self) {
        let is_own = |it: &&Choice| it.is_own;
        if self.all.iter().filter(is_own).count() < 2 {
            return;
        }
        for index in 0..self.all.len() {
            let phrase = self.all[index].phrase.clone();
            let others = self.all.iter().map(|it| &it.phrase).filter(|it| it.words != phrase.words);
            let shared: HashSet<_> = others.flat_map(|it| &it.words).collect();
            let is_letter = |word: &String| word == "a" && phrase.is_literal;
            let is_telling =
                |it: &&String| (grammar::is_content(it) || is_letter(it)) && !shared.contains(it);
            let telling: Vec<_> = phrase.words.iter().filter(is_telling).cloned().collect();
            let has_opposite = self.opposite(index).is_some();
            if phrase.words.len() > 1 && (telling.len() == 1 || has_opposite && !telling.is_empty())
            {
                let words = telling[..1].to_vec();
                self.all[index].add_form(Phrase { words, ..phrase }, true);
            }
        }
    }

    /// "not prime" for "prime", and "prime" for "not prime".
    pub fn opposite(&self, index: usize) -> Option<usize> {
        self.all.iter().position(|it| it.phrase.is_opposite_of(&self.all[index].phrase))
    }

    pub fn count_own(&self) -> usize {
        self.all.iter().filter(|it| it.is_own).count()
    }

    /// The other answer, if there are only two.
    pub fn only_other(&self, index: usize) -> Option<usize> {
        (self.all.len() == 2).then(|| 1 - index)
    }
}

impl Choice {
    fn add_form(&mut self, phrase: Phrase, is_shortened: bool) {
        if self.forms.iter().all(|form| form.phrase != phrase) {
            self.forms.push(Form { phrase, is_shortened });
        }
    }

    /// `Some(true)` for "yes", and `Some(false)` for "no".
    pub fn truth(&self) -> Option<bool> {
        grammar::truth(&self.phrase.words.concat())
    }

    /// "not valid", "invalid" and "no" only deny "valid" or "yes".
    pub fn is_denial_of(&self, other: &Choice) -> bool {
        let (word, other_word) = (self.phrase.words.concat(), other.phrase.words.concat());
        self.phrase.is_negated && self.phrase.is_opposite_of(&other.phrase)
            || ["in", "un", "im"]
                .iter()
                .any(|prefix| word.strip_prefix(prefix) == Some(&other_word))
            || (self.truth(), other.truth()) == (Some(false), Some(true))
    }

    /// A grade or a Roman numeral is the same in every language.
    pub fn is_code(&self) -> bool {
        let is_numeral = self.text.chars().all(|c| "IVXLCDM".contains(c));
        is_numeral || self.text.is_ascii() && words::letters(&self.text).len() < 2
    }
}
