//! A Java compiler that keeps running until viva ends. It runs no student's code. A verdict
//! uses only its successes: if it fails, a new `javac` compiles the source again.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use viva_model::dialogue::{End, Limits, Transcript};

use super::persistent::PersistentProcess;
use crate::slots::Slot;
use crate::{Command, Launcher};

const COMPILER: &str = include_str!("Compiler.java");
const HOST: [(&str, &str); 3] = [
    ("Host.java", include_str!("Host.java")),
    ("Classes.java", include_str!("Classes.java")),
    ("Streams.java", include_str!("Streams.java")),
];
/// Other submissions wait for this compiler, so a source that needs more time gets its own `javac`.
const CPU_SECONDS: f64 = 10.0;

#[derive(Default)]
pub struct Compiler(Mutex<State>);

#[derive(Default)]
struct State {
    /// The folder of the JDK's commands. Programs that use any other JDK run cold.
    jdk: Option<PathBuf>,
    running: Option<(PersistentProcess, Launcher)>,
    broken: bool,
    host_classes: Option<PathBuf>,
}

impl Compiler {
    /// Does what the `javac` command would do in `folder`.
    pub fn compile(
        &self,
        launcher: &Launcher,
        javac: &Command,
        folder: &Path,
        slot: &mut Slot,
    ) -> Result<Transcript> {
        let options = javac.argv[1..].iter().filter(|word| !word.starts_with("-J"));
        let full = |word: &String| match word.ends_with(".java") {
            true => folder.join(word).display().to_string(),
            false => word.clone(),
        };
        let arguments: Vec<String> = options.map(full).collect();
        let mut state = self.state(slot);
        let mut transcript =
            state.compile(launcher, &javac.argv[0], javac, &arguments, folder, slot)?;
        let output = &mut transcript.turns[0].output;
        *output = output.replace(&format!("{}/", folder.display()), "");
        Ok(transcript)
    }

    /// Returns the folder of the compiled `Host.java`, for the JDK that `java` belongs to.
    pub fn host_classes(
        &self,
        launcher: &Launcher,
        java: &str,
        template: &Command,
        slot: &mut Slot,
    ) -> Result<PathBuf> {
        let mut state = self.state(slot);
        state.choose_jdk(java)?;
        if let Some(folder) = &state.host_classes {
            return Ok(folder.clone());
        }
        let folder = launcher.machine.temp_root()?.join("host");
        std::fs::create_dir_all(&folder)?;
        let mut arguments =
            ["-XDstringConcat=inline", "-proc:none", "-d"].map(str::to_owned).to_vec();
        arguments.push(folder.display().to_string());
        for (name, text) in HOST {
            std::fs::write(folder.join(name), text)?;
            arguments.push(folder.join(name).display().to_string());
        }
        let transcript = state.compile(launcher, java, template, &arguments, &folder, slot)?;
        ensure!(transcript.end == End::Exited(0), "the host does not compile");
        Ok(state.host_classes.insert(folder).clone())
    }

    /// Locks the compiler. The slot is released while waiting, so that no core stays idle.
    fn state(&self, slot: &mut Slot) -> std::sync::MutexGuard<'_, State> {
        slot.release_while_asleep(0);
        let state = self.0.lock().expect("compiling cannot panic");
        slot.reclaim();
        state
    }
}

impl State {
    fn choose_jdk<'a>(&mut self, tool: &'a str) -> Result<&'a Path> {
        let jdk = Path::new(tool).parent().context("no JDK")?;
        ensure!(
            self.jdk.get_or_insert_with(|| jdk.to_owned()) == jdk && !self.broken,
            "no running compiler is available for this JDK"
        );
        Ok(jdk)
    }

    fn compile(
        &mut self,
        launcher: &Launcher,
        tool: &str,
        template: &Command,
        arguments: &[String],
        folder: &Path,
        slot: &mut Slot,
    ) -> Result<Transcript> {
        let jdk = self.choose_jdk(tool)?;
        let (mut process, own_launcher) = match self.running.take() {
            Some(running) => running,
            None => start(launcher, jdk, template, slot).inspect_err(|_| self.broken = true)?,
        };
        process.send(arguments.join("\0").as_bytes())?;
        let limits = Limits { cpu_seconds: CPU_SECONDS, ..Limits::for_tools() };
        let transcript = process.finish(&launcher.machine, &limits, folder, slot)?;
        self.running = Some((process, own_launcher));
        Ok(transcript)
    }
}

fn start(
    other_launcher: &Launcher,
    jdk: &Path,
    template: &Command,
    slot: &mut Slot,
) -> Result<(PersistentProcess, Launcher)> {
    let launcher = other_launcher.machine.without_compiler().launcher()?;
    let source = launcher.folder().join("Compiler.java");
    std::fs::write(&source, COMPILER)?;
    let options = [
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        "-Xmx512m",
        "-Duser.language=en",
        "-Dfile.encoding=UTF-8",
    ];
    let mut argv = vec![jdk.join("java").display().to_string()];
    argv.extend(options.map(str::to_owned));
    argv.push(source.display().to_string());
    let command = Command { argv, readable: template.readable.clone(), ..Command::default() };
    let limits = Limits::for_tools();
    // It writes to every build folder, so it may write to the folder that contains them all.
    let mut process =
        PersistentProcess::start(&launcher, &command, launcher.machine.temp_root()?, &limits)?;
    process.finish(&launcher.machine, &limits, launcher.folder(), slot)?;
    Ok((process, launcher))
}
