//! Grades a class as a Slurm job array, one shard a task, with the merge as a dependent job.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use viva_model::result::Audience;
use viva_report::Destination;

use crate::Session;
use crate::folder::{Manifest, OutputFolder};
use crate::grade::{self, GradeRequest};

/// The folder with the scripts and their logs.
pub const SLURM: &str = "slurm";
const SHARDS: &str = "shards";

pub struct SlurmRequest<'a> {
    pub grading: GradeRequest<'a>,
    /// There are fewer shards if the class has fewer students than this.
    pub max_shards: usize,
    /// The arguments of `viva grade` for every shard, without `--course`, `--out` and `--shard`.
    pub arguments: &'a [OsString],
    /// The user's own options for `sbatch`, such as a partition.
    pub options: &'a [String],
}

/// Slurm's ids of the two jobs.
pub struct Submitted {
    pub array: String,
    pub merge: String,
}

/// Checks the request as `grade` does, and queues the jobs.
pub fn submit(session: &Session, request: &SlurmRequest) -> Result<Submitted> {
    let assignment =
        viva_assignment::Assignment::open(request.grading.assignment, session.catalog)?;
    let (output, plan, class) = grade::prepare(session, &request.grading, assignment)?;
    let shards = request.max_shards.min(class.entries.len()).max(1);
    Job { request, shards, course: plan.manifest.course }.submit(&output)
}

struct Job<'a> {
    request: &'a SlurmRequest<'a>,
    shards: usize,
    /// It may come from the previous run, which a shard's own folder knows nothing about.
    course: Option<PathBuf>,
}

impl Job<'_> {
    fn submit(&self, output: &OutputFolder) -> Result<Submitted> {
        let out = output.path().canonicalize()?;
        let paths =
            JobPaths { viva: std::env::current_exe()?, here: std::env::current_dir()?, out };
        output.write(&format!("{SLURM}/grade.sh"), &self.grade_script(&paths))?;
        output.write(&format!("{SLURM}/merge.sh"), &self.merge_script(&paths))?;
        self.mark_shards_unfinished(output.session, &paths)?;
        let array = sbatch(&paths, self.request.options.iter().cloned(), "grade.sh")?;
        let options = without_array(self.request.options).into_iter();
        // The merge also runs after failed tasks, because it names the shards to run again.
        let options = options.chain([format!("--dependency=afterany:{array}")]);
        let merge = sbatch(&paths, options, "merge.sh")
            .with_context(|| format!("the shards are queued as job {array}, but not the merge"))?;
        Ok(Submitted { array, merge })
    }

    /// If a task never starts, the merge must not use that shard's results from an earlier run.
    fn mark_shards_unfinished(&self, session: &Session, paths: &JobPaths) -> Result<()> {
        for folder in (1..=self.shards).map(|number| paths.shard(number)) {
            if OutputFolder::has_manifest(&folder) {
                let (shard, manifest) = OutputFolder::open(session, &folder)?;
                shard.write_manifest(&Manifest { finished: false, ..manifest })?;
            }
        }
        Ok(())
    }

    fn grade_script(&self, paths: &JobPaths) -> Vec<u8> {
        let shards = self.shards;
        let directives =
            ["--job-name=viva", "--output=shard-%a.log", &format!("--array=1-{shards}")];
        let mut script = paths.script(&directives, "grade");
        script.extend(format!(" --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"").bytes());
        script.extend(b" --jobs \"${SLURM_CPUS_PER_TASK:-1}\" --out");
        push_word(&mut script, paths.out.join(SHARDS));
        script.extend(b"/\"$SLURM_ARRAY_TASK_ID\"");
        if let Some(course) = &self.course {
            script.extend(b" --course");
            push_word(&mut script, course);
        }
        self.request.arguments.iter().for_each(|argument| push_word(&mut script, argument));
        script.push(b'\n');
        script
    }

    fn merge_script(&self, paths: &JobPaths) -> Vec<u8> {
        let mut script = paths.script(&["--job-name=viva-merge", "--output=merge.log"], "merge");
        if self.request.grading.report == Audience::Staff {
            script.extend(b" --reveal");
        }
        if self.request.grading.same_assignment {
            script.extend(b" --same-assignment");
        }
        script.extend(b" --out");
        push_word(&mut script, &paths.out);
        for number in 1..=self.shards {
            script.extend(b" \\\n ");
            push_word(&mut script, paths.shard(number));
        }
        script.push(b'\n');
        script
    }
}

/// Absolute paths, which must be the same on every node.
struct JobPaths {
    viva: PathBuf,
    here: PathBuf,
    out: PathBuf,
}

impl JobPaths {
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

/// The merge is a single task, so it does not get `--array`, whose value may be a word of its own.
fn without_array(options: &[String]) -> Vec<String> {
    // `sbatch` accepts any start of a long option that no other option has.
    let is_flag = |word: &str| word == "-a" || word.len() > 3 && "--array".starts_with(word);
    let (mut kept, mut options) = (Vec::new(), options.iter());
    while let Some(option) = options.next() {
        if is_flag(option) {
            options.next();
        } else if !option.starts_with("-a") && !option.split(['=', ' ']).next().is_some_and(is_flag)
        {
            kept.push(option.clone());
        }
    }
    kept
}

/// Adds a space and a word, quoted for the shell.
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

/// Submits a script, and returns the job's id.
fn sbatch(paths: &JobPaths, options: impl Iterator<Item = String>, script: &str) -> Result<String> {
    let folder = paths.out.join(SLURM);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_merge_gets_no_part_of_the_array_option() {
        for array in ["--array 1-9%2", "--array=1-9%2", "-a 1-9%2", "-a1-9%2", "--arr 1-9"] {
            let options = format!("-A cs1 {array} --account=cs1");
            let options: Vec<_> = options.split(' ').map(str::to_owned).collect();
            assert_eq!(without_array(&options), ["-A", "cs1", "--account=cs1"], "{array}");
        }
    }
}
