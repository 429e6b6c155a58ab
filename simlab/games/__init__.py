"""The built-in games. This is the only part of simlab that names one."""

import importlib

from simlab.kit import Game

NAMES = ("timestream", "heist")


def built_in(name: str) -> Game:
    game: Game = importlib.import_module(f"{__name__}.{name}").GAME
    return game


def is_built_in(game: Game) -> bool:
    return game.name in NAMES and game is built_in(game.name)
