"""The options that mean the same in every command. Their values stay text: the Python functions check them."""

from collections.abc import Callable
from typing import Any

import click

from simlab.errors import SimlabError

Decorator = Callable[[Any], Any]


def _together(*options: Decorator) -> Decorator:
    def add(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    from simlab.inputs.values import read_pairs

    return read_pairs(given, option.opts[0])


def pairs(flag: str, name: str, metavar: str, help: str) -> Decorator:
    """An option that is given once for each NAME=VALUE, and arrives as a dict."""
    return click.option(flag, name, multiple=True, metavar=metavar, callback=_pairs, help=help)


def _once(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(set(given)) > 1:
        raise click.UsageError(f"{option.opts[-1]} is given twice, as {given[0]} and as {given[-1]}. Give it once.")
    return given[0] if given else None


def single(*flags: str, metavar: str, help: str) -> Decorator:
    """An option with one value. click would silently drop all but the last of several."""
    return click.option(*flags, multiple=True, metavar=metavar, callback=_once, help=help)


def games(help: str) -> Decorator:
    return single("-n", "--games", metavar="N", help=help)


game = click.argument("game")
cards = single("--cards", metavar="NAME|PATH", help="A card set, random:SEED, or your own workbook or CSV folder.")
variant = _together(
    pairs("--set", "settings", "NAME=VALUE", "Set a knob or a ruling. Give it once for each."),
    single("--policy", metavar="NAME|FILE.py", help="Who plays. A list such as skilled,casual mixes them by seat."),
    cards,
    single("--seed", metavar="S", help="The same seed gives the same games.  [default: 0]"),
)
vary = pairs("--vary", "vary", "NAME=VALUES", "A setting, policy or cards, over 1..10, 0..0.2:0.05 or a,b,c.")
precision = single("--precision", metavar="P", help="Play until the win rate is known to within P, such as 0.005.")
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    help="How to print the result.  [default: table]",
)
work = _together(
    single("--metric", metavar="NAME", help="The figure to go by, such as length.  [default: score, or else win_rate]"),
    single("--out", metavar="FOLDER", help="Save here. The same command goes on with an unfinished run."),
    click.option("--overwrite", is_flag=True, help="If the folder holds another run, replace that."),
    output_format,
    single("--threads", metavar="N", help="It never changes the result.  [default: one for each core]"),
    single("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, such as tcp://host:8786."),
)


def show(result: Any, output_format: str) -> None:
    text = {"table": lambda: f"{result}\n", "json": result.to_json, "csv": result.to_csv}[output_format]()
    try:
        click.echo(text, nl=False)
    except BrokenPipeError:
        raise  # click ends quietly, as a pipe into `head` should
    except OSError as error:
        raise SimlabError(f"Can't write the result: {error.strerror}. Send it somewhere else.") from None
