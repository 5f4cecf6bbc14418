//! Decides which `assignment.toml` gives an output folder its weights. "Weights" here includes
//! everything that can change without running a program: points, rules, hints and `hidden`.

use std::path::Path;

use anyhow::{Context, Result};
use viva_assignment::{Assignment, Catalog, HANDOUT_FILE, RUBRIC_FILE};
use viva_model::submission::File;

use crate::folder::{Manifest, Original, OutputFolder, paths};
use crate::session::fixable;

const MUST_RUN: &str = "more than points and wording has changed, so the programs must run";

/// The stored assignment, with the weights that its folder has today. If that folder is gone, the
/// stored weights stay. `new_folder` replaces it for this and later commands.
pub fn for_rescoring(
    output: &OutputFolder,
    manifest: &mut Manifest,
    new_folder: Option<&Path>,
) -> Result<Assignment> {
    let stored = output.assignment(manifest);
    if let Some(folder) = new_folder {
        paths::absolute(&folder.join(RUBRIC_FILE))?;
        use_folder(manifest, &paths::absolute(folder)?, stored.as_ref().ok());
    }
    let Some(folder) = weights_folder(manifest) else { return stored };
    let (files, judging) = match (stored, &manifest.copy) {
        (Ok(stored), _) => (stored.files.clone(), stored.judging_digest()),
        // The teacher may have edited the weights in the copy itself.
        (Err(_), Some(copy)) if new_folder.is_some() => {
            (output.unverified_copy(manifest), copy.judging.clone())
        }
        (Err(error), _) => return Err(error),
    };
    warn_about_other_changes(output, &files, folder);
    let new = with_weights_of(folder, &manifest.assignment, files, output.session.catalog)?;
    if new.judging_digest() != judging {
        let problem = format!("{}: {MUST_RUN}", folder.join(RUBRIC_FILE).display());
        return Err(fixable(problem, "give this folder to `viva grade`"));
    }
    Ok(new)
}

fn use_folder(manifest: &mut Manifest, folder: &Path, stored: Option<&Assignment>) {
    let previous = manifest.assignment_folder.replace(folder.to_owned());
    let rubric = stored.map(|it| it.rubric.digest()).unwrap_or_default();
    let original = manifest.original.take().unwrap_or(Original { folder: previous, rubric });
    manifest.original = Some(original).filter(|it| it.folder.as_deref() != Some(folder));
}

fn weights_folder(manifest: &Manifest) -> Option<&Path> {
    manifest.assignment_folder.as_deref().filter(|folder| folder.join(RUBRIC_FILE).exists())
}

/// A folder of weights needs only `assignment.toml`, so a missing file is not a change.
fn warn_about_other_changes(output: &OutputFolder, files: &[File], folder: &Path) {
    let others = files.iter().filter(|it| ![RUBRIC_FILE, HANDOUT_FILE].contains(&it.path.as_str()));
    let mut paths = others.map(|file| (folder.join(&file.path), &file.bytes));
    let changed = paths.find(|(path, old)| std::fs::read(path).is_ok_and(|new| new != **old));
    if let Some((path, _)) = changed {
        output.session.warn(format!(
            "{} has changed since the class was graded. To apply that, run `viva grade` again.",
            path.display()
        ));
    }
}

/// The assignment to grade with. It keeps the weights that `viva rescore --assignment` gave the
/// output folder, unless the teacher has edited the original `assignment.toml` since then.
/// `manifest` describes the last run, and is updated with where the weights come from.
pub fn for_grading(
    output: &OutputFolder,
    manifest: &mut Manifest,
    stored: Option<&Assignment>,
    given: Assignment,
    is_confirmed: bool,
) -> Result<Assignment> {
    let previous =
        manifest.assignment_folder.clone().filter(|it| Some(it) != given.folder.as_ref());
    if let Some(previous) = previous {
        let shown = previous.display();
        let is_unedited = |it: &Original| it.rubric == given.rubric.digest();
        if given.folder.is_none() || manifest.original.as_ref().is_some_and(is_unedited) {
            match with_kept_weights(manifest, stored, &given) {
                Ok(kept) => {
                    output.session.warn(format!("The weights are still those of {shown}."));
                    let original = Original { folder: given.folder, rubric: given.rubric.digest() };
                    manifest.original = Some(original);
                    return Ok(kept);
                }
                Err(_) if is_confirmed => {}
                Err(error) => {
                    return Err(fixable(
                        format!("cannot keep the weights of {shown}: {error:#}"),
                        "give `viva grade` a folder with the whole assignment and those weights. \
                         To use this assignment's own weights instead, add --same-assignment",
                    ));
                }
            }
        }
        if stored.is_none_or(|stored| stored.rubric.digest() != given.rubric.digest()) {
            let name = &given.name;
            output.session.warn(format!("The weights of `{name}` replace those of {shown}."));
        }
    }
    (manifest.assignment_folder, manifest.original) = (given.folder.clone(), None);
    Ok(given)
}

fn with_kept_weights(
    manifest: &Manifest,
    stored: Option<&Assignment>,
    given: &Assignment,
) -> Result<Assignment> {
    let (name, files) = (&given.name, given.files.clone());
    let kept = match weights_folder(manifest) {
        Some(folder) => with_weights_of(folder, name, files, given.catalog)?,
        None => {
            let stored = stored.context("that folder is gone, and viva's copy of it is damaged")?;
            let rubric = stored.file(RUBRIC_FILE).expect("every assignment has one");
            with_rubric(&rubric.bytes, name, files, given.catalog)?
        }
    };
    let tests_the_same = kept.judging_digest() == given.judging_digest();
    anyhow::ensure!(tests_the_same, "its checks differ from those of `{name}`");
    Ok(kept)
}

fn with_weights_of(
    folder: &Path,
    name: &str,
    files: Vec<File>,
    catalog: &'static Catalog,
) -> Result<Assignment> {
    let path = folder.join(RUBRIC_FILE);
    let read = || with_rubric(&std::fs::read(&path)?, name, files, catalog);
    read().with_context(|| path.display().to_string())
}

fn with_rubric(
    rubric: &[u8],
    name: &str,
    mut files: Vec<File>,
    catalog: &'static Catalog,
) -> Result<Assignment> {
    files.retain(|file| file.path != RUBRIC_FILE);
    files.push(File { path: RUBRIC_FILE.to_owned(), bytes: rubric.to_owned() });
    Assignment::from_files(name, files, catalog)
}
