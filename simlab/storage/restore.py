"""Makes a saved variant again, to replay its games. Only here does a run folder lead to code being run."""

import dataclasses
from pathlib import Path

from simlab.cards.load import load_cards
from simlab.engine.game import Game, Policy
from simlab.engine.program import Program
from simlab.engine.variant import Variant
from simlab.errors import SimlabError, notice
from simlab.inputs import userfiles
from simlab.inputs.configure import Setup, find_game
from simlab.storage.folder import cards_folder
from simlab.storage.manifest import Manifest, describe_variant
from simlab.storage.schema import GameEntry, PolicyEntry

_IN_A_SESSION = "was defined in a notebook or a script and not in a file of its own, so a saved run can't replay it"


def restore(folder: Path, manifest: Manifest, number: int, program: Program | None) -> tuple[Variant, Program]:
    saved = manifest["variants"][number]
    program = program or Program(_game(manifest["game"]))
    game, cards = program.game, None
    if game.cards and saved["cards"]:
        cards = load_cards(game.cards, cards_folder(folder, manifest, saved["cards"]["digest"]))
        cards = dataclasses.replace(cards, name=saved["cards"]["name"])
    variant = Setup(game, saved["given"], [_policy(entry, game.ladder) for entry in saved["policies"]], cards).variant()
    now = describe_variant(variant, variant, program)
    if (now["code"], now["rules"]) != (saved["code"], saved["rules"]):
        raise SimlabError(
            f"The rules, the policy or the copy of the cards has changed since {folder} was saved, so its games can't "
            "be replayed. Its figures stand. For replays, run it again into a new folder."
        )
    return variant, program


def _game(saved: GameEntry) -> Game:
    if saved["built_in"]:
        return find_game(saved["name"])
    if not saved["path"]:
        raise SimlabError(f"The game {saved['name']} {_IN_A_SESSION}.")
    notice(f"Loading {saved['path']} to replay its games.")
    return dataclasses.replace(userfiles.load_game(saved["path"]), file=saved["file"])


def _policy(saved: PolicyEntry, ladder: dict[str, Policy]) -> Policy:
    if not saved["path"]:
        if saved["name"] not in ladder:
            raise SimlabError(f"The policy {saved['name']} {_IN_A_SESSION}.")
        return ladder[saved["name"]]
    notice(f"Loading {saved['path']} to replay its games.")
    function = userfiles.function_named(saved["name"])
    policy = userfiles.load_policy(f"{saved['path']}:{function}" if function else saved["path"])
    return dataclasses.replace(policy, name=saved["name"])
