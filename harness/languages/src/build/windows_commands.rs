//! Adds substitutes for commands of the Windows shell, such as the `pause` in `system("pause")`.

use anyhow::Result;

use super::job::BuildJob;

/// These commands only pause or change the look of the window, so their substitutes do nothing.
const COMMANDS: [&str; 7] = ["pause", "cls", "color", "title", "chcp", "mode", "cmd"];

pub fn add_substitutes(job: &mut BuildJob) -> Result<()> {
    if !job.language.shell_functions.iter().any(|name| job.copy.uses_undefined(name)) {
        return Ok(());
    }
    for name in COMMANDS {
        let capitalized = name[..1].to_uppercase() + &name[1..];
        for name in [name.to_owned(), name.to_uppercase(), capitalized, format!("{name}.exe")] {
            job.copy.write_executable(&format!("support/bin/{name}"), "#!/bin/sh\n")?;
        }
    }
    let path = format!("/usr/local/bin:/usr/bin:/bin:{}", job.copy.path("support/bin"));
    job.env.push(("PATH".to_owned(), path));
    Ok(())
}
