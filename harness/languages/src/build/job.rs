//! Builds one program: copies its source, fills in its language's commands and runs the compiler.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use viva_model::dialogue::{End, Limit, Limits};
use viva_model::result::{BUILDS, Verdict};
use viva_model::retry::{AFTER_ANY_FAILURE, Retry};
use viva_model::submission::{Submission, paths};
use viva_sandbox::{Command, Launcher, ProgramFiles};

use super::copy::{self, SourceCopy};
use super::{
    BuildResult, BuildSettings, Built, Candidate, advice, compile_errors, windows_commands,
};
use crate::toolchain::{self, Tool, Toolchain};
use crate::{Language, syntax};

/// A compiler is run again only if the machine made it fail.
const RETRY: Retry =
    Retry { applies_to: |error| error.is::<CompilerFailure>(), ..AFTER_ANY_FAILURE };

/// One program, copied and ready for its compiler.
pub struct BuildJob<'a> {
    pub language: &'static Language,
    pub candidate: &'a Candidate,
    pub submission: &'a Submission,
    pub settings: &'a BuildSettings,
    pub launcher: &'a Launcher,
    pub copy: SourceCopy,

    // A language's module may add to the following.
    /// The full paths of libraries.
    pub library_paths: Vec<String>,
    /// Arguments that are appended to `{options}`.
    pub options: Vec<String>,
    /// Files that are appended to `{sources}`.
    pub extra_sources: Vec<String>,
    /// The language's own placeholders, with their values.
    pub placeholders: Vec<(&'static str, String)>,
    /// The command that starts the program, with its placeholders.
    pub run: Vec<String>,
    pub env: Vec<(String, String)>,
    pub files: ProgramFiles,
    /// See [`Command::needs_broker`].
    pub needs_broker: bool,
}

pub enum CompileResult {
    Compiled,
    /// The code has errors. This is everything that the compiler printed.
    Rejected(String),
    /// The compiler exceeded a limit that no ordinary homework comes near.
    OverLimit(Limit),
}

/// The machine, and not the student's code, made a compiler fail.
#[derive(Debug)]
struct CompilerFailure {
    tool: String,
    reason: String,
}

impl fmt::Display for CompilerFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let CompilerFailure { tool, reason } = self;
        write!(f, "`{tool}` failed repeatedly, through no fault of the program: {reason}")
    }
}

/// Placeholders that are replaced by any number of arguments, with their values.
type Lists<'a> = [(&'a str, &'a [String])];

impl<'a> BuildJob<'a> {
    pub fn new(
        language: &'static Language,
        candidate: &'a Candidate,
        submission: &'a Submission,
        settings: &'a BuildSettings,
        launcher: &'a Launcher,
        folder: &Path,
    ) -> Result<BuildJob<'a>> {
        let root = folder.canonicalize()?.to_string_lossy().into_owned();
        let mut job = BuildJob {
            language,
            candidate,
            submission,
            settings,
            launcher,
            copy: SourceCopy { root, members: candidate.members.clone() },
            files: copy::data_files(candidate, submission, settings),
            library_paths: teachers_library_paths(language, settings)?,
            options: Vec::new(),
            extra_sources: Vec::new(),
            placeholders: Vec::new(),
            run: language.run.clone(),
            env: Vec::new(),
            needs_broker: candidate
                .members
                .iter()
                .any(|it| advice::needs_broker(&it.parsed.source)),
        };
        job.write_copy()?;
        windows_commands::add_substitutes(&mut job)?;
        language.module().prepare(&mut job)?;
        Ok(job)
    }

    /// The compiler or interpreter, which the assignment may have named.
    pub fn tool(&self) -> &'static Tool {
        self.settings.tool_for(self.language)
    }

    fn write_copy(&self) -> Result<()> {
        let copy = &self.copy;
        for folder in ["out", "tmp"] {
            std::fs::create_dir_all(copy.path(folder))?;
        }
        for file in self.files.supplied.iter().chain(&self.files.handed_in) {
            copy.write(&format!("{}/{}", copy.main_folder(), file.path), &file.bytes)?;
        }
        for member in &copy.members {
            let text = copy.adapted(self.language, member, member.parsed.source.text.clone());
            copy.write(&format!("src/{}", member.copy_path), text)?;
        }
        Ok(())
    }

    /// Runs the language's `compile` command.
    pub fn compile(&self, toolchain: &Toolchain, lists: &Lists) -> Result<CompileResult> {
        let template = &self.language.compile;
        let sources = self.sources();
        let one_at_a_time = template.iter().any(|argument| argument == "{source}");
        for sources in sources.chunks(if one_at_a_time { 1 } else { sources.len() }) {
            let lists = [lists, &[("{sources}", sources), ("{source}", sources)]].concat();
            let result = self.run_compiler(self.command(template, toolchain, &lists), "src")?;
            if !matches!(result, CompileResult::Compiled) {
                return Ok(result);
            }
        }
        Ok(CompileResult::Compiled)
    }

    /// A compiler finds imported files by itself. A syntax check must be given every file.
    pub fn sources(&self) -> Vec<String> {
        let members = self.copy.members.iter();
        let given = members.filter(|member| self.language.interpreted || !member.is_imported);
        let given = given.map(|member| format!("./{}", member.copy_path));
        given.chain(self.extra_sources.iter().cloned()).collect()
    }

    /// Runs a compiler in a folder of the copy, and again if the machine made it fail.
    pub fn run_compiler(&self, mut command: Command, folder: &str) -> Result<CompileResult> {
        command.env.retain(|(name, _)| name != "PATH");
        let bin = paths::folder(&command.argv[0]);
        command.env.push(("PATH".into(), format!("{bin}:/usr/local/bin:/usr/bin:/bin")));
        command.env.push(("TMPDIR".into(), self.copy.path("tmp")));
        self.run_tool(&command, folder)
    }

    /// Like [`BuildJob::run_compiler`], for a command that has its own `PATH`.
    pub(super) fn run_tool(&self, command: &Command, folder: &str) -> Result<CompileResult> {
        let folder = PathBuf::from(self.copy.path(folder));
        let module = self.language.module();
        RETRY.run(|| {
            let transcript = match self.settings.command.as_ref() == command.argv.last() {
                true => self.launcher.run_tool(command, &folder, &Limits::for_tools())?,
                false => module.launch_compiler(self.launcher, command, &folder)?,
            };
            let output = transcript.last().text();
            let reason = match transcript.end {
                End::Exited(0) => return Ok(CompileResult::Compiled),
                End::Exited(_) => match advice::machine_failure(&output, &self.candidate.sources) {
                    Some(line) => line.to_owned(),
                    None => return Ok(CompileResult::Rejected(output)),
                },
                End::Limit(Limit::Output) => return Ok(CompileResult::Rejected(output)),
                End::Limit(Limit::Silence) | End::Stopped => "it stopped responding".to_owned(),
                End::Limit(limit) => return Ok(CompileResult::OverLimit(limit)),
                End::Crashed(crash) => crash.summary,
            };
            let tool = paths::name(&command.argv[0]).to_owned();
            bail!(CompilerFailure { tool, reason: self.copy.restore_paths(&reason) })
        })
    }

    /// Turns the compiler's result into the verdict of `builds`, and the program if it can run.
    pub fn finish(&self, toolchain: &Toolchain, result: CompileResult) -> BuildResult {
        if let Some(verdict) = compile_errors::verdict(self, &result) {
            return (verdict, None);
        }
        let is_usual =
            self.language.tool().find().is_ok_and(|usual| std::ptr::eq(usual, toolchain));
        let built = Built {
            command: self.command(&self.run, toolchain, &[]),
            files: self.files.clone(),
            runtime: self.language.warm.filter(|_| is_usual),
            language: Some(self.language),
            copy: self.copy.clone(),
            ..Built::default()
        };
        let message = format!("`{}` builds as {}.", self.candidate.main, self.language.name);
        (Verdict::passed(BUILDS, message), Some(built))
    }

    /// The text of the student's files, for matching the patterns of a language's features.
    pub fn code_without_comments(&self) -> String {
        self.candidate.sources.iter().map(|it| syntax::without_comments(it) + "\n").collect()
    }

    pub fn command(&self, template: &[String], toolchain: &Toolchain, lists: &Lists) -> Command {
        let libraries = self.settings.libraries_for(self.language);
        let libraries: Vec<_> = libraries.iter().map(|name| format!("-l{name}")).collect();
        let tool = toolchain.path.to_string_lossy();
        // The runtime itself needs the last third of the memory.
        let heap = self.settings.memory_mb.unwrap_or(Limits::default().memory_mb) * 2 / 3;
        let placeholders = [
            ("{bin}", paths::folder(&tool).to_owned()),
            ("{tool}", tool.to_string()),
            ("{out}", self.copy.path("out")),
            ("{heap}", heap.max(16).to_string()),
            ("{main}", self.copy.path(&format!("src/{}", self.copy.main().copy_path))),
        ];
        let fill = |argument: &String| {
            let mut all = placeholders.iter().chain(&self.placeholders);
            let found = all.find(|(name, _)| argument.contains(name));
            found.map_or(argument.clone(), |(name, value)| argument.replace(name, value))
        };
        let options: Vec<_> =
            self.language.options.iter().map(fill).chain(self.options.clone()).collect();
        let flags = self.settings.flags_for(self.language);
        let common = [("{options}", &options[..]), ("{flags}", flags), ("{libraries}", &libraries)];
        let expand = |argument: &String| {
            let found = common.iter().chain(lists).find(|(name, _)| argument == name);
            found.map_or_else(|| vec![fill(argument)], |(_, list)| list.to_vec())
        };
        let mut env: Vec<_> = self.language.env.clone().into_iter().collect();
        env.push(("LC_ALL".into(), "C.UTF-8".into()));
        env.extend(self.env.iter().cloned());
        if let Some(variable) = &self.language.library_variable
            && !self.library_paths.is_empty()
        {
            env.push((variable.clone(), self.library_paths.join(":")));
        }
        let mut readable = toolchain.readable.clone();
        let outside = self.library_paths.iter().filter(|path| !path.starts_with(&self.copy.root));
        readable.extend(outside.map(PathBuf::from));
        let argv = template.iter().flat_map(expand).collect();
        let mut command = Command { argv, env, readable, needs_broker: self.needs_broker };
        toolchain::add_module_libraries(&mut command);
        command
    }
}

pub(super) fn teachers_library_paths(
    language: &Language,
    settings: &BuildSettings,
) -> Result<Vec<String>> {
    let paths = if language.libraries_are_paths { settings.libraries_for(language) } else { &[] };
    if let Some(missing) = paths.iter().find(|it| !it.starts_with('/') || !Path::new(it).exists()) {
        bail!(
            "the assignment's library `{missing}` must be the full path of a file or folder on \
             this machine"
        );
    }
    Ok(paths.to_vec())
}
