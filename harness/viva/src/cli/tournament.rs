//! `viva tournament`: a class's Go Fish clients play each other.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use viva_assignment::Assignment;
use viva_course::class::{Class, Entry};
use viva_engine::{Builder, intake};
use viva_go_fish::tournament::{self, Entrant, ExcludedEntry, TournamentRecord};
use viva_model::jobs;

use super::console;
use super::run_options::RunOptions;
use crate::catalog::CATALOG;

/// In a larger class, a warm JVM for every client would fill the memory.
const MAX_KEPT_WARM: usize = 24;

/// Let a class's Go Fish clients play each other, and rank them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva tournament go-fish submissions --out cup
  viva tournament --replay cup --game 17")]
pub struct Tournament {
    /// `go-fish`, or the path of an assignment's folder with a [fish] section
    #[arg(required_unless_present = "replay")]
    assignment: Option<String>,
    /// A folder with one entry for each student, or a course system's download
    #[arg(required_unless_present = "replay")]
    class: Option<PathBuf>,
    /// The folder to write tournament.json to
    #[arg(long, value_name = "DIR", required_unless_present = "replay")]
    out: Option<PathBuf>,
    /// About how many games each client plays
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(2..=10_000))]
    games: u16,
    /// The seed for the random pairings and deals
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// List the games of the tournament in this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["assignment", "out", "games", "seed"])]
    replay: Option<PathBuf>,
    /// With --replay, show this game move by move
    #[arg(long, value_name = "N", conflicts_with = "assignment", requires = "replay")]
    game: Option<usize>,
    #[command(flatten)]
    run_options: RunOptions,
}

impl Tournament {
    pub fn run(self) -> Result<ExitCode> {
        let lines = match (&self.replay, &self.assignment, &self.class, &self.out) {
            (Some(folder), ..) => replay(&TournamentRecord::open(folder)?, self.game)?,
            (None, Some(assignment), Some(class), Some(out)) => {
                self.play_games(assignment, class, out)?
            }
            _ => unreachable!("clap requires one or the other"),
        };
        console::print_lines(&lines);
        Ok(ExitCode::SUCCESS)
    }

    fn play_games(&self, name: &str, class: &Path, out: &Path) -> Result<Vec<String>> {
        let assignment = Assignment::open(name, &CATALOG)?;
        ensure!(assignment.rubric.has_section("fish"), "`{name}` is not Go Fish: try `go-fish`");
        let class = Class::open(class, out)?;
        std::fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
        class.notices.iter().for_each(|notice| console::tell(&format!("note: {notice}")));
        let mut run_options = self.run_options.clone();
        run_options.cold |= class.entries.len() > MAX_KEPT_WARM;
        let machine = run_options.machine()?;
        let builder = Builder { assignment: &assignment, machine: &machine };
        let entrants = jobs::try_map(&class.entries, machine.jobs(), |it| enter(&builder, it))?;
        let bar = ProgressBar::no_length();
        let record =
            tournament::run(entrants, self.games.into(), self.seed, machine.jobs(), |all| {
                bar.set_length(all as u64);
                bar.inc(1);
            })?;
        bar.finish_and_clear();
        record.save(out)?;
        let mut lines = standings(&record);
        lines.extend(record.absent.iter().map(|it| format!("{} did not play: {}", it.id, it.why)));
        let (games, out) = (record.games.len(), out.display());
        lines.push(format!("\n{games} games. To see them: viva tournament --replay {out}"));
        Ok(lines)
    }
}

fn enter(builder: &Builder, entry: &Entry) -> Result<Result<Entrant, ExcludedEntry>> {
    let (id, submission) = (entry.id.clone(), intake::read_parts(&entry.parts)?);
    Ok(match builder.first_program(&submission)? {
        Ok(program) => Ok(Entrant::new(id, &submission, Box::new(program))),
        Err(builds) => Err(ExcludedEntry { id, why: builds.message }),
    })
}

fn standings(record: &TournamentRecord) -> Vec<String> {
    let mut lines =
        vec!["place   share  95% interval    won   lost   tied  forfeited  id".to_owned()];
    for it in &record.standings {
        let place = 1 + record.standings.partition_point(|other| other.share > it.share);
        let [share, low, high] = [it.share, it.interval[0], it.interval[1]].map(|x| 100.0 * x);
        lines.push(format!(
            "{place:5}  {share:5.1}%  {low:4.0} to {high:3.0}%  {:5}  {:5}  {:5}  {:9}  {}",
            it.wins, it.losses, it.ties, it.forfeits, it.id
        ));
    }
    lines
}

fn replay(record: &TournamentRecord, number: Option<usize>) -> Result<Vec<String>> {
    let mut games = (1..).zip(&record.games);
    let Some(number) = number else {
        return Ok(games.map(|(number, game)| format!("{number:5}  {}", game.summary())).collect());
    };
    let (_, game) = games.find(|(each, _)| *each == number).with_context(|| {
        format!("there is no game {number}: choose one from 1 to {}", record.games.len())
    })?;
    game.replay()
}
