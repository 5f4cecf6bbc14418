//! Lists the submissions in a class's folder or download, which may be zipped.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{Entry, download, ids, is_output_folder, unzip};

/// The names of files that are never students' work, in lower case.
const CLUTTER: [&str; 4] = ["__macosx", "thumbs.db", "desktop.ini", "verdicts.toml"];

/// The entries of a class, sorted by id.
pub struct Class {
    pub entries: Vec<Entry>,
    /// For staff: what was left out or renamed, and why.
    pub notices: Vec<String>,
    /// If the class came as a zip, this keeps the unpacked files from being deleted.
    _unpacked: Option<TempDir>,
}

impl Class {
    /// Lists a folder or a zip. The output folder `out` may be inside the class's folder.
    pub fn open(path: &Path, out: &Path) -> Result<Class> {
        let shown = path.display();
        let full = path.canonicalize().with_context(|| format!("cannot read the class {shown}"))?;
        let out = out.canonicalize().or_else(|_| std::path::absolute(out))?;
        ensure!(
            !full.starts_with(&out),
            "the output folder must not contain the class {shown}: give --out a folder of its own"
        );
        let mut notices = Vec::new();
        let unpacked = full.is_file().then(|| unzip::unpack(path, &mut notices)).transpose()?;
        let folder = match &unpacked {
            Some(unpacked) => without_outer_folder(unpacked.path())?,
            None => full,
        };
        let mut entries = match download::list(&folder, &mut notices)? {
            Some(entries) => entries,
            None => entries_of_ordinary_folder(&folder, &out, &mut notices)?,
        };
        entries.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(Class { entries, notices, _unpacked: unpacked })
    }
}

/// If `folder` contains just one folder, returns that. Otherwise returns `folder` itself.
fn without_outer_folder(folder: &Path) -> Result<PathBuf> {
    Ok(match contents(folder)?.as_slice() {
        [(_, only)] if only.is_dir() => only.clone(),
        _ => folder.to_owned(),
    })
}

/// One entry for each file or folder.
fn entries_of_ordinary_folder(
    folder: &Path,
    out: &Path,
    notices: &mut Vec<String>,
) -> Result<Vec<Entry>> {
    let mut parts = contents(folder)?;
    parts.retain(|(name, path)| {
        let readme = path.is_file() && ids::stem(name).eq_ignore_ascii_case("readme");
        if readme {
            notices.push(format!("`{name}` was not graded: it is a README, not a student's work."));
        }
        !readme && !contains_only_output(path, out) && !is_output_folder(path)
    });
    let names: Vec<_> = parts
        .iter()
        .map(|(name, path)| (if path.is_dir() { name } else { ids::stem(name) }, name.as_str()))
        .collect();
    let ids = ids::distinct(&names);
    for (id, (stem, name)) in ids.iter().zip(&names) {
        if *id != ids::safe_id(stem) {
            notices.push(format!(
                "`{name}` has the id `{id}`, because another entry is also named `{stem}`."
            ));
        }
    }
    let entry = |(id, part)| Entry { id, name: None, parts: vec![part], origin: None };
    Ok(ids.into_iter().zip(parts).map(entry).collect())
}

/// Whether `path` is the output folder, or a parent of it that contains only output folders, such
/// as those of several shards.
fn contains_only_output(path: &Path, out: &Path) -> bool {
    let is_output = |inner: &Path| contains_only_output(inner, out) || is_output_folder(inner);
    path == out
        || out.starts_with(path)
            && contents(path).is_ok_and(|inside| inside.iter().all(|(_, inner)| is_output(inner)))
}

/// The names and paths in a folder, sorted, without hidden files and clutter.
fn contents(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // Word keeps a `~$` file beside each document that is open.
        let hidden = name.starts_with('.') || name.starts_with("~$");
        if !hidden && !CLUTTER.contains(&name.to_lowercase().as_str()) {
            found.push((name, entry.path()));
        }
    }
    found.sort();
    Ok(found)
}
