"""Phrases that the findings, the figures and the page share."""

from __future__ import annotations

from typing import Any, Protocol

import pandas as pd

from simlab.storage.manifest import Manifest
from simlab.text import words

STANDIN_NOTE = "Stand-in cards are in play. They are made up for simlab, so the printed game may play otherwise."


class Answer(Protocol):
    """All that a figure is drawn from: what was asked, and the frames of the answer."""

    manifest: Manifest
    tables: dict[str, pd.DataFrame]

    @property
    def summary(self) -> pd.DataFrame: ...


def rate_name(manifest: Manifest) -> str:
    return words.win_rate_words(manifest["game"]["cooperative"]).removeprefix("the ")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def ending_name(outcome: str, cause: str) -> str:
    word = {"win": "won", "loss": "lost", "draw": "drawn", "timeout": "timed out"}[outcome]
    return f"{word}: {cause}" if cause else word


def values_of(manifest: Manifest, variant: int) -> dict[str, Any]:
    """Every setting of a variant, with its policy and cards."""
    saved = manifest["variants"][variant]
    labels = {"policy": saved["policy"], "cards": saved["cards"]["label"] if saved["cards"] else "none"}
    return dict(manifest["settings"] | saved["changes"] | labels)


def variant_name(manifest: Manifest, variant: int) -> str:
    """What sets it apart from the others."""
    return words.settings_text(values_of(manifest, variant), manifest["varied"])


def variant_facts(manifest: Manifest, variant: int) -> dict[str, Any]:
    """The entries that the manifest would have if it held this variant alone."""
    values, saved = values_of(manifest, variant), manifest["variants"][variant]
    standin = bool(saved["cards"] and saved["cards"]["standin"])
    return {"policy": values["policy"], "cards": values["cards"], "standin": standin, "varied": [], "variants": [saved]}


def shared_settings(manifest: Manifest) -> str:
    """The settings that were given, and not varied."""
    given = manifest["variants"][0]["given"]
    return words.settings_text(given, (name for name in given if name not in manifest["varied"]))
