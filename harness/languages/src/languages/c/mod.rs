//! C and C++, which differ only in their data files and their grammars.

mod crash;
mod driver;
mod functions;
mod memory;
mod memory_reports;
mod sites;
mod syntax;
mod types;
mod versions;
mod windows;

use anyhow::Result;
use tree_sitter::Node;
use viva_model::dialogue::{Crash, Place};
use viva_sandbox::Launcher;

use crate::build::Built;
use crate::build::copy::SourceCopy;
use crate::build::group::Member;
use crate::build::job::{BuildJob, CompileResult};
use crate::calls::signature::Function;
use crate::edits::Patch;
use crate::hosts::{Purpose, VersionsBuild};
use crate::module::LanguageModule;
use crate::summary::{FileSummary, SummaryBuilder};
use crate::syntax::SyntaxTable;
use crate::toolchain::Toolchain;
use crate::{Pattern, Source};

/// The headers that declare the functions of the math library.
const MATH_HEADERS: [&str; 4] = ["math.h", "tgmath.h", "complex.h", "fenv.h"];

/// An error that was only a warning in older compilers. These would refuse the flag that allows it.
static STRICTER_THAN_BEFORE: Pattern = Pattern::new(
    r"(?m): error: .*\[-W(return-mismatch|declaration-missing-parameter-type|incompatible-function-pointer-types)\]$",
);

/// The file that lets a program be linked although it has no `main`.
const EMPTY_MAIN: &str = "support/empty-main";

#[derive(PartialEq)]
pub enum CFamily {
    C,
    Cpp,
}

impl LanguageModule for CFamily {
    fn language_toml(&self) -> &'static str {
        match self {
            CFamily::C => include_str!("c.toml"),
            CFamily::Cpp => include_str!("cpp.toml"),
        }
    }

    fn advice_toml(&self) -> &'static str {
        include_str!("advice.toml")
    }

    fn grammar(&self) -> tree_sitter::Language {
        match self {
            CFamily::C => tree_sitter_c::LANGUAGE.into(),
            CFamily::Cpp => tree_sitter_cpp::LANGUAGE.into(),
        }
    }

    fn syntax(&self) -> &'static SyntaxTable {
        match self {
            CFamily::C => &syntax::C_TABLE,
            CFamily::Cpp => &syntax::CPP_TABLE,
        }
    }

    fn summarize_node(&self, builder: &mut SummaryBuilder, node: Node, ancestors: &[Node]) {
        syntax::summarize_node(builder, node, ancestors);
    }

    /// C has no overloading, so a function's name alone identifies it.
    fn finish_summary(&self, summary: &mut FileSummary, _: &Source) {
        if *self == CFamily::C {
            let name = |symbol: &String| symbol.split('(').next().unwrap_or_default().to_owned();
            summary.symbols = summary.symbols.iter().map(name).collect();
        }
    }

    /// Under the teacher's driver, a `main` that the student wrote for testing gets another name.
    fn adapt_text(&self, text: String, member: &Member, members: &[Member]) -> String {
        static MAIN: Pattern = Pattern::new(r"\bmain(\s*\()");
        if !members[0].parsed.is_supplied || member.parsed.is_supplied {
            return text;
        }
        let index = members.iter().position(|it| it.copy_path == member.copy_path).unwrap_or(0);
        MAIN.regex().replace_all(&text, format!("unused_main_{index}$1")).into_owned()
    }

    fn prepare(&self, job: &mut BuildJob) -> Result<()> {
        if !memory::has_sanitizer(job) {
            crash::add_handler(job)?;
        }
        memory::prepare(job)?;
        // The student's or the teacher's own header may be included with angle brackets.
        job.options.extend(["-idirafter".to_owned(), job.copy.path(&job.copy.main_folder())]);
        if job.settings.as_library {
            let path = format!("{EMPTY_MAIN}.{}", job.language.extensions[0]);
            job.copy.write(&path, "__attribute__((weak)) int main(void) { return 0; }\n")?;
            job.extra_sources.push(job.copy.path(&path));
        }
        windows::add_substitutes(job)
    }

    fn functions(&self, copy: &SourceCopy) -> Option<Vec<Function>> {
        Some(functions::functions(copy, *self == CFamily::Cpp))
    }

    fn add_driver(&self, job: &mut BuildJob, functions: &[(usize, &Function)]) -> Result<()> {
        driver::add(job, functions, *self == CFamily::Cpp)
    }

    /// The linker needs several milliseconds to read the math library. So a C program that does
    /// not seem to need it is linked without it, and linked again if something is undefined.
    fn compile(
        &self,
        job: &BuildJob,
        toolchain: &Toolchain,
        standard: &[String],
    ) -> Result<CompileResult> {
        let with = |standard: &[String], math_library: &[String]| {
            job.compile(toolchain, &[("{standard}", standard), ("{math_library}", math_library)])
        };
        let compile = |math_library: &[String]| match with(standard, math_library)? {
            CompileResult::Rejected(output) if STRICTER_THAN_BEFORE.regex().is_match(&output) => {
                let names = STRICTER_THAN_BEFORE.regex().captures_iter(&output);
                let flags = names.map(|found| format!("-Wno-error={}", &found[1]));
                with(&Vec::from_iter(standard.iter().cloned().chain(flags)), math_library)
            }
            result => Ok(result),
        };
        let includes_math = job.copy.imports().any(|header| MATH_HEADERS.contains(&&**header));
        if *self == CFamily::C && !includes_math {
            match compile(&[])? {
                CompileResult::Rejected(output) if output.to_lowercase().contains("undefined") => {}
                result => return Ok(result),
            }
        }
        compile(&["-lm".to_owned()])
    }

    fn build_versions(
        &self,
        job: &mut BuildJob,
        patches: &[Patch],
        purpose: Purpose,
    ) -> Result<Option<VersionsBuild>> {
        versions::build(self, job, patches, purpose)
    }

    fn crash_report_prefix(&self) -> Option<&'static str> {
        Some(crash::REPORT_PREFIX)
    }

    fn read_report(&self, output: &str, copy: &SourceCopy) -> Option<(usize, Crash)> {
        memory_reports::read(output, copy)
    }

    fn locate_crash(
        &self,
        built: &Built,
        report: &str,
        launcher: &Launcher,
    ) -> Result<Option<Place>> {
        crash::locate(built, report, launcher)
    }

    fn is_prototype(&self, node: Node) -> bool {
        syntax::is_prototype(node)
    }
}
