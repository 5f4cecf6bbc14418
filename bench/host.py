"""Measures a host on loopback: when it is idle, in a deadline's last minutes, and when it is killed.

cargo build --release && python3 bench/host.py target/release/viva [idle] [rush] [kills]
"""

import csv
import http.client
import io
import json
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from served import Server, run, write

PROGRAMS = Path(__file__).parent / "programs"
FILES = ["guess.c", "guess.py", "Guess.java"]
STUDENTS = 400
# The work must arrive faster than it can be graded, or the time to drain would be the time to arrive.
RUSH_SECONDS = 60
KILLS = 20
SECONDS_BETWEEN_HAND_INS = 0.75
TERM = "format = 1\nroster = 'roster.csv'\ntime_zone = 'UTC'\n[assignment.hw1]\nuse = 'guess'\ndeadline = 2999-01-01\n"


class Work(NamedTuple):
    student: str
    name: str
    code: str


def work_of(number: int, version: int = 0) -> Work:
    """The languages take turns, no two programs are the same, and every fifth has a wrong bound."""
    name = FILES[number % len(FILES)]
    code = (PROGRAMS / name).read_text().replace("high = 100", "high = 99" if number % 5 == 4 else "high = 100")
    return Work(f"s{number}", name, f"{code}{'#' if name.endswith('py') else '//'} {number} {version}\n")


class Course:
    def __init__(self, viva: str, folder: Path) -> None:
        self.viva, self.folder = viva, folder
        write(folder / "term.toml", TERM)
        write(folder / "roster.csv", "id\n" + "".join(f"s{it}\n" for it in range(STUDENTS)))
        self.host = self.start()
        table = subprocess.check_output([viva, "invite", "out", "--all"], cwd=folder, text=True)
        self.links = {row["id"]: row["link"] for row in csv.DictReader(table.splitlines())}

    def start(self) -> Server:
        return Server(self.folder, self.viva, "host", "term.toml", "--out", "out", "--listen", "127.0.0.1:0")

    def ask(self, student: str, path: str, body: bytes | None = None) -> bytes:
        secret = self.links[student].split("#")[1]
        headers = {"authorization": f"Bearer {secret}", "content-type": "multipart/form-data; boundary=cut"}
        return self.host.send(path, body, headers)

    def hand_in(self, work: Work) -> int:
        head = f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{work.name}"\r\n\r\n'
        body = f"{head}{work.code}\r\n--cut--\r\n".encode()
        return int(json.loads(self.ask(work.student, "/api/assignments/hw1/attempts", body))["receipt"])

    def result(self, work: Work, receipt: int) -> Any:  # noqa: ANN401
        """Waits for the verdicts, and asks as often as a student's page does."""
        while True:
            status = json.loads(self.ask(work.student, f"/api/attempts/{receipt}"))
            if status["result"]:
                return status["result"]
            time.sleep(max(status["ask_again_ms"], 200) / 1000)

    def is_whole(self, work: Work, receipt: int) -> bool:
        files = zipfile.ZipFile(io.BytesIO(self.ask(work.student, f"/attempts/{receipt}/files.zip")))
        score = 9 if "high = 99" in work.code else 10
        return files.read(work.name).decode() == work.code and bool(self.result(work, receipt)["score"] == score)


def idle(course: Course) -> None:
    for number in (0, 1, 2, 4):
        checks, submits = [], []
        for version in range(5):
            work = work_of(number, version)
            write(course.folder / work.name, work.code)
            checks.append(run(course.folder, course.viva, "check", "guess", work.name))
            link = course.links[work.student]
            submits.append(run(course.folder, course.viva, "submit", "--link", link, "hw1", work.name))
        check, submit = statistics.median(checks), statistics.median(submits)
        label = work.name + (" with a repair" if number == 4 else "")
        print(f"{label}: check {check:.2f} s, submit {submit:.2f} s ({submit / check:.2f}x, where the goal is 1.5x)")


def rush(course: Course) -> None:
    works, start = [work_of(number) for number in range(STUDENTS)], time.perf_counter()
    chance = random.Random(1)
    arrivals = sorted(chance.uniform(0, RUSH_SECONDS) for _ in works)

    def student(work: Work, arrival: float) -> tuple[int, float, float]:
        time.sleep(max(0, start + arrival - time.perf_counter()))
        sent = time.perf_counter()
        receipt = course.hand_in(work)
        delay = time.perf_counter() - sent
        course.result(work, receipt)
        return receipt, delay, time.perf_counter() - start

    with ThreadPoolExecutor(STUDENTS) as pool:
        receipts, delays, ends = zip(*pool.map(student, works, arrivals), strict=True)
    whole = sum(map(course.is_whole, works, receipts))
    print(f"{whole} of {STUDENTS} have their files and the right result")
    print(f"receipts: 99% within {sorted(delays)[STUDENTS * 99 // 100 - 1]:.3f} s, and all within {max(delays):.3f} s")
    print(f"peak memory of the host: {course.host.peak_megabytes():.0f} MB")
    link = subprocess.check_output([course.viva, "invite", "out", "staff", "--role", "instructor"], cwd=course.folder)
    course.links["staff"] = link.decode().strip()
    course.ask("staff", "/staff/assignments/hw1")
    course.ask("staff", "/staff/assignments/hw1/marking/")
    print(f"  after it has graded the class and opened the marking pages: {course.host.peak_megabytes():.0f} MB")
    course.host.process.terminate()
    course.host.process.wait()
    for work in works:
        write(course.folder / "class" / work.student / work.name, work.code)
    grade = run(course.folder, course.viva, "grade", "guess", "class", "--out", "graded", "--no-repair")
    print(f"the queue drained in {max(ends):.0f} s, and viva grade took {grade:.0f} s")
    print(f"  {max(ends) / grade:.2f}x, where the goal is 1.2x")


def kills(course: Course) -> None:
    receipts: list[tuple[Work, int]] = []
    stop, chance = threading.Event(), random.Random(1)

    def students() -> None:
        for number in range(STUDENTS):
            try:
                receipts.append((work_of(number), course.hand_in(work_of(number))))
            except (OSError, http.client.HTTPException):
                pass  # The host was killed before it gave a receipt.
            if stop.wait(SECONDS_BETWEEN_HAND_INS):
                return

    load = threading.Thread(target=students)
    load.start()
    for _ in range(KILLS):
        time.sleep(chance.uniform(0.5, 6))
        course.host.process.kill()
        course.host.process.wait()
        course.host = course.start()
    stop.set()
    load.join()
    run(course.folder, course.viva, "backup", "out", "copy")
    whole = sum(course.is_whole(work, receipt) for work, receipt in receipts)
    print(f"after {KILLS} kills, {whole} of {len(receipts)} receipts have their files and the right result")
    course.host.process.terminate()
    course.host.process.wait()
    for out in ("out", "copy"):
        run(course.folder, course.viva, "term", "term.toml", "--out", out, "--no-repair")
    books = {(course.folder / out / "gradebook.csv").read_text() for out in ("out", "copy")}
    print("a backup of the running host gives", "the same gradebook" if len(books) == 1 else "ANOTHER gradebook")


def main() -> None:
    for part in (idle, rush, kills):
        if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            with tempfile.TemporaryDirectory() as folder:
                course = Course(str(Path(sys.argv[1]).resolve()), Path(folder))
                try:
                    part(course)
                finally:
                    course.host.process.kill()
                    course.host.process.wait()


if __name__ == "__main__":
    main()
