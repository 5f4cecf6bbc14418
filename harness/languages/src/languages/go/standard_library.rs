//! Compiles the standard packages that programs import, once for all students.
//!
//! Since Go 1.20 they are not installed in compiled form. viva has `go list` compile them into a
//! folder of the user's cache. That runs outside the sandbox, but it is given nothing except the names
//! of standard packages. Students' builds can only read the folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::{env, fs, process};

use anyhow::{Context, Result, ensure};
use viva_model::dialogue::Limits;
use viva_sandbox::Command;

use crate::Language;
use crate::build::job::BuildJob;
use crate::toolchain::Toolchain;

/// The compiled file of each package, by its import path.
pub type Archives = BTreeMap<String, String>;

/// The folder in which a toolchain is installed.
pub fn root(toolchain: &Toolchain) -> &Path {
    toolchain.path.ancestors().nth(2).unwrap_or(&toolchain.path)
}

/// Whether the usual toolchain has this standard package.
pub fn is_installed(import: &str) -> bool {
    Language::named("go").and_then(|go| go.tool().find().ok()).is_some_and(|it| has(it, import))
}

/// A student wrote the path, so anything but plain names is refused.
fn has(toolchain: &Toolchain, import: &str) -> bool {
    let is_plain = |part: &str| {
        !["", "cmd", "internal", "vendor", "testdata"].contains(&part)
            && part.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    import.split('/').all(is_plain) && root(toolchain).join("src").join(import).is_dir()
}

/// The shared folder. `None` if the user has no cache that can be written.
pub fn cache() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let folder = chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("viva/go-1");
    fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("writable"), "")).ok()?;
    Some(folder)
}

/// Those of the imports that are standard packages, and at least all that they need.
pub fn archives(job: &BuildJob, toolchain: &Toolchain, imports: &[&str]) -> Result<Archives> {
    static KNOWN: Mutex<BTreeMap<PathBuf, Archives>> = Mutex::new(BTreeMap::new());
    let imports = imports.iter().copied().chain(["runtime"]);
    let wanted: BTreeSet<_> = imports.filter(|it| *it != "unsafe" && has(toolchain, it)).collect();
    let Some(cache) = cache() else {
        // Each build then compiles its own copy, in the sandbox.
        let folder = PathBuf::from(job.copy.path("tmp"));
        let mut command = listing(toolchain, &folder.join("cache"), &wanted);
        command.env.push(("TMPDIR".into(), job.copy.path("tmp")));
        let transcript = job.launcher.run_tool(&command, &folder, &Limits::for_tools())?;
        return read_listing(&transcript.last().text());
    };
    let mut known = KNOWN.lock().expect("no thread panicked");
    let known = known.entry(toolchain.path.clone()).or_default();
    if wanted.iter().any(|it| !known.contains_key(*it)) {
        let Command { argv, env, .. } = listing(toolchain, &cache, &wanted);
        let mut go = process::Command::new(&argv[0]);
        go.args(&argv[1..]).env_clear().envs(env).env("GOTMPDIR", &cache);
        let output =
            go.current_dir("/").stdin(Stdio::null()).output().context("cannot run `go`")?;
        known.extend(read_listing(&String::from_utf8_lossy(
            &[output.stdout, output.stderr].concat(),
        ))?);
    }
    Ok(known.clone())
}

fn listing(toolchain: &Toolchain, cache: &Path, packages: &BTreeSet<&str>) -> Command {
    const FORMAT: &str = "{{if .Export}}archive {{.ImportPath}}={{.Export}}{{end}}";
    let go = toolchain.path.to_string_lossy();
    let argv = [&go, "list", "-e", "-export", "-deps", "-p=4", "-f", FORMAT];
    let env = [
        ("GOROOT", &*root(toolchain).to_string_lossy()),
        ("GOCACHE", &cache.to_string_lossy()),
        ("GO111MODULE", "off"),
        ("GOENV", "off"),
        ("GOPROXY", "off"),
        ("GOTOOLCHAIN", "local"),
        ("CGO_ENABLED", "0"),
    ]
    .map(|(name, value)| (name.to_owned(), value.to_owned()));
    let argv = argv.iter().chain(packages).map(|it| (*it).to_owned()).collect();
    Command { argv, env: env.into(), readable: toolchain.readable.clone(), ..Command::default() }
}

fn read_listing(output: &str) -> Result<Archives> {
    let pairs = output.lines().filter_map(|line| line.strip_prefix("archive ")?.split_once('='));
    let archives: Archives = pairs.map(|(name, file)| (name.into(), file.into())).collect();
    let reason = output.lines().find(|line| !line.starts_with("archive ")).unwrap_or_default();
    ensure!(archives.contains_key("runtime"), "`go` cannot compile its own packages: {reason}");
    Ok(archives)
}
