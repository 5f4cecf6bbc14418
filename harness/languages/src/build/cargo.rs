//! Rust programs that come as a Cargo project. They are built offline.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use viva_model::result::Verdict;
use viva_model::submission::{File, Submission, paths};
use viva_sandbox::Command;

use super::compile::Job;
use super::group::{Pool, Unit};
use super::{Built, Candidate, versions};
use crate::toolchain::MissingTool;

pub struct Project<'a> {
    folder: &'a str,
    /// The name of the program among the project's.
    binary: String,
}

/// A Rust program's main file, and its project's library if it has one.
pub fn roots<'a>(
    pool: &'a Pool,
    main: &'a Arc<Unit>,
    submission: &Submission,
) -> Vec<&'a Arc<Unit>> {
    let manifest = manifest_above(&main.source.path, submission);
    let library = manifest.and_then(|it| paths::join(paths::folder(&it.path), "src/lib.rs"));
    let library = pool.own().find(|unit| Some(&unit.source.path) == library.as_ref());
    std::iter::once(main).chain(library.filter(|it| !Arc::ptr_eq(it, main))).collect()
}

fn manifest_above<'a>(path: &str, submission: &'a Submission) -> Option<&'a File> {
    paths::ancestors(path).find_map(|folder| {
        submission.files.iter().find(|it| paths::within(folder, &it.path) == Some("Cargo.toml"))
    })
}

impl<'a> Project<'a> {
    /// `None` unless the program needs Cargo: `rustc` alone is quicker.
    pub fn around(candidate: &Candidate, submission: &'a Submission) -> Option<Project<'a>> {
        let file =
            manifest_above(&candidate.main, submission).filter(|_| candidate.language == "rust")?;
        let folder = paths::folder(&file.path);
        let manifest: toml::Table = file.text().parse().ok()?;
        let has =
            |path| submission.files.iter().any(|it| paths::within(folder, &it.path) == Some(path));
        let depends = manifest.get("dependencies").and_then(|it| it.as_table());
        if !has("src/lib.rs") && !has("build.rs") && depends.is_none_or(|it| it.is_empty()) {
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

    pub fn build(&self, job: &Job) -> Result<(Verdict, Option<Built>)> {
        let rustc = job.language.tool().find()?;
        let cargo = rustc.path.with_file_name("cargo");
        if !cargo.exists() {
            return Err(MissingTool { tool: "cargo".into(), package: "cargo".into() }.into());
        }
        // A lock file would pin versions that this machine has never fetched.
        let rest = job.submission.files.iter().filter(|file| file.name() != "Cargo.lock");
        for file in rest.filter(|file| !job.environment.replaces(file)) {
            if !job.copy.members.iter().any(|member| member.place == file.path) {
                job.copy.write(&format!("src/{}", file.path), &file.bytes)?;
            }
        }
        let manifest = job.copy.path(&format!("src/{}/Cargo.toml", self.folder));
        let (cargo, target) = (cargo.to_string_lossy(), job.copy.path("out/target"));
        let argv = [&cargo, "rustc", "--offline", "--quiet", "--color=never", "--jobs=2"];
        let argv = argv.into_iter().chain(["--manifest-path", &manifest, "--target-dir", &target]);
        let mut argv: Vec<_> = argv.map(str::to_owned).collect();
        argv.extend([format!("--bin={}", self.binary), "--".to_owned()]);
        argv.extend_from_slice(job.environment.flags_for(job.language));
        let env = [
            ("CARGO_HOME", job.copy.path("tmp")),
            ("RUSTC", rustc.path.to_string_lossy().into_owned()),
            ("CARGO_INCREMENTAL", "0".to_owned()),
            ("CARGO_PROFILE_DEV_DEBUG", "false".to_owned()),
        ];
        let env = env.map(|(name, value)| (name.to_owned(), value)).to_vec();
        let mut command = Command { argv, env, readable: rustc.readable.clone() };
        if let Some(registry) = fetched_crates() {
            std::os::unix::fs::symlink(&registry, job.copy.path("tmp/registry"))?;
            command.readable.push(registry);
        }
        let outcome = job.run_tool(command, &format!("src/{}", self.folder))?;
        let (verdict, mut built) = versions::conclude(job, rustc, outcome);
        if let Some(built) = &mut built {
            built.command.argv = vec![format!("{target}/debug/{}", self.binary)];
        }
        Ok((verdict, built))
    }
}

/// The crates that the instructor has fetched, without the rest of Cargo's home and its tokens.
fn fetched_crates() -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".cargo"));
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(usual)?;
    home.join("registry").canonicalize().ok()
}
