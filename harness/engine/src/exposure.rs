//! Finds out whether students' programs could read a file, by trying that in the sandbox.

use std::path::{Path, PathBuf};

use anyhow::Result;
use viva_languages::Language;
use viva_model::dialogue::{End, Limits};
use viva_sandbox::{Command, Machine};

/// The first of these files that a program in any installed language could read.
pub fn first_readable_by_programs<'a>(
    machine: &Machine,
    files: &'a [PathBuf],
) -> Result<Option<&'a Path>> {
    let toolchains = Language::all().iter().filter_map(|language| language.tool().find().ok());
    let readable: Vec<_> = toolchains.flat_map(|toolchain| toolchain.readable.clone()).collect();
    let launcher = machine.launcher()?;
    for file in files {
        let path = file.canonicalize()?.to_string_lossy().into_owned();
        let argv = ["sh", "-c", "exec < \"$0\"", &path].map(str::to_owned).to_vec();
        let command = Command { argv, readable: readable.clone(), ..Command::default() };
        if launcher.run_tool(&command, launcher.folder(), &Limits::default())?.end == End::Exited(0)
        {
            return Ok(Some(file));
        }
    }
    Ok(None)
}
