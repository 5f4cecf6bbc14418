//! Works out from the probes which number is the guess and which answers move it. Nothing here runs
//! the program.
//!
//! A counter moves the same way whatever is typed, and a bound moves in only one direction. The
//! guess is the number that goes down after one answer and up after another.

use std::cmp::Ordering::{self, Greater, Less};

use super::opening::{Opening, Probe, shows_middle, text_before};
use super::{CandidateGroup, ProgramTester};
use crate::english;
use crate::range::SecretRange;
use crate::reader::GuessReader;
use crate::screen::{GuessScreen, ScreenNumber};

/// The maximum number of positions that are tried as the position of the guess.
const MAX_READERS: usize = 24;

/// The answers that move the guess down and up, and how to find the guess on the screen.
#[derive(Clone)]
pub struct Directions {
    pub reader: GuessReader,
    pub lower: Vec<String>,
    pub higher: Vec<String>,
    /// Whether both answers kept moving the guess in their own direction in later rounds.
    pub steady: bool,
}

/// The reasons to doubt that an answer means a direction. The fields are compared in order, so the
/// most important is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Doubts {
    unsteady: bool,
    /// The second guess is not the middle of the remaining range. This happens when a program reads
    /// letters, and one word moves the guess several times.
    does_not_halve: bool,
    length: usize,
    unexplained: bool,
    /// The prompt gives the answer no direction. An unrecognised "yes", for example, may move the
    /// guess only because it reaches an `else`.
    has_no_stated_direction: bool,
    order: usize,
}

/// Finds the best two answers that move some number in opposite directions.
pub fn pair(opening: &Opening, range: SecretRange) -> Option<Directions> {
    let pairs = readers(opening).into_iter().filter_map(|reader| {
        let (down, up) =
            (best(opening, &reader, Less, range)?, best(opening, &reader, Greater, range)?);
        // If neither next guess was at the reader's known position, the reader only picked numbers
        // that happened to fit.
        let at_known_position = |probe: &Probe| {
            probe.rounds[0]
                .get(1)
                .is_some_and(|screen| screen.numbers.iter().any(|n| reader.knows(n)))
        };
        let valid =
            !std::ptr::eq(down.1, up.1) && (at_known_position(down.1) || at_known_position(up.1));
        valid.then(|| ((down.0.max(up.0), down.0.min(up.0)), reader, down.1, up.1))
    });
    let ((doubts, _), found, down, up) = pairs.min_by_key(|(doubts, ..)| *doubts)?;
    let mut reader = GuessReader::default();
    for (probe, side) in [(down, Less), (up, Greater)] {
        for rounds in &probe.rounds {
            // Skip the last round, which may be a result followed by a pause instead of a guess.
            let sure = rounds.iter().take(rounds.len().saturating_sub(1).max(2));
            for (screen, guess) in sure.zip(track(&found, rounds, side, range)) {
                reader.learn(screen, &guess);
            }
        }
    }
    Some(Directions {
        reader,
        lower: down.answer.clone(),
        higher: up.answer.clone(),
        steady: !doubts.unsteady,
    })
}

/// Whether the guesses depend on the secret that was typed in, regardless of the answers.
pub fn follows_secret(opening: &Opening, directions: &Directions, range: SecretRange) -> bool {
    let first_guess =
        |probe: &Probe| Some(directions.reader.read(probe.rounds[0].first()?, range)?.value);
    let probes = || opening.probes.iter().filter(|probe| probe.answer == directions.lower);
    let goes_up =
        probes().any(|probe| doubts(opening, probe, &directions.reader, Greater, range).is_some());
    let firsts: Vec<_> = probes().map(first_guess).collect();
    goes_up || !opening.varies_between_runs && firsts.iter().any(|first| *first != firsts[0])
}

/// Finds the answer for a program that takes no direction, because it counts through the range or
/// guesses at random.
pub fn without_direction(opening: &Opening, tester: &ProgramTester) -> Option<Directions> {
    let range = tester.range;
    let mut probes: Vec<&Probe> = opening.probes.iter().collect();
    probes.sort_by_key(|probe| {
        (probe.answer.len(), !says_no(&probe.answer), probe.stated_direction.is_none())
    });
    let readers = readers(opening);
    let cases =
        probes.into_iter().flat_map(|probe| readers.iter().map(move |reader| (probe, reader)));
    let (probe, reader) = cases.into_iter().find(|(probe, reader)| {
        let rounds = &probe.rounds[0];
        let values: Vec<f64> =
            track(reader, rounds, Greater, range).iter().map(|n| n.value).collect();
        let steps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
        if steps.len() < 3 || !values.iter().all(|&value| range.contains(value)) {
            return false;
        }
        if steps.iter().any(|step| *step != steps[0]) {
            return tester.clues.uses_random && !range.is_halved_by(values[1])
                || opening.varies_between_runs;
        }
        // If another number stays at 50 or jumps around, then the number that counts up is only a
        // counter. A guess that was printed without waiting for its answer is not another number.
        let was_skipped =
            |value: &f64, guess: &f64| (0.0..1.0).contains(&((guess - value) / steps[0]));
        let has_other_number = |(screen, guess): (&GuessScreen, &f64)| {
            screen.values().iter().any(|value| {
                !was_skipped(value, guess) && (10.0..range.high as f64 - 1.0).contains(value)
            })
        };
        let alone = !rounds.iter().zip(&values).skip(1).any(has_other_number);
        let from_an_end =
            values[0] <= range.low as f64 + 1.0 || values[0] >= range.high as f64 - 1.0;
        steps[0] != 0.0 && from_an_end && alone && !shows_middle(&rounds[0], range)
    })?;
    let mut trained = reader.clone();
    let first = &probe.rounds[0][0];
    trained.learn(first, &reader.read(first, range)?);
    Some(Directions {
        reader: trained,
        lower: probe.answer.clone(),
        higher: probe.answer.clone(),
        steady: false,
    })
}

pub fn says_no(answer: &[String]) -> bool {
    answer.last().is_some_and(|word| english::yes_or_no(word) == Some(false))
}

/// For a program in which a direction does not work, finds the two answers that it offers and
/// compares with. If one of them works, it keeps the meaning that was observed.
pub fn as_offered(opening: &Opening, tester: &ProgramTester) -> Option<Directions> {
    let range = tester.range;
    let offered = |probe: &&Probe| {
        probe.group != CandidateGroup::Unlikely
            && probe.stated_direction.is_some()
            && probe.answer.last().is_some_and(|word| tester.clues.tested.contains(word))
    };
    let offers = || opening.probes.iter().filter(offered);
    let mut reader = opening.first_reader(range);
    let works =
        |side| offers().find(|probe| doubts(opening, probe, &reader, side, range).is_some());
    let working = [Less, Greater].into_iter().find_map(|side| Some((works(side)?, side)));
    let (one, seen) = match working {
        Some(working) => working,
        None if opening.probes.iter().any(|probe| says_no(&probe.answer) && offered(&probe)) => {
            return None;
        }
        None => offers().next().and_then(|probe| Some((probe, probe.stated_direction?)))?,
    };
    let prefix = |probe: &'_ Probe| probe.answer[..probe.answer.len() - 1].to_vec();
    let other = offers().find(|probe| {
        probe.stated_direction != one.stated_direction && prefix(probe) == prefix(one)
    })?;
    let asked = opening.start.len() + one.answer.len();
    let question = GuessScreen::of(one.run.turns.get(asked - 1)?);
    let stated =
        english::stated_side(one.answer.last()?, question.prompt(), &text_before(&one.run, asked));
    if stated.is_none() && doubts(opening, other, &reader, seen, range).is_some() {
        // Both answers move the guess the same way, so nothing shows which of them was meant to.
        return None;
    }
    if working.is_some() {
        let rounds = &one.rounds[0];
        for (screen, guess) in rounds.iter().zip(track(&reader.clone(), rounds, seen, range)) {
            reader.learn(screen, &guess);
        }
    }
    let (down, up) = if stated.unwrap_or(seen) == Less { (one, other) } else { (other, one) };
    let directions =
        Directions { reader, lower: down.answer.clone(), higher: up.answer.clone(), steady: false };
    opening.shows_middle(range).then_some(directions)
}

/// Returns a reader for each position at which a number appeared after an answer. Later positions
/// come first, because if a turn has two guesses, the last one is waiting for the answer.
fn readers(opening: &Opening) -> Vec<GuessReader> {
    let mut positions = Vec::new();
    let mut readers = Vec::new();
    let numbers_changed =
        |rounds: &&Vec<GuessScreen>| rounds.len() > 1 && rounds[1].values() != rounds[0].values();
    for screen in
        opening.probes.iter().map(|probe| &probe.rounds[0]).filter(numbers_changed).map(|r| &r[1])
    {
        for number in screen.numbers.iter().rev() {
            if readers.len() < MAX_READERS && !positions.contains(&number.position) {
                positions.push(number.position);
                let mut reader = GuessReader::default();
                reader.learn(screen, number);
                readers.push(reader);
            }
        }
    }
    readers
}

fn best<'a>(
    opening: &'a Opening,
    reader: &GuessReader,
    side: Ordering,
    range: SecretRange,
) -> Option<(Doubts, &'a Probe)> {
    let rated = opening.probes.iter().enumerate().filter_map(|(order, probe)| {
        Some((Doubts { order, ..doubts(opening, probe, reader, side, range)? }, probe))
    });
    rated.min_by_key(|(doubts, _)| *doubts)
}

/// Rates the probe's answer as meaning `side`. It returns `None` unless the answer moves the first
/// guess that way.
fn doubts(
    opening: &Opening,
    probe: &Probe,
    reader: &GuessReader,
    side: Ordering,
    range: SecretRange,
) -> Option<Doubts> {
    let tracks: Vec<_> =
        probe.rounds.iter().map(|rounds| track(reader, rounds, side, range)).collect();
    let step =
        |track: &[ScreenNumber], at: usize| track.get(at + 1)?.value.partial_cmp(&track[at].value);
    // A first guess above the range is accepted only if nothing was typed that could have caused
    // it. The program then has a wider range of its own.
    let own_range = opening.start.iter().all(String::is_empty);
    let directions = |track: &&Vec<ScreenNumber>| {
        let stays =
            |old: &ScreenNumber| (old.value, old.position) == (track[1].value, track[1].position);
        step(track, 0) == Some(side)
            && (range.contains(track[0].value) || own_range && track[0].value > range.high as f64)
            && (opening.varies_between_runs || !probe.rounds[0][0].numbers.iter().any(stays))
    };
    let moving: Vec<_> = tracks.iter().filter(directions).collect();
    let first = moving.first().filter(|_| 2 * moving.len() >= tracks.len())?;
    let turns_back = |track: &Vec<ScreenNumber>| {
        (0..track.len()).any(|at| step(track, at) == Some(side.reverse()))
    };
    let goes_on = tracks.iter().any(|track| step(track, 1) == Some(side));
    let word = probe.answer.last()?;
    Some(Doubts {
        unsteady: !goes_on || tracks.iter().any(turns_back),
        does_not_halve: !opening.varies_between_runs
            && range.is_halved_by(first[0].value)
            && !range.narrowed(first[0].value, side).is_halved_by(first[1].value),
        length: probe.answer.len(),
        unexplained: probe.stated_direction.is_none() && english::yes_or_no(word).is_none(),
        has_no_stated_direction: probe.stated_direction.is_none(),
        order: 0,
    })
}

/// Returns the guesses in consecutive rounds, assuming that the repeated answer means `side`.
fn track(
    reader: &GuessReader,
    rounds: &[GuessScreen],
    side: Ordering,
    mut remaining: SecretRange,
) -> Vec<ScreenNumber> {
    let read = |screen| {
        let guess = reader.read(screen, remaining)?;
        remaining = remaining.narrowed(guess.value, side);
        Some(guess)
    };
    rounds.iter().map_while(read).collect()
}
