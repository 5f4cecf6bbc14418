//! The use case of grading a class into an output folder.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use viva_assignment::{Assignment, Rubric};
use viva_course::Course;
use viva_course::class::{Class, Shard, is_output_folder};
use viva_model::result::Audience;
use viva_report::Destination;
use viva_sandbox::Machine;

use crate::batch::{Batch, KnownFindings};
use crate::folder::{Manifest, OutputFolder, paths};
use crate::publish::ClassRecords;
use crate::{Counts, Published, Session, identity, weights};

const RESUME: &str = "grading stopped, and the same command will continue from here";

#[derive(Clone, Copy)]
pub struct GradeRequest<'a> {
    /// A bundled assignment's name, or the path of an assignment's folder.
    pub assignment: &'a str,
    /// A course system's download, or a folder or zip with one entry for each student.
    pub class: &'a Path,
    pub out: &'a Path,
    /// `None` keeps the course file of the previous run.
    pub course: Option<&'a Path>,
    pub shard: Option<Shard>,
    /// Who the class report is written for. Every other file is always the students' view.
    pub report: Audience,
    /// The user says that this is the assignment that `out` contains, however much it has changed.
    pub same_assignment: bool,
    /// If this is false, searches that are stored already still count.
    pub searches_for_repairs: bool,
}

pub struct Graded {
    pub counts: Counts,
    pub published: Published,
}

/// Grades whatever is missing or has changed. If the session's observer cancels, the error is
/// [`viva_model::progress::Cancelled`], and the same request continues from there.
pub fn grade(session: &Session, request: &GradeRequest, machine: &Machine) -> Result<Graded> {
    let assignment = Assignment::open(request.assignment, session.catalog)?;
    with_known_findings(session, request, assignment, machine, &|_, _| None)
}

/// `assignment` is the one that the request names.
pub(crate) fn with_known_findings(
    session: &Session,
    request: &GradeRequest,
    assignment: Assignment,
    machine: &Machine,
    known: &KnownFindings,
) -> Result<Graded> {
    let (output, mut plan, class) = prepare(session, request, assignment)?;
    let (manifest, assignment) = (&mut plan.manifest, &plan.assignment);
    output.begin(manifest, assignment)?;
    let previous_rubric = plan.previous_rubric.as_ref();
    let searches_for_repairs = request.searches_for_repairs;
    let batch = Batch {
        assignment,
        previous_rubric,
        machine,
        output: &output,
        searches_for_repairs,
        known,
    };
    let counts = batch.grade_all(&class.entries).context(RESUME)?;
    manifest.finished = true;
    output.write_manifest(manifest).context(RESUME)?;
    let records = ClassRecords::load(&output, manifest, plan.assignment)?;
    Ok(Graded { counts, published: records.publish(&output, request.report)? })
}

/// What a run of `grade` or `merge` is going to store.
pub(crate) struct Plan {
    pub assignment: Assignment,
    /// Not finished.
    pub manifest: Manifest,
    /// The rubric of the previous run, if that finished.
    previous_rubric: Option<Rubric>,
}

impl Plan {
    /// Options that are omitted keep their values from the previous run in `output`, so that
    /// grading again cannot remove a penalty or undo new weights.
    pub fn new(
        output: Option<&OutputFolder>,
        mut assignment: Assignment,
        shard: Option<Shard>,
        same_assignment: bool,
    ) -> Result<Plan> {
        let first =
            Manifest { assignment_folder: assignment.folder.clone(), ..Manifest::default() };
        let (mut manifest, mut previous_rubric) = (first, None);
        if let Some(output) = output
            && let Some(earlier) = output.load_manifest()?
        {
            let stored = output.assignment(&earlier);
            if let Some(error) = stored.as_ref().err().filter(|_| earlier.finished) {
                output.session.warn(format!("{error:#}. It is not used."));
            }
            let stored = stored.ok();
            if assignment.folder.as_ref().is_some_and(|folder| output.is_own_copy(folder)) {
                let (name, files) = (&earlier.assignment, assignment.files);
                let renamed = Assignment::from_files(name, files, assignment.catalog)?;
                assignment = Assignment { folder: assignment.folder, ..renamed };
            }
            if !same_assignment {
                identity::ensure_same(output, &earlier, stored.as_ref(), &assignment)?;
            }
            ensure_shard_fits(output, &earlier, shard)?;
            manifest = earlier;
            let kept = stored.as_ref();
            assignment =
                weights::for_grading(output, &mut manifest, kept, assignment, same_assignment)?;
            previous_rubric = stored.filter(|_| manifest.finished).map(|it| it.rubric);
        }
        manifest.set_assignment(&assignment);
        (manifest.finished, manifest.cut) = (false, None);
        Ok(Plan { assignment, manifest, previous_rubric })
    }
}

/// A mistake in `--out` must not erase the results of other students.
fn ensure_shard_fits(output: &OutputFolder, earlier: &Manifest, new: Option<Shard>) -> Result<()> {
    let contents = match (earlier.cut.as_ref().map(|cut| cut.shard), new) {
        (Some(old), Some(new)) if old.of == new.of && old != new => format!("shard {old}"),
        (None, Some(_)) => "a whole class".to_owned(),
        _ => return Ok(()),
    };
    bail!("{} contains {contents}: give each shard an --out of its own", output.path().display())
}

/// Checks the whole request. A new output folder is created only if the request is valid.
pub(crate) fn prepare<'a>(
    session: &'a Session,
    request: &GradeRequest,
    assignment: Assignment,
) -> Result<(OutputFolder<'a>, Plan, Class)> {
    let GradeRequest { out, shard, .. } = *request;
    let assignment = without_class(assignment, request)?;
    let existing = is_output_folder(out).then(|| OutputFolder::create(session, out)).transpose()?;
    let mut plan = Plan::new(existing.as_ref(), assignment, shard, request.same_assignment)?;
    let (mut class, manifest) = (Class::open(request.class, out)?, &mut plan.manifest);
    let course = match request.course {
        Some(path) => {
            manifest.course = Some(paths::absolute(path)?);
            Some(Course::read(path, &plan.assignment)?)
        }
        None => crate::publish::read_course(out, manifest, &plan.assignment)?,
    };
    match course {
        Some(course) => course.select_attempts(&mut class.entries)?,
        // With a course file, all of the work may be on paper.
        None => ensure!(
            !class.entries.is_empty(),
            "{} holds no submission: a class has one file, folder or archive per student",
            request.class.display()
        ),
    }
    manifest.cut = shard.map(|shard| shard.cut(&mut class.entries));
    (manifest.entries, manifest.notices) = (class.entries.clone(), class.notices.clone());
    let is_new = existing.is_none();
    let output = existing.map_or_else(|| OutputFolder::create(session, out), Ok)?;
    if is_new && OutputFolder::has_manifest(out) {
        // Another viva has graded into the folder in the meantime.
        drop(output);
        return prepare(session, request, plan.assignment);
    }
    if plan.assignment.rubric.withholds() {
        session.warn("a kit leaves its hidden points pending: name the whole assignment");
    }
    Ok((output, plan, class))
}

/// The class and the output folder may be inside the assignment's folder, but are no part of it.
fn without_class(mut assignment: Assignment, request: &GradeRequest) -> Result<Assignment> {
    let Some(folder) = &assignment.folder else { return Ok(assignment) };
    let folder = paths::absolute(folder)?;
    // A shard's output folder may be inside that of the whole class.
    let outputs = request.out.ancestors().filter(|path| is_output_folder(path));
    for path in outputs.chain([request.class]).filter_map(|path| path.canonicalize().ok()) {
        if let Ok(within) = path.strip_prefix(&folder)
            && path != folder
        {
            assignment.files.retain(|file| !Path::new(&file.path).starts_with(within));
        }
    }
    Ok(Assignment { folder: Some(folder), ..assignment })
}
