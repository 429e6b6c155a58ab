"""The commands that answer a designer's questions: compare, tune and audit."""

import click

COMMANDS: list[click.Command] = []
