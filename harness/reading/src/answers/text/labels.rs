//! The words that a teacher expects beside a number.

use std::collections::HashSet;

use super::passage::{Passage, Phrase};
use super::{Context, Doubt, Question, Reading, Wanted};
use crate::answers::grammar;
use crate::answers::number::masked;
use crate::reply::{Line, Reply};
use crate::words;

/// With this many different runs, the numbers are not right by chance, whatever they are called.
const ENOUGH_RUNS: usize = 3;
/// Only this many labels and runs are compared with each other.
const MAX_LABELS: usize = 16;

/// One reading for each question.
pub fn read_labels(questions: &[Question], context: &Context) -> Vec<Reading> {
    if are_answers(questions) {
        return super::read(questions, context);
    }
    let replies: HashSet<_> = questions.iter().map(|it| &it.reply.text).collect();
    let reading = |question: &Question| {
        let label = &question.wanted.text;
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

/// Labels such as "normal" and "obese" are answers of their own. Labels such as "lowest" and
/// "highest" are not, since one reply has both.
fn are_answers(questions: &[Question]) -> bool {
    let mut labels: Vec<_> = questions.iter().map(|it| it.wanted).collect();
    labels.sort_by_key(|it| &it.text);
    labels.dedup_by_key(|it| &it.text);
    labels.truncate(MAX_LABELS);
    let has_several = |it: &Question| {
        labels.iter().filter(|label| lines_with(it.reply, label).is_some()).count() > 1
    };
    let mut first = questions.iter().take(MAX_LABELS);
    labels.len() > 1 && !first.all(has_several)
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
            if !reply.lines[line].text.contains(|c: char| c.is_ascii_digit()) {
                let is_rule = |it: &&Line| !it.text.contains(char::is_alphanumeric);
                kept[line + 1 + reply.lines[line + 1..].iter().take_while(is_rule).count()] = true;
            }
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
