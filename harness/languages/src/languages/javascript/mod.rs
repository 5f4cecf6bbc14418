//! JavaScript, run with Node.

mod calls;
mod host;
mod syntax;

use anyhow::Result;
use tree_sitter::Node;

use crate::Language;
use crate::build::group::{CopyPath, Member, ParsedFile, safe_name};
use crate::build::job::BuildJob;
use crate::calls::signature::Function;
use crate::edits::Patch;
use crate::hosts::{Purpose, VersionsBuild};
use crate::module::LanguageModule;
use crate::summary::SummaryBuilder;
use crate::syntax::SyntaxTable;

/// The npm packages that `keyboard.cjs` substitutes for, each with its export there.
const INPUT_PACKAGES: [(&str, &str); 2] =
    [("prompt-sync", "promptSync"), ("readline-sync", "readlineSync")];
/// The functions of a browser that `keyboard.cjs` defines.
const BROWSER_FUNCTIONS: [&str; 3] = ["prompt", "alert", "confirm"];

pub struct JavaScript;

impl LanguageModule for JavaScript {
    fn language_toml(&self) -> &'static str {
        include_str!("language.toml")
    }

    fn advice_toml(&self) -> &'static str {
        include_str!("advice.toml")
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_javascript::LANGUAGE.into()
    }

    fn syntax(&self) -> &'static SyntaxTable {
        &syntax::TABLE
    }

    fn summarize_node(&self, builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
        syntax::summarize_node(builder, node, ancestors);
    }

    /// The main file's extension tells Node which kind of module it is.
    fn adjust_copy_path(&self, _: &Language, path: &mut CopyPath, file: &ParsedFile, index: usize) {
        if index == 0 {
            // In Node's stack traces, the start of a path with spaces cannot be found.
            path.folder = path.folder.split('/').map(safe_name).collect::<Vec<_>>().join("/");
            path.extension = if is_es_module(file) { "mjs" } else { "cjs" }.to_owned();
        }
    }

    /// An import that does not start with a dot names a package.
    fn import_origin<'a>(
        &self,
        import: &str,
        importer: &'a Member,
        _: &'a Member,
    ) -> Option<&'a Member> {
        import.starts_with('.').then_some(importer)
    }

    /// Adds a `package.json`, and substitutes for the usual ways to read from the keyboard.
    fn prepare(&self, job: &mut BuildJob) -> Result<()> {
        let copy = &job.copy;
        let mut plain_files = copy.members.iter().filter(|it| it.copy_path.ends_with(".js"));
        let kind =
            if plain_files.any(|it| is_es_module(&it.parsed)) { "module" } else { "commonjs" };
        copy.write("src/package.json", format!("{{ \"type\": \"{kind}\" }}\n"))?;
        copy.write("support/keyboard.cjs", include_str!("keyboard.cjs"))?;
        let keyboard = copy.path("support/keyboard.cjs");
        for (package, export) in INPUT_PACKAGES {
            if copy.imports().any(|import| import == package) {
                let quoted = serde_json::json!(keyboard);
                let text = format!("module.exports = require({quoted}).{export};\n");
                copy.write(&format!("src/node_modules/{package}/index.js"), text)?;
            }
        }
        if copy.imports().any(|import| import.contains("readline") && import != "readline-sync") {
            copy.write("support/no_echo.cjs", include_str!("no_echo.cjs"))?;
            job.options.extend(["--require".to_owned(), copy.path("support/no_echo.cjs")]);
        }
        if BROWSER_FUNCTIONS.iter().any(|name| copy.mentions(name)) {
            job.options.extend(["--require".to_owned(), keyboard]);
        }
        Ok(())
    }

    fn add_driver(&self, job: &mut BuildJob, _: &[(usize, &Function)]) -> Result<()> {
        calls::start_with_driver(job, "calls.cjs")?;
        calls::open_files(job)
    }

    fn build_versions(
        &self,
        job: &mut BuildJob,
        _: &[Patch],
        purpose: Purpose,
    ) -> Result<Option<VersionsBuild>> {
        host::build(job, purpose)
    }
}

fn is_es_module(file: &ParsedFile) -> bool {
    file.summary.tags.contains(syntax::ES_MODULE)
}
