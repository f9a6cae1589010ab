"""Writes the cell for %keep: the last task's code, after what it needs of earlier code.

The statements are read from the last to the first, with the set of names that are still needed.
Say the last task ran `sum(xs)`, and an earlier one `xs = load(); print(xs); xs.sort()`. Then
`xs.sort()` is taken, since it may change `xs`. So is `xs = load()`, which ends the need for `xs`
and adds one for `load`.
"""

from __future__ import annotations

import ast
import builtins
import re
import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from iagent_jobs import Json

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
UNCHANGING = (str, bytes, int, float, complex, tuple, frozenset, PurePath, type(None))
FAILED_AT = re.compile(r'File "<cell \d+>", line (\d+), in <module>')


@dataclass
class Statement:
    """`sets` get a new value for certain, and `changes` may get one or be altered."""

    source: str
    reads: set[str]
    sets: set[str]
    changes: set[str]


def as_cell(steps: list[Json]) -> Json:
    end = max(i for i, step in enumerate(steps) if _is_shown(step))
    statements = [_statements(step) for step in steps[: end + 1]]
    _follow_functions([each for step in statements for each in step])
    needed: set[str] = set()
    from_user: set[str] = set()
    pieces: list[tuple[bool, str]] = []
    for index in range(end, -1, -1):
        step = steps[index]
        for statement in reversed(statements[index]):
            wanted = needed & (statement.sets | statement.changes)
            if step.get("by_user"):
                from_user |= wanted - _imports(statement)
                needed -= wanted
                if not wanted & _imports(statement):
                    continue
            if wanted or _is_shown(step) or "*" in statement.sets:
                needed = (needed - statement.sets) | statement.reads
                if not _is_shown(step):
                    pieces.append((True, statement.source))
        if _is_shown(step):
            pieces.append((False, _shown(step, is_last=index == end)))
    code = _joined(pieces[::-1])
    header = "import iagent\n\n" if re.search(r"\biagent\.", code) else ""
    return {"code": header + code, "needs": sorted(from_user)}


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
    return [_read(each, code) for each in body]


def _parse(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except (SyntaxError, ValueError):
        return []


def _read(node: ast.stmt, code: str) -> Statement:
    has_decorators = getattr(node, "decorator_list", None)
    source = ast.unparse(node) if has_decorators else ast.get_source_segment(code, node) or ""
    bound = set(_bound(node))
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return Statement(source, set(), bound, set())
    reads = _free(node)
    changes = bound | set(_altered(node))
    is_certain = isinstance(node, (ast.Assign, *DEFINITIONS))
    return Statement(source, reads, bound if is_certain else set(), changes)


def _imports(statement: Statement) -> set[str]:
    return set() if statement.changes else statement.sets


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


def _altered(node: ast.stmt) -> Iterator[str]:
    """The names whose values it may alter: by a store into them, a method, or as an argument."""
    yield from _globals(node)
    for each in ast.walk(node):
        if isinstance(each, (ast.Attribute, ast.Subscript)) and not isinstance(each.ctx, ast.Load):
            yield _root(each)
        elif isinstance(each, ast.Call) and not hasattr(builtins, _root(each.func)):
            method = each.func.attr if isinstance(each.func, ast.Attribute) else ""
            # Any other call of a module's is not repeated, as it may be os.remove.
            if method == "seed" or ast.unparse(each.func).startswith("sys.path."):
                yield _root(each.func)
            # A call whose value is used, as in `n = df.count()`, is taken to change nothing.
            is_for_effect = method in ("pop", "fit", "fit_transform") or any(
                isinstance(parent, ast.Expr) and parent.value is each for parent in ast.walk(node)
            )
            if is_for_effect:
                names = [_root(value) for value in [each.func, *each.args]]
                yield from filter(_can_change, names)


def _root(node: ast.expr) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _can_change(name: str) -> bool:
    value = vars(sys.modules["__main__"]).get(name, [])
    return not (callable(value) or isinstance(value, (types.ModuleType, *UNCHANGING)))


def _follow_functions(statements: list[Statement]) -> None:
    """A statement that uses a function reads and changes what the function does."""
    functions: dict[str, Statement] = {}
    for statement in statements:
        pending, seen = list(statement.reads), set(statement.reads)
        while pending:
            if function := functions.get(pending.pop()):
                pending += function.reads - seen
                seen |= function.reads
                statement.changes |= function.changes - function.sets
        statement.reads = seen
        if re.match(r"(@|def |async def |class )|.*\blambda\b", statement.source):
            functions.update(dict.fromkeys(statement.sets, statement))
