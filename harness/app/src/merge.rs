//! Joins the output folders of a class's shards.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use viva_assignment::Catalog;
use viva_course::class::{Cut, Shard};
use viva_model::result::SubmissionResult;

use crate::{Manifest, Output};

/// The folder with people's marks.
const MARKS: &str = "marks";

/// One shard's folder.
struct Part<'a> {
    folder: &'a Path,
    cut: Cut,
    manifest: Manifest,
    /// The digests of the assignment's verdicts and of its points.
    rubric: (String, String),
}

/// Copies every shard's results into `out`, and shows each to `seen`.
/// Nothing is written unless the shards make up one whole class, graded in one way.
pub fn merge(
    folders: &[PathBuf],
    out: &Path,
    catalog: &'static Catalog,
    seen: &mut dyn FnMut(&str, &SubmissionResult),
) -> Result<Output> {
    let parts = whole_class(folders, catalog)?;
    for part in &parts {
        ensure!(
            part.folder.canonicalize().ok() != out.canonicalize().ok(),
            "{} is a shard: give --out a folder of its own",
            out.display()
        );
    }
    let mut entries: Vec<_> = parts.iter().flat_map(|part| part.manifest.entries.clone()).collect();
    entries.sort_by(|a, b| a.id.cmp(&b.id));
    let assignment = Output::open(parts[0].folder)?.assignment(catalog)?;
    let output = Output::create(out)?;
    // Leaving out `--course` for a shard must not lift every penalty and waiver.
    let earlier = output.manifest().ok().filter(|run| run.assignment == assignment.name);
    let mut runs = parts.iter().map(|part| &part.manifest).chain(&earlier);
    let course = runs.find_map(|run| run.course.clone());
    let first = parts[0].manifest.clone();
    let manifest = Manifest { course, cut: None, finished: false, entries, ..first };
    output.begin(&manifest, &assignment)?;
    for part in &parts {
        part.copy_results(&output, seen)?;
        part.copy_marks(&output)?;
    }
    output.write_manifest(&Manifest { finished: true, ..manifest })?;
    Ok(output)
}

/// The shards in order, if each is there once and all agree.
fn whole_class<'a>(folders: &'a [PathBuf], catalog: &'static Catalog) -> Result<Vec<Part<'a>>> {
    // A shard that died early leaves no folder. It is named below, with the others.
    let (present, absent): (Vec<_>, Vec<_>) =
        folders.iter().partition(|folder| Output::has_manifest(folder));
    let mut parts = BTreeMap::<usize, Part>::new();
    for folder in present {
        let part = Part::read(catalog, folder)?;
        if let Some(first) = parts.values().next() {
            part.must_fit(first)?;
        }
        if let Some(twin) = parts.insert(part.cut.shard.number, part) {
            bail!("{} and {} are the same shard: name only one", twin.name(), folder.display());
        }
    }
    let of = parts.values().next().map_or(0, |part| part.cut.shard.of);
    let mut faults: Vec<_> = (1..=of)
        .filter_map(|number| match parts.get(&number) {
            None => Some(format!("shard {} is missing", Shard { number, of })),
            Some(part) if !part.manifest.finished => {
                Some(format!("{} did not finish", part.name()))
            }
            Some(_) => None,
        })
        .collect();
    if parts.len() < of || parts.is_empty() {
        faults.extend(absent.iter().map(|folder| format!("{} holds no results", folder.display())));
    }
    ensure!(
        faults.is_empty(),
        "cannot merge:\n  {}\nRun `viva grade` for each again, and merge all shards. The others keep their results.",
        faults.join("\n  ")
    );
    Ok(parts.into_values().collect())
}

impl Part<'_> {
    fn read<'a>(catalog: &'static Catalog, folder: &'a Path) -> Result<Part<'a>> {
        let output = Output::open(folder)?;
        let manifest = output.manifest()?;
        let cut = manifest.cut.clone().with_context(|| {
            format!("{} is no shard: it was graded without --shard", folder.display())
        })?;
        // An interrupted run may not have copied the assignment yet.
        let rubric = match manifest.finished {
            true => {
                output.assignment(catalog).map(|it| (it.judging_digest(), it.rubric.digest()))?
            }
            false => Default::default(),
        };
        Ok(Part { folder, cut, manifest, rubric })
    }

    fn name(&self) -> String {
        format!("shard {} in {}", self.cut.shard, self.folder.display())
    }

    fn must_fit(&self, other: &Part) -> Result<()> {
        let both_finished = self.manifest.finished && other.manifest.finished;
        let difference = if self.cut.shard.of != other.cut.shard.of {
            "numbers of shards"
        } else if !both_finished {
            return Ok(());
        } else if self.manifest.assignment != other.manifest.assignment {
            "assignments"
        } else if self.rubric != other.rubric {
            "rubrics"
        } else if self.cut.class != other.cut.class {
            "lists of students"
        } else {
            return Ok(());
        };
        bail!(
            "{} and {} have different {difference}: run `viva grade` again for the one that is out of date",
            other.name(),
            self.name()
        )
    }

    fn copy_results(
        &self,
        output: &Output,
        seen: &mut dyn FnMut(&str, &SubmissionResult),
    ) -> Result<()> {
        let shard = Output::open(self.folder)?;
        for id in self.manifest.entries.iter().map(|entry| &entry.id) {
            let result = shard.result(id)?.with_context(|| {
                format!("{} has no result for `{id}`: run `viva grade` for it again", self.name())
            })?;
            output.write_result(id, &result)?;
            seen(id, &result);
        }
        Ok(())
    }

    /// Under new names, so that no mark replaces another.
    fn copy_marks(&self, output: &Output) -> Result<()> {
        for file in self.folder.join(MARKS).read_dir().into_iter().flatten() {
            let (file, Shard { number, of }) = (file?, self.cut.shard);
            let marks = fs::read(file.path())
                .with_context(|| format!("cannot read {}", file.path().display()))?;
            let name = format!("{MARKS}/shard-{number}-of-{of}-{}", file.file_name().display());
            output.write(&name, &marks)?;
        }
        Ok(())
    }
}
