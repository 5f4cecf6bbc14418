//! Hands work in to a host, and follows its checks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use viva_host::people::LINK_PATH;
use viva_model::result::SubmissionResult;

use crate::http::segment;

const MAX_REQUEST_TIME: Duration = Duration::from_secs(600);
/// How long a host may be away, as during a restart, while its result is awaited.
const MAX_ABSENCE: Duration = Duration::from_secs(60);

pub struct Client {
    agent: Agent,
    address: String,
    authorization: String,
}

#[derive(Deserialize)]
pub struct Offered {
    /// The assignment's name in the term.
    pub name: String,
    pub late_warning: Option<String>,
}

#[derive(Deserialize)]
pub struct Receipt {
    pub receipt: i64,
    pub arrived_text: String,
}

#[derive(Deserialize)]
struct Status {
    state: String,
    text: String,
    ask_again_ms: u64,
    result: Option<SubmissionResult>,
}

/// The host's own words on why it refused.
#[derive(Debug, Deserialize)]
pub struct Refused {
    error: String,
    /// Present if the work has become late since the student was last told about that.
    pub late_warning: Option<String>,
}

impl std::fmt::Display for Refused {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.error)
    }
}

impl std::error::Error for Refused {}

impl Client {
    /// No error quotes the link.
    pub fn new(link: &str) -> Result<Client> {
        let parts = link.trim().split_once(LINK_PATH).filter(|(address, secret)| {
            address.starts_with("http") && secret.chars().all(|it| it.is_ascii_alphanumeric())
        });
        let (address, secret) = parts.context(
            "that is not a whole personal link: it starts with http, and has /sign-in# in it",
        )?;
        #[expect(deprecated, reason = "the other provider takes minutes longer to build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider)
            .build();
        let mut settings = Agent::config_builder()
            .tls_config(tls)
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(MAX_REQUEST_TIME));
        // A web proxy cannot reach this machine's loopback.
        if ["//127.", "//localhost", "//[::1]"].iter().any(|own| address.contains(own)) {
            settings = settings.proxy(None);
        }
        Ok(Client {
            agent: settings.build().into(),
            address: address.to_owned(),
            authorization: format!("Bearer {secret}"),
        })
    }

    pub fn ask_about(&self, assignment: &str) -> Result<Offered> {
        self.get(&format!("assignments/{}", segment(assignment)))
    }

    /// `warning` is what the student was told about being late.
    pub fn hand_in(&self, assignment: &str, zip: &[u8], warning: &str) -> Result<Receipt> {
        let boundary = viva_store::new_secret()?;
        let part =
            |names| format!("--{boundary}\r\nContent-Disposition: form-data; {names}\r\n\r\n");
        let start = format!(
            "{}{warning}\r\n{}",
            part("name=\"warning\""),
            part("name=\"file\"; filename=\"work.zip\"")
        );
        let body = [start.as_bytes(), zip, format!("\r\n--{boundary}--\r\n").as_bytes()].concat();
        let request = self.agent.post(format!(
            "{}/api/assignments/{}/attempts",
            self.address,
            segment(assignment)
        ));
        let request = request
            .header("authorization", &self.authorization)
            .content_type(format!("multipart/form-data; boundary={boundary}"));
        self.read(request.send(body))
    }

    /// Waits until the attempt has its result. `show` is given the host's words on where it is.
    pub fn result(&self, receipt: i64, show: &dyn Fn(&str)) -> Result<SubmissionResult> {
        let mut last_answer = Instant::now();
        loop {
            let pause = match self.get::<Status>(&format!("attempts/{receipt}")) {
                Ok(Status { state, result, .. }) if state == "done" => {
                    return result.context("the host has no result for it");
                }
                Ok(status) => {
                    show(&status.text);
                    last_answer = Instant::now();
                    status.ask_again_ms
                }
                Err(error) if last_answer.elapsed() > MAX_ABSENCE => return Err(error),
                Err(_) => 1000,
            };
            std::thread::sleep(Duration::from_millis(pause));
        }
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.read(
            self.agent
                .get(format!("{}/api/{path}", self.address))
                .header("authorization", &self.authorization)
                .call(),
        )
    }

    fn read<T: DeserializeOwned>(&self, reply: Result<Response<Body>, ureq::Error>) -> Result<T> {
        let unreachable = || format!("cannot reach {}", self.address);
        let mut reply = reply.with_context(unreachable)?;
        let bytes = reply
            .body_mut()
            .with_config()
            .limit(256 << 20)
            .read_to_vec()
            .with_context(unreachable)?;
        match (serde_json::from_slice::<Refused>(&bytes), serde_json::from_slice(&bytes)) {
            (Ok(refused), _) => bail!(refused),
            (_, Ok(answer)) if reply.status().is_success() => Ok(answer),
            _ => {
                bail!("{} answered `{}`, and not as a viva host does", self.address, reply.status())
            }
        }
    }
}
