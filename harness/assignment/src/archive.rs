//! Reads and writes an assignment as a zip. The zip contains one folder, which has the assignment's
//! name.

use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use viva_model::submission::{File, paths};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::folder::MAX_MB;
use super::{Assignment, Catalog, RUBRIC_FILE};

const ADVICE: &str = "download it again, or ask your teacher for the zip that `viva kit` makes";

/// The same files always give the same bytes.
pub fn write(assignment: &Assignment) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for file in &assignment.files {
        zip.start_file(format!("{}/{}", assignment.name, file.path), options)?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn read(path: &Path, catalog: &'static Catalog) -> Result<Assignment> {
    let shown = path.display();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {shown}"))?;
    let (name, files) = unpack(&bytes)
        .map_err(|error| anyhow::anyhow!("{shown} is not a kit ({error}): {ADVICE}"))?;
    Assignment::from_files(&name, files, catalog).with_context(|| format!("in the kit {shown}"))
}

fn unpack(bytes: &[u8]) -> Result<(String, Vec<File>)> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).context("it is not a complete zip file")?;
    let (mut files, mut bytes_left) = (Vec::new(), MAX_MB << 20);
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let name = entry.name()?.to_string();
        if entry.is_dir() {
            continue;
        }
        // `viva start` writes these files to the disk, so no path may lead outside the folder.
        let path = paths::join("", &name).filter(|_| !name.split(['/', '\\']).any(|it| it == ".."));
        let path = path.with_context(|| format!("`{name}` leads outside the zip"))?;
        let mut bytes = Vec::new();
        bytes_left -= entry.take(bytes_left).read_to_end(&mut bytes)? as u64;
        ensure!(bytes_left > 0, "it contains more than {MAX_MB} MB");
        files.push(File { path, bytes });
    }
    let tops = files.iter().filter_map(|file| file.path.split_once('/'));
    let name = tops.filter(|(_, rest)| *rest == RUBRIC_FILE).map(|(top, _)| top.to_owned()).next();
    let name = name.with_context(|| format!("it has no folder with an {RUBRIC_FILE}"))?;
    let within =
        |file: File| Some(File { path: paths::within(&name, &file.path)?.to_owned(), ..file });
    let files = files.into_iter().filter_map(within).collect();
    Ok((name, files))
}
