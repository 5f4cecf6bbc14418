//! Decides what a program means, where the answer is one of a few such as "even" and "odd".

mod other_words;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::choices::{Choice, Choices};
use super::claims::Claim;
use super::passage::{Passage, Phrase};
use super::runs::Run;
use super::{Context, Doubt, Reading};
use crate::answers::grammar;

/// A question about a wording lists at most this many of its forms.
const MAX_WORDINGS: usize = 6;

pub struct Reader<'a> {
    choices: &'a Choices,
    runs: &'a [Run<'a>],
    /// The runs of the check that is being read.
    own: &'a [Run<'a>],
    context: &'a Context<'a>,
    /// For each thing that the program said, the answer that most runs with those words expect.
    meanings: HashMap<&'a str, usize>,
    /// For each answer, the words around it in the runs in which it is rightly given.
    frames: HashMap<usize, HashSet<Vec<&'a str>>>,
    /// The words around each answer where it is right, and is the only one that the reply gives.
    answer_frames: HashSet<(usize, Vec<&'a str>)>,
    /// For each answer, the number of own runs that expect it, and of those that get it.
    counts: HashMap<usize, (usize, usize)>,
    is_constant: bool,
}

impl<'a> Reader<'a> {
    pub fn new(
        choices: &'a Choices,
        runs: &'a [Run<'a>],
        own: usize,
        context: &'a Context<'a>,
    ) -> Self {
        let own = &runs[..own];
        let mut votes: HashMap<(&str, usize), usize> = HashMap::new();
        let mut counts: HashMap<usize, (usize, usize)> = HashMap::new();
        for run in own {
            *votes.entry((&run.content, run.choice)).or_default() +=
                if run.is_right() { own.len() } else { 1 };
            let count = counts.entry(run.choice).or_default();
            *count = (count.0 + 1, count.1 + usize::from(run.is_right()));
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|&((_, choice), count)| (count, Reverse(choice)));
        let mut frames: HashMap<_, HashSet<_>> = HashMap::new();
        for run in runs.iter().filter(|run| run.is_right()) {
            for it in &run.claims {
                frames.entry(it.choice).or_default().insert(it.frame(&run.passage));
            }
        }
        let only_answer = |run: &'a Run| {
            let mut answers = run.saying(run.choice);
            let answer = answers.next().filter(|_| answers.next().is_none())?;
            Some((run.choice, answer.frame(&run.passage)))
        };
        let answer_frames = runs.iter().filter_map(only_answer).collect();
        let is_constant = runs.len() > 1 && runs.iter().all(|it| it.content == runs[0].content);
        let meanings = votes.into_iter().map(|(meaning, _)| meaning).collect();
        Reader { choices, runs, own, context, meanings, frames, answer_frames, counts, is_constant }
    }

    pub fn read(&self) -> Vec<Reading> {
        let mut readings: Vec<_> = self.own.iter().map(|run| self.read_run(run)).collect();
        // One question covers all the wordings, so that one answer settles the check.
        let is_open = |it: &Reading| matches!(it, Reading::Unclear(Doubt::Meaning(_)));
        let open = self.own.iter().zip(&readings).filter(|(_, it)| is_open(it));
        let pairs: BTreeSet<_> = open.map(|(run, _)| (run.choice, &run.wording)).collect();
        let pair = |(choice, wording): &(usize, &String)| {
            format!("`{wording:.120}` for `{}`", self.choices.all[*choice].text)
        };
        let mut question = pairs.iter().take(MAX_WORDINGS).map(pair).collect::<Vec<_>>().join(", ");
        if pairs.len() > MAX_WORDINGS {
            question += &format!(", and {} more", pairs.len() - MAX_WORDINGS);
        }
        let doubt = Reading::Unclear(Doubt::Meaning(question));
        readings.iter_mut().filter(|it| is_open(it)).for_each(|it| *it = doubt.clone());
        readings
    }

    fn choice(&self, run: &Run) -> &Choice {
        &self.choices.all[run.choice]
    }

    fn is_fixed(&self, run: &Run) -> bool {
        let rivals = self.choices.all.iter().filter(|it| it.is_own);
        rivals.chain([self.choice(run)]).any(|it| self.context.rule.fixes(&it.text))
    }

    fn read_run(&self, run: &Run) -> Reading {
        let doubts = |it: &&Claim| (it.is_weak, it.is_shortened, it.is_about_another(&run.passage));
        let answer = run.saying(run.choice).max_by_key(|it| Reverse(doubts(it)));
        match answer {
            Some(answer)
                if answer.is_shortened
                    && !self.has_whole_text(run)
                    && self.context.rule.fixes(&run.question.wanted.text) =>
            {
                Reading::Wrong
            }
            Some(answer) if self.has_another_subject(run, answer) => {
                Reading::Unclear(Doubt::Meaning(String::new()))
            }
            Some(answer) => {
                Reading::worst(run.contradictions().map(|rival| self.weigh(run, answer, rival)))
            }
            None => self.without_the_answer(run),
        }
    }

    /// "Your opponent won", from a program that says "You won" in other runs.
    fn has_another_subject(&self, run: &Run, answer: &Claim) -> bool {
        let is_about_you = |run: &Run| run.claims.iter().any(|it| it.is_about_you(&run.passage));
        answer.is_about_another(&run.passage)
            && !is_about_you(run)
            && self.runs.iter().any(is_about_you)
    }

    fn has_whole_text(&self, run: &Run) -> bool {
        !Passage::of(run.question.reply)
            .find(&Phrase::flexible(&run.question.wanted.text))
            .is_empty()
    }

    /// The right answer is there, and so is a claim against it.
    fn weigh(&self, run: &Run, answer: &Claim, rival: &Claim) -> Reading {
        let choice = &self.choices.all[rival.choice];
        let is_wanted_too =
            run.question.also_right.iter().any(|it| Phrase::flexible(it) == choice.phrase);
        let was_typed = || {
            !Passage::of_text(&run.question.reply.typed.join("\n")).find(&choice.phrase).is_empty()
        };
        let overlaps = answer.span.start < rival.span.end && rival.span.start < answer.span.end;
        let is_opposite =
            rival.choice == run.choice || choice.phrase.is_opposite_of(&self.choice(run).phrase);
        if is_wanted_too
            || answer.is_about_you(&run.passage) && rival.is_about_another(&run.passage)
            || overlaps
            || was_typed()
            || !(choice.is_own || is_opposite || self.is_constant)
        {
            return Reading::Right;
        }
        let (frame, rival_frame) = (answer.frame(&run.passage), rival.frame(&run.passage));
        let is_about_input = |at: usize| {
            let word = &run.passage.0[at];
            !word.is_number
                || run
                    .question
                    .reply
                    .typed
                    .iter()
                    .any(|line| Passage::of_text(line).0.iter().any(|it| it.text == word.text))
        };
        let new_words =
            rival_frame.iter().filter(|it| grammar::is_content(it) && !frame.contains(it));
        let is_about_other_number = !run.passage.clause_around(&rival.span).all(is_about_input);
        if is_about_other_number {
            return self.other_statement();
        }
        // "Length: valid", and then "Password: invalid".
        if let (Some(own), Some(other)) = (answer.label(&run.passage), rival.label(&run.passage))
            && own != other
        {
            let is_step = rival.span.start < answer.span.start && grammar::is_content(other);
            return if is_step {
                self.other_statement()
            } else {
                Reading::Unclear(Doubt::SeveralAnswers)
            };
        }
        if choice.is_own && self.is_usual_answer(rival.choice, &rival_frame) {
            return Reading::TwoAnswers;
        }
        if rival_frame.iter().any(|it| grammar::is_conditional(it)) || new_words.count() >= 2 {
            self.other_statement()
        } else if frame == rival_frame && (choice.is_own || is_opposite) {
            Reading::TwoAnswers
        } else {
            Reading::Unclear(Doubt::SeveralAnswers)
        }
    }

    /// A claim about something else costs nothing, if the other runs show what the answer is.
    fn other_statement(&self) -> Reading {
        match self.own.len() > 1 && !self.is_constant {
            true => Reading::Right,
            false => Reading::Unclear(Doubt::SeveralAnswers),
        }
    }

    /// Whether the program gives this answer in these very words where it is the right one.
    fn is_usual_answer(&self, choice: usize, frame: &[&str]) -> bool {
        !frame.is_empty() && self.answer_frames.contains(&(choice, frame.to_vec()))
    }
}
