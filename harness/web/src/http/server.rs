//! Accepts connections until Ctrl-C or SIGTERM, and gives their requests to a site.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::body::{self, MAX_SILENCE};
use super::{Address, Listener, Reply, Request, Site};

const MAX_CONNECTIONS: usize = 4000;
const MAX_HEAD_BYTES: usize = 32 << 10;
/// A connection is closed after this long, so that a reader who has stopped does not keep it.
const MAX_CONNECTION_TIME: Duration = Duration::from_secs(3600);
/// How long the requests that have begun may take once the server is told to stop.
const LAST_REQUESTS: Duration = Duration::from_secs(10);

/// Unpacking an upload may take a lot of memory, so only a few are unpacked at once.
static UNPACKING: Semaphore = Semaphore::const_new(3);

pub fn serve(listener: Listener, site: Arc<dyn Site>) {
    let Listener { address, socket, signals: [mut interrupt, mut terminate], runtime } = listener;
    runtime.block_on(async move {
        let (open, room) = (GracefulShutdown::new(), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        loop {
            let next = async { (Arc::clone(&room).acquire_owned().await, socket.accept().await) };
            let (place, stream) = tokio::select! {
                next = next => next,
                _ = interrupt.recv() => break,
                _ = terminate.recv() => break,
            };
            let Ok(stream) = stream else {
                // The process may have run out of descriptors for the moment.
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let site = Arc::clone(&site);
            let service = service_fn(move |request| {
                // A task of its own goes on, and stores the work, even if the sender has left.
                let task = tokio::spawn(handle(Arc::clone(&site), request));
                async {
                    Ok::<_, Infallible>(
                        task.await.ok().flatten().unwrap_or_else(crashed).into_response(),
                    )
                }
            });
            let mut settings = http1::Builder::new();
            settings
                .timer(TokioTimer::new())
                .header_read_timeout(MAX_SILENCE)
                .max_buf_size(MAX_HEAD_BYTES);
            let connection = open.watch(settings.serve_connection(TokioIo::new(stream), service));
            tokio::spawn(async move { (timeout(MAX_CONNECTION_TIME, connection).await, place) });
        }
        drop(socket);
        let _ = timeout(LAST_REQUESTS, open.shutdown()).await;
    });
    runtime.shutdown_timeout(Duration::from_secs(1));
    if let Address::Unix(path) = address {
        let _ = std::fs::remove_file(path);
    }
}

/// `None` if a page panicked.
async fn handle(site: Arc<dyn Site>, request: hyper::Request<Incoming>) -> Option<Reply> {
    let (start, (head, mut incoming)) = (Instant::now(), request.into_parts());
    let (mut request, admitting) = (Request::new(head), Arc::clone(&site));
    let (admission, mut request) =
        spawn_blocking(move || (admitting.admit(&mut request), request)).await.ok()?;
    let line = format!("{} {} {}", request.sender, request.method, request.path());
    let is_quiet = request.method == Method::GET && request.wants_json();
    let reply = match admission {
        Err(refusal) => refusal,
        Ok(admission) => match body::read(&mut incoming, &mut request, admission.uploads.as_ref())
            .await
        {
            Err((status, why)) => Reply::refusal(&request, status, &why),
            Ok(folder) => {
                let _turn = if folder.is_some() { UNPACKING.acquire().await.ok() } else { None };
                spawn_blocking(move || ((admission.respond)(&request), drop(folder)).0)
                    .await
                    .ok()?
            }
        },
    };
    tokio::spawn(body::discard(incoming));
    // Pages that wait for a result ask often.
    if !is_quiet || !reply.status.is_success() {
        site.log(&format!("{line} {} {} ms", reply.status.as_u16(), start.elapsed().as_millis()));
    }
    Some(reply)
}

fn crashed() -> Reply {
    Reply::new("text/plain", "viva crashed on this page, which is a bug.")
        .with_status(StatusCode::INTERNAL_SERVER_ERROR)
}
