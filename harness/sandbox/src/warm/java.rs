//! The warm runtime for Java: JVMs that keep running, and load the student's classes again for each
//! dialogue. `Host.java` is the program that they run.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use viva_model::dialogue::{End, Limits, Setup, Transcript};

use super::persistent::PersistentProcess;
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

/// The command that tells `Host.java` to abandon the dialogue.
const STOP: &[u8] = b"s";

pub struct Java {
    supplied: Vec<String>,
    idle: Mutex<Vec<Jvm>>,
}

struct Jvm {
    process: PersistentProcess,
    scratch: Scratch,
    /// A JVM's environment cannot change, so it runs only dialogues that have these variables.
    variables: (Vec<(String, String)>, Option<String>),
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
        let mut process =
            PersistentProcess::start(launcher, &command, scratch.path(), &runner.limits)?;
        let ready =
            process.finish(&launcher.machine, &Limits::for_tools(), scratch.path(), slot)?;
        ensure!(ready.end == End::Exited(0), "the program could detect a reused JVM");
        Ok(Jvm { process, scratch, variables: variables(setup), dialogues_with_pipes: 0 })
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Jvm>> {
        self.idle.lock().expect("pushing cannot panic")
    }
}

fn variables(setup: &Setup) -> (Vec<(String, String)>, Option<String>) {
    (setup.env.clone(), setup.message_pipes.clone())
}

impl Host for Java {
    /// A JVM cannot change its working folder.
    fn accepts(&self, setup: &Setup) -> bool {
        setup.files.is_empty() && setup.collect.is_empty()
    }

    fn run(&self, dialogue: WarmDialogue) -> Result<Transcript> {
        let WarmDialogue { runner, setup, player, adaptive_limits, slot } = dialogue;
        let idle = self.idle().pop().filter(|jvm| jvm.variables == variables(setup));
        let mut jvm = idle.map_or_else(|| self.start(runner, setup, slot), Ok)?;
        let (_, message_pipes, layout) = runner.prepare_folder(&jvm.scratch, setup)?;
        jvm.dialogues_with_pipes += usize::from(message_pipes.is_some());
        // Output is buffered until the program reads. With message pipes that would change the
        // order of events, so it is not buffered then.
        let switches = [message_pipes.is_none(), setup.piped.is_some()].map(|it| it.to_string());
        jvm.process
            .start_job(setup, [&switches, &setup.args[..]].concat().join("\0").as_bytes())?;
        let meter = Meter::new(&runner.limits, adaptive_limits, jvm.scratch.path(), slot)
            .not_counting_files(layout.bytes);
        let watcher =
            jvm.process.watch(&runner.launcher.machine, meter).for_dialogue(setup, message_pipes);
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
        let process = &mut self.process;
        if !process.job.has_ended() {
            process.command(STOP)?;
            process.terminal.press("\n")?;
            process.next_report(STOP_TIMEOUT)?;
        }
        process.discard_streams()
    }
}
