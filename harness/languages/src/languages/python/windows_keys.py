"""A substitute for the functions of the Windows module that read one key."""

import os
import sys
import termios
import tty


def getch() -> bytes:
    sys.stdout.flush()
    if not os.isatty(0):
        return os.read(0, 1)
    before = termios.tcgetattr(0)
    tty.setcbreak(0, termios.TCSANOW)
    try:
        return os.read(0, 1).replace(b"\n", b"\r")
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)


def getwch() -> str:
    return getch().decode(errors="replace")


def getwche() -> str:
    key = getwch()
    print(key, end="", flush=True)
    return key


def getche() -> bytes:
    return getwche().encode()
