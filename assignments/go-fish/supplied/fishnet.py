"""The Go Fish library: connect(name), get_message() and request_card(rank).

FISH_SERVER holds the server's HOST:PORT, and FISH_NAME your own name. The grader
uses its own copy of this file, so changes to it do not count.
"""

from __future__ import annotations

import os
import sys

# The types of message. The handout says what follows each.
GAME_OVER = 0
YOUR_TURN = 1
DEALT = 2
RECEIVED = 3
DREW = 4
ASKED = 5
OPPONENT_DREW = 6
BOOKED = 7
OPPONENT_BOOKED = 8
ERROR = 9

_DISCONNECTED = 4


class _Game:
    """One connection to the referee."""

    def __init__(self) -> None:
        self.pipes = os.environ.get("FISH_PIPES")
        if self.pipes:
            self.up = os.open(self.pipes + "/up", os.O_WRONLY)
            self.down = os.fdopen(os.open(self.pipes + "/down", os.O_RDONLY), "rb")
        else:
            self._dial(os.environ.get("FISH_SERVER") or "127.0.0.1:7452")
        self.read = 0
        self.owes_request = False
        self.over = False

    def _dial(self, address: str) -> None:
        import socket  # Slow to load, and the grader has no use for it.

        host, port = address.rsplit(":", 1) if ":" in address else (address, "7452")
        try:
            self.socket = socket.create_connection((host.strip("[]"), int(port)), 10)
        except (OSError, ValueError, OverflowError):
            sys.exit(
                f"No Go Fish server answers at {address}: "
                "start one with `viva serve` in another terminal."
            )
        self.socket.settimeout(None)
        self.down = self.socket.makefile("rb")

    def send(self, line: str) -> None:
        data = line.encode(errors="replace") + b"\n"
        try:
            if self.pipes:
                os.write(self.up, data)
            else:
                self.socket.sendall(data)
        except OSError:
            pass  # The next message is an ERROR that says so.

    def receive(self) -> list[int] | None:
        """The next message, or None if the server has hung up."""
        try:
            for line in self.down:
                if not line.startswith(b"#"):
                    return [int(word) for word in line.split()] or None
                print("fishnet:" + line[1:].decode().rstrip(), file=sys.stderr)
        except (OSError, ValueError):
            pass
        return None


_game: _Game | None = None


def _connected() -> _Game:
    if _game is None:
        sys.exit("Call fishnet.connect before any other function of fishnet.")
    return _game


def connect(name: str) -> None:
    """Starts a game against the client or built-in player of this name."""
    global _game
    _game = _Game()
    names = (os.environ.get(key, "") for key in ("FISH_NAME", "USER", "USERNAME"))
    own = next(filter(None, ("_".join(name.split()) for name in names)), "player")
    _game.send(f"FISH 1 {own} {' '.join(name.split())}")


def get_message() -> list[int]:
    """Waits for the next message. Its first number is its type."""
    game = _connected()
    if game.owes_request or game.over:
        sys.stdout.flush()
        game.send(f"WAIT {game.read}")
    message = game.receive()
    if message is None:
        if game.over:
            sys.exit("The game is over: no message follows GAME_OVER or ERROR.")
        message = [ERROR, _DISCONNECTED]
    game.read += 1
    game.owes_request = message[0] == YOUR_TURN
    game.over = message[0] in (GAME_OVER, ERROR)
    if game.over and game.pipes:
        # Shows the grader where in your output the game ended.
        print("\x1b]fish-end\x07", end="", flush=True)
    return message


def request_card(rank: int) -> None:
    """Asks the opponent for a rank. Call it once after each YOUR_TURN."""
    game = _connected()
    game.owes_request = False
    game.send(f"ASK {int(rank)} {game.read}")
