//! Reads zip and tar archives into memory. They are never unpacked onto the disk.

use std::io::{self, Read, Seek};

use flate2::read::MultiGzDecoder;
use tar::EntryType;

use super::collector::{
    Collector, IntakeError, IntakeResult, MAX_ARCHIVE_MB, link_leads_outside, not_a_file, refuse,
};
use super::paths;

#[derive(Clone, Copy)]
pub enum Kind {
    Zip,
    Tar,
    Gzip,
}

/// Only files with these extensions are unpacked. Word files and jars are zips too, but must stay
/// intact.
const EXTENSIONS: [&str; 7] = ["zip", "tar", "gz", "tgz", "rar", "7z", ""];

/// Identifies an archive by its first bytes, because a `.zip` is often a renamed `.tar.gz`, and the
/// other way round.
pub fn kind(path: &str, start: &[u8]) -> Option<Kind> {
    if !EXTENSIONS.contains(&paths::extension(path).as_str()) {
        return None;
    }
    match start {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Kind::Zip),
        [0x1f, 0x8b, ..] => Some(Kind::Gzip),
        _ => is_tar(start).then_some(Kind::Tar),
    }
}

fn is_tar(start: &[u8]) -> bool {
    start.get(257..262) == Some(b"ustar")
}

/// Adds the files of the archive `name` to the folder `into`.
pub fn read(
    collector: &mut Collector,
    kind: Kind,
    name: &str,
    into: &str,
    contents: impl Read + Seek,
) -> IntakeResult {
    let result = collector.nested(name, |collector| match kind {
        Kind::Zip => read_zip(collector, into, contents),
        Kind::Tar => read_tar(collector, into, contents),
        Kind::Gzip => read_gzip(collector, name, into, contents),
    });
    match result {
        Err(IntakeError::Unreadable(error)) if error.raw_os_error().is_none() => {
            refuse(format!("the archive `{name}` is damaged or locked ({error})"))
        }
        result => result,
    }
}

fn read_zip(collector: &mut Collector, into: &str, contents: impl Read + Seek) -> IntakeResult {
    const TYPE: u32 = 0o170000;
    const FILE: u32 = 0o100000;
    const FOLDER: u32 = 0o040000;
    const LINK: u32 = 0o120000;
    let mut zip = zip::ZipArchive::new(contents).map_err(|error| match error {
        zip::result::ZipError::InvalidArchive(_) => {
            io::Error::other("the zip is damaged or incomplete")
        }
        other => io::Error::other(other),
    })?;
    for index in 0..zip.len() {
        let name = zip.name_for_index(index).expect("it is listed").map_err(io::Error::other)?;
        let is_folder = name.ends_with(['/', '\\']);
        let Some(path) = collector.check_entry(into, &name)?.filter(|_| !is_folder) else {
            continue;
        };
        let mut entry = zip.by_index(index).map_err(io::Error::other)?;
        match entry.unix_mode().unwrap_or(FILE) & TYPE {
            0 | FILE => collector.add(&path, entry.size(), &mut entry)?,
            FOLDER => {}
            LINK => {
                let mut target = Vec::new();
                entry.take(4096).read_to_end(&mut target)?;
                check_link(into, &path, &target)?;
            }
            _ => return not_a_file(&path),
        }
    }
    Ok(())
}

fn read_gzip(
    collector: &mut Collector,
    name: &str,
    into: &str,
    contents: impl Read,
) -> IntakeResult {
    let mut unpacked = MultiGzDecoder::new(contents);
    let mut start = Vec::new();
    unpacked.by_ref().take(512).read_to_end(&mut start)?;
    let mut whole = start.as_slice().chain(unpacked);
    if is_tar(&start) {
        return read_tar(collector, into, whole);
    }
    collector.add(name.rsplit_once('.').map_or(name, |(inner, _)| inner), 0, &mut whole)
}

fn read_tar(collector: &mut Collector, into: &str, contents: impl Read) -> IntakeResult {
    let mut tar = tar::Archive::new(contents.take(MAX_ARCHIVE_MB << 20));
    // Read raw entries, because otherwise the library loads a long name into memory however long it
    // is.
    let mut long = LongNames::default();
    for entry in tar.entries()?.raw(true) {
        let mut entry = entry?;
        let kind = entry.header().entry_type();
        if long.take_from(&mut entry)? {
            collector.check_entry("", "")?;
            collector.count_unpacked(entry.size())?;
            continue;
        }
        let LongNames { name, target } = std::mem::take(&mut long);
        let name = name.unwrap_or_else(|| entry.path_bytes().into_owned());
        let target = target.or_else(|| entry.link_name_bytes().map(Vec::from)).unwrap_or_default();
        let path = collector.check_entry(into, &String::from_utf8_lossy(&name))?;
        match (path, kind) {
            (Some(path), EntryType::Regular | EntryType::Continuous) => {
                collector.add(&path, entry.size(), &mut entry)?;
            }
            (Some(path), EntryType::Symlink) => check_link(into, &path, &target)?,
            (Some(path), EntryType::Link) => {
                if paths::join("", &String::from_utf8_lossy(&target)).is_none() {
                    return link_leads_outside(&path);
                }
            }
            (Some(path), EntryType::Char | EntryType::Block | EntryType::Fifo) => {
                return not_a_file(&path);
            }
            _ => collector.count_unpacked(entry.size())?,
        }
    }
    Ok(())
}

/// What tar's extra headers say about the entry that follows them.
#[derive(Default)]
struct LongNames {
    name: Option<Vec<u8>>,
    target: Option<Vec<u8>>,
}

impl LongNames {
    /// Reads the entry if it is such a header, and returns whether it was.
    fn take_from(&mut self, entry: &mut tar::Entry<impl Read>) -> io::Result<bool> {
        let kind = entry.header().entry_type();
        if !matches!(kind, EntryType::GNULongName | EntryType::GNULongLink | EntryType::XHeader) {
            return Ok(false);
        }
        let mut text = Vec::new();
        entry.take(1 << 16).read_to_end(&mut text)?;
        let up_to_nul = || text.split(|&byte| byte == 0).next().map(Vec::from);
        match kind {
            EntryType::GNULongName => self.name = up_to_nul(),
            EntryType::GNULongLink => self.target = up_to_nul(),
            _ => {
                for field in tar::PaxExtensions::new(&text).flatten() {
                    match field.key_bytes() {
                        b"path" => self.name = Some(field.value_bytes().to_vec()),
                        b"linkpath" => self.target = Some(field.value_bytes().to_vec()),
                        _ => {}
                    }
                }
            }
        }
        Ok(true)
    }
}

/// Refuses a link that points outside the archive. Other links are skipped, because their targets
/// are read anyway.
fn check_link(top: &str, path: &str, target: &[u8]) -> IntakeResult {
    let folder = paths::folder(paths::within(top, path).unwrap_or(path));
    match paths::join(folder, &String::from_utf8_lossy(target)) {
        Some(_) => Ok(()),
        None => link_leads_outside(path),
    }
}
