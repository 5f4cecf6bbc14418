"""Plays the script in script.json with pexpect, with all of its pauses turned off."""

import json
from pathlib import Path

import pexpect

script = json.loads(Path("script.json").read_text(encoding="utf-8"))
for case in script["cases"]:
    program = pexpect.spawn(script["run"][0], script["run"][1:], maxread=8192)
    program.delaybeforesend = None
    program.delayafterread = None
    program.ptyproc.delayafterclose = 0  # type: ignore[attr-defined]
    for prompt, reply in case["turns"]:
        program.expect_exact(prompt)
        program.sendline(reply)
    program.expect_exact(case["last"])
    program.expect_exact(pexpect.EOF)
    program.wait()
    program.close()
