"""A plugin for pytest that fails a test which runs for too long, and lets the other tests go on."""

from __future__ import annotations

import os
import signal
from collections.abc import Generator

import pytest

SECONDS = float(os.environ["VIVA_TEST_SECONDS"])
# A test that waits uses no processor time. viva itself gives up after 30 s of silence.
WAITING_SECONDS = 25.0
# The student's code may catch the failure and go on, so it is raised again and again.
REPEAT_SECONDS = 0.05


def stop(_number: int, _frame: object) -> None:
    pytest.fail("The test ran out of time. Look for a loop that never ends.")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    timers = {signal.ITIMER_PROF: SECONDS, signal.ITIMER_REAL: max(SECONDS, WAITING_SECONDS)}
    signal.signal(signal.SIGPROF, stop)
    signal.signal(signal.SIGALRM, stop)
    for timer, seconds in timers.items():
        signal.setitimer(timer, seconds, REPEAT_SECONDS)
    yield
    for timer in timers:
        signal.setitimer(timer, 0)
