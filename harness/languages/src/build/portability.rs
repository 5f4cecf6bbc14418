//! Stand-ins for what a student's own computer has and this one lacks: the headers and commands
//! of Windows, a browser's `prompt`, and two npm packages that every beginner is told to install.

use anyhow::Result;
use viva_model::submission::paths;

use super::copy::Copy;
use crate::Language;

/// What the stand-ins add to a language's commands.
#[derive(Debug, Default)]
pub struct Support {
    pub options: Vec<String>,
    pub sources: Vec<String>,
    pub env: Vec<(String, String)>,
}

const WINDOWS_H: &str = include_str!("support/windows.h");
/// Headers that bring in `windows.h`, in any letter case.
const WINDOWS_HEADERS: [&str; 8] =
    ["conio.h", "windows.h", "stdafx.h", "pch.h", "tchar.h", "dos.h", "process.h", "io.h"];
/// Functions that Windows has in its standard headers, and `gets`, which C and C++ have dropped.
const WINDOWS_FUNCTIONS: [&str; 14] = [
    "scanf_s",
    "sscanf_s",
    "printf_s",
    "sprintf_s",
    "gets_s",
    "gets",
    "strcpy_s",
    "strcat_s",
    "stricmp",
    "_stricmp",
    "strcmpi",
    "strlwr",
    "strupr",
    "_countof",
];
/// Commands of the Windows shell that only pause or dress the window.
const WINDOWS_COMMANDS: [&str; 7] = ["pause", "cls", "color", "title", "chcp", "mode", "cmd"];

pub fn add(language: &Language, copy: &Copy) -> Result<Support> {
    let mut support = Support::default();
    match language.id.as_str() {
        "c" | "cpp" => for_c(language, copy, &mut support)?,
        "python" if imports(copy).any(|module| module == "msvcrt") => {
            let folder = paths::folder(&copy.members[0].place);
            copy.write(
                &format!("src/{folder}/windows_keys.py"),
                include_str!("support/windows_keys.py"),
            )?;
        }
        "javascript" => for_javascript(copy, &mut support)?,
        _ => {}
    }
    let runs_commands = ["system", "subprocess", "ProcessBuilder", "exec", "execSync", "Command"];
    if mentions(copy, &runs_commands) {
        for name in WINDOWS_COMMANDS {
            let capitalised = name[..1].to_uppercase() + &name[1..];
            for name in [name.to_owned(), name.to_uppercase(), capitalised, format!("{name}.exe")] {
                copy.write_executable(&format!("support/bin/{name}"), "#!/bin/sh\n")?;
            }
        }
        let path = format!("/usr/local/bin:/usr/bin:/bin:{}", copy.path("support/bin"));
        support.env.push(("PATH".to_owned(), path));
    }
    Ok(support)
}

fn imports(copy: &Copy) -> impl Iterator<Item = &String> {
    copy.members.iter().flat_map(|member| &member.unit.outline.imports)
}

/// Whether the program uses one of these names without defining it.
fn mentions(copy: &Copy, names: &[&str]) -> bool {
    let outlines = || copy.members.iter().map(|member| &member.unit.outline);
    names.iter().any(|name| {
        outlines().any(|outline| outline.mentions.contains(*name))
            && !outlines().any(|outline| outline.defines.contains(*name))
    })
}

fn for_c(language: &Language, copy: &Copy, support: &mut Support) -> Result<()> {
    let crash = format!("support/crash.{}", language.extensions[0]);
    copy.write(&crash, include_str!("support/crash.c"))?;
    support.sources.push(copy.path(&crash));
    // For a header of the student's or the teacher's that is included in angle brackets.
    let beside_main = copy.path(&format!("src/{}", paths::folder(&copy.members[0].place)));
    support.options.extend(["-idirafter".to_owned(), beside_main]);

    let is_windows = |name: &&String| WINDOWS_HEADERS.contains(&name.to_lowercase().as_str());
    let headers: Vec<_> = imports(copy).filter(is_windows).collect();
    let needs_functions = mentions(copy, &WINDOWS_FUNCTIONS);
    if headers.is_empty() && !needs_functions {
        return Ok(());
    }
    // A program's own `getch` or `Sleep` must not meet ours.
    let outlines = copy.members.iter().map(|member| &member.unit.outline);
    let own = outlines.flat_map(|outline| &outline.defines);
    let own = own.filter(|name| WINDOWS_H.contains(&format!("#define {name}(")));
    let undone: String = own.map(|name| format!("#undef {name}\n")).collect();
    copy.write("support/include/viva.h", format!("{WINDOWS_H}{undone}"))?;
    for header in headers {
        copy.write(&format!("support/include/{header}"), "#include \"viva.h\"\n")?;
    }
    support.options.extend(["-idirafter".to_owned(), copy.path("support/include")]);
    if needs_functions {
        support.options.extend(["-include".to_owned(), copy.path("support/include/viva.h")]);
    }
    Ok(())
}

fn for_javascript(copy: &Copy, support: &mut Support) -> Result<()> {
    let is_module =
        copy.members.iter().any(|it| it.place.ends_with(".js") && it.unit.outline.modern);
    let kind = if is_module { "module" } else { "commonjs" };
    copy.write("src/package.json", format!("{{ \"type\": \"{kind}\" }}\n"))?;
    let ours = copy.path("support/keyboard.cjs");
    copy.write("support/keyboard.cjs", include_str!("support/keyboard.cjs"))?;
    for (package, export) in [("prompt-sync", "promptSync"), ("readline-sync", "readlineSync")] {
        if imports(copy).any(|import| import == package) {
            let text = format!("module.exports = require({}).{export};\n", serde_json::json!(ours));
            copy.write(&format!("node_modules/{package}/index.js"), text)?;
        }
    }
    let mut used = copy.members.iter().flat_map(|member| &member.unit.outline.mentions);
    if used.any(|name| ["prompt", "alert", "confirm"].contains(&name.as_str())) {
        support.options.extend(["--require".to_owned(), ours]);
    }
    Ok(())
}
