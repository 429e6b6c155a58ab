"""Opens a saved result. It reads data alone: no game or policy file is run."""

import importlib
import io
import os
from pathlib import Path

import pandas as pd

from simlab.errors import SimlabError
from simlab.questions.common.result import Result
from simlab.storage import manifest as manifests
from simlab.storage.folder import checksum

_CLASSES = {
    "run": ("simlab.questions.sweep.result", "Runs"),
    "sweep": ("simlab.questions.sweep.result", "Runs"),
    "compare": ("simlab.questions.compare.ask", "Comparison"),
    "tune": ("simlab.questions.tune", "Tuning"),
    "audit": ("simlab.questions.audit", "Audit"),
}


def load(folder: str | os.PathLike[str]) -> Result:
    """The run, sweep, comparison, tuning or audit that was saved in `folder`."""
    if not isinstance(folder, str | os.PathLike):
        raise SimlabError(f"Give the path of a saved run, not {folder!r}.")
    folder = Path(folder).expanduser()
    if folder.name == manifests.NAME and folder.is_file():
        folder = folder.parent
    manifest = manifests.read_manifest(folder)
    if not manifest["complete"]:
        raise SimlabError(f"The run in {folder} is not finished. To go on: {manifests.repeat(manifest, folder)}")
    tables = {}
    for name, expected in manifest["tables"].items():
        path = folder / "tables" / f"{name}.parquet"
        content = path.read_bytes() if path.is_file() else b""
        if checksum(content) != expected:
            raise manifests.damaged(path, manifest, folder)
        tables[name] = pd.read_parquet(io.BytesIO(content))
    module, name = _CLASSES[manifest["kind"]]
    result: Result = getattr(importlib.import_module(module), name)(manifest, tables, folder)
    return result
