"""Phrases that the findings, the figures and the page share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from simlab.engine.settings import show
from simlab.runs.manifest import Manifest


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, thing: str = "game") -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def rate_name(manifest: Manifest) -> str:
    return "win rate" if manifest["game"]["cooperative"] else "first seat's win rate"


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
    values = values_of(manifest, variant)
    return ", ".join(f"{name}={show(values[name])}" for name in manifest["varied"])


def variant_facts(manifest: Manifest, variant: int) -> Manifest:
    """The entries that the manifest would have if it held this variant alone."""
    values, saved = values_of(manifest, variant), manifest["variants"][variant]
    standin = bool(saved["cards"] and saved["cards"]["standin"])
    return {"policy": values["policy"], "cards": values["cards"], "standin": standin, "varied": [], "variants": [saved]}


def shared_settings(manifest: Manifest) -> str:
    """The settings that were given, and not varied."""
    given = manifest["variants"][0]["given"]
    return ", ".join(f"{name}={show(value)}" for name, value in given.items() if name not in manifest["varied"])
