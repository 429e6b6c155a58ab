"""Reads a designer's log of playtests, from a workbook or a CSV file."""

from simlab.inputs.playtests.read import Log, Playtest, read_log

__all__ = ["Log", "Playtest", "read_log"]
