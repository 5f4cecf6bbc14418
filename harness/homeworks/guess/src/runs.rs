//! Runs batches of dialogues through the run cache, and stops a batch in which too many runs hang.
//! Both learning and grading use it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use viva_model::dialogue::{End, Limit, Player, Program, Reply, Setup, Transcript, Turn};
use viva_reading::run_cache::RunCache;

/// A batch stops once the total [`hang_cost`] of its runs reaches this value.
pub const MAX_HANG_COST: usize = 3;
/// How many bytes of the last turn are kept when a run exceeds a limit.
const MAX_KEPT_OUTPUT: usize = 1500;

pub struct BatchRunner<'a> {
    program: &'a dyn Program,
    cache: RunCache,
}

/// The player and the transcript of each case, or `None` if the batch stopped before that case.
pub type Batch<P> = Vec<Option<(P, Transcript)>>;

impl<'a> BatchRunner<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        BatchRunner { program, cache: RunCache::default() }
    }

    pub fn all(&self) -> &[Transcript] {
        self.cache.all()
    }

    /// Stops the cache from reusing any of the runs so far.
    pub fn forget(&mut self) {
        self.cache.forget();
    }

    pub fn hang_cost(&self) -> usize {
        self.all().iter().map(hang_cost).sum()
    }

    /// Plays the cases in parallel. Only runs from earlier batches are reused, so that the result
    /// does not depend on which dialogue of this batch ends first.
    pub fn play<'c, Case: Sync, P: Player + Send + Sync>(
        &mut self,
        cases: &'c [Case],
        player: impl Fn(&'c Case) -> P + Sync,
    ) -> Result<Batch<P>> {
        let mut batch = self.recall_each(cases, &player);
        let new: Vec<usize> = (0..cases.len()).filter(|&at| batch[at].is_none()).collect();
        for (&at, played) in new.iter().zip(self.play_uncached(&new, |&at| player(&cases[at]))?) {
            batch[at] = played;
        }
        Ok(batch)
    }

    /// Returns the dialogues that the cache can supply without a new run.
    pub fn recall_each<'c, Case, P: Player>(
        &self,
        cases: &'c [Case],
        player: impl Fn(&'c Case) -> P,
    ) -> Batch<P> {
        cases.iter().map(|case| self.cache.recall(&Setup::default(), || player(case))).collect()
    }

    /// Runs the program for each case, without looking in the cache.
    pub fn play_uncached<'c, Case: Sync, P: Player + Send + Sync>(
        &mut self,
        cases: &'c [Case],
        player: impl Fn(&'c Case) -> P + Sync,
    ) -> Result<Batch<P>> {
        let played: Vec<_> = cases.iter().map(|_| OnceLock::new()).collect();
        let total_cost = AtomicUsize::new(0);
        let program = self.program;
        program.run_in_parallel(cases.len(), &|at| {
            let mut player = player(&cases[at]);
            let run = program.run(&Setup::default(), &mut player).map(truncate_output);
            total_cost.fetch_add(run.as_ref().map_or(MAX_HANG_COST, hang_cost), Ordering::Relaxed);
            played[at].get_or_init(|| run.map(|run| (player, run)));
            total_cost.load(Ordering::Relaxed) < MAX_HANG_COST
        });
        // Drop the runs after the point where the batch stopped, because their number depends on
        // timing.
        let mut total_cost = 0;
        let mut batch = Vec::new();
        for played in played {
            let played = played.into_inner().filter(|_| total_cost < MAX_HANG_COST).transpose()?;
            if let Some((_, run)) = &played {
                total_cost += hang_cost(run);
                self.cache.add(&Setup::default(), run);
            }
            batch.push(played);
        }
        Ok(batch)
    }

    /// Types each script, and stops the program if it asks for more input.
    pub fn type_each(&mut self, scripts: &[Vec<String>]) -> Result<Vec<Option<Transcript>>> {
        Ok(transcripts(self.play(scripts, |script| script_player(script))?))
    }

    pub fn type_each_uncached(
        &mut self,
        scripts: &[Vec<String>],
    ) -> Result<Vec<Option<Transcript>>> {
        Ok(transcripts(self.play_uncached(scripts, |script| script_player(script))?))
    }

    pub fn type_one(&mut self, script: Vec<String>) -> Result<Transcript> {
        let run = self.type_each(&[script])?.pop().flatten();
        Ok(run.expect("the first case of a batch is always played"))
    }
}

fn script_player(script: &[String]) -> impl Player + Send + Sync + use<> {
    let mut lines = Vec::from(script).into_iter();
    move |_: &Transcript| lines.next().map_or(Reply::Stop, Reply::Line)
}

fn transcripts<P>(batch: Batch<P>) -> Vec<Option<Transcript>> {
    batch.into_iter().map(|played| played.map(|(_, run)| run)).collect()
}

/// Returns the time that a run took to reach a limit, in units of about two seconds.
pub fn hang_cost(run: &Transcript) -> usize {
    match run.end {
        End::Limit(Limit::Silence) => MAX_HANG_COST,
        End::Limit(Limit::Output) => 0,
        _ => usize::from(run.end.used_up_a_resource()),
    }
}

fn truncate_output(mut run: Transcript) -> Transcript {
    if let (End::Limit(_), Some(Turn { output, .. })) = (&run.end, run.turns.last_mut())
        && output.len() > MAX_KEPT_OUTPUT
    {
        let kept = (0..=MAX_KEPT_OUTPUT).rfind(|&at| output.is_char_boundary(at)).unwrap_or(0);
        // Drop a number that may have been cut in two, because it would be read as another number.
        let kept = output[..kept].trim_end_matches(|c: char| c.is_ascii_digit());
        *output = format!("{kept}\n[and so on]\n");
    }
    run
}

/// Whether the program waited for input at this turn, instead of ending during it.
pub fn waits_at(run: &Transcript, turn: usize) -> bool {
    turn + 1 < run.turns.len() || turn + 1 == run.turns.len() && run.end == End::Stopped
}
