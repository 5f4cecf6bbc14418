//! Finds compilers and interpreters, with their versions and the folders that they need.
//!
//! A version manager such as pyenv or rustup puts a shim on the `PATH`: a small program that starts
//! the real one. A shim would not work in the sandbox, so viva looks for the real program.

use std::collections::BTreeMap;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::{env, fmt, fs};

use serde::Deserialize;

use crate::{Language, Pattern};

/// How to find one compiler or interpreter.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    /// Names to look for on the `PATH`, the usual one first.
    commands: Vec<String>,
    /// The Debian package that contains it.
    pub package: String,
    /// Only some programs need it, so it may be taken from `other_versions` or be missing.
    optional: bool,
    /// Arguments that make the tool print where the real program is.
    locate: Vec<String>,
    /// Matches that output. The group `path` is the program, `home` is the folder above its `bin`,
    /// and `base` is another folder that it reads.
    location_pattern: Pattern,
    /// Use `locate` even if the program is not a shim, as a virtual environment requires.
    always_locate: bool,
    /// Paths of other versions that are not on the `PATH`. One part of each may end in `*`.
    other_versions: Vec<String>,
    /// Arguments that print the version, if not `--version`.
    version: Vec<String>,
    /// Files in its home that may be links to a folder of settings elsewhere.
    settings: Vec<String>,
    /// A link to it is not followed, because the program may act on its name, as `clang++` does.
    keeps_name: bool,
    #[serde(skip)]
    usual: OnceLock<Option<Toolchain>>,
    #[serde(skip)]
    newest: OnceLock<Option<Toolchain>>,
}

/// A tool as it is installed here.
#[derive(Debug)]
pub struct Toolchain {
    /// The real program, not a shim.
    pub path: PathBuf,
    /// The folders that it must be able to read.
    pub readable: Vec<PathBuf>,
    version_arguments: Vec<String>,
    version: OnceLock<Vec<u32>>,
}

/// The error for a compiler that is not installed. Find it with `anyhow::Error::downcast_ref`.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingTool {
    pub tool: String,
    pub package: String,
}

impl fmt::Display for MissingTool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let MissingTool { tool, package } = self;
        write!(f, "`{tool}` is not installed. Install it (on Debian or Ubuntu: ")?;
        write!(f, "`sudo apt install {package}`) and run viva again.")
    }
}

impl std::error::Error for MissingTool {}

/// One line of the list of toolchains.
pub struct Listing {
    /// The name of its language, or the tool's own name if it is optional.
    pub name: &'static str,
    pub optional: bool,
    pub found: Result<&'static Toolchain, MissingTool>,
}

/// Every tool that viva can use, whether or not it is installed. Optional tools come last.
pub fn list() -> Vec<Listing> {
    let needed = Language::all().iter().map(|language| (&language.name, language.tool()));
    needed
        .chain(optional_tools())
        .map(|(name, tool)| Listing { name, optional: tool.optional, found: tool.find() })
        .collect()
}

fn optional_tools() -> impl Iterator<Item = (&'static String, &'static Tool)> {
    Language::all().iter().flat_map(|language| &language.optional_tools)
}

/// A text that changes when a language's tool is moved or updated. Empty if it is not installed.
pub fn fingerprint(language: &str) -> String {
    let toolchain = Language::named(language).and_then(|language| language.tool().find().ok());
    let metadata = toolchain.and_then(|it| Some((&it.path, it.path.metadata().ok()?)));
    metadata.map_or(String::new(), |(path, it)| {
        format!("{} {} {}", path.display(), it.size(), it.mtime())
    })
}

impl Tool {
    /// Finds an optional tool. Panics if no language lists it.
    pub(crate) fn named(name: &str) -> &'static Tool {
        optional_tools().find(|(known, _)| *known == name).expect("a language lists the tool").1
    }

    /// A program that an assignment names. It is found in the same way as `like`.
    pub(crate) fn called(name: &str, like: Option<&Tool>) -> &'static Tool {
        static KNOWN: Mutex<BTreeMap<(String, bool), &Tool>> = Mutex::new(BTreeMap::new());
        let plain = Tool::default();
        let Tool { locate, location_pattern, always_locate, version, settings, .. } =
            like.unwrap_or(&plain);
        let tool = || Tool {
            commands: vec![name.to_owned()],
            package: name.to_owned(),
            locate: locate.clone(),
            location_pattern: location_pattern.clone(),
            always_locate: *always_locate,
            version: version.clone(),
            settings: settings.clone(),
            keeps_name: true,
            ..Tool::default()
        };
        let mut known = KNOWN.lock().expect("making a tool cannot panic");
        known
            .entry((name.to_owned(), like.is_some()))
            .or_insert_with(|| Box::leak(Box::new(tool())))
    }

    /// The tool on the `PATH`. For an optional tool, the newest other version will also do. The
    /// search happens only once.
    pub fn find(&self) -> Result<&Toolchain, MissingTool> {
        let usual = self.usual.get_or_init(|| {
            self.commands.iter().flat_map(|name| on_path(name)).find_map(|path| self.resolve(&path))
        });
        let elsewhere = || self.newest().filter(|_| self.optional);
        usual.as_ref().or_else(elsewhere).ok_or_else(|| MissingTool {
            tool: self.commands[0].clone(),
            package: self.package.clone(),
        })
    }

    /// The newest of the versions that are not on the `PATH`.
    pub fn newest(&self) -> Option<&Toolchain> {
        let newest = self.newest.get_or_init(|| {
            let paths = self.other_versions.iter().flat_map(|pattern| expand_wildcard(pattern));
            // Reading the version from the path is faster than running each program.
            let version_in = |path: &PathBuf| numbers(&path.to_string_lossy().replace("-1.", "-"));
            self.resolve(&paths.filter(|path| is_binary(path)).max_by_key(version_in)?)
        });
        newest.as_ref()
    }

    fn resolve(&self, found: &Path) -> Option<Toolchain> {
        let mut path = found.canonicalize().ok()?;
        let mut readable = Vec::new();
        let is_shim = ["rustup", "mise", "volta-shim", "snap"].iter().any(|it| path.ends_with(it));
        if self.locate.is_empty() {
            // ccache needs a writable home folder, which the sandbox does not have.
            if path.ends_with("ccache") {
                return None;
            }
            if self.keeps_name
                || path.file_name().is_some_and(|it| it.to_string_lossy().starts_with("clang"))
            {
                readable.extend(home_of(found));
                readable.extend(interpreter_of(found).and_then(|it| home_of(&it)));
                path = found.to_owned();
            }
        } else if self.always_locate || is_shim || !is_binary(&path) {
            let output = output_of(found, &self.locate)?;
            let groups = self.location_pattern.regex().captures(&output)?;
            readable.extend(
                ["home", "base"].iter().filter_map(|it| Some(groups.name(it)?.as_str().into())),
            );
            path = match groups.name("path") {
                Some(path) => path.as_str().into(),
                None => Path::new(&groups["home"]).join("bin").join(&self.commands[0]),
            };
        }
        let home = home_of(&path.canonicalize().ok()?)?;
        let settings = self.settings.iter().filter_map(|file| home.join(file).canonicalize().ok());
        readable.extend(settings.filter_map(|file| Some(file.parent()?.to_owned())));
        readable.push(home);
        readable.sort();
        readable.dedup();
        let version_arguments =
            if self.version.is_empty() { vec!["--version".into()] } else { self.version.clone() };
        Some(Toolchain { path, readable, version_arguments, version: OnceLock::new() })
    }
}

impl Toolchain {
    /// Such as `[3, 11, 7]`. Empty if the tool does not say.
    pub fn version(&self) -> &[u32] {
        self.version.get_or_init(|| {
            let output = output_of(&self.path, &self.version_arguments).unwrap_or_default();
            // Some tools put a `v` or their own name directly before the number.
            let words = output.split_whitespace().map(|word| {
                word.trim_start_matches(|c: char| c.is_ascii_lowercase() && word.contains('.'))
            });
            let mut versions = words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
            let mut version = numbers(versions.next().unwrap_or_default());
            version.truncate(3);
            version
        })
    }

    /// Such as `3.11.7`.
    pub fn version_text(&self) -> String {
        self.version().iter().map(u32::to_string).collect::<Vec<_>>().join(".")
    }
}

/// A cluster's compiler module finds its libraries through `LD_LIBRARY_PATH`. Only folders that are
/// named like folders of libraries are passed on, because the program can then read them.
pub(crate) fn add_module_libraries(command: &mut viva_sandbox::Command) {
    const VARIABLE: &str = "LD_LIBRARY_PATH";
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let is_for_libraries =
            |it: &PathBuf| it.is_absolute() && (it.ends_with("lib") || it.ends_with("lib64"));
        env::split_paths(&env::var_os(VARIABLE).unwrap_or_default())
            .filter(is_for_libraries)
            .collect()
    });
    if let Some(list) = env::join_paths(&*FOLDERS).ok().filter(|list| !list.is_empty()) {
        command.env.push((VARIABLE.to_owned(), list.to_string_lossy().into_owned()));
        command.readable.extend_from_slice(&FOLDERS);
    }
}

/// The folder above `bin`, or only the program if that folder contains the user's own files.
fn home_of(program: &Path) -> Option<PathBuf> {
    let above = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let user = env::home_dir().unwrap_or_default();
    let private = |folder: &Path| user.starts_with(folder) || folder == user.join(".local");
    Some(above.filter(|folder| !private(folder)).unwrap_or(program).to_owned())
}

fn on_path(name: &str) -> Vec<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let is_executable =
        |metadata: fs::Metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0;
    env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .filter(|path| path.metadata().is_ok_and(is_executable))
        .collect()
}

/// The real program that a script's `#!` line names.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let text = fs::read_to_string(Some(script).filter(|it| !is_binary(it))?).ok()?;
    Path::new(text.strip_prefix("#!")?.split_whitespace().next()?).canonicalize().ok()
}

fn is_binary(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = fs::File::open(path).and_then(|mut file| std::io::Read::read(&mut file, &mut start));
    read.is_ok() && start != *b"#!"
}

/// The paths that match a pattern with `~` and one `*`.
fn expand_wildcard(pattern: &str) -> Vec<PathBuf> {
    let pattern = pattern.replace('~', &env::home_dir().unwrap_or_default().to_string_lossy());
    let (before, rest) = pattern.split_once('*').unwrap_or((&pattern, ""));
    let (folder, _) = before.rsplit_once('/').unwrap_or_default();
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path().to_string_lossy().into_owned());
    paths.filter(|path| path.starts_with(before)).map(|path| PathBuf::from(path + rest)).collect()
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
}

/// Runs a tool and returns its output. It runs in `/`, so that no file of a student's can tell a
/// shim which program to start.
fn output_of(program: &Path, arguments: &[String]) -> Option<String> {
    let mut command = Command::new(program);
    let output = command.args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}
