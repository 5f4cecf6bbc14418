//! The use case of joining the output folders of a class's shards.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use viva_assignment::Assignment;
use viva_course::class::{ClassShard, Shard};
use viva_course::marks;
use viva_model::result::Audience;
use viva_report::Destination;

use crate::folder::{Manifest, OutputFolder, StoredFindings};
use crate::grade::{Graded, Plan};
use crate::publish::ClassRecords;
use crate::{Action, Counts, Session};

pub struct MergeRequest<'a> {
    pub shards: &'a [PathBuf],
    pub out: &'a Path,
    /// Who the class report is written for.
    pub report: Audience,
    /// The user says that this is the assignment that `out` contains, however much it has changed.
    pub same_assignment: bool,
}

/// What one shard's output folder contains.
struct ShardFolder<'a> {
    path: &'a Path,
    cut: ClassShard,
    manifest: Manifest,
    /// `None` if the shard did not finish.
    assignment: Option<Assignment>,
    /// One for each entry, if the shard finished.
    findings: Vec<StoredFindings>,
}

/// Nothing is written unless the shards are one whole class, graded with one assignment.
pub fn merge(session: &Session, request: &MergeRequest) -> Result<Graded> {
    let (shards, out) = (whole_class(session, request.shards)?, request.out);
    ensure!(
        shards.iter().all(|shard| shard.path.canonicalize().ok() != out.canonicalize().ok()),
        "{} is a shard: give --out a folder of its own",
        out.display()
    );
    let first = &shards[0].manifest;
    let assignment = shards[0].assignment.clone().expect("every shard has finished");
    let assignment = Assignment { folder: first.assignment_folder.clone(), ..assignment };
    let output = OutputFolder::create(session, out)?;
    let Plan { assignment, mut manifest, .. } =
        Plan::new(Some(&output), assignment, None, request.same_assignment)?;
    // If `--course` was left out for some shards, the penalties and waivers still apply.
    let course = shards.iter().find_map(|shard| shard.manifest.course.clone());
    (manifest.course, manifest.notices) = (course.or(manifest.course), first.notices.clone());
    manifest.entries = shards.iter().flat_map(|shard| shard.manifest.entries.clone()).collect();
    manifest.entries.sort_by(|a, b| a.id.cmp(&b.id));
    output.begin(&manifest, &assignment)?;
    let mut counts = Counts::default();
    for shard in shards {
        for (entry, findings) in shard.manifest.entries.iter().zip(&shard.findings) {
            let result = output.store(&entry.id, findings, &assignment.rubric)?;
            output.copy_originals(&findings.findings, shard.path)?;
            counts.add(&entry.id, &result, Action::Graded);
        }
        shard.copy_marks(&output)?;
    }
    manifest.finished = true;
    output.write_manifest(&manifest)?;
    let class = ClassRecords::load(&output, &manifest, assignment)?;
    class.warn_about_other_versions(&output);
    Ok(Graded { counts, published: class.publish(&output, request.report)? })
}

/// The shards in order, if each is there once and they all agree.
fn whole_class<'a>(session: &Session, paths: &'a [PathBuf]) -> Result<Vec<ShardFolder<'a>>> {
    // A shard that failed early has no folder. It is reported below, with the other problems.
    let (present, absent): (Vec<_>, Vec<_>) =
        paths.iter().partition(|path| OutputFolder::has_manifest(path));
    let mut shards = BTreeMap::<usize, ShardFolder>::new();
    for path in present {
        let shard = ShardFolder::read(session, path)?;
        if let Some(first) = shards.values().next() {
            shard.ensure_agrees_with(first)?;
        }
        if let Some(other) = shards.insert(shard.cut.shard.number, shard) {
            bail!("{} and {} are the same shard: name only one", other.name(), path.display());
        }
    }
    let of = shards.values().next().map_or(0, |shard| shard.cut.shard.of);
    let problem = |number| match shards.get(&number) {
        None => Some(format!("shard {} is missing", Shard { number, of })),
        Some(shard) if !shard.manifest.finished => Some(format!("{} did not finish", shard.name())),
        Some(_) => None,
    };
    let mut problems: Vec<_> = (1..=of).filter_map(problem).collect();
    if shards.len() < of || shards.is_empty() {
        problems.extend(absent.iter().map(|path| format!("{} holds no results", path.display())));
    }
    ensure!(
        problems.is_empty() && !shards.is_empty(),
        "cannot merge:\n  {}\nRun `viva grade` for each again, and merge all shards. The others keep their results.",
        problems.join("\n  ")
    );
    Ok(shards.into_values().collect())
}

impl<'a> ShardFolder<'a> {
    fn read(session: &Session, path: &'a Path) -> Result<Self> {
        let (output, manifest) = OutputFolder::open(session, path)?;
        let cut = manifest.cut.clone().with_context(|| {
            format!("{} is not a shard: it was graded without --shard", path.display())
        })?;
        let assignment = manifest.finished.then(|| output.assignment(&manifest)).transpose()?;
        let graded = manifest.entries.iter().filter(|_| manifest.finished);
        let findings = graded.map(|it| output.required_findings(&it.id)).collect::<Result<_>>()?;
        Ok(ShardFolder { path, cut, manifest, assignment, findings })
    }

    fn name(&self) -> String {
        format!("shard {} in {}", self.cut.shard, self.path.display())
    }

    fn ensure_agrees_with(&self, other: &ShardFolder) -> Result<()> {
        let digests = |it: &Assignment| (it.judging_digest(), it.rubric.digest());
        let difference = match self.assignment.as_ref().zip(other.assignment.as_ref()) {
            _ if self.cut.shard.of != other.cut.shard.of => "numbers of shards",
            Some((ours, theirs)) if ours.name != theirs.name => "assignments",
            Some((ours, theirs)) if digests(ours) != digests(theirs) => "rubrics",
            Some(_) if self.cut.class != other.cut.class => "lists of students",
            _ => return Ok(()),
        };
        bail!(
            "{} and {} have different {difference}: run `viva grade` again for the one that is out of date",
            other.name(),
            self.name()
        )
    }

    /// The files get new names, so that one shard's marks cannot replace another's.
    fn copy_marks(&self, output: &OutputFolder) -> Result<()> {
        for file in self.path.join(marks::FOLDER).read_dir().into_iter().flatten() {
            let (file, Shard { number, of }) = (file?, self.cut.shard);
            let bytes = fs::read(file.path())
                .with_context(|| format!("cannot read {}", file.path().display()))?;
            let name = format!("shard-{number}-of-{of}-{}", file.file_name().display());
            output.write(&format!("{}/{name}", marks::FOLDER), &bytes)?;
        }
        Ok(())
    }
}
