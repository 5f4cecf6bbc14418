//! The evidence that verdicts show: dialogues, a table of the edge secrets, and the tree of
//! guesses.

use std::cmp::Ordering::{Greater, Less};

use viva_model::dialogue::{End, Transcript};
use viva_model::result::{Branch, Exhibit, SearchNode, Verdict};

use crate::evidence::GuessEvidence;
use crate::game::{GuessGame, SearchEnd};
use crate::range::side;

/// At most this many guesses of a long game are shown.
const GUESSES_SHOWN: usize = 12;

/// Returns the transcript up to and including the output of `turn`.
pub fn up_to(run: &Transcript, turn: usize) -> Transcript {
    let mut shown = run.clone();
    if turn + 1 < shown.turns.len() {
        shown.turns.truncate(turn + 1);
        shown.turns[turn].typed = None;
        shown.end = End::Stopped;
    }
    shown
}

/// Adds a game to the verdict, and makes its secret the case to replay.
pub fn shown_by(verdict: Verdict, shown: &GuessGame) -> Verdict {
    Verdict { case: Some(shown.secret.to_string()), ..verdict.showing(game(shown)) }
}

/// Shows a game. A long or repetitive one is shortened.
pub fn game(game: &GuessGame) -> Exhibit {
    let last = game.guesses.last().map(|guess| guess.value);
    let mut repeats = game.guesses.iter().filter(|guess| Some(guess.value) == last);
    let enough = repeats
        .nth(2)
        .filter(|_| game.search_end == SearchEnd::Repeats)
        .or(game.guesses.get(GUESSES_SHOWN));
    let shown = up_to(&game.transcript, enough.map_or(game.closing, |guess| guess.turn));
    Exhibit::dialogue(format!("With the secret {}", game.secret), &shown)
}

/// Formats numbers for a sentence, as in "0", "0 and 100" or "0 to 9, 37 and 12 more".
pub fn list(numbers: &[i64]) -> String {
    let runs: Vec<&[i64]> = numbers.chunk_by(|a, b| a + 1 == *b).collect();
    let mut parts: Vec<String> = Vec::new();
    for run in runs.iter().take(8) {
        match run {
            [first, _, .., last] => parts.push(format!("{first} to {last}")),
            few => parts.extend(few.iter().map(i64::to_string)),
        }
    }
    let more: usize = runs.iter().skip(8).map(|run| run.len()).sum();
    parts.extend((more > 0).then(|| format!("{more} more")));
    match parts.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

pub fn guesses(game: &GuessGame) -> String {
    let mut shown: Vec<String> =
        game.values().take(GUESSES_SHOWN).map(|value| value.to_string()).collect();
    shown.extend((game.guesses.len() > GUESSES_SHOWN).then(|| "...".to_owned()));
    shown.extend(game.announced.map(|value| format!("says {value}")));
    shown.join(" ")
}

pub fn edge_secrets(evidence: &GuessEvidence) -> Exhibit {
    let edges = evidence.interpretation.range.edges().into_iter();
    let games: Vec<&GuessGame> =
        edges.filter_map(|edge| evidence.games.iter().find(|game| game.secret == edge)).collect();
    let row = |game: &&GuessGame| {
        vec![
            game.secret.to_string(),
            if game.found() { "found" } else { "missed" }.to_owned(),
            guesses(game),
        ]
    };
    Exhibit::Table {
        caption: "The edge secrets".to_owned(),
        header: ["secret", "result", "guesses"].map(str::to_owned).to_vec(),
        rows: games.iter().map(row).collect(),
        marked: (0..games.len()).filter(|&at| !games[at].found()).collect(),
    }
}

/// Returns the decision tree that the program follows, unless it is too deep to be readable.
pub fn tree(evidence: &GuessEvidence) -> Option<Exhibit> {
    let deepest = evidence.found().map(|game| game.guesses.len()).max()?;
    let mut nodes = Vec::new();
    if deepest <= 2 * evidence.interpretation.range.optimal_guesses() {
        build_branch(&evidence.games.iter().collect::<Vec<_>>(), 0, &mut nodes);
    }
    (!nodes.is_empty()).then_some(Exhibit::SearchTree { nodes })
}

/// Builds the branch for a set of games that had the same answers so far.
fn build_branch(games: &[&GuessGame], depth: usize, nodes: &mut Vec<SearchNode>) -> Branch {
    let Some(won) = games.iter().find(|game| game.found()) else {
        let secrets: Vec<i64> = games.iter().map(|game| game.secret).collect();
        return if secrets.is_empty() { Branch::Empty } else { Branch::Missed(secrets) };
    };
    let guess = won.guesses.get(depth).map_or(won.secret as f64, |guess| guess.value);
    let at = nodes.len();
    nodes.push(SearchNode { value: guess, lower: Branch::Empty, higher: Branch::Empty });
    let direction_of = |game: &GuessGame| {
        game.guesses.get(depth).map_or(side(game.secret, guess), |guess| guess.side)
    };
    let [lower, higher] = [Less, Greater].map(|way| {
        let theirs: Vec<&GuessGame> =
            games.iter().copied().filter(|game| direction_of(game) == way).collect();
        build_branch(&theirs, depth + 1, nodes)
    });
    nodes[at] = SearchNode { value: guess, lower, higher };
    Branch::Node(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn consecutive_secrets_are_shown_as_a_range() {
        assert_eq!(list(&[100]), "100");
        assert_eq!(list(&[0, 1, 5, 6, 7, 100]), "0, 1, 5 to 7 and 100");
        assert_eq!(
            list(&(0..30).step_by(3).collect::<Vec<_>>()),
            "0, 3, 6, 9, 12, 15, 18, 21 and 2 more"
        );
    }
}
