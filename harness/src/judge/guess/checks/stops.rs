//! `stops`: does the program end, or offer another round, once it has the secret?

use std::collections::BTreeSet;

use super::{STOPS, exhibits};
use crate::dialogue::{End, Limit, Transcript};
use crate::judge::ending;
use crate::judge::guess::english;
use crate::judge::guess::evidence::Evidence;
use crate::judge::guess::game::{Game, Outcome};
use crate::result::{Status, Verdict};

pub fn stops(evidence: &Evidence) -> Verdict {
    let questions = evidence.questions();
    let faults = evidence
        .found()
        .filter_map(|game| Some((game, after_the_win(game, evidence, &questions)?)));
    let mut faults: Vec<(&Game, Verdict)> = faults.collect();
    // A new round begins with the first guess, so for that one secret it looks like the old round.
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

/// The verdict on one game, unless it ended as it should.
fn after_the_win(
    game: &Game,
    evidence: &Evidence,
    questions: &BTreeSet<String>,
) -> Option<Verdict> {
    let Outcome::Found { closing } = game.outcome else { return None };
    let screen = game.screen(closing);
    let caption = format!("With the secret {}", game.secret);
    let exit = evidence.exits.get(&screen.question());
    if evidence.reading.hangs_when_right {
        return fault(&caption, exit?.as_ref()?);
    }
    // What was taken for a last guess may have been a result, with an offer after it.
    let last = game.guesses.last().filter(|_| game.announced.is_none());
    if last.is_some_and(|guess| !guess.familiar && !questions.contains(&guess.question))
        && !game.transcript.end.used_up_a_resource()
    {
        return None;
    }
    if game.transcript.end != End::Stopped {
        return fault(&caption, &game.transcript);
    }
    let reader = &evidence.reading.reader;
    let guess = reader.read(&screen, evidence.reading.range).filter(|number| reader.knows(number));
    if questions.contains(&screen.question()) && (guess.is_some() || screen.question().len() > 2) {
        let afresh =
            guess.map(|guess| guess.value) == game.values().next() && game.guesses.len() > 1;
        let verdict = if afresh {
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
        return Some(verdict.showing(exhibits::game(game)));
    }
    let trapped = matches!(exit, Some(None)) && !english::offers_another_round(&screen.text);
    let message = "Once it has found my number, your program waits for input, and nothing that I typed ended it. A person should see what it wants.";
    trapped.then(|| Verdict::review(STOPS, message).showing(exhibits::game(game)))
}

fn fault(caption: &str, run: &Transcript) -> Option<Verdict> {
    let mut verdict = ending::fault(STOPS, caption, run)?;
    if run.end == End::Limit(Limit::Silence) {
        verdict.status = Status::Review;
        verdict.message += " If that is only a long closing pause, it costs nothing.";
    }
    Some(verdict)
}
