//! Fills in a language's commands and runs its compiler.

use std::path::PathBuf;

use anyhow::{Result, bail};
use viva_model::dialogue::{End, Limit, Limits};
use viva_model::submission::{File, Submission, paths};
use viva_sandbox::{Command, Launcher, Runtime};

use super::advice::ADVICE;
use super::copy::{self, Copy};
use super::portability::{self, Support};
use super::{BuildSettings, Built, Candidate, java};
use crate::Language;
use crate::toolchain::Toolchain;

/// How often a compiler is started before the machine is blamed.
const ATTEMPTS: usize = 3;

/// One program, copied and ready for its compiler.
pub struct Job<'a> {
    pub language: &'static Language,
    pub candidate: &'a Candidate,
    pub submission: &'a Submission,
    pub environment: &'a BuildSettings,
    pub launcher: &'a Launcher,
    pub copy: Copy,
    pub support: Support,
    data: Vec<File>,
    /// Jars, or folders of modules.
    library_paths: Vec<String>,
}

/// What a compiler made of the student's code.
pub enum Outcome {
    Compiled,
    /// With all that it printed.
    Rejected(String),
    /// No homework takes so much, so the code is built to keep a compiler busy.
    Exhausted(Limit),
}

impl<'a> Job<'a> {
    pub fn new(
        language: &'static Language,
        candidate: &'a Candidate,
        submission: &'a Submission,
        environment: &'a BuildSettings,
        launcher: &'a Launcher,
    ) -> Result<Job<'a>> {
        let root = launcher.folder().canonicalize()?.to_string_lossy().into_owned();
        let copy = Copy { root, members: candidate.members.clone() };
        for folder in ["out", "tmp"] {
            std::fs::create_dir_all(copy.path(folder))?;
        }
        let data = copy::data(candidate, submission, environment);
        let beside_main = paths::folder(&copy.members[0].place);
        for file in &data {
            copy.write(&format!("src/{beside_main}/{}", file.path), &file.bytes)?;
        }
        for member in &copy.members {
            let text = match language.id.as_str() {
                "java" => java::text(member, &copy.members),
                _ => member.unit.source.text.clone(),
            };
            copy.write(&format!("src/{}", member.place), ADVICE.rewrite(language, text))?;
        }
        let support = portability::add(language, &copy)?;
        let library_paths = library_paths(language, &copy, submission, environment)?;
        Ok(Job {
            language,
            candidate,
            submission,
            environment,
            launcher,
            copy,
            support,
            data,
            library_paths,
        })
    }

    pub fn compile(&self, toolchain: &Toolchain, standard: &[String]) -> Result<Outcome> {
        let template = &self.language.compile;
        let sources = self.sources();
        let one_at_a_time = template.iter().any(|word| word == "{source}");
        for sources in sources.chunks(if one_at_a_time { 1 } else { sources.len() }) {
            let words = [("{standard}", standard), ("{sources}", sources), ("{source}", sources)];
            let outcome = self.run_tool(self.command(template, toolchain, &words), "src")?;
            if !matches!(outcome, Outcome::Compiled) {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Compiled)
    }

    /// What the compiler is given: a script's every file, but nothing that it will include itself.
    fn sources(&self) -> Vec<String> {
        let is_script = self.language.library_path.is_some();
        let members = self.copy.members.iter().filter(|it| is_script || !it.is_imported);
        let own = members.map(|member| format!("./{}", member.place));
        own.chain(self.support.sources.iter().cloned()).collect()
    }

    /// Runs a compiler in a folder of the build, again if the machine let it down.
    pub fn run_tool(&self, mut command: Command, folder: &str) -> Result<Outcome> {
        command.env.retain(|(name, _)| name != "PATH");
        let bin = paths::folder(&command.argv[0]);
        command.env.push(("PATH".into(), format!("{bin}:/usr/local/bin:/usr/bin:/bin")));
        command.env.push(("TMPDIR".into(), self.copy.path("tmp")));
        let folder = PathBuf::from(self.copy.path(folder));
        let is_javac = self.language.warm == Some(Runtime::Java);
        let run = if is_javac { Launcher::javac } else { Launcher::tool };
        let mut trouble = String::new();
        for _ in 0..ATTEMPTS {
            let ran = run(self.launcher, &command, &folder, &Limits::for_tools())?;
            let output = ran.last().text();
            trouble = match ran.end {
                End::Exited(0) => return Ok(Outcome::Compiled),
                End::Exited(_) => match ADVICE.machine_fault(&output, &self.candidate.sources) {
                    Some(line) => line.to_owned(),
                    None => return Ok(Outcome::Rejected(output)),
                },
                End::Limit(Limit::Output) => return Ok(Outcome::Rejected(output)),
                End::Limit(Limit::Silence) | End::Stopped => "it stalled".to_owned(),
                End::Limit(limit) => return Ok(Outcome::Exhausted(limit)),
                End::Crashed(crash) => crash.summary,
            };
        }
        let (tool, trouble) = (paths::name(&command.argv[0]), self.copy.as_handed_in(&trouble));
        bail!("`{tool}` failed {ATTEMPTS} times, through no fault of the program: {trouble}")
    }

    pub fn built(&self, toolchain: &Toolchain) -> Built {
        let command = self.command(&self.language.run, toolchain, &[]);
        let is_usual =
            self.language.tool().find().is_ok_and(|usual| std::ptr::eq(usual, toolchain));
        let runtime = self.language.warm.filter(|_| is_usual);
        let (data, copy) = (self.data.clone(), self.copy.clone());
        Built { command, data, runtime, language: Some(self.language), copy, ..Built::default() }
    }

    fn class_path(&self) -> Vec<String> {
        std::iter::once(self.copy.path("out")).chain(self.library_paths.iter().cloned()).collect()
    }

    fn command(
        &self,
        template: &[String],
        toolchain: &Toolchain,
        words: &[(&str, &[String])],
    ) -> Command {
        let libraries = self.environment.libraries_for(self.language);
        let libraries: Vec<_> = libraries.iter().map(|name| format!("-l{name}")).collect();
        let tool = toolchain.path.to_string_lossy();
        let main = &self.copy.members[0];
        // The rest of the memory is the runtime's own.
        let heap = self.environment.memory_mb.unwrap_or(Limits::default().memory_mb) * 2 / 3;
        let parts = [
            ("{bin}", paths::folder(&tool).to_owned()),
            ("{tool}", tool.to_string()),
            ("{out}", self.copy.path("out")),
            ("{heap}", heap.max(16).to_string()),
            ("{class_path}", self.class_path().join(":")),
            ("{class}", java::main_class(main)),
            ("{main}", self.copy.path(&format!("src/{}", main.place))),
        ];
        let fill = |word: &String| {
            let part = parts.iter().find(|(name, _)| word.contains(name));
            part.map_or(word.clone(), |(name, value)| word.replace(name, value))
        };
        let options = self.language.options.iter().map(fill).chain(self.support.options.clone());
        let options: Vec<_> = options.collect();
        let flags = self.environment.flags_for(self.language);
        let lists = [("{options}", &options[..]), ("{flags}", flags), ("{libraries}", &libraries)];
        let expand = |word: &String| match lists.iter().chain(words).find(|(name, _)| word == name)
        {
            Some((_, list)) => list.to_vec(),
            None => vec![fill(word)],
        };
        let mut env: Vec<_> = self.language.env.clone().into_iter().collect();
        env.push(("LC_ALL".into(), "C.UTF-8".into()));
        env.extend(self.support.env.iter().cloned());
        if let Some(variable) = self.language.library_path.clone().filter(|_| !libraries.is_empty())
        {
            env.push((variable, self.library_paths.join(":")));
        }
        let mut readable = toolchain.readable.clone();
        let outside = self.library_paths.iter().filter(|path| !path.starts_with(&self.copy.root));
        readable.extend(outside.map(PathBuf::from));
        Command { argv: template.iter().flat_map(expand).collect(), env, readable }
    }
}

/// The teacher's libraries and, for Java, every jar that was supplied or handed in.
fn library_paths(
    language: &Language,
    copy: &Copy,
    submission: &Submission,
    environment: &BuildSettings,
) -> Result<Vec<String>> {
    let is_java = language.id == "java";
    if !is_java && language.library_path.is_none() {
        return Ok(Vec::new());
    }
    let mut found = environment.libraries_for(language).to_vec();
    if let Some(missing) =
        found.iter().find(|it| !it.starts_with('/') || !PathBuf::from(it).exists())
    {
        bail!(
            "the assignment's library `{missing}` is not the full path of anything on this machine"
        );
    }
    let own = submission.files.iter().filter(|file| !environment.replaces(file));
    let is_jar = |file: &&File| is_java && paths::extension(&file.path) == "jar";
    for (index, jar) in environment.supplied.iter().chain(own).filter(is_jar).enumerate() {
        let place = format!("support/{index}.jar");
        copy.write(&place, &jar.bytes)?;
        found.push(copy.path(&place));
    }
    Ok(found)
}
