"""Writes the cell for %keep: the last task's code, after the earlier calls that it needs.

A call is needed if it shares a value with one that is: it made that value, or used it and so may
have changed it. A module is shared with the calls that set it up, as `random.seed(0)` does. What
wrote a file or ran a program is not repeated, unless it also made a value that is used.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from iagent import audit
from iagent.channel import Json

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)
FAILED_AT = re.compile(r'File "<cell \d+>", line (\d+), in <module>')
# The folder, the environment and the search path bear on all code.
ALWAYS_SHARED = ("os", "sys")


@dataclass(eq=False)
class Statement:
    """`effects` are the files that it wrote, and the programs that it ran."""

    node: ast.stmt
    source: str
    effects: set[str]


@dataclass(frozen=True)
class Value:
    name: str
    maker: Statement

    def module(self) -> str | None:
        node = self.maker.node
        if isinstance(node, ast.Import):
            return next(a.name for a in node.names if self.name in _bound(a)).partition(".")[0]
        return (node.module or "").partition(".")[0] if isinstance(node, ast.ImportFrom) else None


@dataclass(eq=False)
class Call:
    step: Json
    statements: list[Statement]
    reads: set[Value] = field(default_factory=set)
    makes: set[Value] = field(default_factory=set)
    sets_up: set[str | None] = field(default_factory=set)


def as_cell(steps: list[Json]) -> Json:
    end = max(i for i, step in enumerate(steps) if _is_shown(step))
    calls = [Call(step, _statements(step)) for step in steps[: end + 1]]
    _find_values(calls)
    needed = _needed(calls)
    used = {value for call in needed for value in call.reads}
    makers = {value.maker for value in used}
    pieces: list[tuple[bool, str]] = []
    repeated: set[str] = set()
    skipped: set[str] = set()
    for call in calls:
        if _is_shown(call.step):
            pieces.append((False, _shown(call.step, is_last=call is calls[-1])))
            continue
        for each in call.statements:
            if call in needed and each.effects and each not in makers:
                skipped |= each.effects
            elif call in needed or (isinstance(each.node, IMPORTS) and each in makers):
                pieces.append((True, each.source))
                repeated |= each.effects
    users = {value for call in calls if call.step.get("by_user") for value in call.makes}
    code = _joined(pieces)
    return {
        "code": ("import iagent\n\n" if re.search(r"\biagent\.", code) else "") + code,
        "needs": sorted({value.name for value in used & users if not value.module()}),
        "repeats": sorted(repeated),
        "skips": sorted(skipped - repeated),
    }


def _find_values(calls: list[Call]) -> None:
    current: dict[str, Value] = {}
    for call in calls:
        for statement in call.statements:
            node = statement.node
            names = _free(node)
            # Such a statement may leave a name as it was.
            if isinstance(node, (ast.If, ast.Try, ast.While)):
                names |= set(_bound(node))
            made = {name: Value(name, statement) for name in _bound(node)}
            reads = _looked_up(names, current)
            call.reads |= reads
            if not made and not statement.effects:
                call.sets_up |= {each.module() for each in reads if each.name in _changed(node)}
            call.makes |= set(made.values())
            current |= {statement.source if name == "*" else name: made[name] for name in made}


def _looked_up(names: set[str], current: dict[str, Value]) -> set[Value]:
    """A function looks its names up when it is called, so using one uses those too."""
    found: set[Value] = set()
    pending = list(names)
    while pending:
        name = pending.pop()
        value = current.get(name)
        if value is None and not hasattr(builtins, name):
            found |= {each for each in current.values() if each.name == "*"}
        if value and value not in found:
            found.add(value)
            for node in ast.walk(value.maker.node):
                if isinstance(node, (ast.Lambda, *DEFINITIONS)):
                    pending += _free(node) | set(_globals(node))
    return found


def _needed(calls: list[Call]) -> set[Call]:
    needed = {call for call in calls if _is_shown(call.step)}
    while True:
        values = {value for call in needed for value in call.reads | call.makes}
        modules = {value.module() for value in values}.union(ALWAYS_SHARED) - {None}
        data = {value for value in values if not value.module()}
        more = {
            call
            for call in calls
            if not call.step.get("by_user")
            and (data & (call.reads | call.makes) or modules & call.sets_up)
        }
        if more <= needed:
            return needed
        needed |= more


def _is_shown(step: Json) -> bool:
    return bool(step["last"] and not step.get("error"))


def _shown(step: Json, is_last: bool) -> str:
    """A call's value and figures were shown as it ended, which in a cell only the last ones are."""
    if "tool" in step:
        return f"iagent.tools[{step['tool']!r}](**{step['arguments']!r})" + ";" * is_last
    code: str = step["code"].replace("\r\n", "\n").strip()
    body = _parse(code)
    last = body[-1] if body else None
    if is_last:
        return code
    if isinstance(last, ast.Expr) and not code.endswith(";") and not _prints(last):
        lines = code.encode().splitlines(keepends=True)
        start = sum(map(len, lines[: last.lineno - 1])) + last.col_offset
        stop = sum(map(len, lines[: (last.end_lineno or 1) - 1])) + (last.end_col_offset or 0)
        before, value, after = (
            code.encode()[a:b].decode() for a, b in [(0, start), (start, stop), (stop, None)]
        )
        is_bare_tuple = isinstance(last.value, ast.Tuple)
        return f"{before}iagent.show({f'({value})' if is_bare_tuple else value}){after}"
    return code + "\niagent.show()" * bool(step["drew"])


def _prints(statement: ast.Expr) -> bool:
    call = statement.value
    return isinstance(call, ast.Call) and ast.unparse(call.func) in ("print", "plt.show")


def _joined(pieces: list[tuple[bool, str]]) -> str:
    """What is only needed runs with its output hidden, since the last task did not show it."""
    text, was_needed = "", False
    for only_needed, code in pieces:
        if only_needed and not was_needed:
            text += "\n\nwith iagent.quiet():  # Earlier code that is needed"
        text += "\n" + _indented(code) if only_needed else "\n\n" + code
        was_needed = only_needed
    return text.strip()


def _indented(code: str) -> str:
    in_text = {
        number
        for statement in _parse(code)
        for node in ast.walk(statement)
        if isinstance(node, (ast.Constant, ast.JoinedStr))
        for number in range(node.lineno + 1, (node.end_lineno or 0) + 1)
    }
    lines = enumerate(code.split("\n"), 1)
    return "\n".join(line if n in in_text or not line else "    " + line for n, line in lines)


def _statements(step: Json) -> list[Statement]:
    """Those that ran. A call that failed got as far as its traceback says."""
    code = step.get("code", "")
    if step.get("by_user"):
        code = re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", code)
    body = _parse(code)
    if step.get("error"):
        lines = FAILED_AT.findall(step["error"])
        body = [each for each in body if lines and (each.end_lineno or 0) < int(lines[-1])]
    effects = audit.effects_of(code)
    return [
        Statement(
            node,
            ast.unparse(node)
            if getattr(node, "decorator_list", None)
            else ast.get_source_segment(code, node) or "",
            {name for line, name in effects if node.lineno <= line <= (node.end_lineno or 0)},
        )
        for node in body
    ]


def _parse(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except (SyntaxError, ValueError):
        return []


def _bound(node: ast.AST) -> Iterator[str]:
    """The names that a statement gives values, in its own scope."""
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, DEFINITIONS):
        yield node.name
    elif not isinstance(node, (ast.Lambda, *COMPREHENSIONS)):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)


def _free(node: ast.AST) -> set[str]:
    """The names that it reads from outside its own functions and comprehensions."""
    if isinstance(node, ast.Name):
        return {node.id} if not isinstance(node.ctx, ast.Store) else set()
    names = {name for child in ast.iter_child_nodes(node) for name in _free(child)}
    if isinstance(node, ast.AugAssign):
        names |= set(_bound(node.target))
    elif isinstance(node, (ast.For, ast.AsyncFor)):
        names = (names - set(_bound(node.target))) | _free(node.iter)
    elif isinstance(node, (ast.With, ast.AsyncWith)):
        names -= {name for item in node.items for name in _bound(item)}
    elif isinstance(node, COMPREHENSIONS):
        own = {name for each in node.generators for name in _bound(each.target)}
        names = (names - own) | _free(node.generators[0].iter)
    elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        own = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        own |= {name for child in ast.iter_child_nodes(node) for name in _bound(child)}
        names = (names - (own - set(_globals(node)))) | _free(node.args)
    return names


def _globals(node: ast.AST) -> Iterator[str]:
    return (name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names)


def _changed(node: ast.stmt) -> Iterator[str]:
    """The name that a statement with no value begins with, as in `plt.rcParams["x"] = 1`."""
    for each in ast.walk(node):
        start: ast.AST = each.targets[0] if isinstance(each, ast.Assign) else each
        if isinstance(each, ast.Expr) and isinstance(each.value, ast.Call):
            start = each.value.func
        elif start is each:
            continue
        while isinstance(start, (ast.Attribute, ast.Subscript)):
            start = start.value
        if isinstance(start, ast.Name):
            yield start.id
