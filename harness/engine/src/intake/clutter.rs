//! What editors, compilers and operating systems leave among a student's files.

use super::{File, paths};

/// In lower case. Whatever starts with a dot is clutter too.
const FOLDERS: [&str; 9] = [
    "__macosx",
    "__pycache__",
    "node_modules",
    "site-packages",
    "venv",
    "target",
    "cmakefiles",
    "nbproject",
    "$recycle.bin",
];
const FOLDER_ENDINGS: [&str; 3] = [".dsym", ".xcodeproj", ".tlog"];
const NAMES: [&str; 2] = ["thumbs.db", "desktop.ini"];
const EXTENSIONS: [&str; 11] =
    ["o", "gch", "pch", "ipch", "pdb", "ilk", "idb", "sdf", "iml", "swp", "ctxt"];
/// Compiled code, which is worth keeping only where its source is missing.
const COMPILED: [&str; 2] = ["class", "pyc"];
const SOURCE: [&str; 8] = ["java", "py", "c", "cpp", "cc", "cxx", "rs", "js"];

/// A file by one of these names marks its folder as a virtual environment or a build's output.
const MARKS: [&str; 3] = ["pyvenv.cfg", "CMakeCache.txt", "CACHEDIR.TAG"];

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
        || EXTENSIONS.contains(&paths::extension(name).as_str())
        || name.ends_with('~')
        || name.starts_with("~$")
        || name.starts_with('#') && name.ends_with('#')
        || paths::stem(name) == "tempcoderunnerfile"
        // A virtual environment's link to the system's Python.
        || paths::name(paths::folder(&path)) == "bin"
            && name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') == "python"
}

/// Leaves out what can be told only from the files around it.
pub fn without_build_products(mut files: Vec<File>) -> Vec<File> {
    let marked: Vec<String> = files
        .iter()
        .filter(|file| MARKS.contains(&file.name()))
        .map(|file| paths::folder(&file.path).to_owned())
        // A student who ran the tool in the project's own folder has marked the source too.
        .filter(|folder| !files.iter().any(|f| is_source(f) && paths::folder(&f.path) == folder))
        .filter(|folder| !folder.is_empty())
        .collect();
    files.retain(|file| marked.iter().all(|folder| paths::within(folder, &file.path).is_none()));
    if files.iter().any(is_source) {
        let compiled = |file: &File| COMPILED.contains(&paths::extension(&file.path).as_str());
        files.retain(|file| !compiled(file) && file.machine_code_for().is_none());
    }
    files
}

fn is_source(file: &File) -> bool {
    SOURCE.contains(&paths::extension(&file.path).as_str())
}
