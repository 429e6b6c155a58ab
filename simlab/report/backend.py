"""Imports Matplotlib whatever `MPLBACKEND` says. simlab draws to bytes, and needs no backend."""

import contextlib
import os
import sys


def import_matplotlib() -> None:
    """Call this before importing a module that draws.

    Matplotlib refuses to load if it doesn't know the backend, and a notebook hands its own to every program it starts.
    """
    if "matplotlib" in sys.modules or not (backend := os.environ.pop("MPLBACKEND", "")):
        return
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with contextlib.suppress(ValueError):
        matplotlib.rcParams["backend"] = backend
