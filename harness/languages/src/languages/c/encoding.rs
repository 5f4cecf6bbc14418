//! Keeps each letter one `char` long in a C or C++ program that was not saved as UTF-8.
//!
//! The copy is always UTF-8, in which `'é'` has two bytes. On the student's Windows it has one.

use anyhow::Result;
use viva_model::submission::encoding::Encoding;

use crate::build::job::BuildJob;
use crate::{Source, syntax};

/// Makes the compiler convert the literals back, if they need it and all of them can be converted.
pub fn keep_windows_literals(job: &mut BuildJob) -> Result<()> {
    let files = || job.copy.members.iter().map(|member| &member.parsed);
    if files().all(|it| it.is_utf8 || letters_in_code(&it.source).is_empty()) {
        return Ok(());
    }
    let letters: String = files().map(|it| letters_in_code(&it.source)).collect();
    // The compiler rejects the control characters that stand for Windows-1252's unused bytes.
    let can_convert = Encoding::Windows1252.convert(letters.as_bytes()).is_some()
        && !letters.contains(char::is_control);
    // Clang accepts only UTF-8 for this option. On macOS, `gcc` is Clang too.
    let is_clang = cfg!(target_os = "macos")
        || job.language.tool().find()?.path.to_string_lossy().contains("clang");
    if can_convert && !is_clang {
        job.options.push("-fexec-charset=CP1252".to_owned());
        job.files.encoding = Encoding::Windows1252;
    }
    Ok(())
}

/// The characters that are neither ASCII nor in a comment.
fn letters_in_code(source: &Source) -> String {
    syntax::without_comments_only(source).chars().filter(|c| !c.is_ascii()).collect()
}
