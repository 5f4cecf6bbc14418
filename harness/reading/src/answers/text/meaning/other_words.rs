//! Reads a reply that lacks the expected words. It may still mean the right answer.

use std::collections::{BTreeSet, HashSet};

use super::Reader;
use crate::answers::number::masked;
use crate::answers::text::Context;
use crate::answers::text::claims::{Claim, Stance};
use crate::answers::text::passage::{Negation, Passage, Phrase};
use crate::answers::text::runs::Run;
use crate::answers::{Doubt, Reading, grammar};
use crate::reply::Reply;

/// Where there are more answers than this, an unknown word beside known ones is a wrong answer.
const FEW_CHOICES: usize = 5;

impl Reader<'_> {
    pub(super) fn without_the_answer(&self, run: &Run) -> Reading {
        let is_contradicted = run.contradictions().next().is_some();
        let is_only_answer = self.choices.count_own() == 1;
        let is_late = !Passage::of_text(&run.question.reply.late_prompt)
            .find(&self.choice(run).phrase)
            .is_empty();
        if is_only_answer && is_late {
            return Reading::Right;
        }
        if is_only_answer
            && run.is_in_prompt
            && !run.claims.iter().any(|it| it.choice == run.choice)
            && self.choices.opposite(run.choice).is_none()
        {
            return self.only_in_prompt(run);
        }
        if run.wording.is_empty() {
            return if is_contradicted { Reading::Wrong } else { Reading::Missing };
        }
        // A program that says the same thing for two different answers is wrong in any language.
        if self.meanings[run.content.as_str()] != run.choice || self.says_no_value(run) {
            return Reading::Wrong;
        }
        let open = Reading::Unclear(Doubt::Meaning(String::new()));
        if run.claims.iter().any(|it| it.choice == run.choice && it.stance == Stance::Doubtful) {
            return open;
        }
        if self.is_fixed(run) {
            return Reading::Wrong;
        }
        if is_contradicted {
            return if run.contradictions().all(|it| self.may_be_negated(run, it)) {
                open
            } else {
                Reading::Wrong
            };
        }
        match self.implied_answer(run) {
            Some(choice) if choice == run.choice => Reading::Right,
            Some(_) => Reading::Wrong,
            None if self.may_be_a_synonym(run) => open,
            None => Reading::Wrong,
        }
    }

    /// A prompt can be what the rule asks for. A menu that is shown after every input answers none.
    fn only_in_prompt(&self, run: &Run) -> Reading {
        let Context { rule, elsewhere, .. } = self.context;
        let choice = self.choice(run);
        let has_it = |reply: &&Reply| !Passage::of(reply).find(&choice.phrase).is_empty();
        if rule.is_about_prompts() {
            Reading::Right
        } else if rule.fixes(&choice.text) && !elsewhere.is_empty() && elsewhere.iter().all(has_it)
        {
            Reading::Missing
        } else {
            Reading::Unclear(Doubt::OnlyInPrompt)
        }
    }

    fn says_no_value(&self, run: &Run) -> bool {
        let is_missing =
            |line: &str| line.split([' ', ':']).next_back().is_some_and(grammar::is_missing_value);
        run.question.reply.new_lines().any(is_missing)
            && run.wording.lines().count() == 1
            && !run.wording.contains(" / ")
    }

    /// The claim has a word beside it that it never has where it is right. That word may be a "not"
    /// that viva does not know.
    fn may_be_negated(&self, run: &Run, claim: &Claim) -> bool {
        let frame = claim.frame(&run.passage);
        let is_other_question = !self.choices.all[claim.choice].is_own
            && self.choices.opposite(run.choice) != Some(claim.choice);
        let differs = |known: &Vec<&str>| {
            frame.iter().any(|it| grammar::is_content(it) && !known.contains(it))
        };
        let is_new =
            self.frames.get(&claim.choice).is_some_and(|frames| frames.iter().all(differs));
        !claim.is_negated
            && !self.choice(run).is_code()
            && (is_new
                || is_other_question
                    && self.own.iter().all(|it| !it.is_right())
                    && self.choices.count_own() > 1)
    }

    /// With only two answers, a program can give one by denying the other, or by a plain "no".
    fn implied_answer(&self, run: &Run) -> Option<usize> {
        let other = self.choices.only_other(run.choice)?;
        let denies =
            |choice| run.claims.iter().any(|it| it.choice == choice && it.stance == Stance::Denies);
        if denies(other) {
            return Some(run.choice);
        }
        let is_denial = |a: usize, b: usize| self.choices.all[a].is_denial_of(&self.choices.all[b]);
        let (yes, no) = [(run.choice, other), (other, run.choice)]
            .into_iter()
            .find(|&(yes, no)| is_denial(no, yes))?;
        let words: Vec<_> = run.content.split_whitespace().collect();
        let is_plain =
            words.iter().all(|it| grammar::truth(it).is_some() || !grammar::is_content(it));
        let truths: BTreeSet<_> = words.iter().filter_map(|it| grammar::truth(it)).collect();
        let stated = if is_plain && truths.len() == 1 {
            truths.first().copied()
        } else {
            self.says_what_yes_means(run, yes)
        };
        // If it says "prime" for exactly the primes, then its other wording means "not prime".
        let is_the_rest = || {
            let own_words =
                self.own.iter().filter(|it| it.choice == no).all(|it| it.wording == run.wording);
            run.choice == no
                && own_words
                && self.counts[&no].0 > 1
                && self.counts.get(&yes).is_some_and(|it| it.0 > 1 && it.0 == it.1)
        };
        stated.map(|it| if it { yes } else { no }).or_else(|| is_the_rest().then_some(no))
    }

    /// For "yes" and "no": whether the reply affirms or denies what the rule asks about.
    fn says_what_yes_means(&self, run: &Run, yes: usize) -> Option<bool> {
        self.choices.all[yes].truth()?;
        let phrase = Phrase::flexible(&self.context.rule.yes_means()?);
        let is_affirmed = |run: &Run| {
            let mut spans = run.passage.find(&phrase).into_iter();
            let span = spans
                .rfind(|it| run.question.reply.lines[run.passage.0[it.start].line].is_new())?;
            Some(run.passage.negation(&span, &phrase) == Negation::None)
        };
        // An unknown word for "not" would leave it affirmed in every run.
        let is_ever_denied = self.own.iter().any(|it| is_affirmed(it) == Some(false));
        is_affirmed(run).filter(|_| is_ever_denied)
    }

    fn may_be_a_synonym(&self, run: &Run) -> bool {
        if self.choice(run).is_code() {
            return false;
        }
        if self.choices.count_own() == 1 {
            // The wording must be particular to this situation, which needs others to compare with.
            let lines: HashSet<_> = run.question.reply.new_lines().map(masked).collect();
            let is_alike = |other: &&Reply| {
                let theirs: HashSet<_> = other.new_lines().map(masked).collect();
                lines.is_subset(&theirs)
            };
            let elsewhere = self.context.elsewhere;
            return !elsewhere.is_empty()
                && (self.runs.len() > self.own.len()
                    && self.is_constant
                    && self.choices.only_other(run.choice).is_some()
                    && !self.runs.iter().any(Run::is_right)
                    || !elsewhere.iter().any(is_alike));
        }
        let (expected, right) = self.counts[&run.choice];
        let all_right: usize = self.counts.values().map(|it| it.1).sum();
        expected > 1 && right == 0
            || all_right * 2 < self.own.len()
            || self.counts.len() <= FEW_CHOICES
    }
}
