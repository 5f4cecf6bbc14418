//! Builds a C or C++ program with AddressSanitizer, or for valgrind.

use anyhow::Result;
use viva_model::submission::File;

use crate::Pattern;
use crate::build::job::BuildJob;
use crate::memory::MemoryTool;
use crate::toolchain::Tool;

/// Older sanitizers fail at random in a position-independent program on kernels that randomise many
/// bits of its address.
const FOR_SANITIZER: [&str; 9] = [
    "-fsanitize=address,bounds",
    "-fsanitize-undefined-trap-on-error",
    "-fsanitize-coverage=trace-pc",
    "-fno-omit-frame-pointer",
    "-fno-pie",
    "-no-pie",
    "-Wl,--wrap=main",
    "-D_GLIBCXX_SANITIZE_VECTOR",
    "-DVIVA_CHECKS_LEAKS",
];
/// Older versions of valgrind and addr2line cannot read all of the newer debugging format.
const FOR_BOTH: [&str; 4] = ["-O0", "-gdwarf-4", "-g1", "-w"];
const SANITIZER_OPTIONS: &str = "color=never:print_legend=0:allow_addr2line=1:handle_sigill=1:\
    detect_leaks=1:detect_stack_use_after_return=1:allocator_may_return_null=1:\
    detect_odr_violation=0:quarantine_size_mb=64:max_malloc_fill_size=0";
const VALGRIND_OPTIONS: [&str; 9] = [
    "--quiet",
    "--vgdb=no",
    "--error-exitcode=23",
    "--exit-on-first-error=yes",
    "--track-origins=yes",
    "--leak-check=no",
    "--read-inline-info=no",
    "--num-callers=30",
    "--fullpath-after=",
];
/// A struct that is written to a file usually has bytes that were never set, and no harm is done.
const SUPPRESSIONS: &str = "{\nunused-bytes\nMemcheck:Param\nwrite(buf)\n...\nobj:*\n}\n\
    {\nunused-bytes\nMemcheck:Param\nwritev(vector[...])\n...\nobj:*\n}\n";

/// Whether a sanitizer reports the program's crashes.
pub fn has_sanitizer(job: &BuildJob) -> bool {
    let is_sanitizer = |flag: &String| flag.starts_with("-fsanitize=");
    job.settings.memory_tool == Some(MemoryTool::Sanitizer)
        || job.settings.flags_for(job.language).iter().any(is_sanitizer)
}

/// If the assignment builds with its own command, the macros and the standard that it may rely on.
fn options_of_makefile(job: &BuildJob) -> Vec<String> {
    static OPTION: Pattern = Pattern::new(r"[ \t=](-D\w[\w=.+-]*|-std=[\w+]+)");
    let mut files = job.settings.supplied.iter().chain(&job.submission.files);
    let makefile = files.find(|it| it.name().to_lowercase().ends_with("makefile"));
    let text =
        makefile.filter(|_| !job.settings.run.is_empty()).map(File::text).unwrap_or_default();
    OPTION.regex().captures_iter(&text).map(|found| found[1].to_owned()).collect()
}

pub fn prepare(job: &mut BuildJob) -> Result<()> {
    if has_sanitizer(job) {
        job.needs_broker = true;
        job.env.push(("ASAN_OPTIONS".to_owned(), SANITIZER_OPTIONS.to_owned()));
    }
    let Some(tool) = job.settings.memory_tool else { return Ok(()) };
    job.needs_broker = true;
    job.options.extend(FOR_BOTH.map(str::to_owned));
    job.options.extend(options_of_makefile(job));
    match tool {
        MemoryTool::Sanitizer => {
            let path = format!("support/memory.{}", job.language.extensions[0]);
            job.copy.write(&path, include_str!("memory.c"))?;
            job.extra_sources.push(job.copy.path(&path));
            job.options.extend(FOR_SANITIZER.map(str::to_owned));
            // The sanitizer watches only those global variables that no other file may define too.
            if job.copy.members.iter().filter(|it| !it.is_imported).count() == 1 {
                job.options.push("-fno-common".to_owned());
            }
        }
        MemoryTool::Valgrind => {
            let valgrind = Tool::named("valgrind").find()?;
            job.copy.write("support/valgrind.supp", SUPPRESSIONS)?;
            let mut words = vec![valgrind.path.display().to_string()];
            words.extend(VALGRIND_OPTIONS.map(str::to_owned));
            words.push(format!("--suppressions={}", job.copy.path("support/valgrind.supp")));
            job.run.splice(..0, words);
            job.library_paths.extend(valgrind.readable.iter().map(|it| it.display().to_string()));
        }
    }
    Ok(())
}
