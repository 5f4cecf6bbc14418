//! A judge that the teacher wrote, in any language, for games that need logic.

mod probes;
mod protocol;

use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result};
use protocol::JudgedGame;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::checker::game_probes::ListedChecks;
use viva_assignment::checker::probes::Probes;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{
    CaseRange, Checker, CheckerKind, Key, KitDraft, Needs, ReplayedCase, Work, ending,
};
use viva_assignment::mistake::{Mistake, each, nearest, require, suggest};
use viva_assignment::{Assignment, REFERENCE, Withheld};
use viva_languages::Language;
use viva_model::dialogue::{Limits, Program, run_cases};
use viva_model::result::{Audience, Status, Verdict};

const MAX_GAMES: usize = 10_000;

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::section::<Judge>(
        "judge",
        "The teacher's program that plays against the student's.",
    )],
    create: |settings| {
        Ok(Box::new(Judge { listed: settings.listed_checks(), ..settings.own_section("judge")? }))
    },
};

/// The teacher's program that plays against the student's.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Judge {
    /// A source file or a folder, within the assignment's folder.
    pub program: String,
    /// How many games to play. The judge's argument is the game's number, from 1.
    #[serde(default = "one")]
    pub games: usize,
    /// The checks that it decides. A crash of the student's program counts under the first.
    pub checks: Vec<String>,
    /// Present once the checker is prepared.
    #[serde(skip)]
    built: Option<BuiltJudge>,
    #[serde(skip)]
    listed: ListedChecks,
}

#[derive(Clone)]
struct BuiltJudge(Arc<dyn Program + Send>);

impl fmt::Debug for BuiltJudge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("BuiltJudge")
    }
}

fn one() -> usize {
    1
}

impl Checker for Judge {
    fn check_ids(&self) -> Vec<String> {
        self.checks.clone()
    }

    fn needs(&self) -> Needs {
        Needs { judge: Some(self.program.clone()), ..Needs::default() }
    }

    fn validate(&self, assignment: &Assignment) -> Result<(), Mistake> {
        self.validate_section(assignment).map_err(|mistake| mistake.at("judge"))
    }

    fn prepare(&mut self, teacher: &dyn Teacher) -> Result<()> {
        // Each line of the student's output is a turn of the judge's.
        let limits = Limits { turns: 1_000_000, cpu_seconds: 30.0, ..Limits::for_tools() };
        self.built = Some(BuiltJudge(teacher.program(&self.program, limits)?.into()));
        Ok(())
    }

    /// A judge's source shows all that it checks, so students get all of it or nothing.
    fn add_to_kit(&self, kit: &mut KitDraft, _: &dyn Teacher) -> Result<()> {
        let in_reference = self.program.split('/').next() == Some(REFERENCE);
        if in_reference || self.checks.iter().any(|id| kit.is_hidden(id)) {
            self.checks.iter().for_each(|id| kit.withhold(id, Withheld::All));
            kit.values.remove("judge");
        } else {
            kit.include(&self.program);
        }
        Ok(())
    }

    fn run(&self, _: &Work, program: &dyn Program) -> Result<Vec<Verdict>> {
        let numbers: Vec<_> = (1..=self.games).collect();
        self.verdicts(&run_cases(program, &numbers, |&number| self.game(program, number))?)
    }

    fn probes<'a>(
        &'a self,
        _: &Work<'a>,
        _: &dyn Program,
        audience: Audience,
    ) -> Result<Option<Box<dyn Probes + 'a>>> {
        Ok(Some(probes::of(self, self.listed.seen_by(audience))))
    }

    fn cases(&self) -> Vec<CaseRange> {
        vec![CaseRange { check: None, numbers: 1..=self.games as i64 }]
    }

    fn replay(
        &self,
        _: Option<&str>,
        number: i64,
        _: &Work,
        program: &dyn Program,
    ) -> Result<ReplayedCase> {
        let game = self.game(program, number as usize)?;
        Ok(ReplayedCase::new(format!("In game {number}"), game.transcript))
    }
}

impl Judge {
    fn built(&self) -> &dyn Program {
        &*self.built.as_ref().expect("the checker was prepared").0
    }

    fn game(&self, program: &dyn Program, number: usize) -> Result<JudgedGame> {
        protocol::play(self.built(), program, number, &self.checks)
            .with_context(|| format!("the judge {} failed in game {number}", self.program))
    }

    fn validate_section(&self, assignment: &Assignment) -> Result<(), Mistake> {
        let games = format!("`games` must be from 1 to {MAX_GAMES}");
        require(
            (1..=MAX_GAMES).contains(&self.games),
            "games",
            &games,
            "write it as in games = 20",
        )?;
        let help = "list the ids of the checks that it gives verdicts on";
        require(!self.checks.is_empty(), "checks", "the judge decides no check", help)?;
        if !assignment.contains(&self.program) {
            let sources = assignment.files.iter().filter(|file| Language::of(file).is_some());
            let names: Vec<_> = sources.map(|file| file.path.as_str()).collect();
            let help = match nearest(&self.program, &names) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "name the judge's source file alone: viva builds and starts it".to_owned(),
            };
            let message = format!("the assignment's folder has no `{}`", self.program);
            return Err(Mistake::new(message, help).at("program"));
        }
        let ids = assignment.rubric.ids();
        each("checks", &self.checks, |id| match ids.contains(&id.as_str()) {
            true => Ok(()),
            false => {
                Err(Mistake::new(format!("no [[check]] has the id `{id}`"), suggest(id, &ids)))
            }
        })
    }

    fn verdicts(&self, games: &[JudgedGame]) -> Result<Vec<Verdict>> {
        let verdicts: Vec<_> = games.iter().flat_map(|game| self.verdicts_of_game(game)).collect();
        let failure = verdicts.iter().find(|(_, verdict)| verdict.status == Status::Failed);
        let verdict = |id: &String| {
            let own: Vec<_> = verdicts.iter().filter(|(_, verdict)| verdict.id == *id).collect();
            let blocked = || failure.map(|(_, failed)| Verdict::blocked(id, &failed.id));
            over_all_games(&own).or_else(blocked).with_context(|| {
                format!("the judge {} gave no verdict on `{id}` in any game", self.program)
            })
        };
        self.checks.iter().map(verdict).collect()
    }

    /// The judge's verdicts on one game, and viva's own if the program crashed or reached a limit.
    fn verdicts_of_game<'a>(&self, game: &'a JudgedGame) -> Vec<(&'a JudgedGame, Verdict)> {
        let (first, caption) = (&self.checks[0], format!("Game {}", game.number));
        let shown = |verdict: Verdict| match verdict.status {
            Status::Passed => verdict,
            _ => verdict.dialogue(&caption, &game.transcript),
        };
        let mut verdicts: Vec<_> = game.verdicts.iter().cloned().map(shown).collect();
        let too_early = "Your program ended before the game was over.";
        let fault = ending::fault(first, &caption, &game.transcript).or_else(|| {
            game.ended_early.then(|| shown(Verdict::failed(first, "ends-early", too_early)))
        });
        // An illegal move is the cause, even if a crash follows it.
        match (fault, verdicts.iter_mut().find(|verdict| verdict.status == Status::Failed)) {
            (Some(fault), Some(failed)) => failed.notes.push(fault.message),
            (Some(fault), None) => {
                verdicts.retain(|verdict| verdict.id != *first);
                verdicts.push(fault);
            }
            (None, _) => {}
        }
        let named = |verdict: Verdict| {
            let case = (verdict.status != Status::Passed).then(|| game.number.to_string());
            (game, Verdict { case, ..verdict })
        };
        verdicts.into_iter().map(named).collect()
    }
}

/// The worst verdict, from the shortest game that earned it.
fn over_all_games(verdicts: &[&(&JudgedGame, Verdict)]) -> Option<Verdict> {
    let rank = |(game, verdict): &(&JudgedGame, Verdict)| {
        (protocol::mildness(verdict.status), game.transcript.turns.len())
    };
    let (_, worst) = verdicts.iter().min_by_key(|pair| rank(pair))?;
    let games = verdicts.len();
    let failed = verdicts.iter().filter(|(_, verdict)| verdict.status == Status::Failed).count();
    Some(match failed {
        0 => worst.clone(),
        _ => worst
            .clone()
            .credit(games - failed, games)
            .note(format!("This failed in {failed} of {games} games.")),
    })
}
