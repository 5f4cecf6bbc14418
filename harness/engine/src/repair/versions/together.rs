//! Chooses the fastest way for each run of a version: a host, then one build that has all the
//! versions, then a build of its own. Each is made when a run first needs it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;
use viva_languages::edits::Patch;
use viva_languages::hosts::{self, Inclusion, Purpose, Selection, VersionsBuild, VersionsRequest};
use viva_model::call::{CallBatch, CallEnd, CallResults};
use viva_model::dialogue::{Crash, End, Player, Program, Recorder, Setup, Transcript, Turn};
use viva_sandbox::{Host, Launcher};

use super::hosted::{Chosen, Hosted};
use super::processes::{Processes, Resumed};
use super::separate::Separate;
use super::steps::StepLimit;
use super::{SourceProgram, Versions};
use crate::BuiltProgram;

pub struct Together<'a>(Mutex<State<'a>>);

struct State<'a> {
    separate: Separate<'a>,
    hosts: HashMap<Purpose, Hosted<'a>>,
    shared: Option<SharedBuild<'a>>,
    /// Starts all the hosts.
    launcher: Option<Arc<Launcher>>,
    builds: usize,
    /// The purposes for which a build of the loaded versions has been tried.
    tried: HashSet<Purpose>,
    /// The way in which the next version will probably run. `None` is a build of its own.
    likeliest: Option<Purpose>,
    /// Once a host has served a run, whether the latest such run was hidden.
    served_hidden: Option<bool>,
    steps: StepLimit,
    current: Current<'a>,
}

/// The build for [`Purpose::Processes`].
struct SharedBuild<'a> {
    program: Processes<'a>,
    patches: Vec<Inclusion>,
    numbers: Vec<usize>,
    can_call: bool,
}

/// The version that was asked for last.
#[derive(Default)]
struct Current<'a> {
    patch: Option<usize>,
    selections: HashMap<Purpose, Vec<u8>>,
    own_build: Option<Option<Processes<'a>>>,
}

impl<'a> Together<'a> {
    pub fn new(separate: Separate<'a>) -> Together<'a> {
        let only_calls = separate.builder.assignment.rubric.build.as_library;
        Together(Mutex::new(State {
            separate,
            hosts: HashMap::new(),
            shared: None,
            launcher: None,
            builds: 0,
            tried: HashSet::new(),
            likeliest: Some(if only_calls { Purpose::Calls } else { Purpose::Dialogues }),
            served_hidden: None,
            steps: StepLimit::default(),
            current: Current::default(),
        }))
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.0.lock().expect("no player panicked")
    }
}

impl Versions for Together<'_> {
    fn load(&mut self, program: &SourceProgram, patches: &[Patch]) -> Result<()> {
        let state = &mut *self.state();
        let takes_text = |host: &Hosted| matches!(host.build.selection, Selection::Text);
        state.tried.retain(|purpose| state.hosts.get(purpose).is_some_and(takes_text));
        state.shared = None;
        state.separate.load(program, patches)
    }

    fn version(&mut self, patch: Option<usize>) -> Result<Option<Box<dyn Program + '_>>> {
        self.state().current = Current { patch, ..Current::default() };
        let can_run = patch.is_none() || self.state().can_run()?;
        Ok(can_run.then(|| Box::new(Version(self)) as _))
    }
}

struct Version<'a, 'b>(&'b Together<'a>);

impl Program for Version<'_, '_> {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let state = &mut *self.0.state();
        let mut recorder = Recorder::new(setup, player);
        if Host::serves(setup)
            && let Some((host, mut version)) = state.in_host(Purpose::Dialogues)?
            && let Some(transcript) = host.run(&mut version, setup, &mut recorder)?
        {
            (state.likeliest, state.served_hidden) = (Some(Purpose::Dialogues), Some(setup.hidden));
            return Ok(transcript);
        }
        let player = &mut Resumed::new(recorder.input.replies, player);
        match state.in_processes(setup, false)? {
            Some((program, setup)) => program.run(&setup, player),
            None => {
                let turns = vec![Turn::default()];
                Ok(Transcript { turns, end: does_not_build(), ..Transcript::default() })
            }
        }
    }

    fn call(&self, batch: &CallBatch) -> Result<CallResults> {
        let state = &mut *self.0.state();
        if Host::serves(&batch.setup)
            && let Some((host, mut version)) = state.in_host(Purpose::Calls)?
            && let Some(results) = host.call(&mut version, batch)?
        {
            (state.likeliest, state.served_hidden) =
                (Some(Purpose::Calls), Some(batch.setup.hidden));
            return Ok(results);
        }
        match state.in_processes(&batch.setup, true)? {
            Some((program, setup)) => program.call(&CallBatch { setup, ..batch.clone() }),
            None => {
                let ended = vec![CallEnd::Ended(does_not_build()).into()];
                let sequences = vec![ended; batch.sequences.len()];
                Ok(CallResults { sequences, conventions: Default::default() })
            }
        }
    }
}

fn does_not_build() -> End {
    End::Crashed(Crash { summary: "it does not build".to_owned(), ..Crash::default() })
}

impl<'a> State<'a> {
    /// Whether the current version can run in the likeliest way.
    fn can_run(&mut self) -> Result<bool> {
        let (purpose, hidden) = (self.likeliest, self.served_hidden == Some(true));
        let inclusion = purpose.map_or(Ok(Inclusion::LeftOut), |it| self.inclusion(it))?;
        Ok(match (inclusion, purpose) {
            (Inclusion::Invalid, _) => false,
            (Inclusion::LeftOut, _) | (_, None) => self.own_build()?.is_some(),
            (_, Some(purpose)) => match self.in_host(purpose)? {
                Some((host, version)) => !host.refuses(version.selection, hidden)?,
                None => true,
            },
        })
    }

    /// The host that has the current version, if there is one.
    fn in_host(&mut self, purpose: Purpose) -> Result<Option<(&mut Hosted<'a>, Chosen<'_>)>> {
        let is_included = self.inclusion(purpose)? == Inclusion::Included;
        let Some(host) = self.hosts.get_mut(&purpose) else { return Ok(None) };
        let ((program, patches), patch) = (self.separate.loaded()?, self.current.patch);
        let selection = self.current.selections.entry(purpose).or_insert_with(|| {
            host.build.selection_for(&program.candidate, patch.map(|index| &patches[index]))
        });
        let version = Chosen {
            number: number_of(patch, &host.build.numbers),
            selection,
            steps: &mut self.steps,
        };
        Ok(is_included.then_some((host, version)))
    }

    /// The program and the setup that run the current version. `None` if it does not build.
    fn in_processes(
        &mut self,
        setup: &Setup,
        makes_calls: bool,
    ) -> Result<Option<(&Processes<'a>, Setup)>> {
        let inclusion = self.inclusion(Purpose::Processes)?;
        let is_shared = self.shared.as_ref().is_some_and(|it| it.can_call || !makes_calls);
        if self.served_hidden.is_none() {
            self.likeliest = is_shared.then_some(Purpose::Processes);
        }
        Ok(match inclusion {
            Inclusion::Invalid => None,
            Inclusion::Included if is_shared => {
                self.shared.as_ref().map(|SharedBuild { program, numbers, .. }| {
                    (program, Processes::choosing(number_of(self.current.patch, numbers), setup))
                })
            }
            _ => self.own_build()?.map(|program| (program, setup.clone())),
        })
    }

    fn own_build(&mut self) -> Result<Option<&Processes<'a>>> {
        if self.current.own_build.is_none() {
            self.current.own_build = Some(self.separate.build(self.current.patch)?);
        }
        Ok(self.current.own_build.as_ref().and_then(Option::as_ref))
    }

    /// Whether the build for this purpose has the current version.
    fn inclusion(&mut self, purpose: Purpose) -> Result<Inclusion> {
        if self.tried.insert(purpose) {
            match purpose {
                Purpose::Processes => self.shared = self.build_shared()?,
                _ => self.build_host(purpose)?,
            }
        }
        let patches = match (self.hosts.get(&purpose), &self.shared) {
            (Some(host), _) => &host.build.patches,
            (None, Some(shared)) if purpose == Purpose::Processes => &shared.patches,
            (None, _) => return Ok(Inclusion::LeftOut),
        };
        let of_patch = self.current.patch.and_then(|index| patches.get(index));
        Ok(of_patch.copied().unwrap_or(Inclusion::Included))
    }

    fn build_host(&mut self, purpose: Purpose) -> Result<()> {
        let launcher = match self.launcher.take() {
            Some(launcher) => launcher,
            None => Arc::new(self.separate.builder.machine.launcher()?),
        };
        self.builds += 1;
        let earlier = self.hosts.remove(&purpose);
        if let Some(build) = self.build(purpose, &launcher, &format!("versions-{}", self.builds))? {
            let host = Hosted::new(build, earlier, &launcher, &self.separate.budget);
            self.hosts.insert(purpose, host);
        }
        self.launcher = Some(launcher);
        Ok(())
    }

    fn build_shared(&self) -> Result<Option<SharedBuild<'a>>> {
        let Separate { builder, budget, .. } = &self.separate;
        let launcher = builder.machine.launcher()?;
        let Some(build) = self.build(Purpose::Processes, &launcher, "")? else { return Ok(None) };
        let (program, _) = self.separate.loaded()?;
        let merged = build.texts.and_then(|texts| program.with_texts(texts, builder.assignment));
        let SourceProgram { candidate, submission } = merged.as_ref().unwrap_or(program);
        let rubric = &builder.assignment.rubric;
        let built = BuiltProgram::new(launcher, build.built, candidate, submission, rubric);
        let program = Processes::new(built, budget);
        Ok(Some(SharedBuild {
            program,
            patches: build.patches,
            numbers: build.numbers,
            can_call: merged.is_some(),
        }))
    }

    fn build(
        &self,
        purpose: Purpose,
        launcher: &Launcher,
        folder: &str,
    ) -> Result<Option<VersionsBuild>> {
        let (SourceProgram { candidate, submission }, patches) = self.separate.loaded()?;
        let settings = &self.separate.builder.assignment.rubric.build;
        let request = VersionsRequest { candidate, submission, settings, patches, purpose };
        let build = hosts::build(request, launcher, &launcher.folder().join(folder))?;
        self.separate.budget.effort.add(build.as_ref().map_or(0, |build| build.microseconds));
        Ok(build)
    }
}

fn number_of(patch: Option<usize>, numbers: &[usize]) -> usize {
    patch.map_or(0, |index| numbers.get(index).copied().unwrap_or(index + 1))
}
