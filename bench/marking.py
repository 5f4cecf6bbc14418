"""Measures how the time to save a mark, and to rescore a term, grow with the class.

cargo build --release && python3 bench/marking.py target/release/viva
"""

import html
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from served import Server, run, write

PROGRAM = (Path(__file__).parent.parent / "harness/viva/tests/viva/class/guess.c").read_text()
RUBRIC = """format = 1
[credits]
[[check]]
id = "credits"
points = 2
rule = "Name your team."
"""
MANUAL = """[[check]]
id = "style"
points = 4
rule = "Write clearly."
manual = true
item = [{ id = "names", points = -1, text = "Unclear names." }]
"""
ROUNDS = 7


def write_class(folder: Path, students: int) -> None:
    for number in range(students):
        write(folder / f"class/s{number}.c", f"// Author: Sam Sample\n{PROGRAM}int n{number};\n")


def marking_times(viva: str, students: int, marks: int) -> list[float]:
    """Saves marks until there are this many. Each is timed with the page of the next student."""
    times: list[float] = []
    while len(times) < marks:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write(folder / "lab/assignment.toml", RUBRIC + MANUAL)
            write_class(folder, students)
            run(folder, viva, "grade", "lab", "class", "--out", "out")
            with Server(folder, viva, "review", "out", "--web") as pages:
                page = pages.send(f"{pages.address.path}checks/style").decode()
                for number in range(students - 1):
                    form = re.search(r'id="mark-form".*?action="(.*?)".*?value="(.*?)"', page, re.DOTALL)
                    assert form
                    path = html.unescape(form[1])
                    fields = {"action": "mark", "version": form[2], "item": "names", "comment": f"Remark {number}"}
                    start = time.perf_counter()
                    pages.send(path, urlencode(fields).encode())
                    page = pages.send(path, b"action=next").decode()
                    times.append(time.perf_counter() - start)
    return times


def write_term(viva: str, folder: Path, students: int) -> None:
    write(folder / "lab/assignment.toml", RUBRIC)
    write_class(folder, students)
    write(folder / "roster.csv", "id\n" + "".join(f"s{it}\n" for it in range(students)))
    times = "".join(f"s{it},2012-02-{1 + it % 15:02} 10:00\n" for it in range(students))
    write(folder / "times.csv", "id,handed in\n" + times)
    top = "format = 1\nroster = 'roster.csv'\ntime_zone = 'UTC'\ntimes = 'times.csv'\nfree_late_days = 3\n"
    policy = "drop_lowest = 2\nlate = { percent_per_day = 10 }\n"
    tasks = [f"[assignment.hw{it}]\nuse = 'lab'\nclass = 'class'\ndeadline = 2012-02-{it:02}\n" for it in range(1, 13)]
    write(folder / "term.toml", top + policy + "".join(tasks))
    run(folder, viva, "term", "term.toml", "--out", "out")


def rescoring_time(viva: str, folder: Path, percent: int) -> float:
    """Changes the late penalty, and rescores the whole term."""
    term = folder / "term.toml"
    term.write_text(re.sub(r"per_day = \d+", f"per_day = {percent}", term.read_text()))
    return run(folder, viva, "rescore", "out")


def main() -> None:
    viva = str(Path(sys.argv[1]).resolve())
    small, large = (marking_times(viva, students, 300) for students in (30, 1000))
    for students, times in ((30, small), (1000, large)):
        middle, slowest = statistics.median(times) * 1000, max(times) * 1000
        print(f"saving a mark and showing the next of {students}: median {middle:.1f} ms, at most {slowest:.1f} ms")
    print(f"  {statistics.median(large) / statistics.median(small):.2f}x, where the goal is 2x")

    with tempfile.TemporaryDirectory() as name:
        folders = {students: Path(name) / str(students) for students in (100, 1000)}
        for students, folder in folders.items():
            write_term(viva, folder, students)
        rounds = [[rescoring_time(viva, it, 1 + number) for it in folders.values()] for number in range(ROUNDS)]
    one, ten = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"rescoring 12 assignments: {one:.2f} s for 100 students, and {ten:.2f} s for 1,000")
    print(f"  {ten / one:.1f}x, where the goal is 11x")


if __name__ == "__main__":
    main()
