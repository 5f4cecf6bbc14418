//! The teacher's settings for building: the `[build]` table and the supplied files.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_model::submission::{File, paths};

use crate::memory::MemoryTool;
use crate::toolchain::Tool;
use crate::{Language, LanguageName, source_extension};

/// How submissions are built.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BuildSettings {
    /// The languages that are allowed. If the list is empty, all are allowed.
    pub languages: Vec<LanguageName>,
    /// Extra flags for each language's compiler or interpreter, as in `c = ["-Wall"]`.
    pub flags: BTreeMap<LanguageName, Vec<String>>,
    /// For C, C++ and Rust, the names of installed libraries to link, as in `c = ["ncurses"]`.
    /// For Java, the full paths of jars. For Python and JavaScript, the full paths of folders of
    /// modules.
    pub libraries: BTreeMap<LanguageName, Vec<String>>,
    /// The compiler or interpreter to use for a language, as in `c = "clang"`.
    pub compiler: BTreeMap<LanguageName, String>,
    /// A shell command that builds the program in place of viva, such as "make".
    pub command: Option<String>,
    /// The words that start what `command` has built, as in `["./program"]`.
    pub run: Vec<String>,
    /// The names of files that every submission must contain.
    pub required: Vec<String>,
    /// The teacher's files. Each replaces a student's file with the same name, and is not graded.
    #[serde(skip)]
    pub supplied: Vec<File>,
    /// The assignment's name. Programs that have it in their path are tried first.
    #[serde(skip)]
    pub assignment: String,
    /// The memory limit of a dialogue, if not the default. A runtime's heap must fit in it.
    #[serde(skip)]
    pub memory_mb: Option<u64>,
    /// Only the teacher's tests or calls use the student's code, so it needs no `main`.
    #[serde(skip)]
    pub as_library: bool,
    /// The names of the functions, classes and methods that the assignment's cases call.
    #[serde(skip)]
    pub functions: Vec<String>,
    #[serde(skip)]
    pub memory_tool: Option<MemoryTool>,
}

impl BuildSettings {
    pub fn allows(&self, language: &str) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|name| name.id() == language)
    }

    pub(super) fn allowing_only(&self, ids: &[&str]) -> BuildSettings {
        let names = ids.iter().filter_map(|id| LanguageName::of(id));
        BuildSettings { languages: names.collect(), ..self.clone() }
    }

    pub fn flags_for(&self, language: &Language) -> &[String] {
        entry(&self.flags, language)
    }

    pub fn tool_for<'a>(&self, language: &'a Language) -> &'a Tool {
        let named = self.compiler.iter().find(|(name, _)| name.id() == language.id);
        named.map_or(language.tool(), |(_, name)| Tool::called(name, Some(language.tool())))
    }

    pub(super) fn names_compiler(&self, language: &Language) -> bool {
        self.compiler.keys().any(|name| name.id() == language.id)
    }

    /// The settings for a build that looks for memory errors. viva then compiles the program itself,
    /// and leaves out the teacher's flags that would get in the way.
    pub fn with_memory_tool(&self, tool: MemoryTool) -> BuildSettings {
        let mut settings = BuildSettings { memory_tool: Some(tool), command: None, ..self.clone() };
        let interferes = |flag: &str| {
            ["-O", "-fsanitize", "-static", "-g"].iter().any(|it| flag.starts_with(it))
        };
        settings
            .flags
            .values_mut()
            .for_each(|flags| flags.retain(|flag| !interferes(flag) && flag != "-s"));
        settings
    }

    pub fn libraries_for(&self, language: &Language) -> &[String] {
        entry(&self.libraries, language)
    }

    /// Whether a supplied file replaces this file of the student's.
    pub fn replaces(&self, file: &File) -> bool {
        self.supplied.iter().any(|supplied| same_name(&supplied.path, &file.path))
    }
}

fn entry<'a>(table: &'a BTreeMap<LanguageName, Vec<String>>, language: &Language) -> &'a [String] {
    table.iter().find(|(name, _)| name.id() == language.id).map_or(&[], |(_, words)| words)
}

/// Whether `path` names the file `wanted`. The folder and the letter case may differ, and a
/// download may have renamed it to `wanted-1` or `wanted (2)`.
pub fn same_name(wanted: &str, path: &str) -> bool {
    let (stem, found) = (paths::stem(wanted).to_lowercase(), paths::stem(path).to_lowercase());
    let is_count = |rest: &str| {
        let count = rest.trim_start().strip_prefix(['-', '(']).unwrap_or_default();
        rest.is_empty() || count.trim_end_matches(')').parse::<u8>().is_ok()
    };
    found.strip_prefix(&stem).is_some_and(is_count)
        && source_extension(wanted) == source_extension(path)
}
