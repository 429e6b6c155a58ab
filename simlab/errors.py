"""Errors that are the user's to fix, and the notices that go to standard error."""

import contextlib
import contextvars
import difflib
import functools
import html
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from simlab.spelling import in_python

_listener: contextvars.ContextVar[Callable[[str], None] | None] = contextvars.ContextVar("listener", default=None)


class SimlabError(Exception):
    """Bad input. The message names the cause and the fix; the command line prints it and exits with 2."""

    def _render_traceback_(self) -> list[str]:
        """Show the message alone in a notebook, as on the command line."""
        return [f"SimlabError: {in_python(str(self))}"]


@functools.lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which names are compared: `Great War`, `great-war` and `great_war` are one name."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def nearest(name: str, options: Iterable[str]) -> str | None:
    """The option that `name` is most likely a slip for."""
    folded = {fold(option): option for option in options}
    close = difflib.get_close_matches(fold(name), folded, n=1)
    close = close or [option for option in folded if len(name) > 2 and fold(name) in option]
    return folded[close[0]] if close else None


def unknown(kind: str, name: str, options: Iterable[str]) -> SimlabError:
    """The error for a name that is none of `options`."""
    options = list(options)
    guess = nearest(name, options)
    hint = f" Did you mean '{guess}'?" if guess else ""
    listed = ", ".join(options[:40]) + (", ..." if len(options) > 40 else "")
    choices = f" Choose from: {listed}." if options else " There are none to choose from."
    return SimlabError(f"Unknown {kind} '{name}'.{hint}{choices}")


def lookup(kind: str, name: str, options: Iterable[str]) -> str:
    """The option that `name` spells, whatever its letter case and spacing."""
    options = list(options)
    if name in options:
        return name
    for option in options:
        if fold(option) == fold(name):
            return option
    raise unknown(kind, name, options)


def notice(message: str) -> None:
    """Tell the user something that is no part of the result. A notebook would show standard error as a red box."""
    if listener := _listener.get():
        listener(message)
    elif in_notebook():
        message = in_python(message)
        markup = f'<div style="opacity: 0.7; white-space: pre-wrap">{html.escape(message)}</div>'
        sys.modules["IPython.display"].display({"text/plain": message, "text/html": markup}, raw=True)
    else:
        print(message, file=sys.stderr, flush=True)


@contextlib.contextmanager
def notices_to(listener: Callable[[str], None]) -> Iterator[None]:
    """Hand this thread's notices to `listener`, and show none."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def in_notebook() -> bool:
    """Whether this is a Jupyter kernel. IPython on a terminal is not."""
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    return hasattr(shell, "kernel")


def without_traceback(interrupt: KeyboardInterrupt) -> KeyboardInterrupt:
    """The same interrupt, which a notebook then shows as one line."""
    vars(interrupt)["_render_traceback_"] = lambda: ["Stopped."]
    return interrupt
