//! The check `finds`: the program finds every secret. If it does not, this module explains why.

use viva_assignment::checker::ending;
use viva_model::result::{Status, Verdict};

use super::search_model::{Rounding, SearchMethod, SearchModel};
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
    let model = SearchModel::fit(evidence);
    let fault = ending::fault(FINDS, "", &shortest.transcript);
    let all_faults =
        evidence.missed().all(|game| ending::fault(FINDS, "", &game.transcript).is_some());
    let cause = match (cause(&missed, range, model), &fault) {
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
    let message = match missed.as_slice() {
        [only] => format!("Your program never finds {only}: {what}"),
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
    verdict.hint = model
        .and_then(|model| explain(&model, &missed, range))
        .or(fault.and_then(|fault| fault.hint));
    verdict.hint = verdict.hint.or_else(|| ruled_out_guess_hint(shortest, range));
    verdict.missing(missed)
}

/// Chooses the cause that describes a set of missed secrets.
fn cause(missed: &[i64], range: SecretRange, model: Option<SearchModel>) -> &'static str {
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
    match (game.search_end, game.announced, last) {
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

/// Gives a hint about the bound or the rounding that makes the program miss these secrets.
fn explain(model: &SearchModel, missed: &[i64], range: SecretRange) -> Option<String> {
    let SearchMethod::Bounds { low, high, past_low, past_high } = model.method else {
        let hint = "Your program seems to move its guess by a step that it halves, and rounding shrinks the step to \
                    nothing too soon. Keep a lowest and a highest possible number instead, and guess their middle.";
        return Some(hint.to_owned());
    };
    if missed.iter().all(|&secret| model.finds(secret)) {
        let hint = "Your guesses are on their way to the secret, but the loop ends too soon. Check its condition \
                    (`<` or `<=`?) and any limit on the number of guesses.";
        return Some(hint.to_owned());
    }
    let rounds = match model.rounding {
        Rounding::Down => "rounds down",
        Rounding::Up => "rounds up",
        Rounding::ToEven => "rounds to the even number",
    };
    let mut reasons = Vec::new();
    for (name, starts, end, past, sign) in
        [("lower", low, range.low, past_low, '+'), ("upper", high, range.high, past_high, '-')]
    {
        let outside = if sign == '+' { starts > end } else { starts < end };
        let repeats_guess =
            model.rounding != if sign == '+' { Rounding::Up } else { Rounding::Down };
        if outside {
            reasons
                .push(format!("Your {name} bound seems to start at {starts}. Start it at {end}."));
        }
        match past {
            ..=0 if repeats_guess && (!outside || missed.len() > 1) && model.tie.is_none() => reasons.push(format!(
                "Your {name} bound seems to keep the guess that was just ruled out, and the middle of two neighbours \
                 {rounds}, so that guess comes back. Set the bound to `guess {sign} 1`."
            )),
            2.. => reasons.push(format!("Your {name} bound seems to jump over a number. Set it to `guess {sign} 1`.")),
            _ => {}
        }
    }
    if reasons.is_empty() && model.blames_rounding_for(missed) {
        reasons.push(format!("The middle of two neighbours {rounds}, so the same question comes back. Round it the other way."));
    }
    (!reasons.is_empty()).then(|| reasons.join(" "))
}

/// Gives a hint about the first guess that earlier answers had already ruled out.
fn ruled_out_guess_hint(game: &GuessGame, mut remaining: SecretRange) -> Option<String> {
    for (at, guess) in game.guesses.iter().enumerate() {
        if at > 0 && !remaining.contains(guess.value) {
            return Some(format!(
                "The guess {} came when only {} was still possible. Check how each answer changes your bounds, and \
                 that each new guess is the middle of both.",
                guess.value,
                exhibits::list(&remaining.secrets().collect::<Vec<_>>())
            ));
        }
        remaining = remaining.narrowed(guess.value, guess.side);
    }
    None
}
