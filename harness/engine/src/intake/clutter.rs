//! Recognizes the files that editors, compilers and operating systems leave among a student's own.
//! Each language lists the files of its own tools.

use viva_languages::Language;

use super::{File, paths};

/// These names are in lower case. Every name that starts with a dot is also clutter.
const FOLDERS: [&str; 2] = ["__macosx", "$recycle.bin"];
const FOLDER_ENDINGS: [&str; 3] = [".dsym", ".xcodeproj", ".tlog"];
const NAMES: [&str; 2] = ["thumbs.db", "desktop.ini"];

/// Whether a file's path alone shows that the student did not write it.
pub fn is_clutter(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = paths::name(&path);
    let is_clutter_folder = |part: &str| {
        FOLDERS.contains(&part)
            || part.starts_with("cmake-build-")
            || FOLDER_ENDINGS.iter().any(|ending| part.ends_with(ending))
    };
    path.split('/').any(|part| part.starts_with('.') || is_clutter_folder(part))
        || NAMES.contains(&name)
        || paths::extension(name) == "swp"
        || name.ends_with('~')
        || name.starts_with("~$")
        || name.starts_with('#') && name.ends_with('#')
        || paths::stem(name) == "tempcoderunnerfile"
        || Language::all().iter().any(|language| language.generates(&path))
}

/// Removes generated folders and compiled code, which can be recognized only from other files.
pub fn without_build_products(mut files: Vec<File>) -> Vec<File> {
    let generated = || Language::all().iter().map(|language| &language.generated);
    let marked: Vec<String> = files
        .iter()
        .filter(|file| generated().flat_map(|it| &it.folder_markers).any(|it| it == file.name()))
        .map(|file| paths::folder(&file.path).to_owned())
        // If the student ran the tool in the project's own folder, that folder must be kept.
        .filter(|folder| !files.iter().any(|f| is_source(f) && paths::folder(&f.path) == folder))
        .filter(|folder| !folder.is_empty())
        .collect();
    files.retain(|file| marked.iter().all(|folder| paths::within(folder, &file.path).is_none()));
    if files.iter().any(is_source) {
        let compiled = |file: &File| {
            generated().any(|it| it.compiled_extensions.contains(&paths::extension(&file.path)))
        };
        files.retain(|file| !compiled(file) && file.machine_code_for().is_none());
    }
    files
}

fn is_source(file: &File) -> bool {
    Language::with_extension(&paths::extension(&file.path)).is_some()
}
