"""check50's checks for the script in script.json: one to build, then one for each case."""

import json
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import check50  # type: ignore[import-not-found]

script = json.loads((Path(__file__).parent / "script.json").read_text(encoding="utf-8"))


def builds() -> None:
    """builds"""
    if script["build"]:
        check50.run(shlex.join(script["build"])).exit(0, timeout=60)


def playing(case: dict[str, Any], name: str) -> Callable[[], None]:
    def play() -> None:
        """plays a case"""
        program = check50.run(shlex.join(script["run"]))
        for prompt, reply in case["turns"]:
            program.stdout(prompt, regex=False).stdin(reply, prompt=False)
        program.stdout(case["last"], regex=False)

    play.__name__ = name
    return play


# check50 runs a check once for each name that it has here.
globals()["builds"] = check50.check()(builds)
for number, one in enumerate(script["cases"]):
    globals()[f"case_{number}"] = check50.check(builds)(playing(one, f"case_{number}"))
