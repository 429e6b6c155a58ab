"""Reads TOML that people have typed."""

import re
import tomllib
from typing import Any

from simlab.errors import SimlabError


def parse_toml(text: str) -> dict[str, Any]:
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
