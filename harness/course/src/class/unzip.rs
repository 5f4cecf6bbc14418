//! Unpacks the zip of a whole class. Students' own archives within it stay packed.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

const MOST_FILES: usize = 500_000;
const MOST_BYTES: u64 = 16 << 30;
/// More than any submission may hold, so one that is cut here is refused, and that one alone.
const MOST_BYTES_OF_A_FILE: u64 = 512 << 20;

/// A file that cannot be unpacked gets a notice, and does not hold up the others.
pub fn unpack(zip: &Path, notices: &mut Vec<String>) -> Result<TempDir> {
    let shown = zip.display();
    let file = File::open(zip).with_context(|| format!("cannot read {shown}"))?;
    let mut archive = ZipArchive::new(BufReader::new(file)).with_context(|| {
        format!(
            "{shown} is neither a folder nor a whole zip (for one submission, use `viva check`)"
        )
    })?;
    ensure!(archive.len() <= MOST_FILES, "{shown} holds more than {MOST_FILES} files");
    let folder = tempfile::tempdir()?;
    let mut bytes = 0;
    for index in 0..archive.len() {
        let mut member =
            archive.by_index(index).with_context(|| format!("cannot unpack {shown}"))?;
        // Some Windows tools put backslashes between folders.
        let name = member.name()?.replace('\\', "/");
        if name.starts_with('/') || name.split('/').any(|part| part == "..") {
            notices.push(format!("`{name}` was left out: it reaches outside the zip."));
        } else if member.is_symlink() {
            notices.push(format!("`{name}` was left out: it is a link."));
        } else {
            match extract(&mut member, &folder.path().join(&name), name.ends_with('/')) {
                Ok(written) => bytes += written,
                Err(error) if is_about_the_name(&error) => {
                    notices.push(format!("`{name}` was left out: {error}."));
                }
                Err(error) => {
                    return Err(error).context(format!("cannot unpack `{name}` from {shown}"));
                }
            }
        }
        ensure!(bytes <= MOST_BYTES, "{shown} unpacks to more than {} GiB", MOST_BYTES >> 30);
    }
    Ok(folder)
}

fn extract(member: impl Read, path: &Path, is_folder: bool) -> io::Result<u64> {
    if is_folder {
        return fs::create_dir_all(path).map(|()| 0);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    io::copy(&mut member.take(MOST_BYTES_OF_A_FILE), &mut File::create_new(path)?)
}

fn is_about_the_name(error: &io::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, NotADirectory};
    matches!(error.kind(), AlreadyExists | InvalidFilename | InvalidInput | NotADirectory)
}
