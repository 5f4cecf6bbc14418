//! Says where a built program's code is, so that a dialogue can put its files beside it.

use viva_model::submission::paths;
use viva_sandbox::{Code, ProgramFiles};

use super::Built;

impl Built {
    /// The program's data files and its code.
    pub fn files(&self) -> ProgramFiles {
        ProgramFiles { code: Some(self.code()), ..self.files.clone() }
    }

    /// Only the data files, for a run that needs no copy of the code beside its own files.
    pub fn data_files(&self) -> ProgramFiles {
        self.files.clone()
    }

    /// Whether it is a script that the usual interpreter of its language runs.
    pub fn is_usual_script(&self) -> bool {
        self.runtime.is_some() && self.language.is_some_and(|language| language.interpreted)
    }

    fn code(&self) -> Code {
        // An executable has no source to search, and a shell command can list a folder too.
        let lists_folders = self.language.is_none_or(|language| {
            let mut names = language.listing_functions.iter().chain(&language.shell_functions);
            names.any(|name| self.copy.mentions(name))
        });
        if let Some(executable) = paths::within(&self.copy.root, &self.command.argv[0]) {
            let folders = vec![paths::folder(executable).to_owned()];
            return Code { path: executable.to_owned(), folders, lists_folders };
        }
        let is_interpreted = self.language.is_some_and(|language| language.interpreted);
        let path = if is_interpreted { "src" } else { "out" };
        let mut folders = Vec::new();
        for member in &self.copy.members {
            let file = match member.parsed.summary.package.as_str() {
                _ if is_interpreted => format!("{path}/{}", member.copy_path),
                "" => format!("{path}/"),
                package => format!("{path}/{}/", package.replace('.', "/")),
            };
            // The student may have run the program from a folder above it.
            for folder in paths::ancestors(&file).filter(|folder| !folder.is_empty()) {
                if folders.iter().all(|known| known != folder) {
                    folders.push(folder.to_owned());
                }
            }
        }
        Code { path: path.to_owned(), folders, lists_folders }
    }
}
