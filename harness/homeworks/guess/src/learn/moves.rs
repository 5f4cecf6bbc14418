//! Which number is the guess, and which answers move it: a pure reading of the probes.
//!
//! A counter moves the same way whatever is typed, and a bound moves one way only. The guess
//! is the number that one answer sends down and another up.

use std::cmp::Ordering::{self, Greater, Less};

use super::opening::{Opening, Probe, shows_middle, text_before};
use super::{Lab, Wave};
use crate::english;
use crate::range::Range;
use crate::reader::Reader;
use crate::screen::{Number, Screen};

/// The most places that are tried as the place of the guess.
const MOST_READERS: usize = 24;

#[derive(Clone)]
pub struct Moves {
    pub reader: Reader,
    pub lower: Vec<String>,
    pub higher: Vec<String>,
    /// Both answers kept moving the guess their way, round after round.
    pub steady: bool,
}

/// What speaks against an answer, the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Doubts {
    unsteady: bool,
    /// A word typed to a program that reads letters moves the guess several times.
    off_the_quarter: bool,
    length: usize,
    unexplained: bool,
    /// A "yes" that the program fails to recognise falls into the `else` of a direction.
    pointless: bool,
    order: usize,
}

/// The best two answers that move some number in opposite ways.
pub fn pair(opening: &Opening, range: Range) -> Option<Moves> {
    let pairs = readers(opening).into_iter().filter_map(|reader| {
        let (down, up) =
            (best(opening, &reader, Less, range)?, best(opening, &reader, Greater, range)?);
        // A reader that met neither guess in its own spot has only picked what suited it.
        let at_home = |probe: &Probe| {
            probe.rounds[0]
                .get(1)
                .is_some_and(|screen| screen.numbers.iter().any(|n| reader.knows(n)))
        };
        let sound = !std::ptr::eq(down.1, up.1) && (at_home(down.1) || at_home(up.1));
        sound.then(|| ((down.0.max(up.0), down.0.min(up.0)), reader, down.1, up.1))
    });
    let ((doubts, _), found, down, up) = pairs.min_by_key(|(doubts, ..)| *doubts)?;
    let mut reader = Reader::default();
    for (probe, side) in [(down, Less), (up, Greater)] {
        for rounds in &probe.rounds {
            // The last round may be no round, but a result with a pause after it.
            let sure = rounds.iter().take(rounds.len().saturating_sub(1).max(2));
            for (screen, guess) in sure.zip(track(&found, rounds, side, range)) {
                reader.learn(screen, &guess);
            }
        }
    }
    Some(Moves {
        reader,
        lower: down.answer.clone(),
        higher: up.answer.clone(),
        steady: !doubts.unsteady,
    })
}

/// Whether what was typed as the secret steers the guesses, whatever the answers.
pub fn follows_secret(opening: &Opening, moves: &Moves, range: Range) -> bool {
    let first_guess =
        |probe: &Probe| Some(moves.reader.read(probe.rounds[0].first()?, range)?.value);
    let probes = || opening.probes.iter().filter(|probe| probe.answer == moves.lower);
    let goes_up =
        probes().any(|probe| doubts(opening, probe, &moves.reader, Greater, range).is_some());
    let firsts: Vec<_> = probes().map(first_guess).collect();
    goes_up || !opening.erratic && firsts.iter().any(|first| *first != firsts[0])
}

/// For a program that takes no direction: it counts through the range, or guesses at random.
pub fn without_direction(opening: &Opening, lab: &Lab) -> Option<Moves> {
    let range = lab.range;
    let mut probes: Vec<&Probe> = opening.probes.iter().collect();
    probes
        .sort_by_key(|probe| (probe.answer.len(), !says_no(&probe.answer), probe.points.is_none()));
    let readers = readers(opening);
    let cases =
        probes.into_iter().flat_map(|probe| readers.iter().map(move |reader| (probe, reader)));
    let (probe, reader) = cases.into_iter().find(|(probe, reader)| {
        let rounds = &probe.rounds[0];
        let values: Vec<f64> =
            track(reader, rounds, Greater, range).iter().map(|n| n.value).collect();
        let steps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
        if steps.len() < 3 || !values.iter().all(|&value| range.holds(value)) {
            return false;
        }
        if steps.iter().any(|step| *step != steps[0]) {
            return lab.clues.chance && !range.is_halved_by(values[1]) || opening.erratic;
        }
        // Beside a guess that stays at 50, or that jumps about, what counts up is a counter.
        let stray = |(screen, guess): (&Screen, &f64)| {
            screen
                .values()
                .iter()
                .any(|value| value != guess && (10.0..range.high as f64 - 1.0).contains(value))
        };
        let alone = !rounds.iter().zip(&values).skip(1).any(stray);
        let from_an_end =
            values[0] <= range.low as f64 + 1.0 || values[0] >= range.high as f64 - 1.0;
        steps[0] != 0.0 && from_an_end && alone && !shows_middle(&rounds[0], range)
    })?;
    let mut taught = reader.clone();
    let first = &probe.rounds[0][0];
    taught.learn(first, &reader.read(first, range)?);
    Some(Moves {
        reader: taught,
        lower: probe.answer.clone(),
        higher: probe.answer.clone(),
        steady: false,
    })
}

pub fn says_no(answer: &[String]) -> bool {
    answer.last().is_some_and(|word| english::yes_or_no(word) == Some(false))
}

/// For a program in which a direction is broken: the two answers that it plainly offers and
/// tests for. Where one of them works, that one keeps the meaning that it was seen to have.
pub fn as_offered(opening: &Opening, lab: &Lab) -> Option<Moves> {
    let range = lab.range;
    let offered = |probe: &&Probe| {
        probe.wave != Wave::Remote
            && probe.points.is_some()
            && probe.answer.last().is_some_and(|word| lab.clues.tested.contains(word))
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
        None => offers().next().and_then(|probe| Some((probe, probe.points?)))?,
    };
    let stem = |probe: &'_ Probe| probe.answer[..probe.answer.len() - 1].to_vec();
    let other = offers().find(|probe| probe.points != one.points && stem(probe) == stem(one))?;
    let asked = opening.start.len() + one.answer.len();
    let question = Screen::of(one.run.turns.get(asked - 1)?);
    let stated =
        english::stated_side(one.answer.last()?, question.prompt(), &text_before(&one.run, asked));
    if stated.is_none() && doubts(opening, other, &reader, seen, range).is_some() {
        // Both lead the same way, so nothing tells which was meant to.
        return None;
    }
    if working.is_some() {
        let rounds = &one.rounds[0];
        for (screen, guess) in rounds.iter().zip(track(&reader.clone(), rounds, seen, range)) {
            reader.learn(screen, &guess);
        }
    }
    let (down, up) = if stated.unwrap_or(seen) == Less { (one, other) } else { (other, one) };
    let moves =
        Moves { reader, lower: down.answer.clone(), higher: up.answer.clone(), steady: false };
    opening.shows_middle(range).then_some(moves)
}

/// A reader for each place in which a number stood after an answer. Later places come first:
/// of two guesses in one turn, the last is the one that waits for an answer.
fn readers(opening: &Opening) -> Vec<Reader> {
    let mut spots = Vec::new();
    let mut readers = Vec::new();
    let news = |rounds: &&Vec<Screen>| rounds.len() > 1 && rounds[1].values() != rounds[0].values();
    for screen in opening.probes.iter().map(|probe| &probe.rounds[0]).filter(news).map(|r| &r[1]) {
        for number in screen.numbers.iter().rev() {
            if readers.len() < MOST_READERS && !spots.contains(&number.spot) {
                spots.push(number.spot);
                let mut reader = Reader::default();
                reader.learn(screen, number);
                readers.push(reader);
            }
        }
    }
    readers
}

fn best<'a>(
    opening: &'a Opening,
    reader: &Reader,
    side: Ordering,
    range: Range,
) -> Option<(Doubts, &'a Probe)> {
    let rated = opening.probes.iter().enumerate().filter_map(|(order, probe)| {
        Some((Doubts { order, ..doubts(opening, probe, reader, side, range)? }, probe))
    });
    rated.min_by_key(|(doubts, _)| *doubts)
}

/// `None` unless the answer moves the first guess to this side.
fn doubts(
    opening: &Opening,
    probe: &Probe,
    reader: &Reader,
    side: Ordering,
    range: Range,
) -> Option<Doubts> {
    let tracks: Vec<_> =
        probe.rounds.iter().map(|rounds| track(reader, rounds, side, range)).collect();
    let step = |track: &[Number], at: usize| track.get(at + 1)?.value.partial_cmp(&track[at].value);
    // A program may have a wider range of its own, but then no number that we typed is to blame.
    let own_range = opening.start.iter().all(String::is_empty);
    let moves = |track: &&Vec<Number>| {
        let stays = |old: &Number| (old.value, old.spot) == (track[1].value, track[1].spot);
        step(track, 0) == Some(side)
            && (range.holds(track[0].value) || own_range && track[0].value > range.high as f64)
            && (opening.erratic || !probe.rounds[0][0].numbers.iter().any(stays))
    };
    let moving: Vec<_> = tracks.iter().filter(moves).collect();
    let first = moving.first().filter(|_| 2 * moving.len() >= tracks.len())?;
    let turns_back =
        |track: &Vec<Number>| (0..track.len()).any(|at| step(track, at) == Some(side.reverse()));
    let goes_on = tracks.iter().any(|track| step(track, 1) == Some(side));
    let word = probe.answer.last()?;
    Some(Doubts {
        unsteady: !goes_on || tracks.iter().any(turns_back),
        off_the_quarter: !opening.erratic
            && range.is_halved_by(first[0].value)
            && !range.beyond(first[0].value, side).is_halved_by(first[1].value),
        length: probe.answer.len(),
        unexplained: probe.points.is_none() && english::yes_or_no(word).is_none(),
        pointless: probe.points.is_none(),
        order: 0,
    })
}

/// The guesses of a streak, supposing that its answer means this side.
fn track(reader: &Reader, rounds: &[Screen], side: Ordering, mut open: Range) -> Vec<Number> {
    let read = |screen| {
        let guess = reader.read(screen, open)?;
        open = open.beyond(guess.value, side);
        Some(guess)
    };
    rounds.iter().map_while(read).collect()
}
