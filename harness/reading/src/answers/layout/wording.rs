//! What a program prints around an exact answer in every run.

use std::collections::HashSet;
use std::hash::Hash;

use super::{Question, has_word};
use crate::answers::grammar;
use crate::answers::number::masked;
use crate::reply::Reply;

/// Only this many of the last lines of input are looked for in a line.
const MAX_ECHOES: usize = 8;

pub struct Wording {
    /// The lines that are in every run, with `#` for each number and for the input.
    lines: HashSet<String>,
    /// The words before and after an answer of one line, in every run that has the answer.
    sentences: HashSet<[String; 2]>,
}

impl Wording {
    /// The runs must not all expect the same answer.
    pub fn of(questions: &[Question], wanted: &[Vec<&str>]) -> Wording {
        let lines =
            |it: &Question| it.reply.text.lines().map(|line| template(line, it.reply)).collect();
        let sentences = |(question, wanted): (&Question, &Vec<&str>)| -> HashSet<_> {
            let [wanted] = wanted[..] else { return HashSet::new() };
            question
                .reply
                .text
                .lines()
                .filter_map(|it| sentence(it, wanted, question.reply))
                .collect()
        };
        let sentences: Vec<_> =
            questions.iter().zip(wanted).map(sentences).filter(|it| !it.is_empty()).collect();
        Wording {
            lines: shared(questions.iter().map(lines)),
            sentences: if sentences.len() > 1 {
                shared(sentences.into_iter())
            } else {
                HashSet::new()
            },
        }
    }

    pub fn has_line(&self, line: &str, reply: &Reply) -> bool {
        self.lines.contains(&template(line, reply))
    }

    /// Whether the line is the answer within the program's usual sentence.
    pub fn surrounds(&self, line: &str, wanted: &str, reply: &Reply) -> bool {
        sentence(line, wanted, reply).is_some_and(|it| self.sentences.contains(&it))
    }
}

fn shared<T: Eq + Hash + Clone>(sets: impl Iterator<Item = HashSet<T>>) -> HashSet<T> {
    sets.reduce(|all, run| &all & &run).unwrap_or_default()
}

/// The text before and after the answer, if the line only indents it, draws a box around it, or is
/// a sentence that has it.
fn sentence(line: &str, wanted: &str, reply: &Reply) -> Option<[String; 2]> {
    let (before, after) = line.trim_end().rsplit_once(wanted)?;
    if before.trim().is_empty() && after.is_empty() && has_word(wanted) && !wanted.starts_with(' ')
    {
        return Some([before.to_owned(), String::new()]);
    }
    let is_quoted = before.ends_with(['"', '\'', '[', '“', '«', '「']);
    let is_boxed = !has_word(before) && before.trim() == after.trim() && !after.trim().is_empty();
    let starts = before.is_empty() || before.ends_with([' ', '：']);
    let ends = after.is_empty()
        || after == "." && has_word(before)
        || after.starts_with(' ') && has_word(after);
    let is_mistake =
        [before, after].iter().flat_map(|it| it.split_whitespace()).any(grammar::is_missing_value);
    let around = [template(before, reply), template(after, reply)];
    let is_sentence = (is_quoted || starts && ends) && around.iter().any(|it| has_word(it));
    (is_sentence && !is_mistake || is_boxed && starts && has_word(wanted)).then_some(around)
}

/// A line with `#` for each number and for the input.
fn template(line: &str, reply: &Reply) -> String {
    let typed = reply.typed.iter().rev().take(MAX_ECHOES).filter(|it| has_word(it));
    masked(&typed.fold(line.to_owned(), |line, typed| line.replace(typed, "0")))
}

/// The reference's own wording, which is the same in every run, and each answer without it.
pub fn without_labels<'a>(
    wanted: &[Vec<&'a str>],
    differ: bool,
) -> (Vec<&'a str>, Vec<Vec<&'a str>>) {
    let (mut labels, mut rest) = (Vec::new(), wanted.to_vec());
    for at_start in [true, false] {
        let edge = |lines: &[&'a str]| if at_start { lines.first() } else { lines.last() }.copied();
        while let Some(line) = edge(&rest[0]) {
            let is_sentence =
                has_word(line) && (line.contains(' ') || line.ends_with([':', '!', '.']));
            if !differ || !is_sentence || rest.iter().any(|own| edge(own) != Some(line)) {
                break;
            }
            labels.push(line);
            for lines in &mut rest {
                lines.remove(if at_start { 0 } else { lines.len() - 1 });
            }
        }
    }
    let start = rest[0].first().and_then(|line| line.split_inclusive(": ").next());
    let starts_all = |label: &&str| rest.iter().all(|it| it.len() == 1 && it[0].starts_with(label));
    if let Some(label) = start.filter(|it| it.ends_with(": ") && has_word(it)).filter(starts_all) {
        labels.push(label);
        rest.iter_mut().for_each(|it| it[0] = &it[0][label.len()..]);
    }
    (labels, rest)
}
