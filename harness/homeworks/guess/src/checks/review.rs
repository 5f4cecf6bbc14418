//! The verdicts for a program that viva cannot be sure to have understood.

use std::cmp::Ordering::{Greater, Less};

use viva_assignment::checker::ending;
use viva_model::dialogue::{End, Transcript};
use viva_model::result::{Exhibit, Status, Verdict};

use super::{ALL, FINDS, Rules, exhibits};
use crate::dialect::{Dialect, keys};
use crate::evidence::Evidence;
use crate::game::Game;
use crate::learn::Stuck;
use crate::{english, pin};

pub const FLUSH: &str = "Text that is printed without a newline stays hidden until it is flushed, \
    so a person would not see your prompt in time. Flush the output before you read (in Rust, \
    `io::stdout().flush()`), or end the prompt with a newline.";
const FOLLOWS_SECRET: &str = "Your program asks for the secret, and its guesses follow that \
    number and not my answers. A person must decide whether it searches at all.";

pub fn pending(id: &str) -> Verdict {
    let verdict = Verdict::review(id, format!("This waits for the same person as `{FINDS}`."));
    Verdict { blocked_by: Some(FINDS.to_owned()), ..verdict }
}

/// The verdict of `finds`, and the other checks waiting for it or blocked by it.
pub fn all_pending(finds: Verdict) -> Vec<Verdict> {
    let failed = finds.status == Status::Failed;
    let rest =
        ALL[1..].iter().map(|id| if failed { Verdict::blocked(id, FINDS) } else { pending(id) });
    std::iter::once(finds).chain(rest).collect()
}

pub fn without_dialect(stuck: &Stuck, rules: &Rules) -> Vec<Verdict> {
    let review = |cause, message: &str, run| {
        Verdict::review(FINDS, message).because(cause).dialogue("What I saw", run)
    };
    let example = |lower: &[String], higher: &[String]| Dialect {
        start: Vec::new(),
        lower: lower.to_vec(),
        higher: higher.to_vec(),
        right: vec!["correct".to_owned()],
    };
    all_pending(match stuck {
        Stuck::Fault(run) => fault(run),
        Stuck::EndsEarly(run) => Verdict::failed(FINDS, "ends-early", "Your program ended without waiting for any answer.")
            .expected("a guess, and then a wait for the player's answer")
            .hint("Check that the code which plays the game is called, and that it reads from the keyboard.")
            .dialogue("What I saw", run),
        Stuck::WrongGame { run, certain } => {
            let status = if *certain { Status::Failed } else { Status::Review };
            let message = "This is the wrong game: your program holds the secret and has the player guess it.";
            Verdict::new(FINDS, status, message)
                .because("wrong-game")
                .expected("a program that guesses the player's number")
                .dialogue("I guessed its number", run)
        }
        Stuck::FollowsSecret(run) => review("follows-secret", FOLLOWS_SECRET, run),
        Stuck::Unflushed(run) => {
            let message = "Your program waits for an answer before its guess is on the screen. A flush seems to be missing.";
            review("unflushed", message, run).hint(FLUSH)
        }
        Stuck::NoRight { moves: [lower, higher], run } => {
            let message = format!(
                "Your program guesses lower after {} and higher after {}, but I found no way to tell it that a guess is right.",
                keys(lower),
                keys(higher)
            );
            with_escape(review("unknown-dialect", &message, run), &example(lower, higher), rules)
        }
        Stuck::NoMoves(run) => {
            let message = "I could not work out how to talk to your program: of all that I typed, no two answers \
                           made it guess lower and higher. A person should try it.";
            let dialect = example(&["lower".to_owned()], &["higher".to_owned()]);
            with_escape(review("unknown-dialect", message, run), &dialect, rules)
        }
    })
}

/// A fault is the student's, unless it comes from something that this machine lacks.
fn fault(run: &Transcript) -> Verdict {
    const LACKS: [&str; 6] = [
        "ModuleNotFound",
        "ImportError",
        "Cannot find module",
        "Headless",
        "TclError",
        "raw_input",
    ];
    let mut verdict = ending::fault(FINDS, "What I saw", run).expect("the run has a fault");
    if matches!(&run.end, End::Crashed(crash) if LACKS.iter().any(|sign| crash.summary.contains(sign)))
    {
        verdict.status = Status::Review;
        verdict.message +=
            " It needs something that this machine lacks, so a person should try it.";
    }
    verdict
}

fn with_escape(verdict: Verdict, dialect: &Dialect, rules: &Rules) -> Verdict {
    let instructions = pin::instructions(dialect, rules.student).into_iter();
    instructions
        .fold(verdict, |verdict, (caption, text)| verdict.showing(Exhibit::Text { caption, text }))
}

/// The verdict of `finds`, if all the checks rest on a reading that a person must confirm.
pub fn doubt(evidence: &Evidence, rules: &Rules) -> Option<Verdict> {
    let dialect = &evidence.reading.dialect;
    if let (true, Some([one, other])) = (evidence.follows_secret, &evidence.discord) {
        let verdict = Verdict::review(FINDS, FOLLOWS_SECRET).because("follows-secret");
        return Some(verdict.showing(exhibits::game(one)).showing(exhibits::game(other)));
    }
    if rules.trusted || evidence.ignores_answers() {
        return None;
    }
    if let Some(verdict) = contradiction(evidence) {
        let [_, (_, text)] = pin::instructions(dialect, rules.student);
        let caption = "To accept the program as it behaves, the instructor adds this to assignment.toml \
                       (or, with `lower` and `higher` exchanged, to hold it to its words)";
        return Some(verdict.showing(Exhibit::Text { caption: caption.to_owned(), text }));
    }
    let two_answers =
        (dialect.is_yes_or_no() || dialect.is_binary()) && evidence.found().count() > 2;
    let guessed_tie = dialect.tie().is_some() && !evidence.reading.by_wording && !two_answers;
    if let Some(game) = evidence.missed().nth(evidence.games.len() / 10).filter(|_| guessed_tie) {
        let message = "Your program misses many secrets, but I am not sure what it wants to be told when my number is the one in its question. A person should play it.";
        let verdict = Verdict::review(FINDS, message).because("unknown-dialect");
        return Some(with_escape(verdict.showing(exhibits::game(game)), dialect, rules));
    }
    if let Some(game) = evidence.missed().find(|game| hides_a_search(game, evidence)) {
        let message = "I am not sure which of the numbers that your program prints is its guess. A person should play it.";
        return Some(
            Verdict::review(FINDS, message)
                .because("unknown-dialect")
                .showing(exhibits::game(game)),
        );
    }
    let rescued = evidence.misread.as_ref()?;
    let lost = evidence.games.iter().find(|game| game.secret == rescued.secret)?;
    let message = format!(
        "Your program misses {} when I answer its questions as I understand them, and finds it when I answer \
         another way. A person must decide which answers are the honest ones.",
        lost.secret
    );
    let verdict =
        Verdict::review(FINDS, message).because("unknown-dialect").showing(exhibits::game(lost));
    Some(with_escape(
        verdict.dialogue("With the other answers", &rescued.transcript),
        dialect,
        rules,
    ))
}

/// Whether numbers that were not taken for guesses halve the range, round after round.
fn hides_a_search(game: &Game, evidence: &Evidence) -> bool {
    let mut open = evidence.reading.range;
    let overlooked = game.guesses.iter().take(3).map_while(|guess| {
        let halves =
            game.screen(guess.turn).values().into_iter().find(|&value| open.is_halved_by(value))?;
        let missed_it = !open.is_halved_by(guess.value);
        open = open.beyond(halves, guess.side);
        Some(missed_it)
    });
    let overlooked: Vec<bool> = overlooked.collect();
    overlooked.len() == 3 && overlooked.contains(&true)
}

/// Whether the program's English plainly says the opposite of what its answers do.
fn contradiction(evidence: &Evidence) -> Option<Verdict> {
    let dialect = &evidence.reading.dialect;
    let claims = [Less, Greater]
        .into_iter()
        .filter(|_| dialect.lower != dialect.higher)
        .filter_map(|side| {
            let game = evidence
                .games
                .iter()
                .find(|game| game.guesses.first().is_some_and(|guess| guess.side == side))?;
            let answer = dialect.answer(side);
            // The line that tells the directions apart, which a pause may follow.
            let at =
                (0..answer.len()).find(|&at| dialect.lower.get(at) != dialect.higher.get(at))?;
            let turn = game.guesses[0].turn + at;
            let text: String = (0..=turn).rev().map(|turn| game.screen(turn).text + "\n").collect();
            let screen = game.screen(turn);
            let question =
                screen.text.lines().rfind(|line| line.contains('?')).unwrap_or(screen.prompt());
            let stated = english::stated_side(&answer[at], question, &text)?;
            Some((stated == side, side, game, game.guesses[0].turn + answer.len()))
        });
    let claims: Vec<_> = claims.collect();
    let (_, side, game, turn) =
        claims.first().filter(|_| claims.iter().all(|(agrees, ..)| !agrees))?;
    let (said, does) = if *side == Less { ("higher", "lower") } else { ("lower", "higher") };
    let message = format!(
        "Your program says that {} means my number is {said} than its guess, but it then guesses {does}. Either its \
         two directions are swapped, or I misread its words.",
        keys(dialect.answer(*side))
    );
    let verdict = Verdict::review(FINDS, message).because("contradiction");
    let verdict =
        verdict.hint("Play one game yourself, and answer exactly as your instructions say.");
    Some(
        verdict
            .dialogue("What it says, and what it does", &exhibits::up_to(&game.transcript, *turn)),
    )
}
