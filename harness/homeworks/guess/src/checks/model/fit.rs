//! Finds the model that plays every game exactly as the program did.
//!
//! Several models always do. For example, starting at 1 and rounding down makes the same guesses as
//! starting at 0, keeping the guess as the lower bound and rounding up. The source decides between
//! them.

use std::cmp::Ordering::{Greater, Less};

use super::{MAX_ROUNDS, Middle, Named, SearchModel, Stop};
use crate::arithmetic::SourceArithmetic;
use crate::dialect::{HIGH, LOW};
use crate::evidence::GuessEvidence;
use crate::game::{GuessGame, SearchEnd};
use crate::range::SecretRange;

const MIDDLES: [Middle; 6] = [
    Middle::Down,
    Middle::DownFromSum,
    Middle::DownFromLow,
    Middle::Up,
    Middle::UpFromLow,
    Middle::ToEven,
];
const STOPS: [Stop; 6] = [
    Stop::Never,
    Stop::GapBelow(0),
    Stop::GapBelow(1),
    Stop::GapBelow(2),
    Stop::BoundsEqual,
    Stop::SameGuess,
];
const RESULTS: [Option<Named>; 4] =
    [None, Some(Named::Low), Some(Named::High), Some(Named::Middle)];
const STEPS_PAST_THE_GUESS: [i64; 4] = [1, 0, -1, 2];

pub struct FittedModel {
    pub(super) model: SearchModel,
    pub(super) range: SecretRange,
}

impl FittedModel {
    /// Returns the most likely of the models that reproduce every game.
    pub fn of(evidence: &GuessEvidence) -> Option<FittedModel> {
        let games = &evidence.games;
        let same_guesses = |model: &SearchModel| {
            games.iter().all(|game| begins_with(&model.play(game.secret).guesses, game, model))
        };
        let with_its_ending = |model: SearchModel| {
            endings(model, games).find(|model| games.iter().all(|game| reproduces(model, game)))
        };
        let models = endless_models(evidence)?.into_iter().filter(same_guesses);
        let model = models
            .filter_map(with_its_ending)
            .min_by_key(|model| 4 * disagreements(model, evidence) + unusualness(model))?;
        Some(FittedModel { model, range: evidence.interpretation.range })
    }

    /// Whether another rounding alone would find all of these secrets.
    pub fn blames_rounding_for(&self, secrets: &[i64]) -> bool {
        [Middle::Down, Middle::Up, Middle::ToEven].into_iter().any(|middle| {
            secrets.iter().all(|&secret| SearchModel { middle, ..self.model }.play(secret).found)
        })
    }
}

/// Returns the models whose starting bounds could explain the first two guesses. None of them stops
/// by itself.
fn endless_models(evidence: &GuessEvidence) -> Option<Vec<SearchModel>> {
    let guess = |game: &GuessGame, at: usize| {
        let value = game.counted_guesses().nth(at)?.value;
        (value.abs() < 1e12).then_some(value as i64)
    };
    let (first, second) =
        evidence.games.iter().find_map(|game| Some((guess(game, 0)?, guess(game, 1)?)))?;
    // The second guess is about a quarter of the range away from the first, in either direction.
    let near_low = first - 2 * (second - first).abs();
    let mut models = Vec::new();
    for low in near_low - 2..=near_low + 4 {
        for high in [0, 1, -1].map(|more| 2 * first - low + more) {
            for middle in MIDDLES.into_iter().filter(|middle| middle.of(low, high) == first) {
                for past_low in STEPS_PAST_THE_GUESS {
                    models.extend(STEPS_PAST_THE_GUESS.map(|past_high| SearchModel {
                        low,
                        high,
                        past_low,
                        past_high,
                        middle,
                        tie: evidence.interpretation.dialect.tie(),
                        stop: Stop::Never,
                        max_guesses: None,
                        result: None,
                    }));
                }
            }
        }
    }
    // A guess that never moves also fits bounds that start next to each other.
    models.retain(|model| model.high - model.low > 4);
    Some(models)
}

/// Returns the model with each way to end its loop, the simplest first.
fn endings(model: SearchModel, games: &[GuessGame]) -> impl Iterator<Item = SearchModel> {
    let limits = [None, games.iter().map(GuessGame::cost).max()];
    limits.into_iter().flat_map(move |max_guesses| {
        STOPS.into_iter().flat_map(move |stop| {
            RESULTS.map(|result| SearchModel { stop, max_guesses, result, ..model })
        })
    })
}

/// Returns the guesses that the program's loop made. A program that only compares may follow them
/// with a question such as "Is it 37?".
fn loop_guesses(game: &GuessGame, model: &SearchModel) -> impl Iterator<Item = f64> {
    let asked = game.counted_guesses().take(MAX_ROUNDS);
    asked.take_while(|guess| guess.known_position || model.tie.is_none()).map(|guess| guess.value)
}

fn begins_with(guesses: &[i64], game: &GuessGame, model: &SearchModel) -> bool {
    let mut guesses = guesses.iter();
    loop_guesses(game, model).all(|real| guesses.next().is_some_and(|&guess| guess as f64 == real))
}

fn reproduces(model: &SearchModel, game: &GuessGame) -> bool {
    let played = model.play(game.secret);
    let ends_alike = match game.search_end {
        SearchEnd::Found | SearchEnd::Stopped => {
            played.ended && played.guesses.len() <= game.cost()
        }
        SearchEnd::Repeats | SearchEnd::Diverges => !played.ended,
    };
    let same_result = game.found()
        || game.announced.is_none_or(|real| played.result.is_some_and(|it| it as f64 == real));
    played.found == game.found()
        && ends_alike
        && same_result
        && begins_with(&played.guesses, game, model)
}

/// Counts the parts of a model that are not in the source. A part that the source rules out counts
/// twice.
fn disagreements(model: &SearchModel, evidence: &GuessEvidence) -> usize {
    let SourceArithmetic { numbers, rounds_down, subtracts_one } = &evidence.arithmetic;
    let (range, start) = (evidence.interpretation.range, &evidence.interpretation.dialect.start);
    let has_source = !numbers.is_empty();
    let is_missing = |bound: i64, placeholder: &str, end: i64| {
        let typed = start.iter().any(|line| line.contains(placeholder));
        let is_usual = bound == end || bound == range.low + 1;
        !(numbers.contains(&bound) || typed && bound == end || !has_source && is_usual)
    };
    let other_rounding = rounds_down.is_some_and(|down| down != model.middle.rounds_down());
    let other_step = has_source && !subtracts_one && model.past_high == 1;
    usize::from(is_missing(model.low, LOW, range.low))
        + usize::from(is_missing(model.high, HIGH, range.high))
        + 2 * usize::from(other_rounding)
        + 2 * usize::from(other_step)
}

/// Rates how rarely students write a search in this way.
fn unusualness(model: &SearchModel) -> usize {
    let step = |past: i64, answer| match past {
        _ if past == model.correct_step(answer) => 0,
        0 | 1 => 1,
        _ => 4,
    };
    step(model.past_low, Greater)
        + step(model.past_high, Less)
        + 2 * usize::from(!model.middle.rounds_down())
}

/// Whether the program moves its guess by a step that it halves each time, and misses secrets
/// because that step becomes 0.
pub fn halves_a_step(evidence: &GuessEvidence) -> bool {
    let Some(first) = evidence.games.iter().find_map(|game| game.values().next()) else {
        return false;
    };
    let reproduces = |game: &GuessGame, mut step: i64, middle: Middle| {
        let (mut guess, mut guesses) = (first, Vec::new());
        for _ in 0..MAX_ROUNDS {
            guesses.push(guess);
            step = middle.of(0, step);
            guess += if guess < game.secret as f64 { step as f64 } else { -step as f64 };
        }
        game.counted_guesses().zip(&guesses).all(|(real, guess)| real.value == *guess)
            && guesses.contains(&(game.secret as f64)) == game.found()
    };
    let step = first as i64 - evidence.interpretation.range.low;
    [step, step + 1].into_iter().any(|step| {
        [Middle::Down, Middle::ToEven]
            .into_iter()
            .any(|middle| evidence.games.iter().all(|game| reproduces(game, step, middle)))
    })
}
