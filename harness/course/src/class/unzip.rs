//! Unpacks the zip of a whole class. Students' own archives within it stay packed.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

const MAX_FILES: usize = 500_000;
const MAX_TOTAL_BYTES: u64 = 16 << 30;
/// A larger file is truncated. It is then still too large for a submission, so only its own
/// submission is refused.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// Unpacks the zip into a temporary folder. A file with an unsafe or invalid name is skipped with a
/// notice.
pub fn unpack(zip: &Path, notices: &mut Vec<String>) -> Result<TempDir> {
    let shown = zip.display();
    let file = File::open(zip).with_context(|| format!("cannot read {shown}"))?;
    let mut archive = ZipArchive::new(BufReader::new(file)).with_context(|| {
        format!(
            "{shown} is neither a folder nor a complete zip file (for one submission, use `viva check`)"
        )
    })?;
    ensure!(archive.len() <= MAX_FILES, "{shown} contains more than {MAX_FILES} files");
    let folder = tempfile::tempdir()?;
    let mut bytes = 0;
    for index in 0..archive.len() {
        let mut member =
            archive.by_index(index).with_context(|| format!("cannot unpack {shown}"))?;
        // Some Windows tools put backslashes between folders.
        let name = member.name()?.replace('\\', "/");
        if name.starts_with('/') || name.split('/').any(|part| part == "..") {
            notices.push(format!("`{name}` was left out: its path leads outside the zip."));
        } else if member.is_symlink() {
            notices.push(format!("`{name}` was left out: it is a link."));
        } else {
            match extract(&mut member, &folder.path().join(&name), name.ends_with('/')) {
                Ok(written) => bytes += written,
                Err(error) if is_caused_by_the_name(&error) => {
                    notices.push(format!("`{name}` was left out: {error}."));
                }
                Err(error) => {
                    return Err(error).context(format!("cannot unpack `{name}` from {shown}"));
                }
            }
        }
        ensure!(
            bytes <= MAX_TOTAL_BYTES,
            "{shown} unpacks to more than {} GiB",
            MAX_TOTAL_BYTES >> 30
        );
    }
    Ok(folder)
}

fn extract(member: impl Read, path: &Path, is_folder: bool) -> io::Result<u64> {
    if is_folder {
        return fs::create_dir_all(path).map(|()| 0);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    io::copy(&mut member.take(MAX_FILE_BYTES), &mut File::create_new(path)?)
}

fn is_caused_by_the_name(error: &io::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, NotADirectory};
    matches!(error.kind(), AlreadyExists | InvalidFilename | InvalidInput | NotADirectory)
}
