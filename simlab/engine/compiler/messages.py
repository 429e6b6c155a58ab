"""Turns numba's errors into a sentence and a line of the user's code."""

import contextlib
import dis
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from simlab.engine import dependencies
from simlab.engine.diagnose import line_of
from simlab.engine.origin import is_ours, is_users_file
from simlab.engine.records import Record, fields_of
from simlab.errors import SimlabError, nearest

_WHAT_COMPILES = (
    "Games and policies are compiled. They can use numbers, records, loops, lists, NumPy arrays and other plain "
    "functions. They can't use files, classes of their own, or global sets and dicts, nor change a global. "
    "For chance, they draw from a stream, such as turn.rng."
)


@contextlib.contextmanager
def compile_errors(label: str, functions: Sequence[Any], records: Iterable[type[Record]]) -> Iterator[None]:
    """Turn numba's account of what it can't compile into a few lines. `functions` are all that the kernel reaches."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except Exception as error:
        users = [function.__code__ for function in functions if not is_ours(function)]
        if not users:
            raise
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        reason, culprit = _reason(error, text, {name for record in records for name in _field_names(record)})
        # numba names no line for some faults, or that of the caller. The line that holds the culprit is surer.
        places = [
            (code.co_filename, step.positions.lineno)
            for code in users
            for step in dependencies.instructions(code)
            if step.positions
            and (step.opname.startswith(culprit) or (step.opcode in dis.hasname and step.argval == culprit))
        ]
        told = re.findall(r'File "([^"]+)", line (\d+)', text) + re.findall(r" at (\S.*) \((\d+)\)", text)
        places += [(file, int(line)) for file, line in told if int(line) and is_users_file(file)]
        places.append((users[0].co_filename, users[0].co_firstlineno))
        raise SimlabError(f"Can't compile {label}. {reason}{line_of(*places[0])}") from None


def _field_names(record: type[Record]) -> Iterator[str]:
    for name, field in fields_of(record).items():
        yield name
        yield from _field_names(field.record) if field.record else ()


def _reason(error: Exception, text: str, fields: set[str]) -> tuple[str, str]:
    """The sentence that a user can act on, and the name (or the kind of instruction) that is at fault, or `?`."""
    if isinstance(error, SimlabError):
        return text, "random" if "`random`" in text else "?"
    if ours := re.search(r"simlab: (.*)", text):
        return f"{ours[1]}.", "RETURN" if "must return" in text else "?"
    if isinstance(error, KeyError):
        guess = nearest(name := str(error.args[0]), fields - {name})
        hint = (
            f"Did you mean '{guess}'?" if guess and name not in fields else "`simlab describe GAME --view` lists them."
        )
        return f"That record has no field '{name}'. {hint}", "?" if name in fields else name
    if found := re.search(r"name '(\w+)' is not defined", text):
        return f"The name '{found[1]}' is not defined.", found[1]
    if found := re.search(r"Untyped global name '(\w+)'|Unknown attribute '(\w+)' of type Module", text):
        return f"Compiled code can't use '{found[1] or found[2]}'. {_WHAT_COMPILES}", found[1] or found[2]
    if "yield in a closure" in text:
        return "A generator expression can't be compiled. Put it in square brackets, or write a loop.", "YIELD"
    if re.search(r"Type of variable '\$.*unknown operation", text):
        return "numba can't compile the sign := here. Assign on a line of its own.", "COPY"
    if re.search(r"(getiter with parameters |>>> (contains|len|getitem))\(Record\(words", text):
        return "The legal moves are no list. Use kit.allows, kit.count_moves and kit.nth_move.", "?"
    lines = (line.strip() for line in text.splitlines())
    first = next((line for line in lines if line and not line.startswith("Failed in nopython")), "")
    if call := re.search(r">>> (.*)", text):
        first = f"This has no compiled form: {call[1]}"
    first = re.sub(r"Record\(.*;(?:True|False)\)", "record", first).partition(". Raised from")[0]
    return f"{first[:200].rstrip('.')}. {_WHAT_COMPILES}", "BEFORE_WITH" if "context manager" in text else "?"
