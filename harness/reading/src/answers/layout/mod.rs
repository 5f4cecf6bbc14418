//! Compares letters, punctuation and layout, as a cipher or a drawing needs. Prompts stay free.

mod comparison;
mod wording;

use comparison::Comparison;
use wording::{Wording, without_labels};

use super::{Doubt, Reading, Rule};
use crate::reply::{self, Reply};
use crate::words::{self, Words};

pub struct Question<'a> {
    pub reply: &'a Reply,
    pub wanted: &'a str,
}

/// One reading for each question.
pub fn read(questions: &[Question], rule: &Rule) -> Vec<Reading> {
    let wanted: Vec<_> = questions.iter().map(|it| reply::normalize(it.wanted)).collect();
    let wanted: Vec<_> = wanted.iter().map(|it| lines(it)).collect();
    let differ = wanted.iter().any(|it| *it != wanted[0]);
    let (labels, unlabelled) = without_labels(&wanted, differ);
    let compare = |wanted: &[Vec<&str>]| -> Vec<Reading> {
        let wording = differ.then(|| Wording::of(questions, wanted));
        let comparison = |(question, wanted): (&Question, &Vec<&str>)| {
            Comparison { reply: question.reply, wanted, wording: wording.as_ref() }.read()
        };
        questions.iter().zip(wanted).map(comparison).collect()
    };
    let mut readings = compare(&wanted);
    if labels.is_empty()
        || !readings.iter().any(Reading::is_failure)
        || rule.fixes_format()
        || labels.iter().any(|it| rule.fixes(it))
    {
        return readings;
    }
    for ((reading, question), bare) in readings.iter_mut().zip(questions).zip(compare(&unlabelled))
    {
        if reading.is_failure() && bare == Reading::Right {
            *reading = without_the_label(question.reply, &labels, differ);
        }
    }
    readings
}

/// Only the reference's label is missing. A program that has its words but not their spelling has
/// tried for the format, and missed it.
fn without_the_label(reply: &Reply, labels: &[&str], differ: bool) -> Reading {
    let said = Words::of(&words::fold(&reply.text));
    if differ && !labels.iter().all(|it| said.contains(&Words::of(&words::fold(it)))) {
        return Reading::Right;
    }
    Reading::Unclear(Doubt::Labels(format!("another label than `{}`", labels[0].trim())))
}

/// The lines without spaces at their ends, and without empty ones at the start and the end.
pub fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).skip_while(|it| it.is_empty()).collect()
}

fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1)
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
            ("Your message becomes @.\n", true),
            ("@ (shift 1)\n", true),
            ("暗号文は「@」です\n", true),
            ("*********\n* @ *\n*********\n", true),
            ("@ 6\n", false),
            ("None @\n", false),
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
