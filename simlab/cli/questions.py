"""The commands that answer a designer's questions."""

from typing import Any

import click

import simlab
from simlab.cli import options


@click.command()
@options.game
@options.pairs("--a", "a", "NAME=VALUE", "A setting, policy, cards or game of the first variant. Once for each.")
@options.pairs("--b", "b", "NAME=VALUE", "The same, for the second variant.")
@options.games("Games for each variant; with --precision, the cap.  [default: 10000; cap 1e7]")
@options.variant
@options.single("--precision", metavar="P", help="Play until the difference is known to within P.")
@options.work
def compare(output_format: str, **asked: Any) -> None:
    """Did my change help? Play two variants on the same deals.

    \b
    simlab compare GAME --b NAME=VALUE
    simlab compare GAME --b game=variant.py
    simlab compare GAME --a policy=casual --b policy=skilled --precision 0.005
    """
    options.show(simlab.compare(**asked), output_format)


@click.command()
@options.game
@click.option(
    "--target",
    multiple=True,
    metavar="METRIC=VALUE",
    help='Such as win_rate=60%, length=min or "win_rate<=80% for skilled". Give it once for each.',
)
@options.single("--levels", metavar="NAME=VALUE,...", help="A table of difficulties, such as easy=75%,hard=35%.")
@options.vary
@options.pairs("--for-each", "for_each", "NAME=VALUES", "Give an answer for each of these values.")
@options.single(
    "--tolerance", metavar="T", help="How near is on target: 1% is a point of a rate.  [default: 1%; for levels, 2%]"
)
@click.option(
    "--other-knobs/--no-other-knobs",
    default=None,
    help="Try the other knobs where the varied ones can't reach.  [default: only for levels]",
)
@options.games("Games for each finalist; with --precision, the cap.")
@options.variant
@options.single("--precision", metavar="P", help="Know each finalist to within P.  [default: 0.005; for levels, 0.01]")
@options.work
def tune(output_format: str, **asked: Any) -> None:
    """Which settings come nearest to a target?

    \b
    simlab tune GAME --target win_rate=60% --vary NAME=1..20
    simlab tune GAME --target "win_rate=40% for casual" --target "win_rate<=80% for skilled" --vary NAME=1..20
    simlab tune GAME --levels easy=75%,normal=55%,hard=35% --vary NAME=1..20 --for-each players=1..4
    """
    options.show(simlab.tune(**asked), output_format)


@click.command()
@options.game
@options.single("--only", metavar="PART,...", help="Just these of: rulings, knobs, switches, cards, skill.")
@options.games("Games for each change; with --precision, the cap.  [default: until its verdict is settled]")
@options.variant
@options.single("--precision", metavar="P", help="Play until each change's effect is known to within P.")
@options.single("--card-sets", metavar="N", help="Generated sets on which to check the findings.  [default: 16]")
@options.work
def audit(output_format: str, **asked: Any) -> None:
    """What matters? Rank rulings, knobs, cards and skill.

    \b
    simlab audit GAME --out FOLDER
    simlab audit GAME --only cards
    """
    options.show(simlab.audit(**asked), output_format)


@click.command()
@options.game
@options.games("Games to play, of which some are examined; with --precision, the cap.  [default: 40000]")
@options.variant
@options.precision
@options.work
def explain(output_format: str, **asked: Any) -> None:
    """Why are games won and lost? Find turning points and traps.

    It follows the win chance through many games, and says when they are settled, by which cards, rolls and choices,
    how much is luck, and what each seat does.

    \b
    simlab explain GAME --out FOLDER
    """
    options.show(simlab.explain(**asked), output_format)


@click.command()
@options.game
@click.argument("policies", nargs=-1, metavar="POLICY POLICY...")
@options.games("Deals, each played in every seating; with --precision, the cap.  [default: 10000; cap 1e7]")
@options.variant
@options.single("--precision", metavar="P", help="Play until each policy's figure is known to within P.")
@options.work
def match(output_format: str, game: str, policies: tuple[str, ...], **asked: Any) -> None:
    """Which bot is better? Play them against each other.

    The seats are rotated over the same deals, and the seats' own advantage is given apart.

    \b
    simlab match GAME search random mine.py
    """
    options.show(simlab.match(game, *policies, **asked), output_format)


@click.command()
@options.game
@click.argument("log", required=False, metavar="[LOG]")
@options.pairs("--group", "group", "NAME=RATE", "A group with no log: 50% counts as 30 games, and 7/10 as 10.")
@options.pairs(
    "--column", "column", "TITLE=ROLE", "What a column of the log holds: result, length, a setting, ignore..."
)
@options.games("Games to simulate for each group.  [default: up to 200000]")
@options.variant
@options.single("--precision", metavar="P", help="Simulate enough to know each model's win rate to about P.")
@options.work
def fit(output_format: str, **asked: Any) -> None:
    """How do my playtesters play? Model each group in a log.

    LOG is a workbook or a CSV file with a row for each game. Each group is then a policy for any other command.

    \b
    simlab fit GAME playtests.xlsx --out FOLDER
    simlab fit GAME --group first-timers=50% --out FOLDER
    simlab run GAME --policy FOLDER/groups.toml:first-timers
    """
    options.show(simlab.fit(**asked), output_format)


COMMANDS: list[click.Command] = [compare, tune, audit, explain, match, fit]
