//! The verdicts for a program that viva may not have understood.

use std::cmp::Ordering::{Greater, Less};

use viva_assignment::checker::ending;
use viva_model::dialogue::{End, Transcript};
use viva_model::result::{Exhibit, Status, Verdict};

use super::{ALL, CheckSettings, FINDS, exhibits, hints};
use crate::dialect::{Dialect, describe_lines};
use crate::evidence::GuessEvidence;
use crate::game::GuessGame;
use crate::learn::LearningFailure;
use crate::{english, written_dialect};

pub const FLUSH: &str = "A prompt is not flushed. Text without a newline stays hidden until it is, so a \
    person would not see it in time. Flush the output before you read (in Rust, \
    `io::stdout().flush()`), or end the prompt with a newline.";
const FOLLOWS_SECRET: &str = "Your program asks for the secret, and its guesses follow that \
    number and not my answers. A person must decide whether it searches at all.";

pub fn pending(id: &str) -> Verdict {
    let verdict = Verdict::review(id, format!("This waits for the same person as `{FINDS}`."));
    Verdict { blocked_by: Some(FINDS.to_owned()), ..verdict }
}

/// Returns the verdict of `finds`, followed by the other checks. They are blocked if it failed, and
/// otherwise need review too.
pub fn all_pending(finds: Verdict) -> Vec<Verdict> {
    let failed = finds.status == Status::Failed;
    let rest =
        ALL[1..].iter().map(|id| if failed { Verdict::blocked(id, FINDS) } else { pending(id) });
    std::iter::once(finds).chain(rest).collect()
}

/// Gives the verdicts for a program whose dialect could not be learned.
pub fn without_dialect(failure: &LearningFailure, settings: &CheckSettings) -> Vec<Verdict> {
    let review = |cause, message: &str, run| {
        Verdict::review(FINDS, message).because(cause).dialogue("What I saw", run)
    };
    let example = |lower: &[String], higher: &[String]| Dialect {
        start: Vec::new(),
        lower: lower.to_vec(),
        higher: higher.to_vec(),
        right: vec!["correct".to_owned()],
    };
    all_pending(match failure {
        LearningFailure::CrashOrLimit(run) => fault(run),
        LearningFailure::EndsEarly(run) => Verdict::failed(FINDS, "ends-early", "Your program ended without waiting for any answer.")
            .expected("a guess, and then a wait for the player's answer")
            .hint("Check that the code which plays the game is called, and that it reads from the keyboard.")
            .dialogue("What I saw", run),
        LearningFailure::WrongGame { run, certain } => {
            let (status, message) = if *certain {
                (Status::Failed, "This is the wrong game: your program picks the secret and has the player guess it.")
            } else {
                (Status::Review, "Your program picks a secret and has the player guess it. It may also be able to guess \
                                  the player's number, but I did not get that far. A person should try it.")
            };
            Verdict::new(FINDS, status, message)
                .because("wrong-game")
                .expected("a program that guesses the player's number")
                .dialogue("I guessed its number", run)
        }
        LearningFailure::BothGames(run) => {
            let message = "Your program seems to play both games: first the player guesses its number, and then it starts \
                           to guess the player's. I cannot test the second game behind the first, so a person should play it.";
            review("both-games", message, run)
        }
        LearningFailure::PlaysAlone(run) => {
            let message = "Your program asks for the secret, and then reaches it without asking me about any guess. It must \
                           learn the number from the answers alone, so a person must decide what it earns.";
            review("follows-secret", message, run)
        }
        LearningFailure::FollowsSecret(run) => review("follows-secret", FOLLOWS_SECRET, run),
        LearningFailure::Unflushed(run) => {
            let message = "Your program waits for an answer before its guess is on the screen.";
            review("unflushed", message, run).possibly(FLUSH)
        }
        LearningFailure::NoRight { directions: [lower, higher], run } => {
            let message = format!(
                "Your program guesses lower after {} and higher after {}, but I found no way to tell it that a guess is right.",
                describe_lines(lower),
                describe_lines(higher)
            );
            with_dialect_instructions(review("unknown-dialect", &message, run), &example(lower, higher), settings)
        }
        LearningFailure::NoDirections(run) => {
            let message = "I could not work out how to talk to your program: of all that I typed, no two answers \
                           made it guess lower and higher. A person should try it.";
            let dialect = example(&["lower".to_owned()], &["higher".to_owned()]);
            let hint = (0..run.turns.len()).find_map(|turn| hints::question_is_skipped(run, turn));
            with_dialect_instructions(Verdict { hint, ..review("unknown-dialect", message, run) }, &dialect, settings)
        }
    })
}

/// Reports a crash or an exceeded limit. It needs review if the cause may be a library or a display
/// that this machine lacks.
fn fault(run: &Transcript) -> Verdict {
    const MISSING_DEPENDENCY_SIGNS: [&str; 6] = [
        "ModuleNotFound",
        "ImportError",
        "Cannot find module",
        "Headless",
        "TclError",
        "raw_input",
    ];
    let mut verdict = ending::fault(FINDS, "What I saw", run).expect("the run has a fault");
    if matches!(&run.end, End::Crashed(crash) if MISSING_DEPENDENCY_SIGNS.iter().any(|sign| crash.summary.contains(sign)))
    {
        verdict.status = Status::Review;
        verdict.message +=
            " It needs something that this machine lacks, so a person should try it.";
    }
    verdict
}

/// Adds the instructions for writing a dialect down.
fn with_dialect_instructions(
    verdict: Verdict,
    dialect: &Dialect,
    settings: &CheckSettings,
) -> Verdict {
    let instructions = written_dialect::instructions(dialect, settings.student).into_iter();
    instructions
        .fold(verdict, |verdict, (caption, text)| verdict.showing(Exhibit::Text { caption, text }))
}

/// Returns the verdict of `finds` if all the checks depend on an interpretation that a person must
/// confirm.
pub fn needs_review(evidence: &GuessEvidence, settings: &CheckSettings) -> Option<Verdict> {
    let dialect = &evidence.interpretation.dialect;
    if let (true, Some([one, other])) = (evidence.follows_secret, &evidence.differing_games) {
        let verdict = Verdict::review(FINDS, FOLLOWS_SECRET).because("follows-secret");
        return Some(verdict.showing(exhibits::game(one)).showing(exhibits::game(other)));
    }
    if settings.trusted || evidence.ignores_answers() {
        return None;
    }
    if let Some(run) = &evidence.stopped_at_secret {
        let message = "Your program asks for the secret, and stops when its guess equals that number, although I did not \
                       say that the guess was right. It must learn the number from the answers alone, so a person must \
                       decide what it earns.";
        return Some(
            Verdict::review(FINDS, message).because("follows-secret").dialogue("What I saw", run),
        );
    }
    if let Some(verdict) = hidden_answers(evidence, settings) {
        return Some(verdict);
    }
    if let Some(verdict) = contradiction(evidence) {
        let [_, (_, text)] = written_dialect::instructions(dialect, settings.student);
        let caption = "To accept the program as it behaves, the instructor adds this to assignment.toml \
                       (or, with `lower` and `higher` exchanged, to grade it by what its prompts say)";
        return Some(verdict.showing(Exhibit::Text { caption: caption.to_owned(), text }));
    }
    let two_answers =
        (dialect.is_yes_or_no() || dialect.is_binary()) && evidence.found().count() > 2;
    let guessed_tie =
        dialect.tie().is_some() && !evidence.interpretation.by_wording && !two_answers;
    if let Some(game) = evidence.missed().nth(evidence.games.len() / 10).filter(|_| guessed_tie) {
        let message = "Your program misses many secrets, but I am not sure what it wants to be told when my number is the one in its question. A person should play it.";
        let verdict = Verdict::review(FINDS, message).because("unknown-dialect");
        return Some(with_dialect_instructions(
            verdict.showing(exhibits::game(game)),
            dialect,
            settings,
        ));
    }
    if let Some(game) = evidence.missed().find(|game| guess_may_be_misread(game, evidence)) {
        let message = "I am not sure which of the numbers that your program prints is its guess. A person should play it.";
        let hint = hints::question_is_skipped(&game.transcript, game.guesses[0].turn);
        let verdict = Verdict::review(FINDS, message).because("unknown-dialect");
        return Some(Verdict { hint, ..verdict.showing(exhibits::game(game)) });
    }
    let found_otherwise = evidence.better_game.as_ref()?;
    let lost = evidence.games.iter().find(|game| game.secret == found_otherwise.secret)?;
    let message = format!(
        "Your program misses {} when I answer its questions as I understand them, and finds it when I answer \
         another way. A person must decide which answers are the honest ones.",
        lost.secret
    );
    let verdict =
        Verdict::review(FINDS, message).because("unknown-dialect").showing(exhibits::game(lost));
    Some(with_dialect_instructions(
        verdict.dialogue("With the other answers", &found_otherwise.transcript),
        dialect,
        settings,
    ))
}

/// Says which answers the program never names.
pub fn never_told(evidence: &GuessEvidence) -> String {
    let mut words: Vec<String> = evidence.untold.words.chunks(1).map(describe_lines).collect();
    let last = words.pop().unwrap_or_default();
    let others = if words.is_empty() { String::new() } else { words.join(", ") + " or " };
    format!("I did not see your program tell the player to type {others}{last}.")
}

/// Gives a verdict if the games depend on an answer that a player would not think of.
fn hidden_answers(evidence: &GuessEvidence, settings: &CheckSettings) -> Option<Verdict> {
    let (dialect, untold) = (&evidence.interpretation.dialect, &evidence.untold);
    let uses_one = |game: &&GuessGame| {
        game.transcript.typed().any(|typed| untold.words.iter().any(|word| word == typed))
    };
    let game = evidence.games.iter().filter(uses_one).min_by_key(|game| game.guesses.len());
    let game = game.filter(|_| untold.hidden)?;
    let message = format!(
        "{} {} A person should check whether a player who follows its instructions can finish the game.",
        dialect.sentence(),
        never_told(evidence)
    );
    let verdict = Verdict::review(FINDS, message)
        .because("hidden-answer")
        .hint("Tell the player every answer that your program needs, and accept the answers that you name.")
        .showing(exhibits::game(game));
    let [_, (_, text)] = written_dialect::instructions(dialect, settings.student);
    let caption = "To accept these answers, the instructor adds this to assignment.toml".to_owned();
    Some(verdict.showing(Exhibit::Text { caption, text }))
}

/// Whether numbers that were not read as guesses halve the range in three consecutive rounds. If
/// so, the wrong number was probably read as the guess.
fn guess_may_be_misread(game: &GuessGame, evidence: &GuessEvidence) -> bool {
    let mut remaining = evidence.interpretation.range;
    let overlooked = game.guesses.iter().take(3).map_while(|guess| {
        let halves = game
            .screen(guess.turn)
            .values()
            .into_iter()
            .find(|&value| remaining.is_halved_by(value))?;
        let missed_it = !remaining.is_halved_by(guess.value);
        remaining = remaining.narrowed(halves, guess.side);
        Some(missed_it)
    });
    let overlooked: Vec<bool> = overlooked.collect();
    overlooked.len() == 3 && overlooked.contains(&true)
}

/// Gives a verdict if the program's English prompts clearly say the opposite of what its answers
/// do.
fn contradiction(evidence: &GuessEvidence) -> Option<Verdict> {
    let dialect = &evidence.interpretation.dialect;
    let claims = [Less, Greater]
        .into_iter()
        .filter(|_| dialect.lower != dialect.higher)
        .filter_map(|side| {
            let game = evidence
                .games
                .iter()
                .find(|game| game.guesses.first().is_some_and(|guess| guess.side == side))?;
            let answer = dialect.answer(side);
            // Find the first line in which the two answers differ. A pause may follow it.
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
        describe_lines(dialect.answer(*side))
    );
    let verdict = Verdict::review(FINDS, message).because("contradiction");
    let verdict =
        verdict.hint("Play one game yourself, and answer exactly as your instructions say.");
    Some(
        verdict
            .dialogue("What it says, and what it does", &exhibits::up_to(&game.transcript, *turn)),
    )
}
