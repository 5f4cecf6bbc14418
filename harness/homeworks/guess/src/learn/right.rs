//! The answer that says "right", or the finding that the program only compares.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::BTreeSet;

use anyhow::Result;
use viva_model::dialogue::{End, Transcript};

use super::moves::Moves;
use super::opening::{Opening, candidates_at, text_before};
use super::{Lab, Wave};
use crate::dialect::{Dialect, fill, tells_secret};
use crate::english;
use crate::game::{Honest, Reading};
use crate::runs::{waits_at, waste};
use crate::screen::{Number, Screen, shape};

/// What a program did with a candidate for "right".
struct Trial {
    answer: Vec<String>,
    /// The search went no further.
    ends: bool,
    /// The program told it from nonsense.
    known: bool,
    /// Its English says "right".
    worded: bool,
    offered: bool,
    hangs: bool,
}

/// A guess at which to try candidates, and the replies that lead there.
struct Stage<'a> {
    moves: &'a Moves,
    lead: Vec<String>,
    guess: f64,
    /// The lead, and then the answer "higher".
    run: Transcript,
}

/// The readings that complete the moves. There is none if no answer can be taken for "right".
pub fn readings(opening: &Opening, moves: &Moves, lab: &mut Lab) -> Result<Vec<Reading>> {
    let (range, chance) = (lab.range, lab.clues.chance);
    let reading = |right: &[String]| {
        let (start, lower, higher) =
            (opening.start.clone(), moves.lower.clone(), moves.higher.clone());
        Reading::new(
            Dialect { start, lower, higher, right: right.to_vec() },
            moves.reader.clone(),
            range,
            chance,
        )
    };
    let saying =
        |trial: &Trial| vec![Reading { hangs_when_right: trial.hangs, ..reading(&trial.answer) }];
    let mut trials = Vec::new();
    for (wave, depth) in
        [(Wave::Offered, 0), (Wave::Likely, 0), (Wave::Offered, 1), (Wave::Remote, 0)]
    {
        let Some(stage) = Stage::reach(opening, moves, depth, lab)? else { continue };
        if tells_secret(&opening.start) && stage.stops_by_itself(opening) {
            return Ok(vec![reading(&[])]);
        }
        trials.extend(stage.try_wave(wave, lab)?);
        let first = |fits: fn(&Trial) -> bool| trials.iter().find(|trial| fits(trial));
        // A "right" that is offered and understood but ends nothing is the program's bug. It must
        // not give way to some word that ends the program by being unreadable.
        let heeded = first(|t| t.offered && t.worded && t.known);
        let unworded = first(|t| t.ends && t.known && t.offered).filter(|_| heeded.is_none());
        if let Some(trial) = first(|t| t.ends && t.worded && t.known).or(unworded) {
            return Ok(saying(trial));
        }
        let ties = [reading(&moves.lower), reading(&moves.higher)];
        if wave == Wave::Offered && depth == 0 && moves.lower != moves.higher {
            let mut readings = comparisons(ties, moves, opening, lab)?;
            if let Some(likeliest) = readings.first() {
                // An ordinary search whose bounds cross may name a skipped guess as well.
                // The opening's word, though, ends the game only as any nonsense would.
                let stale = |t: &Trial| {
                    !t.known && !t.worded && t.answer.iter().all(|it| opening.start.contains(it))
                };
                let third = trials.iter().find(|t| t.ends && !stale(t));
                let third = third.filter(|_| !likeliest.by_wording);
                readings.extend(third.map(saying).unwrap_or_default());
                return Ok(readings);
            }
        }
        let best = match heeded {
            // Another spelling of it may yet end the game.
            Some(_) if wave == Wave::Offered => None,
            _ => heeded.or(first(|t| t.ends && t.worded)).or(first(|t| t.ends && t.known)),
        };
        if let Some(trial) = best {
            return Ok(saying(trial));
        }
        if lab.is_spent() {
            break;
        }
    }
    // Anything that is no direction may count as "right"; or "right" may fail to end the game.
    let first = |fits: fn(&Trial) -> bool| trials.iter().find(|trial| trial.offered && fits(trial));
    let trial = first(|t| t.worded && t.known)
        .or(first(|t| t.ends))
        .or(first(|t| t.worded))
        .or(first(|t| t.known));
    let ties = [reading(&moves.lower), reading(&moves.higher)];
    let compares = || ties.into_iter().filter(|tie| tie.dialect.is_binary()).collect();
    Ok(trial.map_or_else(compares, saying))
}

/// The readings in which the program compares, and names the secret at the end. If its question
/// is plain English, the first reading follows it.
fn comparisons(
    ties: [Reading; 2],
    moves: &Moves,
    opening: &Opening,
    lab: &mut Lab,
) -> Result<Vec<Reading>> {
    let screen = opening.screen();
    let question = moves.reader.read(&screen, lab.range).map_or("", |guess| screen.line_of(&guess));
    let is_yes_or_no =
        |answer: &[String]| matches!(answer, [word] if english::yes_or_no(word).is_some());
    let worded = english::yes_when(question).filter(|sides| {
        sides[0] != Equal && is_yes_or_no(&moves.lower) && is_yes_or_no(&moves.higher)
    });
    // A search that skips each guess never comes back to name it.
    let probes =
        opening.probes.iter().filter(|p| p.answer == moves.lower || p.answer == moves.higher);
    let screens = probes.flat_map(|probe| probe.rounds[0].iter().take(2));
    let guesses = screens.filter_map(|screen| moves.reader.read(screen, lab.range));
    let secrets = Vec::from_iter(BTreeSet::from_iter(guesses.map(|guess| guess.value as i64)));
    let mut readings = Vec::new();
    if let Some(sides) = worded {
        let tie = if sides.contains(&Equal) { sides[0] } else { sides[0].reverse() };
        readings.push(Reading { by_wording: true, ..ties[usize::from(tie == Greater)].clone() });
    }
    for tie in &ties {
        let names_it = |(player, run): (Honest, Transcript)| {
            let game = player.finish(run);
            let new =
                |number: &Number| !moves.reader.rules_out(number) && !moves.reader.knows(number);
            let last = game.screen(usize::MAX).numbers;
            game.found()
                || last.iter().any(|number| number.value == game.secret as f64 && new(number))
        };
        let mut games = lab.runs.play(&secrets, |&secret| Honest::new(tie, secret))?.into_iter();
        if !readings.is_empty()
            || tie.dialect.is_yes_or_no()
            || games.all(|game| game.is_some_and(names_it))
        {
            readings.push(tie.clone());
            let denials = [Less, Greater].map(|side| Some(tie.dialect.answer(side).to_vec()));
            readings.extend(denials.map(|denial| Reading { denial, ..tie.clone() }));
        }
    }
    Ok(readings)
}

impl<'a> Stage<'a> {
    /// The first guess or, for a program that reads its first answer in a place of its own, the second.
    fn reach(
        opening: &Opening,
        moves: &'a Moves,
        depth: usize,
        lab: &mut Lab,
    ) -> Result<Option<Self>> {
        let range = lab.range;
        let probe = opening.probes.iter().rfind(|probe| probe.answer == moves.higher);
        let screen = probe.and_then(|probe| probe.rounds[0].get(depth));
        let Some(guess) = screen.and_then(|screen| moves.reader.read(screen, range)) else {
            return Ok(None);
        };
        let mut lead = fill(&opening.start, range, guess.value as i64);
        lead.extend(moves.higher.iter().take(depth * moves.higher.len()).cloned());
        let run = lab.runs.type_one([lead.clone(), moves.higher.clone()].concat())?;
        Ok(Some(Stage { moves, lead, guess: guess.value, run }))
    }

    /// Whether the program, which was told the secret, saw for itself that it had it.
    fn stops_by_itself(&self, opening: &Opening) -> bool {
        let turn = self.lead.len();
        !waits_at(&self.run, turn)
            || english::offers_another_round(Screen::of(&self.run.turns[turn]).prompt())
                && !english::offers_another_round(opening.screen().prompt())
    }

    /// Tries a wave at each question of a round.
    fn try_wave(&self, wave: Wave, lab: &mut Lab) -> Result<Vec<Trial>> {
        let directions = [&self.moves.lower, &self.moves.higher];
        let mut stems: Vec<&[String]> = directions
            .iter()
            .flat_map(|answer| (0..answer.len()).map(|length| &answer[..length]))
            .collect();
        stems.sort_unstable();
        stems.dedup();
        let mut trials = Vec::new();
        for stem in stems {
            let lead = [&self.lead, stem].concat();
            let run = lab.runs.type_one(lead.clone())?;
            let text = text_before(&run, lead.len() + 1);
            let mut words = candidates_at(&run, lead.len(), wave, lab);
            // A program that reads numbers may end, crash or spin for good on a letter.
            let is_number = |word: &String| word.parse::<i64>().is_ok();
            let numeric =
                directions.iter().filter_map(|answer| answer.get(stem.len())).all(is_number);
            words.retain(|word| !numeric || is_number(word) || lab.clues.tested.contains(word));
            words.retain(|word| {
                let taken = |answer: &&Vec<String>| {
                    answer.starts_with(stem)
                        && answer.get(stem.len()).is_some_and(|w| w.eq_ignore_ascii_case(word))
                };
                !directions.iter().any(taken) && !english::means_quit(word, &text)
            });
            if words.is_empty() {
                continue;
            }

            let nonsense = if numeric { "8" } else { "z" };
            words.extend((!lab.is_spent()).then(|| nonsense.to_owned()));
            let script = |word: &String| {
                [&lead[..], std::slice::from_ref(word), &self.moves.higher].concat()
            };
            let runs = lab.runs.type_each(&words.iter().map(script).collect::<Vec<_>>())?;
            let played: Vec<_> =
                words.into_iter().zip(runs).filter_map(|(word, run)| Some((word, run?))).collect();
            let to_nonsense = played.iter().find(|(word, _)| word == nonsense);
            let to_nonsense = to_nonsense.map(|(_, run)| run);
            // A program that reads words skips a bare Enter, and goes on waiting.
            let skipped = |run: &Transcript| {
                waits_at(run, lead.len() + 1) && run.turns[lead.len() + 1].output.trim().is_empty()
            };
            for (word, run) in &played {
                if word == nonsense || word.is_empty() && skipped(run) {
                    continue;
                }
                trials.push(Trial {
                    answer: [stem, std::slice::from_ref(word)].concat(),
                    ends: self.ends(run, lead.len() + 1, lab),
                    known: to_nonsense
                        .is_none_or(|other| differ([run, other], lead.len() + 1, word)),
                    worded: english::means_right(word, &text),
                    offered: wave == Wave::Offered,
                    hangs: run.turns.len() == lead.len() + 2 && waste(run) > 0,
                });
            }
        }
        Ok(trials)
    }

    /// Whether the game was over at this turn: no question of the game came, and "higher" then
    /// brought no next guess.
    fn ends(&self, run: &Transcript, turn: usize, lab: &Lab) -> bool {
        if !waits_at(run, turn) {
            return matches!(run.end, End::Exited(_));
        }
        let (reader, after) = (&self.moves.reader, Screen::of(&run.turns[turn]));
        let asked =
            self.run.turns.iter().skip(self.lead.len()).map(|turn| Screen::of(turn).question());
        let asks_again = asked.into_iter().any(|question| {
            // A prompt without a newline may come twice on one line.
            question == after.question()
                || question.len() > 8 && after.question().ends_with(&question)
        });
        let next = reader.read(&Screen::of(run.last()), lab.range).filter(|n| reader.knows(n));
        let goes_on = next.is_some_and(|next| next.value != self.guess);
        !asks_again && (!goes_on || english::offers_another_round(&after.question()))
    }
}

/// Whether a word and nonsense brought different turns, other than by being quoted in them.
fn differ(runs: [&Transcript; 2], turn: usize, word: &str) -> bool {
    let word = word.to_lowercase();
    let [one, other] = runs.map(|run| {
        let said = shape(&run.turns.get(turn).map(Screen::of).unwrap_or_default().text);
        let rest =
            said.split(' ').filter(|piece| piece.chars().count() > 1 && !word.contains(piece));
        (
            rest.collect::<String>(),
            waits_at(run, turn),
            matches!(run.end, End::Exited(_)) && !waits_at(run, turn),
        )
    });
    one != other
}
