//! Runs dialogues and calls of versions in a host, and adds up the effort.

use std::sync::Arc;

use anyhow::Result;
use viva_languages::calls::PreparedCalls;
use viva_languages::hosts::VersionsBuild;
use viva_model::call::{CallBatch, CallEnd, CallResults};
use viva_model::dialogue::{End, Input, Limit, Player, Setup, Transcript, Turn};
use viva_sandbox::{Host, HostJob, Launcher, Runner};

use super::processes::Budget;
use super::steps::StepLimit;

/// After this many sequences of a batch have reached a limit, the rest are not tried.
const MAX_LIMITS: usize = 3;
/// An endless loop often reads or prints in each step, so its steps are charged this many more times.
const EXTRA_LOOP_FACTOR: u64 = 4;
/// Of what an edited version printed in such a loop, the checkers get only this much.
const MAX_LOOP_BYTES: usize = 200;

pub struct Hosted<'a> {
    pub build: VersionsBuild,
    host: CountedHost<'a>,
}

struct CountedHost<'a> {
    host: Host,
    budget: Budget<'a>,
}

/// One version in a host.
pub struct Chosen<'a> {
    pub number: usize,
    pub selection: &'a [u8],
    pub steps: &'a mut StepLimit,
}

impl<'a> Hosted<'a> {
    /// The process of `earlier` keeps running if it has the same command.
    pub fn new(
        build: VersionsBuild,
        earlier: Option<Hosted>,
        launcher: &Arc<Launcher>,
        budget: &Budget<'a>,
    ) -> Hosted<'a> {
        let (command, files) = (build.built.command.clone(), build.built.data_files());
        let host = match earlier.filter(|it| it.build.built.command == command) {
            Some(earlier) => earlier.host.host,
            None => Host::new(Runner::new(launcher.clone(), command, files, budget.limits.clone())),
        };
        Hosted { build, host: CountedHost { host, budget: budget.clone() } }
    }

    /// Whether the host has refused this code. A host that does not start has no opinion.
    pub fn refuses(&mut self, selection: &[u8], hidden: bool) -> Result<bool> {
        let is_selected = self.host.host.select(selection, hidden)?;
        self.host.charge();
        Ok(!is_selected && self.host.host.failure().is_none())
    }

    /// `None` if the dialogue needs a real process.
    pub fn run(
        &mut self,
        version: &mut Chosen,
        setup: &Setup,
        player: &mut dyn Player,
    ) -> Result<Option<Transcript>> {
        self.host.run(version, false, setup, player)
    }

    /// `None` if the calls need a real process.
    pub fn call(&mut self, version: &mut Chosen, batch: &CallBatch) -> Result<Option<CallResults>> {
        let Hosted { build, host } = self;
        let (calls, no_input) = (PreparedCalls::for_host(build, batch), Input::default());
        let (mut sequences, mut limits) = (Vec::new(), 0);
        for index in 0..batch.sequences.len() {
            let setup = calls.setup(index..index + 1);
            let Some(transcript) = host.run(version, true, &setup, &mut no_input.player())? else {
                return Ok(None);
            };
            let mut report =
                calls.read_bytes(index..index + 1, transcript.last().output.as_bytes());
            limits += usize::from(transcript.end.used_up_a_resource());
            sequences.push(report.finished.pop().unwrap_or_else(|| {
                report.unfinished.push(CallEnd::Ended(transcript.end).into());
                report.unfinished
            }));
            if limits == MAX_LIMITS {
                break;
            }
        }
        Ok(Some(CallResults { sequences, conventions: build.conventions() }))
    }
}

impl CountedHost<'_> {
    fn run(
        &mut self,
        version: &mut Chosen,
        makes_calls: bool,
        setup: &Setup,
        player: &mut dyn Player,
    ) -> Result<Option<Transcript>> {
        let (selection, is_edited) = (version.selection, version.number > 0);
        let max_steps = version.steps.for_run(is_edited, &self.budget.costs);
        let job = HostJob { selection, version: version.number, max_steps, makes_calls, setup };
        let transcript = self.host.run(job, player)?;
        let steps = self.charge();
        let (Some(mut transcript), budget) = (transcript, &self.budget) else { return Ok(None) };
        match transcript.end {
            End::Limit(Limit::Memory) => budget.charge_for(Limit::Memory),
            End::Limit(_) => {
                budget.effort.add(EXTRA_LOOP_FACTOR * steps * budget.costs.thousand_steps / 1000)
            }
            _ => {}
        }
        let is_loop = is_edited && !makes_calls && transcript.end.used_up_a_resource();
        if let Some(Turn { output, .. }) = transcript.turns.last_mut().filter(|_| is_loop) {
            output.truncate(output.floor_char_boundary(MAX_LOOP_BYTES));
        }
        if !makes_calls {
            budget.charge_for_reading(&transcript);
        }
        if !is_edited {
            version.steps.record(&transcript.end, steps);
        }
        Ok(Some(transcript))
    }

    /// Adds the effort of the host's latest work, and returns its steps.
    fn charge(&mut self) -> u64 {
        let (work, costs) = (self.host.take_work(), &self.budget.costs);
        self.budget.effort.add(
            work.starts * costs.host_start
                + work.selections * costs.host_selection
                + work.runs * costs.host_run
                + work.turns * costs.host_turn
                + work.steps * costs.thousand_steps / 1000,
        );
        (0..work.kills).for_each(|_| self.budget.charge_for(Limit::Cpu));
        work.steps
    }
}
