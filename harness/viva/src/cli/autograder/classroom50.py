"""Grades the checkout with the viva and the assignment that lie beside this file.

Classroom 50 runs it in the student's checkout. After an exit status other than 0, it records
the status "error" and a score of 0/0. No student's text is printed, since GitHub obeys commands
that it finds in a log.
"""

import json
import lzma
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
Test = dict[str, Any]


def grade() -> str:
    viva = HERE / "viva"
    viva.write_bytes(lzma.decompress((HERE / "viva.xz").read_bytes()))
    viva.chmod(0o755)
    (assignment,) = (HERE / "assignment").iterdir()
    command = [str(viva), "unattended", str(assignment), ".", "--format", "classroom50"]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if ran.returncode != 0:
        give_up(ran.stderr)
    return ran.stdout


def give_up(reason: str) -> None:
    text = f"{reason.strip()}\nThe score of 0/0 is not a grade. Please tell the course's staff."
    data = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::error title=Not graded::{data}")
    sys.exit(1)


def write(name: str, text: str) -> None:
    """Makes a new file: the checkout may hold a link by this name."""
    path = Path(name)
    path.unlink(missing_ok=True)
    path.write_text(text, encoding="utf-8")


def main() -> None:
    text = grade()
    result = json.loads(text)
    tests: list[Test] = result["tests"]
    for test in tests:
        if test["status"] == "error":
            give_up(test["output"])

    failed = [test for test in tests if test["status"] in ("failed", "blocked")]
    pending = [test["test-name"] for test in tests if not test["passed"] and test not in failed]
    summary = f"{result['score'] / 100:g} of {result['max-score'] / 100:g} points"
    if pending:
        summary += f" so far, and {len(pending)} of the checks pending"
    # Markdown takes indented lines as they are.
    details = textwrap.indent("\n".join(test["output"] for test in tests), "    ", lambda _: True)

    write("result.json", text)
    write("release-body.md", f"### {summary}\n\n{details}")
    if outputs := os.environ.get("GITHUB_OUTPUT"):
        with open(outputs, "a", encoding="utf-8") as file:
            file.write(f"status={'failure' if failed else 'success'}\nsummary={summary}\n")


if __name__ == "__main__":
    main()
