//! Builds a program by running Go's compiler on each of its packages, and then the linker.
//!
//! `go build` is not used, because it must be able to write to the cache of standard packages.

use std::fs;

use anyhow::{Context, Result, bail};
use viva_model::dialogue::Limits;
use viva_sandbox::Command;

use super::manifest::Manifest;
use super::packages::{self, Package};
use super::{driver, loop_variables, standard_library};
use crate::Pattern;
use crate::build::job::{BuildJob, CompileResult};
use crate::summary::CanStart;
use crate::toolchain::Toolchain;

/// A file that viva adds to the main package.
const START: &str = "support/start.go";

/// Adapts the copy of the source, and adds the file [`START`].
pub fn prepare(job: &mut BuildJob) -> Result<()> {
    static PACKAGE: Pattern = Pattern::new(r"(?m)^([ \t]*package[ \t]+)\w+");
    static MAIN: Pattern = Pattern::new(r"(?m)^([ \t]*func[ \t]+)main\b");
    let installed = job.tool().find()?.version();
    let expects_new_loops = installed < &loop_variables::SINCE[..]
        && Manifest::of(job).version().is_none_or(|it| it >= loop_variables::SINCE);
    let mut has_main = false;
    for package in packages::in_build_order(job) {
        let mut package_has_main = false;
        for member in package.members {
            let source = &member.parsed.source;
            let mut text = source.text.clone();
            if expects_new_loops {
                text = loop_variables::copied_for_each_round(source);
            }
            if package.path == "main" && member.parsed.summary.package != "main" {
                text = PACKAGE.regex().replace(&text, "${1}main").into();
            }
            if package_has_main {
                text = MAIN.regex().replace(&text, "${1}_").into();
            }
            package_has_main |= member.parsed.summary.can_start == CanStart::Yes;
            job.copy.write(&format!("src/{}", member.copy_path), text)?;
        }
        has_main = package_has_main;
    }
    let memory_mb = job.settings.memory_mb.unwrap_or(Limits::default().memory_mb);
    job.env.push(("GOMEMLIMIT".into(), format!("{}MiB", memory_mb * 3 / 4)));
    // Go's own limit on the stack is above viva's on memory, and only Go's report has a line.
    let mut imports = "import vivaDebug \"runtime/debug\"\n".to_owned();
    let mut code = format!("var _ = vivaDebug.SetMaxStack({} << 20)\n", memory_mb / 4);
    // Since Go 1.20, a program gets different random numbers in each run without asking.
    if installed < &[1, 20][..] && job.copy.imports().any(|it| it == "math/rand") {
        imports += "import vivaRand \"math/rand\"\nimport vivaTime \"time\"\n";
        code += "var _ = func() int { vivaRand.Seed(vivaTime.Now().UnixNano()); return 0 }()\n";
    }
    if job.settings.as_library && !has_main {
        code += "func main() {}\n";
    }
    job.copy.write(START, format!("package main\n{imports}{code}"))
}

pub fn program(job: &BuildJob, toolchain: &Toolchain) -> Result<CompileResult> {
    let has_driver = !job.extra_sources.is_empty();
    let mut imports: Vec<_> = job.copy.imports().map(String::as_str).collect();
    imports.extend(["runtime/debug", "time"]);
    imports.extend(driver::IMPORTS.iter().filter(|_| has_driver));
    let archives = standard_library::archives(job, toolchain, &imports)?;
    let archives = archives.iter().map(|(name, file)| format!("packagefile {name}={file}\n"));
    let mut build = Build { job, toolchain, archives: archives.collect(), count: 0 };
    let mut packages = packages::in_build_order(job);
    if has_driver {
        let (path, members, imports) = (driver::PACKAGE.into(), Vec::new(), [].into());
        packages.insert(0, Package { path, members, imports });
    }
    for package in &packages {
        let result = build.compile(package)?;
        if !matches!(result, CompileResult::Compiled) {
            return Ok(result);
        }
    }
    build.link()
}

struct Build<'a> {
    job: &'a BuildJob<'a>,
    toolchain: &'a Toolchain,
    /// The lines that tell Go's tools where each compiled package is.
    archives: String,
    /// How many packages have been compiled.
    count: usize,
}

impl Build<'_> {
    fn compile(&mut self, package: &Package) -> Result<CompileResult> {
        let job = self.job;
        self.count += 1;
        let mut sources: Vec<_> =
            package.members.iter().map(|it| format!("./{}", it.copy_path)).collect();
        // This is the order in which `go build` runs the functions `init`.
        sources.sort();
        if package.path == "main" {
            sources.insert(0, job.copy.path(START));
            sources.extend_from_slice(&job.extra_sources);
        } else if package.path == driver::PACKAGE {
            sources.extend(driver::FILES.iter().map(|(path, _)| job.copy.path(path)));
        }
        let renamed = package.imports.iter().map(|(from, to)| format!("importmap {from}={to}\n"));
        let mut options = vec![
            format!("-p={}", package.path),
            format!("-o={}", self.archive()),
            self.import_option(&renamed.collect::<String>())?,
        ];
        // The loops of a module for an older Go keep their old meaning.
        if self.toolchain.version() >= &loop_variables::SINCE[..]
            && Manifest::of(job).version().is_some_and(|it| it < loop_variables::SINCE)
        {
            options.push("-lang=go1.21".into());
        }
        let lists = [
            ("{compiler}", &[self.tool("compile")?][..]),
            ("{package}", &options),
            ("{sources}", &sources),
        ];
        let result = self.run(job.command(&job.language.compile, self.toolchain, &lists))?;
        if let CompileResult::Rejected(output) = &result
            && output.starts_with("flag provided but not defined")
        {
            bail!(
                "the assignment's flags for Go are wrong: {}",
                output.lines().next().unwrap_or("")
            );
        }
        self.archives += &format!("packagefile {}={}\n", package.path, self.archive());
        Ok(result)
    }

    fn link(&self) -> Result<CompileResult> {
        let mut argv = vec![self.tool("link")?, self.import_option("")?];
        argv.extend(["-s", "-w", "-buildmode=exe", "-o={out}/program"].map(String::from));
        argv.push(self.archive());
        self.run(self.job.command(&argv, self.toolchain, &[]))
    }

    fn run(&self, mut command: Command) -> Result<CompileResult> {
        command.readable.extend(standard_library::cache());
        // This limit is meant for the student's program.
        command.env.retain(|(name, _)| name != "GOMEMLIMIT");
        self.job.run_compiler(command, "src")
    }

    /// The compiled file of the latest package.
    fn archive(&self) -> String {
        self.job.copy.path(&format!("tmp/{}.a", self.count))
    }

    /// Writes the list of compiled packages with these other lines, and gives the option for it.
    fn import_option(&self, more: &str) -> Result<String> {
        self.job.copy.write("tmp/importcfg", format!("{}{more}", self.archives))?;
        Ok(format!("-importcfg={}", self.job.copy.path("tmp/importcfg")))
    }

    fn tool(&self, name: &str) -> Result<String> {
        let folder = standard_library::root(self.toolchain).join("pkg/tool");
        let systems = fs::read_dir(&folder).into_iter().flatten().flatten();
        let path = systems.map(|it| it.path().join(name)).find(|it| it.is_file());
        let path = path.with_context(|| format!("cannot find `{name}` in {}", folder.display()))?;
        Ok(path.to_string_lossy().into_owned())
    }
}
