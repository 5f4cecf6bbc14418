//! Builds all the versions of a C or C++ program as one, with the host in `host.c` if it can run there.

use anyhow::Result;
use viva_model::call::plain_name;
use viva_sandbox::Command;

use super::{CFamily, driver, functions, sites};
use crate::build::job::{BuildJob, CompileResult};
use crate::combined::{self, Compiler};
use crate::edits::Patch;
use crate::hosts::{Purpose, VersionsBuild};
use crate::module::LanguageModule;

/// `host.c`, compiled by `precompile.rs`. It is empty on systems where that is not done.
const PRECOMPILED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/host.o"));

// The following are names, separated by spaces.
/// The version is known to only one thread.
const THREADS: &str = "pthread_create thrd_create jthread async";
/// These use descriptors, files or other processes, which a host does not reset.
const NEED_A_PROCESS: &str = "read write open close dup2 fileno isatty ioctl select poll tcgetattr \
    getch _getch getche _getche fopen freopen rename mkdir chdir fork popen alarm wprintf wscanf \
    getwchar putwchar";
const NAMES_THAT_NEED_A_PROCESS: &str = "ifstream ofstream fstream filesystem wcout wcin";
/// These change the state of the library, or resize a block that the host has allocated.
const NEED_A_NEW_WORKER: &str =
    "atexit signal sigaction setlocale setenv putenv drand48 getline getdelim reallocarray";
/// The library functions that the host calls, so the program must not have its own.
const USED_BY_HOST: &str = "read write fork waitpid mmap getenv atol fflush fclose setvbuf longjmp \
    memcpy memset sprintf srand strlen strncasecmp";
const REPLACED_BY_HOST: &str =
    "exit _exit system time malloc calloc realloc free _ZNSt8ios_base15sync_with_stdioEb";

pub fn build(
    family: &CFamily,
    job: &mut BuildJob,
    patches: &[Patch],
    purpose: Purpose,
) -> Result<Option<VersionsBuild>> {
    if calls_any(job, THREADS)
        || job.copy.imports().any(|header| header == "thread") && job.copy.mentions("join")
    {
        return Ok(None);
    }
    // A crash needs no line here.
    job.extra_sources.retain(|source| !source.contains("support/crash."));
    job.options.extend(["-w", "-g0"].map(str::to_owned));
    if job.tool().find()?.path.to_string_lossy().contains("clang") || cfg!(target_os = "macos") {
        job.options.extend(["-ferror-limit=0", "-fno-caret-diagnostics"].map(str::to_owned));
    } else {
        let short_errors = ["-ftrack-macro-expansion=0", "-fno-diagnostics-show-caret"];
        job.options.extend(short_errors.map(str::to_owned));
    }
    if purpose != Purpose::Processes && !add_host(family, job)? {
        return Ok(None);
    }
    let all = (purpose == Purpose::Calls)
        .then(|| functions::functions(&job.copy, *family == CFamily::Cpp));
    let is_named =
        |names: &[String]| job.settings.functions.iter().any(|it| names.contains(&plain_name(it)));
    let (called, others): (Vec<_>, Vec<_>) =
        all.iter().flatten().enumerate().partition(|(_, function)| is_named(&function.names));
    if purpose == Purpose::Calls {
        driver::add(job, &called, *family == CFamily::Cpp)?;
        job.options.push("-DVIVA_HOSTED".to_owned());
    }
    let compiler = Compiler {
        table: &sites::TABLE,
        epilogue: if purpose == Purpose::Processes { include_str!("versions.c") } else { "" },
        compile: &|job, toolchain, standard| family.compile(job, toolchain, standard),
    };
    let Some(mut build) = combined::build(job, patches, &compiler)? else { return Ok(None) };
    build.functions.uncallable = others.iter().map(|(index, _)| *index).collect();
    build.functions.all = all;
    Ok(Some(build))
}

/// Whether the program calls one of these functions of the library. A variable may have such a name.
fn calls_any(job: &BuildJob, names: &str) -> bool {
    let is_called = |name: &str| {
        job.copy.members.iter().any(|it| it.parsed.callable_names().iter().any(|it| it == name))
    };
    names.split(' ').filter(|name| job.copy.uses_undefined(name)).any(is_called)
}

/// Returns whether the program can run in a host.
fn add_host(family: &CFamily, job: &mut BuildJob) -> Result<bool> {
    let defines = |name| job.copy.summaries().any(|summary| summary.defines.contains(name));
    let changes_library =
        |flag: &String| flag.starts_with("-static") || flag.starts_with("-fsanitize");
    if !cfg!(target_os = "linux")
        || calls_any(job, NEED_A_PROCESS)
        || NAMES_THAT_NEED_A_PROCESS.split(' ').any(|name| job.copy.mentions(name))
        || USED_BY_HOST.split(' ').any(defines)
        || job.settings.flags_for(job.language).iter().any(changes_library)
    {
        return Ok(false);
    }
    let Some(object) = host_object(job)? else { return Ok(false) };
    job.extra_sources.push(object);
    let wrapped = REPLACED_BY_HOST.split(' ');
    job.options.extend(wrapped.map(|name| format!("-Wl,--wrap={name}")));
    job.env.push(("LD_BIND_NOW".to_owned(), "1".to_owned()));
    if *family == CFamily::Cpp || calls_any(job, NEED_A_NEW_WORKER) {
        job.env.push(("VIVA_FORK".to_owned(), "1".to_owned()));
    }
    Ok(true)
}

/// The path of the compiled host. All the builds of one search share it.
fn host_object(job: &BuildJob) -> Result<Option<String>> {
    let object = job.launcher.folder().join("host.o");
    let path = object.to_string_lossy().into_owned();
    if !PRECOMPILED.is_empty() {
        std::fs::write(&object, PRECOMPILED)?;
    } else if !object.exists() {
        job.copy.write("support/host.c", include_str!("host.c"))?;
        let toolchain = job.tool().find()?;
        let tool = toolchain.path.to_string_lossy();
        let argv = [&tool, "-x", "c", "-c", "host.c", "-o", &path].map(str::to_owned).to_vec();
        let command = Command { argv, readable: toolchain.readable.clone(), ..Command::default() };
        if !matches!(job.run_compiler(command, "support")?, CompileResult::Compiled) {
            return Ok(None);
        }
    }
    Ok(Some(path))
}
