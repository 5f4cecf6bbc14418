//! The check `stops`: the program ends, or offers another round, once it has found the secret.

use std::collections::BTreeSet;

use viva_assignment::checker::ending;
use viva_model::dialogue::{End, Limit, Transcript};
use viva_model::result::{Status, Verdict};

use super::{STOPS, exhibits};
use crate::dialect::Dialect;
use crate::english;
use crate::evidence::GuessEvidence;
use crate::game::GuessGame;
use crate::screen::GuessScreen;

pub fn stops(evidence: &GuessEvidence) -> Verdict {
    let questions = evidence.questions();
    let faults = evidence
        .found()
        .filter_map(|game| Some((game, after_the_win(game, evidence, &questions)?)));
    let mut faults: Vec<(&GuessGame, Verdict)> = faults.collect();
    // A new round begins with the first guess. If that guess is the secret, a new round looks like
    // a repeated question, so that game is ignored.
    if faults.iter().any(|(_, verdict)| verdict.status == Status::Review) {
        faults.retain(|(game, _)| game.guesses.len() > 1);
    }
    let secrets: Vec<i64> = faults.iter().map(|(game, _)| game.secret).collect();
    let worst =
        faults.into_iter().min_by_key(|(game, verdict)| (verdict.status, game.guesses.len()));
    match worst {
        Some((_, verdict))
            if verdict.status == Status::Failed && secrets.len() < evidence.found().count() =>
        {
            verdict.missing(secrets)
        }
        Some((_, verdict)) => verdict,
        None => Verdict::passed(STOPS, "The game was over each time that the secret was found."),
    }
}

/// Returns the verdict on one game, or `None` if it ended correctly.
fn after_the_win(
    game: &GuessGame,
    evidence: &GuessEvidence,
    questions: &BTreeSet<String>,
) -> Option<Verdict> {
    let screen = game.screen(game.closing);
    let caption = format!("With the secret {}", game.secret);
    let exit = evidence.exits.get(&screen.question());
    if evidence.interpretation.hangs_when_right {
        return fault(&caption, exit?.as_ref()?);
    }
    if game.went_past_the_end() {
        return None;
    }
    if game.transcript.end != End::Stopped {
        return fault(&caption, &game.transcript);
    }
    let reader = &evidence.interpretation.reader;
    let guess =
        reader.read(&screen, evidence.interpretation.range).filter(|number| reader.knows(number));
    if questions.contains(&screen.question())
        && (guess.is_some() || asks_for_direction(&screen, &evidence.interpretation.dialect))
    {
        let starts_again =
            guess.map(|guess| guess.value) == game.values().next() && game.guesses.len() > 1;
        let verdict = if starts_again {
            Verdict::review(
                STOPS,
                "Once it has found my number, your program starts a new game without asking. A person must decide whether that is an offer of another round.",
            )
        } else {
            Verdict::failed(
                STOPS,
                "keeps-asking",
                format!("Your program went on asking after it had found {}.", game.secret),
            )
            .expected("the end of the program, or an offer of another round")
            .hint("Leave the loop as soon as the answer says that the guess is right.")
        };
        return Some(exhibits::shown_by(verdict, game));
    }
    let cannot_exit = matches!(exit, Some(None)) && !english::offers_another_round(&screen.text);
    let message = "Once it has found my number, your program waits for input, and nothing that I typed ended it. A person should see what it wants.";
    cannot_exit.then(|| Verdict::review(STOPS, message).showing(exhibits::game(game)))
}

/// Whether the prompt clearly asks for higher or lower. A general prompt such as "Your choice:"
/// could also belong to an offer of another round.
fn asks_for_direction(screen: &GuessScreen, dialect: &Dialect) -> bool {
    let prompt = screen.prompt().to_lowercase();
    let shown = |answer: &Vec<String>| {
        answer.last().is_some_and(|word| {
            let general = english::yes_or_no(word).is_some() || word.parse::<i64>().is_ok();
            !general && viva_reading::words::contains_word(&prompt, &word.to_lowercase())
        })
    };
    let named = english::speaks_of_size(&prompt)
        || [&dialect.lower, &dialect.higher].into_iter().all(shown);
    named && !english::offers_another_round(&screen.text)
}

fn fault(caption: &str, run: &Transcript) -> Option<Verdict> {
    let mut verdict = ending::fault(STOPS, caption, run)?;
    if run.end == End::Limit(Limit::Silence) {
        verdict.status = Status::Review;
        verdict.message += " If that is only a long closing pause, it costs nothing.";
    }
    Some(verdict)
}
