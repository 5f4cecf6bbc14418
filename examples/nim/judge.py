"""Plays one game of Nim against a student's program, and plays it perfectly."""

import re
import sys


def listen() -> tuple[str, bool]:
    """What the program printed, and whether it now waits for input."""
    said: list[str] = []
    while True:
        event, _, text = input().partition(" ")
        if event != "say":
            return "\n".join(said), event == "waiting"
        said.append(text)


def next_move(heap: int) -> int | None:
    """The program's move, or None after a verdict on why there is no legal one."""
    text, _ = listen()
    # A prompt such as "You take 1-3:" is no move.
    moves = re.findall(r"(?<!you )\btakes?\W+?(-?\d+)(?![\d-]|, ?\d| to | or )", text.lower())
    if not moves:
        print(f"fail legal no-move With {heap} stones left, I saw no `take` and a number.")
    elif not 1 <= int(moves[0]) <= min(3, heap):
        print(f"fail legal illegal-move Your program took {moves[0]} of {heap} stones.")
    else:
        return int(moves[0])
    return None


def play(start: int) -> None:
    listen()
    print("type", start)
    heap = start
    while heap > 0:
        move = next_move(heap)
        if move is None:
            return
        heap -= move
        if heap == 0:
            print("pass legal")
            print("pass wins")
            return
        answer = heap % 4 or 1
        heap -= answer
        print("type", answer)
    listen()
    print("pass legal")
    if start % 4 != 0:
        print(f"fail wins missed-win Your program lost from {start} stones, and could have won.")


play(int(sys.argv[1]))
