//! A language's data, which is read from the `language.toml` in its folder.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;
use viva_model::submission::{File, paths};
use viva_sandbox::Runtime;

use crate::build::advice::LanguageAdvice;
use crate::calls::CallSettings;
use crate::hosts::Costs;
use crate::languages::MODULES;
use crate::module::LanguageModule;
use crate::syntax::Starter;
use crate::toolchain::Tool;
use crate::{Pattern, Source, source_extension};

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let load = |(index, module): (usize, &&dyn LanguageModule)| Language {
        index,
        ..toml::from_str(module.language_toml()).expect("each language.toml is valid")
    };
    MODULES.iter().enumerate().map(load).collect()
});

/// A language that students may use.
///
/// In the commands `compile` and `run`, these placeholders are replaced by any number of
/// arguments: `{standard}`, `{options}`, `{sources}`, and the teacher's `{flags}` and
/// `{libraries}`. These are replaced within an argument: `{tool}`, `{bin}` (the tool's folder),
/// `{out}` (the folder for compiled code), `{main}` (the main file) and `{heap}` (in MB).
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// The name in assignment files and results.
    pub id: String,
    /// The name in messages.
    pub name: String,

    // Recognizing files.
    /// In lower case, with the usual one first.
    pub extensions: Vec<String>,
    /// The extensions of files that other files include, and that are never compiled alone.
    pub(crate) headers: Vec<String>,
    misnamed: Option<Misnamed>,
    /// The programs that a `#!` line may name.
    interpreters: Vec<String>,
    /// The extensions of compiled libraries, which are never a program's data files.
    pub(crate) library_extensions: Vec<String>,
    /// Source files that configure a tool, and are never the student's program. A leading `*`
    /// matches any text.
    pub(crate) tool_scripts: Vec<String>,
    /// Matches a file that names its own encoding. The first group is the name.
    encoding_line: Option<Pattern>,
    pub generated: GeneratedFiles,
    pub tests: TestFiles,

    // Finding the files of one program.
    /// The ids of other languages whose files a program may use, but never starts in.
    pub(crate) also_uses: Vec<String>,
    pub(crate) linking: Linking,
    /// The file that is loaded when its folder is imported.
    pub(crate) package_file: Option<String>,
    /// If false, an import of `lib/util` also finds a `util` at the top of the submission.
    pub(crate) strict_import_folders: bool,
    /// Standard modules whose names students also give to their own files, separated by spaces.
    standard_modules: String,

    // Building and running.
    tool: Tool,
    /// Tools that only some programs need, by name.
    pub(crate) optional_tools: BTreeMap<String, Tool>,
    /// The runtime of `run`, if it can be kept warm.
    pub(crate) warm: Option<Runtime>,
    /// Programs run from their source and need no `main`. `compile` only checks their syntax.
    pub(crate) interpreted: bool,
    /// Sets of flags that select a version of the language. viva tries each until one compiles.
    pub(crate) standards: Vec<Vec<String>>,
    /// With `{source}` in place of `{sources}`, this command runs once for each file.
    pub(crate) compile: Vec<String>,
    /// The compiler accepts a program that has no `main`, so viva has to report that error.
    pub(crate) compiles_without_main: bool,
    pub(crate) options: Vec<String>,
    pub(crate) run: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    /// The teacher names libraries by their full paths, not by names for the linker.
    pub(crate) libraries_are_paths: bool,
    /// The environment variable that lists those paths.
    pub(crate) library_variable: Option<String>,
    /// For a teacher's command, that list starts with the working folder.
    pub(crate) searches_working_folder: bool,
    /// The environment variable from which `make` takes the compiler.
    pub(crate) compiler_variable: Option<String>,
    /// Programs allocate and free memory themselves, and can be built with a `MemoryTool`.
    pub has_memory_checks: bool,
    /// A program that uses one of these names may run shell commands.
    pub(crate) shell_functions: Vec<String>,
    /// A program that uses one of these names may list the files in a folder.
    pub(crate) listing_functions: Vec<String>,
    #[serde(rename = "rewrite")]
    pub(crate) rewrites: Vec<Rewrite>,
    #[serde(rename = "feature")]
    pub(crate) features: Vec<Feature>,

    pub(crate) calls: CallSettings,
    pub effort: Costs,

    // Explaining failures.
    /// Matches a compile error. It has the groups `file` and `line`, and its other named groups
    /// say what is wrong.
    pub(crate) error: Pattern,
    /// Lines of the compiler's output that contain one of these texts are not shown.
    pub(crate) hide_lines_with: Vec<String>,
    /// Matches a runtime's crash report from its first character. Its named groups are the summary.
    pub(crate) crash: Pattern,
    /// Matches one stack frame of that report, with the groups `file` and `line`.
    pub(crate) frame: Pattern,
    /// The report lists the innermost frame last.
    pub innermost_last: bool,
    /// Matches the summary of a crash that the memory limit caused.
    pub(crate) out_of_memory: Pattern,
    /// `==` compares the addresses of two strings, not their text.
    pub compares_strings_by_address: bool,

    pub starter: Starter,

    /// The position in [`MODULES`].
    #[serde(skip)]
    index: usize,
    #[serde(skip)]
    advice: OnceLock<LanguageAdvice>,
}

/// A file with another language's extension is in this language if it contains the text.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Misnamed {
    extension: String,
    contains: String,
}

/// What a language's tools leave among a student's files.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GeneratedFiles {
    /// Names of folders, in lower case.
    folders: Vec<String>,
    extensions: Vec<String>,
    /// The extensions of compiled code, which is kept only if the submission has no source.
    pub compiled_extensions: Vec<String>,
    /// A file with one of these names shows that its whole folder was generated.
    pub folder_markers: Vec<String>,
}

/// The names of files that need special treatment when the teacher's tests run.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestFiles {
    /// A student's file with one of these names would change how the tests are run.
    pub settings_files: Vec<String>,
    /// These are the student's own, even if the teacher has a file with the same name.
    pub always_kept: Vec<String>,
    /// The environment variables that make its test runners stop each test after `{seconds}`.
    pub limiting_variables: BTreeMap<String, String>,
}

/// How a program uses code in files that it does not import.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Linking {
    /// It cannot.
    #[default]
    ImportsOnly,
    /// It names a class. That class may have a `main` of its own.
    ByClass,
    /// It names a function or a variable. No two files may define the same function.
    BySymbol,
}

/// A change to the copy of each source file. It must not add or remove lines.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rewrite {
    /// The pattern is not even compiled unless the file contains this text.
    pub if_contains: String,
    pub pattern: Pattern,
    pub replacement: String,
}

/// A feature that needs a recent version of the language's tool. If the usual tool is older, viva
/// looks for a newer one. If there is none, it asks for review.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Feature {
    pub version: Vec<u32>,
    pub description: String,
    /// The program uses the feature if this matches its code.
    pub pattern: Pattern,
    /// If given, the program uses the feature if the summary of a file has this tag.
    pub tag: Option<String>,
    /// The tag counts only in the file where the program starts.
    pub is_about_main: bool,
    /// An older tool compiles the program, and the program fails only when it runs.
    pub fails_when_run: bool,
}

impl Language {
    pub fn all() -> &'static [Language] {
        &LANGUAGES
    }

    /// Finds a language by its id or its name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Language> {
        let matches = |known: &String| known.eq_ignore_ascii_case(name);
        Language::all().iter().find(|language| matches(&language.id) || matches(&language.name))
    }

    /// The language of a file, from its extension or else its `#!` line. A header has none.
    pub fn of(file: &File) -> Option<&'static Language> {
        let extension = source_extension(&file.path);
        let by_content = Language::all().iter().find(|language| {
            let misnamed = language.misnamed.as_ref().filter(|it| it.extension == extension);
            misnamed.is_some_and(|it| file.text().contains(&it.contains))
        });
        by_content.or_else(|| Language::with_extension(&extension)).or_else(|| {
            let line = file.bytes.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
            let line = String::from_utf8_lossy(line);
            Language::all().iter().find(|it| it.interpreters.iter().any(|name| line.contains(name)))
        })
    }

    /// The extension must be in lower case.
    pub fn with_extension(extension: &str) -> Option<&'static Language> {
        Language::all().iter().find(|it| it.extensions.iter().any(|known| known == extension))
    }

    /// Whether the file is a header of this language.
    pub fn has_header(&self, file: &File) -> bool {
        self.headers.contains(&source_extension(&file.path))
    }

    /// Whether this language's tools made the file. The path must be in lower case.
    pub fn generates(&self, path: &str) -> bool {
        path.split('/').any(|part| self.generated.folders.iter().any(|folder| folder == part))
            || self.generated.extensions.contains(&paths::extension(path))
            || self.module().generates(path)
    }

    /// The processor time that its runtime may need in order to start.
    pub fn start_seconds(&self) -> f64 {
        self.calls.start_seconds
    }

    /// The compiler or interpreter.
    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    /// Reads a file as source code in this language, with Unix line endings.
    pub fn source(&self, file: &File) -> Source {
        let text = self.text_as_declared(file).unwrap_or_else(|| file.text());
        let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        // Old editors end a file with Ctrl-Z.
        let text = text.trim_end_matches(['\x1a', '\0']).to_owned();
        Source { path: file.path.clone(), language: self.id.clone(), text }
    }

    /// An editor that saves a file as UTF-8 leaves the old name in it, so the name is ignored then.
    fn text_as_declared(&self, file: &File) -> Option<String> {
        let line = self.encoding_line.as_ref().filter(|_| str::from_utf8(&file.bytes).is_err())?;
        let name = line.regex().captures(&file.text())?[1].replace("latin-", "latin");
        Some(encoding_rs::Encoding::for_label(name.as_bytes())?.decode(&file.bytes).0.into_owned())
    }

    /// Changes those of the student's files that are in this language, if the teacher's tests
    /// could not otherwise use them. Every line keeps its number.
    pub fn adapt_to_tests(&self, files: &mut [File], tests: &[File]) {
        self.module().adapt_to_tests(self, files, tests);
    }

    /// The files that `tests.limiting_variables` rely on, with their text.
    pub fn limiting_files(&self) -> &'static [(&'static str, &'static str)] {
        self.module().limiting_files()
    }

    pub(crate) fn module(&self) -> &'static dyn LanguageModule {
        MODULES[self.index]
    }

    /// It is parsed on first use, because a correct program needs no advice.
    pub(crate) fn advice(&self) -> &LanguageAdvice {
        self.advice.get_or_init(|| {
            toml::from_str(self.module().advice_toml()).expect("each advice.toml is valid")
        })
    }

    pub(crate) fn is_standard_module(&self, name: &str) -> bool {
        self.standard_modules.split_whitespace().any(|module| module == name)
    }

    pub(crate) fn is_tool_script(&self, path: &str) -> bool {
        self.tool_scripts.iter().any(|script| match script.strip_prefix('*') {
            Some(ending) => path.ends_with(ending),
            None => paths::name(path) == script,
        })
    }
}
