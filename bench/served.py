"""What the benchmarks of the marking pages and of the host share."""

import http.client
import subprocess
import time
from pathlib import Path
from types import TracebackType
from urllib.parse import urlsplit


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def run(folder: Path, *command: str) -> float:
    """Returns the seconds that the command takes. The status 1 only means that a check failed."""
    start = time.perf_counter()
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert ended.returncode in (0, 1), ended.stderr
    return time.perf_counter() - start


class Server:
    """A viva that serves pages on loopback. It is killed at the end of a `with`."""

    def __init__(self, folder: Path, *command: str) -> None:
        with (folder / "log").open("a") as log:
            self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True)
        assert self.process.stdout
        self.address = urlsplit(self.process.stdout.readline().split()[-1])

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        connection = http.client.HTTPConnection(self.address.netloc, timeout=120)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers or {})
            reply = connection.getresponse()
            text = reply.read()
        finally:
            connection.close()
        if reply.status == 303:
            return self.send(reply.headers["location"], headers=headers)
        assert reply.status == 200, (reply.status, text)
        return text

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024
