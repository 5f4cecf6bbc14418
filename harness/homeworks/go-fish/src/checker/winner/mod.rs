//! The check `winner`: the last line is right for wins, losses and ties, in any wording.
//!
//! A client fails only if it certainly says something false, or if it prints the same text after
//! different results. Unknown words are checked by whether they change with the result.

mod claims;
mod labels;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use claims::ResultClaim;
use labels::LabelUse;
use regex::Regex;
use viva_model::result::{Exhibit, Verdict};
use viva_reading::numbers::{self, Notation};
use words::Party;

use super::WINNER;
use super::game::GradedGame;
use crate::game::GameResult;

/// Only this many of the last lines are read, and only this many characters of each.
const MAX_LINES: usize = 60;
const MAX_LINE_LENGTH: usize = 400;

/// What a client printed after one result.
struct ClosingOutput<'a> {
    game: &'a GradedGame,
    outcome: GameResult,
    books: (u8, u8),
    lines: Vec<String>,
    /// The lines whose wording appears only after this kind of result.
    distinctive_lines: Vec<String>,
    /// The last line that states a result, and what it claims.
    statement: Option<(String, Vec<ResultClaim>)>,
}

/// Returns `None` if other failures left too few finished games to decide.
pub fn check(games: &[GradedGame]) -> Option<Verdict> {
    let endings = read(games);
    let opponent_words = OpponentWords::of(&endings);
    let is_false = |ending: &&ClosingOutput, sure: bool| {
        ending
            .claims()
            .any(|claim| claim.sure == sure && !opponent_words.is_true(claim, ending.outcome))
    };
    if let Some(ending) = endings.iter().find(|ending| is_false(ending, true)) {
        return Some(wrong(ending, &endings));
    }
    let has = |outcome| endings.iter().any(|ending| ending.outcome == outcome);
    if !has(GameResult::Win) || !has(GameResult::Loss) {
        return None;
    }
    if let Some(verdict) = same_after_different_results(&endings) {
        return Some(verdict);
    }
    if endings.iter().any(|ending| is_false(&ending, false)) {
        return Some(unreadable(&endings));
    }
    if !endings.iter().any(ClosingOutput::names_a_side)
        && let Some(verdict) = unusual_labels(&endings, &opponent_words)
    {
        return Some(verdict);
    }
    let silent = endings
        .iter()
        .find(|ending| ending.statement.is_none() && ending.distinctive_lines.is_empty());
    Some(match silent {
        Some(ending) if ending.lines.is_empty() => no_result(ending, &endings),
        Some(ending) if !ending.shows_the_score() && kinds_stated(&endings) == 2 => {
            no_result(ending, &endings)
        }
        Some(_) => unreadable(&endings),
        None if kinds_stated(&endings) == 3 && opponent_words.you_is_the_opponent() => {
            right(&endings).note("I took \"you\" in the last line to mean the opponent.")
        }
        None if kinds_stated(&endings) == 3 => right(&endings),
        None if wordings_match_results(&endings) => right(&endings)
            .note("I could not read every word, but each kind of result has wording of its own."),
        None => unreadable(&endings),
    })
}

fn read(games: &[GradedGame]) -> Vec<ClosingOutput<'_>> {
    let mut endings: Vec<ClosingOutput> = games.iter().filter_map(ClosingOutput::of).collect();
    let mut outcomes: HashMap<String, HashSet<&str>> = HashMap::new();
    for ending in &endings {
        for line in &ending.lines {
            outcomes.entry(ending.wording(line)).or_default().insert(ending.outcome.noun());
        }
    }
    for ending in &mut endings {
        let is_distinctive = |line: &&String| outcomes[&ending.wording(line)].len() == 1;
        ending.distinctive_lines = ending.lines.iter().filter(is_distinctive).cloned().collect();
        let last = |lines: &[String], sure: bool| {
            let mut read = lines.iter().rev().map(|line| (line.clone(), claims::of(line)));
            read.find(|(_, claims)| claims.iter().any(|claim| claim.sure == sure))
        };
        ending.statement =
            last(&ending.lines, true).or_else(|| last(&ending.distinctive_lines, false));
    }
    // Ignore a game in which the client was stopped before it could state the result.
    endings.retain(|it| {
        it.game.exited() || it.statement.is_some() || !it.distinctive_lines.is_empty()
    });
    endings
}

impl<'a> ClosingOutput<'a> {
    fn of(game: &'a GradedGame) -> Option<ClosingOutput<'a>> {
        let mut lines: Vec<String> = Vec::new();
        let printed = game.ending.as_ref()?.lines().map(str::trim).filter(|line| !line.is_empty());
        for line in printed.rev().take(MAX_LINES).collect::<Vec<_>>().into_iter().rev() {
            let line: String = line.chars().take(MAX_LINE_LENGTH).collect();
            match lines.last_mut() {
                Some(last) if continues_on_next_line(last) => *last += &format!(" {line}"),
                _ => lines.push(line),
            }
        }
        let (outcome, books) = (game.outcome()?, game.books()?);
        Some(ClosingOutput {
            game,
            outcome,
            books,
            lines,
            distinctive_lines: Vec::new(),
            statement: None,
        })
    }

    fn claims(&self) -> impl Iterator<Item = &ResultClaim> {
        self.statement.iter().flat_map(|(_, claims)| claims)
    }

    fn without_name(&self, text: &str) -> String {
        text.to_lowercase().replace(self.game.name, "NAME")
    }

    /// Returns the line with placeholders for the name and the numbers, which vary from game to
    /// game.
    fn wording(&self, line: &str) -> String {
        let mut line = self.without_name(line);
        for found in numbers::find(&line, Notation::WHOLE).into_iter().rev() {
            line.replace_range(found.span, "#");
        }
        line
    }

    fn shows_the_score(&self) -> bool {
        let text = self.lines.join("\n");
        let shows = |books: u8| {
            let mut found = numbers::find(&text, Notation::WHOLE).into_iter();
            found.any(|it| it.number.value.abs() == f64::from(books))
        };
        shows(self.books.0) && shows(self.books.1)
    }

    fn names_a_side(&self) -> bool {
        let of_a_side = |claim: &ResultClaim| matches!(claim.who, Party::Client | Party::Opponent);
        self.claims().any(|claim| of_a_side(claim) && claim.outcome != GameResult::Tie)
    }

    fn result(&self) -> String {
        format!("a {} ({} to {})", self.outcome.noun(), self.books.0, self.books.1)
    }

    /// Returns the line to quote in a message.
    fn said(&self) -> &str {
        let stated = self.statement.as_ref().map(|(line, _)| line);
        stated.or(self.distinctive_lines.last()).or(self.lines.last()).map_or("", String::as_str)
    }
}

/// Whether the sentence continues on the next line, as after "And the winner is...".
fn continues_on_next_line(line: &str) -> bool {
    let open = line.ends_with([':', '…']) || line.ends_with("...") || line.ends_with(" is");
    open && line.len() < MAX_LINE_LENGTH && words::of(line).contains(&words::Word::Winner)
}

/// The words, such as "you" or "player 2", that a client uses for its opponent. A word is included
/// if that interpretation makes more of the client's claims true.
struct OpponentWords(HashSet<Party>);

impl OpponentWords {
    fn of(endings: &[ClosingOutput]) -> OpponentWords {
        let mut votes: HashMap<&Party, i32> = HashMap::new();
        for ending in endings {
            for claim in ending.claims().filter(|claim| matches!(claim.who, Party::Either(_))) {
                let is_true = |outcome| i32::from((claim.outcome == outcome) != claim.denied);
                *votes.entry(&claim.who).or_default() +=
                    is_true(ending.outcome.reversed()) - is_true(ending.outcome);
            }
        }
        let opposite = votes.into_iter().filter(|(_, vote)| *vote > 0);
        OpponentWords(opposite.map(|(party, _)| party.clone()).chain([Party::Opponent]).collect())
    }

    fn is_true(&self, claim: &ResultClaim, outcome: GameResult) -> bool {
        let theirs = if self.0.contains(&claim.who) { outcome.reversed() } else { outcome };
        (claim.outcome == theirs) != claim.denied
    }

    fn you_is_the_opponent(&self) -> bool {
        self.0.contains(&Party::Either("you".to_owned()))
    }
}

/// Counts the kinds of result (win, loss and tie) that the client stated every time.
fn kinds_stated(endings: &[ClosingOutput]) -> usize {
    let stated = |kind| endings.iter().all(|it| it.outcome != kind || it.statement.is_some());
    GameResult::ALL.into_iter().filter(|&kind| stated(kind)).count()
}

/// Whether there is evidence that the wordings for a win and a loss are not swapped. The caller has
/// checked that each kind of result has its own wording. A printed score is no such evidence,
/// because it is the same when the comparison is swapped.
fn wordings_match_results(endings: &[ClosingOutput]) -> bool {
    let named_when_it_won = |ending: &ClosingOutput| {
        let has_name =
            ending.distinctive_lines.iter().any(|line| ending.wording(line).contains("NAME"));
        ending.outcome == GameResult::Tie || has_name == (ending.outcome == GameResult::Loss)
    };
    kinds_stated(endings) == 2 || endings.iter().all(named_when_it_won)
}

fn same_after_different_results(endings: &[ClosingOutput]) -> Option<Verdict> {
    let text = |ending: &ClosingOutput| ending.without_name(&ending.lines.join("\n"));
    let mut first_with = HashMap::new();
    let (one, other) = endings.iter().find_map(|other| {
        let one: &ClosingOutput = first_with.entry(text(other)).or_insert(other);
        (one.outcome != other.outcome).then_some((one, other))
    })?;
    let shared_by_all = endings.iter().all(|ending| text(ending) == text(one));
    let claims_any = one.lines.iter().any(|line| !claims::of(line).is_empty());
    if one.lines.is_empty() || shared_by_all && !claims_any {
        return Some(no_result(one, endings));
    }
    let (said, first, second) = (one.said(), one.outcome.noun(), other.outcome.noun());
    let message =
        format!("Your program said the same after a {first} and after a {second}: `{said}`");
    Some(failed("wrong-winner", message, endings, &[one, other]))
}

/// Decides on a client that names the players only by labels such as "you". It returns `None` if
/// the labels are used rightly.
fn unusual_labels(endings: &[ClosingOutput], opponent_words: &OpponentWords) -> Option<Verdict> {
    static YOUR_MOVES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\byou (drew a?n? ?[0-9]|received|were dealt)|\byour (hand|turn)")
            .expect("a valid pattern")
    });
    let decided = endings.iter().find(|ending| ending.outcome != GameResult::Tie)?;
    let mut turns = endings.iter().flat_map(|ending| &ending.game.transcript.turns);
    let message = match labels::judge(endings, opponent_words) {
        LabelUse::Usual => return None,
        LabelUse::Swapped(reason) => return Some(wrong(decided, endings).note(reason)),
        _ if opponent_words.you_is_the_opponent()
            && turns.any(|turn| YOUR_MOVES.is_match(&turn.output)) =>
        {
            "The last lines are right only if \"you\" is the opponent, but during the game \"you\" \
             seems to be the program's own side. Are they swapped?"
                .to_owned()
        }
        LabelUse::Confirmed => return None,
        LabelUse::Unknown => format!(
            "After {}, your program said `{}` I cannot tell which player that means, so a person \
             should check that winning and losing are not swapped.",
            decided.result(),
            decided.said()
        ),
    };
    Some(Verdict::review(WINNER, message).showing(wording_table(endings, &[])))
}

fn right(endings: &[ClosingOutput]) -> Verdict {
    Verdict::passed(WINNER, format!("Its last line was right in all {} games.", endings.len()))
}

fn wrong(ending: &ClosingOutput, endings: &[ClosingOutput]) -> Verdict {
    let message = format!("After {}, your program said `{}`", ending.result(), ending.said());
    failed("wrong-winner", message, endings, &[ending])
}

fn no_result(ending: &ClosingOutput, endings: &[ClosingOutput]) -> Verdict {
    let message = format!("After {}, your program did not say who won.", ending.result());
    failed("no-result", message, endings, &[ending])
}

fn failed(
    cause: &str,
    message: String,
    endings: &[ClosingOutput],
    blamed: &[&ClosingOutput],
) -> Verdict {
    Verdict::failed(WINNER, cause, message)
        .hint("`GAME_OVER` gives your books, then your opponent's. More is a win, fewer is a loss, and equal is a tie.")
        .showing(wording_table(endings, blamed))
}

fn unreadable(endings: &[ClosingOutput]) -> Verdict {
    Verdict::review(WINNER, "I cannot tell whether these last lines name the right winner.")
        .showing(wording_table(endings, &[]))
}

/// Builds a table with one row for each wording that followed each kind of result. The
/// `blamed` endings come first, and are marked.
fn wording_table(endings: &[ClosingOutput], blamed: &[&ClosingOutput]) -> Exhibit {
    let mut seen = HashSet::new();
    let new = |it: &&ClosingOutput| seen.insert((it.outcome.noun(), it.wording(it.said())));
    let row = |ending: &ClosingOutput| vec![ending.result(), ending.said().to_owned()];
    Exhibit::Table {
        caption: "What it said after each kind of result".to_owned(),
        header: vec!["result".to_owned(), "last line".to_owned()],
        rows: blamed.iter().copied().chain(endings).filter(new).take(9).map(row).collect(),
        marked: (0..blamed.len()).collect(),
    }
}
