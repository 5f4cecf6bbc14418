"""Measures what a class costs beyond its programs' runs: regrading, memory, and opening the report.

cargo build --release && python3 bench/large_class.py target/release/viva
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

GUESSER = (Path(__file__).parent.parent / "harness/viva/tests/viva/class/guess.c").read_text()
GRADED = 40
REPEATS = 3
CHROMIUM = [
    "chromium",
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU)"


def measure(command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(command: list[str]) -> Cost:
    return sorted(measure(command) for _ in range(REPEATS))[REPEATS // 2]


def make_class(viva: str, folder: Path, students: int) -> list[str]:
    """Writes a class in which every other guesser misses secrets, and gives its command."""
    for number in range(students):
        kind = number % GRADED
        source = folder / "class" / str(number) / "guess.c"
        source.parent.mkdir(parents=True)
        source.write_text(GUESSER.replace("TOP", str(100 - kind if kind % 2 else 100 + kind)))
    return [viva, "grade", "guess", str(folder / "class"), "--out", str(folder / "out")]


def lend_results(graded: Path, folder: Path, students: int) -> None:
    """Gives each student of a large class the real result of the same program in the small one."""
    results = folder / "out/results"
    results.mkdir(parents=True)
    manifest = json.loads((graded / "out/viva.json").read_text())
    (folder / "out/viva.json").write_text(json.dumps(manifest | {"finished": False}))
    for number in range(students):
        shutil.copy(graded / f"out/results/{number % GRADED}.json", results / f"{number}.json")


def show(page: Path) -> Cost:
    """From starting Chromium to a picture of the page."""
    flags = [f"--user-data-dir={page.parent}/profile", f"--screenshot={page}.png"]
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    return median([*CHROMIUM, *flags, *as_root, page.as_uri()])


def main(viva: str, work: Path) -> None:
    grade = make_class(viva, work / "small", GRADED)
    first, again = measure(grade), median(grade)
    print(f"{GRADED} guessers: {first}; unchanged: {again}, {again.seconds / first.seconds:.2%}")

    for students in (300, 1000, 3000):
        folder = work / str(students)
        grade = make_class(viva, folder, students)
        lend_results(work / "small", folder, students)
        cost = measure(grade)
        print(f"{students} results to reports: {cost}, {cost.megabytes:.0f} MB")

    (work / "blank.html").write_text("<!doctype html><title>Blank</title>")
    blank, report = show(work / "blank.html"), show(work / "1000/out/report.html")
    print(f"report of 1000: {report}; blank page: {blank}; {report.seconds / blank.seconds:.2f}x")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
