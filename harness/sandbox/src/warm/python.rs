//! The warm runtime for Python: an interpreter that forks once for each dialogue. `host.py` is the
//! script that it runs.

use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use anyhow::{Context, Result, ensure};
use regex::Regex;
use viva_model::dialogue::{Setup, Transcript};

use super::{Host, ProgramFacts, WarmDialogue, pattern};
use crate::child::Child;
use crate::driver::DialogueDriver;
use crate::meter::Meter;
use crate::piped::pipe_with;
use crate::scratch::{Scratch, Scratches};
use crate::terminal::Terminal;
use crate::watcher::Watcher;
use crate::{Runner, os, supervisor};

const HOST: &str = include_str!("host.py");

/// Matches source code that could detect how it was started, or that opens a device by name.
static COULD_DETECT_REUSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"/dev/|\b(fork|multiprocessing|concurrent|ctypes|inspect|_getframe|getppid|orig_argv|sys\.modules|resource|process_time)\b",
    )
});
static READS_THE_CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(time|monotonic|perf_counter)(_ns)?\s*\(|datetime|thread|asyncio|signal")
});
/// Matches source code that may need the interpreter's normal shutdown, which is otherwise skipped.
static NEEDS_SHUTDOWN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"__del__|atexit|thread|open|logging|weakref|yield|tempfile|colorama|std(out|err)\s*=")
});
/// Modules that are slow to load and safe to load early. `random` reseeds itself at each fork.
static WORTH_LOADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^\s*(?:from|import)\s[\w\s,]*?\b(random|re|math|string|textwrap|itertools|functools|collections|typing|dataclasses|enum|datetime|json|platform|subprocess|bisect|statistics)\b",
    )
});

pub struct Python {
    /// The arguments of `host.py` after the script: its two switches, and then the modules to load.
    arguments: Vec<String>,
    server: Mutex<Option<Server>>,
}

struct Server {
    requests: UnixStream,
    process: Child,
    /// The process ids of the dialogues that are running.
    forks: Vec<i32>,
    scratches: Scratches,
    _folder: Scratch,
    _terminal: Terminal,
}

impl Python {
    pub fn new(facts: &ProgramFacts) -> Option<Python> {
        let text = facts.sources.join("\n");
        let switches = [!READS_THE_CLOCK.is_match(&text), NEEDS_SHUTDOWN.is_match(&text)];
        let modules = WORTH_LOADING.captures_iter(&text).map(|found| found[1].to_owned());
        let arguments = switches.iter().map(bool::to_string).chain(modules).collect();
        (!COULD_DETECT_REUSE.is_match(&text))
            .then(|| Python { arguments, server: Mutex::default() })
    }

    fn start(&self, runner: &Runner, setup: &Setup) -> Result<Server> {
        let mut command = runner.command.clone();
        let script = command.argv.pop().context("no script")?;
        command.argv.extend(["-c".to_owned(), HOST.to_owned(), script]);
        command.argv.extend_from_slice(&self.arguments);
        let (scratch, terminal) = (runner.launcher.scratch(setup)?, Terminal::open()?);
        let (requests, theirs) = UnixStream::pair()?;
        let mut request =
            runner.launcher.request(&command, scratch.path(), &terminal, &runner.limits);
        request.caps = runner.launcher.machine.caps_for_all_at_once(request.caps);
        let process = runner.launcher.spawn(&request, &[theirs.as_fd()])?;
        let scratches = Scratches::within(scratch.path().to_owned());
        let forks = Vec::new();
        Ok(Server { requests, process, forks, scratches, _folder: scratch, _terminal: terminal })
    }
}

impl Host for Python {
    /// A given script could have the name of a module that is loaded already.
    fn accepts(&self, setup: &Setup) -> bool {
        !setup.files.iter().any(|(name, _)| name.ends_with(".py"))
    }

    fn run(&self, dialogue: WarmDialogue) -> Result<Transcript> {
        let WarmDialogue { runner, setup, player, adaptive_limits, slot } = dialogue;
        let machine = &runner.launcher.machine;
        let terminal = Terminal::open()?;
        let mut guard = self.server.lock().expect("starting cannot panic");
        let server = match &mut *guard {
            Some(server) => server,
            None => guard.insert(self.start(runner, setup)?),
        };
        let scratch = server.scratches.take()?;
        let (env, message_pipes, layout) = runner.prepare_folder(&scratch, setup)?;
        let argv = runner.script_and_arguments(&layout, setup);
        let request = request(&layout.working_folder(&scratch), argv, env);
        let mut child = server.fork(&request, &terminal, setup.piped.as_deref())?;
        drop(guard);
        let meter = Meter::new(&runner.limits, adaptive_limits, scratch.path(), slot)
            .not_counting_files(layout.bytes);
        let watcher =
            Watcher::new(machine, &terminal, &mut child, meter).for_dialogue(setup, message_pipes);
        let transcript = DialogueDriver::new(watcher).run(player);
        child.kill();
        let mut guard = self.server.lock().expect("starting cannot panic");
        let server = guard.as_mut().context("the warm Python process has ended")?;
        server.forks.retain(|&pid| pid != child.pid);
        // The host adopts any process that a fork leaves behind, and no limit would count it there.
        // So end the host in that case.
        if !os::children_of(server.process.pid).iter().all(|pid| server.forks.contains(pid)) {
            server.process.end();
        }
        ensure!(!server.process.has_ended(), "the program left a process behind");
        let transcript = layout.complete(transcript?, &scratch, &runner.limits);
        server.scratches.put_back(scratch, machine);
        Ok(transcript)
    }
}

/// The working folder, the length of `argv`, `argv`, and then names and values of variables.
fn request(folder: &Path, argv: Vec<String>, env: Vec<(String, String)>) -> String {
    let folder = folder.display().to_string();
    let folders = ["HOME", "TMPDIR"].map(|name| (name.to_owned(), folder.clone()));
    let variables = folders.into_iter().chain(env).flat_map(|(name, value)| [name, value]);
    let words = [folder, argv.len().to_string()].into_iter().chain(argv).chain(variables);
    words.collect::<Vec<_>>().join("\0")
}

impl Server {
    fn fork(&mut self, request: &str, terminal: &Terminal, piped: Option<&[u8]>) -> Result<Child> {
        let (ours, theirs) = UnixStream::pair()?;
        let slave = Terminal::open_slave(terminal.path())?;
        let pipe = piped.map(pipe_with).transpose()?;
        let input = pipe.as_ref().map_or(slave.as_fd(), AsFd::as_fd);
        let descriptors = [theirs.as_fd(), slave.as_fd(), input];
        supervisor::send(&self.requests, request.as_bytes(), &descriptors)?;
        drop(theirs);
        let child = Child::started(ours.into())?;
        self.forks.push(child.pid);
        Ok(child)
    }
}
