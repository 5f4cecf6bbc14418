//! Adds substitutes for the Windows headers and functions that a program uses.

use anyhow::Result;

use crate::build::job::BuildJob;

const SUBSTITUTES: &str = include_str!("windows.h");
/// Including one of these headers, in any letter case, includes the substitutes.
const HEADERS: [&str; 8] =
    ["conio.h", "windows.h", "stdafx.h", "pch.h", "tchar.h", "dos.h", "process.h", "io.h"];
/// The functions that Windows adds to the standard headers, and `gets`, which C and C++ removed.
const FUNCTIONS: &str = "scanf_s sscanf_s printf_s sprintf_s gets_s gets strcpy_s strcat_s \
    stricmp _stricmp strcmpi strlwr strupr _countof";

pub fn add_substitutes(job: &mut BuildJob) -> Result<()> {
    let copy = &job.copy;
    let headers: Vec<_> =
        copy.imports().filter(|name| HEADERS.contains(&name.to_lowercase().as_str())).collect();
    let needs_functions = FUNCTIONS.split(' ').any(|name| copy.uses_undefined(name));
    if headers.is_empty() && !needs_functions {
        return Ok(());
    }
    // If the program defines its own `getch` or `Sleep`, viva's macro must not replace it.
    let defined = copy.summaries().flat_map(|summary| &summary.defines);
    let conflicts = defined.filter(|name| SUBSTITUTES.contains(&format!("#define {name}(")));
    let undefine: String = conflicts.map(|name| format!("#undef {name}\n")).collect();
    copy.write("support/include/viva.h", format!("{SUBSTITUTES}{undefine}"))?;
    for header in headers {
        copy.write(&format!("support/include/{header}"), "#include \"viva.h\"\n")?;
    }
    job.options.extend(["-idirafter".to_owned(), copy.path("support/include")]);
    if needs_functions {
        job.options.extend(["-include".to_owned(), copy.path("support/include/viva.h")]);
    }
    Ok(())
}
