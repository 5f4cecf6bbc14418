//! Java.

mod packages;
mod sites;
mod syntax;
mod versions;

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use tree_sitter::Node;
use viva_model::dialogue::{Limits, Transcript};
use viva_model::submission::{File, paths};
use viva_sandbox::{Command, Launcher};

use crate::build::group::{CopyPath, Member, ParsedFile};
use crate::build::job::BuildJob;
use crate::calls::signature::Function;
use crate::edits::Patch;
use crate::hosts::{Purpose, VersionsBuild};
use crate::module::LanguageModule;
use crate::summary::{CanStart, FileSummary, SummaryBuilder};
use crate::syntax::SyntaxTable;
use crate::{Language, Source};

/// The classes that call a program's methods, with their text.
const DRIVER: [(&str, &str); 3] = [
    ("ClassFiles", include_str!("ClassFiles.java")),
    ("Calls", include_str!("Calls.java")),
    ("Values", include_str!("Values.java")),
];

pub struct Java;

impl LanguageModule for Java {
    fn language_toml(&self) -> &'static str {
        include_str!("language.toml")
    }

    fn advice_toml(&self) -> &'static str {
        include_str!("advice.toml")
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn syntax(&self) -> &'static SyntaxTable {
        &syntax::TABLE
    }

    fn summarize_node(&self, builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
        syntax::summarize_node(builder, node, ancestors);
    }

    /// A syntax error can hide the class, which is probably named like the file.
    fn finish_summary(&self, summary: &mut FileSummary, source: &Source) {
        if summary.has_errors {
            summary.defines.insert(paths::stem(&source.path).to_owned());
        }
    }

    fn is_copy_of_supplied(&self, own: &FileSummary, supplied: &FileSummary) -> bool {
        own.can_start == CanStart::No && !own.defines.is_disjoint(&supplied.defines)
    }

    /// `javac` requires a file to be named after its public class. Each file gets its own folder,
    /// so that two files can have the same name.
    fn adjust_copy_path(&self, _: &Language, path: &mut CopyPath, file: &ParsedFile, index: usize) {
        path.folder = index.to_string();
        path.stem = match &file.summary.public_class {
            Some(class) if class.len() < 200 => class.clone(),
            _ if path.stem.starts_with(char::is_alphabetic) => path.stem.replace('-', "_"),
            _ => "Main".to_owned(),
        };
    }

    fn adapt_text(&self, text: String, member: &Member, members: &[Member]) -> String {
        packages::expose_supplied_classes(text, member, members)
    }

    fn adapt_to_tests(&self, language: &Language, files: &mut [File], tests: &[File]) {
        packages::move_to_package_of_tests(language, files, tests);
    }

    /// Puts every jar that was supplied or handed in on the class path.
    fn prepare(&self, job: &mut BuildJob) -> Result<()> {
        let own = job.submission.files.iter().filter(|file| !job.settings.replaces(file));
        let files = job.settings.supplied.iter().chain(own);
        for (index, jar) in files.filter(|it| paths::extension(&it.path) == "jar").enumerate() {
            let path = format!("support/{index}.jar");
            job.copy.write(&path, &jar.bytes)?;
            job.library_paths.push(job.copy.path(&path));
        }
        let class_path = [&[job.copy.path("out")], &job.library_paths[..]].concat().join(":");
        job.placeholders.push(("{class_path}", class_path));
        job.placeholders.push(("{class}", main_class(&job.copy.members)));
        Ok(())
    }

    fn add_driver(&self, job: &mut BuildJob, _: &[(usize, &Function)]) -> Result<()> {
        let sources = versions::write_classes(job, &DRIVER)?;
        job.extra_sources.extend(sources);
        job.run.pop();
        job.run.extend(["viva.Calls", "{out}", "{class}"].map(str::to_owned));
        Ok(())
    }

    fn build_versions(
        &self,
        job: &mut BuildJob,
        patches: &[Patch],
        purpose: Purpose,
    ) -> Result<Option<VersionsBuild>> {
        versions::build(job, patches, purpose)
    }

    /// The sandbox can keep `javac` running between builds.
    fn launch_compiler(
        &self,
        launcher: &Launcher,
        command: &Command,
        folder: &Path,
    ) -> Result<Transcript> {
        launcher.javac(command, folder, &Limits::for_tools())
    }

    /// The grammar has no single node for the `System.out.println` of a method call.
    fn special_callee(&self, node: Node, _: &Source) -> Option<Range<usize>> {
        let call = Some(node).filter(|node| node.kind() == "method_invocation")?;
        Some(call.start_byte()..call.child_by_field_name("name")?.end_byte())
    }
}

/// The class to start, as the JVM names it.
fn main_class(members: &[Member]) -> String {
    let (main, summary) = (&members[0], &members[0].parsed.summary);
    let class = summary.main_class.as_deref().unwrap_or(paths::stem(&main.copy_path));
    let is_moved = main.parsed.is_supplied && summary.package.is_empty();
    let package = packages::destination(members).filter(|_| is_moved).unwrap_or(&summary.package);
    format!("{package}.{class}").trim_start_matches('.').to_owned()
}
