//! `viva serve`: the Go Fish server.

use std::hash::{BuildHasher, RandomState};
use std::net::TcpListener;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use viva_go_fish::game::server::{Server, ServerSettings};
use viva_go_fish::game::{Strategy, protocol};
use viva_model::dialogue::text::visible;

/// Run the Go Fish server, for yourself or for a whole class
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viva serve\n  viva serve --listen 0.0.0.0:7452")]
pub struct Serve {
    /// The address and port to listen on. The default accepts only clients on this computer
    #[arg(long, value_name = "HOST:PORT", default_value = protocol::DEFAULT_ADDRESS)]
    listen: String,
    /// Deal the same series of games on every start
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long a client may take for a request, or wait for its opponent
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    patience: u64,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode> {
        let listener = TcpListener::bind(&self.listen).with_context(|| {
            format!(
                "cannot listen on {}. If a server is running there, use it; else choose a free HOST:PORT with --listen",
                self.listen
            )
        })?;
        let address = listener.local_addr()?;
        let settings = ServerSettings {
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
            timeout: Duration::from_secs(self.patience),
        };
        let server = Server::new(listener, settings)?;
        let log = |line: &str| outln!("{}", visible(line));
        log(&format!("Go Fish is served on {address}"));
        let names = Strategy::NAMES.map(|(name, _)| name).join(", ");
        log(&format!("Built-in players: {names}. Ctrl-C stops the server."));
        server.run(log)?;
        Ok(ExitCode::SUCCESS)
    }
}
