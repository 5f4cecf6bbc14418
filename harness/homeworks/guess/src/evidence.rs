//! Playing: every secret, and then the further dialogues that a fair verdict needs.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use viva_model::dialogue::{End, Transcript};

use super::announcement;
use super::game::{Game, Honest, Outcome, Reading};
use super::learn::{Lab, Wave, candidates, wait_for_next_second};
use super::runs::{Batch, waits_at, waste};

/// How many kinds of prompt outside the game are looked into.
const MOST_STRANGE_PROMPTS: usize = 4;

/// What happened, with no points in it.
pub struct Evidence {
    pub reading: Reading,
    /// By secret. A secret is left out if so many games hung that it was not tried.
    pub games: Vec<Game>,
    /// The secrets of which it is unclear whether they were named.
    pub unclear: Vec<i64>,
    /// Two games in which the same answers brought different guesses.
    pub discord: Option<[Game; 2]>,
    /// Such games differ only when the secrets that were typed in differ.
    pub follows_secret: bool,
    /// A game that went better when the program's words were not taken at face value.
    pub misread: Option<Game>,
    /// For each prompt that came after a win, the way out of it, if there is one.
    pub exits: HashMap<String, Option<Transcript>>,
}

impl Evidence {
    pub fn found(&self) -> impl Iterator<Item = &Game> + Clone {
        self.games.iter().filter(|game| game.found())
    }

    pub fn missed(&self) -> impl Iterator<Item = &Game> + Clone {
        self.games.iter().filter(|game| !game.found())
    }

    /// The prompts that belong to the game: those after which a game that was won went on.
    pub fn questions(&self) -> BTreeSet<String> {
        let mut questions = BTreeSet::new();
        for game in self.found().filter(|game| game.guesses.len() > 1).step_by(4) {
            let last = game.guesses.last().map_or(0, |guess| guess.turn);
            questions.extend((game.guesses[0].turn..last).map(|turn| game.screen(turn).question()));
        }
        let familiar =
            self.games.iter().flat_map(|game| &game.guesses).filter(|guess| guess.familiar);
        questions.extend(familiar.map(|guess| guess.question.clone()));
        questions
    }

    /// Whether the guesses are random, and a good share of them went against the answer before.
    pub fn ignores_answers(&self) -> bool {
        let steps = self.games.iter().flat_map(|game| game.guesses.windows(2));
        let against = steps.clone().filter(|pair| {
            pair[1].value.partial_cmp(&pair[0].value) == Some(pair[0].side.reverse())
        });
        self.discord.is_some() && 4 * against.count() > steps.count()
    }

    fn is_clean(&self) -> bool {
        self.found().count() == self.reading.range.len() && self.discord.is_none()
    }
}

/// Plays by the first reading, and by the others only as long as points would be lost.
pub fn gather(lab: &mut Lab, readings: Vec<Reading>) -> Result<Evidence> {
    let mut readings = readings.into_iter();
    let mut best = run_cases(lab, readings.next().expect("learning gives a reading"))?;
    for reading in readings {
        if best.is_clean() || best.games.iter().any(|game| waste(&game.transcript) > 0) {
            break;
        }
        let other = run_cases(lab, reading)?;
        let gain =
            other.games.iter().zip(&best.games).find(|(new, old)| new.found() && !old.found());
        let merit = |evidence: &Evidence| (evidence.found().count(), evidence.discord.is_none());
        // A broken search may well find a few more secrets when its bounds are mirrored.
        let same_opening = other.reading.dialect.start == best.reading.dialect.start;
        if best.reading.by_wording {
            // Plain words bind the player, so another reading can only raise a doubt.
            best.misread =
                gain.filter(|_| other.is_clean()).map(|(new, _)| new.clone()).or(best.misread);
        } else if merit(&other) > merit(&best) && (same_opening || other.missed().count() <= 2) {
            best = other;
        }
    }
    look_for_chance(lab, &mut best)?;
    if best.discord.is_none() && best.misread.is_none() {
        best.misread = try_detours(lab, &best)?;
    }
    best.exits = find_exits(lab, &best)?;
    Ok(best)
}

fn games(batch: Batch<Honest>) -> Vec<Game> {
    batch.into_iter().flatten().map(|(player, run)| player.finish(run)).collect()
}

fn run_cases(lab: &mut Lab, reading: Reading) -> Result<Evidence> {
    let mut secrets: Vec<i64> = reading.range.secrets().collect();
    let player = |&secret: &i64| Honest::new(&reading, secret);
    let batch = lab.runs.play(&secrets, player)?;
    // A batch that was cut short by hangs may hold the way to the same hang for other secrets.
    let mut cut = batch.iter().map(Option::is_none);
    secrets.retain(|_| cut.next() == Some(true));
    let mut played = games(batch);
    played.extend(games(lab.runs.recall_each(&secrets, player)));
    played.sort_by_key(|game| game.secret);
    let unclear = announcement::settle(&mut played, &reading);
    let discord = discord(&played);
    Ok(Evidence {
        reading,
        games: played,
        unclear,
        discord,
        follows_secret: false,
        misread: None,
        exits: HashMap::new(),
    })
}

/// The two games that part soonest, though they were given the same answers.
fn discord<'a>(games: impl IntoIterator<Item = &'a Game>) -> Option<[Game; 2]> {
    // Games are sorted by their answers, so those that share the most stand side by side.
    let answers =
        |game: &Game| game.guesses.iter().map(|guess| guess.side).collect::<Vec<Ordering>>();
    let mut sorted: Vec<_> = games.into_iter().map(|game| (answers(game), game)).collect();
    sorted.sort_by(|one, other| one.0.cmp(&other.0));
    let parting = |one: &Game, other: &Game| {
        for (at, (a, b)) in one.guesses.iter().zip(&other.guesses).enumerate() {
            if a.value != b.value {
                return Some(at);
            }
            if a.side != b.side {
                break;
            }
        }
        None
    };
    let pairs = sorted.windows(2).map(|pair| (pair[0].1, pair[1].1));
    let parted = pairs.filter_map(|(one, other)| Some((parting(one, other)?, one, other)));
    parted.min_by_key(|(at, ..)| *at).map(|(_, one, other)| [one.clone(), other.clone()])
}

/// Plays some games again: at once, and in later seconds if the program reads the clock.
fn look_for_chance(lab: &mut Lab, evidence: &mut Evidence) -> Result<()> {
    let Evidence { reading, games: first, .. } = &*evidence;
    let quick = first.iter().filter(|game| waste(&game.transcript) == 0);
    let sample: Vec<&Game> = quick.step_by(first.len().div_ceil(4).max(1)).collect();
    let told = reading.dialect.tells_secret();
    if evidence.discord.is_some() && !told {
        return Ok(());
    }
    // One later second would miss a seed that happens to give the same first guess.
    let seconds = usize::from(lab.clues.clock) * if lab.clues.chance { 3 } else { 1 };
    let again = seconds.max(usize::from(told && evidence.discord.is_some()));
    for _ in 0..again {
        if lab.clues.clock {
            wait_for_next_second();
        }
        let later = games(lab.runs.play_afresh(&sample, |game| Honest::new(reading, game.secret))?);
        if let Some(found) =
            sample.iter().zip(&later).find_map(|(&one, other)| discord([one, other]))
        {
            evidence.discord = Some(found);
            return Ok(());
        }
    }
    evidence.follows_secret = evidence.discord.is_some() && !lab.clues.chance;
    Ok(())
}

/// A game that was lost at a strange prompt may have wanted another reply there. Gives a game
/// that such a reply rescues.
fn try_detours(lab: &mut Lab, evidence: &Evidence) -> Result<Option<Game>> {
    let mut known = evidence.questions();
    let mut cases = Vec::new();
    let mut prompts = 0;
    for game in evidence.missed().filter(|game| waste(&game.transcript) == 0) {
        let mut turns = (evidence.reading.dialect.start.len()..)
            .take_while(|&turn| waits_at(&game.transcript, turn));
        if prompts < MOST_STRANGE_PROMPTS
            && let Some(turn) = turns.find(|&turn| !known.contains(&game.screen(turn).question()))
        {
            known.insert(game.screen(turn).question());
            prompts += 1;
            cases.extend(replies_at(game, turn, lab).into_iter().map(|reply| (game, turn, reply)));
        }
    }
    let player = |(game, turn, reply): &(&Game, usize, String)| {
        Honest::new(&evidence.reading, game.secret).with_detour(*turn, reply)
    };
    let mut detours = games(lab.runs.play(&cases, player)?);
    let rescued = |game: &Game| {
        let alone = |turn| game.screen(turn).values() == [game.secret as f64];
        game.found() && game.guesses.last().is_some_and(|guess| guess.familiar || alone(guess.turn))
            || game.outcome == Outcome::Left && alone(usize::MAX)
    };
    detours.retain(rescued);
    Ok(detours.into_iter().next())
}

/// What a person might type at a prompt outside the game.
fn replies_at(game: &Game, turn: usize, lab: &Lab) -> Vec<String> {
    let offered = candidates(Wave::Offered, &game.screen(turn).text, "", &lab.clues);
    let mut replies = ["n", "", "no", "y"].map(str::to_owned).to_vec();
    replies.extend(offered.into_iter().filter(|word| !["n", "no", "y"].contains(&word.as_str())));
    replies
}

/// Looks for a way out of each prompt that follows a win.
fn find_exits(lab: &mut Lab, evidence: &Evidence) -> Result<HashMap<String, Option<Transcript>>> {
    let mut exits = HashMap::new();
    let hangs = evidence.reading.hangs_when_right;
    for game in evidence.found().take(if hangs { 1 } else { usize::MAX }) {
        let prompt = game.screen(game.closing).question();
        let new = !exits.contains_key(&prompt);
        let waits = game.transcript.end == End::Stopped && (hangs || !game.went_past_the_end());
        if waits && new && exits.len() < MOST_STRANGE_PROMPTS {
            exits.insert(prompt, find_exit(lab, &evidence.reading, game)?);
        }
    }
    Ok(exits)
}

fn find_exit(lab: &mut Lab, reading: &Reading, game: &Game) -> Result<Option<Transcript>> {
    let mut replies = replies_at(game, game.closing, lab);
    replies.extend(["N", "0", "2", "q", "quit", "exit"].map(str::to_owned));
    replies.extend(lab.clues.tested.iter().take(10).cloned());
    let (likely, others) = replies.split_at(1);
    for replies in [likely, others] {
        // A last question may be followed by an offer, and that by a pause.
        let farewell = |reply: &String| [reply, "n", ""].map(str::to_owned).to_vec();
        let player =
            |reply: &String| Honest::new(reading, game.secret).with_farewell(farewell(reply));
        let ends = games(lab.runs.play(replies, player)?).into_iter().map(|game| game.transcript);
        let exit = ends
            .into_iter()
            .find(|run| reading.hangs_when_right || matches!(run.end, End::Exited(_)));
        if exit.is_some() {
            return Ok(exit);
        }
    }
    Ok(None)
}
