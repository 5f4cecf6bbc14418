//! The run cache: answers a new dialogue from an earlier run that began in the same way.

use std::collections::HashMap;

use viva_model::dialogue::{End, Player, Reply, Setup, Transcript, Turn};

/// What a transcript records for Ctrl-D.
const END_OF_INPUT: &str = "\u{4}";

/// The runs of one program so far, as a tree of what was typed.
///
/// Add runs in a fixed order, between batches of parallel dialogues. Then no verdict depends on
/// which dialogue ended first.
#[derive(Default)]
pub struct RunCache {
    runs: Vec<Transcript>,
    roots: HashMap<Setup, usize>,
    nodes: Vec<Node>,
}

/// One sequence of replies.
struct Node {
    /// The index of the first run that began with them.
    run: usize,
    /// The index of the node for each reply that has followed them.
    next: HashMap<String, usize>,
}

impl RunCache {
    /// Every run that was added, in order.
    pub fn all(&self) -> &[Transcript] {
        &self.runs
    }

    /// From now on, none of the runs so far is recalled.
    pub fn forget(&mut self) {
        self.roots.clear();
    }

    pub fn add(&mut self, setup: &Setup, transcript: &Transcript) {
        let run = self.runs.len();
        self.runs.push(transcript.clone());
        // Files that the program left, and its messages, do not follow from a part of a run.
        if !setup.collect.is_empty() && transcript.turns.len() > 1 || setup.message_pipes.is_some()
        {
            return;
        }
        let mut node = *self.roots.entry(setup.clone()).or_insert(self.nodes.len());
        for typed in transcript.typed().map(Some).chain([None]) {
            if node == self.nodes.len() {
                self.nodes.push(Node { run, next: HashMap::new() });
            }
            let (new, Some(typed)) = (self.nodes.len(), typed) else { break };
            node = *self.nodes[node].next.entry(typed.to_owned()).or_insert(new);
        }
    }

    /// The dialogue that a new player would have, with that player, if a run already contains it.
    /// It always comes from a single run, because the program may be random.
    pub fn recall<P: Player>(
        &self,
        setup: &Setup,
        new_player: impl Fn() -> P,
    ) -> Option<(P, Transcript)> {
        let root = *self.roots.get(setup)?;
        let mut typed: Vec<String> = Vec::new();
        loop {
            let node =
                typed.iter().try_fold(root, |at, it| self.nodes[at].next.get(it).copied())?;
            let mut player = new_player();
            match replay(&self.runs[self.nodes[node].run], &mut player) {
                Ok(transcript) => return Some((player, transcript)),
                Err(further) if further.len() > typed.len() => typed = further,
                Err(_) => return None,
            }
        }
    }
}

/// Shows a run to a player. `Err` has the player's replies up to the first one that differs.
fn replay(run: &Transcript, player: &mut impl Player) -> Result<Transcript, Vec<String>> {
    let mut so_far = Transcript { files: run.files.clone(), ..Transcript::default() };
    for turn in &run.turns {
        if turn.typed.is_none() && run.end != End::Stopped {
            return Ok(run.clone());
        }
        so_far.turns.push(Turn { typed: None, ..turn.clone() });
        let line = match player.prompted(&so_far) {
            Reply::Line(line) => line,
            Reply::EndOfInput => END_OF_INPUT.to_owned(),
            Reply::Stop => break,
        };
        let follows = turn.typed.as_ref() == Some(&line);
        so_far.turns.last_mut().expect("a turn was just added").typed = Some(line);
        if !follows {
            return Err(so_far.typed().map(str::to_owned).collect());
        }
    }
    Ok(so_far)
}

#[cfg(test)]
mod tests {
    use viva_model::dialogue::{Input, Limit};

    use super::*;

    fn run(typed: &[&str], end: End) -> Transcript {
        let typed = typed.iter().map(|line| Some(line.to_string())).chain([None]);
        let turns = typed.map(|typed| Turn { output: "? ".into(), typed, raw: false }).collect();
        Transcript { turns, end, ..Transcript::default() }
    }

    fn recall(cache: &RunCache, setup: &Setup, typed: &[&str]) -> Option<Transcript> {
        let input = Input::typing(typed);
        cache.recall(setup, || input.player()).map(|(_, transcript)| transcript)
    }

    #[test]
    fn a_run_answers_itself_and_its_beginnings_and_nothing_else() {
        let (mut cache, setup) = (RunCache::default(), Setup::default());
        let (first, second) = (run(&["a", "b"], End::Exited(0)), run(&["a", "c"], End::Stopped));
        cache.add(&setup, &first);
        cache.add(&setup, &second);
        assert_eq!(recall(&cache, &setup, &["a", "b", "unread"]), Some(first));
        assert_eq!(recall(&cache, &setup, &["a", "c"]), Some(second));
        assert_eq!(recall(&cache, &setup, &["a"]), Some(run(&["a"], End::Stopped)));
        assert_eq!(recall(&cache, &setup, &["a", "c", "d"]), None);
        assert_eq!(recall(&cache, &setup, &["b"]), None);
        cache.forget();
        assert_eq!(recall(&cache, &setup, &["a"]), None);
    }

    #[test]
    fn a_run_that_read_nothing_answers_every_case_with_the_same_setup() {
        let (mut cache, setup) = (RunCache::default(), Setup::default());
        let stuck = run(&[], End::Limit(Limit::Cpu));
        cache.add(&setup, &stuck);
        assert_eq!(recall(&cache, &setup, &["1"]), Some(stuck));
        assert_eq!(recall(&cache, &Setup { args: vec!["1".into()], ..setup }, &["1"]), None);
    }
}
