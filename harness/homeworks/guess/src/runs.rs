//! Runs batches of dialogues through the run cache, and stops a batch that wastes too much time.
//! Learning and grading share it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use viva_model::dialogue::{End, Limit, Player, Program, Reply, Setup, Transcript, Turn};
use viva_reading::run_cache::RunCache;

/// A batch is cut short once its runs have wasted this much: see [`waste`].
pub const MOST_WASTE: usize = 3;
/// The bytes that are kept of a flood.
const KEPT_OF_A_FLOOD: usize = 1500;

pub struct Runs<'a> {
    program: &'a dyn Program,
    cache: RunCache,
}

/// For each case its player and dialogue, or `None` if the batch was cut short before it.
pub type Batch<P> = Vec<Option<(P, Transcript)>>;

impl<'a> Runs<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Runs { program, cache: RunCache::default() }
    }

    pub fn all(&self) -> &[Transcript] {
        self.cache.all()
    }

    /// From now on, no run so far is recalled.
    pub fn forget(&mut self) {
        self.cache.forget();
    }

    pub fn waste(&self) -> usize {
        self.all().iter().map(waste).sum()
    }

    /// Plays the cases side by side. Only earlier batches are recalled, so that nothing
    /// depends on which dialogue of this one ends first.
    pub fn play<'c, Case: Sync, P: Player + Send + Sync>(
        &mut self,
        cases: &'c [Case],
        player: impl Fn(&'c Case) -> P + Sync,
    ) -> Result<Batch<P>> {
        let mut batch = self.recall_each(cases, &player);
        let new: Vec<usize> = (0..cases.len()).filter(|&at| batch[at].is_none()).collect();
        for (&at, played) in new.iter().zip(self.play_afresh(&new, |&at| player(&cases[at]))?) {
            batch[at] = played;
        }
        Ok(batch)
    }

    /// The dialogues that are known without a new run.
    pub fn recall_each<'c, Case, P: Player>(
        &self,
        cases: &'c [Case],
        player: impl Fn(&'c Case) -> P,
    ) -> Batch<P> {
        cases.iter().map(|case| self.cache.recall(&Setup::default(), || player(case))).collect()
    }

    /// Runs the program for each case, whatever is known.
    pub fn play_afresh<'c, Case: Sync, P: Player + Send + Sync>(
        &mut self,
        cases: &'c [Case],
        player: impl Fn(&'c Case) -> P + Sync,
    ) -> Result<Batch<P>> {
        let played: Vec<_> = cases.iter().map(|_| OnceLock::new()).collect();
        let wasted = AtomicUsize::new(0);
        let program = self.program;
        program.run_in_parallel(cases.len(), &|at| {
            let mut player = player(&cases[at]);
            let run = program.run(&Setup::default(), &mut player).map(without_flood);
            wasted.fetch_add(run.as_ref().map_or(MOST_WASTE, waste), Ordering::Relaxed);
            played[at].get_or_init(|| run.map(|run| (player, run)));
            wasted.load(Ordering::Relaxed) < MOST_WASTE
        });
        // How many more had started when the batch was cut is a matter of timing: drop them.
        let mut wasted = 0;
        let mut batch = Vec::new();
        for played in played {
            let played = played.into_inner().filter(|_| wasted < MOST_WASTE).transpose()?;
            if let Some((_, run)) = &played {
                wasted += waste(run);
                self.cache.add(&Setup::default(), run);
            }
            batch.push(played);
        }
        Ok(batch)
    }

    /// Types each script, and stops the program if it asks for more.
    pub fn type_each(&mut self, scripts: &[Vec<String>]) -> Result<Vec<Option<Transcript>>> {
        Ok(transcripts(self.play(scripts, |script| typist(script))?))
    }

    pub fn type_each_afresh(&mut self, scripts: &[Vec<String>]) -> Result<Vec<Option<Transcript>>> {
        Ok(transcripts(self.play_afresh(scripts, |script| typist(script))?))
    }

    pub fn type_one(&mut self, script: Vec<String>) -> Result<Transcript> {
        let run = self.type_each(&[script])?.pop().flatten();
        Ok(run.expect("the first case of a batch is always played"))
    }
}

fn typist(script: &[String]) -> impl Player + Send + Sync + use<> {
    let mut lines = Vec::from(script).into_iter();
    move |_: &Transcript| lines.next().map_or(Reply::Stop, Reply::Line)
}

fn transcripts<P>(batch: Batch<P>) -> Vec<Option<Transcript>> {
    batch.into_iter().map(|played| played.map(|(_, run)| run)).collect()
}

/// The time that a run spent on reaching a limit, in units of about two seconds.
pub fn waste(run: &Transcript) -> usize {
    match run.end {
        End::Limit(Limit::Silence) => MOST_WASTE,
        End::Limit(Limit::Output) => 0,
        _ => usize::from(run.end.used_up_a_resource()),
    }
}

fn without_flood(mut run: Transcript) -> Transcript {
    if let (End::Limit(_), Some(Turn { output, .. })) = (&run.end, run.turns.last_mut())
        && output.len() > KEPT_OF_A_FLOOD
    {
        let kept = (0..=KEPT_OF_A_FLOOD).rfind(|&at| output.is_char_boundary(at)).unwrap_or(0);
        // A number that was cut in two would read as another number.
        let kept = output[..kept].trim_end_matches(|c: char| c.is_ascii_digit());
        *output = format!("{kept}\n[and so on]\n");
    }
    run
}

/// Whether the program waited for input at this turn, rather than ending in it.
pub fn waits_at(run: &Transcript, turn: usize) -> bool {
    turn + 1 < run.turns.len() || turn + 1 == run.turns.len() && run.end == End::Stopped
}
