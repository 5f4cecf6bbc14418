//! Reads files and folders from the disk.

use std::fs;
use std::io::{BufReader, Read, Seek};
use std::path::Path;

use super::gathering::{
    Gathering, MAX_ARCHIVE_MB, Outcome, link_leads_outside, not_a_file, refuse,
};
use super::{archive, paths};

/// Reads what the caller named, even through a link. A folder or an archive that is handed
/// in `alone` is the top of the submission; beside other parts it keeps its name.
pub fn read_part(gathering: &mut Gathering, name: &str, path: &Path, alone: bool) -> Outcome {
    let about = fs::metadata(path)?;
    if about.is_dir() && alone {
        return read_folder(gathering, &path.canonicalize()?, path, "");
    }
    let Some(name) = gathering.admit("", name)? else { return Ok(()) };
    if about.is_dir() {
        read_folder(gathering, &path.canonicalize()?, path, &name)
    } else if about.is_file() {
        read_file(gathering, path, &name, if alone { "" } else { &name })
    } else {
        not_a_file(&name)
    }
}

fn read_folder(gathering: &mut Gathering, top: &Path, folder: &Path, prefix: &str) -> Outcome {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if let Some(name) = gathering.admit(prefix, &entry.file_name().to_string_lossy())? {
            entries.push((name, entry.path(), entry.file_type()?));
        }
    }
    entries.sort_by(|a, b| a.1.cmp(&b.1));
    for (name, path, kind) in entries {
        if kind.is_symlink() {
            read_link(gathering, top, &path, &name)?;
        } else if kind.is_file() {
            read_file(gathering, &path, &name, &name)?;
        } else if !kind.is_dir() {
            return not_a_file(&name);
        } else if !is_virtual_environment(&path) {
            read_folder(gathering, top, &path, &name)?;
        }
    }
    Ok(())
}

/// Whatever its name, one holds thousands of files and a link to the system's Python.
fn is_virtual_environment(folder: &Path) -> bool {
    let is_script = |entry: fs::DirEntry| entry.path().extension().is_some_and(|end| end == "py");
    folder.join("pyvenv.cfg").exists()
        && !fs::read_dir(folder).into_iter().flatten().flatten().any(is_script)
}

/// A link to a file within the submission stands for that file. One to a folder adds nothing.
fn read_link(gathering: &mut Gathering, top: &Path, link: &Path, name: &str) -> Outcome {
    match link.canonicalize() {
        Ok(target) if !target.starts_with(top) => link_leads_outside(name),
        Ok(target) if target.is_file() => read_file(gathering, &target, name, name),
        Ok(_) => Ok(()),
        Err(_) => {
            let target = fs::read_link(link)?;
            let inside = paths::join(paths::folder(name), &target.to_string_lossy());
            if inside.is_some() { Ok(()) } else { link_leads_outside(name) }
        }
    }
}

/// An archive is read where it lies, since most of a large one is clutter. Its files go `into`
/// that folder.
fn read_file(gathering: &mut Gathering, path: &Path, name: &str, into: &str) -> Outcome {
    let mut file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    let mut start = Vec::new();
    file.by_ref().take(512).read_to_end(&mut start)?;
    file.rewind()?;
    match archive::kind(name, &start) {
        Some(_) if size > MAX_ARCHIVE_MB << 20 => {
            refuse(format!("`{name}` is larger than {MAX_ARCHIVE_MB} MB"))
        }
        Some(kind) => archive::read(gathering, kind, name, into, BufReader::new(file)),
        None => gathering.add(name, size, &mut file),
    }
}
