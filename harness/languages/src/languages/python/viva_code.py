"""Compiles the versions of a file for the host. For calls, it compiles only the parts that changed."""

from __future__ import annotations

import _ast as ast

from calls import LAZY_ANNOTATIONS, Statement, global_names, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# The name under which the host provides `Run.catchable`.
CATCHABLE = "_viva_catchable"
MAX_CACHED_PARTS = 2000


def stoppable(text: str) -> str:
    """The text with handlers that let `Abandoned` pass. Every line keeps its number."""
    lines = text.lstrip("\ufeff").split("\n")
    for number, line in enumerate(lines if "except" in text else []):
        head, colon, rest = line.partition(":")
        words = head.split()
        if colon and words[:2] in (["except"], ["except", "BaseException"]):
            indent = head[: head.index("except")]
            lines[number] = f"{indent}except {CATCHABLE}() {' '.join(words[2:])}:{rest}"
    return "\n".join(lines)


def whole(text: str, path: str) -> CodeType:
    return compile(text, path, "exec", dont_inherit=True)


class Function(Statement):
    """A plain `def`, which can be described without its syntax tree. Making that tree is slow."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.node = ast.Pass()
        self.code = compile(text, path, "exec", LAZY_ANNOTATIONS, True)
        self.uses = global_names(self.code)
        self.functions = {self.code.co_names[-1]}
        self.declared_global, self.variables = set(), set()
        self.defines, self.callee = True, ""

    def tree(self) -> ast.AST:
        return compile(self.text, "", "exec", ast.PyCF_ONLY_AST, True)


def parts(text: str) -> list[str]:
    """Splits the text before and after each undecorated function. Each part keeps its line numbers."""
    found: list[list[str]] = [[]]
    is_in_function = is_decorated = False
    for number, line in enumerate(text.split("\n")):
        if line[:1] not in " \t\r#)":
            starts_function = line.startswith("def ") and not is_decorated
            if starts_function or is_in_function:
                found.append([""] * number)
            is_in_function, is_decorated = starts_function, line.startswith("@")
        found[-1].append(line)
    return ["\n".join(lines) for lines in found]


cached_parts: dict[tuple[str, str], list[Statement]] = {}


def statements(text: str, path: str) -> list[Statement]:
    if len(cached_parts) > MAX_CACHED_PARTS:
        cached_parts.clear()
    found = []
    try:
        for part in parts(text):
            if (path, part) not in cached_parts:
                is_plain = part.lstrip("\n").startswith("def ") and "global" not in part
                cached_parts[path, part] = [Function(part, path)] if is_plain else parse(part, path)
            found += cached_parts[path, part]
    except SyntaxError:
        # A split may have been within a string or within brackets.
        return parse(text, path)
    return found
