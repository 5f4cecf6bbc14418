"""The host that runs edited versions of a Python program, one after another in one process.

Its arguments are those of `calls.py`. The frame `S` brings the path and the text of each file.
"""

from __future__ import annotations

import builtins
import gc
import os
import resource
import site
import sys
import time
from _frozen_importlib_external import SourceFileLoader

import calls
import viva_code
from viva_run import SOURCE_FOLDER, Run, receive, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# A run that needs more memory would also take too many steps.
MAX_DATA_BYTES = 128 << 20
# Python's usual limit, and the host's own frames.
RECURSION_LIMIT = 1000 + 10
CLEAR_SCREEN = b"\x1b[H\x1b[2J\x1b[3J"

WANTED = set(calls.plain(sys.argv[1]).split(","))
ROOTS = sys.argv[2:]
MAKES_CALLS = os.environ.pop("VIVA_PURPOSE") == "Calls"


class Version:
    def __init__(self, selection: bytes) -> None:
        fields = selection.decode().split("\0")
        self.texts = dict(zip(fields[::2], map(viva_code.stoppable, fields[1::2])))  # noqa: B905
        self.codes: dict[str, CodeType] = {}
        self.runs = 0
        for path in ROOTS:
            if path not in self.texts:
                self.texts[path] = calls.contents(path).decode("utf-8-sig")
        for path in self.texts:
            if not MAKES_CALLS or path not in ROOTS:
                self.code(path)
        if MAKES_CALLS:
            self.program = calls.Program(WANTED, {it: viva_code.statements(self.texts[it], it) for it in ROOTS})
        if any("random" in text for text in self.texts.values()):
            __import__("random")

    def code(self, path: str) -> CodeType:
        if path not in self.codes:
            self.codes[path] = viva_code.whole(self.texts[path], path)
        return self.codes[path]


class Host:
    version: Version

    def __init__(self) -> None:
        self.module_count = 0
        compile_file = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            is_edited = loader.path.startswith(SOURCE_FOLDER) and loader.path in self.version.texts
            return self.version.code(loader.path) if is_edited else compile_file(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def serve(self) -> None:
        arguments: list[str] = []
        piped = None
        send(b"y")
        while True:
            letter, steps, data = receive()
            if letter == b"S":
                send(b"y" if self.select(data) else b"n")
            elif letter == b"A":
                arguments.append(data.decode())
            elif letter == b"P":
                piped = data
            else:
                self.run(Run(steps, piped), arguments)
                arguments, piped = [], None

    def select(self, selection: bytes) -> bool:
        try:
            self.version = Version(selection)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        return True

    def run(self, run: Run, arguments: list[str]) -> None:
        self.reset(run, arguments)
        streams = [] if MAKES_CALLS else run.open_output()
        letter, number, summary = b"e", 0, b""
        try:
            try:
                sys.settrace(run.tracer)
                self.make_calls(run) if MAKES_CALLS else self.run_script()
            except SystemExit as request:
                if request.code is None or isinstance(request.code, int):
                    number = (request.code or 0) & 0xFF
                else:
                    print(request.code, file=sys.stderr)
                    number = 1
            finally:
                sys.settrace(None)
                sys.setrecursionlimit(RECURSION_LIMIT)
                for stream in streams:
                    if not stream.closed:
                        stream.flush()
        except MemoryError:
            letter = b"m"
        except BaseException as error:
            summary = describe(error).encode(errors="replace")
            letter, number = b"c", len(summary)
        if run.end:
            letter, number, summary = run.end, 0, b""
        run.end = letter
        run.send(letter, number, summary)

    def reset(self, run: Run, arguments: list[str]) -> None:
        """Undoes what the last run may have changed."""
        if len(sys.modules) != self.module_count:
            for name, module in list(sys.modules.items()):
                is_own = (vars(module).get("__file__") or "").startswith(SOURCE_FOLDER)
                if is_own and not name.startswith(("submission", "__main__")):
                    del sys.modules[name]
            self.module_count = len(sys.modules)
        self.version.runs += 1
        if random := sys.modules.get("random"):
            random.seed(self.version.runs)
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.Context())
        sys.argv = [ROOTS[0], *arguments]
        setattr(builtins, viva_code.CATCHABLE, run.catchable)
        os.system = lambda command: shell(command, run)
        run.open_input()

    def run_script(self) -> None:
        main = sys.modules["__main__"] = type(sys)("__main__")
        main.__file__ = ROOTS[0]
        exec(self.version.code(ROOTS[0]), vars(main))

    def make_calls(self, run: Run) -> None:
        header, sequence = str(run.read(len(run.unread)), "utf-8").splitlines()
        sys.stderr = calls.Output()
        output = sys.stdout = calls.Output()
        output.room = int(header.split()[0])
        run.print(b"started\n")
        self.version.program.errors.clear()
        self.version.program.load()
        calls.run_sequence(sequence, self.version.program, output, run.print)


def describe(error: BaseException) -> str:
    """The line with which Python ends its report of an error."""
    kind = type(error)
    prefix = "" if kind.__module__ in ("builtins", "__main__") else kind.__module__ + "."
    message = str(error).partition("\n")[0][:300]
    return prefix + kind.__qualname__ + (f": {message}" if message else "")


def shell(command: object, run: Run) -> int:
    """Stands in for `os.system`, which students use to clear the screen."""
    if command not in ("clear", "cls", "pause"):
        run.abandon(b"u")
    if command == "clear" and not MAKES_CALLS:
        run.print(CLEAR_SCREEN)
    return 0


def main() -> None:
    # The student may have a file with this name.
    del sys.modules["calls"]
    sys.path[:1] = [os.path.dirname(path) for path in ROOTS]
    if MAKES_CALLS:
        getattr(sys, "set_int_max_str_digits", int)(0)
    site.setquit()
    time.sleep = lambda _seconds: None
    sys.setrecursionlimit(RECURSION_LIMIT)
    if sys.platform == "linux" and resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_DATA_BYTES, MAX_DATA_BYTES))
    gc.freeze()
    Host().serve()


main()
