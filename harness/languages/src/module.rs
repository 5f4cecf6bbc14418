//! The trait that each language implements, for what its `language.toml` cannot express.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use tree_sitter::Node;
use viva_model::dialogue::{Crash, Limits, Place, Transcript};
use viva_model::submission::{File, Submission, paths};
use viva_sandbox::{Command, Launcher};

use crate::build::copy::SourceCopy;
use crate::build::group::{CopyPath, FilePool, Member, ParsedFile};
use crate::build::job::{BuildJob, CompileResult};
use crate::build::{BuildResult, Built, versions};
use crate::calls::signature::Function;
use crate::edits::Patch;
use crate::hosts::{Purpose, VersionsBuild};
use crate::summary::{FileSummary, SummaryBuilder};
use crate::syntax::{LoopNode, SyntaxTable};
use crate::toolchain::Toolchain;
use crate::{Language, Source};

/// The code of one language. Only the first four methods are required.
pub trait LanguageModule: Sync {
    /// The text of the language's data file. [`Language`] describes its keys.
    fn language_toml(&self) -> &'static str;

    fn grammar(&self) -> tree_sitter::Language;

    fn syntax(&self) -> &'static SyntaxTable;

    /// Records what one node defines or imports, or that a program can start there. It is called
    /// for every node of a file in order. `ancestors` starts with the root.
    fn summarize_node(&self, builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]);

    // Recognizing files, and finding those of one program.

    /// Corrects a file's summary after all of its nodes have been seen.
    fn finish_summary(&self, _summary: &mut FileSummary, _source: &Source) {}

    /// Whether the language's tools made this file, for cases that `generated` cannot list.
    fn generates(&self, _lowercase_path: &str) -> bool {
        false
    }

    /// Whether a student's file is a copy of a supplied file, although their names differ.
    fn is_copy_of_supplied(&self, _own: &FileSummary, _supplied: &FileSummary) -> bool {
        false
    }

    /// A file that belongs to the program of `main`, although no import leads to it.
    fn implicit_file<'a>(
        &self,
        _pool: &'a FilePool,
        _main: &ParsedFile,
        _submission: &Submission,
    ) -> Option<&'a Arc<ParsedFile>> {
        None
    }

    /// All the other files of the program of `roots`, if the language finds them by its own rules.
    fn related_files<'a>(
        &self,
        _pool: &'a FilePool,
        _roots: &[&Arc<ParsedFile>],
    ) -> Vec<&'a Arc<ParsedFile>> {
        Vec::new()
    }

    /// Changes where a file that nothing imports is put in the copy. The main file has index 0.
    fn adjust_copy_path(
        &self,
        _language: &Language,
        _path: &mut CopyPath,
        _file: &ParsedFile,
        _index: usize,
    ) {
    }

    /// The file that an import is relative to. `None` if the import cannot be of a local file.
    fn import_origin<'a>(
        &self,
        _import: &str,
        importer: &'a Member,
        _main: &'a Member,
    ) -> Option<&'a Member> {
        Some(importer)
    }

    /// The folder in which an import is looked up, given a path of its origin.
    fn import_folder<'a>(&self, origin_path: &'a str, _importer: &Member) -> &'a str {
        paths::folder(origin_path)
    }

    // Building.

    /// The text to write to the copy, given the text after the language's rewrites. Every line
    /// must keep its number.
    fn adapt_text(&self, text: String, _member: &Member, _members: &[Member]) -> String {
        text
    }

    /// See [`Language::adapt_to_tests`].
    fn adapt_to_tests(&self, _language: &Language, _files: &mut [File], _tests: &[File]) {}

    /// The files that `tests.limiting_variables` rely on, with their text.
    fn limiting_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Adds support files, options and placeholders after the source has been copied.
    fn prepare(&self, _job: &mut BuildJob) -> Result<()> {
        Ok(())
    }

    /// Builds the program. The default tries each standard, and then a newer compiler.
    fn build(&self, job: &BuildJob) -> Result<BuildResult> {
        versions::build(job)
    }

    /// Compiles the program with one toolchain and one standard.
    fn compile(
        &self,
        job: &BuildJob,
        toolchain: &Toolchain,
        standard: &[String],
    ) -> Result<CompileResult> {
        job.compile(toolchain, &[("{standard}", standard)])
    }

    /// Runs the compiler's command in the sandbox.
    fn launch_compiler(
        &self,
        launcher: &Launcher,
        command: &Command,
        folder: &std::path::Path,
    ) -> Result<Transcript> {
        launcher.run_tool(command, folder, &Limits::for_tools())
    }

    // Calling functions.

    /// The program's signatures. `None` means that its driver finds functions by name.
    fn functions(&self, _copy: &SourceCopy) -> Option<Vec<Function>> {
        None
    }

    /// Turns a prepared job into that of a driver, which [`crate::calls`] describes. `functions` are
    /// some of [`LanguageModule::functions`], each with the number by which calls name it.
    fn add_driver(&self, _job: &mut BuildJob, _functions: &[(usize, &Function)]) -> Result<()> {
        anyhow::bail!("viva cannot call functions in this language")
    }

    // Trying edited versions.

    /// Builds a prepared job's program together with its patched versions, as [`crate::hosts`]
    /// describes. `None` means that this program must be run in a slower way.
    fn build_versions(
        &self,
        _job: &mut BuildJob,
        _patches: &[Patch],
        _purpose: Purpose,
    ) -> Result<Option<VersionsBuild>> {
        Ok(None)
    }

    // Explaining failures.

    /// The text of the language's `advice.toml`. `LanguageAdvice` describes its keys.
    fn advice_toml(&self) -> &'static str {
        ""
    }

    /// If viva adds a crash handler to programs, the text with which its report starts.
    fn crash_report_prefix(&self) -> Option<&'static str> {
        None
    }

    /// If a tool that checks memory has printed a report: where it starts, and what it says.
    fn read_report(&self, _output: &str, _copy: &SourceCopy) -> Option<(usize, Crash)> {
        None
    }

    /// Finds the student's line from that handler's report.
    fn locate_crash(
        &self,
        _built: &Built,
        _report: &str,
        _launcher: &Launcher,
    ) -> Result<Option<Place>> {
        Ok(None)
    }

    // Reading syntax that a `SyntaxTable` cannot describe.

    /// Whether the node is a string that serves as a comment.
    fn is_doc_string(&self, _node: Node) -> bool {
        false
    }

    /// Whether the node names a function without defining or using it.
    fn is_prototype(&self, _node: Node) -> bool {
        false
    }

    /// If the node is a call that the table cannot describe, the bytes that name what it calls.
    fn special_callee(&self, _node: Node, _source: &Source) -> Option<Range<usize>> {
        None
    }

    /// Another spelling of what is called, with the name that other languages give the function.
    fn usual_spelling(&self, _callee: &str) -> Option<String> {
        None
    }

    /// If the node is a loop that the table cannot describe, its description.
    fn special_loop(&self, _node: Node) -> Option<LoopNode> {
        None
    }

    /// In a call of a function such as `map`, the bytes that produce the items. `None` means that
    /// they come before the arguments, as in `items.map(f)`.
    fn iterated_arguments(&self, _call: Node, _arguments: Node) -> Option<Range<usize>> {
        None
    }
}
