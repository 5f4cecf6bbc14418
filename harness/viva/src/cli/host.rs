//! `viva host`: serves a course to its students and staff.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use viva_host::people::Links;
use viva_web::host::{HostSite, Proxy};
use viva_web::{Address, Listener};

use super::host_log::{self, log};
use super::run_options::{RunOptions, at_least_one};
use super::{console, sample};
use crate::catalog::CATALOG;

const MIN_SECRET_LENGTH: usize = 20;

/// Serve a course: students hand in and get feedback in a browser, and staff mark and release grades
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva host --sample --out sample-course
  viva host term.toml --out records --listen unix:viva.sock --url https://viva.example.edu")]
pub struct Host {
    /// The term file: the roster, the policy and the assignments
    #[arg(value_name = "TERM_FILE", required_unless_present = "sample")]
    file: Option<PathBuf>,
    /// The folder for the host's records and the term's grades
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A port, an address with a port, or unix:PATH. Port 0 takes a free port
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: Address,
    /// The address at which people reach the host, if it is behind a proxy. Links start with it
    #[arg(long, value_name = "URL", value_parser = public_address)]
    url: Option<String>,
    /// The header in which a sign-in proxy names the user, such as X-Remote-User
    #[arg(long, value_name = "NAME")]
    user_header: Option<String>,
    /// A file with the secret that the proxy sends in X-Viva-Proxy-Secret
    #[arg(long, value_name = "FILE", requires = "user_header")]
    proxy_secret_file: Option<PathBuf>,
    /// How many programs run at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = at_least_one)]
    jobs: Option<NonZeroUsize>,
    /// Serve a sample course, and print a student's link and an instructor's
    #[arg(long, conflicts_with = "file")]
    sample: bool,
}

impl Host {
    pub fn run(self) -> Result<ExitCode> {
        let proxy = self.proxy()?;
        ensure!(
            self.url.is_some() || matches!(self.listen, Address::Tcp(_)),
            "with a Unix socket, give the proxy's address too, as in --url https://viva.example.edu"
        );
        let machine = RunOptions::with_jobs(self.jobs).probe()?;
        let listener = Listener::bind(&self.listen)?;
        let file = self.file.map_or_else(|| sample::write(&self.out), Ok)?;
        let host = viva_host::Host::open(&file, &self.out, &CATALOG, machine, log)?;
        let public = self.url.unwrap_or_else(|| own_address(&listener.address));
        host.store.set_address(&public)?;
        host.start()?;
        outln!("Serving the course at {public}");
        if self.sample {
            sample::print_links(&Links {
                term: &host.course().term,
                store: &host.store,
                by: "viva",
            })?;
        }
        if matches!(listener.address, Address::Tcp(it) if !it.ip().is_loopback())
            && !public.starts_with("https:")
        {
            console::warn(
                "without TLS, others on the network can read the links' secrets. Use a proxy with TLS, and give its address with --url",
            );
        }
        log(&format!("Listening on {}. Ctrl-C stops the host.", listener.address));
        HostSite::serve(host.clone(), public, proxy, listener);
        host.stop()?;
        log("Stopped. Work that still waits is checked after the next start.");
        host_log::flush();
        Ok(ExitCode::SUCCESS)
    }

    fn proxy(&self) -> Result<Option<Proxy>> {
        let Some(user_header) = self.user_header.clone() else { return Ok(None) };
        let Some(path) = &self.proxy_secret_file else {
            ensure!(
                matches!(self.listen, Address::Unix(_)),
                "any user of this machine can reach a port and send {user_header}. Use --listen unix:PATH, or --proxy-secret-file"
            );
            return Ok(Some(Proxy { user_header, secret: None }));
        };
        let secret = viva_course::TextFile::read(path)
            .context("--proxy-secret-file")?
            .text
            .trim()
            .to_owned();
        ensure!(
            secret.len() >= MIN_SECRET_LENGTH,
            "the secret in {} needs at least {MIN_SECRET_LENGTH} characters",
            path.display()
        );
        Ok(Some(Proxy { user_header, secret: Some(secret) }))
    }
}

fn public_address(text: &str) -> Result<String, &'static str> {
    let address = text.trim_end_matches('/');
    match address.split_once("://") {
        Some(("http" | "https", name))
            if !name.is_empty() && !name.contains(['/', '#', '?', ' ']) =>
        {
            Ok(address.to_owned())
        }
        _ => Err("write it like https://viva.example.edu, without a path"),
    }
}

/// No browser can open 0.0.0.0, which stands for all of the machine's addresses.
fn own_address(listening: &Address) -> String {
    match listening {
        Address::Tcp(address) if address.ip().is_unspecified() => {
            console::warn("the links work only on this machine, unless --url gives its name");
            format!("http://localhost:{}", address.port())
        }
        _ => listening.to_string(),
    }
}
