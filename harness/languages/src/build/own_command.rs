//! Builds a program with the assignment's own command, such as `make`.

use anyhow::{Result, ensure};
use viva_model::result::{BUILDS, Verdict};
use viva_model::submission::{File, paths};

use super::job::{BuildJob, CompileResult};
use super::{BuildResult, shell};
use crate::{Language, Pattern};

/// The command runs in the folder of the nearest such file, or else in that of the main file.
const BUILD_FILES: [&str; 4] = ["Makefile", "makefile", "GNUmakefile", "CMakeLists.txt"];
const FOLDER: &str = "project";

/// What `sh` and `make` say of a tool that is not installed.
static NOT_INSTALLED: Pattern = Pattern::new(
    r"(?m)^(?:/bin/sh: \d+|make(?:\[\d+\])?): ([\w+.-]+): (?:not found|No such file or directory)\n(?:.*Error 127|\z)",
);

pub fn build(mut job: BuildJob, line: &str, run: &[String]) -> Result<BuildResult> {
    write_project(&mut job)?;
    let mut command = shell::command(line, &[job.language], job.settings)?;
    command.env.push(("TMPDIR".into(), job.copy.path("tmp")));
    let result = job.run_tool(&command, &format!("src/{FOLDER}"))?;
    if let CompileResult::Rejected(output) = &result {
        let missing = NOT_INSTALLED.regex().captures(output).map(|found| found[1].to_owned());
        ensure!(
            missing.is_none(),
            "`{line}` needs `{}`, which is not installed",
            missing.unwrap_or_default()
        );
    }
    // Each dialogue has another working folder, so what was built is named by its full path.
    let in_full = |word: &String| {
        let path = paths::join(&format!("src/{FOLDER}"), word).map(|it| job.copy.path(&it));
        path.filter(|it| !word.starts_with('/') && std::path::Path::new(it).exists())
    };
    let words: Vec<_> = run.iter().map(|word| in_full(word).unwrap_or(word.clone())).collect();
    let is_missing = run[0].starts_with("./") && in_full(&run[0]).is_none();
    if is_missing && matches!(result, CompileResult::Compiled) {
        let message = format!("`{line}` did not make the program `{}`.", &run[0][2..]);
        return Ok((Verdict::failed(BUILDS, "compile-error", message), None));
    }
    let (verdict, mut built) = job.finish(job.tool().find()?, result);
    if let Some(built) = &mut built {
        command.env.pop();
        built.command.env.extend(command.env);
        built.command.argv = words;
        (built.command.needs_broker, built.runtime) = (true, None);
    }
    Ok((verdict, built))
}

/// Writes the student's files under their own names, and the teacher's over them.
fn write_project(job: &mut BuildJob) -> Result<()> {
    let (files, main) = (&job.submission.files, &job.candidate.main);
    let has_build_file = |folder: &&str| {
        files
            .iter()
            .any(|it| paths::folder(&it.path) == *folder && BUILD_FILES.contains(&it.name()))
    };
    let is_laid_out =
        |folder: &&str| paths::within(folder, main).is_some_and(|it| it.starts_with("src/"));
    let root = paths::ancestors(main).find(has_build_file);
    let root =
        root.or_else(|| paths::ancestors(main).find(is_laid_out)).unwrap_or(paths::folder(main));
    let is_wanted =
        |file: &&File| !job.settings.replaces(file) && file.machine_code_for().is_none();
    let own =
        files.iter().filter(is_wanted).filter_map(|it| Some((paths::within(root, &it.path)?, it)));
    for (path, file) in own.chain(job.settings.supplied.iter().map(|it| (it.path.as_str(), it))) {
        let bytes = match Language::of(file) {
            Some(language) => language.source(file).text.into_bytes(),
            None if BUILD_FILES.contains(&file.name()) => {
                file.text().replace("\r\n", "\n").into_bytes()
            }
            None => file.bytes.clone(),
        };
        job.copy.write(&format!("src/{FOLDER}/{path}"), bytes)?;
    }
    for member in &mut job.copy.members {
        let path = &member.parsed.source.path;
        member.copy_path = format!("{FOLDER}/{}", paths::within(root, path).unwrap_or(path));
    }
    Ok(())
}
