//! Finds the answer that means "right", or finds that the program only compares.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::BTreeSet;

use anyhow::Result;
use viva_model::dialogue::{End, Transcript};

use super::candidates::{nonsense_like, presented_like};
use super::directions::Directions;
use super::opening::{Opening, candidates_at, text_before};
use super::{CandidateGroup, ProgramTester};
use crate::dialect::{Dialect, fill, tells_secret};
use crate::english;
use crate::game::SearchEnd;
use crate::interpretation::Interpretation;
use crate::player::HonestPlayer;
use crate::runs::{hang_cost, waits_at};
use crate::screen::{GuessScreen, ScreenNumber, template};

/// How a program reacted to a candidate for "right".
struct RightAnswerTrial {
    answer: Vec<String>,
    /// Whether the search ended.
    ends: bool,
    /// Whether the program reacted differently than it does to nonsense.
    differs_from_nonsense: bool,
    /// Whether the English text says that this answer means "right".
    stated: bool,
    offered: bool,
    hangs: bool,
}

/// A guess at which to try candidates, and the replies that lead there.
struct TrialPoint<'a> {
    directions: &'a Directions,
    replies_before: Vec<String>,
    guess: f64,
    /// A run of `replies_before`, followed by the answer "higher".
    run: Transcript,
}

/// Finds the answer for "right" and returns the complete interpretations. There are none if no
/// answer can mean "right".
pub fn interpretations(
    opening: &Opening,
    directions: &Directions,
    tester: &mut ProgramTester,
) -> Result<Vec<Interpretation>> {
    let (range, uses_random) = (tester.range, tester.clues.uses_random);
    let interpretation = |right: &[String]| {
        let (start, lower, higher) =
            (opening.start.clone(), directions.lower.clone(), directions.higher.clone());
        Interpretation::new(
            Dialect { start, lower, higher, right: right.to_vec() },
            directions.reader.clone(),
            range,
            uses_random,
        )
    };
    let saying = |trial: &RightAnswerTrial| {
        vec![Interpretation { hangs_when_right: trial.hangs, ..interpretation(&trial.answer) }]
    };
    let mut trials = Vec::new();
    for (group, depth) in [
        (CandidateGroup::Offered, 0),
        (CandidateGroup::Likely, 0),
        (CandidateGroup::Offered, 1),
        (CandidateGroup::Unlikely, 0),
    ] {
        let Some(point) = TrialPoint::reach(opening, directions, depth, tester)? else { continue };
        if tells_secret(&opening.start) && point.stops_by_itself(opening) {
            return Ok(vec![interpretation(&[])]);
        }
        trials.extend(point.try_group(group, tester)?);
        let first = |fits: fn(&RightAnswerTrial) -> bool| trials.iter().find(|trial| fits(trial));
        // If a "right" is offered and recognised but does not end the game, that is a bug in the
        // program. It must not be replaced by a word that ends the program only because it is
        // invalid.
        let recognised = first(|t| t.offered && t.stated && t.differs_from_nonsense);
        let unstated = first(|t| t.ends && t.differs_from_nonsense && t.offered)
            .filter(|_| recognised.is_none());
        if let Some(trial) = first(|t| t.ends && t.stated && t.differs_from_nonsense).or(unstated) {
            return Ok(saying(trial));
        }
        let ties = [interpretation(&directions.lower), interpretation(&directions.higher)];
        if group == CandidateGroup::Offered && depth == 0 && directions.lower != directions.higher {
            let mut interpretations = comparisons(ties, directions, opening, tester)?;
            if let Some(likeliest) = interpretations.first() {
                // An ordinary search whose bounds cross may also name a guess that it skipped, so
                // an answer that ends the game stays a candidate. If it does so only as nonsense
                // would, a word from the opening does not, and nor does a number beside yes and no.
                let is_no_answer = |word: &String| {
                    opening.start.contains(word)
                        || likeliest.dialect.is_yes_or_no() && word.parse::<i64>().is_ok()
                };
                let is_accident = |t: &RightAnswerTrial| {
                    !t.differs_from_nonsense && !t.stated && t.answer.iter().all(is_no_answer)
                };
                let third = trials.iter().find(|t| t.ends && !is_accident(t));
                let third = third.filter(|_| !likeliest.by_wording);
                interpretations.extend(third.map(saying).unwrap_or_default());
                return Ok(interpretations);
            }
        }
        let best = match recognised {
            // Another spelling of this answer may still end the game.
            Some(_) if group == CandidateGroup::Offered => None,
            _ => recognised
                .or(first(|t| t.ends && t.stated))
                .or(first(|t| t.ends && t.differs_from_nonsense)),
        };
        if let Some(trial) = best {
            return Ok(saying(trial));
        }
        if tester.has_hung_too_often() {
            break;
        }
    }
    // The program may treat anything other than a direction as "right", or its "right" may fail
    // to end the game.
    let first = |fits: fn(&RightAnswerTrial) -> bool| {
        trials.iter().find(|trial| trial.offered && fits(trial))
    };
    let trial = first(|t| t.stated && t.differs_from_nonsense)
        .or(first(|t| t.ends))
        .or(first(|t| t.stated))
        .or(first(|t| t.differs_from_nonsense));
    let ties = [interpretation(&directions.lower), interpretation(&directions.higher)];
    let compares = || ties.into_iter().filter(|tie| tie.dialect.is_binary()).collect();
    Ok(trial.map_or_else(compares, saying))
}

/// Returns the interpretations in which the program only compares, and names the secret at the end.
/// If its question is unambiguous English, the first interpretation follows the wording.
fn comparisons(
    ties: [Interpretation; 2],
    directions: &Directions,
    opening: &Opening,
    tester: &mut ProgramTester,
) -> Result<Vec<Interpretation>> {
    let screen = opening.screen();
    let question =
        directions.reader.read(&screen, tester.range).map_or("", |guess| screen.line_of(&guess));
    let is_yes_or_no =
        |answer: &[String]| matches!(answer, [word] if english::yes_or_no(word).is_some());
    let stated = english::yes_when(question).filter(|sides| {
        sides[0] != Equal && is_yes_or_no(&directions.lower) && is_yes_or_no(&directions.higher)
    });
    // Use the program's own guesses as secrets. A search that excludes each guess never names them.
    let probes = opening
        .probes
        .iter()
        .filter(|p| p.answer == directions.lower || p.answer == directions.higher);
    let screens = probes.flat_map(|probe| probe.rounds[0].iter().take(2));
    let guesses = screens.filter_map(|screen| directions.reader.read(screen, tester.range));
    let secrets = Vec::from_iter(BTreeSet::from_iter(guesses.map(|guess| guess.value as i64)));
    let mut interpretations = Vec::new();
    if let Some(sides) = stated {
        let tie = if sides.contains(&Equal) { sides[0] } else { sides[0].reverse() };
        interpretations
            .push(Interpretation { by_wording: true, ..ties[usize::from(tie == Greater)].clone() });
    }
    for tie in &ties {
        let names_it = |(player, run): (HonestPlayer, Transcript)| {
            let game = player.finish(run);
            let new = |number: &ScreenNumber| {
                !directions.reader.rules_out(number) && !directions.reader.knows(number)
            };
            // A question that repeats its guess in a second sentence does not name a result.
            let last = game.screen(usize::MAX).numbers;
            game.found()
                || game.search_end != SearchEnd::Repeats
                    && last.iter().any(|number| number.value == game.secret as f64 && new(number))
        };
        let mut games =
            tester.runs.play(&secrets, |&secret| HonestPlayer::new(tie, secret))?.into_iter();
        if !interpretations.is_empty()
            || tie.dialect.is_yes_or_no()
            || games.all(|game| game.is_some_and(names_it))
        {
            interpretations.push(tie.clone());
            let denials = [Less, Greater].map(|side| Some(tie.dialect.answer(side).to_vec()));
            interpretations.extend(denials.map(|denial| Interpretation { denial, ..tie.clone() }));
        }
    }
    Ok(interpretations)
}

impl<'a> TrialPoint<'a> {
    /// Leads the program to its first guess, or to its second if `depth` is 1. Some programs read
    /// their first answer with separate code.
    fn reach(
        opening: &Opening,
        directions: &'a Directions,
        depth: usize,
        tester: &mut ProgramTester,
    ) -> Result<Option<Self>> {
        let range = tester.range;
        let probe = opening.probes.iter().rfind(|probe| probe.answer == directions.higher);
        let screen = probe.and_then(|probe| probe.rounds[0].get(depth));
        let Some(guess) = screen.and_then(|screen| directions.reader.read(screen, range)) else {
            return Ok(None);
        };
        let mut replies_before = fill(&opening.start, range, guess.value as i64);
        replies_before
            .extend(directions.higher.iter().take(depth * directions.higher.len()).cloned());
        let run =
            tester.runs.type_one([replies_before.clone(), directions.higher.clone()].concat())?;
        Ok(Some(TrialPoint { directions, replies_before, guess: guess.value, run }))
    }

    /// Whether a program that was told the secret notices by itself that its guess is right.
    fn stops_by_itself(&self, opening: &Opening) -> bool {
        let turn = self.replies_before.len();
        !waits_at(&self.run, turn)
            || english::offers_another_round(GuessScreen::of(&self.run.turns[turn]).prompt())
                && !english::offers_another_round(opening.screen().prompt())
    }

    /// Tries a group of candidates at each question of a round.
    fn try_group(
        &self,
        group: CandidateGroup,
        tester: &mut ProgramTester,
    ) -> Result<Vec<RightAnswerTrial>> {
        let directions = [&self.directions.lower, &self.directions.higher];
        let mut prefixes: Vec<&[String]> = directions
            .iter()
            .flat_map(|answer| (0..answer.len()).map(|length| &answer[..length]))
            .collect();
        prefixes.sort_unstable();
        prefixes.dedup();
        let mut trials = Vec::new();
        for prefix in prefixes {
            let replies_before = [&self.replies_before, prefix].concat();
            let run = tester.runs.type_one(replies_before.clone())?;
            let text = text_before(&run, replies_before.len() + 1);
            let mut words = candidates_at(&run, replies_before.len(), group, tester);
            // A program that reads numbers may end, crash or loop forever on a letter.
            let is_number = |word: &String| word.parse::<i64>().is_ok();
            let numeric =
                directions.iter().filter_map(|answer| answer.get(prefix.len())).all(is_number);
            words.retain(|word| !numeric || is_number(word) || tester.clues.tested.contains(word));
            words.retain(|word| {
                let taken = |answer: &&Vec<String>| {
                    answer.starts_with(prefix)
                        && answer.get(prefix.len()).is_some_and(|w| w.eq_ignore_ascii_case(word))
                };
                !directions.iter().any(taken) && !english::means_quit(word, &text)
            });
            // If an `else` handles the right guess, the source does not contain its answer.
            let is_likely = |word: &String| {
                tester.clues.tested.contains(word) || english::means_right(word, &text)
            };
            if let [Some(lower), Some(higher)] = directions.map(|answer| answer.get(prefix.len()))
                && group == CandidateGroup::Offered
                && !words.iter().any(is_likely)
            {
                let mut similar = presented_like([lower, higher], &text);
                similar.retain(|word| {
                    !numeric && !words.contains(word) && !english::means_quit(word, &text)
                });
                words.extend(similar.into_iter().take(3));
            }
            if words.is_empty() {
                continue;
            }

            let nonsense = nonsense_like(numeric);
            words.extend((!tester.has_hung_too_often()).then(|| nonsense.to_owned()));
            let script = |word: &String| {
                [&replies_before[..], std::slice::from_ref(word), &self.directions.higher].concat()
            };
            let runs = tester.runs.type_each(&words.iter().map(script).collect::<Vec<_>>())?;
            let played: Vec<_> =
                words.into_iter().zip(runs).filter_map(|(word, run)| Some((word, run?))).collect();
            let to_nonsense = played.iter().find(|(word, _)| word == nonsense);
            let to_nonsense = to_nonsense.map(|(_, run)| run);
            // A program that reads words ignores an empty line and keeps waiting.
            let skipped = |run: &Transcript| {
                waits_at(run, replies_before.len() + 1)
                    && run.turns[replies_before.len() + 1].output.trim().is_empty()
            };
            for (word, run) in &played {
                if word == nonsense || word.is_empty() && skipped(run) {
                    continue;
                }
                trials.push(RightAnswerTrial {
                    answer: [prefix, std::slice::from_ref(word)].concat(),
                    ends: self.ends(run, replies_before.len() + 1, tester),
                    differs_from_nonsense: to_nonsense
                        .is_none_or(|other| differ([run, other], replies_before.len() + 1, word)),
                    stated: english::means_right(word, &text),
                    offered: group == CandidateGroup::Offered,
                    hangs: run.turns.len() == replies_before.len() + 2 && hang_cost(run) > 0,
                });
            }
        }
        Ok(trials)
    }

    /// Whether the game was over at this turn: the program did not repeat a question of the game,
    /// and "higher" did not lead to another guess.
    fn ends(&self, run: &Transcript, turn: usize, tester: &ProgramTester) -> bool {
        if !waits_at(run, turn) {
            return matches!(run.end, End::Exited(_));
        }
        let (reader, after) = (&self.directions.reader, GuessScreen::of(&run.turns[turn]));
        let asked = self
            .run
            .turns
            .iter()
            .skip(self.replies_before.len())
            .map(|turn| GuessScreen::of(turn).question());
        let asks_again = asked.into_iter().any(|question| {
            // A prompt without a newline may appear twice on one line.
            question == after.question()
                || question.len() > 8 && after.question().ends_with(&question)
        });
        let next =
            reader.read(&GuessScreen::of(run.last()), tester.range).filter(|n| reader.knows(n));
        let goes_on = next.is_some_and(|next| next.value != self.guess);
        !asks_again && (!goes_on || english::offers_another_round(&after.question()))
    }
}

/// Whether the program reacted differently to a word and to nonsense, apart from echoing them.
fn differ(runs: [&Transcript; 2], turn: usize, word: &str) -> bool {
    let word = word.to_lowercase();
    let [one, other] = runs.map(|run| {
        let said = template(&run.turns.get(turn).map(GuessScreen::of).unwrap_or_default().text);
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
