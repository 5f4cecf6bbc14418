"""Calls a student's functions for viva. `calls/wire.rs` describes the input and the results.

The arguments are the names that the assignment calls, joined by commas, and the student's files.
It imports only what Python has loaded anyway, so that it starts quickly.
"""

from __future__ import annotations

import _ast as ast
import io
import os
import site
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
    from typing import Any

MAX_DEPTH = 60
# If loading takes more seconds than this, a copy of the process is cheaper than loading again.
SLOW_LOAD = 0.001
# The flag of `from __future__ import annotations`, which must reach every statement.
LAZY_ANNOTATIONS = 0x1000000
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
VIEWS = {f"{kind}dict_{part}" for kind in ("", "o") for part in ("keys", "values", "items")}
COLLECTIONS = {"range", "generator", "deque", "array", *VIEWS}


def plain(name: str) -> str:
    return name.replace("_", "").lower()


def text(value: str, kind: str = "s") -> str:
    return kind + value.encode("utf-8", "replace").hex()


def read(words: Iterator[str], variables: dict[str, Any]) -> object:
    word = next(words)
    kind, rest = word[0], word[1:]
    if kind in "id":
        return int(rest) if kind == "i" else float(rest)
    if kind == "s":
        return bytes.fromhex(rest).decode()
    if kind == "m":
        return {read(words, variables): read(words, variables) for _ in range(int(rest))}
    if kind in "lue":
        items = [read(words, variables) for _ in range(int(rest))]
        return items if kind == "l" else tuple(items) if kind == "u" else set(items)
    return variables[rest] if kind == "v" else None if kind == "n" else kind == "t"


def write(value: Any, outer: tuple[int, ...] = ()) -> str:  # noqa: ANN401
    if value is None or isinstance(value, bool):
        return "n" if value is None else "t" if value else "f"
    if isinstance(value, int):
        return f"i{int(value)}"
    if isinstance(value, str):
        return text(value)
    kind = type(value)
    if isinstance(value, float) or kind.__name__ in ("Decimal", "Fraction"):
        return f"d{float(value)!r}"
    if len(outer) > MAX_DEPTH or id(value) in outer:
        return text("endlessly nested " + kind.__name__, "o")
    inner = (*outer, id(value))
    if isinstance(value, dict):
        return " ".join([f"m{len(value)}", *(write(it, inner) for pair in value.items() for it in pair)])
    if isinstance(value, (list, tuple, set, frozenset)) or kind.__name__ in COLLECTIONS:
        items = [write(item, inner) for item in value]
        letter = "u" if isinstance(value, tuple) else "e" if isinstance(value, (set, frozenset)) else "l"
        return " ".join([f"{letter}{len(items)}", *items])
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return write(value.tolist(), inner)
    is_code = callable(value) or kind.__module__ in ("builtins", "itertools") and hasattr(value, "__next__")
    return text(kind.__name__ + " object", "x" if is_code else "o")


class Output(io.StringIO):
    """Keeps the start of what a call prints."""

    room = 0

    def write(self, printed: str) -> int:
        if self.tell() < self.room:
            super().write(printed[: self.room])
        return len(printed)

    def reconfigure(self, **_options: object) -> None:
        pass

    def take(self) -> str:
        printed = self.getvalue()
        self.seek(0)
        self.truncate()
        return text(printed)


class InstalledPackages:
    """Sets up the installed packages when an import needs them. That can take longer than all calls."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:  # noqa: ANN401
        sys.meta_path.remove(self)
        site.main()
        return next(filter(None, (finder.find_spec(name, path, target) for finder in sys.meta_path)), None)


def nodes(node: ast.AST, skipping: tuple[type, ...] = ()) -> Iterator[Any]:
    pending: list[Any] = [node]
    while pending:
        current = pending.pop()
        if isinstance(current, list):
            pending += current
        elif isinstance(current, ast.AST):
            yield current
            if current is node or not isinstance(current, skipping):
                pending += [getattr(current, field, None) for field in current._fields]


def global_names(code: CodeType) -> set[str]:
    inner = (global_names(it) for it in code.co_consts if isinstance(it, type(code)))
    return set(code.co_names).union(*inner)


class Statement:
    """A statement at the top level of a file."""

    known_procedures: set[str] | None = None

    def __init__(self, node: ast.stmt, path: str) -> None:
        self.node = node
        self.code: CodeType = compile(ast.Module([node], []), path, "exec", LAZY_ANNOTATIONS, True)
        self.uses = global_names(self.code)
        self.declared_global = {name for it in nodes(node) if isinstance(it, ast.Global) for name in it.names}
        own = [node] if isinstance(node, DEFINITIONS) else list(nodes(node, DEFINITIONS))
        definitions = [it for it in own if isinstance(it, DEFINITIONS)]
        self.defines = bool(definitions)
        self.functions = {it.name for it in definitions if hasattr(it, "name")}
        names = [it for it in own if isinstance(it, ast.Name)]
        self.variables = {it.id for it in names if isinstance(it.ctx, ast.Store)}
        # As in `fib.cache = {}`.
        owners = [it.value for it in own if isinstance(it, ast.Attribute) and isinstance(it.ctx, ast.Store)]
        self.variables |= {it.id for it in owners if isinstance(it, ast.Name)}
        call = node.value if isinstance(node, (ast.Expr, ast.Assign)) else None
        callee = call.func.id if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) else ""
        self.callee = callee if isinstance(node, ast.Expr) else ""
        # `mean = mean([1, 2])` tries the function, and would replace it.
        self.variables.discard(callee)

    def tree(self) -> ast.AST:
        return self.node

    def procedures(self) -> set[str]:
        """The functions in it that never return a value."""
        if self.known_procedures is None:
            self.known_procedures = set()
            for function in (it for it in nodes(self.tree()) if isinstance(it, ast.FunctionDef)):
                if not any(it.value for it in nodes(function, DEFINITIONS) if isinstance(it, ast.Return)):
                    self.known_procedures.add(function.name)
        return self.known_procedures


def parse(source: str | bytes, path: str) -> list[Statement]:
    tree: Any = compile(source, path, "exec", ast.PyCF_ONLY_AST, True)
    return [Statement(it, path) for it in tree.body]


def contents(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def needed_statements(statements: list[Statement], wanted: set[str]) -> list[Statement]:
    """Leaves out the student's own tests and dialogue, and keeps what sets up the functions."""
    variables = {name for it in statements for name in it.variables}
    variables.update(*(it.declared_global for it in statements))
    functions = {name: it for it in statements for name in it.functions}
    needed = {name for name in (*variables, *functions) if plain(name) in wanted}

    def reached(names: set[str]) -> set[str]:
        more = names.union(*(functions[name].uses for name in names if name in functions))
        return names if more == names else reached(more)

    def is_needed(it: Statement) -> bool:
        data = needed & variables - functions.keys()
        if it.callee in functions:
            is_test = plain(it.callee) in wanted or plain(it.callee).startswith(("main", "test"))
            return not is_test and bool(data & reached(it.uses))
        if it.functions or it.callee == "print" or "input" in it.uses or isinstance(it.node, ast.Assert):
            return bool(needed & (it.functions | it.variables))
        is_assignment = isinstance(it.node, ast.Assign) and isinstance(it.node.targets[0], ast.Name)
        return bool(needed & it.variables or data & it.uses and not is_assignment)

    kept: set[Statement] = set()
    while more := {it for it in statements if it not in kept and is_needed(it)}:
        kept |= more
        needed = needed.union(*(it.uses for it in more))
    return [it for it in statements if it in kept or it.defines or "setrecursionlimit" in it.uses]


class Program:
    """The student's files, which can be loaded again and again."""

    def __init__(self, wanted: set[str], files: dict[str, list[Statement]]) -> None:
        self.folder = os.path.commonpath([os.path.dirname(path) for path in files])
        self.files = {path: needed_statements(statements, wanted) for path, statements in files.items()}
        self.imported: dict[str, ModuleType] = {}
        self.modules: list[ModuleType] = []
        # What went wrong while loading, by the names that are therefore undefined.
        self.errors: dict[str, BaseException] = {}

    def load(self) -> None:
        for name in self.imported:
            sys.modules.pop(name, None)
        before = len(sys.modules)
        self.modules = []
        for number, (path, statements) in enumerate(self.files.items()):
            module = sys.modules[f"submission{number}"] = type(sys)(f"submission{number}")
            module.__file__ = path
            self.modules.append(module)
            for statement in statements:
                try:
                    exec(statement.code, vars(module))
                except (Exception, SystemExit) as error:
                    self.errors.update(dict.fromkeys(statement.uses | {"*"}, error))
        if len(sys.modules) != before:
            files = ((name, getattr(it, "__file__", None) or "") for name, it in list(sys.modules.items()))
            own = (name for name, file in files if file.startswith(self.folder) and file not in self.files)
            self.imported = {name: sys.modules[name] for name in own}
            self.modules += self.imported.values()

    def is_procedure(self, code: CodeType) -> bool:
        statements = self.files.get(code.co_filename, [])
        return any(code.co_name in it.procedures() for it in statements if it.functions)

    def find(self, name: str) -> Callable[..., object] | None:
        for module in self.modules:
            if function := member(module, name):
                return function
        # As in `class Solution`, whose methods stand for functions.
        for module in self.modules:
            for kind in list(vars(module).values()):
                if isinstance(kind, type) and kind.__module__ == module.__name__ and member(kind, name):
                    is_static = isinstance(vars(kind).get(name), (staticmethod, classmethod))
                    constructor = code_of(kind)
                    if is_static or not constructor or constructor.co_argcount == 1:
                        return member(kind if is_static else kind(), name)
        if name in self.errors:
            raise self.errors[name]
        return None


def member(owner: object, name: str) -> Callable[..., object] | None:
    exact = getattr(owner, name, None)
    if callable(exact):
        return exact  # type: ignore[no-any-return]
    similar = (getattr(owner, it) for it in dir(owner) if plain(it) == plain(name))
    return next((it for it in similar if callable(it)), None)


def code_of(function: Any) -> CodeType | None:  # noqa: ANN401
    function = getattr(function, "__init__", None) if isinstance(function, type) else function
    return getattr(getattr(function, "__wrapped__", function), "__code__", None)


def describe(error: BaseException, function: object, name: str, program: Program) -> tuple[str, str]:
    """The kind of result for a call that raised this, and the words for it."""
    trace = error.__traceback__
    if isinstance(error, TypeError) and function and trace and not trace.tb_next:
        code = code_of(function)
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()
        return "signature", text(f"{getattr(function, '__name__', name)}({', '.join(parameters)})")
    if isinstance(error, NameError):
        missing_library = program.errors.get("*") if isinstance(program.errors.get("*"), ImportError) else None
        error = program.errors.get((str(error).split("'") + [""])[1]) or missing_library or error
    if isinstance(error, (MemoryError, SystemExit, ImportError)):
        # viva explains these in the same way as in a dialogue.
        raise error
    frames = []
    trace = error.__traceback__
    while trace:
        frames.append(f"{text(trace.tb_frame.f_code.co_filename)} i{trace.tb_lineno or 0}")
        trace = trace.tb_next
    classes = [kind.__name__ for kind in type(error).__mro__[:-1]]
    return "raised", " ".join([write(classes), text(str(error)[:300]), *frames[:-30:-1]])


def run_sequence(line: str, program: Program, output: Output, report: Callable[[bytes], object]) -> None:
    words = iter(line.split())
    variables: dict[str, Any] = {}
    output.take()
    for _ in range(int(next(words))):
        name, variable, owner, count = next(words), next(words), next(words), next(words)
        arguments = [read(words, variables) for _ in range(int(count))]
        function = None
        try:
            function = program.find(name) if owner == "-1" else member(variables[owner], name)
            kind, rest = "missing", ""
            if function:
                value = variables[variable] = function(*arguments)
                code = code_of(function) if value is None else None
                if code and program.is_procedure(code):
                    kind, values = "finished", arguments
                else:
                    kind, values = "returned", [value if variable == "-1" else None, *arguments]
                rest = " ".join([write(it) for it in values])
        except BaseException as error:
            kind, rest = describe(error, function, name, program)
        report(f"{kind} {output.take()} {rest}".rstrip().encode() + b"\n")
        if kind in ("missing", "signature") or kind == "raised" and variable != "-1":
            break
    report(b"done\n")


def main() -> None:
    header, *sequences = sys.stdin.read().splitlines()
    results = os.open(".viva-results", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    wanted, paths = set(plain(sys.argv[1]).split(",")), sys.argv[2:]

    def report(line: bytes) -> None:
        os.write(results, line)

    sys.argv, sys.path[:1] = paths[:1], [os.path.dirname(path) for path in paths]
    getattr(sys, "set_int_max_str_digits", int)(0)
    sys.meta_path.append(InstalledPackages())
    site.setquit()
    program = Program(wanted, {path: parse(contents(path), path) for path in paths})
    report(b"started\n")
    output = sys.stdout = Output()
    output.room = int(header.split()[0])
    uses_copies, loading = False, 0.0
    for number, line in enumerate(sequences):
        if not uses_copies:
            start = time.process_time()
            program.load()
            # The first load includes the imports, and any single one may be slow by chance.
            loading += time.process_time() - start if number > 0 else 0
            uses_copies = loading > SLOW_LOAD * (number + 20)
        if not uses_copies:
            run_sequence(line, program, output, report)
        elif os.fork() == 0:
            run_sequence(line, program, output, report)
            os._exit(113)
        elif (status := os.waitstatus_to_exitcode(os.wait()[1])) != 113:
            if status < 0:
                os.kill(os.getpid(), -status)
            os._exit(status)
    os._exit(0)


if __name__ == "__main__":
    main()
