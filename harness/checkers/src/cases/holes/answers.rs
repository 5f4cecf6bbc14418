//! Gives a case with a new input the answers that belong to that input.
//!
//! A step that asks the reference stays as it is. Where the teacher wrote an answer, the new one is
//! read from the reference's reply, beside its other replies, so that it has none of the wording.

use viva_reading::answers::{Rule, layout, number, text};
use viva_reading::numbers::Number;
use viva_reading::reply::Reply;
use viva_reading::words::Words;

use super::behaviour::Behaviour;
use super::probes::Probe;
use super::{Finder, functions};
use crate::cases::Case;
use crate::cases::case::{Part, Scalar, Step};

/// How many of the reference's other replies help to tell its answers from its wording.
const OTHER_REPLIES: usize = 8;

/// The reference's replies at one point of a dialogue.
struct Replies<'a> {
    /// To the new input, to the input that it was made from, and then to others.
    all: Vec<&'a Reply>,
    rule: &'a Rule,
    /// The steps of the check that have an answer in words. They are preferred to the reply's own.
    known: &'a [&'a Step],
}

impl Finder<'_> {
    /// The cases to try, the likeliest first. The reference may fail some of them.
    pub(super) fn with_answers(&self, probe: &Probe, reference: &Behaviour) -> Vec<Case> {
        let run = match reference {
            Behaviour::Dialogue(run) => run,
            Behaviour::Calls(run) => return vec![functions::with_results(probe, run)],
            Behaviour::NotTried => return Vec::new(),
        };
        if probe.is_generated() {
            return vec![Case { name: None, hint: None, ..probe.case.clone() }];
        }
        let row = &self.rows[probe.row];
        let rule = &Rule::new(&self.cases.checks[row.check].rule);
        let steps = self.rows_of(row.check).flat_map(|it| &it.written.steps);
        let known: Vec<_> = steps.filter(|step| step.has_answer_in_words()).collect();
        let others = self.rows_of(row.check).filter(|it| it.reference.has_course_of(reference));
        let others = others.take(OTHER_REPLIES).map(|it| &it.reference);
        let behaviours: Vec<_> = [reference, &row.reference].into_iter().chain(others).collect();
        let mut cases = Vec::new();
        for known in [&known[..], &[]] {
            let mut case = Case { name: None, hint: None, snapshot: None, ..probe.case.clone() };
            let (mut at, mut steps) = (0, Vec::new());
            for group in case.steps.chunk_by(|_, next| !next.types()) {
                at += usize::from(group[0].types());
                let all: Vec<_> = behaviours.iter().filter_map(|it| it.reply(at)).collect();
                match all.len() == behaviours.len() {
                    true => steps.extend(Replies { all, rule, known }.answer(group)),
                    false => steps.extend_from_slice(group),
                }
            }
            case.steps = steps;
            if probe.case.snapshot.is_some() {
                case.steps.push(Step { reference: Some(Part::Exact), ..Step::default() });
            }
            for (name, lines) in &mut case.writes {
                let bytes = run.transcript.files.get(name).map_or(&[][..], Vec::as_slice);
                lines.0 = String::from_utf8_lossy(bytes).into_owned();
            }
            cases.push(case);
        }
        cases.dedup_by_key(|case| super::writing::case(case));
        cases
    }
}

impl Step {
    fn has_answer_in_words(&self) -> bool {
        self.text.is_some() && self.number.is_none() && self.reference.is_none()
    }
}

impl Replies<'_> {
    /// The steps that take the place of those of one reply.
    fn answer(&self, steps: &[Step]) -> Vec<Step> {
        let mut steps = steps.to_vec();
        if self.all[0].text == self.all[1].text {
            return steps;
        }
        let has_one_text = steps.iter().filter(|step| step.has_answer_in_words()).count() == 1;
        let has_one_exact = steps.iter().filter(|step| step.exact.is_some()).count() == 1;
        for step in &mut steps {
            if step.has_answer_in_words() && !self.still_has(step, has_one_text) {
                self.replace_text(step);
            }
            if let Some(old) = step.exact.take() {
                step.exact = self.in_place_of(&old.0).filter(|_| has_one_exact).map(Scalar);
                step.reference = step.reference.or(step.exact.is_none().then_some(Part::Exact));
            }
        }
        steps.dedup_by(|step, earlier| {
            step.reference.is_some()
                && step.reference == earlier.reference
                && step.text == earlier.text
        });
        self.replace_numbers(&mut steps);
        steps
    }

    fn has(&self, step: &Step) -> bool {
        step.wanted_text().is_some_and(|it| text::lines_with(self.all[0], &it).is_some())
    }

    /// The only text of a reply is always chosen anew, since "not prime" also contains "prime".
    fn still_has(&self, step: &Step, is_the_only_text: bool) -> bool {
        !is_the_only_text && self.has(step)
    }

    fn replace_text(&self, step: &mut Step) {
        let length = |step: &&&Step| step.text.as_ref().map_or(0, |text| text.0.len());
        let known = self.known.iter().filter(|it| self.has(it)).max_by_key(length);
        (step.synonyms, step.rivals) = (known.and_then(|it| it.synonyms.clone()), Vec::new());
        step.text =
            known.and_then(|it| it.text.clone()).or_else(|| self.varying_text().map(Scalar));
        step.reference = step.text.is_none().then_some(Part::Text);
    }

    fn texts(&self) -> Vec<String> {
        self.all.iter().map(|it| layout::lines(it.without_prompt()).join("\n")).collect()
    }

    fn varying_text(&self) -> Option<String> {
        let texts = self.texts();
        let runs = texts.iter().zip(&self.all).map(|(text, reply)| (&**text, &reply.typed[..]));
        let part = text::varying_parts(&runs.collect::<Vec<_>>())?.swap_remove(0);
        (!Words::of(&part).is_empty()).then_some(part)
    }

    /// What the new reply has where the old one has `old`, if the text around it is the same.
    fn in_place_of(&self, old: &str) -> Option<String> {
        let texts = self.texts();
        let (before, after) = texts[1].rsplit_once(old.trim_end())?;
        Some(texts[0].strip_prefix(before)?.strip_suffix(after)?.to_owned())
    }

    fn replace_numbers(&self, steps: &mut Vec<Step>) {
        let Some(first) = steps.iter().position(|step| step.number.is_some()) else { return };
        let stated = number::numbers_of_each(&self.all, self.rule);
        let (new, old) = (&stated[0], &stated[1]);
        let written = |step: &Step, number: &Number| Step {
            number: Some(Scalar(without_final_zeros(&number.text).to_owned())),
            within: step.within.or(number.rounding()),
            ..step.clone()
        };
        // If the reply has as many numbers as before, each step keeps its place among them.
        let mut places = old.iter().zip(new);
        let in_place = |step: &Step| {
            let Some(wanted) = &step.number else { return Some(step.clone()) };
            let wanted = Number::parse(&wanted.0)?;
            let is_wanted = |it: &Number| it.is(&wanted, step.within.or(it.rounding()));
            let (_, new) = places.find(|(old, _)| is_wanted(&old.number))?;
            Some(written(step, &new.number))
        };
        let replaced: Option<Vec<_>> = steps.iter().map(in_place).collect();
        if let Some(replaced) = replaced.filter(|_| new.len() == old.len()) {
            *steps = replaced;
            return;
        }
        let pattern = Step { within: steps[first].within, ..Step::default() };
        for step in steps.iter_mut().filter(|step| step.number.is_some()) {
            *step = Step { typed: step.typed.take(), eof: step.eof, ..Step::default() };
        }
        steps.retain(|step| step.types() || step.expects());
        steps.extend(new.iter().map(|it| written(&pattern, &it.number)));
    }
}

fn without_final_zeros(number: &str) -> &str {
    let has_plain_fraction = number.contains('.') && !number.contains(['e', 'E']);
    if has_plain_fraction { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}
