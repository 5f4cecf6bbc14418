"""One run in the host: its frames, its standard streams and its count of steps.

`host/frame.rs` in the sandbox describes the frames.
"""

from __future__ import annotations

import _struct  # type: ignore[import-not-found, unused-ignore]
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

HEADER = _struct.Struct(">cqqI")
COMMANDS = open(3, "rb")  # noqa: SIM115
REPLIES = open(4, "wb")  # noqa: SIM115
MAX_OUTPUT = int(os.environ.pop("VIVA_OUTPUT_BYTES"))
# The folder of the student's code. Only lines in it count as steps.
SOURCE_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "src")


def receive() -> tuple[bytes, int, bytes]:
    """The letter, the steps and the bytes of the next frame."""
    header = COMMANDS.read(HEADER.size)
    if not header:
        os._exit(0)
    letter, _, steps, length = HEADER.unpack(header)
    return letter, steps, COMMANDS.read(length)


def send(letter: bytes, number: int = 0, steps: int = 0, data: bytes = b"") -> None:
    REPLIES.write(HEADER.pack(letter, number, steps, len(data)) + data)
    REPLIES.flush()


class Abandoned(BaseException):
    """Unwinds a program whose run has ended."""


class Run:
    def __init__(self, max_steps: int, piped: bytes | None) -> None:
        self.max_steps = max_steps
        self.has_keyboard = piped is None
        self.unread = memoryview(piped or b"")
        self.unsent: list[bytes] = []
        self.room = MAX_OUTPUT
        # The letter of the last frame, once it is known.
        self.end = b""
        left = max_steps

        def count(_frame: FrameType, _event: str, _value: object) -> None:
            nonlocal left
            left -= 1
            if left < 0:
                self.abandon(b"t")

        def enter(frame: FrameType, _event: str, _value: object) -> Any:  # noqa: ANN401
            return count if frame.f_code.co_filename.startswith(SOURCE_FOLDER) else None

        self.tracer = enter
        self.steps: Callable[[], int] = lambda: max_steps - left

    def abandon(self, letter: bytes) -> NoReturn:
        self.end = self.end or letter
        raise Abandoned

    def catchable(self) -> type[BaseException]:
        """What a bare `except:` catches. It must not keep a program going after its run."""
        if self.end:
            raise Abandoned
        return BaseException

    def print(self, data: bytes) -> None:
        if not self.end:
            self.unsent.append(data[: self.room])
            self.room -= len(data)
            if self.room <= 0:
                self.abandon(b"o")

    def read(self, count: int) -> memoryview:
        if self.end:
            raise Abandoned
        if self.has_keyboard and not self.unread:
            self.send(b"?")
            letter, _, line = receive()
            if letter != b"L":
                self.abandon(b"e")
            self.unread = memoryview(line)
        taken, self.unread = self.unread[:count], self.unread[count:]
        return taken

    def send(self, letter: bytes, number: int = 0, summary: bytes = b"") -> None:
        send(letter, number, self.steps(), b"".join(self.unsent) + summary)
        self.unsent.clear()

    def open_input(self) -> None:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(Keyboard(self)), "utf-8", newline="\n")

    def open_output(self) -> list[io.TextIOWrapper[io.BufferedWriter]]:
        """Makes streams that hold back an unfinished line, as those of a terminal do."""
        buffers = [io.BufferedWriter(Screen(self)), io.BufferedWriter(Screen(self))]
        streams = [io.TextIOWrapper(it, "utf-8", newline="\n", line_buffering=True) for it in buffers]
        sys.stdout, sys.stderr = streams
        return streams


class Stream(io.RawIOBase):
    def __init__(self, run: Run) -> None:
        self.run = run
        self.name = "<standard stream>"


class Keyboard(Stream):
    def readable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self.run.has_keyboard

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        taken = self.run.read(len(buffer))
        buffer[: len(taken)] = taken
        return len(taken)


class Screen(Stream):
    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return True

    def write(self, data: Any) -> int:  # noqa: ANN401
        self.run.print(bytes(data))
        return len(data)
