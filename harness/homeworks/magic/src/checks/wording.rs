//! `wording`: the opening lines, the question, the answers and the last line are the handout's.

use viva_model::result::{Exhibit, Status, Verdict};

use super::left_open;
use crate::evidence::Evidence;
use crate::game::Game;
use crate::reading::{Claim, contains_sentence, letters, numbers};
use crate::{LISTS, Magic, NUMBER};

pub const ID: &str = "wording";

/// A line of the handout that the program does not print.
struct Slip {
    part: &'static str,
    expected: String,
    /// The text in which it should have been.
    printed: String,
}

pub fn check(rules: &Magic, evidence: &Evidence, lists: &Verdict) -> Verdict {
    let game = evidence.fullest();
    if game.questions.is_empty() && game.lists().is_empty() && lists.status != Status::Passed {
        return left_open(ID, lists);
    }
    let mut slips = opening(rules, game);
    slips.extend(question(rules, game));
    slips.extend(last_line(rules, evidence));
    let other_words = other_words(rules, evidence);
    if slips.is_empty() && other_words.is_none() {
        return passed(rules, evidence, game);
    }
    let mut parts: Vec<_> = slips.iter().map(|slip| slip.part).collect();
    parts.dedup();
    let differ = (!parts.is_empty()).then(|| {
        format!("Your program's words differ from the handout's in {}.", parts.join(" and "))
    });
    let message = differ.into_iter().chain(other_words).collect::<Vec<_>>().join(" ");
    slips.iter().map(Slip::exhibit).fold(Verdict::failed(ID, "wording", message), Verdict::showing)
}

fn opening(rules: &Magic, game: &Game) -> Vec<Slip> {
    let first_list = game.screens.iter().position(|screen| !screen.lists.is_empty());
    let screens = game.screens.iter().take(first_list.unwrap_or(0) + 1);
    let printed = screens.map(|screen| screen.heading()).collect::<Vec<_>>().join("\n");
    // Two lines may be printed as one, with no punctuation between them.
    if contains_sentence(&printed, &rules.opening.join(" ")) {
        return Vec::new();
    }
    let unsaid = rules.opening.iter().filter(|line| !contains_sentence(&printed, line));
    let slip = |line: &String| Slip {
        part: "the opening",
        expected: line.clone(),
        printed: printed.clone(),
    };
    unsaid.map(slip).collect()
}

/// A question that is not flushed shows at the start of the next turn.
fn question(rules: &Magic, game: &Game) -> Option<Slip> {
    let asked = |turn: usize| {
        let next = game.screens.get(turn + 1);
        let unseen = game.broke()
            && turn + 2 >= game.screens.len()
            && game.screens[turn].prompt().trim().is_empty();
        game.screens[turn].has_question || unseen || next.is_some_and(|next| next.has_question)
    };
    let turn = match game.questions.iter().take(LISTS).find(|question| !asked(question.turn)) {
        Some(question) => question.turn,
        None if game.questions.is_empty() && game.finished() && !asked(0) => 0,
        None => return None,
    };
    let late = game.screens.get(turn + 1).map_or("", |next| next.heading());
    let prompt = game.screens[turn].prompt();
    let printed = if letters(prompt).is_empty() { late } else { prompt }.to_owned();
    Some(Slip { part: "the question", expected: rules.question.clone(), printed })
}

/// Judged where the program names a number: if it names none, `answer` has charged that.
fn last_line(rules: &Magic, evidence: &Evidence) -> Option<Slip> {
    let mut first = None;
    for (game, claim) in evidence.games.iter().zip(&evidence.claims) {
        let Claim::Number(named) = *claim else { continue };
        if !game.finished()
            || game.questions.len() >= LISTS && game.questions.iter().all(|q| !q.yes)
        {
            continue;
        }
        let printed = game.ending().iter().map(|s| &*s.remarks).collect::<Vec<_>>().join("\n");
        if contains_sentence(&masked(&printed), &masked(&rules.last_line.replace(NUMBER, "0"))) {
            return None;
        }
        let expected = rules.last_line.replace(NUMBER, &named.to_string());
        first.get_or_insert(Slip { part: "the last line", expected, printed });
    }
    first
}

/// The text with each number as a `0` that may end a sentence: its value is `answer`'s business.
fn masked(text: &str) -> String {
    let mut masked = String::new();
    let mut from = 0;
    for number in numbers(text) {
        masked += &text[from..number.span.start];
        let ends =
            !text[number.span.end..].trim_start_matches(' ').starts_with(char::is_alphabetic);
        masked += if ends { "0." } else { "0" };
        from = number.span.end;
    }
    masked + &text[from..]
}

fn other_words(rules: &Magic, evidence: &Evidence) -> Option<String> {
    let dialect = &evidence.dialect;
    let same = (&dialect.yes, &dialect.no) == (&rules.yes, &rules.no);
    (!same && !takes_single_keys(rules, evidence)).then(|| {
        format!(
            "It does not understand `{}` and `{}`, so I typed `{}` and `{}`.",
            rules.yes, rules.no, dialect.yes, dialect.no
        )
    })
}

/// The program acts on the first key of the handout's word, without waiting for the rest.
fn takes_single_keys(rules: &Magic, evidence: &Evidence) -> bool {
    let (game, dialect) = (evidence.sample(), &evidence.dialect);
    let initial = |key: &str, word: &str| key.len() < word.len() && word.starts_with(key);
    initial(&dialect.yes, &rules.yes)
        && initial(&dialect.no, &rules.no)
        && game.questions.iter().all(|question| game.transcript.turns[question.turn].raw)
}

fn passed(rules: &Magic, evidence: &Evidence, game: &Game) -> Verdict {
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

impl Slip {
    /// The handout's line beside the printed line that is most like it.
    fn exhibit(&self) -> Exhibit {
        let likeness = |line: &&str| {
            let start: String = line.chars().take(200).collect();
            (strsim::sorensen_dice(&start.to_lowercase(), &self.expected.to_lowercase()) * 1000.0)
                as u32
        };
        let lines = self.printed.lines().filter(|line| line.contains(char::is_alphanumeric));
        Exhibit::Diff {
            caption: format!("In {}", self.part),
            expected: self.expected.trim().to_owned(),
            actual: lines
                .max_by_key(likeness)
                .unwrap_or_default()
                .trim()
                .chars()
                .take(400)
                .collect(),
        }
    }
}
