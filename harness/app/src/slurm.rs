//! Grades a class as a Slurm job array, one shard a task, with the merge as a dependent job.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::{Manifest, Output};

/// The folder with the scripts and their logs.
pub const SLURM: &str = "slurm";
const SHARDS: &str = "shards";

pub struct Job<'a> {
    pub shards: usize,
    /// The arguments of `viva grade` that all shards share.
    pub arguments: &'a [OsString],
    /// The user's own options for `sbatch`, such as a partition.
    pub options: &'a [String],
}

/// Slurm's ids of the two jobs.
pub struct Submitted {
    pub array: String,
    pub merge: String,
}

impl Job<'_> {
    pub fn submit(&self, output: &Output) -> Result<Submitted> {
        let out = output.path().canonicalize()?;
        let places = Places { viva: std::env::current_exe()?, here: std::env::current_dir()?, out };
        output.write(&format!("{SLURM}/grade.sh"), &self.grade_script(&places))?;
        output.write(&format!("{SLURM}/merge.sh"), &self.merge_script(&places))?;
        self.reopen_shards(&places)?;
        let array = sbatch(&places, self.options.iter().cloned(), "grade.sh")?;
        // The merge is one task, whatever was asked of the array.
        let of_array = |option: &String| option.starts_with("--array") || option.starts_with("-a");
        let options = self.options.iter().filter(|option| !of_array(option)).cloned();
        // After failed tasks too: the merge is what names the shards to run again.
        let options = options.chain([format!("--dependency=afterany:{array}")]);
        let merge = sbatch(&places, options, "merge.sh")
            .with_context(|| format!("the shards are queued as job {array}, but not the merge"))?;
        Ok(Submitted { array, merge })
    }

    /// A task that never starts must not leave its last run to pass for this one.
    fn reopen_shards(&self, places: &Places) -> Result<()> {
        for folder in (1..=self.shards).map(|number| places.shard(number)) {
            if Output::has_manifest(&folder) {
                let shard = Output::open(&folder)?;
                shard.write_manifest(&Manifest { finished: false, ..shard.manifest()? })?;
            }
        }
        Ok(())
    }

    fn grade_script(&self, places: &Places) -> Vec<u8> {
        let shards = self.shards;
        let directives =
            ["--job-name=viva", "--output=shard-%a.log", &format!("--array=1-{shards}")];
        let mut script = places.script(&directives, "grade");
        script.extend(format!(" --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"").bytes());
        script.extend(b" --jobs \"${SLURM_CPUS_PER_TASK:-1}\" --out");
        push_word(&mut script, places.out.join(SHARDS));
        script.extend(b"/\"$SLURM_ARRAY_TASK_ID\"");
        self.arguments.iter().for_each(|argument| push_word(&mut script, argument));
        script.push(b'\n');
        script
    }

    fn merge_script(&self, places: &Places) -> Vec<u8> {
        let mut script = places.script(&["--job-name=viva-merge", "--output=merge.log"], "merge");
        script.extend(b" --out");
        push_word(&mut script, &places.out);
        for number in 1..=self.shards {
            script.extend(b" \\\n ");
            push_word(&mut script, places.shard(number));
        }
        script.push(b'\n');
        script
    }
}

/// Full paths, which every node must see.
struct Places {
    viva: PathBuf,
    here: PathBuf,
    out: PathBuf,
}

impl Places {
    fn shard(&self, number: usize) -> PathBuf {
        self.out.join(SHARDS).join(number.to_string())
    }

    /// A batch script, up to the arguments of its one command.
    fn script(&self, directives: &[&str], command: &str) -> Vec<u8> {
        let mut script = b"#!/bin/sh\n".to_vec();
        for directive in directives {
            script.extend(format!("#SBATCH {directive}\n").bytes());
        }
        script.extend(b"set -eu\ncd");
        push_word(&mut script, &self.here);
        script.extend(b"\nexec");
        push_word(&mut script, &self.viva);
        script.extend(format!(" {command}").bytes());
        script
    }
}

/// Adds a blank and a word that the shell takes as it is.
fn push_word(script: &mut Vec<u8>, word: impl AsRef<OsStr>) {
    script.extend(b" '");
    for &byte in word.as_ref().as_bytes() {
        match byte {
            b'\'' => script.extend(b"'\\''"),
            _ => script.push(byte),
        }
    }
    script.push(b'\'');
}

/// Submits a script, and gives the job's id.
fn sbatch(places: &Places, options: impl Iterator<Item = String>, script: &str) -> Result<String> {
    let folder = places.out.join(SLURM);
    let mut command = Command::new("sbatch");
    command.arg("--parsable").args(options).arg(script).current_dir(&folder);
    let ran = command.stderr(Stdio::inherit()).output().with_context(|| {
        format!(
            "cannot run `sbatch`: use a login node of the cluster (the scripts are in {})",
            folder.display()
        )
    })?;
    ensure!(
        ran.status.success(),
        "`sbatch` refused {script}: pass what it asks for with --sbatch, as in --sbatch=--account=cs101"
    );
    // A site may print a banner first, and a federation adds `;cluster`.
    let printed = String::from_utf8_lossy(&ran.stdout);
    let mut ids = printed.lines().rev().filter_map(|line| line.trim().split(';').next());
    let id = ids.find(|id| id.parse::<u64>().is_ok());
    Ok(id.with_context(|| format!("`sbatch` printed no job id for {script}"))?.to_owned())
}
