//! The warm runtime for Java: JVMs that keep running, and load the student's classes again for each
//! dialogue. `Host.java` is the program that they run.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use viva_model::dialogue::{End, Limits, Setup, Transcript};

use super::persistent_jvm::PersistentJvm;
use super::{Host, ProgramFacts, WarmDialogue};
use crate::Runner;
use crate::driver::DialogueDriver;
use crate::meter::Meter;
use crate::scratch::Scratch;
use crate::slots::Slot;

/// A program may leave its message pipes open, so a JVM is replaced after this many dialogues with
/// pipes, before it runs out of descriptors.
const MAX_DIALOGUES_WITH_PIPES: usize = 200;
/// A JVM that takes longer than this to abandon a dialogue is replaced.
const STOP_TIMEOUT: Duration = Duration::from_millis(250);

/// The commands that `Host.java` understands.
const RUN: &[u8] = b"r";
const RUN_UNBUFFERED: &[u8] = b"u";
const STOP: &[u8] = b"s";

pub struct Java {
    supplied: Vec<String>,
    idle: Mutex<Vec<Jvm>>,
}

struct Jvm {
    persistent_jvm: PersistentJvm,
    scratch: Scratch,
    /// A JVM's environment cannot change, so it runs only dialogues that have this setup.
    setup: Setup,
    dialogues_with_pipes: usize,
}

impl Java {
    pub fn new(facts: &ProgramFacts) -> Java {
        let supplied = facts.supplied.iter().map(|&name| name.to_owned()).collect();
        Java { supplied, idle: Mutex::default() }
    }

    fn start(&self, runner: &Runner, setup: &Setup, slot: &mut Slot) -> Result<Jvm> {
        let launcher = &runner.launcher;
        let mut command = runner.command.clone();
        let [java, .., class_path, class] = &runner.command.argv[..] else {
            anyhow::bail!("the command does not name a main class")
        };
        let host = launcher.machine.compiler().host_classes(launcher, java, &command, slot)?;
        command.argv.truncate(command.argv.len() - 2);
        let host_path = host.to_str().context("the temporary folder's path is not valid UTF-8")?;
        command.argv.extend([host_path, "viva.Host", class_path, class].map(str::to_owned));
        command.argv.extend_from_slice(&self.supplied);
        command.readable.push(host);
        let scratch = launcher.scratch(setup)?;
        command.env.extend(runner.prepare_folder(&scratch, setup)?.0);
        let mut persistent_jvm =
            PersistentJvm::start(launcher, &command, scratch.path(), &runner.limits)?;
        let ready =
            persistent_jvm.finish(&launcher.machine, &Limits::for_tools(), scratch.path(), slot)?;
        ensure!(ready.end == End::Exited(0), "the program could detect a reused JVM");
        Ok(Jvm { persistent_jvm, scratch, setup: setup.clone(), dialogues_with_pipes: 0 })
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Jvm>> {
        self.idle.lock().expect("pushing cannot panic")
    }
}

impl Host for Java {
    fn run(&self, dialogue: WarmDialogue) -> Result<Transcript> {
        let WarmDialogue { runner, setup, player, adaptive_limits, slot } = dialogue;
        let idle = self.idle().pop().filter(|jvm| jvm.setup == *setup);
        let mut jvm = idle.map_or_else(|| self.start(runner, setup, slot), Ok)?;
        let (_, message_pipes, layout) = runner.prepare_folder(&jvm.scratch, setup)?;
        jvm.dialogues_with_pipes += usize::from(message_pipes.is_some());
        // Output is buffered until the program reads. With message pipes that would change the
        // order of events, so it is not buffered then.
        jvm.persistent_jvm.command(if message_pipes.is_some() { RUN_UNBUFFERED } else { RUN })?;
        let meter = Meter::new(&runner.limits, adaptive_limits, jvm.scratch.path(), slot)
            .not_counting_files(layout.bytes);
        let mut watcher = jvm.persistent_jvm.watch(&runner.launcher.machine, meter);
        watcher.message_pipes = message_pipes;
        let transcript = DialogueDriver::new(watcher).run(player)?;
        if !transcript.end.used_up_a_resource()
            && jvm.dialogues_with_pipes < MAX_DIALOGUES_WITH_PIPES
            && jvm.clear().is_ok()
        {
            self.idle().push(jvm);
        }
        Ok(transcript)
    }
}

impl Jvm {
    /// Stops the dialogue if it is still running, and empties the terminal.
    fn clear(&mut self) -> Result<()> {
        let persistent_jvm = &mut self.persistent_jvm;
        if !persistent_jvm.job.has_ended() {
            persistent_jvm.command(STOP)?;
            persistent_jvm.terminal.press("\n")?;
            ensure!(persistent_jvm.job.ends_within(STOP_TIMEOUT), "the program did not stop");
            persistent_jvm.job.status()?;
        }
        persistent_jvm.terminal.discard_input();
        persistent_jvm.terminal.drain(&mut Vec::new(), usize::MAX)
    }
}
