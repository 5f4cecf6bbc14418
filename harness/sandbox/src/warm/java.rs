//! JVMs that stay, and load the student's classes afresh for each dialogue. `Host.java` is
//! their other half.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use viva_model::dialogue::{End, Limits, Setup, Transcript};

use super::resident::Resident;
use super::{Dialogue, Host, ProgramFacts};
use crate::Runner;
use crate::conversation::Conversation;
use crate::meter::Meter;
use crate::scratch::Scratch;
use crate::slots::Slot;

/// A library may leave its wire open, so a JVM is replaced before it runs out of descriptors.
const MOST_WIRES: usize = 200;
/// A JVM that takes longer than this to abandon a dialogue is replaced.
const TO_STOP: Duration = Duration::from_millis(250);

/// The host's commands.
const RUN: &[u8] = b"r";
const RUN_UNBUFFERED: &[u8] = b"u";
const STOP: &[u8] = b"s";

pub struct Java {
    supplied: Vec<String>,
    idle: Mutex<Vec<Jvm>>,
}

struct Jvm {
    resident: Resident,
    scratch: Scratch,
    /// A JVM's environment is fixed, so it serves only dialogues that are set up alike.
    setup: Setup,
    wires: usize,
}

impl Java {
    pub fn new(fitness: &ProgramFacts) -> Java {
        let supplied = fitness.supplied.iter().map(|&name| name.to_owned()).collect();
        Java { supplied, idle: Mutex::default() }
    }

    fn start(&self, runner: &Runner, setup: &Setup, slot: &mut Slot) -> Result<Jvm> {
        let launcher = &runner.launcher;
        let mut command = runner.command.clone();
        let [java, .., class_path, class] = &runner.command.argv[..] else {
            anyhow::bail!("no class")
        };
        let host = launcher.machine.compiler().host_classes(launcher, java, &command, slot)?;
        command.argv.truncate(command.argv.len() - 2);
        let host_path = host.to_str().context("an odd temporary folder")?;
        command.argv.extend([host_path, "viva.Host", class_path, class].map(str::to_owned));
        command.argv.extend_from_slice(&self.supplied);
        command.readable.push(host);
        let scratch = launcher.scratch()?;
        command.env.extend(runner.furnish(&scratch, setup)?.0);
        let mut resident = Resident::start(launcher, &command, scratch.path(), &runner.limits)?;
        let ready =
            resident.finish(&launcher.machine, &Limits::for_tools(), scratch.path(), slot)?;
        ensure!(ready.end == End::Exited(0), "the program could tell a warm JVM from a new one");
        Ok(Jvm { resident, scratch, setup: setup.clone(), wires: 0 })
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Jvm>> {
        self.idle.lock().expect("pushing cannot panic")
    }
}

impl Host for Java {
    fn hold(&self, dialogue: Dialogue) -> Result<Transcript> {
        let Dialogue { runner, setup, player, patience, slot } = dialogue;
        let idle = self.idle().pop().filter(|jvm| jvm.setup == *setup);
        let mut jvm = idle.map_or_else(|| self.start(runner, setup, slot), Ok)?;
        let (_, wire) = runner.furnish(&jvm.scratch, setup)?;
        jvm.wires += usize::from(wire.is_some());
        // Output is held back until the program reads, which only a wire could notice.
        jvm.resident.command(if wire.is_some() { RUN_UNBUFFERED } else { RUN })?;
        let meter = Meter::new(&runner.limits, patience, jvm.scratch.path(), slot)
            .not_counting_files(runner.given(setup));
        let mut watch = jvm.resident.watch(&runner.launcher.machine, meter);
        watch.wire = wire;
        let transcript = Conversation::new(watch).hold(player)?;
        if !transcript.end.used_up_a_resource() && jvm.wires < MOST_WIRES && jvm.clear().is_ok() {
            self.idle().push(jvm);
        }
        Ok(transcript)
    }
}

impl Jvm {
    /// Abandons the dialogue if it is still on, and empties the terminal.
    fn clear(&mut self) -> Result<()> {
        let resident = &mut self.resident;
        if !resident.job.has_ended() {
            resident.command(STOP)?;
            resident.terminal.press("\n")?;
            ensure!(resident.job.ends_within(TO_STOP), "the program goes on");
            resident.job.status()?;
        }
        resident.terminal.discard_input();
        resident.terminal.drain(&mut Vec::new(), usize::MAX)
    }
}
