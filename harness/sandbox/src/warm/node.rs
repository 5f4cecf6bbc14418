//! The warm runtime for JavaScript: Node processes that keep running, and load the student's files
//! again for each dialogue. `host.cjs` is the script that they run.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use viva_model::dialogue::{End, Limits, Setup, Transcript};

use super::persistent::PersistentProcess;
use super::{Host, ProgramFacts, WarmDialogue, pattern};
use crate::Runner;
use crate::driver::DialogueDriver;
use crate::meter::Meter;
use crate::scratch::{Scratch, Scratches};
use crate::slots::Slot;

const HOST: [(&str, &str); 3] = [
    ("host.cjs", include_str!("host.cjs")),
    ("snapshot.cjs", include_str!("snapshot.cjs")),
    ("stdin.cjs", include_str!("stdin.cjs")),
];
/// The command that tells `host.cjs` to abandon the dialogue and clean up.
const STOP: &[u8] = b"s";
/// A process that takes longer than this to clean up is replaced. After a few of those, the
/// program's remaining dialogues run cold.
const STOP_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_FAILED_STOPS: usize = 3;

/// The modules that keep nothing from one dialogue to the next that `host.cjs` does not reset.
const HARMLESS_MODULES: &[&str] = &[
    "assert",
    "assert/strict",
    "buffer",
    "console",
    "crypto",
    "events",
    "fs",
    "fs/promises",
    "module",
    "os",
    "path",
    "process",
    "prompt-sync",
    "readline",
    "readline-sync",
    "readline/promises",
    "timers/promises",
    "url",
    "util",
];

/// Matches `require(` or `import(`, or the end of an import statement, with the module's name if
/// that is written out.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x)
        \b(?<call>require|import)\s*\(\s*(?:["'`](?<argument>[^"'`$]*)["'`]\s*\))?
        | \b(?:(?:import|export)\b[\w\s,*{}$]*\bfrom|import)\s*["'](?<name>[^"'\n]*)["']"#,
    )
});
/// Matches source code that could detect how it was started, or that changes the process for good.
static COULD_DETECT_REUSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
        \b(beforeExit|uncaughtException\w*|unhandledRejection|setUncaught\w+|setImmediate
          |p?pid|execArgv|uptime|(memory|cpu|resource)Usage|reallyExit|umask|dlopen|getBuiltinModule
          |require\.(cache|extensions)|console\.(count|group|time)\w*|defaultOptions|TZ)\b
        | \bprocess\.(kill|abort|binding) | \bstd(out|err)\.(end|destroy|cork|set)
        | \bimport\.meta\.url\s*[^\s)] | \bref\s*:",
    )
});

pub struct Node {
    idle: Mutex<Vec<NodeProcess>>,
    failed_stops: AtomicUsize,
}

struct NodeProcess {
    process: PersistentProcess,
    scratches: Scratches,
    _folder: Scratch,
}

impl Node {
    pub fn new(facts: &ProgramFacts) -> Option<Node> {
        (!facts.sources.iter().any(|source| could_detect_reuse(source)))
            .then(|| Node { idle: Mutex::default(), failed_stops: AtomicUsize::new(0) })
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<NodeProcess>> {
        self.idle.lock().expect("pushing cannot panic")
    }
}

fn could_detect_reuse(source: &str) -> bool {
    let is_harmless = |import: regex::Captures| {
        let Some(name) = import.name("argument").or(import.name("name")) else { return false };
        let name = name.as_str();
        // Node cannot be made to forget a file that it has loaded with `import`.
        match import.name("call").map(|it| it.as_str()) {
            Some("import") => false,
            Some(_) if name.starts_with('.') => !name.ends_with(".mjs"),
            _ => HARMLESS_MODULES.contains(&name.trim_start_matches("node:")),
        }
    };
    COULD_DETECT_REUSE.is_match(source) || !IMPORT.captures_iter(source).all(is_harmless)
}

impl Host for Node {
    fn accepts(&self, setup: &Setup) -> bool {
        setup.env.is_empty()
            && setup.message_pipes.is_none()
            && self.failed_stops.load(Relaxed) < MAX_FAILED_STOPS
    }

    fn run(&self, dialogue: WarmDialogue) -> Result<Transcript> {
        let WarmDialogue { runner, setup, player, adaptive_limits, slot } = dialogue;
        let machine = &runner.launcher.machine;
        let idle = self.idle().pop();
        let mut node = idle.map_or_else(|| NodeProcess::start(runner, setup, slot), Ok)?;
        let scratch = node.scratches.take()?;
        let (_, _, layout) = runner.prepare_folder(&scratch, setup)?;
        let request = serde_json::json!({
            "argv": runner.script_and_arguments(&layout, setup),
            "folder": layout.working_folder(&scratch).to_str(),
            "piped": setup.piped.is_some(),
        });
        node.process.start_job(setup, &serde_json::to_vec(&request)?)?;
        let meter = Meter::new(&runner.limits, adaptive_limits, scratch.path(), slot)
            .not_counting_files(layout.bytes);
        let watcher = node.process.watch(machine, meter).for_dialogue(setup, None);
        let transcript = DialogueDriver::new(watcher).run(player)?;
        if transcript.end.used_up_a_resource() {
            node.process.end();
        }
        let transcript = layout.complete(transcript, &scratch, &runner.limits);
        if !transcript.end.used_up_a_resource() {
            match node.clear() {
                // Each pausing dialogue has its own process, and those are not all worth keeping.
                Ok(is_reusable) if is_reusable && self.idle().len() < machine.jobs() => {
                    node.scratches.put_back(scratch, machine);
                    self.idle().push(node);
                }
                Ok(_) => {}
                Err(_) => drop(self.failed_stops.fetch_add(1, Relaxed)),
            }
        }
        Ok(transcript)
    }

    /// Only Node itself can print its report of an uncaught error, and every stack trace would
    /// show the frames of `host.cjs`.
    fn must_repeat_cold(&self, transcript: &Transcript) -> bool {
        matches!(transcript.end, End::Crashed(_))
            || transcript.turns.iter().any(|turn| turn.output.contains("    at "))
    }
}

impl NodeProcess {
    fn start(runner: &Runner, setup: &Setup, slot: &mut Slot) -> Result<NodeProcess> {
        let launcher = &runner.launcher;
        let folder = launcher.scratch(setup)?;
        for (name, text) in HOST {
            folder.put(name, text.as_bytes())?;
        }
        let mut command = runner.command.clone();
        command.argv.pop().context("no script")?;
        // The memory reducer sets a timer, which viva would take for a pause of the program.
        command.argv.push("--no-memory-reducer".to_owned());
        command.argv.push(folder.path().join(HOST[0].0).display().to_string());
        let mut process =
            PersistentProcess::start(launcher, &command, folder.path(), &runner.limits)?;
        let ready = process.finish(&launcher.machine, &Limits::for_tools(), folder.path(), slot)?;
        ensure!(ready.end == End::Exited(0), "Node did not start");
        let scratches = Scratches::within(folder.path().to_owned());
        Ok(NodeProcess { process, scratches, _folder: folder })
    }

    /// Stops the dialogue if it is still running, and returns whether the process can run another.
    fn clear(&mut self) -> Result<bool> {
        let process = &mut self.process;
        process.command(STOP)?;
        if !process.job.has_ended() {
            // Ctrl-D wakes every kind of reader.
            process.terminal.press("\u{4}")?;
            process.next_report(STOP_TIMEOUT)?;
        }
        Ok(process.next_report(STOP_TIMEOUT)?.success() && process.discard_streams().is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::could_detect_reuse;

    #[test]
    fn only_programs_that_cannot_detect_reuse_run_warm() {
        for source in [
            "const { stdin: input } = require('node:process'), util = require(\"./util\");",
            "import * as readline from 'node:readline/promises';\nimport {\n a, b\n} from \"fs\"",
            "const require = createRequire(import.meta.url); require(`prompt-sync`)();",
            "console.log('Convert from \"C\"'); if (require.main === module) process.exit(1);",
        ] {
            assert!(!could_detect_reuse(source), "{source}");
        }
        for source in [
            "require('child_process')",
            "require(name)",
            "require('f' + 's')",
            "import { a } from './a.js'",
            "export * from './a.js'",
            "import './a.js'",
            "await import('fs')",
            "if (import.meta.url === `file://${process.argv[1]}`) main()",
            "process.on('uncaughtException', () => {})",
            "console.count()",
        ] {
            assert!(could_detect_reuse(source), "{source}");
        }
    }
}
