//! The check `finds`: the program finds every secret. If it does not, this module explains why.

use viva_assignment::checker::ending;
use viva_model::dialogue::End;
use viva_model::result::{Status, Verdict, possibility};

use super::hints::{self, Counting};
use super::model::{FittedModel, halves_a_step};
use super::{FINDS, exhibits};
use crate::announcement;
use crate::evidence::GuessEvidence;
use crate::game::{GuessGame, SearchEnd};
use crate::range::SecretRange;

pub fn finds(evidence: &GuessEvidence) -> Verdict {
    let range = evidence.interpretation.range;
    if evidence.ignores_answers() {
        let game =
            evidence.games.iter().max_by_key(|game| game.guesses.len()).expect("two games differ");
        return Verdict::failed(FINDS, "wrong-update", "Your program's guesses take no notice of whether my number is higher or lower.")
            .hint("Keep the lowest and the highest number that are still possible, and move one of them after each answer.")
            .showing(exhibits::game(game));
    }
    if let Some(game) = evidence.games.iter().find(|game| evidence.unclear.contains(&game.secret)) {
        let message = format!(
            "I cannot tell whether your program found {}, or only mentioned it. A person should read its last lines.",
            exhibits::list(&evidence.unclear)
        );
        return Verdict::review(FINDS, message).showing(exhibits::game(game));
    }
    if let Some(game) =
        announcement::contradicts_own_result(&evidence.games, &evidence.interpretation)
    {
        let message = "Your program reaches the secret, and then seems to give another number as its result. A person should read its last lines.";
        return Verdict::review(FINDS, message).showing(exhibits::game(game));
    }
    let edge = |game: &GuessGame| {
        range.edges().iter().position(|&edge| edge == game.secret).unwrap_or(usize::MAX)
    };
    let Some(shortest) = evidence.missed().min_by_key(|game| (game.guesses.len(), edge(game)))
    else {
        let message = format!(
            "Your program found all {} secrets, from {} to {}.",
            range.len(),
            range.low,
            range.high
        );
        return Verdict::passed(FINDS, message).showing(exhibits::edge_secrets(evidence));
    };
    let mut verdict = missing(evidence, shortest);
    let untried = range.len() - evidence.games.len();
    if evidence.differing_games.is_some() {
        verdict = Verdict {
            status: Status::Review,
            cause: None,
            hint: None,
            credit: None,
            failed_secrets: Vec::new(),
            ..verdict
        };
        verdict.message +=
            " Its guesses are random, so another run may go differently: a person must decide.";
    } else if untried > 0 {
        verdict.message += &format!(" It hung so often that I left {untried} secrets untried.");
        if evidence.found().count() > 1 {
            verdict = Verdict { status: Status::Review, credit: None, ..verdict };
        }
    } else {
        verdict.exhibits.extend(exhibits::tree(evidence));
    }
    verdict
}

/// Gives the failure for a program that misses secrets. `shortest` is the game to show.
fn missing(evidence: &GuessEvidence, shortest: &GuessGame) -> Verdict {
    let range = evidence.interpretation.range;
    let missed: Vec<i64> = evidence.missed().map(|game| game.secret).collect();
    let model = FittedModel::of(evidence);
    // No answer could be truthful to a program that ignores directions, so a crash may be the
    // result of an untrue answer.
    let counting = Counting::of(evidence).filter(|counting| counting.ignores_directions);
    let fault = ending::fault(FINDS, "", &shortest.transcript).filter(|_| counting.is_none());
    let all_faults =
        evidence.missed().all(|game| ending::fault(FINDS, "", &game.transcript).is_some());
    let cause = match (cause(&missed, range, model.as_ref()), &fault) {
        (cause, Some(fault))
            if all_faults && missed.iter().any(|&s| s != range.low && s != range.high) =>
        {
            fault.cause.as_deref().unwrap_or(cause)
        }
        (cause, _) => cause,
    };
    let what = match &fault {
        Some(fault) => fault.message.replacen("Your program", "it", 1),
        None => what_happened(shortest),
    };
    let message = match (missed.as_slice(), &counting) {
        (_, Some(counting)) => format!(
            "Your program shows {}, whatever I answer. It misses {} of the {} secrets: {}.{}",
            counting.numbers(),
            missed.len(),
            range.len(),
            exhibits::list(&missed),
            if evidence.missed().any(|game| matches!(game.transcript.end, End::Crashed(_))) {
                " In some games it also crashed."
            } else {
                ""
            }
        ),
        ([only], _) => format!("Your program never finds {only}: {what}"),
        _ => format!(
            "Your program misses {} of the {} secrets: {}. With {}, {what}",
            missed.len(),
            range.len(),
            exhibits::list(&missed),
            shortest.secret
        ),
    };
    let verdict = Verdict::failed(FINDS, cause, message)
        .credit(evidence.found().count(), range.len())
        .expected(expected(shortest))
        .at(fault.as_ref().and_then(|fault| fault.place.clone()))
        .showing(exhibits::edge_secrets(evidence));
    let mut verdict = exhibits::shown_by(verdict, shortest);
    let from_model = model.and_then(|model| model.hint_for_misses(&missed, fault.is_some()));
    verdict.hint = hint(evidence, shortest, from_model, fault.and_then(|fault| fault.hint));
    verdict.missing(missed)
}

/// Chooses the cause that describes a set of missed secrets.
fn cause(missed: &[i64], range: SecretRange, model: Option<&FittedModel>) -> &'static str {
    let misses = |secret: i64| missed.contains(&secret);
    let (low, high) = (range.low, range.high);
    let out_of_range =
        misses(low) && (misses(high) || misses(low + 1)) || misses(high) && misses(high - 1);
    match missed {
        [only] if *only == range.low => "low-bound",
        [only] if *only == range.high => "high-bound",
        _ if out_of_range => "wrong-range",
        _ if model.is_some_and(|model| model.blames_rounding_for(missed)) => "rounding",
        _ => "wrong-update",
    }
}

fn what_happened(game: &GuessGame) -> String {
    let last = game.values().last();
    let closing = game.screen(game.closing).question();
    let ends_with_a_question =
        game.guesses.last().is_some_and(|guess| closing.ends_with(&guess.question));
    match (game.search_end, game.announced, last) {
        (_, Some(shown), _) if ends_with_a_question => format!("it shows {shown} and ends."),
        (_, Some(announced), _) => format!("it says that my number is {announced}."),
        (SearchEnd::Repeats, _, Some(last)) => format!("it asks about {last} again and again."),
        (SearchEnd::Diverges, _, Some(last)) => {
            format!("it is at {last} after {} guesses.", game.guesses.len())
        }
        (_, _, Some(last)) => format!("it stops searching after {last}."),
        (_, _, None) => "it makes no guess.".to_owned(),
    }
}

fn expected(game: &GuessGame) -> String {
    match game.remaining {
        SecretRange { low, high } if low < high => {
            format!("a guess from {low} to {high}, the numbers that my answers left")
        }
        _ => format!("a guess of {}, the only number that my answers left", game.secret),
    }
}

/// Gives the hint that the games support best. `shown` is the game that the verdict shows.
fn hint(
    evidence: &GuessEvidence,
    shown: &GuessGame,
    from_model: Option<String>,
    from_fault: Option<String>,
) -> Option<String> {
    const STEP_HINT: &str = "Your program moves its guess by a step that it halves, and rounding shrinks the step to \
        nothing too soon. Keep a lowest and a highest possible number instead, and guess their middle.";
    let skips_a_question = || {
        let mut games = evidence.missed();
        games.find_map(|game| {
            hints::question_is_skipped(&game.transcript, game.guesses.first()?.turn)
        })
    };
    from_model
        .or_else(skips_a_question)
        .or_else(|| hints::result_is_shifted(evidence))
        .or_else(|| Some(Counting::of(evidence)?.hint(evidence.interpretation.range)))
        .or_else(|| halves_a_step(evidence).then(|| possibility(STEP_HINT)))
        .or(from_fault)
        .or_else(|| hints::ruled_out_guess(shown))
}
