//! What the steps of a case expect of one reply.

use std::borrow::Cow;

use viva_reading::answers::{number, text};
use viva_reading::numbers::Number;
use viva_reading::reply::Reply;
use viva_reading::words;

use super::case::{Case, Scalar, Step};

/// One thing that a reply must have.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// An answer in words.
    Text(text::Wanted),
    /// The words that stand beside a number.
    Label(text::Wanted),
    Numbers(Vec<number::Wanted>),
    /// These very letters, signs and spaces.
    Exact(String),
    Pattern {
        pattern: String,
        description: Option<String>,
    },
    Absent(String),
    /// The question again, and no answer.
    Refusal {
        is_tested_later: bool,
    },
    /// These answers in this order.
    Order(Vec<text::Wanted>),
}

/// Each expectation of the reply at the index `at`, with the part of the reply that it is about.
pub fn all<'a>(
    case: &Case,
    steps_by_reply: &[Vec<&Step>],
    at: usize,
    reply: &'a Reply,
) -> Vec<(Expected, Cow<'a, Reply>)> {
    let steps = &steps_by_reply[at];
    let mut all = Vec::new();
    for step in steps {
        if step.refused {
            let is_answer = |step: &&Step| !step.refused && step.absent.is_none();
            let is_tested_later = steps_by_reply[at + 1..].iter().flatten().any(is_answer);
            all.push(Expected::Refusal { is_tested_later });
        }
        all.extend(step.answer_in_words().map(|wanted| {
            let has_it = |file: &Scalar| words::contains_word(&file.0, &wanted.text);
            let is_from_file = wanted.rivals.is_empty() && case.files.values().any(has_it);
            Expected::Text(text::Wanted { is_from_file, ..wanted })
        }));
        all.extend(
            step.pattern.clone().map(|pattern| Expected::Pattern {
                pattern,
                description: step.description.clone(),
            }),
        );
        all.extend(step.absent.as_ref().map(|text| Expected::Absent(text.0.clone())));
    }
    let exact: Vec<_> = steps.iter().filter_map(|step| step.exact_text()).collect();
    all.extend((!exact.is_empty()).then(|| Expected::Exact(exact.join("\n"))));
    let texts: Vec<_> = steps.iter().filter_map(|step| step.answer_in_words()).collect();
    all.extend((case.ordered && texts.len() > 1).then_some(Expected::Order(texts)));
    let whole = all.into_iter().map(|expected| (expected, Cow::Borrowed(reply)));
    whole.chain(numbers(steps, reply)).collect()
}

/// Numbers with the same `text` are one list, which is looked for in the lines that have that text.
/// If the program uses other words, all the numbers are looked for in the whole reply.
fn numbers<'a>(steps: &[&Step], reply: &'a Reply) -> Vec<(Expected, Cow<'a, Reply>)> {
    let steps: Vec<_> = steps.iter().copied().filter(|step| step.number.is_some()).collect();
    let wanted = |steps: &[&Step]| {
        Expected::Numbers(steps.iter().filter_map(|step| step.wanted_number()).collect())
    };
    let lists = || steps.chunk_by(|a, b| a.text == b.text);
    let in_own_lines = |list: &[&Step]| match list[0].wanted_text() {
        Some(label) => Some((wanted(list), Cow::Owned(text::lines_with(reply, &label)?))),
        None => Some((wanted(list), Cow::Borrowed(reply))),
    };
    let mut all = lists()
        .map(in_own_lines)
        .collect::<Option<Vec<_>>>()
        .unwrap_or_else(|| vec![(wanted(&steps), Cow::Borrowed(reply))]);
    let labels = lists().filter_map(|list| list[0].wanted_text());
    all.extend(labels.map(|label| (Expected::Label(label), Cow::Borrowed(reply))));
    all
}

/// Whether a text has neither a letter nor a digit, as a drawing has.
pub fn is_only_signs(text: &str) -> bool {
    !text.contains(char::is_alphanumeric)
}

impl Step {
    pub fn wanted_text(&self) -> Option<text::Wanted> {
        let text = self.text.as_ref()?.0.clone();
        let synonyms = self.synonyms.as_ref().map(|it| it.of(&text)).unwrap_or_default();
        Some(text::Wanted { text, synonyms, rivals: self.rivals.clone(), is_from_file: false })
    }

    fn answer_in_words(&self) -> Option<text::Wanted> {
        self.wanted_text().filter(|it| self.number.is_none() && !is_only_signs(&it.text))
    }

    pub fn exact_text(&self) -> Option<&str> {
        let signs = self.text.as_ref().filter(|it| self.number.is_none() && is_only_signs(&it.0));
        Some(self.exact.as_ref().or(signs)?.0.trim_end_matches('\n'))
    }

    fn wanted_number(&self) -> Option<number::Wanted> {
        let text = self.wanted_text().map(|it| [vec![it.text], it.synonyms].concat().join(" "));
        Some(number::Wanted {
            number: Number::parse(&self.number.as_ref()?.0)?,
            within: self.within,
            label: text.or_else(|| self.label.clone()).unwrap_or_default(),
        })
    }
}
