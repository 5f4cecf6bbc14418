//! `viva grade`: grades a class.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use viva_app::{Manifest, Output};
use viva_assignment::{Assignment, RUBRIC_FILE};
use viva_course::Course;
use viva_course::class::{Class, Entry};
use viva_sandbox::Machine;

use super::cluster::Cluster;
use super::publish::{publish, reweighted};
use super::rescore::full;
use super::running::Running;
use super::summary::Summary;
use crate::catalog::CATALOG;

const RESUME: &str = "grading stopped, and the same command will go on from here";

/// Grade a class, and write each result, grades.csv and report.html
///
/// Run it again at any time: it grades only what is missing or has changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva grade guess submissions --out graded")]
// A task of a Slurm job gets a `--jobs` ahead of any that the user gave.
#[command(args_override_self = true)]
pub struct Grade {
    /// A bundled assignment's name, or the path of an assignment's folder
    assignment: String,
    /// A course system's download, or a folder or zip with one file, folder or archive per student
    class: PathBuf,
    /// The folder for the results and reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The course file: roster, deadline, extensions, groups, amendments [default: the last run's]
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    cluster: Cluster,
}

impl Grade {
    pub fn run(self) -> Result<ExitCode> {
        let assignment = self.assignment()?;
        // What a regrade leaves unsaid stays: it must not lift a penalty, or undo new weights.
        let earlier = self.earlier(&assignment)?;
        let assignment = keep_weights(assignment, earlier.as_ref())?;
        if assignment.rubric.withholds() {
            eprintln!("warning: a kit leaves its hidden points pending: name the whole assignment");
        }
        let mut class = Class::open(&self.class, &self.out)?;
        let course = self.course.as_deref().map(full).transpose()?;
        let course = course.or(earlier.and_then(|run| run.course));
        match &course {
            Some(path) => Course::read(path, &assignment)?.take_attempts(&mut class.entries)?,
            // With a course file, all of the work may be on paper.
            None => ensure!(
                !class.entries.is_empty(),
                "{} holds no submission: a class has one file, folder or archive per student",
                self.class.display()
            ),
        }
        if let Some(shards) = self.cluster.slurm {
            let shards = shards.min(class.entries.len()).max(1);
            return self.cluster.submit(shards, course.as_deref(), &self.out);
        }
        let cut = self.cluster.shard.map(|shard| shard.cut(&mut class.entries));
        let machine = self.running.machine()?;
        let output = Output::create(&self.out)?;
        let manifest = Manifest { cut, course, ..Manifest::new(&assignment, &class) };
        output.begin(&manifest, &assignment)?;
        let summary =
            grade_with_progress(&assignment, &machine, &class.entries, &output).context(RESUME)?;
        output.write_manifest(&Manifest { finished: true, ..manifest }).context(RESUME)?;
        let grades = publish(&output)?;
        summary.print(&grades, &self.out);
        Ok(summary.exit_code())
    }

    /// The last run of this assignment in the output folder.
    fn earlier(&self, assignment: &Assignment) -> Result<Option<Manifest>> {
        if !Output::has_manifest(&self.out) {
            return Ok(None);
        }
        let earlier = Output::open(&self.out)?.manifest().ok();
        Ok(earlier.filter(|run| run.assignment == assignment.name))
    }

    /// The class and the output may lie in the assignment's folder, and are no part of it.
    fn assignment(&self) -> Result<Assignment> {
        let mut assignment = Assignment::open(&self.assignment, &CATALOG)?;
        let Some(folder) = &assignment.folder else { return Ok(assignment) };
        let folder = folder.canonicalize()?;
        // A shard's output may lie in the whole class's.
        let outputs = self.out.ancestors().filter(|path| Output::is_at(path));
        for path in outputs.chain([&*self.class]).filter_map(|path| path.canonicalize().ok()) {
            if let Ok(within) = path.strip_prefix(&folder)
                && path != folder
            {
                assignment.files.retain(|file| !Path::new(&file.path).starts_with(within));
            }
        }
        Ok(assignment)
    }
}

/// A bundled assignment keeps the weights that `viva rescore --assignment` gave it.
fn keep_weights(assignment: Assignment, earlier: Option<&Manifest>) -> Result<Assignment> {
    let folder = earlier.and_then(|run| run.assignment_folder.clone());
    let Some(folder) = folder.filter(|_| assignment.folder.is_none()) else {
        return Ok(assignment);
    };
    full(&folder.join(RUBRIC_FILE)).context("the last run's weights are gone")?;
    eprintln!("The weights are still those of {}.", folder.display());
    let assignment = reweighted(assignment, Some(&folder))?;
    Ok(Assignment { folder: Some(folder), ..assignment })
}

fn grade_with_progress(
    assignment: &Assignment,
    machine: &Machine,
    entries: &[Entry],
    output: &Output,
) -> Result<Summary> {
    let style = ProgressStyle::with_template("Grading {bar:30} {pos}/{len}, about {eta} left")?;
    let bar = ProgressBar::new(entries.len() as u64).with_style(style);
    bar.tick();
    let summary = Mutex::new(Summary::default());
    let graded =
        viva_app::grade_all(assignment, machine, entries, output, &|entry, result, done| {
            summary.lock().expect("counting does not panic").count(&entry.id, result, done);
            bar.inc(1);
        });
    bar.finish_and_clear();
    graded?;
    Ok(summary.into_inner()?)
}
