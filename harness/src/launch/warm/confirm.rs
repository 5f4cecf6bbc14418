//! Holds some warm dialogues again in new processes, with the same replies, and compares.

use std::sync::Mutex;

use anyhow::Result;

use crate::dialogue::{End, Player, Program, Reply, Setup, Transcript};
use crate::launch::Runner;
use crate::launch::meter::Patience;

/// How many dialogues are held again, beside those that a verdict cites: when no point is
/// lost, and when one is.
const SAMPLE: usize = 2;
const COSTLY_SAMPLE: usize = 4;

/// A line from the wire, and the player's answer to it.
type Exchange = (String, Option<Vec<String>>);

/// One warm dialogue, with all that the player did.
pub struct Held {
    setup: Setup,
    transcript: Transcript,
    replies: Vec<Reply>,
    exchanges: Vec<Exchange>,
}

/// Passes everything on to a player, and notes it.
pub struct Recorder<'a> {
    player: &'a mut dyn Player,
    replies: Vec<Reply>,
    exchanges: Vec<Exchange>,
}

impl<'a> Recorder<'a> {
    pub fn new(player: &'a mut dyn Player) -> Self {
        Recorder { player, replies: Vec::new(), exchanges: Vec::new() }
    }

    pub fn was_used(&self) -> bool {
        !self.replies.is_empty() || !self.exchanges.is_empty()
    }

    pub fn finish(self, setup: &Setup, transcript: &Transcript) -> Held {
        let Recorder { replies, exchanges, .. } = self;
        Held { setup: setup.clone(), transcript: transcript.clone(), replies, exchanges }
    }
}

impl Player for Recorder<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        let reply = self.player.prompted(so_far);
        self.replies.push(reply.clone());
        reply
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        let answer = self.player.message(line);
        self.exchanges.push((line.to_owned(), answer.clone()));
        answer
    }
}

/// Does again what a recorded player did, for as long as the program does the same.
struct Replay<'a> {
    replies: std::slice::Iter<'a, Reply>,
    exchanges: std::slice::Iter<'a, Exchange>,
    heard: Vec<String>,
}

impl Player for Replay<'_> {
    fn prompted(&mut self, _: &Transcript) -> Reply {
        self.replies.next().cloned().unwrap_or(Reply::Stop)
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        self.heard.push(line.to_owned());
        self.exchanges.next().filter(|(expected, _)| expected == line)?.1.clone()
    }
}

/// What a run showed, in the parts that do not depend on the moment at which it was cut off.
#[derive(PartialEq)]
struct Behaviour {
    outputs: Vec<String>,
    sent: Vec<String>,
    end: End,
}

impl Behaviour {
    fn of(transcript: &Transcript, sent: Vec<String>) -> Behaviour {
        let mut outputs: Vec<String> =
            transcript.turns.iter().map(|turn| turn.output.clone()).collect();
        if transcript.end.used_up_a_resource() || transcript.end == End::Stopped && !sent.is_empty()
        {
            outputs.pop();
        }
        Behaviour { outputs, sent, end: transcript.end.clone() }
    }
}

impl Held {
    fn warm(&self) -> Behaviour {
        Behaviour::of(
            &self.transcript,
            self.exchanges.iter().map(|(line, _)| line.clone()).collect(),
        )
    }

    fn cold(&self, runner: &Runner, patience: &Patience) -> Result<Behaviour> {
        let mut replay = Replay {
            replies: self.replies.iter(),
            exchanges: self.exchanges.iter(),
            heard: Vec::new(),
        };
        let transcript = runner.run_cold(&self.setup, &mut replay, patience)?;
        Ok(Behaviour::of(&transcript, replay.heard))
    }
}

pub fn agrees(
    runner: &Runner,
    mut held: Vec<Held>,
    cited: &[&Transcript],
    costly: bool,
    patience: &Patience,
) -> Result<bool> {
    // They ended in any order, and the choice must not depend on that.
    held.sort_by_cached_key(|one| {
        (one.transcript.typed().map(str::to_owned).collect::<Vec<_>>(), one.exchanges.clone())
    });
    let chosen = choose(&held, cited, if costly { COSTLY_SAMPLE } else { SAMPLE });
    let outcomes = Mutex::new(Vec::new());
    runner.spread(chosen.len(), &|index| {
        let one = &held[chosen[index]];
        let agrees = one.cold(runner, patience).and_then(|cold| {
            // A program that uses chance differs from itself too. Its passes may stand.
            Ok(cold == one.warm() || !costly && cold != one.cold(runner, patience)?)
        });
        let go_on = matches!(agrees, Ok(true));
        outcomes.lock().expect("pushing cannot panic").push(agrees);
        go_on
    });
    let outcomes = outcomes.into_inner().expect("pushing cannot panic");
    Ok(outcomes.into_iter().collect::<Result<Vec<bool>>>()?.into_iter().all(|agrees| agrees))
}

/// The cited dialogues, one for each way that any ended, and a sample spread over the rest.
fn choose(held: &[Held], cited: &[&Transcript], sample: usize) -> Vec<usize> {
    let first =
        |wanted: &dyn Fn(&Transcript) -> bool| held.iter().position(|one| wanted(&one.transcript));
    let mut chosen: Vec<usize> =
        cited.iter().filter_map(|shown| first(&|t| t.typed().eq(shown.typed()))).collect();
    // The sample is not worth seconds each: those that ran into a limit are there by their end.
    let cheap: Vec<usize> =
        (0..held.len()).filter(|&i| !held[i].transcript.end.used_up_a_resource()).collect();
    chosen.extend(
        (0..sample)
            .filter_map(|step| cheap.get(step * cheap.len().saturating_sub(1) / (sample - 1))),
    );
    for (index, one) in held.iter().enumerate() {
        if !chosen.iter().any(|&other| held[other].transcript.end == one.transcript.end) {
            chosen.push(index);
        }
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}
