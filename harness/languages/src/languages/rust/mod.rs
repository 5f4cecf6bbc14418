//! Rust.

mod cargo;
mod driver;
mod functions;
mod sites;
mod syntax;

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use tree_sitter::Node;
use viva_model::submission::{Submission, paths};

use crate::Source;
use crate::build::copy::SourceCopy;
use crate::build::group::{FilePool, Member, ParsedFile};
use crate::build::job::BuildJob;
use crate::build::{BuildResult, versions};
use crate::calls::signature::Function;
use crate::combined::{self, Compiler};
use crate::edits::Patch;
use crate::hosts::{Purpose, VersionsBuild};
use crate::module::LanguageModule;
use crate::summary::{CanStart, SummaryBuilder};
use crate::syntax::SyntaxTable;

pub struct Rust;

impl LanguageModule for Rust {
    fn language_toml(&self) -> &'static str {
        include_str!("language.toml")
    }

    fn advice_toml(&self) -> &'static str {
        include_str!("advice.toml")
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }

    fn syntax(&self) -> &'static SyntaxTable {
        &syntax::TABLE
    }

    fn summarize_node(&self, builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
        syntax::summarize_node(builder, node, ancestors);
    }

    /// The programs of a Cargo project can use the project's library.
    fn implicit_file<'a>(
        &self,
        pool: &'a FilePool,
        main: &ParsedFile,
        submission: &Submission,
    ) -> Option<&'a Arc<ParsedFile>> {
        let library = cargo::library_path(&main.source.path, submission)?;
        pool.own().find(|file| file.source.path == library && library != main.source.path)
    }

    /// The submodules of a module `a.rs` are in the folder `a`.
    fn import_folder<'a>(&self, origin_path: &'a str, importer: &Member) -> &'a str {
        if importer.is_imported && paths::name(origin_path) != "mod.rs" {
            origin_path.trim_end_matches(".rs")
        } else {
            paths::folder(origin_path)
        }
    }

    fn build(&self, job: &BuildJob) -> Result<BuildResult> {
        match cargo::Project::of(job.candidate, job.submission) {
            Some(project) => project.build(job),
            None => versions::build(job),
        }
    }

    /// `rustc` builds a program only if it has a `main`.
    fn prepare(&self, job: &mut BuildJob) -> Result<()> {
        let roots = job.copy.members.iter().filter(|it| job.settings.as_library && !it.is_imported);
        for member in roots.filter(|it| {
            it.parsed.summary.can_start == CanStart::No && !it.parsed.summary.has_errors
        }) {
            job.copy.append(&format!("src/{}", member.copy_path), "\nfn main() {}\n")?;
        }
        Ok(())
    }

    fn functions(&self, copy: &SourceCopy) -> Option<Vec<Function>> {
        Some(functions::functions(copy))
    }

    fn add_driver(&self, job: &mut BuildJob, functions: &[(usize, &Function)]) -> Result<()> {
        driver::add(job, functions)
    }

    /// There is no host, and Cargo projects get a build for each version.
    fn build_versions(
        &self,
        job: &mut BuildJob,
        patches: &[Patch],
        purpose: Purpose,
    ) -> Result<Option<VersionsBuild>> {
        if purpose != Purpose::Processes
            || cargo::Project::of(job.candidate, job.submission).is_some()
        {
            return Ok(None);
        }
        job.options.push("--cap-lints=allow".to_owned());
        let compiler = Compiler {
            table: &sites::TABLE,
            epilogue: sites::EPILOGUE,
            compile: &|job, toolchain, standard| self.compile(job, toolchain, standard),
        };
        combined::build(job, patches, &compiler)
    }

    fn special_callee(&self, node: Node, source: &Source) -> Option<Range<usize>> {
        syntax::generic_callee(node).or_else(|| syntax::callee_in_macro(node, source))
    }
}
