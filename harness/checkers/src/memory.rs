//! Decides the checks that have `memory = true`, from the runs that the other checkers made.

use anyhow::Result;
use viva_assignment::checker::game_probes::NoProbes;
use viva_assignment::checker::probes::Probes;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{Checker, CheckerKind, Key, KitDraft, Needs, Subject, Work};
use viva_assignment::mistake::{Mistake, require};
use viva_assignment::{Assignment, Withheld};
use viva_languages::toolchain::MissingTool;
use viva_model::dialogue::{Crash, Program};
use viva_model::memory::{MemoryError, MemoryReport, Trial};
use viva_model::result::{Audience, CaseOrigin, Exhibit, MISSING_TOOL, Status, Verdict};

const KEY: &str = "memory";

/// It must come after every checker that runs the program.
pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::in_check::<bool>(
        KEY,
        "In C and C++, the runs of the other checks must have no leak, invalid access or uninitialised read.",
    )],
    create: |settings| {
        let checks = settings.of_checks::<bool>(KEY)?.into_iter();
        Ok(Box::new(Memory(checks.filter(|it| it.1).map(|it| it.0).collect())))
    },
};

#[derive(Clone, Debug)]
struct Memory(Vec<String>);

impl Checker for Memory {
    fn check_ids(&self) -> Vec<String> {
        self.0.clone()
    }

    fn needs(&self) -> Needs {
        Needs { memory: true, ..Subject::Source.into() }
    }

    fn validate(&self, assignment: &Assignment) -> Result<(), Mistake> {
        let rubric = &assignment.rubric;
        let has_runs =
            |needs: Needs| needs.subject == Subject::Program || !needs.functions.is_empty();
        let has_runs = rubric.withholds() || rubric.checkers().any(|it| has_runs(it.needs()));
        self.0.iter().enumerate().try_for_each(|(index, id)| {
            let help = "add a check with cases, or run valgrind or a sanitizer in your [tests]";
            let once = "one error would cost points twice, so keep one check with `memory`";
            require(has_runs, KEY, "no other check has runs to look at", help)
                .and_then(|()| require(index == 0, KEY, "there is already a memory check", once))
                .map_err(|mistake| rubric.in_check(id, mistake))
        })
    }

    fn run(&self, _: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let verdict = |id: &String| match program.check_memory() {
            Ok(report) => Ok(verdict(id, report)),
            Err(error) if error.is::<MissingTool>() => {
                Ok(Verdict::new(id, Status::Error, error.to_string()).because(MISSING_TOOL))
            }
            Err(error) => Err(error),
        };
        self.0.iter().map(verdict).collect()
    }

    fn add_to_kit(&self, kit: &mut KitDraft, _: &dyn Teacher) -> Result<()> {
        for id in &self.0 {
            if kit.lacks_runs() && !kit.is_hidden(id) {
                kit.withhold(id, Withheld::Part);
            }
        }
        Ok(())
    }

    fn probes<'a>(
        &'a self,
        _: &Work<'a>,
        _: &dyn Program,
        _: Audience,
    ) -> Result<Option<Box<dyn Probes + 'a>>> {
        Ok(Some(Box::new(NoProbes)))
    }
}

fn verdict(id: &str, report: MemoryReport) -> Verdict {
    match report {
        MemoryReport::Clean { runs: 1 } => {
            Verdict::passed(id, "I found no memory error in the run.")
        }
        MemoryReport::Clean { runs } => {
            Verdict::passed(id, format!("I found no memory error in {runs} runs."))
        }
        MemoryReport::Managed => {
            Verdict::new(id, Status::Waived, "Your language manages memory for you.")
        }
        MemoryReport::Unknown(why) => Verdict::review(id, why).because("unsupported"),
        MemoryReport::Found { crash, trial } => failure(id, *crash, trial),
    }
}

fn failure(id: &str, Crash { summary, place, memory_error, .. }: Crash, trial: Trial) -> Verdict {
    let kind = memory_error.unwrap_or(MemoryError::InvalidAccess);
    let on_line = place.as_ref().map(|it| format!(" on line {} of {}", it.line, it.file));
    let message =
        format!("Your program has a memory error{}: {summary}", on_line.unwrap_or_default());
    let verdict = Verdict::failed(id, kind.name(), message).at(place).hint(advice(kind));
    let (verdict, hidden) = match trial {
        Trial::Dialogue(run) => {
            let setup = &run.input.setup;
            let piped = setup.piped.iter().map(|bytes| Exhibit::start_of("Piped in", bytes));
            let files = setup
                .files
                .iter()
                .map(|(name, bytes)| Exhibit::start_of(format!("The file `{name}`"), bytes));
            let caption = match setup.args.as_slice() {
                [] => "The dialogue".to_owned(),
                args => format!("The dialogue, with the arguments `{}`", args.join("` `")),
            };
            let verdict = piped.chain(files).fold(verdict, Verdict::showing);
            let has_screen = setup.piped_output.is_none();
            (
                if has_screen { verdict.dialogue(caption, &run.transcript) } else { verdict },
                setup.hidden,
            )
        }
        Trial::Calls { calls, hidden } => {
            (verdict.showing(Exhibit::start_of("The calls", calls.join("\n").as_bytes())), hidden)
        }
    };
    Verdict { origin: hidden.then_some(CaseOrigin { index: 0, hidden }), ..verdict }
}

fn advice(kind: MemoryError) -> &'static str {
    match kind {
        MemoryError::Leak => {
            "Free each block before the last pointer to it is overwritten or goes out of scope."
        }
        MemoryError::InvalidAccess => {
            "A program may use only memory that it owns at that moment. It can seem to work anyway, and then fail on another day."
        }
        MemoryError::InvalidFree => {
            "Free each block exactly once, with the pointer that you got for it."
        }
        MemoryError::UninitialisedRead => {
            "A new variable or block holds whatever was there before. Give it a value before you read it."
        }
    }
}
