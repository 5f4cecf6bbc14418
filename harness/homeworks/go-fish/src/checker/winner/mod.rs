//! The check `winner`: the last line is right for wins, losses and ties, in any wording.
//!
//! A line is wrong only if it surely says something false, or if a client says the very same
//! after different results. Words that cannot be read are judged by how they follow the result.

mod claims;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use claims::Claim;
use regex::Regex;
use viva_model::result::{Exhibit, Verdict};
use viva_reading::numbers::{self, Notation};
use words::Party;

use super::WINNER;
use super::game::Game;
use crate::game::Outcome;

/// How much of an ending is read: its last lines, and the start of each in characters.
const LINES: usize = 60;
const LINE_LENGTH: usize = 400;

/// What a client printed after one result.
struct Ending<'a> {
    game: &'a Game,
    outcome: Outcome,
    books: (u8, u8),
    lines: Vec<String>,
    /// The lines whose wording follows no other kind of result.
    telling: Vec<String>,
    /// The last line that states a result, and what it claims.
    statement: Option<(String, Vec<Claim>)>,
}

/// `None` if earlier faults left too little to judge.
pub fn check(games: &[Game]) -> Option<Verdict> {
    let endings = read(games);
    let sides = Sides::of(&endings);
    let is_false = |ending: &&Ending, sure: bool| {
        ending.claims().any(|claim| claim.sure == sure && !sides.holds(claim, ending.outcome))
    };
    if let Some(ending) = endings.iter().find(|ending| is_false(ending, true)) {
        return Some(wrong(ending, &endings));
    }
    let has = |outcome| endings.iter().any(|ending| ending.outcome == outcome);
    if !has(Outcome::Win) || !has(Outcome::Loss) {
        return None;
    }
    if let Some(verdict) = same_after_different_results(&endings) {
        return Some(verdict);
    }
    if endings.iter().any(|ending| is_false(&ending, false)) {
        return Some(unreadable(&endings));
    }
    if sides.you_is_the_opponent() && !endings.iter().any(Ending::names_a_side) {
        return Some(speaking_to_the_opponent(&endings));
    }
    let silent =
        endings.iter().find(|ending| ending.statement.is_none() && ending.telling.is_empty());
    Some(match silent {
        Some(ending) if ending.lines.is_empty() => no_result(ending, &endings),
        Some(ending) if !ending.shows_the_score() && kinds_stated(&endings) == 2 => {
            no_result(ending, &endings)
        }
        Some(_) => unreadable(&endings),
        None if kinds_stated(&endings) == 3 => right(&endings),
        None if behaves_rightly(&endings) => right(&endings)
            .note("I could not read every word, but each kind of result has wording of its own."),
        None => unreadable(&endings),
    })
}

fn read(games: &[Game]) -> Vec<Ending<'_>> {
    let mut endings: Vec<Ending> = games.iter().filter_map(Ending::of).collect();
    let mut outcomes: HashMap<String, HashSet<&str>> = HashMap::new();
    for ending in &endings {
        for line in &ending.lines {
            outcomes.entry(ending.wording(line)).or_default().insert(ending.outcome.noun());
        }
    }
    for ending in &mut endings {
        let tells = |line: &&String| outcomes[&ending.wording(line)].len() == 1;
        ending.telling = ending.lines.iter().filter(tells).cloned().collect();
        let last = |lines: &[String], sure: bool| {
            let mut read = lines.iter().rev().map(|line| (line.clone(), claims::of(line)));
            read.find(|(_, claims)| claims.iter().any(|claim| claim.sure == sure))
        };
        ending.statement = last(&ending.lines, true).or_else(|| last(&ending.telling, false));
    }
    // A client that was cut off may have been about to state the result.
    endings.retain(|it| it.game.exited() || it.statement.is_some() || !it.telling.is_empty());
    endings
}

impl<'a> Ending<'a> {
    fn of(game: &'a Game) -> Option<Ending<'a>> {
        let mut lines: Vec<String> = Vec::new();
        let printed = game.ending.as_ref()?.lines().map(str::trim).filter(|line| !line.is_empty());
        for line in printed.rev().take(LINES).collect::<Vec<_>>().into_iter().rev() {
            let line: String = line.chars().take(LINE_LENGTH).collect();
            match lines.last_mut() {
                Some(last) if announces(last) => *last += &format!(" {line}"),
                _ => lines.push(line),
            }
        }
        let (outcome, books) = (game.outcome()?, game.books()?);
        Some(Ending { game, outcome, books, lines, telling: Vec::new(), statement: None })
    }

    fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.statement.iter().flat_map(|(_, claims)| claims)
    }

    fn without_name(&self, text: &str) -> String {
        text.to_lowercase().replace(self.game.name, "NAME")
    }

    /// A line without the name and the numbers that vary from game to game.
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
        let of_a_side = |claim: &Claim| matches!(claim.who, Party::Client | Party::Opponent);
        self.claims().any(|claim| of_a_side(claim) && claim.outcome != Outcome::Tie)
    }

    fn result(&self) -> String {
        format!("a {} ({} to {})", self.outcome.noun(), self.books.0, self.books.1)
    }

    /// The line to quote.
    fn said(&self) -> &str {
        let stated = self.statement.as_ref().map(|(line, _)| line);
        stated.or(self.telling.last()).or(self.lines.last()).map_or("", String::as_str)
    }
}

/// Whether the next line finishes this one, as after "And the winner is...".
fn announces(line: &str) -> bool {
    let open = line.ends_with([':', '…']) || line.ends_with("...") || line.ends_with(" is");
    open && line.len() < LINE_LENGTH && words::of(line).contains(&words::Word::Winner)
}

/// The words such as "you" or "player 2" that a client uses for its opponent: those whose
/// claims are true more often that way.
struct Sides(HashSet<Party>);

impl Sides {
    fn of(endings: &[Ending]) -> Sides {
        let mut leaning: HashMap<&Party, i32> = HashMap::new();
        for ending in endings {
            for claim in ending.claims().filter(|claim| matches!(claim.who, Party::Either(_))) {
                let holds = |outcome| i32::from((claim.outcome == outcome) != claim.denied);
                *leaning.entry(&claim.who).or_default() +=
                    holds(ending.outcome.reversed()) - holds(ending.outcome);
            }
        }
        let opposite = leaning.into_iter().filter(|(_, lean)| *lean > 0);
        Sides(opposite.map(|(party, _)| party.clone()).chain([Party::Opponent]).collect())
    }

    fn holds(&self, claim: &Claim, outcome: Outcome) -> bool {
        let theirs = if self.0.contains(&claim.who) { outcome.reversed() } else { outcome };
        (claim.outcome == theirs) != claim.denied
    }

    fn you_is_the_opponent(&self) -> bool {
        self.0.contains(&Party::Either("you".to_owned()))
    }
}

/// Of wins, losses and ties, how many got a statement every time.
fn kinds_stated(endings: &[Ending]) -> usize {
    let stated = |kind| endings.iter().all(|it| it.outcome != kind || it.statement.is_some());
    Outcome::ALL.into_iter().filter(|&kind| stated(kind)).count()
}

/// Given that each kind of result has wording of its own, whether anything shows that the
/// wordings are the right way round.
fn behaves_rightly(endings: &[Ending]) -> bool {
    let named_when_it_won = |ending: &Ending| {
        let named = ending.telling.iter().any(|line| ending.wording(line).contains("NAME"));
        ending.outcome == Outcome::Tie || named == (ending.outcome == Outcome::Loss)
    };
    kinds_stated(endings) == 2
        || endings.iter().all(named_when_it_won)
        || endings.iter().all(Ending::shows_the_score)
}

fn same_after_different_results(endings: &[Ending]) -> Option<Verdict> {
    let text = |ending: &Ending| ending.without_name(&ending.lines.join("\n"));
    let mut first_with = HashMap::new();
    let (one, other) = endings.iter().find_map(|other| {
        let one: &Ending = first_with.entry(text(other)).or_insert(other);
        (one.outcome != other.outcome).then_some((one, other))
    })?;
    let shared_by_all = endings.iter().all(|ending| text(ending) == text(one));
    let claims_any = one.lines.iter().any(|line| !claims::of(line).is_empty());
    if one.lines.is_empty() || shared_by_all && !claims_any {
        return Some(no_result(one, endings));
    }
    let (said, one, other) = (one.said(), one.outcome.noun(), other.outcome.noun());
    let message = format!("Your program said the same after a {one} and after a {other}: `{said}`");
    Some(failed("wrong-winner", message, endings))
}

/// "You lose" after each win is right if "you" is the opponent, and a swapped comparison if not.
fn speaking_to_the_opponent(endings: &[Ending]) -> Verdict {
    static YOUR_BOOKS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\byour?\W+(?:(?:have|had|got|made|collected|books|score)\W+)*([0-9]+)")
            .expect("a valid pattern")
    });
    static YOUR_MOVES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\byou (drew a?n? ?[0-9]|received|were dealt)|\byour (hand|turn)")
            .expect("a valid pattern")
    });
    let decided = || endings.iter().filter(|ending| ending.outcome != Outcome::Tie);
    let gives_you_its_own_books = |ending: &Ending| {
        let text = ending.lines.join("\n");
        YOUR_BOOKS.captures(&text).is_some_and(|found| found[1].parse() == Ok(ending.books.0))
    };
    let mut turns = endings.iter().flat_map(|ending| &ending.game.transcript.turns);
    match decided().next() {
        Some(first) if decided().all(gives_you_its_own_books) => wrong(first, endings),
        _ if turns.any(|turn| YOUR_MOVES.is_match(&turn.output)) => {
            let message = "The last lines are right only if \"you\" is the opponent, but during \
                           the game \"you\" seems to be the program's own side. Are they swapped?";
            Verdict::review(WINNER, message).showing(table(endings))
        }
        _ => right(endings).note("I took \"you\" in the last line to mean the opponent."),
    }
}

fn right(endings: &[Ending]) -> Verdict {
    Verdict::passed(WINNER, format!("Its last line was right in all {} games.", endings.len()))
}

fn wrong(ending: &Ending, endings: &[Ending]) -> Verdict {
    let message = format!("After {}, your program said `{}`", ending.result(), ending.said());
    failed("wrong-winner", message, endings)
}

fn no_result(ending: &Ending, endings: &[Ending]) -> Verdict {
    let message = format!("After {}, your program did not say who won.", ending.result());
    failed("no-result", message, endings)
}

fn failed(cause: &str, message: String, endings: &[Ending]) -> Verdict {
    Verdict::failed(WINNER, cause, message)
        .hint("`GAME_OVER` holds your books, then your opponent's. More is a win, fewer is a loss, and equal is a tie.")
        .showing(table(endings))
}

fn unreadable(endings: &[Ending]) -> Verdict {
    Verdict::review(WINNER, "I cannot tell whether these last lines say rightly who won.")
        .showing(table(endings))
}

/// One row for each wording that followed each kind of result.
fn table(endings: &[Ending]) -> Exhibit {
    let mut seen = HashSet::new();
    let new = |it: &&Ending| seen.insert((it.outcome.noun(), it.wording(it.said())));
    let row = |ending: &Ending| vec![ending.result(), ending.said().to_owned()];
    Exhibit::Table {
        caption: "What it said after each kind of result".to_owned(),
        header: vec!["result".to_owned(), "last line".to_owned()],
        rows: endings.iter().filter(new).take(9).map(row).collect(),
        marked: Vec::new(),
    }
}
