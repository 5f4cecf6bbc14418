//! The check `wording`: the opening lines, the question, the answers and the last line match the
//! handout.

use viva_model::result::{Exhibit, Status, Verdict};

use super::undecided;
use crate::evidence::MagicEvidence;
use crate::game::MagicGame;
use crate::reading::{NamedNumber, contains_sentence, letters, numbers};
use crate::{LIST_COUNT, Magic, NUMBER_PLACEHOLDER};

pub const ID: &str = "wording";

/// A line of the handout that the program does not print.
struct MissingLine {
    part: &'static str,
    expected: String,
    /// The output that should have contained the line.
    printed: String,
}

pub fn check(rules: &Magic, evidence: &MagicEvidence, lists: &Verdict) -> Verdict {
    let game = evidence.most_complete();
    if game.questions.is_empty() && game.lists().is_empty() && lists.status != Status::Passed {
        return undecided(ID, lists);
    }
    let mut missing_lines = opening(rules, game);
    missing_lines.extend(question(rules, game));
    missing_lines.extend(last_line(rules, evidence));
    let other_words = other_words(rules, evidence);
    if missing_lines.is_empty() && other_words.is_none() {
        return passed(rules, evidence, game);
    }
    let mut parts: Vec<_> = missing_lines.iter().map(|missing_line| missing_line.part).collect();
    parts.dedup();
    let differ = (!parts.is_empty()).then(|| {
        format!("Your program's words differ from the handout's in {}.", parts.join(" and "))
    });
    let message = differ.into_iter().chain(other_words).collect::<Vec<_>>().join(" ");
    missing_lines
        .iter()
        .map(MissingLine::exhibit)
        .fold(Verdict::failed(ID, "wording", message), Verdict::showing)
}

fn opening(rules: &Magic, game: &MagicGame) -> Vec<MissingLine> {
    let first_list = game.screens.iter().position(|screen| !screen.lists.is_empty());
    let screens = game.screens.iter().take(first_list.unwrap_or(0) + 1);
    let printed = screens.map(|screen| screen.heading()).collect::<Vec<_>>().join("\n");
    // Two lines may be printed as one, with no punctuation between them.
    if contains_sentence(&printed, &rules.opening.join(" ")) {
        return Vec::new();
    }
    let not_printed = rules.opening.iter().filter(|line| !contains_sentence(&printed, line));
    let missing_line = |line: &String| MissingLine {
        part: "the opening",
        expected: line.clone(),
        printed: printed.clone(),
    };
    not_printed.map(missing_line).collect()
}

/// Finds a list that is not followed by the handout's question. A question that was not flushed
/// appears at the start of the next turn, and is accepted there.
fn question(rules: &Magic, game: &MagicGame) -> Option<MissingLine> {
    let asked = |turn: usize| {
        let next = game.screens.get(turn + 1);
        let unseen = game.crashed_or_hit_limit()
            && turn + 2 >= game.screens.len()
            && game.screens[turn].prompt().trim().is_empty();
        game.screens[turn].has_question || unseen || next.is_some_and(|next| next.has_question)
    };
    let turn = match game.questions.iter().take(LIST_COUNT).find(|question| !asked(question.turn)) {
        Some(question) => question.turn,
        None if game.questions.is_empty() && game.finished() && !asked(0) => 0,
        None => return None,
    };
    let late = game.screens.get(turn + 1).map_or("", |next| next.heading());
    let prompt = game.screens[turn].prompt();
    let printed = if letters(prompt).is_empty() { late } else { prompt }.to_owned();
    Some(MissingLine { part: "the question", expected: rules.question.clone(), printed })
}

/// Checks the last line, but only in games where the program names a number. If it names none,
/// `answer` has already deducted the points.
fn last_line(rules: &Magic, evidence: &MagicEvidence) -> Option<MissingLine> {
    let mut first = None;
    for (game, claim) in evidence.games.iter().zip(&evidence.claims) {
        let NamedNumber::Number(named) = *claim else { continue };
        if !game.finished()
            || game.questions.len() >= LIST_COUNT && game.questions.iter().all(|q| !q.yes)
        {
            continue;
        }
        let printed = game.ending().iter().map(|s| &*s.result_text).collect::<Vec<_>>().join("\n");
        if contains_sentence(
            &mask_numbers(&printed),
            &mask_numbers(&rules.last_line.replace(NUMBER_PLACEHOLDER, "0")),
        ) {
            return None;
        }
        let expected = rules.last_line.replace(NUMBER_PLACEHOLDER, &named.to_string());
        first.get_or_insert(MissingLine { part: "the last line", expected, printed });
    }
    first
}

/// Replaces each number with `0`, because only `answer` checks its value. A full stop is added
/// where the number may end a sentence.
fn mask_numbers(text: &str) -> String {
    let mut mask_numbers = String::new();
    let mut from = 0;
    for number in numbers(text) {
        mask_numbers += &text[from..number.span.start];
        let ends =
            !text[number.span.end..].trim_start_matches(' ').starts_with(char::is_alphabetic);
        mask_numbers += if ends { "0." } else { "0" };
        from = number.span.end;
    }
    mask_numbers + &text[from..]
}

/// Describes the words that had to be typed, if the program does not accept the handout's.
fn other_words(rules: &Magic, evidence: &MagicEvidence) -> Option<String> {
    let dialect = &evidence.dialect;
    let same = (&dialect.yes, &dialect.no) == (&rules.yes, &rules.no);
    (!same && !takes_single_keys(rules, evidence)).then(|| {
        format!(
            "It does not understand `{}` and `{}`, so I typed `{}` and `{}`.",
            rules.yes, rules.no, dialect.yes, dialect.no
        )
    })
}

/// Whether the program reacts to the first letter of the handout's word without waiting for Enter.
fn takes_single_keys(rules: &Magic, evidence: &MagicEvidence) -> bool {
    let (game, dialect) = (evidence.sample(), &evidence.dialect);
    let initial = |key: &str, word: &str| key.len() < word.len() && word.starts_with(key);
    initial(&dialect.yes, &rules.yes)
        && initial(&dialect.no, &rules.no)
        && game.questions.iter().all(|question| game.transcript.turns[question.turn].raw)
}

fn passed(rules: &Magic, evidence: &MagicEvidence, game: &MagicGame) -> Verdict {
    let mut verdict = Verdict::passed(ID, "The wording is the handout's.");
    let first = game.questions.first().map(|question| &game.screens[question.turn]);
    if first.is_some_and(|screen| !screen.has_question && letters(screen.prompt()).is_empty()) {
        verdict = verdict.note(
            "The question shows only after it has been answered, so a person would not see it. \
             Flush the output before you read.",
        );
    }
    if takes_single_keys(rules, evidence) {
        verdict = verdict
            .note("Your program takes single keys, so I typed only each answer's first letter.");
    }
    verdict
}

impl MissingLine {
    /// Shows the handout's line beside the most similar line that the program printed.
    fn exhibit(&self) -> Exhibit {
        let similarity = |line: &&str| {
            let start: String = line.chars().take(200).collect();
            (strsim::sorensen_dice(&start.to_lowercase(), &self.expected.to_lowercase()) * 1000.0)
                as u32
        };
        let lines = self.printed.lines().filter(|line| line.contains(char::is_alphanumeric));
        Exhibit::Diff {
            caption: format!("In {}", self.part),
            expected: self.expected.trim().to_owned(),
            actual: lines
                .max_by_key(similarity)
                .unwrap_or_default()
                .trim()
                .chars()
                .take(400)
                .collect(),
        }
    }
}
