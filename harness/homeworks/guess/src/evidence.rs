//! Plays every secret, and then the additional dialogues that a fair verdict needs.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use viva_model::dialogue::{End, Transcript};

use super::announcement;
use super::arithmetic::SourceArithmetic;
use super::dialect::fill;
use super::game::{GuessGame, SearchEnd};
use super::instructions::{UntoldAnswers, untold_answers};
use super::interpretation::Interpretation;
use super::learn::{CandidateGroup, ProgramTester, candidates, wait_for_next_second};
use super::player::HonestPlayer;
use super::runs::{Batch, hang_cost, waits_at};
use super::screen::{GuessScreen, template};

/// The maximum number of different unexpected prompts at which other replies are tried.
const MAX_UNEXPECTED_PROMPTS: usize = 4;

/// Everything that happened in the games. The verdicts are decided from this.
pub struct GuessEvidence {
    pub interpretation: Interpretation,
    /// The games in the order of their secrets. A secret is left out if so many games hung that it
    /// was not tried.
    pub games: Vec<GuessGame>,
    /// The secrets for which it is unclear whether the program named them.
    pub unclear: Vec<i64>,
    /// Two games in which the same answers led to different guesses.
    pub differing_games: Option<[GuessGame; 2]>,
    /// Whether such games differ only when different secrets were typed in at the start.
    pub follows_secret: bool,
    /// A dialogue in which the program stopped because its guess was the secret that was typed in,
    /// although no answer said that the guess was right.
    pub stopped_at_secret: Option<Transcript>,
    pub untold: UntoldAnswers,
    pub arithmetic: SourceArithmetic,
    /// A missed secret's game that succeeded with another interpretation of the prompts.
    pub better_game: Option<GuessGame>,
    /// For each prompt that followed a win, a dialogue in which a reply ended the program, if one
    /// was found.
    pub exits: HashMap<String, Option<Transcript>>,
}

impl GuessEvidence {
    /// What these games show by themselves.
    pub fn of_games(mut games: Vec<GuessGame>, interpretation: Interpretation) -> GuessEvidence {
        let unclear = announcement::decide_results(&mut games, &interpretation);
        GuessEvidence {
            interpretation,
            differing_games: differing_games(&games),
            games,
            unclear,
            follows_secret: false,
            stopped_at_secret: None,
            untold: UntoldAnswers::default(),
            arithmetic: SourceArithmetic::default(),
            better_game: None,
            exits: HashMap::new(),
        }
    }

    pub fn found(&self) -> impl Iterator<Item = &GuessGame> + Clone {
        self.games.iter().filter(|game| game.found())
    }

    pub fn missed(&self) -> impl Iterator<Item = &GuessGame> + Clone {
        self.games.iter().filter(|game| !game.found())
    }

    /// Returns the prompts that are part of the search: those after which a won game continued.
    pub fn questions(&self) -> BTreeSet<String> {
        let mut questions = BTreeSet::new();
        for game in self.found().filter(|game| game.guesses.len() > 1).step_by(4) {
            let last = game.guesses.last().map_or(0, |guess| guess.turn);
            questions.extend((game.guesses[0].turn..last).map(|turn| game.screen(turn).question()));
        }
        let known_position =
            self.games.iter().flat_map(|game| &game.guesses).filter(|guess| guess.known_position);
        questions.extend(known_position.map(|guess| guess.question.clone()));
        questions
    }

    /// Whether the guesses are random, and more than a quarter of them went against the previous
    /// answer.
    pub fn ignores_answers(&self) -> bool {
        let steps = self.games.iter().flat_map(|game| game.guesses.windows(2));
        let against = steps.clone().filter(|pair| {
            pair[1].value.partial_cmp(&pair[0].value) == Some(pair[0].side.reverse())
        });
        self.differing_games.is_some() && 4 * against.count() > steps.count()
    }

    fn is_perfect(&self) -> bool {
        self.found().count() == self.interpretation.range.len() && self.differing_games.is_none()
    }
}

/// Plays every secret with the first interpretation. The others are tried only while the program
/// would lose points.
pub fn gather(
    tester: &mut ProgramTester,
    interpretations: Vec<Interpretation>,
) -> Result<GuessEvidence> {
    let mut interpretations = interpretations.into_iter();
    let mut best =
        play_all_secrets(tester, interpretations.next().expect("learning gives a reading"))?;
    for interpretation in interpretations {
        if best.is_perfect() || best.games.iter().any(|game| hang_cost(&game.transcript) > 0) {
            break;
        }
        let other = play_all_secrets(tester, interpretation)?;
        let gain =
            other.games.iter().zip(&best.games).find(|(new, old)| new.found() && !old.found());
        let quality = |evidence: &GuessEvidence| {
            (evidence.found().count(), evidence.differing_games.is_none())
        };
        // A faulty search may find a few more secrets by accident when its bounds are swapped.
        let same_opening = other.interpretation.dialect.start == best.interpretation.dialect.start;
        if best.interpretation.by_wording {
            // The player must follow unambiguous wording, so another interpretation can only lead
            // to a review.
            best.better_game = gain
                .filter(|_| other.is_perfect())
                .map(|(new, _)| new.clone())
                .or(best.better_game);
        } else if quality(&other) > quality(&best) && (same_opening || other.missed().count() <= 2)
        {
            best = other;
        }
    }
    detect_random_guesses(tester, &mut best)?;
    if best.differing_games.is_none() && best.better_game.is_none() {
        best.better_game = try_other_replies(tester, &best)?;
    }
    best.stopped_at_secret = stop_at_typed_secret(tester, &best)?;
    best.untold = untold_answers(tester, &best.interpretation)?;
    best.exits = find_exits(tester, &best)?;
    Ok(best)
}

fn games(batch: Batch<HonestPlayer>) -> Vec<GuessGame> {
    batch.into_iter().flatten().map(|(player, run)| player.finish(run)).collect()
}

fn play_all_secrets(
    tester: &mut ProgramTester,
    interpretation: Interpretation,
) -> Result<GuessEvidence> {
    let mut secrets: Vec<i64> = interpretation.range.secrets().collect();
    let player = |&secret: &i64| HonestPlayer::new(&interpretation, secret);
    let batch = tester.runs.play(&secrets, player)?;
    // If hangs stopped the batch early, the cache may show that untried secrets lead to the same
    // hang.
    let mut cut = batch.iter().map(Option::is_none);
    secrets.retain(|_| cut.next() == Some(true));
    let mut played = games(batch);
    played.extend(games(tester.runs.recall_each(&secrets, player)));
    played.sort_by_key(|game| game.secret);
    let arithmetic = tester.clues.arithmetic.clone();
    Ok(GuessEvidence { arithmetic, ..GuessEvidence::of_games(played, interpretation) })
}

/// Finds the two games whose guesses differ earliest, although they were given the same answers.
fn differing_games<'a>(games: impl IntoIterator<Item = &'a GuessGame>) -> Option<[GuessGame; 2]> {
    // Sorting the games by their answers puts those with the longest common start next to each
    // other.
    let answers =
        |game: &GuessGame| game.guesses.iter().map(|guess| guess.side).collect::<Vec<Ordering>>();
    let mut sorted: Vec<_> = games.into_iter().map(|game| (answers(game), game)).collect();
    sorted.sort_by(|one, other| one.0.cmp(&other.0));
    let first_difference = |one: &GuessGame, other: &GuessGame| {
        for (at, (a, b)) in one.guesses.iter().zip(&other.guesses).enumerate() {
            if a.value != b.value {
                return Some(at);
            }
            if a.side != b.side {
                break;
            }
        }
        None
    };
    let pairs = sorted.windows(2).map(|pair| (pair[0].1, pair[1].1));
    let differing =
        pairs.filter_map(|(one, other)| Some((first_difference(one, other)?, one, other)));
    differing.min_by_key(|(at, ..)| *at).map(|(_, one, other)| [one.clone(), other.clone()])
}

/// Replays some games to detect random guesses. If the program reads the clock, they are replayed
/// in later seconds.
fn detect_random_guesses(tester: &mut ProgramTester, evidence: &mut GuessEvidence) -> Result<()> {
    let GuessEvidence { interpretation, games: first, .. } = &*evidence;
    let quick = first.iter().filter(|game| hang_cost(&game.transcript) == 0);
    let sample: Vec<&GuessGame> = quick.step_by(first.len().div_ceil(4).max(1)).collect();
    let told = interpretation.dialect.tells_secret();
    if evidence.differing_games.is_some() && !told {
        return Ok(());
    }
    // Try several seconds, because one other seed might give the same guesses by accident.
    let seconds =
        usize::from(tester.clues.uses_clock) * if tester.clues.uses_random { 3 } else { 1 };
    let again = seconds.max(usize::from(told && evidence.differing_games.is_some()));
    for _ in 0..again {
        if tester.clues.uses_clock {
            wait_for_next_second();
        }
        let later = games(
            tester
                .runs
                .play_uncached(&sample, |game| HonestPlayer::new(interpretation, game.secret))?,
        );
        if let Some(found) =
            sample.iter().zip(&later).find_map(|(&one, other)| differing_games([one, other]))
        {
            evidence.differing_games = Some(found);
            return Ok(());
        }
    }
    evidence.follows_secret = evidence.differing_games.is_some() && !tester.clues.uses_random;
    Ok(())
}

/// Returns a dialogue that shows that the program uses the secret that was typed in to decide when
/// to stop.
fn stop_at_typed_secret(
    tester: &mut ProgramTester,
    evidence: &GuessEvidence,
) -> Result<Option<Transcript>> {
    let Interpretation { dialect, range, .. } = &evidence.interpretation;
    if !dialect.tells_secret() {
        return Ok(None);
    }
    if dialect.right.is_empty() {
        let game = evidence.found().find(|game| game.guesses.len() > 1);
        return Ok(game.or(evidence.games.first()).map(|game| game.transcript.clone()));
    }
    let first_guess_wins =
        |game: &&GuessGame| matches!(&game.guesses[..], [only] if only.value == game.secret as f64);
    let Some(won) = evidence.found().find(first_guess_wins) else { return Ok(None) };
    // Learning has usually run this script already. A program that only checks the player's honesty
    // reacts differently to the untrue answer than to the true one.
    let script = [fill(&dialect.start, *range, won.secret), dialect.higher.clone()].concat();
    let run = tester.runs.type_one(script)?;
    let [reaction, closing] = [GuessScreen::of(run.last()), won.screen(won.closing)];
    let same_ending = template(&reaction.text) == template(&closing.text)
        && run.end == won.transcript.end
        && !evidence.questions().contains(&reaction.question());
    Ok(same_ending.then_some(run))
}

/// Tries other replies at unexpected prompts in the games that missed their secret. It returns a
/// game in which such a reply led to the secret.
fn try_other_replies(
    tester: &mut ProgramTester,
    evidence: &GuessEvidence,
) -> Result<Option<GuessGame>> {
    let mut known = evidence.questions();
    let mut cases = Vec::new();
    let mut prompts = 0;
    for game in evidence.missed().filter(|game| hang_cost(&game.transcript) == 0) {
        let mut turns = (evidence.interpretation.dialect.start.len()..)
            .take_while(|&turn| waits_at(&game.transcript, turn));
        if prompts < MAX_UNEXPECTED_PROMPTS
            && let Some(turn) = turns.find(|&turn| !known.contains(&game.screen(turn).question()))
        {
            known.insert(game.screen(turn).question());
            prompts += 1;
            cases.extend(
                replies_at(game, turn, tester).into_iter().map(|reply| (game, turn, reply)),
            );
        }
    }
    let player = |(game, turn, reply): &(&GuessGame, usize, String)| {
        HonestPlayer::new(&evidence.interpretation, game.secret).with_other_reply(*turn, reply)
    };
    let mut retried_games = games(tester.runs.play(&cases, player)?);
    let finds_secret = |game: &GuessGame| {
        let alone = |turn| game.screen(turn).values() == [game.secret as f64];
        game.found()
            && game.guesses.last().is_some_and(|guess| guess.known_position || alone(guess.turn))
            || game.search_end == SearchEnd::Stopped && alone(usize::MAX)
    };
    retried_games.retain(finds_secret);
    Ok(retried_games.into_iter().next())
}

/// Returns the replies that a person might type at a prompt that is not part of the search.
fn replies_at(game: &GuessGame, turn: usize, tester: &ProgramTester) -> Vec<String> {
    let offered = candidates(CandidateGroup::Offered, &game.screen(turn).text, "", &tester.clues);
    let mut replies = ["n", "", "no", "y"].map(str::to_owned).to_vec();
    replies.extend(offered.into_iter().filter(|word| !["n", "no", "y"].contains(&word.as_str())));
    replies
}

/// For each prompt that follows a win, looks for replies that end the program.
fn find_exits(
    tester: &mut ProgramTester,
    evidence: &GuessEvidence,
) -> Result<HashMap<String, Option<Transcript>>> {
    let mut exits = HashMap::new();
    let hangs = evidence.interpretation.hangs_when_right;
    for game in evidence.found().take(if hangs { 1 } else { usize::MAX }) {
        let prompt = game.screen(game.closing).question();
        let new = !exits.contains_key(&prompt);
        let waits = game.transcript.end == End::Stopped && (hangs || !game.went_past_the_end());
        if waits && new && exits.len() < MAX_UNEXPECTED_PROMPTS {
            exits.insert(prompt, find_exit(tester, &evidence.interpretation, game)?);
        }
    }
    Ok(exits)
}

fn find_exit(
    tester: &mut ProgramTester,
    interpretation: &Interpretation,
    game: &GuessGame,
) -> Result<Option<Transcript>> {
    let mut replies = replies_at(game, game.closing, tester);
    replies.extend(["N", "0", "2", "q", "quit", "exit"].map(str::to_owned));
    replies.extend(tester.clues.tested.iter().take(10).cloned());
    let (likely, others) = replies.split_at(1);
    for replies in [likely, others] {
        // A last question may be followed by an offer of another round, and then by a pause.
        let closing_replies = |reply: &String| [reply, "n", ""].map(str::to_owned).to_vec();
        let player = |reply: &String| {
            HonestPlayer::new(interpretation, game.secret)
                .with_closing_replies(closing_replies(reply))
        };
        let ends =
            games(tester.runs.play(replies, player)?).into_iter().map(|game| game.transcript);
        let exit = ends
            .into_iter()
            .find(|run| interpretation.hangs_when_right || matches!(run.end, End::Exited(_)));
        if exit.is_some() {
            return Ok(exit);
        }
    }
    Ok(None)
}
