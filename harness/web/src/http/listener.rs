//! The socket that a site listens on: a TCP port, or a Unix socket for a proxy.

use std::net::{SocketAddr, ToSocketAddrs};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket, UnixListener};
use tokio::runtime::Runtime;
use tokio::signal::unix::{Signal, SignalKind, signal};

/// How many connections may wait to be accepted.
const BACKLOG: u32 = 2048;
/// How many pages are made at once.
const MAX_THREADS: usize = 48;

#[derive(Clone, Debug)]
pub enum Address {
    Tcp(SocketAddr),
    Unix(PathBuf),
}

impl FromStr for Address {
    type Err = &'static str;

    /// A port alone means loopback.
    fn from_str(text: &str) -> Result<Address, Self::Err> {
        if let Some(path) = text.strip_prefix("unix:").or(text.contains('/').then_some(text)) {
            return Some(Address::Unix(path.into()))
                .filter(|_| !text.contains("://"))
                .ok_or("leave out the http://");
        }
        let found = match text.trim_start_matches(':').parse::<u16>() {
            Ok(port) => Some(SocketAddr::from(([127, 0, 0, 1], port))),
            Err(_) => text.to_socket_addrs().ok().and_then(|all| all.min()),
        };
        found
            .map(Address::Tcp)
            .ok_or("write a port, an address such as 127.0.0.1:8080, or unix:PATH")
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Address::Tcp(address) => write!(f, "http://{address}"),
            Address::Unix(path) => write!(f, "unix:{}", path.display()),
        }
    }
}

/// From the moment that this exists, Ctrl-C and SIGTERM end the serving and not the process.
pub struct Listener {
    /// With the port that was chosen, if it was 0.
    pub address: Address,
    pub(super) socket: Socket,
    pub(super) signals: [Signal; 2],
    pub(super) runtime: Runtime,
}

pub(super) enum Socket {
    Tcp(TcpListener),
    Unix(UnixListener),
}

pub(super) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

impl Listener {
    pub fn bind(wanted: &Address) -> Result<Listener> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(MAX_THREADS)
            .thread_stack_size(8 << 20)
            .build()?;
        let inside = runtime.enter();
        let bound = match wanted {
            Address::Tcp(address) => bind_port(*address).map_err(Into::into),
            Address::Unix(path) => bind_file(path).map(|socket| (socket, wanted.clone())),
        };
        let (socket, address) = bound.with_context(|| format!("cannot listen on {wanted}"))?;
        let signals = [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?];
        drop(inside);
        Ok(Listener { address, socket, signals, runtime })
    }
}

fn bind_port(address: SocketAddr) -> io::Result<(Socket, Address)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    let address = Address::Tcp(socket.local_addr()?);
    Ok((Socket::Tcp(socket.listen(BACKLOG)?), address))
}

/// Only the owner and the group may connect. The socket is made in a private folder and then moved,
/// so that there is no moment in which others can.
fn bind_file(path: &Path) -> Result<Socket> {
    let is_left_over = |old: fs::Metadata| {
        old.file_type().is_socket() && std::os::unix::net::UnixStream::connect(path).is_err()
    };
    ensure!(path.symlink_metadata().map_or(true, is_left_over), "it is in use, or is not a socket");
    let folder = std::path::absolute(path)?.with_file_name("");
    let private = tempfile::Builder::new()
        .prefix(".")
        .permissions(fs::Permissions::from_mode(0o700))
        .tempdir_in(folder)?;
    let draft = private.path().join("s");
    let socket = UnixListener::bind(&draft)?;
    fs::set_permissions(&draft, fs::Permissions::from_mode(0o660))?;
    fs::rename(&draft, path)?;
    Ok(Socket::Unix(socket))
}

impl Socket {
    pub async fn accept(&self) -> io::Result<Box<dyn Stream>> {
        Ok(match self {
            Socket::Unix(socket) => Box::new(socket.accept().await?.0),
            Socket::Tcp(socket) => {
                let (stream, _) = socket.accept().await?;
                stream.set_nodelay(true)?;
                Box::new(stream)
            }
        })
    }
}
