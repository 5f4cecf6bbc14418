//! A course that is being served: it takes students' work, checks it as it arrives, and keeps the
//! term's folder up to date. Nothing here knows about HTTP.
//!
//! Attempts wait in the `queue`, and `workers` check them with the assignment's kit. When they are
//! idle, `updates` grades the term, as `viva term` does. `student` and `staff` have what each of
//! them may see and do.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod bugs;
mod course;
mod groups;
mod hand_in;
pub mod people;
mod queue;
mod refusal;
mod regrades;
mod staff;
mod student;
mod updates;
mod workers;

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use anyhow::{Context, Result, bail, ensure};
pub use bugs::CommonBug;
pub use course::{Course, Offer};
pub use groups::GroupChange;
pub use hand_in::{HandIn, MAX_UPLOAD_MB, pack, zip};
pub use people::Person;
pub use queue::Place;
pub use refusal::Refusal;
pub use staff::ClassRow;
pub use student::{Released, StudentView};
use viva_app::Session;
use viva_app::marking::Marking;
use viva_app::term::TermFolder;
use viva_assignment::{Catalog, RUBRIC_FILE};
use viva_model::progress::Unobserved;
use viva_sandbox::{Machine, Protection};
use viva_store::Store;

const LOCK: &str = ".viva/host.lock";
const UPLOADS: &str = ".viva/uploads";

pub struct Host {
    pub folder: PathBuf,
    pub store: Store,
    catalog: &'static Catalog,
    machine: Machine,
    pub log: fn(&str),
    course: Mutex<Arc<Course>>,
    queue: queue::Queue,
    updates: updates::Updates,
    /// Held while a hand-in is recorded or a group changes, so that only one happens at a time.
    admissions: Mutex<()>,
    /// The classes that are open for marking. The one that was used last comes first.
    markings: Mutex<Vec<(String, Arc<Mutex<Marking>>)>>,
    bugs: Mutex<HashMap<String, bugs::Counted>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
    _lock: File,
}

impl Host {
    /// Reads the course, and refuses if its records would not be safe. No work is checked yet.
    pub fn open(
        term_file: &Path,
        folder: &Path,
        catalog: &'static Catalog,
        machine: Machine,
        log: fn(&str),
    ) -> Result<Arc<Host>> {
        let missing = Protection::ALL.into_iter().filter(|it| !machine.protections().contains(it));
        let missing: Vec<_> = missing.map(Protection::name).collect();
        ensure!(
            missing.is_empty(),
            "this system cannot contain students' code, so viva does not serve a course here. It \
             lacks these protections: {}. `viva doctor` says how to fix that",
            missing.join(", ")
        );
        let session = Session::new(catalog, &Unobserved);
        let course = Course::read(&session, term_file, None)?;
        let (shown, is_new) = (folder.display(), !folder.exists());
        let lock =
            lock_folder(folder, is_new).with_context(|| format!("cannot write in {shown}"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another `viva host` already serves {shown}");
        }
        TermFolder::create(&session, folder, term_file)?;
        let _ = fs::remove_dir_all(folder.join(UPLOADS));
        fs::create_dir(folder.join(UPLOADS))?;
        let store = Store::create(folder)?;
        let rubrics = course
            .offers
            .iter()
            .filter_map(|it| Some(it.assignment.folder.as_ref()?.join(RUBRIC_FILE)));
        let secrets: Vec<_> = [folder.join(Store::FILE)]
            .into_iter()
            .chain(course.term.files.clone())
            .chain(rubrics)
            .collect();
        if let Some(path) = viva_engine::first_readable_by_programs(&machine, &secrets)? {
            bail!(
                "students' programs could read {}, because it is in a folder of the system or of a \
                 compiler. Move it somewhere else, such as /srv",
                path.display()
            );
        }
        let host = Host {
            folder: folder.to_owned(),
            store,
            catalog,
            queue: queue::Queue::new(machine.jobs()),
            machine,
            log,
            course: Mutex::new(Arc::new(course)),
            updates: updates::Updates::default(),
            admissions: Mutex::default(),
            markings: Mutex::default(),
            bugs: Mutex::default(),
            threads: Mutex::default(),
            _lock: lock,
        };
        host.standings(&host.course())?;
        host.resume_queue()?;
        Ok(Arc::new(host))
    }

    /// Starts checking work and updating the grades.
    pub fn start(self: &Arc<Host>) -> Result<()> {
        let workers = std::iter::repeat_n(
            Host::work as fn(&Host),
            self.machine.jobs() + workers::EXTRA_THREADS,
        );
        for job in
            workers.chain([Host::keep_up_to_date as fn(&Host), Host::prepare_open_assignments])
        {
            let host = Arc::clone(self);
            let thread = std::thread::Builder::new()
                .stack_size(workers::STACK_BYTES)
                .spawn(move || job(&host))?;
            lock(&self.threads).push(thread);
        }
        Ok(())
    }

    /// Cancels what is running, and waits for that. The next start takes it up again.
    pub fn stop(&self) -> Result<()> {
        self.queue.close();
        self.updates.wake();
        for thread in std::mem::take(&mut *lock(&self.threads)) {
            let _ = thread.join();
        }
        let course = self.course();
        viva_app::term::write_lists(
            &course.term,
            &*self.standings(&course)?,
            &self.folder,
            &self.store,
        )
    }

    pub fn course(&self) -> Arc<Course> {
        Arc::clone(&lock(&self.course))
    }

    /// A folder for files that are still arriving. It is emptied at each start.
    pub fn uploads(&self) -> PathBuf {
        self.folder.join(UPLOADS)
    }

    /// The number of attempts that wait for their verdicts, or an error if the host cannot take work.
    pub fn health(&self) -> Result<usize> {
        self.store.address()?;
        std::io::Write::write_all(&mut tempfile::tempfile_in(self.uploads())?, b"health")?;
        Ok(self.queue.unchecked())
    }

    fn session(&self) -> Session<'static> {
        Session::new(self.catalog, &Unobserved)
    }
}

/// Other users of the machine cannot open a folder that the host makes.
fn lock_folder(folder: &Path, is_new: bool) -> std::io::Result<File> {
    fs::create_dir_all(folder.join(LOCK).with_file_name(""))?;
    if is_new {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    File::options().create(true).append(true).open(folder.join(LOCK))
}

/// A panic in one request must not stop all later ones.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
