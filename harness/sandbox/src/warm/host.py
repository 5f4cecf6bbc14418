"""Forks once for each dialogue, and runs the student's script in the forked process.

Arguments: the script, whether to shorten sleeps, whether to shut down in full, and
modules to load early. Requests come on descriptor 3, each with a socket for reports, a
terminal and the standard input. The reports are the fork's id, and later its wait status.

Every module imported here is built in or already loaded. That keeps the start-up short,
which matters because this script starts once for each student.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import fcntl
import gc
import os
import select
import sys
import termios
import time

LONGEST_SKIPPED_SLEEP = 5.0
MAX_TOTAL_SKIPPED_SLEEP = 60.0


def report(descriptor: int, number: int) -> None:
    os.write(descriptor, number.to_bytes(4, "big", signed=True))


def serve() -> "tuple[list[str], int, int]":
    """Forks for each request. Returns only in a fork, with its request, terminal and input."""
    requests = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 3)
    deaths, signal_writer = os.pipe()
    os.set_blocking(signal_writer, False)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    _signal.set_wakeup_fd(signal_writer)
    forks: dict[int, int] = {}
    while True:
        ready = select.select([3, deaths], [], [])[0]
        if deaths in ready:
            os.read(deaths, 4096)
            while forks:
                pid, status = os.waitpid(-1, os.WNOHANG)
                if pid == 0:
                    break
                if pid in forks:
                    report(forks[pid], status)
                    os.close(forks.pop(pid))
        if 3 in ready:
            length, attached, _, _ = requests.recvmsg(4, _socket.CMSG_SPACE(12))
            if not length:
                os._exit(0)
            reports, terminal, stdin = memoryview(attached[0][2]).cast("i")
            request = requests.recv(int.from_bytes(length, "big"), _socket.MSG_WAITALL)
            pid = os.fork()
            if pid == 0:
                _signal.set_wakeup_fd(-1)
                _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
                requests.detach()
                return request.decode().split("\0"), terminal, stdin
            os.close(terminal)
            os.close(stdin)
            forks[pid] = reports
            report(reports, pid)


def become_new_process(request: "list[str]", terminal: int, stdin: int) -> None:
    os.setsid()
    fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
    for standard, descriptor in enumerate([stdin, terminal, terminal]):
        os.dup2(descriptor, standard)
    os.closerange(3, 512)
    if not os.isatty(0):
        reopen_stdin()
    os.chdir(request[0])
    end_of_argv = 2 + int(request[1])
    script = request[2]
    # A dialogue that has files of its own runs a copy of the code.
    if script != sys.argv[0]:
        sys.modules["__main__"].__file__ = script
        sys.path[0] = os.path.dirname(script)
    sys.argv = request[2:end_of_argv]
    for index in range(end_of_argv, len(request), 2):
        os.environ[request[index]] = request[index + 1]


def reopen_stdin() -> None:
    """Replaces `sys.stdin`, which has the buffering for a terminal, by one for a pipe."""
    encoding, errors = sys.stdin.encoding, sys.stdin.errors
    stdin = open(0, encoding=encoding, errors=errors, newline="\n", closefd=False)  # noqa: SIM115
    stdin.buffer.raw.name = "<stdin>"  # type: ignore[attr-defined, misc, unused-ignore]
    sys.stdin = sys.__stdin__ = stdin  # type: ignore[misc]


def shorten_sleeps() -> None:
    """Makes `time.sleep` skip short sleeps, until their total exceeds the maximum."""
    real_sleep = time.sleep
    skipped = 0.0

    def sleep(seconds: float, /) -> None:
        nonlocal skipped
        if isinstance(seconds, (int, float)) and 0 <= seconds <= LONGEST_SKIPPED_SLEEP:
            skipped += seconds
            if skipped <= MAX_TOTAL_SKIPPED_SLEEP:
                return
        real_sleep(seconds)

    time.sleep = sleep  # type: ignore[assignment, unused-ignore]


def prepare(script: str, modules: "list[str]") -> "tuple[object, dict[str, object]]":
    """Sets up the interpreter as `python SCRIPT` would, and compiles the script."""
    folder = os.path.dirname(os.path.realpath(script))
    del sys.path[0]
    for name in modules:
        __import__(name)
    own = {name.partition(".")[0] for name in os.listdir(folder)}
    if own & set(sys.modules) - {"__main__"}:
        sys.exit("one of the student's files has the same name as a loaded module")
    sys.path.insert(0, folder)
    sys.argv = [script]
    main = type(sys)("__main__")
    vars(main).update(__file__=script, __cached__=None, __annotations__={})
    vars(main).update(__builtins__=sys.modules["builtins"])
    sys.modules["__main__"] = main
    with open(script, "rb") as file:
        return compile(file.read(), script, "exec", dont_inherit=True), vars(main)


def run(code: object, variables: "dict[str, object]") -> int:
    """Runs the script, and returns the exit status that Python would return."""
    try:
        exec(code, variables)  # type: ignore[arg-type]  # noqa: S102
    except SystemExit as exit_request:
        if exit_request.code is None or isinstance(exit_request.code, int):
            return (exit_request.code or 0) & 0xFF
        print(exit_request.code, file=sys.stderr)
        return 1
    except BaseException as error:  # noqa: BLE001
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return 0


def host() -> None:
    script, short_sleeps, full_shutdown, *modules = sys.argv[1:]
    code, variables = prepare(script, modules)
    if short_sleeps == "true":
        shorten_sleeps()
    # Garbage collection in a fork would write to every object, and so copy every page.
    gc.freeze()
    become_new_process(*serve())
    status = run(code, variables)
    if full_shutdown == "true":
        del variables
        sys.exit(status)
    for stream in sys.stdout, sys.stderr:
        if not stream.closed:
            stream.flush()
    os._exit(status)


host()
