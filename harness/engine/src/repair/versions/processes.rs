//! Runs a version in real processes, with short limits, and adds up the effort.

use anyhow::Result;
use viva_languages::Language;
use viva_languages::hosts::{Costs, OUT_OF_STEPS, VERSION_VARIABLE};
use viva_model::call::{CallBatch, CallEnd, CallResults};
use viva_model::dialogue::{
    End, Limit, Limits, Player, Program, Recorder, Reply, Setup, Transcript, Turn,
};
use viva_sandbox::Runner;

use super::{Effort, SourceProgram};
use crate::{Builder, BuiltProgram};

/// The processor time that a version gets once it has started.
const CPU_SECONDS: f64 = 0.1;
const TURN_EFFORT: u64 = 100;
const SCREEN_EFFORT: u64 = 8;
const BYTES_PER_MICROSECOND: u64 = 2;
/// No checker reads all of an endless output.
const MAX_READ_BYTES: usize = 4000;
/// How fast a program can fill memory.
const MEGABYTES_PER_SECOND: f64 = 1000.0;
const SEQUENCE_EFFORT: u64 = 50;
const STEP_LIMIT_EFFORT: u64 = 20_000;

/// What runs of one program may use, and what they cost.
#[derive(Clone)]
pub struct Budget<'a> {
    pub effort: &'a Effort,
    pub costs: Costs,
    pub limits: Limits,
}

impl<'a> Budget<'a> {
    pub fn new(program: &SourceProgram, builder: Builder, effort: &'a Effort) -> Budget<'a> {
        let language = Language::named(&program.candidate.language);
        let full = &builder.assignment.rubric.limits;
        let cpu_seconds = language.map_or(0.0, Language::start_seconds) + CPU_SECONDS;
        let limits = Limits { cpu_seconds: cpu_seconds.min(full.cpu_seconds), ..full.clone() };
        Budget { effort, costs: language.map(|it| it.effort).unwrap_or_default(), limits }
    }

    /// Adds what it costs a checker to read a dialogue.
    pub fn charge_for_reading(&self, transcript: &Transcript) {
        let cost = |turn: &Turn| {
            SCREEN_EFFORT + turn.output.len().min(MAX_READ_BYTES) as u64 / BYTES_PER_MICROSECOND
        };
        self.effort.add(transcript.turns.iter().map(cost).sum());
    }

    /// Adds the effort of a process that viva had to end.
    pub fn charge_for(&self, limit: Limit) {
        let seconds = match limit {
            Limit::Turns => 0.0,
            Limit::Silence => self.limits.silence_seconds,
            Limit::Output => CPU_SECONDS / 10.0,
            Limit::Memory => self.limits.memory_mb as f64 / MEGABYTES_PER_SECOND,
            _ => self.limits.cpu_seconds,
        };
        self.effort.add((seconds * 1e6) as u64);
    }
}

pub struct Processes<'a> {
    built: BuiltProgram,
    budget: Budget<'a>,
    has_driver: std::sync::Once,
}

impl<'a> Processes<'a> {
    pub fn new(built: BuiltProgram, budget: &Budget<'a>) -> Processes<'a> {
        let built = built.with_limits(budget.limits.clone());
        Processes { built, budget: budget.clone(), has_driver: std::sync::Once::new() }
    }

    /// The setup that chooses one version of a build that has many.
    pub fn choosing(version: usize, setup: &Setup) -> Setup {
        let mut setup = setup.clone();
        setup.env.push((VERSION_VARIABLE.to_owned(), version.to_string()));
        setup
    }

    fn recognize_step_limit(&self, end: &mut End) {
        if *end == End::Exited(OUT_OF_STEPS) {
            self.budget.effort.add(STEP_LIMIT_EFFORT);
            *end = End::Limit(Limit::Cpu);
        }
    }
}

impl Program for Processes<'_> {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let mut recorder = Recorder::new(setup, player);
        let result = self.built.run(setup, &mut recorder);
        let input = recorder.input;
        let mut transcript = match result {
            Err(error) if Runner::must_start_over(&error) && input.exchanges.is_empty() => {
                self.built.run(setup, &mut Resumed::new(input.replies, player))?
            }
            result => result?,
        };
        let turns = (transcript.turns.len() + input.exchanges.len()) as u64;
        self.budget.effort.add(self.budget.costs.dialogue + TURN_EFFORT * turns);
        self.budget.charge_for_reading(&transcript);
        if let End::Limit(limit) = transcript.end {
            self.budget.charge_for(limit);
        }
        self.recognize_step_limit(&mut transcript.end);
        Ok(transcript)
    }

    fn call(&self, batch: &CallBatch) -> Result<CallResults> {
        let Budget { effort, costs, .. } = self.budget;
        self.has_driver.call_once(|| effort.add(costs.build));
        let mut results = self.built.call(batch)?;
        effort.add(costs.driver + SEQUENCE_EFFORT * results.sequences.len() as u64);
        for result in results.sequences.iter_mut().flatten() {
            match &mut result.end {
                CallEnd::Ended(End::Limit(limit)) => self.budget.charge_for(*limit),
                CallEnd::Ended(end) => {
                    effort.add(costs.driver);
                    self.recognize_step_limit(end);
                }
                _ => {}
            }
        }
        Ok(results)
    }
}

/// A player for a dialogue that had to start again. It repeats the replies that were already given.
pub struct Resumed<'a> {
    given: std::vec::IntoIter<Reply>,
    player: &'a mut dyn Player,
}

impl<'a> Resumed<'a> {
    pub fn new(given: Vec<Reply>, player: &'a mut dyn Player) -> Resumed<'a> {
        Resumed { given: given.into_iter(), player }
    }
}

impl Player for Resumed<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        self.given.next().unwrap_or_else(|| self.player.prompted(so_far))
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        self.player.message(line)
    }
}
