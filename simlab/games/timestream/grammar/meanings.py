"""Says back what a text was taken to mean, in words that leave no doubt of how its parts bind."""

from collections.abc import Sequence

from simlab.games.timestream.grammar.tree import (
    NOTHING,
    Check,
    Choice,
    Group,
    If,
    Node,
    Players,
    Powers,
    Rule,
    Series,
    Step,
    Test,
    Usable,
    is_bar,
    price,
)
from simlab.games.timestream.instructions import Condition, Once, Who
from simlab.games.timestream.state import ERA_TITLES, ERAS, NONE, Bar, Effect, Number

_DEEDS = {
    Bar.TRAVEL: "Travel",
    Bar.EXCHANGE: "exchange cards",
    Bar.ROTATE: "rotate a Mode",
    Bar.TESTS: "pass Tests",
    Bar.HISTORY: "Experience History",
    Bar.DRIFT: "be moved by time",
}
_STEPS: dict[int, str] = {
    Effect.DAMAGE: "take {n} damage",
    Effect.HEAL: "be healed",
    Effect.DRAW: "draw {n} Resource{s}",
    Effect.DISCARD: "discard {n} card{s}",
    Effect.FORWARD: "move {n} place{s} forward",
    Effect.BACK: "move {n} place{s} back",
    Effect.PEEK: "see the reds of {n} unseen tile{s} of this era",
    Effect.HARM: "take {n} health from the Time Machine",
    Effect.MEND: "give the Time Machine {n} health",
    Effect.PARADOX: "draw {n} Paradox{es}",
    Effect.FLIP: "flip the Portrait{times}",
    Effect.LOST: "be Lost in Time{times}",
    Effect.DISCARD_ALL: "discard the whole hand",
    **{Effect.DRAW_FROM + era: f"draw {{n}} {ERA_TITLES[era]} Resource{{s}}" for era in range(ERAS)},
    Effect.DRAW_ANY: "draw {n} Resource{s} from any era",
    Effect.TO_MACHINE: "go to the Time Machine",
    Effect.ALTER: "alter this tile",
    Effect.RESTORE: "undo all that was done to this tile",
    Effect.SKIP: "skip {n} turn{s}",
    Effect.EXTRA_ACTION: "take {n} more action{s}",
    Effect.EXTRA_EVENT: "draw {n} more Event{s}",
    Effect.MACHINE_FORWARD: "move the Time Machine {n} place{s} forward",
    Effect.MACHINE_BACK: "move the Time Machine {n} place{s} back",
    Effect.REMOVE_PARADOX: "put {n} drawn Paradox{es} back in the stack",
    Effect.REMOVE_ACTIVE: "put the active Paradox back in the stack",
    Effect.REMOVE_ALL: "put every drawn Paradox back in the stack",
}
_CHECKS = {
    Condition.INJURED: ("injured", "healthy"),
    Condition.CARDS: ("holding {n} or more cards", "holding {fewer} cards"),
    Condition.HAND_FULL: ("holding a full hand", "holding less than a full hand"),
    Condition.ASSET: ("showing {asset}", "not showing {asset}"),
    Condition.AT_MACHINE: ("at the Time Machine", "not at the Time Machine"),
    Condition.ALONE: ("alone", "not alone"),
    Condition.ON_TILE: ("on a tile", "not on a tile"),
    Condition.TILE_ALTERED: ("on an altered tile", "not on an altered tile"),
    Condition.IN_ERA: ("in the {era} era", "not in the {era} era"),
    Condition.HEALTH: ("the Time Machine has {n} or more health", "the Time Machine has {less} health"),
    Condition.PARADOX_ACTIVE: ("a Paradox is active", "no Paradox is active"),
    Condition.PARADOXES: ("{n} or more Paradoxes are drawn", "{fewer} Paradoxes are drawn"),
}
_WHERE = {Who.THIS_ERA: "in this era", Who.HERE: "at this place", Who.AT_MACHINE: "at the Time Machine"}


def deed(bar: int) -> str:
    return _DEEDS.get(Bar(bar), Bar(bar).name.title())


def check_meaning(check: Check, assets: Sequence[str]) -> str:
    number = check.number
    return _CHECKS[check.condition][not check.holds].format(
        n=number,
        fewer=f"{number - 1} or fewer" if number != 1 else "no",
        less=f"{number - 1} or less" if number != 1 else "no",
        asset=assets[number] if check.condition == Condition.ASSET else "",
        era=ERA_TITLES[number % ERAS],
    )


def _players(players: Players) -> str:
    kinds = {Who.OTHER: "other", Who.INJURED: "injured", Who.HEALTHY: "healthy"}
    words = ["one" if players.who & Who.ONE else "each", *(word for bit, word in kinds.items() if players.who & bit)]
    words += ["player", *(where for bit, where in _WHERE.items() if players.who & bit)]
    words += [] if players.era == NONE else [f"in the {ERA_TITLES[players.era]} era"]
    return " ".join(words) + (", by choice" if players.who & Who.ONE else "")


def _step(step: Step) -> str:
    if is_bar(step):
        return f"be unable to {deed(step.effect - Effect.BAR)} until phase 3 of the next round"
    n = step.times
    endings = {"s": "s", "es": "es", "times": f" {n} times"}
    return _STEPS[step.effect].format(n=n, **(endings if n > 1 else dict.fromkeys(endings, "")))


def meaning(node: Node, assets: Sequence[str]) -> str:
    def inner(part: Node) -> str:
        words = meaning(part, assets)
        return words if isinstance(part, Step) or part == NOTHING else f"({words})"

    def option(part: Node) -> str:
        return inner(part) + (f" if holding {price(part)} or more" if price(part) else "")

    match node:
        case Step():
            return _step(node)
        case Series(parts):
            return ", then ".join(map(inner, parts)) or "do nothing"
        case Choice(options):
            return "choose: " + " or ".join(map(option, options))
        case If(check, then, otherwise):
            other = "" if otherwise == NOTHING else f"; otherwise {inner(otherwise)}"
            return f"if {check_meaning(check, assets)}: {inner(then)}{other}"
        case Group(players, part):
            return f"for {_players(players)}: {inner(part)}"
    return _rule(node)


def _rule(rule: Rule) -> str:
    amount = f"{abs(rule.amount)} {'less' if rule.amount < 0 else 'more'}" if rule.adds else str(rule.amount)
    if rule.number >= Number.REPEATS:
        return f"the times that one action can {deed(rule.number - Number.REPEATS)}: {amount}"
    if rule.number >= Number.COST:
        return f"the cards to discard to {deed(rule.number - Number.COST)}: {amount}"
    return f"{('hand limit', 'actions in a turn', 'Events in a turn')[rule.number]}: {amount}"


def test_meaning(test: Test, assets: Sequence[str]) -> str:
    ways = [[assets[asset] for asset in way.needs] + [f"no {assets[asset]}" for asset in way.shuns] for way in test]
    return " or ".join(f"({' and '.join(way)})" if len(way) > 1 < len(ways) else " and ".join(way) for way in ways)


def sentences(parts: Sequence[str]) -> str:
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts) or "Nothing."


def _standing(powers: Powers, unable: str) -> list[str]:
    return [*(f"{unable} {deed(bar)}" for bar in Bar if (powers.bars >> bar) & 1), *map(_rule, powers.rules)]


def paradox_meaning(powers: Powers, assets: Sequence[str]) -> str:
    parts = _standing(powers, "nobody can") + (["phase 5 moves everything twice"] if powers.rush else [])
    parts += [f"the Time Machine loses {powers.harm} health at the end of phase 3"] if powers.harm else []
    parts += [] if powers.each_round == NOTHING else [f"at the end of phase 3, {meaning(powers.each_round, assets)}"]
    return sentences(parts)


def _timing(use: Usable, least: int) -> str:
    once = {Once.NO_LIMIT: "", Once.A_ROUND: "once a round, ", Once.A_GAME: "once a game, "}[use.once]
    held = f" and holding {use.cards} or more cards" if use.cards > least else ""
    return once + ("in place of an action" if use.takes_action else "besides an action") + held


def resource_meaning(use: Usable | None, assets: Sequence[str]) -> str:
    return sentences([f"{_timing(use, 1)}, discard this card to: {meaning(use.text, assets)}"] if use else [])


def ability_meaning(powers: Powers, assets: Sequence[str]) -> str:
    parts = _standing(powers, "can never")
    parts += [] if powers.each_round == NOTHING else [f"as each round starts: {meaning(powers.each_round, assets)}"]
    parts += [f"after each {deed(action)}: {meaning(text, assets)}" for action, text in powers.after]
    parts += [f"{_timing(powers.use, 0)}, may: {meaning(powers.use.text, assets)}"] if powers.use else []
    return sentences(parts)
