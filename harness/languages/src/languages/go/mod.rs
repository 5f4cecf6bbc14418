//! Go.

mod compile;
mod driver;
mod files;
mod loop_variables;
mod manifest;
mod names;
mod newer;
mod packages;
mod standard_library;
mod syntax;

use std::sync::Arc;

use anyhow::Result;
use tree_sitter::Node;

use crate::Source;
use crate::build::group::{FilePool, ParsedFile};
use crate::build::job::{BuildJob, CompileResult};
use crate::build::{BuildResult, versions};
use crate::calls::signature::Function;
use crate::module::LanguageModule;
use crate::summary::{FileSummary, SummaryBuilder};
use crate::syntax::{LoopNode, SyntaxTable};
use crate::toolchain::Toolchain;

pub struct Go;

impl LanguageModule for Go {
    fn language_toml(&self) -> &'static str {
        include_str!("language.toml")
    }

    fn advice_toml(&self) -> &'static str {
        include_str!("advice.toml")
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_go::LANGUAGE.into()
    }

    fn syntax(&self) -> &'static SyntaxTable {
        &syntax::TABLE
    }

    fn summarize_node(&self, builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
        syntax::summarize_node(builder, node, ancestors);
    }

    fn finish_summary(&self, summary: &mut FileSummary, source: &Source) {
        syntax::finish_summary(summary, source);
    }

    fn related_files<'a>(
        &self,
        pool: &'a FilePool,
        roots: &[&Arc<ParsedFile>],
    ) -> Vec<&'a Arc<ParsedFile>> {
        files::related(pool, roots)
    }

    fn prepare(&self, job: &mut BuildJob) -> Result<()> {
        compile::prepare(job)
    }

    fn build(&self, job: &BuildJob) -> Result<BuildResult> {
        let (verdict, built) = versions::build(job)?;
        Ok((newer::reconsider(job, verdict)?, built))
    }

    fn compile(
        &self,
        job: &BuildJob,
        toolchain: &Toolchain,
        _standard: &[String],
    ) -> Result<CompileResult> {
        compile::program(job, toolchain)
    }

    fn add_driver(&self, job: &mut BuildJob, _functions: &[(usize, &Function)]) -> Result<()> {
        driver::add(job)
    }

    fn usual_spelling(&self, callee: &str) -> Option<String> {
        syntax::usual_spelling(callee)
    }

    fn special_loop(&self, node: Node) -> Option<LoopNode> {
        syntax::as_loop(node)
    }
}
