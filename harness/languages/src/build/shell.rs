//! Makes a teacher's shell command ready for the sandbox, with the tools and libraries that it needs.

use anyhow::Result;
use viva_sandbox::Command;

use super::BuildSettings;
use super::job::teachers_library_paths;
use crate::toolchain::{self, Tool, Toolchain};
use crate::{Language, Pattern};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// The first word of each command in a line.
static PROGRAM: Pattern = Pattern::new(r"(?m)(?:^|[;&|(])\s*([A-Za-z][\w+.-]*)(?:\s|$)");

pub fn command(line: &str, languages: &[&Language], settings: &BuildSettings) -> Result<Command> {
    let argv = ["/bin/sh", "-c", line].map(str::to_owned).to_vec();
    let mut command = Command { argv, needs_broker: true, ..Command::default() };
    let mut toolchains = Vec::new();
    for language in languages {
        let toolchain = settings.tool_for(language).find()?;
        add_libraries(&mut command, language, settings)?;
        let variable =
            language.compiler_variable.clone().filter(|_| settings.names_compiler(language));
        command.env.extend(variable.map(|name| (name, toolchain.path.display().to_string())));
        toolchains.push(toolchain);
    }
    let folder = |toolchain: &Toolchain| toolchain.path.with_file_name("");
    for name in PROGRAM.regex().captures_iter(line).filter_map(|found| found.get(1)) {
        if !toolchains.iter().any(|it| folder(it).join(name.as_str()).exists()) {
            toolchains.extend(Tool::called(name.as_str(), None).find());
        }
    }
    let mut path: Vec<_> = toolchains.iter().map(|it| folder(it).display().to_string()).collect();
    // A tool of the system must not hide one that is installed elsewhere.
    path.retain(|folder| !SYSTEM_PATH.contains(&folder.trim_end_matches('/')));
    path.extend(SYSTEM_PATH.map(str::to_owned));
    command.env.push(("PATH".to_owned(), path.join(":")));
    command.readable.extend(toolchains.iter().flat_map(|it| it.readable.clone()));
    toolchain::add_module_libraries(&mut command);
    Ok(command)
}

fn add_libraries(
    command: &mut Command,
    language: &Language,
    settings: &BuildSettings,
) -> Result<()> {
    let paths = teachers_library_paths(language, settings)?;
    command.readable.extend(paths.iter().map(Into::into));
    let names = settings.libraries_for(language).iter().map(|name| format!("-l{name}"));
    command.env.extend(
        match &language.library_variable {
            Some(name) if language.searches_working_folder => {
                Some((name.clone(), [&[".".to_owned()], &paths[..]].concat().join(":")))
            }
            Some(name) => Some((name.clone(), paths.join(":"))),
            None => Some(("LDLIBS".to_owned(), Vec::from_iter(names).join(" "))),
        }
        .filter(|(_, value)| !value.is_empty()),
    );
    Ok(())
}
