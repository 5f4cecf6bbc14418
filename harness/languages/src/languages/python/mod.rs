//! Python.

mod host;
mod python2;
mod syntax;

use std::ops::Range;

use anyhow::Result;
use tree_sitter::Node;
use viva_model::submission::paths;

use crate::Language;
use crate::build::group::{CopyPath, Member, ParsedFile};
use crate::build::job::BuildJob;
use crate::build::{BuildResult, versions};
use crate::calls::signature::Function;
use crate::edits::Patch;
use crate::hosts::{Purpose, VersionsBuild};
use crate::module::LanguageModule;
use crate::summary::SummaryBuilder;
use crate::syntax::{LoopNode, SyntaxTable};

pub struct Python;

impl LanguageModule for Python {
    fn language_toml(&self) -> &'static str {
        include_str!("language.toml")
    }

    fn advice_toml(&self) -> &'static str {
        include_str!("advice.toml")
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn syntax(&self) -> &'static SyntaxTable {
        &syntax::TABLE
    }

    fn summarize_node(&self, builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
        syntax::summarize_node(builder, node, ancestors);
    }

    /// A virtual environment has links such as `bin/python3.12` to the system's Python.
    fn generates(&self, path: &str) -> bool {
        let name = paths::name(path).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        name == "python" && paths::name(paths::folder(path)) == "bin"
    }

    /// A script named `random.py` would import itself instead of the standard module.
    fn adjust_copy_path(
        &self,
        python: &Language,
        path: &mut CopyPath,
        file: &ParsedFile,
        _: usize,
    ) {
        if python.is_standard_module(&path.stem) || file.summary.imports.contains(&path.stem) {
            path.stem += "_program";
        }
    }

    /// An absolute import is looked up next to the main script.
    fn import_origin<'a>(
        &self,
        import: &str,
        importer: &'a Member,
        main: &'a Member,
    ) -> Option<&'a Member> {
        Some(if import.starts_with('.') { importer } else { main })
    }

    /// Python 2 accepts only ASCII, unless a byte-order mark says that the file is UTF-8.
    fn adapt_text(&self, text: String, _: &Member, _: &[Member]) -> String {
        if text.is_ascii() { text } else { format!("\u{feff}{text}") }
    }

    /// Adds a substitute for the Windows module `msvcrt`, and settings for process pools.
    fn prepare(&self, job: &mut BuildJob) -> Result<()> {
        if job.copy.imports().any(|module| module == "msvcrt") {
            let path = format!("{}/windows_keys.py", job.copy.main_folder());
            job.copy.write(&path, include_str!("windows_keys.py"))?;
        }
        if job.copy.imports().any(|module| ["multiprocessing", "concurrent"].contains(&&**module)) {
            job.copy.write("support/site/sitecustomize.py", include_str!("sitecustomize.py"))?;
            job.library_paths.push(job.copy.path("support/site"));
        }
        Ok(())
    }

    fn limiting_files(&self) -> &'static [(&'static str, &'static str)] {
        &[("viva_test_limit.py", include_str!("viva_test_limit.py"))]
    }

    fn build(&self, job: &BuildJob) -> Result<BuildResult> {
        let as_python_3 = versions::try_each_standard(job, job.tool().find()?)?;
        match python2::build(job, &as_python_3)? {
            Some(as_python_2) => Ok(as_python_2),
            None => versions::retry_with_newer_tool(job, as_python_3),
        }
    }

    fn add_driver(&self, job: &mut BuildJob, _: &[(usize, &Function)]) -> Result<()> {
        start_with_driver(job, "calls.py")
    }

    fn build_versions(
        &self,
        job: &mut BuildJob,
        _: &[Patch],
        purpose: Purpose,
    ) -> Result<Option<VersionsBuild>> {
        host::build(job, purpose)
    }

    fn is_doc_string(&self, node: Node) -> bool {
        node.kind() == "expression_statement"
            && node.child_count() == 1
            && node.child(0).is_some_and(|child| child.kind() == "string")
    }

    fn special_loop(&self, node: Node) -> Option<LoopNode> {
        syntax::comprehension(node)
    }

    /// In `map(f, items)`, the items start at the second argument.
    fn iterated_arguments(&self, call: Node, arguments: Node) -> Option<Range<usize>> {
        Some(arguments.named_child(1)?.start_byte()..call.end_byte())
    }
}

/// Makes the job run this script in `support`, with the arguments that `calls.py` describes.
fn start_with_driver(job: &mut BuildJob, script: &str) -> Result<()> {
    job.copy.write("support/calls.py", include_str!("calls.py"))?;
    job.run.pop();
    // The driver sets up installed packages itself, once one is imported.
    job.run.push("-S".to_owned());
    job.run.extend([job.copy.path(&format!("support/{script}")), job.settings.functions.join(",")]);
    let roots = job.copy.members.iter().filter(|member| !member.is_imported);
    job.run.extend(roots.map(|member| job.copy.path(&format!("src/{}", member.copy_path))));
    Ok(())
}
