//! The words that a teacher expects beside a number.

use std::collections::HashSet;

use super::passage::{Passage, Phrase};
use super::{Context, Doubt, Question, Reading, Wanted};
use crate::answers::grammar;
use crate::answers::number::masked;
use crate::reply::Reply;
use crate::words;

/// With this many different runs, the numbers are not right by chance, whatever they are called.
const ENOUGH_RUNS: usize = 3;

/// One reading for each question. A label that differs from run to run is an answer of its own.
pub fn read_labels(questions: &[Question], context: &Context) -> Vec<Reading> {
    let label = &questions[0].wanted.text;
    if questions.iter().any(|it| it.wanted.text != *label) {
        return super::read(questions, context);
    }
    let replies: HashSet<_> = questions.iter().map(|it| &it.reply.text).collect();
    let reading = |question: &Question| {
        if lines_with(question.reply, question.wanted).is_some() {
            return Reading::Right;
        }
        let numbered =
            question.reply.new_lines().filter(|it| it.contains(|c: char| c.is_ascii_digit()));
        let wording = numbered.map(masked).collect::<Vec<_>>().join(" / ");
        let is_bare = !question.reply.new_lines().any(|line| line.contains(char::is_alphabetic));
        let is_named = |name: &String| grammar::name_the_same(name, &words::fold(label));
        if context.rule.fixes(label)
            || context.rule.fixes_format()
            || is_bare && context.rule.asks_for_labels()
        {
            Reading::Missing
        } else if replies.len() >= ENOUGH_RUNS || context.rule.names().iter().any(is_named) {
            Reading::Right
        } else {
            Reading::Unclear(Doubt::Labels(format!("`{wording:.120}` for `{label}`")))
        }
    };
    questions.iter().map(reading).collect()
}

/// The reply with only the lines that have one of these labels. A label with no number beside it
/// is a heading, so the next line is kept too. `None` if no line has one.
pub fn lines_with(reply: &Reply, wanted: &Wanted) -> Option<Reply> {
    let passage = Passage::of(reply);
    let mut kept = vec![false; reply.lines.len() + 1];
    for text in [&wanted.text].into_iter().chain(&wanted.synonyms) {
        for span in passage.find(&Phrase::flexible(text)) {
            let line = passage.0[span.end - 1].line;
            kept[line] = true;
            kept[line + 1] |= !reply.lines[line].text.contains(|c: char| c.is_ascii_digit());
        }
    }
    let lines: Vec<_> = reply
        .lines
        .iter()
        .zip(kept)
        .filter(|(_, kept)| *kept)
        .map(|(line, _)| line.clone())
        .collect();
    let text = lines.iter().map(|line| format!("{}\n", line.text)).collect();
    (!lines.is_empty()).then(|| Reply { text, lines, ..reply.clone() })
}
