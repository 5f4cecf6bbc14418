//! Finds the course file and the assignment's folder again after an output folder has been moved
//! or copied, with them or without them.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use viva_report::Destination;
use walkdir::WalkDir;

use super::manifest::MANIFEST;
use super::{Manifest, OutputFolder, parse};

/// Searching more levels of folders than this could take a long time.
const MAX_SEARCH_DEPTH: usize = 3;

/// The absolute path of a file or folder that must exist. A link to a file is not followed,
/// because a course file names its tables relative to the link.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let resolve = || match path.file_name() {
        Some(name) if !path.metadata()?.is_dir() => {
            Ok(path.with_file_name(".").canonicalize()?.join(name))
        }
        _ => path.canonicalize(),
    };
    resolve().with_context(|| format!("cannot read {}", path.display()))
}

/// Stores the relative form of each path. A path that does not exist at present keeps its old one.
pub(super) fn record_relative(output: &Path, manifest: &mut Manifest) -> Result<()> {
    let (output, old) = (absolute(output)?, std::mem::take(&mut manifest.relative_paths));
    let mut new = BTreeMap::new();
    for (path, _) in manifest.outside_paths() {
        let found = absolute(path).ok().map(|target| relative(&output, &target));
        new.extend(found.or_else(|| old.get(path).cloned()).map(|it| (path.clone(), it)));
    }
    manifest.relative_paths = new;
    Ok(())
}

/// Updates each path that leads somewhere else from the folder's present location. The choice
/// between the relative and the absolute path could be wrong, so a warning names both.
pub(super) fn follow_move(output: &OutputFolder, manifest: &mut Manifest) -> Result<()> {
    let (here, relative_paths) = (absolute(output.path())?, manifest.relative_paths.clone());
    let assignment = manifest.assignment.clone();
    for (path, flag) in manifest.outside_paths() {
        let recorded = relative_paths.get(path);
        // Without a relative path, the usual place is beside the output folder.
        let beside = Path::new("..").join(path.file_name().unwrap_or_default());
        let nearby = join(&here, recorded.unwrap_or(&beside));
        let (used, unused) = match (absolute(&nearby).ok(), absolute(path).ok()) {
            (None, None) => continue,
            (Some(near), Some(far)) if near == far => (near, None),
            (None, Some(far)) if recorded.is_none() => (far, None),
            (Some(near), Some(far)) if recorded.is_none() => (far, Some(near)),
            (Some(near), Some(far)) if was_moved_away(&assignment, path, &relative_paths[path]) => {
                (far, Some(near))
            }
            (Some(near), _) => (near, Some(path.clone())),
            (None, Some(far)) => (far, Some(nearby)),
        };
        if let Some(unused) = unused {
            let (out, used, unused) = (output.path().display(), used.display(), unused.display());
            output.session.warn(format!(
                "{out} seems to have been moved or copied. It uses {used}, and not {unused}. \
                 If that is wrong, run `viva rescore {out} {flag} PATH`."
            ));
        }
        *path = used;
    }
    Ok(())
}

/// Whether the output folder that had these two paths to a file is gone from its old place. If it
/// is still there, this one is a copy, and was probably copied together with the file.
fn was_moved_away(assignment: &str, path: &Path, relative: &Path) -> bool {
    let depth = relative.components().take_while(|part| *part == Component::ParentDir).count();
    let shared = path.ancestors().nth(relative.components().count() - depth);
    let Some(shared) = shared.filter(|_| depth <= MAX_SEARCH_DEPTH) else { return false };
    let read = |folder: &Path| parse::<Manifest>(&std::fs::read(folder.join(MANIFEST)).ok()?).ok();
    let folders = WalkDir::new(shared).min_depth(depth).max_depth(depth).into_iter().flatten();
    !folders
        .filter_map(|folder| read(folder.path()))
        .any(|other| other.assignment == assignment && other.relative_paths.contains_key(path))
}

/// The path that leads from the folder `from` to `to`. Both are absolute and contain no `..`.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect()
}

/// The inverse of [`relative`].
fn join(from: &Path, relative: &Path) -> PathBuf {
    let up = relative.components().take_while(|part| *part == Component::ParentDir).count();
    let start = from.ancestors().nth(up).unwrap_or(Path::new("/"));
    start.components().chain(relative.components().skip(up)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_leads_back_to_its_target() {
        let paths = ["/", "/a", "/a/b", "/a/b/c", "/a/bc", "/b/a", "/b/a/b/c"].map(Path::new);
        for from in paths {
            for to in paths {
                assert!(relative(from, to).is_relative());
                assert_eq!(join(from, &relative(from, to)), to);
            }
        }
        assert_eq!(relative(paths[2], paths[4]), Path::new("../bc"));
    }
}
