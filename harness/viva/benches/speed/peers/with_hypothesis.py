"""Compares `longest_run` of two modules on generated lists, and shrinks a difference.

Arguments: the folder of the modules, the reference, the submission and the number of calls.
"""

import sys
from importlib import import_module

import hypothesis
from hypothesis import strategies

folder, reference_name, submission_name, calls = sys.argv[1:]
sys.path.insert(0, folder)
reference, submission = import_module(reference_name), import_module(submission_name)


@hypothesis.settings(
    max_examples=int(calls),
    database=None,
    deadline=None,
    derandomize=True,
    phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
)
@hypothesis.given(strategies.lists(strategies.integers(0, 9), max_size=12))
def agrees(numbers: list[int]) -> None:
    assert submission.longest_run(list(numbers)) == reference.longest_run(numbers)


agrees()
