//! Reads files and folders from the disk.

use std::fs;
use std::io::{BufReader, Read, Seek};
use std::path::Path;

use super::collector::{
    Collector, IntakeResult, MAX_ARCHIVE_MB, link_leads_outside, not_a_file, refuse,
};
use super::{archive, paths};

/// Reads `path`, even if it is a link. If a folder or an archive is handed in `alone`, its contents
/// become the top level of the submission. Otherwise they go into a folder called `name`.
pub fn read_part(collector: &mut Collector, name: &str, path: &Path, alone: bool) -> IntakeResult {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() && alone {
        return read_folder(collector, &path.canonicalize()?, path, "");
    }
    let Some(name) = collector.check_entry("", name)? else { return Ok(()) };
    if metadata.is_dir() {
        read_folder(collector, &path.canonicalize()?, path, &name)
    } else if metadata.is_file() {
        read_file(collector, path, &name, if alone { "" } else { &name })
    } else {
        not_a_file(&name)
    }
}

fn read_folder(collector: &mut Collector, top: &Path, folder: &Path, prefix: &str) -> IntakeResult {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if let Some(name) = collector.check_entry(prefix, &entry.file_name().to_string_lossy())? {
            entries.push((name, entry.path(), entry.file_type()?));
        }
    }
    entries.sort_by(|a, b| a.1.cmp(&b.1));
    for (name, path, kind) in entries {
        if kind.is_symlink() {
            read_link(collector, top, &path, &name)?;
        } else if kind.is_file() {
            read_file(collector, &path, &name, &name)?;
        } else if !kind.is_dir() {
            return not_a_file(&name);
        } else if !is_virtual_environment(&path) {
            read_folder(collector, top, &path, &name)?;
        }
    }
    Ok(())
}

/// Recognises a Python virtual environment under any name. It must be skipped, because it contains
/// thousands of files and a link to the system's Python.
fn is_virtual_environment(folder: &Path) -> bool {
    let is_script = |entry: fs::DirEntry| entry.path().extension().is_some_and(|end| end == "py");
    folder.join("pyvenv.cfg").exists()
        && !fs::read_dir(folder).into_iter().flatten().flatten().any(is_script)
}

/// Reads a link to a file inside the submission as a copy of that file. A link to a folder is
/// skipped.
fn read_link(collector: &mut Collector, top: &Path, link: &Path, name: &str) -> IntakeResult {
    match link.canonicalize() {
        Ok(target) if !target.starts_with(top) => link_leads_outside(name),
        Ok(target) if target.is_file() => read_file(collector, &target, name, name),
        Ok(_) => Ok(()),
        Err(_) => {
            let target = fs::read_link(link)?;
            let inside = paths::join(paths::folder(name), &target.to_string_lossy());
            if inside.is_some() { Ok(()) } else { link_leads_outside(name) }
        }
    }
}

/// Reads one file. An archive is streamed from the disk, because most of a large one is usually
/// clutter, and its files go into the folder `into`.
fn read_file(collector: &mut Collector, path: &Path, name: &str, into: &str) -> IntakeResult {
    let mut file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    let mut start = Vec::new();
    file.by_ref().take(512).read_to_end(&mut start)?;
    file.rewind()?;
    match archive::kind(name, &start) {
        Some(_) if size > MAX_ARCHIVE_MB << 20 => {
            refuse(format!("`{name}` is larger than {MAX_ARCHIVE_MB} MB"))
        }
        Some(kind) => archive::read(collector, kind, name, into, BufReader::new(file)),
        None => collector.add(name, size, &mut file),
    }
}
