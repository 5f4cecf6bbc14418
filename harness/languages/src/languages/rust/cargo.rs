//! Builds Rust programs that are Cargo projects, without network access.

use std::path::PathBuf;

use anyhow::Result;
use viva_model::submission::{File, Submission, paths};
use viva_sandbox::Command;

use crate::build::job::BuildJob;
use crate::build::{BuildResult, Candidate};
use crate::toolchain::MissingTool;

pub struct Project<'a> {
    folder: &'a str,
    /// The name of the binary target to build.
    binary: String,
}

/// Where the library would be in the project that contains this file.
pub fn library_path(path: &str, submission: &Submission) -> Option<String> {
    paths::join(paths::folder(&manifest_above(path, submission)?.path), "src/lib.rs")
}

fn manifest_above<'a>(path: &str, submission: &'a Submission) -> Option<&'a File> {
    paths::ancestors(path).find_map(|folder| {
        submission.files.iter().find(|it| paths::within(folder, &it.path) == Some("Cargo.toml"))
    })
}

impl<'a> Project<'a> {
    /// Returns `None` if the program does not need Cargo, because `rustc` alone is faster.
    pub fn of(candidate: &Candidate, submission: &'a Submission) -> Option<Project<'a>> {
        let file =
            manifest_above(&candidate.main, submission).filter(|_| !candidate.has_driver())?;
        let folder = paths::folder(&file.path);
        let manifest: toml::Table = file.text().parse().ok()?;
        let has =
            |path| submission.files.iter().any(|it| paths::within(folder, &it.path) == Some(path));
        let dependencies = manifest.get("dependencies").and_then(|it| it.as_table());
        if !has("src/lib.rs") && !has("build.rs") && dependencies.is_none_or(|it| it.is_empty()) {
            return None;
        }
        let main = paths::within(folder, &candidate.main)?;
        let mut listed = manifest.get("bin").and_then(|it| it.as_array()).into_iter().flatten();
        let listed = listed.find(|bin| bin.get("path").and_then(|it| it.as_str()) == Some(main));
        let binary = match (listed, main.strip_prefix("src/bin/")) {
            (Some(bin), _) => bin.get("name")?.as_str()?,
            (None, Some(rest)) => rest.split(['/', '.']).next()?,
            (None, None) if main == "src/main.rs" => {
                manifest.get("package")?.get("name")?.as_str()?
            }
            (None, None) => return None,
        };
        Some(Project { folder, binary: binary.to_owned() })
    }

    pub fn build(&self, job: &BuildJob) -> Result<BuildResult> {
        let rustc = job.tool().find()?;
        let cargo = rustc.path.with_file_name("cargo");
        if !cargo.exists() {
            return Err(MissingTool { tool: "cargo".into(), package: "cargo".into() }.into());
        }
        // A lock file would pin versions that this machine has never fetched.
        let rest = job.submission.files.iter().filter(|file| file.name() != "Cargo.lock");
        for file in rest.filter(|file| !job.settings.replaces(file)) {
            if !job.copy.members.iter().any(|member| member.copy_path == file.path) {
                job.copy.write(&format!("src/{}", file.path), &file.bytes)?;
            }
        }
        let manifest = job.copy.path(&format!("src/{}/Cargo.toml", self.folder));
        let (cargo, target) = (cargo.to_string_lossy(), job.copy.path("out/target"));
        let argv = [&cargo, "rustc", "--offline", "--quiet", "--color=never", "--jobs=2"];
        let argv = argv.into_iter().chain(["--manifest-path", &manifest, "--target-dir", &target]);
        let mut argv: Vec<_> = argv.map(str::to_owned).collect();
        argv.extend([format!("--bin={}", self.binary), "--".to_owned()]);
        argv.extend_from_slice(job.settings.flags_for(job.language));
        let env = [
            ("CARGO_HOME", job.copy.path("tmp")),
            ("RUSTC", rustc.path.to_string_lossy().into_owned()),
            ("CARGO_INCREMENTAL", "0".to_owned()),
            ("CARGO_PROFILE_DEV_DEBUG", "false".to_owned()),
        ];
        let env = env.map(|(name, value)| (name.to_owned(), value)).to_vec();
        let mut command =
            Command { argv, env, readable: rustc.readable.clone(), needs_broker: true };
        if let Some(registry) = fetched_crates() {
            std::os::unix::fs::symlink(&registry, job.copy.path("tmp/registry"))?;
            command.readable.push(registry);
        }
        let result = job.run_compiler(command, &format!("src/{}", self.folder))?;
        let (verdict, mut built) = job.finish(rustc, result);
        if let Some(built) = &mut built {
            built.command.argv = vec![format!("{target}/debug/{}", self.binary)];
        }
        Ok((verdict, built))
    }
}

/// The folder of the crates that the teacher has downloaded. The rest of Cargo's home folder
/// must stay unreadable, because it may contain access tokens.
fn fetched_crates() -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".cargo"));
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(usual)?;
    home.join("registry").canonicalize().ok()
}
