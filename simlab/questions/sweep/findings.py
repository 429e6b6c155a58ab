"""A run or a sweep in sentences. A difference is claimed only where the games show it at 95%."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special

from simlab.report.grid import Axis, Grid, Layout, closest_contest
from simlab.report.wording import Answer, rate_name, sentence, variant_name
from simlab.text.words import counted, decimals_for, listed, percent, percent_range

_MOST_SENTENCES_OF_A_KIND = 6


def findings(result: Answer) -> list[str]:
    layout = Layout(result.summary, result.manifest["varied"])
    return list(_of_sweep(result, layout) if layout.axes else _of_run(result))


def bounds_together(hits: Any, games: Any) -> np.ndarray:
    """Rates, with bounds that all hold at once 95% of the time: Clopper and Pearson's, with Bonferroni's correction.

    Whatever is picked from them afterwards (the best, an average, a crossing) is then covered too, and it doesn't
    matter that the rates come from the same deals.
    """
    hits, games = np.broadcast_arrays(np.asarray(hits, float), np.asarray(games, float))
    tail = 0.025 / hits.size
    low, high = (
        np.where(k > 0, special.betaincinv(np.maximum(k, 1), games - k + 1, tail), 0) for k in (hits, games - hits)
    )
    return np.array([hits / games, low, 1 - high])


def _rate(value: float, low: float, high: float, label: str = "") -> str:
    decimals = decimals_for((high - low) / 2)
    return f"{percent(value, decimals)} ({label}{percent_range(low, high, decimals)})"


def _of_run(result: Answer) -> Iterator[str]:
    manifest, row = result.manifest, result.summary.iloc[0]
    who = "the team" if manifest["game"]["cooperative"] else "the first seat"
    rate = _rate(row["win_rate"], row["win_lo"], row["win_hi"], "95% interval ")
    yield f"In {counted(int(row['games']), 'game')} with the policy {manifest['policy']}, {who} won {rate}."
    yield from _seats(result)
    yield from map(sentence, _losses(result, 0))
    yield from _timeouts(result)
    for draws in result.tables["endings"].query("outcome == 'draw'").itertuples():
        yield f"Draws{f' by {draws.cause!s}' if draws.cause else ''} were {_share(draws)} of the games."
    unit = manifest["game"]["length_unit"]
    if row["games"] == 1:
        yield f"Its length in {unit} was {row['median_length']}. One game says next to nothing about the rest."
    else:
        usual = " to ".join(f"{length:,}" for length in dict.fromkeys([row["p10_length"], row["p90_length"]]))
        mean = f"{row['mean_length']:,.2f} {unit} ({row['length_lo']:,.2f} to {row['length_hi']:,.2f})"
        yield f"A game lasted {mean} on average, and at least four games in five took {usual}."
    yield from _measures(result)


def _share(ending: Any) -> str:
    return _rate(ending.rate, ending.lo, ending.hi)


def _seats(result: Answer) -> Iterator[str]:
    seats = result.tables["seats"]
    if result.manifest["game"]["cooperative"] or len(seats) < 2:
        return
    value, low, high = bounds_together(seats["wins"], result.summary["games"].iloc[0])
    best = int(value.argmax())
    behind = [f"seat {seat + 1}" for seat in np.flatnonzero(high < low[best])]
    if behind:
        gap = f"{percent(value[best])} against {listed([percent(rate) for rate in value[high < low[best]]])}"
        yield f"Seat {best + 1} wins more often than {listed(behind)} ({gap}), by more than luck explains."
    else:
        yield "These games show no clear advantage for any seat."


def _losses(result: Answer, variant: int) -> Iterator[str]:
    losses = result.tables["endings"].query(f"variant == {variant} and outcome == 'loss'")
    ways: list[Any] = list(losses.sort_values("games", ascending=False, kind="stable").itertuples())
    if not any(way.cause for way in ways):
        return
    first, *others = (f"{way.cause or 'no stated cause'}, in {_share(way)} of the games" for way in ways)
    meaning = f" {result.manifest['game']['causes'].get(ways[0].cause, '')}".rstrip()
    if not others:
        yield f"the only cause of loss seen was {first}.{meaning}"
    elif _clearly_more(*losses["games"].nlargest(2)):
        yield f"the commonest cause of loss is {first}.{meaning} Next came {others[0]}."
    else:
        yield f"two causes of loss are too close to rank: {first}, and {others[0]}."


def _clearly_more(most: int, next_most: int) -> bool:
    """A sign test between the two largest counts. It is two-sided, which allows for having picked the largest."""
    return bool(2 * special.betainc(most, next_most + 1, 0.5) < 0.05)


def _measures(result: Answer) -> Iterator[str]:
    measures = result.tables["measures"].set_index("measure")
    if "solvable" in measures.index:
        mean, low, high = measures.loc[["solvable"], ["mean", "lo", "hi"]].to_numpy()[0]
        yield f"Deals that no play could win made up {_rate(1 - mean, 1 - high, 1 - low)}."
    idle = measures.index[measures.index.str.startswith("used_") & (measures["mean"] == 0)]
    if len(idle) and result.summary["games"].iloc[0] > 1:
        names = listed([name.removeprefix("used_") for name in idle], 12)
        yield f"In these games the bots never chose: {names}. That may say more of the bots than of the game."


def _timeouts(result: Answer) -> Iterator[str]:
    summary = result.summary
    if timeouts := int(summary["timeouts"].sum()):
        cells = bounds_together(summary["timeouts"], summary["games"])
        worst, where = int(cells[0].argmax()), ""
        if len(summary) > 1:
            where = f" at {variant_name(result.manifest, worst)}, the most of any"
        yield f"{counted(timeouts, 'game')} timed out: {_rate(*cells[:, worst])}{where}. A timeout counts as not won."


def _of_sweep(result: Answer, layout: Layout) -> Iterator[str]:
    summary, manifest = result.summary, result.manifest
    cells = bounds_together(summary["wins"], summary["games"])
    grid, name = layout.grid(*cells), rate_name(manifest)
    differ = cells[1].max() > cells[2].min()
    yield _extremes(result, cells, differ)
    if differ:
        yield from _effects(grid, name)
        yield from _crossings(grid.over(*layout.by_rank()), name)
        yield from _rivals(cells)
    yield from _timeouts(result)
    row = closest_contest(summary)
    yield from (f"In the closest contest ({variant_name(manifest, row)}), {text}" for text in _losses(result, row))
    lengths, unit = summary["mean_length"].to_numpy(), manifest["game"]["length_unit"]
    if round(lengths.min(), 1) < round(lengths.max(), 1):
        ends = (
            f"{lengths[row]:,.1f} {unit} ({variant_name(manifest, row)})"
            for row in (int(lengths.argmin()), int(lengths.argmax()))
        )
        yield f"The mean length of these games ran from {' to '.join(ends)}."
    yield (
        f"The win rates' intervals in these sentences are wider than the table's, so that all {len(summary):,} "
        "hold together at 95%."
    )


def _extremes(result: Answer, cells: np.ndarray, differ: bool) -> str:
    value, name = cells[0], rate_name(result.manifest)
    count = counted(len(value), "configuration")
    if value.min() == value.max():
        return f"The {name} came out at {_rate(value[0], cells[1].min(), cells[2].max())} in all {count}."
    low, high = (
        f"{_rate(*cells[:, n])} at {variant_name(result.manifest, n)}" for n in (value.argmin(), value.argmax())
    )
    doubt = " These games are too few to show that any two differ. More games, or `simlab compare`, may."
    return f"Over {count}, the {name} ran from {low} to {high}." + ("" if differ else doubt)


def _effects(grid: Grid, name: str) -> Iterator[str]:
    strongest = sorted(range(len(grid.axes)), key=lambda axis: -grid.swing(axis))
    effects = {grid.axes[axis].name: _effect(grid, axis, name) for axis in strongest}
    if len(grid.axes) > 1 or grid.axes[0].numeric:
        yield from [effect for effect in effects.values() if effect][:_MOST_SENTENCES_OF_A_KIND]
    if unclear := [setting for setting, effect in effects.items() if not effect]:
        yield f"These games neither show nor rule out an effect of {listed(unclear)}. `simlab compare` is sharper."


def _effect(grid: Grid, number: int, name: str) -> str:
    """On average, or else where it is clearest. Nothing if it is clear nowhere."""
    axis, others = grid.axes[number], [n for n in range(len(grid.axes)) if n != number]
    if not np.ptp(grid.cells[0], axis=number).any():
        return f"The {name} came out the same at every value of {axis.name}."
    if trend := _trend(axis, grid.over(number).cells):
        return f"{'Averaged over the other settings, the' if others else 'The'} {name} {trend}."
    cells = grid.over(number, *others).cells
    gaps = cells[1].max(0) - cells[2].min(0)
    place = np.unravel_index(gaps.argmax(), gaps.shape)
    where = ", ".join(grid.axes[other].label(int(value)) for other, value in zip(others, place, strict=True))
    return f"With {where}, the {name} {_trend(axis, cells[:, :, *place])}." if gaps.max() > 0 else ""


def _trend(axis: Axis, cells: np.ndarray) -> str:
    value, low, high = cells
    top, bottom = int(low.argmax()), int(high.argmin())

    def at(place: int) -> str:
        return f"{_rate(*cells[:, place])} at {axis.label(place)}"

    if low[top] <= high[bottom]:
        return ""
    if axis.numeric and low[top] > max(high[0], high[-1]):
        return f"rises and falls again with {axis.name}: {at(0)}, {at(top)}, and {at(-1)}"
    if axis.numeric and high[bottom] < min(low[0], low[-1]):
        return f"falls and rises again with {axis.name}: {at(0)}, {at(bottom)}, and {at(-1)}"
    if axis.numeric and (low[-1] > high[0] or low[0] > high[-1]):
        return f"{'rises' if value[-1] > value[0] else 'falls'} from {at(0)} to {at(-1)}"
    return f"depends on {axis.name}: {at(top)}, against {at(bottom)}"


def _crossings(grid: Grid, name: str) -> Iterator[str]:
    """Where each curve passes a half."""
    along, *others = grid.axes
    if not along.numeric or len(others) > 1 or any(len(axis) > _MOST_SENTENCES_OF_A_KIND for axis in others):
        return
    curves = {f" for {others[0].label(n)}": grid.at(n) for n in range(len(others[0]))} if others else {"": grid}
    places = {which: _crossing(along, curve.cells) for which, curve in curves.items()}
    if others and len(set(places.values())) == 1:
        places = {f" for every value of {others[0].name}": places.popitem()[1]}
    if found := [place + which for which, place in places.items() if place]:
        yield f"The {name} passes 50% {'; '.join(found)}."


def _crossing(along: Axis, cells: np.ndarray) -> str:
    """Nothing, unless the curve is clearly on one side up to some value and clearly on the other from a later one."""
    sides = (cells[1] > 0.5).astype(int) - (cells[2] < 0.5)
    clear = np.flatnonzero(sides)
    turns = np.flatnonzero(np.diff(sides[clear]))
    if len(turns) != 1:
        return ""
    return f"between {along.label(clear[turns[0]])} and {along.labels[clear[turns[0] + 1]]}"


def _rivals(cells: np.ndarray) -> Iterator[str]:
    value, low, high = cells
    if rivals := int((high >= low[value.argmax()]).sum()) - 1:
        yield (
            f"These games can't tell the highest from {counted(rivals, 'other configuration')}, and the best of "
            "several is flattered by luck. Before relying on it, run it again with another seed."
        )
