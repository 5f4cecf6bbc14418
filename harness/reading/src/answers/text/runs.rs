//! One run's reply, without the echo of its input and the wording that all the runs share.

use std::collections::{HashMap, HashSet};

use super::Question;
use super::choices::Choices;
use super::claims::{Claim, Stance, claims};
use super::passage::{Passage, Phrase};
use crate::answers::grammar;
use crate::answers::number::masked;
use crate::numbers::{self, Notation};
use crate::reply::Reply;
use crate::words::{self, Words};

/// Only this many of the last lines of input are looked for in a reply.
const MAX_ECHOES: usize = 8;

pub struct Run<'a> {
    pub question: &'a Question<'a>,
    pub passage: Passage,
    /// The index of the expected answer among the choices.
    pub choice: usize,
    /// The claims in its new lines.
    pub claims: Vec<Claim>,
    /// Whether a prompt or a menu has the expected answer.
    pub is_in_prompt: bool,
    /// The lines that are not in every run, with `#` for the input and for each number.
    pub wording: String,
    /// Like `wording`, but single digits that were not typed are kept.
    pub content: String,
}

/// The replies as words, with each echo marked. An echo is a line of input that is not itself the
/// answer, and that comes back in every run or is too long to come back by chance.
pub fn passages(questions: &[&Question]) -> Vec<Passage> {
    let mut passages: Vec<_> = questions.iter().map(|it| Passage::of(it.reply)).collect();
    for back in (0..MAX_ECHOES).rev() {
        let lines = questions.iter().map(|it| it.reply.typed.iter().nth_back(back));
        let Some(lines) = lines.collect::<Option<Vec<_>>>() else { continue };
        let typed: Vec<_> = lines.iter().map(|line| Phrase::literal(line)).collect();
        let is_in_answer =
            |at: usize| !Passage::of_text(&questions[at].wanted.text).find(&typed[at]).is_empty();
        if (0..questions.len()).all(is_in_answer) {
            continue;
        }
        let spans: Vec<_> = passages
            .iter()
            .zip(&typed)
            .map(|(it, typed)| it.find(typed).into_iter().next())
            .collect();
        let is_everywhere = spans.iter().all(Option::is_some);
        for (at, span) in spans.into_iter().enumerate() {
            let is_sentence = typed[at].words.len() > 1 && lines[at].contains(char::is_alphabetic);
            if let Some(span) = span.filter(|_| is_everywhere || is_sentence && !is_in_answer(at)) {
                passages[at].mark_echo(span, lines[at]);
            }
        }
    }
    passages
}

/// The lines of a reply that can hold its answer. A prompt can, the first time that it is shown.
pub fn is_readable(reply: &Reply, line: usize) -> bool {
    !reply.lines[line].is_repeated
}

impl<'a> Run<'a> {
    /// The first `own` questions are those of the check that is being read.
    pub fn all(questions: &[&'a Question<'a>], own: usize, choices: &Choices) -> Vec<Run<'a>> {
        let passages = passages(&questions[..own]).into_iter().chain(passages(&questions[own..]));
        let mut runs: Vec<_> = questions
            .iter()
            .zip(passages)
            .zip(&choices.of_run)
            .map(|((it, passage), &choice)| Run::new(it, passage, choice, choices))
            .collect();
        let differ = |runs: &[Run]| runs.iter().any(|it| it.choice != runs[0].choice);
        let has_opposite = choices.opposite(runs[0].choice).is_some();
        let compared = if differ(&runs[..own]) || !has_opposite { own } else { runs.len() };
        let shared =
            shared_lines(if differ(&runs[..own]) { &runs[..own] } else { &runs }, differ(&runs));
        runs.iter_mut().for_each(|run| run.describe(&shared));
        if differ(&runs[..compared]) && runs[..compared].iter().any(|run| !run.wording.is_empty()) {
            drop_constant_claims(&mut runs[..compared]);
        }
        if runs[..own].iter().all(|run| run.wording.is_empty()) {
            // The program says the same thing in every run, and that is its answer.
            let is_asked_several = differ(&runs[..own]);
            for run in &mut runs {
                run.describe(&HashSet::new());
                run.claims.retain(|it| !it.is_weak || !is_asked_several);
            }
        }
        runs
    }

    fn new(
        question: &'a Question<'a>,
        passage: Passage,
        choice: usize,
        choices: &Choices,
    ) -> Run<'a> {
        let all = claims(&passage, choices).into_iter();
        let (claims, in_prompt): (Vec<_>, Vec<_>) =
            all.partition(|it| is_readable(question.reply, passage.0[it.span.start].line));
        let is_in_prompt =
            in_prompt.iter().any(|it| it.choice == choice && it.stance == Stance::Says);
        Run {
            question,
            passage,
            choice,
            claims,
            is_in_prompt,
            wording: String::new(),
            content: String::new(),
        }
    }

    /// Each new line, with `#` for the input and for each number, and then with its numbers.
    fn lines(&self) -> Vec<(String, String)> {
        let typed = &self.question.reply.typed;
        let typed: Vec<_> =
            typed.iter().rev().take(MAX_ECHOES).map(|it| words::fold(it.trim())).collect();
        let inputs: HashSet<_> = typed.iter().flat_map(|line| line.split_whitespace()).collect();
        let has_echo = self.passage.0.iter().any(|it| it.is_echo);
        let line = |line: &str| {
            let mut text = words::fold(line);
            for input in typed.iter().filter(|it| has_echo && it.contains(char::is_alphabetic)) {
                if words::contains_word(&text, input) {
                    text = text.replacen(input, "0", 1);
                }
            }
            // One digit may be a code for an answer. A longer number is some other result.
            let has_result = numbers::find(&text, Notation::USUAL)
                .iter()
                .any(|it| it.number.text.len() > 1 && !inputs.contains(it.number.text.as_str()));
            let content = Words::of(&if has_result { masked(&text) } else { text.clone() });
            let untyped =
                content.as_str().split(' ').filter(|it| !has_echo || !inputs.contains(it));
            (
                masked(text.trim_end().trim_end_matches(['.', '!'])),
                untyped.collect::<Vec<_>>().join(" "),
            )
        };
        self.question.reply.new_lines().map(line).collect()
    }

    fn describe(&mut self, shared: &HashSet<String>) {
        let (mut wording, content): (Vec<_>, Vec<_>) =
            self.lines().into_iter().filter(|(_, content)| !shared.contains(content)).unzip();
        wording.dedup();
        (self.wording, self.content) = (wording.join(" / "), content.join("\n"));
    }

    /// What tells a claim from the same words elsewhere in the reply.
    fn place_of(&self, claim: &Claim) -> (usize, Stance, bool, [String; 2]) {
        let neighbour = |anchor, at| match self.passage.beside(anchor, at) {
            Some(word) if word.is_number || word.is_echo => "#".to_owned(),
            word => word.map(|it| it.text.clone()).unwrap_or_default(),
        };
        let span = &claim.span;
        (
            claim.choice,
            claim.stance,
            claim.frame(&self.passage).into_iter().any(grammar::is_conditional),
            [neighbour(span.start, span.start.wrapping_sub(1)), neighbour(span.end - 1, span.end)],
        )
    }

    /// The claims that say this answer. Weak ones count only if nothing else is named.
    pub fn saying(&self, choice: usize) -> impl Iterator<Item = &Claim> {
        let is_alone =
            self.claims.iter().all(|it| it.choice == choice || it.stance != Stance::Says);
        let is_undenied =
            !self.claims.iter().any(|it| it.choice == choice && it.stance == Stance::Denies);
        self.claims.iter().filter(move |it| {
            it.choice == choice
                && it.stance == Stance::Says
                && (!it.is_weak || is_alone && is_undenied)
        })
    }

    pub fn is_right(&self) -> bool {
        self.saying(self.choice).next().is_some()
    }

    /// The claims that go against the expected answer.
    pub fn contradictions(&self) -> impl Iterator<Item = &Claim> {
        let against = |it: &&Claim| {
            it.stance == if it.choice == self.choice { Stance::Denies } else { Stance::Says }
        };
        self.claims.iter().filter(|it| !it.is_weak).filter(against)
    }
}

fn shared_lines(runs: &[Run], answers_differ: bool) -> HashSet<String> {
    let lines =
        |run: &Run| run.lines().into_iter().map(|(_, content)| content).collect::<HashSet<_>>();
    runs.iter()
        .filter(|_| answers_differ)
        .map(lines)
        .reduce(|all, run| &all & &run)
        .unwrap_or_default()
}

/// A title such as "Leap year check" names an answer in every run, and so it gives none.
fn drop_constant_claims(runs: &mut [Run]) {
    let counts = |run: &Run| {
        let mut counts: HashMap<_, usize> = HashMap::new();
        run.claims.iter().for_each(|claim| *counts.entry(run.place_of(claim)).or_default() += 1);
        counts
    };
    let mut constant = counts(&runs[0]);
    for other in runs.iter().map(counts) {
        constant
            .iter_mut()
            .for_each(|(place, count)| *count = other.get(place).map_or(0, |it| *it.min(count)));
    }
    let is_constant = |run: &Run| -> Vec<bool> {
        let mut left = constant.clone();
        let take = |claim| {
            left.get_mut(&run.place_of(claim)).filter(|it| **it > 0).map(|it| *it -= 1).is_some()
        };
        run.claims.iter().map(take).collect()
    };
    let flags: Vec<_> = runs.iter().map(is_constant).collect();
    // Where some runs say nothing more, a constant claim in the words of the others is an answer
    // that the program gives every time.
    let mut answer_frames = HashSet::new();
    if runs.iter().any(|run| run.wording.is_empty()) {
        for (run, flags) in runs.iter().zip(&flags) {
            let answers = run.claims.iter().zip(flags).filter(|(_, is_constant)| !**is_constant);
            answer_frames.extend(answers.map(|(claim, _)| claim.frame(&run.passage).join(" ")));
        }
    }
    for (run, flags) in runs.iter_mut().zip(flags) {
        let claims = std::mem::take(&mut run.claims).into_iter().zip(flags);
        let is_answer = |claim: &Claim| {
            answer_frames.contains(&claim.frame(&run.passage).join(" "))
                || claim.is_labelled_answer(&run.passage)
        };
        run.claims = claims
            .filter(|(claim, is_constant)| !is_constant || is_answer(claim))
            .map(|it| it.0)
            .collect();
    }
}
