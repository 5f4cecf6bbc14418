//! Calls the use cases as a web page would, without the command line.

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use viva_app::grade::{GradeRequest, Graded, grade};
use viva_app::mark::{self, Override};
use viva_app::{Action, ClassEvent, ClassObserver, Session};
use viva_assignment::Catalog;
use viva_model::progress::{Cancelled, Observer, Unobserved};
use viva_model::result::{Audience, Points};
use viva_report::Similarity;
use viva_sandbox::{Machine, Options};

static CATALOG: Catalog = Catalog::with_checkers(&[viva_checkers::credits::KIND]);
const RUBRIC: &str =
    "format = 1\n[credits]\n[[check]]\nid = 'credits'\npoints = 2\nrule = 'Name your team.'\n";
const STUDENTS: usize = 30;

fn main() -> ExitCode {
    viva_sandbox::run_if_helper_process().unwrap_or_else(|| {
        let machine = Machine::probe(Options { jobs: 1, cold: false, sandbox: true }).unwrap();
        cancelled_grading_keeps_its_results_and_the_same_request_continues(&machine);
        a_mark_reuses_the_similarity_page_and_returns_its_warnings(&machine);
        ExitCode::SUCCESS
    })
}

/// Cancels as soon as one result is stored.
#[derive(Default)]
struct CancelAfterFirst {
    announced: AtomicUsize,
    stored: AtomicUsize,
}

impl Observer for CancelAfterFirst {
    fn is_cancelled(&self) -> bool {
        self.stored.load(SeqCst) > 0
    }
}

impl ClassObserver for CancelAfterFirst {
    fn notify_class(&self, event: ClassEvent) {
        match event {
            ClassEvent::Started { submissions } => self.announced.store(submissions, SeqCst),
            ClassEvent::Stored { .. } => _ = self.stored.fetch_add(1, SeqCst),
            ClassEvent::SearchStarted { .. } | ClassEvent::Searched { .. } => {
                panic!("no program fails")
            }
            ClassEvent::Waiting { .. } => panic!("no other viva uses the folder"),
        }
    }
}

fn teacher_folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    ["homework", "class"].iter().for_each(|name| fs::create_dir(path(name)).unwrap());
    fs::write(path("homework/assignment.toml"), RUBRIC).unwrap();
    for n in 0..STUDENTS {
        fs::write(path(&format!("class/s{n}.py")), "# Author: Sam Sample\n").unwrap();
    }
    folder
}

fn grade_in(
    folder: &Path,
    observer: &dyn ClassObserver,
    machine: &Machine,
) -> anyhow::Result<Graded> {
    let homework = folder.join("homework");
    let request = GradeRequest {
        assignment: homework.to_str().unwrap(),
        class: &folder.join("class"),
        out: &folder.join("out"),
        course: None,
        shard: None,
        report: Audience::Student,
        same_assignment: false,
        searches_for_repairs: true,
    };
    grade(&Session::new(&CATALOG, observer), &request, machine)
}

fn cancelled_grading_keeps_its_results_and_the_same_request_continues(machine: &Machine) {
    let (folder, observer) = (teacher_folder(), CancelAfterFirst::default());
    assert!(grade_in(folder.path(), &observer, machine).err().unwrap().is::<Cancelled>());
    let stored = observer.stored.load(SeqCst);
    assert_eq!(observer.announced.load(SeqCst), STUDENTS);
    assert!((1..STUDENTS).contains(&stored), "{stored} results were stored");
    assert!(!folder.path().join("out/grades.csv").exists());

    let Graded { counts, published } = grade_in(folder.path(), &Unobserved, machine).unwrap();
    let expected = [(Action::Graded, STUDENTS - stored), (Action::Unchanged, stored)];
    assert_eq!(counts.actions, expected.into());
    assert!(published.grades.students.iter().all(|grade| grade.score == Some(Points::new(2.0))));
}

fn a_mark_reuses_the_similarity_page_and_returns_its_warnings(machine: &Machine) {
    let folder = teacher_folder();
    let graded = grade_in(folder.path(), &Unobserved, machine).unwrap();
    assert_eq!(graded.published.similarity, Similarity::Computed);
    let (session, out) = (Session::new(&CATALOG, &Unobserved), folder.path().join("out"));
    fs::write(out.join("results/s2.json"), "{").unwrap();
    let change =
        Override { student: "s1", check: "credits", points: "1", reason: "Half.", marker: "ann" };
    let published = mark::set(&session, &out, &change).unwrap();
    assert_eq!(published.similarity, Similarity::Reused);
    assert_eq!(published.moves.unwrap().len(), 1);
    assert!(matches!(&session.take_warnings()[..], [only] if only.contains("results/s2.json")));
}
