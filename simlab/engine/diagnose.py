"""Short messages for faults in a user's code."""

import contextlib
from collections.abc import Iterator


@contextlib.contextmanager
def compile_errors(label: str) -> Iterator[None]:
    yield
