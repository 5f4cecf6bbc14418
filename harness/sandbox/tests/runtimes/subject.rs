//! Builds a small program for a test, with or without a warm runtime.

use std::path::{Path, PathBuf};

use viva_model::dialogue::{End, Input, Limits, Setup, Transcript};
use viva_sandbox::{Code, Command, Machine, Options, ProgramFacts, ProgramFiles, Runner, Runtime};

pub const RAN_COLD: &str = "the program ran cold";

/// Builds a program whose main file is the first. Returns `None` if this machine cannot run it warm.
pub fn build(files: &[(&str, &str)], cold: bool) -> Option<Runner> {
    let machine = Machine::probe(Options { jobs: 1, cold, sandbox: true }).unwrap();
    machine.kernel_shows_reads().then_some(())?;
    let launcher = machine.launcher().unwrap();
    let folder = launcher.folder().join("src");
    std::fs::create_dir(&folder).unwrap();
    for (name, text) in files {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let main = folder.join(files[0].0).display().to_string();
    let (runtime, command) = match main.rsplit('.').next() {
        Some("py") => (Runtime::Python, command("python3", &[&main])?),
        Some("cjs" | "mjs") => (Runtime::Node, command("node", &["--no-warnings", &main])?),
        _ => {
            let compile = command("javac", &[&main])?;
            let compiled = launcher.javac(&compile, &folder, &Limits::for_tools()).unwrap();
            assert_eq!(compiled.end, End::Exited(0), "{}", compiled.last().output);
            (Runtime::Java, command("java", &["-Xmx200m", "-cp", folder.to_str()?, "Main"])?)
        }
    };
    let code = Code { path: "src".into(), folders: vec!["src".into()], lists_folders: false };
    let program_files = ProgramFiles { code: Some(code), ..ProgramFiles::default() };
    let mut runner = Runner::new(launcher, command, program_files, Limits::default());
    let sources = files.iter().map(|(_, text)| *text).collect();
    // Java's runtime lets the teacher's classes do anything, so a test can have one of this name.
    runner.reuse_runtime(&ProgramFacts { runtime, sources, supplied: vec!["Notes"] });
    Some(runner)
}

fn command(tool: &str, arguments: &[&str]) -> Option<Command> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = [PathBuf::from("/usr/bin")].into_iter().chain(std::env::split_paths(&path));
    let Some(found) = folders.filter_map(|it| it.join(tool).canonicalize().ok()).next() else {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
        eprintln!("left out, because {tool} is not installed");
        return None;
    };
    let argv = [found.to_str()?].into_iter().chain(arguments.iter().copied()).map(str::to_owned);
    let readable = found.ancestors().nth(2).map(Path::to_owned).into_iter().collect();
    Some(Command { argv: argv.collect(), readable, ..Command::default() })
}

pub fn run(runner: &Runner, setup: &Setup, lines: &[&str]) -> Transcript {
    Input { setup: setup.clone(), ..Input::typing(lines) }.replay(runner).unwrap().transcript
}

pub fn piping(text: &str) -> Input {
    Input { setup: Setup { piped: Some(text.into()), ..Setup::default() }, ..Input::default() }
}

/// Checks that each input gives the same transcript warm as in a new process.
pub fn assert_same(runner: &Runner, inputs: &[Input], program: &str) {
    for (index, input) in inputs.iter().enumerate() {
        let warm = input.replay(runner).expect(program).transcript;
        let cold = runner.run_in_new_process(&input.setup, &mut input.player()).unwrap();
        assert_eq!(warm, cold, "input {index} of {program}");
        assert!(runner.reuses_runtime(), "{RAN_COLD}, at input {index} of {program}");
    }
}
