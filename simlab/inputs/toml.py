"""Reads TOML that people have typed."""

import itertools
import re
import tomllib
from typing import Any

from simlab.errors import SimlabError

MOST_DEPTH = 16
MOST_WORD = 1000
MOST_PARTS = 300_000
_TEXT_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?|#[^\n]*",
    re.DOTALL,
)
_ODD_SPACE = re.compile(rf"({_TEXT_OR_COMMENT.pattern})|[\xa0\u2000-\u200b\u202f\u3000]", re.DOTALL)
"""Outside quotes: the spaces of text that was copied from a page, which nobody can see."""


def _refuse_extremes(text: str) -> None:
    """`tomllib` takes time and memory that grow with the square of a key's length, and has no limits of its own."""
    bare = _TEXT_OR_COMMENT.sub("x", text)
    if sum(map(bare.count, ".=[{")) > MOST_PARTS:
        raise SimlabError(f"it has over {MOST_PARTS:,} keys, tables and lists, the limit. Split it into several files.")
    if re.search(rf"(?:\.[\w \t-]++){{{MOST_DEPTH}}}", bare):
        raise SimlabError(f"it has a key of over {MOST_DEPTH} parts, the limit. Write each line as name = value.")
    depths = itertools.accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    if max(depths, default=0) > MOST_DEPTH:
        raise SimlabError(f"it nests lists or tables over {MOST_DEPTH} deep, the limit. Close each bracket.")
    if re.search(rf"\b\w{{{MOST_WORD + 1}}}", bare):
        raise SimlabError(f"it has a name or a number of over {MOST_WORD:,} characters, the limit. Shorten it.")


def parse_toml(text: str) -> dict[str, Any]:
    text = _ODD_SPACE.sub(lambda found: found[1] or " ", text)
    _refuse_extremes(text)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip()[:200] if place else ""
        fix = 'Write each line as name = value, with straight quotes around text and ranges: distance = "6..8".'
        if "\\" in line:
            fix = "Write paths with / in place of \\."
        quote = f"\n    {line}" if line else ""
        raise SimlabError(f"this is not valid TOML: {error}. {fix}{quote}") from None
